// Compares an oracle's text with the reference's, allowing for its dialect.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/compare/dialect.h"
#include "conformance/compare/difference.h"
#include "conformance/observe/tokens.h"

namespace encfuzz {

class TextComparer {
 public:
  // Counts into `hits`, by dialect.
  TextComparer(std::span<const Dialect> dialects, const Identity& oracle, std::span<uint64_t> hits);

  // `opcode` is the reference's, and `length` the instruction's.
  bool equal(std::string_view expected, std::string_view actual, const std::string& opcode,
             unsigned length = 0);

  // Whether two texts of the reference differ only in what the dialects leave out.
  bool same_in_reference(std::string_view expected, std::string_view again,
                         const std::string& opcode);

  // After `equal` gave false: the oracle's text, as the dialects rewrite it.
  const std::string& respelled() const { return respelled_; }

  // After `equal` gave false: whether one register of a bank for another is all that differs. That
  // is no spelling, though an assembler may round both to the same bits.
  bool has_other_register() const;

  // After `equal` gave false: sets the sort, the place and the data by the first token that
  // differs.
  void describe(std::string_view expected, Difference& difference) const;

 private:
  bool applies(size_t dialect, const std::string& opcode);
  void normalise(std::vector<Token>& tokens, const std::string& opcode);
  bool equal_tokens(size_t index, const std::string& opcode, unsigned length);
  std::string with_usual_words(std::string_view text, const std::string& opcode);
  bool matches_expected(std::string_view actual, const std::string& opcode, unsigned length);

  std::span<const Dialect> dialects_;
  std::vector<size_t> active_;
  std::vector<size_t> on_equal_tokens_;  // Those of them that have a say though the tokens agree.
  std::span<uint64_t> hits_;
  // The shipped dialects have rewrites where the reference's assembler needs them.
  bool respells_words_;
  std::vector<Token> expected_;
  std::vector<Token> actual_;
  std::string respelled_;
  std::string opcode_;  // The last one, and whether each dialect applies to it, once known.
  std::vector<std::optional<bool>> applies_;
  size_t differing_ = 0;
};

}  // namespace encfuzz
