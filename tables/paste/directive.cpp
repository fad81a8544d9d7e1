// The directives with which assembly gives an instruction as numbers.
#include <algorithm>
#include <array>

#include "tables/io/text.h"
#include "tables/paste/comment.h"
#include "tables/paste/readers.h"

namespace encfuzz {
namespace {

struct DataDirective {
  std::string_view name;
  unsigned size;
};
constexpr std::array<DataDirective, 13> kDataDirectives = {{{".byte", 1},
                                                            {".2byte", 2},
                                                            {".short", 2},
                                                            {".hword", 2},
                                                            {".half", 2},
                                                            {".value", 2},
                                                            {".4byte", 4},
                                                            {".long", 4},
                                                            {".int", 4},
                                                            {".8byte", 8},
                                                            {".quad", 8},
                                                            {".dword", 8},
                                                            {".xword", 8}}};

// Where the low unit comes first and is a halfword, the lowest bits state the length, as RISC-V's
// `.insn` takes it.
constexpr Units kLengthInLowBits{.size = 2};
unsigned stated_length(uint64_t number) {
  if ((number & 0x3) != 0x3) return 2;
  if ((number & 0x1f) != 0x1f) return 4;
  return (number & 0x20) == 0 ? 6 : 8;
}

Result<int64_t> read_argument(std::string_view text) {
  if (const auto number = parse_c_integer(text)) return *number;
  return bad_input(
      "'{}' is not a number; a directive takes decimal, or hex after 0x, between commas",
      printable(text, 40));
}

Result<> append_data(std::span<const std::string_view> arguments, unsigned size, const Units& units,
                     Bytes& bytes) {
  for (const std::string_view text : arguments) {
    ENCFUZZ_TRY(number, read_argument(text));
    ENCFUZZ_CHECK(append_number(bytes, number, size, data_order(units), text));
  }
  return {};
}

// `size` is 0 where the directive leaves it to the number.
Result<> append_instructions(std::span<const std::string_view> arguments, unsigned size,
                             const Units& units, Bytes& bytes) {
  for (const std::string_view text : arguments) {
    ENCFUZZ_TRY(number, read_argument(text));
    unsigned length = size;
    if (length == 0 && units == kLengthInLowBits) length = stated_length(number);
    if (length == 0) length = static_cast<uint64_t>(number) <= 0xffff && units.size == 2 ? 2 : 4;
    if (units.size == 1 || length % units.size != 0)
      return bad_input("this target has no instruction that is one number of {} bytes; write .byte",
                       length);
    ENCFUZZ_CHECK(append_number(bytes, number, length, units, text));
  }
  return {};
}

Result<> append_directive(std::string_view statement, const Notation& notation, Bytes& bytes) {
  const std::string name = lower_case(statement.substr(0, statement.find_first_of(" \t")));
  std::vector<std::string_view> arguments;
  for (std::string_view rest = trim(statement.substr(name.size())); !rest.empty();
       rest = trim(cut(rest, ",").second))
    arguments.push_back(trim(cut(rest, ",").first));
  const Units& units = notation.units;
  if (const auto* data = std::ranges::find(kDataDirectives, name, &DataDirective::name);
      data != kDataDirectives.end())
    return append_data(arguments, data->size, units, bytes);
  if (name == ".word" && notation.word_size == 0)
    return bad_input("the target's profile has no word_size for .word; write .short or .long");
  if (name == ".word") return append_data(arguments, notation.word_size, units, bytes);
  if (name == ".inst" || name == ".inst.n" || name == ".inst.w")
    return append_instructions(arguments, name == ".inst" ? 0 : (name == ".inst.n" ? 2 : 4), units,
                               bytes);
  if (name != ".insn")
    return bad_input("'{}' is not a directive that encfuzz reads; write .byte, .long or .inst",
                     printable(name, 40));
  if (arguments.size() == 1) return append_instructions(arguments, 0, units, bytes);
  const int64_t length = arguments.size() == 2 ? parse_c_integer(arguments[0]).value_or(0) : 0;
  if (length < 1 || length > 8)
    return bad_input(
        "expected '.insn VALUE' or '.insn LENGTH, VALUE' of up to 8 bytes; assemble any other, and "
        "give its bytes");
  return append_instructions(std::span(arguments).last(1), length, units, bytes);
}

}  // namespace

Attempt read_directives(std::string_view line, const Notation& notation) {
  if (const auto [label, after] = cut(line, ":");
      label != line && label.find_first_of(" \t\"'") == std::string_view::npos)
    line = trim(after);
  if (!line.starts_with('.')) return std::nullopt;
  Bytes bytes;
  // A semicolon begins a statement for some assemblers, and a comment for others.
  while (line.starts_with('.')) {
    const std::string_view statement = without_comment(line);
    if (const Result<> read = append_directive(statement, notation, bytes); !read)
      return std::unexpected(read.error());
    line = trim(line.substr(statement.size()));
    line = line.starts_with(';') ? trim(line.substr(1)) : "";
  }
  return pasted_as("an assembler's directive", bytes);
}

}  // namespace encfuzz
