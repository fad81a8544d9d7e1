// name-opcode TARGET HEX: decodes the bytes with the table engine, and encodes them again.
#include "tables/decoder.h"
#include "tables/encoder.h"
#include "tables/hex.h"
#include "tables/profile.h"

using namespace encfuzz;

static Result<> name_opcode(const char* target, const char* hex) {
  ENCFUZZ_TRY(profile, read_profile(DATA_DIR, target));
  ENCFUZZ_TRY(table, read_target_table(profile));
  ENCFUZZ_TRY(bytes, parse_hex(hex, table.units));
  const Decoder decoder(table);
  const Instruction instruction = decoder.decode(bytes);
  if (!instruction.valid()) return bad_input("{} is not an instruction", hex);
  const auto again = Encoder(decoder).encode(instruction.row, instruction.operands);
  fmt::print("{} {}\n", table.rows[instruction.row].name, again ? to_hex(*again) : "-");
  return {};
}

int main(int count, char** words) {
  const Result<> done =
      count == 3 ? name_opcode(words[1], words[2]) : bad_input("usage: name-opcode TARGET HEX");
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 2;
}
