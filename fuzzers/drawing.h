// Random choices that the mutators share.
#pragma once

#include "conformance/observe/target.h"
#include "tables/type.h"

namespace encfuzz {

// An encoding of any row, each as likely as another.
inline Encoding draw_encoding(const Target& target, Random& random) {
  const auto row = static_cast<RowId>(random.below(target.table.rows.size()));
  if (target.table.rows.empty() || target.table.rows[row].forms.empty())
    return Encoding::of(random.word(), target.max_length);
  return target.table.pack(target.generator.sample(row, random.next(), random.below(1 << 16)),
                           target.max_length);
}

// A number that is likely to be misaligned, or just out of a field's range.
inline int64_t nudge(int64_t number, Random& random) {
  const auto power = static_cast<int64_t>(uint64_t{1} << random.below(random.one_in(4) ? 33 : 13));
  switch (random.below(6)) {
    case 0:
      return wrapping_add(number, 1);
    case 1:
      return wrapping_sub(number, 1);
    case 2:
      return wrapping_sub(0, number);
    case 3:
      return wrapping_add(number, power);
    case 4:
      return power - static_cast<int64_t>(random.below(2));
    default:
      return -power - static_cast<int64_t>(random.below(2));
  }
}

}  // namespace encfuzz
