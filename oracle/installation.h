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
  std::filesystem::path
      cache;  // Targets that were lifted on demand. ENCFUZZ_CACHE_DIR overrides it.

  static Installation beside_program();

  // Of a target in `data`, or else in `cache`.
  Result<Profile> profile(std::string_view target) const;

  std::vector<std::string> oracle_names() const;
  // `oracle` is one of those names, or the path of a plugin.
  Result<PluginConfig> configure(const std::string& oracle, const Profile& profile) const;
};

}  // namespace encfuzz
