// A plugin in its worker: no crash, hang or state reaches another case.
#include "conformance/report/finding_json.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// addi x0, x0, N.
Encoding addi(uint32_t immediate) { return Encoding::of(Word{{0x13 | (immediate << 20)}}, 4); }

TEST(Isolation, AFailureCostsExactlyItsInput) {
  const Planted planted(
      "ffffffff 00100013 crash;ffffffff 00200013 abort;ffffffff 00500013 exit;"
      "ffffffff 00700013 hang;ffffffff 00800013 nonsense;ffffffff 0ff00013 silence");
  Installation impatient = installation();
  impatient.isolation.hang_after = std::chrono::seconds(1);
  Bench bench("riscv64", {.oracles = {planted_plugin("llvm")}}, 1, impatient);
  std::vector<Case> cases;
  cases.reserve(256);
  for (uint32_t immediate = 0; immediate < 256; ++immediate)
    cases.push_back({.input = {.bytes = addi(immediate)}});
  Checker checker(bench);
  const Triaged& triaged = checker.check(cases);
  const Observations& batch = triaged.seen;

  std::map<size_t, std::string> crashes;
  for (const Difference& difference : triaged.comparison.differences) {
    EXPECT_EQ(difference.kind(), Kind::crash);
    crashes[difference.index.value()] = difference.message;
  }
  using testing::Pair;
  EXPECT_THAT(crashes, ElementsAre(Pair(1, "dies of SIGSEGV"), Pair(2, "aborts"),
                                   Pair(5, "exits with code 0"), Pair(7, "hangs"),
                                   Pair(8, "returns an impossible length"),
                                   Pair(255, "returns an answer without a status")));
  for (size_t i = 0; i < cases.size(); ++i) {
    if (crashes.contains(i)) continue;
    ASSERT_TRUE(is_valid(batch.decoded(0, i))) << i;
    EXPECT_EQ(batch.decoded(0, i).operands[2].value, i);
  }
}

TEST(Isolation, ARunWithCrashesLosesNoCaseAndIsTheSameOnAnyNumberOfJobs) {
  const CheckOptions options{.seed = 5, .samples = 64, .only = {"ADD*", "C_*", "V?DD*"}};
  const Report healthy = Bench("riscv64", {.oracles = {"llvm"}}).check(options);
  const Planted planted("7fff 0f93 crash");  // addi with x31 as its result.
  const Report one = Bench("riscv64", {.oracles = {planted_plugin("llvm")}}, 1).check(options);
  const Report two = Bench("riscv64", {.oracles = {planted_plugin("llvm")}}, 2).check(options);
  ASSERT_EQ(one.findings[0].kind(), Kind::crash);
  EXPECT_THAT(one.findings[0].opcodes(), ElementsAre("ADDI"));
  EXPECT_EQ(one.findings[0].words.operand, "register");
  EXPECT_EQ(one.counts.exercised, healthy.counts.exercised);
  // A few lines come from the text that it dies on.
  EXPECT_GE(one.cases + 8, healthy.cases) << "the crash is also tried on kindred rows";
  EXPECT_EQ(to_json(one.findings), to_json(two.findings));
  EXPECT_EQ(one.cases, two.cases);
}

TEST(Isolation, NoStatePassesFromAnItBlockToTheNextCase) {
  Bench bench("thumb");
  const std::vector<Case> cases = {{.input = {.bytes = hex("08bf")}},
                                   {.input = {.bytes = hex("4018")}},
                                   {.input = bench.target->input_of(hex("08bf4018"))},
                                   {.input = {.bytes = hex("4018")}}};
  Checker checker(bench);
  const Observations& batch = checker.check(cases).seen;
  for (size_t oracle = 0; oracle < 2; ++oracle) {
    EXPECT_THAT(batch.decoded(oracle, 1).text, testing::StartsWith("adds"));
    EXPECT_THAT(batch.decoded(oracle, 2).text, testing::StartsWith("addeq"));
    EXPECT_THAT(batch.decoded(oracle, 3).text, testing::StartsWith("adds"));
  }
  for (size_t i = 0; i < cases.size(); ++i)
    EXPECT_EQ(batch.consumed(0, i), cases[i].input.bytes) << i;
}

TEST(Isolation, AWorkerKilledFromOutsideIsNoFinding) {
  const Ran ran =
      run("encfuzz check loongarch64 --oracle llvm -j1 & main=$!; "
          "until worker=$(pgrep -P \"$(pgrep -d, -P $main || echo 1)\" encfuzz-worker) && "
          "[ -e encfuzz-out/loongarch64 ]; do kill -0 $main || exit 9; sleep 0.05; done; "
          "kill -9 $worker && wait $main");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("2032 of 2032"));
}

}  // namespace
}  // namespace encfuzz
