#include "conformance/compare/lint.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include "conformance/compare/descriptors.h"
#include "tables/constraints.h"
#include "tables/format/table_writer.h"
#include "tables/io/text.h"
#include "tables/overlap.h"
#include "tables/pseudo.h"

namespace encfuzz {
namespace {

class Linter {
 public:
  Linter(const Table& table, std::span<const std::string> suffixes)
      : table_(table), suffixes_(suffixes) {}

  std::vector<Difference> run() {
    for (const Overlap& overlap : find_overlaps(table_)) check_overlap(overlap);
    for (const Layout& layout : table_.layouts)
      constraints_.push_back(constraints_of(table_, layout));
    for (const Row& row : table_.rows) {
      for (const Form& form : row.forms) check_form(row, form);
      if (row.signature != kNone) check_signature(row, table_.signatures[row.signature]);
      check_size(row);
      check_flags(row);
      if (const RowId pseudo = pseudo_of(table_, row, suffixes_); pseudo != kNoRow)
        for (Difference& each : compare_with_pseudo(table_, row, table_.rows[pseudo]))
          add(row, std::move(each));
    }
    check_matches();
    return std::move(found_);
  }

 private:
  void check_overlap(const Overlap& overlap) {
    const Row& first = table_.rows[overlap.first.row];
    const Row& second = table_.rows[overlap.second.row];
    if (first.forms[overlap.first.form].fallback != second.forms[overlap.second.form].fallback)
      return;
    // TableGen's decoders are tried one at a time, and a layout's name begins with its own.
    // Within one, it takes the row with more fixed bits.
    const auto decoder_of = [&](const Row& row, const FormId& id) {
      return cut(table_.layout_of(row.forms[id.form]).name, ".").first;
    };
    if (table_.origin == "tablegen" &&
        (decoder_of(first, overlap.first) != decoder_of(second, overlap.second) ||
         first.forms[overlap.first.form].mask != second.forms[overlap.second.form].mask))
      return;
    for (const auto& [row, other] : {std::pair{&second, &first}, {&first, &second}})
      add(*row, {.sort = Sort::overlap,
                 .expected = {.datum = Datum::of(other->line), .opcode = other->name},
                 .input = {.bytes = overlap.witness}});
  }

  void check_form(const Row& row, const Form& form) {
    std::vector<const Constraint*> all;
    for (const Constraint& constraint : constraints_[form.layout]) all.push_back(&constraint);
    if (!solve(all, form.mask, form.value)) add(row, {.sort = Sort::empty_form});
  }

  void check_signature(const Row& row, const Signature& signature) {
    const size_t count = signature.operands.size();
    require(signature.defs <= count, row, "has more results than operands");
    std::set<uint32_t> tied;
    for (size_t i = 0; i < count; ++i) {
      const uint32_t to = signature.operands[i].tied_to;
      require(to == kNone || to < i, row, "has an operand that is not tied to an earlier one");
      require(to >= signature.defs || tied.insert(to).second, row,
              "has two operands that are tied to one result");
    }
  }

  void check_size(const Row& row) {
    if (row.size == 0 || row.forms.empty() || std::ranges::any_of(row.forms, [&](const Form& form) {
          return table_.layout_of(form).size == row.size;
        }))
      return;
    add(row, {.sort = Sort::declared_size,
              .expected = {.datum = Datum::of(row.size)},
              .actual = {.datum = Datum::of(table_.layout_of(row.forms[0]).size)}});
  }

  void check_flags(const Row& row) {
    require(!row.has(Flag::variadic_defs) || row.has(Flag::variadic), row,
            "has variadic results but is not variadic");
    require(!row.has(Flag::indirect_branch) || row.has(Flag::branch) || row.has(Flag::call) ||
                row.has(Flag::ret),
            row, "is an indirect branch but no branch");
    require(!row.has(Flag::pseudo) || row.forms.empty(), row, "is a pseudo but has an encoding");
  }

  // An assembler's own code may tell such rows apart, so it is only a note.
  void check_matches() {
    std::map<std::string, const Match*> first;
    for (const Match& match : table_.matches) {
      Match syntax = match;
      syntax.opcode.clear();
      const Match& earlier = *first.try_emplace(format_match(syntax), &match).first->second;
      if (earlier.opcode != match.opcode)
        add({.name = match.opcode, .line = match.line},
            {.sort = Sort::repeated_match,
             .expected = {.datum = Datum::of(earlier.line), .opcode = earlier.opcode}});
    }
  }

  void require(bool holds, const Row& row, const char* otherwise) {
    if (!holds) add(row, {.sort = Sort::unsound_row, .place = {.name = otherwise}});
  }

  void add(const Row& row, Difference difference) {
    difference.opcode = row.name;
    difference.row = table_.row_index.find(row.name);
    difference.source = fmt::format("line {}", row.line);
    difference.index = 0;
    found_.push_back(std::move(difference));
  }

  const Table& table_;
  std::span<const std::string> suffixes_;
  std::vector<std::vector<Constraint>> constraints_;
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> lint(const Table& table, std::span<const std::string> opcode_suffixes) {
  return Linter(table, opcode_suffixes).run();
}

}  // namespace encfuzz
