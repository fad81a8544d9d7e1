// Baselines on disk: the faults that are already known. docs/baselines.md describes the format.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "conformance/compare/difference.h"
#include "conformance/triage/name_patterns.h"
#include "oracle/installation.h"
#include "tables/result.h"

namespace encfuzz {

inline constexpr std::array<std::string_view, 4> kVerdicts = {"unreviewed", "real", "harmless",
                                                              "unclear"};

struct BaselineEntry {
  bool lists(std::string_view name) const;
  // Whether a case without a seed may show it on that row.
  bool expects_on(std::string_view name) const;
  // The most accesses of registers that it has seen wrong at once on that row; 0 if it does not
  // say.
  int64_t wrong_registers_on(std::string_view name) const;

  std::string id;
  std::vector<std::string> former_ids;  // Those that earlier checks or rules gave the fault.
  std::string target;
  std::string oracle;  // The series.
  std::string source;  // The origin of the specification that shows the fault, if it takes one.
  // What else it takes: `itself`, an oracle's series, or a table's name. Empty if that is unknown.
  std::string against;
  Kind kind = Kind::crash;  // Of the example.
  KindSet kinds = 0;        // All that the cause shows as.
  std::string summary;
  std::string verdict{kVerdicts[0]};
  std::string comment;
  Input input;  // The example.
  std::string opcode;
  bool repeatable = true;  // The example shows the fault by itself.
  std::string grouping;    // The version of the checker and the rules that `id` comes from.
  NamePatterns opcodes;
  NamePatterns random_opcodes;                      // Where only random cases have shown it.
  std::map<int64_t, NamePatterns> wrong_registers;  // By that number.
  std::string place;                                // `file:line` of its table, if it was read.
};

// Numbers of rows, by the names of answers.
using AnswerCounts = std::map<std::string, int64_t, std::less<>>;

// What the last whole run that was accepted had of one oracle.
struct BaselineRun {
  std::string target;
  std::string oracle;   // The series.
  KindSet checks = 0;   // All that its encfuzz had.
  int64_t edition = 1;  // Of those checks, and of their cases.
  AnswerCounts rows;
  std::vector<std::string> lacks;    // The features of which it refused nearly every row.
  std::vector<std::string> without;  // The run's option.
  std::string place;
};

struct BaselineContent {
  std::vector<BaselineEntry> entries;
  std::vector<BaselineRun> runs;
};

Result<BaselineContent> read_baseline(const std::filesystem::path& path);
// Makes `path` a copy of `earlier`, which need not exist, with this content. Only what differs is
// written anew, so that comments, order and spelling stay. An entry that `earlier` includes changes
// in its own file.
Result<> write_baseline(const std::filesystem::path& path, const BaselineContent& content,
                        const std::filesystem::path& earlier = {});

std::filesystem::path baseline_path(const std::filesystem::path& corpus, std::string_view target,
                                    std::string_view series);
// The one in force: what the user has accepted, or else the corpus's. It need not exist.
std::filesystem::path find_baseline(const Installation& installation, std::string_view target,
                                    std::string_view series);

}  // namespace encfuzz
