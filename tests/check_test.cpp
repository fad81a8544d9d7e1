#include "bench/detection.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::vector<Finding> faults_of(const RunReport& report, Kind kind, const std::string& opcode = "") {
  std::vector<Finding> faults;
  for (const Finding& finding : report.findings)
    if (finding.kind == kind && is_fault(finding.grade) &&
        (opcode.empty() || std::ranges::count(finding.opcodes(), opcode) > 0))
      faults.push_back(finding);
  return faults;
}

TEST(Check, FindsTheSdwaPrinterCrashAsOneFinding) {
  Bench bench("gfx1010", {.jobs = 2});
  const auto crashes = faults_of(bench.check({.samples = 8, .only = {"V_*"}}), Kind::crash);
  ASSERT_EQ(crashes.size(), 1);
  EXPECT_EQ(crashes[0].stage, "print");
  EXPECT_NEAR(crashes[0].opcodes().size(), 220, 10);
  EXPECT_EQ(bench.findings_on("f996957df0e367b2").at(0).id, crashes[0].id);
}

TEST(Check, FindsOtherFaultsOfLlvmUnaided) {
  const std::vector<std::tuple<const char*, const char*, Kind, const char*>> faults = {
      {"gfx803", "BUFFER_LOAD_DWORD_OFFEN_vi", Kind::crash, "SIGSEGV"},
      {"gfx1010", "S_BITSET0_B64_gfx10", Kind::descriptor, "2 where 3 are declared"},
      {"aarch64", "MOVIv2i32", Kind::descriptor, "operand 1 is Q"},
      {"thumb", "VTOUHD", Kind::reassemble, "#-"},
      {"aarch64", "EXTv16i8", Kind::reassemble, "#16` becomes"},
      {"gfx900", "V_MADAK_F32_vi", Kind::reencode, "becomes"},
  };
  for (const auto& [target, opcode, kind, detail] : faults) {
    std::string details;
    for (const Finding& fault : faults_of(Bench(target).check({.only = {opcode}}), kind, opcode))
      details += fault.witness().detail + "\n";
    EXPECT_THAT(details, HasSubstr(detail)) << opcode;
  }
}

TEST(Check, FindsFaultsOfCapstoneUnaided) {
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  const RunReport report = Bench("aarch64").check({.only = {"PRFMl", "ADDSWri"}});
  const Witness prefetch = faults_of(report, Kind::decode, "PRFMl").at(0).witness();
  EXPECT_THAT(prefetch.detail, HasSubstr("`prfm , #"));
  EXPECT_THAT(prefetch.suspects, testing::ElementsAre("capstone"));
  EXPECT_THAT(faults_of(report, Kind::effects, "ADDSWri").at(0).witness().detail,
              testing::EndsWith("writes nzcv"));
}

TEST(Check, FindsAStoreWhoseMemoryIsGivenAsRead) {
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  Bench bench("x86-64");
  const auto on_memory = [&](const char* opcode) {
    auto faults = faults_of(bench.check({.only = {opcode}}), Kind::effects, opcode);
    std::erase_if(faults, [](const Finding& fault) { return fault.stage != "memory"; });
    return faults;
  };
  EXPECT_EQ(on_memory("VMOVUPSmr").at(0).summary, "capstone has written memory as read");
  for (const char* sound : {"MOV32mr", "MOV32rm", "ADD32mr", "PUSH64rmm", "LEA64r"})
    EXPECT_THAT(on_memory(sound), testing::IsEmpty()) << sound;
}

TEST(Check, FindsARegisterListThatRunsPastItsClassThoughAllPrintItAlike) {
  Bench bench("thumb");
  const auto faults = faults_of(bench.check({.only = {"VTBL3"}}), Kind::validity, "VTBL3");
  ASSERT_EQ(faults.size(), 2);
  for (const Finding& fault : faults)
    EXPECT_THAT(fault.witness().detail, HasSubstr("d31, fpinst2"));
  for (const char* sound : {"bdff8dfa", "2de9f047", "2ded108b"})  // vtbl up to d31, push, vpush.
    for (const Finding& finding : bench.findings_on(sound))
      EXPECT_NE(finding.kind, Kind::validity) << sound;
}

TEST(Check, FindsAPrefixThatChoosesTheOpcodeBeingOverlookedWhenItIsNotLast) {
  const auto faults = faults_of(Bench("x86-64").check({.samples = 0, .only = {"ADOX32rm"}}),
                                Kind::decode, "ADOX32rm");
  EXPECT_TRUE(std::ranges::any_of(
      faults, [](const Finding& fault) { return fault.witness().detail.starts_with("ADCX32rm"); }));
}

TEST(Check, FindsAFaultThatNeedsOneCombinationOfFourNumbers) {
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  const auto faults =
      faults_of(Bench("aarch64").check({.samples = 0, .only = {"SYSxt"}}), Kind::decode, "SYSxt");
  for (const char* text : {"`ic ialluis`", "`tlbi vmalle1os`"})
    EXPECT_TRUE(std::ranges::any_of(faults, [&](const Finding& fault) {
      return fault.witness().detail.starts_with(text);
    })) << text;
}

TEST(Check, SaysWhatItDidNotCheck) {
  const RunReport report = Bench("arm", {{"capstone"}}).check({.only = {"ADDri"}});
  EXPECT_EQ(report.rows_checked[static_cast<size_t>(Kind::reassemble)], 0);
  EXPECT_THAT(report.notices, Contains(HasSubstr("reencode, reassemble, descriptor")));
}

TEST(Check, CatchesEveryPlantedFaultOfASeededRound) {
  const std::vector<Trial> trials = must(measure_detection(installation(), "thumb", 1, 3));
  EXPECT_GE(trials.size(), 28);
  for (const Trial& trial : trials)
    EXPECT_TRUE(trial.caught) << kDefectNames[static_cast<size_t>(trial.defect)] << " in "
                              << trial.place << " on " << trial.row << ": " << trial.setting;
}

class EachTarget : public testing::TestWithParam<std::string> {};

// Unseeded cases and a few samples: a default run of every target would take minutes.
TEST_P(EachTarget, ExercisesEveryInstructionWithNoNewFault) {
  Bench bench(GetParam());
  const Baseline baseline = must(Baseline::load(installation(), *bench.target, bench.panel, {}));
  const RunReport report = must(run_check(*bench.target, bench.panel, baseline, {.samples = 8}));
  EXPECT_EQ(report.exercised, report.described);
  if (!baseline.missing().empty() || !has_origin_llvm())
    GTEST_SKIP() << "not checked against baselines, which are for other oracle versions";
  for (const Finding& finding : report.findings)
    EXPECT_TRUE(finding.known || !is_fault(finding.grade))
        << finding.summary << ": " << finding.witness().detail;
  for (const BaselineEntry& entry : report.fixed) ADD_FAILURE() << "fixed: " << entry.summary;
}

// Each line is `HEX fault|sound KIND[,KIND...] [ORACLE]`, and then a comment.
TEST_P(EachTarget, GivesEachRegressionInputItsVerdict) {
  Bench bench(GetParam());
  if (!bench.target->has_encodings) GTEST_SKIP() << "it has no encodings";
  const std::string text = must(read_file(installation().corpus / GetParam() / "regressions.txt"));
  size_t inputs = 0;
  for (const std::string_view line : split(text, "\n")) {
    const auto words = split(cut(line, "#").first, " ");
    if (words.empty()) continue;
    ++inputs;
    if (words.size() > 3 && std::ranges::count(bench.panel.parties, words[3], &Party::series) == 0)
      continue;
    const bool faulted =
        std::ranges::any_of(bench.findings_on(words[0]), [&](const Finding& finding) {
          return is_fault(finding.grade) && words[2].contains(name_of(finding.kind));
        });
    EXPECT_EQ(faulted, words[1] == "fault") << line;
  }
  EXPECT_GT(inputs, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, EachTarget, testing::ValuesIn(all_targets()), test_name);

}  // namespace
}  // namespace encfuzz
