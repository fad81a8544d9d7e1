// The commands, each with its arguments. definitions.cpp alone knows how they are spelt.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "conformance/run/setup.h"
#include "conformance/run/table_review.h"
#include "conformance/triage/acceptance.h"
#include "oracle/installation.h"
#include "oracle/lift/unlisted.h"

namespace encfuzz {

// A command that ran to its end. Errors make exit codes 2 and 3.
enum class Outcome : uint8_t { clean = 0, faults = 1, skip = 125 /* For git bisect. */ };

inline constexpr std::string_view kDefaultOut = "encfuzz-out";

inline constexpr size_t kFindingsOnScreen = 8;

struct TableArguments {
  std::string target;
  std::filesystem::path table;
};
// The target's table, or the file in its place.
Result<Table> load_table(const Installation& installation, const TableArguments& arguments);

struct RunArguments {
  SetupOptions setup_for(const std::string& target) const {
    return {.target = target,
            .choices = {oracles, witnesses, table, since, settings, rules, without, features},
            .baseline = baseline,
            .jobs = jobs,
            .may_lack_feature = may_lack_feature};
  }

  std::filesystem::path out{kDefaultOut};
  std::filesystem::path table;
  std::vector<std::string> oracles;
  std::vector<std::string> witnesses;
  std::string since;
  SettingChoice settings;
  std::vector<std::string> rules;
  std::vector<std::string> without;
  std::string features;
  bool may_lack_feature = false;
  uint64_t seed = 1;
  size_t jobs = 1;
  BaselineOptions baseline;
};

struct TargetsArguments {
  bool aliases = false;
  bool with_encodings = false;
  bool coverage = false;
  std::string missing;  // A back end, or one of its targets.
};
Result<Outcome> list_targets_command(const Installation& installation,
                                     const TargetsArguments& arguments);

struct CasesArguments : RunArguments {
  std::vector<std::string> targets;
  bool all = false;
  std::string shard = "0/1";
  std::vector<std::string> only;
  std::optional<uint64_t> samples;
};

struct CheckArguments : CasesArguments {
  LlvmTarget unlisted;
};
Result<Outcome> check_command(const Installation& installation, const CheckArguments& arguments);

struct DiffArguments : CasesArguments {
  std::string base;
  std::string changed;
};
Result<Outcome> diff_command(const Installation& installation, const DiffArguments& arguments);

struct VectorsArguments : CasesArguments {
  std::string target;
};
Result<Outcome> vectors_command(const Installation& installation,
                                const VectorsArguments& arguments);

struct InitArguments {
  std::vector<std::string> targets;
  std::vector<std::string> oracles;
};
Result<Outcome> init_command(const Installation& installation, const InitArguments& arguments);

struct SweepArguments : RunArguments {
  std::string target;
  std::string range = "0:0xffffffff";
  std::string pattern;
  std::string shard = "0/1";
  uint64_t random = 0;
  bool all_checks = false;
  bool lengths_only = false;
};
Result<Outcome> sweep_command(const Installation& installation, const SweepArguments& arguments);

struct ReportArguments {
  std::vector<std::filesystem::path> runs;
  std::filesystem::path out{kDefaultOut};
  std::vector<std::string> formats;
  SetupOptions given;  // For merging shards.
};
Result<Outcome> report_command(const Installation& installation, const ReportArguments& arguments);

struct FaultsArguments {
  std::vector<std::string> targets;
  std::vector<std::string> oracles;
  size_t top = SIZE_MAX;
};
Result<Outcome> faults_command(const Installation& installation, const FaultsArguments& arguments);

struct FuzzArguments : RunArguments {
  std::string target;
  int64_t time = 60;
  std::filesystem::path corpus;
  std::vector<std::string> seed_files;
};
Result<Outcome> fuzz_command(const Installation& installation, const FuzzArguments& arguments);

struct ReplayArguments : RunArguments {
  std::string target;
  std::vector<std::filesystem::path> files;
};
Result<Outcome> replay_command(const Installation& installation, const ReplayArguments& arguments);

// One setting, as options give it.
struct SettingArguments {
  Result<Setting> setting_for(const Target& target) const;

  SettingChoice settings;
  std::string before;
};

struct ReproArguments : TableArguments, SettingArguments {
  std::vector<std::string> input;
  bool text = false;
  bool json = false;
  bool bisect = false;
  std::string emit;
  std::filesystem::path out{kDefaultOut};
  std::vector<std::string> oracles;
  std::vector<std::string> witnesses;
  std::vector<std::string> rules;
  std::string features;
  BaselineOptions baseline;
};
Result<Outcome> repro_command(const Installation& installation, const ReproArguments& arguments);

struct ProgramArguments : SettingArguments {
  std::string target;
  std::string oracle;
  std::string hex;
  std::vector<std::string> opcodes;
  bool detail = false;
  bool encode = false;
};
Result<Outcome> program_command(const Installation& installation,
                                const ProgramArguments& arguments);

struct DecodeArguments : TableArguments {
  std::vector<std::string> hex;
  bool json = false;
};
Result<Outcome> decode_command(const Installation& installation, const DecodeArguments& arguments);

struct EncodeArguments : TableArguments {
  std::string opcode;
  std::vector<std::string> operands;
};
Result<Outcome> encode_command(const Installation& installation, const EncodeArguments& arguments);

struct ShowArguments {
  std::string table;  // A target or a file.
  std::vector<std::string> rows;
};
Result<Outcome> table_show_command(const Installation& installation,
                                   const ShowArguments& arguments);

struct LintArguments {
  std::string table;  // A target or a file.
  std::string target;
  std::vector<std::string> rules;
  bool json = false;
};
Result<Outcome> table_lint_command(const Installation& installation,
                                   const LintArguments& arguments);

struct ImportArguments {
  std::filesystem::path file;
  std::string target;
  std::filesystem::path out;
};
Result<Outcome> table_import_command(const Installation& installation,
                                     const ImportArguments& arguments);

struct TableDiffArguments : TableReviewOptions {
  std::filesystem::path out;
  bool json = false;
  bool markdown = false;
  bool sarif = false;
  bool all = false;
};
Result<Outcome> table_diff_command(const Installation& installation,
                                   const TableDiffArguments& arguments);

struct LiftArguments {
  std::string target;
  std::string oracle = "llvm";
  std::filesystem::path out;
  std::filesystem::path omitted;
  size_t jobs = 1;
  bool as_stored = false;
};
Result<Outcome> table_coverage_command(const Installation& installation,
                                       const LiftArguments& arguments);
Result<Outcome> table_lift_command(const Installation& installation,
                                   const LiftArguments& arguments);

struct BaselineArguments : AcceptOptions {
  std::vector<std::filesystem::path> runs;
  std::filesystem::path file;
  bool prune = false;
  bool with_corpus = false;  // `file` is read beside the corpus, and need not repeat it.
};
Result<Outcome> baseline_command(const Installation& installation,
                                 const BaselineArguments& arguments);

}  // namespace encfuzz
