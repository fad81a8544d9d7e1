// encfuzz decode
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <set>

#include "cli/commands.h"
#include "conformance/report/json.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/plain_text.h"
#include "tables/io/text.h"
#include "tables/paste/paste.h"

namespace encfuzz {
namespace {

constexpr size_t kBlockSize = 1 << 16;
constexpr size_t kLinesBeforeTree = 500;
constexpr int kContinuationWait = 1000;  // Milliseconds.

void print_decoded(const Decoder& decoder, const Encoding& bytes, bool json) {
  const Table& table = decoder.table();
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
}

// Answers each line. objdump breaks a long instruction over two, so one of its lines is held until
// the next shows whether it goes on.
class LineDecoder {
 public:
  LineDecoder(const Table& table, const Notation& notation, bool json)
      : decoder_(table, Decoder::Search::list), notation_(notation), json_(json) {}

  Result<> add(std::string_view line) {
    if (++number_ == kLinesBeforeTree) decoder_ = Decoder(decoder_.table());
    if (const Result<> added = read(line); !added) {
      answer();
      return bad_input("standard input:{}: {}", number_, added.error().message);
    }
    return {};
  }

  void answer() {
    if (!std::exchange(held_, false)) return;
    if (!told_.contains(last_.form))
      if (const std::string reading = describe_reading(last_, decoder_); !reading.empty()) {
        fmt::print(stderr, "standard input:{}: {}\n", last_number_, reading);
        told_.insert(last_.form);
      }
    print_decoded(decoder_, last_.bytes, json_);
  }

  bool awaits_more() const { return held_ && !decoder_.decode(last_.bytes).valid(); }

 private:
  Result<> read(std::string_view line) {
    ENCFUZZ_CHECK(check_hex_length(line));
    if (holds_no_bytes(line)) return {};
    ENCFUZZ_TRY(pasted, read_pasted(line, notation_));
    if (continues(last_, pasted)) {
      if (!held_) return bad_input("it continues a line that is answered; send the two together");
      return append(last_, pasted);
    }
    answer();
    last_ = pasted;
    last_number_ = number_;
    held_ = true;
    if (!last_.may_continue()) answer();
    return {};
  }

  Decoder decoder_;
  Notation notation_;
  bool json_;
  size_t number_ = 0;
  Pasted last_;
  size_t last_number_ = 0;
  bool held_ = false;
  std::set<std::string_view> told_;  // The forms whose reading has been described.
};

bool has_input_within(int milliseconds) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&input, 1, milliseconds) > 0;
}

// Reads what is there, and not a full block: a program that sends one line at a time waits for
// each answer.
Result<> decode_lines(LineDecoder lines) {
  TextDecoder input("standard input");
  std::string text;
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
    for (size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1)
      ENCFUZZ_CHECK(lines.add(trim(std::string_view(text).substr(start, end - start))));
    text.erase(0, start);
    if (last || !has_input_within(lines.awaits_more() ? kContinuationWait : 0)) lines.answer();
  }
  return {};
}

}  // namespace

Result<Outcome> decode_command(const Installation& installation, const DecodeArguments& arguments) {
  ENCFUZZ_TRY(loaded, load_table(installation, arguments));
  // Never freed: the process is about to end, and a large table is slow to take apart.
  static const Table& table = *new Table(std::move(loaded));
  ENCFUZZ_TRY(profile, installation.profile(arguments.target));
  const Notation notation = notation_of(profile, table);
  if (arguments.hex.empty()) {
    ENCFUZZ_CHECK(decode_lines({table, notation, arguments.json}));
    return Outcome::clean;
  }
  ENCFUZZ_TRY(pasted, read_pasted(fmt::to_string(fmt::join(arguments.hex, " ")), notation));
  const Decoder decoder(table, Decoder::Search::list);
  if (const std::string reading = describe_reading(pasted, decoder); !reading.empty())
    fmt::print(stderr, "{}\n", reading);
  print_decoded(decoder, pasted.bytes, arguments.json);
  return Outcome::clean;
}

}  // namespace encfuzz
