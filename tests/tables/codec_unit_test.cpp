#include <set>

#include "conformance/compare/lint.h"
#include "tables/format/table_reader.h"
#include "tables/format/table_writer.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tests/support.h"
#include "tests/tables/instructions.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

struct Codec {
  explicit Codec(Table its_table) : table(std::move(its_table)), decoder(table), encoder(decoder) {}

  std::string decode(std::string_view digits) const {
    return row_and_operands(table, decoder.decode(hex(digits)));
  }
  std::string encode(std::string_view text) const {
    const Instruction given = parse_row_and_operands(table, text);
    const auto bytes = encoder.encode(given.row, given.operands);
    return bytes ? to_hex(*bytes) : encoder.explain_refusal(given.row, given.operands);
  }
  void expect(std::string_view digits, std::string_view text) const {
    EXPECT_EQ(decode(digits), text);
    EXPECT_EQ(encode(text), digits);
  }

  Table table;
  Decoder decoder;
  Encoder encoder;
};

Codec codec_of(const std::string& target) {
  return Codec(must(read_target_table(must(read_profile(installation().data, target)))));
}

TEST(Codec, OneRowDrivesBothDirections) {
  for (const Table& table :
       {toy_table(), must(parse_table({"again", format_table(toy_table())}))}) {
    const Codec toy(table);
    toy.expect("e30eb5fe", "BEQ X10 X11 -4");
    toy.expect("1305f5ff", "ADDI X10 X10 -1");
    toy.expect("13000000", "NOP");
    toy.expect("0d8d", "C_SUB X10 X10 X11");
    toy.expect("24fc", "PAIR X8 X9");
    toy.expect("1200", "LOAD X8 1");
    toy.expect("1e0078563412", "LOAD X8 lit(0x12345678)");
    toy.expect("d6ff", "PUSH X2 X1 X3");
  }
}

TEST(Codec, RefusesWhatARowExcludes) {
  const Codec toy(toy_table());
  EXPECT_EQ(toy.decode("20fc"), "invalid") << "equal registers";
  EXPECT_EQ(toy.decode("04fc"), "invalid") << "outside the set";
  EXPECT_EQ(toy.decode("1a00"), "invalid") << "an excluded entry";
  EXPECT_EQ(toy.decode("3200"), "invalid") << "a should-be bit";
  EXPECT_EQ(toy.decode("1e007856"), "invalid") << "a literal cut short";
  EXPECT_EQ(toy.decode("5200"), "LOAD X8 1") << "an ignored bit";
  EXPECT_THAT(toy.encode("BEQ X1 X2 3"), HasSubstr("operand 3 of BEQ cannot be 3"));
  EXPECT_THAT(toy.encode("BEQ X1 X2 4096"), HasSubstr("cannot be 4096"));
  EXPECT_THAT(toy.encode("BEQ X1 X2"), HasSubstr("takes 3 operands, not 2"));
  EXPECT_THAT(toy.encode("C_SUB X8 X9 X10"), HasSubstr("together"));
  EXPECT_THAT(toy.encode("ADDI X0 X0 0"), HasSubstr("together")) << "NOP owns the bits";
  EXPECT_EQ(toy.encode("LOAD X8 3"), "1e0003000000") << "a number that needs the literal";
}

// Their guards overlap, so one that is learnt early can be blamed for what another excludes.
TEST(Codec, MemoryCopiesTakeExactlyThreeDifferentRegisters) {
  const Codec aarch64 = codec_of("aarch64");
  size_t rows = 0;
  for (const Row& row : aarch64.table.rows) {
    if (!row.name.starts_with("CPY") || !std::ranges::count(row.features, "mops")) continue;
    ++rows;
    for (uint64_t registers = 0; registers < 1 << 15; ++registers) {
      const uint64_t to = registers & 31;
      const uint64_t size = (registers >> 5) & 31;
      const uint64_t from = registers >> 10;
      const Encoding bytes{4, row.forms[0].value | Word{{to | size << 5 | from << 16}}};
      ASSERT_EQ(aarch64.decoder.decode(bytes).valid(),
                to != 31 && from != 31 && to != from && to != size && from != size)
          << row.name << " " << to_hex(bytes);
    }
  }
  EXPECT_EQ(rows, 96);
}

// The bytes are from the architecture manuals.
TEST(Codec, CommittedTablesKnowFamiliarInstructions) {
  codec_of("aarch64").expect("20040091", "ADDXri X0 X1 1 0");
  codec_of("arm").expect("10402de9", "STMDB_UPD SP SP 14 noreg R4 LR");
  codec_of("thumb").expect("fff7feff", "tBL 14 noreg -4");
  codec_of("riscv64").expect("e30eb5fe", "BEQ X10 X11 -4");
  codec_of("mips32").expect("27bdffe0", "ADDiu SP SP -32");
  codec_of("ppc64").expect("38210070", "ADDI R1 R1 112");
  codec_of("systemz").expect("b9040023", "LGR R2D R3D");
  codec_of("sparcv9").expect("9de3bf50", "SAVEri O6 O6 -176");
  codec_of("loongarch64").expect("63c0ff02", "ADDI_D R3 R3 -16");
  codec_of("bpf").expect("0f21000000000000", "ADD_rr R1 R1 R2");
  codec_of("gfx900").expect("ff02007e78563412", "V_MOV_B32_e32_vi VGPR0 lit(0x12345678)");
}

TEST(Generator, ReachesEveryRegisterAndTheExcludedValues) {
  const Codec toy(toy_table());
  const Generator generator(toy.decoder);
  const RowId beq = toy.table.row_index.find("BEQ");
  std::set<int64_t> registers;
  for (uint64_t index = 0; index < 43; ++index)
    registers.insert(
        toy.decoder.decode(Encoding::of(generator.sample(beq, 7, index), 4)).operands[1].number);
  EXPECT_EQ(registers.size(), 32);
  EXPECT_EQ(generator.sample(beq, 7, 5), Generator(toy.decoder).sample(beq, 7, 5));
  EXPECT_NE(generator.sample(beq, 7, 5), generator.sample(beq, 8, 5));

  std::vector<Word> words;
  generator.all(toy.table.row_index.find("LOAD"), 1, 0, words);
  EXPECT_TRUE(
      std::ranges::any_of(words, [](const Word& word) { return (word.limbs[0] & 0x1f) == 0x1a; }));
}

TEST(Codec, AListDecodesAsTheTreeDoes) {
  for (const char* target : {"thumb", "gfx803", "x86-64"}) {
    const Codec codec = codec_of(target);
    const Decoder list(codec.table, Decoder::Search::list);
    Random random(1);
    size_t valid = 0;
    for (int i = 0; i < 3000; ++i) {
      const Encoding bytes = Encoding::of(random.word(), codec.table.max_length());
      const Instruction expected = codec.decoder.decode(bytes);
      const Instruction found = list.decode(bytes);
      ASSERT_TRUE(found.row == expected.row && same_operands(found.operands, expected.operands))
          << target << " " << to_hex(bytes);
      if (found.valid()) ++valid;
    }
    EXPECT_GT(valid, 300) << target;
  }
}

class CommittedTable : public testing::TestWithParam<std::string> {};

TEST_P(CommittedTable, IsWholeAndSoundAndWrittenAsItReads) {
  // What an independent prototype found with the same profiles.
  const std::map<std::string, size_t> counted = {
      {"aarch64", 7491}, {"arm", 1988},      {"thumb", 2038},       {"thumb-m", 1552},
      {"riscv32", 852},  {"riscv64", 1308},  {"gfx803", 2437},      {"gfx900", 3324},
      {"gfx942", 3156},  {"gfx1010", 7144},  {"gfx1030", 6843},     {"gfx1100", 6724},
      {"gfx1200", 5757}, {"x86-64", 20526},  {"mips32", 230},       {"ppc64", 1640},
      {"systemz", 2242}, {"sparcv9", 336},   {"loongarch64", 2032}, {"bpf", 175},
      {"r600", 282},     {"x86-32", 19393},  {"x86-16", 18547},     {"mips64", 983},
      {"mips32r6", 248}, {"micromips", 253}, {"ppc64le", 1640},     {"gfx90a", 3111},
      {"gfx950", 3338},  {"gfx1250", 4882},  {"hexagon", 1936},     {"m68k", 864},
      {"msp430", 327},   {"xtensa", 283},    {"avr", 95},           {"gfx1200+true16", 6064}};
  const auto path = installation().data / GetParam() / "table.tbl";
  const Table table = must(read_table(path));
  if (counted.contains(GetParam())) {
    EXPECT_GE(table.rows.size() * 100, counted.at(GetParam()) * 97);
  }
  const Profile profile = must(installation().profile(GetParam()));
  // LLVM cuts the negative offsets of these compact branches to 32 bits, which no type can say.
  const Globs compact = {"B[GL][ET]ZALC_MMR6", "BGEUC_MMR6", "BLTUC_MMR6"};
  EXPECT_LE(std::ranges::count_if(table.rows,
                                  [&](const Row& row) {
                                    return row.partial && !matches_any_glob(compact, row.name);
                                  }),
            table.rows.size() / 200);
  // A lifted table keeps LLVM's descriptors, with their contradictions.
  std::map<std::string, std::vector<std::string>> contradictory = {
      {"bpf", {"LD_imm64", "LD_pseudo"}},
      {"mips32", {"JALR_HB"}},
      {"mips32r6", {"JALR_HB"}},
      {"mips64", {"JALR_HB64"}},
      {"mips64+octeon", {"JALR_HB64"}},
      {"mips64+r6", {"JALR_HB64"}},
      {"micromips+r6", {"JALRC_HB_MMR6"}},
      {"hexagon",
       {"L4_return_map_to_raw_f", "L4_return_map_to_raw_fnew_pnt", "L4_return_map_to_raw_fnew_pt",
        "L4_return_map_to_raw_t", "L4_return_map_to_raw_tnew_pnt", "L4_return_map_to_raw_tnew_pt",
        "L6_return_map_to_raw", "S6_allocframe_to_raw"}}};
  std::set<std::string> faulted;
  for (const Difference& difference : lint(table)) {
    if (!is_fault(difference.facts().grade) || difference.allowance != Allowance::none) continue;
    // Rules say that an address list lengthens an AMDGPU image instruction, and a packet Hexagon's.
    if (difference.sort == Sort::declared_size &&
        (difference.opcode.contains("_nsa_") || profile.packet_joint != 0))
      continue;
    EXPECT_EQ(difference.kind(), Kind::descriptor) << difference.opcode;
    faulted.insert(difference.opcode);
  }
  EXPECT_THAT(faulted, testing::UnorderedElementsAreArray(contradictory[GetParam()]));
  if (profile.table_base.empty()) {
    EXPECT_TRUE(must(read_file(path)).ends_with(format_table(table)));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, CommittedTable, testing::ValuesIn(all_targets()), test_name);

}  // namespace
}  // namespace encfuzz
