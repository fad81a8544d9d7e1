// Where encfuzz finds its targets, plugins and programs, from the place of the running one.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "oracle/identity.h"
#include "oracle/oracle.h"
#include "tables/profile.h"

namespace encfuzz {

inline constexpr const char* kSandbox = "encfuzz-sandbox";

struct Installation {
  std::filesystem::path data;    // A folder for each target. ENCFUZZ_DATA overrides it.
  std::filesystem::path corpus;  // Baselines and inputs. ENCFUZZ_CORPUS overrides it.
  // Where baselines are written, to take the place of the corpus's. That is the corpus itself,
  // unless it is installed.
  std::filesystem::path accepted;
  std::filesystem::path programs;
  std::filesystem::path plugins;
  std::filesystem::path guests;  // The programs that run under `qemu`, and its sandbox.
  Isolation isolation;
  // Targets and plugins that are made on demand. ENCFUZZ_CACHE_DIR overrides it.
  std::filesystem::path cache;
  std::filesystem::path sources;        // Of those plugins.
  std::filesystem::path compiled = {};  // Of tables. None if the user has no folder for caches.

  // Of a build folder, or of a prefix that encfuzz is installed in.
  static Installation beside_program();

  // Of a target in `data`, or else in `cache`.
  Result<Profile> profile(std::string_view target) const;

  std::vector<std::string> oracle_names() const;
  std::filesystem::path plugin_of(const std::string& name) const {
    return plugins / (name + ".so");
  }
  // Whether that is one of them, under any label. No other oracle is loaded at a file's word.
  bool has_oracle(const std::string& name) const;
  // The product and the version of a built-in oracle.
  Result<Identity> identity_of(const std::string& name) const;

  // Without a product for a program, and for an oracle that lacks the target.
  Identity identity_on(const std::string& oracle, const Profile& profile) const;

  // `oracle` has any form of OracleName. For a prefix, this builds the plugin if need be.
  Result<PluginConfig> configure(const std::string& oracle, const Profile& profile) const;
};

}  // namespace encfuzz
