// Encodes a row and its operands by a table.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tables/decoder.h"

namespace encfuzz {

class Encoder {
 public:
  explicit Encoder(const Decoder& decoder);

  // An encoding that decodes to exactly this row and these operands, with ignored bits zero. Forms
  // are tried in order. A number goes into the literal word only if its field cannot hold it.
  std::optional<Encoding> encode(RowId row, std::span<const Value> operands) const;
  std::optional<Encoding> encode(RowId row, const Form& form,
                                 std::span<const Value> operands) const;

  // For a user: why `encode` gave nothing.
  std::string explain_refusal(RowId row, std::span<const Value> operands) const;

 private:
  class Search;

  // A type's entries with their indices, sorted by entry.
  using Inverse = std::vector<std::pair<Value, uint32_t>>;

  const Decoder* decoder_;
  std::vector<Inverse> inverses_;
};

}  // namespace encfuzz
