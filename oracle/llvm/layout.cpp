#include "oracle/llvm/layout.h"

#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/MemoryBuffer.h>

#include "oracle/llvm/assembler.h"

namespace encfuzz {
namespace {

template <typename Format>
encfuzz_status read_object(llvm::StringRef object, encfuzz_item& item) {
  const auto file = llvm::cantFail(llvm::object::ELFFile<Format>::create(object));
  for (const auto& section : llvm::cantFail(file.sections())) {
    const llvm::StringRef name = llvm::cantFail(file.getSectionName(section));
    if (name == ".rel.text" || name == ".rela.text") item.effects |= ENCFUZZ_RELOCATED;
    if (name != ".text") continue;
    const auto bytes = llvm::cantFail(file.getSectionContents(section));
    if (bytes.size() > ENCFUZZ_MAX_BYTES) return ENCFUZZ_NOT_CHECKED;
    std::copy(bytes.begin(), bytes.end(), item.bytes);
    item.size = bytes.size();
  }
  return item.size > 0 ? ENCFUZZ_VALID : ENCFUZZ_REFUSED;
}

encfuzz_status read_object(llvm::StringRef object, encfuzz_item& item) {
  const auto [bits, order] = llvm::object::getElfArchType(object);
  const bool little = order == llvm::ELF::ELFDATA2LSB;
  if (bits == llvm::ELF::ELFCLASS64)
    return little ? read_object<llvm::object::ELF64LE>(object, item)
                  : read_object<llvm::object::ELF64BE>(object, item);
  return little ? read_object<llvm::object::ELF32LE>(object, item)
                : read_object<llvm::object::ELF32BE>(object, item);
}

std::unique_ptr<llvm::MCStreamer> make_object_streamer(const BackEnd& back_end,
                                                       const llvm::MCSubtargetInfo& subtarget,
                                                       llvm::MCContext& context,
                                                       llvm::raw_pwrite_stream& object) {
  std::unique_ptr<llvm::MCAsmBackend> fixer(
      back_end.target->createMCAsmBackend(subtarget, *back_end.registers, back_end.target_options));
  auto writer = fixer->createObjectWriter(object);
  std::unique_ptr<llvm::MCCodeEmitter> emitter(
      make_emitter(*back_end.target, *back_end.instructions, context));
  return std::unique_ptr<llvm::MCStreamer>(back_end.target->createMCObjectStreamer(
      back_end.triple, context, std::move(fixer), std::move(writer), std::move(emitter), subtarget
#if LLVM_VERSION_MAJOR < 19
      ,
      false, false, false
#endif
      ));
}

}  // namespace

encfuzz_status lay_out(const BackEnd& back_end, const llvm::MCSubtargetInfo& subtarget,
                       encfuzz_item& item) {
  if (!back_end.target->hasMCAsmBackend() || !back_end.triple.isOSBinFormatELF() ||
      !is_plain_source(item.text))
    return ENCFUZZ_NOT_CHECKED;
  item.size = item.effects = item.message[0] = 0;
  const std::string source = back_end.assembler_directives + "\n" + item.text + "\n";
  Diagnostics diagnostics{
      &item, std::string_view(source).substr(back_end.assembler_directives.size() + 1)};
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(source), {});
  Context context(back_end, subtarget, &sources);
  diagnostics.listen_to(sources, context.context);
  llvm::SmallString<1024> object;
  llvm::raw_svector_ostream stream(object);
  const auto streamer = make_object_streamer(back_end, subtarget, context.context, stream);
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context.context, *streamer, *back_end.asm_info));
  const auto target_parser = make_target_parser(back_end, subtarget, *parser);
  if (parser->Run(false) || diagnostics.has_error) return ENCFUZZ_REFUSED;
  return read_object(object, item);
}

}  // namespace encfuzz
