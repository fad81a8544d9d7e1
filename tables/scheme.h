// An encoding scheme: how bytes become the word that a table describes, where fields have no fixed
// place in the bytes. A table without one describes the bytes themselves.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tables/random.h"
#include "tables/table.h"

namespace encfuzz {

struct Unpacked {
  Word word;
  unsigned head = 0;  // How many bytes precede the immediates, whose size only the row knows.
};

class Scheme {
 public:
  Scheme() = default;
  Scheme(const Scheme&) = delete;
  Scheme& operator=(const Scheme&) = delete;
  virtual ~Scheme() = default;

  virtual std::string_view name() const = 0;
  virtual unsigned max_length() const = 0;
  // Where the immediates begin in a word, in bytes. No layout is shorter.
  virtual unsigned immediate_offset() const = 0;

  // Nothing if the bytes break the scheme's own rules. It reads zeros past their end.
  virtual std::optional<Unpacked> unpack(const Encoding& bytes) const = 0;
  // Every word has bytes. They go on past the instruction, as a generated word does.
  virtual Encoding pack(const Word& word) const = 0;

  // A short displacement counts in units that the layout gives. These go from the fields' values to
  // the operands, and from a word that holds the operands to one for `pack`.
  virtual void expand(const Layout& layout, const Word& word, Operands& operands) const = 0;
  virtual Word compress(const Layout& layout, const Word& word) const = 0;

  // Unremarkable values for the fields.
  virtual Word plain() const = 0;
  // Most random words would have several rare prefixes. This mostly puts back those of `plain`.
  virtual Word temper(Word word, const Word& plain, Random& random) const = 0;
  // Bytes that are near the word's, but that no change of one field gives: prefixes stacked,
  // repeated and reordered. `key` picks among those that are too many to try on every row.
  virtual void variants(const Word& word, uint64_t key, std::vector<Encoding>& found) const = 0;
  virtual Encoding vary(const Encoding& bytes, Random& random) const = 0;

  // The parts of an encoding in words, between spaces, for people and for rules.
  virtual std::string describe(const Encoding& bytes) const = 0;
};

// Null if there is none of this name.
const Scheme* find_scheme(std::string_view name);

}  // namespace encfuzz
