#include "conformance/run/places.h"

#include <fmt/ranges.h>

#include "conformance/compare/comparison.h"
#include "conformance/observe/field_search.h"

namespace encfuzz {
namespace {

std::string place_of_field(const Target& target, const Input& input, const Field* field) {
  if (field == nullptr) return "";
  const Table& table = target.table;
  const Instruction ours = target.decoder.decode(input.without_lead());
  if (!ours.valid()) return field_type(table, *field);
  return field_type(table, *field) + " " +
         field_bits(table, table.layout_of(table.form_of(ours)), *field);
}

}  // namespace

std::string place_of_refusal(const Inquiry& refuser, const Input& input, RowId hint) {
  return place_of_field(refuser.seen.target, input,
                        field_behind_status(refuser, input, hint, ENCFUZZ_REFUSED, 0));
}

std::string place_of_token(const Inquiry& printer, const Input& input, std::string_view text,
                           size_t offset) {
  return place_of_field(printer.seen.target, input,
                        field_behind_token(printer, input, text, offset));
}

std::string place_of_row(const Table& table, RowId id) {
  const Row& row = table.rows[id];
  if (!row.features.empty()) return fmt::format("all of {}", fmt::join(row.features, ","));
  if (table.scheme != nullptr || row.forms.empty()) return "all of " + row.mnemonic;
  const Layout& layout = table.layout_of(row.forms[0]);
  std::string place = "all of ";
  for (const Field& field : layout.fields) place += field_bits(table, layout, field) + " ";
  return place;
}

}  // namespace encfuzz
