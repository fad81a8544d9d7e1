// A run that fails says why, and leaves the results of an earlier one whole.
#include <unistd.h>

#include <csignal>

#include "oracle/command.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

constexpr const char* kCheck = "encfuzz check riscv64 --only ADD --samples 8 -j1 --oracle llvm";

// With the results of one run in encfuzz-out.
class EarlierRun : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(use("$check").status, 0);
    before = results();
  }

  Ran use(const std::string& command) const {
    return run_in(scratch, fmt::format("export check='{}'; {}", kCheck, command));
  }
  std::string results() const { return use("find encfuzz-out -type f | sort | xargs cksum").out; }

  // The command as the root of a namespace of its own, which may mount. Not every system allows it.
  static bool can_mount() { return run("unshare -Urm mount -t tmpfs none .").status == 0; }
  Ran with_mounts(const std::string& command) const {
    return use("unshare -Urm bash -c " + shell_quoted(command));
  }

  Scratch scratch;
  std::string before;
};

TEST_F(EarlierRun, SurvivesAFullDisk) {
  if (!can_mount()) GTEST_SKIP() << "not checked without user namespaces";
  const Ran ran = with_mounts(
      "mkdir small; mount -t tmpfs -o size=2m none small; cp -r encfuzz-out small; cd small; "
      "head -c 4M /dev/zero >filler 2>/dev/null; "
      "$check --seed 2; echo $?; encfuzz fuzz riscv64 --time 1 -j1 --oracle llvm; echo $?; "
      "diff -r {..,.}/encfuzz-out -x corpus -x faults -x 'work-*'");
  EXPECT_EQ(ran.out, "3\n3\n");
  EXPECT_THAT(ran.err, HasSubstr("riscv64/report.json: cannot write it: No space left on device"));
  EXPECT_THAT(ran.err, testing::EndsWith("cannot write it: No space left on device\n"));
}

TEST_F(EarlierRun, SurvivesALimitOnTheSizeOfFiles) {
  const Ran ran = use("ulimit -f 8; encfuzz report encfuzz-out");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("report.json: cannot write it: File too large"));
  EXPECT_EQ(results(), before);
}

TEST_F(EarlierRun, SurvivesAnUnwritableFolderWhichIsFoundBeforeTheRun) {
  // Permissions do not stop root.
  if (geteuid() == 0 && !can_mount()) GTEST_SKIP() << "not checked without user namespaces";
  const Ran ran =
      geteuid() == 0
          ? with_mounts("mount -o bind,ro encfuzz-out encfuzz-out && $check --seed 2")
          : use("trap 'chmod u+w encfuzz-out' EXIT; chmod a-w encfuzz-out; $check --seed 2");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, testing::StartsWith("encfuzz: encfuzz-out: cannot write in the folder: "));
  EXPECT_EQ(results(), before);
}

TEST_F(EarlierRun, ThatIsDamagedIsReplacedOrNamed) {
  const Ran again =
      use("truncate -s 100 encfuzz-out/riscv64/report.json encfuzz-out/index.html; $check");
  EXPECT_EQ(again.status, 0);
  EXPECT_EQ(results(), before);

  const Ran beside =
      use("mkdir encfuzz-out/bpf; echo '{' >encfuzz-out/bpf/report.json; "
          "$check >&2 && cat encfuzz-out/summary.md");
  EXPECT_EQ(beside.status, 0);
  EXPECT_THAT(beside.out, HasSubstr("Not checked"));
  for (const char* command :
       {"encfuzz report encfuzz-out", "encfuzz baseline --baseline known.toml"}) {
    const Ran ran = use(command);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("bpf/report.json: not a report"));
  }

  const Ran blocked = use("rm encfuzz-out/junit.xml; mkdir encfuzz-out/junit.xml; $check");
  EXPECT_EQ(blocked.status, 2);
  EXPECT_THAT(blocked.err, HasSubstr("junit.xml: encfuzz did not write this"));
  EXPECT_EQ(use("find . -name '*.tmp'").out, "");
}

TEST_F(EarlierRun, IsWrittenAgainWhateverBecomesOfStandardOutput) {
  for (const char* redirection : {">&-", ">/dev/full", ">/dev/full 2>/dev/full", "<&- >&- 2>&-"}) {
    const Ran ran = use(fmt::format("rm -r encfuzz-out; $check {}", redirection));
    EXPECT_EQ(ran.status, 3) << redirection;
    if (!std::string_view(redirection).contains("2>"))
      EXPECT_THAT(ran.err, HasSubstr("cannot write to standard output"));
    EXPECT_EQ(results(), before) << redirection;
  }
  const Ran piped =
      use("rm -r encfuzz-out; exec 3> >(true); wait $!; env --default-signal $check >&3");
  EXPECT_EQ(piped.status, 128 + SIGPIPE);
  EXPECT_EQ(results(), before);
  EXPECT_EQ(use("yes 13000000 | encfuzz decode riscv64 >/dev/full; exit ${PIPESTATUS[1]}").status,
            3);
}

TEST_F(EarlierRun, SurvivesTheDeathOfAWorkersSupervisor) {
  const Ran ran =
      use("encfuzz sweep riscv64 --oracle llvm -j1 & main=$!; "
          "until ls encfuzz-out/riscv64/*.checkpoint &>/dev/null; do kill -0 $main || exit 9; "
          "sleep 0.05; "
          "done; kill -9 $(pgrep -P $main); wait $main; status=$?; "
          "rm encfuzz-out/riscv64/*.checkpoint; exit $status");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("llvm.so ended unexpectedly"));
  EXPECT_EQ(results(), before);
}

TEST_F(EarlierRun, SurvivesASecondCampaignOnOneCorpusAndAKilledFuzzTarget) {
  if (!has_program("encfuzz-fuzz-text")) GTEST_SKIP() << "not checked without libFuzzer";
  const Ran ran = use(
      "fuzz='encfuzz fuzz riscv64 --time 500 -j1 --oracle llvm'; $fuzz & main=$!; "
      "until child=$(pgrep -P $main encfuzz-fuzz); do kill -0 $main || exit 9; sleep 0.05; done; "
      "$fuzz; echo $?; kill -9 $child; wait $main; echo $?; "
      "rm -r encfuzz-out/riscv64/{corpus,faults,work-*}");
  EXPECT_EQ(ran.out, "3\n3\n");
  EXPECT_THAT(ran.err, HasSubstr("another run is fuzzing riscv64"));
  EXPECT_THAT(ran.err, HasSubstr("a fuzz target died (Killed)"));
  EXPECT_EQ(results(), before);
}

TEST(SharedOutput, EachRunHasItsOwnExitCodeAndTheIndexHasEveryTarget) {
  const Scratch scratch;
  // The lock holds each run back until all have written report.json.
  const Ran ran =
      run_in(scratch,
             "mkdir out; exec 3<out; flock 3; "
             "encfuzz table show riscv64 ADDI | sed 's/ signed 12/ unsigned 12/' >t.tbl; "
             "start() { encfuzz check $2 --samples 8 -j1 --oracle llvm -o out >$1 3<&- & "
             "until [ -s $1 ]; do kill -0 $! || exit 9; sleep 0.05; done; }; "
             "start a 'riscv64 --table t.tbl'; a=$!; start b 'riscv64 --only ADD'; b=$!; "
             "start c 'bpf --only JMP'; c=$!; ls out; exec 3<&-; "
             "for run in $a $b $c; do wait $run; echo $?; done; grep -o '[a-z0-9]*/report.html' "
             "out/index.html | sort -u");
  EXPECT_EQ(ran.out, "bpf\nriscv64\n1\n0\n0\nbpf/report.html\nriscv64/report.html\n") << ran.err;
}

TEST(Plugin, OfAnotherInterfaceIsRefusedWithTheCause) {
  for (const auto& [source, cause] :
       {std::pair{"void* encfuzz_oracle_v2(void) { return 0; }",
                  "does not export encfuzz_oracle_v1"},
        {"void* encfuzz_oracle_v1(void) { return 0; }", "must give a name"},
        {"void* gone(void); void* encfuzz_oracle_v1(void) { return gone(); }",
         "undefined symbol: gone"}}) {
    const Ran ran =
        run(fmt::format("echo '{}' | {} -shared -fPIC -xc - -o p.so && {} --oracle ./p.so", source,
                        ENCFUZZ_C_COMPILER, kCheck));
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, testing::AllOf(HasSubstr("p.so"), HasSubstr(cause)));
  }
}

TEST(Output, ToADeviceIsWrittenInPlace) {
  EXPECT_THAT(run(fmt::format("encfuzz table import {} --out /dev/fd/1 | cat",
                              shell_quoted(source_path("tests/fixtures/toy.tbl").string())))
                  .out,
              testing::StartsWith("encfuzz-table 1\n"));
}

}  // namespace
}  // namespace encfuzz
