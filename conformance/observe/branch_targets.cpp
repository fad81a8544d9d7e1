#include "conformance/observe/branch_targets.h"

#include "tables/io/text.h"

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

}  // namespace

const Profile::Relative* relative_of(const Profile& profile, const Table& table, const Row& row) {
  for (const Profile::Relative& relative : profile.relatives)
    if (relative.opcodes.empty() ? !relative_operands(table, row).empty()
                                 : matches_any_glob(relative.opcodes, row.name))
      return &relative;
  return nullptr;
}

std::vector<uint64_t> targets_at(const Target& target, const Instruction& instruction,
                                 uint64_t address) {
  const Profile::Relative* relative = target.relatives[instruction.row];
  std::vector<uint64_t> targets;
  if (relative == nullptr || instruction.operands.size() == 0) return targets;
  std::vector<size_t> places = relative_operands(target.table, target.table.rows[instruction.row]);
  if (places.empty()) places = {instruction.operands.size() - 1};
  uint64_t origin = address + relative->offset + (relative->from_end ? instruction.length : 0);
  origin -= origin % relative->align;
  for (const size_t place : places)
    if (place < instruction.operands.size())
      targets.push_back(
          (origin + (static_cast<uint64_t>(instruction.operands[place].number) * relative->scale)) &
          low_bits(target.profile.address_bits));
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
