#include "tables/definition.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {

bool has_dump(const Table& table) {
  return table.origin == kTableGenOrigin &&
         (table.origin_version == kDumpAlone || table.origin_version == kDumpAndDescriptors);
}

const Definition& definition_of(const Table& table, std::string_view name) {
  static const Definition none;
  const auto found = table.definitions.find(name);
  return found == table.definitions.end() ? none : found->second;
}

const std::string& field_of(const Definition& definition, std::string_view field) {
  static const std::string none;
  const auto found = definition.fields.find(field);
  return found == definition.fields.end() ? none : found->second;
}

const std::string& field_of(const Table& table, const Row& row, std::string_view field) {
  return field_of(definition_of(table, row.name), field);
}

bool is_never_decoded(const Table& table, const Row& row) {
  const Definition& definition = definition_of(table, row.name);
  return definition.fields.contains("isCodeGenOnly") ||
         definition.fields.contains("isAsmParserOnly");
}

OperandNames operand_names(const Table& table, const Row& row) {
  OperandNames names;
  for (const std::string_view operand : split(field_of(table, row, kOperandNames), " "))
    names.push_back(split(operand == "-" ? "" : operand, ","));
  return names;
}

std::vector<size_t> operands_named(const OperandNames& names, std::string_view name) {
  std::vector<size_t> operands;
  for (size_t i = 0; i < names.size(); ++i)
    if (std::ranges::count(names[i], name) > 0) operands.push_back(i);
  return operands;
}

std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '\\' || text.substr(at).starts_with("$$")) {
      ++at;
    } else if (text[at] == '$') {
      const std::string_view rest = text.substr(at + (text[at + 1] == '{' ? 2 : 1));
      const auto* end = std::ranges::find_if_not(rest, is_name_character);
      if (end != rest.begin()) names.emplace_back(rest.begin(), end);
    }
  }
  return names;
}

std::string first_syntax(std::string_view text) {
  std::string first;
  bool in_choice = false;
  bool skipping = false;
  for (size_t at = 0; at < text.size(); ++at) {
    size_t size = 1;
    if (text[at] == '\\') size = 2;
    if (text.substr(at).starts_with("${")) size = cut(text.substr(at), "}").first.size() + 1;
    if (size == 1 && (text[at] == '{' || text[at] == '}')) {
      in_choice = text[at] == '{';
      skipping = false;
    } else if (size == 1 && text[at] == '|' && in_choice) {
      skipping = true;
    } else if (!skipping) {
      first += text.substr(at, size);
    }
    at += size - 1;
  }
  return first;
}

std::string_view decoder_of(const Layout& layout) { return cut(layout.name, ".").first; }

std::string_view mode_of(const Layout& layout) { return cut(decoder_of(layout), "@").second; }

uint64_t variable_bits(const Type& type) {
  uint64_t bits = 0;
  for (const int64_t weight : type.weights) bits |= weight;
  // A lookup has them in its name, as in `GPR.f`.
  const std::string hex = fmt::format("0x{}", cut(type.name, ".").second);
  return bits != 0 ? bits : parse_integer(hex).value_or(0);
}

bool is_anonymous(std::string_view name) {
  const auto [before, number] = cut(name, "anonymous_");
  return before.size() < name.size() && !number.empty() && is_digit(number[0]);
}

std::string label_of(const Table& table, const Row& row) {
  if (!is_anonymous(row.name)) return row.name;
  const std::string& text = field_of(table, row, "AsmString");
  if (text.empty()) return row.mnemonic.empty() ? row.name : row.mnemonic;
  return printable(fmt::to_string(fmt::join(split(text, " \t\n"), " ")));
}

}  // namespace encfuzz
