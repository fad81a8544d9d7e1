// Reads the words, comments and braced lists of generated C++, however a page has wrapped them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace encfuzz::tablegen {

// What lies between the commas of a braced list, without comments and needless spaces.
using Fields = std::vector<std::string>;

// A copy looks ahead without moving the original.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  char peek() const { return rest_.empty() ? '\0' : rest_[0]; }
  uint32_t line() const { return line_; }

  void advance(size_t count = 1);
  // Stays on the line.
  void skip_blanks();
  // Also passes the path and the number in front of a listing's next line.
  void skip_space();
  // Skips space, and then `text` if it comes next.
  bool take(std::string_view text);
  // Letters, digits, underscores and `::`.
  std::string_view take_word();
  std::string_view take_rest_of_line();
  // The text within a `/* */` that comes next.
  std::optional<std::string_view> take_block_comment();
  // Reads up to the next brace, takes it and gives it; gives 0 where the list breaks off.
  char take_fields(Fields& fields);

 private:
  std::string_view rest_;
  uint32_t line_ = 1;
};

}  // namespace encfuzz::tablegen
