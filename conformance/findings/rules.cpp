#include "conformance/findings/rules.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "tables/random.h"
#include "tables/text.h"
#include "tables/toml_file.h"

namespace encfuzz {
namespace {

constexpr std::array<std::string_view, 4> kBlameNames = {"oracle", "reference", "table", "both"};

template <typename Choice, size_t N>
void get_choice(TomlKeys& keys, std::string_view key, const std::array<std::string_view, N>& names,
                std::optional<Choice>& choice) {
  std::string name;
  keys.get(key, name);
  if (const auto* found = std::ranges::find(names, name); found != names.end()) {
    choice = static_cast<Choice>(found - names.begin());
  } else if (!name.empty()) {
    keys.fail(key, fmt::format("must be one of {}", fmt::join(names, ", ")));
  }
}

void get_head(TomlKeys& keys, RuleHead& head) {
  keys.require("name");
  keys.require("reason");
  keys.get("name", head.name);
  keys.get("reason", head.reason);
  keys.get("oracle", head.oracles);
  keys.get("opcodes", head.opcodes);
}

std::optional<BitPattern> parse_pattern(std::string text, const Units& units) {
  std::erase(text, ' ');
  if (text.empty() || text.size() % (size_t{8} * units.size) != 0 ||
      text.size() > size_t{8} * kMaxBytes || text.find_first_not_of("01.") != std::string::npos)
    return std::nullopt;
  BitPattern pattern;
  pattern.size = text.size() / 8;
  for (unsigned bit = 0; bit < text.size(); ++bit) {
    const char c = text[text.size() - 1 - bit];
    if (c != '.') pattern.mask.set(units.place(bit, pattern.size));
    if (c == '1') pattern.value.set(units.place(bit, pattern.size));
  }
  return pattern;
}

Result<Dialect> read_dialect(const toml::table& table) {
  Dialect dialect;
  TomlKeys keys(table);
  get_head(keys, dialect);
  keys.get("words", dialect.words);
  keys.get("registers", dialect.registers);
  keys.get("wrap_bits", dialect.wrap_bits, 1, 64);
  keys.get("target_offset", dialect.target_offset, -64, 64);
  keys.get("target_from_end", dialect.target_from_end);
  keys.get("ignored_words", dialect.ignored_words);
  keys.get("address_sums", dialect.address_sums);
  keys.get("zero_registers", dialect.zero_registers);
  keys.get("except_opcodes", dialect.exceptions);
  std::vector<std::string> rewrites;
  keys.get("rewrite", rewrites);
  for (const std::string& text : rewrites) {
    const Result<Rewrite> rewrite = Rewrite::parse(text);
    if (rewrite) dialect.rewrites.push_back(*rewrite);
    if (!rewrite) keys.fail("rewrite", rewrite.error().message);
  }
  keys.get("ignored_registers", dialect.ignored_registers);
  ENCFUZZ_CHECK(keys.finish());
  return dialect;
}

Result<Rule> read_rule(const toml::table& table, const Units& units) {
  Rule rule;
  TomlKeys keys(table);
  get_head(keys, rule);
  keys.require("kind");
  keys.get("kind", rule.kinds);
  keys.get("stage", rule.stages);
  keys.get("operand", rule.operands);
  keys.get("shape", rule.shapes);
  keys.get("features", rule.features);
  keys.get("text", rule.texts);
  keys.get("detail", rule.details);
  keys.get("encoding", rule.encodings);
  keys.get("in_block", rule.in_block);
  get_choice(keys, "grade", kGradeNames, rule.grade);
  get_choice(keys, "suspect", kBlameNames, rule.blame);
  for (const std::string& kind : rule.kinds)
    if (std::ranges::find(kKindNames, kind) == kKindNames.end())
      keys.fail("kind", fmt::format("must be among {}", fmt::join(kKindNames, ", ")));
  std::vector<std::string> patterns;
  keys.get("bits", patterns);
  for (const std::string& text : patterns) {
    const auto pattern = parse_pattern(text, units);
    if (pattern) rule.patterns.push_back(*pattern);
    if (!pattern) keys.fail("bits", "must spell whole units with 0, 1 and . for any bit");
  }
  if (rule.opcodes.empty() && rule.operands.empty() && rule.shapes.empty() && rule.texts.empty() &&
      rule.features.empty() && rule.patterns.empty() && rule.details.empty() &&
      rule.encodings.empty())
    keys.fail("name",
              "has a rule that would match a whole kind; narrow it by opcodes, operand, "
              "shape, features, text, detail, bits or encoding");
  ENCFUZZ_CHECK(keys.finish());
  return rule;
}

}  // namespace

bool allows(const Globs& globs, const std::string& text) {
  return globs.empty() || matches_any_glob(globs, text);
}

Result<Rules> read_rules(const Profile& profile) {
  Rules rules;
  const std::filesystem::path path = profile.folder / "rules.toml";
  if (std::error_code error; !std::filesystem::exists(path, error)) return rules;
  ENCFUZZ_TRY(parts, read_toml_with_includes(path));
  // A target's own rules come before those that it includes.
  std::ranges::reverse(parts);
  for (const toml::table& part : parts) {
    std::ostringstream text;
    text << rules.fingerprint << part;
    rules.fingerprint = stable_hash(text.str());
    TomlKeys keys(part);
    keys.get("conditions", rules.conditions);
    for (const toml::table* table : keys.tables("dialect")) {
      ENCFUZZ_TRY(dialect, read_dialect(*table));
      rules.dialects.push_back(std::move(dialect));
    }
    for (const toml::table* table : keys.tables("rule")) {
      ENCFUZZ_TRY(rule, read_rule(*table, profile.units));
      rules.rules.push_back(std::move(rule));
    }
    ENCFUZZ_CHECK(keys.finish());
  }
  return rules;
}

}  // namespace encfuzz
