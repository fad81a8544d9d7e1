#include "tables/import/mesa/formats.h"

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz::mesa {
namespace {

// Bits are written `highest-lowest`, as in AMD's manuals.
struct Format {
  std::string_view name;
  Scope scope;
  unsigned width;
  uint64_t mask;
  uint64_t value;
  std::string_view opcode;  // Its lowest bits first.
};

// A format has the fields of every entry that fits.
struct Fields {
  std::string_view formats;
  Scope scope;
  std::string_view fields;
};

constexpr std::string_view kSampling = "image_sample* image_gather* image_get_lod image_msaa_load";
constexpr std::string_view kNotSampling =
    "!image_sample* image_gather* image_get_lod image_msaa_load";
constexpr std::string_view kWithCarry = "v_*_co_u32 v_div_scale_* v_mad_?64_?32";
constexpr std::string_view kPlainVop3 = "!v_*_co_u32 v_div_scale_* v_mad_?64_?32 v_interp_*";
constexpr std::string_view kScalarAccess = "s_*load_* s_*store_* s_*atomic_*";

constexpr Scope kWithLiteral = {7, 12, "?_mad[am]k_* ?_fma[am]k_* s_setreg_imm32_b32"};
constexpr Scope kWithoutVop3 = {
    7, 12, "v_read*lane_b32 v_writelane_b32 v_swap* v_permlane64_b32 v_dot?c_* v_pk_fmac_f16"};

// clang-format off
// NOLINTBEGIN(modernize-avoid-c-arrays): the entries give the size.
// The first that fits applies.
constexpr Format kFormats[] = {
    {"SOP1",    {7, 12},  32, 0xff800000, 0xbe800000, "15-8"},
    {"SOP2",    {7, 12},  32, 0xc0000000, 0x80000000, "29-23"},
    {"SOPK",    {7, 12},  32, 0xf0000000, 0xb0000000, "27-23"},
    {"SOPC",    {7, 12},  32, 0xff800000, 0xbf000000, "22-16"},
    {"SOPP",    {7, 12},  32, 0xff800000, 0xbf800000, "22-16"},
    {"SMEM",    {7, 7},   32, 0xf8000000, 0xc0000000, "26-22"},
    {"SMEM",    {8, 9},   64, 0xfc000000, 0xc0000000, "25-18"},
    {"SMEM",    {10, 11}, 64, 0xfc000000, 0xf4000000, "25-18"},
    {"SMEM",    {12, 12}, 64, 0xfc000000, 0xf4000000, "18-13"},
    {"VOP1",    {7, 12},  32, 0xfe000000, 0x7e000000, "16-9"},
    {"VOP2",    {7, 12},  32, 0x80000000, 0x00000000, "30-25"},
    {"VOPC",    {7, 12},  32, 0xfe000000, 0x7c000000, "24-17"},
    {"VOP3",    {7, 7},   64, 0xfc000000, 0xd0000000, "25-17"},
    {"VOP3",    {8, 9},   64, 0xfc000000, 0xd0000000, "25-16"},
    {"VOP3",    {10, 12}, 64, 0xfc000000, 0xd4000000, "25-16"},
    {"VOP3P",   {9, 9},   64, 0xff800000, 0xd3800000, "22-16"},
    {"VOP3P",   {10, 12}, 64, 0xff800000, 0xcc000000, "22-16"},
    {"VINTRP",  {8, 9},   32, 0xfc000000, 0xd4000000, "17-16"},
    {"VINTRP",  {7, 10},  32, 0xfc000000, 0xc8000000, "17-16"},
    {"VINTERP", {11, 12}, 64, 0xff000000, 0xcd000000, "22-16"},
    {"LDSDIR",  {11, 12}, 32, 0xff000000, 0xce000000, "21-20"},
    {"DS",      {8, 9},   64, 0xfc000000, 0xd8000000, "24-17"},
    {"DS",      {7, 12},  64, 0xfc000000, 0xd8000000, "25-18"},
    {"EXP",     {8, 9},   64, 0xfc000000, 0xc4000000, ""},
    {"EXP",     {7, 12},  64, 0xfc000000, 0xf8000000, ""},
    {"MUBUF",   {7, 9},   64, 0xfc000000, 0xe0000000, "24-18"},
    {"MUBUF",   {10, 11}, 64, 0xfc000000, 0xe0000000, "25-18"},
    {"MUBUF",   {12, 12}, 96, 0xfc000000, 0xc4000000, "21-14"},
    {"MTBUF",   {7, 7},   64, 0xfc000000, 0xe8000000, "18-16"},
    {"MTBUF",   {10, 10}, 64, 0xfc000000, 0xe8000000, "18-16 53"},
    {"MTBUF",   {8, 11},  64, 0xfc000000, 0xe8000000, "18-15"},
    {"MTBUF",   {12, 12}, 96, 0xfc3c0000, 0xc4200000, "17-14"},
    {"MIMG",    {7, 9},   64, 0xfc000000, 0xf0000000, "24-18"},
    // Its low bits are zero, since they would count further words of addresses.
    {"MIMG",    {10, 10}, 64, 0xfc000006, 0xf0000000, "24-18 0"},
    {"MIMG",    {11, 11}, 64, 0xfc000001, 0xf0000000, "25-18"},
    {"MIMG",    {12, 12, kSampling}, 96, 0xfc000000, 0xe4000000, "21-14"},
    {"MIMG",    {12, 12}, 96, 0xfc000000, 0xd0000000, "21-14"},
    {"FLAT",    {7, 8},   64, 0xfc000000, 0xdc000000, "24-18"},
    {"FLAT",    {9, 10},  64, 0xfc00c000, 0xdc000000, "24-18"},
    {"SCRATCH", {9, 10},  64, 0xfc00c000, 0xdc004000, "24-18"},
    {"GLOBAL",  {9, 10},  64, 0xfc00c000, 0xdc008000, "24-18"},
    {"FLAT",    {11, 11}, 64, 0xfc030000, 0xdc000000, "24-18"},
    {"SCRATCH", {11, 11}, 64, 0xfc030000, 0xdc010000, "24-18"},
    {"GLOBAL",  {11, 11}, 64, 0xfc030000, 0xdc020000, "24-18"},
    {"FLAT",    {12, 12}, 96, 0xff000000, 0xec000000, "21-14"},
    {"SCRATCH", {12, 12}, 96, 0xff000000, 0xed000000, "21-14"},
    {"GLOBAL",  {12, 12}, 96, 0xff000000, 0xee000000, "21-14"},
    {"OP2", {kEvergreen, kEvergreen}, 64, 0, 0, "49-39"},
    {"OP3", {kEvergreen, kEvergreen}, 64, 0, 0, "49-45"},
    {"LDS", {kEvergreen, kEvergreen}, 64, 0x1fULL << 45, 0x11ULL << 45, "58-53"},
};

constexpr Fields kFields[] = {
    {"SOP1 SOP2 SOPK", {7, 12}, "sdst=22-16"},
    {"SOP1 SOP2 SOPC", {7, 12}, "ssrc0=7-0"},
    {"SOP2 SOPC", {7, 12}, "ssrc1=15-8"},
    {"SOPK SOPP", {7, 12}, "simm16=15-0"},

    {"SMEM", {7, 7}, "sdata=21-15 sbase=14-9 imm=8 offset=7-0"},
    {"SMEM", {8, 12}, "sdata=12-6 sbase=5-0"},
    {"SMEM", {9, 12}, "soffset=63-57"},
    {"SMEM", {9, 9}, "soffset_en=14"},
    {"SMEM", {10, 10, kScalarAccess}, "dlc=14"},
    {"SMEM", {8, 10, kScalarAccess}, "glc=16"},
    {"SMEM", {11, 11, kScalarAccess}, "dlc=13 glc=14"},
    {"SMEM", {8, 9}, "imm=17"},
    {"SMEM", {8, 8}, "offset=51-32"},
    {"SMEM", {9, 11}, "offset=52-32"},
    {"SMEM", {12, 12}, "scope=22-21 th=24-23 ioffset=55-32"},

    {"VOP1 VOP2", {7, 12}, "vdst=24-17"},
    {"VOP1 VOP2 VOPC", {7, 12}, "src0=8-0"},
    {"VOP2 VOPC", {7, 12}, "vsrc1=16-9"},
    {"VOP3 VOP3P VINTERP LDSDIR", {7, 12}, "vdst=7-0"},
    {"VOP3", {7, 12, kWithCarry}, "sdst=14-8"},
    {"VOP3", {7, 12, "v_interp_*"}, "attr=37-32 attr_chan=39-38"},
    {"VOP3", {7, 12, "v_interp_*_f16"}, "high=40"},
    {"VOP3", {7, 12, "!v_interp_*"}, "src0=40-32"},
    {"VOP3P VINTERP", {7, 12}, "src0=40-32"},
    {"VOP3 VOP3P VINTERP", {7, 12}, "src1=49-41 src2=58-50"},
    {"VOP3", {7, 12, "!v_interp_*"}, "omod=60-59 neg=63-61"},
    {"VOP3", {7, 12, kPlainVop3}, "abs=10-8"},
    {"VOP3", {7, 7, kPlainVop3}, "clmp=11"},
    {"VOP3", {8, 12, "!v_interp_*"}, "clmp=15"},
    {"VOP3", {9, 12, kPlainVop3}, "opsel=14-11"},
    {"VOP3", {9, 12, "v_interp_p2_f16"}, "opsel=14"},
    {"VOP3P", {9, 12}, "neg=63-61 neg_hi=10-8 clmp=15 opsel=13-11 opsel_hi=60-59 opsel_hi2=14"},
    {"VINTERP", {11, 12}, "neg=63-61 clmp=15 opsel=14-11 waitexp=10-8"},
    {"VINTRP", {7, 10}, "vdst=25-18 vsrc=7-0"},
    {"VINTRP LDSDIR", {7, 12}, "attr=15-10 attr_chan=9-8"},
    {"LDSDIR", {11, 12}, "wait_va_vdst=19-16"},
    {"LDSDIR", {12, 12}, "wait_vm_vsrc=23"},

    {"DS", {7, 12}, "vdst=63-56 addr=39-32 data0=47-40 data1=55-48 offset0=7-0 offset1=15-8"},
    {"DS", {7, 7}, "gds=17"},
    {"DS", {8, 9}, "gds=16"},
    {"DS", {10, 11}, "gds=17"},
    {"EXP", {7, 12}, "vsrc0=39-32 vsrc1=47-40 vsrc2=55-48 vsrc3=63-56 en=3-0 target=9-4 done=11"},
    {"EXP", {7, 10}, "compr=10 vm=12"},
    {"EXP", {11, 12}, "row=13"},

    {"MUBUF MTBUF MIMG", {7, 11}, "vdata=47-40 vaddr=39-32 srsrc=52-48"},
    {"MUBUF MTBUF", {7, 11}, "soffset=63-56 offset=11-0"},
    {"MUBUF MTBUF", {7, 11, "!buffer_wbinvl1*"}, "glc=14"},
    {"MUBUF MTBUF", {7, 10}, "offen=12 idxen=13"},
    {"MUBUF", {7, 7, "!buffer_wbinvl1*"}, "slc=54"},
    {"MUBUF", {8, 9, "!buffer_wbinvl1*"}, "slc=17"},
    {"MUBUF", {10, 10}, "slc=54"},
    {"MTBUF", {7, 10}, "slc=54"},
    {"MUBUF MTBUF", {7, 10}, "tfe=55"},
    {"MUBUF MTBUF", {7, 7}, "addr64=15"},
    {"MUBUF MTBUF", {10, 10}, "dlc=15"},
    {"MUBUF MTBUF", {11, 11}, "offen=54 idxen=55 slc=12 dlc=13 tfe=53"},
    {"MUBUF", {7, 10}, "lds=16"},
    {"MTBUF", {7, 11}, "format=25-19"},
    {"MUBUF MTBUF", {12, 12}, "vdata=39-32 vaddr=71-64 soffset=6-0"},
    {"MTBUF", {12, 12}, "format=61-55"},
    {"MUBUF MTBUF", {12, 12}, "offen=62 idxen=63 tfe=22 rsrc=49-41 scope=51-50 th=54-52"},

    {"MIMG", {7, 11}, "dmask=11-8"},
    {"MIMG", {7, 10}, "ssamp=57-53 unrm=12 glc=13 tfe=16 lwe=17 slc=25"},
    {"MIMG", {7, 9}, "da=14"},
    {"MIMG", {9, 9}, "a16=15 d16=63"},
    {"MIMG", {10, 10}, "dim=5-3 dlc=7 r128=15 a16=62 d16=63"},
    {"MIMG", {11, 11}, "ssamp=62-58 dim=4-2 unrm=7 slc=12 dlc=13 glc=14 r128=15 a16=16 d16=17"},
    {"MIMG", {11, 11}, "tfe=53 lwe=54"},
    {"MIMG", {12, 12}, "vdata=39-32 dmask=25-22 dim=2-0 r128=4 d16=5 a16=6 rsrc=49-41 scope=51-50"},
    {"MIMG", {12, 12}, "th=54-52 vaddr0=71-64 vaddr1=79-72 vaddr2=87-80 vaddr3=95-88"},
    {"MIMG", {12, 12, kNotSampling}, "tfe=55 vaddr4=63-56"},
    {"MIMG", {12, 12, kSampling}, "tfe=3 unrm=13 lwe=40 samp=63-55"},

    {"FLAT GLOBAL SCRATCH", {7, 11}, "vdst=63-56 addr=39-32 data=47-40"},
    {"GLOBAL SCRATCH", {9, 9}, "saddr=54-48"},
    {"FLAT GLOBAL SCRATCH", {9, 9}, "offset=12-0 nv=55 lds=13"},
    {"FLAT GLOBAL SCRATCH", {10, 10}, "saddr=54-48 offset=11-0 dlc=12 lds=13"},
    {"FLAT GLOBAL SCRATCH", {7, 10}, "glc=16 slc=17"},
    {"FLAT GLOBAL SCRATCH", {11, 11}, "saddr=54-48 offset=12-0 dlc=13 glc=14 slc=15"},
    {"SCRATCH", {11, 11}, "sve=55"},
    {"FLAT GLOBAL SCRATCH", {12, 12}, "vdst=39-32 vaddr=71-64 saddr=6-0"},
    {"SCRATCH", {12, 12}, "sve=49"},
    {"FLAT GLOBAL SCRATCH", {12, 12}, "scope=51-50 th=54-52 vsrc=62-55"},
    {"MUBUF MTBUF FLAT GLOBAL SCRATCH", {12, 12}, "ioffset=95-72"},

    {"OP2 OP3 LDS", {kEvergreen, kEvergreen}, "src0_sel=8-0 src0_rel=9 src0_chan=11-10"},
    {"OP2 OP3", {kEvergreen, kEvergreen}, "src0_neg=12"},
    {"OP2 OP3 LDS", {kEvergreen, kEvergreen}, "src1_sel=21-13 src1_rel=22 src1_chan=24-23"},
    {"OP2 OP3", {kEvergreen, kEvergreen}, "src1_neg=25"},
    {"OP2", {kEvergreen, kEvergreen}, "src0_abs=32 src1_abs=33 update_exec_mask=34 update_pred=35"},
    {"OP2", {kEvergreen, kEvergreen}, "write_mask=36 omod=38-37"},
    {"OP3 LDS", {kEvergreen, kEvergreen}, "src2_sel=40-32 src2_rel=41 src2_chan=43-42"},
    {"OP3", {kEvergreen, kEvergreen}, "src2_neg=44"},
    {"OP2 OP3 LDS", {kEvergreen, kEvergreen}, "index_mode=28-26 pred_sel=30-29 last=31"},
    {"OP2 OP3 LDS", {kEvergreen, kEvergreen}, "bank_swizzle=52-50"},
    {"OP2 OP3", {kEvergreen, kEvergreen}, "dst_gpr=59-53 dst_rel=60 dst_chan=62-61 clamp=63"},
    {"LDS", {kEvergreen, kEvergreen}, "dst_chan=62-61 idx_offset0=59 idx_offset1=44 idx_offset2=60"},
    {"LDS", {kEvergreen, kEvergreen}, "idx_offset3=63 idx_offset4=12 idx_offset5=25"},
};
// NOLINTEND(modernize-avoid-c-arrays)
// clang-format on

Word bits_of(std::string_view range) {
  const auto [high, low] = cut(range, "-");
  const int64_t highest = parse_integer(high).value_or(0);
  const int64_t lowest = parse_integer(low).value_or(highest);
  return bit_range(lowest, highest - lowest + 1);
}

}  // namespace

Result<Pattern> lay_out(const Opcode& opcode, unsigned generation) {
  const auto* format = std::ranges::find_if(kFormats, [&](const Format& each) {
    return each.name == opcode.format && each.scope.has(generation, opcode.name);
  });
  if (format == std::end(kFormats))
    return bad_input("{} has the format {}, whose bits in gfx{} encfuzz does not know",
                     printable(opcode.name, 40), printable(opcode.format, 40), generation);
  Pattern pattern{.width = format->width, .mask = {{format->mask}}, .value = {{format->value}}};
  uint64_t rest = opcode.number;
  for (const std::string_view range : split(format->opcode, " ")) {
    const BitField bits(bits_of(range).positions());
    pattern.mask |= bits.mask();
    pattern.value = bits.put(pattern.value, rest);
    rest >>= bits.width();
  }
  if (rest != 0)
    return bad_input("the opcode {:#x} of {} does not fit the format {}", opcode.number,
                     printable(opcode.name, 40), opcode.format);
  for (const Fields& entry : kFields) {
    if (!entry.formats.contains(opcode.format) ||
        std::ranges::count(split(entry.formats, " "), opcode.format) == 0 ||
        !entry.scope.has(generation, opcode.name))
      continue;
    for (const std::string_view field : split(entry.fields, " ")) {
      const auto [name, range] = cut(field, "=");
      pattern.fields.push_back({std::string(name), bits_of(range)});
    }
  }
  if (kWithLiteral.has(generation, opcode.name)) {
    pattern.fields.push_back({"literal", bit_range(pattern.width, 32)});
    pattern.width += 32;
  }
  return pattern;
}

std::optional<uint64_t> vop3_number(const Opcode& opcode, unsigned generation) {
  if (kWithLiteral.has(generation, opcode.name) || kWithoutVop3.has(generation, opcode.name))
    return std::nullopt;
  const bool is_gcn3 = generation == 8 || generation == 9;
  if (opcode.format == "VOPC") return opcode.number;
  if (opcode.format == "VOP2") return opcode.number + 0x100;
  if (opcode.format == "VOP1") return opcode.number + (is_gcn3 ? 0x140 : 0x180);
  if (opcode.format == "VINTRP" && is_gcn3) return opcode.number + 0x270;
  return std::nullopt;
}

}  // namespace encfuzz::mesa
