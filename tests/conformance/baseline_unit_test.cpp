// Baseline files.
#include <fnmatch.h>

#include "conformance/triage/baseline_file.h"
#include "conformance/triage/name_patterns.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Baseline, ADamagedFileIsNamedWithItsLine) {
  const Scratch scratch;
  const auto entries = read_baseline(scratch.write(
      "b.toml", "format = 1\n[[finding]]\nid = 'a'\ntarget = 'b'\noracle = 'c'\nkind = 'odd'\n"));
  EXPECT_THAT(entries.error().message, HasSubstr("b.toml:6: kind must be one of"));
  EXPECT_THAT(read_baseline(scratch.write("c.toml", "format = 2")).error().message,
              HasSubstr("format = 1"));
}

TEST(Baseline, PatternsCoverExactlyTheChosenNames) {
  const std::vector<std::string> all = {"V_A_e32", "V_B_e32", "V_C_e32",
                                        "V_D_e32", "V_A_e64", "S_A"};
  EXPECT_THAT(abbreviate({"V_A_e32", "V_B_e32", "V_C_e32", "V_D_e32", "S_A"}, all),
              ElementsAre("S_A", "V*_e32"));
}

TEST(Baseline, AListOfPatternsMatchesWhatAnyOfThemDoes) {
  Random random(5);
  const auto word = [&] {
    std::string text(random.below(4), 'a');
    for (char& c : text) c = "ab\xe9"[random.below(3)];
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> list(random.below(6));
    for (std::string& pattern : list) pattern = word() + (random.one_in(3) ? "*" + word() : "");
    NamePatterns patterns;
    patterns.add(list);
    const std::string name = word();
    EXPECT_EQ(patterns.match(name), std::ranges::any_of(list,
                                                        [&](const std::string& pattern) {
                                                          return fnmatch(pattern.c_str(),
                                                                         name.c_str(), 0) == 0;
                                                        }))
        << name;
  }
}

}  // namespace
}  // namespace encfuzz
