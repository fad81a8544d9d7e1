// LLVM's assembler, fed one statement at a time.
#pragma once

#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCParser/AsmLexer.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/SourceMgr.h>

#include <array>
#include <memory>

#include "oracle/llvm/packets.h"

namespace encfuzz {

// Puts the first error about a text, or else its first warning, into the item.
struct Diagnostics {
  void listen_to(llvm::SourceMgr& sources, llvm::MCContext& context);
  void report(const llvm::SMDiagnostic& diagnostic);

  encfuzz_item* item = nullptr;
  std::string_view text;  // Where the parser has it.
  bool has_error = false;
};

std::unique_ptr<llvm::MCTargetAsmParser> make_target_parser(const BackEnd& back_end,
                                                            const llvm::MCSubtargetInfo& subtarget,
                                                            llvm::MCAsmParser& parser);

// Setting up a parser costs as much as dozens of lines, and MCAsmParser::Run wants a whole file. So
// this keeps one parser, and calls the target's half of it on each statement, as Run would.
class Assembler {
 public:
  Assembler(const BackEnd& back_end, std::unique_ptr<llvm::MCSubtargetInfo> subtarget);

  encfuzz_status assemble(encfuzz_item& item);

 private:
  class Streamer;

  encfuzz_status assemble_statements(encfuzz_item& item);
  void start_parser();
  bool parse_statement();
  void emit(const llvm::MCInst& instruction, const llvm::MCSubtargetInfo& subtarget);

  const BackEnd& back_end_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  std::array<char, ENCFUZZ_MAX_TEXT + 1> line_{};
  llvm::SourceMgr sources_;
  Context context_;
  std::unique_ptr<llvm::MCCodeEmitter> emitter_;
  std::unique_ptr<Packets> packets_;
  llvm::formatted_raw_ostream nowhere_{llvm::nulls()};
  std::unique_ptr<llvm::MCStreamer> streamer_;
  std::unique_ptr<llvm::MCAsmParser> parser_;
  std::unique_ptr<llvm::MCTargetAsmParser> target_parser_;

  Diagnostics diagnostics_;
  encfuzz_status status_ = ENCFUZZ_VALID;
  bool holds_state_ = false;
  bool takes_directives_ = false;
};

}  // namespace encfuzz
