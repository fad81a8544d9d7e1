// How one row of a specification fared against the oracles.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace encfuzz {

struct RowVerdict {
  enum class Status : uint8_t { not_checked, confirmed, contradicted };
  static constexpr std::array<std::string_view, 3> kStatusNames = {"not checked", "confirmed",
                                                                   "contradicted"};
  struct Opinion {
    Status status = Status::not_checked;
    std::string reason;                  // Unless it is confirmed.
    std::string finding;                 // The id of the one that gives the reason, if any.
    std::vector<std::string> unchecked;  // The parts that a confirmation leaves out.
  };

  // One contradiction outweighs any confirmation.
  const Opinion& overall() const {
    return *std::ranges::max_element(opinions, {}, &Opinion::status);
  }

  std::string row;
  std::vector<Opinion> opinions;  // By party.
};

}  // namespace encfuzz
