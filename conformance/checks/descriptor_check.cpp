// descriptor: a decoded instruction fits its oracle's descriptor.

#include "conformance/checks/checks.h"
#include "tables/value_text.h"

namespace encfuzz {
namespace {

class Fit {
 public:
  Fit(Batch& batch, size_t party, size_t index)
      : batch_(batch),
        party_index_(party),
        party_(batch.party(party)),
        index_(index),
        item_(batch.decoded(party, index)),
        row_(party_.description.rows[item_.opcode]) {}

  void run() {
    if (row_.signature == kNone) return;
    batch_.ran(index_, party_index_, Kind::descriptor);
    check_size();
    const std::vector<OperandInfo>& declared =
        party_.description.signatures[row_.signature].operands;
    if (item_.operand_count < declared.size() ||
        (item_.operand_count > declared.size() && !row_.has(Flag::variadic))) {
      // Operands are then out of step, and each would seem to have the wrong class.
      report(fmt::format("decodes {} operands than its descriptor declares",
                         item_.operand_count < declared.size() ? "fewer" : "more"),
             "", fmt::format("{} where {} are declared", item_.operand_count, declared.size()));
      return;
    }
    // A list may hold registers of any class in its declared first place.
    const size_t fixed = declared.size() - (row_.has(Flag::variadic) && !declared.empty() ? 1 : 0);
    for (size_t i = 0; i < fixed; ++i)
      if (!check_operand(i, declared[i])) return;
  }

 private:
  void check_size() {
    const Instruction& ours = batch_.ours[index_];
    const bool literal =
        ours.valid() &&
        batch_.target.table.layout_of(batch_.target.table.form_of(ours)).size + kLiteralSize ==
            item_.length;
    if (row_.size != 0 && item_.length != row_.size &&
        (!literal || item_.length != row_.size + kLiteralSize))
      report("decodes another size than its descriptor declares", "",
             fmt::format("{} bytes where {} are declared", item_.length, row_.size));
  }

  std::string text_of(size_t i) const {
    return format_operand(operand_of(item_, i), party_.description.registers);
  }

  bool check_operand(size_t i, const OperandInfo& info) {
    const Value value = operand_of(item_, i);
    std::string_view shape;
    if (value.is_reg() && value.number != kNoRegister && info.register_class != kNone &&
        !party_.in_class(info.register_class, value.number)) {
      shape = "decodes a register outside the operand's class";
    } else if (!value.is_reg() && info.type == "reg") {
      shape = "decodes a number for a register operand";
    } else if (value.is_reg() && info.type == "imm") {
      shape = "decodes a register for an immediate operand";
    } else if (info.tied_to < item_.operand_count &&
               !same_operand(value, operand_of(item_, info.tied_to))) {
      shape = "decodes different values for tied operands";
    }
    if (shape.empty()) return true;
    report(std::string(shape), operand_type(batch_, party_index_, index_, i),
           fmt::format("operand {} is {}", i + 1, text_of(i)));
    return false;
  }

  void report(std::string shape, std::string operand, std::string_view detail) {
    batch_.report(index_, {.kind = Kind::descriptor,
                           .party = party_index_,
                           .stage = "decode",
                           .operand = std::move(operand),
                           .shape = std::move(shape),
                           .detail = fmt::format("{} in {}", detail, in_quotes(item_.text)),
                           .evidence = "its decoder contradicts its own descriptor"});
  }

  Batch& batch_;
  size_t party_index_;
  const Party& party_;
  size_t index_;
  const Item& item_;
  const Row& row_;
};

}  // namespace

void check_descriptors(Batch& batch, size_t party) {
  if (!batch.party(party).has_opcodes()) return;
  for (size_t i = 0; i < batch.cases.size(); ++i)
    if (is_valid(batch.decoded(party, i))) Fit(batch, party, i).run();
}

}  // namespace encfuzz
