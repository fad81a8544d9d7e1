// The verdicts on a specification's rows, and what a witness adds to a run.
#include "oracle/command.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Runs `encfuzz check TARGET OPTIONS`.
struct Checked {
  Checked(const std::string& target, const std::string& options) {
    const Scratch scratch;
    ran = run_in(scratch, fmt::format("encfuzz check {} {}", target, options));
    if (ran.status > 1) throw std::runtime_error(ran.err);
    report = report_in(scratch, target);
  }

  Json row(const std::string& name) const {
    for (const Json& each : report["specification"]["rows"])
      if (each["name"] == name) return each;
    throw std::runtime_error("no row " + name);
  }
  std::string verdict(const std::string& name) const {
    // The reason is the title of the row's finding, whose shape does not change.
    const Json found = row(name);
    std::string reason = found.value("reason", "");
    for (const Json& each : report["findings"])
      if (each["id"] == found.value("finding", "") && each["summary"] == reason)
        reason = fmt::format("{} [{}]", each.value("shape", ""),
                             each.value("feature", each.value("operand", "")));
    return fmt::format("{}: {}", found.value("status", ""), reason);
  }
  std::vector<Json> faults() const { return new_faults(report); }

  Ran ran;
  Json report;
};

constexpr std::string_view kList = R"(name,mnemonic,width,mask,value,fields,features
GOOD,add,32,0xfe00707f,0x33,rd:7:5 rs1:15:5 rs2:20:5
ATOMIC,amoadd.w,32,0xf800707f,0x202f,rd:7:5 rs1:15:5 rs2:20:5 rl:25:1 aq:26:1
ROUNDED,fadd.s,32,0xfe00007f,0x53,rd:7:5 rm:12:3 rs1:15:5 rs2:20:5
NAMELESS,,32,0xfe00707f,0x7033,rd:7:5 rs1:15:5 rs2:20:5
CUSTOM,my.add,32,0xfe00707f,0x0000000b,rd:7:5 rs1:15:5 rs2:20:5,xmine
)";

TEST(Specification, ConfirmsTrueRowsAndNotesAMissingExtension) {
  const Scratch scratch;
  const Checked checked("riscv64", "--oracle llvm --table " + scratch.write("a.csv", kList));
  EXPECT_EQ(checked.ran.status, 0);
  EXPECT_EQ(checked.report["instructions"]["described"], 5);
  for (const char* name : {"GOOD", "ATOMIC", "ROUNDED", "NAMELESS"})
    EXPECT_EQ(checked.verdict(name), "confirmed: ") << name;
  EXPECT_EQ(checked.row("NAMELESS")["not_checked"], Json::array({"mnemonic"}));
  EXPECT_EQ(checked.verdict("CUSTOM"), "not checked: refuses an instruction [xmine]");
}

TEST(Specification, ContradictsEachKindOfWrongRow) {
  const Scratch scratch;
  const std::string list = scratch.write("a.csv", R"(name,mnemonic,width,mask,value
MISNAMED,xor,32,0xfe00707f,0x6033
TOO_WIDE,srl,32,0xbe00707f,0x5033
TOO_LONG,c.j,32,0xe003,0xa001
UNDEFINED,custom,32,0x7f,0x0b
ADDI,addi,32,0x707f,0x13
MISPLACED,add,32,0xfe00707f,0x13
ALIAS,step,32,0xfff0707f,0x100013
)");
  const Checked checked("riscv64", "--oracle llvm --table " + list);
  EXPECT_EQ(checked.ran.status, 1);
  EXPECT_THAT(checked.verdict("MISNAMED"), HasSubstr("contradicted: gives another mnemonic"));
  EXPECT_THAT(checked.verdict("TOO_WIDE"), HasSubstr("contradicted: gives another mnemonic"));
  EXPECT_THAT(checked.verdict("TOO_LONG"), HasSubstr("contradicted: gives another length"));
  EXPECT_THAT(checked.verdict("MISPLACED"), HasSubstr("contradicted"));
  EXPECT_THAT(checked.verdict("ALIAS"), HasSubstr("not checked"));
  EXPECT_THAT(checked.verdict("UNDEFINED"), HasSubstr("contradicted: refuses"));
  EXPECT_EQ(run(fmt::format("encfuzz check riscv64 --table {0}; encfuzz baseline --baseline b.toml "
                            "&& encfuzz check riscv64 --table {0} --baseline b.toml --seed 2 && "
                            "encfuzz check riscv64 --only ADD --baseline b.toml --out plain && "
                            "grep -q '\"fixed\": \\[\\]' plain/riscv64/report.json",
                            list))
                .status,
            0);
}

TEST(Specification, FindsAFieldThatReachesNoOperand) {
  const Scratch scratch;
  const Planted planted("fe08707f 80033 flip 0x80000");
  const Checked checked("riscv64",
                        fmt::format("--oracle {} --table {}", planted_plugin("llvm").string(),
                                    scratch.write("a.csv", kList)));
  EXPECT_EQ(checked.verdict("GOOD"), "contradicted: ignores some bits of a field [rs1]");
  EXPECT_THAT(checked.faults().at(0).value("detail", ""), HasSubstr("bits 19 change nothing"));
}

TEST(Specification, FaultsWhatIsAcceptedOutsideACompleteSource) {
  const Scratch scratch;
  const std::string rows =
      "units 2 little low-first\nlayout none 32\nrow ECALL ecall none 0{25}1110011\n";
  const std::string head = "encfuzz-table 1\norigin manual tiny\n";
  const std::string options = "--oracle llvm --samples 1 --table ";
  EXPECT_EQ(Checked("riscv64", options + scratch.write("a.tbl", head + rows)).ran.status, 0);
  const Checked complete("riscv64", options + scratch.write("b.tbl", head + "covers all\n" + rows));
  ASSERT_EQ(complete.faults().size(), 1);
  EXPECT_EQ(complete.faults()[0]["shape"], "accepts bytes that the specification lacks");
  EXPECT_THAT(complete.faults()[0]["opcodes"].get<std::vector<std::string>>(),
              testing::Contains("EBREAK"));
}

TEST(Specification, GivesTheSameReportWithAnyNumberOfJobs) {
  const std::string table = "--table " + source_path("tables/data/riscv64/rv64gc.tbl").string();
  const Checked one("riscv64", table + " -j1");
  EXPECT_EQ(one.report, Checked("riscv64", table + " -j3").report);
  EXPECT_EQ(one.report["instructions"]["exercised"], 194);
  for (const Json& row : one.report["specification"]["rows"])
    EXPECT_EQ(row["oracles"]["llvm"]["status"], "confirmed") << row;
}

// The table's own rows are made to share the oracle's mistake: a doubled offset.
TEST(Specification, TheDefaultWitnessSeesAMistakeThatTableAndOracleShare) {
  const Planted planted("707f 3003 operand 2 0xffffffffffffffff 2 0");
  const Ran ran = run(fmt::format(
      "mkdir data && cp -r {0}/riscv64 {0}/families data && encfuzz table show riscv64 LD | "
      "sed 's/signed 12$/& scale=2/' >data/riscv64/table.tbl && "
      "ENCFUZZ_DATA=data encfuzz repro riscv64 03358500 --oracle {1} --json",
      installation().data.string(), planted_plugin("llvm").string()));
  EXPECT_THAT(ran.out, HasSubstr("has 8 in the field imm"));
  EXPECT_THAT(ran.out, testing::Not(HasSubstr("another operand than the table")));
}

TEST(Specification, AWitnessNamesTheSuspect) {
  const Scratch scratch;
  const Planted planted("ffe0fc00 0a000000 flip 0x20000000");  // It reads `and` as `orr`.
  const auto suspects = [&](const std::string& options) {
    const Ran ran = run(fmt::format("encfuzz repro aarch64 0x0a020020 --json --oracle {} {}",
                                    planted_plugin("llvm").string(), options));
    const Json report = Json::parse(ran.out);
    for (const Json& finding : report["findings"])
      if (finding["stage"] == "table") return finding["suspects"].get<std::vector<std::string>>();
    return std::vector<std::string>{};
  };
  EXPECT_THAT(suspects(""), ElementsAre("llvm", "table"));
  EXPECT_THAT(
      suspects("--witness " +
               scratch.write("a.csv",
                             "name,mnemonic,width,mask,value\nAND,and,32,0xff200000,0x0a000000\n")),
      ElementsAre("llvm"));
}

TEST(Specification, TakesTableGensRowsOfAnotherModeForSkew) {
  const Scratch scratch;
  const std::string table = scratch.write("a.tbl", R"(encfuzz-table 1
origin tablegen json
units 2 little low-first
type u11 unsigned 11
layout C 16 bits:u11=12:2
row C_JAL c.jal C 001 ........... 01
row C_J c.jump C 101 ........... 01
)");
  const Checked checked("riscv64", "--oracle llvm --table " + table);
  EXPECT_THAT(checked.verdict("C_JAL"), testing::StartsWith("not checked: "));
  EXPECT_THAT(dump(checked.report["findings"]), HasSubstr("The row is for another mode"));
  EXPECT_THAT(checked.verdict("C_J"), HasSubstr("contradicted"));
}

struct Sample {
  const char* target;
  const char* path;
  size_t rows;
};
void PrintTo(const Sample& sample, std::ostream* out) { *out << sample.path; }  // NOLINT

class VendorSample : public testing::TestWithParam<Sample> {};

TEST_P(VendorSample, EachRowEndsWithAVerdictAndNoFaultIsNew) {
  const std::filesystem::path path = source_path("../shared/specs") / GetParam().path;
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "not checked without " << path;
  const Checked checked(GetParam().target, "--samples 2 --table " + shell_quoted(path.string()));
  const Json& rows = checked.report["specification"]["rows"];
  EXPECT_EQ(rows.size(), GetParam().rows);
  for (const Json& row : rows)
    EXPECT_TRUE(row["status"] == "confirmed" || row.contains("finding")) << row;
  if (GetParam().target == std::string_view("gfx942"))
    EXPECT_THAT(dump(checked.report["findings"]), HasSubstr("amd-gfx950.tsv has `v_mad_mix"));
  if (!has_capstone_5() || !has_origin_llvm())
    GTEST_SKIP() << "not checked against baselines, which are for other oracle versions";
  EXPECT_EQ(checked.ran.status, 0) << checked.ran.out;
}

INSTANTIATE_TEST_SUITE_P(Each, VendorSample,
                         testing::Values(Sample{"aarch64", "arm-a64", 4296},
                                         Sample{"riscv32", "riscv-opcodes", 883},
                                         Sample{"riscv64", "riscv-opcodes", 883},
                                         Sample{"arm", "patterns/arm-a32.tsv", 1099},
                                         Sample{"thumb", "patterns/arm-t32.tsv", 1121},
                                         Sample{"gfx942", "patterns/amd-gfx950.tsv", 1592},
                                         Sample{"gfx1100", "patterns/amd-gfx1150.tsv", 1525},
                                         Sample{"gfx1200", "patterns/amd-gfx1200.tsv", 1545}),
                         [](const auto& info) { return info.param.target; });

}  // namespace
}  // namespace encfuzz
