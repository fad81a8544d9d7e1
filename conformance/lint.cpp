#include "conformance/lint.h"

#include "conformance/checks/descriptors.h"
#include "tables/constraints.h"
#include "tables/overlap.h"
#include "tables/pseudo.h"
#include "tables/table_writer.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

class Linter {
 public:
  Linter(const Table& table, std::span<const std::string> suffixes)
      : table_(table), suffixes_(suffixes) {}

  std::vector<Finding> run() {
    for (const Overlap& overlap : find_overlaps(table_)) check_overlap(overlap);
    for (const Layout& layout : table_.layouts)
      constraints_.push_back(constraints_of(table_, layout));
    for (const Row& row : table_.rows) {
      for (const Form& form : row.forms) check_form(row, form);
      if (row.signature != kNone) check_signature(row, table_.signatures[row.signature]);
      check_size(row);
      check_flags(row);
      if (const RowId pseudo = pseudo_of(table_, row, suffixes_); pseudo != kNoRow)
        for (const PseudoDifference& each : compare_with_pseudo(table_, row, table_.rows[pseudo]))
          report(Kind::descriptor, "the table " + each.shape, row, each.detail, {}, each.grade);
    }
    check_matches();
    std::vector<Finding> findings;
    findings.reserve(findings_.size());
    for (auto& [summary, finding] : findings_) findings.push_back(std::move(finding));
    sort_findings(findings);
    return findings;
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
    for (const Row* row : {&second, &first})
      report(Kind::decode, "two forms accept the same encoding, and neither is a fallback", *row,
             fmt::format("it overlaps {} on line {}; add a guard, or mark one as fallback",
                         first.name, first.line),
             overlap.witness);
  }

  void check_form(const Row& row, const Form& form) {
    std::vector<const Constraint*> all;
    for (const Constraint& constraint : constraints_[form.layout]) all.push_back(&constraint);
    if (!solve(all, form.mask, form.value))
      report(Kind::validity, "a form has no encoding at all", row,
             "its fixed bits, types and guards exclude each other");
  }

  void check_signature(const Row& row, const Signature& signature) {
    const size_t count = signature.operands.size();
    if (signature.defs > count)
      report(Kind::descriptor, "a row has more results than operands", row,
             fmt::format("{} results, {} operands", signature.defs, count));
    for (size_t i = 0; i < count; ++i)
      if (const uint32_t tied = signature.operands[i].tied_to; tied != kNone && tied >= i)
        report(Kind::descriptor, "an operand is not tied to an earlier one", row,
               fmt::format("operand {} is tied to {}, counting from 0", i, tied));
    std::set<uint32_t> tied;
    for (const OperandInfo& info : signature.operands)
      if (info.tied_to < signature.defs && !tied.insert(info.tied_to).second)
        report(Kind::descriptor, "two operands are tied to one result", row,
               fmt::format("operand {}, counting from 0", info.tied_to));
  }

  void check_size(const Row& row) {
    if (row.size == 0 || row.forms.empty() || std::ranges::any_of(row.forms, [&](const Form& form) {
          return table_.layout_of(form).size == row.size;
        }))
      return;
    // A lifted table only records what its origin says, which `check` judges by the target's rules.
    report(
        Kind::descriptor, "a row declares a size that none of its forms has", row,
        fmt::format("{} bytes, and its layout has {}", row.size,
                    table_.layout_of(row.forms[0]).size),
        {},
        table_.origin.empty() || table_.origin == "tablegen" ? Grade::medium : Grade::convention);
  }

  void check_flags(const Row& row) {
    const auto refuse = [&](bool holds, const char* what) {
      if (holds)
        report(Kind::descriptor, fmt::format("a row {}", what), row,
               "its flags contradict each other");
    };
    refuse(row.has(Flag::variadic_defs) && !row.has(Flag::variadic),
           "has variadic results but is not variadic");
    refuse(row.has(Flag::indirect_branch) && !row.has(Flag::branch) && !row.has(Flag::call) &&
               !row.has(Flag::ret),
           "is an indirect branch but no branch");
    refuse(row.has(Flag::pseudo) && !row.forms.empty(), "is a pseudo but has an encoding");
  }

  // An assembler's own code may tell such rows apart, so it is only a note.
  void check_matches() {
    std::map<std::string, const Match*> first;
    for (const Match& match : table_.matches) {
      Match syntax = match;
      syntax.opcode.clear();
      const Match& earlier = *first.try_emplace(format_match(syntax), &match).first->second;
      if (earlier.opcode != match.opcode)
        report(Kind::reassemble, "a matcher row has the syntax and the features of an earlier one",
               {.name = match.opcode, .line = match.line},
               fmt::format("{} on line {} comes first", earlier.opcode, earlier.line), {},
               Grade::second_encoding);
    }
  }

  void report(Kind kind, const std::string& summary, const Row& row, const std::string& detail,
              const Encoding& bytes = {}, Grade grade = Grade::medium) {
    const auto [entry, fresh] = findings_.try_emplace(summary + std::string(name_of(grade)));
    Finding& finding = entry->second;
    Reach& reach = finding.reaches["table"];
    if (fresh) {
      finding.id = finding_id(table_.target, kind, grade, summary);
      finding.grade = grade;
      finding.kind = kind;
      finding.stage = "lint";
      finding.summary = summary;
      reach.witness = {{0, bytes, {}},
                       row.name,
                       fmt::format("line {}: {}", row.line, detail),
                       {"table"},
                       "the table contradicts itself",
                       0,
                       ""};
    }
    ++finding.count;
    reach.opcodes.emplace(row.name, false);
  }

  const Table& table_;
  std::span<const std::string> suffixes_;
  std::vector<std::vector<Constraint>> constraints_;
  std::map<std::string, Finding> findings_;
};

}  // namespace

std::vector<Finding> lint(const Table& table, std::span<const std::string> opcode_suffixes) {
  return Linter(table, opcode_suffixes).run();
}

}  // namespace encfuzz
