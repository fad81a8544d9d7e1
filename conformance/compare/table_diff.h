// What changed between two tables.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tables/table.h"

namespace encfuzz {

// A row, a matcher row, or another of TableGen's records.
struct RecordLabel {
  static RecordLabel of(const Table& table, const Row& row);

  const std::string& name() const { return record.empty() ? label : record; }

  std::string label;        // Its name, or the text of an anonymous one.
  std::string record = {};  // If that is not the label.
  std::vector<std::string> places = {};
};

struct TableChange {
  // One operand's share of the change.
  struct Part {
    std::string operand;  // Its name, or else its place from 1.
    std::string property;
    std::string before;
    std::string after;
  };

  std::string property;
  std::string before;
  std::string after;
  std::string part = {};               // The field, the bits or the matcher row that it is about.
  std::string mode = {};               // The hardware mode, unless it is the default.
  bool hint = false;                   // It only guides code generation.
  std::optional<uint64_t> value = {};  // Of the field, if it is its meaning that changes.
  std::vector<Part> operands = {};
  RecordLabel subject = {};
};

// What a comparison leaves out.
enum class Uncompared : uint8_t {
  descriptors,
  hidden_operands,
  early_clobber,
  inferred_flags,
  features,
  text,
  matcher,
  encodings,
  some_encodings,
  record_checks,
  code,
  // Mere renumbering.
  scheduling_numbers,
  flag_positions,
  type_numbers,
};

struct TableDiff {
  size_t shared = 0;
  std::vector<RecordLabel> removed;  // Matcher rows are labelled as the table format has them.
  std::vector<RecordLabel> added;
  std::vector<TableChange> changes;
  std::map<Uncompared, size_t> omissions;  // With the number of rows, or 0 for all.
  std::vector<RowId> pairs;                // For each old row, the new one or kNoRow.
};

// Without `forms`, encodings are left to the caller, since the tables state them in different
// terms.
TableDiff diff_tables(const Table& before, const Table& after, bool forms = true);

}  // namespace encfuzz
