#include "conformance/report/escape.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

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

}  // namespace
}  // namespace encfuzz
