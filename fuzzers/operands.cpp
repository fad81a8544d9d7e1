// The fuzz target for operand sets: an instruction with operands in range, and just out of it.
#include "fuzzers/drawing.h"
#include "fuzzers/harness.h"
#include "tables/operand_sets.h"

namespace encfuzz {
namespace {

void change_operand(const Target& target, Instruction& instruction, Random& random) {
  const Table& table = target.table;
  const std::vector<Form>& forms = table.rows[instruction.row].forms;
  if (forms.empty()) return;
  const Layout& layout = table.layout_of(forms[0]);
  const size_t count = std::min(layout.fields.size(), instruction.operands.size());
  if (count == 0) return;
  const size_t index = random.below(count);
  Value& operand = instruction.operands[index];
  if (is_quantity(table, layout, index) && random.one_in(2)) {
    operand = Value::imm(nudge(operand.number, random));
    return;
  }
  // Tied operands share their bits, so decode a changed encoding to keep them together.
  if (const auto bytes = target.encoder.encode(instruction.row, instruction.operands)) {
    Instruction changed;
    if (target.decoder.decode(target.generator.mutate(forms[0], *bytes, kMaxBytes, random),
                              changed))
      instruction = changed;
  }
}

void mutate(Harness& harness, Record& record, bool fresh, Random& random) {
  const Target& target = harness.target();
  std::optional<Instruction> instruction;
  if (!fresh) instruction = instruction_of(target.table, record);
  if (!instruction) instruction = target.decoder.decode(draw_encoding(target, random));
  if (!instruction->valid()) return;
  if (!fresh || random.one_in(2)) change_operand(target, *instruction, random);
  record = operands_record(target.table, *instruction);
}

}  // namespace

const Mutator kMutator = mutate;
const bool kNeedsWorkers = true;

}  // namespace encfuzz
