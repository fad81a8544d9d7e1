#include "conformance/run/check_run.h"

#include <algorithm>
#include <atomic>

#include "tables/io/spelling.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr uint64_t kRandomBlocks = 64;  // In a default run.
constexpr size_t kRowsPerTask = 4;
// A row without encodings is a single case, and some oracles are slow to start on a batch.
constexpr size_t kBareRowsPerTask = 256;

std::vector<RowId> chosen_rows(const Target& target, const CheckOptions& options) {
  std::vector<RowId> rows = all_rows(target.table);
  std::erase_if(rows, [&](RowId row) {
    return !allows(options.only, target.table.rows[row].name) || target.is_left_out(row);
  });
  return rows;
}

uint64_t random_blocks(const Target& target, const CheckOptions& options) {
  if (!options.only.empty() || !target.has_encodings) return 0;
  const uint64_t usual = std::max<int64_t>(target.profile.samples, 1);
  // Most would fall on its parent's rows.
  return (((target.is_feature_set ? 1 : kRandomBlocks) * options.samples.value_or(usual)) + usual -
          1) /
         usual;
}

size_t generation_tasks(const Target& target, const CheckOptions& options) {
  return options.only.empty() && target.is_own ? target.generations.others().size() : 0;
}

// Whether no case without a seed shows the fault on the trigger's row.
bool takes_luck(const Target& target, const Finding& finding, const Input& trigger) {
  const RowId row = target.decoder.decode(trigger.without_lead()).row;
  return row == kNoRow || std::ranges::none_of(finding.reaches, [&](const auto& each) {
           const auto seeded = each.second.opcodes.find(target.table.rows[row].name);
           return seeded != each.second.opcodes.end() && !seeded->second;
         });
}

// Which rows a sample shows a fault on is luck. So each fault's operands go to the other rows that
// have the same fields.
Tally replay_triggers(Jobs& jobs, std::span<const RowId> rows,
                      const std::vector<Finding>& findings) {
  const Target& target = jobs.first_checker().target();
  std::vector<std::vector<std::pair<RowId, const Form*>>> by_layout(target.table.layouts.size());
  for (const RowId row : rows)
    if (budget_of(target, row) == nullptr)
      for (const Form& form : target.table.rows[row].forms)
        by_layout[form.layout].emplace_back(row, &form);
  Tally tally;
  jobs.run(findings.size(), tally, [&](Job& job, size_t index) {
    const std::vector<std::string> reached = findings[index].opcodes();
    for (const auto& [layout, trigger] : findings[index].triggers) {
      if (layout >= by_layout.size() || !takes_luck(target, findings[index], trigger)) continue;
      for (const auto& [row, form] : by_layout[layout]) {
        if (std::ranges::binary_search(reached, target.table.rows[row].name)) continue;
        Input input = trigger;
        input.bytes = target.transplant(input.bytes, *form);
        job.push({.input = input, .row = row, .whole_row = false, .execute = false});
      }
    }
  });
  return tally;
}

}  // namespace

CaseTasks::CaseTasks(const Target& target, const CheckOptions& options)
    : rows(chosen_rows(target, options)),
      options_(options),
      per_task_(target.has_encodings ? kRowsPerTask : kBareRowsPerTask),
      row_tasks_((rows.size() + per_task_ - 1) / per_task_),
      random_tasks_(random_blocks(target, options)),
      size_(
          options.shard.share_of(row_tasks_ + random_tasks_ + generation_tasks(target, options))) {}

void CaseTasks::run(size_t own, Observer& observer, const CaseSink& all) const {
  const Target& target = observer.observations().target;
  const CaseSink unless_left_out = [&](Case each) {
    if (!target.is_left_out(target.decoder.decode(each.input.without_lead()).row))
      all(std::move(each));
  };
  const CaseSink& sink = target.left_out.empty() ? all : unless_left_out;
  const size_t task = options_.shard.task(own);
  if (task >= row_tasks_ + random_tasks_)
    return for_each_foreign_case(target, task - row_tasks_ - random_tasks_, sink);
  if (task >= row_tasks_)
    return for_each_random_case(target, options_.seed, task - row_tasks_, sink);
  const size_t first = task * per_task_;
  for_each_case(observer, std::span(rows).subspan(first, std::min(per_task_, rows.size() - first)),
                options_.seed, options_.samples, sink);
}

std::vector<RowId> CaseTasks::own_rows() const {
  std::vector<RowId> own;
  for (size_t at = 0; at < rows.size(); ++at)
    if (at / per_task_ % options_.shard.count == options_.shard.index) own.push_back(rows[at]);
  return own;
}

bool has_match(const std::string& glob, const Table& table) {
  return std::ranges::any_of(table.rows,
                             [&](const Row& row) { return matches_glob(glob, row.name); });
}

Result<> require_matches(std::span<const std::string> globs, const Table& table,
                         std::string_view name) {
  for (const std::string& glob : globs)
    if (!has_match(glob, table))
      return bad_input("no row of {0} matches {1}{2}; `encfuzz table show {0}` lists them", name,
                       printable(glob), did_you_mean(glob, table));
  return {};
}

Result<Report> run_check(Setup& setup, const CheckOptions& options) {
  ENCFUZZ_TRY(tally, check_shard(setup, options));
  return finish_check(setup, options, std::move(tally));
}

Result<Tally> check_shard(Setup& setup, const CheckOptions& options) {
  const Target& target = *setup.target;
  ENCFUZZ_CHECK(require_matches(options.only, target.table, target.profile.name));
  const CaseTasks tasks(target, options);
  std::atomic<size_t> done = 0;
  Tally tally;
  Jobs(setup).run(tasks.size(), tally, [&](Job& job, size_t own) {
    tasks.run(own, job.checker.observer, job.sink());
    if (options.on_progress) options.on_progress(++done, tasks.size());
  });
  ENCFUZZ_CHECK(setup.health());
  return tally;
}

Result<Report> finish_check(Setup& setup, const CheckOptions& options, Tally tally,
                            const std::string& older_grouping) {
  const uint64_t usual = setup.target->profile.samples;
  const Extent extent{options.seed,
                      chosen_rows(*setup.target, options),
                      options.shard.count == 1 && !options.samples && older_grouping.empty(),
                      older_grouping,
                      options.shard.count == 1 && older_grouping.empty(),
                      options.samples.value_or(usual) < usual};
  Jobs jobs(setup);
  Tally more = replay_triggers(jobs, extent.rows, tally.findings);
  // Today's checks would list the same faults again under other ids.
  if (!older_grouping.empty()) more.findings.clear();
  tally.merge(more);
  const bool compared = std::ranges::any_of(extent.rows, [&](RowId row) {
    return row < tally.rows.size() && has_comparison(tally.rows[row].checked);
  });
  ENCFUZZ_TRY(report, conclude(jobs.first_checker(), std::move(tally), extent));
  report.is_void |= !compared;
  return std::move(report);
}

}  // namespace encfuzz
