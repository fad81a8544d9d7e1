#include "oracle/llvm/back_end.h"

#include <llvm/Support/TargetSelect.h>

namespace encfuzz {

void register_back_ends() {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmParsers();
  llvm::InitializeAllDisassemblers();
}

std::unique_ptr<BackEnd> BackEnd::open(const PluginOptions& options, std::string& error) {
  register_back_ends();

  auto self = std::make_unique<BackEnd>();
  self->triple = llvm::Triple(llvm::Triple::normalize(options.get("triple")));
  self->cpu = options.get("cpu");
  self->features = options.get("features");
  self->assembler_features = options.get("assembler_features");
  self->umbrella_feature = options.get("umbrella_feature");
  self->target = llvm::TargetRegistry::lookupTarget(self->triple, error);
  if (self->target == nullptr) return nullptr;
  self->subtarget = self->make_subtarget("");
  if (!self->cpu.empty() && !self->subtarget->isCPUStringValid(self->cpu)) {
    error = "it does not know the CPU " + self->cpu;
    return nullptr;
  }
  self->registers.reset(self->target->createMCRegInfo(self->triple));
  self->asm_info.reset(
      self->target->createMCAsmInfo(*self->registers, self->triple, self->target_options));
  self->instructions.reset(self->target->createMCInstrInfo());

  const std::vector<std::string> stateful = options.list("stateful");
  for (unsigned opcode = 0; opcode < self->instructions->getNumOpcodes(); ++opcode)
    self->stateful.push_back(
        !stateful.empty() &&
        any_pattern_matches(stateful, self->instructions->getName(opcode).str().c_str()));
  return self;
}

std::unique_ptr<llvm::MCSubtargetInfo> BackEnd::make_subtarget(
    const std::string& more_features) const {
  const std::string all =
      features + (features.empty() || more_features.empty() ? "" : ",") + more_features;
  return std::unique_ptr<llvm::MCSubtargetInfo>(target->createMCSubtargetInfo(triple, cpu, all));
}

Context::Context(const BackEnd& back_end, const llvm::MCSubtargetInfo& subtarget,
                 const llvm::SourceMgr* sources)
    : context(back_end.triple, back_end.asm_info.get(), back_end.registers.get(), &subtarget,
              sources, &back_end.target_options),
      object_file(back_end.target->createMCObjectFileInfo(context, false)) {
  context.setObjectFileInfo(object_file.get());
}

}  // namespace encfuzz
