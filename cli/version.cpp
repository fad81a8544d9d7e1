#include "cli/version.h"

#include "tables/io/text.h"

namespace encfuzz {

std::string_view version() { return ENCFUZZ_VERSION; }

std::string format_versions(const Installation& installation) {
  std::string text = fmt::format("encfuzz {}", version());
  for (const std::string& name : installation.oracle_names()) {
    const Result<PluginInfo> info = Plugin::info_of(installation.plugin_of(name));
    Result<std::string> number =
        info ? Result<std::string>(info->version.data()) : std::unexpected(info.error());
    // So says a plugin that runs a program, where that is missing.
    if (number == "0") number = bad_setup("its program is not on the PATH");
    text +=
        fmt::format("\n{} {}", name,
                    printable(number ? *number : "not available: " + number.error().message, 400));
  }
  return text;
}

}  // namespace encfuzz
