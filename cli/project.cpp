#include "cli/project.h"

#include "oracle/command.h"
#include "oracle/oracle_name.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/io/toml_file.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

std::string oracle_from(const fs::path& folder, const std::string& oracle) {
  const OracleName name = OracleName::parse(oracle);
  if (folder.empty() || name.form == OracleName::Form::built_in) return oracle;
  const std::string label = name.label.empty() ? "" : name.label + "=";
  if (name.form == OracleName::Form::program)
    return fmt::format("{}exec:cd {} || exit; {}", label, shell_quoted(folder.string()),
                       name.value);
  return label + (name.product.empty() ? "" : name.product + ":") + (folder / name.value).string();
}

bool is_in_working_folder(const fs::path& path) {
  std::error_code error;
  const fs::path way = fs::weakly_canonical(fs::absolute(path, error), error)
                           .lexically_relative(fs::current_path(error));
  return !way.empty() && *way.begin() != "..";
}

Result<> take_oracles(const Project& project, std::vector<std::string>& oracles) {
  if (!oracles.empty()) return {};
  ENCFUZZ_TRY(own, Result(project.oracles));
  oracles = own;
  return {};
}

void take_baseline(const Project& project, BaselineOptions& baseline) {
  if (!baseline.none && baseline.file.empty() && !project.baseline.empty())
    baseline = {.file = project.baseline, .with_corpus = true};
}

void take_rules(const Project& project, RunArguments& arguments) {
  std::ranges::copy(project.rules, std::back_inserter(arguments.rules));
  std::ranges::copy(project.without, std::back_inserter(arguments.without));
}

Result<> apply_to_run(const Project& project, const std::string& target, RunArguments& arguments) {
  take_rules(project, arguments);
  take_baseline(project, arguments.baseline);
  arguments.may_lack_feature = !project.without.empty() && project.targets != std::vector{target};
  return take_oracles(project, arguments.oracles);
}

}  // namespace

Result<Project> Project::find(const Installation& installation, const ProjectChoice& choice) {
  const bool trusted = !choice.file.empty();
  Project project{.file = trusted ? choice.file : kProjectFile};
  if (choice.none || (!trusted && !path_exists(project.file))) return Project{};
  if (trusted && is_folder(project.file)) project.file /= kProjectFile;
  ENCFUZZ_TRY(table, read_toml(project.file, true));
  table.erase("format");
  for (const char* key : {"targets", "oracles", "rules", "without"})
    if (const toml::array* list = table[key].as_array(); list != nullptr && list->empty())
      table.erase(key);
  TomlKeys keys(table);
  std::vector<std::string> oracles;
  std::string baseline;
  keys.get("targets", project.targets);
  keys.get("oracles", oracles);
  keys.get("rules", project.rules);
  keys.get("without", project.without);
  keys.get("baseline", baseline);

  const fs::path folder = project.file.lexically_normal().parent_path();
  for (std::string& target : project.targets) {
    target = find_target(installation.data, target).value_or(target);
    if (const Result<Profile> profile = installation.profile(target); !profile)
      keys.fail("targets", "has an " + profile.error().message);
  }
  for (std::string& file : project.rules) file = folder / file;
  if (!baseline.empty()) project.baseline = folder / baseline;
  // `encfuzz baseline` writes there.
  if (!trusted && !baseline.empty() && !is_in_working_folder(project.baseline))
    keys.fail("baseline", "is outside the folder; if you trust the file, give --project");
  ENCFUZZ_CHECK(keys.finish());

  for (std::string& oracle : oracles) {
    if (!trusted && OracleName::parse(oracle).form != OracleName::Form::built_in) {
      project.oracles = bad_input(
          "{}: {} would run a program or load a library, which no file does by merely lying here; "
          "if you trust it, give --project {}, or else --no-project",
          place_of(*table.get("oracles")), printable(oracle), kProjectFile);
      return project;
    }
    oracle = oracle_from(folder, oracle);
  }
  project.oracles = std::move(oracles);
  return project;
}

Result<> apply_project(const Project& project, CheckArguments& arguments) {
  if (arguments.targets.empty() && !arguments.all && arguments.unlisted.triple.empty())
    arguments.targets = project.targets;
  return apply_to_run(project, arguments.targets.empty() ? "" : arguments.targets[0], arguments);
}

// Its oracles only judge, and the project's are the ones to be judged.
Result<> apply_project(const Project& project, DiffArguments& arguments) {
  if (arguments.targets.empty() && !arguments.all) arguments.targets = project.targets;
  take_rules(project, arguments);
  arguments.may_lack_feature = !project.without.empty();
  return {};
}

Result<> apply_project(const Project& project, FuzzArguments& arguments) {
  if (arguments.target.empty() && project.targets.size() == 1)
    arguments.target = project.targets[0];
  if (arguments.target.empty()) return bad_input("TARGET is required; see `encfuzz fuzz --help`");
  return apply_to_run(project, arguments.target, arguments);
}

Result<> apply_project(const Project& project, SweepArguments& arguments) {
  return apply_to_run(project, arguments.target, arguments);
}

Result<> apply_project(const Project& project, ReplayArguments& arguments) {
  return apply_to_run(project, arguments.target, arguments);
}

Result<> apply_project(const Project& project, ReproArguments& arguments) {
  std::ranges::copy_if(project.rules, std::back_inserter(arguments.rules), [&](const auto& file) {
    return std::ranges::count(arguments.rules, file) == 0;
  });
  take_baseline(project, arguments.baseline);
  return take_oracles(project, arguments.oracles);
}

// Shards name their own files and built-in oracles.
Result<> apply_project(const Project& project, ReportArguments& arguments) {
  if (std::vector<std::string>& oracles = arguments.given.choices.oracles; oracles.empty())
    oracles = project.oracles.value_or(oracles);
  return {};
}

Result<> apply_project(const Project& project, BaselineArguments& arguments) {
  if (!arguments.file.empty() || project.baseline.empty()) return {};
  arguments.file = project.baseline;
  arguments.with_corpus = true;
  return {};
}

}  // namespace encfuzz
