#include "cli/version.h"

#include "tables/io/text.h"

namespace encfuzz {

std::string_view version() { return ENCFUZZ_VERSION; }

std::string format_versions(const Installation& installation) {
  std::string text = fmt::format("encfuzz {}", version());
  for (const std::string& name : installation.oracle_names()) {
    Result<Identity> oracle = installation.identity_of(name);
    // So says a plugin that runs a program, where that is missing.
    if (oracle && oracle->version == "0") oracle = bad_setup("its program is not on the PATH");
    text += fmt::format(
        "\n{} {}", name,
        printable(oracle ? oracle->version : "not available: " + oracle.error().message, 400));
  }
  return text;
}

}  // namespace encfuzz
