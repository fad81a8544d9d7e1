#include "tables/paste/comment.h"

#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {

std::string_view without_comment(std::string_view line) {
  line = trim(line);
  for (size_t at = 0; (at = line.find_first_of("#/;@!", at)) != std::string_view::npos; ++at) {
    const std::string_view after = line.substr(at + 1);
    const bool ends_line =
        after.starts_with('*') && after.ends_with("*/") && cut(after, "*/").second.empty();
    if (line[at] == '/' && !after.starts_with('/') && !ends_line) continue;
    if (line[at] == '!' && at > 0 && line[at - 1] != ' ' && line[at - 1] != '\t') continue;
    if (line[at] == ';' && at > 0) {
      const std::string_view next = trim(after).substr(0, trim(after).find_first_of(" \t,;"));
      if (has_hex_prefix(next) || (next.size() == 2 && is_hex(next))) continue;
    }
    return trim(line.substr(0, at));
  }
  return line;
}

}  // namespace encfuzz
