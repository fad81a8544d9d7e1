#include "oracle/installation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "tables/text.h"

namespace encfuzz {
namespace fs = std::filesystem;

namespace {

fs::path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"ENCFUZZ_CACHE_DIR", "."},
                                        {"XDG_CACHE_HOME", "encfuzz"},
                                        {"HOME", ".cache/encfuzz"}})
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
      return fs::path(value) / below;
  return ".encfuzz-cache";
}

}  // namespace

Installation Installation::beside_program() {
  std::error_code error;
  const fs::path home = fs::read_symlink("/proc/self/exe", error).parent_path();
  const auto folder = [&](const char* variable, const char* name) {
    const char* chosen = std::getenv(variable);
    return chosen != nullptr ? fs::path(chosen) : fs::weakly_canonical(home / name, error);
  };
  return {folder("ENCFUZZ_DATA", "data"),
          folder("ENCFUZZ_CORPUS", "corpus"),
          home / "oracles",
          {home / "encfuzz-worker"},
          cache_folder()};
}

Result<Profile> Installation::profile(std::string_view target) const {
  const auto has = [&](const fs::path& folder) {
    return std::ranges::count(list_targets(folder), target) > 0;
  };
  return read_profile(!has(data) && has(cache) ? cache : data, target);
}

std::vector<std::string> Installation::oracle_names() const {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(plugins, error))
    if (entry.path().extension() == ".so") names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

Result<PluginConfig> Installation::configure(const std::string& oracle,
                                             const Profile& profile) const {
  PluginConfig config;
  const bool is_path = oracle.contains('/') || oracle.ends_with(".so");
  config.path = is_path ? fs::path(oracle) : plugins / (oracle + ".so");
  if (std::error_code error; !fs::is_regular_file(config.path, error)) {
    if (is_path) return bad_input("unknown oracle: there is no plugin at {}", oracle);
    return bad_input("unknown oracle '{}'; this build has {}, or give the path of a plugin",
                     printable(oracle, 60), fmt::join(oracle_names(), ", "));
  }
  config.target = profile.name;
  for (const auto& [key, value] : profile.oracle_options)
    config.options.push_back(fmt::format("{}={}", key, value));
  return config;
}

}  // namespace encfuzz
