#include "oracle/llvm/bare_decoder.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/Support/raw_ostream.h>

#include "oracle/llvm/back_end.h"

namespace encfuzz {

BareDecoder open_bare_decoder(const encfuzz_config& config) {
  std::string error;
  const std::shared_ptr back_end = BackEnd::open({config, "llvm", LLVM_VERSION_MAJOR}, error);
  if (!back_end) return {};
  const auto context = std::make_shared<Context>(*back_end, *back_end->subtarget);
  const std::shared_ptr<llvm::MCDisassembler> disassembler(
      back_end->target->createMCDisassembler(*back_end->subtarget, context->context));
  return [back_end, context, disassembler](std::span<const uint8_t> bytes, size_t stride,
                                           size_t size) {
    size_t valid = 0;
    llvm::MCInst instruction;
    for (size_t at = 0; at + size <= bytes.size(); at += stride) {
      instruction.clear();
      uint64_t length = 0;
      if (disassembler->getInstruction(instruction, length, {&bytes[at], size}, 0, llvm::nulls()) ==
          llvm::MCDisassembler::Success)
        ++valid;
    }
    return valid;
  };
}

}  // namespace encfuzz
