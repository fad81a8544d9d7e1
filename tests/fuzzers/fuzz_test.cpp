// The fuzz targets, campaigns, and the scripts that run them.
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

// addi with x31 as both its result and its source reads another immediate.
constexpr const char* kTwoFieldFault = "fffff f8f93 flip 0x100000";

TEST(Fuzz, SavesAnInputThatReproExplains) {
  const Planted planted(kTwoFieldFault);
  const Scratch scratch;
  const std::string options =
      fmt::format("--table={} --oracle={}", scratch / "t.tbl", planted_plugin("llvm").string());
  ASSERT_EQ(run("encfuzz table show riscv64 'ADD*' >" + scratch / "t.tbl").status, 0);
  for (const char* name : {"encodings", "operands"}) {
    const Ran ran =
        run(fmt::format("encfuzz-fuzz-{} --target=riscv64 {} -seed=1 -runs=2000 && exit 9; "
                        "encfuzz repro riscv64 crash-* {}",
                        name, options, options));
    EXPECT_EQ(ran.status, 1) << ran.err;
    EXPECT_THAT(ran.err, HasSubstr("a new fault on riscv64"));
    EXPECT_THAT(ran.out, HasSubstr("ADDI X31 X31"));
  }
}

TEST(Fuzz, PassesOverKnownFaults) {
  const Scratch scratch;
  scratch.write("input", {"\xbc\x04\x01\x0f", 4});
  const std::string command =
      "encfuzz-fuzz-encodings --target=aarch64 --oracle=llvm " + scratch / "input";
  EXPECT_EQ(run(command).status, 0);
  const Ran unknown = run(command + " --no-baseline");
  EXPECT_NE(unknown.status, 0);
  EXPECT_THAT(unknown.err, testing::AllOf(HasSubstr("a new fault on aarch64"), HasSubstr("Q28")));
}

TEST(Fuzz, TextFindsTheTruncatedLdrdOffset) {
  const Ran ran = run(
      "encfuzz table show thumb t2LDRD_POST >t.tbl; encfuzz-fuzz-text --target=thumb --table=t.tbl "
      "--oracle=llvm --no-baseline -seed=1 -runs=100");
  EXPECT_NE(ran.status, 0);
  EXPECT_THAT(ran.err, testing::ContainsRegex("silently assembles `ldrd [^`]*` as `ldrd "));
}

TEST(Fuzz, TheReadersSurviveABriefRun) {
  const Ran ran = run(fmt::format(
      "mkdir seeds; cp {0}/toy.tbl {0}/tablegen/1[09]*.inc seeds; head -n 30 "
      "{1}/arm/llvm-22.baseline.toml >seeds/baseline; "
      "printf 'name,width,mask,value\\nnop,32,ffffffff,d503201f\\n' >seeds/list; "
      "echo '[0x01,0x02]' >seeds/hex; encfuzz-fuzz-readers seeds -seed=1 -runs=10000 -max_len=4096",
      source_path("tests/fixtures").string(), installation().corpus.string()));
  EXPECT_EQ(ran.status, 0) << ran.err.substr(std::max<size_t>(ran.err.size(), 3000) - 3000);
}

TEST(Campaign, CarriesOnAfterCrashesAndSavesEachFaultOnce) {
  const Ran ran =
      run("encfuzz table show gfx1010 'V_A*_sdwa_*' >t.tbl; "
          "encfuzz fuzz gfx1010 --table t.tbl --no-baseline --time 6 -j1 >summary; echo $?; "
          "encfuzz repro gfx1010 --table t.tbl encfuzz-out/gfx1010/faults/crash-* | "
          "grep -c '^Fault.*LLVM .* when it prints .* bits of V_A'");
  EXPECT_EQ(ran.out, "1\n1\n") << ran.err;
}

// The exit codes of ci/fuzz on t.tbl before and after its faults are accepted.
Ran fuzz_then_accept(const std::string& make_table, const std::string& oracle) {
  return run(fmt::format(
      "{} >t.tbl; cp {}/riscv64/llvm-22.baseline.toml known.toml; export ENCFUZZ=encfuzz "
      "ENCFUZZ_CACHE=cache; "
      "fuzz() {{ {} $1 riscv64 -- --table t.tbl --oracle {} --baseline known.toml -j1 --seed 1 "
      ">&2; "
      "echo $?; }}; fuzz 4; encfuzz baseline --baseline known.toml >&2; fuzz 1; "
      "ls cache",
      make_table, installation().corpus.string(), source_path("ci/fuzz").string(), oracle));
}

TEST(CiFuzz, FailsOnAnOracleFaultOfTwoFieldsUntilItIsAccepted) {
  const Planted planted(kTwoFieldFault);
  const Ran ran = fuzz_then_accept("encfuzz table show riscv64 ADDI", planted_plugin("llvm"));
  EXPECT_THAT(ran.out, testing::StartsWith("1\n0\nriscv64-encodings\n")) << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("ADDI X31 X31"));
}

TEST(CiFuzz, FailsOnATableFaultUntilItIsAccepted) {
  const Ran ran = fuzz_then_accept(
      "encfuzz table show riscv64 ADDI | sed 's/ signed 12/ unsigned 12/'", "llvm");
  EXPECT_THAT(ran.out, testing::StartsWith("1\n0\n")) << ran.err;
  EXPECT_THAT(ran.err, testing::ContainsRegex(
                           "decodes operand 3 of `[^`]*` as -[0-9]+; the table has [0-9]+"));
}

TEST(OssFuzz, TheTargetsRunOnTheirSeedsFromAMovedFolderWithoutArguments) {
  const Ran ran = run(fmt::format(
      "{} {} out riscv64 && mv out moved && cd / && for name in encodings operands text; do "
      "target=$OLDPWD/moved/encfuzz-fuzz-${{name}}__riscv64; "
      "unzip -q ${{target}}_seed_corpus.zip -d $OLDPWD/$name && "
      "$target -runs=20 -seed=1 $OLDPWD/$name 2>&1 | grep -c '^encfuzz: .* cases'; done; "
      "find $OLDPWD/moved -type l",
      source_path("ci/oss-fuzz-pack").string(), installation().plugins.parent_path().string()));
  EXPECT_EQ(ran.out, "1\n1\n1\n") << ran.err;
}

TEST(Fuzz, ExercisesNearlyEveryInstructionFromAnEmptyCorpus) {
  const Ran ran =
      run("encfuzz-fuzz-encodings --target=aarch64 --keep-going=faults --stats=stats -seed=1 "
          "-runs=500; cut -d ' ' -f 3 stats");
  EXPECT_GE(std::stoi(ran.out), 7491 * 99 / 100) << ran.err;
}

TEST(Campaign, ASignalEndsItWithAReportAndAKillLeavesNoProcess) {
  const std::string start =
      "encfuzz fuzz riscv64 --time 500 -j1 --out $PWD/out >&2 & main=$!; "
      "until ls out/riscv64/corpus/*-encodings | grep -q '^[0-9]'; do "
      "kill -0 $main || exit 9; sleep 0.1; done 2>/dev/null; ";
  EXPECT_EQ(run(start + "kill -TERM $main; wait $main; test -s out/riscv64/report.json").status, 0);
  EXPECT_EQ(
      run(start + "child=$(pgrep -P $main encfuzz-fuzz); all=\"$child $(pgrep -P $child)\"; "
                  "kill -KILL $main; for try in $(seq 100); do "
                  "ps -o stat= -p \"$(echo $all)\" | grep -qv Z || exit 0; sleep 0.1; done; exit 1")
          .status,
      0);
}

}  // namespace
}  // namespace encfuzz
