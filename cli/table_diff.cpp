// encfuzz table diff
#include "conformance/compare/table_diff.h"

#include <fmt/ranges.h>

#include <map>

#include "cli/commands.h"
#include "conformance/report/json.h"
#include "oracle/oracle_name.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kRowsOnScreen = 20;

// `TARGET@ORACLE` is that oracle's descriptors, and so is a bare oracle's name once a target is
// known.
Result<Table> load_side(const Installation& installation, const std::string& name,
                        const std::string& default_target) {
  auto [target, oracle] = cut(name, "@");
  if (installation.has_oracle(name) || OracleName::parse(name).form == OracleName::Form::prefix)
    std::tie(target, oracle) = std::pair<std::string_view, std::string_view>(default_target, name);
  if (std::error_code error; oracle.empty() || std::filesystem::exists(name, error))
    return load_named_table(installation, name);
  if (target.empty()) return bad_input("name a target for the oracle {0}, as in arm@{0}", oracle);
  ENCFUZZ_TRY(profile, installation.profile(target));
  ENCFUZZ_TRY(config, installation.configure(std::string(oracle), profile));
  ENCFUZZ_TRY(opened, open_isolated(config, installation.isolation));
  ENCFUZZ_TRY(description, opened->describe());
  if (description.rows.empty()) return bad_input("{} does not describe its opcodes", oracle);
  return std::move(description);
}

Json to_json(const TableDiff& diff) {
  Json json = {{"schema", 1},
               {"shared", diff.shared},
               {"removed", diff.removed},
               {"added", diff.added},
               {"changed", Json::array()}};
  for (const TableDiff::Change& change : diff.changes)
    json["changed"].push_back({{"opcode", change.opcode},
                               {"property", change.property},
                               {"before", change.before},
                               {"after", change.after},
                               {"hint", change.hint}});
  return json;
}

void print_group(std::string_view title, const std::vector<std::string>& lines, size_t limit) {
  if (lines.empty()) return;
  fmt::print("\n{}: {}\n", title, lines.size());
  for (const std::string& line : std::span(lines).first(std::min(limit, lines.size())))
    fmt::print("  {}\n", printable(line, 400));
  if (lines.size() > limit) fmt::print("  and {} more; --all lists them\n", lines.size() - limit);
}

void print(const TableDiff& diff, size_t limit) {
  fmt::print("{} rows in both, {} removed, {} added, {} changes\n", diff.shared,
             diff.removed.size(), diff.added.size(), diff.changes.size());
  print_group("Removed", diff.removed, limit);
  print_group("Added", diff.added, limit);
  std::map<std::pair<bool, std::string>, std::vector<std::string>> groups;
  for (const TableDiff::Change& change : diff.changes)
    groups[{change.hint, change.property}].push_back(
        fmt::format("{}: {} -> {}", change.opcode, change.before, change.after));
  for (const auto& [key, lines] : groups)
    print_group(fmt::format("Changed{} {}", key.first ? " (hint)" : "", key.second), lines, limit);
}

}  // namespace

Result<Outcome> table_diff_command(const Installation& installation,
                                   const TableDiffArguments& arguments) {
  std::string target = arguments.target;
  for (const std::string& side : {arguments.before, arguments.after})
    if (const std::string_view name = cut(side, "@").first;
        target.empty() && installation.profile(name))
      target = name;
  ENCFUZZ_TRY(before, load_side(installation, arguments.before, target));
  ENCFUZZ_TRY(after, load_side(installation, arguments.after, target));
  if (before.rows.empty() && before.matches.empty() && after.rows.empty() && after.matches.empty())
    return bad_input("{} and {} have no rows, so there is nothing to compare", arguments.before,
                     arguments.after);
  const TableDiff diff = diff_tables(before, after);
  if (arguments.json) {
    fmt::print("{}\n", dump(to_json(diff)));
  } else {
    print(diff, arguments.all ? SIZE_MAX : kRowsOnScreen);
  }
  return diff.removed.empty() && diff.added.empty() && diff.changes.empty() ? Outcome::clean
                                                                            : Outcome::faults;
}

}  // namespace encfuzz
