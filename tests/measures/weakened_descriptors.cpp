#include "tests/measures/weakened_descriptors.h"

#include "conformance/run/jobs.h"

namespace encfuzz {
namespace {

struct Loss {
  enum Sort : uint8_t { read, write, tie, memory_flag };  // As in kWeakeningNames.

  Sort sort;
  size_t at;
};

std::vector<Loss> losses_of(const Table& table, const Row& row) {
  std::vector<Loss> losses;
  losses.reserve(row.implicit_uses.size() + row.implicit_defs.size());
  for (size_t at = 0; at < row.implicit_uses.size(); ++at) losses.push_back({Loss::read, at});
  for (size_t at = 0; at < row.implicit_defs.size(); ++at) losses.push_back({Loss::write, at});
  const std::vector<OperandInfo>& operands = table.signatures[row.signature].operands;
  for (size_t at = 0; at < operands.size(); ++at)
    if (operands[at].tied_to != kNone) losses.push_back({Loss::tie, at});
  for (const Flag flag : {Flag::may_load, Flag::may_store})
    if (row.has(flag)) losses.push_back({Loss::memory_flag, static_cast<size_t>(flag)});
  return losses;
}

std::string weaken(Table& table, Row& row, const Loss& loss) {
  if (loss.sort == Loss::memory_flag) {
    row.flags &= ~(1U << loss.at);
    return std::string(kFlagNames[loss.at]);
  }
  if (loss.sort == Loss::tie) {
    Signature own = table.signatures[row.signature];
    own.operands[loss.at].tied_to = kNone;
    row.signature = table.signatures.size();
    table.signatures.push_back(std::move(own));
    return fmt::format("operand {}", loss.at + 1);
  }
  std::vector<RegisterId>& ids = loss.sort == Loss::read ? row.implicit_uses : row.implicit_defs;
  const RegisterId id = ids[loss.at];
  ids.erase(ids.begin() + static_cast<ptrdiff_t>(loss.at));
  return table.registers.name(id);
}

// The rules are about LLVM's descriptors, so it is graded as one of those.
bool is_fault_of_llvm(Triage& triage, Difference difference) {
  const auto effect = lacked_effect(difference.sort);
  if (!effect || difference.against() != Against::table) return false;
  difference.sort = sort_of_lack(*effect, false);
  difference.counterpart = std::exchange(difference.oracle, 0);
  const Judgement judgement = triage.grade(difference);
  return is_fault(judgement.grade) && judgement.suspicion.blame != Blame::reference;
}

}  // namespace

Result<std::vector<Weakening>> measure_weakened_descriptors(const Installation& installation,
                                                            const std::string& target,
                                                            size_t stride, uint64_t seed) {
  ENCFUZZ_TRY(profile, installation.profile(target));
  ENCFUZZ_TRY(table, read_target_table(profile));
  std::map<RowId, Weakening> planted;
  for (RowId id = 0; id < table.rows.size(); id += stride) {
    Row& row = table.rows[id];
    const std::vector<Loss> losses =
        row.signature == kNone ? std::vector<Loss>{} : losses_of(table, row);
    if (losses.empty()) continue;
    const Loss loss = Random(seed, id).pick(losses);
    planted[id] = {loss.sort, row.name, weaken(table, row, loss)};
  }
  ENCFUZZ_TRY(setup, Setup::open(installation,
                                 {.target = target,
                                  .choices = {.oracles = {"llvm", "qemu"}},
                                  .baseline = {.none = true}},
                                 std::make_shared<const Target>(profile, std::move(table))));
  Triage triage(profile, setup.target->table, setup.rules, setup.participants);
  Checker checker(setup);
  std::vector<Weakening> all;
  for (auto& [id, weakening] : planted) {
    std::vector<Case> cases;
    for_each_row_case(*setup.target, id, 1, 0, [&](Case each) {
      if (each.execute) cases.push_back(std::move(each));
    });
    const Triaged& batch = checker.check(cases);
    bool ran = false;
    for (size_t i = 0; i < cases.size(); ++i)
      ran |= batch.seen.ours[i].row == id &&
             (batch.comparison.checked_at(i) & bit_of(Kind::execution)) != 0;
    for (const Difference& difference : batch.comparison.differences)
      weakening.caught |= difference.row == id && is_fault_of_llvm(triage, difference);
    if (ran) all.push_back(std::move(weakening));
  }
  ENCFUZZ_CHECK(setup.health());
  return all;
}

}  // namespace encfuzz
