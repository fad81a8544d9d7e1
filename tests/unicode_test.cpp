#include "conformance/report/escape.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

TEST(Printable, KeepsUtf8AndCutsBetweenCharacters) {
  EXPECT_EQ(printable("Größe 加法 🐛"), "Größe 加法 🐛");
  EXPECT_EQ(printable("加法加法加", 5), "加法加法加");
  EXPECT_EQ(printable("加法加法加法", 5), "加法...");
  EXPECT_EQ(printable("abcde加", 5), "ab...");
  EXPECT_EQ(printable("a\tb\x1b[0m\x7f"), "a b?[0m?");
}

TEST(Printable, ReplacesControlsOverridesAndInvalidBytes) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  for (const char* character : {"\xc2\x9b", "\xe2\x80\xae", "\xe2\x81\xa6", "\xe2\x80\xa8",
                                "\xef\xbf\xbf", "\xff", "\x80", "\xc3"}) {
    EXPECT_EQ(printable(fmt::format("é{}z", character)), "é?z");
    EXPECT_EQ(markup_escaped(fmt::format("é{}<\n", character)), "é?&lt;\n");
  }
  EXPECT_EQ(printable("\xc0\xaf\xed\xa0\x80"), "?????");
}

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
