#include "conformance/compare/lint.h"
#include "tables/format/table_reader.h"
#include "tables/format/table_writer.h"
#include "tables/import/import.h"
#include "tests/support.h"
#include "tests/tables/arm_file.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kListWithUsage =
    "name,width,mask,value,results,sources,class\r\n"
    "ADD,32,0xff,1,\"vdst:2,scc\",1 16b ?,SALU\r\n"
    "JUMP,32,0xff,2,none,2,Indirect branch\r\n"
    "LOAD,32,0xff,3,,,\r\n";
constexpr std::string_view kListWithCounts =
    "name,width,mask,value,sources\nMAD,32,0xff,1,3\nNOP,32,0xff,2,0\nODD,32,0xff,3,\n";

Result<Table> import_text(const std::string& name, std::string_view text,
                          const std::optional<Units>& units = {}) {
  const Scratch scratch;
  return import_table(scratch.write(name, text), units);
}

std::string name_of(const Table& table, std::string_view digits) {
  const Instruction instruction = Decoder(table).decode(hex(digits));
  return instruction.valid() ? table.rows[instruction.row].name : "";
}

TEST(PatternList, ReadsWhatSpreadsheetsWrite) {
  const std::string expected = format_table(must(import_text(
      "a.tsv", "name\twidth\tmask\tvalue\tfields\nADD\t32\t0xfe00707f\t0x33\trd:7:5,rs1:15:5\n")));
  EXPECT_THAT(expected, HasSubstr("layout ADD 32 rd:u5=11:7 rs1:u5=19:15"));
  std::string wide = "\xff\xfe";
  for (const char c : std::string_view(
           "name\twidth\tmask\tvalue\tfields\r\nADD\t32\t0xfe00707f\t0x33\trd:7:5 rs1:15:5\r\n"))
    wide.append({c, '\0'});
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the files span lines.
  for (const std::string& text : std::vector<std::string>{
           "\xef\xbb\xbfOur \"opcodes, by mask,,,\r\n,,,,\r\nName,WIDTH,Mask,Value,Fields\r\n\r\n"
           "ADD,32,0xFE00707F,0X33,\"rd:7:5,rs1:15:5\"\r\n,,,,\r\n",
           "sep=;\n\"Value\";\"Mask\";Note;\"Name\";Width;Should-be mask;Fields\n"
           "33;FE00707F;\"two\nlines; \"\"quoted\"\"\"; ADD ;32;;rd:7:5, rs1:15:5",
           "name,width,mask,value,fields\r# A comment\rADD,32,4261441663,51,rd:7:5,rs1:15:5\r",
           "name,width,mask,value,fields\nADD,32,11111110000000000111000001111111,0b11_0011,"
           "rd:7:5;rs1:15:5\n",
           wide})
    EXPECT_EQ(format_table(must(import_text("a.txt", text))), expected) << text;
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

TEST(PatternList, NamesTheLineAndTheCauseOfAMistake) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"A,32,0xff,0x100", "value sets bit 8"},
      {"A,32,0x1ffffffff,0", "wider than 32 bits"},
      {"A,12,0xff,0", "its width is 12"},
      {"A,wide,0xff,0", "not a number of bits"},
      {"A,32,4.29E+09,0", "'4.29E+09' is not a whole number"},
      {"A,32,0xff", "has no value"},
      {",32,0xff,0", "has no name"},
      {"A,32,0xff,0,0x100", "should-be mask has bit 8"},
      {"A,32,0xff,0,,rd:30:5", "runs past bit 31"},
      {"A,32,0xff,0,,rd", "write name:lsb:width"},
      {"\"A,32,0xff,0", "never closed"},
      {"Gr\xf6\xdf,32,0xff,0", "not UTF-8"},
  };
  for (const auto& [row, cause] : mistakes) {
    const auto table = import_text(
        "a.csv", fmt::format("Title\nname,width,mask,value,should_be,fields\n\n{}\n", row));
    ASSERT_FALSE(table) << row;
    EXPECT_THAT(table.error().message, testing::AllOf(HasSubstr("a.csv:4: "), HasSubstr(cause)));
  }
  EXPECT_THAT(import_text("a.csv", "name,width,mask\n").error().message,
              HasSubstr("no column 'value'"));
}

TEST(PatternList, RefusesACellUnderNoHeading) {
  EXPECT_THAT(
      import_text("a.csv", "name,width,mask,value,features\nA,32,0xff,0,f,d\n").error().message,
      HasSubstr("a.csv:2: 'd' is under no heading"));
}

TEST(PatternList, TakesShouldBeBitsWithALeadingZeroForHex) {
  const Table table =
      must(import_text("a.csv", "name,width,mask,value,should_be\nA,16,0xffff,0,0100\n"));
  EXPECT_EQ(table.rows[0].forms[0].should_be, hex("0001").word);
}

TEST(PatternList, NumbersBitsAsTheTargetsManualDoes) {
  const Table table = must(import_text(
      "t.csv", "name,width,mask,value\nNOP_W,32,0xffffffff,0xf3af8000\nNOP,16,0xffff,0xbf00\n",
      Units{.size = 2, .high_first = true}));
  EXPECT_EQ(name_of(table, "aff30080"), "NOP_W");
  EXPECT_EQ(name_of(table, "00bf"), "NOP");
}

TEST(PatternList, TakesASpecialCaseForOneButLintsOtherOverlaps) {
  const std::string list = "name,width,mask,value\nADDI,32,0x707f,0x13\nNOP,32,0xffffffff,0x13\n";
  const Table table = must(import_text("a.csv", list));
  EXPECT_EQ(name_of(table, "13000000"), "NOP");
  EXPECT_EQ(name_of(table, "13001000"), "ADDI");
  EXPECT_THAT(lint(table), testing::IsEmpty());
  const Difference overlap = lint(must(import_text("a.csv", list + "ADDI,32,0x707f,0x13\n"))).at(0);
  EXPECT_THAT((std::set{overlap.opcode, overlap.expected.opcode}), ElementsAre("ADDI", "ADDI#2"));
}

TEST(PatternList, SurvivesDamageAndReadsBackAsATable) {
  const std::string list =
      "name,mnemonic,width,mask,value,should_be,fields\nA b,add|mv,32,0xfe00707f,0x33,0x7000,"
      "\"rd:7:5,rs:15:5\"\nB,,16,0xe003,0x4001,,\n";
  Random random(7);
  for (int round = 0; round < 100; ++round) {
    std::string text = list;
    text[random.below(text.size())] = random.pick(std::string_view("\",;\t\n:0fx#=|- {\xff"));
    if (const auto table = import_text("a.csv", text)) {
      const std::string written = format_table(*table);
      EXPECT_EQ(format_table(must(parse_table({"written", written}))), written) << text;
    }
  }
}

TEST(PatternList, ReadsResultsSourcesAndClass) {
  const Table table = must(import_text("a.csv", kListWithUsage));
  const Usage& add = row_of(table, "ADD").usage;
  EXPECT_THAT(add.results.value(), ElementsAre(Access{64, "", "vdst"}, Access{.fixed = "SCC"}));
  EXPECT_THAT(add.sources.value(), ElementsAre(Access{32}, Access{16}, Access{}));
  EXPECT_EQ(add.category, "salu");
  EXPECT_THAT(row_of(table, "JUMP").usage.results.value(), testing::IsEmpty());
  EXPECT_EQ(row_of(table, "JUMP").usage.category, "indirect_branch");
  EXPECT_FALSE(row_of(table, "LOAD").usage.is_stated());
}

TEST(PatternList, TakesSourcesWithoutResultsForACount) {
  const Table table = must(import_text("a.csv", kListWithCounts));
  EXPECT_EQ(row_of(table, "MAD").usage, Usage{.sources = std::vector<Access>(3)});
  EXPECT_EQ(row_of(table, "NOP").usage, Usage{.sources = std::vector<Access>()});
  EXPECT_FALSE(row_of(table, "ODD").usage.is_stated());
}

TEST(PatternList, KeepsResultsSourcesAndClassInTheTableFormat) {
  for (const std::string_view list : {kListWithUsage, kListWithCounts}) {
    const Table table = must(import_text("a.csv", list));
    const Table again = must(parse_table({"written", format_table(table)}));
    for (const Row& row : table.rows)
      EXPECT_EQ(row_of(again, row.name).usage, row.usage) << row.name;
  }
}

TEST(PatternList, RefusesAResultOrSourceThatIsNeitherSizeNorName) {
  EXPECT_THAT(
      import_text("a.csv", "name,width,mask,value,results\nA,32,0xff,0,1x\n").error().message,
      HasSubstr("a.csv:2: under 'results', '1x' is neither a size"));
  EXPECT_THAT(
      import_text("a.csv", "name,width,mask,value,sources\nA,32,0xff,0,SCC\n").error().message,
      HasSubstr("a.csv:2: 'SCC' is not a number of sources"));
  EXPECT_THAT(
      import_text("a.csv", "name,width,mask,value,sources\nA,32,0xff,0,2.05\n").error().message,
      HasSubstr("a.csv:2: '2.05' is not a number of sources"));
}

struct Checkout : Scratch {
  Checkout() {
    write("arg_lut.csv", "\"rd\", 11, 7\n\"rs1\", 19, 15\n\"imm\", 31, 20\n\"short\", 12, 2\n");
    write("extensions/rv_one",
          "# A comment\naddi rd rs1 imm 14..12=0 6..2=0x04 1..0=3\n"
          "$pseudo_op rv_one::addi mv rd rs1 31..20=0 14..12=0 6..2=0x04 1..0=3\n"
          "c.j short 1..0=1 15..13=0b101\n");
    write("extensions/rv64_two", "$import rv_one::addi\n");
    write("extensions/unratified/rv_draft", "draft rd rs1 imm 14..12=0 6..0=0x0b\n");
  }
};

TEST(RiscvOpcodes, FollowsImportsAndPseudoOpsButNotDrafts) {
  const Checkout checkout;
  const Table table = must(import_table(checkout.path));
  ASSERT_EQ(table.rows.size(), 2);
  EXPECT_EQ(row_of(table, "addi").mnemonic, "addi|mv");
  EXPECT_THAT(row_of(table, "addi").features, ElementsAre("rv_one|rv64_two"));
  EXPECT_EQ(name_of(table, "13051500"), "addi");
  EXPECT_EQ(name_of(table, "01a0"), "c.j");
  EXPECT_EQ(name_of(must(import_table(checkout / "extensions/rv64_two")), "13051500"), "addi");
  EXPECT_EQ(name_of(must(import_table(checkout / "extensions/unratified")), "0b000000"), "draft");
}

TEST(RiscvOpcodes, TakesTheBitsThatADraftLeavesOpenForAnOperand) {
  const Checkout checkout;
  checkout.write("extensions/unratified/rv_open", "open rd 31..20=1 14..12=1 6..0=0x0b\n");
  for (const char* path : {"", "/", "/.", "/rv_open"}) {
    const Table table = must(import_table(checkout / "extensions/unratified" + path));
    EXPECT_EQ(name_of(table, "0b901f00"), "open") << path;
    EXPECT_FALSE(table.ignored_bits(row_of(table, "open").forms[0]).any()) << path;
  }
}

TEST(RiscvOpcodes, FollowsADraftsReferencesToRatifiedFiles) {
  const Checkout checkout;
  const Table table = must(import_table(checkout.write(
      "extensions/unratified/rv_more",
      "$import rv_one::c.j\n$pseudo_op rv_one::addi hint rs1 imm 14..7=0 6..0=0x13\n")));
  EXPECT_EQ(name_of(table, "01a0"), "c.j");
  EXPECT_EQ(name_of(table, "13001000"), "hint");
}

TEST(RiscvOpcodes, NamesTheLineAndTheCauseOfAMistake) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"x rd rs1 14..12=0 6..0=3", "leaves bit 20 unassigned"},
      {"x rd rs9 imm 14..12=0 6..0=3", "'rs9' is not in arg_lut.csv"},
      {"x rd rs1 imm 14..12=8 6..0=3", "does not fit"},
      {"x rd rs1 imm 15..12=0 6..0=3", "gives a bit twice"},
      {"x rd=0x0g rs1 imm 14..12=0 6..0=3", "'rd=0x0g' is neither"},
      {"$import rv_one::nothing", "no file defines rv_one::nothing"},
  };
  for (const auto& [line, cause] : mistakes) {
    const Checkout checkout;
    checkout.write("extensions/rv_bad", fmt::format("\n{}\n", line));
    EXPECT_THAT(import_table(checkout.path).error().message,
                testing::AllOf(HasSubstr("rv_bad:2: "), HasSubstr(cause)));
  }
}

TEST(Aarchmrs, InheritsEncodingsConditionsAndFeatures) {
  const Table table = must(import_text("Instructions.json", arm_file()));
  ASSERT_EQ(table.rows.size(), 2);
  EXPECT_TRUE(table.complete);
  EXPECT_EQ(row_of(table, "UP").mnemonic, "up|rise");
  EXPECT_THAT(row_of(table, "UP").features, ElementsAre("FEAT_A|FEAT_B", "FEAT_C"));
  EXPECT_EQ(row_of(table, "UP").forms[0].should_be, hex("00030000").word);
  EXPECT_EQ(name_of(table, "1f0300a5"), "UP");
  EXPECT_EQ(name_of(table, "0f0300a5"), "");
  EXPECT_EQ(name_of(table, "2e0000a5"), "DOWN");
  EXPECT_EQ(name_of(table, "3e0000a5"), "DOWN");
  EXPECT_EQ(name_of(table, "2f0000a5"), "");
}

TEST(Aarchmrs, NamesTheGroupThatIsDamaged) {
  std::string text = arm_file();
  EXPECT_THAT(import_text("a.json", text.substr(0, 200)).error().message,
              HasSubstr("not valid JSON"));
  text.replace(text.find("'xxxx'"), 6, "'xx'");
  EXPECT_THAT(import_text("a.json", text).error().message, HasSubstr("a.json: in moves: "));
}

TEST(Aarchmrs, RefusesAFileWithoutA64) {
  std::string text = arm_file();
  text.replace(text.find(R"("name":"A64")"), 12, R"("name":"T32")");
  EXPECT_THAT(import_text("a.json", text).error().message, HasSubstr("the set T32 but not A64"));
}

TEST(Source, OfOneArchitectureIsRefusedForAnother) {
  const Checkout checkout;
  const std::string json = checkout.write("arm/Instructions.json", arm_file());
  for (const std::string& target : all_targets()) {
    const Profile profile = must(installation().profile(target));
    EXPECT_EQ(import_table_for(json, profile).has_value(), target == "aarch64") << target;
    EXPECT_EQ(import_table_for(checkout.path, profile).has_value(), target.starts_with("riscv"))
        << target;
  }
}

}  // namespace
}  // namespace encfuzz
