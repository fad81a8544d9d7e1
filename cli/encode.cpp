// encfuzz encode
#include "cli/commands.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/spelling.h"
#include "tables/io/text.h"

namespace encfuzz {

Result<Outcome> encode_command(const Installation& installation, const EncodeArguments& arguments) {
  ENCFUZZ_TRY(table, load_table(installation, arguments));
  const RowId row = table.row_index.find(arguments.opcode);
  if (row == kNoRow)
    return bad_input("{} has no opcode '{}'{}; `encfuzz table show {} 'GLOB'` finds rows",
                     arguments.target, printable(arguments.opcode, 80),
                     did_you_mean(arguments.opcode, table), arguments.target);
  std::vector<Value> operands;
  for (const std::string& text : arguments.operands) {
    ENCFUZZ_TRY(operand, parse_operand(text, table.registers));
    operands.push_back(operand);
  }
  const Decoder decoder(table);
  const Encoder encoder(decoder);
  const auto bytes = encoder.encode(row, operands);
  if (!bytes) return bad_input("{}", encoder.explain_refusal(row, operands));
  fmt::print("{}\n", to_hex(*bytes));
  return Outcome::clean;
}

}  // namespace encfuzz
