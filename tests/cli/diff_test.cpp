// `encfuzz diff` names each change between two builds, and nothing else.
#include "tables/io/file.h"
#include "tests/measures/spoilt_rows.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

// On RISC-V, as masks and values of the planted oracle.
constexpr const char* kAdd = "fe00707f 33 ";
constexpr const char* kXori = "707f 4013 ";

class DiffCommand : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  }

  Ran diff(const std::string& arguments) const {
    return run_in(scratch, "encfuzz diff -j1 --samples 16 " + arguments);
  }

  Json changes(const std::string& target = "riscv64",
               const std::string& out = "encfuzz-out") const {
    return must(read_json(scratch.path / out / target / "diff.json"))["changes"];
  }

  // The changes that these faults make on three rows.
  Json changes_by(const std::string& inner, const std::string& faults,
                  bool backwards = false) const {
    plant_build(scratch, "other", inner, faults);
    const Ran ran =
        diff(fmt::format("riscv64 --only ADD --only XORI --only LD {} {} {} ./other.so",
                         backwards ? "--new" : "--base", inner, backwards ? "--base" : "--new"));
    EXPECT_EQ(ran.status, 1) << faults << ran.err;
    return changes();
  }

  Scratch scratch;
};

TEST_F(DiffCommand, ABuildAndItsCopyHaveNoChangeThoughBothHaveFaults) {
  plant_build(scratch, "copy", "llvm", "");
  const Ran ran = diff("gfx1010 --only 'V_CMPX_EQ_*' --base llvm --new ./copy.so");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(changes("gfx1010"), IsEmpty());
  EXPECT_THAT(must(read_file(scratch / "encfuzz-out/diff.md")), HasSubstr("answer alike"));
}

TEST_F(DiffCommand, AWrongRegisterBreaksAndItsRemovalFixes) {
  const Json broken = changes_by("capstone", fmt::format("{}replace a0 a1", kAdd));
  ASSERT_EQ(broken.size(), 1) << broken;
  EXPECT_EQ(broken[0]["aspect"], "operand");
  EXPECT_EQ(broken[0]["effect"], "breaks");
  EXPECT_EQ(broken[0]["opcodes"], Json::array({"ADD"}));
  EXPECT_THAT(broken[0]["summary"].get<std::string>(),
              HasSubstr("Capstone now prints `a1` for `a0` in `add "));
  const Ran shown = run_in(scratch, broken[0]["command"].get<std::string>());
  EXPECT_THAT(shown.out, AllOf(HasSubstr(broken[0]["before"]), HasSubstr(broken[0]["after"])))
      << shown.err;

  const Json mended = changes_by("capstone", fmt::format("{}replace a0 a1", kAdd), true);
  ASSERT_EQ(mended.size(), 1) << mended;
  EXPECT_EQ(mended[0]["effect"], "fixes");
  EXPECT_EQ(mended[0]["before"], broken[0]["after"]);
}

TEST_F(DiffCommand, EachAspectOfLlvmsAnswersIsCompared) {
  for (const auto& [faults, aspect, effect] : std::vector<std::array<std::string, 3>>{
           {std::string(kXori) + "refuse", "validity", "breaks"},
           {std::string(kXori) + "soft", "validity", "changes"},
           {std::string(kXori) + "pass", "answer", "breaks"},
           {std::string(kXori) + "length -2", "length", "breaks"},
           {std::string(kXori) + "operand 2 -1 1 1", "operand", "breaks"},
           {std::string(kXori) + "flow 4", "flow", "changes"},
           {std::string(kXori) + "unwrite", "write", has_emulator() ? "breaks" : "changes"},
           {"ffffffff 134013 crash;ffffffff c4b13 crash", "crash", "breaks"},
           {"0 0 refuse-assembling xori", "assembly", "breaks"},
           {"0 0 misencode", "encoding", "breaks"},
           {"0 1 describe XORI may-store", "descriptor", "changes"}}) {
    const Json found = changes_by("llvm", faults);
    ASSERT_THAT(found, testing::Not(IsEmpty())) << faults;
    EXPECT_EQ(found[0]["aspect"], aspect) << found;
    EXPECT_EQ(found[0]["effect"], effect) << found;
    EXPECT_THAT(found[0]["opcodes"], testing::Contains("XORI")) << found;
  }
}

TEST_F(DiffCommand, ANewSpellingIsOneLineAndHidesNoRegression) {
  plant_build(scratch, "other", "capstone",
              "0 0 replace zero x0;0 0 replace tp x4;0 0 replace gp x3");
  const std::string command = "riscv64 --only '[ABLX]*' --base capstone --new ./other.so";
  EXPECT_EQ(diff(command).status, 1);
  const Json respelt = changes();
  ASSERT_EQ(respelt.size(), 1) << respelt;
  EXPECT_EQ(respelt[0]["effect"], "changes");
  EXPECT_GT(respelt[0]["opcodes"].size(), 80);

  plant_build(scratch, "other", "capstone",
              fmt::format("0 0 upper;0 0 replace ZERO X0;{}replace A0 A1", kAdd));
  diff(command);
  const Json both = changes();
  ASSERT_EQ(both.size(), 2) << both;
  EXPECT_EQ(both[0]["effect"], "breaks");
  EXPECT_EQ(both[0]["opcodes"], Json::array({"ADD"}));
}

TEST_F(DiffCommand, AnOpcodeOfOneBuildAloneIsListedAndExercised) {
  // The table lacks vendors' opcodes, so only the build itself can make cases of this one.
  plant_build(scratch, "base", "llvm", "0 1 rename TH_ADDSL OLD_ADDSL");
  plant_build(scratch, "other", "llvm",
              "0 1 rename TH_ADDSL NEW_ADDSL;0 0 crash-assembling th.addsl");
  const Ran ran = diff("riscv64 --only '*_ADDSL' --base ./base.so --new ./other.so");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("now has the opcode NEW_ADDSL"),
                             HasSubstr("no longer has the opcode OLD_ADDSL"),
                             HasSubstr("now dies when asked to assemble `th.addsl")));
}

TEST_F(DiffCommand, JobsAndShardsGiveTheSameFiles) {
  plant_build(scratch, "other", "capstone",
              "0 0 share 9 digit;0 0 share 50 refuse;0 0 replace zero x0");
  const Ran ran = run_in(scratch,
                         "d='encfuzz diff riscv64 --only [ABL]* --samples 8 --base capstone --new "
                         "./other.so'; set -f; "
                         "$d -j1 -o one; $d -j2 -o two; $d --shard 0/2 -o a; $d --shard 1/2 -o b; "
                         "encfuzz report a -o part; echo part $? >&2; "
                         "$d --shard 1/2 --seed 2 -o c; encfuzz report a c -o mixed; encfuzz "
                         "report a b -o sum; echo sum $? >&2; "
                         "diff -r one two >&2 && diff -r one sum >&2");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.err, AllOf(HasSubstr("missing shard 1/2\npart 2"), HasSubstr("it has seed 2"),
                             HasSubstr("sum 1")));
}

TEST_F(DiffCommand, AStoredDiffOfNoShardsIsRefused) {
  ASSERT_EQ(diff("riscv64 --only ADD --base capstone --new capstone").status, 0);
  Json json = must(read_json(scratch / "encfuzz-out/riscv64/diff.json"));
  json["shard"] = {{"index", 0}, {"count", 0}};
  scratch.write("diff.json", dump(json));
  const Ran ran = run_in(scratch, "encfuzz report diff.json -o sum");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("diff.json: not a diff: there is no shard 0/0"));
}

TEST_F(DiffCommand, AnOraclesTextStaysTextInThePageAndTheComment) {
  changes_by("capstone", fmt::format("{}replace add <img/src=x>@all", kAdd));
  EXPECT_THAT(must(read_file(scratch / "encfuzz-out/diff.html")),
              AllOf(HasSubstr("&lt;img"), testing::Not(HasSubstr("<img"))));
  EXPECT_THAT(must(read_file(scratch / "encfuzz-out/diff.md")),
              HasSubstr("in `<img/src=x>@all s6"));
  changes_by("capstone", fmt::format("{}replace add `<img/src=x>`@all", kAdd));
  const std::string comment = must(read_file(scratch / "encfuzz-out/diff.md"));
  EXPECT_THAT(comment.substr(0, comment.find("\n```")),
              testing::Not(HasSubstr("`<img/src=x>`@all")));
}

TEST_F(DiffCommand, ARunThatComparesNothingOrWouldReplaceAFileIsRefused) {
  plant_build(scratch, "mute", "capstone", "0 0 pass");
  EXPECT_EQ(diff("riscv64 --only ADD --base ./mute.so --new ./mute.so").status, 2);
  EXPECT_EQ(diff("gfx900 --base capstone --new capstone").status, 2);
  EXPECT_EQ(diff("riscv64 --only NONE --base capstone --new capstone").status, 2);
  EXPECT_EQ(
      diff("gfx900 bpf --only 'ADD_r*' --only 'V_MOV_B32*' --base capstone --new capstone").status,
      0);
  scratch.write("diff.md", "mine");
  EXPECT_EQ(diff("riscv64 --only ADD --base capstone --new capstone -o .").status, 2);
  EXPECT_EQ(must(read_file(scratch / "diff.md")), "mine");
}

TEST_F(DiffCommand, ATargetThatOnlyTheBaseHasIsABreak) {
  if (!installation().has_oracle("capstone-4")) GTEST_SKIP() << "not checked without Capstone 4";
  EXPECT_EQ(diff("riscv64 --base capstone --new capstone-4").status, 1);
  EXPECT_EQ(changes()[0]["effect"], "breaks");
}

TEST_F(DiffCommand, NeitherItNorCheckMissesASpoiltRow) {
  for (const std::string_view spoiling : kSpoilings) {
    const SpoiltRows rows =
        must(spoil_rows(installation(), {.target = "aarch64"},
                        {.samples = 8, .only = {"LDR[BHWX]*"}}, spoiling, 4, scratch.path));
    EXPECT_GT(rows.spoilt, 20) << spoiling;
    EXPECT_THAT(rows.missed_by_check, IsEmpty()) << spoiling;
    EXPECT_THAT(rows.missed_by_diff, IsEmpty()) << spoiling;
  }
}

}  // namespace
}  // namespace encfuzz
