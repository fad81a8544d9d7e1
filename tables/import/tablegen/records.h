// The records of `llvm-tblgen --dump-json`, with only the fields that a table needs.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"

namespace encfuzz::tablegen {

// From LLVM 22, a record of this class stands for the generic opcode in its field `Instruction`.
inline constexpr std::string_view kOverrideClass = "TargetSpecializedStandardPseudoInstruction";

// A field's value, under TableGen's name for one.
struct Init {
  enum class Kind : uint8_t { unset, number, string, def, variable, list, dag, expression };
  Kind kind = Kind::unset;
  int64_t number = 0;       // Also the index of a variable's bit.
  std::string text;         // Also a def's, a variable's or a dag's operator, or an expression.
  std::string label;        // Its `$name` as an argument of a dag.
  std::vector<Init> items;  // Of a list, or a dag's arguments.

  bool is_set() const { return kind == Kind::number && number != 0; }
  // A list of bits as a number. Those that are not known count as 0.
  uint64_t bits() const;
};

struct Record {
  std::string name;
  uint32_t line = 0;
  std::vector<std::string> superclasses;
  std::vector<std::string> places;
  std::map<std::string, Init, std::less<>> fields;

  bool is_a(std::string_view superclass) const;
  // Unset if the record lacks it, as those of an older LLVM may.
  const Init& operator[](std::string_view field) const;
};

// What instructions refer to: operands, registers and their classes, predicates and features,
// encodings by mode, and the operators of patterns.
struct Records {
  std::map<std::string, Record, std::less<>> by_name;
  std::set<std::string> overridden;  // Generic opcodes that the target has its own versions of.
  bool allows_renaming = false;

  // Null unless `def` names one of them.
  const Record* find(const Init& def) const;
};

// Fills `records`, and then visits the instructions and the patterns one by one, since a large
// target's would not fit in memory together. An instruction has `instruction_fields`. Errors begin
// with their line.
Result<> read_records(std::string_view json,
                      const std::vector<std::string_view>& instruction_fields, Records& records,
                      const std::function<Result<>(const Record&)>& visit);

}  // namespace encfuzz::tablegen
