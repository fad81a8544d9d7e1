// What makes `check`, `sweep` and `fuzz` red: against an older build, and against a baseline.
#include <algorithm>

#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

// On RISC-V: a wrong register in `add`, and in `sub`; and in `sub` only for some pairs of
// sources, which no case without a seed has.
constexpr const char* kWrongAdd = "fe00707f 33 flip 0x80";
constexpr const char* kWrongSub = "fe00707f 40000033 flip 0x80";
constexpr const char* kRareSub = "ffc8707f 41400033 flip 0x80";

class Gating : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  }

  // `$now` and `$then` are the options for Capstones with these faults.
  Ran with(const std::string& now, const std::string& then, const std::string& command) const {
    plant_build(scratch, "now", "capstone", now);
    plant_build(scratch, "then", "capstone", then);
    return run_in(
        scratch,
        "now='--oracle llvm --oracle ./now.so -j1'; then='--since ./then.so'; "
        "rows='riscv64 --only ADD --only SUB --only CSRRC'; known='--baseline known.toml'; " +
            command);
  }

  std::vector<Json> news(const std::string& target = "riscv64") const {
    return new_faults(report_in(scratch, target));
  }

  Scratch scratch;
};

TEST_F(Gating, SinceCallsNewOnlyWhatTheOlderBuildDoesNotDo) {
  const std::string check = "encfuzz check $rows $now $then";
  const Ran same = with(kWrongAdd, kWrongAdd, check);
  EXPECT_EQ(same.status, 0) << same.out << same.err;
  EXPECT_GE(report_in(scratch, "riscv64")["faults"]["known"], 2)
      << "the planted one, and pmpaddr14";
  EXPECT_FALSE(report_in(scratch, "riscv64").contains("baselines"));
  EXPECT_EQ(with("", kWrongAdd, check).status, 0) << "a fix";

  EXPECT_EQ(with(fmt::format("{};{}", kWrongAdd, kWrongSub), kWrongAdd, check).status, 1);
  ASSERT_THAT(news(), testing::Not(IsEmpty()));
  EXPECT_EQ(news()[0]["opcodes"], Json::array({"ADD", "SUB"}));
  EXPECT_EQ(news()[0]["opcode"], "SUB");
  EXPECT_EQ(news()[0]["seen_in"][0]["new_opcodes"], Json::array({"SUB"}));
}

TEST_F(Gating, ALostWriteIsNewThoughTheReferenceOnlyImpliesIt) {
  for (const auto& [target, row] :
       {std::tuple{"arm", "Bcc"}, {"arm", "VLD1d8Q"}, {"x86-64", "RET64"}, {"x86-64", "STOSB"}}) {
    const std::string check = fmt::format("encfuzz check {} --only {} $now", target, row);
    EXPECT_EQ(with("", "", check).status, 0) << row;
    const Ran ran = with("0 0 share 4 unwrite", "", check);
    EXPECT_EQ(ran.status, 1) << row;
    const auto faults = news(target);
    EXPECT_TRUE(std::ranges::any_of(faults, [&](const Json& fault) {
      return fault["kind"] == "effects" && std::ranges::count(fault["opcodes"], row) > 0;
    })) << ran.out;
  }
}

TEST(Causes, ANumberThatTheTextLabelsHasOneCauseWhateverItsSize) {
  const auto id = [](const std::string& text) {
    return run("encfuzz repro gfx900 --no-baseline --text '" + text + "' | grep -o 'Fault [^ ]*'")
        .out;
  };
  const std::string small = id("image_load v[0:3], v0, s[0:7] dmask:31");
  EXPECT_THAT(small, HasSubstr("reassemble-"));
  EXPECT_EQ(id("image_store_pck v3, v161, s[92:99] dmask:0x100000001"), small);
  EXPECT_NE(id("v_interp_p2_f16 v196, v109, attr17.y, v156 op_sel:[1,1,1,1]"), small);
}

TEST_F(Gating, SinceSeesAnotherWrongValueAnAnswerThatHasGoneAndARareCase) {
  const std::string check = "encfuzz check $rows $now $then";
  EXPECT_EQ(with("fe00707f 33 flip 0x100", kWrongAdd, check).status, 1);
  EXPECT_EQ(with(fmt::format("{};fe00707f 33 flip 0x100000", kWrongAdd), kWrongAdd, check).status,
            1);
  EXPECT_EQ(with(fmt::format("{};{}", kWrongAdd, kRareSub), kWrongAdd, check).status, 1);
  EXPECT_THAT(with("fe00707f 33 pass", "", check).out, HasSubstr("gives no answer for"));
  EXPECT_EQ(with("fe00707f 33 pass", "fe00707f 33 pass", check).status, 0);
}

TEST_F(Gating, SinceExcusesNoRefusalOfWhatTheOlderBuildDecodes) {
  // This older build reads add.uw as addw. A rule says that Capstone 5 lacks it.
  EXPECT_EQ(with("", "fe00707f 0800003b flip 0x08000000",
                 "encfuzz check riscv64 --only ADD_UW $now $then")
                .status,
            1);
  ASSERT_THAT(news(), SizeIs(1));
  EXPECT_EQ(news()[0]["kind"], "validity");
}

TEST_F(Gating, SinceHoldsForSweepsShardsAndCampaigns) {
  const std::string sweep =
      "encfuzz sweep riscv64 --pattern '0.00000 00... 00001 000 ..... 0110011' $now $then";
  const std::string both = fmt::format("{};{}", kWrongAdd, kWrongSub);
  EXPECT_EQ(with(both, both, sweep).status, 0);
  EXPECT_EQ(with(both, kWrongAdd, sweep).status, 1);

  const Ran merged = with(both, kWrongAdd,
                          "encfuzz check $rows $now $then -o one; for i in 0 1; do encfuzz check "
                          "$rows $now $then --shard $i/2 -o parts; done; "
                          "encfuzz report parts -o sum $now; echo $? >&2; encfuzz report parts -o "
                          "sum $now $then; cmp one/riscv64/report.json sum/riscv64/report.json");
  EXPECT_EQ(merged.status, 0) << merged.err;
  EXPECT_THAT(merged.err, HasSubstr("--since ./then.so\n2\n"));

  if (!has_program("encfuzz-fuzz-text")) GTEST_SKIP() << "not checked without libFuzzer";
  const std::string fuzz = "encfuzz fuzz bpf --time 1 $now $then";
  EXPECT_EQ(with("ff 0f flip 0x100", "ff 0f flip 0x100", fuzz).status, 0);
  EXPECT_EQ(with("ff 0f flip 0x100;ff 1f flip 0x100", "ff 0f flip 0x100", fuzz).status, 1);
}

TEST_F(Gating, SinceNeedsTheChangedOracleLast) {
  EXPECT_THAT(with("", "", "encfuzz check $rows $then").err, HasSubstr("the last --oracle"));
  EXPECT_THAT(with("", "", "encfuzz check $rows --oracle ./now.so --oracle llvm $then").err,
              HasSubstr("name the changed oracle last"));
  EXPECT_EQ(with("", "", "encfuzz check $rows $now $then $known").status, 2);
}

TEST_F(Gating, ThePullRequestsScriptPassesAFixAndFailsARegression) {
  const std::string gate =
      fmt::format("ENCFUZZ=encfuzz {} ./then.so ./now.so riscv64 riscv32 -- --only ADD -j1",
                  source_path("ci/gate").string());
  EXPECT_EQ(with(kWrongAdd, kWrongAdd, gate).status, 0);
  EXPECT_EQ(with("", kWrongAdd, gate).status, 0);
  EXPECT_THAT(must(read_file(scratch / "encfuzz-out/diff/diff.md")),
              HasSubstr("**fixes** on riscv64, riscv32"));
  EXPECT_EQ(with(kWrongAdd, "", gate).status, 1);
}

TEST_F(Gating, AListedCauseIsNewOnAnotherRowOnlyByACaseWithoutASeed) {
  with(kWrongAdd, "", "encfuzz check $rows $now --no-baseline; encfuzz baseline $known");
  const std::string check = "encfuzz check $rows $now $known";
  EXPECT_EQ(with(fmt::format("{};{}", kWrongAdd, kWrongSub), "", check).status, 1);
  ASSERT_THAT(news(), testing::Not(IsEmpty()));
  EXPECT_EQ(news()[0]["opcodes"], Json::array({"ADD", "SUB"}));
  EXPECT_EQ(news()[0]["opcode"], "SUB") << "its example is from the row on which it is new";

  EXPECT_EQ(with(fmt::format("{};{}", kWrongAdd, kRareSub), "", check).status, 0);
  EXPECT_THAT(dump(report_in(scratch, "riscv64")), HasSubstr(R"("unlisted_opcodes":["SUB"])"));
}

TEST_F(Gating, ARareFaultOnARowDoesNotExcuseItsOtherCases) {
  const std::string rare = fmt::format("{};{};fe00707f 4033 flip 0x80", kWrongAdd, kRareSub);
  with(rare, "", "encfuzz check riscv64 $now --no-baseline; encfuzz baseline $known");
  const std::string check = "encfuzz check $rows --only XOR $now $known";
  EXPECT_EQ(with(rare, "", check).status, 0);
  EXPECT_THAT(dump(report_in(scratch, "riscv64")), testing::Not(HasSubstr("unlisted_opcodes")));
  EXPECT_EQ(with(fmt::format("{};{}", kWrongAdd, kWrongSub), "", check).status, 1);
}

TEST_F(Gating, ARegisterThatIsWronglyReadCannotLoseItsWrite) {
  // Capstone lists the register that `ld1` loads as read too.
  const std::string check = "encfuzz check aarch64 --only LD1Onev2d --samples 0 $now ";
  with("", "", check + "--no-baseline; encfuzz baseline $known");
  EXPECT_EQ(with("", "", check + "$known").status, 0);
  EXPECT_EQ(with("fffffc00 4c407c00 unwrite", "", check + "$known").status, 1);
}

TEST_F(Gating, AWritebackThatLlvmKnowsOnlyByATieCannotBeLost) {
  EXPECT_EQ(with("ffb00fcf f400070d unwrite", "",
                 "encfuzz check arm --only VST1d8wb_fixed --samples 0 $now")
                .status,
            1);
  ASSERT_THAT(news("arm"), SizeIs(1));
  EXPECT_EQ(news("arm")[0]["expected"], "R4 written");
}

TEST_F(Gating, ARowWithKnownWrongAccessesCannotLoseAnother) {
  const std::string check = "encfuzz check aarch64 --only LDPXi --samples 0 $now ";
  with("0 0 unwrite", "", check + "--no-baseline; encfuzz baseline $known");
  EXPECT_EQ(with("0 0 unwrite;0 0 unwrite", "", check + "$known").status, 1);
  EXPECT_EQ(
      with("0 0 unwrite;0 0 unwrite", "", "encfuzz baseline $known; " + check + "$known").status,
      0);
  EXPECT_EQ(with("0 0 unwrite", "", check + "$known").status, 0) << "a partial fix";
}

TEST_F(Gating, AnOddRegisterThatAnAssemblerWouldRoundIsNoSpelling) {
  EXPECT_EQ(
      with("0 0 replace $f4, $f5,", "", "encfuzz check mips32 --only FADD_D32 --samples 0 $now")
          .status,
      1);
}

TEST_F(Gating, AcceptingASweepExcusesNoRowThatItDidNotSee) {
  with(kWrongAdd, "",
       "encfuzz sweep riscv64 --pattern '0000000 00... 00001 000 ..... 0110011' $now "
       "--no-baseline; encfuzz baseline $known");
  EXPECT_EQ(with(kWrongAdd, "", "encfuzz check riscv64 --only ADD $now $known").status, 0);
  EXPECT_EQ(with(kWrongSub, "", "encfuzz check riscv64 --only SUB $now $known").status, 1);
}

TEST_F(Gating, AnOracleThatAnswersForFarFewerRowsIsANewFaultUntilAccepted) {
  const std::string check = "encfuzz check bpf --samples 0 $now $known";
  with("", "", "encfuzz check bpf --samples 0 $now --no-baseline; encfuzz baseline $known");
  EXPECT_EQ(with("ff 0f pass", "", check).status, 0) << "one row is not far fewer";
  const Ran fewer = with("7 7 pass", "", check);
  EXPECT_EQ(fewer.status, 1);
  EXPECT_THAT(fewer.out, HasSubstr("where its baseline records 175"));
  EXPECT_EQ(with("7 7 pass", "", "encfuzz baseline $known; " + check).status, 0);
  EXPECT_EQ(with("3 3 pass;7 5 pass", "", check).status, 1)
      << "accepting one fall excuses no further one";
}

TEST_F(Gating, AFaultOfALaterCheckThanTheBaselineIsListedAndFailsNoRun) {
  const auto check_with = [&](std::string_view checks) {
    scratch.write(
        "known.toml",
        fmt::format(
            "format = 1\n[[run]]\ntarget = 'riscv64'\noracle = 'capstone-5'\nchecks = [{}]\n",
            checks));
    return with(kWrongAdd, "", "encfuzz check riscv64 --only ADD $now $known");
  };
  EXPECT_EQ(check_with("'validity', 'decode'").status, 1);
  const Ran later = check_with("'validity'");
  EXPECT_EQ(later.status, 0);
  EXPECT_THAT(later.out, testing::AllOf(HasSubstr("Capstone prints `s7` for `s6`"),
                                        HasSubstr("`encfuzz baseline` accepts")));
  EXPECT_THAT(news(), IsEmpty());
}

}  // namespace
}  // namespace encfuzz
