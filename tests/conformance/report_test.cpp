// The pages and the other formats, and merging runs.
#include <set>

#include "conformance/report/report_json.h"
#include "oracle/command.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kHostile =
    R"(</script><script>document.title='taken'</script>"'|`$(false)```)";

// A run with one new fault, in which every text that a table or an oracle gives is hostile.
class Hostile : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(run("encfuzz check aarch64 --only EXTv16i8 --oracle llvm --no-baseline -j1 -o " +
                  scratch / "run")
                  .status,
              1);
    Json json = report_in(scratch, "aarch64", "run");
    Json& finding = json["findings"][0];
    for (const char* key : {"summary", "opcode", "detail", "text", "diagram", "reason", "mnemonic",
                            "expected", "actual", "condition", "evidence", "shape"})
      finding[key] = kHostile;
    finding["opcodes"] = {kHostile};
    finding["views"]["llvm"]["text"] = kHostile;
    finding["seen_in"][0]["opcode"] = kHostile;
    json["rows"][0]["name"] = kHostile;
    json["notices"].push_back(kHostile);
    scratch.write("run/aarch64/report.json", dump(json));
    ASSERT_EQ(
        run(fmt::format("encfuzz report {} --out {}", scratch / "run", scratch / "out")).status, 1);
  }

  std::string read(const std::string& name) const {
    return must(read_file(scratch / ("out/" + name)));
  }

  Scratch scratch;
};

TEST_F(Hostile, TextStaysTextInThePage) {
  EXPECT_THAT(read("aarch64/report.html"), Not(HasSubstr("<script>document")));
  if (!has_program("chromium")) GTEST_SKIP() << "not checked without Chromium";
  EXPECT_EQ(
      in_chromium(scratch / "out/aarch64/report.html",
                  "return [document.title, $('#matrix td').textContent.length, "
                  "$('.finding').textContent.includes($('#matrix td').textContent)].join(', ');"),
      fmt::format("encfuzz: aarch64, {}, true", std::string_view(kHostile).size()));
}

TEST_F(Hostile, TextStaysTextInMarkdownAndSarif) {
  const std::string markdown = read("summary.md");
  EXPECT_THAT(
      markdown,
      HasSubstr(
          R"(### &lt;/script&gt;&lt;script&gt;document.title='taken'&lt;/script&gt;"'\|\`\$(false))"));
  EXPECT_THAT(markdown, HasSubstr("\n````\n"));
  const Json result = Json::parse(read("report.sarif"))["runs"][0]["results"][0];
  EXPECT_EQ(result["baselineState"], "new");
  EXPECT_EQ(result["locations"][0]["logicalLocations"][0]["name"], kHostile);
}

TEST_F(Hostile, TextStaysTextInJunit) {
  if (!has_program("xmllint")) GTEST_SKIP() << "not checked without xmllint";
  const auto query = [&](const char* path) {
    return run(fmt::format("xmllint --xpath '{}' {}", path, scratch / "out/junit.xml")).out;
  };
  EXPECT_EQ(query("string(//failure/@message)"), std::string(kHostile) + "\n");
  EXPECT_EQ(query("string(//testcase[@classname=\"aarch64.effects\"]/skipped/@message)"),
            "not checked\n");
}

TEST_F(Hostile, TextStaysTextInAnAlertsTitle) {
  const Json rule = Json::parse(read("github.sarif.json"))["runs"][0]["tool"]["driver"]["rules"][0];
  EXPECT_EQ(rule["shortDescription"]["text"], fmt::format("aarch64: {}", kHostile));
}

// Runs of one row on which LLVM has a fault.
class CodeScanning : public testing::Test {
 protected:
  Ran check(const std::string& options) const {
    return run_in(scratch, "encfuzz check aarch64 --only EXTv16i8 --oracle llvm -j1 " + options);
  }

  Json run_of(const std::string& file) const { return must(read_json(scratch / file))["runs"][0]; }

  // All that GitHub knows each alert by.
  std::set<std::string> identities(const std::string& out) const {
    std::set<std::string> all;
    const Json results = run_of(out + "/github.sarif.json")["results"];
    for (const Json& result : results)
      all.insert(dump(Json::array({result.at("ruleId"),
                                   result.at("partialFingerprints").at("primaryLocationLineHash"),
                                   result.at("locations").at(0).at("physicalLocation")})));
    return all;
  }

  Scratch scratch;
};

TEST_F(CodeScanning, AnAcceptedFaultIsNoAlertAndStaysSuppressedInTheFullLog) {
  scratch.write("known.toml", "format = 1\n");
  ASSERT_EQ(check("--baseline known.toml -o out").status, 1);
  const size_t faults = new_faults(report_in(scratch, "aarch64", "out")).size();
  EXPECT_EQ(identities("out").size(), faults);

  ASSERT_EQ(run_in(scratch, "encfuzz baseline out --baseline known.toml").status, 0);
  ASSERT_EQ(check("--baseline known.toml -o out").status, 0);
  EXPECT_EQ(run_of("out/github.sarif.json")["results"], Json::array());
  const Json full = run_of("out/report.sarif")["results"];
  ASSERT_EQ(full.size(), report_in(scratch, "aarch64", "out")["faults"]["known"].get<size_t>());
  EXPECT_EQ(full[0]["suppressions"][0]["kind"], "external");
  EXPECT_TRUE(full[0]["partialFingerprints"].contains("encfuzz/v1"));
}

TEST_F(CodeScanning, AnAlertIsTheSameUnderAnotherSeed) {
  ASSERT_EQ(check("--no-baseline --seed 1 -o a").status, 1);
  ASSERT_EQ(check("--no-baseline --seed 2 -o b").status, 1);
  EXPECT_FALSE(identities("a").empty());
  EXPECT_EQ(identities("a"), identities("b"));
}

// By "SARIF support for code scanning", in GitHub's documentation.
TEST_F(CodeScanning, AnAlertHasWhatGitHubRequires) {
  ASSERT_EQ(check("--no-baseline -o out").status, 1);
  const Json log = run_of("out/github.sarif.json");
  const Json& rule = log.at("tool").at("driver").at("rules").at(0);
  const Json& result = log.at("results").at(0);
  EXPECT_EQ(rule.at("id"), result.at("ruleId"));
  for (const char* key : {"shortDescription", "fullDescription", "help"})
    EXPECT_NE(rule.at(key).at("text"), "") << key;
  const Json& place = result.at("locations").at(0).at("physicalLocation");
  for (const char* key : {"startLine", "startColumn", "endLine", "endColumn"})
    EXPECT_TRUE(place.at("region").contains(key)) << key;
  EXPECT_TRUE(std::filesystem::exists(
      source_path(place.at("artifactLocation").at("uri").get<std::string>())));
}

TEST_F(CodeScanning, AnotherProgramsFileOfThatNameIsLeftAlone) {
  scratch.write("github.sarif.json", "{}");
  const Ran ran = check("-o .");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("github.sarif.json: encfuzz did not write this"));
}

TEST(Report, ItsCommandsKeepTextWholeAndShowTheFault) {
  const Scratch scratch;
  const std::string table = scratch / "it's | $(odd).tbl";
  run(
      fmt::format("encfuzz table show aarch64 EXTv16i8 >{0}; encfuzz check aarch64 --table {0} "
                  "--oracle llvm --no-baseline -o {1}",
                  shell_quoted(table), scratch / ""));
  const Json finding = must(read_json(scratch / "aarch64/report.json"))["findings"][0];
  EXPECT_THAT(run(finding["commands"].front()).out, HasSubstr("encoding: ["));
  const Ran repro = run(finding["commands"].back());
  EXPECT_EQ(repro.status, 1) << repro.err;
  EXPECT_THAT(repro.out, HasSubstr(finding["id"].get<std::string>()));
}

TEST(Report, MergesRunsOfATargetAndRefusesThoseOfOtherOracles) {
  const Scratch scratch;
  const auto at = [&](const char* name) { return scratch / name; };
  for (const auto& [out, options] :
       {std::pair{"a", "--only ADD"}, {"b", "--only SUB"}, {"c", "--only SUB --oracle llvm-14"}})
    run(fmt::format("encfuzz check riscv64 --samples 4 -j1 --oracle llvm {} -o {}", options,
                    at(out)));
  ASSERT_EQ(
      run(fmt::format("encfuzz report {} {} -o {} --format junit", at("a"), at("b"), at("both")))
          .status,
      0);
  const auto report = [&](const char* out) { return report_in(scratch, "riscv64", out); };
  EXPECT_EQ(report("both")["cases"],
            report("a")["cases"].get<int>() + report("b")["cases"].get<int>());
  EXPECT_GT(report("both")["instructions"]["exercised"], report("a")["instructions"]["exercised"]);
  EXPECT_TRUE(std::filesystem::exists(at("both/junit.xml")));
  EXPECT_FALSE(std::filesystem::exists(at("both/index.html")));
  if (!installation().has_oracle("llvm-14")) GTEST_SKIP() << "not checked without LLVM 14";
  const Ran refused = run(fmt::format("encfuzz report {} {}", at("a"), at("c")));
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("oracles"));
}

TEST(Report, RefusesToMergeRunsWithOtherWitnesses) {
  const Scratch scratch;
  for (const char* name : {"a.csv", "b.csv"})
    scratch.write(name, "name,mnemonic,width,mask,value\nADD,add,32,0xfe00707f,0x33\n");
  const Ran refused = run_in(scratch,
                             "for run in a b; do encfuzz check riscv64 --only ADD --samples 0 -j1 "
                             "--oracle llvm --witness $run.csv -o $run; done; encfuzz report a b");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("their witnesses differ"));
}

TEST(Report, RefusesADamagedOne) {
  for (const char* text :
       {"{", "[]", R"({"schema": 1, "target": "../x"})", R"({"schema": 2, "target": "arm"})"}) {
    const Ran refused =
        run(fmt::format("echo {} >r.json; encfuzz report r.json", shell_quoted(text)));
    EXPECT_EQ(refused.status, 2) << text;
    EXPECT_THAT(refused.err, HasSubstr("r.json: "));
  }
}

TEST(Report, KeepsAFaultThatBothBytesAndTextShow) {
  const Scratch scratch;
  run_in(scratch, "encfuzz check aarch64 --only EXTv16i8 --oracle llvm --no-baseline -j1");
  Report report = must(read_report(scratch / "encfuzz-out/aarch64/report.json"));
  report.findings.at(0).examples = {{.bytes = hex("00000000")}, {.text = "bc1f $fcc1, 0"}};
  scratch.write("both.json", dump(to_json(report)));
  EXPECT_EQ(must(read_report(scratch / "both.json")).findings.at(0).examples.size(), 1);
}

TEST(KnownFaults, ThePageIsThatOfTheBaselines) {
  if (!has_capstone_5() || !has_origin_llvm() || !has_program("ptxas"))
    GTEST_SKIP() << "not checked with other oracles than the baselines'";
  EXPECT_TRUE(run("encfuzz faults --top 15").out == must(read_file(source_path("docs/faults.md"))))
      << "run: build/encfuzz faults --top 15 >docs/faults.md";
}

}  // namespace
}  // namespace encfuzz
