#include "conformance/observe/branch_targets.h"

#include "tables/io/text.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

std::vector<size_t> relative_operands(const Table& table, const Row& row) {
  std::vector<size_t> places;
  if (row.signature == kNone) return places;
  const std::vector<OperandInfo>& declared = table.signatures[row.signature].operands;
  for (size_t i = 0; i < declared.size(); ++i)
    if (declared[i].type == "pcrel") places.push_back(i);
  return places;
}

bool fits_bytes(const Profile::Relative& relative, const Scheme* scheme, const Encoding& bytes) {
  return relative.encodings.empty() ||
         (scheme != nullptr && bytes.size > 0 &&
          matches_any_glob(relative.encodings, " " + scheme->describe(bytes) + " "));
}

}  // namespace

const Profile::Relative* relative_of(std::span<const Profile::Relative> relatives,
                                     const Table& table, const Row& row, const Encoding& bytes) {
  for (const Profile::Relative& relative : relatives)
    if ((relative.opcodes.empty() ? !relative_operands(table, row).empty()
                                  : matches_any_glob(relative.opcodes, row.name)) &&
        fits_bytes(relative, table.scheme, bytes))
      return &relative;
  return nullptr;
}

int64_t target_bits_of(const Profile& profile, const Profile::Relative& relative) {
  return relative.target_bits != 0 ? relative.target_bits : profile.address_bits;
}

std::vector<size_t> relative_places(const Table& table, const Instruction& instruction) {
  std::vector<size_t> places = relative_operands(table, table.rows[instruction.row]);
  if (places.empty()) places = {instruction.operands.size() - 1};
  std::erase_if(places, [&](size_t place) { return place >= instruction.operands.size(); });
  return places;
}

uint64_t target_of(const Profile::Relative& relative, uint64_t address, unsigned length,
                   int64_t number) {
  const uint64_t origin = address + relative.offset + (relative.from_end ? length : 0);
  const int64_t spare = 64 - relative.signed_bits;
  number = static_cast<int64_t>(static_cast<uint64_t>(number) << spare) >> spare;
  return origin - (origin % relative.align) + (static_cast<uint64_t>(number) * relative.scale);
}

std::vector<uint64_t> targets_at(const Target& target, const Profile::Relative& relative,
                                 const Instruction& instruction, uint64_t address) {
  std::vector<uint64_t> targets;
  for (const size_t place : relative_places(target.table, instruction))
    targets.push_back(
        target_of(relative, address, instruction.length, instruction.operands[place].number) &
        low_bits(target_bits_of(target.profile, relative)));
  return targets;
}

std::vector<uint64_t> telling_addresses(const Profile& profile) {
  constexpr uint64_t word = 4;
  std::vector<uint64_t> addresses = {0x100, profile.units.size == 1 ? 0x1001U : 0x1002U};
  for (const int64_t bits : {16, 31, 32, 63}) {
    if (bits >= profile.address_bits) continue;
    addresses.insert(addresses.end(), {(uint64_t{1} << bits) - word, uint64_t{1} << bits});
  }
  addresses.push_back(low_bits(profile.address_bits) + 1 - (2 * word));
  return addresses;
}

}  // namespace encfuzz
