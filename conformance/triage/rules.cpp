#include "conformance/triage/rules.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <sstream>

#include "tables/io/file.h"
#include "tables/io/toml_file.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

template <typename Choice, size_t N>
void get_choices(TomlKeys& keys, std::string_view key, const std::array<std::string_view, N>& names,
                 std::vector<Choice>& choices) {
  std::vector<std::string> words;
  keys.get(key, words);
  for (const std::string& word : words) {
    const auto choice = named<Choice>(names, word);
    if (choice) choices.push_back(*choice);
    if (!choice) keys.fail(key, fmt::format("must be among {}", fmt::join(names, ", ")));
  }
}

template <typename Choice, size_t N>
void get_choice(TomlKeys& keys, std::string_view key, const std::array<std::string_view, N>& names,
                std::optional<Choice>& choice) {
  std::string word;
  keys.get(key, word);
  choice = named<Choice>(names, word);
  if (!choice && !word.empty())
    keys.fail(key, fmt::format("must be one of {}", fmt::join(names, ", ")));
}

// `Parsed::parse` reads each of the key's strings.
template <typename Parsed>
void get_parsed(TomlKeys& keys, std::string_view key, std::vector<Parsed>& values) {
  std::vector<std::string> texts;
  keys.get(key, texts);
  for (const std::string& text : texts) {
    const Result<Parsed> value = Parsed::parse(text);
    if (value) values.push_back(*value);
    if (!value) keys.fail(key, value.error().message);
  }
}

template <typename Entry>
void get_head(TomlKeys& keys, Entry& entry, std::string& reason) {
  keys.require("name");
  keys.require("reason");
  keys.get("name", entry.name);
  keys.get("reason", reason);
  get_parsed(keys, "oracle", entry.oracles);
  keys.get("opcodes", entry.opcodes);
}

Result<Dialect> read_dialect(const toml::table& table) {
  Dialect dialect;
  TomlKeys keys(table);
  std::string reason;
  get_head(keys, dialect, reason);
  keys.get("replaces", dialect.replaces);
  keys.get("words", dialect.words);
  keys.get("registers", dialect.registers);
  keys.get("wrap_bits", dialect.wrap_bits, 1, 64);
  keys.get("target_offset", dialect.target_offset, -64, 64);
  keys.get("target_from_end", dialect.target_from_end);
  keys.get("ignored_words", dialect.ignored_words);
  keys.get("address_sums", dialect.address_sums);
  keys.get("zero_registers", dialect.zero_registers);
  keys.get("except_opcodes", dialect.exceptions);
  get_parsed(keys, "rewrite", dialect.rewrites);
  keys.get("ignored_registers", dialect.ignored_registers);
  keys.get("implied_writes", dialect.implied_writes);
  keys.get("register_lists", dialect.register_lists);
  keys.get("absolute_targets", dialect.absolute_targets);
  keys.get("detail_names", dialect.detail_names);
  keys.get("sizes", dialect.sizes);
  ENCFUZZ_CHECK(keys.finish());
  return dialect;
}

// Hex alone, or a table.
Result<> read_input(TomlKeys& rule_keys, const toml::table& rule, std::string_view key,
                    std::optional<RuleInput>& input) {
  if (!rule.contains(key)) return {};
  input.emplace();
  if (!rule[key].is_table()) {
    rule_keys.get(key, input->bytes);
    return {};
  }
  TomlKeys keys(*rule_keys.table(key));
  keys.get("target", input->target);
  keys.get("oracle", input->oracle);
  keys.get("witness", input->witness);
  keys.get("row", input->row);
  keys.get("bytes", input->bytes);
  keys.get("text", input->text);
  return keys.finish();
}

Result<Rule> read_rule(const toml::table& table, const Units& units) {
  Rule rule{.place = place_of(table)};
  TomlKeys keys(table);
  get_head(keys, rule, rule.reason);
  keys.require("kind");
  get_choices(keys, "kind", kKindNames, rule.kinds);
  get_choices(keys, "aspect", kAspectNames, rule.aspects);
  get_choices(keys, "relation", kRelationNames, rule.relations);
  get_parsed(keys, "reference", rule.references);
  keys.get("stage", rule.stages);
  keys.get("except_opcodes", rule.except_opcodes);
  keys.get("in_block", rule.in_block);
  keys.get("every_encoding", rule.every_encoding);
  keys.get("side_effects", rule.side_effects);
  bool narrow = !rule.opcodes.empty() || rule.side_effects;
  for (const auto& [key, globs] : {std::pair{"operand", &rule.operands},
                                   {"shape", &rule.shapes},
                                   {"features", &rule.features},
                                   {"text", &rule.texts},
                                   {"detail", &rule.details},
                                   {"encoding", &rule.encodings},
                                   {"expected", &rule.expected},
                                   {"actual", &rule.actual},
                                   {"expected_text", &rule.expected_texts},
                                   {"actual_text", &rule.actual_texts},
                                   {"actual_opcode", &rule.actual_opcodes},
                                   {"actual_bytes", &rule.actual_bytes},
                                   {"message", &rule.messages}}) {
    keys.get(key, *globs);
    narrow |= !globs->empty();
  }
  get_choice(keys, "grade", kGradeNames, rule.grade);
  get_choice(keys, "note", kGradeNames, rule.note);
  if (rule.note && (is_fault(*rule.note) || !rule.grade || !is_fault(*rule.grade)))
    keys.fail("note", "must be a category, and the rule's grade a severity");
  get_choice(keys, "suspect", kBlameNames, rule.blame);

  std::vector<std::string> patterns;
  keys.get("bits", patterns);
  for (const std::string& text : patterns) {
    const auto pattern = BitPattern::parse(text, units);
    if (pattern) rule.patterns.push_back(*pattern);
    if (!pattern) keys.fail("bits", "must spell whole units with 0, 1 and . for any bit");
  }
  if (!narrow && rule.patterns.empty())
    keys.fail("name",
              "has a rule that would match a whole kind; narrow it by opcodes, features, "
              "bits, a text or a value");
  ENCFUZZ_CHECK(read_input(keys, table, "example", rule.example));
  ENCFUZZ_CHECK(read_input(keys, table, "near_miss", rule.near_miss));
  ENCFUZZ_CHECK(keys.finish());
  return rule;
}

// A rule's reason and its tests change no finding.
uint64_t fingerprint_with(uint64_t before, toml::table part) {
  for (const char* list : {"dialect", "rule"})
    if (toml::array* entries = part[list].as_array())
      for (toml::node& entry : *entries)
        for (const char* key : {"reason", "example", "near_miss"}) entry.as_table()->erase(key);
  std::ostringstream text;
  text << before << part;
  return stable_hash(text.str());
}

}  // namespace

Result<Rules> read_rules(const Profile& profile, std::span<const std::string> own) {
  std::vector<std::filesystem::path> paths(own.begin(), own.end());
  if (!profile.folder.empty() && path_exists(profile.folder / "rules.toml"))
    paths.push_back(profile.folder / "rules.toml");
  std::vector<toml::table> parts;
  for (size_t at = 0; at < paths.size(); ++at) {
    ENCFUZZ_TRY(more, read_toml_with_includes(paths[at], at < own.size()));
    // A file's own rules come before those that it includes.
    std::ranges::move(std::views::reverse(more), std::back_inserter(parts));
  }
  Rules rules;
  std::map<std::string, std::string> unmet;  // Dialects to be replaced, and where that is said.
  for (const toml::table& part : parts) {
    TomlKeys keys(part);
    keys.get("conditions", rules.conditions);
    for (const toml::table* table : keys.tables("dialect")) {
      ENCFUZZ_TRY(dialect, read_dialect(*table));
      if (unmet.erase(dialect.name) > 0) continue;
      if (!dialect.replaces.empty()) unmet.emplace(dialect.replaces, place_of(*table));
      rules.dialects.push_back(std::move(dialect));
    }
    for (const toml::table* table : keys.tables("rule")) {
      ENCFUZZ_TRY(rule, read_rule(*table, profile.units));
      rules.rules.push_back(std::move(rule));
    }
    ENCFUZZ_CHECK(keys.finish());
    // A file with no rules yet must not make the shipped baselines look outdated.
    if (!part.empty() || part.source().path == nullptr ||
        std::ranges::count(own, *part.source().path) == 0)
      rules.fingerprint = fingerprint_with(rules.fingerprint, part);
  }
  if (!unmet.empty())
    return bad_input("{}: it replaces '{}', but no dialect after it has that name",
                     unmet.begin()->second, printable(unmet.begin()->first, 80));
  return rules;
}

}  // namespace encfuzz
