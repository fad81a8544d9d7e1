// The forms in which a user names an oracle: `[NAME=]ORACLE`, where ORACLE is one that is built in,
// a plugin's path, `llvm:PREFIX`, `capstone:PREFIX`, `qemu:PREFIX` or `exec:COMMAND`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace encfuzz {

struct OracleName {
  enum class Form : uint8_t { built_in, plugin, prefix, program };

  static OracleName parse(std::string_view text);

  Form form = Form::built_in;
  std::string label;    // The user's own, if any.
  std::string product;  // Of a prefix.
  std::string value;    // The name, the path, the prefix or the command.
};

// Whether it is fit for file names and reports.
bool is_plain_name(std::string_view text);

}  // namespace encfuzz
