// Tells known faults from new ones.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "conformance/checker.h"
#include "conformance/findings/baseline_file.h"
#include "conformance/findings/finding.h"

namespace encfuzz {

struct BaselineOptions {
  bool none = false;
  std::filesystem::path file;  // In place of the corpus's baselines.
};

// Changes whenever the same mismatch may get another id.
std::string grouping_of(const Rules& rules);

class Baseline {
 public:
  // The entries for this target and the panel's oracles.
  static Result<Baseline> load(const Installation& installation, const Target& target,
                               const Panel& panel, const BaselineOptions& options);

  // Runs each witness, to learn the entry's id under today's grouping, or that its check ran and
  // the fault did not show.
  void identify(Checker& checker);

  // The same for only those entries whose stored id is from another grouping, which is quicker.
  void identify_regrouped(Checker& checker);
  // Sets `known` and what goes with it.
  void judge(Finding& finding) const;
  bool knows(const Batch& batch, const Mismatch& mismatch) const;

  const std::vector<BaselineEntry>& entries() const { return entries_; }
  // Other inputs may show their faults still.
  const std::vector<BaselineEntry>& with_sound_witness() const { return sound_; }
  // Whether the finding, which has been judged, may be the entry's fault.
  static bool may_be_of(const BaselineEntry& entry, const Finding& finding, const Rules& rules);
  // Those that were read, by names that show nothing of this machine.
  const std::vector<std::string>& files() const { return files_; }
  const std::vector<std::string>& missing() const { return missing_; }  // Series without a file.

 private:
  using Key = std::pair<std::string, std::string>;  // Today's id, and the series.

  void identify_by_id();
  bool is_sound(const BaselineEntry& entry, const Batch& batch, size_t party) const;
  void run_witness(Checker& checker, size_t index);
  bool covers(const Key& key, std::string_view opcode, bool seeded) const;

  std::vector<BaselineEntry> entries_;
  std::multimap<Key, size_t> identified_;
  std::vector<BaselineEntry> sound_;
  std::vector<std::string> files_;
  std::vector<std::string> missing_;
};

}  // namespace encfuzz
