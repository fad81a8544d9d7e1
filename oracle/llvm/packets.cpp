#include "oracle/llvm/packets.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/CodeGen/TargetOpcodes.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <array>

namespace encfuzz {
namespace {

using Members = std::vector<const llvm::MCInst*>;

// For each group of half instructions, the duplex whose other half is of the group SA1.
constexpr std::array<std::pair<const char*, const char*>, 5> kDuplexes = {
    {{"SA1_", "DuplexIClass3"},
     {"SL1_", "DuplexIClass4"},
     {"SL2_", "DuplexIClass5"},
     {"SS1_", "DuplexIClass6"},
     {"SS2_", "DuplexIClass7"}}};
constexpr std::array kLoopEnds = {"", " :endloop0", " :endloop1", " :endloop01"};
constexpr int64_t kExtendedBits = 0xffffffc0;

int64_t constant_of(const llvm::MCOperand& operand) {
  int64_t value = operand.isImm() ? operand.getImm() : 0;
  if (operand.isExpr()) operand.getExpr()->evaluateAsAbsolute(value);
  return value;
}

bool are_same(const llvm::MCInst* a, const llvm::MCInst* b) {
  return a->getOpcode() == b->getOpcode() &&
         std::ranges::equal(*a, *b, [](const llvm::MCOperand& x, const llvm::MCOperand& y) {
           if (x.isInst()) return y.isInst() && are_same(x.getInst(), y.getInst());
           return x.isReg() ? y.isReg() && x.getReg() == y.getReg()
                            : constant_of(x) == constant_of(y);
         });
}

// An assembler may reorder a packet, and add or drop an extender, which shows as a second `#`.
uint32_t digest_of(std::string text) {
  llvm::erase_if(text, [](char c) { return c == '#' || c == ' '; });
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(text, parts, "{;}");
  uint32_t sum = 0;
  for (const llvm::StringRef part : parts) sum += llvm::xxHash64(part);
  return sum;
}

// Its first operand says which loops it ends.
llvm::MCInst bundle_of(const Members& members) {
  llvm::MCInst packet;
  packet.setOpcode(llvm::TargetOpcode::BUNDLE);
  packet.addOperand(llvm::MCOperand::createImm(0));
  for (const llvm::MCInst* member : members) packet.addOperand(llvm::MCOperand::createInst(member));
  return packet;
}

}  // namespace

std::unique_ptr<Packets> Packets::of(const BackEnd& back_end,
                                     const llvm::MCSubtargetInfo& subtarget,
                                     llvm::MCContext& context) {
  if (back_end.triple.getArch() != llvm::Triple::hexagon) return nullptr;
  return std::make_unique<Packets>(back_end, subtarget, context);
}

Packets::Packets(const BackEnd& back_end, const llvm::MCSubtargetInfo& subtarget,
                 llvm::MCContext& context)
    : back_end_(back_end),
      subtarget_(subtarget),
      context_(context),
      printer_(back_end.make_printer()) {
  for (unsigned opcode = 0; opcode < back_end.instructions->getNumOpcodes(); ++opcode)
    opcodes_[back_end.instructions->getName(opcode)] = opcode;
  for (unsigned id = 1; id < back_end.registers->getNumRegs(); ++id)
    registers_[llvm::StringRef(back_end.registers->getName(id)).lower()] = id;
}

bool Packets::is_left_open(llvm::StringRef text) {
  const size_t last = text.find_last_of("{}");
  return last != llvm::StringRef::npos && text[last] == '{';
}

const llvm::MCInst* Packets::make(llvm::StringRef name,
                                  std::initializer_list<llvm::MCOperand> operands) {
  llvm::MCInst& made = made_.emplace_back();
  made.setOpcode(opcodes_.lookup(name));
  for (const llvm::MCOperand& operand : operands) made.addOperand(operand);
  return &made;
}

llvm::MCOperand Packets::number(int64_t value) const {
  return llvm::MCOperand::createExpr(llvm::MCConstantExpr::create(value, context_));
}

llvm::MCOperand Packets::named(llvm::StringRef name) const {
  return llvm::MCOperand::createReg(registers_.lookup(name));
}

// The descriptors' bits for new values are private to the back end, but the text shows them.
Members Packets::with_companions(const llvm::MCInst* instruction) {
  const llvm::StringRef name = back_end_.instructions->getName(instruction->getOpcode());
  for (const auto& [group, duplex] : kDuplexes)
    if (name.take_front(4) == group)
      return {make(duplex,
                   {llvm::MCOperand::createInst(instruction),
                    llvm::MCOperand::createInst(make("SA1_cmpeqi", {named("r0"), number(0)}))})};
  Members members;
  const std::string text = print(bundle_of({instruction}));
  for (size_t end = text.find(".new"); end != std::string::npos; end = text.find(".new", end + 1)) {
    const size_t start = text.find_last_not_of("0123456789", end - 1);
    const std::string value = text.substr(start, end - start);
    // A compound is its own producer.
    if (text.starts_with("{ " + value + " = ")) continue;
    if (value[0] == 'r') members.push_back(make("A2_tfrsi", {named(value), number(0)}));
    if (value[0] == 'v') members.push_back(make("V6_vassign", {named(value), named("v0")}));
    if (value[0] == 'p' && value.size() > 1)
      members.push_back(make("C2_cmpeqi", {named(value), named("r0"), number(0)}));
  }
  members.push_back(instruction);
  return members;
}

llvm::MCInst Packets::wrap(const llvm::MCInst& instruction) {
  made_.clear();
  llvm::MCInst& own = made_.emplace_back(instruction);
  for (llvm::MCOperand& operand : own)
    if (operand.isImm()) operand = number(operand.getImm());
  Members members = with_companions(&own);
  const std::string text = print(bundle_of({&own}));
  if (llvm::StringRef wide = llvm::StringRef(text).split("##").second; members.back() == &own)
    if (int64_t value = 0; !wide.consumeInteger(0, value))
      members.insert(members.end() - 1, make("A4_ext", {number(value & kExtendedBits)}));
  return bundle_of(members);
}

llvm::MCInst Packets::unwrap(const llvm::MCInst& packet) {
  made_.clear();
  const auto whole = [&] {
    llvm::MCInst bundle;
    bundle.setOpcode(packet.getOpcode());
    bundle.addOperand(number(digest_of(print(packet))));
    return bundle;
  };
  Members members;
  for (const llvm::MCOperand& operand : packet)
    if (operand.isInst()) members.push_back(operand.getInst());
  if (members.empty() || constant_of(packet.getOperand(0)) != 0) return whole();
  const llvm::MCInst* last = members.back();
  const bool is_duplex = last->size() > 0 && last->getOperand(0).isInst();
  if (is_duplex) last = last->getOperand(0).getInst();
  const bool is_extended = !is_duplex && members.size() > 1 &&
                           members.end()[-2]->getOpcode() == opcodes_.lookup("A4_ext");
  if (is_extended) members.erase(members.end() - 2);
  if (!std::ranges::equal(members, with_companions(last), are_same)) return whole();
  llvm::MCInst flat = *last;
  for (llvm::MCOperand& operand : flat)
    if (operand.isExpr() && !is_extended)
      operand = llvm::MCOperand::createImm(constant_of(operand));
  return flat;
}

std::string Packets::print(const llvm::MCInst& packet) const {
  std::string printed;
  llvm::raw_string_ostream stream(printed);
#if LLVM_VERSION_MAJOR >= 21
  for (const llvm::MCOperand& member : llvm::drop_begin(packet)) {
    printer_->printInst(member.getInst(), 0, "", subtarget_, stream);
    stream << '\n';
  }
  // The printer would apply an extender that ends this packet to the next one.
  llvm::MCInst nop;
  nop.setOpcode(opcodes_.lookup("A2_nop"));
  printer_->printInst(&nop, 0, "", subtarget_, llvm::nulls());
#else
  printer_->printInst(&packet, 0, "", subtarget_, stream);
#endif
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(llvm::StringRef(stream.str()).rsplit('\n').first, lines, "\n\v");
  for (llvm::StringRef& line : lines) line = line.trim();
  const auto is_extender = [](llvm::StringRef line) { return line.take_front(7) == "immext("; };
  if (!lines.empty())
    lines.erase(std::remove_if(lines.begin(), lines.end() - 1, is_extender), lines.end() - 1);
  const std::string text = llvm::join(lines, "; ");
  const std::string ending = kLoopEnds[packet.getOperand(0).getImm() & 3];
  return text.find(';') == std::string::npos && ending.empty() ? text : "{ " + text + " }" + ending;
}

}  // namespace encfuzz
