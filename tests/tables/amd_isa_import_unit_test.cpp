// Importing AMD's XML. The encodings are as LLVM's assembler gives them.
#include "tables/format/table_reader.h"
#include "tables/format/table_writer.h"
#include "tables/import/import.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

std::filesystem::path amd_fixture() { return source_path("tests/fixtures/witnesses/amd-isa.xml"); }

Result<Table> import_xml(std::string_view text) {
  const Scratch scratch;
  return import_table(scratch.write("isa.xml", text));
}

// The fixture, with the first of each text replaced.
std::string amd_edited(const std::vector<std::pair<std::string, std::string>>& edits) {
  std::string text = must(read_text_file(amd_fixture()));
  for (const auto& [old, fresh] : edits) text.replace(text.find(old), old.size(), fresh);
  return text;
}

std::string amd_row(const Table& table, std::string_view digits) {
  const Instruction instruction = Decoder(table).decode(hex(digits));
  if (!instruction.valid()) return "";
  const Row& row = table.rows[instruction.row];
  EXPECT_EQ(table.layouts[row.forms[0].layout].size, digits.size() / 2) << row.name;
  return row.name;
}

// The table in which this is the condition of the format SOPP.
Table with_sopp_condition(const std::string& expression) {
  return must(import_xml(amd_edited(
      {{"<lit val=\"1\"/>", expression}, {"<BitCount>16</BitCount>", "<BitCount>8</BitCount>"}})));
}

std::string amd_operation(std::string_view name, std::string_view left, std::string_view right) {
  return fmt::format(
      "<Expression Type='Operator'><Operator>{}</Operator><Subexpressions>{}{}"
      "<Expression Type='ReturnType'/></Subexpressions></Expression>",
      name, left, right);
}

std::string amd_comparison(std::string_view field, std::string_view name, int value) {
  constexpr std::string_view label = "<Expression Type='Id'><Label>{}</Label></Expression>";
  return amd_operation(
      name, amd_operation(".fieldderef", fmt::format(label, "INST"), fmt::format(label, field)),
      fmt::format("<Expression Type='Literal'><Value>{}</Value></Expression>", value));
}

TEST(AmdIsa, GivesARowToEachEncodingOfAnInstruction) {
  const Table table = must(import_table(amd_fixture()));
  EXPECT_EQ(table.origin, "amd-isa");
  EXPECT_EQ(table.rows.size(), 15);
  EXPECT_EQ(amd_row(table, "01020080"), "SOP2.S_ADD_U32");
  EXPECT_EQ(amd_row(table, "01050002"), "VOP2.V_ADD_F32");
  EXPECT_EQ(amd_row(table, "000001d101050200"), "VOP3.V_ADD_F32");
  EXPECT_EQ(amd_row(table, "008050dc02007f01"), "GLOBAL.GLOBAL_LOAD_DWORD");
  EXPECT_EQ(amd_row(table, "000050dc02000001"), "");
  const std::string written = format_table(table);
  EXPECT_THAT(written, testing::AllOf(HasSubstr("vsrc1:u8=16:9"), HasSubstr("opsel:u4=14:11")));
  EXPECT_EQ(format_table(must(parse_table({"written", written}))), written);
}

TEST(AmdIsa, TellsALiteralByTheConditionOfItsEncoding) {
  const Table table = must(import_table(amd_fixture()));
  EXPECT_EQ(amd_row(table, "01ff008034120000"), "SOP2_LIT.S_ADD_U32");
  EXPECT_EQ(amd_row(table, "ff01008034120000"), "");
  EXPECT_EQ(amd_row(table, "ff04000200002041"), "VOP2_LIT.V_ADD_F32");
  EXPECT_EQ(amd_row(table, "fa04000201e400ff"), "");
  EXPECT_EQ(amd_row(table, "0105003000002041"), "VOP2.V_MADAK_F32");
}

TEST(AmdIsa, StatesResultsSourcesAndClass) {
  const Table table = must(import_table(amd_fixture()));
  const std::vector<std::pair<const char*, const char*>> rows = {
      {"SOP2.S_ADD_U32", "sdst:1,SCC <- ssrc0:1,ssrc1:1 salu"},
      {"SOP2_LIT.S_ADD_U32", "sdst:1,SCC <- ssrc0:1 salu"},
      {"SOP1.S_AND_SAVEEXEC_B64", "sdst:2,EXEC,SCC <- ssrc0:2,EXEC salu"},
      {"SOP1.S_SETPC_B64", "PC <- ssrc0:2 indirect-branch"},
      {"SOPP.S_BRANCH", "none <- none branch"},
      {"SOPP.S_CBRANCH_SCC1", "none <- SCC conditional-branch"},
      {"SOPP.S_ENDPGM", "none <- none end"},
      {"VOP2.V_MAC_F32", "vdst:1 <- vdst:1,src0:1,vsrc1:1 valu"},
      {"VOPC.V_CMP_LT_F32", "VCC <- src0:1,vsrc1:1 valu"},
      {"DS.DS_WRITE_B32", "MEMORY <- addr:1,data0:1 vmem"},
      {"GLOBAL.GLOBAL_LOAD_DWORD", "vdst:1 <- addr:2,saddr:2,MEMORY vmem"},
  };
  for (const auto& [name, expected] : rows) {
    const Usage& usage = row_of(table, name).usage;
    EXPECT_EQ(fmt::format(
                  "{} <- {} {}", format_accesses(usage.results.value_or(std::vector<Access>(1))),
                  format_accesses(usage.sources.value_or(std::vector<Access>(1))), usage.category),
              expected);
  }
}

TEST(AmdIsa, FollowsTheOrderOfOperandsAndReadsAliases) {
  const Table table = must(
      import_xml(amd_edited({{"Order=\"2\"", "Order=\"9\""},
                             {"<InstructionFlags>",
                              "<AliasedInstructionNames><InstructionName>S_ADD_CO_U32</"
                              "InstructionName></AliasedInstructionNames><InstructionFlags>"}})));
  const Row& row = row_of(table, "SOP2.S_ADD_U32");
  EXPECT_EQ(row.mnemonic, "s_add_u32|s_add_co_u32");
  EXPECT_EQ(row.usage.sources, must(parse_accesses("ssrc1:1,ssrc0:1")));
}

TEST(AmdIsa, JoinsAnOpcodeFromTwoFields) {
  const Table table = must(import_xml(
      amd_edited({{"<FieldName>GDS", "<FieldName>OPM"}, {"<Opcode>13<", "<Opcode>269<"}})));
  EXPECT_EQ(amd_row(table, "00001bd800000000"), "DS.DS_WRITE_B32");
  EXPECT_EQ(amd_row(table, "00001ad800000000"), "");
}

TEST(AmdIsa, ReadsConditionsInTheOlderNotation) {
  const Table table = with_sopp_condition(
      amd_operation("||", amd_comparison("SIMM16", "==", 3), amd_comparison("SIMM16", "==", 4)));
  EXPECT_EQ(amd_row(table, "020082bf"), "");
  EXPECT_EQ(amd_row(table, "030082bf"), "SOPP.S_BRANCH");
  EXPECT_EQ(amd_row(table, "040082bf"), "SOPP.S_BRANCH");
}

TEST(AmdIsa, LeavesOutWhatOnePatternCannotSay) {
  for (const std::string& condition :
       {amd_comparison("SIMM16", "&lt;", 3), amd_comparison("ABSENT", "==", 3),
        amd_operation("||", amd_comparison("SIMM16", "==", 3), amd_comparison("OP", "==", 2))}) {
    const Table table = with_sopp_condition(condition);
    EXPECT_EQ(table.row_index.find("SOPP.S_BRANCH"), kNone) << condition;
    EXPECT_EQ(amd_row(table, "01020080"), "SOP2.S_ADD_U32");
  }
  const Table dual =
      must(import_xml(amd_edited({{">ENC_DS<", ">VOPDXY<"}, {">ENC_DS<", ">VOPDXY<"}})));
  EXPECT_EQ(dual.rows.size(), 14);
}

TEST(AmdIsa, TakesAnUndefinedConditionOnlyIfItDeniesALiteral) {
  const Table table = must(import_xml(amd_edited(
      {{">default</EncodingCondition>", ">Nothas_lit_0_Nothas_lit_1</EncodingCondition>"},
       {">has_lit</EncodingCondition>", ">has_more</EncodingCondition>"}})));
  EXPECT_EQ(amd_row(table, "01020080"), "SOP2.S_ADD_U32");
  EXPECT_EQ(amd_row(table, "01ff008034120000"), "SOP2_LIT.S_ADD_U32");
  EXPECT_EQ(amd_row(table, "ff04000200002041"), "");
}

TEST(AmdIsa, IsOnlyForTheGpusAfterR600) {
  for (const std::string& target : all_targets()) {
    const auto table = import_table_for(amd_fixture(), must(installation().profile(target)));
    ASSERT_EQ(table.has_value(), target.starts_with("gfx")) << target;
    if (!table) EXPECT_THAT(table.error().message, HasSubstr("CDNA and RDNA")) << target;
  }
}

TEST(AmdIsa, NamesTheLineAndTheCauseOfAMistake) {
  const std::string whole = amd_edited({});
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"<BitCount>32<", "<BitCount>3x<", "<BitCount> is '3x', which is not a number in base 10"},
      {"<BitOffset>23<", "<BitOffset>33<", "<BitOffset> is over 32"},
      {"<BitOffset>23</BitOffset>", "", "<Range> has no <BitOffset>"},
      {"<InstructionName>S_BRANCH", "<InstructionName>S BRANCH",
       "<InstructionName> is 'S BRANCH', which is not a name"},
      {"Input=\"false\"", "", "Input must be true or false"},
      {"<IsBranch>FALSE", "<IsBranch>NO", "IsBranch must be true or false"},
      {"</Opcode>", "</Code>", "not valid XML"},
  };
  for (const auto& [old, fresh, cause] : mistakes) {
    const auto table = import_xml(amd_edited({{old, fresh}}));
    ASSERT_FALSE(table) << old;
    const auto line = std::ranges::count(whole.substr(0, whole.find(old)), '\n') + 1;
    EXPECT_THAT(table.error().message, HasSubstr(fmt::format("isa.xml:{}: {}", line, cause)));
  }
  EXPECT_THAT(import_xml(amd_edited({{"<Opcode>0<", "<Opcode>128<"}})).error().message,
              HasSubstr("the opcode 128 does not fit ENC_SOP2"));
  EXPECT_THAT(import_xml(amd_edited({{">ENC_DS<", ">ENC_LDS<"}})).error().message,
              HasSubstr("<Encodings> has no ENC_DS"));
  EXPECT_THAT(import_xml("<Spec>\n<ISA/></Spec>").error().message,
              HasSubstr("isa.xml:2: <ISA> has no <Encodings>"));
  EXPECT_THAT(import_xml("<IsaAdditions/>").error().message,
              HasSubstr("<IsaAdditions>, not <Spec>"));
}

TEST(AmdIsa, ReadsCrlfUnderAnyNameAndRefusesAFileCutShort) {
  const std::string text = amd_edited({});
  std::string crlf = "\xef\xbb\xbf";
  for (const char c : text) crlf += c == '\n' ? std::string("\r\n") : std::string(1, c);
  const Scratch scratch;
  EXPECT_EQ(format_table(must(import_table(scratch.write("isa", crlf)))),
            format_table(must(import_xml(text))));
  for (size_t size = 0; size + 1 < text.size(); size += 499) {
    const auto table = import_xml(text.substr(0, size));
    ASSERT_FALSE(table) << size;
    EXPECT_THAT(table.error().message, testing::ContainsRegex("isa.xml:[0-9]+: not valid XML"));
  }
}

}  // namespace
}  // namespace encfuzz
