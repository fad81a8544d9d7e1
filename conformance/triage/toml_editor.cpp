#include "conformance/triage/toml_editor.h"

#include <fmt/format.h>

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

// toml++ counts columns in characters, from 1.
size_t offset_of_column(std::string_view line, size_t column) {
  size_t offset = 0;
  for (; offset < line.size(); ++offset)
    if ((line[offset] & 0xc0) != 0x80 && --column == 0) break;
  return offset;
}

// A `#` begins a comment unless a string has it, and so on each line only after the last string.
std::string comment_of(std::string_view line, size_t number, const toml::node* value) {
  std::vector<const toml::node*> strings;
  if (value != nullptr && value->is_array())
    for (const toml::node& item : *value->as_array()) strings.push_back(&item);
  if (value != nullptr && value->is_string()) strings.push_back(value);
  size_t from = 0;
  for (const toml::node* string : strings) {
    const toml::source_region& region = string->source();
    if (region.begin.line <= number && number < region.end.line) return "";
    if (region.end.line == number) from = offset_of_column(line, region.end.column);
  }
  return std::string(line.substr(std::min(line.find('#', from), line.size())));
}

}  // namespace

TomlEditor::TomlEditor(std::string_view text) {
  lines_.emplace_back();  // Lines count from 1.
  while (!text.empty()) {
    const auto [line, rest] = cut(text, "\n");
    lines_.push_back(fmt::format("{}\n", line));
    text = rest;
  }
}

void TomlEditor::clear(const toml::node& value) {
  for (size_t line = value.source().begin.line; line <= value.source().end.line; ++line)
    lines_[line] = comment_of(lines_[line], line, &value);
}

void TomlEditor::set(const toml::table& table, std::string_view key, std::string_view value) {
  size_t last = table.source().begin.line;
  if (const toml::node* earlier = table.get(key)) {
    clear(*earlier);
    last = earlier->source().end.line;
  } else {
    for (const auto& [name, each] : table) last = std::max<size_t>(last, each.source().end.line);
  }
  if (!value.empty()) added_[last] += fmt::format("{} = {}\n", key, value);
}

void TomlEditor::remove(const toml::table& table) {
  const size_t header = table.source().begin.line;
  lines_[header] = comment_of(lines_[header], header, nullptr);
  if (lines_[header - 1] == "\n") lines_[header - 1].clear();
  for (const auto& [key, value] : table) clear(value);
}

std::string TomlEditor::text() const {
  std::string text;
  for (size_t line = 0; line < lines_.size(); ++line) {
    text += lines_[line];
    if (const auto more = added_.find(line); more != added_.end()) text += more->second;
  }
  return text;
}

}  // namespace encfuzz
