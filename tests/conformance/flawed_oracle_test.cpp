// No flaw of an oracle's, and no run that compared nothing, ends with exit code 0.
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class FlawedOracle : public testing::Test {
 protected:
  // $llvm and $capstone are the options for the real oracles, wrapped so that they have the flaws.
  Ran with(const std::string& flaws, const std::string& command) const {
    return run_in(scratch, fmt::format("export ENCFUZZ_PLANTED=\"{}\"; "
                                       "llvm=--oracle=$PLANTED/planted-llvm.so; "
                                       "capstone=--oracle=$PLANTED/planted-capstone.so; {}",
                                       flaws, command));
  }

  std::vector<Json> faults(const std::string& kind, const char* target = "riscv64") const {
    return new_faults(report_in(scratch, target), kind);
  }

  Scratch scratch;
};

TEST_F(FlawedOracle, ThatDiesOnEvery500thDecodeHasACrashFault) {
  const Ran ran = with("0 0 every 500 crash", "encfuzz check riscv64 --only 'ADD*' -j1 $llvm");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("depends on earlier inputs"));
  ASSERT_THAT(faults("crash"), Not(IsEmpty()));
  EXPECT_EQ(faults("crash")[0]["repeatable"], false);
  EXPECT_EQ(faults("crash").size(), faults("").size());
  EXPECT_THAT(with("", "grep -A1 riscv64.crash encfuzz-out/junit.xml").out, HasSubstr("<failure"));
}

TEST_F(FlawedOracle, ThatMisreadsEvery500thDecodeHasAFault) {
  EXPECT_EQ(
      with("7f 13 every 500 flip 0x100000", "encfuzz check riscv64 --only '*I' -j1 $llvm").status,
      1);
  EXPECT_THAT(faults("decode"), Not(IsEmpty()));
}

TEST_F(FlawedOracle, ThatDiesOnceIsSeenByEveryKindOfRun) {
  scratch.write("vectors.txt", "0x13 0x05 0x10 0x00\n");
  for (const char* command :
       {"sweep riscv64 --range 0x100000:0x10ffff", "check riscv64 --only ADDI",
        "sweep riscv64 --range 0x100000:0x10ffff --lengths-only --oracle llvm",
        "replay riscv64 vectors.txt", "fuzz riscv64 --time 2"}) {
    if (std::string_view(command).starts_with("fuzz") && !has_program("encfuzz-fuzz-text"))
      continue;
    const Ran ran = with("707f 13 once $PWD/died crash",
                         fmt::format("rm -rf died encfuzz-out; encfuzz {} -j1 $llvm", command));
    EXPECT_EQ(ran.status, 1) << command << ran.err;
    ASSERT_EQ(faults("crash").size(), 1) << command;
    EXPECT_EQ(faults("crash")[0]["opcode"], "ADDI") << command;
  }
}

TEST_F(FlawedOracle, ThatDiesAfterItsLastAnswerHasACrashFault) {
  EXPECT_THAT(with("ffffffff 00100513 crash-after", "encfuzz repro riscv64 13051000 $llvm").out,
              HasSubstr("Fault crash-"));
}

TEST_F(FlawedOracle, WhoseAssemblerDiesOnAnothersTextIsBlamedAndTheOtherIsNot) {
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  // Only Capstone calls dsb #12 dfb, and only it decodes the branches of MIPS's coprocessor 2.
  for (const auto& [target, word, mnemonic] :
       {std::tuple{"arm", "0xf57ff04c", "dfb"}, {"mips32", "0x491a8000", "bc2"}}) {
    // A dialect would spare the assembler the question.
    copy_target(scratch, target);
    scratch.write(fmt::format("data/{}/rules.toml", target), "format = 1\n");
    with(fmt::format("0 0 crash-assembling {}", mnemonic),
         fmt::format("ENCFUZZ_DATA=data encfuzz sweep {0} --range {1}:{1} --no-baseline $llvm "
                     "--oracle capstone",
                     target, word));
    const std::vector<Json> all = faults("", target);
    ASSERT_EQ(all.size(), 1) << target;
    EXPECT_EQ(all[0]["kind"], "crash");
    EXPECT_EQ(all[0]["suspects"], Json::array({"llvm"}));
    EXPECT_THAT(all[0]["text"].get<std::string>(), HasSubstr(mnemonic));
  }
}

TEST_F(FlawedOracle, WhosePrinterAlwaysDiesHasACrashFault) {
  for (const auto& [target, rows] :
       {std::pair{"riscv64", "ADD"}, {"r600", "ADD"}, {"nvptx", "MOV_B32_r"}}) {
    const Ran ran = with("0 0 crash-printing",
                         fmt::format("encfuzz check {} --only {} -j1 $llvm", target, rows));
    EXPECT_EQ(ran.status, 1) << target << ran.err;
    ASSERT_EQ(faults("crash", target).size(), 1) << target;
    EXPECT_EQ(faults("crash", target)[0]["stage"], "print");
  }
}

TEST_F(FlawedOracle, ThatDiesOnOperandsThatNothingCanEncodeIsOnlyCounted) {
  const Ran ran = with("0 0 crash-printing", "encfuzz check riscv64 --only ADDI -j1 $llvm");
  // One past each end of the twelve bits.
  EXPECT_EQ(report_in(scratch, "riscv64")["unreported_deaths"]["llvm"]["unencodable"], 2);
  EXPECT_THAT(ran.out, HasSubstr("llvm died 2 times on operands that nothing can encode"));
}

TEST_F(FlawedOracle, LeavesUncheckedTheQuestionsThatItDiesOn) {
  with("0 0 crash-assembling fadd", "encfuzz check riscv64 --only FADD_D --samples 0 -j1 $llvm");
  const Json report = report_in(scratch, "riscv64");
  std::string checked;
  for (const Json& row : report["rows"])
    if (row["name"] == "FADD_D") checked = row["checked"];
  EXPECT_EQ(checked, "crash length validity decode reencode descriptor assemble");
}

TEST(Features, AreVariedOnRiscvWithoutAnyDeath) {
  Bench bench("riscv64", {.oracles = {"llvm"}});
  const Report report = bench.check({.samples = 0, .only = {"VADD*", "VFADD*"}});
  EXPECT_EQ(bench.oracles.crashes(), 0);
  EXPECT_GE(report.counts.checked[static_cast<size_t>(Kind::feature)], 5);
}

TEST(Features, AreNeededWhereThereIsNoCleanDecodeWithoutThem) {
  // Without d32, LLVM cuts the list short at d15 and fails softly.
  const Report report =
      Bench("arm", {.oracles = {"llvm"}}).check({.samples = 0, .only = {"FSTMXIA"}});
  EXPECT_EQ(std::ranges::count(report.findings, Kind::feature, &Finding::kind), 0);
}

TEST(Printer, IsNotAskedAboutMoreOperandsThanAQuestionHolds) {
  Bench bench("nvptx", {.oracles = {"llvm"}});
  bench.check({.only = {"TCGEN05_LD_16x128b_x32"}});
  EXPECT_EQ(bench.oracles.crashes(), 0);
}

TEST(Encoder, IsAtFaultForBytesThatKillTheDecoderAndThatTheTableRefuses) {
  // It encodes the inline constant of v_add_u16_e64 v4, v41, 0.5 as a literal that is not there.
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another version of LLVM";
  const std::vector<Finding> findings = Bench("gfx803").findings_on("040026d129e10100");
  for (const Kind kind : {Kind::crash, Kind::reencode})
    EXPECT_EQ(std::ranges::count_if(findings,
                                    [&](const Finding& finding) {
                                      return is_fault(finding.grade) &&
                                             (finding.kinds & bit_of(kind)) != 0;
                                    }),
              1)
        << name_of(kind);
}

TEST_F(FlawedOracle, IsNotExcusedByASoftFailure) {
  const std::string check = "encfuzz check riscv64 --only ADDI --samples 8 -j1 ";
  EXPECT_EQ(with("0 0 soft", check + "$llvm").status, 0) << "it only calls them unpredictable";
  for (const char* flaw : {"opcode 400", "flip 0x100000"}) {
    EXPECT_EQ(with(fmt::format("0 0 {};0 0 soft", flaw), check + "$llvm").status, 1) << flaw;
    EXPECT_THAT(faults("decode"), Not(IsEmpty())) << flaw;
  }
}

TEST_F(FlawedOracle, IsNotExcusedByTheReferencesSoftFailure) {
  // ldr r0, [r0], #4 writes back to its own result, which the manual calls unpredictable.
  const std::string repro = "encfuzz repro arm 040090e4 --oracle llvm $capstone";
  const Ran sound = with("", repro);
  EXPECT_EQ(sound.status, 0);
  EXPECT_THAT(sound.out, HasSubstr("soft failure"));
  EXPECT_EQ(with("0 0 flip 0x8", repro).status, 1);
}

TEST_F(FlawedOracle, WithASoftFailureMakesNoKnownFaultFixed) {
  with("0 0 opcode 400;0 0 soft", "encfuzz check mips32 --samples 0 -j1 $llvm --oracle capstone");
  EXPECT_EQ(report_in(scratch, "mips32")["fixed"], Json::array());
}

TEST_F(FlawedOracle, ThatPrintsNothingForOneInstructionHasAFault) {
  for (const char* oracles : {"--oracle llvm $capstone", "$capstone", "$llvm --oracle capstone"}) {
    with("ffffffff d503201f mute",
         fmt::format("encfuzz sweep aarch64 -j1 --range 0xd503201f:0xd503201f {}", oracles));
    const std::vector<Json> all = faults("", "aarch64");
    ASSERT_EQ(all.size(), 1) << oracles;
    EXPECT_EQ(all[0]["suspects"], Json::array({oracles[1] == 'l' ? "llvm" : "capstone"}));
  }
}

TEST_F(FlawedOracle, ThatNeverPrintsIsOnlyComparedByLength) {
  with("0 0 mute", "encfuzz check aarch64 --only ANDWrs --samples 4 -j1 --oracle llvm $capstone");
  const Json report = report_in(scratch, "aarch64");
  EXPECT_GT(report["checks"]["length"]["checked"], 0);
  for (const Json& finding : report["findings"])
    EXPECT_NE(finding["kind"], "decode") << finding["summary"];
}

TEST_F(FlawedOracle, ThatRefusesOneXoriIn32HasAFaultThoughItIsTheBuildsOwnLlvm) {
  // An installation whose `llvm` is the wrapper, as that of a build against a fork would be.
  const Ran ran = with("01f0707f 00b04013 refuse",
                       "build=$PLANTED/..; mkdir -p fork/oracles; "
                       "cp $build/encfuzz{,-worker} fork; ln -s $build/{data,corpus} fork; "
                       "cp $PLANTED/planted-llvm.so fork/oracles/llvm.so; "
                       "ENCFUZZ_INNER=$build/oracles fork/encfuzz check riscv64 --only XORI -j1");
  EXPECT_EQ(ran.status, 1) << ran.err;
  ASSERT_THAT(faults("validity"), Not(IsEmpty()));
  EXPECT_THAT(faults("validity")[0]["opcodes"], Contains("XORI"));
}

TEST_F(FlawedOracle, ThatRefusesAllOfAPartialRowHasAFaultAndSomeOfItANote) {
  const auto check = [&](const char* flaw) {
    return with(flaw,
                "encfuzz table show riscv64 MUL | sed '/^row MUL /s/$/ partial/' >t.tbl; "
                "encfuzz check riscv64 --table t.tbl --samples 64 -j1 $llvm >&2");
  };
  const auto refusals = [&](const char* level) {
    return std::ranges::count_if(
        report_in(scratch, "riscv64")["findings"], [&](const Json& finding) {
          return finding["level"] == level &&
                 finding["shape"] == "refuses an encoding that the table accepts";
        });
  };
  check("fe007fff 02000fb3 refuse");  // With x31 as its result.
  EXPECT_EQ(refusals("note"), 1);
  EXPECT_EQ(refusals("fault"), 0);
  const Ran whole = check("fe00707f 02000033 refuse");
  EXPECT_EQ(whole.status, 1) << whole.err;
  EXPECT_EQ(refusals("fault"), 1);
}

// Nothing is lifted for a table of the user's.
TEST_F(FlawedOracle, ThatAcceptsWhatACompleteTableLacksHasAFault) {
  const Ran ran =
      with("",
           "{ encfuzz table show riscv64 | sed '/^row XORI /d'; echo covers all; } >t.tbl; "
           "encfuzz repro riscv64 13451500 --oracle llvm --table t.tbl");
  EXPECT_EQ(ran.status, 1) << ran.out << ran.err;
}

TEST_F(FlawedOracle, OrARunThatComparesNothingIsAnError) {
  scratch.write("header.tbl", "encfuzz-table 1\n");
  scratch.write("notes.txt", "no vectors here\n");
  const std::vector<std::pair<const char*, const char*>> runs = {
      {"check riscv64 --only ADD $capstone", "nothing was compared with capstone"},
      {"check riscv64 --only ADD --oracle llvm $capstone", "nothing was compared with capstone"},
      {"sweep arm --range 0:255 --oracle llvm $capstone", "nothing was compared with capstone"},
      {"repro arm 0000a0e1 $capstone", "nothing was compared"},
      {"check riscv64 --table header.tbl", "header.tbl: the table has no rows"},
      {"check riscv64 --witness header.tbl", "header.tbl: the table has no rows"},
      {"table lint header.tbl", "header.tbl: the table has no rows"},
      {"replay riscv64 notes.txt", "no file has a vector for riscv64"},
      {"fuzz nvptx --oracle llvm", "nvptx cannot be fuzzed"},
      {"check riscv64 --only ADD --only ADDDD", "no row of riscv64 matches ADDDD"},
      {"check riscv32 riscv64 --only ADD --only ADDDD", "matches ADDDD"},
      {"check gfx900 --oracle llvm --oracle capstone", "cannot check gfx900"},
      {"check gfx900 r600 --oracle llvm --oracle capstone", "cannot check r600"},
  };
  for (const auto& [command, cause] : runs) {
    if (std::string_view(command).contains("riscv64 --only ADD ") && !has_capstone_5()) continue;
    const Ran ran = with("0 0 pass", fmt::format("encfuzz {}", command));
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.err, HasSubstr(cause)) << command;
  }
  EXPECT_EQ(with("", "find encfuzz-out -name report.json").out, "");
}

TEST_F(FlawedOracle, NeedOnlyKnowOneOfARunsTargets) {
  const Ran ran = with(
      "", "encfuzz check r600 mips32 --only ADD --only ADDu -j1 --oracle llvm --oracle capstone");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("not checked against capstone"));
}

TEST_F(FlawedOracle, IsFoundAgainByReproOrNamed) {
  const Ran ran = with("707f 13 flip 0x100000",
                       "encfuzz check riscv64 --only ADDI -j1 $llvm >summary; "
                       "id=$(grep -om1 'decode-[0-9a-f]*' summary); "
                       "encfuzz repro riscv64 $id; echo $?; encfuzz repro riscv64 $id $llvm | grep "
                       "-c \"^Fault $id\"");
  EXPECT_EQ(ran.out, "2\n1\n");
  EXPECT_THAT(ran.err, HasSubstr("--oracle " + planted_plugin("llvm").string()));
}

TEST(Repro, TakesTheBuiltInOraclesThatFoundAFault) {
  if (!installation().has_oracle("capstone-4")) GTEST_SKIP() << "not checked without Capstone 4";
  // Capstone 4 prints the opcode's number in place of rfeda's register.
  const Ran ran = run(
      "encfuzz check arm --only RFEDA_UPD --no-baseline --oracle llvm --oracle capstone-4 "
      ">summary; "
      "id=$(grep -om1 'decode-[0-9a-f]*' summary); encfuzz repro arm $id | grep -c \"^Fault $id\"; "
      "rm -r encfuzz-out; encfuzz repro arm $id | grep -c \"^Fault $id\"");
  EXPECT_EQ(ran.out, "1\n1\n") << ran.err;
}

}  // namespace
}  // namespace encfuzz
