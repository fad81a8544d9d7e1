// Importing TableGen's output. The expected values are those that fixtures/tablegen/toy.td states.
#include "tables/import/tablegen/tablegen.h"

#include <random>

#include "tables/decoder.h"
#include "tables/format/table_writer.h"
#include "tables/io/file.h"
#include "tests/support.h"
#include "tests/tables/instructions.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr std::string_view kOldRow =
    "{ 7, 2, 1, 4, 3, 0|(1ULL<<MCID::MayLoad), 0x82ULL, ImplicitList2, nullptr, OperandInfo9 },"
    " // Inst #7 = LD\n";
constexpr std::string_view kNewRow =
    "{ 7, 2, 1, 4, 3, 1, 2, ToyOpInfoBase + 40, 5, 0, 0x0ULL }, // LD\n";
constexpr std::string_view kMatch =
    "{ 4 /* ld */, Toy::LD, Convert__Reg1_0, AMFBS_HasV8, { MCK_GPR, MCK_Imm }, },\n";

std::string fixture(const std::string& name) {
  return must(read_text_file(source_path("tests/fixtures/tablegen/" + name)));
}

Table import_generated(std::string_view text, const std::optional<Units>& units = {}) {
  EXPECT_TRUE(is_tablegen_output(text));
  Table table = must(import_tablegen({"in", text}, units));
  const std::string written = format_table(table);
  EXPECT_EQ(format_table(must(parse_table({"written", written}))), written);
  return table;
}

std::string error_of(std::string_view text) {
  const Result<Table> table = import_tablegen({"in", text}, {});
  return table ? "no error" : table.error().message;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (size_t at = result.find(from); at != std::string::npos;
       at = result.find(from, at + to.size()))
    result.replace(at, from.size(), to);
  return result;
}

// A row's size, number of defs, operands, flags and implicit registers.
std::string descriptor(const Table& table, std::string_view name) {
  const Row& row = row_of(table, name);
  const Signature& signature = table.signatures.at(row.signature);
  std::string text = fmt::format("{} {}", row.size, signature.defs);
  const auto add = [&](std::string_view prefix, std::string_view word) {
    text.append(prefix).append(word);
  };
  for (const OperandInfo& info : signature.operands) add(" ", format_operand_info(info, table));
  for (size_t flag = 0; flag < kFlagNames.size(); ++flag)
    if (row.has(static_cast<Flag>(flag))) add(" ", kFlagNames[flag]);
  for (const RegisterId id : row.implicit_uses) add(" <", table.registers.name(id));
  for (const RegisterId id : row.implicit_defs) add(" >", table.registers.name(id));
  if (!row.unseen_uses.empty()) add(" <?", row.unseen_uses);
  if (!row.unseen_defs.empty()) add(" >?", row.unseen_defs);
  return text;
}

std::vector<std::string> matches(const Table& table) {
  std::vector<std::string> lines;
  lines.reserve(table.matches.size());
  for (const Match& match : table.matches) lines.push_back(format_match(match));
  return lines;
}

std::string decoded(const Table& table, std::initializer_list<uint8_t> bytes) {
  return row_and_operands(table, Decoder(table).decode(Encoding::of(bytes)));
}

void expect_toy_descriptors(const Table& table) {
  EXPECT_EQ(table.target, "Toy");
  EXPECT_EQ(descriptor(table, "PHI"), "0 1 unknown pseudo variadic");
  EXPECT_EQ(descriptor(table, "ADD"), "2 1 reg:GPR reg:GPR reg:GPR >FLAGS");
  EXPECT_EQ(descriptor(table, "BEQ"), "2 0 pcrel branch terminator <FLAGS");
  EXPECT_EQ(descriptor(table, "CALL"), "2 0 reg:GPR variadic call side-effects <R6 <FLAGS >R7 >R0");
  EXPECT_EQ(descriptor(table, "INC"),
            "2 1 reg:GPR_Low reg:GPR_Low:tied=0 target_UIMM4 unknown:predicate "
            "unknown:CCR:optional-def predicable");
  EXPECT_EQ(descriptor(table, "LOAD"), "2 1 reg:GPR mem:GPR mem may-load");
  EXPECT_EQ(descriptor(table, "RET"), "0 0 pseudo return barrier terminator");
  const Hints& hints = row_of(table, "ADD").hints;
  EXPECT_THAT(hint_names(hints.flags.value_or(0)),
              ElementsAre("Commutable", "ExtraSrcRegAllocReq", "ExtraDefRegAllocReq"));
  EXPECT_EQ(hints.target_flags, 0x8000000000000002);
}

class TableGenVersion : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Llvm, TableGenVersion, testing::Range(10, 23),
                         testing::PrintToStringParamName());

TEST_P(TableGenVersion, GivesTheToysDescriptors) {
  const Table table = import_generated(fixture(fmt::format("{}-instr-info.inc", GetParam())));
  expect_toy_descriptors(table);
  EXPECT_EQ(table.rows.size(), GetParam() == 22 ? 331 : 10);
  EXPECT_EQ(table.origin, "");
}

TEST_P(TableGenVersion, GivesTheToysMatchesAndNotItsOperandParsers) {
  const Table table = import_generated(fixture(fmt::format("{}-asm-matcher.inc", GetParam())));
  EXPECT_EQ(table.target, "Toy");
  EXPECT_THAT(matches(table),
              ElementsAre("match ADD add GPR GPR GPR", "match BEQ beq Target",
                          "match CALL call GPR", "match DIV div GPR GPR GPR requires=HasEither",
                          "match INC inc GPR_Low '# Imm Imm Imm",
                          "match LOAD load '.w GPR '[ GPR Imm '] '!",
                          "match MUL mul GPR GPR GPR requires=HasMul,HasV1_1a,Full_Core"));
}

TEST_P(TableGenVersion, ReadsThroughWrappingMarginsAndCarriageReturns) {
  for (const char* kind : {"instr-info", "asm-matcher"}) {
    const std::string text = fixture(fmt::format("{}-{}.inc", GetParam(), kind));
    const std::string wrapped =
        replaced(replaced(replaced(text, "|(1ULL", "\n    | (1ULL"), ",\t", ",\n  "), ", AMFBS",
                 ",\n AMFBS");
    const std::string expected = format_table(import_generated(text));
    for (const char* line_break : {"\n", "\r\n", "\n  812\t", "\nlib/ToyGenInstrInfo.inc:812:"})
      EXPECT_EQ(format_table(import_generated(replaced(wrapped, "\n", line_break))), expected)
          << kind << line_break;
  }
}

TEST(TableGen, AnOverriddenGenericOpcodeKeepsItsName) {
  for (const char* name : {"22-instr-info.inc", "22-dump.json"}) {
    const Table table = import_generated(fixture(name));
    EXPECT_EQ(descriptor(table, "LOAD_STACK_GUARD"), "0 1 reg:GPR pseudo may-load");
    for (const Row& row : table.rows) EXPECT_FALSE(row.name.starts_with("anonymous"));
  }
}

TEST(TableGenExcerpt, MarksWhatItDoesNotShow) {
  const Table table =
      import_generated(fmt::format("References\nx/ToyGenInstrInfo.inc16587 {}", kOldRow));
  EXPECT_EQ(table.target, "Toy");
  EXPECT_EQ(descriptor(table, "LD"), "4 1 ? ? may-load <?ImplicitList2");
  EXPECT_EQ(table.rows[0].line, 2);
  EXPECT_EQ(table.rows[0].hints.scheduling_class, 3);
  EXPECT_EQ(descriptor(import_generated(kNewRow), "LD"),
            "4 1 ? ? <?ImplicitOps.5x1 >?ImplicitOps.6x2");
}

TEST(TableGenExcerpt, UsesThePiecesOfPoolsThatItShows) {
  const Table table = import_generated(fmt::format(
      "/* 5 */ Toy::A, Toy::B, Toy::C,\n/* 40 */ {{ -1, 0, MCOI::OPERAND_IMMEDIATE, 0 }},\n{}",
      kNewRow));
  EXPECT_EQ(descriptor(table, "LD"), "4 1 imm ? <A >B >C");
}

TEST(TableGenExcerpt, MayRepeatARowAndWrapItsName) {
  const Table table =
      import_generated(replaced(kOldRow, "= LD", "=\n   // LD") + replaced(kOldRow, "7", "9"));
  EXPECT_EQ(table.rows.size(), 1);
}

TEST(TableGenExcerpt, TellsTokensAndPredicatesByTheirSpelling) {
  EXPECT_THAT(
      matches(import_generated("{ 0 /* a.b */, X::A, Convert_NoOperands, "
                               "AMFBS_IsThumb2_HasV8_1a_HasSVE_or_HasSME_isGFX9,"
                               " { MCK__DOT_f16, MCK__91_, MCK_0, MCK_lsl, MCK_a_95_b, "
                               "MCK_tGPR, MCK_VReg_64_Align2 }, },"
                               "{ 0 /*  */, X::B, Convert_NoOperands, AMFBS_None, {  }, },")),
      ElementsAre("match A a.b '.f16 '[ '0 'lsl 'a_b tGPR VReg_64_Align2 "
                  "requires=IsThumb2,HasV8_1a,HasSVE_or_HasSME,isGFX9",
                  "match B -"));
}

TEST(TableGenExcerpt, ReadsTheSharedListings) {
  if (!std::filesystem::exists(source_path("../shared/listings")))
    GTEST_SKIP() << "../shared/listings is absent";
  for (const auto& [name, target, rows] : {std::tuple{"nvptx-instr-info", "NVPTX", 25},
                                           {"r600-instr-info", "R600", 28},
                                           {"amdgpu-buffer-instr-info", "AMDGPU", 42},
                                           {"amdgpu-vop1-instr-info", "AMDGPU", 115},
                                           {"arm-asm-matcher", "ARM", 31}}) {
    const Table table = import_generated(
        must(read_text_file(source_path(fmt::format("../shared/listings/{}.txt", name)))));
    EXPECT_EQ(table.target, target);
    EXPECT_EQ(table.rows.size() + table.matches.size(), rows);
  }
}

TEST(TableGenErrors, NameTheLineAndTheCause) {
  const std::string array = "OperandInfo9[] = { { -1, 0, MCOI::OPERAND_UNKNOWN, 0 }, };";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {replaced(kOldRow, "MayLoad", "MayLaod"), "unknown flag MCID::MayLaod"},
           {replaced(kOldRow, " 4, 3,", " 4,"), "it has 9 fields"},
           {replaced(kOldRow, " 4, 3,", " 4 3, 3,"), "the size is '4 3'"},
           {replaced(kOldRow, " 4, 3,", " 4, 3, 0,"), "the number of implicit defs"},
           {replaced(kOldRow, "0x82ULL", "0x8gULL"), "TSFlags is"},
           {replaced(kOldRow, "OperandInfo9", "nullptr"), "no array of them"},
           {replaced(kOldRow, "// Inst #7 = LD", ""), "lacks the comment"},
           {std::string(kOldRow) + array, "OperandInfo9 holds 1"},
           {replaced(array, "0 }", "TIED }"), "unknown constraint"},
           {replaced(array, "-1, 0", "-1, 0|(1<<MCOI::Odd)"), "unknown flag MCOI::Odd"},
           {replaced(kNewRow, "ToyOpInfoBase + ", ""), "neither offset"},
           {replaced(kMatch, " Convert__Reg1_0,", ""), "3 fields before its classes"},
           {replaced(kMatch, "MCK_Imm", "Imm"), "expected a class"},
           {replaced(kMatch, "AMFBS_", ""), "like AMFBS_None"},
           {replaced(kMatch, "/* ld */", ""), "breaks off"}})
    EXPECT_THAT(error_of("title\n" + text), testing::AllOf(StartsWith("in:2: "), HasSubstr(cause)));
  EXPECT_EQ(error_of(std::string(kOldRow) + replaced(kOldRow, "MayLoad", "MayStore")),
            "in:2: cannot read LD: it is also on line 1, with other content");
  EXPECT_THAT(error_of("{ 4 /* beq */, 1 /* 0 */, MCK_Target, AMFBS_None },"),
              HasSubstr("found no descriptor or matcher row"));
}

TEST(TableGenErrors, ARowThatIsCutAtEitherEndIsNeverSkipped) {
  for (const std::string_view row : {kOldRow, kNewRow, kMatch}) {
    const std::string whole = replaced(row, "LD", "ST");
    const auto error_with = [&](std::string_view piece) {
      return error_of(fmt::format("{}{}\n{}", whole, piece, whole));
    };
    for (size_t kept = 3; kept <= row.rfind('}'); ++kept)
      EXPECT_THAT(error_with(row.substr(0, kept)), StartsWith("in:2: ")) << row.substr(0, kept);
    const size_t last = row.find(row == kMatch ? "MCK_Imm" : "0x");
    for (size_t lost = 1; lost <= last; ++lost)
      EXPECT_THAT(error_with(row.substr(lost)), StartsWith("in:2: ")) << row.substr(lost);
  }
}

TEST(TableGen, LeavesOtherFormatsAlone) {
  EXPECT_FALSE(is_tablegen_output(""));
  EXPECT_FALSE(is_tablegen_output(R"({ "_meta": {"license": "MCID::"}, "instructions": []})"));
  EXPECT_FALSE(is_tablegen_output("name\tmask\tvalue\nADD\t0xff\t0x01\n"));
  EXPECT_FALSE(is_tablegen_output(fmt::format("# From {}encfuzz-table 1\n", kOldRow)));
}

class TableGenDump : public testing::TestWithParam<int> {
 protected:
  static std::string text() { return fixture(fmt::format("{}-dump.json", GetParam())); }
};
INSTANTIATE_TEST_SUITE_P(Llvm, TableGenDump, testing::Values(10, 22),
                         testing::PrintToStringParamName());

TEST_P(TableGenDump, GivesDescriptorsMnemonicsAndFeatures) {
  const Table table = import_generated(text());
  expect_toy_descriptors(table);
  EXPECT_EQ(table.origin + " " + table.origin_version, "tablegen json");
  EXPECT_EQ(row_of(table, "LOAD").mnemonic, "load");
  EXPECT_THAT(row_of(table, "MUL").features, ElementsAre("mul", "v1.1"));
  EXPECT_EQ(row_of(table, "DIV").features.size(), GetParam() == 10 ? 1 : 0);
  EXPECT_EQ(row_of(table, "ADD_Twin").forms.at(0).value, row_of(table, "ADD").forms.at(0).value);
  EXPECT_THAT(row_of(table, "RET").forms, IsEmpty());
  EXPECT_EQ(row_of(import_generated(replaced(text(), "load .w", "{ld|load}.w")), "LOAD").mnemonic,
            "ld.w");
}

TEST_P(TableGenDump, DecodesByTheInstBits) {
  const Table table = import_generated(text());
  EXPECT_EQ(decoded(table, {0b10'011'010, 0b0001'001'0}), "ADD R1 R2 R3");
  EXPECT_EQ(decoded(table, {0b10'011'011, 0b0001'001'0}), "invalid");
  EXPECT_EQ(decoded(table, {0x03, 0x68}), "BEQ 4102");
  EXPECT_EQ(decoded(table, {0b10'11'1'101, 0b0100'10'01}), "INC R2 9 3 1");
  EXPECT_EQ(decoded(table, {0b10'11'1'101, 0b0100'11'01}), "invalid");
  EXPECT_THAT(row_of(table, "MUL").forms.at(0).should_be.positions(), ElementsAre(0, 1));
  EXPECT_THAT(table.ignored_bits(row_of(table, "INC").forms.at(0)).positions(),
              ElementsAre(0, 1, 2));
  EXPECT_EQ(decoded(import_generated(text(), Units{2, true}), {0x68, 0x03}), "BEQ 4102");
}

TEST_P(TableGenDump, RefusesADamagedDump) {
  EXPECT_THAT(error_of(text().substr(0, text().size() / 2)), HasSubstr("breaks off"));
  EXPECT_THAT(error_of(replaced(text(), "\n\"uimm4\"", "\n\"other\"")),
              testing::ContainsRegex("^in:[1-9][0-9]+: cannot read INC: .*operand 'uimm4'"));
  EXPECT_THAT(error_of(replaced(text(), "$rd = $rs", "$rd = $rx")), HasSubstr("'$rd = $rx'"));
  EXPECT_THAT(error_of(R"({"!instanceof": {}})"), HasSubstr("no Instruction record"));
}

TEST(TableGenDumpForms, AWiderFormYieldsAndARepeatedBitMustAgree) {
  const auto record = [](std::string_view name, std::string_view low_bits) {
    return fmt::format(
        R"("{}": {{"!superclasses": ["Instruction"], "Inst": [{}, 0, 0, 0, 0, 0, 1],
           "InOperandList": {{"kind": "dag"}}, "OutOperandList": {{"kind": "dag"}}}})",
        name, low_bits);
  };
  const Table table = import_generated(fmt::format(
      "{{{}, {}}}", record("ANY", R"({"kind": "var", "var": "a"}, {"kind": "var", "var": "a"})"),
      record("NOP", "0, 0")));
  EXPECT_EQ(decoded(table, {0x80}), "NOP");
  EXPECT_EQ(decoded(table, {0x83}), "ANY 1");
  EXPECT_EQ(decoded(table, {0x81}), "invalid");
}

TEST(TableGen, WhatSurvivesRandomDamageReadsBack) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  unsigned survivors = 0;
  for (const char* name :
       {"10-instr-info.inc", "19-instr-info.inc", "19-asm-matcher.inc", "22-dump.json"}) {
    const std::string text = fixture(name);
    for (int round = 0; round < 200; ++round) {
      std::string damaged = text;
      const size_t at = random() % text.size();
      damaged.replace(at, random() % 3, text.substr(random() % text.size(), 2));
      const Result<Table> table = import_tablegen({"in", damaged}, {});
      if (!table) continue;
      ++survivors;
      const std::string written = format_table(*table);
      EXPECT_EQ(format_table(must(parse_table({"written", written}))), written);
    }
  }
  EXPECT_GT(survivors, 100);
}

}  // namespace
}  // namespace encfuzz
