// Every shipped rule is a narrow claim that carries its own test.
#include <algorithm>
#include <map>

#include "conformance/triage/rule_matcher.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

const Rules& rules_of(const std::string& target) {
  static std::map<std::string, Rules> known;
  if (!known.contains(target))
    known[target] = must(read_rules(must(installation().profile(target))));
  return known[target];
}

// A rule in a target's own folder need not name it.
std::string target_of(const Rule& rule, const RuleInput& input) {
  return input.target.empty() ? std::filesystem::path(rule.place).parent_path().filename().string()
                              : input.target;
}

// Opens each choice of oracles once.
class RuleBench {
 public:
  explicit RuleBench(std::string target) : target_(std::move(target)) {}

  // Null if this build lacks the oracle, or has a version that the rule is not for.
  const Triaged* check(const Rule& rule, const RuleInput& input) {
    Choices choices;
    if (!input.oracle.empty()) choices.oracles = {"llvm", input.oracle};
    if (!input.witness.empty())
      choices.witnesses = {source_path("tests/fixtures/witnesses/" + input.witness)};
    if (!input.oracle.empty() && !installation().has_oracle(input.oracle)) return nullptr;
    std::unique_ptr<Opened>& opened = opened_[input.oracle + " " + input.witness];
    if (opened == nullptr) opened = std::make_unique<Opened>(target_, choices);
    bench = &opened->bench;
    if (std::ranges::none_of(bench->oracles.facts,
                             [&](const Identity& oracle) { return allows(rule.oracles, oracle); }))
      return nullptr;
    const Input given =
        input.bytes.empty() ? Input{.text = input.text} : bench->target->input_of(hex(input.bytes));
    return &opened->checker.check_afresh(given, input.row);
  }

  Bench* bench = nullptr;  // Of the last check.

 private:
  struct Opened {
    Opened(const std::string& target, const Choices& choices)
        : bench(target, choices), checker(bench) {}

    Bench bench;
    Checker checker;
  };

  std::string target_;
  std::map<std::string, std::unique_ptr<Opened>> opened_;
};

// The difference as it would be, had the oracles shown it on the batch's case.
Difference planted_on(const Observations& seen, Difference difference) {
  const Table& table = seen.target.table;
  const Setting setting = difference.input.setting;
  difference.input = seen.cases[0].input;
  difference.input.setting = setting;
  difference.row = seen.row_of(0) != kNoRow ? seen.row_of(0) : seen.cases[0].row;
  difference.opcode = difference.row == kNoRow ? "" : table.rows[difference.row].name;
  difference.expected.opcode = difference.opcode;
  const Item& item = seen.decoded(seen.oracles.reference == kNone ? 0 : seen.oracles.reference, 0);
  for (Side* side : {&difference.expected, &difference.actual})
    if (!side->text.empty()) side->text = is_decoded(item) ? item.text : difference.input.text;
  return difference;
}

// Where the near miss has no difference of the rule's kinds, the example's is planted on it.
void expect_no_match(const Rule& rule, const Bench& bench, const Triaged& near,
                     const Difference& example) {
  const Rules alone{.rules = {rule}};
  RuleMatcher matcher(bench.target->table, alone, bench.participants);
  bool has_own = false;
  for (const Difference& difference : near.comparison.differences) {
    has_own |= std::ranges::count(rule.kinds, difference.kind()) > 0;
    EXPECT_EQ(matcher.match(difference, rule.note).rule, kNone) << "it matches its near miss";
  }
  if (has_own) return;
  const Case& each = near.seen.cases[0];
  EXPECT_TRUE(near.seen.row_of(0) != kNoRow || each.row != kNoRow || !each.input.text.empty())
      << "its near miss is no instruction";
  EXPECT_EQ(matcher.match(planted_on(near.seen, example), rule.note).rule, kNone)
      << "it would match the same fault on its near miss";
}

// A feature set mostly has its parent's rules and no more.
std::vector<std::string> targets_with_rules() {
  std::vector<std::string> names = all_targets();
  std::erase_if(names, [](const std::string& name) {
    const std::string text = read_file(installation().data / name / "rules.toml").value_or("");
    return name.contains('+') && std::ranges::count(text, '"') <= 2;
  });
  return names;
}

class ShippedRules : public testing::TestWithParam<std::string> {};

TEST_P(ShippedRules, NameTheirVersionsAndMatchValues) {
  for (const Rule& rule : rules_of(GetParam()).rules) {
    SCOPED_TRACE(rule.place);
    const auto is_bounded = [](const OracleRange& range) { return !range.bounds.empty(); };
    EXPECT_FALSE(rule.oracles.empty() && rule.references.empty());
    EXPECT_TRUE(std::ranges::all_of(rule.oracles, is_bounded) &&
                std::ranges::all_of(rule.references, is_bounded));
    EXPECT_THAT(rule.details, testing::IsEmpty());
    if (!rule.example || !rule.near_miss) {
      ADD_FAILURE() << "it lacks an example or a near miss";
      continue;
    }
    const std::string target = target_of(rule, *rule.example);
    EXPECT_EQ(target_of(rule, *rule.near_miss), target);
    EXPECT_GT(std::ranges::count(rules_of(target).rules, rule.name, &Rule::name), 0);
  }
}

TEST_P(ShippedRules, OfSkewExcuseNoWrongDecodeAndNoLaterVersion) {
  for (const Rule& rule : rules_of(GetParam()).rules) {
    if (rule.grade != Grade::skew) continue;
    SCOPED_TRACE(rule.place);
    EXPECT_THAT(rule.kinds,
                testing::Each(testing::AnyOf(Kind::validity, Kind::descriptor, Kind::assemble)));
    if (std::ranges::count(rule.kinds, Kind::assemble) > 0) {
      EXPECT_THAT(rule.shapes, testing::ElementsAre("refuses a line that is accepted"));
      EXPECT_FALSE(allows(rule.oracles, {"gas", "gas", "2.41", ""}));
    }
    if (std::ranges::count(rule.kinds, Kind::validity) == 0 ||
        !allows(rule.shapes, "refuses an instruction"))
      continue;
    // One that decodes some cases of a row has that instruction, unless their bits are the
    // extension.
    EXPECT_TRUE(rule.every_encoding || !rule.patterns.empty() || !rule.encodings.empty() ||
                !rule.expected_texts.empty());
    EXPECT_FALSE(allows(rule.oracles, {"capstone", "capstone", "6.0.0", ""}));
  }
}

TEST_P(ShippedRules, MatchTheirExampleAndNotTheirNearMiss) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked: the examples are of the tables' LLVM";
  const Rules& rules = rules_of(GetParam());
  RuleBench benches(GetParam());
  std::string unchecked;
  for (uint32_t id = 0; id < rules.rules.size(); ++id) {
    const Rule& rule = rules.rules[id];
    if (!rule.example || !rule.near_miss || target_of(rule, *rule.example) != GetParam()) continue;
    SCOPED_TRACE(rule.place + ": " + rule.name);
    const Triaged* batch = benches.check(rule, *rule.example);
    if (batch == nullptr) {
      unchecked += " " + rule.place;
      continue;
    }
    const auto match = std::ranges::find(batch->judgements, id, &Judgement::rule);
    if (match == batch->judgements.end()) {
      ADD_FAILURE() << "it is not the first to match its example";
      continue;
    }
    const Difference example = (*batch)[match - batch->judgements.begin()];
    RuleInput near = *rule.near_miss;
    near.oracle = rule.example->oracle;
    near.witness = rule.example->witness;
    const Triaged* near_batch = benches.check(rule, near);
    expect_no_match(rule, *benches.bench, *near_batch, example);
  }
  if (!unchecked.empty()) GTEST_SKIP() << "not checked, for want of their oracle:" << unchecked;
}

INSTANTIATE_TEST_SUITE_P(Targets, ShippedRules, testing::ValuesIn(targets_with_rules()), test_name);

}  // namespace
}  // namespace encfuzz
