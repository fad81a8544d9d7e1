// Generates encodings for each row of a table.
#pragma once

#include <cstdint>
#include <vector>

#include "tables/constraints.h"
#include "tables/decoder.h"
#include "tables/random.h"

namespace encfuzz {

// Words come with arbitrary bytes after the instruction, for a decoder that takes it to be longer.
// `Table::pack` gives their bytes.
class Generator {
 public:
  explicit Generator(const Decoder& decoder);

  // An unremarkable encoding: ordinary registers, all different, and small numbers.
  Word plain(RowId row, const Form& form) const;

  // The next four do not depend on a seed, and change one thing each in `base`.
  // Each field's boundary values, those that the row excludes too.
  void boundaries(const Form& form, const Word& base, std::vector<Word>& words) const;
  // Equal and adjacent registers in each pair of register fields.
  void collisions(const Form& form, const Word& base, std::vector<Word>& words) const;
  // Each fixed, should-be, ignored or guarded bit flipped.
  void neighbours(const Form& form, const Word& base, std::vector<Word>& words) const;
  // Every combination of the values of the fields that are no registers, in their lowest 16 bits.
  void combinations(const Form& form, const Word& base, std::vector<Word>& words) const;

  // A random encoding of the row, which depends on nothing but the arguments. Consecutive indices
  // take each field through all of its values before any repeats. A row without forms gets any
  // word.
  Word sample(RowId row, uint64_t seed, uint64_t index) const;

  // All of the above for each form, and `samples` random ones.
  void all(RowId row, uint64_t seed, uint64_t samples, std::vector<Word>& words) const;

  // Gives one field, and the literal word, new values; mostly ones that the form allows.
  Word mutate(const Form& form, Word word, Random& random) const;

  // The same for an instruction's bytes, of which it gives `size`.
  Encoding mutate(const Form& form, const Encoding& bytes, unsigned size, Random& random) const;

  const std::vector<uint64_t>& boundaries_of(uint32_t type) const { return types_[type].edges; }

 private:
  struct TypePlan {
    ValueSet allowed;
    std::vector<uint64_t> edges;
    ValueSet::Range ordinary{};  // The longest run of registers.
    bool has_registers = false;
    bool has_literal = false;
  };

  static TypePlan plan_type(const Type& type);
  uint64_t draw(const Field& field, Random& random) const;
  Word plain_by_scheme(const Form& form) const;
  Word redraw(const Form& form, Random& random) const;
  bool belongs_to(RowId row, const Word& word) const;

  const Decoder* decoder_;
  const Table* table_;
  std::vector<TypePlan> types_;
  std::vector<std::vector<Constraint>> constraints_;  // By layout.
  std::vector<uint64_t> row_hashes_;
};

}  // namespace encfuzz
