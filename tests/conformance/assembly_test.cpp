// The kind `assemble`: reported faults, planted ones, and what must not be called one.
#include "conformance/run/reproduction.h"
#include "tests/measures/flawed_assemblers.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

struct ReportedLine {
  const char* name;
  const char* target;
  const char* oracle;
  const char* text;
  const char* opcode;
  const char* title;
};

constexpr std::array<ReportedLine, 8> kReportedLines = {{
    {"ASegmentLoadWritesItsIndex", "riscv64", "llvm", "vluxseg2ei8.v v8, (a0), v8", "VLUXSEG2EI8_V",
     "may overlap its index"},
    {"ASegmentsSecondFieldIsItsIndex", "riscv64", "llvm", "vluxseg2ei8.v v8, (a0), v9",
     "VLUXSEG2EI8_V", "may overlap its index"},
    {"ExtTakesASymbol", "aarch64", "llvm", "ext v0.8b, v1.8b, v2.8b, f0", "EXTv8i8",
     "no relocation"},
    {"ABranchPointIsTheNextInstruction", "thumb-m", "llvm", "bf 1f, 2f; 1: nop; 2: nop", "t2BFi",
     "should refuse a label"},
    {"AnExpressionEndsInPlus", "x86-64", "llvm-14", "jb foo+", "JCC_1", "when it assembles"},
    {"IlltrapIsUnknown", "sparcv9", "llvm-19", "illtrap 0", "UNIMP",
     "`illtrap` is the manual's synonym"},
    {"TheDotIsRefused", "x86-64", "llvm", "jmp .", "JMP_1", "refuses the dot"},
    {"AnIndexIsSubtracted", "x86-64", "llvm", "lea rax, [rax - 8*rdx]", "LEA64r", "minus sign"},
}};

std::vector<Finding> faults_on(Bench& bench, const std::string& text) {
  Checker checker(bench);
  std::vector<Finding> findings = examine(checker, {.input = {.text = text}}).findings;
  std::erase_if(findings, [](const Finding& finding) { return !is_fault(finding.grade); });
  return findings;
}

class ReportedText : public testing::TestWithParam<ReportedLine> {};

TEST_P(ReportedText, IsFoundUnaided) {
  const ReportedLine& line = GetParam();
  if (!has_origin_llvm() || !installation().has_oracle(line.oracle))
    GTEST_SKIP() << "not checked without the version that has the fault";
  Bench bench(line.target, {.oracles = {line.oracle}});
  const std::vector<Finding> own = faults_on(bench, line.text);
  ASSERT_THAT(own, testing::SizeIs(1));
  Report report = bench.check({.samples = 1, .only = {line.opcode}});
  const Finding* unaided = report.find(own[0].id);
  ASSERT_NE(unaided, nullptr);
  EXPECT_THAT(unaided->opcodes(), testing::Contains(line.opcode));
  EXPECT_THAT(unaided->words.summary, HasSubstr(line.title));
  EXPECT_EQ(unaided->words.unproven, "");
}

INSTANTIATE_TEST_SUITE_P(Faults, ReportedText, testing::ValuesIn(kReportedLines),
                         [](const auto& info) { return std::string(info.param.name); });

class Assembling : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_origin_llvm()) GTEST_SKIP() << "not checked without the tables' LLVM";
  }

  Scratch scratch;
};

TEST_F(Assembling, WhatPeopleRightlyWriteIsNoFault) {
  const std::map<std::string, std::vector<std::string>> sound = {
      {"riscv64",
       {"li a0, 0x12345678", "addi x10, x11, 8/2", "lui a0, %hi(0x12345678)", "call sym",
        "add a0, a1, a2 # a3", "1: addi a0, a0, -1; bnez a0, 1b", "ADD a0, a1, a2"}},
      {"aarch64",
       {"add x0, x1, #4096", "mov w0, #0xffffffff", "sub x0, x1, #-4", "adrp x0, sym",
        "add x0, fp, lr // x3", ".equ there, . - 8; ldr x0, there"}},
      {"thumb",
       {"push {r4-r7, lr}", "add r0, r0, r1", "mov r0, #-1", ".equ there, . + 2052; b there"}},
      {"x86-64",
       {"add al, 200", "mov eax, [8*rdx + rax - 2*4]", "jz sym", "lock add [rax], ebx",
        ".equ there, . + 130; jmp there", "mov eax, 0xffffffff", "xchg ebx, eax"}},
      {"gfx900",
       {"v_mov_b32 v0, 1.5", "s_movk_i32 s0, -1 ; a comment",
        ".equ there, . - 8; s_branch there"}}};
  for (const auto& [target, texts] : sound) {
    Bench bench(target, {.oracles = {"llvm"}});
    for (const std::string& text : texts) EXPECT_EQ(faults_on(bench, text).size(), 0) << text;
  }
}

TEST_F(Assembling, ALabelOutOfRangeThatWrapsIsAFault) {
  Bench bench("sparcv9", {.oracles = {"llvm"}});
  EXPECT_EQ(faults_on(bench, ".equ there, . + 131068; brz %i4, there").size(), 0);
  const std::vector<Finding> faults = faults_on(bench, ".equ there, . + 131072; brz %i4, there");
  ASSERT_THAT(faults, testing::SizeIs(1));
  EXPECT_EQ(faults[0].example().difference.actual.datum.number, -131072);
}

TEST_F(Assembling, ALineWithAWarningIsANote) {
  const Ran ran = run("encfuzz repro x86-64 --text 'vgatherdps xmm1, [rax + xmm1], xmm2'");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, testing::AllOf(HasSubstr("Note assemble-"), HasSubstr("it warns: ")));
}

TEST_F(Assembling, AWarningOfSomethingElseExcusesNoChangedNumber) {
  Bench bench("ppc64", {.oracles = {"llvm"}});
  EXPECT_THAT(faults_on(bench, "dss 4"), testing::SizeIs(1));
}

TEST_F(Assembling, ReproMinimisesALineAndShowsEachAnswer) {
  const Json shown =
      Json::parse(run("encfuzz repro x86-64 --json --text 'lea rax, [rbx - 8*rdx + 16]'").out);
  EXPECT_EQ(shown["views"]["llvm"]["bytes"], "488d44d310");
  EXPECT_THAT(shown.value("minimised", ""),
              testing::AllOf(HasSubstr("- 8*rdx"), testing::Not(HasSubstr("16"))));
  EXPECT_THAT(run("encfuzz repro riscv64 --text 'addi a0, a0, 2048'").out,
              testing::ContainsRegex("llvm +refused +.*2047"));
}

TEST_F(Assembling, NoTextReadsAFile) {
  scratch.write("bytes", "abcd");
  const Ran ran = run_in(scratch, "encfuzz repro riscv64 --text 'a: nop; .incbin \"bytes\"'");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("nothing was compared"));
}

TEST_F(Assembling, EachPlantedFlawIsCaughtOnEveryRowWhereItApplies) {
  for (const auto& [flaw, name] : kAssemblerFlaws) {
    const FlawedRows rows = must(
        measure_flawed_assembler(installation(), "riscv64", flaw, flaw == "truncate" ? 2 : 16));
    EXPECT_GT(rows.applying, 0) << name;
    EXPECT_THAT(rows.missed, testing::IsEmpty()) << name;
  }
}

TEST_F(Assembling, APluginThatOnlyAssemblesIsJudgedAndBlamed) {
  const std::string check = "encfuzz check riscv64 --only SUB --samples 1 --oracle mine=./mine.so";
  plant_build(scratch, "mine", "llvm", "0 0 only-assemble");
  EXPECT_EQ(run_in(scratch, check).status, 0);
  EXPECT_GT(report_in(scratch, "riscv64")["checks"]["assemble"]["checked"], 0);
  plant_build(scratch, "mine", "llvm", "0 0 only-assemble; 0 0 assembling exchange");
  EXPECT_EQ(run_in(scratch, check).status, 1);
  const Json fault = new_faults(report_in(scratch, "riscv64"), "assemble").at(0);
  EXPECT_THAT(fault.value("summary", ""), HasSubstr("have changed places"));
  EXPECT_EQ(fault["suspects"], Json::array({"mine"}));
  plant_build(scratch, "mine", "llvm", "0 0 only-assemble; 0 0 refuse-assembling s10");
  EXPECT_EQ(run_in(scratch, check).status, 1);
  EXPECT_THAT(new_faults(report_in(scratch, "riscv64")).at(0).value("summary", ""),
              HasSubstr("mine gives neither bytes nor a message"));
}

TEST_F(Assembling, DiffAndSinceShowATruncatedFixup) {
  plant_build(scratch, "new", "llvm", "0 0 assembling truncate");
  EXPECT_EQ(
      run_in(scratch, "encfuzz diff riscv64 --only BEQ --samples 1 --base llvm --new ./new.so")
          .status,
      1);
  const Json change = must(read_json(scratch / "encfuzz-out/riscv64/diff.json"))["changes"].at(0);
  EXPECT_EQ(change["aspect"], "assembly");
  EXPECT_EQ(change["effect"], "breaks");
  EXPECT_EQ(
      run_in(scratch, "encfuzz check riscv64 --only BEQ --samples 1 --oracle ./new.so --since llvm")
          .status,
      1);
}

TEST_F(Assembling, TheBitsOfALostSymbolAreNoChangeBetweenBuilds) {
  plant_build(scratch, "copy", "llvm", "");
  const std::string cases = "ppc64 --only 'M[FT]DCR' --only SC --only MTCRF --samples 1";
  EXPECT_EQ(run_in(scratch, "encfuzz diff " + cases + " --base llvm --new ./copy.so").status, 0);
  EXPECT_EQ(run_in(scratch, "encfuzz check " + cases + " --oracle ./copy.so --since llvm").status,
            0);
}

}  // namespace
}  // namespace encfuzz
