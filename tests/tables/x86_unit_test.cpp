#include "conformance/run/row_cases.h"
#include "tables/format/table_reader.h"
#include "tables/hex.h"
#include "tables/x86/packing.h"
#include "tables/x86/scheme.h"
#include "tests/support.h"
#include "tests/tables/instructions.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;

const Target& x86_target(const std::string& name) {
  static std::map<std::string, std::unique_ptr<const Target>> targets;
  if (!targets.contains(name)) targets[name] = must(Target::load(installation(), name));
  return *targets[name];
}

const Target& x86_64() { return x86_target("x86-64"); }

std::string x86_reading(std::string_view digits, const Target& target = x86_64()) {
  const Instruction found = target.decoder.decode(hex(digits));
  if (found.valid() && found.length != digits.size() / 2)
    return fmt::format("{} bytes", found.length);
  return row_and_operands(target.table, found);
}

std::string encoded(std::string_view text, const Target& target = x86_64()) {
  const Instruction given = parse_row_and_operands(target.table, text);
  const auto bytes = target.encoder.encode(given.row, given.operands);
  return bytes ? to_hex(*bytes) : "refused";
}

// The bytes follow from the manuals' encoding rules. A memory operand is base, scale, index,
// displacement and segment.
TEST(X86, DecodesAndEncodesEachKindOfEncoding) {
  for (const auto& [digits, text] : std::vector<std::pair<const char*, const char*>>{
           {"90", "NOOP"},
           {"4190", "XCHG32ar R8D R8D"},
           {"4801d8", "ADD64rr RAX RAX RBX"},
           {"88e0", "MOV8rr AL AH"},
           {"4088e0", "MOV8rr AL SPL"},
           {"6681c33412", "ADD16ri BX BX 4660"},
           {"48b8efcdab8967452301", "MOV64ri RAX 81985529216486895"},
           {"8b0424", "MOV32rm EAX RSP 1 noreg 0 noreg"},
           {"418b4500", "MOV32rm EAX R13 1 noreg 0 noreg"},
           {"8b05fcffffff", "MOV32rm EAX RIP 1 noreg -4 noreg"},
           {"648b042528000000", "MOV32rm EAX noreg 1 noreg 40 FS"},
           {"67428b84a380000000", "MOV32rm EAX EBX 4 R12D 128 noreg"},
           {"c8100001", "ENTER 16 1"},
           {"0f84faffffff", "JCC_4 -6 4"},
           {"660f3a0fc108", "PALIGNRrri XMM0 XMM0 XMM1 8"},
           {"0f0f43019e", "PFADDrm MM0 MM0 RBX 1 noreg 1 noreg"},
           {"d55801c8", "ADD64rr R16 R16 R17"},
           {"c5f458c2", "VADDPSYrr YMM0 YMM1 YMM2"},
           {"c4c17458c2", "VADDPSYrr YMM0 YMM1 YMM10"},
           {"c4e3714ac230", "VBLENDVPSrrr XMM0 XMM1 XMM2 XMM3"},
           {"c4e269900424", "VPGATHERDDrm XMM0 XMM2 XMM0 RSP 1 XMM4 0 noreg XMM2"},
           {"62f27d41900c20", "VPGATHERDDZrm ZMM1 K1 ZMM1 K1 RAX 1 ZMM20 0 noreg"},
           {"8fe878c2c105", "VPROTDri XMM0 XMM1 5"},
           {"62f17448584001", "VADDPSZrm ZMM0 ZMM1 RAX 1 noreg 64 noreg"},
           {"62f17458584001", "VADDPSZrmb ZMM0 ZMM1 RAX 1 noreg 4 noreg"},
           {"62f17448588004000000", "VADDPSZrm ZMM0 ZMM1 RAX 1 noreg 4 noreg"},
           {"620174c258fe", "VADDPSZrrkz ZMM31 K2 ZMM17 ZMM30"}}) {
    EXPECT_EQ(x86_reading(digits), text);
    EXPECT_EQ(encoded(text), digits);
  }
}

TEST(X86, ReadsTheSameBytesByItsMode) {
  for (const auto& [name, digits, text] : std::vector<std::array<const char*, 3>>{
           {"x86-32", "40", "INC32r_alt EAX EAX"},
           {"x86-16", "40", "INC16r_alt AX AX"},
           {"x86-32", "8b05fcffffff", "MOV32rm EAX noreg 1 noreg -4 noreg"},
           {"x86-32", "678b4210", "MOV32rm EAX BP 1 SI 16 noreg"},
           {"x86-16", "8b4210", "MOV16rm AX BP 1 SI 16 noreg"},
           {"x86-16", "8b4600", "MOV16rm AX BP 1 noreg 0 noreg"},
           {"x86-16", "8b0e3412", "MOV16rm CX noreg 1 noreg 4660 noreg"},
           {"x86-16", "8b853412", "MOV16rm AX DI 1 noreg 4660 noreg"},
           {"x86-16", "67668b0488", "MOV32rm EAX EAX 4 ECX 0 noreg"},
           {"x86-32", "c403", "LES32rm EAX EBX 1 noreg 0 noreg"},
           {"x86-32", "d50a", "AAD8i8 10"},
           {"x86-32", "c5f458c2", "VADDPSYrr YMM0 YMM1 YMM2"},
           {"x86-32", "62f17448584001", "VADDPSZrm ZMM0 ZMM1 EAX 1 noreg 64 noreg"}}) {
    EXPECT_EQ(x86_reading(digits, x86_target(name)), text);
    EXPECT_EQ(encoded(text, x86_target(name)), digits);
  }
  EXPECT_EQ(encoded("ADD32rr R8D R8D EAX", x86_target("x86-32")), "refused");
  EXPECT_EQ(encoded("MOV16rm AX BX 1 BP 0 noreg", x86_target("x86-16")), "refused");
  EXPECT_EQ(encoded("MOV16rm AX BX 1 noreg 65536 noreg", x86_target("x86-16")), "refused");
}

TEST(X86, ReadsPrefixesAsTheProcessorDoes) {
  EXPECT_EQ(x86_reading("662e480ffcc1"), "PADDBrr XMM0 XMM0 XMM1") << "66 need not be last";
  EXPECT_EQ(x86_reading("f2f30f58c1"), "ADDSSrr_Int XMM0 XMM0 XMM1") << "the last of F2 and F3";
  EXPECT_EQ(x86_reading("482e01d8"), "ADD32rr EAX EAX EBX") << "a REX that is not last";
  EXPECT_EQ(x86_reading("66c5f458c2"), "invalid") << "66 before VEX";
  EXPECT_EQ(x86_reading("48d55801c8"), "invalid") << "REX before REX2";
  EXPECT_EQ(x86_reading("2e2e2e2e2e2e2e2e2e2e2e2e2e01d8"), "ADD32rr EAX EAX EBX");
  EXPECT_EQ(x86_reading("2e2e2e2e2e2e2e2e2e2e2e2e2e2e01d8"), "invalid") << "16 bytes";
  EXPECT_EQ(x86_reading("6681c334"), "invalid") << "an immediate cut short";
}

TEST(X86, RefusesOperandsThatNoEncodingHas) {
  EXPECT_EQ(encoded("MOV8rr SPL AH"), "refused");
  EXPECT_EQ(encoded("MOV32rm EAX RBX 1 RSP 0 noreg"), "refused");
  EXPECT_EQ(encoded("MOV32rm EAX RBX 1 ECX 0 noreg"), "refused");
  EXPECT_EQ(encoded("VADDPSYrr YMM0 YMM1 YMM16"), "refused");
}

TEST(X86, PacksWhatItUnpacks) {
  Random random(5);
  size_t tried = 0;
  for (int i = 0; i < 20000; ++i) {
    const x86::Mode mode = x86::kModes[i % x86::kModes.size()];
    const auto first = x86::unpack(Encoding::of(random.word(), kMaxBytes), mode);
    if (!first || first->word.bytes()[0] == x86::kLockPrefix) continue;
    // Only 64-bit mode has the registers that XOP's R and X would name.
    if (mode != x86::Mode::bits64 && (x86::kR.in(first->word) || x86::kX.in(first->word))) continue;
    const Encoding bytes = x86::pack(first->word, mode);
    const auto second = x86::unpack(bytes, mode);
    ASSERT_TRUE(second && second->word == first->word) << to_hex(bytes);
    ++tried;
  }
  EXPECT_GT(tried, 19000);
}

TEST(X86, CasesStackRepeatAndReorderPrefixes) {
  std::vector<std::string> cases;
  for_each_row_case(x86_64(), x86_64().table.row_index.find("PADDBrr"), 1, 0,
                    [&](const Case& each) { cases.push_back(to_hex(each.input.bytes)); });
  for (const char* start : {"662e480ffc", "6666660ffc", "f2660ffc", "66f20ffc", "4f660ffc"})
    EXPECT_THAT(cases, Contains(testing::StartsWith(start)));
  EXPECT_EQ(x86::scheme(x86::Mode::bits64).describe(hex("662e480ffcc1")),
            "66 2e rex legacy map=1 opcode=fc /0 register W");
}

TEST(X86, ATableNamesWhatIsWrongWithItsScheme) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, const char*>>{
           {"scheme z80", "t:2: unknown scheme 'z80'"},
           {"scheme x86-64\nlayout L 32", "t:3: layout L is too short"},
           {"scheme x86-64\nlayout L 96 disp8*0", "t:3: 'disp8*0' needs a unit"},
           {"layout L 32\nscheme x86-64", "t:3: a scheme must come before"}}) {
    const auto table = parse_table({"t", "encfuzz-table 1\n" + text});
    EXPECT_THAT(table ? "" : table.error().message, HasSubstr(message));
  }
}

}  // namespace
}  // namespace encfuzz
