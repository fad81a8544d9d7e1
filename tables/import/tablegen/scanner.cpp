#include "tables/import/tablegen/scanner.h"

#include <algorithm>
#include <utility>

#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

constexpr size_t kMaxComment = 1024;
constexpr size_t kMaxPath = 512;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

size_t skip_while(std::string_view text, size_t at, bool (*holds)(char)) {
  while (at < text.size() && holds(text[at])) ++at;
  return at;
}

// The length of `path.inc:12:` or `12 ` at the front of a line. A number of the row itself is 0,
// or is followed by a comma, a shift, or a comment and a comma.
size_t margin_length(std::string_view line) {
  size_t path_end = skip_while(line, 0, is_blank);
  const std::string_view first = line.substr(path_end, kMaxPath);
  const size_t suffix = first.substr(0, first.find_first_of(" \t\n")).find(".inc");
  if (suffix != std::string_view::npos) {
    path_end += suffix + 4;
    if (line.substr(path_end).starts_with(':') || line.substr(path_end).starts_with('-'))
      ++path_end;
    path_end = skip_while(line, path_end, is_blank);
  }
  const size_t digits_end = skip_while(line, path_end, is_digit);
  if (digits_end == path_end || digits_end == line.size()) return path_end;
  if (line[digits_end] == ':' || line[digits_end] == '-') return digits_end + 1;
  const size_t next = skip_while(line, digits_end, is_blank);
  const std::string_view after = line.substr(next);
  const bool commented =
      after.starts_with("/*") && cut(after.substr(0, kMaxComment), "*/").second.starts_with(',');
  const bool of_row = line.substr(path_end, digits_end - path_end) == "0" || next == digits_end ||
                      after.empty() || commented || std::string_view(",<\n").contains(after[0]);
  return of_row ? path_end : next;
}

}  // namespace

void Scanner::advance(size_t count) {
  const std::string_view passed = rest_.substr(0, count);
  line_ += std::ranges::count(passed, '\n');
  rest_.remove_prefix(passed.size());
}

void Scanner::skip_blanks() {
  // Text copied from a web page has no-break spaces.
  while (is_blank(peek()) || rest_.starts_with("\xc2\xa0"))
    rest_.remove_prefix(is_blank(peek()) ? 1 : 2);
}

void Scanner::skip_space() {
  for (skip_blanks(); peek() == '\n'; skip_blanks()) {
    advance();
    rest_.remove_prefix(margin_length(rest_));
  }
}

bool Scanner::take(std::string_view text) {
  skip_space();
  if (!rest_.starts_with(text)) return false;
  advance(text.size());
  return true;
}

std::string_view Scanner::take_word() {
  size_t end = skip_while(rest_, 0, is_name_character);
  while (rest_.substr(end).starts_with("::")) end = skip_while(rest_, end + 2, is_name_character);
  return std::exchange(rest_, rest_.substr(end)).substr(0, end);
}

std::string_view Scanner::take_rest_of_line() {
  const std::string_view text = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(text.size());
  return text;
}

std::optional<std::string_view> Scanner::take_block_comment() {
  skip_space();
  if (!rest_.starts_with("/*")) return std::nullopt;
  const size_t length = rest_.substr(2, kMaxComment).find("*/");
  if (length == std::string_view::npos) return std::nullopt;
  const std::string_view text = rest_.substr(2, length);
  advance(length + 4);
  return trim(text);
}

char Scanner::take_fields(Fields& fields) {
  fields.clear();
  std::string field;
  while (true) {
    const uint32_t line = line_;
    const size_t before = rest_.size();
    while (take_block_comment()) {
    }
    const char c = peek();
    if (done() || c == ';' || rest_.starts_with("//")) return 0;
    if (c == ',' || c == '{' || c == '}') {
      advance();
      if (c == ',' || !field.empty()) fields.push_back(std::exchange(field, {}));
      if (c != ',') return c;
    } else if (is_name_character(c)) {
      // A line may break within a name, but two words on one line lack a comma between them.
      if (line == line_ && before != rest_.size() && !field.empty() &&
          is_name_character(field.back()))
        field += ' ';
      field += take_word();
    } else {
      field += c;
      advance();
    }
  }
}

}  // namespace encfuzz::tablegen
