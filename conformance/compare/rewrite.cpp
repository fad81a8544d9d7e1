#include "conformance/compare/rewrite.h"

#include <regex>

#include "tables/io/text.h"

namespace encfuzz {

struct Rewrite::Compiled {
  std::regex pattern;
  std::string replacement;
};

Result<Rewrite> Rewrite::parse(std::string_view text) {
  auto [pattern, replacement] = cut(text, " =>");
  if (pattern.empty() || pattern == text)
    return bad_input("has '{}', which is not PATTERN => REPLACEMENT", printable(text, 60));
  if (replacement.starts_with(' ')) replacement.remove_prefix(1);
  Rewrite rewrite;
  try {
    rewrite.compiled_ = std::make_shared<const Compiled>(
        Compiled{std::regex(pattern.begin(), pattern.end()), std::string(replacement)});
  } catch (const std::regex_error& error) {
    return bad_input("has the bad pattern '{}': {}", printable(pattern, 60), error.what());
  }
  return rewrite;
}

bool Rewrite::apply(std::string& text) const {
  std::string replaced = std::regex_replace(text, compiled_->pattern, compiled_->replacement);
  const bool changed = replaced != text;
  text = std::move(replaced);
  return changed;
}

}  // namespace encfuzz
