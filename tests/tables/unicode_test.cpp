// Text outside ASCII, through other programs and the reports.
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

TEST(Printable, OfRandomBytesIsUtf8ToIconv) {
  Random random(15);
  std::string all;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    while (!random.one_in(12))
      text += random.one_in(2) ? std::string(1, static_cast<char>(random.next()))
                               : random.pick(std::array{"é", "加", "🐛", "a"});
    const std::string safe = printable(text, random.below(16));
    EXPECT_EQ(printable(safe), safe);
    all += safe + "\n";
  }
  const Scratch scratch;
  EXPECT_EQ(run("iconv -f UTF-8 -t UTF-16 " + scratch.write("all", all)).status, 0);
}

TEST(Reports, ShowNamesOutsideAscii) {
  const Scratch scratch;
  scratch.write("größe.csv", "name,mnemonic,width,mask,value\n加法,größe,32,0xfe00707f,0x33\n");
  const Ran ran = run_in(scratch,
                         "encfuzz check riscv64 --table größe.csv --oracle llvm -o out; "
                         "encfuzz report out -o pages --format html --format markdown "
                         "--format junit --format sarif >/dev/null");
  ASSERT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, testing::AllOf(HasSubstr("加法"), HasSubstr("größe.csv")));
  for (const char* file : {"riscv64/report.html", "summary.md", "junit.xml", "report.sarif"}) {
    const std::string text = must(read_file(scratch.path / "pages" / file));
    EXPECT_THAT(text, HasSubstr("加法")) << file;
    EXPECT_THAT(text, HasSubstr("größe")) << file;
    EXPECT_TRUE(is_utf8(text)) << file;
  }
}

}  // namespace
}  // namespace encfuzz
