#include "oracle/llvm/bare_decoder.h"

#include <llvm-c/Disassembler.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/Support/raw_ostream.h>

#include <mutex>

#include "oracle/llvm/back_end.h"

namespace encfuzz {

BareDecoder open_bare_decoder(const encfuzz_config& config, bool prints) {
  std::string error;
  const std::shared_ptr back_end = BackEnd::open({config, "llvm", LLVM_VERSION_MAJOR}, error);
  if (!back_end) return {};
  const auto context = std::make_shared<Context>(*back_end, *back_end->subtarget);
  const std::shared_ptr<llvm::MCDisassembler> disassembler(
      back_end->target->createMCDisassembler(*back_end->subtarget, context->context));
  const std::shared_ptr printer = prints ? back_end->make_printer() : nullptr;
  return [back_end, context, disassembler, printer](std::span<const uint8_t> bytes, size_t stride,
                                                    size_t size) {
    size_t valid = 0;
    llvm::MCInst instruction;
    llvm::SmallString<ENCFUZZ_MAX_TEXT> text;
    llvm::raw_svector_ostream stream(text);
    for (size_t at = 0; at + size <= bytes.size(); at += stride) {
      instruction.clear();
      uint64_t length = 0;
      const auto status =
          disassembler->getInstruction(instruction, length, {&bytes[at], size}, 0, llvm::nulls());
      if (status == llvm::MCDisassembler::Success) ++valid;
      if (!printer || status == llvm::MCDisassembler::Fail) continue;
      text.clear();
      printer->printInst(&instruction, 0, "", *back_end->subtarget, stream);
    }
    return valid;
  };
}

std::string disassemble_afresh(const char* triple, const char* features,
                               std::span<const uint8_t> bytes) {
  static std::once_flag registered;
  std::call_once(registered, register_back_ends);
  const std::unique_ptr<void, void (*)(void*)> context(
      LLVMCreateDisasmCPUFeatures(triple, "", features, nullptr, 0, nullptr, nullptr),
      LLVMDisasmDispose);
  std::vector<uint8_t> copy(bytes.begin(), bytes.end());
  std::array<char, ENCFUZZ_MAX_TEXT> text{};
  if (context)
    LLVMDisasmInstruction(context.get(), copy.data(), copy.size(), 0, text.data(), text.size());
  return llvm::StringRef(text.data()).trim().str();
}

}  // namespace encfuzz
