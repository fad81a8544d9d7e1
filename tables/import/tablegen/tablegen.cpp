#include "tables/import/tablegen/tablegen.h"

#include <algorithm>
#include <array>

#include "tables/import/tablegen/dump_reader.h"
#include "tables/import/tablegen/inc_reader.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// encfuzz's own tables may quote TableGen's rows in their comments.
bool is_own_table(std::string_view text) {
  while (trim(text).starts_with('#')) text = cut(trim(text), "\n").second;
  return trim(text).starts_with("encfuzz-table");
}

// An excerpt's first row also begins with a brace, but not with a quoted name after it.
bool is_json_object(std::string_view text) {
  return trim(text).starts_with('{') && trim(trim(text).substr(1)).starts_with('"');
}

}  // namespace

bool is_tablegen_output(std::string_view text) {
  if (is_own_table(text)) return false;
  const std::string_view head = text.substr(0, size_t{1} << 22);
  if (is_json_object(text))
    return head.contains("\"!instanceof\"") || head.contains("\"!superclasses\"");
  // A whole file shows the first at once. An excerpt is small, but may begin with any furniture.
  constexpr std::array<std::string_view, 8> marks = {
      "TableGen'erated", "MCID::",       "// Inst #",     "AMFBS_",
      "ImpOpBase +",     "OpInfoBase +", "ULL, nullptr,", "ULL, ImplicitList"};
  return std::ranges::any_of(marks, [&](std::string_view mark) { return head.contains(mark); });
}

Result<Table> import_tablegen(TableSource source, const std::optional<Units>& units) {
  if (is_json_object(source.text))
    return tablegen::read_dump(source, units.value_or(Units{.size = 1}));
  ENCFUZZ_TRY(table, tablegen::read_inc(source));
  if (units) table.units = *units;
  return std::move(table);
}

}  // namespace encfuzz
