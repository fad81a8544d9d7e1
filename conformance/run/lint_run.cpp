#include "conformance/run/lint_run.h"

#include "conformance/compare/definition_lint.h"
#include "conformance/compare/lint.h"
#include "conformance/compare/siblings.h"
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

// An excerpt has few siblings, so the target's table lends it those that it lacks. Only memory
// flags mean the same in every version of a back end.
Table with_lent_rows(Table excerpt, const Table& own) {
  excerpt.signatures.push_back({.operands = {{.type = std::string(kUnseenType)}}});
  for (const Row& row : own.rows)
    excerpt.add_row({.name = row.name,
                     .signature = static_cast<uint32_t>(excerpt.signatures.size() - 1),
                     .flags = row.flags,
                     .unseen_uses = "lent",
                     .unseen_defs = "lent"});
  return excerpt;
}

// Whether the target's own table has the row with this oddity, which `check` then reports.
bool is_shipped(const Table& own, const Difference& oddity) {
  const RowId id = own.row_index.find(oddity.actual.opcode);
  if (id == kNoRow) return false;
  return oddity.sort == Sort::shared_mnemonic
             ? own.rows[id].mnemonic == oddity.actual.datum.text
             : has_trait(own, own.rows[id], {oddity.place.name, oddity.place.type}) ==
                   (oddity.relation == Relation::extra);
}

// It passes over the rows that `found` has a fault on.
void add_oddities(const Table& table, const Profile& profile, std::vector<Difference>& found) {
  const Table own = profile.folder.empty() ? Table{} : read_target_table(profile).value_or(Table{});
  std::optional<Table> completed;
  if (table.rows.size() * 2 < own.rows.size()) completed = with_lent_rows(table, own);
  SiblingGroups groups(completed ? *completed : table, profile.siblings);
  std::set<RowId> faulted;
  for (const Difference& difference : found)
    if (difference.allowance == Allowance::none) faulted.insert(difference.row);
  for (RowId id = 0; id < table.rows.size(); ++id) {
    if (faulted.contains(id)) continue;
    for (Difference& oddity : groups.oddities_of(id)) {
      if (is_shipped(own, oddity) ||
          (oddity.sort == Sort::shared_mnemonic && table.rows[id].forms.empty()) ||
          (completed && oddity.sort == Sort::odd_sibling &&
           !oddity.place.name.starts_with("may-") &&
           table.row_index.find(oddity.expected.opcode) == kNoRow))
        continue;
      oddity.row = id;
      oddity.index = 0;
      oddity.of_table = true;
      found.push_back(std::move(oddity));
    }
  }
}

using Lint = std::function<std::vector<Difference>(std::span<const std::string> suffixes,
                                                   const Profile& profile)>;

Result<Report> triage_lint(const Installation& installation, const Table& table,
                           const std::string& target, std::span<const std::string> own_rules,
                           const Lint& find) {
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
  ENCFUZZ_TRY(rules, read_rules(profile, own_rules));

  Report report;
  report.target = profile.name;
  report.participants.oracles = {closest.origin};
  Triage triage(profile, table, rules, report.participants);
  for (const Difference& difference :
       find(std::vector(suffixes.begin(), suffixes.end()), profile)) {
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
                        const std::string& target, std::span<const std::string> rules) {
  return triage_lint(installation, table, target, rules,
                     [&](std::span<const std::string> suffixes, const Profile& profile) {
                       std::vector<Difference> found = lint(table, suffixes);
                       add_oddities(table, profile, found);
                       for (Difference& difference : found)
                         if (difference.row != kNoRow)
                           difference.opcode = label_of(table, table.rows[difference.row]);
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

  return triage_lint(
      installation, after, target, {}, [&](std::span<const std::string> suffixes, const Profile&) {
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
          // A new row may be odd as an older one is. A row that was not odd before has no such
          // excuse.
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
