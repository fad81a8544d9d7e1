// The commands' exit codes and errors, and a first use of the main ones.
#include "oracle/command.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

TEST(Cli, BadUsageAndInputGiveExitCode2AndTheCause) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"encfuzz check z80", "unknown target 'z80'"},
      {"encfuzz check arm --oracle gdb", "unknown oracle 'gdb'"},
      {"echo x >a.so; encfuzz check arm --oracle ./a.so", "cannot load the plugin"},
      {"encfuzz check gfx900 --oracle capstone", "cannot check gfx900"},
      {"printf 'encfuzz-table 1\\nrow' >t; encfuzz check arm --table t", "t:2: "},
      {"encfuzz check arm --only NOSUCH", "no row of arm matches NOSUCH"},
      {"encfuzz check arm --baseline none.toml", "none.toml: cannot read it"},
      {"encfuzz check arm --jobs 0", "--jobs"},
      {"encfuzz check", "name the targets"},
      {"encfuzz table lint ./none.tbl", "none.tbl: cannot read it"},
      {"encfuzz decode arm xyz", "'xyz' is not hex"},
      {"printf '00\\nzz\\n' | encfuzz decode arm", "standard input:2"},
      {"encfuzz encode arm NOSUCH", "no opcode 'NOSUCH'"},
      {"encfuzz encode riscv64 ADDI X1 X2 4096", "operand 3 of ADDI cannot be 4096"},
      {"encfuzz repro arm decode-00000000", "no finding decode-00000000"},
      {"encfuzz baseline", "holds no report.json"},
      {"encfuzz frobnicate", "subcommand"},
  };
  for (const auto& [command, cause] : mistakes) {
    const Ran ran = run(command);
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.err, HasSubstr(cause)) << command;
  }
}

TEST(Cli, AnUnwritableOutputGivesExitCode3) {
  const Ran ran = run("touch file; encfuzz check riscv64 --only ADD --out file");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("cannot make the folder"));
}

TEST(Cli, EncodeTakesWhatDecodePrints) {
  EXPECT_EQ(
      run("printf 'e30eb5fe\\r\\n\\n0000ffff\\nffffffff\\n' | encfuzz decode riscv64 --json | sed "
          "2d")
          .out,
      R"({"bytes":"e30eb5fe","valid":true,"opcode":"BEQ","length":4,"operands":["X10","X11","-4"]})"
      "\n"
      R"({"bytes":"ffffffff","valid":false,"opcode":null,"length":0,"operands":[]})"
      "\n");
  EXPECT_EQ(run("encfuzz encode riscv64 BEQ X10 X11 -4").out, "e30eb5fe\n");
}

TEST(Cli, AShownRowIsATableInWhichCheckFindsAnEdit) {
  const std::string check = "encfuzz check riscv64 --table t.tbl --oracle llvm --samples 32";
  const std::string show = "encfuzz table show riscv64 ADDI";
  EXPECT_EQ(run(show + " >t.tbl && encfuzz table lint t.tbl && " + check).status, 0);
  const Ran ran = run(show + " | sed 's/ signed 12/ unsigned 12/' >t.tbl; " + check +
                      " >/dev/null; status=$?; cat encfuzz-out/riscv64/report.json; exit $status");
  EXPECT_EQ(ran.status, 1);
  const Json report = Json::parse(ran.out);
  EXPECT_EQ(report["schema"], 1);
  EXPECT_EQ(report["instructions"]["described"], 1);
  const Json& finding = report["findings"][0];
  EXPECT_EQ(finding["kind"], "decode");
  EXPECT_EQ(finding["level"], "fault");
  EXPECT_EQ(finding["status"], "new");
  EXPECT_EQ(finding["opcodes"], Json::array({"ADDI"}));
  EXPECT_THAT(finding["suspects"], testing::Contains("table"));
}

TEST(Cli, AnEditOfATargetsOwnTableIsAFaultAndNoTableGap) {
  const Ran ran = run(
      fmt::format("cp -r {} data; sed -i '/^row ADDI /s/0010011/0011111/' data/riscv64/table.tbl; "
                  "ENCFUZZ_DATA=data encfuzz check riscv64 --only ADDI",
                  installation().data.string()));
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, testing::ContainsRegex(
                           "LLVM refuses [19]f[0-9a-f]+, which the table decodes as ADDI"));
}

TEST(Cli, AFaultFailsUntilItIsAcceptedAndReproFindsItById) {
  const Ran ran = run(
      "check='encfuzz check aarch64 --oracle llvm --only MOVIv2i32'; "
      "$check --no-baseline >first; echo $?; "
      "encfuzz repro aarch64 --no-baseline $(grep -o 'descriptor-[0-9a-f]*' first) >shown; echo "
      "$?; "
      "encfuzz baseline --baseline known.toml >/dev/null; $check --baseline known.toml; cat shown");
  EXPECT_THAT(ran.out, testing::StartsWith("1\n1\naarch64: 0 new faults, 2 known (2 unreviewed)"));
  EXPECT_THAT(ran.out, HasSubstr("allows only the class FPR64"));
}

Json repro(const std::string& arguments) {
  return Json::parse(run("encfuzz repro --json " + arguments).out);
}

TEST(Repro, SurvivesACrashAndMinimisesIt) {
  const Json json = repro("gfx1010 7d9596f9 b267e3f0");
  EXPECT_EQ(json["bytes"], "f996957df0e367b2");
  EXPECT_EQ(json["views"]["llvm"]["status"], "crashed");
  EXPECT_EQ(json["findings"][0]["kind"], "crash");
  EXPECT_EQ(json["minimised"], "f900947d00000700") << "only the opcode and the selector";
  EXPECT_EQ(run("encfuzz repro gfx1010 " + json["nearest_agreed"].get<std::string>()).status, 0);
}

TEST(Repro, LabelsTheFieldsAndExitsWith0OnASoundInput) {
  const Ran ran = run("encfuzz repro aarch64 '[0x20,0x04,0x00,0x91]'");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, HasSubstr("bytes 20040091"));
  EXPECT_THAT(ran.out, HasSubstr("bits 9:5 = 1: X1"));
  EXPECT_THAT(ran.out, HasSubstr("add x0, x1, #1"));
}

TEST(Repro, TextInACommandStaysText) {
  const std::string text = "a'b \"$(false)\" `c` |;";
  EXPECT_EQ(run("printf %s " + shell_quoted(text)).out, text);
}

}  // namespace
}  // namespace encfuzz
