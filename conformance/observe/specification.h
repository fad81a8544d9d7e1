// A source that owes nothing to the oracles, ready to be set against them. Threads share it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "conformance/observe/target.h"
#include "tables/io/text.h"

namespace encfuzz {

// A table that a person wrote from the architecture's manual has this origin.
inline constexpr std::string_view kManualOrigin = "manual";

// Whether tables of this origin are specifications.
bool is_specification_origin(std::string_view origin);
bool is_specification(const Table& table);

// A target's specifications.toml.
struct SpecificationSettings {
  std::vector<std::filesystem::path> witnesses;  // Those that every run has.
  Globs endings;                                 // What a printer may add to a mnemonic.
  std::multimap<std::string, std::string> aliases;
  // Names of fields in the order of the text, as in `rd rs1 rs2`, or for some rows `sb sh: rs2
  // rs1`.
  std::vector<std::string> field_orders;
  int64_t part_bits = 0;  // Of each smallest part of a register, if all are alike.
};
Result<SpecificationSettings> read_specification_settings(const Profile& profile);

class Specification {
 public:
  // `own` must outlive it.
  static Result<std::shared_ptr<const Specification>> open(const std::filesystem::path& path,
                                                           Table table, const Target& own,
                                                           const SpecificationSettings& settings);

  Specification(std::string its_name, Table its_table, const Target& own,
                const SpecificationSettings& settings);
  Specification(const Specification&) = delete;
  Specification& operator=(const Specification&) = delete;
  ~Specification() = default;

  // The length that the row gives the word, or 0 if it does not have it.
  unsigned length_in(RowId row, const Word& word) const;
  // Every row that has the word, or would with the right should-be bits.
  std::vector<RowId> rows_with(const Word& word) const;

  // The row's own mnemonic, or an empty one.
  std::string_view mnemonic_of(RowId row) const;
  // That, and its aliases.
  std::span<const std::string> mnemonics_of(RowId row) const { return mnemonics_[row]; }
  enum class Naming : uint8_t { other, alias, own };
  // A row without a mnemonic takes any for its own.
  Naming naming(RowId row, const std::string& mnemonic) const;
  // Whether the mnemonic is some row's own, here or in the target's table.
  bool is_instruction(std::string_view mnemonic) const;
  // Lists of the names of fields, in the order in which the row's text has them.
  std::vector<std::string_view> field_orders(RowId row) const;
  // Whether an oracle may rightly give `other` for all of the row's encodings.
  bool may_read_as(RowId row, RowId other) const;
  // A feature of this row of the target's table that a complete source lacks, if any.
  std::string_view foreign_feature(const Row& own_row) const;

  // Whether a row of the target's table has this one's plain encoding and mnemonic.
  bool is_described(RowId row) const { return described_[row]; }

  std::string name;  // Of its file.
  Table table;
  Decoder decoder;
  Generator generator;
  // Its rows rule out every reserved encoding, and its fields give the operands' values.
  bool exact;
  bool complete = false;  // It claims every instruction, and is no mere excerpt.
  unsigned max_length;    // Of it and the target.
  bool names_opcodes;     // Its rows have the names of the target's.
  // By row, if so: the target's table lacks it. Such a row yields to all others.
  std::vector<bool> unlisted;
  unsigned part_bits;
  // By row of the target's table: the one that has its plain encoding here, or kNoRow.
  std::vector<RowId> row_at;

 private:
  void join(const Target& own);
  void measure_against(const Target& own);
  Naming naming(RowId row, const std::string& mnemonic, unsigned endings_left) const;

  std::vector<bool> described_;
  FormIndex forms_;
  Globs endings_;
  std::vector<std::string> field_orders_;
  std::vector<std::vector<std::string>> mnemonics_;  // By row, its own first.
  std::set<std::string, std::less<>> listed_mnemonics_;
  std::set<std::string, std::less<>> target_mnemonics_;
  std::set<std::string, std::less<>> shared_features_;
};

}  // namespace encfuzz
