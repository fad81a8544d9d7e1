#include "oracle/llvm/assembler.h"

#include <llvm/MC/MCParser/MCParsedAsmOperand.h>
#include <llvm/Support/MemoryBuffer.h>

#include "oracle/llvm/instruction.h"
#include "oracle/llvm/layout.h"

namespace encfuzz {

namespace {

void enter_section(llvm::MCStreamer& streamer, llvm::MCSection* section) {
#if LLVM_VERSION_MAJOR >= 15
  streamer.switchSection(section);
#else
  streamer.SwitchSection(section);
#endif
}

// Both give true on an error, as LLVM's parsers do.
template <typename... Arguments>
bool parse_instruction(llvm::MCTargetAsmParser& parser, Arguments&... arguments) {
#if LLVM_VERSION_MAJOR >= 20
  return parser.parseInstruction(arguments...);
#else
  return parser.ParseInstruction(arguments...);
#endif
}

bool match_instruction(llvm::MCTargetAsmParser& parser, llvm::SMLoc place,
                       llvm::OperandVector& operands, llvm::MCStreamer& streamer) {
  unsigned opcode = 0;
  uint64_t error_info = 0;
#if LLVM_VERSION_MAJOR >= 20
  return parser.matchAndEmitInstruction(place, opcode, operands, streamer, error_info, false);
#else
  return parser.MatchAndEmitInstruction(place, opcode, operands, streamer, error_info, false);
#endif
}

}  // namespace

void Diagnostics::listen_to(llvm::SourceMgr& sources, llvm::MCContext& context) {
  sources.setDiagHandler([](const llvm::SMDiagnostic& diagnostic,
                            void* self) { static_cast<Diagnostics*>(self)->report(diagnostic); },
                         this);
  context.setDiagnosticHandler(
      [this](const llvm::SMDiagnostic& diagnostic, auto&&...) { report(diagnostic); });
}

void Diagnostics::report(const llvm::SMDiagnostic& diagnostic) {
  if (item == nullptr) return;
  const bool is_first_error = diagnostic.getKind() == llvm::SourceMgr::DK_Error && !has_error;
  const bool is_first_warning =
      diagnostic.getKind() == llvm::SourceMgr::DK_Warning && item->message[0] == '\0';
  // Where several near misses are listed, the error itself only announces the notes.
  const bool is_announced = has_error && std::string_view(item->message).ends_with(':');
  if (!is_first_error && !is_first_warning && !is_announced) return;
  has_error |= is_first_error;
  item->effects = has_error ? 0 : ENCFUZZ_WARNED;
  copy_text(diagnostic.getMessage(), item->message, sizeof item->message);
  const char* at = diagnostic.getLoc().getPointer();
  if (has_error && at >= text.data() && at < text.data() + text.size())
    item->column = at - text.data() + 1;
}

std::unique_ptr<llvm::MCTargetAsmParser> make_target_parser(const BackEnd& back_end,
                                                            const llvm::MCSubtargetInfo& subtarget,
                                                            llvm::MCAsmParser& parser) {
#if LLVM_VERSION_MAJOR >= 23
  std::unique_ptr<llvm::MCTargetAsmParser> made(
      back_end.target->createMCAsmParser(subtarget, parser, *back_end.instructions));
#else
  std::unique_ptr<llvm::MCTargetAsmParser> made(back_end.target->createMCAsmParser(
      subtarget, parser, *back_end.instructions, back_end.target_options));
#endif
  parser.setTargetParser(*made);
  return made;
}

class Assembler::Streamer final : public llvm::MCStreamer {
 public:
  explicit Streamer(Assembler& owner) : MCStreamer(owner.context_.context), owner_(owner) {}

  void emitInstruction(const llvm::MCInst& instruction,
                       const llvm::MCSubtargetInfo& subtarget) override {
    owner_.emit(instruction, subtarget);
  }
  bool emitSymbolAttribute(llvm::MCSymbol* /*symbol*/, llvm::MCSymbolAttr /*attribute*/) override {
    return true;
  }
  void emitCommonSymbol(llvm::MCSymbol* /*symbol*/, uint64_t /*size*/,
                        Alignment /*alignment*/) override {}
#if LLVM_VERSION_MAJOR < 21
  void emitZerofill(llvm::MCSection* /*section*/, llvm::MCSymbol* /*symbol*/, uint64_t /*size*/,
                    Alignment /*alignment*/, llvm::SMLoc /*place*/) override {}
#endif

 private:
  void emitRawTextImpl(llvm::StringRef /*text*/) override {}

  Assembler& owner_;
};

Assembler::Assembler(const BackEnd& back_end, std::unique_ptr<llvm::MCSubtargetInfo> subtarget)
    : back_end_(back_end),
      subtarget_(std::move(subtarget)),
      context_(back_end, *subtarget_, &sources_),
      emitter_(make_emitter(*back_end.target, *back_end.instructions, context_.context)),
      packets_(Packets::of(back_end, *subtarget_, context_.context)),
      streamer_(std::make_unique<Streamer>(*this)) {
  sources_.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer({line_.data(), line_.size() - 1}, "", false), {});
  diagnostics_.listen_to(sources_, context_.context);
  // The streamer owns these. A parser takes one for granted, as Xtensa's does for a literal.
  if (back_end.target->createNullTargetStreamer(*streamer_) == nullptr)
    back_end.target->createAsmTargetStreamer(*streamer_, nowhere_, nullptr
#if LLVM_VERSION_MAJOR < 19
                                             ,
                                             false
#endif
    );
  enter_section(*streamer_, context_.object_file->getTextSection());
  start_parser();
}

void Assembler::start_parser() {
  target_parser_.reset();
  parser_.reset();
  parser_.reset(
      llvm::createMCAsmParser(sources_, context_.context, *streamer_, *back_end_.asm_info));
  target_parser_ = make_target_parser(back_end_, *subtarget_, *parser_);
  // AMDGPU's learns only here whether the GPU has xnack_mask.
  target_parser_->onBeginOfFile();
  holds_state_ = false;
  if (back_end_.assembler_directives.empty()) return;
  encfuzz_item directives{};
  copy_text(back_end_.assembler_directives, directives.text, sizeof directives.text);
  takes_directives_ = true;
  assemble_statements(directives);
  takes_directives_ = false;
}

void Assembler::emit(const llvm::MCInst& instruction, const llvm::MCSubtargetInfo& subtarget) {
  holds_state_ |= back_end_.stateful[instruction.getOpcode()];
  encfuzz_item& item = *diagnostics_.item;
  item.opcode = packets_ ? packets_->unwrap(instruction).getOpcode() : instruction.getOpcode();
  if (status_ == ENCFUZZ_VALID && !diagnostics_.has_error)
    status_ = append_encoding(*emitter_, subtarget, instruction, item);
}

bool Assembler::parse_statement() {
  const llvm::AsmToken token = parser_->getTok();
  llvm::StringRef name;
  // Some targets begin a statement with a mark: `{evex} add`, `*(u32 *)(r1 + 0) = r2`.
  if (token.is(llvm::AsmToken::LCurly) || token.is(llvm::AsmToken::RCurly) ||
      token.is(llvm::AsmToken::Star)) {
    name = token.getString();
    parser_->Lex();
  } else if (parser_->parseIdentifier(name)) {
    return !parser_->Error(token.getLoc(), "unexpected token at start of statement");
  }
  if (takes_directives_) return !target_parser_->ParseDirective(token);
  const std::string mnemonic = name.lower();
  llvm::ParseInstructionInfo info;
  llvm::SmallVector<std::unique_ptr<llvm::MCParsedAsmOperand>, 8> operands;
  if (parse_instruction(*target_parser_, info, mnemonic, token, operands) ||
      parser_->hasPendingError())
    return false;
  return !match_instruction(*target_parser_, token.getLoc(), operands, *streamer_);
}

encfuzz_status Assembler::assemble(encfuzz_item& item) {
  if (packets_ && Packets::is_left_open(item.text)) return ENCFUZZ_NOT_CHECKED;
  if ((item.want & ENCFUZZ_WANT_LAYOUT) == 0) return assemble_statements(item);
  const bool has_lines = std::string_view(item.text).find('\n') != std::string_view::npos;
  const encfuzz_status status = has_lines ? ENCFUZZ_NOT_CHECKED : assemble_statements(item);
  return status == ENCFUZZ_NOT_CHECKED ? lay_out(back_end_, *subtarget_, item) : status;
}

encfuzz_status Assembler::assemble_statements(encfuzz_item& item) {
  if (holds_state_) start_parser();
  diagnostics_ = {&item, {line_.data(), line_.size()}};
  status_ = ENCFUZZ_VALID;
  item.size = 0;
  const size_t size = std::string_view(item.text).copy(line_.data(), line_.size() - 2);
  line_[size] = '\n';
  line_[size + 1] = '\0';

  auto& lexer = static_cast<llvm::AsmLexer&>(parser_->getLexer());
  lexer.setBuffer({line_.data(), size + 1});
  lexer.Lex();
  while (status_ != ENCFUZZ_REFUSED && !diagnostics_.has_error &&
         lexer.isNot(llvm::AsmToken::Eof)) {
    if (lexer.is(llvm::AsmToken::EndOfStatement)) {
      parser_->Lex();
    } else if (const bool parsed = parse_statement(); parser_->printPendingErrors() || !parsed) {
      status_ = ENCFUZZ_REFUSED;
    }
  }
  // Tokens that a failed parse put back would otherwise begin the next line.
  while (lexer.isNot(llvm::AsmToken::Eof)) lexer.Lex();
  target_parser_->flushPendingInstructions(*streamer_);
  diagnostics_.item = nullptr;
  // After an error, the next line would go into this one's packet.
  holds_state_ |= packets_ && (diagnostics_.has_error || status_ == ENCFUZZ_REFUSED) &&
                  std::string_view(item.text).find('{') != std::string_view::npos;
  if (diagnostics_.has_error) return ENCFUZZ_REFUSED;
  return status_ == ENCFUZZ_VALID && item.size == 0 ? ENCFUZZ_REFUSED : status_;
}

}  // namespace encfuzz
