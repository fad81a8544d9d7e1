// Compares an oracle's text with the reference's, allowing for its dialect.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/party.h"
#include "conformance/tokens.h"

namespace encfuzz {

class TextComparer {
 public:
  // Counts into `hits`, by dialect.
  TextComparer(const Target& target, const Party& party, std::span<uint64_t> hits);

  // `opcode` is the reference's.
  bool equal(std::string_view expected, std::string_view actual, const std::string& opcode);

  // After `equal` gave false: the first difference, as a mismatch's operand and shape.
  std::pair<std::string, std::string> difference() const;

 private:
  bool equal_tokens(size_t index, const std::string& opcode);

  const std::vector<Dialect>* dialects_;
  std::vector<size_t> active_;
  std::span<uint64_t> hits_;
  std::vector<Token> expected_;
  std::vector<Token> actual_;
  size_t differing_ = 0;
};

}  // namespace encfuzz
