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
  enum class Gap : uint8_t { no_case, no_encoding, no_answer };

  struct Opinion {
    friend bool operator==(const Opinion&, const Opinion&) = default;

    Status status = Status::not_checked;
    Gap gap = Gap::no_case;              // Why it is not checked, unless a finding says.
    std::string finding;                 // The id of the one that gives the reason, if any.
    std::string reason;                  // In words, once the report has them.
    std::vector<std::string> unchecked;  // The parts that a confirmation leaves out.
  };

  friend bool operator==(const RowVerdict&, const RowVerdict&) = default;

  // One contradiction outweighs any confirmation.
  const Opinion& overall() const {
    return *std::ranges::max_element(opinions, {}, &Opinion::status);
  }

  std::string row;
  std::vector<Opinion> opinions;  // By oracle.
};

}  // namespace encfuzz
