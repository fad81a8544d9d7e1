#include "conformance/observe/generations.h"

#include <algorithm>

#include "tables/decoder.h"
#include "tables/generator.h"
#include "tables/io/text.h"

namespace encfuzz {

Generations::Generations(const Profile& profile, const Table& table)
    : profile_(profile), table_(table) {
  if (!profile.generations.contains(profile.name)) return;
  for (const auto& [name, suffixes] : profile.generations)
    if (name != profile.name) others_.push_back(name);
}

Result<Table> Generations::table_of(const std::string& other) const {
  ENCFUZZ_TRY(profile, read_profile(profile_.folder.parent_path(), other));
  profile.compiled = profile_.compiled;
  return read_target_table(profile);
}

std::vector<Encoding> Generations::encodings_of(const std::string& other) const {
  // An installation may have only some of the targets.
  const Result<Table> table = table_of(other);
  if (!table) return {};
  const Decoder decoder(*table);
  const Generator generator(decoder);
  std::vector<Encoding> encodings;
  for (RowId id = 0; id < table->rows.size(); ++id)
    for (const Form& form : table->rows[id].forms)
      encodings.push_back(table->pack(generator.plain(id, form), table->max_length()));
  return encodings;
}

std::string_view Generations::suffix_of(const std::string& name) const {
  std::string_view longest;
  for (const std::string& suffix : profile_.opcode_suffixes)
    if (suffix.size() > longest.size() && name.ends_with(suffix)) longest = suffix;
  return longest;
}

bool Generations::has_suffix(const std::string& target, std::string_view suffix) const {
  return std::ranges::count(split(profile_.generations.at(target), " "), suffix) > 0;
}

std::vector<std::string> Generations::owners_of(const Row& opcode) const {
  std::vector<std::string> owners;
  if (others_.empty()) return owners;
  if (const std::string_view suffix = suffix_of(opcode.name);
      !suffix.empty() && !has_suffix(profile_.name, suffix)) {
    std::ranges::copy_if(others_, std::back_inserter(owners),
                         [&](const std::string& other) { return has_suffix(other, suffix); });
    return owners;
  }
  if (table_.row_index.find(opcode.name) != kNoRow ||
      std::ranges::count(table_.rows, opcode.mnemonic, &Row::mnemonic) > 0)
    return owners;
  std::call_once(read_, [&] {
    for (const std::string& other : others_) {
      const Table table = table_of(other).value_or(Table{});
      for (const Row& row : table.rows)
        if (!row.forms.empty() && table_.row_index.find(row.name) == kNoRow)
          owners_.emplace(row.name, other);
    }
  });
  for (auto [owner, end] = owners_.equal_range(opcode.name); owner != end; ++owner)
    owners.push_back(owner->second);
  return owners;
}

RowId Generations::own_counterpart(const Row& opcode) const {
  const std::string stem =
      opcode.name.substr(0, opcode.name.size() - suffix_of(opcode.name).size());
  for (const std::string_view suffix : split(profile_.generations.at(profile_.name), " "))
    if (const RowId row = table_.row_index.find(stem + std::string(suffix)); row != kNoRow)
      return row;
  return kNoRow;
}

}  // namespace encfuzz
