// LLVM's whole assembler: through layout, relaxation and fixups to an object file.
#pragma once

#include "oracle/llvm/back_end.h"

namespace encfuzz {

// It takes ten times as long as `Assembler`, and so is for the texts that leave a fixup there.
encfuzz_status lay_out(const BackEnd& back_end, const llvm::MCSubtargetInfo& subtarget,
                       encfuzz_item& item);

}  // namespace encfuzz
