#include "conformance/run/checker.h"

#include <fmt/ranges.h>

#include "conformance/observe/field_search.h"

namespace encfuzz {
namespace {

// Rows that an oracle lacks altogether go together by their extension, or else by their format.
std::string family_of(const Table& table, const Row& row) {
  if (!row.features.empty()) return fmt::to_string(fmt::join(row.features, ","));
  if (table.scheme != nullptr || row.forms.empty()) return row.mnemonic;
  const Layout& layout = table.layout_of(row.forms[0]);
  std::string fields;
  for (const Field& field : layout.fields) fields += field_bits(table, layout, field) + " ";
  return fields;
}

}  // namespace

Checker::Checker(Setup& its_setup, size_t job, Scope scope)
    : setup(its_setup),
      observer(setup.sources(), job, scope),
      comparer_(setup.sources(), setup.rules.dialects, setup.rules.conditions),
      triage_(target().profile, target().table, setup.rules, setup.participants),
      batch_{.seen = observer.observations()} {}

// Two faults with one symptom come from different fields. A rule names its cause itself.
void Checker::locate(Difference& difference) const {
  const Table& table = target().table;
  const Sort sort = difference.sort;
  const Field* field = nullptr;
  if (sort == Sort::refusal || sort == Sort::table_refusal) {
    if (difference.every_encoding && difference.row != kNoRow) {
      difference.place.field = "all of " + family_of(table, table.rows[difference.row]);
      return;
    }
    field = field_behind_status(observer.inquiry(difference.oracle),
                                batch_.seen.cases[*difference.index].input, difference.row,
                                ENCFUZZ_REFUSED, 0);
  } else if (difference.offset > 0) {
    field = field_behind_token(observer.inquiry(difference.counterpart),
                               batch_.seen.cases[*difference.index].input, difference.expected.text,
                               difference.offset - 1);
  }
  if (field == nullptr) return;
  const Instruction ours =
      target().decoder.decode(batch_.seen.cases[*difference.index].input.without_lead());
  difference.place.field = field_type(table, *field);
  if (ours.valid())
    difference.place.field += " " + field_bits(table, table.layout_of(table.form_of(ours)), *field);
}

void Checker::triage() {
  batch_.judgements.clear();
  for (Difference& difference : batch_.comparison.differences) {
    const Judgement& judgement = batch_.judgements.emplace_back(triage_.grade(difference));
    if (is_fault(judgement.grade) && judgement.rule == kNone) locate(difference);
  }
  triage_.attribute(batch_);
  if (on_batch) on_batch(batch_);
}

const Triaged& Checker::check(std::span<const Case> cases) {
  observer.observe(cases);
  for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle)
    observer.cross(oracle, comparer_.open_questions(batch_.seen, oracle));
  observer.gather_deaths();
  comparer_.compare(batch_.seen, batch_.comparison);
  triage();
  return batch_;
}

const Triaged& Checker::check_afresh(const Input& input, const std::string& opcode, bool seeded) {
  observer.start_afresh();
  single_ = {.input = input, .row = target().table.row_index.find(opcode), .seeded = seeded};
  return check({&single_, 1});
}

const Triaged& Checker::add(std::vector<Difference> differences) {
  std::ranges::move(differences, std::back_inserter(batch_.comparison.differences));
  if (batch_.comparison.differences.size() > batch_.size()) triage();
  return batch_;
}

void Checker::collect(Tally& tally) {
  tally.add(check({}), setup.grouping());
  Tally counted;
  counted.hits = comparer_.take_dialect_hits();
  for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle)
    counted.unreported_deaths[setup.oracles[oracle].label] =
        observer.take_unreported_deaths(oracle);
  tally.merge(counted);
}

std::optional<size_t> find_cause(const Triaged& batch, const std::string& id) {
  for (size_t at = 0; at < batch.size(); ++at)
    if (batch.judgements[at].cause->id == id) return at;
  return std::nullopt;
}

std::vector<BaselineEntry> identify_baseline(Checker& checker, bool all) {
  Baseline& baseline = checker.setup.baseline;
  std::vector<BaselineEntry> sound;
  for (size_t i = 0; i < baseline.entries().size(); ++i)
    if (const BaselineEntry& entry = baseline.entries()[i];
        (all || baseline.is_regrouped(entry)) &&
        baseline.identify(i, checker.check_afresh(entry.input, entry.opcode)))
      sound.push_back(entry);
  return sound;
}

}  // namespace encfuzz
