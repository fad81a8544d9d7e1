// The plugin for GNU as.
#include "tables/hex.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

class Gas : public testing::Test {
 protected:
  void SetUp() override {
    if (!installation().has_oracle("gas") || !has_program("arm-linux-gnueabihf-as"))
      GTEST_SKIP() << "not checked without GNU as for Arm";
  }
};

TEST_F(Gas, AnswersEachLineOfABatchByItself) {
  Bench bench("thumb", {.oracles = {"llvm", "gas"}});
  Checker checker(bench);
  std::vector<Case> cases;
  for (const char* text :
       {"it eq", "adds r0, #1", "adds r0, q1", "bl sym", ".equ there, . + 8; b there",
        "vcvta.s32 d4, d6", "1: b 1b", "a: nop; .word 7", "nop"})
    cases.push_back({.input = {.text = text}});
  const std::vector<RoundTrip>& replies = checker.check(cases).seen.answers[1].assembled;
  EXPECT_EQ(to_hex(replies[1].bytes), "0130");
  EXPECT_TRUE(replies[2].is_refusal());
  EXPECT_NE(replies[2].message, "");
  EXPECT_TRUE(replies[3].relocated);
  EXPECT_EQ(to_hex(replies[4].bytes), "02e0");
  // Version 2.40 dies of it.
  EXPECT_FALSE(replies[5].is_valid());
  EXPECT_EQ(to_hex(replies[6].bytes), "fee7");
  EXPECT_EQ(replies[7].status, ENCFUZZ_NOT_CHECKED);
  EXPECT_EQ(to_hex(replies[8].bytes), "00bf");
}

TEST_F(Gas, IsBlamedForBytesThatAreAnotherInstruction) {
  Bench bench("thumb-m", {.oracles = {"gas"}});
  if (bench.oracles[1].version != "2.40" || !has_origin_llvm())
    GTEST_SKIP() << "not checked without the version that has the fault";
  const Report report = bench.check({.samples = 1, .only = {"MVE_VQSHRNbhu16"}});
  const auto fault = std::ranges::find_if(report.findings, [](const Finding& finding) {
    return finding.example().difference.sort == Sort::other_assembly && is_fault(finding.grade);
  });
  ASSERT_NE(fault, report.findings.end());
  EXPECT_THAT(fault->words.summary, testing::HasSubstr("(`vqrshrnb.u16 "));
  EXPECT_THAT(fault->words.suspects, testing::ElementsAre("gas"));
  EXPECT_EQ(fault->words.unproven, "");
}

TEST_F(Gas, AndLlvmAreBothSuspectedWhereOnlyOneTakesALine) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked without the version that takes it";
  const Ran ran = run("encfuzz repro arm --oracle gas --text 'bfc pc, #0, #1'");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, testing::AllOf(testing::HasSubstr("GNU as refuses `bfc pc, #0, #1`"),
                                      testing::HasSubstr("Suspect: gas, llvm")));
}

TEST_F(Gas, SaysWhichProgramItLacks) {
  const Ran ran =
      run("PATH=$(dirname \"$(command -v encfuzz)\") encfuzz check arm --only BL --oracle gas");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, testing::HasSubstr("there is no arm-linux-gnueabihf-as on the PATH"));
}

}  // namespace
}  // namespace encfuzz
