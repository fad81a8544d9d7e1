// LLVM's assembler, fed one statement at a time.
#pragma once

#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCParser/AsmLexer.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/Support/SourceMgr.h>

#include <array>
#include <memory>

#include "oracle/llvm/back_end.h"

namespace encfuzz {

// Setting up a parser costs as much as dozens of lines, and MCAsmParser::Run wants a whole file. So
// this keeps one parser, and calls the target's half of it on each statement, as Run would.
class Assembler {
 public:
  Assembler(const BackEnd& back_end, std::unique_ptr<llvm::MCSubtargetInfo> subtarget);

  encfuzz_status assemble(encfuzz_item& item);

 private:
  class Streamer;

  void start_parser();
  bool parse_statement();
  void emit(const llvm::MCInst& instruction, const llvm::MCSubtargetInfo& subtarget);
  void report(const llvm::SMDiagnostic& diagnostic);

  const BackEnd& back_end_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  std::array<char, ENCFUZZ_MAX_TEXT + 1> line_{};
  llvm::SourceMgr sources_;
  Context context_;
  std::unique_ptr<llvm::MCCodeEmitter> emitter_;
  std::unique_ptr<llvm::MCStreamer> streamer_;
  std::unique_ptr<llvm::MCAsmParser> parser_;
  std::unique_ptr<llvm::MCTargetAsmParser> target_parser_;

  encfuzz_item* item_ = nullptr;
  encfuzz_status status_ = ENCFUZZ_VALID;
  bool holds_state_ = false;
  bool takes_directives_ = false;
};

}  // namespace encfuzz
