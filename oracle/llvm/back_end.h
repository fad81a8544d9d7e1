// The parts of one LLVM back end that do not change between instructions.
#pragma once

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "oracle/llvm/versions.h"
#include "oracle/plugin_support.h"

namespace encfuzz {

void register_back_ends();

struct BackEnd {
  // Null, with the cause in `error`, if this LLVM lacks the triple or the CPU.
  static std::unique_ptr<BackEnd> open(const PluginOptions& options, std::string& error);

  // A back end may override a subtarget's functions, so one must never be copied.
  std::unique_ptr<llvm::MCSubtargetInfo> make_subtarget(const llvm::FeatureBitset& bits) const;
  // No optional feature but those that `changes` switch; nothing if this LLVM lacks one of them.
  // Unlike -mattr, a minus takes only that feature away: those that imply it may be the processor.
  std::optional<llvm::FeatureBitset> bare_features_with(const std::string& changes) const;
  bool has_disassembler() const;
  std::unique_ptr<llvm::MCInstPrinter> make_printer() const;

  const llvm::Target* target = nullptr;
  llvm::Triple triple;
  std::string cpu;
  bool is_stand_in = false;  // For one that this LLVM lacks, as the option `nearest_cpu` allows.
  std::string features;
  std::string assembler_features;
  std::string assembler_directives;  // The target's own, which come before every statement.
  std::string bare_triple;           // With `bare_features`, the least that the back end can have.
  std::string bare_features;
  std::vector<std::string> dependent_features;  // Globs. They go when what implies them goes.
  std::vector<std::string> lesser_features;     // A row names one only if no other would do.
  std::string umbrella_feature;  // One that stands for all others, such as AArch64's `all`.
  std::vector<std::string> printer_options;  // As for llvm-objdump -M.
  GuardedInput input;
  llvm::MCTargetOptions target_options;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> asm_info;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::vector<bool> stateful;  // By opcode: the decoder or the assembler remembers having seen it.
};

// An MCContext only grows, so each user replaces its own from time to time.
struct Context {
  Context(const BackEnd& back_end, const llvm::MCSubtargetInfo& subtarget,
          const llvm::SourceMgr* sources = nullptr);

  llvm::MCContext context;
  std::unique_ptr<llvm::MCObjectFileInfo> object_file;
};

// The back end's registers, classes and descriptors as a table.
std::string describe(const BackEnd& back_end);

}  // namespace encfuzz
