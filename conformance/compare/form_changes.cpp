// What changed in the forms of a row, bit by bit and field by field.
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "conformance/compare/row_changes.h"
#include "tables/definition.h"
#include "tables/format/table_writer.h"
#include "tables/format/value_text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxSpan = 16;  // Changed bits within so many are shown with those between them.
constexpr unsigned kMaxTriedBits = 12;

struct FormVersion {
  const Layout& layout() const { return table.layout_of(form); }

  bool is_shown(const Field& field) const {
    return emitted == nullptr || !operands_named(*emitted, field.name).empty();
  }

  // From bit 0 up, with the characters of the table format.
  std::string pattern() const {
    Word used = layout().used_bits();
    for (const Field& field : layout().fields)
      if (!is_shown(field)) used &= ~field.bits.mask();
    std::string text;
    for (unsigned bit = 0; bit < layout().size * 8U; ++bit) {
      const unsigned at = table.units.place(bit, layout().size);
      const char* choices = form.should_be.bit(at) ? "zo" : "01";
      const char open = used.bit(at) ? '.' : '-';
      text += form.mask.bit(at) ? choices[form.value.bit(at) ? 1 : 0] : open;
    }
    return text;
  }

  std::string bits_of(const BitField& bits) const {
    return format_bits(bits, table.units, layout().size);
  }

  // `19:16`; with the variable's own bits if they do not run from 0, as in `11:0 as {12:1}`.
  std::string place_of(const Field& field) const {
    const uint64_t held =
        table.origin == kTableGenOrigin ? variable_bits(table.types[field.type]) : 0;
    if ((held & (held + 1)) == 0) return bits_of(field.bits);
    std::vector<uint8_t> indices;
    for (uint64_t rest = held; rest != 0; rest &= rest - 1)
      indices.push_back(std::countr_zero(rest));
    return fmt::format("{} as {{{}}}", bits_of(field.bits),
                       format_bits(BitField(std::move(indices)), {.size = 1}, 8));
  }

  std::string value_of(const Field& field, uint64_t raw) const {
    Operands operands;
    if (!table.types[field.type].decode(raw, 0, operands)) return "nothing";
    return fmt::to_string(fmt::join(format_operands(operands, table.registers), " "));
  }

  std::string guards() const {
    std::string text;
    for (const Guard& guard : layout().guards) {
      text += fmt::format("{}bits {} in", text.empty() ? "" : " and ", bits_of(guard.bits));
      text += format_set(table.sets[guard.set].values);
    }
    return text;
  }

  const Table& table;
  const Form& form;
  // Beside an emitter, the operands: it leaves out any other variable.
  const OperandNames* emitted = nullptr;
};

class FormComparison {
 public:
  FormComparison(FormVersion before, FormVersion after, const Renaming& renaming,
                 std::vector<TableChange>& changes)
      : before_(before), after_(after), renaming_(renaming), changes_(changes) {}

  void run() {
    compare_patterns();
    const std::vector<Field>& olds = before_.layout().fields;
    const std::vector<Field>& news = after_.layout().fields;
    const bool named = std::ranges::count(olds, "", &Field::name) == 0 &&
                       std::ranges::count(news, "", &Field::name) == 0;
    std::map<std::string, std::array<const Field*, 2>> fields;
    for (size_t i = 0; i < olds.size(); ++i)
      if (before_.is_shown(olds[i]))
        fields[named ? renaming_.name(olds[i].name) : std::to_string(i + 1)][0] = &olds[i];
    for (size_t i = 0; i < news.size(); ++i)
      if (after_.is_shown(news[i]))
        fields[named ? news[i].name : std::to_string(i + 1)][1] = &news[i];
    for (const auto& [name, pair] : fields) compare_field(name, pair[0], pair[1]);
    if (before_.table.origin_version == after_.table.origin_version || !is_of_tablegen())
      add("guards", "", before_.guards(), after_.guards());
  }

 private:
  bool is_of_tablegen() const { return after_.table.origin == kTableGenOrigin; }

  void add(const char* property, std::string part, std::string old, std::string now) {
    if (old != now)
      changes_.push_back({property, std::move(old), std::move(now), std::move(part),
                          std::string(is_of_tablegen() ? mode_of(after_.layout()) : "")});
  }

  void compare_patterns() {
    std::array<std::string, 2> patterns = {before_.pattern(), after_.pattern()};
    // An emitter writes 0 for a bit that nothing sets, and knows of no should-be bits.
    const bool plain =
        before_.table.origin_version == kEmitter || after_.table.origin_version == kEmitter;
    const size_t size = std::max(patterns[0].size(), patterns[1].size());
    for (std::string& pattern : patterns) {
      pattern.resize(size, '-');
      for (const auto& [from, to] : {std::pair{'-', '0'}, {'z', '0'}, {'o', '1'}})
        if (plain) std::ranges::replace(pattern, from, to);
    }
    std::vector<uint8_t> bits;
    for (size_t bit = 0; bit < size; ++bit) {
      const std::string pair = {patterns[0][bit], patterns[1][bit]};
      if (pair[0] != pair[1] && pair.find_first_not_of(".-") != std::string::npos)
        bits.push_back(bit);
    }
    if (bits.empty()) return;
    if (const uint8_t first = bits[0], count = bits.back() - first + 1; count <= kMaxSpan) {
      bits.clear();
      for (uint8_t i = 0; i < count; ++i) bits.push_back(first + i);
    }
    std::array<std::string, 2> shown;
    std::vector<std::string> ranges;
    for (size_t end = bits.size(); end > 0;) {
      size_t start = end - 1;
      while (start > 0 && bits[start - 1] + 1 == bits[start]) --start;
      ranges.push_back(start + 1 == end ? std::to_string(bits[start])
                                        : fmt::format("{}:{}", bits[end - 1], bits[start]));
      for (const size_t side : {0, 1}) {
        if (ranges.size() > 1) shown[side] += ' ';
        for (size_t i = end; i-- > start;) shown[side] += patterns[side][bits[i]];
      }
      end = start;
    }
    add("fixed bits", fmt::to_string(fmt::join(ranges, ",")), shown[0], shown[1]);
  }

  void compare_field(const std::string& name, const Field* old, const Field* now) {
    add("fields", name, old == nullptr ? "" : before_.place_of(*old),
        now == nullptr ? "" : after_.place_of(*now));
    // TableGen's values follow from the operand's type, whose change is told as such.
    if (old == nullptr || now == nullptr || is_of_tablegen() ||
        old->bits.width() != now->bits.width())
      return;
    const unsigned width = now->bits.width();
    const uint64_t small = uint64_t{1} << std::min(width, kMaxTriedBits);
    if (before_.table.types[old->type].entries == after_.table.types[now->type].entries &&
        before_.table.types[old->type].weights == after_.table.types[now->type].weights &&
        !after_.table.types[now->type].has(Value::Kind::reg) &&
        !after_.table.types[now->type].is_list())
      return;
    for (uint64_t i = 0; i < small + width; ++i) {
      const uint64_t raw = i < small ? i : uint64_t{1} << (i - small);
      const std::string first = before_.value_of(*old, raw);
      const std::string second = after_.value_of(*now, raw);
      if (first == second) continue;
      add("fields", name, first, second);
      changes_.back().value = raw;
      return;
    }
  }

  FormVersion before_;
  FormVersion after_;
  const Renaming& renaming_;
  std::vector<TableChange>& changes_;
};

std::string whole_pattern(const FormVersion& version) {
  const std::string pattern = version.pattern();
  return {pattern.rbegin(), pattern.rend()};
}

}  // namespace

void add_form_changes(const RowVersion& before, const RowVersion& after,
                      std::vector<TableChange>& changes) {
  const Renaming renaming(before, after);
  const bool by_mode = after.table.origin == kTableGenOrigin;
  const auto forms_of = [](const Row& row) {
    std::vector<const Form*> forms(row.forms.size());
    std::iota(forms.begin(), forms.end(), row.forms.data());
    return forms;
  };
  std::vector<const Form*> olds = forms_of(before.row);
  std::vector<const Form*> news = forms_of(after.row);
  const bool mixed = by_mode && has_dump(before.table) != has_dump(after.table);
  const OperandNames old_names = mixed ? operand_names(before.table, before.row) : OperandNames{};
  const OperandNames new_names = mixed ? operand_names(after.table, after.row) : OperandNames{};
  const auto pair_if = [&](const auto& alike) {
    std::erase_if(olds, [&](const Form* old) {
      const FormVersion first{before.table, *old, mixed ? &old_names : nullptr};
      const auto now = std::ranges::find_if(
          news, [&](const Form* each) { return alike(first, FormVersion{after.table, *each}); });
      if (now == news.end()) return false;
      FormComparison(first, {after.table, **now, mixed ? &new_names : nullptr}, renaming, changes)
          .run();
      news.erase(now);
      return true;
    });
  };
  pair_if([&](const FormVersion& a, const FormVersion& b) {
    return by_mode ? mode_of(a.layout()) == mode_of(b.layout()) : a.pattern() == b.pattern();
  });
  if (!by_mode) pair_if([](const FormVersion&, const FormVersion&) { return true; });
  for (const auto& [table, forms] : {std::pair{&before.table, &olds}, {&after.table, &news}}) {
    for (const Form* form : *forms) {
      TableChange change{.property = "forms",
                         .mode = std::string(by_mode ? mode_of(table->layout_of(*form)) : "")};
      (forms == &olds ? change.before : change.after) = whole_pattern({*table, *form});
      changes.push_back(std::move(change));
    }
  }
}

}  // namespace encfuzz
