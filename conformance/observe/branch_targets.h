// Where an instruction's operands point, by the table and the profile.
#pragma once

#include "conformance/observe/target.h"

namespace encfuzz {

// Null for a row that does not depend on its address. Without `bytes`, it passes over the entries
// that are for some encodings only.
const Profile::Relative* relative_of(std::span<const Profile::Relative> relatives,
                                     const Table& table, const Row& row,
                                     const Encoding& bytes = {});
int64_t target_bits_of(const Profile& profile, const Profile::Relative& relative);

// The operands of such a row that count from its address.
std::vector<size_t> relative_places(const Table& table, const Instruction& instruction);
uint64_t target_of(const Profile::Relative& relative, uint64_t address, unsigned length,
                   int64_t number);

// One for each operand that counts from the address.
std::vector<uint64_t> targets_at(const Target& target, const Profile::Relative& relative,
                                 const Instruction& instruction, uint64_t address);

// Small, unaligned, around 2^16, 2^31 and 2^32, and at the top.
std::vector<uint64_t> telling_addresses(const Profile& profile);

}  // namespace encfuzz
