// Tells known faults from new ones, and from fixed ones.
#pragma once

#include <map>

#include "conformance/triage/baseline_file.h"
#include "conformance/triage/finding.h"

namespace encfuzz {

struct BaselineOptions {
  bool none = false;
  std::filesystem::path file;  // In place of the corpus's baselines.
  bool with_corpus = false;    // Or else beside them. Then it need not exist yet.
};

class Baseline {
 public:
  // The entries for this target and these oracles. `grouping` is today's.
  static Result<Baseline> load(const Installation& installation, const Sources& sources,
                               const std::string& grouping, const BaselineOptions& options);

  // Whether the entry's id may not be today's, so that it needs `identify`.
  bool is_regrouped(const BaselineEntry& entry) const { return entry.grouping != grouping_; }

  // Takes the batch of an entry's example alone, to learn its cause under today's grouping. Gives
  // true if its check ran and the fault did not show. Other inputs may show it still.
  bool identify(size_t entry, const Triaged& example);

  // Sets `known` and what goes with it. `grouping` is the one that the finding is of.
  void judge(Finding& finding, std::string_view grouping) const;
  bool knows(const Triaged& batch, size_t at) const;

  // Of that series, if it has a record of one.
  const BaselineRun* run_of(std::string_view series) const;

  // Whether the finding, which has been judged, may be the entry's fault.
  bool may_be_of(const BaselineEntry& entry, const Finding& finding) const;

  const std::vector<BaselineEntry>& entries() const { return entries_; }
  // Those that were read, by names that show nothing of this machine.
  const std::vector<std::string>& files() const { return files_; }
  const std::vector<std::string>& missing() const { return missing_; }  // Series without a file.

 private:
  // A fault between two oracles is in the baseline of whichever was blamed.
  struct Sighting {
    std::string_view id;
    std::string_view series;
    std::string_view other_series;
    KindSet kinds;
    bool coarse = false;  // It is of older checks, and may hold several of today's causes.
  };

  std::vector<const BaselineEntry*> entries_of(const Sighting& sighting) const;
  const BaselineEntry* entry_for_row(const Sighting& sighting, const std::string& opcode) const;
  bool is_of_later_check(const Sighting& sighting) const;
  bool is_of_later_edition(const Sighting& sighting, uint8_t edition) const;

  std::string grouping_;
  std::map<std::string, BaselineRun, std::less<>> runs_;  // By series, for each that has a file.
  std::vector<BaselineEntry> entries_;
  std::multimap<std::string, size_t, std::less<>> by_id_;  // Today's ids, and earlier ones.
  std::vector<std::string> files_;
  std::vector<std::string> missing_;
};

}  // namespace encfuzz
