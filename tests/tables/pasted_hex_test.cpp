// Hex as real tools print it, and as the commands take it.
#include "oracle/command.h"
#include "tables/io/text.h"
#include "tests/support.h"
#include "tests/tables/pasting.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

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
