#include "conformance/compare/effects.h"

#include <algorithm>

#include "conformance/observe/facts.h"
#include "conformance/observe/tokens.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// The reference's name for a register, by a dialect's list; empty if it has none.
std::string rename(const Dialect& dialect, const std::string& name) {
  if (const auto exact = dialect.registers.find(name); exact != dialect.registers.end())
    return exact->second;
  const auto numbered = dialect.registers.find(without_numbers(name));
  const size_t digits = name.find_first_of("0123456789");
  if (numbered == dialect.registers.end() || digits == std::string::npos) return "";
  const auto [before, after] = cut(numbered->second, "#");
  return fmt::format("{}{}{}", before, name.substr(digits), after);
}

std::span<const uint16_t> accessed(const Item& item, bool written) {
  return written ? std::span(item.writes, item.write_count)
                 : std::span(item.reads, item.read_count);
}

Difference& add_effect(const Observations& seen, size_t oracle, size_t index, Sort sort,
                       Comparison& out) {
  Difference& difference = out.add(index, oracle, sort);
  difference.counterpart = seen.oracles.reference;
  difference.actual = side_of(seen.decoded(oracle, index));
  return difference;
}

// Why a side may have said that no memory is touched.
void place_silence(const Observations& seen, size_t oracle, size_t index, Difference& difference) {
  const auto is_silent = [](const Item& item) {
    return (item.effects & (ENCFUZZ_LOADS | ENCFUZZ_STORES)) == 0;
  };
  const Item& expected = seen.decoded(seen.oracles.reference, index);
  const Item& theirs = seen.decoded(oracle, index);
  if (is_silent(expected) &&
      seen.oracles[seen.oracles.reference].row_of(expected).has(Flag::side_effects))
    difference.place.type = "side effects";
  if (is_silent(theirs) && std::strpbrk(theirs.text, "[(") == nullptr)
    difference.place.type = "implied memory";
  if (is_silent(expected) || is_silent(theirs)) difference.edition = 2;
}

// Whether the two texts have one mnemonic and the same registers in the same places, so that only
// a number or a size is in doubt.
bool keeps_registers(const Difference& difference, const Registers& known) {
  if (difference.sort != Sort::operand && difference.sort != Sort::punctuation) return false;
  const auto registers_in = [&](std::string_view text) {
    std::vector<RegisterId> ids;
    for (const Token& token : tokenise(text)) ids.push_back(known.find(upper_case(token.text)));
    return ids;
  };
  return difference.actual.datum.type != Datum::Type::reg &&
         registers_in(difference.expected.text) == registers_in(difference.actual.text);
}

}  // namespace

std::pair<RegisterId, uint32_t> reference_register(std::span<const Dialect> dialects,
                                                   const OracleFacts& reference,
                                                   const OracleFacts& oracle, RegisterId own) {
  const Registers& known = reference.description.registers;
  const std::string& name = oracle.description.registers.name(own);
  std::pair found{known.find(name) != kNone ? known.find(name) : known.find(upper_case(name)),
                  kNone};
  for (uint32_t i = 0; i < dialects.size(); ++i) {
    if (dialects[i].registers.empty() || !allows(dialects[i].oracles, oracle)) continue;
    if (const RegisterId renamed = known.find(rename(dialects[i], name)); renamed != kNone)
      found = {renamed, i};
  }
  return found;
}

std::string_view flow_of(const Item& item) {
  // A call or a return may or may not count as a branch as well.
  if ((item.effects & ENCFUZZ_CALL) != 0) return "a call";
  if ((item.effects & ENCFUZZ_RETURN) != 0) return "a return";
  return (item.effects & ENCFUZZ_BRANCH) != 0 ? "a branch" : "no branch";
}

std::string_view memory_access_of(const Item& item) {
  const bool loads = (item.effects & ENCFUZZ_LOADS) != 0;
  if ((item.effects & ENCFUZZ_STORES) != 0) return loads ? "read and written" : "written";
  return loads ? "read" : "untouched";
}

std::string accesses_of(const OracleFacts& oracle, const Item& item) {
  std::string text;
  for (const bool written : {false, true}) {
    text += written ? ", writes" : "reads";
    for (const uint16_t id : accessed(item, written))
      text.append(" ").append(oracle.description.registers.name(id));
    if (accessed(item, written).empty()) text += " nothing";
  }
  return text;
}

EffectsComparer::Register EffectsComparer::resolve(RegisterId id, std::span<const Dialect> dialects,
                                                   const Identity& oracle) const {
  const Table& description = reference_->description;
  const auto parts = description.parts.find(id);
  Register resolved{parts == description.parts.end() ? std::vector{id} : parts->second};
  for (uint32_t i = 0; i < dialects.size(); ++i)
    if (!dialects[i].ignored_registers.empty() && allows(dialects[i].oracles, oracle) &&
        std::erase_if(resolved.parts, [&](RegisterId part) {
          return matches_any_glob(dialects[i].ignored_registers, description.registers.name(part));
        }) > 0)
      resolved.dialect = i;
  return resolved;
}

EffectsComparer::EffectsComparer(std::span<const Dialect> dialects, const OracleFacts& reference,
                                 const OracleFacts& oracle, std::span<uint64_t> hits)
    : reference_(&reference), dialects_(dialects), hits_(hits) {
  const std::vector<Row>& rows = reference.description.rows;
  implying_.resize(rows.size());
  for (uint32_t i = 0; i < dialects.size(); ++i) {
    const Dialect& dialect = dialects[i];
    if ((dialect.implied_writes.empty() && !dialect.register_lists) ||
        !allows(dialect.oracles, oracle))
      continue;
    for (size_t row = 0; row < rows.size(); ++row)
      if (allows(dialect.opcodes, rows[row].name) &&
          !matches_any_glob(dialect.exceptions, rows[row].name))
        implying_[row].push_back(i);
  }

  const Registers& known = reference.description.registers;
  for (RegisterId id = 0; id < known.size(); ++id)
    expected_registers_.push_back(resolve(id, dialects, oracle));

  // A register that the reference has no name for has no parts, and is not checked.
  for (RegisterId own = 0; own < oracle.description.registers.size(); ++own) {
    const auto [id, renamer] = reference_register(dialects, reference, oracle, own);
    their_registers_.push_back(id == kNone || id == kNoRegister ? Register{}
                                                                : expected_registers_[id]);
    if (renamer != kNone) their_registers_.back().dialect = renamer;
  }
  they_name_.resize(known.size());
  for (const Register& each : their_registers_)
    for (const RegisterId part : each.parts) they_name_[part] = true;
}

// An oracle that lists only implicit registers may have any of the reference's, but owes only
// these.
void EffectsComparer::keep_implicit(const Item& item, Facts facts) {
  const Row& row = reference_->description.rows[item.opcode];
  const auto is_operand = [&](RegisterId part) {
    return std::any_of(item.operands, item.operands + item.operand_count,
                       [&](const encfuzz_operand& operand) {
                         return operand.kind == ENCFUZZ_REGISTER &&
                                contains(expected_registers_[operand.value].parts, part);
                       }) ||
           std::ranges::any_of(facts, [&](const Fact& fact) {
             return fact.key == ENCFUZZ_FACT_REGISTER && fact.value >= 0 &&
                    std::cmp_less(fact.value, their_registers_.size()) &&
                    contains(their_registers_[fact.value].parts, part);
           });
  };
  for (const size_t side : {0, 1})
    std::erase_if(expected_[side], [&](RegisterId part) {
      const bool owed = they_name_[part] && !is_operand(part) &&
                        std::ranges::any_of(side == 0 ? row.implicit_uses : row.implicit_defs,
                                            [&](RegisterId id) {
                                              return contains(expected_registers_[id].parts, part);
                                            });
      return !owed && !contains(theirs_[side], part);
    });
}

// Where the reference has the register: as which sort of operand, or by name if it is implicit.
Place EffectsComparer::place_of(const Item& item, RegisterId part, bool as_result) const {
  const Table& description = reference_->description;
  const Row& row = description.rows[item.opcode];
  const auto has_part = [&](RegisterId id) {
    return contains(expected_registers_[id].parts, part);
  };
  const std::vector<RegisterId>& implicit = as_result ? row.implicit_defs : row.implicit_uses;
  if (const auto id = std::ranges::find_if(implicit, has_part); id != implicit.end())
    return {.type = description.registers.name(*id)};
  for (size_t i = 0; i < item.operand_count && row.signature != kNone; ++i) {
    if (item.operands[i].kind != ENCFUZZ_REGISTER || !has_part(item.operands[i].value)) continue;
    const Signature& signature = description.signatures[row.signature];
    const std::vector<OperandInfo>& declared = signature.operands;
    if (row.has(Flag::variadic) && i + 1 >= declared.size()) return {.type = "list"};
    if (i < declared.size() && declared[i].optional_def) return {.type = "optional result"};
    if (i < declared.size() && declared[i].predicate) return {.type = "predicate"};
    const bool tied = std::ranges::count(declared, i, &OperandInfo::tied_to) > 0;
    return {.type = "operand",
            .name = tied                 ? "tied"
                    : i < signature.defs ? "result"
                                         : "source",
            .operand = static_cast<int>(i)};
  }
  return {.type = std::ranges::any_of(implied_[as_result ? 1 : 0], has_part) ? "implied register"
                                                                             : "other register"};
}

void EffectsComparer::gather(const Item& item, const std::vector<Register>& registers,
                             Accesses& accesses) {
  for (const bool written : {false, true}) {
    std::vector<RegisterId>& parts = accesses[written ? 1 : 0];
    parts.clear();
    for (const uint16_t id : accessed(item, written)) {
      parts.insert(parts.end(), registers[id].parts.begin(), registers[id].parts.end());
      if (registers[id].dialect != kNone) ++hits_[registers[id].dialect];
    }
  }
}

// The others in braces are accessed as the first is, which is the operand.
void EffectsComparer::add_listed(std::string_view text) {
  const Registers& known = reference_->description.registers;
  std::vector<RegisterId> listed;
  for (const Token& token : tokenise(cut(cut(text, "{").second, "}").first))
    if (const RegisterId id = known.find(upper_case(token.text)); id != kNone) listed.push_back(id);
  if (listed.empty() || expected_registers_[listed[0]].parts.empty()) return;
  const RegisterId first = expected_registers_[listed[0]].parts[0];
  std::ranges::copy(listed, std::back_inserter(implied_[contains(expected_[1], first) ? 1 : 0]));
}

void EffectsComparer::add_implied(const Item& item) {
  implied_[0].clear();
  implied_[1].clear();
  for (const uint32_t id : implying_[item.opcode]) {
    ++hits_[id];
    if (dialects_[id].register_lists) add_listed(item.text);
    for (const std::string& name : dialects_[id].implied_writes)
      if (const RegisterId known = reference_->description.registers.find(name); known != kNone)
        implied_[1].push_back(known);
  }
  for (const size_t side : {0, 1})
    for (const RegisterId id : implied_[side])
      for (const RegisterId part : expected_registers_[id].parts)
        if (!contains(expected_[side], part)) expected_[side].push_back(part);
}

// Whether a register has two roles by chance, in which case one access could hide the lack of
// another. It is no chance where the encoding leaves next to no choice, as with `add sp, sp, #4`.
bool EffectsComparer::has_coinciding_registers(const Observations& seen, size_t index) {
  const Item& item = seen.decoded(seen.oracles.reference, index);
  const Table& table = seen.target.table;
  std::span<const Field> fields;
  if (seen.ours[index].valid()) fields = table.layout_of(table.form_of(seen.ours[index])).fields;
  const Row& row = reference_->description.rows[item.opcode];
  if (row.signature == kNone) return false;
  const auto& declared = reference_->description.signatures[row.signature].operands;
  seen_.clear();
  for (const std::vector<RegisterId>* ids : {&row.implicit_uses, &row.implicit_defs})
    for (const RegisterId id : *ids)
      std::ranges::copy(expected_registers_[id].parts, std::back_inserter(seen_));
  for (size_t i = 0; i < item.operand_count; ++i) {
    if (item.operands[i].kind != ENCFUZZ_REGISTER || item.operands[i].value == kNoRegister ||
        (i < fields.size() && fields[i].bits.width() <= 1) ||
        (i < declared.size() &&
         (declared[i].tied_to != kNone || declared[i].predicate || declared[i].optional_def)))
      continue;
    for (const RegisterId part : expected_registers_[item.operands[i].value].parts) {
      if (contains(seen_, part)) return true;
      seen_.push_back(part);
    }
  }
  return false;
}

void EffectsComparer::compare_registers(const Observations& seen, size_t oracle, size_t index,
                                        Comparison& out) {
  const Item& expected = seen.decoded(seen.oracles.reference, index);
  const Item& theirs = seen.decoded(oracle, index);
  gather(expected, expected_registers_, expected_);
  gather(theirs, their_registers_, theirs_);
  add_implied(expected);
  const bool only_implicit = (theirs.effects & ENCFUZZ_KNOWS_REGISTERS) == 0;
  if (only_implicit) keep_implicit(expected, seen.facts(oracle, index));
  // A register that the oracle has no name of its own for may be any that seems to be missing.
  const auto is_nameless = [&](uint16_t id) {
    return seen.oracles[oracle].description.registers.name(id).starts_with('_');
  };
  const std::array has_nameless = {std::ranges::any_of(accessed(theirs, false), is_nameless),
                                   std::ranges::any_of(accessed(theirs, true), is_nameless)};
  const size_t first = out.differences.size();
  const auto add = [&](RegisterId part, bool written, Relation relation) {
    // A register that is added has its place among the other accesses, if it has any.
    const bool extra = relation == Relation::extra;
    Place place = place_of(expected, part, written != extra);
    if (written && place.type == "predicate") place.type = "other register";
    Sort sort = written ? Sort::write : Sort::read;
    if (relation == Relation::missing && !contains(theirs_[written ? 0 : 1], part) &&
        (place.type == "operand" || place.type == "list"))
      sort = Sort::no_access;
    const std::vector<Register>& registers = extra ? their_registers_ : expected_registers_;
    const auto has_part = [&](RegisterId id) { return contains(registers[id].parts, part); };
    const std::span<const uint16_t> listed = accessed(extra ? theirs : expected, written);
    const auto found = std::ranges::find_if(listed, has_part);
    const RegisterId whole =
        found != listed.end() ? *found : *std::ranges::find_if(implied_[written ? 1 : 0], has_part);
    const std::string& name =
        (extra ? seen.oracles[oracle] : *reference_).description.registers.name(whole);
    if (place.type == "other register") place.name = without_numbers(name);
    place.name.append(" ").append(kRelationNames[static_cast<size_t>(relation)]);
    const int wrong = relation == Relation::swapped ? 2 : 1;  // One is missing, and one is extra.
    for (Difference& other : std::span(out.differences).subspan(first)) {
      if (other.sort != sort || other.place.type != place.type || other.place.name != place.name)
        continue;
      other.registers = std::min(other.registers + wrong, UINT8_MAX);
      return;
    }
    Difference& difference = add_effect(seen, oracle, index, sort, out);
    difference.place = std::move(place);
    difference.relation = relation;
    difference.registers = wrong;
    if (only_implicit) difference.edition = 2;
    difference.actual.operands = accesses_of(seen.oracles[oracle], theirs);
    (extra ? difference.actual : difference.expected).datum = {Datum::Type::reg, 0, name};
  };
  for (const size_t side : {0, 1}) {
    const size_t other = 1 - side;
    for (const RegisterId part : expected_[side])
      if (!contains(theirs_[side], part) && !has_nameless[side])
        add(part, side == 1,
            contains(theirs_[other], part) && !contains(expected_[other], part)
                ? Relation::swapped
                : Relation::missing);
    for (const RegisterId part : theirs_[side])
      if (!contains(expected_[side], part) &&
          (!contains(expected_[other], part) || contains(theirs_[other], part)))
        add(part, side == 1, Relation::extra);
  }
}

void EffectsComparer::compare(const Observations& seen, size_t oracle, Comparison& out) {
  std::vector<bool> differs(seen.cases.size());
  for (const Difference& difference : out.differences)
    if (difference.oracle == oracle && difference.against() == Against::oracle &&
        is_between_decodes(difference.sort) &&
        !keeps_registers(difference, reference_->description.registers))
      differs[*difference.index] = true;

  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Item& expected = seen.decoded(seen.oracles.reference, i);
    const Item& theirs = seen.decoded(oracle, i);
    const bool has_implicit =
        (theirs.effects & ENCFUZZ_KNOWS_REGISTERS) == 0 &&
        find_fact(seen.facts(oracle, i), ENCFUZZ_FACT_IMPLICIT_REGISTERS) != nullptr;
    const unsigned known =
        expected.effects & (theirs.effects | (has_implicit ? ENCFUZZ_KNOWS_REGISTERS : 0));
    if (!is_valid(expected) || !is_valid(theirs) || differs[i] ||
        (known & (ENCFUZZ_KNOWS_REGISTERS | ENCFUZZ_KNOWS_FLOW | ENCFUZZ_KNOWS_MEMORY)) == 0)
      continue;
    for (const size_t side : {oracle, seen.oracles.reference}) out.ran(i, side, Kind::effects);
    if ((known & ENCFUZZ_KNOWS_REGISTERS) != 0 &&
        (seen.cases[i].whole_row || !has_coinciding_registers(seen, i)))
      compare_registers(seen, oracle, i, out);
    const auto compare_word = [&](Sort sort, std::string_view (*word_of)(const Item&)) {
      if (word_of(expected) == word_of(theirs)) return;
      Difference& difference = add_effect(seen, oracle, i, sort, out);
      set_data(difference, Datum::of(word_of(expected)), Datum::of(word_of(theirs)));
      difference.place.name = fmt::format("{}/{}", word_of(expected), word_of(theirs));
      if (sort == Sort::memory) place_silence(seen, oracle, i, difference);
    };
    if ((known & ENCFUZZ_KNOWS_FLOW) != 0) compare_word(Sort::flow, flow_of);
    if ((known & ENCFUZZ_KNOWS_MEMORY) != 0) compare_word(Sort::memory, memory_access_of);
  }
}

}  // namespace encfuzz
