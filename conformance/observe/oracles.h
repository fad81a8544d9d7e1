// The oracles of a run, each joined to the target's table and with a copy for every job.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "conformance/observe/target.h"
#include "oracle/identity.h"
#include "oracle/installation.h"
#include "oracle/qemu/machine.h"

namespace encfuzz {

// What is known of an oracle before any case. Threads share it.
struct OracleFacts : Identity {
  OracleFacts(Identity identity, Oracle& oracle, Table its_description, const Target& target);

  bool can(encfuzz_stage operation) const { return ((abilities >> operation) & 1) != 0; }
  bool can_vary_features() const { return (abilities & ENCFUZZ_CAN_VARY_FEATURES) != 0; }
  bool has_detail() const { return (abilities & ENCFUZZ_CAN_DETAIL) != 0; }
  bool can_follow() const { return (abilities & ENCFUZZ_CAN_FOLLOW) != 0; }
  bool can_lay_out() const { return (abilities & ENCFUZZ_CAN_LAY_OUT) != 0; }
  bool gives_text() const { return can(ENCFUZZ_DECODE) || (can(ENCFUZZ_PRINT) && has_opcodes()); }
  bool executes() const { return machine != nullptr; }
  bool is_program() const { return (abilities & kIsProgram) != 0; }
  bool has_opcodes() const {
    return is_program() ? (abilities & kGivesOperands) != 0 : !description.rows.empty();
  }
  const Row& row_of(const Item& item) const { return description.rows[item.opcode]; }

  // A decode's operands with the table's register numbers. A register that the table lacks is
  // kNone.
  Operands table_operands(const Item& item) const;
  // Whether those would be the same as `operands`.
  bool has_operands(const Item& item, const Operands& operands) const;
  // The reverse; nothing if the oracle lacks one of the registers.
  std::optional<Operands> own_operands(Operands operands) const;

  // The widest of the lacked features that the row needs, or nothing.
  std::string_view lacked_feature_of(RowId row) const {
    return row < lacked_by_row.size() ? lacked_by_row[row] : std::string_view();
  }

  // Whether the class has the register, or the one of which it is a generation's copy.
  bool in_class(uint32_t register_class, RegisterId id) const {
    return class_members_[register_class][id];
  }

  uint32_t abilities;
  bool is_origin;                          // The table was lifted from this series.
  bool is_older;                           // Or from a later one of its product.
  std::shared_ptr<const Machine> machine;  // Of an emulator.
  Table description;
  std::vector<RowId> row_of_opcode;
  std::vector<uint32_t> opcode_of_row;
  std::vector<RegisterId> table_register;  // By the oracle's number.
  std::vector<RegisterId> own_register;    // By the table's.
  // Of a user's tool: the features of which it refuses nearly every row, though it once had them.
  std::vector<std::string> lacked_features;
  std::vector<std::string> lacked_by_row;  // Only those that it never had. It may be empty.

 private:
  std::vector<std::vector<bool>> class_members_;
};

// Beside llvm, where the profile has options for them.
inline constexpr std::array kDefaultOracles = {kCapstone, kZydis, kPtxas, kQemu};

// One job's copy of an oracle for each of the profile's syntaxes, or null. Some printers keep their
// syntax in a global variable, so each has a process of its own.
using SyntaxCopies = std::vector<std::unique_ptr<Oracle>>;

struct OracleChoice {
  // If empty, the defaults.
  std::vector<std::string> names;
  size_t jobs = 1;
  bool in_process = false;
  bool may_lack_target = false;  // A named oracle that does is left out, if another has it.
  bool any_processor = false;    // The table is the user's, and may be of an older LLVM.
  bool syntaxes = false;
  bool emulator = true;  // Whether it is among the defaults.
};

// An oracle that was to take part, and does not.
struct Absence {
  std::string name;
  std::string refusal;  // Its own words; empty if it is not installed.
};

// Oracles that are open, but not yet joined to a table, which may meanwhile be read.
struct OpenOracles {
  struct One {
    std::string name;  // As the user gave it; empty for a default.
    PluginConfig config;
    Table description;
    std::vector<std::unique_ptr<Oracle>> copies;  // By job.
    std::vector<SyntaxCopies> in_syntaxes = {};   // Likewise.
    std::vector<Absence> lacked_syntaxes = {};
  };

  static Result<OpenOracles> open(const Installation& installation, const Profile& profile,
                                  const OracleChoice& choice);

  std::vector<One> all;
  std::vector<Absence> absences;
};

struct Oracles {
  static Oracles of(OpenOracles opened, const Target& target);
  static Result<Oracles> open(const Installation& installation, const Target& target,
                              const OracleChoice& choice);

  size_t size() const { return facts.size(); }
  const OracleFacts& operator[](size_t oracle) const { return facts[oracle]; }

  // The one that the user gave this name for, or kNone.
  size_t named(const std::string& name) const {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? kNone : found - names.begin();
  }

  // The one whose texts the assemblers get, and which reads the bytes of those that cannot; or
  // kNone.
  size_t printer() const {
    const auto found = std::ranges::find_if(facts, &OracleFacts::gives_text);
    return reference != kNone || found == facts.end() ? reference : found - facts.begin();
  }

  // Two builds of one series cannot share a process, which would load one library for both.
  bool repeats_series() const;

  // The first failure of any oracle, after which a run's results are void.
  Result<> health() const;
  uint64_t crashes() const;  // Of all oracles, so far.
  Result<> take_digests();

  std::vector<OracleFacts> facts;
  std::vector<PluginConfig> configs;
  // The first plugin that decodes to opcodes, or kNone. The others' text is compared with its own.
  size_t reference = kNone;
  std::vector<std::vector<std::unique_ptr<Oracle>>> copies;  // By job, then by oracle.
  std::vector<std::vector<SyntaxCopies>> in_syntaxes;        // Likewise.
  std::vector<std::string> names;  // As the user gave them; none for the defaults.
  std::vector<Absence> absences;
};

}  // namespace encfuzz
