// A change in what two builds of an oracle answer about one input, as values.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "conformance/observe/case.h"

namespace encfuzz {

// What the new build does otherwise.
enum class Turn : uint8_t {
  dies,
  survives,
  falls_silent,
  answers,
  refuses,
  accepts,
  status,  // Between valid, a soft failure and marked invalid.
  length,
  opcode,
  operand,
  // Its text has...
  mnemonic,
  number,
  reg,     // another register of the same bank,
  name,    // another word or mark,
  order,   // the same tokens in another order,
  tokens,  // more or fewer,
  format,  // or other spacing, case or base.
  // Effects.
  read,
  write,
  flow,
  memory,
  // The rest.
  detail,
  encoding,
  assembly,
  message,
  feature,
  descriptor,
  hint,       // A part of the descriptor that only guides code generation.
  execution,  // What an emulator does.
  opcode_added,
  opcode_removed,
};

struct TurnFacts {
  std::string_view name;
  std::string_view aspect;
};

inline constexpr std::array<TurnFacts, 31> kTurns = {{
    {"dies", "crash"},
    {"survives", "crash"},
    {"falls-silent", "answer"},
    {"answers", "answer"},
    {"refuses", "validity"},
    {"accepts", "validity"},
    {"status", "validity"},
    {"length", "length"},
    {"opcode", "mnemonic"},
    {"operand", "operand"},
    {"mnemonic", "mnemonic"},
    {"number", "operand"},
    {"register", "operand"},
    {"name", "operand"},
    {"order", "operand"},
    {"tokens", "text"},
    {"format", "text"},
    {"read", "read"},
    {"write", "write"},
    {"flow", "flow"},
    {"memory", "memory"},
    {"detail", "detail"},
    {"encoding", "encoding"},
    {"assembly", "assembly"},
    {"message", "assembly"},
    {"feature", "feature"},
    {"descriptor", "descriptor"},
    {"hint", "descriptor"},
    {"execution", "execution"},
    {"opcode-added", "opcode"},
    {"opcode-removed", "opcode"},
}};

static_assert(kTurns.size() == static_cast<size_t>(Turn::opcode_removed) + 1);

constexpr const TurnFacts& facts_of(Turn turn) { return kTurns[static_cast<size_t>(turn)]; }
constexpr bool is_of_text(Turn turn) { return turn >= Turn::mnemonic && turn <= Turn::format; }
constexpr bool is_of_effects(Turn turn) { return turn >= Turn::read && turn <= Turn::memory; }

struct Change {
  Turn turn = Turn::format;
  std::string place;     // What else is the same in every case of one cause.
  uint8_t position = 0;  // Tells it from its like in the same instruction.
  // The piece that changed, either of which may be empty; and the whole answers.
  std::string from;
  std::string to;
  std::string before;
  std::string after;
  std::string instruction;  // As either build prints it, if one does.
  uint16_t offset = 0;      // Of the piece in `before`.
  bool alone = true;        // It is the only change in the text.
  // What the oracle then encodes or assembles changed too, which may or may not follow from it.
  bool trails = false;

  Case source;
  uint8_t length = 0;  // How many of its bytes either build read; 0 for all.
  std::string opcode;
};

}  // namespace encfuzz
