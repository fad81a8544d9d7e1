// What an instruction reads and writes, and where it sends control, by LLVM's descriptors.
#pragma once

#include <llvm/MC/MCInstrAnalysis.h>

#include "oracle/llvm/back_end.h"

namespace encfuzz {

// `analysis` may be null.
void export_effects(const BackEnd& back_end, const llvm::MCInstrAnalysis* analysis,
                    const llvm::MCInst& instruction, encfuzz_item& item);

}  // namespace encfuzz
