#include "oracle/installation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "oracle/identity.h"
#include "oracle/oracle_name.h"
#include "oracle/plugin_builder.h"
#include "oracle/qemu/emulator.h"
#include "tables/io/file.h"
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

std::optional<fs::path> cache_folder() {
  for (const auto& [variable, below] : {std::pair{"ENCFUZZ_CACHE_DIR", "."},
                                        {"XDG_CACHE_HOME", "encfuzz"},
                                        {"HOME", ".cache/encfuzz"}})
    if (const auto folder = path_in(variable)) return *folder / below;
  return std::nullopt;
}

}  // namespace

Installation Installation::beside_program() {
  std::error_code error;
  const fs::path home = fs::read_symlink("/proc/self/exe", error).parent_path();
  const fs::path prefix_library = (home / ENCFUZZ_WAY_TO_LIBRARY).lexically_normal();
  const fs::path prefix_shared = (home / ENCFUZZ_WAY_TO_SHARED).lexically_normal();
  const bool installed =
      !path_exists(home / kWorker) && (path_exists(prefix_library) || path_exists(prefix_shared));
  const fs::path library = installed ? prefix_library : home;
  const auto shared = [&](const char* name) {
    return fs::weakly_canonical((installed ? prefix_shared : home) / name, error);
  };
  const std::optional<fs::path> corpus = path_in("ENCFUZZ_CORPUS");
  const std::optional<fs::path> cache = cache_folder();
  return {.data = path_in("ENCFUZZ_DATA").value_or(shared("data")),
          .corpus = corpus.value_or(shared("corpus")),
          .accepted = corpus.value_or(installed ? kAcceptedFolder : shared("corpus")),
          .programs = home,
          .plugins = library / "oracles",
          .guests = library / "guests",
          .isolation = {library / kWorker},
          .cache = cache.value_or(".encfuzz-cache"),
          .sources = shared("sources"),
          .compiled = cache ? *cache / "compiled" : ""};
}

Result<Profile> Installation::profile(std::string_view target) const {
  const bool cached =
      std::ranges::count(list_targets(cache), target) > 0 && !find_target(data, target);
  ENCFUZZ_TRY(profile, read_profile(cached ? cache : data, target));
  profile.compiled = compiled;
  return std::move(profile);
}

std::vector<std::string> Installation::oracle_names() const {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(plugins, error))
    if (entry.path().extension() == ".so") names.push_back(entry.path().stem());
  if (path_exists(guests / kSandbox)) names.emplace_back(kQemu);
  std::ranges::sort(names);
  return names;
}

bool Installation::has_oracle(const std::string& name) const {
  const OracleName parsed = OracleName::parse(name);
  return parsed.form == OracleName::Form::built_in &&
         std::ranges::count(oracle_names(), parsed.value) > 0;
}

Result<Identity> Installation::identity_of(const std::string& name) const {
  if (name != kQemu) {
    ENCFUZZ_TRY(info, Plugin::info_of(plugin_of(name)));
    return Identity{name, info.name.data(), info.version.data(), ""};
  }
  // Each architecture has its own program, and a package has them all.
  for (const std::string& target : list_targets(data))
    if (const Result<Profile> each = profile(target))
      if (const auto found = configure_emulator(*this, *each, {}).value_or(PluginConfig{}).emulator)
        return Identity{name, name, found->version, ""};
  return bad_setup("its program is not on the PATH");
}

Identity Installation::identity_on(const std::string& oracle, const Profile& profile) const {
  const Result<PluginConfig> config = configure(oracle, profile);
  if (!config || !config->command.empty()) return {};
  const auto opened = open_isolated(*config, isolation);
  return opened ? Identity{oracle, (*opened)->name(), (*opened)->version(), ""} : Identity{};
}

Result<PluginConfig> Installation::configure(const std::string& oracle,
                                             const Profile& profile) const {
  const OracleName name = OracleName::parse(oracle);
  if (name.label == "table") return bad_input("{}: `table` is the table's own name", oracle);
  if (name.form == OracleName::Form::program) {
    if (name.value.empty()) return bad_input("{}: name a command after it", oracle);
    return PluginConfig{.target = profile.name, .label = name.label, .command = name.value};
  }
  const bool is_prefix = name.form == OracleName::Form::prefix;
  if ((is_prefix ? name.product : name.value) == kQemu) {
    if (is_prefix && name.value.empty()) return bad_input("{}: name a folder after it", oracle);
    ENCFUZZ_TRY(emulator, configure_emulator(*this, profile, is_prefix ? name.value : ""));
    if (!name.label.empty()) emulator.label = name.label;
    return emulator;
  }
  PluginConfig config{.path = name.value, .label = name.label};
  if (is_prefix) {
    const auto failed = [&](const Error& error) {
      return std::unexpected(Error{error.cause, fmt::format("{}: {}", oracle, error.message)});
    };
    const Result<FoundLibrary> library = find_library(name.product, name.value);
    if (!library) return failed(library.error());
    const Result<fs::path> plugin = build_plugin(*library, sources, cache);
    if (!plugin) return failed(plugin.error());
    config.path = *plugin;
    config.commit = library->commit;
  } else if (name.form == OracleName::Form::built_in) {
    config.path = plugin_of(name.value);
  }
  if (config.label.empty() && config.path.parent_path() == plugins)
    config.label = config.path.stem();
  if (!is_file(config.path)) {
    if (name.form == OracleName::Form::plugin)
      return bad_input("unknown oracle: there is no plugin at {}", name.value);
    const std::vector<std::string> names = oracle_names();
    if (std::ranges::all_of(names, [](std::string_view each) { return each == kQemu; }))
      return bad_setup("the oracle '{}' is missing: {} holds no plugins; install encfuzz again",
                       printable(name.value, 60), plugins.string());
    return bad_input(
        "unknown oracle '{}'{}; {} has {}, or give llvm:PREFIX, capstone:PREFIX, exec:COMMAND or "
        "the path of a plugin",
        printable(name.value, 60), did_you_mean(name.value, names), plugins.string(),
        fmt::join(names, ", "));
  }
  if (name.form != OracleName::Form::built_in) {
    const Result<Instrumentation> found = Instrumentation::of(config.path);
    if (!found) return bad_setup("{}: {}", oracle, found.error().message);
    config.instrumentation = *found;
  }
  config.target = profile.name;
  for (const auto& [key, value] : profile.oracle_options)
    config.options.push_back(fmt::format("{}={}", key, value));
  return config;
}

}  // namespace encfuzz
