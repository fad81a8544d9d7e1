#include "tables/x86/scheme.h"

#include <fmt/format.h>

#include "tables/x86/packing.h"
#include "tables/x86/prefixes.h"

namespace encfuzz::x86 {
namespace {

struct NamedPart {
  std::string_view name;
  Part part;
};
constexpr std::array<NamedPart, 14> kFlags = {{{"W", kW},
                                               {"R", kR},
                                               {"X", kX},
                                               {"B", kB},
                                               {"R4", kR4},
                                               {"X4", kX4},
                                               {"B4", kB4},
                                               {"V4", kV4},
                                               {"z", kZeroing},
                                               {"b", kBroadcast},
                                               {"k", kMask},
                                               {"vvvv", kVvvv},
                                               {"sib", kSib},
                                               {"baseless", kBaseless}}};
constexpr std::array<std::string_view, 4> kKindNames = {"legacy", "vex", "xop", "evex"};

class X86Scheme final : public Scheme {
 public:
  X86Scheme(std::string_view name, Mode mode) : name_(name), mode_(mode) {}

  std::string_view name() const override { return name_; }
  unsigned max_length() const override { return kMaxLength; }
  unsigned immediate_offset() const override { return kImmediateOffset; }

  std::optional<Unpacked> unpack(const Encoding& bytes) const override {
    return x86::unpack(bytes, mode_);
  }
  Encoding pack(const Word& word) const override { return x86::pack(word, mode_); }

  void expand(const Layout& layout, const Word& word, Operands& operands) const override {
    if (layout.displacement_unit == 1 || !kDisplacement8.in(word)) return;
    for (size_t i = 0; i < layout.fields.size(); ++i)
      if (layout.fields[i].bits.mask().bit(kDisplacementOffset * 8))
        operands[i].number = static_cast<int64_t>(static_cast<uint64_t>(operands[i].number) *
                                                  layout.displacement_unit);
  }

  Word compress(const Layout& layout, const Word& word) const override {
    Word compressed = word;
    const int32_t displacement = displacement_of(word);
    const int32_t unit = layout.displacement_unit;
    if (displacement % unit == 0 && fits_a_byte(displacement / unit) && !kBaseless.in(word)) {
      set_displacement(compressed, displacement / unit);
    } else {
      kDisplacement32.set(compressed, 1);
    }
    return compressed;
  }

  // Such as `op ecx, edx, [rbx + 2*rsi + 16], 0x145`. As a byte, the immediate names xmm4.
  Word plain() const override {
    return {{kReg.of(1) | kVvvv.of(2) | kRm.of(3) | kIndex.of(6) | kScale.of(1) | kSib.of(1) |
                 kMask.of(5),
             16 | (uint64_t{0x145} << 32), 0}};
  }

  Word temper(Word word, const Word& plain, Random& random) const override {
    const auto keep_one_in = [&](uint64_t odds, uint64_t mask) {
      if (!random.one_in(odds)) word = word.with({{mask}}, plain);
    };
    keep_one_in(8, mask_of(kSegment));
    keep_one_in(8, mask_of(kOtherAddress));
    keep_one_in(8, mask_of(kBareSib));
    keep_one_in(4, mask_of(kBaseless));
    if (kKind.get(word) == kLegacy) {
      keep_one_in(4, mask_of(kOperand16, kPp, kW));
      keep_one_in(8, mask_of(kRex2, kR4, kX4, kB4));
      if (random.one_in(3)) word = word.with({{mask_of(kRex, kR, kX, kB)}}, plain);
    } else {
      keep_one_in(8, mask_of(kX4, kB4));
    }
    if (random.one_in(2)) set_displacement(word, static_cast<int8_t>(displacement_of(word)));
    return without_idle_base(word);
  }

  void variants(const Word& word, uint64_t key, std::vector<Encoding>& found) const override {
    prefix_variants(word, mode_, key, found);
    // A decoder may add up every bit that can extend ModRM.rm, though no operand takes them all.
    if (kKind.get(word) == kEvex && !kMemory.in(word))
      found.push_back(x86::pack(word | Word{{mask_of(kB, kB4, kX)}}, mode_));
  }

  Encoding vary(const Encoding& bytes, Random& random) const override {
    return vary_prefixes(bytes, mode_, random);
  }

  std::string describe(const Encoding& bytes) const override {
    std::string text;
    for (const uint8_t prefix : bytes.bytes().first(count_prefixes(bytes, mode_)))
      text += is_rex(prefix) ? "rex " : fmt::format("{:02x} ", prefix);
    const std::optional<Unpacked> unpacked = x86::unpack(bytes, mode_);
    if (!unpacked) return text + "malformed";
    const Word& word = unpacked->word;
    const auto out = std::back_inserter(text);
    fmt::format_to(out, "{} map={} opcode={:02x}",
                   kRex2.in(word) ? "rex2" : kKindNames[kKind.get(word)], kMap.get(word),
                   kOpcode.get(word));
    if (has_modrm(word))
      fmt::format_to(out, " /{} {}", kReg.get(word), kMemory.in(word) ? "memory" : "register");
    if (kKind.get(word) != kLegacy)
      fmt::format_to(out, " pp={} L={}", kPp.get(word), kLength.get(word));
    for (const NamedPart& flag : kFlags)
      if (flag.part.in(word)) text.append(" ").append(flag.name);
    if (bytes.size > kMaxLength) text += " overlong";
    return text;
  }

 private:
  std::string_view name_;
  Mode mode_;
};

}  // namespace

const Scheme& scheme(Mode mode) {
  static const std::array<X86Scheme, kModes.size()> schemes = {
      {{"x86-16", Mode::bits16}, {"x86-32", Mode::bits32}, {"x86-64", Mode::bits64}}};
  return schemes[static_cast<size_t>(mode)];
}

}  // namespace encfuzz::x86
