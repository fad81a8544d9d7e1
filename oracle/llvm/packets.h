// Hexagon's decoder, encoder and printer deal in packets, and a table in instructions.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <deque>

#include "oracle/llvm/back_end.h"

namespace encfuzz {

// An instruction stands for the packet that has it last, and before it only what it cannot do
// without: a constant extender, a plain producer for each new value, or the other half of a duplex.
// Any other packet stays a BUNDLE.
class Packets {
 public:
  // Null for a back end without packets.
  static std::unique_ptr<Packets> of(const BackEnd& back_end,
                                     const llvm::MCSubtargetInfo& subtarget,
                                     llvm::MCContext& context);
  Packets(const BackEnd& back_end, const llvm::MCSubtargetInfo& subtarget,
          llvm::MCContext& context);

  // Such a text is only a part of a source. After an error in it, LLVM 22 seeks the brace forever.
  static bool is_left_open(llvm::StringRef text);

  // The packet lasts until the next call of either.
  llvm::MCInst wrap(const llvm::MCInst& instruction);
  // A BUNDLE's one operand is a digest of its text, so that a round trip that changes it shows.
  // That and an extended number are expressions, and so count as literals.
  llvm::MCInst unwrap(const llvm::MCInst& packet);

  // On one line. As llvm-mc does, it leaves out an extender before an instruction, which has ##.
  std::string print(const llvm::MCInst& packet) const;

 private:
  const llvm::MCInst* make(llvm::StringRef name, std::initializer_list<llvm::MCOperand> operands);
  llvm::MCOperand number(int64_t value) const;
  llvm::MCOperand named(llvm::StringRef name) const;
  std::vector<const llvm::MCInst*> with_companions(const llvm::MCInst* instruction);

  const BackEnd& back_end_;
  const llvm::MCSubtargetInfo& subtarget_;
  llvm::MCContext& context_;
  std::unique_ptr<llvm::MCInstPrinter> printer_;
  llvm::StringMap<unsigned> opcodes_;
  llvm::StringMap<unsigned> registers_;  // In lower case.
  std::deque<llvm::MCInst> made_;
};

}  // namespace encfuzz
