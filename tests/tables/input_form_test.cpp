#include "conformance/run/vectors/vectors.h"
#include "conformance/triage/baseline_file.h"
#include "oracle/command.h"
#include "tables/io/plain_text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

// Filters that save a text in another way.
constexpr std::array kForms = {
    R"(sed 's/$/\r/')",
    R"(tr '\n' '\r')",
    R"({ printf '\xef\xbb\xbf'; cat; })",
    R"({ printf '\xff\xfe'; sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16LE; })",
    R"({ printf '\xfe\xff'; iconv -f UTF-8 -t UTF-16BE; })",
    R"({ printf '\n \n'; sed G; })",
    R"(sed 's/$/ \t/')",
    R"(sed 's/\t/    /g')"};
constexpr const char* kSpacesToTabs = R"(sed 's/ /\t/g')";

// `make` writes `file`, and `read` must print the same for each form of it, with `expected` in
// that.
void expect_alike(const std::string& file, const std::string& make, const std::string& read,
                  const std::string& expected, const char* own_form = kSpacesToTabs) {
  const Scratch scratch;
  const std::string start =
      fmt::format("fixtures={}; data={}; ", shell_quoted(source_path("tests/fixtures").string()),
                  shell_quoted(installation().data.string()));
  const Ran plain = run_in(scratch, fmt::format("{}{}; cp {} plain; {}", start, make, file, read));
  ASSERT_THAT(plain.out, HasSubstr(expected)) << plain.err;
  std::vector forms(kForms.begin(), kForms.end());
  forms.push_back(own_form);
  for (const char* form : forms) {
    const Ran ran = run_in(scratch, fmt::format("{} <plain >{}; {}", form, file, read));
    EXPECT_EQ(ran.out, plain.out) << file << " through " << form << ": " << ran.err;
    EXPECT_EQ(ran.status, plain.status) << file << " through " << form;
  }
}

TEST(EveryForm, OfATableOrOfTableGensOutput) {
  for (const char* name : {"toy.tbl", "tablegen/10-instr-info.inc", "tablegen/21-instr-info.inc",
                           "tablegen/21-asm-matcher.inc"})
    expect_alike("f", "cp $fixtures/"s + name + " f", "encfuzz table import f", "encfuzz-table 1");
  const char* indent = R"(sed 's/^ */\t/')";
  expect_alike("f", "cp $fixtures/tablegen/22-dump.json f", "encfuzz table import f", "\nrow ",
               indent);
  expect_alike("f", "cp $fixtures/toy.tbl f", "xz <f >f.xz; encfuzz table import f.xz", "\nrow ");
}

TEST(EveryForm, OfAPatternList) {
  const char* list =
      R"(printf 'name\tmnemonic\twidth\tmask\tvalue\tfields\nADD\tadd\t32\t0xfe00707f\t0x33\trd:7:5\n)"
      R"(NOP\t\t16\t0xffff\t0x1\t\n' >f)";
  for (const char* form :
       {R"(tr '\t' ' ')", R"(tr '\t' ,)", R"(tr '\t' ';')", "expand", "expand -t 20",
        "sed 's/32/32.0/'", R"(sed '1s/.*/Our name, width, mask and value list\n\U&/')",
        R"(sed 's/^/"/; s/\t/";"/g; s/$/"/')"}) {
    const Ran ran =
        run(fmt::format("{}; encfuzz table import f >a; {} <f >g; mv g f; "
                        "encfuzz table import f | diff a - && grep -c ^row a",
                        list, form));
    EXPECT_EQ(ran.out, "2\n") << form << ran.err;
  }
  expect_alike("f", list, "encfuzz table import f", "layout ADD 32 rd:u5=11:7", R"(sed '1h;2G')");
}

TEST(EveryForm, OfRiscvOpcodes) {
  const std::string make =
      R"(echo '"rd", 11, 7' >arg_lut.csv; echo 'one rd 31..12=0 6..0=0x37 # note' >rv_i)";
  for (const char* file : {"arg_lut.csv", "rv_i"})
    expect_alike(file, make, "encfuzz table import rv_i", "rd:u5=11:7");
}

TEST(EveryForm, OfAProfileOrAReport) {
  const char* around_equals = R"(sed 's/ = /\t=\t/')";
  expect_alike("d/bpf/profile.toml", "mkdir d; cp -r $data/bpf d", "ENCFUZZ_DATA=d encfuzz targets",
               "eBPF of CPU version 4", around_equals);
  expect_alike("r.json", "cp $fixtures/release-0.1.0/run/bpf/report.json r.json",
               "encfuzz report r.json --format markdown && cat encfuzz-out/summary.md",
               "Report: ", R"(sed 's/^ */\t/')");
}

TEST(EveryForm, OfHex) {
  expect_alike("f", "printf 'e3 0e b5 fe\\n13000000' >f", "encfuzz decode riscv64 <f",
               "BEQ X10 X11 -4\n13000000  ADDI");
  expect_alike("f", "echo 'b7 01 00 00 05 00 00 00' >f", "encfuzz repro bpf f --oracle llvm",
               "r1 = 5");
}

TEST(EveryForm, OfVectorsAndBaselines) {
  const Scratch scratch;
  const Profile profile = must(installation().profile("arm"));
  const std::filesystem::path path = scratch / "f";
  const auto save = [&](const std::string& text, const char* form) {
    scratch.write("plain", text);
    return run_in(scratch, form + " <plain >f"s).status;
  };
  for (const char* form : kForms) {
    for (const char* text :
         {"# CS_ARCH_ARM, CS_MODE_ARM, None\n0x1e,0xff,0x2f,0xe1\t=\tbx lr\n",
          "@ RUN: llvm-mc -triple=armv7 \\\n@ RUN: | FileCheck %s\n"
          "@ CHECK:\tbx lr\t@ encoding: [0x1e,0xff,0x2f,0xe1]\n",
          "test_cases:\n  - input:\n      bytes: [0x1e, 0xff, 0x2f, 0xe1]\n      arch: arm\n"
          "    expected:\n      insns:\n        - asm_text: bx lr\n"}) {
      ASSERT_EQ(save(text, form), 0);
      const std::vector<Vector> vectors = must(read_vector_files({&path, 1}, profile))[0].vectors;
      ASSERT_EQ(vectors.size(), 1) << text << form;
      EXPECT_THAT(vectors[0].bytes, testing::ElementsAre(0x1e, 0xff, 0x2f, 0xe1));
      EXPECT_THAT(vectors[0].texts, testing::ElementsAre("bx lr"));
    }
    ASSERT_EQ(save("format = 1\n[[finding]]\nid\t= 'a'\ntarget = 'arm'\noracle = 'llvm-22'\n"
                   "kind = 'decode'\ncomment = '\xc3\xa9 \xf0\x9f\x90\x9b'\n",
                   form),
              0);
    EXPECT_EQ(must(read_baseline(path)).entries.at(0).comment, "\xc3\xa9 \xf0\x9f\x90\x9b") << form;
  }
}

TEST(Text, IsTheSameHoweverItArrivesInPieces) {
  const std::string bytes =
      "\xff\xfe"
      "a\0\r\0\n\0\x3d\xd8\x1b\xdc\r\0b\0"s;
  for (size_t step = 1; step <= bytes.size(); ++step) {
    TextDecoder decoder("pipe");
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += step)
      text += must(decoder.decode(bytes.substr(at, step), false));
    EXPECT_EQ(text + must(decoder.decode("", true)), "a\n\xf0\x9f\x90\x9b\nb") << step;
  }
}

TEST(Text, DecodeAnswersALineBeforeItReadsTheNext) {
  EXPECT_EQ(run("coproc encfuzz decode riscv64; echo e30eb5fe >&${COPROC[1]}; "
                "read -r -t 300 answer <&${COPROC[0]}; echo \"$answer\"")
                .out,
            "e30eb5fe  BEQ X10 X11 -4\n");
}

TEST(Text, RawBytesThatLookLikeAMarkStayBytes) {
  EXPECT_THAT(
      run(R"(printf '\xef\xbb\xbf\x00' >f; encfuzz repro riscv64 f --oracle llvm --json)").out,
      testing::StartsWith(R"({"bytes":"efbbbf00")"));
}

TEST(Text, ThatIsAmbiguousOrOverALimitIsRefusedWithTheCause) {
  const std::string lint = " >f; encfuzz table lint ./f";
  const std::string baseline = " >f; encfuzz repro bpf 00 --oracle llvm --baseline f";
  const std::string brackets = "head -c 100000 /dev/zero | tr '\\0' '['";
  const std::vector<std::pair<std::string, const char*>> refusals = {
      {"echo encfuzz-table 1 | iconv -t UTF-16LE" + lint,
       "f:1: a NUL byte: this is not text, or is UTF-16"},
      {R"(printf '\xff\xfea\0\n\0b')" + lint,
       "f:2: it begins as UTF-16LE, but is damaged or cut short"},
      {R"(printf '\xff\xfe\0\xdca\0b\0')" + lint, "f:1: it begins as UTF-16LE"},
      {R"(printf 'name,width,mask,value,Mask\nA,8,1,1,3\n')" + lint,
       "f:1: two columns are headed 'mask'"},
      {R"(printf 'name mnemonic width mask value fields\nA 8 1 1 a:1:7\n')" + lint,
       "f:2: the row has 5 cells and the header 6"},
      {"truncate -s 1025M f; encfuzz table lint ./f", "f: larger than the limit of 1024 MiB"},
      {"truncate -s 65M f; encfuzz repro bpf 00 --oracle llvm --baseline f", "limit of 64 MiB"},
      {"{ echo; head -c 17M /dev/zero | tr '\\0' a; }" + lint,
       "f:2: the line is longer than the limit of 16 MiB"},
      {"encfuzz decode bpf < <(yes 00 | tr -d '\\n')", "standard input:1: the hex is longer than"},
      {"{ yes a. | head -n 100000 | tr -d '\\n'; echo a=1; }" + baseline,
       "f:1: keys nest over 256 deep"},
      {"{ printf a=; " + brackets + "; }" + baseline, "maximum nested value depth of 256"},
      {R"({ printf '{"Instruction.InstructionSet":'; )" + brackets + "; echo 0}; }" + lint,
       "f: it nests over 1024 deep"},
      {brackets + " >f; encfuzz report f", "nests over 64 deep"},
      {"{ printf 'test_cases: '; " + brackets + "; } >f; encfuzz replay bpf f --oracle llvm",
       "f:1: it nests over 64 deep"},
  };
  for (const auto& [command, cause] : refusals) {
    const Ran ran = run(command);
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.err, HasSubstr(cause)) << command;
  }
  const std::string json = "{" + std::string(kMaxLineLength, ' ') + "}";
  EXPECT_TRUE(plain_text("dump.json", json));
}

}  // namespace
}  // namespace encfuzz
