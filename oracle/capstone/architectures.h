// Capstone's architectures and modes by the names that profiles give them. Their numbers differ
// between versions, so all come from the headers in use.
#pragma once

#include <capstone/capstone.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string_view>

#include "oracle/fact_macros.h"

// NOLINTBEGIN: the readers are C.
struct facts {
  csh handle;
  encfuzz::FactWriter writer;
};
// NOLINTEND

#include "oracle/capstone/detail/instruction.h"
// The others need its macros.
#include "oracle/capstone/detail/arm.h"
#include "oracle/capstone/detail/arm64.h"
#include "oracle/capstone/detail/m68k.h"
#include "oracle/capstone/detail/mips.h"
#include "oracle/capstone/detail/ppc.h"
#include "oracle/capstone/detail/sparc.h"
#include "oracle/capstone/detail/systemz.h"
#include "oracle/capstone/detail/x86.h"
#if CS_API_MAJOR >= 5
#include "oracle/capstone/detail/bpf.h"
#include "oracle/capstone/detail/riscv.h"
#endif
#if CS_API_MAJOR >= 6
#include "oracle/capstone/detail/loongarch.h"
#endif

namespace encfuzz {

struct Architecture {
  std::string_view name;
  cs_arch id;
  void (*read_facts)(facts*, const cs_detail*);
  size_t detail_size;
  bool has_accesses;  // Its operands say whether they are read or written.
};

inline constexpr bool kIsAutoSynced = CS_API_MAJOR >= 6;

constexpr std::array kArchitectures = {
    Architecture{"arm", CS_ARCH_ARM, arm_facts, sizeof(cs_arm), true},
    Architecture{"m68k", CS_ARCH_M68K, m68k_facts, sizeof(cs_m68k), false},
    Architecture{"mips", CS_ARCH_MIPS, mips_facts, sizeof(cs_mips), kIsAutoSynced},
    Architecture{"x86", CS_ARCH_X86, x86_facts, sizeof(cs_x86), true},
    Architecture{"ppc", CS_ARCH_PPC, ppc_facts, sizeof(cs_ppc), kIsAutoSynced},
    Architecture{"sparc", CS_ARCH_SPARC, sparc_facts, sizeof(cs_sparc), false},
#if CS_API_MAJOR >= 6
    Architecture{"arm64", CS_ARCH_AARCH64, arm64_facts, sizeof(cs_aarch64), true},
    Architecture{"systemz", CS_ARCH_SYSTEMZ, systemz_facts, sizeof(cs_systemz), true},
    Architecture{"loongarch", CS_ARCH_LOONGARCH, loongarch_facts, sizeof(cs_loongarch), true},
#else
    Architecture{"arm64", CS_ARCH_ARM64, arm64_facts, sizeof(cs_arm64), true},
    Architecture{"systemz", CS_ARCH_SYSZ, systemz_facts, sizeof(cs_sysz), false},
#endif
#if CS_API_MAJOR >= 5
    Architecture{"bpf", CS_ARCH_BPF, bpf_facts, sizeof(cs_bpf), true},
    Architecture{"riscv", CS_ARCH_RISCV, riscv_facts, sizeof(cs_riscv), kIsAutoSynced},
#endif
};

// A version that lacks the bit for an extension decodes it unasked, or not at all.
template <typename Mode = cs_mode>
std::optional<unsigned> mode_named(std::string_view name) {
  std::optional<unsigned> bits;
#define ENCFUZZ_MODE(own, theirs)                     \
  if (name == (own)) bits = bits.value_or(0);         \
  if constexpr (requires { Mode::CS_MODE_##theirs; }) \
    if (name == (own)) bits = static_cast<unsigned>(Mode::CS_MODE_##theirs)
  ENCFUZZ_MODE("thumb", THUMB);
  ENCFUZZ_MODE("mclass", MCLASS);
  ENCFUZZ_MODE("v8", V8);
  ENCFUZZ_MODE("v9", V9);
  ENCFUZZ_MODE("16", 16);
  ENCFUZZ_MODE("32", 32);
  ENCFUZZ_MODE("64", 64);
  ENCFUZZ_MODE("big-endian", BIG_ENDIAN);
  ENCFUZZ_MODE("ebpf", BPF_EXTENDED);
  ENCFUZZ_MODE("loongarch64", LOONGARCH64);
  ENCFUZZ_MODE("68040", M68K_040);
  ENCFUZZ_MODE("mips32r2", MIPS32R2);
  ENCFUZZ_MODE("mips32r5", MIPS32R5);
  ENCFUZZ_MODE("mips32r6", MIPS32R6);
  ENCFUZZ_MODE("mips64r5", MIPS64R5);
  ENCFUZZ_MODE("micro", MICRO);
  ENCFUZZ_MODE("pwr10", PWR10);
  ENCFUZZ_MODE("z16", SYSTEMZ_Z16);
  ENCFUZZ_MODE("riscv32", RISCV32);
  ENCFUZZ_MODE("riscv64", RISCV64);
  ENCFUZZ_MODE("riscvc", RISCVC);
  ENCFUZZ_MODE("riscvc", RISCV_C);
  ENCFUZZ_MODE("riscva", RISCV_A);
  ENCFUZZ_MODE("riscvfd", RISCV_FD);
  ENCFUZZ_MODE("riscvv", RISCV_V);
  ENCFUZZ_MODE("zba", RISCV_ZBA);
  ENCFUZZ_MODE("zbb", RISCV_ZBB);
  ENCFUZZ_MODE("zbc", RISCV_ZBC);
  ENCFUZZ_MODE("zbs", RISCV_ZBS);
#undef ENCFUZZ_MODE
  return bits;
}

}  // namespace encfuzz
