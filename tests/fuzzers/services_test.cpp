// What OSS-Fuzz, ClusterFuzzLite and GitHub run. The command lines are those of the scripts in
// OSS-Fuzz's infra/base-images/base-runner, and of ClusterFuzz's engine for libFuzzer.
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

// A folder as the services get it, moved after the build as they move it.
class Service : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_capstone_5() || !has_origin_llvm())
      GTEST_SKIP() << "not checked with other oracles than the baselines'";
    const Ran packed = run_in(
        scratch,
        fmt::format("SANITIZER=address {} {} built riscv64 && mv built out && mkdir seeds && "
                    "unzip -q -o -d seeds/ out/*encodings__riscv64_seed_corpus.zip",
                    source_path("ci/oss-fuzz-pack").string(),
                    installation().plugins.parent_path().string()));
    ASSERT_EQ(packed.status, 0) << packed.err;
  }

  // They start it in its folder, and $top is the one above.
  Ran start(const std::string& arguments, const std::string& kind = "encodings") const {
    return run_in(scratch, fmt::format("top=$PWD; cd out; $top/out/encfuzz-fuzz-{}__riscv64 {}",
                                       kind, arguments));
  }

  // The script run_fuzzer, which bad_build_check and reproduce call too.
  Ran run_fuzzer(const std::string& arguments, const std::string& kind = "encodings") const {
    return start("-- -rss_limit_mb=2560 -timeout=25 " + arguments, kind);
  }

  Scratch scratch;
};

TEST_F(Service, EveryTargetPassesTheRunsOfBadBuildCheck) {
  // They take any program with this name in it for a fuzz target.
  EXPECT_EQ(run_in(scratch, "cd out; grep -ls LLVMFuzzerTestOneInput *").out,
            "encfuzz-fuzz-encodings__riscv64\n"
            "encfuzz-fuzz-operands__riscv64\nencfuzz-fuzz-text__riscv64\n");
  for (const char* kind : {"encodings", "operands", "text"}) {
    const Ran engine = start("-- -seed=1337 -runs=4", kind);
    EXPECT_EQ(engine.status, 0) << engine.err;
    EXPECT_THAT(engine.err, testing::Not(HasSubstr("no interesting inputs were found")));
    EXPECT_THAT(run_fuzzer("-seed=1337 -runs=4", kind).err, HasSubstr("Done 4 runs"));
  }
}

TEST_F(Service, RunFuzzerAndClusterFuzzFuzzFromTheSeeds) {
  // They set no limit on the runs.
  for (const Ran& ran :
       {run_fuzzer("-seed=1 -runs=100 $top/seeds"),
        start("-timeout=25 -rss_limit_mb=2560 -len_control=0 -seed=1337 -artifact_prefix=$top/ "
              "-max_total_time=1 -print_final_stats=1 -runs=100 $top/seeds")}) {
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.err, HasSubstr("seed corpus: files: "));
  }
}

TEST_F(Service, ReproduceFailsOnAFaultOnlyIfItIsNew) {
  // add a0, a1, a2
  scratch.write("testcase", {"\x33\x85\xc5\x00", 4});
  const Ran sound = run_fuzzer("-runs=100 $top/testcase");
  EXPECT_EQ(sound.status, 0) << sound.err;
  EXPECT_THAT(sound.err, HasSubstr("Executed "));

  ASSERT_EQ(run_in(scratch, "cp $PLANTED/planted-llvm.so out/oracles/llvm.so").status, 0);
  const Planted planted("0 0 refuse");
  const Ran faulty =
      run_in(scratch,
             "ENCFUZZ_INNER=$PLANTED/../oracles out/encfuzz-fuzz-encodings__riscv64 -- "
             "-rss_limit_mb=2560 -timeout=25 -runs=100 testcase");
  EXPECT_NE(faulty.status, 0);
  EXPECT_THAT(faulty.err, HasSubstr("a new fault on riscv64"));
  EXPECT_THAT(faulty.err, HasSubstr("ERROR: libFuzzer: deadly signal"));
}

// A merge starts the program again with the same arguments.
TEST_F(Service, AMergeKeepsSomeOfTheCorpus) {
  // For coverage, for pruning, and by hand through run_fuzzer.
  for (const char* flags :
       {"-merge=1 -timeout=100", "-merge=1 -artifact_prefix=$top/ -merge_control_file=$top/control",
        "-- -rss_limit_mb=2560 -timeout=25 -merge=1"}) {
    ASSERT_EQ(run_in(scratch, "rm -rf merged; mkdir merged").status, 0);
    const Ran ran = start(fmt::format("{} $top/merged $top/seeds", flags));
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_FALSE(std::filesystem::is_empty(scratch.path / "merged")) << ran.err;
  }
}

TEST(OssFuzz, ABareDoubleDashHidesNoOption) {
  const Ran ran = run("encfuzz-fuzz-encodings -- --target=riscv64 --nonsense -runs=0");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("unknown option --nonsense"));
}

TEST(OssFuzz, TheirFlagsCompileAPluginWithoutRtti) {
  const Scratch scratch;
  scratch.write("probe.cpp", "#include <expected>\nstd::expected<int, int> probe;\n");
  // In place of CMake: compiles with the flags that it is given, and ends the script.
  scratch.write("cmake", R"(#!/bin/bash
for each; do
  [[ $each != -DCMAKE_CXX_FLAGS=* ]] || "$CXX" ${each#*=} -std=c++23 -fno-rtti -fsyntax-only "$WORK/probe.cpp"
done && echo compiled
exit 9
)");
  const Ran ran =
      run_in(scratch, fmt::format("chmod +x cmake; PATH=$PWD:$PATH WORK=$PWD OUT=out CXX={} "
                                  "CXXFLAGS='-fsanitize=null,vptr -stdlib=libc++' {}",
                                  ENCFUZZ_CXX_COMPILER, source_path("ci/oss-fuzz-build").string()));
  EXPECT_EQ(ran.out, "compiled\n");
  EXPECT_THAT(ran.err, testing::Not(HasSubstr("error")));
}

TEST(OssFuzz, ItsProjectClonesTheSourceAndNamesTheImagesSystem) {
  const Ran ran = run(fmt::format(
      "{} p https://example.org/encfuzz me@example.org && test -x p/build.sh && "
      "grep -m1 ^FROM p/Dockerfile | cut -d : -f 2 && grep -e clone -e build.sh p/Dockerfile && "
      "grep -e ^main_repo -e ^base_os p/project.yaml",
      source_path("ci/oss-fuzz-project").string()));
  EXPECT_EQ(ran.out,
            "ubuntu-24-04\nRUN git clone --depth 1 https://example.org/encfuzz $SRC/encfuzz\n"
            "COPY build.sh $SRC/\nmain_repo: \"https://example.org/encfuzz\"\n"
            "base_os_version: ubuntu-24-04\n")
      << ran.err;
}

TEST(CiFuzz, FailsIfItCannotListTheTargets) {
  EXPECT_NE(run(fmt::format("ENCFUZZ=false {} 1", source_path("ci/fuzz").string())).status, 0);
}

// The action's last command, with this build in place of the cached one.
class GitHubAction : public testing::Test {
 protected:
  Ran gate(const std::string& faults, const std::string& inputs = "") const {
    plant_build(scratch, "then", "llvm", "");
    plant_build(scratch, "now", "llvm", faults);
    return run_in(scratch,
                  fmt::format("ln -sfn $PLANTED/.. encfuzz; : >summary; RUNNER_TEMP=$PWD "
                              "GITHUB_STEP_SUMMARY=summary GATE_BASE=./then.so GATE_NEW=./now.so "
                              "GATE_TARGETS=$'riscv32\\nriscv64' GATE_OPTIONS='--only ADD -j1' "
                              "{} {} gate",
                              inputs, source_path("ci/action").string()));
  }

  Scratch scratch;
};

TEST_F(GitHubAction, PassesAnUnchangedBuildAndSummarisesARegression) {
  const Ran same = gate("", "GATE_BUILD='touch built'");
  EXPECT_EQ(same.status, 0) << same.out << same.err;
  EXPECT_TRUE(std::filesystem::exists(scratch / "built"));
  const Ran worse = gate("fe00707f 33 flip 0x100000");
  EXPECT_EQ(worse.status, 1) << worse.out << worse.err;
  EXPECT_THAT(must(read_file(scratch / "summary")),
              testing::AllOf(HasSubstr("new fault"), HasSubstr("## encfuzz diff"),
                             HasSubstr("riscv32"), HasSubstr("riscv64")));
}

TEST_F(GitHubAction, FailsOnABadInputAndRunsNoneButTheBuild) {
  EXPECT_EQ(gate("", "GATE_NEW=").status, 2);
  EXPECT_EQ(gate("", "GATE_BUILD='false; true'").status, 3);
  EXPECT_EQ(gate("", "GATE_TARGETS='$(touch ran)'").status, 2);
  EXPECT_FALSE(std::filesystem::exists(scratch / "ran"));
}

}  // namespace
}  // namespace encfuzz
