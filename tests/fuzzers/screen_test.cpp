#include "fuzzers/screen.h"

#include <fstream>

#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

// `addi x(rd), x1, immediate`.
Case addi(uint64_t rd, uint64_t immediate) {
  return {.input = {.bytes = Encoding::of(Word{{0x8013 | (rd << 7) | (immediate << 20)}}, 4)}};
}

TEST(Screen, PicksEachRowAndEachValueOfAFieldButFewRepeats) {
  const auto target = must(Target::load(installation(), "riscv64"));
  Screen screen(*target);
  for (RowId row = 0; row < target->table.rows.size(); ++row)
    EXPECT_TRUE(screen.picks({.input = {.bytes = target->plain_encoding(row)}})) << row;
  Random random(1);
  std::set<uint64_t> registers;
  size_t picked = 0;
  // Without a preference for what is new, the 1 in 32 cases of another register would be too few.
  for (int trial = 0; trial < 20000; ++trial) {
    const uint64_t rd = random.one_in(32) ? random.below(32) : 5;
    if (!screen.picks(addi(rd, 7))) continue;
    ++picked;
    registers.insert(rd);
  }
  EXPECT_GE(registers.size(), 31);
  EXPECT_THAT(picked, testing::AllOf(testing::Gt(500), testing::Lt(700)));
  EXPECT_TRUE(screen.picks({.input = {.text = "addi x5, x1, 7"}}));
}

TEST(Campaign, DropsOnlyLibfuzzersNeedlessFilesAndMissesNoFaultInALargeCorpus) {
  const Scratch scratch;
  const std::filesystem::path folder = scratch / "corpus/riscv64-encodings";
  must(make_folder(folder));
  const auto write = [&](const std::string& name, const Case& each) {
    std::ofstream(folder / name)
        .write(reinterpret_cast<const char*>(each.input.bytes.word.bytes()), 4);
  };
  for (uint64_t file = 0; file < 3000; ++file) write(fmt::format("{:040x}", file), addi(5, file));
  write("mine", addi(5, 1));
  write("mine-too", addi(5, 1));
  plant_build(scratch, "fork", "llvm",
              fmt::format("ffffffff {:x} refuse", addi(5, 2999).input.bytes.word.limbs[0]));
  const Ran ran =
      run_in(scratch, "encfuzz fuzz riscv64 --oracle ./fork.so --corpus corpus --time 1 -j1");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, testing::HasSubstr("9382"));
  const auto is_kept = [&](uint64_t file) { return exists(folder / fmt::format("{:040x}", file)); };
  EXPECT_TRUE(is_kept(2999));
  EXPECT_FALSE(is_kept(2998));
  EXPECT_TRUE(exists(folder / "mine-too"));
}

}  // namespace
}  // namespace encfuzz
