// Ways to write an instruction that no printer takes: as people do, and as they get it wrong.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "conformance/observe/atoms.h"

namespace encfuzz {

// Every row gets all that are essential, and a share of each other sort.
enum class Edit : uint8_t {
  essential,
  printed,
  reg,
  number,
  sum,
  operands,
  mnemonic,
  // A range with its ends in two banks. A parser may count up to it for ever, and `check` would
  // wait seconds on each, so only the fuzz target has these.
  endless,
};

struct EditedLines {
  void add(Edit edit, std::string text) {
    by_edit[static_cast<size_t>(edit)].push_back(std::move(text));
  }

  std::array<std::vector<std::string>, static_cast<size_t>(Edit::endless) + 1> by_edit;
};

// The numbers that can be encoded in some place.
struct Range {
  static Range of(std::span<const int64_t> numbers);

  int64_t low = 0;
  int64_t high = 0;
  int64_t step = 1;
  bool has_gaps = false;  // The field has too few bits for all those steps.
};

// At and past the ends of its range, and a symbol, a float or an expression in its place.
void edit_number(std::string_view text, const Atom& atom, const Range& range, EditedLines& lines);
// A label in its place, at and past the ends of a range of distances.
void edit_label(std::string_view text, const Atom& atom, const Range& range, EditedLines& lines);
// The same and the next register in each pair of places.
void edit_register_pairs(std::string_view text, std::span<const Atom> atoms, EditedLines& lines);
// In each place, every register of its bank, one more, and the ends of the other banks.
void edit_registers(std::string_view text, std::span<const Atom> atoms, const RegisterNames& names,
                    EditedLines& lines);
// The terms of an address in another order, subtracted, or with other factors.
void edit_sum(std::string_view text, EditedLines& lines);
// Missing, added and swapped ones; capitals; and the line cut short.
void edit_operands(std::string_view text, std::span<const Atom> atoms, EditedLines& lines);
// With another beginning or ending, and each of `aliases` with fewer operands.
void edit_mnemonic(std::string_view text, const Atom& mnemonic,
                   std::span<const std::string_view> aliases, EditedLines& lines);

}  // namespace encfuzz
