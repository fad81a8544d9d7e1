// The sorts of option, and the options that several commands share.
#pragma once

#include <fmt/ranges.h>
#include <sched.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "tables/io/spelling.h"

namespace encfuzz {

inline constexpr size_t kMaxJobs = 1024;
inline constexpr uint64_t kMaxSamples = uint64_t{1} << 32;

// `label` stands for the value in the help, and tells completion what to offer. The option for a
// list may be repeated, but takes one value each time.
template <typename Value>
CLI::Option* add_value(CLI::App& command, const char* name, const std::string& label, Value& value,
                       const char* help) {
  return command.add_option(name, value, help)->option_text(label)->allow_extra_args(false);
}

template <typename Value>
CLI::Option* add_choice(CLI::App& command, const char* name,
                        std::span<const std::string_view> choices, Value& value, const char* help) {
  const std::vector<std::string> names(choices.begin(), choices.end());
  return add_value(command, name, fmt::to_string(fmt::join(names, "|")), value, help)
      ->check([names](const std::string& word) {
        if (std::ranges::count(names, word) > 0) return std::string();
        return fmt::format("'{}' is none of {}{}", word, fmt::join(names, ", "),
                           did_you_mean(word, names));
      });
}

inline void add_jobs(CLI::App& command, size_t& jobs) {
  cpu_set_t cores;
  jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  add_value(command, "-j,--jobs", "N", jobs, "Cores to use (default: all)")
      ->check(CLI::Range(size_t{1}, kMaxJobs));
}

inline void add_table(CLI::App& command, std::filesystem::path& table) {
  add_value(command, "--table", "FILE", table,
            "A table to use in place of the target's own, or a specification");
}

inline void add_oracles(CLI::App& command, std::vector<std::string>& oracles) {
  add_value(command, "--oracle", "ORACLE", oracles,
            "A name, llvm:PREFIX, capstone:PREFIX, qemu:PREFIX, exec:COMMAND or a plugin's path; "
            "repeat for more (default: llvm, capstone, zydis, ptxas and qemu)");
}

inline void add_witnesses(CLI::App& command, std::vector<std::string>& witnesses) {
  add_value(command, "--witness", "FILE", witnesses,
            "A specification to compare the oracles with too; repeat for more");
}

inline void add_rules(CLI::App& command, std::vector<std::string>& files) {
  add_value(command, "--rules", "FILE", files,
            "Your own rules, which come before the target's; repeat for more");
}

inline void add_without(CLI::App& command, std::vector<std::string>& globs) {
  add_value(command, "--without", "GLOB", globs,
            "Leave out the rows that need such a feature; repeat for more");
}

inline void add_features(CLI::App& command, std::string& features) {
  add_value(command, "--features", "LIST", features,
            "More features for LLVM, as for -mattr; what they add is lifted");
}

inline void add_seed(CLI::App& command, uint64_t& seed) {
  add_value(command, "--seed", "N", seed, "Chooses the random cases (default: 1)")
      ->check(
          [](const std::string& word) { return word.starts_with('-') ? "it is negative" : ""; });
}

inline void add_baseline_choice(CLI::App& command, BaselineOptions& options) {
  CLI::Option* file = add_value(command, "--baseline", "FILE", options.file,
                                "Known faults, in place of the corpus's");
  command.add_flag("--no-baseline", options.none, "Count every fault as new")->excludes(file);
}

inline void add_shard(CLI::App& command, std::string& shard) {
  add_value(command, "--shard", "I/N", shard, "Run one part, with I from 0, for `report` to merge");
}

inline void add_rows(CLI::App& command, CasesArguments& arguments, const char* samples_help) {
  add_value(command, "--only", "GLOB", arguments.only, "Only the rows that match; repeat for more");
  command
      .add_option_function<uint64_t>(
          "--samples", [&arguments](uint64_t count) { arguments.samples = count; }, samples_help)
      ->option_text("N")
      ->check(CLI::Range(uint64_t{0}, kMaxSamples));
  add_witnesses(command, arguments.witnesses);
}

inline void add_cases(CLI::App& command, CasesArguments& arguments) {
  add_rows(command, arguments, "Random cases for each row (default: the target's, mostly 256)");
  add_shard(command, arguments.shard);
}

inline void add_address_and_syntax(CLI::App& command, SettingChoice& settings,
                                   const char* address_help, const char* syntax_help) {
  command
      .add_option_function<std::string>(
          "--address",
          [&settings](const std::string& word) { settings.address = parse_integer(word); },
          address_help)
      ->option_text("N")
      ->check([](const std::string& word) {
        return word.starts_with('-') || !parse_integer(word)
                   ? "it is no address; give a number such as 0x1000"
                   : "";
      });
  add_value(command, "--syntax", "NAME", settings.syntax, syntax_help);
}

inline void add_setting(CLI::App& command, SettingArguments& arguments) {
  add_address_and_syntax(command, arguments.settings, "Decode at this address (default: 0)",
                         "Print in this syntax, such as att (default: the usual one)");
  add_value(command, "--before", "HEX", arguments.before, "An instruction to decode first");
}

// After the run's options.
inline void add_since(CLI::App& command, RunArguments& arguments) {
  add_value(command, "--since", "ORACLE", arguments.since,
            "The older build of the last --oracle; what it does too is known")
      ->check([](const std::string& word) { return word.empty() ? "it is empty" : ""; })
      ->excludes("--baseline");
}

// All but those for baselines.
inline void add_shared_options(CLI::App& command, RunArguments& arguments) {
  add_value(command, "-o,--out", "DIR", arguments.out,
            "Where the results go, in a folder for each target (default: encfuzz-out)");
  add_seed(command, arguments.seed);
  add_rules(command, arguments.rules);
  add_without(command, arguments.without);
  add_features(command, arguments.features);
  add_table(command, arguments.table);
  add_jobs(command, arguments.jobs);
}

inline void add_run_options(CLI::App& command, RunArguments& arguments) {
  add_shared_options(command, arguments);
  add_oracles(command, arguments.oracles);
  add_baseline_choice(command, arguments.baseline);
}

}  // namespace encfuzz
