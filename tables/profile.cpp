#include "tables/profile.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "tables/format/compiled_table.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/spelling.h"
#include "tables/io/text.h"
#include "tables/io/toml_file.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

constexpr int64_t kMaxSamples = int64_t{1} << 32;
constexpr std::array<std::string_view, 7> kGenerations = {"evergreen", "gfx7",  "gfx8", "gfx9",
                                                          "gfx10",     "gfx11", "gfx12"};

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

Result<> read_elf_keys(const toml::table& table, Profile::Elf& elf) {
  TomlKeys keys(table);
  keys.get("machines", elf.machines);
  keys.get("bits", elf.bits, 32, 64);
  keys.get("code_symbol", elf.code_symbol);
  return keys.finish();
}

Result<> read_syntaxes(const toml::table& table, std::vector<Profile::Syntax>& syntaxes) {
  TomlKeys names(table);
  for (const auto& [name, unused] : table) {
    auto syntax = std::ranges::find(syntaxes, name.str(), &Profile::Syntax::name);
    if (syntax == syntaxes.end()) syntax = syntaxes.insert(syntax, {std::string(name.str()), {}});
    if (const toml::table* oracles = names.table(name))
      ENCFUZZ_CHECK(read_oracle_options(*oracles, syntax->options));
  }
  return names.finish();
}

Result<> read_relative(const toml::table& table, Profile::Relative& relative) {
  TomlKeys keys(table);
  keys.get("opcodes", relative.opcodes);
  keys.get("encoding", relative.encodings);
  keys.get("scale", relative.scale, 1, INT32_MAX);
  keys.get("offset", relative.offset, -64, 64);
  keys.get("from_end", relative.from_end);
  keys.get("align", relative.align, 1, INT32_MAX);
  keys.get("target_bits", relative.target_bits, 1, 64);
  keys.get("known_bits", relative.known_bits, 1, 64);
  keys.get("signed_bits", relative.signed_bits, 1, 64);
  keys.get("in_address", relative.in_address);
  return keys.finish();
}

Result<> read_apart(const toml::table& table, Profile::Apart& apart) {
  TomlKeys keys(table);
  for (const char* key : {"opcodes", "operands", "reason"}) keys.require(key);
  keys.get("opcodes", apart.opcodes);
  keys.get("except_opcodes", apart.except_opcodes);
  keys.get("operands", apart.operands);
  keys.get("registers", apart.registers, 1, 64);
  keys.get("modulo", apart.modulo, 1, 64);
  keys.get("onwards", apart.onwards);
  keys.get("reason", apart.reason);
  if (apart.operands.size() != 2 || std::ranges::count(apart.operands, 0) > 0)
    keys.fail("operands", "takes two places, counted from 1 or back from -1");
  return keys.finish();
}

Result<> read_siblings(const toml::table& table, Profile::Siblings& siblings) {
  TomlKeys keys(table);
  for (const char* key : {"name", "differ_in"}) keys.require(key);
  keys.get("name", siblings.name);
  keys.get("opcodes", siblings.opcodes);
  keys.get("except_opcodes", siblings.except_opcodes);
  keys.get("differ_in", siblings.differ_in);
  keys.get("agree_on", siblings.agree_on);
  keys.get("except_registers", siblings.except_registers);
  for (const std::string& aspect : siblings.agree_on)
    if (aspect != "memory" && aspect != "registers" && aspect != "ties" && aspect != "flow")
      keys.fail("agree_on", "takes memory, registers, ties and flow");
  return keys.finish();
}

Result<> read_assembly(const toml::table& table, Profile::Assembly& assembly) {
  TomlKeys keys(table);
  keys.get("comment", assembly.comment);
  if (assembly.comment.empty()) keys.fail("comment", "is empty");
  keys.get("lines", assembly.lines, 1, 1 << 20);
  for (const toml::table* entry : keys.tables("label"))
    ENCFUZZ_CHECK(read_relative(*entry, assembly.labels.emplace_back()));
  for (const toml::table* entry : keys.tables("apart"))
    ENCFUZZ_CHECK(read_apart(*entry, assembly.aparts.emplace_back()));
  std::vector<std::string> lists;
  keys.get("synonyms", lists);
  for (const std::string& list : lists) {
    const auto [globs, names] = list.contains(':')
                                    ? cut(list, ":")
                                    : std::pair<std::string_view, std::string_view>{"", list};
    Profile::Synonyms& synonyms = assembly.synonyms.emplace_back();
    for (const std::string_view glob : split(globs, " ")) synonyms.opcodes.emplace_back(glob);
    for (const std::string_view name : split(names, " "))
      synonyms.mnemonics.push_back(lower_case(name));
    if (synonyms.mnemonics.size() < 2)
      keys.fail("synonyms", "has a list of fewer than two mnemonics");
  }
  std::map<std::string, std::string, std::less<>> prefixes;
  keys.get("prefixes", prefixes);
  for (const auto& [word, hex] : prefixes) {
    const Encoding bytes = parse_hex(hex, {}).value_or(Encoding{});
    if (bytes.size == 0) keys.fail("prefixes", "must give each word its bytes in hex");
    assembly.prefixes[lower_case(word)] = bytes;
  }
  return keys.finish();
}

Result<> read_extension(const toml::table& table, Profile::Extension& extension) {
  TomlKeys keys(table);
  keys.require("name");
  keys.get("name", extension.name);
  keys.get("opcodes", extension.opcodes);
  keys.get("encoding", extension.encodings);
  return keys.finish();
}

Result<> read_budget(const toml::table& table, Profile::Budget& budget) {
  TomlKeys keys(table);
  for (const char* key : {"opcodes", "samples", "assembled"}) keys.require(key);
  keys.get("opcodes", budget.opcodes);
  keys.get("samples", budget.samples, 0, kMaxSamples);
  keys.get("assembled", budget.assembled, 0, kMaxSamples);
  return keys.finish();
}

Result<> read_part(const toml::table& table, Profile& profile) {
  TomlKeys keys(table);
  keys.get("description", profile.description);
  keys.get("family", profile.family);
  keys.get("table_base", profile.table_base);
  keys.get("packet_joint", profile.packet_joint, 0, INT64_MAX);
  keys.get("edition", profile.edition, 1, UINT8_MAX);
  keys.get("edition_features", profile.edition_features);
  keys.get("generation", profile.generation);
  if (!profile.generation.empty() && std::ranges::count(kGenerations, profile.generation) == 0)
    keys.fail("generation", fmt::format("must be one of {}", fmt::join(kGenerations, ", ")));
  std::vector<std::string> aliases;  // Only checked: list_aliases reads them.
  keys.get("aliases", aliases);
  keys.get("max_length", profile.max_length, 1, kMaxLayoutBytes);
  keys.get("word_size", profile.word_size, 1, 8);
  keys.get("samples", profile.samples, 0, kMaxSamples);
  keys.get("assembled", profile.assembled, 0, kMaxSamples);
  keys.get("fixed_samples", profile.fixed_samples, 0, kMaxSamples);
  keys.get("executed", profile.executed, 0, kMaxSamples);
  keys.get("variations", profile.variations, 0, kMaxSamples);
  keys.get("block_opcodes", profile.block_opcodes);
  keys.get("register_suffixes", profile.register_suffixes);
  keys.get("opcode_suffixes", profile.opcode_suffixes);
  keys.get("generations", profile.generations);
  for (const toml::table* entry : keys.tables("siblings"))
    ENCFUZZ_CHECK(read_siblings(*entry, profile.siblings.emplace_back()));
  keys.get("named_numbers", profile.named_numbers);
  keys.get("fixed_features", profile.fixed_features);
  keys.get("predicates", profile.predicates);
  keys.get("operand_examples", profile.operand_examples);
  if (const toml::table* selection = keys.table("selection"))
    ENCFUZZ_CHECK(read_selection(*selection, profile.selection));
  if (const toml::table* units = keys.table("units"))
    ENCFUZZ_CHECK(read_units(*units, profile.units));
  if (const toml::table* elf = keys.table("elf")) ENCFUZZ_CHECK(read_elf_keys(*elf, profile.elf));
  if (const toml::table* oracles = keys.table("oracle"))
    ENCFUZZ_CHECK(read_oracle_options(*oracles, profile.oracle_options));

  keys.get("syntax", profile.syntax);
  if (const toml::table* syntaxes = keys.table("syntaxes"))
    ENCFUZZ_CHECK(read_syntaxes(*syntaxes, profile.syntaxes));
  keys.get("address_bits", profile.address_bits, 16, 64);
  std::string features;
  keys.get("more_features", features);
  profile.add_features(features);
  std::vector<std::string> only;
  keys.get("only_oracles", only);
  std::erase_if(profile.oracle_options, [&](const auto& option) {
    return !only.empty() &&
           std::ranges::count(only, cut(cut(option.first, ".").first, "-").first) == 0;
  });
  for (const toml::table* entry : keys.tables("relative"))
    ENCFUZZ_CHECK(read_relative(*entry, profile.relatives.emplace_back()));
  keys.get("flag_names", profile.flag_names);
  if (const toml::table* assembly = keys.table("assembly"))
    ENCFUZZ_CHECK(read_assembly(*assembly, profile.assembly));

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
  for (const toml::table* entry : keys.tables("extension"))
    ENCFUZZ_CHECK(read_extension(*entry, profile.extensions.emplace_back()));
  for (const toml::table* entry : keys.tables("budget"))
    ENCFUZZ_CHECK(read_budget(*entry, profile.budgets.emplace_back()));
  return keys.finish();
}

std::unexpected<Error> unknown_target(const std::filesystem::path& data, std::string_view name) {
  std::vector<std::string> targets = list_targets(data);
  if (targets.empty()) return bad_setup("{}: holds no targets", data.string());
  std::vector<std::string> names = targets;
  for (const std::string& target : targets)
    std::ranges::copy(list_aliases(data, target), std::back_inserter(names));
  std::erase_if(targets,
                [&](const std::string& each) { return each.contains('+') && !name.contains('+'); });
  return bad_input("unknown target '{}'{}; the targets are {}", printable(name, 60),
                   did_you_mean(name, names), fmt::join(targets, ", "));
}

}  // namespace

const std::string& Profile::option(const std::string& key) const {
  static const std::string none;
  const auto found = oracle_options.find(key);
  return found == oracle_options.end() ? none : found->second;
}

void Profile::add_features(const std::string& features) {
  if (features.empty()) return;
  oracle_options.try_emplace("llvm.features");
  for (auto& [key, value] : oracle_options)
    if (matches_glob("llvm*.features", key)) value += (value.empty() ? "" : ",") + features;
}

size_t Profile::find_syntax(std::string_view wanted) const {
  const auto found = std::ranges::find(syntaxes, wanted, &Syntax::name);
  return found == syntaxes.end() ? kNone : found - syntaxes.begin();
}

Profile Profile::in_syntax(std::string_view wanted) const {
  Profile other = *this;
  if (const size_t at = find_syntax(wanted); at != kNone)
    for (const auto& [key, value] : syntaxes[at].options) other.oracle_options[key] = value;
  return other;
}

bool Profile::configures(std::string_view oracle) const {
  return std::ranges::any_of(
      oracle_options, [&](const auto& option) { return cut(option.first, ".").first == oracle; });
}

std::vector<std::string> list_targets(const std::filesystem::path& data) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(data, error))
    if (path_exists(entry.path() / "profile.toml")) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> list_feature_sets(const std::filesystem::path& data,
                                           const std::string& target) {
  std::vector<std::string> names = list_targets(data);
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(target + "+"); });
  return names;
}

std::vector<std::string> list_aliases(const std::filesystem::path& data,
                                      const std::string& target) {
  std::vector<std::string> aliases;
  if (const auto table = read_toml(data / target / "profile.toml"))
    TomlKeys(*table).get("aliases", aliases);
  return aliases;
}

std::optional<std::string> find_target(const std::filesystem::path& data, std::string_view name) {
  const std::vector<std::string> targets = list_targets(data);
  if (std::ranges::count(targets, name) > 0) return std::string(name);
  const auto is_meant = [lowered = lower_case(name)](const std::string& each) {
    return lower_case(each) == lowered;
  };
  auto found = std::ranges::find_if(targets, is_meant);
  if (found == targets.end())
    found = std::ranges::find_if(targets, [&](const std::string& target) {
      return std::ranges::any_of(list_aliases(data, target), is_meant);
    });
  return found == targets.end() ? std::nullopt : std::optional(*found);
}

Result<Profile> read_profile(const std::filesystem::path& data, std::string_view target) {
  const std::optional<std::string> name = find_target(data, target);
  if (!name) return unknown_target(data, target);
  Profile profile;
  profile.name = *name;
  profile.folder = data / *name;
  ENCFUZZ_TRY(parts, read_toml_with_includes(profile.folder / "profile.toml"));
  for (const toml::table& part : parts) ENCFUZZ_CHECK(read_part(part, profile));
  if (!profile.parent().empty()) profile.table_base = profile.parent();
  if (profile.family.empty()) profile.family = profile.parent();
  return profile;
}

Result<Table> read_target_table(const Profile& profile) {
  const std::filesystem::path table = profile.folder / "table.tbl";
  const std::filesystem::path errata = profile.folder / "errata.tbl";
  return compiled_table(profile.compiled.empty() ? "" : profile.compiled / profile.name, table,
                        [&](const FileNotice& depends_on) {
                          depends_on(table);
                          depends_on(errata);
                          return read_table(table, path_exists(errata) ? errata : "", depends_on);
                        });
}

}  // namespace encfuzz
