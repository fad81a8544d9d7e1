#include "conformance/observe/register_names.h"

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {

NumberedName NumberedName::of(std::string_view name) {
  const size_t digits = std::min(name.find_last_not_of("0123456789") + 1, name.size());
  return {name.substr(0, digits), parse_integer(name.substr(digits))};
}

RegisterNames::RegisterNames(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) add(name);
}

void RegisterNames::add(std::string_view name) {
  if (name.empty() || !names_.add(name, 0)) return;
  const auto [bank, number] = NumberedName::of(name);
  int64_t& highest = banks_.try_emplace(std::string(bank), -1).first->second;
  highest = std::max(highest, number.value_or(-1));
}

}  // namespace encfuzz
