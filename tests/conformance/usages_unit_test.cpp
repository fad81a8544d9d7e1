#include "conformance/compare/usages.h"

#include "tables/format/table_reader.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// As `relation property subject`.
std::vector<std::string> against_usage(const std::string& stated, const std::string& operands,
                                       const std::string& attributes = "") {
  const Table table = must(parse_table(
      {"t.tbl", fmt::format("encfuzz-table 1\nclass W v0 v1\nclass D v0_v1\nclass M s0_s1 VCC\n"
                            "parts v0_v1 v0 v1\noperands s {}\n"
                            "row OURS - - operands=s {}\nrow THEIRS - - {}\n",
                            operands, attributes, stated)}));
  std::vector<std::string> all;
  for (const Difference& each :
       compare_usage(table.rows[1].usage, table, table.rows[0], {&table, 32}))
    all.push_back(fmt::format("{} {} {}", kRelationNames[static_cast<size_t>(each.relation)],
                              each.place.name, each.place.type));
  return all;
}

TEST(Usage, HasTheRegisterOperandsInOrderWithTheirSizes) {
  const std::string ldexp = "defs=1 reg:D reg:D imm reg:W";
  EXPECT_THAT(against_usage("results=2 sources=2,16b", ldexp), IsEmpty());
  EXPECT_THAT(against_usage("sources=?,?", ldexp), IsEmpty());
  EXPECT_THAT(against_usage("results=1 sources=1,2", ldexp),
              ElementsAre("other results size", "other sources size"));
  EXPECT_THAT(against_usage("results=none sources=2", ldexp),
              ElementsAre("extra results count", "extra sources count"));
}

TEST(Usage, NeedsATieForAResultThatIsRead) {
  EXPECT_THAT(against_usage("results=2 sources=2,1", "defs=1 reg:D reg:W reg:D:tied=0"), IsEmpty());
  EXPECT_THAT(against_usage("results=2 sources=2,1", "defs=1 reg:D reg:W imm"),
              ElementsAre("missing sources count"));
}

TEST(Usage, HasAFixedRegisterAsImplicitOrAsAnOperandThatCanBeIt) {
  const std::string stated = "results=1,VCC sources=1";
  EXPECT_THAT(against_usage(stated, "defs=1 reg:W reg:W", "defs=VCC_LO"), IsEmpty());
  EXPECT_THAT(against_usage(stated, "defs=2 reg:W reg:M reg:W"), IsEmpty());
  EXPECT_THAT(against_usage(stated, "defs=1 reg:W reg:W", "uses=VCC"),
              ElementsAre("missing implicit defs VCC", "extra implicit uses VCC"));
  EXPECT_THAT(against_usage(stated, "defs=1 reg:W reg:W", "defs=?List2"), IsEmpty());
}

TEST(Usage, TellsFlowAndMemoryByItsClass) {
  EXPECT_THAT(against_usage("class=branch", "defs=0", "call"), IsEmpty());
  EXPECT_THAT(against_usage("class=branch", "defs=0"), ElementsAre("missing branch flag"));
  EXPECT_THAT(against_usage("class=salu", "defs=0", "branch may-store"),
              ElementsAre("extra branch flag", "extra may-store flag"));
  EXPECT_THAT(against_usage("class=vmem", "defs=0"), ElementsAre("missing may-load memory"));
  EXPECT_THAT(against_usage("results=MEMORY", "defs=0", "may-load"),
              ElementsAre("missing may-store flag"));
}

}  // namespace
}  // namespace encfuzz
