#include "conformance/report/space_map.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace encfuzz {
namespace {

constexpr size_t kMapBits = 12;

}  // namespace

SpaceMap::SpaceMap(const Table& table) : units_(table.units) {
  std::array<size_t, kMaxBytes + 1> sizes{};
  std::array<std::array<size_t, 2>, size_t{8} * kMaxBytes> counts{};
  for (const Row& row : table.rows) {
    for (const Form& form : row.forms) {
      ++sizes[table.layout_of(form).size];
      for (const uint8_t bit : form.mask.positions()) ++counts[bit][form.value.bit(bit) ? 1 : 0];
    }
  }
  usual_size_ = std::ranges::max_element(sizes) - sizes.begin();
  const auto rarer = [&](unsigned bit) { return std::ranges::min(counts[bit]); };
  for (unsigned bit = 0; bit < usual_size_ * 8; ++bit)
    if (rarer(bit) > 0) positions_.push_back(bit);
  std::ranges::stable_sort(positions_, std::greater{}, rarer);
  positions_.resize(std::min(positions_.size(), kMapBits));
  std::ranges::sort(positions_, std::greater{},
                    [&](unsigned bit) { return units_.place(bit, usual_size_); });
}

std::vector<unsigned> SpaceMap::bit_numbers() const {
  std::vector<unsigned> numbers;
  numbers.reserve(positions_.size());
  for (const unsigned bit : positions_) numbers.push_back(units_.place(bit, usual_size_));
  return numbers;
}

std::string SpaceMap::cells_of(const Row& row) const {
  std::set<std::string> patterns;
  for (const Form& form : row.forms) {
    std::string pattern;
    for (const unsigned bit : positions_)
      pattern += !form.mask.bit(bit) ? '.' : form.value.bit(bit) ? '1' : '0';
    patterns.insert(pattern);
  }
  return fmt::to_string(fmt::join(patterns, " "));
}

}  // namespace encfuzz
