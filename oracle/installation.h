// Where encfuzz finds its targets, plugins and worker: beside the running program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "oracle/oracle.h"
#include "tables/profile.h"

namespace encfuzz {

struct Installation {
  std::filesystem::path data;    // A folder for each target. ENCFUZZ_DATA overrides it.
  std::filesystem::path corpus;  // Baselines and inputs. ENCFUZZ_CORPUS overrides it.
  std::filesystem::path plugins;
  Isolation isolation;

  static Installation beside_program();

  std::vector<std::string> oracle_names() const;
  // `oracle` is one of those names, or the path of a plugin.
  Result<PluginConfig> configure(const std::string& oracle, const Profile& profile) const;
};

}  // namespace encfuzz
