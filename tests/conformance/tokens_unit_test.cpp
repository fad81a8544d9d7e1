// Comparing assembly text by its tokens.
#include "conformance/observe/tokens.h"

#include "tests/support.h"

namespace encfuzz {
namespace {

TEST(Tokens, DoNotShowSpacingCaseOrBase) {
  EXPECT_TRUE(same_tokens("ldr\tx0, [x1, #16]", "LDR x0,[x1, #0x10] "));
  EXPECT_TRUE(same_tokens("fmov d0, #1.50000000", "fmov d0, #1.5e+00"));
  EXPECT_FALSE(same_tokens("add x0, x1, x12", "add x0, x1, x1"));
  EXPECT_FALSE(same_tokens("ldr r0, [r1, #-0]", "ldr r0, [r1, #0]"));
  EXPECT_FALSE(same_tokens("ldr r0, [r1, #-16]", "ldr r0, [r1, #-016]!"));
}

TEST(Tokens, FractionsMayBeRoundedButNotChanged) {
  EXPECT_TRUE(same_tokens("0.15915494", "0.15915494309189532"));
  EXPECT_TRUE(same_tokens("#0.24218750", "#2.421875e-01"));
  EXPECT_FALSE(same_tokens("#2.00000000", "#2.00000001"));
  EXPECT_FALSE(same_tokens("#2.000000e+00", "#2.000001e+00"));
  EXPECT_FALSE(same_tokens("0.5", "0.54"));
}

TEST(Tokens, ComparingOnlyWhereTextsDifferGivesWhatComparingAllDoes) {
  const std::array<std::string_view, 18> pieces = {"add", "x1",  "X1", "x10", " ",  "\t",
                                                   "#",   ",",   "-",  "+",   "16", "0x10",
                                                   "0",   "1.0", "e",  ".",   "[",  "1"};
  Random random(1);
  size_t equal = 0;
  for (int round = 0; round < 20000; ++round) {
    std::array<std::string, 2> texts;
    for (uint64_t left = random.below(14); left > 0; --left) {
      const std::string_view piece = random.pick(pieces);
      for (std::string& text : texts) text += random.one_in(12) ? random.pick(pieces) : piece;
    }
    const bool expected = std::ranges::equal(tokenise(texts[0]), tokenise(texts[1]), same_token);
    ASSERT_EQ(same_tokens(texts[0], texts[1]), expected) << texts[0] << " | " << texts[1];
    if (expected && texts[0] != texts[1]) ++equal;
  }
  EXPECT_GT(equal, 100);
}

}  // namespace
}  // namespace encfuzz
