// Reads the literal tables of a Python or C file as data. Nothing in the file is run.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"

namespace encfuzz::mesa {

enum class Language : uint8_t { python, c };

struct Token {
  std::string_view text;  // A string keeps its quotes, and a name its dots.
  uint32_t line = 0;
  bool starts_statement = false;  // It is in the first column, outside all brackets.
};
using Tokens = std::span<const Token>;

struct Listing {
  std::vector<Token> tokens;
  std::map<uint32_t, std::string_view> comments;  // Python's, by line.
};

// Its brackets are balanced. An error begins with the line, as all in this folder's readers do.
Result<Listing> tokenize(std::string_view text, Language language);

struct Literal {
  enum class Kind : uint8_t {
    name,
    number,
    string,
    list,  // In any brackets.
    call,
    computed,  // Anything else.
  };

  bool is_call(std::string_view function) const { return kind == Kind::call && word == function; }

  Kind kind = Kind::computed;
  std::string word;  // The name, the string, the function that is called, or else all the text.
  int64_t number = 0;
  std::vector<Literal> items;
  std::string keyword;  // As in `gfx9=1`.
  uint32_t line = 0;
};

// Of one or more tokens from `tokenize`.
Literal parse_literal(Tokens tokens);
// The tokens up to the first `separator` outside brackets, or all of them.
Tokens tokens_before(Tokens tokens, std::string_view separator);

}  // namespace encfuzz::mesa
