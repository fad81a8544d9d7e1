#include "conformance/target.h"

#include <algorithm>

#include "tables/table_reader.h"
#include "tables/text.h"

namespace encfuzz {

Result<std::unique_ptr<const Target>> Target::load(const Installation& installation,
                                                   std::string_view name,
                                                   const std::filesystem::path& table_file) {
  ENCFUZZ_TRY(profile, read_profile(installation.data, name));
  ENCFUZZ_TRY(table, table_file.empty() ? read_target_table(profile) : read_table(table_file));
  ENCFUZZ_TRY(rules, read_rules(profile));
  return std::make_unique<const Target>(std::move(profile), std::move(table), std::move(rules));
}

Target::Target(Profile its_profile, Table its_table, Rules its_rules)
    : profile(std::move(its_profile)),
      table(std::move(its_table)),
      rules(std::move(its_rules)),
      decoder(table),
      encoder(decoder),
      generator(decoder),
      max_length(std::max<unsigned>(profile.max_length, table.max_length())) {
  for (const Row& row : table.rows)
    opens_block.push_back(matches_any_glob(profile.block_opcodes, row.name));
}

Input Target::input_of(const Encoding& bytes) const {
  const Instruction first = decoder.decode(bytes);
  const bool lead = first.valid() && opens_block[first.row] && bytes.size > first.length;
  return {lead ? first.length : uint8_t{0}, bytes, {}};
}

std::pair<RowId, const Form*> Target::nearest_form(const Word& word, RowId hint) const {
  const auto form_of = [&](RowId row) -> const Form* {
    for (const Form& form : table.rows[row].forms)
      if (!((word ^ form.value) & form.mask & ~form.should_be).any()) return &form;
    return nullptr;
  };
  if (const Form* form = hint == kNoRow ? nullptr : form_of(hint)) return {hint, form};
  std::pair<RowId, const Form*> nearest{kNoRow, nullptr};
  for (RowId row = 0; row < table.rows.size(); ++row)
    if (const Form* form = form_of(row);
        form != nullptr &&
        (nearest.second == nullptr || form->mask.count() > nearest.second->mask.count()))
      nearest = {row, form};
  return nearest;
}

}  // namespace encfuzz
