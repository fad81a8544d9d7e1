// Lifting a table from LLVM.
#include "tests/support.h"

namespace encfuzz {
namespace {

TEST(Lift, IsTheSameOnAnyNumberOfJobsAndGivesTheCommittedTable) {
  const Scratch scratch;
  const Ran ran =
      run_in(scratch,
             "encfuzz table lift thumb-m -j1 -o one --omitted left && "
             "encfuzz table lift thumb-m -j2 -o two && cmp one two && grep -c . left && "
             "grep '^origin' one");
  ASSERT_EQ(ran.status, 0) << ran.out << ran.err;
  if (!has_origin_llvm()) GTEST_SKIP() << "the table is from another LLVM";
  EXPECT_EQ(
      run_in(scratch, fmt::format("cmp one {}/thumb-m/table.tbl", installation().data.string()))
          .status,
      0);
}

}  // namespace
}  // namespace encfuzz
