#include "conformance/compare/usages.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "conformance/compare/descriptors.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr unsigned kBitsInWord = 32;
constexpr size_t kSampledMembers = 16;
constexpr std::string_view kProgramCounter = "PC";

unsigned words_in(unsigned bits) { return (bits + kBitsInWord - 1) / kBitsInWord; }

// `VCC` and `VCC_LO` are one register in two sizes.
bool is_same_register(std::string_view stated, std::string_view declared) {
  return cut(stated, "_").first == upper_case(cut(declared, "_").first);
}

// An operand of a descriptor that is a register.
struct RegisterOperand {
  bool takes(const Access& access) const {
    return access.bits == 0 || sizes.empty() ||
           std::ranges::count(sizes, words_in(access.bits)) > 0;
  }

  const RegisterClass* members = nullptr;  // In the sizing's description, if it has the class.
  std::vector<unsigned> sizes = {};        // In words; two for a mask of lanes.
  bool tied = false;
};

class UsageComparer {
 public:
  UsageComparer(const Table& table, const Row& row, const Sizing& sizing)
      : table_(table), row_(row), signature_(table.signatures[row.signature]), sizing_(sizing) {}

  std::vector<Difference> run(const Usage& usage) && {
    if (usage.results) compare_list(*usage.results, true);
    if (usage.sources) compare_list(*usage.sources, false);
    compare_category(usage.category);
    return std::move(found_);
  }

 private:
  bool changes_flow() const {
    return row_.has(Flag::branch) || row_.has(Flag::call) || row_.has(Flag::ret);
  }

  // A class may also hold a few constants and special registers of other sizes.
  RegisterOperand operand_of(const OperandInfo& info) const {
    RegisterOperand operand{.tied = info.tied_to < signature_.defs};
    const Table& description = *sizing_.description;
    const auto found = std::ranges::find(
        description.classes, table_.classes[info.register_class].name, &RegisterClass::name);
    if (found == description.classes.end() || found->members.empty()) return operand;
    operand.members = &*found;
    std::map<unsigned, size_t> votes;
    for (size_t i = 0; i < kSampledMembers && sizing_.part_bits != 0; ++i) {
      const auto parts =
          description.parts.find(found->members[i * found->members.size() / kSampledMembers]);
      ++votes[words_in(sizing_.part_bits *
                       (parts == description.parts.end() ? 1 : parts->second.size()))];
    }
    for (const auto& [words, count] : votes)
      if (count * 4 >= kSampledMembers) operand.sizes.push_back(words);
    return operand;
  }

  std::vector<RegisterOperand> operands(bool results) const {
    std::vector<RegisterOperand> found;
    for (size_t i = 0; i < signature_.operands.size(); ++i)
      if (const OperandInfo& info = signature_.operands[i];
          (i < signature_.defs) == results && info.register_class != kNone && !info.predicate)
        found.push_back(operand_of(info));
    return found;
  }

  bool may_be(const RegisterOperand& operand, const std::string& fixed) const {
    return !operand.tied && operand.members != nullptr &&
           std::ranges::any_of(operand.members->members, [&](RegisterId id) {
             return is_same_register(fixed, sizing_.description->registers.name(id));
           });
  }

  void compare_list(const std::vector<Access>& stated, bool results) {
    std::vector<Access> sized;
    std::ranges::copy_if(stated, std::back_inserter(sized),
                         [](const Access& access) { return access.fixed.empty(); });
    std::vector<RegisterOperand> declared = operands(results);
    const bool shows_implicit = (results ? row_.unseen_defs : row_.unseen_uses).empty();
    const std::string_view property = results ? kImplicitDefs : kImplicitUses;
    std::vector<std::string_view> implicit;
    for (const RegisterId id : results ? row_.implicit_defs : row_.implicit_uses)
      implicit.emplace_back(table_.registers.name(id));
    const std::string listed = fmt::format("{{{}}}", fmt::join(implicit, ","));

    for (const Access& access : stated) {
      const std::string& fixed = access.fixed;
      if (fixed == kMemory) {
        require_flag(results ? Flag::may_store : Flag::may_load, fixed);
      } else if (fixed == kProgramCounter) {
        if (results && !changes_flow()) require_flag(Flag::branch, fixed);
      } else if (!fixed.empty() && std::erase_if(implicit, [&](std::string_view name) {
                                     return is_same_register(fixed, name);
                                   }) == 0) {
        // A longer encoding may have an operand for it.
        const auto operand = std::find_if(declared.rbegin(), declared.rend(),
                                          [&](const auto& each) { return may_be(each, fixed); });
        if (declared.size() > sized.size() && operand != declared.rend()) {
          declared.erase(std::next(operand).base());
        } else if (shows_operands(signature_) && shows_implicit) {
          add(property, fixed, Relation::missing, format_accesses(stated), listed);
        }
      }
    }
    for (const std::string_view name : implicit)
      add(property, name, Relation::extra, format_accesses(stated), listed);
    if (shows_operands(signature_))
      compare_operands(std::move(sized), std::move(declared), results);
  }

  void compare_operands(std::vector<Access> stated, std::vector<RegisterOperand> declared,
                        bool results) {
    std::vector<std::string> sizes;
    sizes.reserve(declared.size());
    for (const RegisterOperand& operand : declared)
      sizes.push_back(operand.sizes.empty() ? "?" : std::to_string(operand.sizes.back()));
    for (Access& access : stated) access = {.bits = words_in(access.bits) * kBitsInWord};
    const std::string expected = format_accesses(stated);
    const std::string actual = sizes.empty() ? "none" : fmt::to_string(fmt::join(sizes, ","));
    const char* property = results ? "results" : "sources";
    if (stated.size() != declared.size())
      return add(property, "count",
                 stated.size() > declared.size() ? Relation::missing : Relation::extra, expected,
                 actual);
    // A result that is read has no one place among the sources.
    for (const RegisterOperand& operand : declared)
      if (const auto access = std::find_if(stated.rbegin(), stated.rend(),
                                           [&](const Access& each) { return operand.takes(each); });
          operand.tied && access != stated.rend())
        stated.erase(std::next(access).base());
    std::erase_if(declared, [](const RegisterOperand& operand) { return operand.tied; });
    if (!std::ranges::equal(declared, stated, &RegisterOperand::takes))
      add(property, "size", Relation::other, expected, actual);
  }

  void compare_category(const std::string& category) {
    const bool is_memory = category == "ds" || category.ends_with("mem") || category == "memory";
    const bool computes = category.contains("alu");
    if (category.ends_with("branch") || category == "end") {
      if (!changes_flow()) require_flag(Flag::branch, category);
      if (category == "indirect-branch" && !row_.has(Flag::call) && !row_.has(Flag::ret))
        require_flag(Flag::indirect_branch, category);
    } else if (is_memory || computes) {
      for (const Flag flag : {Flag::branch, Flag::call, Flag::ret}) forbid_flag(flag, category);
    }
    if (is_memory && !row_.has(Flag::may_load) && !row_.has(Flag::may_store))
      add("may-load", "memory", Relation::missing, category, "clear");
    if (computes)
      for (const Flag flag : {Flag::may_load, Flag::may_store}) forbid_flag(flag, category);
  }

  void require_flag(Flag flag, const std::string& because) {
    if (!row_.has(flag))
      add(kFlagNames[static_cast<size_t>(flag)], "flag", Relation::missing, because, "clear");
  }

  void forbid_flag(Flag flag, const std::string& because) {
    if (row_.has(flag))
      add(kFlagNames[static_cast<size_t>(flag)], "flag", Relation::extra, because, "set");
  }

  void add(std::string_view property, std::string_view subject, Relation relation,
           const std::string& stated, const std::string& declared) {
    if (std::ranges::any_of(found_, [&](const Difference& earlier) {
          return earlier.place.name == property && earlier.place.type == subject;
        }))
      return;
    found_.push_back({.sort = Sort::stated_usage,
                      .place = {.type = std::string(subject), .name = std::string(property)},
                      .expected = {.datum = Datum::of(stated)},
                      .actual = {.datum = Datum::of(declared)},
                      .relation = relation});
  }

  const Table& table_;
  const Row& row_;
  const Signature& signature_;
  const Sizing& sizing_;
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> compare_usage(const Usage& usage, const Table& table, const Row& row,
                                      const Sizing& sizing) {
  if (row.signature == kNone) return {};
  return UsageComparer(table, row, sizing).run(usage);
}

}  // namespace encfuzz
