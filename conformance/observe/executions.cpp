// Has an emulator run the cases that are to be run.
#include <algorithm>

#include "conformance/observe/branch_targets.h"
#include "conformance/observe/questions.h"
#include "oracle/qemu/emulator.h"

namespace encfuzz {
namespace {

// A row that has only a descriptor is run by its encoding in the target's own table.
std::optional<Executed> plan_bare_row(const Observations& seen, std::span<const Inquiry> all,
                                      size_t index) {
  const RowId row = seen.cases[index].row;
  const size_t reference = seen.oracles.reference;
  if (row == kNoRow || reference == kNone) return std::nullopt;
  const auto bytes = seen.target.own_encodings.find(seen.target.table.rows[row].name);
  if (bytes == seen.target.own_encodings.end()) return std::nullopt;
  const Item& item = all[reference].decode_one(bytes->second, ENCFUZZ_WANT_TEXT);
  if (!is_valid(item) || seen.oracles[reference].row_of_opcode[item.opcode] != row)
    return std::nullopt;
  return Executed{
      {}, index, row, Encoding::of(bytes->second.word, item.length), all[reference].keep(item)};
}

std::optional<Executed> plan_execution(const Observations& seen, std::span<const Inquiry> all,
                                       size_t index) {
  const Input& input = seen.cases[index].input;
  if (input.bytes.size == 0 && input.text.empty()) return plan_bare_row(seen, all, index);
  const unsigned length = input.is_plain_bytes() ? seen.longest_reading(index) : 0;
  if (length == 0) return std::nullopt;
  Executed executed{{}, index, seen.ours[index].row, Encoding::of(input.bytes.word, length)};
  if (seen.oracles.reference != kNone)
    if (const Item& item = seen.decoded(seen.oracles.reference, index);
        is_valid(item) && item.length == length)
      executed.decoded = &item;
  return executed;
}

bool needs_mode(const Observations& seen, const Machine& machine, const Executed& executed) {
  if (executed.decoded != nullptr)
    return matches_any_glob(machine.needs_mode,
                            seen.oracles[seen.oracles.reference].row_of(*executed.decoded).name);
  return executed.row != kNoRow &&
         matches_any_glob(machine.needs_mode, seen.target.table.rows[executed.row].name);
}

// A branch to there would never end, or run a part of itself as another instruction. A processor
// that steps stops before either.
bool points_into_itself(const Observations& seen, const Machine& machine,
                        const Executed& executed) {
  const Instruction& ours = seen.ours[executed.index];
  const Profile::Relative* relative = ours.valid() ? seen.target.relatives[ours.row] : nullptr;
  if (relative == nullptr || machine.steps) return false;
  const Row& row = seen.target.table.rows[ours.row];
  return !row.has(Flag::may_load) && !row.has(Flag::may_store) &&
         std::ranges::any_of(relative_places(seen.target.table, ours), [&](size_t place) {
           return target_of(*relative, 0, ours.length, ours.operands[place].number) < ours.length;
         });
}

void explain_refusal(const Target& target, Emulator& emulator, Executed& executed) {
  if (executed.row == kNoRow) {
    const RowId nearest = target.nearest_form(executed.bytes.word, kNoRow).first;
    if (nearest == kNoRow) return;
    const Encoding plain = target.plain_encoding(nearest);
    executed.has_legal_neighbour =
        emulator
            .execute(Encoding::of(plain.word, target.decoder.decode(plain).length), Depth::validity)
            .ran();
    return;
  }
  if (matches_any_glob(emulator.machine()->privileged, target.table.rows[executed.row].name))
    executed.status = Execution::Status::privileged;
}

}  // namespace

void ask_executions(const Inquiry& inquiry, std::span<const Inquiry> all) {
  Emulator* const emulator = inquiry.oracle.as_emulator();
  const Observations& seen = inquiry.seen;
  for (size_t i = 0; emulator != nullptr && i < seen.cases.size(); ++i) {
    std::optional<Executed> executed =
        seen.cases[i].execute ? plan_execution(seen, all, i) : std::nullopt;
    if (!executed) continue;
    const Machine& machine = *emulator->machine();
    if (needs_mode(seen, machine, *executed)) {
      executed->status = Execution::Status::needs_mode;
    } else if (points_into_itself(seen, machine, *executed)) {
      executed->status = Execution::Status::endless;
    } else {
      static_cast<Execution&>(*executed) = emulator->execute(
          executed->bytes, executed->decoded != nullptr ? Depth::effects : Depth::validity);
    }
    if (executed->status == Execution::Status::not_emulated)
      explain_refusal(seen.target, *emulator, *executed);
    inquiry.answers().executions.push_back(std::move(*executed));
  }
}

std::string effects_text(const Machine& machine, const Execution& execution) {
  constexpr std::array words = {"reads", "keeps bits of", "writes", "loads", "stores", "branches"};
  std::string text;
  for (size_t sort = 0; sort < words.size(); ++sort) {
    std::set<uint32_t> units;
    for (const SeenEffect& effect : execution.effects)
      if (effect.sort == static_cast<SeenEffect::Sort>(sort)) units.insert(effect.unit);
    if (units.empty()) continue;
    text.append(text.empty() ? "" : ", ").append(words[sort]);
    std::set<std::string_view> named;
    for (const uint32_t unit : units)
      if (const std::string& name = machine.units[unit].name;
          is_of_register(static_cast<SeenEffect::Sort>(sort)) && named.insert(name).second)
        text.append(" ").append(name);
  }
  return text;
}

}  // namespace encfuzz
