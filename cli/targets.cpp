// encfuzz targets
#include "cli/commands.h"

namespace encfuzz {

Result<Outcome> list_targets_command(const Installation& installation) {
  const std::vector<std::string> names = list_targets(installation.data);
  if (names.empty()) return bad_setup("{}: holds no targets", installation.data.string());
  for (const std::string& name : names) {
    ENCFUZZ_TRY(profile, read_profile(installation.data, name));
    fmt::print("{:<11} {}\n", name, profile.description);
  }
  return Outcome::clean;
}

}  // namespace encfuzz
