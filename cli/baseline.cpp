// encfuzz baseline
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/commands.h"
#include "conformance/report/report_json.h"
#include "tables/file.h"

namespace encfuzz {
namespace {

Result<> update_series(const Installation& installation, std::span<const RunReport> reports,
                       const RunReport& report, const Table& table, const std::string& series,
                       const BaselineArguments& arguments) {
  const bool named = !arguments.file.empty();
  const std::filesystem::path file =
      named ? arguments.file : baseline_path(installation.accepted, report.target, series);
  if (file.has_parent_path()) ENCFUZZ_CHECK(make_folder(file.parent_path()));
  // Or what another process accepts in the meantime would be lost.
  const FolderLock lock(file.parent_path());
  lock.wait();
  const std::filesystem::path earlier =
      named ? file : find_baseline(installation, report.target, series);
  std::vector<BaselineEntry> entries;
  if (std::error_code error; std::filesystem::exists(earlier, error)) {
    ENCFUZZ_TRY(stored, read_baseline(earlier));
    entries = std::move(stored);
  }
  if (arguments.prune) {
    const size_t dropped = prune(reports, report.target, series, arguments.ids, entries);
    if (dropped > 0) ENCFUZZ_CHECK(write_baseline(file, entries, earlier));
    fmt::print("{} {}: {} dropped in {}\n", report.target, series, dropped, file.string());
    return {};
  }
  const Accepted accepted = accept(report, table, series, arguments, entries);
  ENCFUZZ_CHECK(write_baseline(file, entries, earlier));
  fmt::print("{} {}: {} added, {} updated in {}\n", report.target, series, accepted.added,
             accepted.updated, file.string());
  return {};
}

bool has_id(const RunReport& report, const std::string& id, bool fixed) {
  if (fixed)
    return std::ranges::any_of(report.fixed,
                               [&](const BaselineEntry& entry) { return allows({id}, entry.id); });
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return is_fault(finding.grade) && allows({id}, finding.id);
  });
}

}  // namespace

Result<Outcome> baseline_command(const Installation& installation,
                                 const BaselineArguments& arguments) {
  std::vector<RunReport> reports;
  for (const std::filesystem::path& run : arguments.runs) {
    ENCFUZZ_TRY(paths, find_reports(run));
    for (const std::filesystem::path& path : paths) {
      ENCFUZZ_TRY(report, read_report(path));
      reports.push_back(std::move(report));
    }
  }
  for (const std::string& id : arguments.ids)
    if (std::ranges::none_of(
            reports, [&](const RunReport& report) { return has_id(report, id, arguments.prune); }))
      return bad_input("these runs have no {}fault with the id {}", arguments.prune ? "fixed " : "",
                       id);

  for (const RunReport& report : reports) {
    ENCFUZZ_TRY(table, load_table(installation, {report.target, {}}));
    std::set<std::string> all_series;
    for (const RunReport::OracleInfo& oracle : report.oracles) all_series.insert(oracle.series);
    for (const std::string& series : all_series)
      ENCFUZZ_CHECK(update_series(installation, reports, report, table, series, arguments));
  }
  return Outcome::clean;
}

}  // namespace encfuzz
