// The strings and lists of C, Python and Rust. Whatever else stands around one could change its
// value, so only what is known not to is passed over.
#include <algorithm>
#include <array>
#include <charconv>

#include "tables/io/text.h"
#include "tables/paste/comment.h"
#include "tables/paste/readers.h"

namespace encfuzz {
namespace {

using Lexemes = std::span<const std::string_view>;

bool is_quote(char c) { return c == '"' || c == '\''; }
bool is_string(std::string_view lexeme) { return is_quote(lexeme.back()); }
bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, " "), word) > 0;
}

// Words, strings with their prefixes, and single marks, without the comments.
Result<std::vector<std::string_view>> lexemes_of(std::string_view text) {
  std::vector<std::string_view> lexemes;
  while (!(text = trim(text)).empty()) {
    if (text.starts_with("/*") && text.contains("*/")) {
      text = cut(text, "*/").second;
      continue;
    }
    if (text.starts_with("//") || (text[0] == '#' && !text.starts_with("#define"))) {
      text = cut(text, "\n").second;
      continue;
    }
    const size_t start = text[0] == '-' || text[0] == '#' ? 1 : 0;
    size_t end =
        std::find_if_not(text.begin() + start, text.end(), is_name_character) - text.begin();
    if (end < text.size() && is_quote(text[end])) {
      const char quote = text[end++];
      while (end < text.size() && text[end] != quote) end += text[end] == '\\' ? 2 : 1;
      if (end++ >= text.size())
        return bad_input("the quote of {} is never closed", printable(text, 60));
    }
    lexemes.push_back(text.substr(0, std::max<size_t>(end, 1)));
    text.remove_prefix(lexemes.back().size());
  }
  return lexemes;
}

// The bytes of a number of this type, or 0 if it is none or does not say.
unsigned size_of_type(std::string_view name) {
  constexpr std::array<std::string_view, 4> types = {
      "u8 i8 uint8_t int8_t char byte BYTE", "u16 i16 uint16_t int16_t short",
      "u32 i32 uint32_t int32_t", "u64 i64 uint64_t int64_t"};
  for (size_t i = 0; i < types.size(); ++i)
    if (is_among(name, types[i])) return 1U << i;
  return 0;
}

struct Quoted {
  explicit Quoted(std::string_view lexeme) {
    const size_t open = lexeme.find_first_of("\"'");
    prefix = lexeme.substr(0, open);
    quote = lexeme[open];
    body = lexeme.substr(open + 1, lexeme.size() - open - 2);
  }
  bool is_bytes() const { return prefix == "b" || prefix == "B"; }

  std::string_view prefix;
  char quote;
  std::string_view body;
};

// Takes an escape, after its backslash, off `rest`.
Result<uint8_t> take_escape(std::string_view& rest, const Quoted& string) {
  constexpr std::string_view letters = "abefnrtv\\'\"?";
  constexpr std::string_view meanings = "\a\b\x1b\f\n\r\t\v\\'\"?";
  const std::string_view whole = rest;
  if (rest.starts_with("\\x") && is_hex(rest.substr(2, 2)))
    return bad_input("the backslash before {} is doubled; write it once",
                     printable(rest.substr(1, 3)));
  if (const size_t at = letters.find(rest[0]);
      at != std::string_view::npos && (!string.is_bytes() || (rest[0] != 'e' && rest[0] != '?'))) {
    rest.remove_prefix(1);
    return meanings[at];
  }
  const bool hex = rest[0] == 'x';
  const std::string_view digits = hex ? rest.substr(1, 2) : rest.substr(0, 3);
  uint8_t byte = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), byte, hex ? 16 : 8);
  rest = {end, rest.end()};
  if (error != std::errc{} || (hex && string.is_bytes() && end != digits.begin() + 2))
    return bad_input("'\\{}' is not the escape of a byte; write one as \\x05",
                     printable(whole.substr(0, 3)));
  const bool may_be_rust = string.is_bytes() && string.quote == '"' && whole[0] == '0' &&
                           end > whole.begin() + 1 &&
                           (end < whole.begin() + 3 || string.body.contains("\\x"));
  const bool may_be_c =
      hex && !string.is_bytes() && string.quote == '"' && is_hex(rest.substr(0, 1));
  if (may_be_rust || may_be_c)
    return bad_input("'\\{}' is one byte or more, by the language; write each byte as \\x05 is",
                     printable(whole.substr(0, hex ? 4 : 3)));
  return byte;
}

Result<> append_string(const Quoted& string, Bytes& bytes) {
  if (!string.prefix.empty() && !string.is_bytes())
    return bad_input("a string with the prefix '{}' is not read; write b\"\\x33\\x05\"",
                     printable(string.prefix, 20));
  for (std::string_view rest = string.body; !rest.empty();) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c < ' ' || c > '~')
      return bad_input("'{}' has more than printable ASCII; write such a byte as \\x05",
                       printable(string.body, 60));
    if (c != '\\') {
      bytes.push_back(c);
    } else if (rest.starts_with('\n')) {
      rest = trim(rest);
    } else {
      ENCFUZZ_TRY(byte, take_escape(rest, string));
      bytes.push_back(byte);
    }
  }
  return {};
}

// `\x33\x05`, also between blanks or commas. Other characters among them may be bytes or not.
Result<Pasted> read_escapes(std::string_view text) {
  Bytes bytes;
  const std::vector<std::string_view> escapes = split(text, "\\");
  for (const std::string_view escape : escapes) {
    const std::string_view digits =
        escape.substr(0, escape.find_last_not_of(" \t\r\n,") + 1).substr(escape[0] == 'x' ? 1 : 0);
    if (text[0] != '\\' || escape[0] != 'x' || digits.size() > 2 || !is_hex(digits))
      return bad_input(
          "'{}' has more than \\x escapes but no quotes; if a shell took them, put single quotes "
          "around it all",
          printable(text, 60));
    bytes.push_back(number_bytes(digits, {})[0]);
  }
  return pasted_as("", bytes);
}

// Adjacent strings are one. `unhexed` says that a function takes them for hex.
Result<Pasted> read_strings(Lexemes lexemes, bool unhexed, const Units& units) {
  std::string text;
  for (const std::string_view lexeme : lexemes) text += Quoted(lexeme).body;
  if (unhexed) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    if (!is_hex(text) || text.size() % 2 != 0)
      return bad_input("'{}' is not hex, with two digits for each byte", printable(text, 60));
    return pasted_as("a string of hex", digit_pairs(text));
  }
  if (!text.contains('\\')) {
    if (Quoted(lexemes[0]).prefix.empty()) return read_plain_hex(text, units);
    if (!text.empty() && parse_hex_groups(text, {.size = 1}))
      return bad_input("{} may be hex or characters; leave out the b for hex, or write \\x escapes",
                       printable(lexemes[0], 60));
  }
  if (text.contains(" \\x") && read_escapes(text) &&
      split(text, " ").size() == split(text, "\\").size())
    return bad_input("the spaces in '{}' would be bytes; leave them out, or write \\x20",
                     printable(text, 60));
  Bytes bytes;
  for (const std::string_view lexeme : lexemes) ENCFUZZ_CHECK(append_string(Quoted(lexeme), bytes));
  return pasted_as("a string literal", bytes);
}

// A number without its underscores and its type, which then gives `size`; a string as it is.
std::string element_of(std::string_view lexeme, unsigned& size) {
  std::string digits(lexeme);
  if (is_string(lexeme)) return digits;
  std::erase(digits, '_');
  const size_t at = std::min(digits.find_first_of("uUlLi"), digits.size());
  const std::string suffix = digits.substr(at);
  if (size_of_type(suffix) > 0) size = size_of_type(suffix);
  if (size_of_type(suffix) > 0 || is_among(lower_case(suffix), "u l ul ll ull")) digits.resize(at);
  if (digits.starts_with("0o")) digits.erase(1, 1);
  return digits;
}

Result<Pasted> read_elements(std::span<const std::string> elements, unsigned size,
                             const Units& units) {
  Bytes bytes;
  Bytes as_manual;
  for (const std::string& element : elements) {
    if (!element.empty() && is_string(element)) {
      const size_t before = bytes.size();
      ENCFUZZ_CHECK(append_string(Quoted(element), bytes));
      if (size == 1 && bytes.size() == before + 1) continue;
      return bad_input("{} is not one byte", printable(element, 40));
    }
    const auto number = parse_c_integer(element);
    if (!number)
      return bad_input("'{}' is not a number; a list takes decimal, or hex after 0x",
                       printable(element, 40));
    ENCFUZZ_CHECK(append_number(bytes, *number, size, data_order(units), element));
    if (size > 1 && size % units.size == 0)
      ENCFUZZ_CHECK(append_number(as_manual, *number, size, units, element));
  }
  if (units.size > 1 && !as_manual.empty() && as_manual != bytes)
    return bad_input(
        "a number of {} bytes has one order in memory and another in the manual; give its bytes or "
        "units",
        size);
  if (size > 1) return pasted_as("numbers in the target's byte order", bytes);
  const bool decimal = std::ranges::any_of(elements, [](const std::string& element) {
    return element.size() > 1 && element[0] != '0' && !is_string(element);
  });
  return pasted_as(decimal ? "a list of bytes, in decimal where there is no 0x" : "", bytes);
}

// What is between the brackets. `size` is an element's, if a type has said so.
Result<Pasted> read_list(Lexemes lexemes, unsigned size, bool in_code, const Units& units) {
  std::vector<std::string> elements;
  if (lexemes.size() == 3 && lexemes[1] == ";") {
    const int64_t count = parse_integer(lexemes[2]).value_or(0);
    if (count < 1 || count > kMaxBytes)
      return bad_input("'{}' is not a count from 1 to {}", printable(lexemes[2], 40), kMaxBytes);
    elements.assign(count, element_of(lexemes[0], size));
    return read_elements(elements, std::max(size, 1U), units);
  }
  std::string plain;
  for (size_t i = 0; i < lexemes.size(); ++i) {
    const std::string_view lexeme = lexemes[i];
    if (lexeme == "," && (i == 0 || lexemes[i - 1] == ","))
      return bad_input("the list has a comma with no number before it");
    if (lexeme == ",") continue;
    elements.push_back(element_of(lexeme, size));
    plain.append(is_string(lexeme) ? Quoted(lexeme).body : elements.back()).append(" ");
  }
  const auto all = [&](auto test) { return std::ranges::all_of(elements, test); };
  const auto any = [&](auto test) { return std::ranges::any_of(elements, test); };
  const auto is_hex_string = [](const std::string& each) {
    return each.size() > 3 && is_quote(each[0]) && !each.contains('\\');
  };
  if (size == 0 && (all(is_hex_string) || all(has_hex_prefix)))
    return read_plain_hex(trim(plain), units);
  // Debuggers and Rust's `{:02x?}` put hex without 0x between brackets.
  if (size == 0 && !in_code && all(is_hex) &&
      !any([](auto& each) { return each.size() == 10 && each.starts_with("0b"); })) {
    if (any(is_surely_hex)) return read_plain_hex(trim(plain), units);
    if (std::ranges::count(lexemes, ",") == 0 && all([](auto& each) { return each.size() == 2; }))
      return bad_input("'{}' in brackets may be decimal or hex; write commas if decimal, or 0x",
                       printable(trim(plain), 60));
  }
  return read_elements(elements, std::max(size, 1U), units);
}

// Takes `const uint8_t code[] =`, `let code: [u8; 4] =`, `std::array<char, 4> code` or
// `#define CODE` off the front, and gives the size of an element if it has a type.
unsigned take_declaration(Lexemes& lexemes) {
  if (lexemes.size() > 2 && lexemes[0] == "#define") {
    lexemes = lexemes.subspan(2);
    return 0;
  }
  const auto end = std::ranges::find_if(lexemes, [](std::string_view lexeme) {
    return lexeme == "=" || lexeme == "{" || is_string(lexeme);
  });
  if (end == lexemes.end() || is_string(*end) || !is_name_character(lexemes[0][0]) ||
      is_digit(lexemes[0][0]))
    return 0;
  unsigned size = 0;
  for (const std::string_view lexeme : Lexemes(lexemes.begin(), end))
    size = std::max(size, size_of_type(lexeme));
  if (*end == "=" || size > 0) lexemes = {end + (*end == "=" ? 1 : 0), lexemes.end()};
  return size;
}

Result<Pasted> read_expression(std::string_view text, const Units& units) {
  ENCFUZZ_TRY(all, lexemes_of(text));
  Lexemes lexemes = all;
  unsigned size = take_declaration(lexemes);
  bool unhexed = false;
  for (; !lexemes.empty(); lexemes = lexemes.subspan(1)) {
    const bool unhexes = is_among(lexemes[0], "fromhex unhexlify a2b_hex hex");
    if (!unhexes && !is_among(lexemes[0], "& * ! . ( vec bytes bytearray binascii")) break;
    unhexed |= unhexes;
    if (lexemes[0].starts_with("byte")) size = 1;
  }
  const bool in_code = lexemes.size() < all.size();
  while (!lexemes.empty() && is_among(lexemes.back(), "; , )"))
    lexemes = lexemes.first(lexemes.size() - 1);
  if (!lexemes.empty() && std::ranges::all_of(lexemes, is_string))
    return read_strings(lexemes, unhexed, units);
  const bool bracketed = lexemes.size() > 1 && ((lexemes[0] == "[" && lexemes.back() == "]") ||
                                                (lexemes[0] == "{" && lexemes.back() == "}"));
  const Lexemes inside = bracketed ? lexemes.subspan(1, lexemes.size() - 2) : lexemes;
  const bool is_flat = std::ranges::all_of(inside, [](std::string_view lexeme) {
    return lexeme == "," || lexeme == ";" || is_string(lexeme) || is_name_character(lexeme.back());
  });
  // Numbers need brackets or a type to tell them from assembly such as `r1 = 0x10`.
  const bool is_tuple = std::ranges::count(all, "(") > 0 && std::ranges::count(inside, ",") > 0;
  const bool is_typed = size > 0 || (!in_code && !inside.empty() && has_hex_prefix(inside[0]));
  if (unhexed || !is_flat || !(bracketed || is_tuple || is_typed))
    return bad_input(
        "'{}' is not hex, a tool's line, or one whole string or list; write bytes such as "
        "0x1f,0x20,0x03,0xd5",
        printable(text, 60));
  return read_list(inside, size, in_code, units);
}

}  // namespace

Attempt read_literal(std::string_view text, const Units& units) {
  std::string code;
  for (const std::string_view line : split(text, "\r\n"))
    code.append(trim(line).starts_with("#define") ? line : without_comment(line)).append(" ");
  const bool has_quotes = code.find_first_of("\"'") != std::string::npos;
  if (!has_quotes && code.contains('\\') && !code.contains('{')) return read_escapes(trim(code));
  const bool has_type =
      has_hex_prefix(trim(code)) && code.find_first_of("_uU") != std::string::npos;
  if (!has_quotes && !has_type && code.find_first_of("[{(=") == std::string::npos &&
      !code.contains("/*"))
    return std::nullopt;
  return read_expression(text, units);
}

}  // namespace encfuzz
