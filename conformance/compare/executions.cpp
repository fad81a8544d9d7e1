#include "conformance/compare/executions.h"

#include <algorithm>

#include "conformance/compare/effects.h"
#include "conformance/observe/facts.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

using Seen = SeenEffect::Sort;

// Rows whose mnemonics begin alike mostly share a class in TableGen.
constexpr size_t kLettersOfClass = 3;

// The lowest 64 of the effect's bits, as a number.
uint64_t low_bits_of(const Machine& machine, const SeenEffect& effect) {
  const uint32_t size = machine.units[effect.unit].size;
  uint64_t number = 0;
  for (uint32_t byte = std::min<uint32_t>(size, 8); byte-- > 0;)
    number = (number << 8) | effect.bits[machine.place_of(byte, size)];
  return number;
}

}  // namespace

class ExecutionComparer::CaseComparer {
 public:
  CaseComparer(const ExecutionComparer& all, const Observations& seen, const Executed& executed,
               std::span<const size_t> earlier, Comparison& out)
      : all_(all),
        seen_(seen),
        executed_(executed),
        index_(executed.index),
        reference_(seen.oracles[seen.oracles.reference]),
        earlier_(earlier),
        out_(out),
        gaps_(seen.oracles.size()) {}

  void run() {
    if (executed_.ran() || executed_.status == Execution::Status::died)
      out_.ran(index_, all_.emulator_, Kind::crash);
    // Without a word from the emulator, the case may as well have wrecked the guest.
    if (executed_.status == Execution::Status::died && !executed_.message.empty())
      return add_death();
    if (executed_.ran()) out_.ran(index_, all_.emulator_, Kind::validity);
    if (executed_.ran() && executed_.decoded != nullptr && !is_misread()) {
      compare_oracle(seen_.oracles.reference);
      for (size_t oracle = 0; oracle < seen_.oracles.size(); ++oracle)
        if (oracle != seen_.oracles.reference) compare_oracle(oracle);
      compare_table();
    }
    for (const size_t at : earlier_)
      if (Difference& difference = out_.differences[at]; difference.against() == Against::oracle)
        difference.refuted = refuted_by(difference);
  }

 private:
  const Item& decoded() const { return *executed_.decoded; }
  const Machine::Unit& unit_of(const SeenEffect& effect) const {
    return all_.machine_->units[effect.unit];
  }

  void add_death() {
    Difference& difference = out_.add(index_, all_.emulator_, Sort::emulator_death);
    difference.manner = static_cast<uint8_t>(executed_.hung ? Manner::hang : Manner::abort);
    difference.message = executed_.message;
    difference.place.name = executed_.message;
    if (executed_.decoded != nullptr) difference.expected = side_of(decoded());
  }

  // The emulator takes the bytes for another instruction, whose effects say nothing of this one.
  bool is_misread() {
    if (executed_.length == 0 || executed_.length == decoded().length ||
        claims_of(reference_.description, reference_.row_of(decoded()), {},
                  reference_.description.registers)
            .branches)
      return false;
    if (std::ranges::any_of(earlier_,
                            [&](size_t at) { return out_.differences[at].sort == Sort::length; }))
      return true;
    Difference& difference = out_.add(index_, all_.emulator_, Sort::executed_length);
    difference.counterpart = seen_.oracles.reference;
    difference.expected = side_of(decoded());
    difference.actual.length = executed_.length;
    set_data(difference, Datum::of(decoded().length), Datum::of(executed_.length));
    return true;
  }

  // An instruction with a condition may leave its results alone, which its predicate says.
  bool is_conditional() const {
    const Row& row = reference_.row_of(decoded());
    if (row.signature == kNone) return false;
    const auto& declared = reference_.description.signatures[row.signature].operands;
    for (size_t i = 0; i < std::min<size_t>(declared.size(), decoded().operand_count); ++i)
      if (const Value value = operand_of(decoded(), i);
          declared[i].predicate && value.is_reg() && value.number != kNoRegister)
        return true;
    return false;
  }

  bool lacks(const Claims& claims, const SeenEffect& effect, size_t namer) const {
    const auto has = [&](const std::vector<RegisterId>& ids, const UnitBits& bits) {
      return all_.slices_.find(ids, effect.unit, bits) != kNone;
    };
    if (is_of_register(effect.sort) &&
        (!claims.knows_registers || !all_.can_name_[namer][effect.unit]))
      return false;
    switch (effect.sort) {
      case Seen::read:
        return !has(claims.reads, unit_of(effect).bits);
      case Seen::keep:
        return !has(claims.reads, unit_of(effect).bits) && has(claims.writes, effect.bits) &&
               !is_conditional();
      case Seen::write:
        return !has(claims.writes, unit_of(effect).bits);
      case Seen::load:
        return claims.knows_memory && !claims.loads;
      case Seen::store:
        return claims.knows_memory && !claims.stores;
      case Seen::branch:
        break;
    }
    return claims.knows_flow && !claims.branches && !contains(claims.writes, all_.counter_);
  }

  std::span<const Field> fields() const {
    const Table& table = seen_.target.table;
    const Instruction& ours = seen_.ours[index_];
    if (!ours.valid() || !reference_.has_operands(decoded(), ours.operands)) return {};
    return table.layout_of(table.form_of(ours)).fields;
  }

  // The number of the reference's operand that has the effect's register, or -1.
  int operand_with(const SeenEffect& effect) const {
    for (int i = 0; i < decoded().operand_count && is_of_register(effect.sort); ++i) {
      const Value value = operand_of(decoded(), i);
      const RegisterId id = value.is_reg() ? value.number : kNoRegister;
      if (all_.slices_.find({&id, 1}, effect.unit, unit_of(effect).bits) != kNone) return i;
    }
    return -1;
  }

  // Whether a register is also an operand is the case's doing, and so no part of a cause.
  Place place_of(const SeenEffect& effect, const Claims& claims) const {
    const Row& row = reference_.row_of(decoded());
    Place place{.name = lower_case(
                    (row.mnemonic.empty() ? row.name : row.mnemonic).substr(0, kLettersOfClass)),
                .operand = operand_with(effect)};
    if (!is_of_register(effect.sort)) return place;
    const Machine::Unit& unit = unit_of(effect);
    place.type = unit.bank.empty() ? unit.name : upper_case(without_numbers(unit.bank));
    if (unit.bank.empty()) place.name.clear();
    if (effect.sort != Seen::write &&
        all_.slices_.find(claims.untied, effect.unit, unit.bits) != kNone)
      place.type = "untied";
    return place;
  }

  std::string name_of(const SeenEffect& effect, const Place& place) const {
    if (place.operand < 0) return is_of_register(effect.sort) ? unit_of(effect).name : "";
    return reference_.description.registers.name(decoded().operands[place.operand].value);
  }

  void add(size_t oracle, const SeenEffect& effect, const Claims& claims, bool of_table) {
    Place place = place_of(effect, claims);
    std::string name = name_of(effect, place);
    const Sort sort = sort_of_lack(effect.sort, of_table);
    for (Difference& other : std::span(out_.differences).subspan(first_)) {
      if (other.sort != sort || other.oracle != oracle || other.place.type != place.type) continue;
      if (effect.sort != Seen::keep) other.registers = std::min(other.registers + 1, UINT8_MAX);
      return;
    }
    Difference& difference = out_.add(index_, oracle, sort);
    const Item& item = of_table ? decoded() : seen_.decoded(oracle, index_);
    const OracleFacts& facts = of_table ? reference_ : seen_.oracles[oracle];
    if (!of_table) difference.counterpart = all_.emulator_;
    difference.place = std::move(place);
    // It has the register, but only with the other access.
    const bool is_swapped =
        is_of_register(effect.sort) &&
        all_.slices_.find(effect.sort == Seen::write ? claims.reads : claims.writes, effect.unit,
                          unit_of(effect).bits) != kNone;
    difference.relation = is_swapped ? Relation::swapped : Relation::missing;
    difference.registers = is_of_register(effect.sort) ? 1 : 0;
    difference.expected.datum = {is_of_register(effect.sort) ? Datum::Type::reg : Datum::Type::none,
                                 0, std::move(name)};
    difference.actual = side_of(item);
    if (effect.sort == Seen::load || effect.sort == Seen::store) {
      difference.expected.datum = Datum::of(effect.sort == Seen::load ? "read" : "written");
      difference.actual.datum = Datum::of(claims.loads    ? "read"
                                          : claims.stores ? "written"
                                                          : "untouched");
    }
    if (!of_table) difference.actual.operands = accesses_of(facts, item);
    if (of_table) difference.opcode = seen_.target.table.rows[executed_.row].name;
    if (facts.has_opcodes()) difference.actual.opcode = facts.row_of(item).name;
    difference.side_effects = facts.has_opcodes() && facts.row_of(item).has(Flag::side_effects);
    const Proof& proof = effect.proof;
    difference.proof = {proof.before, proof.outcome, proof.change, proof.other_outcome};
  }

  // Whether the two have read the bytes as one instruction.
  bool agrees_with_reference(size_t oracle) const {
    return is_valid(seen_.decoded(oracle, index_)) &&
           std::ranges::none_of(earlier_, [&](size_t at) {
             const Difference& difference = out_.differences[at];
             return difference.oracle == oracle && is_between_decodes(difference.sort) &&
                    difference.against() == Against::oracle;
           });
  }

  // What the reference has and another lacks is the kind `effects`, which passes over some cases.
  // It is added here only beside such a difference, in case a rule makes a note of that.
  bool is_news(size_t oracle, const SeenEffect& effect) const {
    const size_t reference = seen_.oracles.reference;
    return oracle == reference || std::ranges::count(gaps_[reference], &effect) > 0 ||
           std::ranges::any_of(earlier_, [&](size_t at) {
             const Difference& difference = out_.differences[at];
             return difference.oracle == oracle && difference.kind() == Kind::effects &&
                    is_about(difference, oracle, effect);
           });
  }

  void compare_oracle(size_t oracle) {
    if (!agrees_with_reference(oracle)) return;
    Claims claims = claims_of(seen_.decoded(oracle, index_), all_.registers_[oracle]);
    // A detail shows memory only by an operand for it.
    claims.knows_memory &= seen_.oracles[oracle].has_opcodes() ||
                           std::strpbrk(seen_.decoded(oracle, index_).text, "[(") != nullptr;
    if (!claims.knows_registers && !claims.knows_memory && !claims.knows_flow) return;
    claims.branches |=
        seen_.oracles[oracle].has_opcodes() &&
        seen_.oracles[oracle].row_of(seen_.decoded(oracle, index_)).has(Flag::indirect_branch);
    if (oracle == seen_.oracles.reference)
      apply_ties(reference_.description, reference_.row_of(decoded()), fields(),
                 operands_of(decoded()), claims);
    for (const size_t side : {oracle, all_.emulator_}) out_.ran(index_, side, Kind::execution);
    for (const SeenEffect& effect : executed_.effects) {
      if (!lacks(claims, effect, oracle)) continue;
      gaps_[oracle].push_back(&effect);
      if (is_news(oracle, effect)) add(oracle, effect, claims, false);
    }
  }

  // What the reference's descriptor lacks too has its finding there, and a lifted table has all of
  // those.
  void compare_table() {
    const size_t reference = seen_.oracles.reference;
    if (executed_.row == kNoRow || reference_.row_of_opcode[decoded().opcode] != executed_.row)
      return;
    const Operands operands = operands_of(decoded());
    const auto claims_in = [&](const Table& table, const Row& row) {
      Claims claims = claims_of(table, row, operands, reference_.description.registers);
      apply_ties(table, row, fields(), operands, claims);
      return claims;
    };
    const Claims ours = claims_in(seen_.target.table, seen_.target.table.rows[executed_.row]);
    const Claims theirs = claims_in(reference_.description, reference_.row_of(decoded()));
    if (ours.knows_flow) out_.ran(index_, all_.emulator_, Kind::execution);
    for (const SeenEffect& effect : executed_.effects)
      if (lacks(ours, effect, reference) && !lacks(theirs, effect, reference))
        add(all_.emulator_, effect, ours, true);
  }

  // Whether a difference in `effects` says that the oracle lacks this one.
  bool is_about(const Difference& difference, size_t oracle, const SeenEffect& effect) const {
    if (difference.sort == Sort::flow) return effect.sort == Seen::branch;
    if (difference.sort == Sort::memory)
      return effect.sort == Seen::load || effect.sort == Seen::store;
    const bool is_extra = difference.relation == Relation::extra;
    const size_t lister = is_extra ? difference.oracle : difference.counterpart;
    const RegisterId own = seen_.oracles[lister].description.registers.find(
        (is_extra ? difference.actual : difference.expected).datum.text);
    const RegisterId id = own == kNone ? kNone : all_.registers_[lister][own];
    return is_of_register(effect.sort) && id != kNone && oracle != lister &&
           (difference.sort == Sort::no_access ||
            (effect.sort == Seen::write) == (difference.sort == Sort::write)) &&
           all_.slices_.find({&id, 1}, effect.unit, unit_of(effect).bits) != kNone;
  }

  bool has_gap(size_t oracle, const Difference& difference) const {
    return std::ranges::any_of(gaps_[oracle], [&](const SeenEffect* effect) {
      return is_about(difference, oracle, *effect);
    });
  }

  // Whether one of the flags that only one side has as written was seen to change.
  bool changes_flag(const Difference& difference) const {
    const auto written = [&](size_t oracle) {
      const Fact* fact = find_fact(seen_.facts(oracle, index_), ENCFUZZ_FACT_FLAGS_WRITTEN);
      return fact == nullptr ? 0 : fact->value;
    };
    const bool is_missing = difference.relation == Relation::missing;
    const int64_t odd = written(is_missing ? difference.counterpart : difference.oracle) &
                        ~written(is_missing ? difference.oracle : difference.counterpart);
    const auto flags = all_.machine_->slices.find(all_.machine_->flags);
    return flags != all_.machine_->slices.end() &&
           std::ranges::any_of(executed_.effects, [&](const SeenEffect& effect) {
             const uint64_t changed = low_bits_of(*all_.machine_, effect);
             return effect.sort == Seen::write && (changed & odd) != 0 &&
                    std::ranges::count(flags->second, effect.unit, &Machine::Slice::unit) > 0;
           });
  }

  // An emulator passes over many reserved bits, so that it runs some bytes is no proof that they
  // are an instruction. It only bears out a reference that takes them too.
  uint32_t refuted_by(const Difference& difference) const {
    const auto one_of = [&](bool own, bool other) {
      return own == other ? kNone : own ? difference.oracle : difference.counterpart;
    };
    if (difference.sort == Sort::refusal) return one_of(executed_.ran(), false);
    if (difference.sort == Sort::acceptance || difference.sort == Sort::misread_acceptance)
      return one_of(executed_.has_legal_neighbour, false);
    if (difference.sort == Sort::length)
      return one_of(executed_.length == difference.expected.length,
                    executed_.length == difference.actual.length);
    if (difference.sort == Sort::flag) {
      const bool is_shown = difference.place.type == "written" && changes_flag(difference);
      return one_of(is_shown && difference.relation == Relation::missing,
                    is_shown && difference.relation == Relation::extra);
    }
    if (difference.kind() != Kind::effects) return kNone;
    return one_of(has_gap(difference.oracle, difference),
                  has_gap(difference.counterpart, difference));
  }

  const ExecutionComparer& all_;
  const Observations& seen_;
  const Executed& executed_;
  size_t index_;
  const OracleFacts& reference_;
  std::span<const size_t> earlier_;  // The case's other differences.
  Comparison& out_;
  size_t first_ = out_.differences.size();
  std::vector<std::vector<const SeenEffect*>> gaps_;  // By oracle.
};

ExecutionComparer::ExecutionComparer(std::span<const Dialect> dialects, const Oracles& oracles,
                                     size_t emulator)
    : emulator_(emulator),
      machine_(oracles[emulator].machine.get()),
      slices_(*machine_, oracles[oracles.reference].description),
      counter_(oracles[oracles.reference].description.registers.find(machine_->counter)) {
  const OracleFacts& reference = oracles[oracles.reference];
  for (const OracleFacts& oracle : oracles.facts) {
    std::vector<RegisterId>& registers = registers_.emplace_back();
    std::vector<bool>& can_name = can_name_.emplace_back(machine_->units.size());
    while (registers.size() < oracle.description.registers.size()) {
      const RegisterId id = reference_register(dialects, reference, oracle, registers.size()).first;
      registers.push_back(id);
      if (id == kNone) continue;
      const auto own = machine_->slices.find(reference.description.registers.name(id));
      if (own == machine_->slices.end()) continue;
      for (const Machine::Slice& slice : own->second) can_name[slice.unit] = true;
    }
  }
}

void ExecutionComparer::compare(const Observations& seen, Comparison& out) const {
  const std::vector<Executed>& executions = seen.answers[emulator_].executions;
  if (executions.empty()) return;
  std::vector<std::vector<size_t>> earlier(executions.size());
  for (size_t at = 0; at < out.differences.size(); ++at)
    if (const std::optional<size_t> index = out.differences[at].index)
      if (const Executed* executed = seen.executed(emulator_, *index))
        earlier[executed - executions.data()].push_back(at);
  for (size_t i = 0; i < executions.size(); ++i)
    CaseComparer(*this, seen, executions[i], earlier[i], out).run();
}

}  // namespace encfuzz
