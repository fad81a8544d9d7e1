// encfuzz targets
#include <fmt/ranges.h>

#include "cli/commands.h"

namespace encfuzz {

Result<Outcome> list_targets_command(const Installation& installation,
                                     const TargetsArguments& arguments) {
  const std::vector<std::string> names = list_targets(installation.data);
  if (names.empty()) return bad_setup("{}: holds no targets", installation.data.string());
  for (const std::string& name : names) {
    ENCFUZZ_TRY(profile, read_profile(installation.data, name));
    if (arguments.with_encodings) {
      ENCFUZZ_TRY(table, read_target_table(profile));
      if (table.layouts.empty()) continue;
    }
    fmt::print("{:<11} {}\n", name,
               arguments.aliases
                   ? fmt::to_string(fmt::join(list_aliases(installation.data, name), " "))
                   : profile.description);
  }
  return Outcome::clean;
}

}  // namespace encfuzz
