#include "oracle/llvm/codec.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <utility>

#include "oracle/hex_marks.h"
#include "oracle/llvm/effects.h"
#include "oracle/llvm/instruction.h"

namespace encfuzz {
namespace {

// StringRef's trim and find build a table on every call, which costs a tenth of the printing.
std::string_view trimmed(std::string_view text) {
  while (!text.empty() && llvm::isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && llvm::isSpace(text.back())) text.remove_suffix(1);
  return text;
}

// MIPS wraps rdhwr in directives.
std::string_view without_directives(llvm::StringRef text) {
  while (text.contains('\n') && text.front() == '.') text = text.split('\n').second.trim();
  return text.substr(0, text.find("\n\t."));
}

}  // namespace

Codec::Codec(const BackEnd& back_end, const llvm::FeatureBitset& features, bool decodes)
    : back_end_(back_end),
      subtarget_(back_end.make_subtarget(features)),
      context_(back_end, *subtarget_),
      disassembler_(decodes ? back_end.target->createMCDisassembler(*subtarget_, context_.context)
                            : nullptr),
      emitter_(make_emitter(*back_end.target, *back_end.instructions, context_.context)),
      printer_(back_end.make_printer()),
      analysis_(back_end.target->createMCInstrAnalysis(back_end.instructions.get())),
      assembler_(make_assembler()),
      packets_(Packets::of(back_end, *subtarget_, context_.context)) {
  context_.context.setDiagnosticHandler([this](auto&&...) { complained_ = true; });
}

std::unique_ptr<Assembler> Codec::make_assembler() const {
  if (!back_end_.target->hasMCAsmParser()) return nullptr;
  auto subtarget = back_end_.make_subtarget(subtarget_->getFeatureBits());
  for (const llvm::StringRef flag : llvm::split(back_end_.assembler_features, ','))
    if (!flag.empty()) subtarget->ApplyFeatureFlag(flag);
  return std::make_unique<Assembler>(back_end_, std::move(subtarget));
}

bool Codec::export_decoded(const llvm::MCInst& instruction, encfuzz_item& item) const {
  if (!export_instruction(instruction, item)) return false;
  if ((item.want & ENCFUZZ_WANT_EFFECTS) != 0)
    export_effects(back_end_, analysis_.get(), instruction, item);
  return true;
}

encfuzz_status Codec::decode(encfuzz_item& item) {
  const encfuzz_status status = disassemble(item);
  if (status == ENCFUZZ_REFUSED || status == ENCFUZZ_NOT_CHECKED) return status;
  if (!(packets_ ? export_decoded(packets_->unwrap(instruction_), item)
                 : export_decoded(instruction_, item)))
    return ENCFUZZ_NOT_CHECKED;
  if ((item.want & ENCFUZZ_WANT_TEXT) == 0) return status;
  clear_spare_operands(instruction_);
  return write_text(item) == ENCFUZZ_VALID ? status : ENCFUZZ_MARKED_INVALID;
}

encfuzz_status Codec::encode(encfuzz_item& item) {
  if (!emitter_ || !restore_instruction(item)) return ENCFUZZ_NOT_CHECKED;
  item.size = 0;
  complained_ = false;
  const encfuzz_status status = append_encoding(*emitter_, *subtarget_, instruction_, item);
  return complained_ ? ENCFUZZ_REFUSED : status;
}

encfuzz_status Codec::print(encfuzz_item& item) {
  return restore_instruction(item) ? write_text(item) : ENCFUZZ_NOT_CHECKED;
}

encfuzz_status Codec::assemble(encfuzz_item& item) {
  return assembler_ ? assembler_->assemble(item) : ENCFUZZ_NOT_CHECKED;
}

// An assembler reads the features only when it is made.
std::optional<unsigned> Codec::opcode_with(const llvm::FeatureBitset& bits, encfuzz_item item) {
  subtarget_->setFeatureBits(bits);
  if (item.text[0] == '\0') {
    if (disassemble(item) != ENCFUZZ_VALID) return std::nullopt;
    return packets_ ? packets_->unwrap(instruction_).getOpcode() : instruction_.getOpcode();
  }
  const auto assembler = make_assembler();
  return assembler && assembler->assemble(item) == ENCFUZZ_VALID ? std::optional(item.opcode)
                                                                 : std::nullopt;
}

encfuzz_status Codec::features(encfuzz_item& item) {
  const auto all = features_of(*subtarget_);
  if (all.empty()) return ENCFUZZ_NOT_CHECKED;
  const llvm::FeatureBitset original = subtarget_->getFeatureBits();
  const std::optional<unsigned> opcode = opcode_with(original, item);
  if (!opcode) return ENCFUZZ_REFUSED;

  llvm::FeatureBitset bits = original;
  if (const std::string& umbrella = back_end_.umbrella_feature; !umbrella.empty()) {
    for (const auto& feature : all)
      feature.Key == umbrella ? bits.reset(feature.Value) : bits.set(feature.Value);
    if (opcode_with(bits, item) != opcode) bits = original;
  }
  for (const auto& feature : all)
    if (bits.test(feature.Value) && any_pattern_matches(back_end_.lesser_features, feature.Key) &&
        opcode_with(bits.reset(feature.Value), item) != opcode)
      bits.set(feature.Value);
  std::string needed;
  for (const auto& feature : llvm::reverse(all)) {
    if (!bits.test(feature.Value) || opcode_with(bits.reset(feature.Value), item) == opcode)
      continue;
    bits.set(feature.Value);
    needed.insert(0, feature.Key + std::string(needed.empty() ? "" : ","));
  }
  subtarget_->setFeatureBits(original);
  copy_text(needed, item.text, sizeof item.text);
  return ENCFUZZ_VALID;
}

llvm::MCDisassembler::DecodeStatus Codec::disassemble_at(const encfuzz_item& item, unsigned offset,
                                                         uint64_t& length) {
  instruction_.clear();
  instruction_.setOpcode(0);
  instruction_.setFlags(0);
  auto read = &llvm::MCDisassembler::getInstruction;
#if LLVM_VERSION_MAJOR >= 21
  if (packets_) read = &llvm::MCDisassembler::getInstructionBundle;
#endif
  const auto status = ((*disassembler_).*read)(
      instruction_, length, {back_end_.input.place(item) + offset, size_t{item.size} - offset},
      item.address, llvm::nulls());
  holds_state_ |= back_end_.stateful[instruction_.getOpcode()];
  return status;
}

encfuzz_status Codec::disassemble(encfuzz_item& item) {
  if (!disassembler_) return ENCFUZZ_NOT_CHECKED;
  if (std::exchange(holds_state_, false))
    disassembler_.reset(back_end_.target->createMCDisassembler(*subtarget_, context_.context));
  uint64_t length = 0;
  if (item.lead > 0 && disassemble_at(item, 0, length) == llvm::MCDisassembler::Fail)
    return ENCFUZZ_NOT_CHECKED;
  const auto status = disassemble_at(item, item.lead, length);
  if (status == llvm::MCDisassembler::Fail) return ENCFUZZ_REFUSED;
  item.length = length;
  return status == llvm::MCDisassembler::Success ? ENCFUZZ_VALID : ENCFUZZ_SOFT_FAIL;
}

// Only a target's own code can make the expression that marks a literal, so decode that again.
bool Codec::restore_instruction(encfuzz_item& item) {
  if (!disassembler_ ||
      std::none_of(item.operands, item.operands + item.operand_count,
                   [](const encfuzz_operand& each) { return each.kind == ENCFUZZ_LITERAL; })) {
    import_instruction(item, instruction_);
    if (packets_) instruction_ = packets_->wrap(instruction_);
    return true;
  }
  if (item.size == 0 || disassemble(item) != ENCFUZZ_VALID) return false;
  clear_spare_operands(instruction_);
  return true;
}

encfuzz_status Codec::write_text(encfuzz_item& item) {
  item.stage = ENCFUZZ_PRINT;
  if (packets_) {
    copy_text(packets_->print(instruction_), item.text, sizeof item.text);
    return ENCFUZZ_VALID;
  }
  text_.clear();
  llvm::raw_svector_ostream stream(text_);
  // As llvm-objdump does. At address 0 it prints as llvm-mc, whose text can be assembled.
  printer_->setPrintBranchImmAsAddress(item.address != 0);
  const bool from_end = item.address != 0 && back_end_.triple.isX86();
  printer_->printInst(&instruction_, item.address + (from_end ? item.length : 0), "", *subtarget_,
                      stream);
  std::string_view text = trimmed({text_.data(), text_.size()});
  if (text.find('\n') != std::string_view::npos) text = without_directives(text);
  copy_text(text, item.text, sizeof item.text);
  if (back_end_.asm_info->shouldUseMotorolaIntegers())
    copy_text(with_c_hex(text), item.text, sizeof item.text);
  return text.find("/*") != std::string_view::npos ? ENCFUZZ_MARKED_INVALID : ENCFUZZ_VALID;
}

}  // namespace encfuzz
