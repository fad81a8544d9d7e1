// The Zydis plugin.
#include "conformance/compare/texts.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

TEST(Zydis, DecodesAndEncodes) {
  if (!installation().has_oracle("zydis")) GTEST_SKIP() << "not checked without Zydis";
  Bench bench("x86-64", {.oracles = {"llvm", "zydis"}});
  // The 66 chooses the XMM form, though it is not the last prefix.
  EXPECT_THAT(bench.findings_on("662e480ffcc1"),
              testing::Contains(testing::Property(&Finding::kind, Kind::decode)));

  const Report alone = Bench("x86-64", {.oracles = {"zydis"}}).check({.only = {"ADD32rm"}});
  EXPECT_GT(alone.counts.checked[static_cast<size_t>(Kind::reencode)], 0);
}

TEST(Zydis, MayLeaveOutASegmentOnlyWhereItHasNoEffect) {
  if (!installation().has_oracle("zydis")) GTEST_SKIP() << "not checked without Zydis";
  for (const std::string target : {"x86-64", "x86-32", "x86-16"}) {
    const Bench bench(target, {.oracles = {"zydis"}});
    std::vector<uint64_t> hits(bench.rules.dialects.size());
    TextComparer comparer(bench.rules.dialects, bench.oracles.facts[0], hits);
    EXPECT_EQ(comparer.equal("inc byte ptr cs:[eax]", "inc byte ptr [eax]", "INC8m"),
              target == "x86-64")
        << target;
  }
}

TEST(Zydis, HasNoNewFaultOnAdditions) {
  if (!installation().has_oracle("zydis")) GTEST_SKIP() << "not checked without Zydis";
  Bench bench("x86-64", {.oracles = {"llvm", "zydis"}});
  bench.load_baseline();
  if (!bench.baseline.missing().empty() || !has_origin_llvm())
    GTEST_SKIP() << "not checked against baselines, which are for other oracle versions";
  EXPECT_EQ(bench.check({.only = {"ADD*", "VADDPS*", "*PADDB*"}}).count_faults(false), 0);
}

}  // namespace
}  // namespace encfuzz
