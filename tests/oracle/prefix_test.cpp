// Oracles that are named by the folder of their library, and under names of the user's own.
#include "oracle/command.h"
#include "oracle/oracle_name.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// A Capstone in a build folder `my build`, which is the installed one with another
// `cs_disasm_iter`.
class CapstoneBuild : public testing::Test {
 protected:
  void SetUp() override {
    const std::filesystem::path prefix = source_path(".deps/capstone");
    if (!std::filesystem::exists(prefix / "lib/libcapstone.a"))
      GTEST_SKIP() << "not checked without a static Capstone 5";
    scratch.write("edit.c", R"(
        #include <capstone/capstone.h>
        #include <stdio.h>
        bool inner_iter(csh, const uint8_t**, size_t*, uint64_t*, cs_insn*);
        bool cs_disasm_iter(csh handle, const uint8_t** code, size_t* size, uint64_t* address, cs_insn* insn) {
          if (*size > 100) fputs("", stderr), fflush(stderr);
          return inner_iter(handle, code, size, address, insn) && insn->id != REFUSED;
        })");
    const Ran made = use(fmt::format(
        "mkdir -p src 'my build' && cp -r {0}/include src && echo "
        "\"\nCMAKE_HOME_DIRECTORY:INTERNAL=$PWD/src\" >'my build/CMakeCache.txt' && "
        "objcopy --redefine-sym cs_disasm_iter=inner_iter {0}/lib/libcapstone.a inner.a",
        shell_quoted(prefix.string())));
    ASSERT_EQ(made.status, 0) << made.err;
  }

  // `static ID` and `shared ID` build the library, which then refuses that instruction.
  Ran use(const std::string& command) const {
    return run_in(
        scratch,
        fmt::format("export ENCFUZZ_CACHE_DIR=$PWD/cache CXXFLAGS=-O0; cc={}; "
                    "static() {{ $cc -fPIE -fdirect-access-external-data -c -Isrc/include "
                    "-DREFUSED=$1 edit.c && cp inner.a 'my build/libcapstone.a' && ar rs 'my "
                    "build/libcapstone.a' edit.o; }}; "
                    "shared() {{ $cc -fPIC -shared -Isrc/include -DREFUSED=$1 edit.c "
                    "-Wl,--whole-archive inner.a -Wl,--no-whole-archive,-soname,libcapstone.so.4 "
                    "-o 'my build/libcapstone.so'; }}; "
                    "compare() {{ encfuzz diff riscv64 --only ADD --samples 4 -j1 --base capstone "
                    "--new 'capstone:my build'; }}; {}",
                    ENCFUZZ_C_COMPILER, command));
  }

  Scratch scratch;
};

TEST_F(CapstoneBuild, ItsPluginIsBuiltOnceAndFollowsTheLibrary) {
  const Ran first = use("static 0; compare");
  EXPECT_EQ(first.status, 0) << first.err;
  EXPECT_THAT(first.err, HasSubstr("building the plugin"));
  const Ran cached = use("CXX=no-such-compiler compare");
  EXPECT_EQ(cached.status, 0) << cached.err;
  EXPECT_THAT(cached.err, Not(HasSubstr("building")));
  EXPECT_THAT(use("static RISCV_INS_ADD; compare").out, HasSubstr("now refuses"));

  // Debian's Capstone has that name inside it too.
  EXPECT_THAT(use("shared 0; compare").err, HasSubstr("would not be the library that is loaded"));
  EXPECT_EQ(use("ln -s libcapstone.so 'my build/libcapstone.so.4'; compare").status, 0);
  EXPECT_EQ(use("shared RISCV_INS_ADD; compare").status, 1);
}

TEST_F(CapstoneBuild, ReportsHaveItsCommitUnlessTheCheckoutHasMovedSince) {
  if (!has_program("git")) GTEST_SKIP() << "not checked without git";
  const std::string commit =
      "git -C src -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m a; ";
  const Ran built = use("git -C src init -q; " + commit +
                        "static 0; compare; git -C src rev-parse --short=12 HEAD >&2");
  EXPECT_THAT(built.out, HasSubstr("(" + built.err.substr(built.err.size() - 13, 12) + ")"))
      << built.err;
  EXPECT_THAT(use("sleep 0.05; " + commit + "compare").out, Not(HasSubstr("(")));
}

TEST_F(CapstoneBuild, AMissingCompilerHeaderOrLibraryIsNamed) {
  EXPECT_THAT(use("compare").err,
              HasSubstr("capstone:my build: it has no libcapstone.so or libcapstone.a"));
  const Ran compiler = use("static 0; CXX=no-such-compiler compare");
  EXPECT_EQ(compiler.status, 3);
  EXPECT_THAT(compiler.err, HasSubstr("needs a C++ compiler, and CXX names no-such-compiler"));
  const Ran header = use("rm -r src/include; compare");
  EXPECT_EQ(header.status, 2);
  EXPECT_THAT(header.err, HasSubstr("capstone/capstone.h is missing"));
  EXPECT_THAT(use("encfuzz check bpf --oracle llvm:src").err, HasSubstr("no bin/llvm-config"));
}

// The flaw is a read past a buffer, which does no harm without the sanitizer.
TEST_F(CapstoneBuild, AnInstrumentedOneGivesACampaignCoverageAndItsErrorsAreCrashes) {
  if (!std::filesystem::exists(installation().programs / "encfuzz-fuzz-encodings"))
    GTEST_SKIP() << "not checked without libFuzzer";
  scratch.write("edit.c", R"(
      #include <capstone/capstone.h>
      #include <stdlib.h>
      bool inner_iter(csh, const uint8_t**, size_t*, uint64_t*, cs_insn*);
      bool cs_disasm_iter(csh handle, const uint8_t** code, size_t* size, uint64_t* address, cs_insn* insn) {
        if (!inner_iter(handle, code, size, address, insn)) return false;
        volatile char* buffer = calloc(1, 4);
        if (insn->id == REFUSED) (void)buffer[4];
        free((void*)buffer);
        return true;
      })");
  const Ran ran = use(
      "cc=\"$cc -fsanitize=address,fuzzer-no-link -fPIC\"; "
      "$cc -c -Isrc/include -DREFUSED=RISCV_INS_XORI edit.c && cp inner.a 'my build/libcapstone.a' "
      "&& "
      "ar rs 'my build/libcapstone.a' edit.o; mine=(--oracle llvm --oracle 'capstone:my build'); "
      "encfuzz fuzz riscv64 --time 2 -j1 \"${mine[@]}\"; "
      "encfuzz-fuzz-encodings --target=riscv64 -runs=0 --oracle=llvm '--oracle=capstone:my build'");
  EXPECT_THAT(ran.out, testing::ContainsRegex("Coverage of capstone: [1-9][0-9]* of [1-9]"))
      << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("inline 8-bit counters"));
  const std::vector<Json> crashes = new_faults(report_in(scratch, "riscv64"), "crash");
  ASSERT_EQ(crashes.size(), 1);
  EXPECT_EQ(crashes[0]["opcode"], "XORI");
  EXPECT_TRUE(crashes[0]["reproducer"]["proven"]) << crashes[0]["reproducer"];
}

TEST(Prefixes, AnInstalledEncfuzzBuildsThePluginForAnLlvm) {
  if (!installation().has_oracle("llvm-19") || !has_program("llvm-config-19"))
    GTEST_SKIP() << "not checked without LLVM 19";
  const Ran ran =
      run(fmt::format("cmake --install {} --prefix p --component runtime >/dev/null; "
                      "ENCFUZZ_CACHE_DIR=cache CXXFLAGS=-O0 "
                      "p/bin/encfuzz diff riscv64 --only 'C_*' --samples 8 -j1 --base llvm-19 "
                      "--new mine=llvm:$(llvm-config-19 --prefix)",
                      shell_quoted(installation().programs.string())));
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("no change"), HasSubstr("to mine 19.")));
}

TEST(OracleNames, ACopyOfAPluginHasTheOriginalsFindings) {
  const Scratch scratch;
  std::filesystem::copy(installation().plugin_of("llvm"), scratch / "copy.so");
  const auto ids = [&](const std::string& oracle) {
    run_in(scratch, "encfuzz check riscv64 --only 'FL*' --samples 8 -j1 --oracle " + oracle);
    std::vector<std::string> found;
    const Json report = report_in(scratch, "riscv64");
    for (const Json& finding : report["findings"])
      found.push_back(dump({finding["id"], finding["status"]}));
    return found;
  };
  const std::vector<std::string> original = ids("llvm");
  EXPECT_THAT(original, Not(testing::IsEmpty()));
  EXPECT_EQ(ids("./copy.so"), original);
  EXPECT_EQ(ids("fork=./copy.so"), original);
}

TEST(OracleNames, TwoBuildsStandSideBySideAndAFaultNamesItsOwn) {
  const Scratch scratch;
  plant_build(scratch, "flawed", "llvm", "707f 4013 refuse");
  const std::string check =
      "encfuzz check riscv64 --only XORI --samples 4 -j1 --oracle main=llvm --oracle ";
  EXPECT_THAT(run_in(scratch, check + "fork=./flawed.so").out,
              AllOf(HasSubstr("fork refuses"), HasSubstr("in fork\n")));
  EXPECT_THAT(run_in(scratch, check + "main=./flawed.so").err,
              HasSubstr("two oracles have the name main"));
}

TEST(OracleNames, AFilesNameMayHaveAnyMarkAndNoFileNamesAPrefix) {
  const Scratch scratch;
  EXPECT_EQ(OracleName::parse(scratch.write("a=llvm:b.so", "")).form, OracleName::Form::plugin);
  EXPECT_EQ(OracleName::parse("a=llvm:/b=c").value, "/b=c");
  EXPECT_TRUE(installation().has_oracle("mine=llvm"));
  EXPECT_FALSE(installation().has_oracle("llvm:llvm"));
}

}  // namespace
}  // namespace encfuzz
