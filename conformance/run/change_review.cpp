#include "conformance/run/change_review.h"

#include "conformance/observe/field_search.h"
#include "conformance/run/places.h"

namespace encfuzz {
namespace {

// Calls `review(rows, cases)` for the rows of a batch at a time, with their examples.
template <typename Review>
void for_each_batch(ChangeTally& changes, const Review& review) {
  std::vector<RowChange*> rows;
  std::vector<Case> cases;
  for (auto each = changes.rows.begin(); each != changes.rows.end();) {
    rows.push_back(&each->second);
    cases.push_back(each->second.example.source);
    if (++each != changes.rows.end() && rows.size() < Observer::kBatchSize) continue;
    review(rows, cases);
    rows.clear();
    cases.clear();
  }
}

std::string field_of(const Observer& observer, const Change& change) {
  const Target& target = observer.observations().target;
  const Input& input = change.source.input;
  if (input.bytes.size == 0 || !input.setting.is_usual()) return "";
  if (is_of_value(change.turn))
    return place_of_token(observer.inquiry(kBase), input, change.before, change.offset);
  if (!is_of_validity(change.turn)) return "";
  const Inquiry& refuser = observer.inquiry(change.turn == Turn::refuses ? kNew : kBase);
  const RowId row = target.decoder.decode(input.without_lead()).row;
  if (row == kNoRow) return "";
  return refuses_whole_row(refuser, row) ? place_of_row(target.table, row)
                                         : place_of_refusal(refuser, input, row);
}

// The reference comes first. A build takes the place of the default oracle of its product.
std::vector<std::string> oracles_beside(const Installation& installation, const Profile& profile,
                                        std::vector<std::string> oracles, const Identity& build,
                                        const std::string& name) {
  if (oracles.empty())
    for (const std::string_view each : {kLlvm, kCapstone, kZydis, kPtxas, kQemu})
      if (const std::string other(each); other != build.product && profile.configures(other) &&
                                         installation.has_oracle(other) &&
                                         installation.configure(other, profile))
        oracles.push_back(other);
  std::erase(oracles, name);
  oracles.insert(build.product == kLlvm ? oracles.begin() : oracles.end(), name);
  return oracles;
}

}  // namespace

void repeat_changes(Observer& observer, const BuildComparer& comparer, ChangeTally& changes) {
  for_each_batch(changes, [&](std::span<RowChange* const> rows, std::span<const Case> cases) {
    observer.start_afresh();
    observer.observe(cases);
    std::vector<Change> again;
    comparer.compare(observer.observations(), again);
    std::set<std::tuple<Turn, const Input&>> shown;
    for (const Change& change : again) shown.emplace(change.turn, change.source.input);
    for (RowChange* row : rows) {
      row->repeatable = shown.contains({row->example.turn, row->example.source.input});
      if (row->repeatable) row->field = field_of(observer, row->example);
    }
  });
}

Result<> weigh_changes(const Installation& installation, const SetupOptions& options,
                       const std::shared_ptr<const Target>& target, Diff& diff) {
  // Oracles or witnesses that the user has mistyped are an error even where nothing needs them.
  if (diff.changes.rows.empty() && options.choices.oracles.empty() &&
      options.choices.witnesses.empty())
    return {};
  std::deque<Setup> setups;
  std::deque<Checker> checkers;
  for (const size_t side : {kBase, kNew}) {
    SetupOptions own{.target = options.target,
                     .choices = options.choices,
                     .baseline = {.none = true},
                     .may_lack_target = true};
    own.choices.oracles = oracles_beside(installation, target->profile, options.choices.oracles,
                                         diff.builds[side], diff.names[side]);
    ENCFUZZ_TRY(setup, Setup::open(installation, own, target));
    checkers.emplace_back(setups.emplace_back(std::move(setup)));
  }
  for_each_batch(diff.changes, [&](std::span<RowChange* const> rows, std::span<Case> cases) {
    for (size_t i = 0; i < rows.size(); ++i) {
      const Turn turn = rows[i]->example.turn;
      cases[i].assemble = true;
      cases[i].execute = is_of_effects(turn) || turn == Turn::descriptor;
    }
    std::array<const Triaged*, 2> batches{};
    parallel_for(std::min<size_t>(options.jobs, 2), 2, [&](size_t /*job*/, size_t side) {
      batches[side] = &checkers[side].check(cases);
    });
    const std::array by_case = {group_by_case(*batches[kBase]), group_by_case(*batches[kNew])};
    const auto checked = [&](size_t side) {
      return CheckedBuild{*batches[side], by_case[side],
                          setups[side].oracles.named(diff.names[side])};
    };
    for (size_t i = 0; i < rows.size(); ++i)
      rows[i]->weighing = weigh(rows[i]->example, i, checked(kBase), checked(kNew));
  });
  for (const Setup& setup : setups) ENCFUZZ_CHECK(setup.health());
  return {};
}

}  // namespace encfuzz
