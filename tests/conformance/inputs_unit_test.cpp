// How a sweep numbers its words, and how an input is saved.
#include "conformance/run/saved_input.h"
#include "conformance/run/sweep_run.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

TEST(Words, AreNumberedAsTheManualsPrintThem) {
  EXPECT_EQ(bytes_of_word(0xd503201f, {4}), hex("1f2003d5"));
  EXPECT_EQ(bytes_of_word(0x0c000004, {4, true, true}), hex("0c000004"));
  EXPECT_EQ(bytes_of_word(0xf3ef8010, {2, false, true}), hex("eff31080"));
  EXPECT_EQ(bytes_of_word(0x4770, {2, false, true}), hex("70470000"));
  const WordSet words = must(WordSet::of_pattern("1.00 0000 0000 00.1"));
  ASSERT_EQ(words.size(), 4);
  EXPECT_THAT((std::array{words.at(0), words.at(1), words.at(2), words.at(3)}),
              testing::ElementsAre(0x8001, 0x8003, 0xc001, 0xc003));
}

TEST(SavedInput, Format1ReadsTheSameInEveryRelease) {
  using namespace std::string_view_literals;
  const auto records = parse_records("\xefz1\0\2\0\x70\x47\1\7\0BEQ X10\2\3\0nop\2\x09\0cut"sv);
  ASSERT_EQ(records.size(), 3);
  EXPECT_EQ(encoding_of(records[0]), hex("7047"));
  EXPECT_EQ(records[1].type, Record::Type::operands);
  EXPECT_EQ(records[1].payload, "BEQ X10");
  EXPECT_EQ(records[2].type, Record::Type::text);
}

}  // namespace
}  // namespace encfuzz
