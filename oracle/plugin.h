// A plugin, loaded into this process and opened for one target.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oracle/encfuzz_oracle.h"
#include "oracle/instrumentation.h"
#include "tables/result.h"

namespace encfuzz {

// For `qemu`, which is a program and no plugin.
struct EmulatorConfig {
  std::string version = {};
  std::string cpu = {};
  std::filesystem::path machine;
  std::filesystem::path guests;
};

struct PluginConfig {
  std::filesystem::path path;
  std::string target;
  std::vector<std::string> options;  // `key=value`.
  std::string label = {};            // What runs call it, unless that is the plugin's own name.
  std::string commit = {};           // Of its library, if that is known.
  Instrumentation instrumentation = {};
  std::optional<EmulatorConfig> emulator = {};
  std::string command = {};  // Of `exec:`, in place of a path.
};

// With it, an LLVM that lacks the target's processor takes the nearest that it knows.
inline constexpr std::string_view kNearestCpuOption = "llvm.nearest_cpu=yes";

// The options as encfuzz_config has them. They point into `config`.
std::vector<const char*> option_pointers(const PluginConfig& config);

// Abilities beside encfuzz_ability's, which no plugin has. A program of `exec:` names opcodes and
// registers as the table does, and its decodes have them only with the second.
inline constexpr uint32_t kIsProgram = 1U << 30;
inline constexpr uint32_t kGivesOperands = 1U << 31;

// Plain data, so that it can cross from a worker in shared memory.
struct PluginInfo {
  std::array<char, 64> name{};
  std::array<char, 64> version{};
  uint32_t operations = 0;  // encfuzz_ability bits.
};

class Plugin {
 public:
  static Result<Plugin> open(const PluginConfig& config);
  // The name and the version, which need no target.
  static Result<PluginInfo> info_of(const std::filesystem::path& path);

  PluginInfo info() const;
  // Either all of the items want their detail, or none does.
  void run(encfuzz_stage operation, std::span<encfuzz_item> items,
           std::span<encfuzz_detail> details = {}) const;
  // Empty if the plugin does not describe itself.
  std::string describe() const;

 private:
  using DetailFunction = decltype(&encfuzz_detail_v1);

  Plugin(const encfuzz_oracle* api, DetailFunction detail, void* state, uint32_t abilities);
  encfuzz_operation function(encfuzz_stage operation) const;

  const encfuzz_oracle* api_;
  DetailFunction detail_;
  std::unique_ptr<void, void (*)(void*)> state_;
  uint32_t abilities_;
};

}  // namespace encfuzz
