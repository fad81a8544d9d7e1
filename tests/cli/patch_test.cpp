// `table diff` on edits of fixtures/tablegen/Mini.td, through the real llvm-tblgen.
#include <algorithm>
#include <random>
#include <set>

#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

using Edits = std::vector<std::pair<std::string, std::string>>;

class Patch : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_program("llvm-tblgen-22") || !has_program("llvm-config-22"))
      GTEST_SKIP() << "not checked without llvm-tblgen-22";
  }

  // Writes old/Mini.td, and new/Mini.td with the edits.
  void edit(const Edits& edits) {
    std::string text = must(read_file(source_path("tests/fixtures/tablegen/Mini.td")));
    must(write_file(scratch.path / "old/Mini.td", text));
    for (const auto& [from, to] : edits) {
      const size_t at = text.find(from);
      ASSERT_NE(at, std::string::npos) << from;
      text.replace(at, from.size(), to);
    }
    must(write_file(scratch.path / "new/Mini.td", text));
    edited = text;
  }

  // In which `gen SIDE ACTION FILE` runs TableGen, and `$sources` are the two .td files.
  Ran shell(const std::string& command) const {
    return run_in(
        scratch,
        "inc=$(llvm-config-22 --includedir); sources=\"old/Mini.td new/Mini.td -I $inc\"; "
        "gen() { llvm-tblgen-22 -I $inc $1/Mini.td $2 -o $1/$3; }; " +
            command);
  }

  // Of two folders, each with these outputs.
  Json diff_of(const Edits& edits,
               const std::vector<std::string>& outputs = {"--dump-json Mini.json"}) {
    edit(edits);
    std::string command;
    for (const std::string& output : outputs)
      command += fmt::format("gen old {0} & gen new {0}; wait; ", output);
    const Ran ran = shell(command + "encfuzz table diff old new --json");
    if (ran.status > 1) throw std::runtime_error(ran.err);
    return Json::parse(ran.out);
  }

  size_t line_of(std::string_view text) const {
    return std::ranges::count(cut(edited, text).first, '\n') + 1;
  }

  static std::vector<std::string> changes(const Json& diff) {
    std::vector<std::string> lines;
    for (const Json& change : diff["changed"])
      lines.push_back(change.value("opcode", "") + ": " + change.value("summary", ""));
    return lines;
  }

  static std::vector<std::string> faults(const Json& diff) {
    std::vector<std::string> lines;
    for (const Json& finding : diff["findings"])
      if (finding["level"] == "fault") lines.push_back(finding["summary"]);
    return lines;
  }

  Scratch scratch;
  std::string edited;
};

const std::vector<std::string> kBuildFolder = {
    "--gen-instr-info MiniGenInstrInfo.inc", "--gen-asm-matcher MiniGenAsmMatcher.inc",
    "--gen-emitter MiniGenMCCodeEmitter.inc", "--gen-asm-writer MiniGenAsmWriter.inc"};

const Edits kHarmlessEdits = {
    {"// A small", "\n\n// Lines move.\n// A small"},
    {"// Patterns go here.", "class Unused<int n> { int N = n; }\ndef : Unused<1>;"},
    {"// New instructions go here.", "def : Pat<(add GPR:$a, GPR:$b), (ADD GPR:$a, GPR:$b)>;"},
    {"def XOR : Three<8, \"xor\\t$d, $n, $m\">, Sched<[Fast]> { }", ""},
    {"def ADD :", "def XOR : Three<0x8, \"xor $d, $n, $m\">, Sched<[Fast]>;\ndef ADD :"},
    {"(ins GPR:$n, offset:$k), name#\"\\t$d, $n, $k\"",
     "(ins GPR:$n, offset:$at), name#\"\\t$d, $n, $at\""},
    {"bits<12> k;", "bits<12> at;"},
    {"= k{11-1}", "= at{11-1}"},
    {"imm:$k)))];", "imm:$at)))]; let mayLoad = 1;"},
    {"def IsWide", "def unused : Operand<i32>;\ndef IsWide"},
};

TEST_F(Patch, HarmlessEditsGiveNothing) {
  edit(kHarmlessEdits);
  const Ran ran = shell("encfuzz table diff $sources");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("0 removed, 0 added, 0 changes\n"));
  const Json built = diff_of(kHarmlessEdits, kBuildFolder);
  for (const char* key : {"removed", "added", "changed", "findings"})
    EXPECT_THAT(built[key], IsEmpty()) << key;
}

TEST_F(Patch, TellsAMovedFieldInEveryFormWithItsLine) {
  edit({{"Sched<[Slow]> { }\ndef MUL",
         "Sched<[Slow]> { let Inst{19-16} = n; let Inst{15-12} = d; }\ndef MUL"}});
  const Ran ran = shell("encfuzz table diff $sources -o out");
  const size_t line = line_of("def DIV");
  EXPECT_EQ(ran.status, 1) << ran.err;
  const std::string sentence = "DIV: d moves from bits 19:16 to 15:12";
  EXPECT_THAT(ran.out, HasSubstr(fmt::format("{} (Mini.td:{})", sentence, line)));
  EXPECT_THAT(must(read_file(scratch / "out/table-diff.md")), HasSubstr("DIV: d moves from bits"));

  const Json json = must(read_json(scratch / "out/table-diff.json"));
  EXPECT_THAT(changes(json), ElementsAre(sentence, "DIV: n moves from bits 15:12 to 19:16"));
  EXPECT_EQ(json["changed"][0]["file"], "new/Mini.td");
  EXPECT_EQ(json["changed"][0]["line"], line);
  EXPECT_THAT(faults(json),
              ElementsAre(AllOf(HasSubstr("DIV"), HasSubstr("has `d` in the bits where"))));

  const Json results = must(read_json(scratch / "out/table-diff.sarif"))["runs"][0]["results"];
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[0]["level"], "error");
  for (const Json& result : results) {
    const Json& location = result["locations"][0]["physicalLocation"];
    EXPECT_EQ(location["artifactLocation"]["uri"], "new/Mini.td");
    EXPECT_EQ(location["region"]["startLine"], line);
  }
}

const Edits kMiscompilingEdits = {{"add\\t$d, $n, $m", "add\\t$d, $m, $n"},
                                  {"let Constraints = \"@earlyclobber $d\";", ""},
                                  {"Three<32,", "Three<34,"},
                                  {"Three<41,", "Three<43,"},
                                  {"Halt<49>", "Halt<51>"},
                                  {"// Patterns go here.", "def : SchedWrite;"}};

TEST_F(Patch, ADumpShowsTextConstraintsAndEveryEncoding) {
  EXPECT_THAT(
      changes(diff_of(kMiscompilingEdits)),
      UnorderedElementsAre("ADD: AsmString changes from `add $d, $n, $m` to `add $d, $m, $n`",
                           "MUL: d is no longer early-clobber", "MAX: bit 25 changes from 0 to 1",
                           "sel.b $d, $n, $m: bit 25 changes from 0 to 1",
                           "HALT: in the mode Wide, bit 25 changes from 0 to 1"));
}

TEST_F(Patch, ABuildFolderShowsThemTooAndSaysWhatItLacks) {
  const Json diff = diff_of(kMiscompilingEdits, kBuildFolder);
  EXPECT_THAT(
      changes(diff),
      UnorderedElementsAre("ADD: the assembler takes the operands of `add GPR GPR GPR` in the "
                           "order 1 3 2; it was 1 2 3",
                           "MUL: d is no longer early-clobber", "MAX: bit 25 changes from 0 to 1",
                           "sel.b: bit 25 changes from 0 to 1",
                           "HALT: in the mode Wide, bit 25 changes from 0 to 1"));
  EXPECT_THAT(diff["not_compared"].get<std::vector<std::string>>(),
              Contains(HasSubstr("AsmString")));
}

TEST_F(Patch, AnImportedTableKeepsAllThatIsCompared) {
  edit(kMiscompilingEdits);
  const Ran ran = shell(
      "for s in old new; do (gen $s --dump-json Mini.json; gen $s --gen-asm-matcher m.inc; "
      "encfuzz table import $s -o $s.tbl) & done; wait; encfuzz table diff old new >direct; "
      "encfuzz table diff old.tbl new.tbl | tee stored; cmp direct stored");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("6 changes"));
}

TEST_F(Patch, TheEmitterAndTheDumpAgreeOnEveryEncoding) {
  edit({});
  const Ran ran = shell(
      "gen old --dump-json Mini.json & gen new --gen-emitter e.inc & gen new --gen-instr-info "
      "i.inc; "
      "wait; encfuzz table diff old new; encfuzz table show ./new LDB");
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("0 removed, 0 added, 0 changes\n"), HasSubstr("k:bits-ffe=10:0")));
}

TEST_F(Patch, AFolderWithOnlyAnEmitterIsRefused) {
  edit({});
  const Ran ran = shell("gen new --gen-emitter e.inc; encfuzz table import ./new");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("e.inc: it names no rows by itself"));
}

TEST_F(Patch, FindsTheFaultsOfNewRows) {
  const Json diff = diff_of({{"// New instructions go here.", R"(
def GOOD : Three<64, "good\t$d, $n, $m">;
def GOOD_LOAD : Load<65, "ldg"> { let mayLoad = 1; }
def SHORT : Three<1, "short\t$d, $n, $m"> { let Size = 2; }
def LONG : Three<66, "long\t$d, $n, $m"> { let Size = 8; }
def UNENCODED : Three<67, "une\t$d, $n, $m"> { let Inst{3-0} = 0; }
def UNPRINTED : Three<68, "unp\t$d, $n">;
def TURNED : Three<69, "tur\t$d, $m, $n">;
def LDQ : Load<70, "ldq">;
def LDP : Load<71, "ldp"> {
  let mayLoad = 0;
  let Pattern = [(set GPR:$d, (load (sub GPR:$n, imm:$k)))];
}
let isCodeGenOnly = 1 in {
def ADD_TWIN : Three<1, "add\t$d, $n, $m">;
def MID : Three<33, "mid\t$d, $n, $m">;
def SYNC : Mini<255, (outs), (ins), "sync"> { let Inst{23-0} = -1; }
})"}});
  const auto fault = [&](const std::string& row, const std::string& text) {
    return AllOf(HasSubstr(fmt::format("{} (Mini.td:{})", row, line_of("def " + row + " "))),
                 HasSubstr(text));
  };
  EXPECT_THAT(faults(diff),
              UnorderedElementsAre(fault("SHORT", "a `Size` of 2 bytes, but 32 bits in `Inst`"),
                                   fault("SHORT", "and ADD (Mini.td:"),
                                   fault("LONG", "a `Size` of 8 bytes"),
                                   fault("UNENCODED", "has `$m` in no field"),
                                   fault("UNPRINTED", "has `$m` nowhere in its `AsmString`"),
                                   fault("TURNED", "has `$m` before `$n`"),
                                   fault("LDQ", "lacks `mayLoad`, unlike LD"),
                                   fault("LDP", "lacks `mayLoad`, which its pattern calls for"),
                                   fault("MID", "and MIN (Mini.td:")));
}

TEST_F(Patch, RenumberedSchedulingClassesAreListedOnlyIfAsked) {
  const Edits edits = {
      {"add\\t$d, $n, $m\">, Sched<[Fast]>", "add\\t$d, $n, $m\">, Sched<[Fastest]>"}};
  const Json diff = diff_of(edits, {"--gen-instr-info i.inc"});
  EXPECT_THAT(changes(diff), ElementsAre(HasSubstr("ADD: its scheduling class")));
  EXPECT_GT(
      Json::parse(shell("encfuzz table diff old new --json --renumbering").out)["changed"].size(),
      4);
}

TEST_F(Patch, SaysWhatTableGenRefuses) {
  edit({{"imm:$k)))];", "imm:$k)))]; let mayLoad = 0;"}});
  const Ran refused = shell("encfuzz table diff $sources");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, AllOf(HasSubstr("llvm-tblgen --gen-instr-info refuses the new side"),
                                 HasSubstr("LDW: loses the flag `may-load`")));
  edit({{"def ADD :", "def ADD"}});
  const Ran broken = shell("encfuzz table diff $sources");
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr(fmt::format("Mini.td:{}:", line_of("def ADD"))));
  EXPECT_EQ(shell("encfuzz table diff $sources --tblgen ./none").status, 2);
}

TEST_F(Patch, AFolderWithATargetsNameIsTheFolder) {
  edit({});
  const Ran ran =
      shell("gen old --gen-instr-info i.inc; cp -r old arm; encfuzz table diff old arm");
  EXPECT_EQ(ran.status, 0) << ran.out;
}

TEST_F(Patch, RefusesAFolderOfStaleOutputs) {
  edit({{"// New instructions go here.", R"(def NOR : Three<9, "nor\t$d, $n, $m">;)"}});
  const Ran ran = shell(
      "gen old --dump-json Mini.json & gen new --gen-instr-info i.inc; wait; cp new/i.inc old; "
      "encfuzz table diff old new");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("are of different sources: only one has NOR"));
}

// Each round spoils some rows, one line each, and no other row may be named.
TEST_F(Patch, RandomMistakesAreReportedOnTheirRowsAlone) {
  const std::vector<std::string> mistakes = {"let Size = 2;",
                                             "let Inst{19-16} = m; let Inst{3-0} = d;",
                                             "let Inst{15-12} = 0;",
                                             "let Inst{23} = 1;",
                                             "let mayLoad = 1;",
                                             "let Constraints = \"$d = $n\";",
                                             "let Inst{3-0} = {m{0}, m{1}, m{2}, m{3}};",
                                             "let AsmString = \"op\\t$d, $m\";"};
  std::mt19937 random(19);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 4; ++round) {
    std::vector<std::string> rows = {"ADD", "AND", "DIV", "ORR", "REM", "SUB", "XOR"};
    std::ranges::shuffle(rows, random);
    rows.resize(4);
    const std::string text = must(read_file(source_path("tests/fixtures/tablegen/Mini.td")));
    Edits edits = {{"// Patterns go here.", "def : SchedWrite;"}};
    for (const std::string& row : rows) {
      const std::string head(cut(cut(text, "def " + row + " :").second, "{ }").first);
      edits.emplace_back(head + "{ }", head + "{ " + mistakes[random() % mistakes.size()] + " }");
    }
    std::set<std::string> named;
    const Json diff = diff_of(edits);
    for (const Json& change : diff["changed"]) named.insert(change["opcode"]);
    EXPECT_THAT(named, testing::UnorderedElementsAreArray(rows)) << edited;
  }
}

}  // namespace
}  // namespace encfuzz
