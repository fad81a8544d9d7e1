#include "conformance/lint.h"

#include "tables/constraints.h"
#include "tables/overlap.h"

namespace encfuzz {
namespace {

class Linter {
 public:
  explicit Linter(const Table& table) : table_(table) {}

  std::vector<Finding> run() {
    for (const Overlap& overlap : find_overlaps(table_)) check_overlap(overlap);
    for (const Layout& layout : table_.layouts)
      constraints_.push_back(constraints_of(table_, layout));
    for (const Row& row : table_.rows) {
      for (const Form& form : row.forms) check_form(row, form);
      if (row.signature != kNone) check_signature(row, table_.signatures[row.signature]);
    }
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
  }

  void report(Kind kind, const std::string& summary, const Row& row, const std::string& detail,
              const Encoding& bytes = {}) {
    const auto [entry, fresh] = findings_.try_emplace(summary);
    Finding& finding = entry->second;
    Reach& reach = finding.reaches["table"];
    if (fresh) {
      finding.id = finding_id(table_.target, kind, Grade::medium, summary);
      finding.kind = kind;
      finding.stage = "lint";
      finding.summary = summary;
      reach.witness = {{0, bytes, {}},
                       row.name,
                       fmt::format("line {}: {}", row.line, detail),
                       {"table"},
                       "the table contradicts itself"};
    }
    ++finding.count;
    reach.opcodes.emplace(row.name, false);
  }

  const Table& table_;
  std::vector<std::vector<Constraint>> constraints_;
  std::map<std::string, Finding> findings_;
};

}  // namespace

std::vector<Finding> lint(const Table& table) { return Linter(table).run(); }

}  // namespace encfuzz
