// What the tests share: targets, runs, scratch folders and commands.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "conformance/report/json.h"
#include "conformance/run/check_run.h"

namespace encfuzz {

// Fails the test with the error's message.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

const Installation& installation();
std::filesystem::path source_path(const std::string& relative);
std::filesystem::path planted_plugin(const std::string& inner);
Encoding hex(std::string_view digits);
Table toy_table();
const Row& row_of(const Table& table, std::string_view name);
std::vector<std::string> all_targets();
// Without the feature sets.
std::vector<std::string> main_targets();
// Target names have `-` and `+`, which a test's name cannot.
std::string test_name(const testing::TestParamInfo<std::string>& info);
bool has_capstone_5();
bool has_emulator();
// Whether `llvm` is the very version that the tables and the baselines come from.
bool has_origin_llvm();

// A target with its oracles. It has no baseline until one is loaded.
struct Bench : Setup {
  explicit Bench(const std::string& name, const Choices& choices = {}, size_t jobs = 1,
                 const Installation& where = encfuzz::installation());

  void load_baseline(const BaselineOptions& options = {});

  // These have their words.
  Report check(const CheckOptions& options);
  std::vector<Finding> findings_on(std::string_view digits);
};

// Sets ENCFUZZ_PLANTED for as long as it lives.
struct Planted {
  explicit Planted(const std::string& faults);
  ~Planted();
};

struct Scratch {
  Scratch();
  ~Scratch();
  std::string write(const std::string& name, std::string_view content) const;
  std::string operator/(const std::string& name) const { return path / name; }

  std::filesystem::path path;
};

struct Ran {
  int status;
  std::string out;
  std::string err;
};
// In a shell, with the build's programs on the path, and the folder of the planted plugins in
// $PLANTED.
Ran run(const std::string& command);
// In a folder that outlives the command.
Ran run_in(const Scratch& folder, const std::string& command);
// The report that a run in this folder wrote for the target.
Json report_in(const Scratch& folder, const std::string& target,
               const std::string& out = "encfuzz-out");

// The report's new faults, or only those of one kind.
std::vector<Json> new_faults(const Json& report, const std::string& kind = "");

// Writes NAME.so into the folder: the built-in oracle `inner`, with faults of its own as in
// ENCFUZZ_PLANTED.
void plant_build(const Scratch& folder, const std::string& name, const std::string& inner,
                 const std::string& faults);

// Makes `data` in the folder, for ENCFUZZ_DATA, with this target alone.
void copy_target(const Scratch& folder, const std::string& target);

// What the body of an async function gives when it runs in the page, after the page's own script.
std::string in_chromium(const std::string& page, const std::string& script,
                        const std::string& anchor = "");

bool has_program(const std::string& name);

}  // namespace encfuzz
