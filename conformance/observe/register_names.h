// The names of a target's registers as a printer spells them, without what follows a dot.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tables/name_index.h"

namespace encfuzz {

// `x` and 12 of `x12`.
struct NumberedName {
  static NumberedName of(std::string_view name);
  std::string at(int64_t other) const { return std::string(bank) + std::to_string(other); }

  std::string_view bank;
  std::optional<int64_t> number;
};

class RegisterNames {
 public:
  RegisterNames(std::initializer_list<std::string_view> names = {});

  void add(std::string_view name);
  bool contains(std::string_view name) const { return names_.find(name) != kNone; }
  // Each with its highest number, or -1 if it has none.
  const std::map<std::string, int64_t>& banks() const { return banks_; }

 private:
  NameIndex names_;
  std::map<std::string, int64_t> banks_;
};

}  // namespace encfuzz
