// The commands, tests, programs and bug reports that show a fault outside encfuzz.
#include "oracle/command.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Reproducers : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_capstone_5() || !has_origin_llvm())
      GTEST_SKIP() << "not checked with other oracles than the baselines'";
  }

  static Ran first_command(const std::string& input, size_t index = 0) {
    return run(Json::parse(run("encfuzz repro --json " + input).out)["commands"].at(index));
  }

  // Under the real lit, with the tools of that LLVM.
  Ran lit(const std::string& input, int major) const {
    scratch.write("lit.cfg",
                  "import lit.formats, os\nconfig.name = 't'\nconfig.suffixes = ['.s']\n"
                  "config.test_format = lit.formats.ShTest()\n"
                  "config.environment['PATH'] = os.environ['PATH']\n"
                  "config.environment['LLVM_DISABLE_SYMBOLIZATION'] = '1'\n");
    return run_in(
        scratch,
        fmt::format("encfuzz repro --emit lit {} >t.s; test -s t.s || exit 9; "
                    "PATH=$(llvm-config-{} --bindir):$PATH $(llvm-config-22 --bindir)/lit -v t.s",
                    input, major));
  }

  Scratch scratch;
};

TEST_F(Reproducers, ACommandShowsTheFault) {
  EXPECT_GT(first_command("gfx1010 f996957df0e367b2").status, 128);
  EXPECT_GT(first_command("gfx803 af7c0ae82a8d0fff").status, 128);
  EXPECT_THAT(first_command("thumb bfee6c2b", 1).err, HasSubstr("error: invalid"));
  EXPECT_THAT(first_command("thumb --text 'ldrd r0, r1, [r2], #3'").out,
              HasSubstr("[0xf2,0xe8,0x00,0x01]"));
  EXPECT_THAT(first_command("aarch64 bc04010f", 1).out, HasSubstr("Q28, declared FPR64"));
}

TEST_F(Reproducers, TheSuspectsCommandComesFirstAndIsOfItsOwnVersion) {
  EXPECT_THAT(first_command("arm 000034f8").out, HasSubstr("rfeda #3!"));
  EXPECT_THAT(first_command("arm 000034f8", 1).out, HasSubstr("r4!"));
  // Capstone 4 has no RISC-V, so Debian's cstool could not show this.
  EXPECT_THAT(first_command("riscv64 73bbdb3b").out, HasSubstr("pmpaddr14"));
  EXPECT_THAT(first_command("thumb a6f9484c").out, HasSubstr("writes: d4\n"));
  if (!installation().has_oracle("capstone-4") || !has_program("cstool")) return;
  EXPECT_THAT(run("encfuzz repro arm 000034f8 --oracle llvm --oracle capstone-4").out,
              HasSubstr("\n  cstool armv8 000034f8\n"));
}

TEST_F(Reproducers, OnX86ThePipeKeepsToOneSyntax) {
  EXPECT_THAT(first_command("x86-64 668ccb").out, HasSubstr("bx, cs"));
}

TEST_F(Reproducers, EveryFaultOfARunHasCommandsThatPrintWhatTheReportSays) {
  run_in(scratch, "encfuzz check mips32 sparcv9 bpf --samples 8 -j1");
  size_t faults = 0;
  for (const char* target : {"mips32", "sparcv9", "bpf"}) {
    const Json report = report_in(scratch, target);
    for (const Json& finding : report["findings"]) {
      // What Capstone leaves on the stack for BPF is another thing in each program.
      if (finding["level"] != "fault" ||
          finding.value("rule", "") == "Capstone leaves the access of an operand uninitialised")
        continue;
      // A fault of the emulator has no command but `repro`.
      if (finding["summary"].get<std::string>().starts_with("QEMU ")) continue;
      ++faults;
      ASSERT_TRUE(finding["reproducer"]["proven"]) << finding["summary"];
      const Ran ran =
          run(fmt::format("export LLVM_DISABLE_SYMBOLIZATION=1; {{ {}; }} 2>&1 | tr -s ' \\t' ' '",
                          finding["commands"][0].get<std::string>()));
      const std::string output = finding["reproducer"]["outputs"][0];
      if (finding["kind"] == "crash") {
        EXPECT_GT(ran.status, 128) << finding["summary"];
      } else {
        EXPECT_THAT(ran.out, HasSubstr(cut(output, "\n").first)) << finding["summary"];
      }
      EXPECT_THAT(run(finding["commands"].back()).out, HasSubstr(finding["id"].get<std::string>()));
    }
  }
  EXPECT_GT(faults, 30);
}

TEST_F(Reproducers, AFaultThatTheLibraryLacksGetsNoCommandButTheReason) {
  plant_build(scratch, "fork", "llvm", "0xfe00707f 0x33 replace add sub");
  run_in(scratch, "encfuzz check riscv64 --only ADD --samples 4 -j1 --oracle ./fork.so");
  const std::vector<Json> faults = new_faults(report_in(scratch, "riscv64"));
  ASSERT_FALSE(faults.empty());
  EXPECT_FALSE(faults[0]["reproducer"]["proven"]);
  EXPECT_THAT(faults[0]["reproducer"]["why"].get<std::string>(),
              HasSubstr("llvm-mc-22 does not give"));
  ASSERT_EQ(faults[0]["commands"].size(), 1);
  const Ran emitted = run_in(scratch, faults[0]["commands"][0].get<std::string>() + " --emit lit");
  EXPECT_EQ(emitted.status, 2);
  EXPECT_EQ(emitted.out, "");
}

TEST_F(Reproducers, WithoutACompilerTheReasonHasNoPath) {
  const Ran ran =
      run("ENCFUZZ_CACHE_DIR=$PWD/cache CXX=no-such-compiler encfuzz repro arm 000034f8");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(std::string(cut(ran.out, "No other command shows it: ").second),
              AllOf(HasSubstr("no program can be built"), Not(HasSubstr("/"))));
}

TEST_F(Reproducers, ALitTestFailsOnTheFault) {
  if (run("test -x $(llvm-config-22 --bindir)/lit").status != 0)
    GTEST_SKIP() << "not checked without lit";
  EXPECT_EQ(lit("aarch64 20040091", 22).status, 0) << "it has none";
  for (const auto& [input, complaint] :
       {std::pair{"thumb bfee6c2b", "error: invalid"},
        {"gfx900 ff30087e01000000", "excluded string found"},
        {"aarch64 bc04010f", "Reg:Q28"},
        {"thumb --text 'ldrd r0, r1, [r2], #3'", "[0xf2,0xe8,0x00,0x01]"}}) {
    const Ran ran = lit(input, 22);
    EXPECT_EQ(ran.status, 1) << input;
    EXPECT_THAT(ran.out, AllOf(HasSubstr(complaint), Not(HasSubstr("command not found")))) << input;
  }
}

TEST_F(Reproducers, ALitTestPassesOnAVersionWithoutTheFault) {
  if (run("test -x $(llvm-config-22 --bindir)/lit && test -x $(llvm-config-19 --bindir)/FileCheck "
          "&& "
          "test -x $(llvm-config-14 --bindir)/FileCheck")
          .status != 0)
    GTEST_SKIP() << "not checked without lit, and the tools of LLVM 19 and 14";
  // A crash, text that does not assemble, and text that assembles to other bytes.
  for (const auto& [input, sound] : {std::pair{"sparcv9 00c80000", 19},
                                     {"x86-64 67f3480faef3", 14},
                                     {"x86-64 6766a045010000", 14}}) {
    EXPECT_EQ(lit(std::string(input) + " --oracle llvm", 22).status, 1) << input;
    const Ran ran = lit(std::string(input) + " --oracle llvm", sound);
    EXPECT_EQ(ran.status, 0) << input << ran.out;
  }
}

TEST_F(Reproducers, NoTestIsWrittenThatCouldNotFail) {
  for (const char* input : {"arm 000034f8 --emit lit", "thumb bfee6c2b --oracle llvm --emit cstest",
                            "riscv64 6f000000 --emit cstest", "aarch64 20040091 --emit program"}) {
    const Ran ran = run(std::string("encfuzz repro ") + input);
    EXPECT_EQ(ran.status, 2) << input;
    EXPECT_EQ(ran.out, "") << input;
  }
}

TEST_F(Reproducers, TextCannotGiveLitACommand) {
  const Ran ran = run("encfuzz repro aarch64 --text 'nop RUN: false' --emit lit");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("lit would take `RUN:`"));
}

TEST_F(Reproducers, ACstestCaseHasCapstonesSpellingAndItsDetail) {
  const auto emitted = [](const std::string& input) {
    return run("encfuzz repro --emit cstest " + input).out;
  };
  EXPECT_THAT(emitted("arm 000034f8"), AllOf(HasSubstr("bytes: [0x00, 0x00, 0x34, 0xf8]"),
                                             HasSubstr(R"(asm_text: "rfeda r4!")")));
  EXPECT_THAT(emitted("mips32 074c8000"), HasSubstr(R"(asm_text: "teqi $k0, -32768")"));
  EXPECT_THAT(emitted("mips32 41100000"), HasSubstr("insns: []"));
  EXPECT_THAT(emitted("thumb a6f9484c"),
              AllOf(HasSubstr("CS_OPT_DETAIL"), HasSubstr(R"(regs_write: ["d4","r6"])")));
}

TEST_F(Reproducers, AProgramBuildsAndPrintsAsItsFirstLinesSay) {
  const std::string capstone = source_path(".deps/capstone");
  for (const auto& [input, file, line] :
       {std::tuple{"aarch64 bc04010f", "show.cpp", "which lacks it"},
        {"thumb a6f9484c", "show.c", "writes: d4\n"}}) {
    const Ran ran = run(
        fmt::format("export PATH=$(llvm-config-22 --bindir):$PATH; "
                    "cc() {{ {2} -I{4}/include -L{4}/lib -Wl,-rpath,{4}/lib \"$@\"; }}; c++() {{ "
                    "{3} \"$@\"; }}; "
                    "encfuzz repro {0} --emit program >{1}; eval \"$(sed -n 's|^// [$] ||p' {1})\"",
                    input, file, ENCFUZZ_C_COMPILER, ENCFUZZ_CXX_COMPILER, shell_quoted(capstone)));
    EXPECT_THAT(ran.out, HasSubstr(line)) << ran.err;
  }
}

TEST_F(Reproducers, AnIssueHasAllThatAMaintainerAsksFor) {
  const Ran ran = run("encfuzz repro sparcv9 00c8ffff --emit issue");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(
      ran.out,
      AllOf(StartsWith("# sparcv9: LLVM dies"), HasSubstr("Input:    bytes 00c80000"),
            HasSubstr("Expected: "), HasSubstr("$ echo 0x00,0xc8,0x00,0x00 | llvm-mc"),
            HasSubstr("it died"), HasSubstr("MOVRri"), HasSubstr("- llvm 22.1.8: has the fault")));
  if (!installation().has_oracle("llvm-19")) return;
  EXPECT_THAT(ran.out,
              testing::ContainsRegex("- llvm 19[.0-9]*: does not have it, and prints `bra"));
}

// Commits 1 to 6 of an oracle. The third brings another fault to the same input, and the fifth the
// one that is sought.
TEST_F(Reproducers, BisectFindsTheCommitOfOneFinding) {
  if (!has_program("git")) GTEST_SKIP() << "not checked without git";
  plant_build(scratch, "fork", "capstone", "");
  const Ran ran = run_in(scratch, R"(
      git init -q; mine='--oracle llvm --oracle ./fork.so'
      commit() { echo "$2" >fork.so.faults; git add fork.so.faults
                 git -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m "commit $1"; }
      other='0x7f 0x33 flow 8'; sought='0x7f 0x33 replace add sub'
      commit 1 ''; commit 2 ''; commit 3 "$other"; commit 4 "$other"; commit 5 "$sought"; commit 6 "$sought"
      id=$(encfuzz check riscv64 --only ADD --samples 4 -j1 $mine | grep -om1 'decode-[0-9a-f]*')
      git bisect start HEAD HEAD~5 && git bisect run encfuzz repro riscv64 $id $mine --bisect)");
  EXPECT_THAT(std::string(cut(ran.out, "is the first bad commit").second), HasSubstr("commit 5"))
      << ran.out << ran.err;
}

TEST_F(Reproducers, BisectClearsNoBuildOfAFaultThatShowedOnlyOnce) {
  plant_build(scratch, "fork", "capstone", "707f 13 once died crash");
  const Ran ran = run_in(scratch, R"(mine='--oracle llvm --oracle ./fork.so'
      id=$(encfuzz check riscv64 --only ADDI --samples 4 -j1 $mine | grep -om1 'crash-[0-9a-f]*')
      encfuzz repro riscv64 $id $mine --bisect)");
  EXPECT_EQ(ran.status, 125) << ran.out;
  EXPECT_THAT(ran.err, HasSubstr("is not repeatable"));
}

TEST_F(Reproducers, BisectSkipsABuildThatCannotBeTried) {
  run_in(scratch, "encfuzz check riscv64 --only CSRRC --samples 4 -j1");
  const std::string bisect = "encfuzz repro riscv64 decode-4ca518d4 --bisect ";
  EXPECT_EQ(run_in(scratch, bisect).status, 1);
  EXPECT_EQ(run_in(scratch, bisect + "--oracle llvm --oracle capstone:unbuilt").status, 125);
  // The process that does the work dies while an oracle hangs.
  plant_build(scratch, "slow", "capstone", "0 0 hang");
  EXPECT_EQ(run_in(scratch, bisect + "--oracle llvm --oracle ./slow.so & "
                                     "until pkill -SEGV -P $!; do sleep 0.05; done; wait $!")
                .status,
            125);
}

}  // namespace
}  // namespace encfuzz
