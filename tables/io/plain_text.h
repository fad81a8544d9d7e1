// Turns bytes, as editors, shells and spreadsheets save them, into UTF-8 with `\n` for a line's
// end.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "tables/result.h"

struct UConverter;

namespace encfuzz {

// JSON is exempt, since llvm-tblgen writes all of it on one line.
inline constexpr size_t kMaxLineLength = size_t{16} << 20;

// Goes by the byte-order mark, and without one takes the bytes for UTF-8.
class TextDecoder {
 public:
  // `name` is for messages.
  explicit TextDecoder(std::string name) : name_(std::move(name)) {}

  // The text of the next bytes. Those of a character that is cut short wait for the next call,
  // unless this is the `last`.
  Result<std::string> decode(std::string bytes, bool last);

 private:
  void read_mark(std::string& bytes);
  bool convert(std::string& bytes, bool last);
  void unify_line_ends(std::string& text);
  Result<> check_lines(std::string_view text);

  std::string name_;
  std::string held_;
  bool started_ = false;
  const char* encoding_ = nullptr;
  std::shared_ptr<UConverter> converter_;
  bool after_return_ = false;
  char first_ = 0;  // The first character that is not blank.
  size_t line_ = 1;
  size_t column_ = 0;
};

inline Result<std::string> plain_text(std::string name, std::string bytes) {
  return TextDecoder(std::move(name)).decode(std::move(bytes), true);
}

}  // namespace encfuzz
