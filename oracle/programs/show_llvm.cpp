// Prints what llvm-mc does not: an instruction's operands beside its descriptor, and its effects.
// Usage: show TRIPLE CPU FEATURES HEX [OPCODE...] [@ADDRESS [-FLAG...]]
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include <llvm/MC/MCInstPrinter.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Memory.h>
#include <llvm/Support/Process.h>
#include <sys/mman.h>
#include <array>

using namespace llvm;

namespace {

struct Show {
  std::vector<unsigned> implicit(const MCInstrDesc& desc, bool defs) const {
#if LLVM_VERSION_MAJOR >= 16
    const ArrayRef<MCPhysReg> ids = defs ? desc.implicit_defs() : desc.implicit_uses();
#else
    const ArrayRef<MCPhysReg> ids(defs ? desc.getImplicitDefs() : desc.getImplicitUses(),
                                  defs ? desc.getNumImplicitDefs() : desc.getNumImplicitUses());
#endif
    return {ids.begin(), ids.end()};
  }

  const MCRegisterClass* class_of(const MCOperandInfo& info) const {
#if LLVM_VERSION_MAJOR >= 22
    const int id =
        opcodes->getOpRegClassID(info, subtarget->getHwMode(MCSubtargetInfo::HwMode_RegInfo));
#else
    const int id = info.isLookupPtrRegClass() ? -1 : info.RegClass;
#endif
    return id < 0 ? nullptr : &registers->getRegClass(id);
  }

  std::string declaration(const MCInstrDesc& desc, unsigned i) const {
    const MCOperandInfo& info = desc.operands().begin()[i];
    const int tie = desc.getOperandConstraint(i, MCOI::TIED_TO);
    return (class_of(info) != nullptr ? registers->getRegClassName(class_of(info)) : "no class") +
           (" of type " + utostr(info.OperandType)) +
           (tie < 0 ? "" : " tied to " + itostr(tie + 1));
  }

  void list(StringRef title, const std::vector<unsigned>& ids) const {
    outs() << title << ":";
    for (const unsigned id : ids) outs() << " " << registers->getName(id);
    outs() << "\n";
  }

  void descriptor(const MCInstrDesc& desc, MCInstPrinter& printer) const {
    MCInst inst;
    inst.setOpcode(desc.getOpcode());
#if LLVM_VERSION_MAJOR >= 20
    const char* mnemonic = printer.getMnemonic(inst).first;
#else
    const char* mnemonic = printer.getMnemonic(&inst).first;
#endif
    outs() << "descriptor of " << opcodes->getName(desc.getOpcode())
           << "\nmnemonic: " << getToken(mnemonic != nullptr ? mnemonic : "").first
           << "\nsize: " << desc.getSize() << "\nnumber of results: " << desc.getNumDefs()
           << "\nnumber of operands: " << desc.getNumOperands() << "\noperands:";
    for (unsigned i = 0; i < desc.getNumOperands(); ++i)
      outs() << " (" << declaration(desc, i) << ")";
    list("\nimplicit uses", implicit(desc, false));
    list("implicit defs", implicit(desc, true));
    outs() << "may-load: " << desc.mayLoad() << "\nmay-store: " << desc.mayStore()
           << "\nbranch: " << desc.isBranch() << "\ncall: " << desc.isCall()
           << "\nreturn: " << desc.isReturn() << "\nindirect-branch: " << desc.isIndirectBranch()
           << "\nvariadic: " << desc.isVariadic() << "\n";
  }

  void instruction(const MCInst& inst, uint64_t size) const {
    const MCInstrDesc& desc = opcodes->get(inst.getOpcode());
    const unsigned declared = desc.getNumOperands();
    outs() << opcodes->getName(inst.getOpcode()) << ": " << size << " bytes and " << inst.size()
           << " operands, declared " << desc.getSize() << " and " << declared << "\n";
    std::array<std::vector<unsigned>, 2> accessed;
    for (unsigned i = 0; i < inst.size(); ++i) {
      const MCOperand& operand = inst.getOperand(i);
      const unsigned id = operand.isReg() ? MCRegister(operand.getReg()).id() : 0;
      const MCOperandInfo* info = i < declared ? desc.operands().begin() + i : nullptr;
      const bool written = i < desc.getNumDefs() || (info != nullptr && info->isOptionalDef()) ||
                           (desc.variadicOpsAreDefs() && i + 1 >= declared);
      if (id != 0) accessed[written ? 1 : 0].push_back(id);
      if (const int tie = desc.getOperandConstraint(i, MCOI::TIED_TO);
          id != 0 && tie >= 0 && tie < std::min<int>(i, desc.getNumDefs()) &&
          !inst.getOperand(tie).isReg())
        accessed[1].push_back(id);
      outs() << "operand " << i + 1 << ": "
             << (operand.isImm() ? itostr(operand.getImm()) : registers->getName(id));
      if (info != nullptr) outs() << ", declared " << declaration(desc, i);
      if (info != nullptr && id != 0 && class_of(*info) != nullptr &&
          !class_of(*info)->contains(id))
        outs() << ", which lacks it";
      outs() << "\n";
    }
    for (const bool written : {false, true}) {
      append_range(accessed[written ? 1 : 0], implicit(desc, written));
      list(written ? "writes" : "reads", accessed[written ? 1 : 0]);
    }
    const std::array words = {"untouched", "read", "written", "read and written"};
    const MCInstrAnalysis plain(opcodes.get());
    const MCInstrAnalysis& judge = analysis ? *analysis : plain;
    const char* flow = judge.isBranch(inst) ? "a branch" : "no branch";
    if (judge.isReturn(inst)) flow = "a return";
    if (judge.isCall(inst)) flow = "a call";
    outs() << "memory: " << words[(desc.mayLoad() ? 1 : 0) + (desc.mayStore() ? 2 : 0)]
           << "\nflow: " << flow << "\n";
  }

  // On Hexagon a decode is a packet, and a duplex in it has two halves.
  void members(const MCInst& inst, uint64_t size) const {
    if (none_of(inst, [](const MCOperand& each) { return each.isInst(); })) instruction(inst, size);
    for (const MCOperand& operand : inst)
      if (operand.isInst()) members(*operand.getInst(), size);
  }

  void text(const MCInst& inst, uint64_t address, MCInstPrinter& printer) const {
    const bool is_packet = subtarget->getTargetTriple().getArch() == Triple::hexagon;
    std::vector<const MCInst*> parts = {&inst};
    if (is_packet && LLVM_VERSION_MAJOR >= 21) {
      parts.clear();
      for (const MCOperand& operand : drop_begin(inst)) parts.push_back(operand.getInst());
    }
    outs() << (is_packet ? "{\n" : "");
    for (const MCInst* part : parts) {
      printer.printInst(part, address, "", *subtarget, outs());
      outs() << "\n";
    }
    outs() << (is_packet ? "}\n" : "");
  }

  std::unique_ptr<MCRegisterInfo> registers;
  std::unique_ptr<MCSubtargetInfo> subtarget;
  std::unique_ptr<MCInstrInfo> opcodes;
  std::unique_ptr<MCInstrAnalysis> analysis;
};

}  // namespace

int main(int argc, char** argv) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();
  std::string error;
  std::string hex;
  Triple triple(Triple::normalize(argc < 5 ? "" : argv[1]));
  const Target* target = TargetRegistry::lookupTarget("", triple, error);
  if (target == nullptr || !tryGetFromHex(argv[4], hex)) return 2;
#if LLVM_VERSION_MAJOR >= 22
  const Triple& name = triple;
#else
  const std::string name = triple.str();
#endif
  std::vector<const char*> flags = {argv[0]};
  uint64_t address = 0;
  for (int i = 5; i < argc; ++i) {
    if (argv[i][0] == '-') flags.push_back(argv[i]);
    if (argv[i][0] == '@') address = std::strtoull(argv[i] + 1, nullptr, 0);
  }
  cl::ParseCommandLineOptions(static_cast<int>(flags.size()), flags.data());
  Show show;
  show.registers.reset(target->createMCRegInfo(name));
  show.subtarget.reset(target->createMCSubtargetInfo(name, argv[2], argv[3]));
  show.opcodes.reset(target->createMCInstrInfo());
  show.analysis.reset(target->createMCInstrAnalysis(show.opcodes.get()));

  const MCTargetOptions options;
  const std::unique_ptr<MCAsmInfo> syntax(target->createMCAsmInfo(*show.registers, name, options));

#if LLVM_VERSION_MAJOR >= 23
  MCContext context(triple, *syntax, *show.registers, *show.subtarget);
#else
  MCContext context(triple, syntax.get(), show.registers.get(), show.subtarget.get());
#endif

  const std::unique_ptr<MCDisassembler> decoder(
      target->createMCDisassembler(*show.subtarget, context));
  const std::unique_ptr<MCInstPrinter> printer(target->createMCInstPrinter(
      triple, syntax->getAssemblerDialect(), *syntax, *show.opcodes, *show.registers));
  for (int i = 5; i < argc; ++i)
    for (unsigned opcode = 0; opcode < show.opcodes->getNumOpcodes(); ++opcode)
      if (show.opcodes->getName(opcode) == argv[i])
        show.descriptor(show.opcodes->get(opcode), *printer);
  if (hex.empty()) return 0;
  printer->setPrintBranchImmAsAddress(true);
  // The bytes end before a page that cannot be read.
  const size_t page = sys::Process::getPageSizeEstimate();
  std::error_code failure;
  auto* pages = static_cast<uint8_t*>(
      sys::Memory::allocateMappedMemory(2 * page, nullptr,
                                        sys::Memory::MF_READ | sys::Memory::MF_WRITE, failure)
          .base());
  if (failure || hex.size() > page || mprotect(pages + page, page, PROT_NONE) != 0) return 2;
  auto decode = &MCDisassembler::getInstruction;
#if LLVM_VERSION_MAJOR >= 21
  if (triple.getArch() == Triple::hexagon) decode = &MCDisassembler::getInstructionBundle;
#endif
  for (ArrayRef<uint8_t> bytes(std::copy_backward(hex.begin(), hex.end(), pages + page),
                               hex.size());
       decoder && !bytes.empty();) {
    MCInst inst;
    uint64_t size = 0;
    if (((*decoder).*decode)(inst, size, bytes, address, nulls()) == MCDisassembler::Fail) {
      outs() << "refused: the last " << bytes.size() << " bytes\n";
      break;
    }
    // On x86, llvm-objdump gives the printer the next address.
    if (address != 0) show.text(inst, address + (triple.isX86() ? size : 0), *printer);
    show.members(inst, size);
    bytes = bytes.drop_front(size);
  }
}
