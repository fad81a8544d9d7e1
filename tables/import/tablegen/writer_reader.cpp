#include "tables/import/tablegen/writer_reader.h"

#include <map>

#include "tables/import/tablegen/names.h"
#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

std::vector<std::string_view> lines_of_array(std::string_view text, std::string_view name) {
  return split(cut(cut(cut(text, name).second, "\n").second, "\n  };").first, "\n");
}

// The first word of a C string, which ends at its first escape too.
std::string_view first_word(std::string_view literal) {
  while (literal.starts_with(' ') || literal.starts_with("\\t") || literal.starts_with("\\n"))
    literal.remove_prefix(literal[0] == ' ' ? 1 : 2);
  return literal.substr(0, literal.find_first_of(" \\\"#"));
}

}  // namespace

Result<> read_writer(TableSource source, Table& table) {
  // An opcode's bits give the offset of its text, which may be the tail of a longer one.
  const auto mask = parse_integer(cut(cut(source.text, "AsmStrs+(Bits & ").second, ")").first);
  std::map<int64_t, std::string_view> strings;
  for (const std::string_view line : lines_of_array(source.text, "char AsmStrs[] = {"))
    if (const auto offset = parse_integer(trim(cut(cut(line, "/*").second, "*/").first)))
      strings[*offset] = cut(line, "\"").second;
  // Before LLVM 11 the strings are lists of characters.
  if (!mask || strings.empty() || strings.begin()->second.empty()) return {};
  for (const std::string_view line : lines_of_array(source.text, " OpInfo0[] = {")) {
    const RowId row = table.row_index.find(trim(cut(line, "//").second));
    const int64_t offset = (parse_integer(trim(cut(line, "U,").first)).value_or(0) & *mask) - 1;
    if (row == kNoRow || offset < 0) continue;
    auto string = strings.upper_bound(offset);
    if (string == strings.begin())
      return bad_input("{}: the text of {} is missing", source.name, table.rows[row].name);
    std::string_view literal = (--string)->second;
    for (int64_t at = string->first; at < offset && !literal.empty(); ++at) {
      const bool octal = literal.size() > 3 && literal[0] == '\\' && is_digit(literal[1]);
      const size_t escape = octal ? 4 : 2;
      literal.remove_prefix(std::min(literal[0] == '\\' ? escape : 1, literal.size()));
    }
    if (const std::string_view word = first_word(literal); is_one_word(word) && word != "-")
      table.rows[row].mnemonic = word;
  }
  return {};
}

}  // namespace encfuzz::tablegen
