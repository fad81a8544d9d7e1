#include "conformance/run/replay_run.h"
#include "conformance/run/saved_input.h"
#include "conformance/run/vectors/instructions.h"
#include "conformance/run/vectors/seeds.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Result<std::vector<VectorFile>> read_path(const std::string& target,
                                          const std::filesystem::path& path) {
  return read_vector_files({&path, 1}, must(read_profile(installation().data, target)));
}

// Each vector's hex and texts, or the reason why there are none.
std::vector<std::string> vectors_in(const std::string& target, std::string_view content) {
  const Scratch scratch;
  const auto files = read_path(target, scratch.write("file", content));
  if (!files) return {files.error().message};
  if (!files->at(0).skipped.empty()) return {files->at(0).skipped};
  std::vector<std::string> found;
  for (const Vector& vector : files->at(0).vectors) {
    found.push_back(to_hex(vector.bytes));
    for (const std::string& text : vector.texts) found.back().append(" ").append(text);
  }
  return found;
}

TEST(Vectors, OfAnAssemblerTestGoByItsRunLinesAndPrefixes) {
  constexpr std::string_view test = R"(@ RUN: llvm-mc -triple=armv7-none-eabi -show-encoding %s \
@ RUN:   | FileCheck %s --check-prefixes=ALL,A32
@ RUN: not llvm-mc --triple thumbv8a -show-encoding %s >%t
@ RUN: FileCheck -check-prefix T32 %s <%t
  nop
@ A32: nop @ encoding: [0x00,0xf0,0x20,0xe3]
@ T32-NEXT: nop @ encoding: [0x00,0xbf]
@ T32-NOT: encoding: [0x10,0xbf]
@ XT32: encoding: [0x20,0xbf]
@ CHECK: encoding: [0x30,0xbf]
@ ALL-SAME: [0x1e,0xff,0x2f,0xe1]
@ A32: b there @ encoding: [A,A,A,0xea]
  .code 16
@ ALL: encoding: [0x70,0x47]
)";
  EXPECT_THAT(vectors_in("arm", test), ElementsAre("00f020e3 nop", "1eff2fe1"));
  EXPECT_THAT(vectors_in("thumb", test), ElementsAre("00bf nop"));
  EXPECT_THAT(vectors_in("thumb-m", test), ElementsAre("its RUN lines are for armv7, thumbv8a"));
}

TEST(Vectors, OfADisassemblerTestAreItsInput) {
  constexpr std::string_view test =
      "# RUN: llvm-mc -triple=amdgcn -mcpu=tonga -disassemble <%s | FileCheck %s\r\n"
      "# RUN: echo \"0x01 0x00 0x80 0xbf\" | llvm-mc -triple=amdgcn -mcpu=gfx900 -disassemble\r\n"
      "0x00,0x00,0x80,0xbf # s_nop\r\n[0x00 0x00 0x81 0xbf] [0xff 0xff 0xff 0xff]\r\n";
  EXPECT_THAT(vectors_in("gfx803", test), ElementsAre("000080bf", "000081bf", "ffffffff"));
  EXPECT_THAT(vectors_in("gfx900", test), ElementsAre("010080bf"));
  EXPECT_THAT(vectors_in("gfx1010", test), ElementsAre(HasSubstr("amdgcn/tonga")));
  EXPECT_THAT(vectors_in("arm", "A licence.\n"), ElementsAre(HasSubstr("neither a test")));
}

TEST(Vectors, OfAByteListAreEveryLine) {
  EXPECT_THAT(vectors_in("riscv64",
                         "; A list\n0x33,0x05,0xa5,0x00 ; add\n13 15 10 20 // slli\n\n"
                         "e30eb5fe\n[0X01 0x0] # nop\n"),
              ElementsAre("3305a500", "13151020", "e30eb5fe", "0100"));
}

TEST(Vectors, OfADisassemblerTestAreReadAsLlvmMcDoes) {
  EXPECT_THAT(vectors_in("riscv64",
                         "# RUN: llvm-mc -triple=riscv64 -disassemble %s\n"
                         "CHECK: addi a0, a0, 1\n19 0 0x10 0\n0x01 0x00 ; nop\n"),
              ElementsAre("13001000", "0100"));
  EXPECT_THAT(
      vectors_in("riscv64", "# RUN: llvm-mc -triple=riscv64 -disassemble --hex %s\n13001000\n"),
      ElementsAre("13001000"));
}

TEST(Vectors, ThatAreDamagedAreRefusedWithTheirLine) {
  for (const char* head : {"0x01 0x00", "# RUN: llvm-mc -triple=riscv64 -disassemble <%s",
                           "# CS_ARCH_RISCV, CS_MODE_RISCV64, None"})
    for (const char* line : {"0x0g 0x00", "0x33,0x100", "0x33 a5", "Ox33 0x05", "0x33; 0x05",
                             "0533 00a5", "33 05 a5 0g"})
      EXPECT_THAT(vectors_in("riscv64", fmt::format("{}\n{}\n", head, line)),
                  ElementsAre(HasSubstr("file:2: ")))
          << head << ": " << line;
  EXPECT_THAT(vectors_in("riscv64", "0x33 10\n"), ElementsAre(HasSubstr("file:1: '10' lacks")));
  for (const char* check : {"nop # encoding: [0x13,0x0g]", "[0x13,0x00,0x100,0x00]"})
    EXPECT_THAT(
        vectors_in("riscv64", fmt::format("# RUN: llvm-mc -triple=riscv64 %s | FileCheck %s\n"
                                          "# CHECK: {}\n",
                                          check)),
        ElementsAre(HasSubstr("file:2: ")));
  const std::string yaml = "test_cases:\n  - input: {bytes: [0x01, 0x00], arch: riscv}\n";
  EXPECT_THAT(vectors_in("riscv64", yaml + "---\n" + yaml),
              ElementsAre(HasSubstr("file:4: a second")));
}

TEST(Vectors, OfAByteListAreNeverLostToDamage) {
  const std::string list = "0x33,0x05,0xa5,0x00\n13 05 15 00\n0x01 0x45\n";
  Random random(14);
  for (int round = 0; round < 300; ++round) {
    std::string text = list;
    char& damaged = text[random.below(text.size())];
    if (damaged != '\n') damaged = random.pick(std::string_view("gxO-.:'(="));
    const std::vector<std::string> found = vectors_in("riscv64", text);
    if (!found[0].contains("file:"))
      EXPECT_THAT(found, ElementsAre("3305a500", "13051500", "0145")) << text;
  }
}

TEST(Vectors, OfACheckAreItsEncodingAndNoOperand) {
  EXPECT_THAT(vectors_in("aarch64", R"(// RUN: llvm-mc -triple=aarch64 -show-encoding %s \
// RUN: | sed 's/.*encoding: //' | llvm-mc -triple=aarch64 -disassemble | FileCheck %s
1: nop // CHECK: [0x1f,0x20,0x03,0xd5]
// CHECK: ld [0x10]
// CHECK-COUNT-2: ret // encoding: [0xc0,0x03,0x5f,0xd6]
)"),
              ElementsAre("1f2003d5", "c0035fd6 ret"));
}

TEST(Vectors, GoOnAfterBytesThatNothingDecodes) {
  const Bench bench("aarch64", {{"llvm"}});
  const VectorFile file{.vectors = {{.bytes = digit_pairs("ffffffff1f2003d5")}}};
  EXPECT_EQ(instructions_of(file, *bench.target, bench.panel).size(), 2);
}

TEST(Vectors, OfCapstoneGoByArchitectureAndMode) {
  constexpr std::string_view list =
      "# CS_ARCH_ARM, CS_MODE_THUMB, None\n0x70,0x47 = bx lr\n// 0x00 = x\n";
  EXPECT_THAT(vectors_in("thumb", list), ElementsAre("7047 bx lr"));
  EXPECT_THAT(vectors_in("arm", list), ElementsAre("it is for CS_ARCH_ARM CS_MODE_THUMB"));
  EXPECT_THAT(vectors_in("thumb", std::string(list) + "bx lr\n"),
              ElementsAre(HasSubstr("file:4: ")));
  constexpr std::string_view yaml = R"(test_cases:
  - input: {bytes: [0x01, 0x00, 0x82, 0x80], arch: CS_ARCH_RISCV, options: [CS_MODE_RISCV64]}
    expected:
      insns: [{asm_text: "nop"}, {asm_text: ret}]
  - input: {bytes: [0x01, 0x20], arch: "riscv", options: [CS_MODE_RISCV32]}
)";
  EXPECT_THAT(vectors_in("riscv64", yaml), ElementsAre("01008280 nop ret"));
  EXPECT_THAT(vectors_in("riscv32", yaml), ElementsAre("0120"));
  EXPECT_THAT(vectors_in("riscv32", "test_cases:\n  - [\n"),
              ElementsAre(HasSubstr("not valid YAML")));
}

std::string arm_object() {
  const Ran ran = run(
      "printf '.arm\\nbx lr\\n.word 0x12345678\\n.thumb\\nbx lr\\nnop.w\\n.data\\n.word 1\\n' | "
      "llvm-mc-22 -triple armv7-linux-gnueabi -filetype=obj");
  return ran.out;
}

TEST(Vectors, OfAnObjectFileAreTheTargetsCodeAlone) {
  const std::string object = arm_object();
  EXPECT_THAT(vectors_in("arm", object), ElementsAre("1eff2fe1"));
  EXPECT_THAT(vectors_in("thumb", object), ElementsAre("7047aff30080"));
  EXPECT_THAT(vectors_in("aarch64", object), ElementsAre(HasSubstr("ELF machine 40")));
  for (size_t size = 4; size < object.size(); size += 7)
    EXPECT_THAT(vectors_in("arm", object.substr(0, size)), ElementsAre(HasSubstr("cut short")));
}

TEST(Seeds, HoldEachInstructionOfTheFiles) {
  const Scratch scratch;
  const std::filesystem::path object = scratch.write("a.o", arm_object());
  const Bench thumb("thumb", {{"llvm"}});
  must(write_seeds({&object, 1}, *thumb.target, thumb.panel, scratch / "corpus"));
  std::vector<std::string> seeds;
  for (const Record& record : parse_records(must(read_file(files_in(scratch / "corpus").at(0)))))
    seeds.push_back(to_hex(encoding_of(record)));
  EXPECT_THAT(seeds, ElementsAre("7047", "aff30080"));
  const Bench riscv("riscv64", {{"llvm"}});
  EXPECT_THAT(
      write_seeds({&object, 1}, *riscv.target, riscv.panel, scratch / "none").error().message,
      HasSubstr("no seed for riscv64"));
}

TEST(Replay, ReportsFaultsExpectationsAndUntouchedInstructions) {
  const Scratch scratch;
  scratch.write("in/a.s.cs",
                "# CS_ARCH_RISCV, CS_MODE_RISCV64, None\n0x33,0x85,0xc5,0x00 = add x10, x11, x12\n"
                "0x33,0x85,0xc5,0x40 = xor a0, a1, a2\n0x0b,0x00,0x00,0x00 = custom\n");
  scratch.write("in/b.s.cs", "# CS_ARCH_ARM64, 0, None\n0x1f,0x20,0x03,0xd5 = nop\n");
  const std::string command =
      fmt::format("encfuzz replay riscv64 {} --out {}", scratch / "in", scratch / "out");
  EXPECT_EQ(run(command + " --oracle llvm").status, 0);
  const Json report = Json::parse(must(read_file(report_path(scratch / "out", "riscv64"))));
  EXPECT_EQ(report["replay"]["decoded"], (Json{{"table", 2}, {"llvm", 2}}));
  EXPECT_EQ(report["replay"]["files"][1]["reason"], "it is for CS_ARCH_AARCH64");
  const auto untouched = report["replay"]["untouched"].get<std::vector<std::string>>();
  EXPECT_THAT(untouched,
              testing::AllOf(testing::Contains("XOR"), testing::Not(testing::Contains("SUB"))));
  ASSERT_EQ(report["findings"].size(), 2);
  EXPECT_THAT(dump(report["findings"]), HasSubstr("a.s.cs:3 has `xor a0, a1, a2`"));

  const Planted planted("ffffffff 00c58533 refuse");
  EXPECT_EQ(run(command + " --oracle " + planted_plugin("llvm").string()).status, 1);
  EXPECT_EQ(run("encfuzz replay riscv64 none.s").status, 2);
}

class Suites : public testing::TestWithParam<std::string> {};

TEST_P(Suites, ReplayWithTheTableDecodingWhatLlvmDoes) {
  const std::filesystem::path folder = source_path("../shared/vectors");
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "not checked without " << folder;
  Bench bench(GetParam(), {{"llvm"}});
  const std::vector<VectorFile> files = must(read_path(GetParam(), folder));
  const Replay replay = must(run_replay(*bench.target, bench.panel, {}, files));
  EXPECT_GT(replay.total.by_party[0], 300);
  EXPECT_GE(replay.total.by_both[0] * 1000, replay.total.by_party[0] * 999);
}

INSTANTIATE_TEST_SUITE_P(Each, Suites,
                         testing::Values("aarch64", "arm", "thumb", "thumb-m", "riscv32", "riscv64",
                                         "gfx803", "gfx900", "gfx1010", "gfx1100"),
                         test_name);

}  // namespace
}  // namespace encfuzz
