#include <fmt/ranges.h>

#include "conformance/report/stand_alone.h"
#include "tables/hex.h"
#include "tables/io/text.h"
#include "tables/paste/paste.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

Notation notation_for(const std::string& target) {
  const Profile profile = must(installation().profile(target));
  Table table;
  table.units = profile.units;
  table.scheme = profile.scheme;
  return notation_of(profile, table);
}

// The bytes, or why there are none.
std::string pasted(const Notation& notation, std::string_view text) {
  const Result<Pasted> read = read_pasted(text, notation);
  return read ? to_hex(read->bytes) : "refused: " + read.error().message;
}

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

struct Program {
  const char* target;
  const char* options;  // llvm-mc's.
  const char* source;
  const char* cstool;
};
constexpr std::array<Program, 12> kPrograms = {{
    {"x86-64", "-triple=x86_64",
     "addl %eax,%ebx\nfadd %st(1)\nmovabsq $0x1122334455667788,%rax\ndecl %eax\n", "x64"},
    {"aarch64", "-triple=aarch64", "nop\nadd x0,x1,x2\nfadd s0,s1,s2\n", "arm64"},
    {"arm", "-triple=armv7", "add r0,r1,r2\nadc r0,r1,#2\n", "arm"},
    {"thumb", "-triple=thumbv7", "add r0,r1\nadd.w r0,r1,r2\n", "thumb"},
    {"riscv64", "-triple=riscv64 -mattr=+c", "add a0,a0,a1\nxor a0,a2,a1\n", nullptr},
    {"mips32", "-triple=mips", "add $2,$3,$4\n", "mipsbe"},
    {"ppc64", "-triple=powerpc64 -mcpu=pwr10", "addc 3,4,5\nfadd 1,2,3\npaddi 3,4,5,0\n", nullptr},
    {"systemz", "-triple=s390x", "ar %r1,%r2\nlg %r1,8(%r2)\nae %f0,0(%r1)\n", nullptr},
    {"sparcv9", "-triple=sparcv9", "add %g1,%g2,%g3\n", "sparc"},
    {"loongarch64", "-triple=loongarch64", "add.d $a0,$a1,$a2\n", nullptr},
    {"bpf", "-triple=bpfel", "r1 += r2\nr1 = 0x1122334455667788 ll\n", nullptr},
    {"gfx1010", "-triple=amdgcn -mcpu=gfx1010", "v_add_f32 v1, 0x12345678, v3\ns_branch 1\n",
     nullptr},
}};

TEST(PastedHex, IsAllThatTheToolsPrint) {
  for (const auto& [target, options, source, cstool] : kPrograms) {
    const Scratch scratch;
    scratch.write("a.s", source);
    const std::string encodings =
        run_in(scratch, fmt::format("llvm-mc-22 {0} a.s -filetype=obj -o a.o; llvm-mc-22 {0} a.s "
                                    "-show-encoding | sed -n 's/.*encoding: .//; T; s/0x//g; "
                                    "s/[],]//g; p'",
                                    options))
            .out;
    ASSERT_FALSE(encodings.empty()) << target;
    std::vector<std::string> tools = {fmt::format("llvm-mc-22 {} a.s -show-encoding", options),
                                      "llvm-objdump-22 -d a.o"};
    if (run_in(scratch, "objdump -d a.o").status == 0) tools.emplace_back("objdump -d a.o");
    if (cstool != nullptr && has_program("cstool"))
      for (const char* address : {"0", "10", "1000"})
        tools.push_back(
            fmt::format("cstool {} {} {}", cstool, fmt::join(split(encodings, "\n"), ""), address));
    for (const std::string& tool : tools)
      for (const char* tabs : {"cat", "expand"}) {
        const Ran ran = run_in(scratch, fmt::format("{} | {} | encfuzz decode {} | cut -d' ' -f1",
                                                    tool, tabs, target));
        EXPECT_EQ(ran.out, encodings) << tool << " for " << target << ": " << ran.err;
        EXPECT_EQ(split(ran.err, "\n").size(), 1) << ran.err;
      }
  }
}

TEST(PastedHex, IsWhatAnAssemblerMakesOfADirective) {
  const std::map<std::string_view, std::vector<std::string>> own = {
      {"aarch64", {".inst 0xd503201f, 31", "1: .xword -2"}},
      {"arm", {".inst 0xe0810002 @ add"}},
      {"thumb", {".inst 0xbf00", ".inst 0xf3ef8010", ".inst.n 0x4770", ".inst.w 0xf3ef8010"}},
      {"riscv64", {".insn 0x13", ".insn 0x4501", ".insn 6, 0x901f", ".half 1; .byte 2, 3"}}};
  for (const auto& [target, options, source, cstool] : kPrograms) {
    const Notation notation = notation_for(target);
    std::vector<std::string> lines = {".byte 51, 0x05, 010, 0b11, -1", ".short 258",
                                      ".long 0x01020304", ".quad 0x0102030405060708"};
    if (notation.word_size > 0) lines.emplace_back(".word 0x0102");
    if (own.contains(target)) std::ranges::copy(own.at(target), std::back_inserter(lines));
    for (const std::string& line : lines) {
      const Ran ran = run(fmt::format(
          "printf '.section code, \"ax\"\\n%s\\n' {} | llvm-mc-22 {} -filetype=obj -o a.o && "
          "llvm-objdump-22 -s -j code a.o | tail -n 1 | cut -c7-41 | tr -d ' \\n'",
          shell_quoted(line), options));
      EXPECT_EQ(pasted(notation, line), ran.out) << target << ": " << line << ran.err;
    }
  }
}

TEST(PastedHex, IsWhatPythonPrintsOfRandomBytes) {
  if (!has_program("python3")) GTEST_SKIP() << "not checked without python3";
  const Ran ran = run(R"py(python3 -c '
import random
random.seed(13)
for _ in range(2000):
    b = random.randbytes(random.randint(3, 15))
    for form in (b, bytearray(b), list(b), tuple(b), [hex(x) for x in b], b.hex(" ")):
        print(b.hex(), form)')py");
  const std::vector<std::string_view> lines = split(ran.out, "\n");
  ASSERT_EQ(lines.size(), 12000) << ran.err;
  for (const char* target : {"x86-64", "thumb", "ppc64"}) {
    const Notation notation = notation_for(target);
    size_t refused = 0;
    for (const std::string_view line : lines) {
      const auto [bytes, text] = cut(line, " ");
      const std::string read = pasted(notation, text);
      if (read.starts_with("refused")) ++refused;
      if (!read.starts_with("refused")) EXPECT_EQ(read, bytes) << text;
    }
    EXPECT_LT(refused, 5) << target;
  }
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

TEST(PastedHex, IsDescribedOnStandardErrorOnceForEachForm) {
  const Ran list = run("encfuzz decode riscv64 '[51, 5, 165, 0]'");
  EXPECT_EQ(list.out, "3305a500  ADD X10 X10 X10\n");
  EXPECT_THAT(list.err, HasSubstr("in decimal"));
  const Ran words = run("printf '1f2003d5\\nd503201f\\nd503201f\\n' | encfuzz decode aarch64");
  EXPECT_THAT(words.out, HasSubstr("\nd503201f  "));
  EXPECT_THAT(words.err, HasSubstr("as a number it is"));
  EXPECT_EQ(split(words.err, "\n").size(), 1);
  EXPECT_THAT(run("encfuzz decode aarch64 d503201f").err, HasSubstr("write 0xd503201f"));
  EXPECT_EQ(run("encfuzz decode riscv64 33 05 a5 00").err, "");
}

TEST(PastedHex, InAFileIsNotTakenForRawBytesWhenDamaged) {
  const auto repro = [](std::string_view content) {
    const Scratch scratch;
    return run("encfuzz repro riscv64 --oracle llvm --json " + scratch.write("f", content));
  };
  EXPECT_THAT(repro("b\"\\x33\\x05\\xa5\\x00\"\n").out, HasSubstr(R"("bytes":"3305a500")"));
  const Ran raw = repro({"\x33\x05\xa5\x00", 4});
  EXPECT_THAT(raw.out, HasSubstr(R"("bytes":"3305a500")"));
  EXPECT_THAT(raw.err, HasSubstr("read as raw bytes"));
  const Ran damaged = repro("0x33,0x0g\n");
  EXPECT_EQ(damaged.status, 2);
  EXPECT_THAT(damaged.err, HasSubstr("f: '0x33,0x0g' is not hex"));
}

}  // namespace
}  // namespace encfuzz
