#include "conformance/run/diff_run.h"

#include <atomic>

#include "conformance/compare/builds.h"
#include "conformance/observe/lone_opcodes.h"
#include "conformance/observe/specification.h"
#include "conformance/run/change_review.h"

namespace encfuzz {
namespace {

constexpr size_t kOpcodesPerTask = 256;

// Two builds, fed a case at a time.
class DiffJob {
 public:
  DiffJob(const Sources& sources, size_t job, const BuildComparer& comparer)
      : observer(sources, job, Scope::everything), comparer_(comparer) {}

  CaseSink sink() {
    return [this](Case next) {
      pending_.push_back(std::move(next));
      if (pending_.size() == Observer::kBatchSize) flush();
    };
  }

  void flush() {
    if (pending_.empty()) return;
    observer.observe(pending_);
    const Observations& seen = observer.observations();
    std::vector<Change> changes;
    const std::vector<bool> answered = comparer_.compare(seen, changes);
    for (Change& change : changes) sum.changes.add({.example = std::move(change)});
    RowId last = kNoRow;
    for (size_t i = 0; i < answered.size(); ++i) {
      const RowId row = pending_[i].input.bytes.size == 0 ? pending_[i].row : seen.ours[i].row;
      sum.compared |= answered[i];
      if (answered[i] && row != kNoRow && std::exchange(last, row) != row)
        sum.compared_rows.insert(row);
    }
    sum.cases += pending_.size();
    pending_.clear();
  }

  Observer observer;
  Diff sum;

 private:
  const BuildComparer& comparer_;
  std::vector<Case> pending_;
};

struct LoneOpcodes {
  size_t side;
  std::vector<uint32_t> opcodes;
};

// The real opcodes of one build alone that the table's cases do not reach, in pieces.
std::vector<LoneOpcodes> lone_opcodes(const Target& target, const Oracles& oracles,
                                      std::span<const Change> described) {
  std::vector<LoneOpcodes> tasks;
  for (const Change& change : described) {
    if (change.turn < Turn::opcode_added ||
        (change.source.row != kNoRow &&
         (change.source.input.bytes.size > 0 || !target.has_encodings)))
      continue;
    const size_t side = change.turn == Turn::opcode_added ? kNew : kBase;
    const Table& description = oracles[side].description;
    const RowId opcode = description.row_index.find(change.opcode);
    if (opcode == kNoRow || description.rows[opcode].has(Flag::pseudo)) continue;
    if (tasks.empty() || tasks.back().side != side ||
        tasks.back().opcodes.size() == kOpcodesPerTask)
      tasks.push_back({side, {}});
    tasks.back().opcodes.push_back(opcode);
  }
  return tasks;
}

void exercise(DiffJob& job, const LoneOpcodes& task) {
  const Inquiry& owner = job.observer.inquiry(task.side);
  std::vector<std::vector<Case>> cases = cases_for_opcodes(owner, task.opcodes);
  for (size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].empty())
      job.sum.unexercised.insert(owner.facts().description.rows[task.opcodes[i]].name);
    std::ranges::for_each(cases[i], job.sink());
  }
}

Result<> compare_builds(const Target& target, Oracles& oracles, const CheckOptions& options,
                        Diff& diff) {
  const BuildComparer comparer(target, oracles);
  std::vector<Change> described = comparer.description_changes();
  std::erase_if(described, [&](const Change& change) {
    return !allows(options.only, change.opcode) || target.is_left_out(change.source.row);
  });
  const CaseTasks tasks(target, options);
  const std::vector<LoneOpcodes> lone = lone_opcodes(target, oracles, described);
  const size_t total = tasks.size() + options.shard.share_of(lone.size());
  std::deque<DiffJob> jobs;
  while (jobs.size() < oracles.copies.size())
    jobs.emplace_back(Sources{.target = target, .oracles = oracles, .only_builds = true},
                      jobs.size(), comparer);
  std::atomic<size_t> done = 0;
  parallel_for(jobs.size(), total, [&](size_t number, size_t task) {
    DiffJob& job = jobs[number];
    if (task < tasks.size()) {
      tasks.run(task, job.observer, job.sink());
    } else {
      exercise(job, lone[options.shard.task(task - tasks.size())]);
    }
    job.flush();
    if (options.on_progress) options.on_progress(++done, total);
  });
  for (DiffJob& job : jobs) merge(diff, std::move(job.sum));
  repeat_changes(jobs[0].observer, comparer, diff.changes);
  if (options.shard.index == 0)
    for (Change& change : described) diff.changes.add({.example = std::move(change)});
  diff.rows = std::ranges::count_if(
      tasks.rows, [&](RowId row) { return !target.table.rows[row].has(Flag::pseudo); });
  std::erase_if(diff.compared_rows, [&](RowId row) {
    return !std::ranges::binary_search(tasks.rows, row) || target.table.rows[row].has(Flag::pseudo);
  });
  return oracles.health();
}

// An opcode that the table lacks may be what the user is after.
Result<> require_opcodes(const Globs& globs, const Target& target, const Oracles& oracles) {
  for (const std::string& glob : globs)
    if (!has_match(glob, oracles[kBase].description) && !has_match(glob, oracles[kNew].description))
      ENCFUZZ_CHECK(require_matches({&glob, 1}, target.table, target.profile.name));
  return {};
}

}  // namespace

void merge(Diff& diff, Diff more) {
  diff.cases += more.cases;
  diff.compared |= more.compared;
  diff.compared_rows.merge(more.compared_rows);
  diff.unexercised.merge(more.unexercised);
  diff.changes.merge(std::move(more.changes));
}

Result<Diff> run_diff(const Installation& installation, const DiffOptions& options) {
  const SetupOptions& setup = options.setup;
  const CheckOptions& check = options.check;
  ENCFUZZ_TRY(loaded, load_target(installation, setup, {&options.changed, 1}));
  const std::shared_ptr<const Target> target = std::move(loaded);
  if (!setup.may_lack_feature) ENCFUZZ_CHECK(require_features(*target, setup.choices.without));
  ENCFUZZ_CHECK(read_rules(target->profile, setup.choices.rules));
  if (!setup.choices.table.empty() && is_specification(target->table))
    return bad_input("{} is a specification; give it with --witness", setup.choices.table.string());
  Diff diff{.target = setup.target,
            .names = {options.base, options.changed},
            .seed = check.seed,
            .samples = check.samples,
            .only = check.only,
            .without = setup.choices.without,
            .shard = check.shard};

  OpenOracles opened;
  std::optional<Error> lack;
  for (const size_t side : {kBase, kNew}) {
    auto one =
        OpenOracles::open(installation, target->profile,
                          {.names = {diff.names[side]}, .jobs = setup.jobs, .syntaxes = true});
    if (!one && (lack || one.error().cause != Error::Cause::unknown_target))
      return std::unexpected(one.error());
    if (!one) {
      lack = one.error();
      diff.builds[side].label = diff.names[side];
      continue;
    }
    const OpenOracles::One& build = opened.all.emplace_back(std::move(one->all[0]));
    Oracle& first = *build.copies[0];
    ENCFUZZ_TRY(digest, check.shard.count > 1 ? first.digest() : "");
    diff.builds[side] = {build.config.label.empty() ? first.name() : build.config.label,
                         first.name(), first.version(), digest, build.config.commit};
  }
  if (lack) {
    const bool lost = diff.builds[kNew].version.empty();
    diff.compared = true;
    diff.changes.add({.example = {.turn = lost ? Turn::falls_silent : Turn::answers,
                                  .place = "target",
                                  .before = lost ? "answers" : lack->message,
                                  .after = lost ? lack->message : "answers"},
                      .count = check.shard.index == 0 ? 1U : 0U,
                      .weighing = {.effect = lost ? Effect::breaks : Effect::fixes}});
    return diff;
  }
  // Builds that only assemble need someone's texts.
  if (const Oracle& base = *opened.all[kBase].copies[0];
      !base.can(ENCFUZZ_DECODE) && !base.can(ENCFUZZ_PRINT)) {
    ENCFUZZ_TRY(printer, OpenOracles::open(installation, target->profile,
                                           {{std::string(kLlvm)}, setup.jobs}));
    opened.all.push_back(std::move(printer.all[0]));
  }
  Oracles oracles = Oracles::of(std::move(opened), *target);
  ENCFUZZ_CHECK(require_opcodes(check.only, *target, oracles));
  ENCFUZZ_CHECK(compare_builds(*target, oracles, check, diff));
  ENCFUZZ_CHECK(weigh_changes(installation, setup, target, diff));
  return diff;
}

}  // namespace encfuzz
