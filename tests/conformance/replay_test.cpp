// Vectors through the table and the oracles, for `replay` and as seeds.
#include "conformance/run/replay_run.h"
#include "conformance/run/saved_input.h"
#include "conformance/run/vectors/instructions.h"
#include "conformance/run/vectors/seeds.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tests/conformance/vector_files.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Vectors, GoOnAfterBytesThatNothingDecodes) {
  Bench bench("aarch64", {.oracles = {"llvm"}});
  const VectorFile file{.vectors = {{.bytes = digit_pairs("ffffffff1f2003d5")}}};
  EXPECT_EQ(instructions_of(file, Checker(bench).observer).size(), 2);
}

std::string arm_object() {
  const Ran ran = run(
      "printf '.arm\\nbx lr\\n.word 0x12345678\\n.thumb\\nbx lr\\nnop.w\\n.data\\n.word 1\\n' | "
      "llvm-mc-22 -triple armv7-linux-gnueabi -filetype=obj");
  return ran.out;
}

TEST(Vectors, OfAnObjectFileAreTheTargetsCodeAlone) {
  const std::string object = arm_object();
  EXPECT_THAT(vectors_in("arm", object), ElementsAre("1eff2fe1"));
  EXPECT_THAT(vectors_in("thumb", object), ElementsAre("7047aff30080"));
  EXPECT_THAT(vectors_in("aarch64", object), ElementsAre(HasSubstr("ELF machine 40")));
  for (size_t size = 4; size < object.size(); size += 7)
    EXPECT_THAT(vectors_in("arm", object.substr(0, size)), ElementsAre(HasSubstr("cut short")));
}

TEST(Seeds, HoldEachInstructionOfTheFiles) {
  const Scratch scratch;
  const std::filesystem::path object = scratch.write("a.o", arm_object());
  Bench thumb("thumb", {.oracles = {"llvm"}});
  must(write_seeds({&object, 1}, Checker(thumb).observer, scratch / "corpus"));
  std::vector<std::string> seeds;
  for (const Record& record : parse_records(must(read_file(files_in(scratch / "corpus").at(0)))))
    seeds.push_back(to_hex(encoding_of(record)));
  EXPECT_THAT(seeds, ElementsAre("7047", "aff30080"));
  Bench riscv("riscv64", {.oracles = {"llvm"}});
  EXPECT_THAT(write_seeds({&object, 1}, Checker(riscv).observer, scratch / "none").error().message,
              HasSubstr("no seed for riscv64"));
}

TEST(Replay, ReportsFaultsExpectationsAndUntouchedInstructions) {
  const Scratch scratch;
  scratch.write("in/a.s.cs",
                "# CS_ARCH_RISCV, CS_MODE_RISCV64, None\n0x33,0x85,0xc5,0x00 = add x10, x11, x12\n"
                "0x33,0x85,0xc5,0x40 = xor a0, a1, a2\n0x0b,0x00,0x00,0x00 = custom\n");
  scratch.write("in/b.s.cs", "# CS_ARCH_ARM64, 0, None\n0x1f,0x20,0x03,0xd5 = nop\n");
  const std::string command =
      fmt::format("encfuzz replay riscv64 {} --out {}", scratch / "in", scratch / "out");
  EXPECT_EQ(run(command + " --oracle llvm").status, 0);
  const Json report = report_in(scratch, "riscv64", "out");
  EXPECT_EQ(report["replay"]["decoded"], (Json{{"table", 2}, {"llvm", 2}}));
  EXPECT_EQ(report["replay"]["files"][1]["reason"], "it is for CS_ARCH_AARCH64");
  const auto untouched = report["replay"]["untouched"].get<std::vector<std::string>>();
  EXPECT_THAT(untouched,
              testing::AllOf(testing::Contains("XOR"), testing::Not(testing::Contains("SUB"))));
  ASSERT_EQ(report["findings"].size(), 2);
  EXPECT_THAT(dump(report["findings"]), HasSubstr("a.s.cs:3 has `xor a0, a1, a2`"));

  const Planted planted("ffffffff 00c58533 refuse");
  EXPECT_EQ(run(command + " --oracle " + planted_plugin("llvm").string()).status, 1);
  EXPECT_EQ(run("encfuzz replay riscv64 none.s").status, 2);
}

class Suites : public testing::TestWithParam<std::string> {};

TEST_P(Suites, ReplayWithTheTableDecodingWhatLlvmDoes) {
  const std::filesystem::path folder = source_path("../shared/vectors");
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "not checked without " << folder;
  Bench bench(GetParam(), {.oracles = {"llvm"}});
  const std::vector<VectorFile> files = must(read_path(GetParam(), folder));
  const Replay replay = must(run_replay(bench, files));
  EXPECT_GT(replay.total.by_oracle[0], 300);
  EXPECT_GE(replay.total.by_both[0] * 1000, replay.total.by_oracle[0] * 999);
}

INSTANTIATE_TEST_SUITE_P(Each, Suites,
                         testing::Values("aarch64", "arm", "thumb", "thumb-m", "riscv32", "riscv64",
                                         "gfx803", "gfx900", "gfx1010", "gfx1100"),
                         test_name);

}  // namespace
}  // namespace encfuzz
