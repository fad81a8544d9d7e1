// What is particular to single targets, and the page on adding one.
#include "conformance/compare/texts.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

struct ExpectedFault {
  const char* target;
  std::vector<std::string> rows;  // The first is among those affected.
  Kind kind;
  const char* suspect;  // There is evidence against it, so nobody else is named.
  const char* bytes;
};

// The bytes are an example, which the run is not given.
TEST(Targets, CheckFindsKnownFaultsUnaided) {
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  for (const ExpectedFault& fault : std::vector<ExpectedFault>{
           {"x86-64", {"VFMSUB213PDZrb"}, Kind::descriptor, "llvm", "620af530aacf"},
           {"x86-64", {"MMX_PADDBrr", "PADDBrr"}, Kind::decode, "llvm", "662e480ffcc1"},
           {"x86-64", {"UD1Lr"}, Kind::length, "capstone", "0fb9c0"},
           {"mips32", {"MSUB_S"}, Kind::decode, "capstone", "4d0de768"},
           {"ppc64", {"gBC"}, Kind::decode, "capstone", "42800010"},
           {"systemz", {"RRDTR"}, Kind::decode, "capstone", "b3f7ac29"},
           {"sparcv9", {"BA"}, Kind::reencode, "llvm", "10bfffff"}}) {
    Bench bench(fault.target);
    const std::vector<Finding> examples = bench.findings_on(fault.bytes);
    const Report report = bench.check({.only = fault.rows});
    EXPECT_TRUE(std::ranges::any_of(report.findings, [&](const Finding& finding) {
      return is_fault(finding.grade) && (finding.kinds & bit_of(fault.kind)) != 0 &&
             std::ranges::count(examples, finding.id, &Finding::id) > 0 &&
             std::ranges::count(finding.opcodes(), fault.rows[0]) > 0 &&
             finding.words.suspects == std::vector<std::string>{fault.suspect};
    })) << fault.rows[0];
  }
}

TEST(Targets, DialectsHideSpellingsAndNothingElse) {
  const std::vector<std::tuple<const char*, const char*, const char*, const char*, bool>> pairs = {
      {"x86-64", "LEA64r", "lea rax, [rbx + 8*rcx - 16]", "lea rax, [rbx+rcx*8-0x10]", true},
      {"x86-64", "LEA64r", "lea rax, [rbx + rcx]", "lea rax, [rbx+rcx*1]", true},
      {"x86-64", "LEA64r", "lea rax, [rbx + 8*rcx]", "lea rax, [rcx + rbx*8]", false},
      {"x86-64", "LEA64r", "lea rax, [rbx - 16]", "lea rax, [rbx+0x10]", false},
      {"x86-64", "JMP_1", "jmp 16", "jmp 0x12", true},
      {"x86-64", "JMP_1", "jmp 16", "jmp 0x10", false},
      {"x86-64", "MOVSB", "rep movsb", "movsb", false},
      {"bpf", "ADD_rr_32", "w1 += w2", "add r1, r2", true},
      {"bpf", "ADD_rr_32", "w1 += w2", "add64 r1, r2", false},
      {"ppc64", "FMR", "fmr %f1, %f2", "fmr f1, f2", true},
      {"ppc64", "FMR", "fmr %f1, %f2", "fmr f1, r2", false}};
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  std::map<std::string, Bench> benches;
  for (const auto& [name, opcode, llvm, capstone, equal] : pairs) {
    const Bench& bench =
        benches.try_emplace(name, name, Choices{.oracles = {"capstone"}}).first->second;
    std::vector<uint64_t> hits(bench.rules.dialects.size());
    EXPECT_EQ(TextComparer(bench.rules.dialects, bench.oracles.facts[0], hits)
                  .equal(llvm, capstone, opcode, 2),
              equal)
        << capstone;
  }
}

TEST(Targets, HexagonsPacketsGoThroughEachStageWhole) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another version of LLVM";
  Bench bench("hexagon");
  Checker checker(bench);
  // One instruction, one with a constant extender, and a duplex.
  for (const auto& [bytes, text] : {std::pair{"10c012b0", "r16 = add(r18,#0)"},
                                    {"0140000010c012b0", "r16 = add(r18,##64)"},
                                    {"11300030", "r1 = r1"}}) {
    const Observations& seen = checker.check_afresh({.bytes = hex(bytes)}).seen;
    EXPECT_THAT(seen.decoded(0, 0).text, testing::HasSubstr(text));
    EXPECT_EQ(seen.answers[0].encoded[0].bytes, hex(bytes)) << text;
    EXPECT_EQ(seen.answers[0].assembled[0].bytes.size, hex(bytes).size) << text;
  }
}

TEST(Targets, ThePageOnAddingOneWorksWhenFollowed) {
  std::string script =
      "set -e; mkdir -p tables/data corpus\n"
      "export ENCFUZZ_DATA=$PWD/tables/data ENCFUZZ_CORPUS=$PWD/corpus\n";
  const std::string page = must(read_file(source_path("docs/targets.md")));
  for (std::string_view rest = page; !rest.empty();) {
    rest = cut(rest, "```sh\n").second;
    script += cut(rest, "```").first;
  }
  const Ran ran = run(script + "ls corpus/xcore");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, testing::EndsWith("llvm-22.baseline.toml\n"));
}

}  // namespace
}  // namespace encfuzz
