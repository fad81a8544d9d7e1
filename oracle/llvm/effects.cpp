#include "oracle/llvm/effects.h"

namespace encfuzz {

void export_effects(const BackEnd& back_end, const llvm::MCInstrAnalysis* analysis,
                    const llvm::MCInst& instruction, encfuzz_item& item) {
  const llvm::MCInstrDesc& desc = back_end.instructions->get(instruction.getOpcode());
  const auto add = [&](unsigned id, bool written) {
    uint8_t& count = written ? item.write_count : item.read_count;
    if (id != 0 && count < ENCFUZZ_MAX_EFFECTS) (written ? item.writes : item.reads)[count++] = id;
  };
  // A variadic instruction declares the first register of its list.
  const unsigned declared = desc.getNumOperands();
  for (unsigned i = 0; i < instruction.getNumOperands(); ++i) {
    const llvm::MCOperand& operand = instruction.getOperand(i);
    if (!operand.isReg()) continue;
    add(register_of(operand), i < desc.getNumDefs() ||
                                  (i < declared && operand_infos(desc)[i].isOptionalDef()) ||
                                  (desc.variadicOpsAreDefs() && i + 1 >= declared));
    // The tie says which register a result is, also where the decoder has put a number there.
    if (const int tie = desc.getOperandConstraint(i, llvm::MCOI::TIED_TO);
        tie >= 0 && tie < std::min<int>(i, desc.getNumDefs()) &&
        !instruction.getOperand(tie).isReg())
      add(register_of(operand), true);
  }
  for (const llvm::MCPhysReg id : implicit_uses(desc)) add(id, false);
  for (const llvm::MCPhysReg id : implicit_defs(desc)) add(id, true);

  item.effects = ENCFUZZ_KNOWS_REGISTERS | ENCFUZZ_KNOWS_FLOW;
  // Both flags, beside side effects, stand for any effect on ordering.
  if (!desc.mayLoad() || !desc.mayStore() || !desc.hasUnmodeledSideEffects())
    item.effects |= ENCFUZZ_KNOWS_MEMORY | (desc.mayLoad() ? ENCFUZZ_LOADS : 0) |
                    (desc.mayStore() ? ENCFUZZ_STORES : 0);
  if (analysis != nullptr ? analysis->isBranch(instruction) : desc.isBranch())
    item.effects |= ENCFUZZ_BRANCH;
  if (analysis != nullptr ? analysis->isCall(instruction) : desc.isCall())
    item.effects |= ENCFUZZ_CALL;
  if (analysis != nullptr ? analysis->isReturn(instruction) : desc.isReturn())
    item.effects |= ENCFUZZ_RETURN;
}

}  // namespace encfuzz
