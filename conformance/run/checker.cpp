#include "conformance/run/checker.h"

#include "conformance/run/places.h"

namespace encfuzz {

constexpr size_t kExamplesPerBatch = 128;

Checker::Checker(Setup& its_setup, size_t job, Scope scope)
    : setup(its_setup),
      observer(setup.sources(), job, scope),
      comparer_(setup.sources(), setup.rules.dialects, setup.rules.conditions),
      triage_(target().profile, target().table, setup.rules, setup.participants),
      batch_{.seen = observer.observations()} {
  if (setup.older != nullptr) older_.emplace(setup, job, scope);
}

void Checker::locate(Difference& difference) const {
  if (difference.sort == Sort::undecodable)
    difference.place.field = place_of_refusal(
        observer.inquiry(setup.oracles[difference.oracle].gives_text() ? difference.oracle
                                                                       : setup.oracles.printer()),
        {.bytes = difference.actual.bytes}, difference.row);
  const bool refusal = difference.sort == Sort::refusal || difference.sort == Sort::table_refusal ||
                       (difference.sort == Sort::line_refusal && difference.every_encoding);
  if (!refusal && difference.offset == 0) return;
  const Input& input = batch_.seen.cases[*difference.index].input;
  std::string& field = difference.place.field;
  if (!refusal) {
    field = place_of_token(observer.inquiry(difference.counterpart), input,
                           difference.expected.text, difference.offset - 1);
  } else if (difference.every_encoding && difference.row != kNoRow) {
    field = place_of_row(target().table, difference.row);
  } else {
    field = place_of_refusal(observer.inquiry(difference.oracle), input, difference.row);
  }
}

void Checker::mark_known() {
  // A batch has few rows, and each of their faults many times.
  std::map<std::tuple<const Cause*, uint32_t, std::string_view, bool, bool, uint16_t>, bool>
      answers;
  for (size_t at = 0; at < batch_.size(); ++at) {
    Judgement& judgement = batch_.judgements[at];
    if (!is_fault(judgement.grade)) continue;
    const auto [answer, fresh] =
        answers.try_emplace({judgement.cause, judgement.owner, batch_[at].opcode,
                             batch_.is_seeded(at), judgement.consequence, judgement.registers});
    if (fresh) answer->second = setup.baseline.knows(batch_, at);
    judgement.known = answer->second;
  }
}

void Checker::triage() {
  std::vector<Difference>& differences = batch_.comparison.differences;
  batch_.judgements.clear();
  for (const Difference& difference : differences)
    batch_.judgements.push_back(triage_.grade(difference));
  if (older_) older_->judge(batch_);
  // A rule names its cause itself.
  for (size_t at = 0; at < batch_.size(); ++at)
    if (is_fault(batch_.judgements[at].grade) && batch_.judgements[at].rule == kNone)
      locate(differences[at]);
  triage_.attribute(batch_);
  if (!older_ && !setup.baseline.files().empty()) mark_known();
  if (on_batch) on_batch(batch_);
}

const Triaged& Checker::check(std::span<const Case> cases) {
  comparer_.observe_and_compare(observer, cases, batch_.comparison);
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
  const std::vector<BaselineEntry>& entries = baseline.entries();
  std::vector<size_t> open;
  std::vector<Case> cases;
  for (size_t i = 0; i < entries.size(); ++i) {
    if ((!all && !baseline.is_regrouped(entries[i])) ||
        (!checker.target().has_encodings && entries[i].input.bytes.size > 0))
      continue;
    open.push_back(i);
    cases.push_back({.input = entries[i].input,
                     .row = checker.target().table.row_index.find(entries[i].opcode),
                     .seeded = false});
  }
  // Fresh oracles for each example are costly, and most show their ids in one batch.
  std::vector<bool> shown(open.size());
  for (size_t first = 0; first < cases.size(); first += kExamplesPerBatch) {
    const Triaged& batch = checker.check(
        std::span(cases).subspan(first, std::min(kExamplesPerBatch, cases.size() - first)));
    for (size_t at = 0; at < batch.size(); ++at)
      if (const auto index = batch[at].index;
          index && batch.judgements[at].cause->id == entries[open[first + *index]].id)
        shown[first + *index] = true;
  }
  checker.check({});
  std::vector<BaselineEntry> sound;
  for (size_t at = 0; at < open.size(); ++at)
    if (const BaselineEntry& entry = entries[open[at]];
        !shown[at] && baseline.identify(open[at], checker.check_afresh(entry.input, entry.opcode)))
      sound.push_back(entry);
  return sound;
}

}  // namespace encfuzz
