#include "conformance/run/lint_run.h"

#include "conformance/compare/definition_lint.h"
#include "conformance/compare/lint.h"
#include "tables/definition.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

struct Kinship {
  size_t shared_rows = 0;
  Identity origin;
};

// Only names and the origin are wanted, which takes a small part of reading the table.
Kinship kinship_of(const Table& table, const Profile& profile) {
  Kinship kinship;
  const std::string text = read_file(profile.folder / "table.tbl").value_or("");
  for (const std::string_view line : split(text, "\n")) {
    const auto [keyword, rest] = cut(line, " ");
    const auto [name, more] = cut(rest, " ");
    if (keyword == "row" && table.row_index.find(name) != kNoRow) ++kinship.shared_rows;
    if (keyword == "origin") kinship.origin = {"table", std::string(name), std::string(more), ""};
  }
  return kinship;
}

using Lint = std::function<std::vector<Difference>(std::span<const std::string> suffixes)>;

Result<Report> triage_lint(const Installation& installation, const Table& table,
                           const std::string& target, const Lint& find) {
  // A suffix counts only where a pseudo has the rest, so those of all targets may be tried.
  std::set<std::string> suffixes;
  Profile profile{.name = table.target};
  // Back ends share a few names, such as ADD.
  Kinship closest{table.rows.size() / 8, {"table", table.origin, table.origin_version, ""}};
  if (!target.empty()) ENCFUZZ_CHECK(installation.profile(target));
  const std::string wanted =
      target.empty() && installation.profile(table.target) ? table.target : target;
  for (const std::string& name : list_targets(installation.data)) {
    ENCFUZZ_TRY(each, installation.profile(name));
    suffixes.insert(each.opcode_suffixes.begin(), each.opcode_suffixes.end());
    if (!wanted.empty() && name != find_target(installation.data, wanted)) continue;
    if (Kinship kinship = kinship_of(table, each);
        !wanted.empty() || kinship.shared_rows > closest.shared_rows) {
      closest = std::move(kinship);
      profile = std::move(each);
    }
  }
  ENCFUZZ_TRY(rules, profile.folder.empty() ? Rules{} : read_rules(profile));

  Report report;
  report.target = profile.name;
  report.participants.oracles = {closest.origin};
  Triage triage(profile, table, rules, report.participants);
  for (const Difference& difference : find(std::vector(suffixes.begin(), suffixes.end()))) {
    Judgement judgement = triage.grade(difference);
    judgement.suspicion = {Blame::table, Evidence::contradiction};
    triage.give_cause(difference, judgement);
    report.add_difference(difference, judgement, {rules, report.participants}, {.seeded = false});
  }
  report.sort();
  return report;
}

// What stays the same of a row's fault while other rows change.
std::string essence_of(const Difference& difference, RowId row) {
  return fmt::format("{} {} {} {}", row, difference.facts().name, difference.place.name,
                     difference.sort == Sort::unsound_row ? "" : difference.expected.opcode);
}

std::string oddity_of(const Difference& difference) {
  return fmt::format("{} {} {}", difference.place.name, difference.message,
                     difference.actual.datum.text);
}

}  // namespace

Result<Report> run_lint(const Installation& installation, const Table& table,
                        const std::string& target) {
  return triage_lint(installation, table, target, [&](std::span<const std::string> suffixes) {
    std::vector<Difference> found = lint(table, suffixes);
    for (Difference& difference : found)
      if (difference.row != kNoRow) difference.opcode = label_of(table, table.rows[difference.row]);
    return found;
  });
}

Result<Report> lint_patch(const Installation& installation, const Table& before, const Table& after,
                          const TableDiff& diff, const std::string& target) {
  std::vector<bool> touched(after.rows.size());
  const auto touch = [&](const RecordLabel& subject) {
    const RowId row = after.row_index.find(subject.name());
    if (row != kNoRow) touched[row] = true;
  };
  std::ranges::for_each(diff.added, touch);
  std::ranges::for_each(diff.changes, touch, &TableChange::subject);
  if (std::ranges::count(touched, true) == 0) return Report{};
  std::vector<bool> were;
  were.reserve(diff.pairs.size());
  for (const RowId row : diff.pairs) were.push_back(row != kNoRow && touched[row]);

  return triage_lint(installation, after, target, [&](std::span<const std::string> suffixes) {
    std::multiset<std::string> known;
    for (const Difference& difference : lint(before, suffixes, were))
      if (difference.row != kNoRow)
        known.insert(essence_of(difference, diff.pairs[difference.row]));
    std::vector<Difference> found = lint(after, suffixes, touched);
    std::erase_if(found, [&](const Difference& difference) {
      const auto old = known.find(essence_of(difference, difference.row));
      return old != known.end() && (known.erase(old), true);
    });
    std::set<std::string> precedents;
    for (const Difference& difference : lint_definitions(after))
      if (!touched[difference.row]) precedents.insert(oddity_of(difference));
    for (Difference& difference : found) {
      // A new row may be odd as an older one is. A row that was not odd before has no such excuse.
      if (difference.allowance == Allowance::hint && difference.sort >= Sort::overlap &&
          (!precedents.contains(oddity_of(difference)) ||
           std::ranges::count(diff.pairs, difference.row) > 0))
        difference.allowance = Allowance::none;
      // Each line of the patch has its own findings.
      difference.place.field = has_dump(after) ? difference.source : difference.opcode;
      difference.opcode = label_of(after, after.rows[difference.row]);
    }
    return found;
  });
}

}  // namespace encfuzz
