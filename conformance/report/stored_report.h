// A report.json as the other formats need it. What an older report lacks is left empty.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

struct StoredFinding {
  struct View {
    std::string source;
    std::string status;
    unsigned length = 0;
    std::string text;
    std::string instruction;  // The opcode and its operands.
    std::string effects;
    std::string message;
  };

  bool is_new_fault() const { return fault && !known; }

  std::string id;
  std::string kind;
  bool fault = false;
  bool known = false;
  std::string grade;
  std::string summary;
  uint64_t count = 0;
  std::string opcode;
  std::string input;  // Hex, or a line of assembly.
  std::string detail;
  std::string reason;
  std::string verdict;
  std::string comment;
  std::string evidence;
  std::vector<std::string> suspects;
  std::vector<std::string> series;
  std::vector<std::string> opcodes;
  std::vector<std::string> new_opcodes;  // If a baseline has the cause, but not on these.
  std::string diagram;
  std::vector<View> views;
  std::vector<std::string> commands;  // `encfuzz repro` is the last.
};

struct StoredReport {
  struct Check {
    std::string kind;
    size_t checked = 0;
    size_t not_checked = 0;
  };

  struct Row {
    std::string name;
    std::string checked;   // Kinds, between spaces.
    std::string accepted;  // The sources that take its encodings for instructions of that length.
    std::string cells;     // For each form, a pattern of the map's bits.
    std::string remark;
  };

  size_t count(bool fault, bool known) const;
  // `2 new faults` or `No new fault`.
  std::string verdict() const;
  // `7491 of 7491 instructions, ... against llvm 22.1.8`.
  std::string scope() const;

  std::string target;
  uint64_t seed = 0;
  uint64_t cases = 0;
  std::string origin;
  std::vector<std::pair<std::string, std::string>> oracles;  // With their versions.
  std::vector<std::string> witnesses;
  size_t described = 0;
  size_t exercised = 0;
  size_t partial = 0;
  std::vector<Check> checks;
  std::vector<std::string> notices;
  std::vector<std::string> fixed;
  std::vector<unsigned> map_bits;
  std::vector<Row> rows;
  std::vector<StoredFinding> findings;
};

Result<StoredReport> read_stored_report(const std::filesystem::path& path);

}  // namespace encfuzz
