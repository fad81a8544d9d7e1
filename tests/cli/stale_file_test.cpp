// A run neither trusts stale files, nor touches other people's, nor tells of this machine.
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

// `build N` makes mine.so anew, of the same version, and different for each N.
constexpr const char* kRebuild =
    "export ENCFUZZ_INNER=$PLANTED/../oracles; "
    "build() { { cat $PLANTED/planted-llvm.so; echo $1; } >new.so; mv new.so mine.so; }; ";

TEST(Checkpoint, OfAnotherBuildIsNotResumed) {
  const Ran ran = run(
      std::string(kRebuild) +
      "sweep='encfuzz sweep riscv64 --range 0:0x3fffff -j1 --oracle ./mine.so'; build 1; "
      "$sweep & until ls encfuzz-out/*/*.checkpoint; do kill -0 $! || exit 9; sleep 0.02; done "
      ">/dev/null 2>&1; kill -KILL $!; wait; build 2; ENCFUZZ_PLANTED='ffffffff 513 crash' $sweep");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("is of another build"));
}

TEST(Shards, OfAnotherBuildOrCountAreNotMerged) {
  const Ran ran =
      run(std::string(kRebuild) +
          "shard() { encfuzz check riscv64 --only 'A*' --samples 1 -j1 --oracle ./mine.so --shard "
          "$1 >&2; }; "
          "merge() { encfuzz report encfuzz-out -o all --oracle ./mine.so >&2; echo $?; }; "
          "build 1; shard 0/3; shard 0/2; shard 1/2; merge; build 2; shard 0/2; merge; shard 1/2; "
          "merge");
  EXPECT_EQ(ran.out, "0\n2\n0\n") << ran.err;
  EXPECT_THAT(
      ran.err,
      HasSubstr("shard-1-of-2.json: a mismatched shard: it was run with another build of llvm"));
}

TEST(Shards, NeverMakeReportLoadAPlugin) {
  const Ran ran = run(fmt::format(
      "for i in 0 1; do encfuzz check bpf --samples 0 -j1 --oracle llvm --shard $i/2; done >&2; "
      "echo '#include <stdio.h>\n__attribute__((constructor)) void f(void) {{ fopen(\"ran\", "
      "\"w\"); }}' | "
      "{} -shared -fPIC -xc - -o p.so; "
      "sed -i 's|\"oracles\":\\[\"llvm\"\\]|\"oracles\":[\"p.so\"]|' encfuzz-out/bpf/shard-*; "
      "encfuzz report encfuzz-out -o all; echo $?; ls",
      ENCFUZZ_C_COMPILER));
  EXPECT_EQ(ran.out, "2\nencfuzz-out\np.so\n");
  EXPECT_THAT(ran.err, HasSubstr("--oracle p.so"));
}

TEST(Cache, HasATableOnlyOfTheBuildInUseAndOfALiftThatSucceeded) {
  const Ran ran = run(
      std::string(kRebuild) +
      "export ENCFUZZ_CACHE_DIR=$PWD/cache; "
      "lift() { encfuzz check --triple bpfel --cpu v1 --samples 0 -j1 --oracle ./mine.so >&2; }; "
      "build 1; lift; head -1 cache/*/table.tbl >first; touch mine.so; lift; "
      "head -1 cache/*/table.tbl | cmp - first; build 2; lift; "
      "head -1 cache/*/table.tbl | cmp -s - first; echo $?; "
      "build 3; ENCFUZZ_PLANTED='0 0 refuse' lift; echo $?; ls -A cache | grep -vx programs");
  EXPECT_EQ(ran.out, "1\n2\n") << ran.err;
}

TEST(Output, NeverReplacesOrReadsAnotherProgramsFile) {
  for (const char* name : {"index.html", "summary.md", "junit.xml", "report.sarif", "report.json",
                           "bpf/report.html", "bpf/report.json"}) {
    for (const char* command : {"check bpf --only JMP -j1 --oracle llvm", "report ../run"}) {
      const Ran ran = run(fmt::format(
          "encfuzz check bpf --only JMP -j1 --oracle llvm -o run >&2; mkdir -p site/bpf; cd site; "
          "echo '{{\"schema\": 1, \"mine\": true}}' | tee ../copy >{0}; encfuzz {1} -o .; echo $?; "
          "cmp {0} ../copy; find . -type f",
          name, command));
      EXPECT_EQ(ran.out, fmt::format("2\n./{}\n", name)) << command;
      EXPECT_THAT(ran.err, HasSubstr(fmt::format("{}: encfuzz did not write this", name)));
    }
  }
}

TEST(Output, PassesOverAnotherProgramsFolder) {
  const Ran ran =
      run("mkdir coverage; echo '{}' >coverage/report.json; "
          "encfuzz check bpf --only JMP -j1 --oracle llvm -o . >&2; grep -c coverage summary.md");
  EXPECT_EQ(ran.out, "0\n") << ran.err;
}

TEST(Output, HasNoPathThatTheUserDidNotTypeAndNamesItsBaselines) {
  const Scratch scratch;
  const Ran ran = run_in(
      scratch,
      "mkdir bare bare/oracles; build=$(realpath $PLANTED/..); cp $build/encfuzz{,-worker} bare; "
      "ln -s $build/{data,corpus} bare; ln -s $build/oracles/llvm.so bare/oracles; "
      "encfuzz table show aarch64 EXTv16i8 >t.tbl; echo 'format = 1' >known.toml; "
      "bare/encfuzz check aarch64 --table t.tbl -o out/a >&2; for i in 0 1; do "
      "encfuzz check aarch64 --table t.tbl --baseline known.toml --shard $i/2 -o out/b >&2; done; "
      "(cd out; encfuzz report b -o c >&2; echo $?); "
      "grep -rlF -e $PWD -e $build -e $(realpath $build/corpus) out");
  EXPECT_EQ(ran.out, "1\n") << ran.err;
  EXPECT_EQ(report_in(scratch, "aarch64", "out/a")["baselines"],
            Json::array({"corpus/aarch64/llvm-22.baseline.toml"}));
  EXPECT_EQ(report_in(scratch, "aarch64", "out/b")["baselines"], Json::array({"known.toml"}));
  EXPECT_THAT(run_in(scratch, "cat out/b/summary.md").out, HasSubstr("baseline: known.toml"));
}

TEST(Output, InOneFormatLeavesNoneOfAnEarlierRunInAnother) {
  const Scratch scratch;
  const Ran ran = run_in(
      scratch,
      "check=\"encfuzz check riscv64 --only MUL --samples 8 -j1 --oracle "
      "$PLANTED/planted-llvm.so\"; "
      "$check -o out >&2; ENCFUZZ_PLANTED='0 0 refuse' $check -o red >&2; "
      "grep -c '<failure' out/junit.xml; encfuzz report red -o out --format html >&2; echo $?");
  ASSERT_EQ(ran.out, "0\n1\n") << ran.err;
  // Each is gone, or else tells of the fault.
  for (const char* name : {"junit.xml", "summary.md", "report.sarif"})
    EXPECT_EQ(
        run_in(scratch, fmt::format("test ! -e out/{0} || grep -q 'LLVM refuses' out/{0}", name))
            .status,
        0)
        << name;
}

TEST(Output, OfARefusedRunLeavesTheSavedFaultsAlone) {
  const std::vector<std::pair<const char*, const char*>> refusals = {
      {"check riscv64 --only NOSUCH", "no row of riscv64 matches"},
      {"check riscv64 --only ADD --baseline none.toml", "none.toml: cannot read it"},
      {"check riscv64 --only ADD --oracle $PLANTED/planted-capstone.so", "nothing was compared"},
      {"sweep riscv64 --range 5:4", "5:4"},
      {"replay riscv64 notes.txt", "no file has a vector"},
      {"fuzz riscv64 --time 1 --baseline none.toml", "none.toml: cannot read it"},
      {"fuzz riscv64 --time 1 --seed-from notes.txt", "no seed for riscv64"}};
  for (const auto& [command, cause] : refusals) {
    if (std::string_view(command).starts_with("fuzz") && !has_program("encfuzz-fuzz-text"))
      continue;
    const Ran ran = run(fmt::format(
        "echo 'no vectors here' >notes.txt; faults=encfuzz-out/riscv64/faults; mkdir -p $faults; "
        "printf '\\xefz1\\0\\4\\0\\x13\\5\\x10\\0' >$faults/decode-0123abcd; "
        "ENCFUZZ_PLANTED='0 0 pass' encfuzz {} -j1 >&2; echo $?; ls $faults",
        command));
    EXPECT_EQ(ran.out, "2\ndecode-0123abcd\n") << command;
    EXPECT_THAT(ran.err, HasSubstr(cause)) << command;
  }
}

class CancelledCampaign : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_program("encfuzz-fuzz-text")) GTEST_SKIP() << "not checked without libFuzzer";
  }

  // It leads a process group of its own, $main.
  const std::string start =
      "setsid encfuzz fuzz riscv64 --time 500 -j1 --oracle llvm >&2 & main=$!; "
      "until ls encfuzz-out/riscv64/work-*/stats | grep -q .; do "
      "kill -0 $main || exit 9; sleep 0.05; done 2>/dev/null; ";
};

TEST_F(CancelledCampaign, KeepsItsReportHoweverManyProcessesAndSignals) {
  for (const char* cancel :
       {"kill -TERM -- -$main", "while kill -TERM -- -$main; do sleep 0.02; done 2>/dev/null",
        "pkill -TERM -s $main"}) {
    const Ran ran = run(start + cancel + "; wait $main; echo $?; ls encfuzz-out/riscv64");
    EXPECT_EQ(ran.out, "0\ncorpus\nfaults\nreport.html\nreport.json\n") << cancel << ran.err;
  }
}

TEST_F(CancelledCampaign, LeavesNothingStaleToTheNextRun) {
  for (const char* next : {"fuzz riscv64 --time 1", "check riscv64 --only ADD"}) {
    const Ran ran = run(fmt::format(
        "{} kill -KILL $main; wait; cd encfuzz-out/riscv64; "
        "printf '\\xefz1\\0\\4\\0\\x13\\5\\x10\\0' >faults/decode-0123abcd; echo mine "
        ">faults/notes; "
        "encfuzz {} -j1 --oracle llvm -o .. >&2; ls . faults corpus/*-encodings/decode-*",
        start, next));
    EXPECT_EQ(ran.out,
              "corpus/riscv64-encodings/decode-0123abcd\n\n.:\ncorpus\nfaults\nreport.html\n"
              "report.json\n\nfaults:\nnotes\n")
        << next << ran.err;
  }
}

}  // namespace
}  // namespace encfuzz
