// The oracle `qemu`: what it sees of instructions that the manuals describe, and what contains it.
#include "oracle/qemu/emulator.h"

#include <unistd.h>

#include "conformance/observe/observations.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

class Emulating : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_emulator()) GTEST_SKIP() << "not checked without QEMU";
  }

  static std::unique_ptr<Oracle> open(const std::string& target, const std::string& name = "qemu") {
    return must(
        open_isolated(must(installation().configure(name, must(installation().profile(target)))),
                      {.hang_after = std::chrono::seconds(2)}));
  }

  static std::string outcome_of(Oracle& oracle, const char* bytes) {
    Emulator& emulator = *oracle.as_emulator();
    const Execution execution = emulator.execute(hex(bytes), Depth::effects);
    return execution.ran()
               ? effects_text(*emulator.machine(), execution)
               : std::string(kExecutionStatusNames[static_cast<size_t>(execution.status)]);
  }

  // The shell that runs it is its parent.
  static std::string sandboxed(const std::string& command) {
    return fmt::format("{} $$ {}", shell_quoted((installation().guests / kSandbox).string()),
                       command);
  }

  // The processes of this one that run an emulator.
  static std::string emulators() { return fmt::format("-P {} '^qemu-'", getpid()); }

  Scratch scratch;
};

TEST_F(Emulating, SeesTheEffectsThatEachManualGives) {
  const std::map<std::string, std::vector<std::pair<const char*, const char*>>> manuals = {
      {"aarch64",
       {{"200002ba", "reads X1 X2 NZCV, writes X0 NZCV"},          // adcs x0, x1, x2
        {"208c40f8", "reads X1, writes X0 X1, loads"},             // ldr x0, [x1, #8]!
        {"417ca0c8", "reads X0 X1 X2, writes X0, loads, stores"},  // cas x0, x1, [x2]
        {"2028621e", "reads FPCR Z1 Z2, writes FPSR Z0"},          // fadd d0, d1, d2
        {"41000054", "reads NZCV, branches"},                      // b.ne .+8
        {"00000014", "endless"},
        {"00000000", "not emulated"}}},
      {"arm",
       {{"020091e0", "reads R1 R2, writes R0 CPSR"},                          // adds r0, r1, r2
        {"020b31ee", "reads D1 D2 FPSCR_RM FPSCR_MODES, writes D0 FPSCR"}}},  // vadd.f64 d0, d1, d2
      {"thumb",
       {{"0860", "reads R0 R1, stores"},        // str r0, [r1]
        {"00f010f8", "writes LR, branches"}}},  // bl
      {"riscv64",
       {{"53f5c502", "reads F11_D F12_D FRM, writes F10_D FFLAGS"},  // fadd.d fa0, fa1, fa2
        {"d7001102", "reads V1 V2 VL, writes V1"}}},                 // vadd.vv v1, v1, v2
      {"riscv32", {{"2e95", "reads X10 X11, writes X10"}}},          // c.add a0, a1
      {"ppc64",
       {{"7c642914", "reads X4 X5 CARRY, writes X3 CARRY"},  // adde 3, 4, 5
        {"fc22182a", "reads RM VSL2 VSL3, writes VSL1"},     // fadd 1, 2, 3
        {"10221800", "reads V2 V3, writes V1"},              // vaddubm 1, 2, 3
        {"7c6000a6", "privileged"}}},                        // mfmsr 3
      {"systemz",
       {{"b9080012", "reads R1D R2D, writes CC R1D"},  // agr %r1, %r2
        {"e712300000f3", "reads V2 V3, writes V1"}}},  // vab %v1, %v2, %v3
      {"x86-64",
       {{"50", "reads RAX RSP, writes RSP, stores"},         // push rax
        {"c5f458c2", "reads MXCSR YMM1 YMM2, writes YMM0"},  // vaddps ymm0, ymm1, ymm2
        {"0f31", "writes RDX RAX"},                          // rdtsc
        {"f4", "privileged"}}},
      {"mips32",
       {{"00850018", "reads A0 A1, writes HI0 LO0"},  // mult $4, $5
        {"0c100000", "writes RA, branches"}}},        // jal
      {"sparcv9",
       {{"a8840011", "reads L0 L1, writes L4 ICC"},  // addcc %l0, %l1, %l4
        {"d2220000", "reads O0 O1, stores"}}},       // st %o1, [%o0]
      {"loongarch64",
       {{"a4981000", "reads R5 R6, writes R4"},                    // add.d $a0, $a1, $a2
        {"20080101", "reads F1_64 F2_64 FCSR0, writes F0_64"}}}};  // fadd.d
  for (const auto& [target, cases] : manuals) {
    const std::unique_ptr<Oracle> oracle = open(target);
    for (const auto& [bytes, effects] : cases) {
      std::string seen = outcome_of(*oracle, bytes);
      // Whether it bears on the result depends on what the emulator leaves past the last element.
      if (const size_t at = seen.find(" VTYPE"); at != std::string::npos) seen.erase(at, 6);
      EXPECT_EQ(seen, effects) << target << " " << bytes;
    }
  }
}

TEST_F(Emulating, RunsNoSystemCallWhereverItBegins) {
  for (const auto& [target, bytes] : {std::pair{"aarch64", "010000d4"},
                                      {"aarch64", "00005ed4"},
                                      {"arm", "5634120f"},
                                      {"arm", "70000fe1"},
                                      {"thumb", "abdf"},
                                      {"thumb", "bcba"},
                                      {"riscv32", "73000000"},
                                      {"riscv64", "73000000"},
                                      {"ppc64", "44000002"},
                                      {"systemz", "0a01"},
                                      {"systemz", "44001000"},
                                      {"x86-64", "0f05"},
                                      {"x86-64", "66cd80"},
                                      {"x86-64", "b8900f0590"},
                                      {"mips32", "0000000c"},
                                      {"sparcv9", "91d0206d"},
                                      {"loongarch64", "00002b00"}})
    EXPECT_EQ(outcome_of(*open(target), bytes), "system call") << target << " " << bytes;
}

TEST_F(Emulating, AGuestThatDoesMakeSystemCallsCannotWriteAFileOrStartAProcess) {
  scratch.write("kept", "as it was");
  // A guest of the host's own architecture stands for a case that has slipped past the patterns.
  const std::string script = "'echo new >made; echo new >kept; echo new >>kept; (:); echo tried'";
  const std::string shell = fmt::format("$(command -v qemu-$(uname -m)) /bin/bash -c {}", script);
  EXPECT_EQ(run_in(scratch, fmt::format("mkdir free; cd free; {}; cat made", shell)).out,
            "tried\nnew\n");
  const Ran ran = run_in(scratch, sandboxed(shell) + " 2>&1 | cat");
  EXPECT_THAT(ran.out, HasSubstr("made: Operation not permitted"));
  EXPECT_THAT(ran.out, HasSubstr("fork: Operation not permitted"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path / "made"));
  EXPECT_EQ(must(read_file(scratch.path / "kept")), "as it was");
}

TEST_F(Emulating, NothingInTheSandboxOutlivesARunThatIsKilled) {
  const Ran ran = run_in(scratch, R"(encfuzz check aarch64 --oracle qemu -j1 >/dev/null 2>&1 &
    run=$!
    until emulator=$(pgrep -P $run -f '^[^ ]*qemu-.*guests/'); do sleep 0.05; done
    grep '^Seccomp:' /proc/$emulator/status
    kill -KILL $run; wait $run
    for _ in $(seq 100); do
      case $(ps -o state= -p $emulator) in ''|Z) echo gone; break;; esac; sleep 0.05
    done)");
  EXPECT_EQ(ran.out, "Seccomp:\t2\ngone\n");
}

TEST_F(Emulating, WhereTheFilterCannotBeSetNothingRuns) {
  // The sandbox itself lets no program within it set a filter, or even its limits.
  const Ran ran = run_in(scratch, sandboxed(sandboxed("/bin/echo ran")) + " 2>&1 | cat");
  EXPECT_THAT(ran.out, HasSubstr("cannot be"));
  EXPECT_THAT(ran.out, testing::Not(HasSubstr("ran\n")));
}

TEST_F(Emulating, ADeathOrAHangOfTheEmulatorLosesNoCase) {
  const std::unique_ptr<Oracle> oracle = open("loongarch64");
  for (const char* signal : {"KILL", "STOP"}) {
    ASSERT_EQ(run(fmt::format("pkill -{} {}", signal, emulators())).status, 0);
    EXPECT_EQ(outcome_of(*oracle, "a4981000"), "reads R5 R6, writes R4") << signal;
  }
}

TEST(GuestProcess, ADeathOfASignalWithoutANameIsReported) {
  const auto started = GuestProcess::start({"sh", "-c", fmt::format("kill -{} $$", SIGRTMIN)}, {},
                                           std::chrono::seconds(5));
  ASSERT_FALSE(started.has_value());
  EXPECT_EQ(started.error().message, "it dies of SIG?");
}

TEST_F(Emulating, TheNewestOnThePathIsTakenAndOneThatFailsItsTrialIsNotChecked) {
  scratch.write("bin/qemu-mips", "#!/bin/sh\necho 'qemu-mips version 99.1.0'\n");
  const Ran ran =
      run_in(scratch, "chmod +x bin/*; PATH=$PATH:$PWD/bin encfuzz check mips32 --only ADDu");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("not checked against qemu: qemu-mips 99.1.0 does not run"));
  EXPECT_EQ(report_in(scratch, "mips32")["checks"]["execution"]["checked"], 0);
}

TEST_F(Emulating, WithoutItTheReportSaysHowToGetIt) {
  const Ran ran = run_in(
      scratch, "program=$(command -v encfuzz); PATH=/nowhere $program check mips32 --only ADDu");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("not checked against qemu: there is no qemu-mips on the PATH; "
                                 "Debian has it in qemu-user"));
}

TEST_F(Emulating, AMistakeInAMachineFileIsNamedWithItsLine) {
  const auto error_in = [&](const std::string& registers) {
    return Machine::read(scratch.write("machine.toml", "format = 1\n[[registers]]\n" + registers))
        .error()
        .message;
  };
  EXPECT_THAT(error_in("names = 'R0..R3'\nsize = 4\nbits = '32:0'"), HasSubstr("machine.toml:5"));
  EXPECT_THAT(error_in("names = ['R0', 'W0 W1']\nsize = 4"), HasSubstr("more names"));
  EXPECT_THAT(error_in("names = 'R0'\nsize = 4"), HasSubstr("`system_calls`"));
}

}  // namespace
}  // namespace encfuzz
