// Moves instructions between items and MCInsts, and encodes them.
#pragma once

#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCInst.h>

#include "oracle/encfuzz_oracle.h"

namespace encfuzz {

// False if an operand has no form in an item.
bool export_instruction(const llvm::MCInst& instruction, encfuzz_item& item);
void import_instruction(const encfuzz_item& item, llvm::MCInst& instruction);

// A printer or encoder that is handed too few operands reads past the last. This makes it find
// empty ones there, and not what an earlier item left.
void clear_spare_operands(llvm::MCInst& instruction);

// Appends the instruction's bytes to the item's.
encfuzz_status append_encoding(const llvm::MCCodeEmitter& emitter,
                               const llvm::MCSubtargetInfo& subtarget,
                               const llvm::MCInst& instruction, encfuzz_item& item);

}  // namespace encfuzz
