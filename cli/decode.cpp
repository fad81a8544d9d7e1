// encfuzz decode
#include <fmt/ranges.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cli/commands.h"
#include "conformance/json.h"
#include "tables/hex.h"
#include "tables/plain_text.h"
#include "tables/text.h"
#include "tables/value_text.h"

namespace encfuzz {
namespace {

constexpr size_t kBlockSize = 1 << 16;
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

// Reads what is there, and not a full block: a program that sends one line at a time waits for
// each answer.
Result<> decode_lines(const Table& table, bool json) {
  Decoder decoder(table, Decoder::Search::list);
  TextDecoder input("standard input");
  std::string text;
  size_t number = 0;
  std::vector<char> block(kBlockSize);
  for (bool last = false; !last && std::ferror(stdout) == 0; std::fflush(stdout)) {
    const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
    if (size < 0) return bad_input("standard input: cannot read it: {}", std::strerror(errno));
    last = size == 0;
    ENCFUZZ_TRY(more, input.decode(std::string(block.data(), size), last));
    text += more;
    // A line that is already too long need not end to be refused.
    if (last || trim(std::string_view(text).substr(text.rfind('\n') + 1)).size() > kMaxHexLength)
      text += '\n';
    size_t start = 0;
    for (size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
      if (++number == kLinesBeforeTree) decoder = Decoder(table);
      const std::string_view line = trim(std::string_view(text).substr(start, end - start));
      if (line.empty()) continue;
      if (const auto decoded = decode_one(decoder, line, json); !decoded)
        return bad_input("standard input:{}: {}", number, decoded.error().message);
    }
    text.erase(0, start);
  }
  return {};
}

}  // namespace

Result<Outcome> decode_command(const Installation& installation, const DecodeArguments& arguments) {
  ENCFUZZ_TRY(table, load_table(installation, arguments));
  if (!arguments.hex.empty()) {
    const Decoder decoder(table, Decoder::Search::list);
    ENCFUZZ_CHECK(
        decode_one(decoder, fmt::to_string(fmt::join(arguments.hex, " ")), arguments.json));
    return Outcome::clean;
  }
  ENCFUZZ_CHECK(decode_lines(table, arguments.json));
  return Outcome::clean;
}

}  // namespace encfuzz
