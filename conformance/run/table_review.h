// The run behind `encfuzz table diff`.
#pragma once

#include "conformance/compare/table_diff.h"
#include "conformance/run/report.h"
#include "oracle/tblgen.h"

namespace encfuzz {

struct TableReviewOptions {
  // Each is a target, a table in any format, a folder of TableGen's output, a .td file, or
  // `TARGET@ORACLE`. An oracle's name alone will do once a target is known.
  std::string before;
  std::string after;
  std::string target;
  TblgenOptions tblgen;
  bool renumbering = false;
};

struct TableReview {
  bool is_clean() const {
    return diff.removed.empty() && diff.added.empty() && diff.changes.empty() && refusals.empty();
  }

  TableDiff diff;
  Report faults;                      // That the new side brings.
  std::vector<std::string> refusals;  // What llvm-tblgen said against the new side alone.
  std::vector<std::string> unpaired;  // Back ends that only one folder has.
  std::map<std::string, std::string> stand_ins;  // By side: the processor that its oracle took.
  std::map<std::string, std::filesystem::path> sources;  // The .td files of the places, by name.
};

Result<TableReview> review_tables(const Installation& installation,
                                  const TableReviewOptions& options);

// A file or a folder in any format, or else a target's own table.
Result<Table> load_named_table(const Installation& installation, const std::string& name,
                               const std::optional<Units>& units = {});

}  // namespace encfuzz
