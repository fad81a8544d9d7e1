// Sweeps, checkpoints and shards.
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

TEST(Sweep, TheSixteenBitSpacesHaveNoNewFault) {
  if (!has_capstone_5() || !has_origin_llvm())
    GTEST_SKIP() << "not checked with other oracles than the baselines'";
  for (const char* target : {"thumb", "thumb-m", "riscv32", "riscv64"}) {
    const Ran ran = run(fmt::format("encfuzz sweep {} --range 0:0xffff --all-checks -j1", target));
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_THAT(ran.out, HasSubstr(" 65536 cases"));
  }
}

TEST(Sweep, FindsAFaultOnOneWordAtEitherEndOfItsRange) {
  const Planted planted("ffffffff 12340513 flip 0x100000");
  const auto status = [](const char* range) {
    return run(fmt::format("encfuzz sweep riscv64 -j1 --oracle {} --range {}",
                           planted_plugin("llvm").string(), range))
        .status;
  };
  EXPECT_EQ(status("0x12340513:0x12340520"), 1);
  EXPECT_EQ(status("0x1233f000:0x12340513"), 1);
  EXPECT_EQ(status("0x1233f000:0x12340512"), 0);
}

TEST(Sweep, ACrashOrAnExitCostsExactlyItsWord) {
  const Planted planted("ffffffff 00101013 crash;ffffffff 00103013 exit;ffffffff 00102013 refuse");
  const Scratch scratch;
  const Ran ran =
      run(fmt::format("encfuzz sweep riscv64 -j2 --oracle {} --range 0x100000:0x10ffff -o {}",
                      planted_plugin("llvm").string(), scratch / "out"));
  EXPECT_EQ(ran.status, 1) << ran.err;
  const Json report = report_in(scratch, "riscv64", "out");
  EXPECT_EQ(report["cases"], 0x10000);
  std::map<std::string, uint64_t> faults;
  for (const Json& finding : new_faults(report))
    if (finding["stage"] != "specification")
      faults[finding["kind"]] += finding["count"].get<uint64_t>();
  EXPECT_EQ(faults["crash"], 2);
  EXPECT_GE(faults["validity"], 1);
}

TEST(Sweep, OfRandomInputsFindsALengthAndLeavesOperandsUnchecked) {
  const auto sweep = [](const char* planted_faults, const char* options) {
    const Planted planted(planted_faults);
    return run(fmt::format(
        "encfuzz sweep x86-64 --random 20000 -j1 --no-baseline --oracle llvm --oracle {} {} >&2; "
        "cat encfuzz-out/x86-64/report.json",
        planted_plugin("llvm").string(), options));
  };
  const auto has = [](const Ran& ran, const char* kind, const char* opcode) {
    return std::ranges::any_of(Json::parse(ran.out)["findings"], [&](const Json& finding) {
      return finding["kind"] == kind && std::ranges::count(finding["opcodes"], Json(opcode)) > 0;
    });
  };
  // 04 and 0c are add and or, with a byte.
  const char* faults = "ff 04 length 1;ff 0c flip 0x100";
  const Ran lengths = sweep(faults, "--lengths-only");
  EXPECT_TRUE(has(lengths, "length", "ADD8i8"));
  EXPECT_FALSE(has(lengths, "decode", "OR8i8"));
  EXPECT_THAT(lengths.err, HasSubstr(" 20000 cases"));
  EXPECT_THAT(lengths.err, HasSubstr("not checked with --lengths-only: decode"));
  EXPECT_TRUE(has(sweep(faults, ""), "decode", "OR8i8"));
}

TEST(Sweep, RefusesWhatItCannotSweep) {
  const std::vector<std::pair<const char*, const char*>> refusals = {
      {"gfx900", "--random"},
      {"arm --range 5:4", "5:4"},
      {"arm --range 0:0x100000000", "0:0x100000000"},
      {"arm --pattern 01", "pattern"},
      {"arm --shard 2/2", "2/2"},
      {"nvptx --random 5", "nvptx"},
      {"arm --random 0", "--random"},
      {"arm --lengths-only --all-checks", "excludes"}};
  for (const auto& [arguments, cause] : refusals) {
    const Ran ran = run(fmt::format("encfuzz sweep {}", arguments));
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(cause)) << arguments;
  }
}

TEST(Sweep, ResumesAfterAKillWithNothingLostOrCountedTwice) {
  const Ran ran =
      run("sweep='encfuzz sweep aarch64 --range 0x11000000:0x113fffff -j1'; $sweep -o whole >&2; "
          "$sweep -o parts >&2 & until ls parts/*/*.checkpoint; do kill -0 $! || exit 9; sleep "
          "0.02; done >/dev/null 2>&1; "
          "kill -KILL $!; wait; $sweep -o parts >&2; cmp {whole,parts}/aarch64/report.json && ls "
          "parts/aarch64");
  EXPECT_EQ(ran.out, "report.html\nreport.json\n") << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("resuming after"));
}

TEST(Shards, MergeIntoExactlyTheReportOfOneRun) {
  for (const char* command :
       {"check mips32 --samples 8 --no-baseline", "sweep thumb --range 0:0xffff --no-baseline",
        "sweep mips32 --random 30000 --lengths-only --seed 7 --no-baseline"}) {
    const Ran ran =
        run(fmt::format("exec >&2; encfuzz {0} -o whole -j1; for i in 0 1 2; do encfuzz {0} "
                        "--shard $i/3 -o s$((i / 2)) -j1; done; "
                        "encfuzz report s1 s0 -o merged -j1; diff -r whole merged",
                        command));
    EXPECT_EQ(ran.status, 0) << command << ran.err.substr(0, 4000);
  }
}

TEST(Shards, AMissingRepeatedOrMismatchedOneIsNamed) {
  const Scratch scratch;
  run_in(scratch,
         "shard() { encfuzz check riscv64 --only 'A*' --samples 1 -j1 \"$@\"; }; "
         "shard --shard 0/2 -o a; shard --shard 0/2 -o again; shard --shard 1/2 --seed 2 -o other");
  for (const auto& [runs, message] :
       {std::pair{"a", "missing shard 1/2"},
        {"a again", "shard 0/2 of riscv64 is repeated"},
        {"a other", "other/riscv64/shard-1-of-2.json: a mismatched shard: it has seed 2"}}) {
    const Ran ran = run_in(
        scratch, fmt::format("encfuzz report {} -o out; status=$?; ls out; exit $status", runs));
    EXPECT_EQ(ran.status, 2);
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

TEST(Slurm, AJobArrayGivesTheReportOfOneRun) {
  if (run("PATH=$PATH:/usr/sbin; command -v slurmctld && command -v slurmd && command -v sbatch")
          .status != 0)
    GTEST_SKIP() << "not checked without Slurm";
  if (run("ls /sys/fs/cgroup | grep -q .").status != 0)
    GTEST_SKIP() << "not checked without cgroups, which slurmd needs";
  const Ran ran = run(fmt::format(
      "sweep='sweep riscv64 --range 0:0xffff'; PATH=$PATH:/usr/sbin ENCFUZZ=encfuzz {} {} 3 out "
      "$sweep --jobs 2; "
      "encfuzz $sweep -o whole -j1; cat out/*.log >&2; cmp {{whole,out}}/riscv64/report.json",
      source_path("tests/one-node-slurm").string(), source_path("ci/slurm").string()));
  EXPECT_EQ(ran.status, 0) << ran.err;
}

// What ci/slurm has encfuzz do, called by a link, under an sbatch that runs a job's first task at
// once. As Slurm's does, it sets SLURM_CPUS_PER_TASK only if the job asks for cores.
Ran submit_to_mock_slurm(const std::string& arguments, const std::string& settings = "") {
  const Scratch scratch;
  scratch.write("sbatch", R"(#!/bin/bash
unset SLURM_CPUS_PER_TASK
while [[ $1 == --* ]]; do
  [[ $1 != --cpus-per-task=* ]] || export SLURM_CPUS_PER_TASK=${1#*=}
  shift
done
SLURM_ARRAY_TASK_ID=0 SLURM_CPUS_ON_NODE=${SLURM_CPUS_PER_TASK:-1} sh -s -- "${@:2}" >>calls
echo 1
)");
  scratch.write("mock", "#!/bin/sh\necho \"$@\"\n");
  return run_in(scratch, fmt::format("chmod +x sbatch mock; ln -s {} link; {} PATH=$PWD:$PATH "
                                     "ENCFUZZ=mock ./link 2 out {} >&2 && "
                                     "sed \"s|$(pwd -P)/||g\" calls",
                                     source_path("ci/slurm").string(), settings, arguments));
}

TEST(Slurm, EachJobAsksForTheCoresThatItUses) {
  const std::string with_eight =
      "sweep arm --shard 0/2 --jobs 8 --out out/shards/0\n"
      "report out/shards/* --out out --jobs 8\n";
  for (const char* arguments :
       {"sweep arm --jobs 8", "sweep --jobs=8 arm", "sweep -j 8 arm", "sweep arm -j8"})
    EXPECT_EQ(submit_to_mock_slurm(arguments).out, with_eight) << arguments;
  EXPECT_EQ(submit_to_mock_slurm("sweep arm", "ENCFUZZ_SBATCH=--cpus-per-task=8").out, with_eight);
  EXPECT_EQ(submit_to_mock_slurm("sweep arm -j8", "ENCFUZZ_SBATCH=--cpus-per-task=2").out,
            with_eight);
  EXPECT_THAT(submit_to_mock_slurm("sweep arm").out, HasSubstr("--shard 0/2 --jobs 1 "));
  for (const char* arguments : {"sweep arm --jobs", "sweep arm --jobs many", "sweep arm -j0"})
    EXPECT_EQ(submit_to_mock_slurm(arguments).status, 2) << arguments;
}

TEST(Slurm, TheMergeGetsTheShardsOraclesAndOlderBuild) {
  EXPECT_THAT(submit_to_mock_slurm("check arm --oracle ./now.so --since ./then.so").out,
              testing::EndsWith("--jobs 1 --oracle=./now.so --since=./then.so\n"));
}

}  // namespace
}  // namespace encfuzz
