// The readers of other projects' tests.
#include "tests/conformance/vector_files.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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

}  // namespace
}  // namespace encfuzz
