// A back end's decoder, encoder, printer and assembler for one set of features.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstrAnalysis.h>

#include <memory>
#include <optional>

#include "oracle/llvm/assembler.h"
#include "oracle/llvm/back_end.h"
#include "oracle/llvm/packets.h"

namespace encfuzz {

// Its contexts only grow, so its owner replaces it from time to time.
class Codec {
 public:
  Codec(const BackEnd& back_end, const llvm::FeatureBitset& features, bool decodes);
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() = default;

  encfuzz_status decode(encfuzz_item& item);
  encfuzz_status encode(encfuzz_item& item);
  encfuzz_status print(encfuzz_item& item);
  encfuzz_status assemble(encfuzz_item& item);
  // Drops one feature after another for as long as the bytes or the text give the same opcode.
  encfuzz_status features(encfuzz_item& item);

  bool can_encode() const { return emitter_ != nullptr; }

 private:
  llvm::MCDisassembler::DecodeStatus disassemble_at(const encfuzz_item& item, unsigned offset,
                                                    uint64_t& length);
  encfuzz_status disassemble(encfuzz_item& item);
  bool export_decoded(const llvm::MCInst& instruction, encfuzz_item& item) const;
  bool restore_instruction(encfuzz_item& item);
  encfuzz_status write_text(encfuzz_item& item);
  std::unique_ptr<Assembler> make_assembler() const;
  std::optional<unsigned> opcode_with(const llvm::FeatureBitset& bits, encfuzz_item item);

  const BackEnd& back_end_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  Context context_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
  std::unique_ptr<llvm::MCCodeEmitter> emitter_;
  std::unique_ptr<llvm::MCInstPrinter> printer_;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
  std::unique_ptr<Assembler> assembler_;
  std::unique_ptr<Packets> packets_;
  llvm::MCInst instruction_;  // As the back end has it, and so perhaps a packet.
  llvm::SmallString<ENCFUZZ_MAX_TEXT> text_;
  bool complained_ = false;
  bool holds_state_ = false;
};

}  // namespace encfuzz
