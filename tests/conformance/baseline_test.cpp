// A fault that a baseline has: when it is known, new again or fixed.
#include "conformance/triage/acceptance.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

// LLVM gives these rows a Q register for an FPR64 operand.
class KnownFault : public testing::Test {
 protected:
  Report check(const std::vector<std::string>& rows) {
    must(write_baseline(file, {.entries = entries}));
    bench.load_baseline({.file = file});
    Report report = bench.check({.only = rows});
    std::erase_if(report.findings,
                  [](const Finding& finding) { return !finding.input().text.empty(); });
    return report;
  }
  void SetUp() override {
    accept(check({"MOVIv2i32"}), bench.target->table,
           {.verdict = "real", .comment = "It is \"wrong\".\n"}, entries, {});
    ASSERT_EQ(entries.size(), 1);
  }

  Scratch scratch;
  std::string file = scratch / "known.toml";
  Bench bench{"aarch64", {.oracles = {"llvm"}}};
  std::vector<BaselineEntry> entries;
};

TEST_F(KnownFault, KeepsItsVerdictAndFailsNoRun) {
  const Report report = check({"MOVIv2i32"});
  EXPECT_EQ(report.count_faults(false), 0);
  EXPECT_EQ(report.findings.at(0).verdict, "real");
  EXPECT_EQ(report.findings.at(0).comment, "It is \"wrong\".\n");
}

TEST_F(KnownFault, IsNewOnAnotherRowUntilAccepted) {
  const Report report = check({"MOVIv2i32", "MVNIv4i16"});
  EXPECT_EQ(report.count_faults(false), 1);
  EXPECT_THAT(report.findings[0].reaches.at("llvm-22").new_opcodes, testing::Contains("MVNIv4i16"));
  accept(report, bench.target->table, {}, entries, {});
  EXPECT_EQ(entries.at(0).verdict, "real");
  EXPECT_EQ(check({"MOVIv2i32", "MVNIv4i16"}).count_faults(false), 0);
}

TEST_F(KnownFault, IsFoundByItsExampleAfterRegrouping) {
  entries[0].id = "descriptor-00000000";
  EXPECT_EQ(check({"MOVIv2i32"}).count_faults(false), 1) << "the same grouping, so another fault";
  entries[0].grouping = "0.earlier";
  EXPECT_EQ(check({"MOVIv2i32"}).count_faults(false), 0);
  entries[0].grouping = "2.other-rules";
  EXPECT_EQ(check({"MOVIv2i32"}).count_faults(false), 0);
  entries[0].against = "binutils-2";
  EXPECT_EQ(check({"MOVIv2i32"}).count_faults(false), 1) << "this one shows without binutils";
}

TEST_F(KnownFault, IsListedAndPrunedOnceItsExampleAndItsRowsPass) {
  entries[0].input.bytes = hex("1f2003d5");
  EXPECT_THAT(check({"ADDXri"}).fixed, testing::IsEmpty()) << "MOVIv2i32 still has the fault";
  entries[0].opcodes = {"HINT"};
  const Report report = check({"ADDXri"});
  ASSERT_EQ(report.fixed.size(), 1);
  EXPECT_EQ(prune(std::array<const Verdict*, 1>{&report}, {}, entries), 1);
}

}  // namespace
}  // namespace encfuzz
