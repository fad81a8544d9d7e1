#include "conformance/compare/siblings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bitset>
#include <climits>
#include <set>

#include "conformance/compare/descriptors.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMajority = 2;  // Times as many siblings as agree with the row, itself included.
constexpr size_t kMaxMoreLetters = 3;  // A longer name describes a variant in other words.
constexpr size_t kNamedSiblings = 3;
constexpr size_t kMaxGroup = 512;  // A larger one is no instruction's, and would take too long.
constexpr std::string_view kTie = "tie";

// How much of the text's beginning the part is, or 0.
size_t length_of_part(std::string_view text, std::string_view part) {
  size_t at = 0;
  for (const char c : part) {
    if (c == '$') return at == text.size() ? at : 0;
    if (at == text.size() || (c == '#' ? !is_digit(text[at]) : c != text[at])) return 0;
    for (++at; c == '#' && at < text.size() && is_digit(text[at]);) ++at;
  }
  return at;
}

bool is_real(const Row& row) { return row.signature != kNone && !row.has(Flag::pseudo); }

bool is_in_set(const Profile::Siblings& set, const Row& row) {
  return is_real(row) && allows(set.opcodes, row.name) &&
         !matches_any_glob(set.except_opcodes, row.name);
}

// Those that any of the group has.
std::set<Trait> traits_in(const Table& table, const Profile::Siblings& set,
                          std::span<const RowId> group) {
  const auto wants = [&](const char* aspect) {
    return set.agree_on.empty() || std::ranges::count(set.agree_on, aspect) > 0;
  };
  std::set<Trait> traits;
  if (wants("memory")) traits.insert({{"may-load"}, {"may-store"}});
  if (wants("flow")) traits.insert({{"branch"}, {"call"}, {"return"}, {"indirect-branch"}});
  if (wants("ties")) traits.insert({std::string(kTie)});
  if (!wants("registers")) return traits;
  for (const RowId id : group)
    for (const bool defs : {false, true})
      for (const RegisterId each :
           defs ? table.rows[id].implicit_defs : table.rows[id].implicit_uses)
        if (const std::string& name = table.registers.name(each);
            !matches_any_glob(set.except_registers, name))
          traits.insert({std::string(defs ? kImplicitDefs : kImplicitUses), name});
  return traits;
}

// Many instructions have two opcodes, and a mnemonic may lack a type that tells two apart. But then
// each name has the mnemonic, perhaps with a size in it, or they differ in their endings too.
bool is_other_instruction(const Row& row, const Row& namesake) {
  std::string mnemonic = letters_and_digits(row.mnemonic);
  std::string name = letters_and_digits(row.name);
  const std::string other = letters_and_digits(namesake.name);
  if (!other.starts_with(mnemonic) || !name.ends_with(other.substr(mnemonic.size())) ||
      name.size() > other.size() + kMaxMoreLetters || name.contains(mnemonic))
    return false;
  if (name.size() == other.size()) return true;
  std::erase_if(mnemonic, is_digit);
  std::erase_if(name, is_digit);
  return !name.contains(mnemonic);
}

bool has_same_operands(const Table& table, const Row& a, const Row& b) {
  const auto essence = [](const OperandInfo& info) {
    return std::tie(info.type, info.register_class, info.tied_to);
  };
  const Signature& first = table.signatures[a.signature];
  const Signature& second = table.signatures[b.signature];
  return first.defs == second.defs &&
         std::ranges::equal(first.operands, second.operands, {}, essence, essence);
}

}  // namespace

std::string beginning_of(std::string name) {
  name.resize(std::min(name.size(), name.find('_', name.find('_') + 1)));
  std::erase_if(name, is_digit);
  return name;
}

std::string without_parts(std::string_view name, std::span<const std::string> parts) {
  std::bitset<UCHAR_MAX + 1> begins_part;
  for (const std::string& part : parts) begins_part.set(static_cast<unsigned char>(part[0]));
  std::string stem(name.substr(0, 1));
  for (size_t at = 1; at < name.size();) {
    size_t longest = 0;
    if (begins_part[static_cast<unsigned char>(name[at])] ||
        (is_digit(name[at]) && begins_part['#']))
      for (const std::string& part : parts)
        longest = std::max(longest, length_of_part(name.substr(at), part));
    if (longest == 0) stem += name[at];
    at += std::max<size_t>(longest, 1);
  }
  return stem;
}

std::optional<bool> has_trait(const Table& table, const Row& row, const Trait& trait) {
  if (row.signature == kNone) return std::nullopt;
  if (const auto flag = named<Flag>(kFlagNames, trait.property)) return row.has(*flag);
  if (trait.property == kTie) {
    const Signature& signature = table.signatures[row.signature];
    if (!shows_operands(signature)) return std::nullopt;
    return std::ranges::any_of(
        signature.operands, [&](const OperandInfo& info) { return info.tied_to < signature.defs; });
  }
  const bool defs = trait.property == kImplicitDefs;
  if (!(defs ? row.unseen_defs : row.unseen_uses).empty()) return std::nullopt;
  return contains(defs ? row.implicit_defs : row.implicit_uses,
                  table.registers.find(trait.subject));
}

SiblingGroups::SiblingGroups(const Table& table, std::span<const Profile::Siblings> sets)
    : table_(&table), sets_(sets), by_stem_(sets.size()) {
  for (RowId id = 0; id < table.rows.size(); ++id)
    if (const Row& row = table.rows[id]; is_real(row) && !row.mnemonic.empty())
      by_mnemonic_[row.mnemonic].push_back(id);
}

const std::vector<RowId>& SiblingGroups::group_of(size_t set, const std::string& stem) {
  Index& index = by_stem_[set];
  if (index.empty())
    for (RowId id = 0; id < table_->rows.size(); ++id)
      if (const Row& row = table_->rows[id]; is_in_set(sets_[set], row))
        index[without_parts(row.name, sets_[set].differ_in)].push_back(id);
  return index.at(stem);
}

void SiblingGroups::compare_in(size_t number, const Row& row, std::vector<Difference>& found) {
  const Profile::Siblings& set = sets_[number];
  const std::string stem = without_parts(row.name, set.differ_in);
  const std::vector<RowId>& group = group_of(number, stem);
  if (group.size() <= kMajority || group.size() > kMaxGroup) return;
  for (const Trait& trait : traits_in(*table_, set, group)) {
    const std::optional<bool> own = has_trait(*table_, row, trait);
    const auto is_said = [&](const Difference& earlier) {
      return earlier.place.name == trait.property && earlier.place.type == trait.subject;
    };
    if (!own || std::ranges::any_of(found, is_said)) continue;
    size_t alike = 0;
    std::vector<std::string_view> others;
    for (const RowId id : group) {
      const std::optional<bool> theirs = has_trait(*table_, table_->rows[id], trait);
      if (theirs == own) ++alike;
      if (theirs == !*own) others.emplace_back(table_->rows[id].name);
    }
    if (others.size() < kMajority * alike) continue;
    const auto named_ones = std::span(others).first(std::min(others.size(), kNamedSiblings));
    found.push_back({.sort = Sort::odd_sibling,
                     .place = {trait.subject, trait.property, beginning_of(stem)},
                     .expected = {.datum = Datum::of(std::ssize(others)),
                                  .opcode = std::string(others[0]),
                                  .operands = fmt::to_string(fmt::join(named_ones, ", "))},
                     .actual = {.datum = Datum::of(static_cast<int64_t>(alike) - 1),
                                .opcode = row.name,
                                .operands = trait.property == kTie ? "operands" : trait.property},
                     .relation = *own ? Relation::extra : Relation::missing,
                     .source = set.name});
  }
}

void SiblingGroups::compare_mnemonic(const Row& row, std::vector<Difference>& found) const {
  const std::vector<RowId>& alike = by_mnemonic_.at(row.mnemonic);
  if (alike.size() > kMaxGroup) return;
  for (const RowId id : alike) {
    const Row& namesake = table_->rows[id];
    if (!has_same_operands(*table_, row, namesake) || !is_other_instruction(row, namesake))
      continue;
    found.push_back({.sort = Sort::shared_mnemonic,
                     .place = {.name = "mnemonic", .field = beginning_of(row.mnemonic)},
                     .expected = {.opcode = namesake.name},
                     .actual = {.datum = Datum::of(row.mnemonic), .opcode = row.name}});
    return;
  }
}

std::vector<Difference> SiblingGroups::oddities_of(RowId id) {
  const Row& row = table_->rows[id];
  std::vector<Difference> found;
  for (size_t i = 0; i < sets_.size(); ++i)
    if (is_in_set(sets_[i], row)) compare_in(i, row, found);
  if (is_real(row) && !row.mnemonic.empty()) compare_mnemonic(row, found);
  return found;
}

void compare_siblings(const Observations& seen, size_t oracle, std::optional<SiblingGroups>& groups,
                      Comparison& out) {
  const OracleFacts& facts = seen.oracles[oracle];
  const Target& target = seen.target;
  for (size_t i = 0; i < seen.cases.size() && facts.has_opcodes(); ++i) {
    const RowId id = seen.whole_row_of(i);
    if (id == kNoRow || facts.opcode_of_row[id] == kNone || target.is_foreign(id)) continue;
    if (!groups) groups.emplace(facts.description, target.profile.siblings);
    for (Difference& difference : groups->oddities_of(facts.opcode_of_row[id])) {
      // Without encodings, nothing makes two opcodes with one text two instructions.
      if (difference.sort == Sort::shared_mnemonic && target.table.rows[id].forms.empty()) continue;
      difference.oracle = oracle;
      difference.index = i;
      difference.opcode = target.table.rows[id].name;
      out.differences.push_back(std::move(difference));
    }
  }
}

}  // namespace encfuzz
