// Faults that show only in a detail, at an address, in a syntax, in a sequence or on a cut input.
#include "conformance/run/saved_input.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class FurtherAnswers : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_capstone_5() || !has_origin_llvm())
      GTEST_SKIP() << "not checked without LLVM 22 and Capstone 5";
  }

  // The one new fault that `check` has with the faults in Capstone. `diff` must show a change of
  // that aspect, and the fault's own command must show it again.
  Json fault_with(const std::string& faults, const std::string& target, const std::string& rows,
                  const std::string& aspect) const {
    plant_build(scratch, "new", "capstone", faults);
    const std::string cases = fmt::format("{} --only '{}' --samples 4", target, rows);
    const Ran checked =
        run_in(scratch, fmt::format("encfuzz check {} --oracle llvm --oracle ./new.so", cases));
    EXPECT_EQ(checked.status, 1) << checked.err;
    const std::vector<Json> found = new_faults(report_in(scratch, target));
    EXPECT_THAT(found, SizeIs(1));
    if (found.empty()) return Json::object();
    const Ran again = run_in(scratch, found[0]["commands"].back().get<std::string>());
    EXPECT_THAT(again.out, HasSubstr("Fault " + found[0]["id"].get<std::string>())) << again.err;
    EXPECT_EQ(run_in(scratch, fmt::format("encfuzz diff {} --base capstone --new ./new.so", cases))
                  .status,
              1);
    const Json change =
        must(read_json(scratch.path / "encfuzz-out" / target / "diff.json"))["changes"].at(0);
    EXPECT_EQ(change["aspect"], aspect);
    EXPECT_EQ(change["effect"], "breaks");
    return found[0];
  }

  Scratch scratch;
};

TEST_F(FurtherAnswers, ShowADisplacementThatOnlyTheDetailHasWrong) {
  const Json fault = fault_with(fmt::format("707f 2003 fact {} 8", +ENCFUZZ_FACT_DISPLACEMENT),
                                "riscv64", "LW", "detail");
  EXPECT_EQ(fault["kind"], "detail");
}

TEST_F(FurtherAnswers, ShowATargetThatLosesTheAddressesHighBits) {
  const Json fault = fault_with("fc000000 14000000 low-address 32", "aarch64", "B", "operand");
  EXPECT_GE(std::stoull(fault.value("address", "0"), nullptr, 0), uint64_t{1} << 32);
  EXPECT_THAT(fault.value("summary", ""), HasSubstr("but its target there is"));
}

TEST_F(FurtherAnswers, ShowAMnemonicThatOnlyAnotherSyntaxHasWrong) {
  const Json fault = fault_with("0 0 in-syntax orq andq", "x86-64", "OR64rr", "mnemonic");
  EXPECT_EQ(fault["syntax"], "att");
  EXPECT_THAT(fault.value("actual", ""), HasSubstr("andq"));
}

TEST_F(FurtherAnswers, ShowWhatTheInstructionBeforeLeavesBehind) {
  const Json fault = fault_with("fe00707f 33 unsteady add sub", "riscv64", "ADD", "mnemonic");
  EXPECT_TRUE(fault.contains("preceded_by"));
}

TEST_F(FurtherAnswers, ShowADecoderThatReadsPastItsInput) {
  plant_build(scratch, "new", "capstone", "7f 33 overread");
  EXPECT_EQ(
      run_in(scratch, "encfuzz check riscv64 --only ADD --oracle llvm --oracle ./new.so").status,
      1);
  const std::vector<Json> found = new_faults(report_in(scratch, "riscv64"));
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_THAT(found[0].value("summary", ""), HasSubstr("cut short"));
}

TEST_F(FurtherAnswers, AreLimitedToTheAddressAndTheSyntaxThatAreNamed) {
  plant_build(scratch, "new", "capstone", "0 0 low-address 32; 0 0 in-syntax add sub");
  const std::string check =
      "encfuzz check x86-64 --only JMP_1 --only ADD32rr --oracle llvm --oracle ./new.so ";
  EXPECT_EQ(run_in(scratch, check + "--address 0x1000 --syntax intel").status, 0);
  EXPECT_EQ(run_in(scratch, check + "--address 0x100000100 --syntax intel").status, 1);
  EXPECT_EQ(run_in(scratch, check + "--address 0 --syntax att").status, 1);
  const Ran unknown = run_in(scratch, check + "--syntax masm");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("it has intel, att"));
  EXPECT_EQ(run("encfuzz repro arm 000000ea --address 0x100000000").status, 2);
}

TEST_F(FurtherAnswers, AreWhatReproShowsInTheSettingThatItIsGiven) {
  const Json views =
      Json::parse(run("encfuzz repro x86-64 ebfe --address 0x1000 --json").out)["views"];
  EXPECT_EQ(views["capstone"]["text"], "jmp 0x1000");
  EXPECT_EQ(views["llvm"]["text"], "jmp 0x1000");
  EXPECT_EQ(
      Json::parse(
          run("encfuzz repro x86-64 4801d8 --syntax att --json").out)["views"]["capstone"]["text"],
      "addq %rbx, %rax");
}

TEST_F(FurtherAnswers, KeepTheirSettingInABaselineAndInASavedInput) {
  const std::string options = " --oracle llvm --oracle ./new.so";
  plant_build(scratch, "new", "capstone", "fc000000 14000000 low-address 32");
  run_in(scratch, "encfuzz check aarch64 --only B" + options);
  const std::string id = new_faults(report_in(scratch, "aarch64")).at(0)["id"];
  run_in(scratch, "encfuzz baseline --baseline known.toml && rm -r encfuzz-out");
  EXPECT_THAT(run_in(scratch, "encfuzz repro aarch64 --baseline known.toml " + id + options).out,
              HasSubstr("Fault " + id));

  Bench bench("aarch64");
  Checker checker(bench);
  const Input input{.bytes = hex("00000014"), .setting = {1U << 20, "apple", hex("1f2003d5")}};
  EXPECT_EQ(cases_of(checker, parse_records(format_saved(input))).at(0).input, input);
}

TEST_F(FurtherAnswers, FailNoRunWhoseBaselineIsOlderThanThey) {
  // Capstone 5 lets a target of MIPS run past 32 bits.
  const std::string check = "encfuzz check mips32 --samples 0 --baseline known.toml";
  run_in(scratch,
         "encfuzz check mips32 --address 0 --no-baseline; encfuzz baseline --baseline known.toml");
  EXPECT_EQ(run_in(scratch, check).status, 1) << "a baseline that begins today has every check";
  // The first release recorded no runs.
  run_in(scratch, R"(sed -i '/^\[\[run\]\]/,/^edition/d' known.toml)");
  const Ran older = run_in(scratch, check);
  EXPECT_EQ(older.status, 0) << older.out;
  EXPECT_THAT(older.out, HasSubstr("of checks that are later than the baseline"));
  run_in(scratch,
         "printf '[[run]]\ntarget = \"mips32\"\noracle = \"capstone-5\"\nchecks = "
         "[\"decode\"]\nedition = 2\n' >>known.toml");
  EXPECT_EQ(run_in(scratch, check).status, 1);
  EXPECT_THAT(new_faults(report_in(scratch, "mips32"), "decode"), testing::Not(IsEmpty()));
}

TEST_F(FurtherAnswers, IncludeImplicitRegistersWhereAnOracleHasNoOthers) {
  // `mult` writes hi and lo.
  plant_build(scratch, "new", "capstone", "0 0 unwrite");
  EXPECT_EQ(
      run_in(scratch, "encfuzz check mips32 --only MULT --oracle llvm --oracle ./new.so").status,
      1);
  EXPECT_THAT(new_faults(report_in(scratch, "mips32"), "effects"), testing::Not(IsEmpty()));
}

TEST_F(FurtherAnswers, IncludeSingleFlagsBesideZydisByDefault) {
  if (!installation().has_oracle("zydis")) GTEST_SKIP() << "not checked without Zydis";
  // `adox` adds the overflow flag.
  EXPECT_THAT(
      run("encfuzz repro x86-64 f30f38f6cb").out,
      HasSubstr("Capstone does not list the flag of as read by `adox ecx, ebx`, but Zydis does"));
}

}  // namespace
}  // namespace encfuzz
