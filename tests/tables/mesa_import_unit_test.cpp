// Importing Mesa's lists. The encodings are as LLVM's assembler gives them.
#include "tables/format/table_reader.h"
#include "tables/format/table_writer.h"
#include "tables/import/import.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kAcoPath = "src/amd/compiler/aco_opcodes.py";
constexpr const char* kR600Path = "src/gallium/drivers/r600/r600_isa.c";

std::filesystem::path mesa_fixture() { return source_path("tests/fixtures/witnesses/mesa"); }
std::string mesa_text(const char* path) { return must(read_text_file(mesa_fixture() / path)); }

Result<Table> import_mesa(const std::string& target,
                          const std::filesystem::path& path = mesa_fixture()) {
  return import_table_for(path, must(installation().profile(target)));
}

Result<Table> import_mesa_text(const std::string& target, std::string_view text) {
  const Scratch scratch;
  return import_mesa(target,
                     scratch.write(target == "r600" ? "r600_isa.c" : "aco_opcodes.py", text));
}

// As in `SOP2.S_ADD_U32 s_add_u32 1,SCC <- 1,1 salu`.
std::string mesa_view(const Table& table, std::string_view digits) {
  const Instruction instruction = Decoder(table).decode(hex(digits));
  if (!instruction.valid()) return "";
  const Row& row = table.rows[instruction.row];
  EXPECT_EQ(table.layouts[row.forms[0].layout].size, digits.size() / 2) << row.name;
  const auto list = [](const auto& accesses) {
    return accesses ? format_accesses(*accesses) : "-";
  };
  return fmt::format("{} {} {} <- {} {}", row.name, row.mnemonic, list(row.usage.results),
                     list(row.usage.sources), row.usage.category);
}

TEST(Mesa, GivesEachInstructionItsBitsResultsSourcesAndClass) {
  const Table table = must(import_mesa("gfx900"));
  EXPECT_EQ(table.origin, "mesa");
  EXPECT_EQ(table.origin_version, "0.1-fixture");
  EXPECT_EQ(mesa_view(table, "01020080"), "SOP2.S_ADD_U32 s_add_u32 1,SCC <- 1,1 salu");
  EXPECT_EQ(mesa_view(table, "02048085"), "SOP2.S_CSELECT_B64 s_cselect_b64 2 <- 2,2,SCC salu");
  EXPECT_EQ(mesa_view(table, "000081bf"), "SOPP.S_ENDPGM s_endpgm - <- - salu");
  EXPECT_EQ(mesa_view(table, "010082bf"), "SOPP.S_BRANCH s_branch - <- - branch");
  EXPECT_EQ(mesa_view(table, "008050dc02007f01"),
            "GLOBAL.GLOBAL_LOAD_DWORD global_load_dword - <- - vmem");
}

TEST(Mesa, AddsTheVop3FormUnlessThereIsALiteral) {
  const Table table = must(import_mesa("gfx900"));
  EXPECT_EQ(mesa_view(table, "01050002"), "VOP2.V_ADD_F32 v_add_f32 1 <- 1,1 valu32");
  EXPECT_EQ(mesa_view(table, "000001d101050200"), "VOP3.V_ADD_F32 v_add_f32 1 <- 1,1 valu32");
  EXPECT_THAT(mesa_view(table, "000041d101010000"), HasSubstr("VOP3.V_MOV_B32"));
  EXPECT_THAT(mesa_view(must(import_mesa("gfx1010")), "000081d501010000"),
              HasSubstr("VOP3.V_MOV_B32"));
  EXPECT_THAT(mesa_view(table, "0105003000002041"), HasSubstr("VOP2.V_MADAK_F32"));
  EXPECT_EQ(table.row_index.find("VOP3.V_MADAK_F32"), kNone);
  EXPECT_THAT(
      format_table(
          table, std::vector<RowId>{static_cast<RowId>(table.row_index.find("VOP3.V_ADD_CO_U32"))}),
      HasSubstr("sdst:u7=14:8"));
}

TEST(Mesa, TakesTheOpcodeAndTheSpellingOfTheTargetsGeneration) {
  const Table gfx11 = must(import_mesa("gfx1100"));
  EXPECT_THAT(mesa_view(must(import_mesa("gfx700")), "0102008a"), HasSubstr(" s_andn2_b32 "));
  EXPECT_THAT(mesa_view(must(import_mesa("gfx900")), "01020089"), HasSubstr(" s_andn2_b32 "));
  EXPECT_THAT(mesa_view(gfx11, "01020091"), HasSubstr(" s_and_not1_b32|s_andn2_b32 "));
  EXPECT_THAT(mesa_view(gfx11, "000052dc02007c01"),
              HasSubstr(" global_load_b32|global_load_dword "));
  EXPECT_EQ(gfx11.row_index.find("VOP2.V_MAC_F32"), kNone);
  EXPECT_EQ(row_of(must(import_mesa("gfx1200")), "SOP2.S_ADD_U32").mnemonic,
            "s_add_co_u32|s_add_u32");
}

TEST(Mesa, HasCmpxWriteVccTooBeforeGfx10) {
  EXPECT_THAT(mesa_view(must(import_mesa("gfx900")), "0105227c"), HasSubstr(" VCC,EXEC <-"));
  EXPECT_THAT(mesa_view(must(import_mesa("gfx1010")), "0105307d"), HasSubstr(" EXEC <-"));
}

TEST(Mesa, ReadsTypesAsSizesAndColumnsThatAreNew) {
  std::string text = mesa_text(kAcoPath) + R"(
SrcDestInfo = namedtuple('Type', ['fixed_reg', 'num_components', 'bit_size'])
Half = SrcDestInfo(FixedReg.not_fixed, 1, 16)
Pair = SrcDestInfo(FixedReg.not_fixed, 2, 32)
insn('s_mov_b64', op(gfx11_7=1), Format.SOP1, InstrClass.Salu, dst(noMods(Pair), EXEC_LOHI),
     mods(src(Half)))
)";
  text.insert(text.find("\"gfx12\""), "'gfx11_7', ");
  EXPECT_EQ(mesa_view(must(import_mesa_text("gfx1200", text)), "020180be"),
            "SOP1.S_MOV_B64 s_mov_b64 2,EXEC <- 1 salu");
  EXPECT_EQ(mesa_view(must(import_mesa_text("gfx1100", text)), "020180be"), "");
}

TEST(Mesa, NumbersTheComparisonsFromTheirTypesAndConditions) {
  const std::string text = mesa_text(kAcoPath) + R"(
VopcDataType = namedtuple('Type', ['size', 'kind', 'gfx11', 'gfx10', 'gfx8', 'gfx6'])
Half = VopcDataType(16, 'f', 0, 200, 32, 0)
dtypes = [Half, VopcDataType(64, 'i', 80, 160, 224, 160)]
COMPF = ['f', 'lt', 'eq', 'le', 'gt', 'lg', 'ge', 'o', 'u', 'nge', 'tru']
COMPI = ['f', 'lt', 'eq', 'le', 'gt', 'lg', 'tru']
)";
  const auto view = [&](const char* target, const char* digits) {
    return mesa_view(must(import_mesa_text(target, text)), digits);
  };
  EXPECT_EQ(view("gfx900", "0209ca7d"),
            "VOPC.V_CMP_LG_I64 v_cmp_ne_i64|v_cmp_lg_i64 VCC <- 2,2 valu64");
  EXPECT_THAT(view("gfx1010", "0105d27d"), HasSubstr("VOPC.V_CMP_NGE_F16 "));
  EXPECT_THAT(view("gfx1100", "0105027d"), HasSubstr("VOPC.V_CMPX_LT_F16 "));
  EXPECT_THAT(view("gfx1100", "0105007c"), HasSubstr("VOPC.V_CMP_F_F16 "));
  EXPECT_EQ(view("gfx1200", "0105007c"), "");
}

TEST(Mesa, ReadsEvergreensAluInstructionsWithTheirCountOfSources) {
  const Table table = must(import_mesa("r600"));
  EXPECT_EQ(table.rows.size(), 4);
  EXPECT_EQ(mesa_view(table, "00000080900c0000"), "OP2.MOV mov - <- ? ");
  EXPECT_EQ(mesa_view(table, "0000008000800200"), "OP3.MULADD muladd - <- ?,?,? ");
  EXPECT_EQ(mesa_view(table, "0000008000202200"), "LDS.LDS_SUB lds_sub - <- ?,? ");
  EXPECT_EQ(format_table(must(import_table(mesa_fixture() / kR600Path))), format_table(table));
}

TEST(Mesa, IsFoundFromAnyFolderOfTheCheckoutOrFromTheFile) {
  const std::string expected = format_table(must(import_mesa("gfx900")));
  for (const char* path : {"src", "src/amd/compiler/", "src/gallium", kAcoPath})
    EXPECT_EQ(format_table(must(import_mesa("gfx900", mesa_fixture() / path))), expected) << path;
  EXPECT_EQ(format_table(must(parse_table({"written", expected}))), expected);
}

TEST(Mesa, NeedsATargetWithTheListsGeneration) {
  EXPECT_THAT(import_table(mesa_fixture()).error().message, HasSubstr("--target gfx900"));
  EXPECT_THAT(import_mesa("riscv64").error().message,
              HasSubstr("the profile of riscv64 names none"));
  EXPECT_THAT(import_mesa("r600", mesa_fixture() / kAcoPath).error().message,
              HasSubstr("it is not for r600"));
  EXPECT_THAT(import_mesa("gfx900", mesa_fixture() / kR600Path).error().message,
              HasSubstr("it is not for gfx900"));
  const Scratch scratch;
  scratch.write(kAcoPath, mesa_text(kAcoPath));
  EXPECT_THAT(import_mesa("r600", scratch.path).error().message,
              HasSubstr("which this checkout lacks"));
  scratch.write("gpu/profile.toml", "format = 1\ngeneration = \"gfx900\"\n");
  EXPECT_THAT(read_profile(scratch.path, "gpu").error().message,
              HasSubstr("must be one of evergreen, gfx7"));
}

TEST(Mesa, NamesTheLineAndTheCauseOfWhatItCannotRead) {
  const std::string start = mesa_text(kAcoPath);
  const std::string place = fmt::format("aco_opcodes.py:{}: ", std::ranges::count(start, '\n') + 1);
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"insn('a', op(1 + 2), Format.SOP1)", "expected an opcode or -1, but found '1+2'"},
      {"insn('a', 3, Format.SOP1)", "expected op(...)"},
      {"insn('a', op(gfx99=1), Format.SOP1)", "op() has no place for 'gfx99'"},
      {"insn('a', op(256), Format.SOP1)", "0x100 of a does not fit"},
      {"insn('a', op(1), Format.SOP9)", "the format SOP9"},
      {"insn('a', op(1), Format.SOP1, InstrClass.New)", "expected an InstrClass"},
      {"insn('a', op(1), Format.SOP1, operands=src(MODE))", "but found 'MODE'"},
      {"insn('s_branch', op(9), Format.SOPP)", "s_branch is defined twice"},
      {"insn('s_' + x)", "name in quotes"},
      {"for i in range(4): insn(NAMES[i], op(i), Format.SOP1)", "Mesa's code is never run"},
      {"for i in MORE: SCALAR.add(i)", "Mesa's code is never run"},
      {"SCALAR.update(MORE)", "'SCALAR.update' cannot be read as data"},
      {"MORE = {('a', op(1))}", "no loop gives the table MORE a format"},
      {"MORE = {('a',)}\nfor (a, b) in MORE: insn(a, b)", "expected a tuple of 2 items"},
      {"MORE = {('a', op(1)),", "'{' is never closed"},
      {"MORE = 'a", "a string is never closed"},
      {"MORE = (1]", "']' closes no bracket"},
  };
  for (const auto& [line, cause] : mistakes) {
    const auto table = import_mesa_text("gfx900", start + line);
    ASSERT_FALSE(table) << line;
    EXPECT_THAT(table.error().message, AllOf(HasSubstr(place), HasSubstr(cause)));
  }
  EXPECT_THAT(import_mesa_text("gfx900", "SOP2 = {(0, 0, 0, 's_add_u32')}\n").error().message,
              HasSubstr("use Mesa 24.2 or later"));
  EXPECT_THAT(
      import_mesa_text("r600", "int r600_alu_op_table[] = {\n{\"ADD\", 2, 0}};").error().message,
      HasSubstr("r600_isa.c:2: expected a name"));
}

TEST(Mesa, ReadsCrlfAndSurvivesBeingCutAnywhere) {
  for (const auto& [target, path] : {std::pair{"gfx900", kAcoPath}, {"r600", kR600Path}}) {
    const Profile profile = must(installation().profile(target));
    const Scratch scratch;
    const auto import = [&](std::string_view text) {
      return import_table_for(scratch.write(path, text), profile);
    };
    const std::string text = mesa_text(path);
    const Table whole = must(import(text));
    std::string crlf;
    for (const char c : text) crlf += c == '\n' ? std::string("\r\n") : std::string(1, c);
    EXPECT_EQ(format_table(must(import(crlf))), format_table(whole));
    for (size_t size = 0; size < text.size(); size += 7) {
      const auto part = import(text.substr(0, size));
      if (!part) {
        EXPECT_THAT(part.error().message, testing::ContainsRegex("\\.(py|c):[0-9]+: ")) << size;
        continue;
      }
      for (const Row& row : part->rows) EXPECT_EQ(row.usage, row_of(whole, row.name).usage) << size;
    }
  }
}

}  // namespace
}  // namespace encfuzz
