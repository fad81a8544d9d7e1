#include "conformance/run/line_edits.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "tables/io/text.h"
#include "tables/type.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxPaired = 6;  // Registers of one text.

// Between the commas that no bracket holds.
std::vector<std::string_view> operands_in(std::string_view text) {
  std::vector<std::string_view> operands;
  int depth = 0;
  size_t first = 0;
  for (size_t i = 0; i <= text.size() && !text.empty(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth == 0)) {
      operands.push_back(trim(text.substr(first, i - first)));
      first = i + 1;
    } else {
      depth += static_cast<int>(std::string_view("([{").contains(text[i])) -
               static_cast<int>(std::string_view(")]}").contains(text[i]));
    }
  }
  return operands;
}

bool is_in_range(std::span<const Atom> atoms, const Atom& atom) {
  const size_t at = &atom - atoms.data();
  return is_in_list(atoms, at) &&
         (atoms[at - 1].is('-') || (at + 1 < atoms.size() && atoms[at + 1].is('-')));
}

std::string joined_line(std::string_view mnemonic, std::span<const std::string_view> operands) {
  return std::string(trim(fmt::format("{} {}", mnemonic, fmt::join(operands, ", "))));
}

std::vector<std::string_view> without(std::vector<std::string_view> operands, size_t place) {
  operands.erase(operands.begin() + static_cast<ptrdiff_t>(place));
  return operands;
}

}  // namespace

Range Range::of(std::span<const int64_t> numbers) {
  Range range{std::ranges::min(numbers), std::ranges::max(numbers)};
  uint64_t step = 0;
  for (const int64_t number : numbers)
    step = std::gcd(step, static_cast<uint64_t>(wrapping_sub(number, range.low)));
  range.step = static_cast<int64_t>(std::clamp<uint64_t>(step, 1, INT32_MAX));
  return range;
}

void edit_number(std::string_view text, const Atom& atom, const Range& range, EditedLines& lines) {
  const auto [low, high, step, has_gaps] = range;
  // An alias may take the first number past the end, and a field may have more than its cases show.
  const auto power =
      static_cast<int64_t>(std::bit_ceil(std::clamp<uint64_t>(high, 0, UINT32_MAX) + 1));
  for (const int64_t number : {high, low, wrapping_add(high, step), wrapping_add(high, 2 * step),
                               wrapping_sub(low, step), power})
    lines.add(Edit::essential, with_number(text, atom, number));
  if (step > 1) lines.add(Edit::essential, with_number(text, atom, wrapping_sub(high, step / 2)));
  for (const int bit : {3, 8, 16, 24})
    if (has_gaps) lines.add(Edit::essential, with_number(text, atom, (1 << bit) + 1));
  lines.add(Edit::essential, with_piece(text, atom, kSymbol));

  const int64_t span = wrapping_add(wrapping_sub(high, low), step);
  for (const int64_t number :
       {wrapping_add(high, 1), wrapping_sub(high, 1), wrapping_add(low, 1),
        wrapping_add(high, span), wrapping_sub(low, span), wrapping_add(high, int64_t{1} << 32),
        wrapping_sub(high, int64_t{1} << 32), wrapping_add(high, INT64_MIN)})
    lines.add(Edit::number, with_number(text, atom, number));
  const int64_t small = std::clamp<int64_t>(high, -(int64_t{1} << 24), int64_t{1} << 24);
  for (const std::string& piece :
       {fmt::format("{}", (__int128_t{1} << 64) + high), std::string("1.5"), std::string("."),
        fmt::format("{}+4", kSymbol), fmt::format("{}+", kSymbol), fmt::format("-{}", kSymbol),
        fmt::format("{}*", high), fmt::format("({}", high)})
    lines.add(Edit::number, with_piece(text, atom, piece));
  for (const std::string& piece :
       {fmt::format("{}+2*3", small - 6), fmt::format("2*3+{}", small - 6),
        fmt::format("{}-2*3", small + 6), fmt::format("{}-4-2", small + 6),
        fmt::format("{}-(4-2)", small + 2), fmt::format("-2*3+{}", small + 6)})
    lines.add(Edit::number,
              with_piece(text, atom, (atom.type == Atom::Type::address ? ".+" : "") + piece));
}

void edit_label(std::string_view text, const Atom& atom, const Range& range, EditedLines& lines) {
  const auto [low, high, step, has_gaps] = range;
  const std::string labelled = with_piece(text, atom, kLabel);
  const int64_t span = wrapping_add(wrapping_sub(high, low), step);
  for (const int64_t steps : {-1, 0, 1})
    for (const int64_t end : {low, high})
      lines.add(Edit::essential, with_label(wrapping_add(end, steps * step), labelled));
  const int64_t inside = wrapping_sub(high, 2 * step);
  for (const int64_t distance : {wrapping_add(inside, span), wrapping_sub(inside, span),
                                 wrapping_add(inside, 1), wrapping_add(inside, step / 2),
                                 int64_t{0}, int64_t{2}, int64_t{4}, int64_t{8}, int64_t{-4}})
    lines.add(Edit::essential, with_label(distance, labelled));
  for (const std::string& piece :
       {std::string("."), fmt::format("{}+", kSymbol), std::string(kSymbol)})
    lines.add(Edit::essential, with_piece(text, atom, piece));
}

void edit_register_pairs(std::string_view text, std::span<const Atom> atoms, EditedLines& lines) {
  std::vector<const Atom*> registers;
  for (const Atom& atom : atoms)
    if (atom.type == Atom::Type::reg && !is_in_range(atoms, atom) && registers.size() < kMaxPaired)
      registers.push_back(&atom);
  for (const Atom* changed : registers) {
    for (const Atom* kept : registers) {
      const auto own = NumberedName::of(changed->stem());
      const auto other = NumberedName::of(kept->stem());
      if (kept == changed) continue;
      // A result comes first, and most constraints are between it and a source.
      const bool is_alike = own.bank == other.bank || !own.number || !other.number;
      const Edit edit = kept < changed || changed == registers[0] ? Edit::essential : Edit::reg;
      lines.add(is_alike || kept < changed ? edit : Edit::reg,
                with_register(text, *changed,
                              is_alike ? std::string(kept->stem()) : own.at(*other.number)));
      if (own.number && other.number)
        lines.add(kept == registers[0] && is_alike ? Edit::essential : Edit::reg,
                  with_register(text, *changed, own.at(*other.number + 1)));
    }
  }
}

void edit_registers(std::string_view text, std::span<const Atom> atoms, const RegisterNames& names,
                    EditedLines& lines) {
  for (const Atom& atom : atoms) {
    if (atom.type != Atom::Type::reg) continue;
    const NumberedName own = NumberedName::of(atom.stem());
    const bool ends_range = is_in_range(atoms, atom);
    for (const auto& [bank, highest] : names.banks()) {
      const NumberedName other{bank, 0};
      const Edit edit = ends_range && bank != own.bank ? Edit::endless : Edit::reg;
      if (names.contains(bank)) lines.add(edit, with_register(text, atom, bank));
      if (highest < 0) continue;
      lines.add(edit, with_register(text, atom, other.at(own.number.value_or(1))));
      lines.add(edit, with_register(text, atom, other.at(highest)));
      for (int64_t number = 0; bank == own.bank && number <= highest + 1; ++number)
        if (number <= 32 || number >= highest - 1)
          lines.add(Edit::reg, with_register(text, atom, other.at(number)));
    }
  }
}

void edit_sum(std::string_view text, EditedLines& lines) {
  const size_t plus = text.find('+', text.find_first_of("[("));
  const size_t end = text.find_first_of("])", plus);
  if (end == std::string_view::npos) return;
  const size_t first = text.find_last_of("[(", plus) + 1;
  const std::string_view sum = text.substr(first, end - first);
  const auto add = [&](Edit edit, std::string_view other) {
    lines.add(edit, std::string(text).replace(first, end - first, other));
  };
  for (size_t at = sum.find('+'); at != std::string_view::npos; at = sum.find('+', at + 1))
    add(at == sum.find('+') ? Edit::essential : Edit::sum, std::string(sum).replace(at, 1, "-"));
  std::vector<std::string_view> terms = split(sum, "+");
  for (std::string_view& term : terms) term = trim(term);
  for (size_t turn = 1; turn < terms.size(); ++turn) {
    std::ranges::rotate(terms, terms.begin() + 1);
    add(Edit::sum, fmt::to_string(fmt::join(terms, " + ")));
  }
  for (const char* more : {" + 2*4", " - 2*4", " - 4 - 2", " - (4 - 2)", " +"})
    add(Edit::sum, std::string(sum) + more);
  for (const char* more : {"-", "2*4 + ", "-2*4 + ", "8 - "})
    add(Edit::sum, more + std::string(sum));
  const std::string_view last = trim(split(sum, "+-").back());
  for (const std::string_view term : split(sum, "+-")) {
    const auto [factor, name] = cut(trim(term), "*");
    if (name.empty() && factor != last) continue;
    const std::string_view index = name.empty() ? factor : name;
    for (const std::string& other : {fmt::format(" {}*4 ", index), fmt::format(" 2*2*{} ", index),
                                     fmt::format(" 2*{}*2 ", index), fmt::format(" -4*{} ", index),
                                     fmt::format(" {}*-4 ", index), fmt::format(" 3*{} ", index),
                                     fmt::format(" 0*{} ", index), fmt::format(" 16*{} ", index)})
      add(Edit::sum, std::string(sum).replace(term.data() - sum.data(), term.size(), other));
  }
}

void edit_operands(std::string_view text, std::span<const Atom> atoms, EditedLines& lines) {
  const auto [mnemonic, rest] = cut(text, " ");
  const std::vector<std::string_view> operands = operands_in(rest);
  for (size_t i = 0; i < operands.size(); ++i) {
    lines.add(Edit::operands, joined_line(mnemonic, without(operands, i)));
    std::vector<std::string_view> more = operands;
    more.push_back(operands[i]);
    lines.add(Edit::operands, joined_line(mnemonic, more));
    more.pop_back();
    std::swap(more[i], more[(i + 1) % more.size()]);
    lines.add(Edit::operands, joined_line(mnemonic, more));
  }
  lines.add(Edit::operands, fmt::format("{}{} 3", text, operands.empty() ? "" : ","));
  lines.add(Edit::operands, upper_case(text));
  lines.add(Edit::operands, fmt::format("{} {}", mnemonic, upper_case(rest)));
  for (const Atom& atom : atoms)
    if (atom.size > 0) lines.add(Edit::operands, std::string(text.substr(0, atom.at + atom.size)));
  // Modifiers stand between spaces.
  for (const std::string_view word : split(operands.empty() ? "" : operands.back(), " "))
    lines.add(Edit::operands,
              std::string(trim(std::string(text).erase(word.data() - text.data(), word.size()))));
}

void edit_mnemonic(std::string_view text, const Atom& mnemonic,
                   std::span<const std::string_view> aliases, EditedLines& lines) {
  const std::string& name = mnemonic.text;
  const size_t first = name.find_first_of("._");
  for (const std::string& other :
       {name.substr(0, name.size() - 1), name.substr(1), name.substr(0, name.find_last_of("._")),
        name.substr(first == std::string::npos ? 0 : first + 1), name + "s", name + "i", name + "u",
        name + "l", name + "w", name + ".w"})
    if (!other.empty() && other != name && other[0] != '.')
      lines.add(Edit::mnemonic, with_piece(text, mnemonic, other));
  const std::vector<std::string_view> operands = operands_in(cut(text, " ").second);
  for (const std::string_view alias : aliases) {
    for (size_t i = 0; i <= operands.size(); ++i) {
      lines.add(Edit::essential, joined_line(alias, std::span(operands).first(i)));
      if (i < operands.size()) lines.add(Edit::essential, joined_line(alias, without(operands, i)));
    }
  }
}

}  // namespace encfuzz
