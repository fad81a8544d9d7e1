// What a reader sees and can do on the pages, in a real browser.
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

class Page : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_program("chromium")) GTEST_SKIP() << "not checked without Chromium";
    if (!has_capstone_5()) GTEST_SKIP() << "not checked without Capstone 5";
  }

  // Five rows of RISC-V. This Capstone takes another register in `add`, passes over `xor`, lacks
  // `add.uw` and misnames a control register in `csrrc`, which is known. `sub` is sound.
  void check_five_rows() const {
    plant_build(scratch, "fork", "capstone", "fe00707f 33 flip 0x80;fe00707f 4033 pass");
    ASSERT_EQ(
        run_in(scratch,
               "encfuzz check riscv64 --only ADD --only SUB --only XOR --only CSRRC --only ADD_UW "
               "--oracle llvm --oracle ./fork.so -j1")
            .status,
        1);
  }

  std::string on(const std::string& target, const std::string& script,
                 const std::string& anchor = "") const {
    return in_chromium(scratch / ("encfuzz-out/" + target + "/report.html"),
                       "const rows = () => [...$('#matrix').rows].slice(1).map((r) => "
                       "r.cells[0].textContent).join(' ');"
                       "const ids = () => shown('.finding').map((e) => e.id).join(' ');" +
                           script,
                       anchor);
  }

  Scratch scratch;
};

TEST_F(Page, OpensWithEachOraclesCountsAndWhatIsNew) {
  check_five_rows();
  const std::string capstone = on("riscv64", "return shown('.opening .oracle')[1].textContent;");
  EXPECT_THAT(capstone, HasSubstr("1 conform, 4 have a fault"));
  // The cases also reach four neighbours that it lacks, and two with faults. The table has 1305
  // rows.
  EXPECT_THAT(capstone, HasSubstr("5 are of extensions that it lacks, 1295 were not checked"));
  EXPECT_THAT(capstone, HasSubstr("rv64gc.tbl confirms 1"));
  EXPECT_THAT(capstone, HasSubstr("By extension"));
  EXPECT_THAT(on("riscv64", "return $('.opening .verdict.new h2').textContent;"),
              HasSubstr("new fault"));
}

TEST_F(Page, AnIdInTheAddressOpensItsFinding) {
  check_five_rows();
  const std::string script =
      "return $('#decode-4ca518d4').open + ' ' + $('nav a').getAttribute('href');";
  EXPECT_EQ(on("riscv64", script), "false ../index.html");
  EXPECT_EQ(on("riscv64", script, "decode-4ca518d4"), "true ../index.html");
}

TEST_F(Page, FiltersAreInTheAddressAndBackUndoesThem) {
  check_five_rows();
  EXPECT_EQ(on("riscv64", "return rows() + ', ' + $('[name=level]').value;", "level=new"),
            "ADD, new");
  EXPECT_EQ(on("riscv64", R"(
      set('level', 'fault'); set('search', 'c'); set('search', 'csrrc');
      const both = location.hash + ' ' + rows();
      await after(() => history.back());
      return [both.replace('&', ' '), location.hash, rows(), $('[name=search]').value].join(', ');)"),
            "#level=fault search=csrrc CSRRC, #level=fault, ADD CSRRC C_FLDSP C_LWSP, ");
}

TEST_F(Page, SearchTakesMnemonicsOpcodesBytesAndIds) {
  check_five_rows();
  EXPECT_EQ(on("riscv64", R"(
      return ['fence.tso', 'FENCE_TSO', '73bbdb3b', '0x73,0xbb,0xdb,0x3b', 'decode-4ca518d4', 'zzzz']
          .map((words) => { set('search', words); return rows(); }).join(', ');)"),
            "FENCE_TSO, FENCE_TSO, CSRRC, CSRRC, CSRRC, ");
}

TEST_F(Page, SearchFindsAMnemonicWithASuffixThatAnOperandGives) {
  run_in(scratch,
         "encfuzz check arm --only 'CPS*' --only 'VQSHLsv*' --samples 2 -j1; "
         "encfuzz check mips32 --only 'C_EQ_*' --samples 2 -j1");
  EXPECT_THAT(on("arm", "return rows();", "search=cpsie"), HasSubstr("CPS2p"));
  EXPECT_THAT(on("arm", "return rows();", "search=vqshl.s8"), HasSubstr("VQSHLsv8i8"));
  EXPECT_THAT(on("mips32", "return rows();", "search=c.eq.d"), HasSubstr("C_EQ_D"));
}

TEST_F(Page, ShowInTheMatrixSetsASearchAside) {
  check_five_rows();
  EXPECT_EQ(on("riscv64", "await after(() => $('#decode-4ca518d4 a.rows').click()); return rows();",
               "search=pmpaddr"),
            "CSRRC");
}

TEST_F(Page, ARowWithAFaultAndANoteIsAmongThoseWithANote) {
  plant_build(scratch, "fork", "llvm", "fe00707f 0800003b misencode");
  run_in(scratch, "encfuzz check riscv64 --only ADD_UW --oracle ./fork.so --oracle capstone -j1");
  for (const char* level : {"fault", "note"})
    EXPECT_THAT(on("riscv64", "return rows();", fmt::format("level={}&search=ADD_UW", level)),
                HasSubstr("ADD_UW"));
}

TEST_F(Page, ACheckThatDidNotRunIsCountedWithItsReason) {
  run_in(scratch, "encfuzz check gfx900 --only S_ABS_I32_vi --samples 2 -j1");
  const std::string seen = on("gfx900", R"(
      const effects = [...$('#checks').rows].find((r) => r.cells[0].textContent === 'effects');
      return [rows(), effects.cells[1].textContent, $('#matrix a.unchecked').title !== '',
              effects.cells[3].textContent].join(', ');)",
                              "level=unchecked&search=S_ABS_I32_vi");
  EXPECT_THAT(seen, testing::StartsWith("S_ABS_I32_vi, 0, true, It takes two oracles"));
}

TEST_F(Page, AFindingHasItsExpectedValueAndMarksTheOperandThatDiffers) {
  // The first operand is spelt `$4` and `$a0`, which is no difference.
  plant_build(scratch, "fork", "capstone", "0 0 digit");
  run_in(scratch, "encfuzz check mips32 --only SLL --oracle llvm --oracle ./fork.so -j1");
  EXPECT_EQ(on("mips32", R"(
      const finding = shown('.finding.new').find((e) => /sll .26, .gp, 0/.test(e.firstChild.textContent));
      const marks = [...finding.querySelectorAll('mark')];
      return [/expected: /.test(finding.textContent), finding.querySelector('summary').textContent.includes('`'),
              marks.length, marks.every((mark) => mark.nextSibling === null)].join(' ');)"),
            "true false 2 true");
}

TEST_F(Page, ACopyButtonHasALabelAndGivesASign) {
  check_five_rows();
  EXPECT_EQ(on("riscv64", R"(
      const button = $('#decode-4ca518d4 button.copy');
      const before = button.textContent;
      button.click();
      return [before, button.textContent !== before,
              getSelection().toString() === button.nextElementSibling.textContent].join(' ');)",
               "decode-4ca518d4"),
            "Copy true true");
}

TEST_F(Page, TheIndexListsOneOraclesCausesOverAllTargetsOnce) {
  run_in(scratch, "encfuzz check riscv32 riscv64 sparcv9 --only CSRRC --only MOVRri -j1");
  // The browser chooses the address's target only once the page has loaded.
  const std::string script = R"(
      await new Promise((done) => addEventListener('load', done));
      return [...document.querySelectorAll('.suspect-list')].filter((list) => list.offsetParent !== null)
          .map((list) => list.id + ' ' + [...list.querySelectorAll('li')].filter((li) => /pmpaddr14/.test(li.textContent))
                   .map((li) => [...li.querySelectorAll('a')].map((a) => a.textContent).join('+')).join(' ')).join(', ');)";
  const std::string index = scratch / "encfuzz-out/index.html";
  EXPECT_EQ(in_chromium(index, script, "suspect-capstone"), "suspect-capstone riscv32+riscv64");
  EXPECT_THAT(in_chromium(index, script), HasSubstr("suspect-llvm"));
}

}  // namespace
}  // namespace encfuzz
