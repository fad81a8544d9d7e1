// Faults that people have reported, each found by the cases of its row and with the right value.
#include "tests/support.h"

namespace encfuzz {
namespace {

struct ReportedFault {
  const char* name;
  const char* target;
  const char* oracle;  // Beside llvm.
  const char* bytes;
  const char* opcode;
  const char* suspect;
  const char* expected;
  const char* actual;
};

constexpr std::array<ReportedFault, 15> kReportedFaults = {{
    {"ShldHasNoAccessToCl", "x86-64", "capstone", "0fa5c0", "SHLD32rrCL", "capstone", "cl accessed",
     "no access"},
    {"ADisplacementHasTheOperandsSize", "x86-64", "capstone", "660f380005cf080100", "PSHUFBrm",
     "capstone", "the bytes of 0x108cf", "2 bytes at offset 5"},
    {"LeaReadsMemory", "x86-64", "capstone", "488d147f", "LEA64r", "capstone", "memory untouched",
     "memory read"},
    {"MovsbNeitherLoadsNorStores", "x86-64", "capstone", "a4", "MOVSB", "llvm",
     "memory read and written", "memory untouched"},
    {"SsOverridesFs", "x86-64", "zydis", "676426364e0f38f169cc", "MOVBE64mr", "llvm",
     "movbe qword ptr fs:[ecx-0x34], r13", "movbe qword ptr ss:[ecx - 52], r13"},
    {"RdpidIsRdseed", "x86-64", "capstone-4", "f30fc7f8", "RDPID64", "capstone-4", "rdpid rax",
     "rdseed eax"},
    {"AMemoryOperandLacksItsShift", "arm", "capstone", "020191e7", "LDRrs", "capstone", "2", "0"},
    {"AnAlignmentIsADisplacement", "arm", "capstone", "1f0720f4", "VLD1d8", "capstone",
     "0x40 as its alignment", "64"},
    {"LdrdHasNoPostIndex", "arm", "capstone", "d5a149e0", "LDRD_POST", "capstone", "post-index",
     "no post-index"},
    {"PoppingSpIsOrdinary", "thumb", "capstone", "bde80020", "t2LDMIA_UPD", "capstone",
     "unpredictable, or refused", "valid"},
    {"Ld1rLacksItsIncrement", "aarch64", "capstone", "00c8df4d", "LD1Rv4s_POST", "capstone", "4",
     "nothing"},
    {"MrsDoesNotReadNzcv", "aarch64", "capstone", "00423bd5", "MRS", "capstone", "nzcv accessed",
     "reads nothing, writes x0"},
    {"CrsetHasAGeneralRegister", "ppc64", "capstone-4", "4c000242", "CREQV", "capstone-4", "0",
     "r0"},
    {"SldiLacksItsAmount", "ppc64", "capstone-4", "7a8a83e4", "RLDICR", "capstone-4", "0x10",
     "nothing"},
    {"AReservedHintIsDropped", "ppc64", "capstone", "40b65a45", "gBCL", "capstone",
     "bcl 5, 22, .+23108", "bnel cr5, 0x5a44"},
}};

void expect_found(const ReportedFault& fault, const Choices& choices) {
  Bench bench(fault.target, choices);
  const std::vector<Finding> own = bench.findings_on(fault.bytes);
  const auto finding = std::ranges::find_if(own, [&](const Finding& each) {
    return is_fault(each.grade) && each.words.expected == fault.expected &&
           each.words.actual == fault.actual;
  });
  ASSERT_NE(finding, own.end());
  EXPECT_THAT(finding->words.suspects, testing::ElementsAre(fault.suspect));
  Report report = bench.check({.only = {fault.opcode}});
  const Finding* unaided = report.find(finding->id);
  ASSERT_NE(unaided, nullptr);
  EXPECT_THAT(unaided->opcodes(), testing::Contains(fault.opcode));
  EXPECT_EQ(unaided->words.unproven, "");
}

class Reported : public testing::TestWithParam<ReportedFault> {};

TEST_P(Reported, IsFoundUnaided) {
  const ReportedFault& fault = GetParam();
  if (!has_capstone_5() || !has_origin_llvm() || !installation().has_oracle(fault.oracle))
    GTEST_SKIP() << "not checked without the versions that have the fault";
  const bool is_default = std::ranges::count(kDefaultOracles, fault.oracle) > 0;
  expect_found(fault, is_default ? Choices{} : Choices{.oracles = {"llvm", fault.oracle}});
}

INSTANTIATE_TEST_SUITE_P(Faults, Reported, testing::ValuesIn(kReportedFaults),
                         [](const auto& info) { return std::string(info.param.name); });

TEST(ReportedCrash, OnAMissingLiteralIsFoundUnaided) {
  if (!has_origin_llvm()) GTEST_SKIP() << "not checked without the version that has the fault";
  for (const auto& [target, opcode] :
       {std::pair{"gfx900", "V_MOV_B32_e32_vi"}, {"gfx1200", "V_MOV_B32_e32_gfx12"}})
    expect_found(
        {"", target, "", "ff02007e", opcode, "llvm", "an answer or a refusal", "dies of SIGSEGV"},
        {});
}

TEST(ReportedCrash, OfHexagonsDecoderIsFoundUnaided) {
  if (!installation().has_oracle("llvm-19")) GTEST_SKIP() << "not checked without LLVM 19";
  expect_found({"", "hexagon", "", "00c08e6d", "Y4_crswap10", "llvm-19", "an answer or a refusal",
                "dies of SIGSEGV"},
               {.oracles = {"llvm-19"}});
}

TEST(ReportedFaults, OfX86sOtherModesAreFoundUnaided) {
  if (!has_capstone_5() || !has_origin_llvm())
    GTEST_SKIP() << "not checked without the versions that have the faults";
  for (const auto& [target, opcode, summary] :
       {std::tuple{"x86-32", "CALLpcrel16",
                   "^Capstone prints 66e8.* its target there is 0x.{1,4}($| )"},
        {"x86-32", "JMP_1", "^Capstone prints (66)+eb.* its target there is 0x.{1,4}($| )"},
        {"x86-16", "PUSH32i8", "`data32 push .*`data32` is ignored"}}) {
    std::vector<std::string> summaries;
    for (const Finding& finding : Bench(target).check({.only = {opcode}}).findings)
      if (is_fault(finding.grade)) summaries.push_back(finding.words.summary);
    EXPECT_THAT(summaries, testing::Contains(testing::ContainsRegex(summary)));
  }
}

}  // namespace
}  // namespace encfuzz
