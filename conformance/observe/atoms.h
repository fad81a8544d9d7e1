// What an instruction's text says, with its expressions worked out: `[rax + 2*4]` is `[8 + rax]`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/observe/line.h"
#include "conformance/observe/register_names.h"

namespace encfuzz {

struct Atom {
  enum class Type : uint8_t {
    mark,
    word,
    reg,
    number,
    real,
    huge,     // An integer beyond 64 bits.
    address,  // A label or the dot, and what is added to it.
  };

  bool is_value() const { return type >= Type::number && type <= Type::huge; }
  bool is(char mark) const { return text.size() == 1 && text[0] == mark; }
  // `v0` of `v0.4s`.
  std::string_view stem() const { return std::string_view(text).substr(0, text.find('.')); }

  Type type = Type::mark;
  std::string text;        // In lower case.
  int64_t value = 0;       // A number, a register's factor in a sum, or an address's offset.
  size_t instruction = 0;  // That an address counts from.
  size_t at = 0;           // Its place in the text. The constant of a sum may have none.
  size_t size = 0;
  bool subtracted = false;  // The text has a minus before that place.
  bool computed = false;    // From more than one number.
};

std::vector<Atom> atoms_of(std::string_view text, const RegisterNames& registers,
                           const Line& line = {});

bool same_atom(const Atom& a, const Atom& b);
bool same_atoms(std::span<const Atom> a, std::span<const Atom> b);
// The places of those in `atoms` that `others` have too few of. Marks do not count.
std::vector<size_t> unmatched_atoms(std::span<const Atom> atoms, std::span<const Atom> others);

// Between braces, where the order and a repetition mean nothing.
bool is_in_list(std::span<const Atom> atoms, size_t at);

// The text with this in the atom's place. A `#` goes with a number that gives way to a name.
std::string with_piece(std::string_view text, const Atom& atom, std::string_view piece);
std::string with_number(std::string_view text, const Atom& atom, int64_t number);
// It keeps what follows the dot.
std::string with_register(std::string_view text, const Atom& atom, std::string_view name);

}  // namespace encfuzz
