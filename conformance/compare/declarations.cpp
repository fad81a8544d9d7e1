// descriptor: a decoded instruction fits its oracle's descriptor.
#include "conformance/compare/comparison.h"

namespace encfuzz {
namespace {

class DeclaredCase {
 public:
  DeclaredCase(const Observations& seen, size_t oracle, size_t index, Comparison& out)
      : seen_(seen),
        out_(out),
        oracle_(oracle),
        facts_(seen.oracles[oracle]),
        index_(index),
        item_(seen.decoded(oracle, index)),
        row_(facts_.row_of(item_)) {}

  void run() {
    if (row_.signature == kNone) return;
    out_.ran(index_, oracle_, Kind::descriptor);
    compare_size();
    const std::vector<OperandInfo>& declared =
        facts_.description.signatures[row_.signature].operands;
    // Operands are then out of step, and each would seem to have the wrong class.
    if (item_.operand_count < declared.size() ||
        (item_.operand_count > declared.size() && !row_.has(Flag::variadic)))
      return add_count(declared);
    // A list may hold registers of any class in its declared first place.
    const size_t fixed = declared.size() - (row_.has(Flag::variadic) && !declared.empty() ? 1 : 0);
    for (size_t i = 0; i < fixed; ++i)
      if (!fits(i, declared[i])) return;
  }

 private:
  void compare_size() {
    const Table& table = seen_.target.table;
    const Instruction& ours = seen_.ours[index_];
    const unsigned literal = ours.valid() && ours.length == item_.length
                                 ? ours.length - table.layout_of(table.form_of(ours)).size
                                 : 0;
    if (row_.size != 0 && item_.length != row_.size &&
        (table.scheme != nullptr || item_.length != row_.size + literal))
      set_data(add(Sort::declared_size), Datum::of(row_.size), Datum::of(item_.length));
  }

  std::string sort_of(const OperandInfo& info) const {
    if (info.tied_to != kNone) return "tied";
    if (info.predicate) return "predicate";
    return info.register_class != kNone ? "register" : "number";
  }

  void add_count(const std::vector<OperandInfo>& declared) {
    Difference& difference = add(Sort::declared_count);
    set_data(difference, Datum::of(std::ssize(declared)), Datum::of(item_.operand_count));
    const bool fewer = item_.operand_count < declared.size();
    difference.relation = fewer ? Relation::missing : Relation::extra;
    // The first operand that is not as declared is most likely the one that is left out.
    size_t at = 0;
    while (fewer && at < item_.operand_count && !misfit(at, declared[at])) ++at;
    difference.place.name = fewer ? sort_of(declared[at]) : "extra";
  }

  std::optional<Sort> misfit(size_t i, const OperandInfo& info) const {
    const Value value = operand_of(item_, i);
    if (value.is_reg() && value.number != kNoRegister && info.register_class != kNone &&
        !facts_.in_class(info.register_class, value.number))
      return Sort::declared_class;
    if (info.type == (value.is_reg() ? "imm" : "reg")) return Sort::declared_type;
    if (info.tied_to < item_.operand_count && !same_operand(value, operand_of(item_, info.tied_to)))
      return Sort::declared_tie;
    return std::nullopt;
  }

  bool fits(size_t i, const OperandInfo& info) {
    const std::optional<Sort> sort = misfit(i, info);
    if (!sort) return true;
    const Registers& registers = facts_.description.registers;
    Difference& difference = add(*sort);
    difference.place = operand_place(seen_, oracle_, item_, i);
    difference.actual.datum = Datum::of(operand_of(item_, i), registers);
    difference.expected.datum = *sort == Sort::declared_tie
                                    ? Datum::of(operand_of(item_, info.tied_to), registers)
                                    : Datum::of(difference.place.type);
    return false;
  }

  Difference& add(Sort sort) {
    Difference& difference = out_.add(index_, oracle_, sort);
    difference.actual = side_of(item_);
    return difference;
  }

  const Observations& seen_;
  Comparison& out_;
  size_t oracle_;
  const OracleFacts& facts_;
  size_t index_;
  const Item& item_;
  const Row& row_;
};

}  // namespace

void compare_with_descriptors(const Observations& seen, size_t oracle, Comparison& out) {
  if (!seen.oracles[oracle].has_opcodes()) return;
  for (size_t i = 0; i < seen.cases.size(); ++i)
    if (is_valid(seen.decoded(oracle, i))) DeclaredCase(seen, oracle, i, out).run();
}

}  // namespace encfuzz
