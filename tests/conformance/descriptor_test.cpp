// Descriptor and matcher tables: within a table, against an oracle, and between versions.
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Names = std::vector<std::string>;

// The findings of a level whose shape has this text.
std::vector<Json> findings_of(const Json& report, const char* level, const char* text = "") {
  std::vector<Json> found;
  for (const Json& finding : report.at("findings"))
    if (finding["level"] == level && finding["shape"].get<std::string>().contains(text))
      found.push_back(finding);
  return found;
}

std::set<std::string> opcodes_of(const std::vector<Json>& findings) {
  std::set<std::string> names;
  for (const Json& finding : findings)
    for (const Json& name : finding["opcodes"]) names.insert(name.get<std::string>());
  return names;
}

Json check(const std::string& target, const std::string& options, const std::string& before = ":") {
  const Ran ran = run(fmt::format("{}; encfuzz check {} {} -j1 >&2; cat encfuzz-out/*/report.json",
                                  before, target, options));
  if (ran.out.empty()) throw std::runtime_error(ran.err);
  return Json::parse(ran.out);
}

Json check_text(const std::string& target, const std::string& table) {
  const Scratch scratch;
  return check(target,
               "--oracle llvm --table " + scratch.write("t.tbl", "encfuzz-table 1\n" + table));
}

Json lint_text(const std::string& table) {
  const Scratch scratch;
  return Json::parse(
      run("encfuzz table lint --json " + scratch.write("t.tbl", "encfuzz-table 1\n" + table)).out);
}

TEST(Lint, ARealOpcodeNeedsItsPseudosMemoryFlagsAndRegistersButNotItsHints) {
  const Json report = lint_text(
      "operands two defs=1 reg reg\n"
      "row LOAD - - operands=two pseudo may-load uses=EXEC hints=Convergent sched=1 tsflags=1\n"
      "row LOAD_vi - - operands=two uses=EXEC side-effects\n"
      "row LOAD_gfx10 - - operands=two may-load\n"
      "row LOAD_gfx11 - - operands=two may-load uses=EXEC hints= sched=2 tsflags=2\n");
  EXPECT_EQ(findings_of(report, "fault").size(), 2);
  EXPECT_THAT(opcodes_of(findings_of(report, "fault", "memory flags")), ElementsAre("LOAD_vi"));
  EXPECT_THAT(opcodes_of(findings_of(report, "fault", "implicit uses")), ElementsAre("LOAD_gfx10"));
  for (const char* hint : {"hints", "scheduling class", "TSFlags"})
    EXPECT_THAT(opcodes_of(findings_of(report, "note", hint)), ElementsAre("LOAD_gfx11"));
}

TEST(Lint, FlagsEachContradictionWithinARow) {
  const std::vector<std::pair<const char*, const char*>> rows = {
      {"row A - - variadic-defs", "not variadic"},
      {"row A - - indirect-branch", "no branch"},
      {"layout L 32\nrow A - L 0{32} size=2", "another size than its descriptor declares"},
      {"layout L 32\nrow A - L 0{32} pseudo", "is a pseudo"},
      {"operands O defs=1 reg reg:tied=0 reg:tied=0\nrow A - - operands=O", "tied to one result"}};
  for (const auto& [row, shape] : rows)
    EXPECT_EQ(findings_of(lint_text(row), "fault", shape).size(), 1) << row;
}

TEST(Lint, AppliesTheTargetsRulesAsCheckDoes) {
  const Scratch scratch;
  copy_target(scratch, "bpf");
  const auto lint_with = [&](const std::string& rule) {
    scratch.write("data/bpf/rules.toml", fmt::format("format = 1\n{}", rule));
    return run_in(scratch, "ENCFUZZ_DATA=data encfuzz table lint bpf --json");
  };
  // LLVM declares 8 bytes for the two instructions that have 16.
  const Ran plain = lint_with("");
  EXPECT_EQ(plain.status, 1) << plain.err;
  EXPECT_THAT(opcodes_of(findings_of(Json::parse(plain.out), "fault")),
              ElementsAre("LD_imm64", "LD_pseudo"));

  const char* rule =
      "[[rule]]\nname = 'Wide loads'\nreason = 'Nothing reads their size.'\n"
      "kind = 'descriptor'\ngrade = 'convention'\n";
  const Json one = Json::parse(lint_with(fmt::format("{}opcodes = 'LD_pseudo'\n", rule)).out);
  EXPECT_THAT(opcodes_of(findings_of(one, "fault")), ElementsAre("LD_imm64"));
  EXPECT_THAT(opcodes_of(findings_of(one, "note")), ElementsAre("LD_pseudo"));
  EXPECT_EQ(findings_of(one, "note").at(0)["reason"], "Nothing reads their size.");
  for (const auto& [versions, status] : {std::pair{">=22 <23", 0}, {"<22", 1}})
    EXPECT_EQ(
        lint_with(fmt::format("{}opcodes = 'LD_*'\noracle = 'llvm {}'\n", rule, versions)).status,
        status)
        << versions;
}

TEST(Matcher, RowsThatAreRightPassAndEachWrongCopyIsFlagged) {
  const auto faults = [](const char* row) {
    const Json report = check_text("arm", std::string("match ") + row);
    EXPECT_EQ(report["instructions"]["exercised"], 1) << row;
    std::string shapes;
    for (const Json& fault : findings_of(report, "fault"))
      shapes += fmt::format("{} [{}]", fault.value("shape", ""), fault.value("operand", ""));
    return shapes;
  };
  EXPECT_EQ(faults("VSDOTQ vsdot '.s8 QPR QPR QPR requires=HasDotProd"), "");
  EXPECT_EQ(faults("CLZ clz CondCode GPR GPR requires=IsARM,HasV5T"), "");
  EXPECT_THAT(faults("VSDOTQ vsdot '.s8 QPR QPR GPR requires=HasDotProd"), HasSubstr("refuses"));
  EXPECT_THAT(faults("VSDOTD vsdot '.s8 QPR QPR QPR requires=HasDotProd"),
              HasSubstr("another opcode"));
  EXPECT_THAT(faults("VSDOTQ vsdot '.s8 QPR QPR QPR requires=HasNEON"), HasSubstr("only with"));
  EXPECT_THAT(faults("VSDOTQ vsdot '.s8 QPR QPR QPR requires=HasDotProd,HasCRC"),
              HasSubstr("without a feature that it names [crc]"));
}

TEST(Matcher, AnAliasMustDecodeToWhatAssemblesAlike) {
  const Scratch scratch;
  scratch.write("t.tbl",
                "encfuzz-table 1\nmatch STMIA stmea CondCode GPR RegList requires=IsARM\n"
                "match LDMIA ldmfd CondCode GPR RegList requires=IsARM\n");
  plant_build(scratch, "fork", "llvm", "0 0 replace stm stmdb");
  run_in(scratch, "encfuzz check arm --table t.tbl --oracle ./fork.so");
  const Json report = report_in(scratch, "arm");
  EXPECT_EQ(report["checks"]["assemble"]["checked"], 2);
  EXPECT_THAT(opcodes_of(new_faults(report, "assemble")), ElementsAre("STMIA"));
}

TEST(Matcher, ARowThatCannotBeTriedIsNotCountedAsExercised) {
  const std::string untried = "match CLZ clz CondCode GPR GPR requires=HasNoSuchThing\n";
  EXPECT_THAT([&] { check_text("arm", untried); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("nothing was compared")));
  const Json report =
      check_text("arm", untried + "match VSDOTQ vsdot '.s8 QPR QPR QPR requires=HasDotProd");
  EXPECT_THAT(findings_of(report, "fault"), IsEmpty());
  EXPECT_EQ(report["checks"]["feature"]["checked"], 1);
  EXPECT_THAT(opcodes_of(findings_of(report, "note", "not checked")), ElementsAre("CLZ"));
}

TEST(Features, ARowWithAFeatureTooFewOrTooManyIsFlagged) {
  const auto faults = [](const char* features) {
    return findings_of(
        check(
            "riscv64", "--table t.tbl --oracle llvm --samples 0 --only CLZ",
            fmt::format("encfuzz table show riscv64 CLZ | sed 's/features=zbb/features={}/' >t.tbl",
                        features)),
        "fault");
  };
  EXPECT_THAT(faults("zbb"), IsEmpty());
  EXPECT_THAT(faults("zba").at(0)["shape"].get<std::string>(), HasSubstr("only with a feature"));
  EXPECT_THAT(faults("zbb,zba").at(0)["summary"].get<std::string>(),
              HasSubstr("without the feature zba"));
}

TEST(Versions, AFindingSaysWhichHaveIt) {
  if (!installation().has_oracle("llvm-19")) GTEST_SKIP() << "not checked without LLVM 19";
  const Json report =
      check("arm", "--oracle llvm --oracle llvm-19 --only 'STRH_PRE' --only 'VDUP32d'");
  for (const auto& [shape, opcode] :
       {std::pair{"may-store", "STRH_PRE"}, {"more operands", "VDUP32d"}}) {
    const Json fault = findings_of(report, "fault", shape).at(0);
    EXPECT_THAT(fault["opcodes"].get<Names>(), Contains(opcode));
    ASSERT_EQ(fault["seen_in"].size(), 1);
    EXPECT_EQ(fault["seen_in"][0]["oracle"], "llvm-19");
  }
  EXPECT_THAT(findings_of(report, "fault", "more operands").at(0)["detail"].get<std::string>(),
              HasSubstr("6 where 4"));
}

TEST(Versions, ARuleThatBlamesLlvmDoesNotGiveOneBuildTheFaultOfAnother) {
  if (!installation().has_oracle("llvm-19")) GTEST_SKIP() << "not checked without LLVM 19";
  // Only LLVM 19 reads a REX prefix before a segment prefix as an instruction.
  const Json report =
      Json::parse(run("encfuzz repro x86-64 4f3e01cb --oracle llvm --oracle llvm-19 --json").out);
  const Json fault = findings_of(report, "fault", "loses bits").at(0);
  ASSERT_EQ(fault["seen_in"].size(), 1);
  EXPECT_EQ(fault["seen_in"][0]["oracle"], "llvm-19");
}

TEST(Versions, AProcessorThatOneLacksIsNotChecked) {
  if (!installation().has_oracle("llvm-14")) GTEST_SKIP() << "not checked without LLVM 14";
  const Json report = Json::parse(
      run("encfuzz check gfx1200 gfx900 --oracle llvm --oracle llvm-14 --only 'S_NOP*' -j1 >&2; "
          "cat encfuzz-out/gfx1200/report.json")
          .out);
  EXPECT_THAT(report["notices"].get<Names>(), Contains(HasSubstr("not checked against llvm-14")));
  for (const char* oracles : {"--oracle llvm --oracle llvm-14", "--oracle llvm-14"}) {
    const Ran refused = run(fmt::format("encfuzz check gfx1200 {}", oracles));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("cannot check gfx1200"));
  }
  EXPECT_GE(
      check("aarch64", "--oracle llvm-14 --only 'ADD_ZZZ_B'")["checks"]["reassemble"]["checked"],
      1);
}

TEST(TableDiff, ListsWhatChangedBetweenOracleVersions) {
  if (!installation().has_oracle("llvm-19")) GTEST_SKIP() << "not checked without LLVM 19";
  const Ran ran = run("encfuzz table diff arm@llvm-19 llvm --all");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("STRH_PRE: gains the flag `may-store`"));
}

TEST(TableDiff, ListsRowsAndEncodingsAndIsCleanOnEqualTables) {
  EXPECT_EQ(run("encfuzz table show riscv64 >a.tbl; encfuzz table diff riscv64 a.tbl").status, 0);
  const Json diff = Json::parse(
      run("encfuzz table show riscv64 ADDI XORI >a.tbl; "
          "encfuzz table show riscv64 ADDI ORI | sed 's/ signed 12/ unsigned 12/' >b.tbl; "
          "encfuzz table diff a.tbl b.tbl --json")
          .out);
  EXPECT_THAT(diff["removed"].get<Names>(), ElementsAre("XORI"));
  EXPECT_THAT(diff["added"].get<Names>(), ElementsAre("ORI"));
  ASSERT_EQ(diff["changed"].size(), 1);
  EXPECT_EQ(diff["changed"][0]["property"], "fields");
}

TEST(TableDiff, OfTwoTablesWithoutRowsIsAnError) {
  const Ran ran = run("echo 'encfuzz-table 1' | tee a.tbl >b.tbl; encfuzz table diff a.tbl b.tbl");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("a.tbl and b.tbl have no rows"));
}

TEST(Encoder, AWrongFieldIsFlaggedWithoutAnyDecoder) {
  const auto faults = [](const char* edit) {
    return findings_of(
        check("gfx700", "--table t.tbl --no-baseline",
              fmt::format("encfuzz table show gfx700 'S_MOVK_I32_*' | sed '{}' >t.tbl", edit)),
        "fault", "as another instruction");
  };
  EXPECT_THAT(faults(""), IsEmpty());
  EXPECT_THAT(faults("s/=15:0/=7:0,15:8/"), Not(IsEmpty()));
}

TEST(Encoder, TheLiftedTablesDecodeWhatLlvmMcAssembles) {
  EXPECT_THAT(run("encfuzz decode gfx700 \"$(echo 'v_add_f32 v1, 0x12345678, v3' | "
                  "llvm-mc-22 -triple=amdgcn -mcpu=gfx700 --show-encoding | grep -o '\\[0x.*')\"")
                  .out,
              HasSubstr("V_ADD_F32_e32_gfx6_gfx7 VGPR1 lit(0x12345678) VGPR3"));
}

TEST(Ptxas, JudgesTextWhereItIsOnThePathAndIsMissedAloudElsewhere) {
  const Json without =
      check("nvptx", "--only 'ADD32rr'", "PATH=$(dirname $(which encfuzz)):/usr/bin");
  if (!std::filesystem::exists("/usr/bin/ptxas"))
    EXPECT_THAT(without["notices"].get<Names>(), Contains(HasSubstr("no ptxas on the PATH")));
  if (!has_program("ptxas")) GTEST_SKIP() << "not checked without ptxas";
  const Json with = check("nvptx", "--only 'ADD32rr'");
  EXPECT_EQ(with["checks"]["reassemble"]["checked"], 1);
  EXPECT_THAT(with["findings"], IsEmpty());
}

TEST(Unlisted, IsLiftedOnceAndThenKnownByName) {
  const Ran ran =
      run("export ENCFUZZ_CACHE_DIR=cache; check() { encfuzz check --triple avr --cpu atmega328 "
          "--samples 4 -j1 >&2; stat -c %y cache/*/table.tbl; }; (check; check) | uniq | wc -l; "
          "encfuzz decode avr-atmega328 120c");
  EXPECT_EQ(ran.out, "1\n120c  ADDRdRr R1 R1 R2\n") << ran.err;
  EXPECT_EQ(run("ENCFUZZ_CACHE_DIR=cache encfuzz check --triple nonesuch").status, 2);
}

class Listings : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(path(""))) GTEST_SKIP() << "not checked without ../shared";
  }

  static std::string path(const std::string& name) {
    return source_path("../shared/listings/" + name);
  }

  static Json lint(const std::string& name) {
    return Json::parse(run("encfuzz table lint --json " + path(name)).out);
  }
};

TEST_F(Listings, LintFlagsOnlyTheBufferRows) {
  const Json buffers = lint("amdgpu-buffer-instr-info.txt");
  EXPECT_EQ(buffers["rows"], 42);
  EXPECT_EQ(findings_of(buffers, "fault").size(), 2);
  EXPECT_EQ(opcodes_of(findings_of(buffers, "fault")).size(), 22);
  for (const char* name : {"amdgpu-vop1-instr-info.txt", "nvptx-instr-info.txt",
                           "r600-instr-info.txt", "arm-asm-matcher.txt"})
    EXPECT_THAT(findings_of(lint(name), "fault"), IsEmpty()) << name;
}

TEST_F(Listings, AreComparedWithLlvm) {
  const auto against = [](const char* target, const char* name) {
    return check(target, "--oracle llvm --table " + path(name));
  };
  const Json generic = against("r600", "r600-instr-info.txt");
  for (const char* property : {"operands", "results", "size", "may-"})
    EXPECT_THAT(findings_of(generic, "fault", property), IsEmpty());
  EXPECT_EQ(
      findings_of(against("gfx1010", "amdgpu-buffer-instr-info.txt"), "fault", "number of operands")
          .at(0)["detail"],
      "6; the table has 9");
  EXPECT_EQ(
      opcodes_of(findings_of(against("nvptx", "nvptx-instr-info.txt"), "note", "removed")).size(),
      20);
  const Json matcher = against("arm", "arm-asm-matcher.txt");
  EXPECT_EQ(matcher["instructions"]["exercised"], 31);
  EXPECT_THAT(dump(matcher), HasSubstr("needs only aes"));
}

}  // namespace
}  // namespace encfuzz
