// `encfuzz baseline` accepts and drops only what it should, and keeps what a person wrote.
#include "conformance/triage/baseline_file.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Two faults of a wrapped LLVM: addi's immediate, and the refusal of xori.
constexpr const char* kMisread = "707f 13 flip 0x100000";
constexpr const char* kRefusal = "707f 4013 refuse";

class BaselineCommand : public testing::Test {
 protected:
  void SetUp() override {
    with(kMisread, "$check --no-baseline; $baseline");
    ASSERT_THAT(entries(), Not(IsEmpty()));
  }

  Ran with(const std::string& flaws, const std::string& command) const {
    return run_in(
        scratch,
        fmt::format(
            "export ENCFUZZ_PLANTED='{}'; baseline='encfuzz baseline --baseline known.toml'; "
            "check=\"encfuzz check riscv64 --only ADDI --only XORI --samples 8 -j1 "
            "--oracle $PLANTED/planted-llvm.so\"; {}",
            flaws, command));
  }

  std::vector<BaselineEntry> entries() const {
    return must(read_baseline(scratch / "known.toml")).entries;
  }
  std::string text() const { return must(read_file(scratch / "known.toml")); }

  Scratch scratch;
};

TEST_F(BaselineCommand, PruneDropsWhatIsFixedAndAcceptsNothing) {
  const Ran ran = with(
      kRefusal, "$check --baseline known.toml; $baseline --prune; $check --baseline known.toml");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(entries(), IsEmpty());
}

TEST_F(BaselineCommand, AFaultIsNotFixedByAnOracleThatPassesOrDiesOrRefusesIt) {
  const std::string before = text();
  for (const char* flaw : {"707f 13 pass", "707f 13 crash", "707f 13 refuse"}) {
    with(flaw, "$check --baseline known.toml; $baseline --prune");
    EXPECT_THAT(text(), HasSubstr("kind = \"decode\"")) << flaw;
    scratch.write("known.toml", before);
  }
}

TEST_F(BaselineCommand, AFaultIsNotFixedWhileOtherOperandsOrRowsShowIt) {
  // Only addi with x31 as its result is still misread, and the run has another row.
  with("7fff f93 flip 0x100000",
       "encfuzz check riscv64 --only MUL -j1 --oracle $PLANTED/planted-llvm.so "
       "--baseline known.toml; $baseline --prune");
  EXPECT_THAT(text(), HasSubstr("kind = \"decode\""));
}

TEST_F(BaselineCommand, ACrashThatWasNotRepeatableIsNeverFixed) {
  const auto accept_then_mend = [&](const char* flaw) {
    with(flaw, "rm known.toml; $check --no-baseline; $baseline");
    EXPECT_THAT(text(), HasSubstr("kind = \"crash\"")) << flaw;
    with("", "$check --baseline known.toml; $baseline --prune");
    return report_in(scratch, "riscv64")["fixed"].size();
  };
  EXPECT_EQ(accept_then_mend("707f 13 once died crash"), 0);
  ASSERT_EQ(entries().size(), 1);
  EXPECT_FALSE(entries()[0].repeatable);
  // It dies on the whole instruction, and on its first two bytes.
  EXPECT_EQ(accept_then_mend("707f 13 crash"), 2) << "one that was repeatable is";
  EXPECT_THAT(entries(), IsEmpty());
}

TEST(FixedFaults, AreNotThoseWhoseBytesAreNowOnlyCalledUnpredictable) {
  // The wrapped oracle takes an opcode that is kept for custom extensions for `addi`.
  const std::string accepts = "ffffffff 0010050b flip 0x18";
  for (const char* oracles : {"--oracle llvm --oracle $PLANTED/planted-capstone.so",
                              "--oracle $PLANTED/planted-llvm.so"}) {
    SCOPED_TRACE(oracles);
    const Scratch scratch;
    const auto fixed_with = [&](const std::string& flaws) {
      run_in(scratch,
             fmt::format("ENCFUZZ_PLANTED='{}' encfuzz check riscv64 --only MUL --samples 0 -j1 "
                         "--baseline known.toml {}",
                         flaws, oracles));
      return report_in(scratch, "riscv64")["fixed"].size();
    };
    run_in(scratch,
           fmt::format("ENCFUZZ_PLANTED='{}' encfuzz sweep riscv64 --range 0x10050b:0x10050b "
                       "--no-baseline {}; encfuzz baseline --baseline known.toml --id 'validity-*'",
                       accepts, oracles));
    const size_t known = must(read_baseline(scratch / "known.toml")).entries.size();
    ASSERT_GT(known, 0);
    EXPECT_EQ(fixed_with(accepts + ";ffffffff 0010050b soft"), 0);
    EXPECT_EQ(fixed_with(""), known) << "to refuse them mends it";
  }
}

TEST(FixedFaults, AreNotThoseWhoseCheckCouldNotRun) {
  const Scratch scratch;
  for (const char* options : {"mips32 --oracle capstone", "thumb --only VTBL3 --oracle capstone",
                              "mips32 --table t.tbl --oracle llvm"}) {
    run_in(scratch, fmt::format("rm -rf encfuzz-out; encfuzz table show mips32 ADDu >t.tbl; "
                                "encfuzz check {} --samples 0 -j1",
                                options));
    const std::string target(options, std::strcspn(options, " "));
    EXPECT_EQ(report_in(scratch, target)["fixed"], Json::array()) << options;
  }
}

TEST_F(BaselineCommand, AVerdictWithoutAnIdGoesOnlyToTheUnreviewed) {
  const std::string id = entries()[0].id;
  with(fmt::format("{};{}", kMisread, kRefusal),
       fmt::format("$baseline --id {} --verdict real --comment mine; $check --baseline known.toml; "
                   "$baseline --verdict harmless --comment x",
                   id));
  ASSERT_GE(entries().size(), 2);
  for (const BaselineEntry& entry : entries()) {
    EXPECT_EQ(entry.verdict, entry.id == id ? "real" : "harmless");
    EXPECT_EQ(entry.comment, entry.id == id ? "mine" : "x");
  }
}

TEST_F(BaselineCommand, KeepsCommentsLinksAndModes) {
  const std::string id = entries()[0].id;
  const Ran ran =
      with(fmt::format("{};{}", kMisread, kRefusal),
           fmt::format(
               "sed -i -e '1i # Ours: see the wiki' -e 's/^verdict = .*/& # Ask #2, café/' "
               "-e 's/^\\[\\[finding.*/# Seen in May\\n&/' known.toml; "
               "mkdir real; mv known.toml real; chmod 640 real/known.toml; ln -s real/known.toml; "
               "cp real/known.toml before; $check --baseline known.toml >&2; $baseline >&2; "
               "head -c $(stat -c %s before) known.toml | cmp - before; "
               "$baseline --id {} --verdict real >&2; readlink known.toml; stat -Lc %a known.toml",
               id));
  EXPECT_EQ(ran.out, "real/known.toml\n640\n") << ran.err;
  EXPECT_EQ(entries()[0].verdict, "real");
  with("", "$check --baseline known.toml; $baseline --prune");
  EXPECT_THAT(entries(), IsEmpty());
  for (const char* comment : {"# Ours: see the wiki\n", "# Ask #2, café\n", "# Seen in May\n"})
    EXPECT_THAT(text(), HasSubstr(comment));
}

TEST_F(BaselineCommand, KeepsAnIncludeAndChangesAnEntryWhereItStands) {
  const std::string id = entries()[0].id;
  with(kMisread, fmt::format("mv known.toml part.toml; "
                             "printf 'format = 1\\ninclude = [\"part.toml\"]\\n' >known.toml; "
                             "$baseline --id {} --verdict real",
                             id));
  EXPECT_EQ(text(), "format = 1\ninclude = [\"part.toml\"]\n");
  EXPECT_EQ(entries()[0].verdict, "real");
}

}  // namespace
}  // namespace encfuzz
