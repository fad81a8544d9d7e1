#include <fmt/ranges.h>

#include "tables/hex.h"
#include "tables/paste/paste.h"
#include "tests/support.h"
#include "tests/tables/pasting.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

struct Paste {
  const char* target;
  const char* text;
  const char* expected;
};

void expect_read(std::initializer_list<Paste> pastes) {
  for (const auto& [target, text, bytes] : pastes)
    EXPECT_EQ(pasted(notation_for(target), text), bytes) << target << ": " << text;
}

TEST(PastedHex, IsBytesInMemoryOrderOrNumbersAsInTheManual) {
  expect_read({
      {"arm", "0x01,0x02", "0102"},
      {"arm", "[0x01,0x02]", "0102"},
      {"arm", "[0x1 0x2]", "0102"},
      {"arm", "01 02", "0102"},
      {"arm", "01  02  03  04", "01020304"},
      {"arm", "33,05,a5,00", "3305a500"},
      {"thumb", "0102", "0102"},
      {"arm", R"(\x01\x02)", "0102"},
      {"arm", "0XAB, 0xCd", "abcd"},
      {"arm", "0xe28fc600", "00c68fe2"},
      {"arm", "e28fc600", "e28fc600"},
      {"arm", "0x1f2003d", "3d00f201"},
      {"thumb", "f3ef 8010", "eff31080"},
      {"thumb", "0xf3ef8010", "eff31080"},
      {"thumb", "0x4770", "7047"},
      {"riscv64", "0x00a50533", "3305a500"},
      {"riscv64", "33 05 a5 00  # it's `add`", "3305a500"},
      {"riscv64", "33 05\na5 00\n", "3305a500"},
      {"gfx1010", "d7034000 00010903", "004003d703090100"},
      {"ppc64", "0x42800010", "42800010"},
      {"x86-64", "66 0f3800 c1", "660f3800c1"},
      {"x86-64", "0x660f3800c1", "660f3800c1"},
  });
}

TEST(PastedHex, TellsAddressAndMnemonicFromTheBytes) {
  expect_read({
      {"riscv64", " 0  33 05 a5 00", "3305a500"},
      {"riscv64", "10  33 05 a5 00", "3305a500"},
      {"riscv64", "10 33 05 a5 00 add a0, a0, a0", "3305a500"},
      {"riscv64", "33 05 a5 00  add\ta0, a0, a0", "3305a500"},
      {"riscv64", "0: 00a50533 add a0,a0,a0", "3305a500"},
      {"x86-64", "1002  d8 c1          fadd\tst(1)", "d8c1"},
      {"x86-64", "2: d8 c1 fadd %st(1),%st", "d8c1"},
      {"x86-64", "f: ff c8 dec eax", "ffc8"},
      {"systemz", "8: 7a 00 10 00 ae %f0,0(%r1)", "7a001000"},
      {"ppc64", "0: 41 82 00 08 bc 12, 2, 8", "41820008"},
      {"bpf", "0: 0f 21 00 00 00 00 00 00 r1 += r2", "0f21000000000000"},
      {"thumb", "a:\tffff ffff \t\t\t@ <UNDEFINED> instruction: 0xffffffff", "ffffffff"},
      {"riscv64", "00000000: 3305 a500                                3...", "3305a500"},
      {"riscv64", " 0000 3305a500                             3...            ", "3305a500"},
      {"riscv64", "00000000  33 05 a5 00                       |3...|", "3305a500"},
  });
}

TEST(PastedHex, IsALiteralOfCPythonOrRust) {
  for (const char* text :
       {R"(b"\x33\x05\xa5\x00")",
        R"(b'3\x05\xa5\x00')",
        R"("\x33\x05" "\xa5\0";)",
        R"("\063\005\245\000")",
        R"(#define CODE "\x33\x05\xa5\x00")",
        R"(CODE = bytearray(b'3\x05\xa5\x00')  # add)",
        R"(*b"\x33\x05\xa5\0")",
        R"(bytes.fromhex("33 05a5 00"))",
        R"(hex!("3305a500"))",
        R"("3305a500")",
        "[51, 5, 165, 0]",
        "bytes([51, 5, 165, 0])",
        "(51, 5, 165, 0)",
        "[33, 05, a5, 00]",
        "['0x33', '0x5', '0xa5', '0x0']",
        "{0x33, 5, -91, 0}",
        "vec![0x33u8, 0x05, 0xa5, 0]",
        "&[b'3', 0b101, 0o245, 0x00_u8]",
        "let code: [u8; 4] = [0x33, 0x05, 0xa5, 0x00];",
        "static const unsigned char code[4] = {\n  0x33, 0x05, // add\n  0xa5, /* x */ 0,\n};",
        "std::vector<uint8_t> code{0x33, 0x05, 0xa5, 0x00};",
        "uint32_t code[] = {0xa50533};",
        "uint32_t word = 0x00a50533U;",
        "0x00a5_0533u32",
        "[0x0533u16, 0xa5]",
        "[0x00a50533]"})
    EXPECT_EQ(pasted(notation_for("riscv64"), text), "3305a500") << text;
  expect_read({{"x86-64", "[0x90; 3]", "909090"},
               {"x86-64", "[b'_'; 2]", "5f5f"},
               {"x86-64", "b'PX'", "5058"},
               {"x86-64", "uint32_t endbr[] = {0xfa1e0ff3};", "f30f1efa"},
               {"ppc64", "uint32_t code[] = {0x7c642a14};", "7c642a14"}});
}

TEST(PastedHex, IsRefusedWithTheCauseWhereItIsDamagedOrAmbiguous) {
  for (const auto& [target, text, cause] : std::initializer_list<Paste>{
           {"arm", "", "no bytes"},
           {"arm", "xyz", "is not hex"},
           {"arm", "0x", "is not hex"},
           {"arm", "012", "odd number"},
           {"arm", "f3ef 8010", "whole 4-byte units"},
           {"arm", "0102030405060708090a0b0c0d0e0f10111213141516171819", "25 bytes"},
           {"arm", "e0810002  add r0, r1, r2", "no address"},
           {"arm", "b there @ encoding: [A,A,A,0xea]", "fixup"},
           {"arm", "@ encoding: [0x02,0x00", "whole list"},
           {"arm", ".inst.n 0xbf00", "one number of 2 bytes"},
           {"arm", ".byte 0x100", "does not fit"},
           {"arm", ".byte 33, a5", "not a number"},
           {"arm", ".ascii \"ab\"", "not a directive"},
           {"gfx1010", ".word 1", "word_size"},
           {"riscv64", "0 33 05 a5 00", "one digit"},
           {"riscv64", "33 05a5 00", "mixes bytes"},
           {"riscv64", "0x33,0x100", "mixes bytes"},
           {"riscv64", "0x33, 10", "lacks the 0x"},
           {"riscv64", "0x33; 0x05", "is not hex"},
           {"riscv64", "19,15,10,20", "decimal or hex"},
           {"riscv64", "[19 15]", "decimal or hex"},
           {"riscv64", "[256, 1]", "does not fit"},
           {"riscv64", "[0x33,,0x05]", "no number"},
           {"riscv64", "[0x33, 0x05", "one whole"},
           {"riscv64", R"(b\x33\x05)", "no quotes"},
           {"riscv64", R"(b"\x33\x05"[::-1])", "one whole"},
           {"riscv64", R"(struct.pack("<I", 0x13))", "one whole"},
           {"riscv64", R"("\x89e5")", "by the language"},
           {"riscv64", R"(b"\x33\01")", "by the language"},
           {"riscv64", R"("\\x33\\x05")", "doubled"},
           {"riscv64", R"("\x33 \x05")", "spaces"},
           {"riscv64", R"(["\_"; 2])", "not the escape of a byte"},
           {"riscv64", "b'3305a500'", "hex or characters"},
           {"riscv64", "00000000: 3305 a500", "hex dump"},
           {"riscv64", "0:\t33 05 a5 0g \tadd", "does not begin with bytes"},
           {"riscv64", "0:\tadd\ta0,a0,a0", "does not begin with bytes"},
           {"riscv64", ".insn r 0x33, 0, 0, a0, a1, a2", "assemble"},
           {"thumb", "uint32_t code[] = {0xf3ef8010};", "another in the manual"},
           {"systemz", "8:\tae\t%f0,0(%r1)", "does not begin with bytes"},
           {"x86-64", "2:\tfadd   %st(1),%st", "does not begin with bytes"},
           {"x86-64", "10  01 c3", "address or bytes"},
           {"x86-64", "660f  38 00 c1", "address or bytes"},
           {"x86-64", "48 89  eg", "is not hex"},
           {"riscv64", "33 05 a5 00 zz 00", "is not hex"},
           {"x86-64", "10 01 c3 add ebx, eax", "is not hex"},
           {"x86-64", "db 0x90", "lacks the 0x"},
           {"bpf", "r1 = 0x10", "is not hex"},
       })
    EXPECT_THAT(pasted(notation_for(target), text),
                testing::AllOf(HasSubstr("refused: "), HasSubstr(cause)))
        << text;
}

TEST(PastedHex, OfRandomBytesSurvivesEachToolsLayout) {
  Random random(13);
  for (const char* target : {"x86-64", "systemz", "aarch64"}) {
    const Notation notation = notation_for(target);
    for (int round = 0; round < 2000; ++round) {
      Bytes bytes(notation.units.size * (1 + random.below(3)));
      for (uint8_t& byte : bytes) byte = random.next();
      const uint64_t address = random.next() >> random.below(64);
      const std::string spaced = fmt::format("{:02x}", fmt::join(bytes, " "));
      const char* text = random.pick(std::array{"add\tr0, r1", "fadd\t%st(1)", "ae\t%f0, 0(%r1)",
                                                "dec\teax", "daa", "(bad)", "bc\t12, 2, 8"});
      for (const std::string& line : {fmt::format("{:4x}:\t{} \t{}", address, spaced, text),
                                      fmt::format("{:8x}: {}\t{}", address, spaced, text),
                                      fmt::format("{:2x}  {}  {}", address, spaced, text)})
        ASSERT_EQ(pasted(notation, line), to_hex(bytes)) << target << ": " << line;
    }
  }
}

}  // namespace
}  // namespace encfuzz
