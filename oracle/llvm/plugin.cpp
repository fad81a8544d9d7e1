// The LLVM oracle.
#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include <optional>

#include "oracle/llvm/assembler.h"
#include "oracle/llvm/back_end.h"
#include "oracle/llvm/effects.h"
#include "oracle/llvm/instruction.h"

namespace encfuzz {
namespace {

constexpr unsigned kItemsPerContext = 100000;

// Decoder and encoder, which allocate in their context.
struct Codec {
  explicit Codec(const BackEnd& back_end)
      : context(back_end, *back_end.subtarget),
        disassembler(back_end.target->createMCDisassembler(*back_end.subtarget, context.context)),
        emitter(back_end.target->createMCCodeEmitter(*back_end.instructions, context.context)) {
    context.context.setDiagnosticHandler([this](auto&&...) { complained = true; });
  }

  Context context;
  std::unique_ptr<llvm::MCDisassembler> disassembler;
  std::unique_ptr<llvm::MCCodeEmitter> emitter;
  bool complained = false;
};

class LlvmOracle {
 public:
  explicit LlvmOracle(std::unique_ptr<BackEnd> back_end)
      : back_end_(std::move(back_end)),
        printer_(back_end_->target->createMCInstPrinter(
            back_end_->triple, back_end_->asm_info->getAssemblerDialect(), *back_end_->asm_info,
            *back_end_->instructions, *back_end_->registers)),
        analysis_(back_end_->target->createMCInstrAnalysis(back_end_->instructions.get())) {
    renew();
  }

  encfuzz_status decode(encfuzz_item& item) {
    begin_item();
    const encfuzz_status status = disassemble(item);
    if (status == ENCFUZZ_REFUSED || status == ENCFUZZ_NOT_CHECKED) return status;
    if (!export_instruction(instruction_, item)) return ENCFUZZ_NOT_CHECKED;
    if ((item.want & ENCFUZZ_WANT_EFFECTS) != 0)
      export_effects(*back_end_, analysis_.get(), instruction_, item);
    if ((item.want & ENCFUZZ_WANT_TEXT) == 0) return status;
    clear_spare_operands(instruction_);
    return write_text(item) == ENCFUZZ_VALID ? status : ENCFUZZ_MARKED_INVALID;
  }

  encfuzz_status encode(encfuzz_item& item) {
    begin_item();
    if (!codec_->emitter || !restore_instruction(item)) return ENCFUZZ_NOT_CHECKED;
    item.size = 0;
    codec_->complained = false;
    const encfuzz_status status =
        append_encoding(*codec_->emitter, *back_end_->subtarget, instruction_, item);
    return codec_->complained ? ENCFUZZ_REFUSED : status;
  }

  encfuzz_status print(encfuzz_item& item) {
    begin_item();
    return restore_instruction(item) ? write_text(item) : ENCFUZZ_NOT_CHECKED;
  }

  encfuzz_status assemble(encfuzz_item& item) {
    begin_item();
    return assembler_ ? assembler_->assemble(item) : ENCFUZZ_NOT_CHECKED;
  }

  // Drops one feature after another for as long as the bytes decode to the same opcode.
  encfuzz_status features(encfuzz_item& item) {
    begin_item();
    if (disassemble(item) != ENCFUZZ_VALID) return ENCFUZZ_REFUSED;
    const unsigned opcode = instruction_.getOpcode();
    llvm::MCSubtargetInfo& subtarget = *back_end_->subtarget;
    const llvm::FeatureBitset original = subtarget.getFeatureBits();
    const auto decodes_with = [&](const llvm::FeatureBitset& bits) {
      subtarget.setFeatureBits(bits);
      return disassemble(item) == ENCFUZZ_VALID && instruction_.getOpcode() == opcode;
    };
    llvm::FeatureBitset bits = original;
    if (const std::string& umbrella = back_end_->umbrella_feature; !umbrella.empty()) {
      for (const auto& feature : subtarget.getAllProcessorFeatures())
        feature.Key == umbrella ? bits.reset(feature.Value) : bits.set(feature.Value);
      if (!decodes_with(bits)) bits = original;
    }
    std::string needed;
    for (const auto& feature : llvm::reverse(subtarget.getAllProcessorFeatures())) {
      if (!bits.test(feature.Value) || decodes_with(bits.reset(feature.Value))) continue;
      bits.set(feature.Value);
      needed.insert(0, feature.Key + std::string(needed.empty() ? "" : ","));
    }
    subtarget.setFeatureBits(original);
    copy_text(needed, item.text, sizeof item.text);
    return ENCFUZZ_VALID;
  }

  const BackEnd& back_end() const { return *back_end_; }

 private:
  void renew() {
    codec_ = std::make_unique<Codec>(*back_end_);
    if (back_end_->target->hasMCAsmParser()) assembler_ = std::make_unique<Assembler>(*back_end_);
    items_ = 0;
  }

  void begin_item() {
    if (++items_ > kItemsPerContext) renew();
  }

  llvm::MCDisassembler::DecodeStatus disassemble_at(const encfuzz_item& item, unsigned offset,
                                                    uint64_t& length) {
    instruction_.clear();
    instruction_.setOpcode(0);
    instruction_.setFlags(0);
    const auto status = codec_->disassembler->getInstruction(
        instruction_, length, {item.bytes + offset, item.bytes + item.size}, item.address,
        llvm::nulls());
    holds_state_ |= back_end_->stateful[instruction_.getOpcode()];
    return status;
  }

  encfuzz_status disassemble(encfuzz_item& item) {
    if (!codec_->disassembler) return ENCFUZZ_NOT_CHECKED;
    if (std::exchange(holds_state_, false))
      codec_->disassembler.reset(
          back_end_->target->createMCDisassembler(*back_end_->subtarget, codec_->context.context));
    uint64_t length = 0;
    if (item.lead > 0 && disassemble_at(item, 0, length) == llvm::MCDisassembler::Fail)
      return ENCFUZZ_NOT_CHECKED;
    const auto status = disassemble_at(item, item.lead, length);
    if (status == llvm::MCDisassembler::Fail) return ENCFUZZ_REFUSED;
    item.length = length;
    return status == llvm::MCDisassembler::Success ? ENCFUZZ_VALID : ENCFUZZ_SOFT_FAIL;
  }

  // Only a target's own code can make the expression that marks a literal, so decode that again.
  bool restore_instruction(encfuzz_item& item) {
    if (std::none_of(item.operands, item.operands + item.operand_count,
                     [](const encfuzz_operand& each) { return each.kind == ENCFUZZ_LITERAL; })) {
      import_instruction(item, instruction_);
      return true;
    }
    if (item.size == 0 || disassemble(item) != ENCFUZZ_VALID) return false;
    clear_spare_operands(instruction_);
    return true;
  }

  encfuzz_status write_text(encfuzz_item& item) {
    item.stage = ENCFUZZ_PRINT;
    text_.clear();
    llvm::raw_svector_ostream stream(text_);
    printer_->printInst(&instruction_, item.address, "", *back_end_->subtarget, stream);
    const llvm::StringRef text = text_.str().trim();
    copy_text(text, item.text, sizeof item.text);
    return text.contains("/*") ? ENCFUZZ_MARKED_INVALID : ENCFUZZ_VALID;
  }

  std::unique_ptr<BackEnd> back_end_;
  std::unique_ptr<llvm::MCInstPrinter> printer_;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
  std::unique_ptr<Codec> codec_;
  std::unique_ptr<Assembler> assembler_;
  llvm::MCInst instruction_;
  llvm::SmallString<ENCFUZZ_MAX_TEXT> text_;
  unsigned items_ = 0;
  bool holds_state_ = false;
};

void* open_oracle(const encfuzz_config* config, char* message) {
  // LLVM would exit, and run destructors, where a crash should be seen.
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    llvm::errs() << "LLVM ERROR: " << reason << '\n';
    std::abort();
  });
  const PluginOptions options(*config, "llvm", LLVM_VERSION_MAJOR);
  std::string error = "the target's profile gives no llvm.triple";
  auto back_end = options.get("triple").empty() ? nullptr : BackEnd::open(options, error);
  if (back_end) return new LlvmOracle(std::move(back_end));
  copy_text(error, message, ENCFUZZ_MAX_MESSAGE);
  return nullptr;
}

}  // namespace
}  // namespace encfuzz

const encfuzz_oracle* encfuzz_oracle_v1() {
  using encfuzz::answer_each;
  using encfuzz::LlvmOracle;
  static const encfuzz_oracle oracle = {
      .name = "llvm",
      .version = LLVM_VERSION_STRING,
      .open = encfuzz::open_oracle,
      .close = [](void* state) { delete static_cast<LlvmOracle*>(state); },
      .decode = answer_each<LlvmOracle, &LlvmOracle::decode>,
      .encode = answer_each<LlvmOracle, &LlvmOracle::encode>,
      .print = answer_each<LlvmOracle, &LlvmOracle::print>,
      .assemble = answer_each<LlvmOracle, &LlvmOracle::assemble>,
      .features = answer_each<LlvmOracle, &LlvmOracle::features>,
      .describe =
          [](void* state, encfuzz_write write, void* sink) {
            const std::string text = encfuzz::describe(static_cast<LlvmOracle*>(state)->back_end());
            write(sink, text.data(), text.size());
          },
  };
  return &oracle;
}
