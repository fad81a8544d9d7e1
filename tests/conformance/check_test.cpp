// What `check` finds unaided, and that no target has a new fault.
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/measures/detection.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::vector<Finding> faults_of(const Report& report, Kind kind, const std::string& opcode = "") {
  std::vector<Finding> faults;
  for (const Finding& finding : report.findings)
    if ((finding.kinds & bit_of(kind)) != 0 && is_fault(finding.grade) &&
        (opcode.empty() || std::ranges::count(finding.opcodes(), opcode) > 0))
      faults.push_back(finding);
  return faults;
}

TEST(Check, FindsTheSdwaPrinterCrashAsOneFinding) {
  Bench bench("gfx1010", {}, 2);
  auto crashes = faults_of(bench.check({.samples = 8, .only = {"V_*"}}), Kind::crash);
  std::erase_if(crashes, [](const Finding& fault) { return fault.words.operand == kCutShort; });
  ASSERT_EQ(crashes.size(), 1);
  EXPECT_EQ(crashes[0].words.stage, "print");
  EXPECT_NEAR(crashes[0].opcodes().size(), 220, 10);
  EXPECT_EQ(bench.findings_on("f996957df0e367b2").at(0).id, crashes[0].id);
}

TEST(Check, FindsOtherFaultsOfLlvmUnaided) {
  const std::vector<std::tuple<const char*, const char*, Kind, const char*>> faults = {
      {"gfx803", "BUFFER_LOAD_DWORD_OFFEN_vi", Kind::crash, "SIGSEGV"},
      {"gfx1010", "S_BITSET0_B64_gfx10", Kind::descriptor, "2 where 3 are declared"},
      {"aarch64", "MOVIv2i32", Kind::descriptor, "operand 1 is Q"},
      {"thumb", "VTOUHD", Kind::reassemble, "#-"},
      {"aarch64", "EXTv16i8", Kind::reassemble, "#-1` becomes"},
      {"gfx900", "V_MADAK_F32_vi", Kind::reencode, "VGPR78 128"},
  };
  for (const auto& [target, opcode, kind, detail] : faults) {
    std::string details;
    for (const Finding& fault : faults_of(Bench(target).check({.only = {opcode}}), kind, opcode))
      details += fault.words.detail + "\n";
    EXPECT_THAT(details, HasSubstr(detail)) << opcode;
  }
}

TEST(Check, FindsFaultsOfCapstoneUnaided) {
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  const Report report = Bench("aarch64").check({.only = {"PRFMl", "ADDSWri"}});
  const Wording prefetch = faults_of(report, Kind::decode, "PRFMl").at(0).words;
  EXPECT_THAT(prefetch.detail, HasSubstr("`prfm , #"));
  EXPECT_THAT(prefetch.suspects, testing::ElementsAre("capstone"));
  EXPECT_THAT(faults_of(report, Kind::effects, "ADDSWri").at(0).words.detail,
              testing::EndsWith("writes nzcv"));
}

TEST(Check, FindsAStoreWhoseMemoryIsGivenAsRead) {
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  Bench bench("x86-64");
  const auto on_memory = [&](const char* opcode) {
    auto faults = faults_of(bench.check({.only = {opcode}}), Kind::effects, opcode);
    std::erase_if(faults, [](const Finding& fault) { return fault.words.stage != "memory"; });
    return faults;
  };
  EXPECT_EQ(on_memory("VMOVUPSmr").at(0).words.shape, "has written memory as read");
  for (const char* sound : {"MOV32mr", "MOV32rm", "ADD32mr", "PUSH64rmm"})
    EXPECT_THAT(on_memory(sound), testing::IsEmpty()) << sound;
}

TEST(Check, FindsARegisterListThatRunsPastItsClassThoughAllPrintItAlike) {
  Bench bench("thumb");
  const auto faults = faults_of(bench.check({.only = {"VTBL3"}}), Kind::validity, "VTBL3");
  ASSERT_EQ(faults.size(), 2);
  for (const Finding& fault : faults) EXPECT_THAT(fault.words.detail, HasSubstr("d31, fpinst2"));
  for (const char* sound : {"bdff8dfa", "2de9f047", "2ded108b"})  // vtbl up to d31, push, vpush.
    for (const Finding& finding : bench.findings_on(sound))
      EXPECT_NE(finding.kind(), Kind::validity) << sound;
}

TEST(Check, FindsAPrefixThatChoosesTheOpcodeBeingOverlookedWhenItIsNotLast) {
  const auto faults = faults_of(Bench("x86-64").check({.samples = 0, .only = {"ADOX32rm"}}),
                                Kind::decode, "ADOX32rm");
  EXPECT_TRUE(std::ranges::any_of(
      faults, [](const Finding& fault) { return fault.words.actual.starts_with("adcx"); }));
}

TEST(Check, FindsAFaultThatNeedsOneCombinationOfFourNumbers) {
  if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  const auto faults =
      faults_of(Bench("aarch64").check({.samples = 0, .only = {"SYSxt"}}), Kind::decode, "SYSxt");
  // `ic ialluis` and `tlbi vmalle1os`, with x4 as the register that they do not take.
  for (const char* bytes : {"047108d5", "048108d5"})
    EXPECT_TRUE(std::ranges::any_of(faults, [&](const Finding& fault) {
      return fault.examples.contains({.bytes = hex(bytes)});
    })) << bytes;
}

TEST(Check, SaysWhatItDidNotCheck) {
  const Report report = Bench("arm", {.oracles = {"capstone"}}).check({.only = {"ADDri"}});
  EXPECT_EQ(report.counts.checked[static_cast<size_t>(Kind::reassemble)], 0);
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

// The lines of a target's regressions.txt: `HEX fault|sound KIND[,KIND...] [ORACLE]`, and a
// comment.
struct Regression {
  bool is_shown_by(const Finding& finding) const {
    const auto is_named = [&](std::string_view kind) { return kinds.contains(kind); };
    const auto has_series = [&](const auto& reach) {
      return series.empty() || reach.first == series || reach.second.against == series;
    };
    return is_fault(finding.grade) && std::ranges::any_of(names_of(finding.kinds), is_named) &&
           (is_faulty ? std::ranges::any_of(finding.reaches, has_series)
                      : finding.input().setting.is_usual());
  }

  std::string bytes;
  bool is_faulty;
  std::string kinds;
  std::string series;
};

std::vector<Regression> regressions_of(const std::string& target) {
  const std::string text = must(read_text_file(installation().corpus / target / "regressions.txt"));
  std::vector<Regression> all;
  for (const std::string_view line : split(text, "\n"))
    if (const auto words = split(cut(line, "#").first, " "); !words.empty())
      all.push_back({std::string(words[0]), words.at(1) == "fault", std::string(words.at(2)),
                     std::string(words.size() > 3 ? words[3] : "")});
  return all;
}

// A glob on what the input's fault must say, as `SHAPE: EXPECTED / ACTUAL`.
std::string claim_on(const std::string& target, const std::string& bytes) {
  const std::string text =
      must(read_text_file(source_path("tests/fixtures/regression-faults.txt")));
  const std::string start = fmt::format("\n{} {} ", target, bytes);
  return std::string(trim(cut(cut(cut(text, start).second, "\n").first, "  # ").first));
}

// The rows of the table's file that are instructions.
size_t count_instructions(const Target& target) {
  return std::ranges::count_if(target.table.rows, [&](const Row& row) {
    return !row.has(Flag::pseudo) && !(row.shared && target.profile.name.contains('+'));
  });
}

// Unseeded cases and a few samples: a default run of every target would take minutes. The baselines
// are the checker's own work, so they show only that nothing has changed. The next two tests tell
// whether it is right. Of a large target it takes one shard; the nightly workflow has all.
TEST_P(EachTarget, ExercisesEveryInstructionWithNoNewFault) {
  constexpr size_t rows_per_shard = 200;
  Bench bench(GetParam());
  bench.load_baseline();
  const uint64_t shards =
      bench.target->has_encodings
          ? std::max<size_t>(count_instructions(*bench.target) / rows_per_shard, 1)
          : 1;
  const CheckOptions options{.samples = 8, .shard = {stable_hash(GetParam()) % shards, shards}};
  const Report report = bench.check(options);
  EXPECT_EQ(report.counts.described, count_instructions(*bench.target));
  const std::set<std::string> missed(report.counts.not_exercised.begin(),
                                     report.counts.not_exercised.end());
  for (const RowId row : CaseTasks(*bench.target, options).own_rows())
    EXPECT_FALSE(missed.contains(bench.target->table.rows[row].name))
        << bench.target->table.rows[row].name;
  if (!bench.baseline.missing().empty() || !has_origin_llvm())
    GTEST_SKIP() << "not checked against baselines, which are for other oracle versions";
  for (const Finding& finding : report.findings)
    EXPECT_FALSE(finding.is_new_fault()) << finding.words.summary;
  for (const Verdict::Fixed& entry : report.fixed) ADD_FAILURE() << "fixed: " << entry.summary;
}

TEST_P(EachTarget, HasNoBaselineOrRuleThatHidesAFaultPlantedOnAKnownRow) {
  const Planted planted("0 0 refuse");
  Bench bench(GetParam(), {.oracles = {planted_plugin("llvm")}});
  if (!bench.oracles[0].can(ENCFUZZ_DECODE)) GTEST_SKIP() << "LLVM has no decoder for it";
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another version of LLVM";
  bench.load_baseline();
  const Table& table = bench.target->table;
  std::set<std::string> rows;
  const auto take = [&](RowId row) {
    if (row != kNoRow && !table.rows[row].forms.empty() && !bench.target->is_left_out(row))
      rows.insert(table.rows[row].name);
  };
  for (RowId row = table.rows.size() / 2; rows.empty(); row = (row + 1) % table.rows.size())
    take(row);
  for (const BaselineEntry& entry : bench.baseline.entries())
    take(table.row_index.find(entry.opcode));
  ASSERT_FALSE(rows.empty());
  // At most about twenty, for time.
  const uint64_t step = rows.size() / 20 + 1;
  std::erase_if(rows, [&](const std::string& row) { return stable_hash(row) % step != 0; });
  ASSERT_FALSE(rows.empty());
  std::vector<std::string> faulted;
  // A whole run would go on to try every row of each known fault that the refusals seem to mend.
  Tally tally = must(check_shard(bench, {.samples = 0, .only = {rows.begin(), rows.end()}}));
  Checker checker(bench);
  identify_baseline(checker, false);
  for (Finding& finding : tally.findings) bench.judge(finding, grouping_of(bench.rules));
  for (const Finding& finding : tally.findings)
    if (finding.is_new_fault() && finding.example().difference.sort == Sort::table_refusal)
      std::ranges::copy(finding.opcodes(), std::back_inserter(faulted));
  for (const std::string& row : rows) EXPECT_GT(std::ranges::count(faulted, row), 0) << row;
}

class EachMainTarget : public EachTarget {};

TEST_P(EachMainTarget, GivesEachRegressionInputItsVerdict) {
  Bench bench(GetParam());
  if (!bench.target->has_encodings) GTEST_SKIP() << "it has no encodings";
  const std::vector<Regression> regressions = regressions_of(GetParam());
  EXPECT_FALSE(regressions.empty());
  for (const Regression& each : regressions) {
    if (!each.series.empty() &&
        std::ranges::count(bench.oracles.facts, each.series, &Identity::series) == 0)
      continue;
    std::vector<std::string> said;
    for (const Finding& finding : bench.findings_on(each.bytes))
      if (const Wording& words = finding.words; each.is_shown_by(finding))
        said.push_back(fmt::format("{}: {} / {}", words.shape, words.expected, words.actual));
    const std::string claim = claim_on(GetParam(), each.bytes);
    const auto is_claimed = [&](const std::string& text) { return matches_glob(claim, text); };
    EXPECT_TRUE(each.is_faulty ? std::ranges::any_of(said, is_claimed) : said.empty())
        << fmt::format("{} {} shows [{}], and should show [{}]", GetParam(), each.bytes,
                       fmt::join(said, "] ["),
                       each.is_faulty && claim.empty()
                           ? "what tests/fixtures/regression-faults.txt is yet to say"
                           : claim);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, EachTarget, testing::ValuesIn(all_targets()), test_name);
INSTANTIATE_TEST_SUITE_P(Each, EachMainTarget, testing::ValuesIn(main_targets()), test_name);

TEST(Causes, RulesOfOneNameGiveOneIdWhicheverSymptomComesFirst) {
  const Scratch scratch;
  copy_target(scratch, "riscv64");
  scratch.write("data/riscv64/rules.toml", R"(format = 1
    [[rule]]
    name = "One cause"
    kind = "validity"
    opcodes = "ADD"
    reason = "A test."
    [[rule]]
    name = "One cause"
    kind = "decode"
    opcodes = "SUB"
    reason = "A test.")");
  plant_build(scratch, "fork", "capstone",
              "0xfe00707f 0x33 refuse; 0xfe00707f 0x40000033 replace sub xor");
  const auto id = [&](const std::string& bytes) {
    return Json::parse(run_in(scratch,
                              "ENCFUZZ_DATA=data encfuzz repro riscv64 --json --oracle llvm "
                              "--oracle ./fork.so " +
                                  bytes)
                           .out)["findings"]
        .at(0);
  };
  EXPECT_EQ(id("3385c500")["rule"], "One cause");
  EXPECT_EQ(id("3385c500")["id"], id("3385c540")["id"]);
}

TEST(Causes, ANumberThatIsCutTo32BitsIsOneCauseInEveryField) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked with another LLVM";
  const auto id = [](const std::string& text) {
    return Json::parse(run("encfuzz repro aarch64 --json --text '" + text + "'").out)["findings"]
        .at(0)["id"];
  };
  EXPECT_EQ(id("umov w9, v27.b[-4294967296]"), id("and w11, w3, w11, ror #4294967296"));
  EXPECT_NE(id("umov w9, v27.b[-4294967296]"), id("mov z22.b, #-129"));
}

TEST(Causes, AnOperandThatNeedsAFeatureOfItsOwnIsNoFault) {
  EXPECT_THAT(run("encfuzz repro thumb 70ee000b --oracle llvm").out,
              testing::HasSubstr("No fault."));
}

}  // namespace
}  // namespace encfuzz
