// A target's profile: what its data folder says besides the table.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

// Keys are `oracle.option`, such as `llvm.triple` or `llvm-14.features`.
using OracleOptions = std::map<std::string, std::string>;

struct Profile {
  // Limits the work on rows that an oracle is slow to assemble.
  struct Budget {
    std::vector<std::string> opcodes;
    int64_t samples = 0;
    int64_t assembled = 0;
  };

  std::string name;
  std::string description;
  std::filesystem::path folder;
  Units units;
  int64_t max_length = 4;
  int64_t samples = 256;        // Random cases for each row in a default run.
  int64_t assembled = 1 << 20;  // How many of a row's cases go through an assembler.
  std::vector<Budget> budgets;
  // Instructions that change how the next one reads, such as Thumb's `it`.
  std::vector<std::string> block_opcodes;
  std::vector<Encoding> blocks;
  // Endings that mark a processor generation's copy of a register, or a pseudo's real opcode.
  std::vector<std::string> register_suffixes;
  std::vector<std::string> opcode_suffixes;
  OracleOptions oracle_options;

  bool configures(std::string_view oracle) const;
};

// The names of the targets under `data`, sorted.
std::vector<std::string> list_targets(const std::filesystem::path& data);
Result<Profile> read_profile(const std::filesystem::path& data, std::string_view target);
// The target's table with its errata applied.
Result<Table> read_target_table(const Profile& profile);

}  // namespace encfuzz
