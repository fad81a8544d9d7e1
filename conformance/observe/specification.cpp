#include "conformance/observe/specification.h"

#include <algorithm>

#include "tables/definition.h"
#include "tables/import/pattern.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/io/toml_file.h"

namespace encfuzz {
namespace {

constexpr unsigned kMaxEndings = 3;  // As in `addseq.w`.

Result<> read_aliases(const toml::table& table, SpecificationSettings& settings) {
  TomlKeys keys(table);
  for (const auto& [mnemonic, unused] : table) {
    std::string aliases;
    keys.get(mnemonic, aliases);
    for (const std::string_view alias : split(aliases, " "))
      settings.aliases.emplace(mnemonic.str(), alias);
  }
  return keys.finish();
}

// TableGen describes every mode of a back end at once, such as Thumb beside Arm, under the names
// that the target's table has.
bool is_unlisted(const Table& table, const Row& row, const Table& own) {
  return table.origin == kTableGenOrigin && !own.rows.empty() &&
         own.row_index.find(row.name) == kNoRow;
}

}  // namespace

bool is_specification_origin(std::string_view origin) {
  return origin == kArmOrigin || origin == kRiscvOrigin || is_list_origin(origin) ||
         origin == kManualOrigin || origin == kTableGenOrigin;
}

// TableGen's generated C++ has descriptors, to be compared as any table's. Its JSON has raw fields.
bool is_specification(const Table& table) {
  return is_specification_origin(table.origin) &&
         (table.origin != kTableGenOrigin || has_dump(table));
}

Result<SpecificationSettings> read_specification_settings(const Profile& profile) {
  SpecificationSettings settings;
  const std::string parent = profile.parent();
  std::filesystem::path path = profile.folder / "specifications.toml";
  if (!parent.empty() && !path_exists(path))
    path = profile.folder.parent_path() / parent / path.filename();
  if (profile.folder.empty() || !path_exists(path)) return settings;
  ENCFUZZ_TRY(parts, read_toml_with_includes(path));
  std::vector<std::string> witnesses;
  for (const toml::table& part : parts) {
    TomlKeys keys(part);
    keys.get("witnesses", witnesses);
    keys.get("endings", settings.endings);
    keys.get("part_bits", settings.part_bits, 1, 1024);
    keys.get("field_orders", settings.field_orders);
    if (const toml::table* aliases = keys.table("aliases"))
      ENCFUZZ_CHECK(read_aliases(*aliases, settings));
    ENCFUZZ_CHECK(keys.finish());
  }
  // A parent's own witnesses know nothing of a feature set's rows.
  if (!parent.empty()) return settings;
  for (const std::string& name : witnesses) settings.witnesses.push_back(profile.folder / name);
  return settings;
}

Result<std::shared_ptr<const Specification>> Specification::open(
    const std::filesystem::path& path, Table table, const Target& own,
    const SpecificationSettings& settings) {
  if (!is_specification(table))
    return bad_input("{}: not a specification; a table of your own says so with 'origin {} NAME'",
                     path.string(), kManualOrigin);
  // These importers number the bits in a way of their own, which shows whose source it is.
  if (table.origin != kTableGenOrigin && table.origin != kManualOrigin && !own.table.rows.empty() &&
      table.units != own.profile.units)
    return bad_input("{}: it is not for {}, whose instructions have other units", path.string(),
                     own.profile.name);
  // A list leaves most overlaps undeclared. The row with more fixed bits is then the one meant.
  if (is_list_origin(table.origin))
    for (Row& row : table.rows)
      for (Form& form : row.forms) form.fallback = (kMaxBytes * 8) - form.mask.count();
  for (Row& row : table.rows) {
    if (is_never_decoded(table, row)) row.forms.clear();
    for (Form& form : row.forms)
      if (is_unlisted(table, row, own.table)) form.fallback = kNone;
  }
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  const std::string name = (whole.has_filename() ? whole : whole.parent_path()).filename();
  return std::make_shared<const Specification>(printable(name, 60), std::move(table), own,
                                               settings);
}

Specification::Specification(std::string its_name, Table its_table, const Target& own,
                             const SpecificationSettings& settings)
    : name(std::move(its_name)),
      table(std::move(its_table)),
      decoder(table),
      generator(decoder),
      exact(table.origin == kManualOrigin),
      max_length(std::max(own.max_length, table.max_length())),
      names_opcodes(table.origin == kTableGenOrigin),
      part_bits(settings.part_bits),
      forms_(table),
      endings_(settings.endings),
      field_orders_(settings.field_orders) {
  for (const Row& row : table.rows) {
    unlisted.push_back(is_unlisted(table, row, own.table));
    std::vector<std::string>& names = mnemonics_.emplace_back();
    for (const std::string_view each : split(row.mnemonic, "|")) names.push_back(lower_case(each));
    if (names.empty()) continue;
    listed_mnemonics_.insert(names[0]);
    for (auto [alias, end] = settings.aliases.equal_range(names[0]); alias != end; ++alias)
      names.push_back(alias->second);
  }
  for (const Row& row : own.table.rows) target_mnemonics_.insert(row.mnemonic);
  join(own);
  if (table.complete) measure_against(own);
}

void Specification::join(const Target& own) {
  described_.resize(table.rows.size());
  for (RowId id = 0; id < own.table.rows.size(); ++id) {
    const Row& row = own.table.rows[id];
    const RowId ours = row_at.emplace_back(
        row.forms.empty() ? kNoRow : decoder.decode({kMaxBytes, own.plain_encoding(id).word}).row);
    if (ours != kNoRow && naming(ours, lower_case(row.mnemonic)) != Naming::other)
      described_[ours] = true;
  }
}

void Specification::measure_against(const Target& own) {
  size_t encoded = 0;
  size_t shared = 0;
  std::map<std::string_view, int> balances;  // Of the rows that the source has, less the others.
  for (RowId id = 0; id < own.table.rows.size(); ++id) {
    const Row& row = own.table.rows[id];
    if (row.forms.empty()) continue;
    const RowId ours = row_at[id];
    const bool has_row = ours != kNoRow && naming(ours, lower_case(row.mnemonic)) != Naming::other;
    ++encoded;
    if (has_row) ++shared;
    for (const std::string& feature : row.features) balances[feature] += has_row ? 1 : -1;
  }
  // A later extension may fill values that an earlier row leaves open, so one row proves nothing.
  for (const auto& [feature, balance] : balances)
    if (balance > 0) shared_features_.emplace(feature);
  // An importer cannot tell a trimmed file from a whole one.
  complete = exact || shared * 4 >= encoded * 3;
}

unsigned Specification::length_in(RowId row, const Word& word) const {
  Operands operands;
  for (const Form& form : table.rows[row].forms)
    if ((word & form.mask) == form.value)
      if (const unsigned length = table.read_operands(table.layout_of(form), word, operands))
        return length;
  return 0;
}

std::vector<RowId> Specification::rows_with(const Word& word) const {
  std::vector<RowId> rows;
  Operands operands;
  for (const auto& [row, form] : forms_.allowing(word))
    if ((rows.empty() || rows.back() != row) &&
        table.read_operands(table.layout_of(table.rows[row].forms[form]), word, operands) != 0)
      rows.push_back(row);
  return rows;
}

std::string_view Specification::mnemonic_of(RowId row) const {
  return mnemonics_[row].empty() ? std::string_view() : mnemonics_[row][0];
}

Specification::Naming Specification::naming(RowId row, const std::string& mnemonic) const {
  return mnemonics_[row].empty() ? Naming::own : naming(row, mnemonic, kMaxEndings);
}

Specification::Naming Specification::naming(RowId row, const std::string& mnemonic,
                                            unsigned endings_left) const {
  const std::vector<std::string>& names = mnemonics_[row];
  const auto found = std::ranges::find_if(names, [&](const std::string& each) {
    return each == mnemonic || matches_glob(each, mnemonic);
  });
  if (found != names.end()) return found == names.begin() ? Naming::own : Naming::alias;
  // `bls` is not `bl` with an ending, in a source that has both.
  if (endings_left == 0 || listed_mnemonics_.contains(mnemonic)) return Naming::other;
  Naming best = Naming::other;
  for (size_t size = 1; size < mnemonic.size(); ++size)
    if (matches_any_glob(endings_, mnemonic.substr(size)))
      best = std::max(best, naming(row, mnemonic.substr(0, size), endings_left - 1));
  return best;
}

bool Specification::is_instruction(std::string_view mnemonic) const {
  return listed_mnemonics_.contains(mnemonic) || target_mnemonics_.contains(mnemonic);
}

std::vector<std::string_view> Specification::field_orders(RowId row) const {
  const std::string name(mnemonics_[row].empty() ? table.rows[row].name : mnemonics_[row][0]);
  std::vector<std::string_view> general;
  for (const std::string& order : field_orders_) {
    const auto [globs, names] = cut(order, ":");
    if (!order.contains(':')) {
      general.emplace_back(order);
    } else if (std::ranges::any_of(split(globs, " "), [&](std::string_view glob) {
                 return matches_glob(std::string(glob), name);
               })) {
      return {names};
    }
  }
  return general;
}

bool Specification::may_read_as(RowId row, RowId other) const {
  const Word& ours = table.rows[row].forms[0].mask;
  const Word& theirs = table.rows[other].forms[0].mask;
  if (ours == theirs) return false;
  // TableGen has Thumb's NEON with Arm's bits, and without mnemonics nothing shows which is meant.
  if (names_opcodes || mnemonics_[row].empty()) return true;
  // Special cases may use a row up. And a special case may be a mere alias, unless it has the name
  // of an instruction.
  return (ours & theirs) == ours ||
         ((ours & theirs) == theirs && !target_mnemonics_.contains(mnemonics_[row][0]));
}

std::string_view Specification::foreign_feature(const Row& own_row) const {
  for (const std::string& feature : own_row.features)
    if (complete && !shared_features_.contains(feature)) return feature;
  return {};
}

}  // namespace encfuzz
