// Reading rules, and the versions that they hold for.
#include "conformance/triage/rules.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

TEST(Rules, ARuleForAWholeKindIsRefused) {
  const Scratch scratch;
  scratch.write("rules.toml", "format = 1\n[[rule]]\nname = 'a'\nreason = 'b'\nkind = 'decode'\n");
  EXPECT_THAT(read_rules({.folder = scratch.path}).error().message,
              HasSubstr("rules.toml:3: name has a rule that would match a whole kind"));
}

Result<Rules> rules_for(const std::string& oracle) {
  const Scratch scratch;
  scratch.write("rules.toml", fmt::format("format = 1\n[[rule]]\nname = 'a'\nreason = 'b'\n"
                                          "kind = 'decode'\nopcodes = 'ADD'\noracle = {}\n",
                                          oracle));
  return read_rules({.folder = scratch.path});
}

TEST(Rules, HoldForTheVersionsThatTheyName) {
  const std::vector<std::pair<const char*, const char*>> ranges = {
      {"'capstone >=4 <6'", "4.0.2 5.0.0 5.0.9 "},
      {"'capstone >= 4, < 6'", "4.0.2 5.0.0 5.0.9 "},
      {"'capstone <=5'", "3.0.5 4.0.2 5.0.0 5.0.9 "},
      {"'capstone >5'", "6.0.0-Alpha4 10.1 "},
      {"'capstone 5'", "5.0.0 5.0.9 "},
      {"'capstone >=5.0.1 <6'", "5.0.9 "},
      {"['capstone 3', 'capstone >=10']", "3.0.5 10.1 "},
      {"'capstone-[45]'", "4.0.2 5.0.0 5.0.9 "},
      {"'capstone-*'", "3.0.5 4.0.2 5.0.0 5.0.9 6.0.0-Alpha4 10.1 "},
      {"'llvm >=4 <6'", ""}};
  for (const auto& [range, expected] : ranges) {
    const Rules rules = must(rules_for(range));
    std::string allowed;
    for (const char* version : {"3.0.5", "4.0.2", "5.0.0", "5.0.9", "6.0.0-Alpha4", "10.1"})
      if (allows(rules.rules.at(0).oracles, {"capstone", "capstone", version, ""}))
        allowed.append(version).append(" ");
    EXPECT_EQ(allowed, expected) << range;
  }
}

TEST(Rules, ABadRangeIsNamedWithItsLineAndAGoodOne) {
  for (const char* range : {"'capstone <six'", "'capstone >=4 <'", "'capstone <>5'", "'>=4'", "''",
                            "'capstone 4 or 5'", "'capstone <<6'", "'capstone <.'"}) {
    const Result<Rules> rules = rules_for(range);
    EXPECT_THAT(rules ? "" : rules.error().message,
                HasSubstr(fmt::format("rules.toml:7: oracle has {}; write an oracle and its "
                                      "versions, such as 'capstone >=4 <6'",
                                      range)));
  }
}

TEST(Rules, ADialectReplacesTheIncludedOneThatItNames) {
  const Scratch scratch;
  const auto dialect = [](const char* name) {
    return fmt::format("[[dialect]]\nname = '{}'\nreason = 'r'\nignored_words = 'w'\n", name);
  };
  scratch.write("shared.toml", "format = 1\n" + dialect("wide") + dialect("other"));
  const std::string own = "format = 1\ninclude = ['shared.toml']\n" + dialect("narrow");
  scratch.write("rules.toml", own + "replaces = 'wide'\n");
  EXPECT_THAT(must(read_rules({.folder = scratch.path})).dialects,
              testing::ElementsAre(testing::Field(&Dialect::name, "narrow"),
                                   testing::Field(&Dialect::name, "other")));
  scratch.write("rules.toml", own + "replaces = 'broad'\n");
  EXPECT_THAT(read_rules({.folder = scratch.path}).error().message,
              HasSubstr("rules.toml:3: it replaces 'broad', but no dialect after it"));
}

TEST(Rules, ABadRewriteSaysWhy) {
  EXPECT_THAT(Rewrite::parse("a -> b").error().message, HasSubstr("PATTERN => REPLACEMENT"));
  EXPECT_THAT(Rewrite::parse("(a => b").error().message, HasSubstr("bad pattern '(a'"));
}

}  // namespace
}  // namespace encfuzz
