// encfuzz decode
#include <fmt/ranges.h>

#include <iostream>

#include "cli/commands.h"
#include "conformance/report_json.h"
#include "tables/hex.h"
#include "tables/text.h"
#include "tables/value_text.h"

namespace encfuzz {
namespace {

constexpr size_t kLinesBeforeTree = 500;

Result<> decode_one(const Decoder& decoder, std::string_view hex, bool json) {
  const Table& table = decoder.table();
  ENCFUZZ_TRY(bytes, parse_hex(hex, table.units));
  const Instruction instruction = decoder.decode(bytes);
  const std::vector<std::string> operands = format_operands(instruction.operands, table.registers);
  if (json) {
    fmt::print(
        "{}\n",
        dump({{"bytes", to_hex(bytes)},
              {"valid", instruction.valid()},
              {"opcode", instruction.valid() ? Json(table.rows[instruction.row].name) : Json()},
              {"length", instruction.length},
              {"operands", operands}}));
  } else if (instruction.valid()) {
    fmt::print("{}  {}{}{}{}\n", to_hex(bytes), table.rows[instruction.row].name,
               operands.empty() ? "" : " ", fmt::join(operands, " "),
               instruction.length < bytes.size
                   ? fmt::format("  (the first {} bytes)", instruction.length)
                   : "");
  } else {
    fmt::print("{}  invalid\n", to_hex(bytes));
  }
  return {};
}

}  // namespace

Result<Outcome> decode_command(const Installation& installation, const DecodeArguments& arguments) {
  ENCFUZZ_TRY(table, load_table(installation, arguments));
  Decoder decoder(table, Decoder::Search::list);
  if (!arguments.hex.empty()) {
    ENCFUZZ_CHECK(
        decode_one(decoder, fmt::to_string(fmt::join(arguments.hex, " ")), arguments.json));
    return Outcome::clean;
  }
  std::ios::sync_with_stdio(false);
  std::string line;
  for (size_t number = 1; std::getline(std::cin, line); ++number) {
    if (number == kLinesBeforeTree) decoder = Decoder(table);
    if (trim(line).empty()) continue;
    if (const auto decoded = decode_one(decoder, line, arguments.json); !decoded)
      return bad_input("standard input:{}: {}", number, decoded.error().message);
    // A program that sends one line at a time waits for each answer.
    if (std::cin.rdbuf()->in_avail() <= 0) std::fflush(stdout);
  }
  return Outcome::clean;
}

}  // namespace encfuzz
