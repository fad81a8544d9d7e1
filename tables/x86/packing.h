// The bytes of an x86 instruction, taken apart into a word and put together again.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "tables/scheme.h"
#include "tables/x86/parts.h"

namespace encfuzz::x86 {

inline constexpr uint8_t kLockPrefix = 0xf0;
inline constexpr std::array<uint8_t, 6> kSegmentPrefixes = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65};
inline constexpr std::array<uint8_t, 11> kLegacyPrefixes = {0x66, 0xf2, 0xf3, 0x67, 0xf0, 0x26,
                                                            0x2e, 0x36, 0x3e, 0x64, 0x65};

constexpr bool is_rex(uint8_t byte) { return (byte & 0xf0) == 0x40; }
// The base and the index of each 16-bit address, by ModRM.rm. 0 is no index.
inline constexpr std::array<std::pair<uint8_t, uint8_t>, 8> kAddresses16 = {
    {{3, 6}, {3, 7}, {5, 6}, {5, 7}, {6, 0}, {7, 0}, {5, 0}, {3, 0}}};

// How many legacy and REX prefixes the bytes begin with.
unsigned count_prefixes(const Encoding& bytes, Mode mode);

// By the word's kind, map and opcode.
bool has_modrm(const Word& word);

// The last segment prefix counts, the last of F2 and F3, and a REX only if nothing follows it. A
// lock is passed over; but if it comes first it is an opcode, as LLVM has it.
std::optional<Unpacked> unpack(const Encoding& bytes, Mode mode);
// The shortest bytes, with prefixes in the order segment, 67, 66, F2 or F3, REX.
// Bits that the mode has no place for are left out.
Encoding pack(const Word& word, Mode mode);

}  // namespace encfuzz::x86
