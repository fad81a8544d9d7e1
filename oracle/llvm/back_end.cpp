#include "oracle/llvm/back_end.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <sys/wait.h>
#include <unistd.h>

#include "oracle/process.h"

namespace encfuzz {
namespace {

// Some back ends choose their syntax by a global option and nothing else.
bool set_flags(const std::vector<std::string>& flags, std::string& error) {
  std::vector<const char*> arguments = {"llvm.flags"};
  arguments.reserve(flags.size() + 1);
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  llvm::cl::ResetAllOptionOccurrences();
  error.clear();
  llvm::raw_string_ostream errors(error);
  return llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "",
                                           &errors);
}

// Processors are numbered in the order of their age: sm_90a comes before sm_100a.
std::string nearest_cpu(const llvm::MCSubtargetInfo& subtarget, llvm::StringRef cpu) {
  const llvm::StringRef stem = cpu.take_until(llvm::isDigit);
  llvm::StringRef ending = cpu.drop_front(stem.size());
  uint16_t number = 0;
  if (ending.consumeInteger(10, number)) return "";
  for (; number > 0; --number)
    for (const llvm::StringRef each : {ending, llvm::StringRef()})
      if (std::string name = (stem + llvm::Twine(number) + each).str();
          subtarget.isCPUStringValid(name))
        return name;
  return "";
}

}  // namespace

void register_back_ends() {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmParsers();
  llvm::InitializeAllDisassemblers();
}

std::unique_ptr<BackEnd> BackEnd::open(const PluginOptions& options, std::string& error) {
  register_back_ends();
  if (!set_flags(options.list("flags"), error)) return nullptr;

  auto self = std::make_unique<BackEnd>();
  self->triple = llvm::Triple(llvm::Triple::normalize(options.get("triple")));
  self->cpu = options.get("cpu");
  self->features = options.get("features");
  self->assembler_features = options.get("assembler_features");
  self->bare_triple = options.get("bare_triple");
  self->bare_features = options.get("bare_features");
  self->dependent_features = options.list("dependent_features");
  self->assembler_directives = options.get("assembler_directives");
  self->lesser_features = options.list("lesser_features");
  self->target_options.MCNoTypeCheck = true;  // A line of WebAssembly is in no function.
  self->umbrella_feature = options.get("umbrella_feature");
  self->target = llvm::TargetRegistry::lookupTarget("", self->triple, error);
  if (self->target == nullptr) return nullptr;
  const auto make_subtarget = [&] {
    self->subtarget.reset(self->target->createMCSubtargetInfo(triple_argument(self->triple),
                                                              self->cpu, self->features));
  };
  make_subtarget();
  if (!self->cpu.empty() && !self->subtarget->isCPUStringValid(self->cpu)) {
    const std::string nearest = nearest_cpu(*self->subtarget, self->cpu);
    if (options.get("nearest_cpu").empty() || nearest.empty()) {
      error = "it does not know the CPU " + self->cpu;
      return nullptr;
    }
    self->cpu = nearest;
    self->is_stand_in = true;
    make_subtarget();
  }
  self->registers.reset(self->target->createMCRegInfo(triple_argument(self->triple)));
  self->asm_info.reset(self->target->createMCAsmInfo(
      *self->registers, triple_argument(self->triple), self->target_options));
  self->instructions.reset(self->target->createMCInstrInfo());

  for (const std::string& option : options.list("printer_options")) {
    if (!self->make_printer()->applyTargetSpecificCLOption(option)) {
      error = "its printer has no option " + option;
      return nullptr;
    }
    self->printer_options.push_back(option);
  }
  const std::vector<std::string> stateful = options.list("stateful");
  for (unsigned opcode = 0; opcode < self->instructions->getNumOpcodes(); ++opcode)
    self->stateful.push_back(
        !stateful.empty() &&
        any_pattern_matches(stateful, self->instructions->getName(opcode).str().c_str()));
  return self;
}

std::unique_ptr<llvm::MCSubtargetInfo> BackEnd::make_subtarget(
    const llvm::FeatureBitset& bits) const {
  std::unique_ptr<llvm::MCSubtargetInfo> made(
      target->createMCSubtargetInfo(triple_argument(triple), cpu, ""));
  made->setFeatureBits(bits);
  return made;
}

std::optional<llvm::FeatureBitset> BackEnd::bare_features_with(const std::string& changes) const {
  const llvm::Triple least =
      bare_triple.empty() ? triple : llvm::Triple(llvm::Triple::normalize(bare_triple));
  std::unique_ptr<llvm::MCSubtargetInfo> bare(
      target->createMCSubtargetInfo(triple_argument(least), cpu, bare_features));
  llvm::SmallVector<llvm::StringRef> flags;
  llvm::StringRef(changes).split(flags, ',', -1, false);
  for (const llvm::StringRef flag : flags) {
    // With what it implies. Switching it off again leaves just those.
    const llvm::FeatureBitset before = bare->getFeatureBits();
    bare->setFeatureBits({});
    const llvm::FeatureBitset implied = bare->ToggleFeature(flag.drop_front());
    if (implied.none()) return std::nullopt;
    llvm::FeatureBitset own = implied ^ bare->ToggleFeature(flag.drop_front());
    for (const auto& feature : features_of(*bare))
      if (implied.test(feature.Value) && any_pattern_matches(dependent_features, feature.Key))
        own.set(feature.Value);
    bare->setFeatureBits(flag.front() == '+' ? before | implied : before & ~own);
  }
  return bare->getFeatureBits();
}

std::unique_ptr<llvm::MCInstPrinter> BackEnd::make_printer() const {
  std::unique_ptr<llvm::MCInstPrinter> printer(target->createMCInstPrinter(
      triple, asm_info->getAssemblerDialect(), *asm_info, *instructions, *registers));
  for (const std::string& option : printer_options) printer->applyTargetSpecificCLOption(option);
  return printer;
}

// For some processors, merely asking is a fatal error, so a child process asks.
bool BackEnd::has_disassembler() const {
  return Process::fork([&] {
           llvm::remove_fatal_error_handler();
           llvm::install_fatal_error_handler([](void*, const char*, bool) { _exit(1); });
           Context context(*this, *subtarget);
           return target->createMCDisassembler(*subtarget, context.context) != nullptr ? 0 : 1;
         }).wait() == 0;
}

Context::Context(const BackEnd& back_end, const llvm::MCSubtargetInfo& subtarget,
                 const llvm::SourceMgr* sources)
    :
#if LLVM_VERSION_MAJOR >= 23
      context(back_end.triple, *back_end.asm_info, *back_end.registers, subtarget, sources),
#else
      context(back_end.triple, back_end.asm_info.get(), back_end.registers.get(), &subtarget,
              sources, &back_end.target_options),
#endif

      object_file(back_end.target->createMCObjectFileInfo(context, false)) {
  context.setObjectFileInfo(object_file.get());
}

}  // namespace encfuzz
