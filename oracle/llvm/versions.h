// What differs in LLVM's MC interface from version 14 on.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>

namespace encfuzz {

#if LLVM_VERSION_MAJOR >= 22
inline llvm::Triple triple_argument(const llvm::Triple& triple) { return triple; }

inline int class_of(const llvm::MCInstrInfo& instructions, const llvm::MCSubtargetInfo& subtarget,
                    const llvm::MCOperandInfo& info) {
  return instructions.getOpRegClassID(info,
                                      subtarget.getHwMode(llvm::MCSubtargetInfo::HwMode_RegInfo));
}
#else
inline std::string triple_argument(const llvm::Triple& triple) { return triple.str(); }

// A pointer's class is known only to the code generator.
inline int class_of(const llvm::MCInstrInfo& /*instructions*/,
                    const llvm::MCSubtargetInfo& /*subtarget*/, const llvm::MCOperandInfo& info) {
  return info.isLookupPtrRegClass() ? -1 : info.RegClass;
}
#endif

inline const char* mnemonic_of(llvm::MCInstPrinter& printer, const llvm::MCInst& instruction) {
#if LLVM_VERSION_MAJOR >= 20
  return printer.getMnemonic(instruction).first;
#else
  return printer.getMnemonic(&instruction).first;
#endif
}

// Empty where this version does not list them.
inline llvm::ArrayRef<llvm::SubtargetFeatureKV> features_of(
    [[maybe_unused]] const llvm::MCSubtargetInfo& subtarget) {
#if LLVM_VERSION_MAJOR >= 18
  return subtarget.getAllProcessorFeatures();
#else
  return {};
#endif
}

using PhysicalRegisters = llvm::ArrayRef<llvm::MCPhysReg>;

#if LLVM_VERSION_MAJOR >= 16
using Alignment = llvm::Align;

inline PhysicalRegisters implicit_uses(const llvm::MCInstrDesc& desc) {
  return desc.implicit_uses();
}
inline PhysicalRegisters implicit_defs(const llvm::MCInstrDesc& desc) {
  return desc.implicit_defs();
}
#else
using Alignment = unsigned;

inline PhysicalRegisters implicit_uses(const llvm::MCInstrDesc& desc) {
  return {desc.getImplicitUses(), desc.getNumImplicitUses()};
}
inline PhysicalRegisters implicit_defs(const llvm::MCInstrDesc& desc) {
  return {desc.getImplicitDefs(), desc.getNumImplicitDefs()};
}
#endif

inline llvm::MCCodeEmitter* make_emitter(const llvm::Target& target,
                                         const llvm::MCInstrInfo& instructions,
                                         llvm::MCContext& context) {
#if LLVM_VERSION_MAJOR >= 15
  return target.createMCCodeEmitter(instructions, context);
#else
  return target.createMCCodeEmitter(instructions, *context.getRegisterInfo(), context);
#endif
}

inline llvm::ArrayRef<llvm::MCOperandInfo> operand_infos(const llvm::MCInstrDesc& desc) {
  return {desc.operands().begin(), desc.getNumOperands()};
}

inline unsigned register_of(const llvm::MCOperand& operand) {
  return llvm::MCRegister(operand.getReg()).id();
}

}  // namespace encfuzz
