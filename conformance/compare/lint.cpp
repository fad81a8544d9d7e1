#include "conformance/compare/lint.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "conformance/compare/definition_lint.h"
#include "conformance/compare/descriptors.h"
#include "tables/constraints.h"
#include "tables/definition.h"
#include "tables/format/table_writer.h"
#include "tables/io/text.h"
#include "tables/overlap.h"
#include "tables/pseudo.h"

namespace encfuzz {
namespace {

class Linter {
 public:
  Linter(const Table& table, std::span<const std::string> suffixes, const std::vector<bool>& chosen)
      : table_(table), suffixes_(suffixes), chosen_(chosen) {
    for (const Match& match : table.matches) first_matches_.try_emplace(match.opcode, &match);
  }

  std::vector<Difference> run() {
    for (const Overlap& overlap : find_overlaps(table_, chosen_)) check_overlap(overlap);
    for (const Layout& layout : table_.layouts)
      constraints_.push_back(constraints_of(table_, layout));
    for (RowId id = 0; id < table_.rows.size(); ++id) {
      const Row& row = table_.rows[id];
      if (const RowId pseudo = pseudo_of(table_, row, suffixes_);
          pseudo != kNoRow && (is_chosen(id) || is_chosen(pseudo)))
        for (Difference& each : compare_with_pseudo(table_, row, table_.rows[pseudo]))
          add(row, std::move(each));
      if (!is_chosen(id)) continue;
      for (const Form& form : row.forms) check_form(row, form);
      if (row.signature != kNone) check_signature(row, table_.signatures[row.signature]);
      if (table_.origin != kTableGenOrigin) check_size(row);
      check_flags(row);
    }
    for (Difference& each : lint_definitions(table_)) {
      const RowId id = each.row;
      if (is_chosen(id)) add(table_.rows[id], std::move(each));
    }
    check_matches();
    return std::move(found_);
  }

 private:
  bool is_chosen(RowId row) const { return chosen_.empty() || (row != kNoRow && chosen_[row]); }

  // As R600 has 0xffffffff for what it expands before encoding.
  bool is_placeholder(const Row& row, const Form& form) const {
    return table_.layout_of(form).fields.empty() &&
           (form.value == form.mask || (!form.value.any() && is_undeclared(row)));
  }

  // No decoder is known to have the row, so nothing says which rows it must differ from.
  bool is_undeclared(const Row& row) const {
    return table_.origin_version == kEmitter || is_never_decoded(table_, row);
  }

  // Whether two such rows are other instructions of the same processors, and no mere copies.
  bool are_rivals(const Row& first, const Row& second) const {
    const auto predicates = [&](const Row& row) {
      const auto match = first_matches_.find(row.name);
      return has_dump(table_) || match == first_matches_.end()
                 ? field_of(table_, row, "Predicates")
                 : fmt::to_string(fmt::join(match->second->predicates, ", "));
    };
    return is_undeclared(first) && is_undeclared(second) && !first.mnemonic.empty() &&
           !second.mnemonic.empty() && first.mnemonic != second.mnemonic &&
           (predicates(first).contains(predicates(second)) ||
            predicates(second).contains(predicates(first)));
  }

  // Nothing if the overlap is in order. TableGen's decoders are tried one at a time, and within
  // one it takes the row with more fixed bits.
  std::optional<Allowance> judge_overlap(const Row& first, const Form& a, const Row& second,
                                         const Form& b) const {
    if (table_.origin != kTableGenOrigin)
      return a.fallback == b.fallback ? std::optional(Allowance::none) : std::nullopt;
    const Layout& one = table_.layout_of(a);
    const Layout& other = table_.layout_of(b);
    if (decoder_of(one) != decoder_of(other) || one.size != other.size ||
        is_placeholder(first, a) || is_placeholder(second, b))
      return std::nullopt;
    if (is_undeclared(first) || is_undeclared(second))
      return a.mask == b.mask && are_rivals(first, second) ? std::optional(Allowance::hint)
                                                           : std::nullopt;
    if (a.mask == b.mask && a.fallback == b.fallback) return Allowance::none;
    if (chosen_.empty()) return std::nullopt;
    return (a.mask & b.mask) == a.mask || (a.mask & b.mask) == b.mask ? Allowance::alias
                                                                      : Allowance::hint;
  }

  void check_overlap(const Overlap& overlap) {
    const Row& first = table_.rows[overlap.first.row];
    const Row& second = table_.rows[overlap.second.row];
    const auto allowance = judge_overlap(first, first.forms[overlap.first.form], second,
                                         second.forms[overlap.second.form]);
    if (!allowance) return;
    for (const auto& [row, other] : {std::pair{&second, &first}, {&first, &second}})
      if (is_chosen(row - table_.rows.data()))
        add(*row, {.sort = Sort::overlap,
                   .place = {.type = table_.origin == kTableGenOrigin ? "record" : ""},
                   .expected = {.datum = Datum::of(source_of(*other)),
                                .opcode = label_of(table_, *other)},
                   .allowance = *allowance,
                   .input = {.bytes = overlap.bytes}});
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
      Match nameless = match;
      nameless.opcode.clear();
      const Match& earlier = *first.try_emplace(format_match(nameless), &match).first->second;
      if (earlier.opcode != match.opcode && is_chosen(table_.row_index.find(match.opcode)))
        add({.name = match.opcode, .line = match.line},
            {.sort = Sort::repeated_match,
             .expected = {.datum = Datum::of(fmt::format("line {}", earlier.line)),
                          .opcode = earlier.opcode}});
    }
  }

  void require(bool holds, const Row& row, const char* otherwise) {
    if (!holds) add(row, {.sort = Sort::unsound_row, .place = {.name = otherwise}});
  }

  std::string source_of(const Row& row) const {
    const std::vector<std::string>& places = definition_of(table_, row.name).places;
    return places.empty() ? fmt::format("line {}", row.line) : printable(places[0]);
  }

  void add(const Row& row, Difference difference) {
    difference.opcode = row.name;
    difference.row = table_.row_index.find(row.name);
    difference.source = source_of(row);
    difference.index = 0;
    found_.push_back(std::move(difference));
  }

  const Table& table_;
  std::span<const std::string> suffixes_;
  const std::vector<bool>& chosen_;
  std::map<std::string_view, const Match*> first_matches_;
  std::vector<std::vector<Constraint>> constraints_;
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> lint(const Table& table, std::span<const std::string> opcode_suffixes,
                             const std::vector<bool>& chosen) {
  return Linter(table, opcode_suffixes, chosen).run();
}

}  // namespace encfuzz
