// The plugin in examples/, built as a user would build it.
#include "oracle/command.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

// Builds the example in a scratch folder, against the installed header alone.
Ran check_example(const std::string& flags) {
  return run(fmt::format(
      "cmake --install {} --prefix prefix --component plugin-header >/dev/null && cp {} . && "
      "$(command -v clang-22 || echo cc) -std=c99 -Wall -Wextra -Werror -shared -fPIC "
      "-Iprefix/include {} "
      "branch_decoder.c -o branches.so || exit 9; "
      "encfuzz check riscv64 --only 'B*' --samples 32 --oracle llvm --oracle ./branches.so",
      shell_quoted(installation().plugins.parent_path().string()),
      shell_quoted(source_path("examples/branch_decoder.c").string()), flags));
}

TEST(ExamplePlugin, IsSound) {
  const Ran ran = check_example("");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("branches 1.0"));
}

TEST(ExamplePlugin, ShowsItsPlantedFault) {
  const Ran ran = check_example("-DPLANT_FAULT");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, testing::ContainsRegex("branches prints `-?[0-9]+` for `-?[0-9]+` in `b"));
}

}  // namespace
}  // namespace encfuzz
