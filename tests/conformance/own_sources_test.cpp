// Tables that a user made from LLVM's sources, or with named fields, set against an oracle.
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// MLS as `table import` writes it from a dump, with these bits for Rd and Ra, and this text.
std::string mls_table(std::string_view rd, std::string_view ra, std::string_view text) {
  return fmt::format(R"(encfuzz-table 1
origin tablegen json
units 4 little low-first
operands s defs=1 reg reg reg reg imm:predicate reg:predicate
type u4 unsigned 4
layout ARM.0 32 Rd:u4={} Rn:u4=3:0 Rm:u4=11:8 Ra:u4={} p:u4=31:28
row MLS mls ARM.0 .... 00000110 ............ 1001 .... operands=s size=4
definition MLS ARMInstrInfo.td:1
  says !operands Rd Rn Rm Ra p p
  says AsmString mls${{p}} {}
)",
                     rd, ra, text);
}

std::vector<std::string> new_summaries(const Scratch& scratch, const std::string& target) {
  std::vector<std::string> summaries;
  for (const Json& fault : new_faults(report_in(scratch, target)))
    summaries.push_back(fault["summary"]);
  return summaries;
}

TEST(NamedFields, OfADumpAreTiedToTheOraclesOperandsAndText) {
  const Scratch scratch;
  const auto check = [&](const std::string& table) {
    scratch.write("mls.tbl", table);
    run_in(scratch, "encfuzz check arm --table mls.tbl --oracle llvm");
    return new_summaries(scratch, "arm");
  };
  EXPECT_THAT(check(mls_table("19:16", "15:12", "$Rd, $Rn, $Rm, $Ra")), IsEmpty());
  EXPECT_EQ(report_in(scratch, "arm")["specification"]["confirmed"], 1);
  EXPECT_THAT(must(read_file(scratch / "encfuzz-out/arm/report.html")),
              HasSubstr("no independent source"));

  EXPECT_THAT(
      check(mls_table("15:12", "19:16", "$Rd, $Rn, $Rm, $Ra")),
      ElementsAre(AllOf(HasSubstr("has Rd in bits 15:12"), HasSubstr("reads those bits as Ra"))));
  EXPECT_EQ(report_in(scratch, "arm")["specification"]["confirmed"], 0);
  EXPECT_THAT(check(mls_table("19:16", "15:12", "$Rd, $Ra, $Rm, $Rn")),
              ElementsAre(HasSubstr("has Rn in bits 3:0")));
}

TEST(NamedFields, OfAVendorAreTiedByTheirOrderAndOthersAreNotChecked) {
  const Scratch scratch;
  scratch.write("list.csv",
                "name,mnemonic,width,mask,value,fields\n"
                "ADD,add,32,0xfe00707f,0x33,rd:7:5 rs1:15:5 rs2:20:5\n"
                "SUB,sub,32,0xfe00707f,0x40000033,rd:7:5 rs2:15:5 rs1:20:5\n"
                "SW,sw,32,0x707f,0x2023,lo:7:5 rs1:15:5 rs2:20:5 hi:25:7\n");
  EXPECT_EQ(run_in(scratch, "encfuzz check riscv64 --table list.csv --oracle llvm").status, 1);
  EXPECT_THAT(new_summaries(scratch, "riscv64"),
              ElementsAre(HasSubstr("has rs2 in bits 19:15 of `sub`")));
  const Json rows = report_in(scratch, "riscv64")["specification"]["rows"];
  EXPECT_THAT(rows[0].value("not_checked", Json::array()), IsEmpty());
  EXPECT_THAT(rows[2]["not_checked"].get<std::vector<std::string>>(),
              ElementsAre("the operand of field lo", "the operand of field hi"));
}

TEST(TableDiff, ComparesTheEncodingsOfAnOracleWithATables) {
  const Scratch scratch;
  const auto changes = [&](const std::string& table) {
    scratch.write("mls.tbl", table);
    std::vector<std::string> lines;
    const Json diff =
        Json::parse(run_in(scratch, "encfuzz table diff arm@llvm mls.tbl --json").out);
    for (const Json& change : diff["changed"])
      if (change["property"] == "fields" || change["property"] == "decode")
        lines.push_back(change["summary"]);
    return lines;
  };
  std::string sound = mls_table("19:16", "15:12", "$Rd");
  EXPECT_THAT(changes(sound), IsEmpty());
  EXPECT_THAT(changes(mls_table("15:12", "19:16", "$Rd")),
              Contains("Rd moves from bits 19:16 to 15:12"));
  EXPECT_THAT(changes(sound.replace(sound.find("00000110"), 8, "00000111")),
              ElementsAre(HasSubstr("decodes as nothing; it was `MLS`")));
}

TEST(TableDiff, ComparesTheEncodingsOfTwoOracles) {
  const Scratch scratch;
  plant_build(scratch, "fork", "llvm", "fe00707f 33 flip 0x80");
  const Ran ran = run_in(scratch, "encfuzz table diff riscv64@llvm riscv64@./fork.so");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr(" 1 changes"), HasSubstr("ADD: "), HasSubstr(" decodes as `ADD ")));
  EXPECT_EQ(run("encfuzz table diff riscv64@llvm llvm").status, 0);
}

TEST(OwnTable, AnonymousRowsAreFoundWhateverTheirNumbers) {
  const Ran ran = run(
      "encfuzz table show nvptx | awk '$1 == \"row\" && $2 ~ /^anonymous_/ { $2 = \"anonymous_\" "
      "substr($2, 11) + 1 "
      "} 1' "
      ">t.tbl; encfuzz table show nvptx | cmp -s - t.tbl || { encfuzz table diff nvptx t.tbl && "
      "encfuzz check nvptx --table t.tbl --oracle llvm; }");
  EXPECT_EQ(ran.status, 0) << ran.out;
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("0 removed, 0 added, 0 changes"), HasSubstr("0 new faults")));
}

TEST(OwnTable, AnOlderLlvmTakesTheNearestProcessorAndSaysSo) {
  if (!installation().has_oracle("llvm-19")) GTEST_SKIP() << "not checked without LLVM 19";
  const Ran ran =
      run("encfuzz table show nvptx 'CVT_f32_f16' >t.tbl; encfuzz check nvptx --table t.tbl "
          "--oracle llvm-19");
  EXPECT_LT(ran.status, 2) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("so it took the nearest, sm_90a"));
  EXPECT_EQ(run("encfuzz check nvptx --oracle llvm-19").status, 2);
}

TEST(OwnTable, AMatcherRowMayNeedRegistersFromLaterInItsClass) {
  const Ran ran = run(
      "printf 'encfuzz-table 1\\nmatch tADDhirr add CondCode GPR GPR requires=IsThumb\\n' >t.tbl; "
      "encfuzz check thumb --table t.tbl --oracle llvm");
  EXPECT_EQ(ran.status, 0) << ran.out;
}

TEST(OwnTable, OfAWholeBackEndCountsOnlyTheTargetsGeneration) {
  const Scratch scratch;
  const Ran ran = run_in(
      scratch,
      "{ printf 'encfuzz-table 1\\nshows early-clobber\\noperands s defs=0\\n'; "
      "for t in gfx1010 gfx803; do encfuzz table show $t; done | "
      "awk '$1 == \"row\" && !seen[$2]++ { print \"row\", $2, \"- - operands=s\" }'; } >t.tbl; "
      "encfuzz check gfx1010 --table t.tbl --oracle llvm --no-baseline");
  EXPECT_EQ(report_in(scratch, "gfx1010")["instructions"]["described"],
            Bench("gfx1010").target->table.rows.size());
  EXPECT_THAT(ran.out, HasSubstr("rows of other generations"));
}

}  // namespace
}  // namespace encfuzz
