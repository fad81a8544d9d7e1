// The plugin for objdump's disassemblers.
#include "conformance/run/checker.h"
#include "oracle/item.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

class Binutils : public testing::Test {
 protected:
  void SetUp() override {
    if (!installation().has_oracle("binutils"))
      GTEST_SKIP() << "not checked without binutils-multiarch-dev";
  }
};

// Each input's status and text, decoded in one batch.
std::vector<std::string> decode_all(const std::string& target,
                                    const std::vector<std::string>& inputs) {
  Bench bench(target, {.oracles = {"binutils"}});
  std::vector<Case> cases;
  cases.reserve(inputs.size());
  for (const std::string& digits : inputs)
    cases.push_back({.input = bench.target->input_of(hex(digits))});
  Checker checker(bench);
  const Observations& batch = checker.check(cases).seen;
  std::vector<std::string> views;
  views.reserve(cases.size());
  for (size_t i = 0; i < cases.size(); ++i)
    views.push_back(
        fmt::format("{}: {}", kStatusNames[batch.decoded(0, i).status], batch.decoded(0, i).text));
  return views;
}

TEST_F(Binutils, TellsItsVerdictsByItsText) {
  EXPECT_THAT(decode_all("arm", {"0100a0e3", "f000f0e6", "910f0fe0", "0000"}),
              testing::ElementsAre("valid: mov\tr0, #1",
                                   "refused: ", "soft failure: mul\tpc, r1, pc", "refused: "));
  EXPECT_THAT(
      decode_all("riscv64", {"57000002", "e30eb5fe", "0b000000"}),
      testing::ElementsAre("valid: vadd.vv\tv0,v0,v0", "valid: beq\ta0,a1,-4", "refused: "));
}

TEST_F(Binutils, KeepsNoBlockOpenBetweenCases) {
  EXPECT_THAT(decode_all("thumb", {"1fbf0844", "0844", "1fbf", "0844"}),
              testing::ElementsAre("valid: addne\tr0, r1", "valid: add\tr0, r1", testing::_,
                                   "valid: add\tr0, r1"));
  EXPECT_THAT(decode_all("thumb-m", {"31fe4d2f", "22ef4408", "71fe4d0f22ef4408", "22ef4408"}),
              testing::ElementsAre(testing::HasSubstr("vpsttt"), "valid: vadd.i32\tq0, q1, q2",
                                   "valid: vaddt.i32\tq0, q1, q2", "valid: vadd.i32\tq0, q1, q2"));
}

TEST_F(Binutils, KeepsNoItBlockOpenForALaterSequence) {
  Bench bench("thumb", {.oracles = {"llvm", "binutils"}});
  Checker checker(bench);
  const std::vector<Case> cases = {
      {.input = {.bytes = hex("1fbf")}},
      {.input = {.bytes = hex("0844"), .setting = {.before = hex("0844")}}}};
  const Observations& seen = checker.check(cases).seen;
  ASSERT_EQ(seen.trials.back().index, 1);
  EXPECT_STREQ(seen.answers[1].tried.back().item->text, "add\tr0, r1");
}

TEST_F(Binutils, ObjectsToAListThatLlvmAndCapstoneAgreeOn) {
  Bench bench("thumb", {.oracles = {"llvm", "capstone", "binutils"}});
  Checker checker(bench);
  const Triaged& batch = checker.check_afresh({.bytes = hex("bfff8dfa")});
  // The check of register lists needs no second decoder, and is not among these.
  std::vector<size_t> objections;
  for (size_t at = 0; at < batch.size(); ++at)
    if (is_fault(batch.judgements[at].grade) && is_between_decodes(batch[at].sort))
      objections.push_back(at);
  ASSERT_EQ(objections.size(), 1);
  const Difference& objection = batch[objections[0]];
  EXPECT_EQ(bench.oracles[objection.oracle].label, "binutils");
  EXPECT_THAT(objection.actual.text, testing::HasSubstr("overflow reg d33"));
  EXPECT_EQ(bench.oracles[batch.judgements[objections[0]].owner].label, "llvm");
}

TEST_F(Binutils, HasNoNewFaultOnAQuarterOfTheRows) {
  for (const char* target : {"riscv64", "thumb-m", "arm"}) {
    Bench bench(target, {.oracles = {"llvm", "binutils"}});
    if (bench.oracles.facts[1].version != "2.40" || !has_origin_llvm())
      GTEST_SKIP() << "not checked against baselines, which are for other oracle versions";
    bench.load_baseline();
    const Report report = bench.check({.samples = 0, .shard = {0, 4}});
    for (const Finding& finding : report.findings)
      EXPECT_TRUE(finding.known || !is_fault(finding.grade) ||
                  !finding.reaches.contains("binutils-2"))
          << target << ": " << finding.words.summary;
  }
}

}  // namespace
}  // namespace encfuzz
