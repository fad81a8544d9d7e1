#include "conformance/compare/text_changes.h"

#include "tables/random.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;

std::vector<std::string> pieces_between(std::string_view before, std::string_view after) {
  std::vector<std::string> pieces;
  for (const Change& change : changes_between(before, after))
    pieces.push_back(fmt::format("{} {}>{}", facts_of(change.turn).name, change.from, change.to));
  return pieces;
}

TEST(TextChanges, ANewSpellingOfOneOperandHidesNoWrongValueOfAnother) {
  EXPECT_THAT(pieces_between("ldr r13, [r1, #4]", "ldr sp, [r2, #0x4]"),
              ElementsAre("name r13>sp", "register r1>r2"));
  EXPECT_THAT(pieces_between("add r0, r1, 4", "add %r0, %r1, 5"),
              ElementsAre("tokens >%", "number 4>5"));
  EXPECT_THAT(pieces_between("vmov.i32 d0, 4", "vmov.u32 d0, 8"),
              ElementsAre("mnemonic vmov.i32>vmov.u32", "number 4>8"));
}

TEST(TextChanges, AnAliasAnOrderAndAFormatAreOneEach) {
  EXPECT_THAT(pieces_between("orr x0, xzr, x1", "mov x0, x1"), ElementsAre("mnemonic orr>mov"));
  EXPECT_THAT(pieces_between("sub a0, a1, a2", "sub a0, a2, a1"),
              ElementsAre("order a0, a1, a2>a0, a2, a1"));
  EXPECT_THAT(pieces_between("li a0, 16", "LI\tA0,0x10"),
              ElementsAre("format li a0, 16>LI\tA0,0x10"));
  EXPECT_THAT(pieces_between("ldr r0, [r1]!", "ldr r0, [r1]"), ElementsAre("tokens !>"));
}

TEST(TextChanges, AnyTwoTextsHaveOneExactlyIfTheyDiffer) {
  Random random(17);
  const auto draw = [&] {
    std::string text(random.below(7), ' ');
    for (char& c : text) c = std::string_view("aA01x,-# ").at(random.below(9));
    return text;
  };
  for (int round = 0; round < 20000; ++round) {
    const std::string before = draw();
    const std::string after = draw();
    ASSERT_EQ(changes_between(before, after).empty(), before == after) << before << " | " << after;
  }
}

}  // namespace
}  // namespace encfuzz
