// encfuzz init
#include <fmt/ranges.h>

#include "cli/project.h"
#include "oracle/oracle_name.h"
#include "tables/io/file.h"
#include "tables/io/toml_file.h"

namespace encfuzz {
namespace {

constexpr const char* kRulesFile = "encfuzz-rules.toml";

constexpr std::string_view kProjectText = R"(format = 1
targets = [{}]
# Yours is compared with llvm's. A program is "exec:COMMAND", which runs in this folder.
oracles = [{}]
rules = ["{}"]
# Features whose rows are left out, such as "sve*".
without = []
# `encfuzz baseline` records known faults here.
baseline = "encfuzz-baseline.toml"
)";

constexpr std::string_view kRulesText = R"(format = 1
# Paste here the [[dialect]] tables that a run proposes, and [[rule]] tables of your own.
)";

std::string list_of(std::vector<std::string> words) {
  for (std::string& word : words) word = toml_string(word);
  return fmt::to_string(fmt::join(words, ", "));
}

}  // namespace

Result<Outcome> init_command(const Installation& installation, const InitArguments& arguments) {
  std::error_code error;
  if (std::filesystem::exists(std::filesystem::symlink_status(kProjectFile, error)))
    return bad_input("{} is here already; edit it, or remove it first", kProjectFile);
  for (const std::string& target : arguments.targets) ENCFUZZ_CHECK(installation.profile(target));
  std::vector<std::string> oracles = arguments.oracles;
  const auto has = [&](const auto& test) {
    return std::ranges::any_of(oracles, test, OracleName::parse);
  };
  if (!oracles.empty() && !has([](const OracleName& name) {
        return name.product == kLlvm ||
               (name.form == OracleName::Form::built_in && name.value.starts_with(kLlvm));
      }))
    oracles.emplace(oracles.begin(), kLlvm);
  if (!std::filesystem::exists(std::filesystem::symlink_status(kRulesFile, error)))
    ENCFUZZ_CHECK(write_file(kRulesFile, kRulesText));
  ENCFUZZ_CHECK(write_file(kProjectFile, fmt::format(kProjectText, list_of(arguments.targets),
                                                     list_of(oracles), kRulesFile)));
  const bool runs =
      has([](const OracleName& name) { return name.form != OracleName::Form::built_in; });
  fmt::print("Wrote {} and {}. Next: encfuzz check{}{}\n", kProjectFile, kRulesFile,
             arguments.targets.empty() ? " TARGET" : "",
             runs ? fmt::format(" --project {}", kProjectFile) : "");
  return Outcome::clean;
}

}  // namespace encfuzz
