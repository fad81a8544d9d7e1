// A target's profile: what its data folder says besides the table.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

// Keys are `oracle.option`, such as `llvm.triple` or `llvm-14.features`.
using OracleOptions = std::map<std::string, std::string>;

struct Profile {
  // A name for some rows that need no feature by the table: those that match either list.
  struct Extension {
    std::string name;
    std::vector<std::string> opcodes;
    std::vector<std::string> encodings;  // As in a rule, for the row's plain encoding.
  };

  // Limits the work on rows that an oracle is slow to assemble.
  struct Budget {
    std::vector<std::string> opcodes;
    int64_t samples = 0;
    int64_t assembled = 0;
  };

  // Another way to print the same instructions.
  struct Syntax {
    std::string name;
    OracleOptions options;  // In place of the usual ones. An oracle without any lacks the syntax.
  };

  // How an operand that counts from the instruction's address gives a target.
  struct Relative {
    std::vector<std::string> opcodes;    // If empty, every row with a pcrel operand.
    std::vector<std::string> encodings;  // As in a rule. If empty, all of those rows' encodings.
    int64_t scale = 1;
    int64_t offset = 0;        // It counts from the address plus this,
    bool from_end = false;     // and plus the instruction's length,
    int64_t align = 1;         // rounded down to a multiple of this.
    int64_t target_bits = 0;   // It is cut to so many, if not to those of an address.
    int64_t known_bits = 64;   // Processors differ in the target's other bits.
    int64_t signed_bits = 64;  // The operand has a sign in the highest of so many.
    bool in_address = false;   // Its number is the last in the text, as in `[pc, #8]`.
  };

  // Two operands that the architecture does not let share a register.
  struct Apart {
    std::vector<std::string> opcodes;
    std::vector<std::string> except_opcodes;
    std::vector<int64_t> operands;  // From 1, or from -1 for the last.
    int64_t registers = 1;          // The first of them stands for so many in a row.
    int64_t modulo = 0;             // Or their numbers may not differ by a multiple of this.
    bool onwards = false;           // The second stands for all after it too.
    std::string reason;
  };

  // Mnemonics that the architecture's manual gives one instruction.
  struct Synonyms {
    std::vector<std::string> opcodes;    // If empty, any.
    std::vector<std::string> mnemonics;  // The one that printers use comes first.
  };

  // What the kind `assemble` needs to know.
  struct Assembly {
    std::string comment = "//";
    int64_t lines = 48;            // Of each sort of edit, for each row.
    std::vector<Relative> labels;  // These come before `relatives`, where an operand is a label.
    std::vector<Apart> aparts;
    std::vector<Synonyms> synonyms;
    // Words that stand before a mnemonic, and the bytes that each puts before the instruction's.
    std::map<std::string, Encoding, std::less<>> prefixes;
  };

  // Opcodes whose names differ only in some parts are forms of one instruction.
  struct Siblings {
    std::string name;                  // Of what tells them apart, in the plural.
    std::vector<std::string> opcodes;  // If empty, any.
    std::vector<std::string> except_opcodes;
    std::vector<std::string> differ_in;
    std::vector<std::string> agree_on;  // Of memory, registers, ties and flow; all if empty.
    std::vector<std::string> except_registers;
  };

  std::string name;
  std::string description;
  std::string family;      // Targets of one family share their oracles' code, and so their faults.
  std::string generation;  // Of an AMD GPU, as Mesa counts them: `gfx7` to `gfx12`, or `evergreen`.
  std::string table_base;  // The target whose table this one's is stored as changes to.
  std::filesystem::path folder;
  std::filesystem::path compiled;  // A folder for compiled tables, if they are to be kept.
  Units units;
  const Scheme* scheme = nullptr;
  int64_t max_length = 4;
  int64_t word_size = 0;         // The bytes of the assembler's `.word`, if it is known.
  int64_t samples = 256;         // Random cases for each row in a default run.
  int64_t assembled = 1 << 20;   // How many of a row's cases go through an assembler.
  int64_t variations = 1 << 20;  // How many of a form's unseeded variations a run has.
  int64_t fixed_samples = 16;    // Random cases of each row that are the same for every seed.
  int64_t executed = 2;          // How many of those an emulator runs, beside the plain encodings.
  std::vector<Budget> budgets;
  std::vector<Extension> extensions;
  // Instructions that change how the next one reads, such as Thumb's `it`.
  std::vector<std::string> block_opcodes;
  std::vector<Encoding> blocks;
  // The bits to flip in an instruction's last unit, so that another follows it in one packet.
  int64_t packet_joint = 0;
  // Rows that came with this edition of the checks: those that need such a feature.
  int64_t edition = 1;
  std::vector<std::string> edition_features;
  // Endings that mark a processor generation's copy of a register, or a pseudo's real opcode.
  std::vector<std::string> register_suffixes;
  std::vector<std::string> opcode_suffixes;
  // The targets that are generations of one architecture, each with the endings of its opcodes.
  std::map<std::string, std::string, std::less<>> generations;
  std::vector<Siblings> siblings;
  OracleOptions oracle_options;
  std::string syntax = "default";  // The name of the one that those options give.
  std::vector<Syntax> syntaxes;
  int64_t address_bits = 64;
  std::vector<Relative> relatives;  // The first that fits a row applies.
  Assembly assembly;
  std::vector<std::string> flag_names;  // By bit of the flags register; empty to leave one out.

  // Globs of the features that choose a mode or a processor generation, and are never varied.
  std::vector<std::string> fixed_features;
  // For matcher rows: what each predicate asks for, such as `neon`, `!thumb-mode`, `v8,aes` or
  // `sve|sme`; and the text of an operand class that has no registers.
  std::map<std::string, std::string, std::less<>> predicates;
  std::map<std::string, std::string, std::less<>> operand_examples;

  // For lifting from an encoder, which does not know what a processor has. All are globs.
  struct Selection {
    std::vector<std::string> opcodes;
    std::vector<std::string> absent_if_refused;  // Of the assembler's message.
    std::vector<std::string> absent_registers;
  };
  Selection selection;

  // Which ELF files have the target's code, and where.
  struct Elf {
    std::vector<int64_t> machines;  // Values of e_machine; any if there are none.
    int64_t bits = 0;               // The class, where it tells two targets apart.
    std::string code_symbol;        // The mapping symbol, where the machine has several.
  };
  Elf elf;

  // Globs of the rows whose numbers together choose a name, so that every combination is a case.
  std::vector<std::string> named_numbers;

  const std::string& back_end() const { return family.empty() ? name : family; }
  // The target that this is a feature set of, or an empty name.
  std::string parent() const { return name.contains('+') ? name.substr(0, name.find('+')) : ""; }
  // After LLVM's own, so that they win.
  void add_features(const std::string& features);
  bool configures(std::string_view oracle) const;
  // One of `oracle_options`, or an empty one.
  const std::string& option(const std::string& key) const;
  // Its place among `syntaxes`, or kNone.
  size_t find_syntax(std::string_view wanted) const;
  // The same with the options of that syntax, if it is among them.
  Profile in_syntax(std::string_view wanted) const;
};

// The names of the targets under `data`, sorted.
std::vector<std::string> list_targets(const std::filesystem::path& data);
// Those of them that are feature sets of this one, such as `riscv64+thead`.
std::vector<std::string> list_feature_sets(const std::filesystem::path& data,
                                           const std::string& target);
// The other names that a target's own profile gives it. Those of a profile that it includes do not
// count.
std::vector<std::string> list_aliases(const std::filesystem::path& data, const std::string& target);
// The target with this name or alias, in any letter case.
std::optional<std::string> find_target(const std::filesystem::path& data, std::string_view name);
// `target` is as for find_target.
Result<Profile> read_profile(const std::filesystem::path& data, std::string_view target);
// The target's table with its errata applied.
Result<Table> read_target_table(const Profile& profile);

}  // namespace encfuzz
