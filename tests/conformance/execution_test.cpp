// The kind `execution`: known faults, planted ones, blame, and what the report says of each row.
#include "tests/measures/weakened_descriptors.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class Executing : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_emulator() || !has_origin_llvm() || !has_capstone_5())
      GTEST_SKIP() << "not checked without QEMU, the tables' LLVM and Capstone 5";
  }

  Json finding_in(const std::string& command, const std::string& kind) const {
    const Json all = Json::parse(run_in(scratch, command + " --json").out)["findings"];
    const auto found =
        std::ranges::find(all, kind, [](const Json& each) { return each.value("kind", ""); });
    return found == all.end() ? Json::object() : *found;
  }

  Scratch scratch;
};

TEST_F(Executing, FindsKnownFaultsOfLlvmUnaided) {
  struct Known {
    const char* target;
    const char* bytes;
    const char* opcode;
    const char* title;
  };
  for (const Known& known : std::initializer_list<Known>{
           {"aarch64", "e021e525", "CTERMEQ_XX", "has NZCV only as written"},
           {"aarch64", "1600af9e", "FMOVXDHighr", "only as written, but executing it can keep"},
           {"arm", "080b9bec", "VLDMDIA", "only as read, but executing it changes D"},
           {"arm", "113b80fa", "BLXi", "does not list LR as written"},
           {"riscv64", "57bd35ac", "VSSRA_VI", "does not list VXRM as read"},
           {"systemz", "dd359de968e6", "TRT", "R2D"},
           {"ppc64", "42001e7d", "BDNZL", "does not list LR as written"},
           {"x86-64", "660fb1da", "CMPXCHG16rr", "only as written, but executing it shows"}}) {
    Bench bench(known.target);
    const std::vector<Finding> own = bench.findings_on(known.bytes);
    const Report report = bench.check({.samples = 0, .only = {known.opcode}});
    EXPECT_TRUE(std::ranges::any_of(report.findings, [&](const Finding& finding) {
      const Wording& words = finding.words;
      return finding.kind() == Kind::execution && is_fault(finding.grade) &&
             std::ranges::count(own, finding.id, &Finding::id) > 0 &&
             words.suspects == std::vector<std::string>{"llvm"} &&
             words.summary.contains(known.title) && !words.proof.empty() && words.unproven.empty();
    })) << known.opcode;
  }
}

TEST_F(Executing, AProofHasTheStateTheOneChangeAndBothOutcomes) {
  EXPECT_THAT(finding_in("encfuzz repro aarch64 e021e525", "execution").value("proof", ""),
              testing::MatchesRegex("NZCV=0x[0-9a-f]+, X5=.*, X15=.* gives NZCV=0x[0-9a-f]+; with "
                                    "NZCV=0x[0-9a-f]+ instead, it gives NZCV=0x[0-9a-f]+"));
}

TEST_F(Executing, EachRowSaysWhetherItIsConfirmedOrWhyItDidNotRun) {
  const std::map<std::string, std::string> expected = {
      {"ADDXrs", "confirmed"}, {"CTERMEQ_XX", "contradicted"},
      {"SVC", "system call"},  {"ERET", "privileged"},
      {"BRK", "traps"},        {"UDF", "not emulated"}};
  std::string check = "encfuzz check aarch64 --samples 0";
  for (const auto& [row, outcome] : expected) check += " --only " + row;
  const Ran ran = run_in(scratch, check);
  EXPECT_EQ(ran.status, 0) << ran.out;
  std::map<std::string, std::string> rows;
  const Json report = report_in(scratch, "aarch64");
  for (const Json& row : report["rows"])
    if (row.contains("execution")) rows[row["name"]] = row["execution"];
  EXPECT_EQ(rows, expected);
}

TEST_F(Executing, CatchesWhatIsTakenFromDescriptors) {
  const std::vector<Weakening> all =
      must(measure_weakened_descriptors(installation(), "arm", 7, 1));
  for (size_t sort = 0; sort < kWeakeningNames.size(); ++sort)
    EXPECT_TRUE(std::ranges::any_of(all, [&](const Weakening& each) {
      return each.sort == sort && each.caught;
    })) << kWeakeningNames[sort];
  EXPECT_GT(std::ranges::count_if(all, &Weakening::caught) * 10, all.size() * 7);
}

TEST_F(Executing, AUsersTableIsHeldToItWithOrWithoutEncodings) {
  scratch.write("bare.tbl",
                "encfuzz-table 1\ntarget mips32\noperands j defs=0 unknown\nrow JAL jal - "
                "operands=j size=4 call\n");
  run_in(scratch, "encfuzz table show mips32 JAL | sed 's/ defs=RA//' >whole.tbl");
  for (const char* table : {"bare.tbl", "whole.tbl"}) {
    const Ran ran = run_in(
        scratch, fmt::format("encfuzz check mips32 --table {} --oracle qemu --only JAL", table));
    ASSERT_EQ(ran.status, 1) << ran.err;
    const std::vector<Json> faults = new_faults(report_in(scratch, "mips32"), "execution");
    ASSERT_EQ(faults.size(), 1) << table;
    EXPECT_EQ(faults[0]["suspects"], Json::array({"table"}));
    EXPECT_THAT(faults[0].value("summary", ""), HasSubstr("does not list RA as written"));
  }
}

TEST_F(Executing, SettlesWhoIsWrongWhereTwoOraclesDiffer) {
  // mul rbx writes rdx, rax and the flags, of which one build forgets the last that it lists.
  plant_build(scratch, "llvm", "llvm", "0 0 unwrite");
  plant_build(scratch, "capstone", "capstone", "0 0 unwrite");
  plant_build(scratch, "refuser", "capstone", "0 0 refuse");
  for (const auto& [oracles, kind, suspect] :
       {std::tuple{"--oracle a=./llvm.so --oracle b=capstone", "effects", "a"},
        {"--oracle a=llvm --oracle b=./capstone.so", "effects", "b"},
        {"--oracle a=llvm --oracle b=./refuser.so", "validity", "b"}}) {
    const std::string repro = fmt::format("encfuzz repro x86-64 48f7e3 {}", oracles);
    EXPECT_EQ(finding_in(repro, kind)["suspects"].size(), 2) << oracles;
    EXPECT_EQ(finding_in(repro + " --oracle qemu", kind)["suspects"], Json::array({suspect}))
        << oracles;
  }
  plant_build(scratch, "short", "capstone", "0 0 length -1");
  EXPECT_EQ(
      finding_in("encfuzz repro x86-64 0f1fc0 --oracle a=llvm --oracle b=./short.so --oracle qemu",
                 "length")["suspects"],
      Json::array({"b"}));
}

TEST_F(Executing, MakesNoKnownFaultOfEffectsNew) {
  const std::string check = "encfuzz check arm --only SMLAL --only ADDrsr --samples 0 ";
  run_in(scratch, check +
                      "--oracle llvm --oracle capstone --no-baseline; encfuzz baseline encfuzz-out "
                      "--baseline own.toml");
  const Ran ran = run_in(scratch, check + "--baseline own.toml");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(report_in(scratch, "arm")["findings"].dump(),
              HasSubstr(R"("kinds":["effects","execution"])"));
}

TEST_F(Executing, ALostWriteIsNewToCheckFuzzAndDiff) {
  plant_build(scratch, "fork", "llvm", "0 0 unwrite");
  const std::string oracles = " --oracle ./fork.so --oracle qemu";
  EXPECT_EQ(run_in(scratch, "encfuzz check mips32 --only MULT" + oracles).status, 1);
  EXPECT_THAT(new_faults(report_in(scratch, "mips32"), "execution"), testing::Not(IsEmpty()));
  EXPECT_EQ(run_in(scratch, "encfuzz fuzz mips32 --time 4 -j1" + oracles).status, 1);
  EXPECT_THAT(new_faults(report_in(scratch, "mips32"), "execution"), testing::Not(IsEmpty()));
  // Capstone says nothing of this instruction's registers.
  run_in(scratch, "encfuzz diff loongarch64 --only ADD_D --base llvm --new ./fork.so");
  const Json diff = must(read_json(scratch / "encfuzz-out/loongarch64/diff.json"));
  EXPECT_EQ(diff["changes"].at(0)["effect"], "breaks");
}

TEST_F(Executing, DiffComparesTwoEmulators) {
  // No shell starts in the sandbox.
  const std::string start =
      fmt::format("#!/usr/bin/perl\nexec '{}', ", trim(run("command -v qemu-ppc64").out));
  scratch.write("same/qemu-ppc64", start + "@ARGV\n");
  scratch.write("old/qemu-ppc64", start + "'-cpu', 'power9', $ARGV[-1]\n");
  const std::string diff =
      "chmod +x */qemu-ppc64; encfuzz diff ppc64 --only 'BR[HW]' --base qemu --new qemu:";
  EXPECT_EQ(run_in(scratch, diff + "same").status, 0);
  const Ran ran = run_in(scratch, diff + "old");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("not emulated"));
}

TEST_F(Executing, ACrashOfTheEmulatorIsAFaultOfItsOwn) {
  if (Bench("ppc64", {.oracles = {"qemu"}}).oracles[1].series() != "qemu-7")
    GTEST_SKIP() << "not checked without QEMU 7, which dies on `wait`";
  const Json finding = finding_in("encfuzz repro ppc64 7c00003c", "crash");
  EXPECT_EQ(finding["suspects"], Json::array({"qemu"}));
  EXPECT_THAT(finding.value("summary", ""), HasSubstr("QEMU dies when it runs `wait`"));
}

TEST_F(Executing, GivesOneReportOnAnyNumberOfJobsAndShards) {
  const std::string check =
      "encfuzz check ppc64 --oracle qemu --samples 0 --only 'L*' --only 'ST*' --only 'M[FT]*' ";
  run_in(scratch, fmt::format("{0} -j1 --out one; {0} -j3 --out three; for i in 0 1; do {0} "
                              "--shard $i/2 --out part$i; done; "
                              "encfuzz report part0 part1 --out merged",
                              check));
  const Json one = report_in(scratch, "ppc64", "one");
  EXPECT_THAT(one["findings"],
              Contains(testing::Truly([](const Json& each) { return each.contains("proof"); })));
  for (const char* out : {"three", "merged"})
    for (const char* key : {"findings", "rows", "execution"})
      EXPECT_TRUE(report_in(scratch, "ppc64", out)[key] == one[key]) << out << " " << key;
}

}  // namespace
}  // namespace encfuzz
