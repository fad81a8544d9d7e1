#include "oracle/oracle_name.h"

#include <algorithm>
#include <cstdlib>

#include "oracle/identity.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {

bool is_plain_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '+' || c == '~';
  });
}

OracleName OracleName::parse(std::string_view text) {
  // A file's name may have any of the marks.
  const auto names_file = [&] {
    return (text.contains('/') || text.ends_with(".so")) && is_file(text);
  };
  OracleName name;
  if (const auto [label, rest] = cut(text, "=");
      !rest.empty() && is_plain_name(label) && !names_file()) {
    name.label = label;
    text = rest;
  }
  name.value = text;
  if (text.starts_with("exec:")) {
    name.form = Form::program;
    name.value = trim(cut(text, ":").second);
  } else if (const auto [product, prefix] = cut(text, ":");
             text.contains(':') && (product == kLlvm || product == kCapstone || product == kQemu) &&
             !names_file()) {
    name.form = Form::prefix;
    name.product = product;
    name.value = prefix;
    // No shell expands it after a colon.
    if (const char* home = std::getenv("HOME"); home != nullptr && prefix.starts_with("~/"))
      name.value.replace(0, 1, home);
  } else if (text.contains('/') || text.ends_with(".so")) {
    name.form = Form::plugin;
  }
  return name;
}

}  // namespace encfuzz
