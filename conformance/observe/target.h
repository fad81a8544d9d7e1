// All that is known about a target, loaded and ready for checking. Threads share it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>

#include "conformance/observe/case.h"
#include "conformance/observe/generations.h"
#include "oracle/identity.h"
#include "oracle/installation.h"
#include "tables/decoder.h"
#include "tables/encoder.h"
#include "tables/form_index.h"
#include "tables/generator.h"
#include "tables/profile.h"

namespace encfuzz {

// By major version.
bool is_earlier_release(std::string_view version, std::string_view other);

// In either letter case.
bool names_feature(std::span<const std::string> globs, const std::string& feature);

// What a run changes in a target.
struct TargetChoice {
  std::filesystem::path table = {};       // In place of its own.
  std::vector<std::string> without = {};  // The rows that need such a feature are left out.
  std::string features = {};              // For LLVM, besides the profile's.
  std::string additions = {};             // The text of a table whose base is its own.
};

struct Target {
  static Result<std::unique_ptr<const Target>> load(const Installation& installation,
                                                    std::string_view name,
                                                    const TargetChoice& choice = {});

  Target(Profile its_profile, Table its_table);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target() = default;

  // Bytes from a user or a fuzzer. If they hold more than an instruction that opens a block, the
  // input is the one after it.
  Input input_of(const Encoding& bytes) const;
  // Made when it is first needed.
  const FormIndex& forms() const;
  // Of the forms whose fixed bits the bytes have, the one with the most, though its fields may
  // exclude them. `hint` breaks a tie.
  std::pair<RowId, const Form*> nearest_form(const Word& bytes, RowId hint) const;
  // The bytes with the fixed bits of this form in place of their own.
  Encoding transplant(const Encoding& bytes, const Form& form) const;
  // Whether two encodings of the form differ in ignored bits at most.
  bool alike(const Form& form, const Encoding& a, const Encoding& b) const;

  // By this row if it has the bytes, though another may hide it from the decoder.
  Instruction decode_as(RowId row, const Encoding& bytes) const;

  // Whether the bytes are exactly an encoding of this instruction.
  bool holds(const Instruction& instruction, const Encoding& bytes) const;

  // The oracle that the table was lifted from, as far as the table says.
  Identity origin() const { return {"table", table.origin, table.origin_version, ""}; }

  // The real opcodes of an oracle's description that the table neither has nor omits.
  std::vector<std::string> unknown_opcodes(const Table& description) const;

  // Whether the table says that it has no row for this opcode of its origin's.
  bool omits(const std::string& opcode) const;

  // For each row of a table of this target's whole back end, whether it is one that `omits`. Empty
  // for an excerpt, whose rows someone chose.
  std::vector<bool> foreign_rows(const Table& whole) const;

  // Whether the bytes are one whole instruction that is not meant to change the next.
  bool may_precede(const Encoding& bytes) const;
  // The row of which the bytes are the beginning and no more, or kNoRow.
  RowId row_cut_to(const Encoding& bytes) const;
  // The row's features, and the profile's extensions that it is of.
  const std::vector<std::string>& extensions_of(RowId row) const;
  // Of a feature set: whether it leaves the row to its parent.
  bool is_parents(RowId row) const { return is_feature_set && table.rows[row].shared; }
  // Whether the row was lifted for this run.
  bool is_added(RowId row) const {
    return has_additions && row != kNoRow && !table.rows[row].inherited;
  }
  // The first edition of the checks that had the row.
  uint8_t edition_of(RowId row) const;
  bool is_foreign(RowId row) const { return !foreign.empty() && foreign[row]; }
  bool is_left_out(RowId row) const { return row < left_out.size() && left_out[row]; }
  // Of a row that has forms.
  Encoding plain_encoding(RowId row) const {
    return table.pack(generator.plain(row, table.rows[row].forms[0]), max_length);
  }

  Profile profile;
  Table table;
  Decoder decoder;
  Encoder encoder;
  Generator generator;
  Generations generations;
  // For baselines: `table`, and after it the file's name if it is not the target's own.
  std::string table_name = "table";
  bool is_own = true;  // The table is not one that the user gave.
  bool is_feature_set = false;
  bool has_additions = false;
  bool lists_omissions = false;  // Then it claims every other opcode.
  std::set<std::string, std::less<>> omitted_opcodes;
  std::vector<std::string> omitted_globs;
  unsigned max_length;                              // Of profile and table.
  std::vector<bool> opens_block;                    // By row.
  std::vector<const Profile::Relative*> relatives;  // Likewise; null for most.
  std::vector<const Profile::Relative*> labelled;   // The same, for an operand that is a label.
  bool has_encodings;

  // By row, of a user's table of a whole back end: the target does not have it. Else empty.
  std::vector<bool> foreign;
  std::vector<bool> left_out;  // By row: at the user's word, or for a parent. It may be empty.

  // For a table with matcher rows, in which each of their opcodes has a row.
  std::vector<std::vector<const Match*>> matches_of_row;
  // For those, and for a table without encodings: a plain one of each row of the target's own.
  std::map<std::string, Encoding> own_encodings;
  std::set<std::string, std::less<>> own_features;  // All that those rows name.

 private:
  mutable std::once_flag indexed_;
  mutable std::unique_ptr<FormIndex> forms_;
  mutable std::once_flag has_extensions_;
  mutable std::vector<std::vector<std::string>> extensions_;  // By row.
};

}  // namespace encfuzz
