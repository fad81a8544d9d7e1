#include "conformance/observe/line.h"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/observe/tokens.h"
#include "tables/io/text.h"
#include "tables/type.h"

namespace encfuzz {
namespace {

constexpr std::string_view kDefinition = ".equ ";

// Takes `name:` off the front of a statement.
std::string_view take_label(std::string_view& statement) {
  const size_t end = statement.find_first_of(": \t");
  if (end == 0 || end == std::string_view::npos || statement[end] != ':' ||
      (end + 1 < statement.size() && statement[end + 1] != ' '))
    return {};
  const std::string_view name = statement.substr(0, end);
  statement = trim(statement.substr(end + 1));
  return name;
}

void add_label(std::string_view name, Line& line) {
  const bool is_local = std::ranges::all_of(name, is_digit);
  const char* direction = line.instructions == 0 ? "b" : "f";
  line.labels.try_emplace(lower_case(name) + (is_local ? direction : ""), line.instructions, 0);
}

void add_definition(std::string_view statement, Line& line) {
  const std::vector<Token> tokens = tokenise(statement);
  if (tokens.size() != 6 || tokens[2].text != "," || tokens[3].text != "." ||
      (tokens[4].text != "+" && tokens[4].text != "-"))
    return;
  if (const auto number = parse_c_integer(tokens[5].text))
    line.labels[lower_case(tokens[1].text)] = {
        line.instructions, tokens[4].text == "+" ? *number : wrapping_sub(0, *number)};
}

}  // namespace

Line Line::parse(std::string_view text, std::string_view comment) {
  Line line;
  const std::string_view code =
      comment == ";" && text.starts_with(kDefinition) ? text : cut(text, comment).first;
  for (const std::string_view piece : split(code, ";\n")) {
    std::string_view statement = trim(piece);
    for (std::string_view name; !(name = take_label(statement)).empty();) {
      add_label(name, line);
      line.source.append(name).append(":\n");
    }
    if (statement.empty()) continue;
    line.source.append(statement).append("\n");
    if (statement.starts_with(kDefinition)) {
      add_definition(statement, line);
    } else if (line.instructions++ == 0) {
      line.first = statement;
      line.before = std::string(code.begin(), statement.begin());
      line.after = std::string(statement.end(), code.end());
    }
  }
  if (!line.source.empty()) line.source.pop_back();
  return line;
}

std::string with_label(int64_t distance, std::string_view instruction) {
  return fmt::format("{}{}, . {} {}; {}", kDefinition, kLabel, distance < 0 ? '-' : '+',
                     static_cast<uint64_t>(distance < 0 ? wrapping_sub(0, distance) : distance),
                     instruction);
}

}  // namespace encfuzz
