#include "oracle/llvm/instruction.h"

#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCFixup.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

#include "oracle/llvm/versions.h"

namespace encfuzz {

bool export_instruction(const llvm::MCInst& instruction, encfuzz_item& item) {
  if (instruction.getNumOperands() > ENCFUZZ_MAX_OPERANDS) return false;
  item.opcode = instruction.getOpcode();
  item.operand_count = instruction.getNumOperands();
  encfuzz_operand* out = item.operands;
  for (const llvm::MCOperand& operand : instruction) {
    int64_t value = 0;
    if (operand.isReg()) {
      *out++ = {register_of(operand), ENCFUZZ_REGISTER};
    } else if (operand.isImm()) {
      *out++ = {operand.getImm(), ENCFUZZ_IMMEDIATE};
    } else if (operand.isExpr() && operand.getExpr()->evaluateAsAbsolute(value)) {
      *out++ = {value, ENCFUZZ_LITERAL};
    } else if (!operand.isValid()) {
      *out++ = {0, ENCFUZZ_REGISTER};
    } else {
      return false;
    }
  }
  return true;
}

void import_instruction(const encfuzz_item& item, llvm::MCInst& instruction) {
  instruction.clear();
  instruction.setOpcode(item.opcode);
  instruction.setFlags(0);
  for (unsigned i = 0; i < item.operand_count; ++i) {
    const encfuzz_operand& operand = item.operands[i];
    instruction.addOperand(operand.kind == ENCFUZZ_REGISTER
                               ? llvm::MCOperand::createReg(operand.value)
                               : llvm::MCOperand::createImm(operand.value));
  }
  clear_spare_operands(instruction);
}

void clear_spare_operands(llvm::MCInst& instruction) {
  const size_t size = instruction.size();
  for (int spare = 0; spare < 6; ++spare) instruction.addOperand({});
  instruction.erase(instruction.begin() + size, instruction.end());
}

encfuzz_status append_encoding(const llvm::MCCodeEmitter& emitter,
                               const llvm::MCSubtargetInfo& subtarget,
                               const llvm::MCInst& instruction, encfuzz_item& item) {
  llvm::SmallVector<char, 32> bytes;
  llvm::SmallVector<llvm::MCFixup, 2> fixups;
#if LLVM_VERSION_MAJOR >= 17
  emitter.encodeInstruction(instruction, bytes, fixups, subtarget);
#else
  llvm::raw_svector_ostream stream(bytes);
  emitter.encodeInstruction(instruction, stream, fixups, subtarget);
#endif
  if (!fixups.empty() || item.size + bytes.size() > ENCFUZZ_MAX_BYTES) return ENCFUZZ_NOT_CHECKED;
  if (bytes.empty()) return ENCFUZZ_REFUSED;
  std::ranges::copy(bytes, item.bytes + item.size);
  item.size += bytes.size();
  return ENCFUZZ_VALID;
}

}  // namespace encfuzz
