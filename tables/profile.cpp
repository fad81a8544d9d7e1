#include "tables/profile.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tables/hex.h"
#include "tables/scheme.h"
#include "tables/table_reader.h"
#include "tables/text.h"
#include "tables/toml_file.h"

namespace encfuzz {
namespace {

constexpr int64_t kMaxSamples = int64_t{1} << 32;

Result<> read_units(const toml::table& table, Units& units) {
  TomlKeys keys(table);
  int64_t size = units.size;
  keys.get("size", size, 1, 8);
  keys.get("big_endian", units.big_endian);
  keys.get("high_first", units.high_first);
  units.size = size;
  return keys.finish();
}

Result<> read_oracle_options(const toml::table& oracles, OracleOptions& options) {
  TomlKeys names(oracles);
  for (const auto& [name, unused] : oracles) {
    const toml::table* table = names.table(name);
    if (table == nullptr) continue;
    TomlKeys keys(*table);
    for (const auto& [key, value] : *table)
      keys.get(key, options[fmt::format("{}.{}", name.str(), key.str())]);
    ENCFUZZ_CHECK(keys.finish());
  }
  return names.finish();
}

Result<> read_selection(const toml::table& table, Profile::Selection& selection) {
  TomlKeys keys(table);
  keys.get("opcodes", selection.opcodes);
  keys.get("absent_if_refused", selection.absent_if_refused);
  keys.get("absent_registers", selection.absent_registers);
  return keys.finish();
}

Result<> read_part(const toml::table& table, Profile& profile) {
  TomlKeys keys(table);
  keys.get("description", profile.description);
  keys.get("max_length", profile.max_length, 1, kMaxBytes - kLiteralSize);
  keys.get("samples", profile.samples, 0, kMaxSamples);
  keys.get("assembled", profile.assembled, 0, kMaxSamples);
  keys.get("variations", profile.variations, 0, kMaxSamples);
  keys.get("block_opcodes", profile.block_opcodes);
  keys.get("register_suffixes", profile.register_suffixes);
  keys.get("opcode_suffixes", profile.opcode_suffixes);
  keys.get("fixed_features", profile.fixed_features);
  keys.get("predicates", profile.predicates);
  keys.get("operand_examples", profile.operand_examples);
  if (const toml::table* selection = keys.table("selection"))
    ENCFUZZ_CHECK(read_selection(*selection, profile.selection));
  if (const toml::table* units = keys.table("units"))
    ENCFUZZ_CHECK(read_units(*units, profile.units));
  if (const toml::table* oracles = keys.table("oracle"))
    ENCFUZZ_CHECK(read_oracle_options(*oracles, profile.oracle_options));

  std::string scheme;
  keys.get("scheme", scheme);
  if (!scheme.empty()) profile.scheme = find_scheme(scheme);
  if (!scheme.empty() && profile.scheme == nullptr) keys.fail("scheme", "names no known scheme");

  std::vector<std::string> blocks;
  keys.get("blocks", blocks);
  for (const std::string& hex : blocks) {
    const auto block = parse_hex(hex, profile.units);
    if (block) profile.blocks.push_back(*block);
    if (!block) keys.fail("blocks", block.error().message);
  }
  for (const toml::table* entry : keys.tables("budget")) {
    TomlKeys budget_keys(*entry);
    Profile::Budget& budget = profile.budgets.emplace_back();
    for (const char* key : {"opcodes", "samples", "assembled"}) budget_keys.require(key);
    budget_keys.get("opcodes", budget.opcodes);
    budget_keys.get("samples", budget.samples, 0, kMaxSamples);
    budget_keys.get("assembled", budget.assembled, 0, kMaxSamples);
    ENCFUZZ_CHECK(budget_keys.finish());
  }
  return keys.finish();
}

}  // namespace

bool Profile::configures(std::string_view oracle) const {
  return std::ranges::any_of(
      oracle_options, [&](const auto& option) { return cut(option.first, ".").first == oracle; });
}

std::vector<std::string> list_targets(const std::filesystem::path& data) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(data, error))
    if (std::filesystem::exists(entry.path() / "profile.toml", error))
      names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

Result<Profile> read_profile(const std::filesystem::path& data, std::string_view target) {
  const std::vector<std::string> targets = list_targets(data);
  if (targets.empty()) return bad_setup("{}: holds no targets", data.string());
  if (std::ranges::find(targets, target) == targets.end())
    return bad_input("unknown target '{}'; the targets are {}", printable(target, 60),
                     fmt::join(targets, ", "));
  Profile profile;
  profile.name = target;
  profile.folder = data / target;
  ENCFUZZ_TRY(parts, read_toml_with_includes(profile.folder / "profile.toml"));
  for (const toml::table& part : parts) ENCFUZZ_CHECK(read_part(part, profile));
  return profile;
}

Result<Table> read_target_table(const Profile& profile) {
  const std::filesystem::path errata = profile.folder / "errata.tbl";
  std::error_code error;
  return read_table(profile.folder / "table.tbl",
                    std::filesystem::exists(errata, error) ? errata : "");
}

}  // namespace encfuzz
