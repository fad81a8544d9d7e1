#include "tables/import/mesa/mnemonic.h"

#include "tables/io/text.h"

namespace encfuzz::mesa {
namespace {

struct Renaming {
  Scope scope;               // By Mesa's name.
  std::string_view changes;  // Each is `old>new`, and they apply in turn. `$` is the name's end.
};

constexpr std::string_view kTransfers =
    "flat_load* flat_store* global_load* global_store* scratch_* buffer_load* buffer_store* "
    "tbuffer_*";
constexpr std::string_view kAtomics = "flat_atomic_* global_atomic_* buffer_atomic_*";

// AMD's changes of name on which Mesa's comments are silent, or have a slip.
// clang-format off
// NOLINTNEXTLINE(modernize-avoid-c-arrays): the entries give the size.
constexpr Renaming kRenamings[] = {
    {{7, 12, "v_cmp*_[iu][136][246]"}, "_lg_>_ne_ _tru_>_t_"},
    {{11, 12, "v_cmp*"}, "_tru_>_t_"},
    {{7, 7, "v_add_co_u32 v_sub_co_u32 v_subrev_co_u32"}, "_co_u32>_i32"},
    {{7, 8, "v_*_co_u32"}, "_co_>_"},
    {{8, 8, "v_*_legacy_?16"}, "_legacy>"},
    {{9, 9, "v_fma_mix*"}, "_fma_>_mad_"},
    {{10, 12, "v_add_[iu]16 v_sub_[iu]16 v_add_i32 v_sub_i32"}, "add_>add_nc_ sub_>sub_nc_"},

    {{11, 12, "s_*n1_saveexec_*"}, "n1_>_not0_"},
    {{11, 12, "v_interp_* v_cvt_pknorm_*"}, "_inreg> pknorm>pk_norm"},
    {{11, 12, kTransfers}, "ubyte>u8 sbyte>i8 byte>b8 ushort>u16 sshort>i16 short>b16"},
    {{11, 12, kTransfers}, "dwordx2>b64 dwordx3>b96 dwordx4>b128 dword_addtid>addtid_b32 dword>b32"},
    {{11, 12, kTransfers}, "u8_d16_hi>d16_hi_u8 i8_d16_hi>d16_hi_i8 b8_d16_hi>d16_hi_b8"},
    {{11, 12, kTransfers}, "b16_d16_hi>d16_hi_b16 format_d16_hi>d16_hi_format"},
    {{11, 12, kTransfers}, "u8_d16>d16_u8 i8_d16>d16_i8 b16_d16>d16_b16 format_d16>d16_format"},
    {{11, 12, kAtomics}, "fcmpswap$>cmpswap_f32 fmin$>min_f32 fmax$>max_f32 csub$>csub_u32"},
    {{11, 12, kAtomics}, "swap$>swap_b32 and$>and_b32 or$>or_b32"},
    {{11, 12, kAtomics}, "swap_x2>swap_b64 and_x2>and_b64 or_x2>or_b64"},
    {{11, 12, kAtomics}, "smin$>min_i32 smax$>max_i32 smin_x2>min_i64 smax_x2>max_i64"},
    {{11, 12, kAtomics}, "umin>min umax>max _x2>_u64 min$>min_u32 max$>max_u32"},
    {{11, 12, kAtomics}, "add$>add_u32 sub$>sub_u32 inc$>inc_u32 dec$>dec_u32"},

    {{12, 12, kAtomics}, "csub_>sub_clamp_ min_f32>min_num_f32 max_f32>max_num_f32"},
    {{12, 12, "image_atomic_*"}, "smin>min_int smax>max_int umin>min_uint umax>max_uint"},
    {{12, 12, "image_atomic_*"}, "add$>add_uint sub$>sub_uint inc$>inc_uint dec$>dec_uint"},
    {{12, 12, "image_atomic_*"}, "fmin>min_flt fmax>max_flt"},
    {{12, 12, "s_m[ia][nx]_f?? v_m[ia][nx]_f64 v_pk_max_f16 ds_m[ia][nx]_rtn_f64"},
     "min_>min_num_ max_>max_num_"},
    {{12, 12, "s_add_[iu]32 s_sub_[iu]32 s_addk_i32"}, "add_>add_co_ sub_>sub_co_ addk_>addk_co_"},
    {{12, 12, "s_add_u64 s_sub_u64"}, "_u64>_nc_u64"},
    {{12, 12, "s_addc_u32 s_subb_u32"}, "addc_>add_co_ci_ subb_>sub_co_ci_"},
    {{12, 12, "s_waitcnt_depctr"}, "waitcnt_depctr>wait_alu"},
    {{12, 12, "ds_cond_sub_rtn"}, "$>_u32"},
    {{12, 12, "lds_*"}, "lds_>ds_"},
    {{12, 12, "exp"}, "$>ort"},
};
// clang-format on

// The name in a remark such as `s_load_b32 in GFX11`, if that generation has come.
std::string name_in_comment(std::string_view comment, unsigned generation) {
  const std::vector<std::string_view> words = split(comment, "# \t,.?");
  std::string name;
  for (size_t i = 0; i + 2 < words.size(); ++i) {
    if (words[i + 1] != "in" || !words[i].contains('_')) continue;
    const std::string_view place = words[i + 2];
    const std::optional<int64_t> since =
        place == "RDNA" ? 10 : parse_integer(cut(place, "GFX").second);
    if (since && std::cmp_less_equal(*since, generation)) name = words[i];
  }
  return name;
}

}  // namespace

std::string mnemonic_in(unsigned generation, const Opcode& opcode) {
  std::string name = opcode.name;
  for (const Renaming& renaming : kRenamings) {
    if (!renaming.scope.has(generation, opcode.name)) continue;
    for (const std::string_view change : split(renaming.changes, " ")) {
      const auto [old, fresh] = cut(change, ">");
      const size_t at = (name + '$').find(old);
      if (at != std::string::npos) name.replace(at, old.size(), fresh);
    }
  }
  if (name != opcode.name) return name;
  const std::string told = name_in_comment(opcode.comment, generation);
  return told.empty() ? name : told;
}

}  // namespace encfuzz::mesa
