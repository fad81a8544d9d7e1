#include "conformance/run/lint_run.h"

#include "conformance/compare/lint.h"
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

}  // namespace

Result<Report> run_lint(const Installation& installation, const Table& table,
                        const std::string& target) {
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
  for (const Difference& difference : lint(table, std::vector(suffixes.begin(), suffixes.end()))) {
    Judgement judgement = triage.grade(difference);
    judgement.suspicion = {Blame::table, Evidence::contradiction};
    triage.give_cause(difference, judgement);
    report.add_difference(difference, judgement, {rules, report.participants}, {.seeded = false});
  }
  report.sort();
  return report;
}

}  // namespace encfuzz
