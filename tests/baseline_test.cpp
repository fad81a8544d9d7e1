#include "conformance/triage/acceptance.h"
#include "conformance/triage/name_patterns.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// LLVM gives these rows a Q register for an FPR64 operand.
class KnownFault : public testing::Test {
 protected:
  RunReport check(const std::vector<std::string>& rows) {
    must(write_baseline(file, entries));
    const Baseline baseline =
        must(Baseline::load(installation(), *bench.target, bench.panel, {.file = file}));
    return must(run_check(*bench.target, bench.panel, baseline, {.only = rows}));
  }
  void SetUp() override {
    accept(check({"MOVIv2i32"}), bench.target->table, "llvm-22",
           {.verdict = "real", .comment = "It is \"wrong\".\n"}, entries);
    ASSERT_EQ(entries.size(), 1);
  }

  Scratch scratch;
  std::string file = scratch / "known.toml";
  Bench bench{"aarch64", {{"llvm"}}};
  std::vector<BaselineEntry> entries;
};

TEST_F(KnownFault, KeepsItsVerdictAndFailsNoRun) {
  const RunReport report = check({"MOVIv2i32"});
  EXPECT_EQ(report.count_faults(false), 0);
  EXPECT_EQ(report.findings.at(0).verdict, "real");
  EXPECT_EQ(report.findings.at(0).comment, "It is \"wrong\".\n");
}

TEST_F(KnownFault, IsNewOnAnotherRowUntilAccepted) {
  entries[0].sampled = true;
  const RunReport report = check({"MOVIv2i32", "MVNIv4i16"});
  EXPECT_EQ(report.count_faults(false), 1);
  EXPECT_THAT(report.findings[0].reaches.at("llvm-22").new_opcodes, testing::Contains("MVNIv4i16"));
  accept(report, bench.target->table, "llvm-22", {}, entries);
  EXPECT_EQ(entries.at(0).verdict, "real");
  EXPECT_EQ(check({"MOVIv2i32", "MVNIv4i16"}).count_faults(false), 0);
}

TEST_F(KnownFault, IsFoundByItsWitnessAfterRegrouping) {
  entries[0].id = "descriptor-00000000";
  EXPECT_EQ(check({"MOVIv2i32"}).count_faults(false), 1) << "the same grouping, so another fault";
  entries[0].grouping = "0.earlier";
  EXPECT_EQ(check({"MOVIv2i32"}).count_faults(false), 0);
}

TEST_F(KnownFault, IsListedAndPrunedOnceItsWitnessAndItsRowsPass) {
  entries[0].input.bytes = hex("1f2003d5");
  EXPECT_THAT(check({"ADDXri"}).fixed, testing::IsEmpty()) << "MOVIv2i32 still has the fault";
  entries[0].opcodes = {"HINT"};
  const RunReport report = check({"ADDXri"});
  ASSERT_EQ(report.fixed.size(), 1);
  EXPECT_EQ(prune({&report, 1}, "aarch64", "llvm-22", {}, entries), 1);
}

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

TEST(Rules, ARuleForAWholeKindIsRefused) {
  const Scratch scratch;
  scratch.write("rules.toml", "format = 1\n[[rule]]\nname = 'a'\nreason = 'b'\nkind = 'decode'\n");
  EXPECT_THAT(read_rules({.folder = scratch.path}).error().message,
              HasSubstr("rules.toml:3: name has a rule that would match a whole kind"));
}

}  // namespace
}  // namespace encfuzz
