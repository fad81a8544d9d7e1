// The table model: a row for each instruction, with its descriptor and its encodings.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tables/bit_field.h"
#include "tables/name_index.h"
#include "tables/type.h"
#include "tables/usage.h"
#include "tables/value.h"
#include "tables/value_set.h"
#include "tables/word.h"

namespace encfuzz {

class Scheme;

class Registers {
 public:
  Registers() { intern("noreg"); }
  RegisterId intern(std::string_view name);
  RegisterId find(std::string_view name) const { return index_.find(name); }
  const std::string& name(RegisterId id) const { return names_[id]; }
  size_t size() const { return names_.size(); }

 private:
  std::vector<std::string> names_;
  NameIndex index_;
};

struct RegisterClass {
  std::string name;
  std::vector<RegisterId> members;
};

// The type of an operand that an excerpt counts, but does not show.
inline constexpr std::string_view kUnseenType = "?";

// One operand as a descriptor declares it.
struct OperandInfo {
  std::string type;  // reg, imm, mem, pcrel, unknown, or a name of the target's own.
  uint32_t register_class = kNone;
  uint32_t tied_to = kNone;
  bool predicate = false;
  bool optional_def = false;
  bool early_clobber = false;  // A result that may not share a register with a source.
};

// The declared operands of a row, the results first.
struct Signature {
  std::string name;
  unsigned defs = 0;
  std::vector<OperandInfo> operands;
};

enum class Flag : uint8_t {
  pseudo,
  variadic,
  variadic_defs,
  branch,
  indirect_branch,
  call,
  ret,
  barrier,
  terminator,
  compare,
  predicable,
  may_load,
  may_store,
  side_effects,
};
inline constexpr std::array<std::string_view, 14> kFlagNames = {
    "pseudo",     "variadic", "variadic-defs", "branch",      "indirect-branch",
    "call",       "return",   "barrier",       "terminator",  "compare",
    "predicable", "may-load", "may-store",     "side-effects"};

// A descriptor's other flags, which guide code generation and say nothing of what an instruction
// does. They have LLVM's names.
inline constexpr std::array<std::string_view, 27> kHintNames = {"PreISelOpcode",
                                                                "HasOptionalDef",
                                                                "Meta",
                                                                "EHScopeReturn",
                                                                "MoveImm",
                                                                "MoveReg",
                                                                "Bitcast",
                                                                "Select",
                                                                "DelaySlot",
                                                                "FoldableAsLoad",
                                                                "MayRaiseFPException",
                                                                "NotDuplicable",
                                                                "Commutable",
                                                                "ConvertibleTo3Addr",
                                                                "UsesCustomInserter",
                                                                "HasPostISelHook",
                                                                "Rematerializable",
                                                                "CheapAsAMove",
                                                                "ExtraSrcRegAllocReq",
                                                                "ExtraDefRegAllocReq",
                                                                "RegSequence",
                                                                "ExtractSubreg",
                                                                "InsertSubreg",
                                                                "Convergent",
                                                                "Add",
                                                                "Trap",
                                                                "Authenticated"};

// What only a compiler needs of a descriptor. Each part may be unknown.
struct Hints {
  std::optional<uint32_t> flags;  // A bit for each of kHintNames.
  std::optional<uint32_t> scheduling_class;
  std::optional<uint64_t> target_flags;
};

// The source of one operand, or of a trailing register list.
struct Field {
  std::string name;  // May be empty.
  BitField bits;
  uint32_t type = 0;
};

struct NamedSet {
  std::string name;
  ValueSet values;
};

// A condition that the bits, which may belong to several fields, hold one of a set of values.
struct Guard {
  BitField bits;
  uint32_t set = 0;
};

// A word has room for the literal after the longest.
inline constexpr unsigned kMaxLayoutBytes = kMaxBytes - kLiteralSize;
inline constexpr unsigned kMaxLayoutBits = kMaxLayoutBytes * 8;

struct Layout {
  std::string name;
  uint8_t size = 0;
  bool literal_inside = false;  // The literal word is the last of `size` bytes and does not follow.
  uint8_t displacement_unit = 1;  // What a short displacement counts, under a scheme.
  std::vector<Field> fields;      // In operand order.
  std::vector<Guard> guards;

  Word used_bits() const;
  unsigned literal_offset() const { return literal_inside ? size - kLiteralSize : size; }
  uint64_t literal(const Word& word) const;  // With the word after it.
  Word with_literal(Word word, uint64_t literal, unsigned bytes = kLiteralSize) const;
};

// One encoding of a row. Bits that are neither in `mask` nor in the layout are ignored.
struct Form {
  uint32_t layout = 0;
  Word mask;  // Fixed and should-be bits.
  Word value;
  Word should_be;
  // Where forms overlap, one with a higher number yields. Overlap at equal numbers is a fault.
  uint32_t fallback = 0;
  // A fallback form may keep few of its encodings, too few to hit by chance. This is one of them.
  std::optional<Word> example;
};

struct Row {
  std::string name;
  std::string mnemonic;
  uint32_t signature = kNone;  // kNone where the row has no descriptor.
  unsigned size = 0;           // As declared; 0 if unknown.
  uint32_t flags = 0;
  std::vector<RegisterId> implicit_uses;
  std::vector<RegisterId> implicit_defs;
  // The name of a list of implicit registers that is not empty, but that an excerpt does not show.
  std::string unseen_uses;
  std::string unseen_defs;
  Hints hints;
  Usage usage;
  std::vector<std::string> features;
  std::string pseudo;    // The pseudo that this row is a real form of.
  bool partial = false;  // The forms are known to mispredict the table's origin on some encodings.
  bool inherited = false;  // From the table's base, unchanged.
  bool shared = false;     // And that base is another target's.
  std::string erratum;     // Why this row replaces the generated one.
  std::vector<Form> forms;
  uint32_t line = 0;

  bool has(Flag flag) const { return ((flags >> static_cast<unsigned>(flag)) & 1) != 0; }
};

// A row of an assembler's matcher: one way to write an opcode.
struct Match {
  std::string opcode;
  std::string mnemonic;
  std::vector<std::string> predicates;  // All must hold: `HasNEON`.
  // A class's name, such as `QPR`, or a token after an apostrophe, such as `'.f16`.
  std::vector<std::string> operands;
  uint32_t line = 0;
  // Where each operand of the opcode comes from, as in `Convert__Reg1_0__Imm1_1`. May be empty.
  std::string conversion = {};
};

// What a TableGen record says beyond descriptors and forms, in its own words. See definition.h.
struct Definition {
  std::vector<std::string> places;  // `ARMInstrInfo.td:4366`; then the `defm`s that led there.
  std::map<std::string, std::string, std::less<>> fields;  // Those that are not empty or 0.
};

struct Table {
  std::string target;
  std::string origin;  // The oracle that the table was lifted from, if any.
  std::string origin_version;
  bool complete = false;  // It claims every instruction, so that any other encoding is invalid.
  bool shows_early_clobber = false;  // Or else its operands may have it unsaid.
  std::string processor;  // Of an oracle's description: what it took for one that it lacks.
  Units units;
  const Scheme* scheme = nullptr;  // Without one, a word is the bytes themselves.
  Registers registers;
  // The smallest registers that make up a larger one.
  std::unordered_map<RegisterId, std::vector<RegisterId>> parts;
  std::vector<RegisterClass> classes;
  std::vector<Signature> signatures;
  std::vector<Type> types;
  std::vector<NamedSet> sets;
  std::vector<Layout> layouts;
  std::vector<Row> rows;
  NameIndex row_index;
  std::vector<Match> matches;
  // Of rows, and of the operand types, classes, registers and predicates that they use.
  std::map<std::string, Definition, std::less<>> definitions;

  // False if the name is taken.
  bool add_row(Row row);
  std::vector<RowId> row_ids() const;
  const Layout& layout_of(const Form& form) const { return layouts[form.layout]; }
  const Form& form_of(const Instruction& instruction) const {
    return rows[instruction.row].forms[instruction.form];
  }
  Word ignored_bits(const Form& form) const;
  // The longest encoding, literal included.
  unsigned max_length() const;

  // The first `size` bytes of a word that the table describes, such as a generated one.
  Encoding pack(const Word& word, unsigned size) const;
  // The word for some bytes, unless they break the rules of the scheme.
  std::optional<Word> unpack(const Encoding& bytes) const;

  // Reads `word` by one layout, whatever the fixed bits say. Gives the length, or 0 if a field or a
  // guard excludes the word.
  unsigned read_operands(const Layout& layout, const Word& word, Operands& operands) const;
};

}  // namespace encfuzz
