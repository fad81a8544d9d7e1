// encfuzz table show, lint, import, coverage and lift
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/status_line.h"
#include "conformance/report/finding_json.h"
#include "conformance/report/summary.h"
#include "conformance/report/wording.h"
#include "conformance/run/lint_run.h"
#include "oracle/lift/coverage.h"
#include "oracle/lift/extension.h"
#include "tables/format/derived_table.h"
#include "tables/format/table_writer.h"
#include "tables/import/import.h"
#include "tables/io/file.h"
#include "tables/io/spelling.h"

namespace encfuzz {
namespace {

Result<> write_or_print(const std::filesystem::path& out, const std::string& text) {
  if (!out.empty()) return write_file(out, text);
  fmt::print("{}", text);
  return {};
}

}  // namespace

Result<Table> load_table(const Installation& installation, const TableArguments& arguments) {
  ENCFUZZ_TRY(profile, installation.profile(arguments.target));
  return arguments.table.empty() ? read_target_table(profile)
                                 : import_table_for(arguments.table, profile);
}

Result<Outcome> table_show_command(const Installation& installation,
                                   const ShowArguments& arguments) {
  ENCFUZZ_TRY(table, load_named_table(installation, arguments.table));
  std::vector<RowId> rows;
  for (RowId row = 0; row < table.rows.size(); ++row)
    if (allows(arguments.rows, table.rows[row].name)) rows.push_back(row);
  if (rows.empty() && !arguments.rows.empty())
    return bad_input("no row of {} matches {}{}", arguments.table,
                     fmt::join(arguments.rows, " or "), did_you_mean(arguments.rows[0], table));
  fmt::print("{}", arguments.rows.empty() ? format_table(table) : format_table(table, rows));
  return Outcome::clean;
}

Result<Outcome> table_lint_command(const Installation& installation,
                                   const LintArguments& arguments) {
  ENCFUZZ_TRY(table, load_named_table(installation, arguments.table));
  ENCFUZZ_TRY(report, run_lint(installation, table, arguments.target, arguments.rules));
  std::vector<Finding>& findings = report.findings;
  for (Finding& finding : findings) word_finding(finding, report.participants);
  const size_t rows = table.rows.size() + table.matches.size();
  if (rows == 0)
    return bad_input("{}: the table has no rows, so there is nothing to lint", arguments.table);
  const size_t faults = std::ranges::count_if(findings, is_fault, &Finding::grade);
  if (arguments.json) {
    fmt::print("{}\n", dump({{"rows", rows}, {"findings", to_json(findings)}}));
  } else {
    fmt::print("{}: {} rows, {} faults, {} notes\n", arguments.table, rows, faults,
               findings.size() - faults);
    for (const Finding& finding : findings) fmt::print("{}", format_finding(finding));
  }
  return faults == 0 ? Outcome::clean : Outcome::faults;
}

Result<Outcome> table_import_command(const Installation& installation,
                                     const ImportArguments& arguments) {
  ENCFUZZ_TRY(table, arguments.target.empty()
                         ? import_table(arguments.file)
                         : load_table(installation, {arguments.target, arguments.file}));
  ENCFUZZ_CHECK(write_or_print(arguments.out, format_table(table)));
  fmt::print(stderr, "{}: {} rows\n", arguments.file.string(),
             table.rows.size() + table.matches.size());
  return Outcome::clean;
}

Result<Outcome> table_coverage_command(const Installation& installation,
                                       const LiftArguments& arguments) {
  ENCFUZZ_TRY(profile, installation.profile(arguments.target));
  ENCFUZZ_TRY(coverage, measure_coverage(installation, profile.back_end(), arguments.oracle));
  ENCFUZZ_CHECK(write_or_print(arguments.out, format_coverage(coverage)));
  return Outcome::clean;
}

Result<Outcome> table_lift_command(const Installation& installation,
                                   const LiftArguments& arguments) {
  ENCFUZZ_TRY(profile, installation.profile(arguments.target));
  ENCFUZZ_TRY(base,
              installation.profile(profile.table_base.empty() ? profile.name : profile.table_base));
  const auto lift_with_status = [&] {
    StatusLine status;
    const auto show = [&](std::string_view stage) {
      status.show(fmt::format("lifting {}: {}", profile.name, stage));
    };
    return profile.parent().empty()
               ? lift(installation, profile, arguments.oracle, arguments.jobs, show)
               : lift_features(installation, profile, base, arguments.oracle, arguments.jobs, show);
  };
  ENCFUZZ_TRY(lifted, lift_with_status());

  ENCFUZZ_TRY(text, base.name == profile.name || !arguments.as_stored
                        ? format_table(lifted.table)
                        : format_derived(lifted.table, {base.folder, "../" + base.name}));
  ENCFUZZ_CHECK(write_or_print(
      arguments.out,
      "# Written by `encfuzz table lift`. Corrections belong in errata.tbl.\n" + text));
  if (!arguments.omitted.empty())
    ENCFUZZ_CHECK(write_file(arguments.omitted, format_omissions(lifted)));
  fmt::print(stderr, "{}: {} rows, {} partial\n", profile.name, lifted.table.rows.size(),
             std::ranges::count_if(lifted.table.rows, &Row::partial));
  return Outcome::clean;
}

}  // namespace encfuzz
