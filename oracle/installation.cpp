#include "oracle/installation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "tables/io/spelling.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace fs = std::filesystem;

namespace {

constexpr const char* kWorker = "encfuzz-worker";
// In the current folder, like a run's output, so that a project can commit it.
constexpr const char* kAcceptedFolder = "encfuzz-corpus";

std::optional<fs::path> path_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? std::optional<fs::path>(value) : std::nullopt;
}

fs::path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"ENCFUZZ_CACHE_DIR", "."},
                                        {"XDG_CACHE_HOME", "encfuzz"},
                                        {"HOME", ".cache/encfuzz"}})
    if (const auto folder = path_in(variable)) return *folder / below;
  return ".encfuzz-cache";
}

}  // namespace

Installation Installation::beside_program() {
  std::error_code error;
  const fs::path home = fs::read_symlink("/proc/self/exe", error).parent_path();
  const fs::path prefix_library = (home / ENCFUZZ_WAY_TO_LIBRARY).lexically_normal();
  const fs::path prefix_shared = (home / ENCFUZZ_WAY_TO_SHARED).lexically_normal();
  const bool installed = !fs::exists(home / kWorker, error) &&
                         (fs::exists(prefix_library, error) || fs::exists(prefix_shared, error));
  const fs::path library = installed ? prefix_library : home;
  const auto shared = [&](const char* name) {
    return fs::weakly_canonical((installed ? prefix_shared : home) / name, error);
  };
  const std::optional<fs::path> corpus = path_in("ENCFUZZ_CORPUS");
  return {.data = path_in("ENCFUZZ_DATA").value_or(shared("data")),
          .corpus = corpus.value_or(shared("corpus")),
          .accepted = corpus.value_or(installed ? kAcceptedFolder : shared("corpus")),
          .programs = home,
          .plugins = library / "oracles",
          .isolation = {library / kWorker},
          .cache = cache_folder()};
}

Result<Profile> Installation::profile(std::string_view target) const {
  const bool cached =
      std::ranges::count(list_targets(cache), target) > 0 && !find_target(data, target);
  return read_profile(cached ? cache : data, target);
}

std::vector<std::string> Installation::oracle_names() const {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(plugins, error))
    if (entry.path().extension() == ".so") names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

bool Installation::has_oracle(const std::string& name) const {
  return std::ranges::count(oracle_names(), name) > 0;
}

Result<std::string> Installation::series_of(const std::string& name) const {
  ENCFUZZ_TRY(info, Plugin::info_of(plugin_of(name)));
  return fmt::format("{}-{}", info.name.data(), cut(info.version.data(), ".").first);
}

Result<PluginConfig> Installation::configure(const std::string& oracle,
                                             const Profile& profile) const {
  PluginConfig config;
  const bool is_path = oracle.contains('/') || oracle.ends_with(".so");
  config.path = is_path ? fs::path(oracle) : plugin_of(oracle);
  if (std::error_code error; !fs::is_regular_file(config.path, error)) {
    if (is_path) return bad_input("unknown oracle: there is no plugin at {}", oracle);
    const std::vector<std::string> names = oracle_names();
    if (names.empty())
      return bad_setup("the oracle '{}' is missing: {} holds no plugins; install encfuzz again",
                       printable(oracle, 60), plugins.string());
    return bad_input("unknown oracle '{}'{}; {} has {}, or give the path of a plugin",
                     printable(oracle, 60), did_you_mean(oracle, names), plugins.string(),
                     fmt::join(names, ", "));
  }
  config.target = profile.name;
  for (const auto& [key, value] : profile.oracle_options)
    config.options.push_back(fmt::format("{}={}", key, value));
  return config;
}

}  // namespace encfuzz
