// Tables that are stored as changes to another, and the literals that only some tables have.
#include "tables/format/derived_table.h"

#include "tables/encoder.h"
#include "tables/format/table_reader.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

constexpr std::string_view kWideRows = R"(encfuzz-table 1
target wide
units 1 little low-first
type r lookup R0..R3
layout L 8 r=1:0
row A a L 000000 ..
row B b L 000001 ..
row C c L 000010 ..
row D d L 000011 ..
row E e L 000100 ..
)";

// A, B and C lose a bit of their register, D stays, E goes and F comes.
constexpr std::string_view kNarrowRows = R"(encfuzz-table 1
target narrow
units 1 little low-first
type r lookup R0 R1
type s lookup R0..R3
layout L 8 r=0
layout M 8 s=1:0
row A a L 000000 1 .
row B b L 000001 1 .
row C c L 000010 1 .
row D d M 000011 ..
row F f M 000101 .. branch
)";

void expect_same_decodes(const Table& expected, const Table& actual) {
  const auto reading = [](const Table& table, uint8_t byte) {
    const Instruction found = Decoder(table).decode(Encoding::of(Word{{byte}}, 1));
    return found.valid()
               ? table.rows[found.row].name + table.registers.name(found.operands[0].number)
               : "invalid";
  };
  for (unsigned byte = 0; byte < 256; ++byte)
    EXPECT_EQ(reading(actual, byte), reading(expected, byte)) << byte;
}

TEST(DerivedTable, NamesOnlyWhatDiffersAndReadsBackWhole) {
  const Scratch scratch;
  scratch.write("wide/table.tbl", kWideRows);
  const Table narrow = must(parse_table({"narrow", kNarrowRows}));
  const std::string text = must(format_derived(narrow, {scratch / "wide", "../wide"}));
  EXPECT_THAT(text, testing::AllOf(HasSubstr("likewise"), HasSubstr("drop E"),
                                   testing::Not(HasSubstr("row B"))));
  const Table read = must(read_table(scratch.write("narrow/table.tbl", text)));
  expect_same_decodes(narrow, read);
  EXPECT_TRUE(row_of(read, "F").has(Flag::branch));
  EXPECT_FALSE(row_of(read, "B").shared);
}

TEST(DerivedTable, ReadsBackWholeWhateverTheChanges) {
  const Scratch scratch;
  scratch.write("wide/table.tbl", kWideRows);
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    std::string rows = std::string(cut(kNarrowRows, "\nrow").first) + "\n";
    for (const char name : {'A', 'B', 'C', 'D', 'E', 'F'})
      if (!random.one_in(6))
        rows += fmt::format("row {} {:c} {}\n", name, name - 'A' + 'a',
                            fmt::format(fmt::runtime(random.pick(std::array{
                                            "L {:06b} 1 .", "L {:06b} 0 .", "M {:06b} .."})),
                                        name - 'A' + (random.one_in(5) ? 8 : 0)));
    const Table changed = must(parse_table({"changed", rows}));
    const std::string text = must(format_derived(changed, {scratch / "wide", "../wide"}));
    SCOPED_TRACE(text);
    expect_same_decodes(changed, must(read_table(scratch.write("narrow/table.tbl", text))));
  }
}

TEST(DerivedTable, RepeatsAnErratumOnTheRowsThatADropLeaves) {
  const Scratch scratch;
  scratch.write("wide/table.tbl", std::string(kWideRows) + "row Z z -\n");
  const Table table = must(read_table(
      scratch.write("own/table.tbl",
                    "encfuzz-table 2\nunits 1 little low-first\nbase ../wide table.tbl\ndrop A\n"),
      scratch.write("own/errata.tbl",
                    "encfuzz-table 2\nerratum A test.\nrow B b L 100001 ..\nlikewise others\n")));
  EXPECT_EQ(row_of(table, "E").forms.at(0).value, hex("90").word);
  EXPECT_TRUE(row_of(table, "Z").inherited);
}

TEST(DerivedTable, KeepsARowThatItWritesAfterDroppingThatOfTheBase) {
  const Scratch scratch;
  scratch.write("wide/table.tbl", kWideRows);
  const Table table =
      must(read_table(scratch.write("own/table.tbl",
                                    "encfuzz-table 2\nunits 1 little low-first\nbase ../wide "
                                    "table.tbl\ndrop A\nrow A anew -\n")));
  EXPECT_EQ(row_of(table, "A").mnemonic, "anew");
}

TEST(DerivedTable, NamesTheFileAndTheLineOfAMistake) {
  const Scratch scratch;
  scratch.write("wide/table.tbl", kWideRows);
  scratch.write("bad/table.tbl", "encfuzz-table 1\nrow\n");
  for (const auto& [lines, message] : std::vector<std::pair<std::string, const char*>>{
           {"base ../wide table.tbl\ndrop Z", "own/table.tbl:4: cannot drop Z"},
           {"base ../wide table.tbl\nlikewise others", "own/table.tbl:4: 'likewise' needs a row"},
           {"base ../none table.tbl", "none/table.tbl: cannot read it"},
           {"base ../bad table.tbl", "bad/table.tbl:2:"},
           {"base . table.tbl", "own/table.tbl:3:"}}) {
    const auto table = read_table(
        scratch.write("own/table.tbl", "encfuzz-table 2\nunits 1 little low-first\n" + lines));
    EXPECT_THAT(table ? "" : table.error().message, HasSubstr(message));
  }
}

TEST(WideLiteral, TakesEightBytesAndStandsForAShortOneToo) {
  const Table table = must(parse_table({"t", R"(encfuzz-table 1
units 1 little low-first
type s lookup 0 1 literal-64 literal
layout L 8 s=1:0 s=3:2
row A a L 0000 ....
)"}));
  const Decoder decoder(table);
  constexpr int64_t wide = 0x0807060504030201;
  const auto read = [&](std::string_view digits) {
    const Instruction found = decoder.decode(hex(digits));
    return found.valid() ? std::vector<int64_t>{found.length, found.operands[0].number,
                                                found.operands[1].number}
                         : std::vector<int64_t>{};
  };
  EXPECT_THAT(read("030102030405060708"), testing::ElementsAre(5, 0x04030201, 0));
  EXPECT_THAT(read("020102030405060708"), testing::ElementsAre(9, wide, 0));
  EXPECT_THAT(read("0b0102030405060708"), testing::ElementsAre(9, wide, wide));
  EXPECT_THAT(read("0201020304050607"), testing::IsEmpty());
  EXPECT_EQ(Encoder(decoder).encode(0, std::array{Value::imm(wide), Value::imm(1)}),
            hex("060102030405060708"));
  EXPECT_EQ(table.max_length(), 9);
}

}  // namespace
}  // namespace encfuzz
