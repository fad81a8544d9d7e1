// Writes a back end's descriptors in the table format.
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <map>
#include <set>

#include "oracle/llvm/back_end.h"

namespace encfuzz {
namespace {

constexpr unsigned kMaxParts = 64;

#define ENCFUZZ_HINT(name) \
  std::pair { llvm::MCID::name, #name }
constexpr std::array kHints = {
    ENCFUZZ_HINT(PreISelOpcode),
    ENCFUZZ_HINT(HasOptionalDef),
    ENCFUZZ_HINT(EHScopeReturn),
    ENCFUZZ_HINT(MoveImm),
    ENCFUZZ_HINT(MoveReg),
    ENCFUZZ_HINT(Bitcast),
    ENCFUZZ_HINT(Select),
    ENCFUZZ_HINT(DelaySlot),
    ENCFUZZ_HINT(FoldableAsLoad),
    ENCFUZZ_HINT(MayRaiseFPException),
    ENCFUZZ_HINT(NotDuplicable),
    ENCFUZZ_HINT(Commutable),
    ENCFUZZ_HINT(ConvertibleTo3Addr),
    ENCFUZZ_HINT(UsesCustomInserter),
    ENCFUZZ_HINT(HasPostISelHook),
    ENCFUZZ_HINT(Rematerializable),
    ENCFUZZ_HINT(CheapAsAMove),
    ENCFUZZ_HINT(ExtraSrcRegAllocReq),
    ENCFUZZ_HINT(ExtraDefRegAllocReq),
    ENCFUZZ_HINT(RegSequence),
    ENCFUZZ_HINT(ExtractSubreg),
    ENCFUZZ_HINT(InsertSubreg),
    ENCFUZZ_HINT(Convergent),
    ENCFUZZ_HINT(Add),
    ENCFUZZ_HINT(Trap),
    ENCFUZZ_HINT(Authenticated),
#if LLVM_VERSION_MAJOR >= 15
    ENCFUZZ_HINT(Meta),
#endif
};
#undef ENCFUZZ_HINT

std::string operand_type(unsigned type) {
  switch (type) {
    case llvm::MCOI::OPERAND_UNKNOWN:
      return "unknown";
    case llvm::MCOI::OPERAND_IMMEDIATE:
      return "imm";
    case llvm::MCOI::OPERAND_REGISTER:
      return "reg";
    case llvm::MCOI::OPERAND_MEMORY:
      return "mem";
    case llvm::MCOI::OPERAND_PCREL:
      return "pcrel";
    default:
      return type < llvm::MCOI::OPERAND_FIRST_TARGET
                 ? "generic"
                 : "target" + std::to_string(type - llvm::MCOI::OPERAND_FIRST_TARGET);
  }
}

class Describer {
 public:
  explicit Describer(const BackEnd& back_end)
      : back_end_(back_end),
        registers_(*back_end.registers),
        printer_(back_end.make_printer()),
        out_(text_) {}

  std::string run() {
    out_ << "encfuzz-table 1\nshows early-clobber\n";
    if (back_end_.is_stand_in) out_ << "processor " << back_end_.cpu << '\n';
    out_ << "registers";
    for (unsigned id = 1; id < registers_.getNumRegs(); ++id) out_ << ' ' << registers_.getName(id);
    out_ << '\n';
    for (unsigned id = 1; id < registers_.getNumRegs(); ++id) write_parts(id);
    for (unsigned opcode = 0; opcode < back_end_.instructions->getNumOpcodes(); ++opcode)
      write_row(opcode);
    return std::move(out_.str());
  }

 private:
  void write_parts(unsigned id) {
    std::vector<unsigned> leaves;
    for (const llvm::MCRegister part : registers_.subregs(id))
      if (registers_.subregs(part).empty()) leaves.push_back(part.id());
    if (leaves.empty() || leaves.size() > kMaxParts) return;
    out_ << "parts @" << id;
    write_runs(leaves);
  }

  void write_runs(const std::vector<unsigned>& ids) {
    for (size_t first = 0; first < ids.size();) {
      size_t last = first;
      while (last + 1 < ids.size() && ids[last + 1] == ids[last] + 1) ++last;
      out_ << " @" << ids[first];
      if (last > first) out_ << "..@" << ids[last];
      first = last + 1;
    }
    out_ << '\n';
  }

  const char* class_name(int id) {
    const llvm::MCRegisterClass& members = registers_.getRegClass(id);
    if (classes_.insert(id).second) {
      out_ << "class " << registers_.getRegClassName(&members);
      write_runs({members.begin(), members.end()});
    }
    return registers_.getRegClassName(&members);
  }

  size_t signature(const llvm::MCInstrDesc& desc) {
    // Opcodes with the same operands share one array.
    const auto [known, fresh] = signatures_.try_emplace(
        {operand_infos(desc).data(), desc.getNumOperands(), desc.getNumDefs()}, signatures_.size());
    if (!fresh) return known->second;
    std::string operands;
    for (unsigned i = 0; i < desc.getNumOperands(); ++i) {
      const llvm::MCOperandInfo& info = operand_infos(desc)[i];
      operands += " " + operand_type(info.OperandType);
      if (const int id = class_of(*back_end_.instructions, *back_end_.subtarget, info); id >= 0)
        operands += std::string(":") + class_name(id);
      if (const int tied = desc.getOperandConstraint(i, llvm::MCOI::TIED_TO); tied >= 0)
        operands += ":tied=" + std::to_string(tied);
      if (info.isPredicate()) operands += ":predicate";
      if (info.isOptionalDef()) operands += ":optional-def";
      if (desc.getOperandConstraint(i, llvm::MCOI::EARLY_CLOBBER) >= 0)
        operands += ":early-clobber";
    }
    out_ << "operands s" << known->second << " defs=" << desc.getNumDefs() << operands << '\n';
    return known->second;
  }

  llvm::StringRef mnemonic(unsigned opcode) const {
    llvm::MCInst instruction;
    instruction.setOpcode(opcode);
    const char* text = printer_ ? mnemonic_of(*printer_, instruction) : nullptr;
    const llvm::StringRef word =
        llvm::StringRef(text != nullptr ? text : "").ltrim().take_until([](char c) {
          return c <= ' ' || c == '#';
        });
    return word.empty() ? "-" : word;
  }

  void write_implicit(const char* key, llvm::ArrayRef<llvm::MCPhysReg> ids) {
    for (size_t i = 0; i < ids.size(); ++i) out_ << (i == 0 ? key : ",") << '@' << ids[i];
  }

  void write_hints(const llvm::MCInstrDesc& desc) {
    out_ << " hints=";
    for (const auto& [flag, name] : kHints)
      if (((desc.getFlags() >> flag) & 1) != 0) out_ << name << ',';
    out_ << " sched=" << desc.getSchedClass() << " tsflags=" << desc.TSFlags;
  }

  void write_row(unsigned opcode) {
    const llvm::MCInstrDesc& desc = back_end_.instructions->get(opcode);
    const size_t operands = signature(desc);
    out_ << "row " << back_end_.instructions->getName(opcode) << ' ' << mnemonic(opcode)
         << " - operands=s" << operands << " size=" << desc.getSize();
    for (const auto& [present, flag] : {std::pair{desc.isPseudo(), " pseudo"},
                                        {desc.isVariadic(), " variadic"},
                                        {desc.variadicOpsAreDefs(), " variadic-defs"},
                                        {desc.isBranch(), " branch"},
                                        {desc.isIndirectBranch(), " indirect-branch"},
                                        {desc.isCall(), " call"},
                                        {desc.isReturn(), " return"},
                                        {desc.isBarrier(), " barrier"},
                                        {desc.isTerminator(), " terminator"},
                                        {desc.isCompare(), " compare"},
                                        {desc.isPredicable(), " predicable"},
                                        {desc.mayLoad(), " may-load"},
                                        {desc.mayStore(), " may-store"},
                                        {desc.hasUnmodeledSideEffects(), " side-effects"}})
      if (present) out_ << flag;
    write_implicit(" uses=", implicit_uses(desc));
    write_implicit(" defs=", implicit_defs(desc));
    write_hints(desc);
    out_ << '\n';
  }

  const BackEnd& back_end_;
  const llvm::MCRegisterInfo& registers_;
  std::unique_ptr<llvm::MCInstPrinter> printer_;
  std::set<int> classes_;
  std::map<std::tuple<const void*, unsigned, unsigned>, size_t> signatures_;
  std::string text_;
  llvm::raw_string_ostream out_;
};

}  // namespace

std::string describe(const BackEnd& back_end) { return Describer(back_end).run(); }

}  // namespace encfuzz
