#include "conformance/compare/siblings.h"

#include "tables/format/table_reader.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// As `ROW relation property register`, for all rows.
std::vector<std::string> oddities_in(const std::string& rows, Profile::Siblings set = {}) {
  set.differ_in = {"_e#", "_dpp", "_vi$"};
  const Table table = must(parse_table({"t.tbl",
                                        "encfuzz-table 1\nclass R r0 r1\n"
                                        "operands plain defs=1 reg:R reg:R\n"
                                        "operands tied defs=1 reg:R reg:R:tied=0\n" +
                                            rows}));
  SiblingGroups groups(table, {&set, 1});
  std::vector<std::string> all;
  for (RowId row = 0; row < table.rows.size(); ++row)
    for (const Difference& each : groups.oddities_of(row))
      all.push_back(fmt::format("{} {} {} {}", each.actual.opcode,
                                kRelationNames[static_cast<size_t>(each.relation)], each.place.name,
                                each.place.type));
  return all;
}

std::string group_with(const std::string& usual, const std::string& odd) {
  return fmt::format("row A_e32 - - {0}\nrow A_e64 - - {0}\nrow A_dpp - - {1}\n", usual, odd);
}

TEST(Siblings, DifferOnlyInTheListedPartsOfTheirNames) {
  const std::vector<std::string> parts = {"_e#", "_dpp", "_dpp8", "_vi$", "V"};
  EXPECT_EQ(without_parts("V_ADD_e64_dpp8_vi", parts), "V_ADD");
  EXPECT_EQ(without_parts("V_ADD_vi_e", parts), "V_ADD_vi_e");
}

TEST(Siblings, OutvoteARowOnFlagsRegistersTiesAndFlow) {
  const std::string plain = "operands=plain";
  EXPECT_THAT(oddities_in(group_with(plain + " may-load", plain)),
              ElementsAre("A_dpp missing may-load "));
  EXPECT_THAT(oddities_in(group_with(plain + " uses=M0,EXEC", plain + " uses=EXEC")),
              ElementsAre("A_dpp missing implicit uses M0"));
  EXPECT_THAT(oddities_in(group_with(plain, plain + " defs=SCC")),
              ElementsAre("A_dpp extra implicit defs SCC"));
  EXPECT_THAT(oddities_in(group_with("operands=tied", plain)), ElementsAre("A_dpp missing tie "));
  EXPECT_THAT(oddities_in(group_with(plain + " branch", plain)),
              ElementsAre("A_dpp missing branch "));
}

TEST(Siblings, NeedAClearMajorityOfRealRowsThatShowTheProperty) {
  const std::string odd = group_with("operands=plain uses=M0", "operands=plain");
  EXPECT_THAT(oddities_in(odd + "row A_vi - - operands=plain\n"), IsEmpty());
  EXPECT_THAT(oddities_in(group_with("operands=plain uses=M0 pseudo", "operands=plain")),
              IsEmpty());
  EXPECT_THAT(oddities_in(group_with("operands=plain uses=M0", "operands=plain uses=?List1")),
              IsEmpty());
  EXPECT_THAT(oddities_in(odd, {.except_registers = {"M*"}}), IsEmpty());
  EXPECT_THAT(oddities_in(odd, {.agree_on = {"memory"}}), IsEmpty());
  EXPECT_THAT(oddities_in(odd, {.except_opcodes = {"*_dpp"}}), IsEmpty());
}

TEST(Siblings, ShareAMnemonicOnlyWhereTheirNamesHaveIt) {
  const std::string add = "row ADDrr add - operands=plain\n";
  EXPECT_THAT(oddities_in(add + "row SUBrr add - operands=plain\n"),
              ElementsAre("SUBrr other mnemonic "));
  EXPECT_THAT(oddities_in(add + "row SUBrr add - operands=tied\n"), IsEmpty());
  EXPECT_THAT(oddities_in(add + "row ADDrr_REV add - operands=plain\n"), IsEmpty());
  EXPECT_THAT(oddities_in(add + "row AD64Drr add - operands=plain\n"), IsEmpty());
}

}  // namespace
}  // namespace encfuzz
