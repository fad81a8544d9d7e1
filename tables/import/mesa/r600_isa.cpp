#include "tables/import/mesa/r600_isa.h"

#include <algorithm>

#include "tables/import/mesa/literal.h"
#include "tables/io/text.h"

namespace encfuzz::mesa {
namespace {

// Evergreen shares its opcodes with Cayman, and has the third of four processors' slots.
constexpr size_t kOpcodeColumn = 1;
constexpr size_t kSlotColumn = 2;
// The three-source opcode under which the LDS instructions have a second one, a byte higher.
constexpr int64_t kLdsOpcode = 0x11;

bool is_alu_entry(const Literal& entry) {
  const auto& items = entry.items;
  return items.size() == 5 && items[0].kind == Literal::Kind::string &&
         items[1].kind == Literal::Kind::number && items[1].number >= 0 && items[1].number <= 3 &&
         items[2].items.size() == 2 &&
         items[2].items[kOpcodeColumn].kind == Literal::Kind::number && items[3].items.size() == 4;
}

}  // namespace

Result<std::vector<Opcode>> read_r600_isa(std::string_view text) {
  ENCFUZZ_TRY(listing, tokenize(text, Language::c));
  const Tokens definition = tokens_before(
      {std::ranges::find(listing.tokens, kAluTable, &Token::text), listing.tokens.end()}, ";");
  const size_t start = tokens_before(definition, "=").size() + 1;
  const Literal table =
      start < definition.size() ? parse_literal(definition.subspan(start)) : Literal{};
  if (table.kind != Literal::Kind::list)
    return bad_input("{}: the file does not fill in {}; it is cut short, or of an unknown version",
                     definition.empty() ? 1 : definition[0].line, kAluTable);
  std::vector<Opcode> opcodes;
  for (const Literal& entry : table.items) {
    if (!is_alu_entry(entry))
      return bad_input("{}: expected a name, a count of sources, two opcodes, four slots and flags",
                       entry.line);
    const int64_t sources = entry.items[1].number;
    const int64_t number = entry.items[2].items[kOpcodeColumn].number;
    const bool is_lds = std::ranges::count(split(entry.items[4].word, "|"), "AF_LDS") > 0;
    if (number < 0 || entry.items[3].items[kSlotColumn].word == "0") continue;
    if (!is_lds && sources == 3 && number == kLdsOpcode) continue;
    if (is_lds && (number & 0xff) != kLdsOpcode)
      return bad_input("{}: the opcode of an LDS instruction must end in {:#x}", entry.line,
                       kLdsOpcode);
    const char* format = sources == 3 ? "OP3" : "OP2";
    opcodes.push_back({.name = lower_case(entry.items[0].word),
                       .format = is_lds ? "LDS" : format,
                       .number = static_cast<uint64_t>(is_lds ? number >> 8 : number),
                       .usage = {.sources = std::vector<Access>(sources)},
                       .line = entry.line});
  }
  return opcodes;
}

}  // namespace encfuzz::mesa
