// A dialect's replacement of text by a regular expression.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "tables/result.h"

namespace encfuzz {

class Rewrite {
 public:
  // `PATTERN => REPLACEMENT`, as ECMAScript writes them.
  static Result<Rewrite> parse(std::string_view text);

  // Replaces every match, and returns whether that changed the text.
  bool apply(std::string& text) const;

 private:
  struct Compiled;  // <regex> is slow to compile, so it stays out of this header.

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace encfuzz
