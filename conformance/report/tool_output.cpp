#include "conformance/report/tool_output.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "oracle/hex_marks.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

std::string with_single_spaces(std::string_view text) {
  return fmt::to_string(fmt::join(split(text, " \t\n"), " "));
}

// The lines, and then the same as the plugins spell them: a packet on one line, and `0x` for `$`.
std::vector<std::string> readings_of(const Transcript& ran) {
  const std::vector<std::string> lines = lines_of(ran);
  std::vector<std::string> readings = lines;
  std::vector<std::string> members;
  for (const std::string& line : lines) {
    if (line.contains('$')) readings.push_back(with_c_hex(line));
    if (line == "{") {
      members.clear();
    } else if (line.starts_with('}')) {
      readings.push_back(fmt::format("{{ {} {}", fmt::join(members, "; "), line));
    } else if (!line.starts_with("immext(")) {
      members.push_back(line);
    }
  }
  return readings;
}

}  // namespace

std::vector<std::string> lines_of(const Transcript& ran) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(ran.output, "\n\v"))
    if (std::string plain = with_single_spaces(line); !plain.empty())
      lines.push_back(std::move(plain));
  return lines;
}

bool has_line(const Transcript& ran, std::string_view line) {
  return std::ranges::count(readings_of(ran), with_single_spaces(line)) > 0;
}

bool has_phrase(const Transcript& ran, std::string_view phrase) {
  const std::string output = with_single_spaces(ran.output);
  const std::string wanted = with_single_spaces(phrase);
  return output.contains(wanted) || with_c_hex(output).contains(wanted);
}

bool has_instruction(const Transcript& ran, std::string_view text) {
  const std::string wanted = with_single_spaces(text);
  const auto is_meant = [&](const std::string& line) {
    return line == wanted || (line.starts_with(wanted + " ") &&
                              std::string_view("#;@/!").contains(line[wanted.size() + 1]));
  };
  const std::vector<std::string> lines = readings_of(ran);
  // A printer may give a prefix a line of its own.
  for (size_t i = 0; i < lines.size(); ++i)
    if (is_meant(lines[i]) || (i > 0 && is_meant(lines[i - 1] + " " + lines[i]))) return true;
  return false;
}

std::vector<std::string> encodings_in(const Transcript& ran) {
  std::vector<std::string> lists;
  for (const std::string& line : lines_of(ran))
    if (const std::string_view list = cut(line, "encoding: [").second; !list.empty())
      lists.emplace_back(cut(list, "]").first);
  return lists;
}

bool has_encoding(const Transcript& ran, const Encoding& bytes) {
  const std::vector<std::string> lists = encodings_in(ran);
  for (size_t count = 1; count <= lists.size(); ++count)
    if (bytes.size == 0 || fmt::to_string(fmt::join(std::span(lists).first(count), ",")) ==
                               fmt::format("{:#04x}", fmt::join(bytes.bytes(), ",")))
      return true;
  return false;
}

std::vector<std::string> values_of(const Transcript& ran, std::string_view key) {
  std::vector<std::string> values;
  for (const std::string& line : lines_of(ran))
    if (const auto [name, value] = cut(line, ":"); name == key) values.emplace_back(trim(value));
  return values;
}

bool has_registers(const Transcript& ran, std::string_view key,
                   std::span<const std::string> names) {
  return std::ranges::any_of(values_of(ran, key), [&](std::string list) {
    // A table's names have no marks: `st0` for `st(0)`.
    std::erase_if(list, [](char c) { return !is_name_character(c) && c != ' '; });
    return std::ranges::equal(split(list, " "), names);
  });
}

bool has_operand(const Transcript& ran, size_t index, const std::string& value) {
  return std::ranges::any_of(
      values_of(ran, fmt::format("operand {}", index + 1)), [&](const std::string& line) {
        const std::string_view printed = cut(line, ",").first;
        const std::optional<int64_t> number = parse_integer(printed);
        // The program prints nothing for no register, and for an expression.
        return printed.empty() || printed == value || (number && number == parse_integer(value));
      });
}

bool is_same_property(std::string_view printed, std::string_view value) {
  if (value == "set" || value == "clear") return printed == (value == "set" ? "1" : "0");
  const auto words = [](std::string_view text) {
    const std::vector<std::string_view> all = split(text, "{}, ");
    return std::set(all.begin(), all.end());
  };
  return words(printed) == words(value);
}

}  // namespace encfuzz
