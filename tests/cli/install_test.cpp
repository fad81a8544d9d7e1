// An installed or packaged encfuzz works wherever it is put.
#include "oracle/command.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string build_folder() { return shell_quoted(installation().programs.string()); }

// Installed, and then moved to a path with a space in it.
class Installed : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_program("encfuzz-fuzz-text")) GTEST_SKIP() << "not checked without libFuzzer";
    const Ran ran = run_in(scratch, fmt::format("cmake --install {} --prefix first && "
                                                "mv first 'the prefix' && mkdir work",
                                                build_folder()));
    ASSERT_EQ(ran.status, 0) << ran.err;
  }

  Ran use(const std::string& command) const {
    return run_in(scratch,
                  "prefix=\"$PWD/the prefix\"; PATH=$prefix/bin:$PATH; cd work; " + command);
  }

  std::string listing() const { return use("find \"$prefix\" -printf '%p %s %T@\\n' | sort").out; }

  Scratch scratch;
};

TEST_F(Installed, ChecksFuzzesAndReproducesWithoutChangingItself) {
  const std::string before = listing();
  const Ran check = use("encfuzz check arm64 --only MOVIv2i32 --samples 8 -j1 --oracle llvm");
  EXPECT_EQ(check.status, 0) << check.err;
  EXPECT_THAT(check.out, HasSubstr("aarch64: 0 new faults, 2 known"));

  const Ran repro =
      use("eval \"$(grep -m1 -o 'encfuzz repro [^\"]*' encfuzz-out/aarch64/report.json)\"");
  EXPECT_EQ(repro.status, 1) << repro.err;
  EXPECT_THAT(repro.out, HasSubstr("allows only the class FPR64"));

  const Ran fuzz = use("encfuzz fuzz bpf --time 1 -j1; ls encfuzz-out/bpf/corpus/bpf-encodings");
  EXPECT_THAT(fuzz.out, AllOf(HasSubstr("Page: encfuzz-out/bpf"), HasSubstr("seed-0"))) << fuzz.err;

  const Ran accept =
      use("encfuzz table show aarch64 ADDXri | sed 's/ unsigned 12/ signed 12/' >t.tbl; "
          "check='encfuzz check aarch64 --table t.tbl --samples 8 -j1 --oracle llvm -o mine'; "
          "$check >&2; echo $?; encfuzz baseline mine >&2; $check >&2; echo $?; "
          "encfuzz check aarch64 --only MOVIv2i32 --samples 8 -j1 --oracle llvm >&2; echo $?; "
          "find encfuzz-corpus -type f");
  EXPECT_THAT(accept.out,
              testing::MatchesRegex("1\n0\n0\nencfuzz-corpus/aarch64/llvm-[0-9]+.baseline.toml\n"))
      << accept.err;
  EXPECT_EQ(listing(), before);

  EXPECT_EQ(use(fmt::format("find \"$prefix\" -type l; grep -rlF -e {} -e {} -e {} \"$prefix\" "
                            "--exclude='*.a'",
                            shell_quoted(source_path("tables/data").string()),
                            shell_quoted(installation().plugins.string()),
                            shell_quoted(scratch / "first")))
                .out,
            "");
}

TEST_F(Installed, SaysWhichPartIsMissingOrDamaged) {
  const std::string check = "; encfuzz check riscv64 --only ADD --samples 8 -j1";
  const std::string oracles = "cd \"$(find \"$prefix\" -name oracles)\" && ";
  const auto after = [&](const std::string& damage) {
    return use("(" + oracles + damage + ")" + check);
  };

  EXPECT_EQ(after(":").status, 0);
  const std::string report = use("cat encfuzz-out/riscv64/report.json").out;

  Ran ran = after("truncate -s 5000 capstone.so");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("capstone"), HasSubstr("cut short")));
  EXPECT_THAT(use("encfuzz --version").out, HasSubstr("\ncapstone not available: "));

  for (const auto& [damage, cause] :
       {std::pair{"rm capstone.so; mv ../encfuzz-worker worker", "encfuzz-worker: No such file"},
        {"mv worker ../encfuzz-worker; echo text >llvm.so", "cannot load the plugin"},
        {"rm llvm.so", "unknown oracle 'llvm'"},
        {"rm *.so", "holds no plugins"}}) {
    ran = after(damage);
    EXPECT_EQ(ran.status, 3) << damage;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
  EXPECT_EQ(use("cat encfuzz-out/riscv64/report.json").out, report);
}

TEST_F(Installed, GivesTheTableEngineAndThePluginHeaderToFindPackage) {
  const Ran ran = use(
      "{ CC=" ENCFUZZ_C_COMPILER " CXX=" ENCFUZZ_CXX_COMPILER " cmake -B b -G '" ENCFUZZ_GENERATOR
      "' -S \"$prefix/share/doc/encfuzz/examples/consumer\" -DCMAKE_PREFIX_PATH=\"$prefix\" && "
      "cmake --build b; } >&2 && b/name-opcode rv64 e30eb5fe && "
      "encfuzz check riscv64 --only BEQ --samples 8 -j1 --oracle llvm --oracle b/libbranches.so");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, AllOf(testing::StartsWith("BEQ e30eb5fe\n"), HasSubstr("branches 1.0")));
}

TEST_F(Installed, HasAManualPageAndCompletion) {
  EXPECT_EQ(use("source \"$prefix/share/bash-completion/completions/encfuzz\"; "
                "COMP_WORDS=(encfuzz check riscv); COMP_CWORD=2; _encfuzz encfuzz; "
                "echo \"${COMPREPLY[@]}\"")
                .out,
            "riscv32 riscv64\n");
  if (!has_program("groff")) GTEST_SKIP() << "the page is not checked without groff";
  const Ran ran = use("groff -man -ww -Tascii -P-cbou \"$prefix/share/man/man1/encfuzz.1\"");
  EXPECT_EQ(ran.err, "");
  EXPECT_THAT(ran.out, AllOf(HasSubstr("encfuzz table lift TARGET"), HasSubstr("--seed-from FILE"),
                             HasSubstr("encfuzz table show riscv64 'B*'")));
}

TEST(Package, ForDebianNamesItsLibrariesAndRunsWhereItIsUnpacked) {
  if (!has_program("dpkg-shlibdeps") || !has_program("file") || !has_program("encfuzz-fuzz-text"))
    GTEST_SKIP() << "not checked without dpkg-dev, file and libFuzzer";
  const Ran ran = run(
      fmt::format("cpack --config {}/CPackConfig.cmake -B . -G DEB -D "
                  "CPACK_DEBIAN_COMPRESSION_TYPE=zstd >&2 && "
                  "dpkg-deb -f encfuzz_*.deb Depends && dpkg-deb -x encfuzz_*.deb root && "
                  "root/usr/bin/encfuzz --version && root/usr/bin/encfuzz repro riscv64 e30eb5fe",
                  build_folder()));
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("libfmt"), HasSubstr("libyaml"), HasSubstr("zlib1g"),
                             HasSubstr("beq a0, a1"), Not(HasSubstr("binutils"))));
}

}  // namespace
}  // namespace encfuzz
