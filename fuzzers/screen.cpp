#include "fuzzers/screen.h"

#include <algorithm>

#include "fuzzers/traits.h"

namespace encfuzz {
namespace {

constexpr size_t kPassedPerPick = 32;
constexpr size_t kPicksSavedUp = 64;

}  // namespace

bool Screen::picks(const Case& each) {
  const Input& input = each.input;
  if (!input.is_plain_bytes() || !input.setting.is_usual()) return true;
  const Table& table = target_.table;
  const Instruction ours = target_.decoder.decode(input.bytes);
  // The first mark is the row's. Then each field has one for its layout, and one for its row.
  const uint64_t form = (uint64_t{ours.row} << 16) + ours.form;
  std::array<size_t, kMaxOperands + 1> classes;
  classes[0] = kMarks + std::min<size_t>(ours.row, table.rows.size());
  std::array<size_t, kMaxOperands> values;
  size_t count = 0;
  if (ours.valid()) {
    const Word word = table.unpack(input.bytes).value_or(Word{});
    const uint64_t layout = table.form_of(ours).layout;
    for (const Field& field : table.layouts[layout].fields) {
      if (field.bits.width() == 0 || count == values.size()) continue;
      const uint64_t raw = field.bits.get(word);
      // A wide field has too many values to remember.
      values[count] =
          Random((form << 8) + count, raw < 256 ? raw : 256 + std::bit_width(raw)).below(kMarks);
      ++count;
      classes[count] =
          Random(~((layout << 8) + count), value_class(table.types[field.type], raw)).below(kMarks);
    }
  }
  const std::span<const size_t> rare(classes.data(), count + 1);
  const std::span<const size_t> common(values.data(), count);
  const auto has_new = [&](std::span<const size_t> marks) {
    return std::ranges::any_of(marks, [&](size_t mark) { return !picked_[mark]; });
  };
  if (!has_new(rare)) {
    ++passed_;
    if (passed_ < kPassedPerPick || (passed_ < kPassedPerPick * kPicksSavedUp && !has_new(common)))
      return false;
    passed_ -= kPassedPerPick;
  }
  for (const std::span<const size_t> marks : {rare, common})
    for (const size_t mark : marks) picked_[mark] = true;
  return true;
}

}  // namespace encfuzz
