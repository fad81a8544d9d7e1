// The registers, numbers and words of an instruction's text, each with its role in the operands.
#pragma once

#include "conformance/compare/dialect.h"
#include "tables/table.h"

#include <deque>
#include "conformance/observe/tokens.h"

namespace encfuzz {

struct Piece {
  enum class Role : uint8_t { word, reg, number, scale, lane, alignment };
  enum class Zone : uint8_t { outside, list, address, after_address };

  Role role = Role::word;
  Zone zone = Zone::outside;
  bool negated = false;
  bool ends_range = false;  // As the second register of `{z0 - z3}`.
  Token token;              // Of a register: its name alone.
  std::string_view suffix;  // What follows that after a dot.
  std::string_view alias;   // The name that the oracle's detail may have for it.
};

struct OperandText {
  std::string_view mnemonic;
  std::vector<Piece> pieces;
  bool has_writeback = false;  // `!`, or an increment after the address.
  bool has_post_index = false;
};

class OperandReader {
 public:
  OperandReader(std::span<const Dialect> dialects, const Identity& oracle,
                const Registers& registers);

  // The result lasts until the next call.
  const OperandText& read(std::string_view text);
  // In bytes; 0 if the word names no size.
  int64_t size_named(std::string_view word) const;

 private:
  bool read_register(size_t& at, Piece& piece) const;
  Piece::Role role_of_number(size_t at) const;

  // In lower case: each name of a register in the oracle's texts, and any other in its details.
  NameIndex index_;
  std::deque<std::pair<std::string, std::string>> names_;
  std::map<std::string, int64_t, std::less<>> sizes_;
  std::string text_;
  std::vector<Token> tokens_;
  OperandText result_;
};

// Whether a detail's word names that register.
bool is_named(const Piece& piece, std::string_view word);

}  // namespace encfuzz
