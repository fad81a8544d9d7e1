#include "conformance/compare/lint.h"
#include "conformance/triage/shape.h"
#include "tables/format/table_reader.h"
#include "tables/hex.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kHead =
    "encfuzz-table 1\nunits 1 little low-first\ntype r lookup R0..R3\nlayout L 8 a:r=1:0 b:r=3:2\n";

Result<Table> parse(std::string_view lines) {
  return parse_table({"t.tbl", std::string(kHead).append(lines)});
}

TEST(TableText, NamesTheLineAndCauseOfEachMistake) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"row A a L 000. ....", "A leaves bit 4 unassigned"},
      {"row A a L 0000 ...-", "A ignores bit 0, which layout L uses"},
      {"row A a L 000 ....", "A has a pattern of 7 bits, but layout L has 8"},
      {"row A a L 0{x} ....", "'0{x}' has a bad count"},
      {"row A a M 0000 ....", "unknown layout 'M'"},
      {"row A a L 0000 .... shiny", "A has the unknown attribute 'shiny'"},
      {"row A a L 0000 .... operands=S", "unknown operands 'S'"},
      {"row A", "A needs a mnemonic and a layout"},
      {"also L 0000 ....", "'also' needs a row before it"},
      {"type t lookup R0..R2", "t has 3 entries"},
      {"type t lookup R0..Q3", "cannot count from R0 to Q3"},
      {"type t lookup ! !", "t excludes every value"},
      {"type t lookup 0..99999999", "cannot count from 0"},
      {"type t weights 2 6", "the weights of t need different lowest set bits"},
      {"type t signed", "give the width"},
      {"type t float 8", "unknown kind of type 'float'"},
      {"type r unsigned 2", "type r is defined twice"},
      {"set s 3 1", "'1' is out of order"},
      {"layout M 8 r=2:0", "field r=2:0 has 3 bits, but its type takes 2"},
      {"layout M 8 r=8:7", "bits 8:7 do not lie within 7:0"},
      {"layout M 8 r=1,1", "1,1 names a bit twice"},
      {"layout M 8 q=1:0", "unknown type 'q'"},
      {"layout M 7", "layout M needs its size first"},
      {"layout M 8 a:r=1:0 if a!=c", "no field is named 'c'"},
      {"operands S reg:GPR", "unknown class 'GPR'"},
      {"units 2 little low-first", "units must come before the first layout"},
      {"erratum It is wrong.", "an erratum needs a row after it"},
      {"registers X0,X1", "'X0,X1' is not one register"},
      {"registers X0-X31", "'X0-X31' is not one register"},
      {"registers X0 .. X31", "'' is neither"},
      {"registers X0..X3 X2", "X2 already has a number"},
      {"registers R0..R3", "R0 already has a number"},
      {"parts R0..R1 R2", "'R0..R1' is not one register"},
      {"class R0..R3", "a class needs a name"},
      {"operands S reg*3", "'reg*3' is not one operand"},
      {"type t lookup R0/2 R1", "'R0/2' has a step but no range"},
      {"type t signed 4 scale=2 scale=4", "scale= is given twice"},
      {"row A a L 0000 .... uses=R0 uses=R1", "uses= is given twice"},
      {"layout M 8 a:r=1:0 if a!=4", "a!=4 excludes nothing"},
      {"layout M 8 a:r=1:0 a:r=3:2 if a!=1", "two fields are named 'a'"},
      {"row Gr\xf6\xdf a L 0000 ....", "the line is not UTF-8"},
      {"widget A", "unknown statement 'widget'"},
  };
  for (const auto& [line, cause] : mistakes) {
    const auto table = parse(line);
    ASSERT_FALSE(table) << line;
    EXPECT_THAT(table.error().message, HasSubstr(std::string("t.tbl:5: ") + cause));
  }
}

TEST(TableText, NumbersEachRegisterOfARange) {
  const Table table = must(
      parse_table({"t", "encfuzz-table 1\nregisters X0..X31 $pc D0..D4/2\nclass C @32 @33 @36"}));
  std::vector<std::string> names;
  for (const RegisterId id : table.classes[0].members) names.push_back(table.registers.name(id));
  EXPECT_THAT(names, ElementsAre("X31", "$pc", "D4"));
}

TEST(TableText, RefusesOtherFilesAndLaterFormats) {
  EXPECT_THAT(parse_table({"t", "hello\n"}).error().message, HasSubstr("t:1: not a table"));
  EXPECT_THAT(parse_table({"t", ""}).error().message, HasSubstr("empty"));
  EXPECT_THAT(parse_table({"t", "encfuzz-table 3"}).error().message, HasSubstr("format 3"));
}

TEST(TableText, OnlyAnErratumMayReplaceARow) {
  const std::string table = std::string(kHead) + "row A a L 0000 ....\n";
  EXPECT_THAT(
      parse_table({"t", table}, {"e", "encfuzz-table 1\nrow A a L 1111 ...."}).error().message,
      HasSubstr("e:2: A is also on line 5"));
  const Table corrected = must(parse_table(
      {"t", table},
      {"e", "encfuzz-table 1\r\nerratum The manual has ones.\r\nrow A a L 1111 ....\r\n"}));
  EXPECT_EQ(corrected.rows[0].erratum, "The manual has ones.");
  EXPECT_TRUE(Decoder(corrected).decode(hex("f0")).valid());
  EXPECT_FALSE(Decoder(corrected).decode(hex("00")).valid());
}

TEST(Lint, FindsAnOverlapUnlessItIsDeclaredOrGuarded) {
  const std::vector<Difference> overlaps =
      lint(must(parse("row A a L 0000 ....\nrow B b L 0000 11..")));
  ASSERT_EQ(overlaps.size(), 2) << "one for each row";
  EXPECT_THAT((std::set{overlaps[0].opcode, overlaps[1].opcode}), ElementsAre("A", "B"));
  EXPECT_EQ(to_hex(overlaps[0].input.bytes), "0c");
  EXPECT_TRUE(lint(must(parse("row A a L 0000 .... fallback\nrow B b L 0000 11.."))).empty());
  EXPECT_TRUE(lint(must(parse("layout M 8 a:r=1:0 b:r=3:2 if b!=3\n"
                              "row A a M 0000 ....\nrow B b L 0000 11..")))
                  .empty());
}

TEST(Lint, FindsEmptyFormsAndContradictoryDescriptors) {
  const auto differences =
      lint(must(parse("layout M 8 a:r=1:0 b:r=3:2 if a!=b\nrow A a M 0000 0101\n"
                      "operands S defs=2 reg:tied=0\nrow B b - operands=S")));
  std::vector<std::string> shapes;
  shapes.reserve(differences.size());
  for (const Difference& difference : differences) shapes.push_back(shape_of(difference, {}));
  EXPECT_THAT(shapes, ElementsAre(HasSubstr("without any encoding"), HasSubstr("more results"),
                                  HasSubstr("not tied to an earlier")));
}

}  // namespace
}  // namespace encfuzz
