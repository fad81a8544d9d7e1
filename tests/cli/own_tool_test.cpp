// A user's own tool through the commands: its findings, rules, project file and vectors.
#include <set>

#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class OwnTool : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_origin_llvm()) GTEST_SKIP() << "not checked without the LLVM of the baselines";
    std::filesystem::copy_file(source_path("tests/fixtures/tool.py"), scratch / "tool.py");
    // A version manager's shim is far slower to start than Python itself.
    const Ran path =
        run("dirname \"$(python3 -c 'import sys; print(sys.executable)')\" | tr '\\n' :");
    setenv("PATH", (path.out + run("printf %s \"$PATH\"").out).c_str(), 1);
  }

  Ran check(const std::string& flaws, const std::string& options = "--only ADD --only SUB") const {
    return run_in(scratch, fmt::format("encfuzz check riscv64 -j1 --samples 8 --oracle llvm "
                                       "--oracle 'exec:python3 tool.py {}' {}",
                                       flaws, options));
  }

  std::vector<Json> news() const { return new_faults(report_in(scratch, "riscv64")); }

  std::vector<Json> vectors(const std::string& options) const {
    const Ran ran = run_in(scratch, "encfuzz vectors " + options);
    EXPECT_EQ(ran.status, 0) << ran.err;
    std::vector<Json> lines;
    for (const std::string_view line : split(ran.out, "\n")) lines.push_back(Json::parse(line));
    return lines;
  }

  Scratch scratch;
};

TEST_F(OwnTool, EachAbilityPassesWhenRightAndHasAProvenFindingWhenWrong) {
  for (const auto& [ability, kind] : {std::pair{"", "decode"},
                                      {"operands", "decode"},
                                      {"assemble", "assemble"},
                                      {"encode", "reencode"}}) {
    const Ran sound = check(ability);
    EXPECT_EQ(sound.status, 0) << ability << sound.out << sound.err;
    EXPECT_EQ(check(fmt::format("{} swapped", ability)).status, 1) << ability;
    for (const Json& fault : news()) {
      EXPECT_EQ(fault["kind"], kind) << ability;
      EXPECT_EQ(fault["opcodes"], Json::array({"SUB"})) << ability;
      EXPECT_THAT(fault["commands"].dump(), HasSubstr("| ENCFUZZ_TARGET=riscv64 sh -c")) << ability;
    }
  }
}

TEST_F(OwnTool, ItsEffectsAreCompared) {
  EXPECT_EQ(check("no-write").status, 1);
  EXPECT_EQ(news().at(0)["kind"], "effects");
}

TEST_F(OwnTool, ACrashIsAFindingWhoseCommandsShowIt) {
  EXPECT_EQ(check("raise").status, 1);
  ASSERT_THAT(news(), SizeIs(1));
  const Json fault = news()[0];
  EXPECT_THAT(fault["bytes"].get<std::string>(), testing::StartsWith("330bac01"));
  EXPECT_THAT(run_in(scratch, fault["commands"][0]).err, HasSubstr("KeyError"));
  EXPECT_EQ(run_in(scratch, fault["commands"][1]).status, 1);
  EXPECT_THAT(run_in(scratch, "encfuzz repro riscv64 " + fault["id"].get<std::string>()).err,
              HasSubstr("starts none that a file names"));
}

TEST_F(OwnTool, TwoVersionsAreComparedByDiffAndSince) {
  const Ran ran = run_in(scratch,
                         "encfuzz diff riscv64 --only ADD --only SUB --samples 0 -j1 --base "
                         "'exec:python3 tool.py' --new 'exec:python3 tool.py swapped'");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("1 breaking"));
  EXPECT_EQ(check("swapped", "--only SUB --since 'exec:python3  tool.py swapped'").status, 0);
  EXPECT_EQ(check("no-m", "--only MUL --since 'exec:python3 tool.py'").status, 1);
}

TEST_F(OwnTool, ASpellingGetsADialectThatHidesNoFault) {
  const Ran ran = check("spelling swapped", "--only ADD --only SUB --only MUL --only DIV");
  const Json proposals = report_in(scratch, "riscv64")["proposed_dialects"];
  ASSERT_THAT(proposals, SizeIs(1));
  EXPECT_THAT(ran.out, HasSubstr(proposals[0].get<std::string>()));
  scratch.write("mine.toml", proposals[0].get<std::string>());
  EXPECT_EQ(check("spelling", "--only ADD --only SUB --rules mine.toml").status, 0);
  EXPECT_EQ(check("spelling swapped", "--only ADD --only SUB --rules mine.toml").status, 1);
  EXPECT_FALSE(report_in(scratch, "riscv64").contains("proposed_dialects"));
}

TEST_F(OwnTool, ABadRulesFileIsNamedWithItsLine) {
  scratch.write("mine.toml", "\n[[rule]]\nname = 'a'\nreason = 'b'\nkind = 'decod'\n");
  for (const char* command : {"check riscv64", "repro riscv64 b3801000", "table lint riscv64"}) {
    const Ran ran = run_in(scratch, fmt::format("encfuzz {} --rules mine.toml", command));
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("mine.toml:5"));
  }
}

TEST_F(OwnTool, ALackedExtensionIsOneLineAndItsOptionLeavesItOut) {
  const Ran ran = check("no-m", "--only ADD --only 'DIV*' --only 'REM*'");
  EXPECT_EQ(ran.status, 0) << ran.out;
  EXPECT_THAT(ran.out, HasSubstr("tool lacks m (8 rows); `--without m` leaves it out"));
  const Ran without = check("no-m", "--only ADD --only 'DIV*' --without M");
  EXPECT_THAT(without.out, HasSubstr("not checked: the 8 rows that need M"));
  EXPECT_THAT(without.out, Not(HasSubstr("lacks m ")));
  EXPECT_THAT(report_in(scratch, "riscv64")["findings"].dump(), Not(HasSubstr("DIV")));
  EXPECT_THAT(check("", "--without zbaa").err, HasSubstr("did you mean 'zba'"));
}

TEST(Extensions, OfX86AreTheProfiles) {
  const auto target = must(Target::load(installation(), "x86-64"));
  for (const auto& [row, names] :
       std::map<std::string, std::vector<std::string>>{{"ADD32rr", {}},
                                                       {"ADD32rr_ND", {"evex", "apx"}},
                                                       {"VADDPSYrr", {"vex"}},
                                                       {"VDPBF16PSZr", {"evex"}},
                                                       {"VADDBF16Zrr", {"evex", "avx10.2"}},
                                                       {"VPDPBSSDYrr", {"vex"}},
                                                       {"VPPERMrrr", {"xop"}}})
    EXPECT_EQ(target->extensions_of(target->table.row_index.find(row)), names) << row;
}

TEST_F(OwnTool, LosingAnExtensionThatTheBaselinesRunHadIsAFault) {
  const auto with_lacks = [&](const std::string& lacks) {
    scratch.write("known.toml",
                  "format = 1\n[[run]]\ntarget = 'riscv64'\noracle = 'tool-1'\n"
                  "checks = ['validity']\nedition = 4\ndecode = 4\nlacks = [" +
                      lacks + "]\n");
    return check("no-m", "--only DIV --baseline known.toml").status;
  };
  EXPECT_EQ(with_lacks("'m', 'zmmul'"), 0);
  EXPECT_EQ(with_lacks("'zmmul'"), 1);
}

TEST_F(OwnTool, AProjectFileThatMerelyLiesThereRunsNothing) {
  for (const char* oracle : {"exec:touch ran", "x=exec:touch ran", "./ran.so", "capstone:."}) {
    scratch.write("encfuzz.toml", fmt::format("targets = ['riscv64']\noracles = ['{}']\n", oracle));
    for (const char* command : {"check", "fuzz", "repro riscv64 b3801000"}) {
      const Ran ran = run_in(scratch, fmt::format("encfuzz {}", command));
      EXPECT_EQ(ran.status, 2);
      EXPECT_THAT(ran.err, HasSubstr("encfuzz.toml:2: "));
      EXPECT_THAT(ran.err, HasSubstr("--project encfuzz.toml"));
    }
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "ran"));
  scratch.write("encfuzz.toml", "baseline = '../elsewhere.toml'\n");
  EXPECT_THAT(run_in(scratch, "encfuzz baseline").err, HasSubstr("outside the folder"));
  scratch.write("encfuzz.toml", "targets = 'riscv64'\noracles = 'llvm'\n");
  EXPECT_EQ(run_in(scratch, "encfuzz check --only ADD").status, 0);
  EXPECT_THAT(report_in(scratch, "riscv64")["oracles"], SizeIs(1));
}

TEST_F(OwnTool, AProjectWorksFromAnotherFolderAndItsBaselineHoldsOnlyItsOwn) {
  const std::string check = "encfuzz check --project ../encfuzz.toml -j1 --samples 0 --only SUB ";
  ASSERT_EQ(run_in(scratch, "encfuzz init riscv64 --oracle 'exec:python3 tool.py $FLAW'").status,
            0);
  EXPECT_EQ(run_in(scratch, "encfuzz init").status, 2);
  const Ran ran = run_in(
      scratch,
      fmt::format("mkdir sub; cd sub; exec 3>&1 >/dev/null; export FLAW=swapped; {0} --only 'C_*'; "
                  "echo $? >&3; encfuzz baseline --project ..; {0}; echo $? >&3; "
                  "{0} --shard 0/2 -o parts; {0} --shard 1/2 -o parts; "
                  "encfuzz report parts --project ..; echo $? >&3; "
                  "FLAW='swapped raise' {0} --only ADD; echo $? >&3",
                  check));
  EXPECT_EQ(ran.out, "1\n0\n0\n1\n") << ran.err;
  EXPECT_THAT(must(read_file(scratch / "encfuzz-baseline.toml")),
              Not(HasSubstr("oracle = \"llvm")));
}

TEST_F(OwnTool, ACampaignTakesItsProject) {
  if (!has_program("encfuzz-fuzz-text")) GTEST_SKIP() << "not checked without libFuzzer";
  const Ran ran = run_in(scratch,
                         "encfuzz init riscv64 --oracle 'exec:true; python3 tool.py swapped'; "
                         "encfuzz fuzz --project encfuzz.toml --time 2 -j1 --without 'zve*'");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("input: 3"));
  EXPECT_THAT(ran.out, HasSubstr("rows that need zve*"));
}

TEST_F(OwnTool, VectorsRepeatForASeedAndBeginWithTheBoundaries) {
  const std::string rows = "riscv64 --only BEQ --only SLLIW ";
  const std::vector<Json> all = vectors(rows + "--samples 20 --seed 5");
  EXPECT_EQ(all, vectors(rows + "--samples 20 --seed 5"));
  EXPECT_NE(all, vectors(rows + "--samples 20 --seed 6"));
  const std::vector<Json> boundaries = vectors(rows + "--samples 0");
  ASSERT_GT(all.size(), boundaries.size());
  EXPECT_EQ(std::vector(all.begin(), all.begin() + std::ssize(boundaries)), boundaries);
  std::set<std::string> bytes;
  std::set<std::string> offsets;
  for (const Json& each : all) {
    EXPECT_TRUE(bytes.insert(each["bytes"]).second);
    EXPECT_THAT(each["confirmed_by"], Contains("llvm"));
    EXPECT_EQ(each["opcode"].is_null(), !each["valid"].get<bool>());
    if (each["opcode"] == "BEQ") offsets.insert(each["operands"][2]);
  }
  EXPECT_THAT(offsets, testing::IsSupersetOf({"-4096", "4094", "0"}));
  EXPECT_TRUE(std::ranges::any_of(all, [](const Json& each) { return each["valid"] == false; }));
}

TEST_F(OwnTool, VectorsLeaveOutWhatTheOraclesDisagreeOn) {
  size_t subs = 0;
  for (const Json& each :
       vectors("riscv64 --only SUB --oracle llvm --oracle 'exec:python3 tool.py swapped'")) {
    if (each["opcode"] != "SUB") continue;
    ++subs;
    EXPECT_EQ(each["operands"][1], each["operands"][2]);
    EXPECT_THAT(each["confirmed_by"], Contains("tool"));
  }
  EXPECT_GT(subs, 0);
  EXPECT_THAT(vectors("gfx700 --only S_ADD_U32_gfx6_gfx7"), Not(IsEmpty()));
  EXPECT_THAT(run("encfuzz vectors nvptx").err, HasSubstr("no encodings"));
}

TEST_F(OwnTool, TheRustExampleIsRightUnlessItsFaultIsPlanted) {
  if (!has_program("rustc")) GTEST_SKIP() << "not checked without rustc";
  ASSERT_EQ(
      run_in(scratch, "rustc -D warnings " + source_path("examples/branch_encoder.rs").string())
          .status,
      0);
  const std::string check =
      "encfuzz check riscv64 --only 'B[EGLN]*' --oracle 'exec:./branch_encoder";
  EXPECT_EQ(run_in(scratch, check + "'").status, 0);
  EXPECT_EQ(run_in(scratch, check + " --plant-fault'").status, 1);
  ASSERT_THAT(news(), SizeIs(1));
  EXPECT_THAT(news()[0]["opcodes"], SizeIs(6));
}

}  // namespace
}  // namespace encfuzz
