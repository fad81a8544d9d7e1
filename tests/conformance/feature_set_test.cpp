// Feature sets, what a run adds to a table, and how much of each back end the tables have.
#include "oracle/lift/coverage.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

TEST(FeatureSets, ACheckOfTheTargetCoversThemAndFailsOnAFaultInOne) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another version of LLVM";
  const Scratch scratch;
  const std::string check = "encfuzz check riscv64 --only ADD --only TH_ADDSL --samples 4 -j1 ";
  EXPECT_EQ(run_in(scratch, check).status, 0);
  EXPECT_EQ(report_in(scratch, "riscv64+thead")["instructions"]["not_exercised"], Json::array());
  EXPECT_EQ(run_in(scratch, "ls -d encfuzz-out/*/").out,
            "encfuzz-out/riscv64+thead/\nencfuzz-out/riscv64/\n");

  // It refuses the opcode space custom-0.
  plant_build(scratch, "fork", "llvm", "7f b refuse");
  EXPECT_EQ(run_in(scratch, check + "--oracle ./fork.so").status, 1);
  EXPECT_THAT(new_faults(report_in(scratch, "riscv64")), testing::IsEmpty());
  std::string faulted;
  for (const Json& fault : new_faults(report_in(scratch, "riscv64+thead"), "validity"))
    faulted += fault["opcodes"].dump();
  EXPECT_THAT(faulted, HasSubstr("TH_ADDSL"));
  EXPECT_EQ(run_in(scratch, "encfuzz diff riscv64 --only TH_ADDSL -j1 --base llvm --new ./fork.so")
                .status,
            1);
}

TEST(FeatureSets, AreLeftOutForAnOracleThatCannotBeToldOfThem) {
  const Ran ran = run("encfuzz check riscv64 --only 'MIPS_*' --oracle capstone");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("no row of riscv64 matches"));
  // Here LLVM is only the reference for a user's decoder.
  const Scratch scratch;
  plant_build(scratch, "mine", "capstone", "");
  EXPECT_EQ(
      run_in(scratch, "encfuzz check riscv64 --only 'MIPS_*' --oracle llvm --oracle ./mine.so")
          .status,
      2);
}

TEST(FeatureSets, LeaveWhatTheTargetDecodesAlone) {
  EXPECT_EQ(run("encfuzz decode riscv64 13e01500").out, "13e01500  ORI X0 X11 1\n");
  EXPECT_EQ(run("encfuzz decode riscv64+embedded 13e01500").out, "13e01500  PREFETCH_R X11 0\n");
}

TEST(Features, AddRowsToAListedTargetAndKeepItsBaseline) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another version of LLVM";
  const Scratch scratch;
  const std::string check =
      "ENCFUZZ_CACHE_DIR=cache encfuzz check mips32 --oracle llvm --samples 4 -j1 ";
  EXPECT_EQ(run_in(scratch, check + "--features +mt --only EMT --only JALR_HB").status, 0);
  const Json report = report_in(scratch, "mips32");
  EXPECT_EQ(report["instructions"]["described"], 231 + 8);
  EXPECT_EQ(report["instructions"]["not_exercised"], Json::array());
  EXPECT_GT(report["faults"]["known"], 0);
  EXPECT_THAT(run_in(scratch, "grep -c '^row' cache/additions/*.tbl").out, "8\n");
  EXPECT_THAT(
      run_in(scratch, "ENCFUZZ_CACHE_DIR=cache encfuzz repro mips32 41600be1 --features +mt").out,
      HasSubstr("EMT"));

  for (const auto& [features, message] :
       {std::pair{"+tm", "has no such feature"}, {"mt", "write +mt"}}) {
    const Ran ran = run_in(scratch, check + "--features " + features);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

// The table without some rows stands in for one that is older than the oracle.
TEST(NewOpcodes, AreLiftedAndCheckedUnaskedWhileTheOtherRowsStay) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another version of LLVM";
  const Scratch scratch;
  copy_target(scratch, "bpf");
  const std::string check =
      "export ENCFUZZ_DATA=data ENCFUZZ_CACHE_DIR=cache; encfuzz check bpf --samples 4 -j1 --only "
      "'BSWAP*' --only NEG_64 ";
  run_in(scratch, "sed -i '/^row BSWAP/d' data/bpf/table.tbl");
  const Ran ran = run_in(scratch, check + "--oracle llvm");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("lifted for this run: 3 rows"));
  EXPECT_EQ(report_in(scratch, "bpf")["instructions"]["described"], 175);

  plant_build(scratch, "fork", "llvm", "ff 87 refuse");
  EXPECT_EQ(run_in(scratch, check + "--oracle ./fork.so").status, 1);
  EXPECT_EQ(new_faults(report_in(scratch, "bpf"), "validity").at(0)["opcodes"],
            Json::array({"NEG_64"}));
}

TEST(Coverage, AReportCountsItsRowsAgainstTheBackEnd) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another version of LLVM";
  const Ran ran = run("ENCFUZZ_CACHE_DIR=cache encfuzz check --triple xtensa --only ADD -j1");
  EXPECT_THAT(ran.out, HasSubstr("described: 80 of the back end's 284 opcodes"));
}

TEST(Coverage, IsOnRecordForEveryBackEndAndAgreesWithTheTables) {
  std::map<std::string, std::set<std::string>> rows;
  for (const std::string& name : all_targets()) {
    const Profile profile = must(installation().profile(name));
    for (const Row& row : must(read_target_table(profile)).rows)
      if (!row.has(Flag::pseudo) && row.erratum.empty()) rows[profile.back_end()].insert(row.name);
  }
  size_t covered = 0;
  size_t encodable = 0;
  for (const auto& [back_end, names] : rows) {
    const Coverage coverage = must(read_coverage(installation(), back_end)).value_or(Coverage{});
    EXPECT_GE(coverage.covered(), names.size()) << back_end;
    for (const Coverage::Missing& missing : coverage.missing)
      EXPECT_FALSE(names.contains(missing.opcode)) << missing.opcode;
    covered += coverage.covered();
    encodable += coverage.covered() + coverage.count(Coverage::Reason::no_decoder);
  }
  EXPECT_GE(covered * 100, encodable * 95);
}

TEST(Coverage, GivesEachMissingOpcodeItsReason) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another version of LLVM";
  const std::string found = run("encfuzz table coverage bpf").out;
  EXPECT_THAT(run("encfuzz targets --missing ppc64").out,
              testing::AllOf(HasSubstr("\nADD8\tduplicate of ADD4\n"),
                             HasSubstr("\nSPILL_CR\tcode generation only\n")));
  EXPECT_THAT(run("encfuzz targets --missing mips").out, HasSubstr("\nJrcRa16\tno decoder\n"));
  EXPECT_EQ(found, run("cat " + (installation().data / "back-ends/bpf.tsv").string()).out);
}

}  // namespace
}  // namespace encfuzz
