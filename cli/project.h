// A project file: the targets, oracles, rules and baseline that a user's commands go by.
#pragma once

#include "cli/commands.h"

namespace encfuzz {

inline constexpr const char* kProjectFile = "encfuzz.toml";

struct ProjectChoice {
  std::filesystem::path file;  // The user has named it, and so trusts it.
  bool none = false;
};

// Its paths and commands are as they would be typed in the working folder.
struct Project {
  // An empty one if there is no file.
  static Result<Project> find(const Installation& installation, const ProjectChoice& choice);

  std::filesystem::path file;
  std::vector<std::string> targets;
  // An error if they would run a program or load a library that only the file names.
  Result<std::vector<std::string>> oracles;
  std::vector<std::string> rules;
  std::vector<std::string> without;
  std::filesystem::path baseline;
};

// Each fills in what the command line leaves open. Rules and features add up.
Result<> apply_project(const Project& project, CheckArguments& arguments);
Result<> apply_project(const Project& project, DiffArguments& arguments);
Result<> apply_project(const Project& project, FuzzArguments& arguments);
Result<> apply_project(const Project& project, SweepArguments& arguments);
Result<> apply_project(const Project& project, ReplayArguments& arguments);
Result<> apply_project(const Project& project, ReproArguments& arguments);
Result<> apply_project(const Project& project, ReportArguments& arguments);
Result<> apply_project(const Project& project, BaselineArguments& arguments);

template <typename Arguments>
concept TakesProject =
    requires(const Project& project, Arguments& arguments) { apply_project(project, arguments); };

}  // namespace encfuzz
