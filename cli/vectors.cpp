// encfuzz vectors
#include "cli/commands.h"
#include "conformance/report/json.h"
#include "conformance/run/agreed_cases.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"

namespace encfuzz {

Result<Outcome> vectors_command(const Installation& installation,
                                const VectorsArguments& arguments) {
  SetupOptions options = arguments.setup_for(arguments.target);
  options.choices.settings.any = false;
  options.baseline = {.none = true};
  ENCFUZZ_TRY(setup, Setup::open(installation, options));
  const Table& table = setup.target->table;
  ENCFUZZ_CHECK(for_each_agreed_case(
      setup, {.seed = arguments.seed, .samples = arguments.samples, .only = arguments.only},
      [&](const AgreedCase& agreed) {
        const Instruction& instruction = agreed.instruction;
        const bool valid = instruction.valid();
        const Json line = {
            {"bytes", to_hex(agreed.bytes)},
            {"valid", valid},
            {"opcode", valid ? Json(table.rows[instruction.row].name) : Json()},
            {"operands", valid ? format_operands(instruction.operands, table.registers)
                               : std::vector<std::string>()},
            {"text", agreed.text.empty() ? Json() : Json(agreed.text)},
            {"confirmed_by", agreed.confirmed_by}};
        return std::fputs((dump(line) + "\n").c_str(), stdout) >= 0;
      }));
  return Outcome::clean;
}

}  // namespace encfuzz
