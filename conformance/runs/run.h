// What a run of any command adds up to.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "conformance/checker.h"
#include "conformance/findings/baseline.h"
#include "conformance/findings/finding.h"
#include "conformance/repro/explanation.h"
#include "conformance/specification/row_verdict.h"

namespace encfuzz {

// One of `count` parts of a run. It takes every count-th task, so that all have like work.
struct Shard {
  static Result<Shard> parse(std::string_view text);  // `I/N`.

  uint64_t share_of(uint64_t tasks) const { return (tasks + count - 1 - index) / count; }
  uint64_t task(uint64_t own) const { return (own * count) + index; }

  uint64_t index = 0;
  uint64_t count = 1;
};

// One job's share of a run.
struct Progress {
  explicit Progress(const Target& target)
      : checked(target.table.rows.size()),
        accepted(checked.size()),
        dialect_hits(target.rules.dialects.size()) {}

  void add(const Batch& batch);
  // Takes all that the checker has counted by itself, and its oracles' last deaths.
  void collect(Checker& checker);
  void merge(Progress&& other);

  uint64_t cases = 0;
  std::vector<KindSet> checked;  // By row: the kinds of check that one of its cases had.
  // By row: a bit for each party, and then each specification, that gave one the table's length.
  std::vector<uint32_t> accepted;
  std::vector<uint64_t> dialect_hits;
  uint64_t compared = 0;  // A bit for each party that gave an answer which was compared.
  std::map<std::string, UnreportedDeaths> unreported_deaths;  // By the oracle's label.
  Tally tally;
};

struct RunReport {
  struct OracleInfo {
    std::string name;
    std::string version;
    std::string series;
  };
  struct RowUse {
    std::string name;
    KindSet checked;
    std::vector<std::string> accepted_by;
    std::string cells;
    bool partial;
  };

  struct RuleUse {
    std::string name;
    uint64_t hits;
  };

  size_t count_faults(bool known) const;
  size_t count_unreviewed() const;
  size_t count_rows(RowVerdict::Status status) const;

  std::string target;
  uint64_t seed = 0;
  std::string origin;  // Of the table.
  std::string grouping;
  std::vector<OracleInfo> oracles;
  size_t described = 0;
  size_t exercised = 0;
  size_t partial = 0;
  std::array<size_t, kKindNames.size()> rows_checked{};  // By kind.
  std::vector<std::string> not_exercised;                // Of the rows asked for.
  uint64_t cases = 0;
  std::vector<Finding> findings;
  std::map<std::string, Explanation> explanations;  // By id.
  std::vector<RowUse> rows;
  std::vector<unsigned> map_bits;
  std::vector<BaselineEntry> fixed;
  std::vector<std::string> baselines;  // The files that were used.
  Choices choices;
  bool has_choices = true;  // Otherwise a stored report only had the oracles' names.
  std::map<std::string, UnreportedDeaths> unreported_deaths;
  std::string void_because;          // Why the run says nothing, though it may have no new fault.
  std::vector<RuleUse> rules;        // Dialects too.
  std::vector<std::string> notices;  // What was not checked, and why.
  std::vector<std::string> specifications;  // The names of those that took part.
  std::vector<RowVerdict> verdicts;         // If the run was of a specification's rows.
};

// Tries each fault again with fresh oracle state, and sets it against the baseline. `rows` are
// those that the run was to exercise, and `whole` says that each had all its cases.
RunReport conclude(Checker& checker, Progress progress, Baseline& baseline,
                   std::span<const RowId> rows, bool whole = false);

}  // namespace encfuzz
