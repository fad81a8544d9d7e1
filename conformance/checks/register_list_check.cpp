// validity: the registers that an oracle prints as one list are of one class. A list that runs past
// the last register goes on into unrelated ones. Decoders that descend from each other do so alike,
// and an assembler counts on in the same way, so no comparison shows it.
#include <algorithm>
#include <cstring>

#include "conformance/checks/checks.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// Of the first list in braces. Empty unless it is only commas and registers, by the names that the
// descriptors have for them.
std::vector<RegisterId> members_of(const char* text, const Registers& registers) {
  std::vector<RegisterId> members;
  const char* brace = std::strchr(text, '{');
  for (std::string_view rest = brace == nullptr ? "" : cut(brace + 1, "}").first; !rest.empty();) {
    const auto [name, after] = cut(rest, ",");
    const RegisterId id = name.contains('.') ? kNone : registers.find(upper_case(trim(name)));
    if (id == kNone) return {};
    members.push_back(id);
    rest = after;
  }
  return members;
}

bool share_a_class(const Party& reference, std::span<const RegisterId> members) {
  for (uint32_t each = 0; each < reference.description.classes.size(); ++each)
    if (std::ranges::all_of(members, [&](RegisterId id) { return reference.in_class(each, id); }))
      return true;
  return false;
}

bool are_all_operands(const Item& item, std::span<const RegisterId> members) {
  const Operands operands = operands_of(item);
  return std::ranges::all_of(
      members, [&](RegisterId id) { return std::ranges::count(operands, Value::reg(id)) > 0; });
}

}  // namespace

void check_register_lists(Batch& batch) {
  if (batch.panel.reference == kNone) return;
  const Party& reference = batch.party(batch.panel.reference);
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    // Where the reference prints no list, another's differs from its text, and is reported for
    // that.
    const Item& expected = batch.decoded(batch.panel.reference, i);
    if (!is_valid(expected) || std::strchr(expected.text, '{') == nullptr) continue;
    // The descriptor check sees to those that the decoder itself has put there.
    if (are_all_operands(expected, members_of(expected.text, reference.description.registers)))
      continue;
    for (size_t party = 0; party < batch.panel.parties.size(); ++party) {
      const Item& item = batch.decoded(party, i);
      if (!is_valid(item)) continue;
      const std::vector<RegisterId> members =
          members_of(item.text, reference.description.registers);
      if (members.size() < 2 || share_a_class(reference, members)) continue;
      batch.report(i, {.kind = Kind::validity,
                       .party = party,
                       .stage = "print",
                       .operand = "list",
                       .shape = "accepts a register list that runs past the end of its class",
                       .detail = in_quotes(item.text),
                       .evidence = "no class has all the registers that it prints"});
    }
  }
}

}  // namespace encfuzz
