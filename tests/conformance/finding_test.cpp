// What findings say of planted faults, whose right words are known from the plant.
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PlantedFault : public testing::Test {
 protected:
  // $llvm and $capstone are the options for the oracles with the faults.
  Ran plant(const std::string& flaws, const std::string& command) const {
    const Ran ran = run_in(
        scratch, fmt::format("llvm=--oracle=$PLANTED/planted-llvm.so; "
                             "capstone='--oracle=llvm --oracle='$PLANTED/planted-capstone.so; "
                             "ENCFUZZ_PLANTED='{}' encfuzz {} --no-baseline -j1",
                             flaws, command));
    EXPECT_EQ(ran.status, 1) << ran.err;
    return ran;
  }

  std::vector<Json> faults(const char* target = "riscv64") const {
    return new_faults(report_in(scratch, target));
  }

  Json only_fault(const char* target = "riscv64") const {
    const std::vector<Json> all = faults(target);
    EXPECT_EQ(all.size(), 1) << dump(all, 1);
    return all.at(0);
  }

  Scratch scratch;
};

TEST_F(PlantedFault, OfALostSignHasBothValuesAndItsCondition) {
  // xori a0, a1, -2 has the immediate 0xffe, which is 4094.
  const Ran ran = plant("8000707f 80004013 operand 2 0xfff 1 0",
                        "sweep riscv64 --range 0xffe5c513:0xffe5c513 $llvm");
  const Json fault = only_fault();
  EXPECT_EQ(fault["summary"],
            "LLVM decodes operand 3 of `xori a0, a1, -2` as 4094; the table has -2 "
            "(when the operand in bits 31:20 is negative)");
  EXPECT_EQ(fault["mnemonic"], "xori");
  EXPECT_EQ(fault["expected"], "XORI X10 X11 -2");
  EXPECT_EQ(fault["actual"], "XORI X10 X11 4094");
  EXPECT_EQ(fault["relation"], "signedness");
  EXPECT_EQ(fault["condition"], "the operand in bits 31:20 is negative");
  EXPECT_THAT(ran.out, HasSubstr("expected: XORI X10 X11 -2\n      actual: XORI X10 X11 4094\n"));
}

TEST_F(PlantedFault, OfACrashNamesTheRegisterThatBringsIt) {
  // mul t6, a1, a2.
  plant("fe007fff 02000fb3 crash", "sweep riscv64 --range 0x02c58fb3:0x02c58fb3 $llvm");
  const Json fault = only_fault();
  EXPECT_EQ(fault["summary"],
            "LLVM dies of SIGSEGV when it decodes b38fc502, which has the opcode bits of MUL "
            "(when the register in bits 11:7 is X31)");
  EXPECT_EQ(fault["condition"], "the register in bits 11:7 is X31");
  EXPECT_EQ(fault["suspects"], Json::array({"llvm"}));
}

TEST_F(PlantedFault, OfAnotherMnemonicHasBothTextsAndNoCondition) {
  // Without bit 25, every mul is an add.
  plant("fe00707f 02000033 flip 0x2000000",
        "sweep riscv64 --range 0x02c58533:0x02c58533 $capstone");
  const Json fault = only_fault();
  EXPECT_EQ(fault["summary"],
            "Capstone prints `add a0, a1, a2` where LLVM prints `mul a0, a1, a2`");
  EXPECT_EQ(fault["expected"], "mul a0, a1, a2");
  EXPECT_EQ(fault["actual"], "add a0, a1, a2");
  EXPECT_FALSE(fault.contains("condition"));
  EXPECT_EQ(fault["suspects"], Json::array({"capstone"}));
}

TEST_F(PlantedFault, OfARefusalSaysWhatTheBytesAre) {
  // Every xor that has a2 as its second source.
  plant("fff0707f 00c04033 refuse", "sweep riscv64 --range 0x00c5c533:0x00c5c533 $capstone");
  const Json fault = only_fault();
  EXPECT_EQ(fault["summary"],
            "Capstone refuses 33c5c500, which LLVM decodes as `xor a0, a1, a2` "
            "(when the register in bits 24:20 is X12)");
  EXPECT_EQ(fault["expected"], "xor a0, a1, a2");
  EXPECT_EQ(fault["actual"], "refused");
}

TEST_F(PlantedFault, AndAnotherWithALikeSymptomAreTwoFindings) {
  // Each gives a wrong register from x16 on: the result of xor, and the second source of or.
  for (const char* oracle : {"$llvm", "$capstone"}) {
    plant("fe00787f 4833 flip 0x80;ff00707f 1006033 flip 0x100000",
          fmt::format("check riscv64 --only XOR --only OR --samples 16 {}", oracle));
    std::vector<Json> all = faults();
    std::erase_if(
        all, [](const Json& fault) { return fault["opcode"] != "XOR" && fault["opcode"] != "OR"; });
    ASSERT_EQ(all.size(), 2) << oracle << dump(all, 1);
    EXPECT_EQ(all[0]["shape"], all[1]["shape"]);
    EXPECT_NE(all[0]["cause"], all[1]["cause"]);
    EXPECT_THAT((std::array{dump(all[0]["opcodes"]), dump(all[1]["opcodes"])}),
                testing::UnorderedElementsAre(R"(["XOR"])", R"(["OR"])"));
  }
}

TEST_F(PlantedFault, OnTwoRowsIsOneFinding) {
  plant("fe00507f 4033 flip 0x80", "check riscv64 --only XOR --only OR --samples 16 $llvm");
  EXPECT_EQ(only_fault()["opcodes"], Json::array({"OR", "XOR"}));
  EXPECT_THAT(only_fault().value("summary", ""), testing::EndsWith("(2 opcodes)"));
}

TEST_F(PlantedFault, OnTwoTargetsHasOneCauseAndIsListedOnce) {
  const Ran ran =
      plant("fe00707f 4033 flip 0x80", "check riscv32 riscv64 --only XOR --samples 16 $llvm");
  EXPECT_NE(only_fault("riscv32").value("cause", ""), "");
  EXPECT_EQ(only_fault("riscv32")["cause"], only_fault("riscv64")["cause"]);
  const std::string_view title = "LLVM decodes operand 1 of";
  // The index has a list for each suspect.
  const std::string index = must(read_file(scratch / "encfuzz-out/index.html"));
  const std::string of_llvm(cut(cut(index, "id=\"suspect-llvm\"").second, "</section>").first);
  for (const std::string& listing :
       {ran.out, must(read_file(scratch / "encfuzz-out/summary.md")), of_llvm}) {
    const size_t first = listing.find(title);
    ASSERT_NE(first, std::string::npos) << listing;
    EXPECT_EQ(listing.rfind(title), first) << listing;
    EXPECT_THAT(listing.substr(first, 600), testing::ContainsRegex("riscv32[^\n]*riscv64"));
  }
}

TEST_F(PlantedFault, InAnOperandRanksBeforeACrashOnNoInstructionAndAfterOneOnAnInstruction) {
  const auto kinds_with = [&](const char* crash) {
    // 0x0b is kept for custom extensions, 0x13 is addi and 0x17 is auipc.
    plant(fmt::format("ffffffff {} crash;ffffffff 00100513 flip 0x200000", crash),
          "sweep riscv64 --range 0x10050b:0x100517 $llvm");
    std::vector<std::string> kinds;
    for (const Json& fault : faults()) kinds.push_back(fault["kind"]);
    return kinds;
  };
  EXPECT_THAT(kinds_with("0010050b"), ElementsAre("decode", "crash"));
  EXPECT_THAT(kinds_with("00100517"), ElementsAre("crash", "decode"));
}

}  // namespace
}  // namespace encfuzz
