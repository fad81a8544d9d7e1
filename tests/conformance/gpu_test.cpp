// GPU rows against their siblings, other generations and lists that owe nothing to LLVM.
#include "conformance/run/row_cases.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

std::string gpu_list(const std::string& name) {
  return source_path("tests/fixtures/witnesses/" + name);
}

// The titles of the faults that a check of these rows finds.
std::vector<std::string> gpu_faults(const std::string& target, const std::string& rows,
                                    const Choices& choices = {}) {
  std::vector<std::string> titles;
  for (const Finding& finding :
       Bench(target, choices).check({.samples = 0, .only = {rows}}).findings) {
    if (!is_fault(finding.grade)) continue;
    titles.push_back(finding.words.summary);
    if (is_of_row(finding.example().difference.sort) &&
        finding.example().difference.facts().operation == ENCFUZZ_DECODE)
      EXPECT_EQ(finding.words.unproven, "") << finding.words.summary;
  }
  return titles;
}

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_origin_llvm()) GTEST_SKIP() << "not checked: the faults are of the tables' LLVM";
  }
};

TEST_F(Gpu, TheAssemblerKnowsWhichHaveXnackMask) {
  // `s_mov_b32 s0, xnack_mask_lo`, which llvm-mc assembles for the first and not for the second.
  // Its descriptor has two notes on both.
  const auto of_descriptor = testing::Property(&Finding::kind, Kind::descriptor);
  EXPECT_THAT(Bench("gfx900").findings_on("680080be"),
              testing::ElementsAre(of_descriptor, of_descriptor));
  EXPECT_THAT(Bench("gfx803").findings_on("680080be"),
              Contains(testing::Property(&Finding::kind, Kind::reassemble)));
}

TEST_F(Gpu, FaultsAreFoundWithoutAWitnessWhereSiblingsSuffice) {
  EXPECT_THAT(gpu_faults("gfx900", "V_INTERP_P2_F16*"),
              Contains(HasSubstr("V_INTERP_P2_F16_opsel_gfx9 does not list M0 as read, unlike")));
  EXPECT_THAT(
      gpu_faults("r600", "PRED_*"),
      testing::ElementsAre(HasSubstr("gives PRED_SETGT_INT the mnemonic `PRED_SETGE_INT`")));
  EXPECT_THAT(gpu_faults("gfx1010", "V_FMA_MIX_F32_vi"),
              Contains(HasSubstr("by the encoding of another generation")));
}

TEST_F(Gpu, DescriptorsAreComparedWithAListsColumns) {
  const Choices with_list{.witnesses = {gpu_list("gfx9.tsv")}};
  EXPECT_THAT(gpu_faults("gfx900", "S_SETVSKIP*", with_list),
              Contains(HasSubstr("S_SETVSKIP_vi lists SCC as written, but gfx9.tsv has")));
  EXPECT_THAT(gpu_faults("gfx900", "S_CMOV_B32*", with_list),
              Contains(HasSubstr("has 1 source in registers, but gfx9.tsv has 2 sources")));
  EXPECT_THAT(gpu_faults("gfx900", "S_RFE_B64*", with_list),
              Contains(HasSubstr("lacks the flag `branch`")));
  EXPECT_THAT(gpu_faults("gfx900", "S_ADD_U32*", with_list),
              testing::Not(Contains(HasSubstr("gfx9.tsv"))));
}

TEST_F(Gpu, ATargetWithoutADecoderIsComparedWithAListDirectly) {
  const Scratch folder;
  const std::string fields = "\"sdst:16:7,ssrc0:0:8,ssrc1:8:8\"";
  folder.write("list.csv", fmt::format("name,mnemonic,width,mask,value,fields,results,sources\n"
                                       "RIGHT,s_add_u32,32,0xff800000,0x80000000,{0},1 SCC,1 1\n"
                                       "NAME,s_mul_u32,32,0xff800000,0x80800000,{0},,\n"
                                       "SIZE,s_add_i32,32,0xff800000,0x81000000,{0},2 SCC,1 1\n"
                                       "ORDER,s_sub_i32,32,0xff800000,0x81800000,{1},,\n"
                                       "PLACE,s_addc_u32,32,0xff800000,0x9e000000,{0},,\n"
                                       "ABSENT,s_new,32,0xff800000,0x9e800000,{0},,\n",
                                       fields, "\"sdst:16:7,ssrc1:0:8,ssrc0:8:8\""));
  EXPECT_EQ(run_in(folder, "encfuzz check gfx700 --table list.csv").status, 1);
  const Json report = report_in(folder, "gfx700");
  std::map<std::string, std::string> statuses;
  for (const Json& row : report["specification"]["rows"]) statuses[row["name"]] = row["status"];
  EXPECT_EQ(statuses, (std::map<std::string, std::string>{{"RIGHT", "confirmed"},
                                                          {"NAME", "contradicted"},
                                                          {"SIZE", "contradicted"},
                                                          {"ORDER", "contradicted"},
                                                          {"PLACE", "contradicted"},
                                                          {"ABSENT", "not checked"}}));
  EXPECT_THAT(gpu_faults("gfx700", "S_ADDC_U32*", {.witnesses = {folder / "list.csv"}}),
              Contains(HasSubstr("list.csv has `s_addc_u32` (PLACE) as 0000009e")));
  EXPECT_THAT(gpu_faults("r600", "PRED_SETGE_INT", {.witnesses = {gpu_list("evergreen.tsv")}}),
              IsEmpty());
}

TEST_F(Gpu, AUsersTableIsBlamedForWhatOnlyItHas) {
  const Scratch folder;
  const Ran ran =
      run_in(folder,
             "encfuzz table show gfx900 S_ADD_U32_vi | sed 's/ s_add_u32 / s_sub_u32 /' >t.tbl; "
             "encfuzz check gfx900 --table t.tbl --no-baseline --samples 0 --witness " +
                 gpu_list("gfx9.tsv"));
  EXPECT_THAT(ran.out, HasSubstr("The table encodes S_ADD_U32_vi as "));
  EXPECT_THAT(ran.out, HasSubstr("suspect: table; gfx9.tsv sides against it"));
}

// Both are descriptor faults on the entry's example.
TEST_F(Gpu, AnEntryOfOtherRulesDoesNotCoverAWitnesssFault) {
  const Scratch folder;
  folder.write("list.csv",
               "name,mnemonic,width,mask,value,class\n"
               "FORK,s_cbranch_g_fork,32,0xff800000,0x94800000,branch\n");
  const Ran ran =
      run_in(folder,
             "encfuzz check gfx803 --only S_CBRANCH_G_FORK_vi --no-baseline >/dev/null; "
             "encfuzz baseline --baseline known.toml; sed -i 's/^grouping = .*/grouping = "
             "\"2.0\"/' known.toml; "
             "encfuzz check gfx803 --table list.csv --samples 0 --baseline known.toml");
  EXPECT_EQ(ran.status, 1) << ran.out;
  EXPECT_THAT(ran.out, HasSubstr("lacks the flag `branch`"));
}

TEST_F(Gpu, AmdsXmlAndAMesaCheckoutConfirmRowsByEncodingAndDescriptor) {
  for (const char* source : {"amd-isa.xml", "mesa"}) {
    const Report report = Bench("gfx900", {.witnesses = {gpu_list(source)}})
                              .check({.samples = 0, .only = {"S_ADD_U32_vi"}});
    EXPECT_EQ(report.count_witnessed(kEncodingWitnessed), 1) << source;
    EXPECT_EQ(report.count_witnessed(kDescriptorWitnessed), 1) << source;
  }
}

TEST_F(Gpu, MesasListsGiveOnlyKnownFaultsWithoutADecoder) {
  const std::string lists = source_path("../shared/specs/mesa/");
  if (!std::filesystem::exists(lists)) GTEST_SKIP() << "not checked without " << lists;
  for (const auto& [target, list, confirmed] :
       {std::tuple{"gfx700", "aco-gfx7.tsv", 1000}, {"r600", "r600-evergreen.tsv", 120}}) {
    const Scratch folder;
    const Ran ran = run_in(
        folder, fmt::format("encfuzz check {} --samples 0 --table {}{}", target, lists, list));
    EXPECT_EQ(ran.status, 0) << ran.out;
    EXPECT_GT(report_in(folder, target)["specification"]["confirmed"], confirmed);
  }
}

// LLVM plays a decoder that falls back on another processor's tables.
TEST_F(Gpu, ADecoderThatTakesAnotherGenerationsEncodingsIsFoundOnEach) {
  for (const auto& [target, other] : std::map<std::string, std::string>{{"gfx803", "gfx900"},
                                                                        {"gfx900", "gfx942"},
                                                                        {"gfx942", "gfx803"},
                                                                        {"gfx1010", "gfx1030"},
                                                                        {"gfx1030", "gfx1010"},
                                                                        {"gfx1100", "gfx1030"},
                                                                        {"gfx1200", "gfx1100"}}) {
    const Scratch folder;
    for (const std::string& each : {target, other}) copy_target(folder, each);
    ASSERT_EQ(run_in(folder, fmt::format("sed -i 's/^cpu = .*/cpu = \"{}\"/' data/{}/profile.toml",
                                         other, target))
                  .status,
              0);
    Installation where = installation();
    where.data = folder.path / "data";
    Bench bench(target, {.oracles = {"llvm"}}, 1, where);
    Checker checker(bench, 0, Scope::lengths);
    Job job(checker);
    const std::vector<std::string>& others = bench.target->generations.others();
    for_each_foreign_case(*bench.target, std::ranges::find(others, other) - others.begin(),
                          job.sink());
    job.flush();
    EXPECT_TRUE(std::ranges::any_of(job.tally.findings, [](const Finding& finding) {
      return is_fault(finding.grade) && finding.rule.empty() &&
             finding.example().difference.sort == Sort::foreign_opcode;
    })) << target;
  }
}

TEST_F(Gpu, LintFindsTheOddOneOutInAWholeTableAndInAnExcerpt) {
  const std::string row = "BUFFER_LOAD_DWORDX2_OFFSET_gfx10";
  for (const char* rows : {"", "BUFFER_LOAD_DWORDX2_OFFSET_gfx10"}) {
    const Ran ran =
        run(fmt::format("encfuzz table show gfx1010 {} | sed '/^row {} /s/ may-load//' >t.tbl; "
                        "encfuzz table lint t.tbl",
                        rows, row));
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr(" 1 faults"));
    EXPECT_THAT(ran.out, HasSubstr(row + " lacks the flag `may-load`, unlike its 3 siblings"));
  }
}

// The nightly workflow lifts them all.
TEST_F(Gpu, CommittedTablesAreWhatTheLifterGives) {
  const std::string lift = "ENCFUZZ=encfuzz " + source_path("ci/lift").string();
  EXPECT_EQ(run(lift + " r600 nvptx bpf").status, 0);
  const Scratch folder;
  copy_target(folder, "r600");
  const Ran stale = run_in(
      folder, "sed -i /PRED_SETGT_INT/d data/r600/table.tbl; ENCFUZZ_DATA=$PWD/data " + lift);
  EXPECT_EQ(stale.status, 1);
  EXPECT_THAT(stale.err, HasSubstr("r600/table.tbl is not what the lifter gives"));
}

}  // namespace
}  // namespace encfuzz
