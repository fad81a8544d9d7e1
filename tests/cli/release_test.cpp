// What release 0.1.0 wrote opens whole, and its ids still work. The files' README says how they
// were made.
#include "conformance/triage/baseline_file.h"
#include "oracle/command.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

// Capstone prints the offset -32768 of a jump as +0x8000.
constexpr const char* kOffsetId = "decode-8f02791d";
// LLVM warns of this number, so it is now a note.
constexpr std::string_view kWarnedId = "reassemble-a0381216";

class FirstRelease : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_capstone_5() || !has_origin_llvm())
      GTEST_SKIP() << "not checked with other oracles than the files'";
    std::filesystem::copy(source_path("tests/fixtures/release-0.1.0"), scratch.path,
                          std::filesystem::copy_options::recursive);
    std::filesystem::create_directory(scratch / "corpus");
  }

  // With that release's rules, and with no baseline but its own. $check repeats its run.
  Ran use(const std::string& command) const {
    return run_in(scratch,
                  "export ENCFUZZ_DATA=data ENCFUZZ_CORPUS=corpus; set -f; "
                  "check='encfuzz check bpf --only JEQ_* --only LD_IND_? --only MOV_r? --only "
                  "LD_pseudo --samples 4 -j1'; " +
                      command);
  }

  std::string text(const std::string& name) const { return must(read_file(scratch / name)); }
  Json report(const char* out) const { return report_in(scratch, "bpf", out); }
  std::vector<BaselineEntry> entries(const char* name = "known.toml") const {
    return must(read_baseline(scratch / name)).entries;
  }

  // A field of each finding, by its id.
  std::map<std::string, Json> field(const char* out, const char* key) const {
    std::map<std::string, Json> values;
    const Json whole = report(out);
    for (const Json& finding : whole["findings"])
      values[finding["id"]] = finding.value(key, Json());
    return values;
  }

  Scratch scratch;
};

// The places of `old` whose value `now` lacks.
std::vector<std::string> lost_from(const Json& old, const Json& now) {
  std::vector<std::string> lost;
  for (const Json& step : Json::diff(nlohmann::json(old), nlohmann::json(now)))
    if (step["op"] != "add") lost.push_back(dump(step));
  return lost;
}

TEST_F(FirstRelease, ItsFilesHoldNoPathOfAMachine) {
  const Ran ran = run("grep -rnE '(^|[ \"=])/[a-z]+/' " +
                      shell_quoted(source_path("tests/fixtures/release-0.1.0").string()));
  EXPECT_EQ(ran.status, 1) << ran.out << ran.err;
}

TEST_F(FirstRelease, ItsReportIsRenderedWhole) {
  const Ran ran = use("encfuzz report run -o out");
  ASSERT_EQ(ran.status, 1) << ran.err;
  const Json old = report("run");
  EXPECT_THAT(lost_from(old, report("out")), IsEmpty());
  EXPECT_THAT(text("out/summary.md"),
              HasSubstr(fmt::format("| bpf | {} new faults |", new_faults(old).size())));
  for (const char* page :
       {"out/bpf/report.html", "out/summary.md", "out/junit.xml", "out/report.sarif"}) {
    for (const Json& fault : new_faults(old))
      EXPECT_THAT(text(page), HasSubstr(fault["id"].get<std::string>())) << page;
    EXPECT_THAT(text(page), HasSubstr("Capstone prints an offset without its sign")) << page;
    EXPECT_THAT(text(page), HasSubstr("jeq r5, 0x0, +0x8000")) << page;
  }
}

TEST_F(FirstRelease, ItsReportsAreMerged) {
  const Ran ran = use("encfuzz report run other -o out");
  ASSERT_EQ(ran.status, 1) << ran.err;
  EXPECT_EQ(report("out")["cases"],
            report("run")["cases"].get<int>() + report("other")["cases"].get<int>());
  std::map<std::string, Json> counts = field("run", "count");
  for (const auto& [id, count] : field("other", "count"))
    counts[id] = count.get<int>() + (counts.contains(id) ? counts[id].get<int>() : 0);
  EXPECT_GT(counts.size(), report("run")["findings"].size());
  EXPECT_EQ(field("out", "count"), counts);
}

TEST_F(FirstRelease, ItsShardsAddUpToItsWholeRun) {
  const Ran ran = use("encfuzz report shards -o out");
  ASSERT_EQ(ran.status, 1) << ran.err;
  for (const char* key : {"summary", "level", "status", "kind", "suspects", "opcodes", "count"})
    EXPECT_EQ(field("out", key), field("run", key)) << key;
  // Of two equally plain examples of a note, today's merge may choose the other.
  for (const char* key : {"bytes", "detail"})
    for (const Json& fault : new_faults(report("run")))
      EXPECT_EQ(field("out", key).at(fault["id"]), fault[key]);
  EXPECT_EQ(report("out")["cases"], report("run")["cases"]);
  Json instructions = report("out")["instructions"];
  instructions.erase("back_end");
  EXPECT_EQ(instructions, report("run")["instructions"]);
}

TEST_F(FirstRelease, ReproFindsEachIdInItsReportAndInItsBaseline) {
  const std::vector<Json> faults = new_faults(report("run"));
  ASSERT_GE(faults.size(), 6);
  for (const Json& fault : faults) {
    for (const char* place : {"--out run", "--baseline known.toml"}) {
      const std::string id = fault["id"];
      const Ran ran = use(fmt::format("encfuzz repro bpf {} {} --json", id, place));
      ASSERT_EQ(ran.status, id == kWarnedId ? 0 : 1) << id << " " << place << ": " << ran.err;
      EXPECT_EQ(ran.err, "") << id << " " << place;
      const Json shown = Json::parse(ran.out);
      EXPECT_EQ(shown["bytes"], fault["bytes"]) << id;
      EXPECT_THAT(shown["findings"][0]["kinds"], Contains(fault["kind"])) << id;
    }
  }
}

TEST_F(FirstRelease, ItsSavedInputShowsItsFault) {
  const Ran ran = use("encfuzz repro bpf saved-input");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("Capstone prints an offset without its sign"));
}

TEST_F(FirstRelease, ItsBaselineKeepsARunGreen) {
  EXPECT_EQ(use("$check --no-baseline").status, 1);
  const Ran ran = use("$check --baseline known.toml -o out");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(report("out")["fixed"], testing::SizeIs(1)) << "only " << kWarnedId;
  EXPECT_THAT(field("out", "comment"),
              Contains(testing::Pair(testing::_, "The offset has a sign.")));
}

// Narrower rules bring out faults that were notes, and those alone are new.
TEST_F(FirstRelease, ItsBaselineCoversItsRowsUnderTodaysRules) {
  const Ran ran = use("unset ENCFUZZ_DATA; $check --baseline known.toml -o out");
  ASSERT_LE(ran.status, 1) << ran.err;
  EXPECT_THAT(report("out")["fixed"], testing::SizeIs(1)) << "only " << kWarnedId;
  EXPECT_THAT(field("out", "comment"),
              Contains(testing::Pair(testing::_, "The offset has a sign.")));
  for (const Json& fault : new_faults(report("out")))
    for (const Json& row : fault["seen_in"][0].value("new_opcodes", fault["opcodes"]))
      for (const BaselineEntry& entry : entries())
        EXPECT_FALSE(fault["kind"] == name_of(entry.kind) && entry.lists(row.get<std::string>()))
            << entry.id << " lists " << row << ": " << fault["summary"];
}

TEST_F(FirstRelease, ItsBaselineHidesNoFaultOfAnotherRow) {
  const Ran ran =
      use("ENCFUZZ_PLANTED='ff 0f flip 0x100' $check --only ADD_rr --baseline known.toml "
          "--oracle llvm --oracle $PLANTED/planted-capstone.so -o out");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_EQ(new_faults(report("out"), "decode").at(0)["opcode"], "ADD_rr");
}

TEST_F(FirstRelease, AnIdOfItsReportIsAccepted) {
  const Ran ran =
      use(fmt::format("encfuzz baseline run --baseline new.toml --id {} >&2 && "
                      "$check --baseline new.toml -o out",
                      kOffsetId));
  ASSERT_EQ(ran.status, 1) << ran.err;
  ASSERT_EQ(entries("new.toml").size(), 1);
  EXPECT_EQ(entries("new.toml")[0].id, kOffsetId);
  const Json now = report("out");
  std::vector<std::string> known;
  for (const Json& finding : now["findings"])
    if (finding["level"] == "fault" && finding["status"] == "known" &&
        !finding.contains("later_check"))
      known.push_back(finding.at("rule"));
  EXPECT_THAT(known, Contains("Capstone prints an offset without its sign"));
  EXPECT_THAT(known, testing::Each("Capstone prints an offset without its sign"));
}

TEST_F(FirstRelease, AnIdOfItsBaselineNamesAFaultOfANewRun) {
  const Ran ran = use(fmt::format(
      "$check --baseline known.toml >&2; "
      "encfuzz baseline --baseline known.toml --id {} --verdict harmless --comment later",
      kOffsetId));
  ASSERT_EQ(ran.status, 0) << ran.err;
  std::vector<std::string> judged;
  for (const BaselineEntry& entry : entries()) {
    if (entry.verdict == "unreviewed") continue;
    judged.push_back(entry.id);
    EXPECT_EQ(entry.verdict, "harmless");
    EXPECT_EQ(entry.comment, "later");
    EXPECT_THAT(entry.summary, HasSubstr("Capstone prints an offset without its sign"));
  }
  EXPECT_THAT(judged, Contains(kOffsetId));
}

TEST_F(FirstRelease, ItsIdsAndVerdictsLiveOnOnceItsBaselineIsRewritten) {
  const std::vector<BaselineEntry> old = entries();
  // Only a whole run can tell which of today's causes an entry held.
  const Ran ran = use(
      "encfuzz check bpf -j1 --baseline known.toml >&2; encfuzz baseline --baseline known.toml");
  ASSERT_EQ(ran.status, 0) << ran.err;
  const std::vector<BaselineEntry> now = entries();
  for (const BaselineEntry& entry : old) {
    SCOPED_TRACE(entry.id);
    // It has no heir, and stays until it is pruned.
    EXPECT_EQ(std::ranges::count(now, entry.id, &BaselineEntry::id), entry.id == kWarnedId ? 1 : 0);
    if (entry.id == kWarnedId) continue;
    const auto heir = std::ranges::find_if(now, [&](const BaselineEntry& each) {
      return std::ranges::count(each.former_ids, entry.id) > 0;
    });
    ASSERT_NE(heir, now.end());
    EXPECT_TRUE(heir->lists(entry.opcode));
    EXPECT_EQ(heir->verdict, entry.verdict);
    EXPECT_EQ(heir->comment, entry.comment);
  }
  EXPECT_EQ(use("$check --baseline known.toml").status, 0);
  EXPECT_THAT(use(fmt::format("encfuzz repro bpf {} --baseline known.toml", kOffsetId)).out,
              HasSubstr("Capstone prints an offset without its sign"));
  EXPECT_EQ(use(fmt::format("encfuzz baseline --baseline known.toml --id {} --verdict unclear",
                            kOffsetId))
                .status,
            0);
  EXPECT_THAT(text("known.toml"), HasSubstr("verdict = \"unclear\""));
}

}  // namespace
}  // namespace encfuzz
