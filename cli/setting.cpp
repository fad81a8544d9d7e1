// The setting that `repro` and `program` are given.
#include "cli/commands.h"
#include "tables/hex.h"

namespace encfuzz {

Result<Setting> SettingArguments::setting_for(const Target& target) const {
  Setting setting{settings.address.value_or(0),
                  settings.syntax == target.profile.syntax ? "" : settings.syntax};
  if (before.empty()) return setting;
  const Result<Encoding> bytes = parse_hex(before, target.table.units);
  if (!bytes) return bad_input("--before: {}", bytes.error().message);
  if (!target.may_precede(*bytes))
    return bad_input(
        "--before takes one whole instruction; put one that opens a block in front of the input "
        "itself");
  setting.before = *bytes;
  return setting;
}

}  // namespace encfuzz
