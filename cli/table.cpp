// encfuzz table show, lint and lift
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/status_line.h"
#include "conformance/lint.h"
#include "conformance/report_json.h"
#include "conformance/summary.h"
#include "oracle/lift/lift.h"
#include "tables/file.h"
#include "tables/import/import.h"
#include "tables/table_writer.h"

namespace encfuzz {
namespace {

Result<Table> load_named(const Installation& installation, const std::string& name) {
  std::error_code error;
  const bool is_file =
      name.contains('/') || name.contains('.') || std::filesystem::is_regular_file(name, error);
  return is_file ? import_table(name) : load_table(installation, {name, {}});
}

std::string format_omissions(const Lifted& lifted) {
  std::string text = "opcode\treason\n";
  for (const Omission& omission : lifted.omissions)
    text += fmt::format("{}\t{}\n", omission.opcode, omission.reason);
  return text;
}

}  // namespace

Result<Table> load_table(const Installation& installation, const TableArguments& arguments) {
  ENCFUZZ_TRY(profile, read_profile(installation.data, arguments.target));
  return arguments.table.empty() ? read_target_table(profile)
                                 : import_table(arguments.table, profile.units);
}

Result<Outcome> table_show_command(const Installation& installation,
                                   const ShowArguments& arguments) {
  ENCFUZZ_TRY(table, load_named(installation, arguments.table));
  std::vector<RowId> rows;
  for (RowId row = 0; row < table.rows.size(); ++row)
    if (allows(arguments.rows, table.rows[row].name)) rows.push_back(row);
  if (rows.empty() && !arguments.rows.empty())
    return bad_input("no row of {} matches {}", arguments.table, fmt::join(arguments.rows, " or "));
  fmt::print("{}", format_table(table, rows));
  return Outcome::clean;
}

Result<Outcome> table_lint_command(const Installation& installation,
                                   const LintArguments& arguments) {
  ENCFUZZ_TRY(table, load_named(installation, arguments.table));
  const std::vector<Finding> findings = lint(table);
  if (arguments.json) {
    fmt::print("{}\n", dump({{"rows", table.rows.size()}, {"findings", to_json(findings)}}));
  } else {
    fmt::print("{}: {} rows, {} faults\n", arguments.table, table.rows.size(), findings.size());
    for (const Finding& finding : findings) fmt::print("{}", format_finding(finding));
  }
  return findings.empty() ? Outcome::clean : Outcome::faults;
}

Result<Outcome> table_lift_command(const Installation& installation,
                                   const LiftArguments& arguments) {
  ENCFUZZ_TRY(profile, read_profile(installation.data, arguments.target));
  ENCFUZZ_TRY(config, installation.configure(arguments.oracle, profile));
  std::vector<std::unique_ptr<Oracle>> oracles;
  while (oracles.size() < arguments.jobs) {
    ENCFUZZ_TRY(oracle, open_isolated(config, installation.isolation));
    oracles.push_back(std::move(oracle));
  }
  const auto lift_with_status = [&] {
    StatusLine status;
    return lift(oracles, profile, [&](std::string_view stage) {
      status.show(fmt::format("lifting {}: {}", profile.name, stage));
    });
  };
  ENCFUZZ_TRY(lifted, lift_with_status());

  const std::string text =
      "# Written by `encfuzz table lift`. Corrections belong in errata.tbl.\n" +
      format_table(lifted.table);
  if (arguments.out.empty()) {
    fmt::print("{}", text);
  } else {
    ENCFUZZ_CHECK(write_file(arguments.out, text));
  }
  if (!arguments.omitted.empty())
    ENCFUZZ_CHECK(write_file(arguments.omitted, format_omissions(lifted)));
  fmt::print(stderr, "{}: {} rows, {} partial\n", profile.name, lifted.table.rows.size(),
             std::ranges::count_if(lifted.table.rows, &Row::partial));
  return Outcome::clean;
}

}  // namespace encfuzz
