#include "conformance/report/stored_report.h"

#include <fmt/ranges.h>

#include "conformance/report/report_json.h"
#include "conformance/report/summary.h"
#include "conformance/repro/stand_alone.h"

namespace encfuzz {
namespace {

using Strings = std::vector<std::string>;

const Json& member(const Json& json, const char* key) {
  static const Json none = Json::object();
  return json.contains(key) ? json[key] : none;
}

StoredFinding::View view_of(const std::string& source, const Json& json) {
  StoredFinding::View view{source,
                           json.at("status"),
                           json.value("length", 0U),
                           json.value("text", ""),
                           json.value("opcode", ""),
                           json.value("effects", ""),
                           json.value("message", "")};
  for (const std::string& operand : json.value("operands", Strings{}))
    view.instruction.append(" ").append(operand);
  return view;
}

StoredFinding finding_of(const Json& json, const std::string& target) {
  const bool fault = json.at("level") == "fault";
  StoredFinding finding{.id = json.at("id"),
                        .kind = json.at("kind"),
                        .fault = fault,
                        .known = json.at("status") == "known",
                        .grade = json.value(fault ? "severity" : "category", ""),
                        .summary = json.at("summary"),
                        .count = json.value("count", uint64_t{0}),
                        .opcode = json.value("opcode", ""),
                        .input = json.value("text", json.value("bytes", "")),
                        .detail = json.value("detail", ""),
                        .reason = json.value("reason", ""),
                        .verdict = json.value("verdict", ""),
                        .comment = json.value("comment", ""),
                        .evidence = json.value("evidence", ""),
                        .suspects = json.value("suspects", Strings{}),
                        .opcodes = json.value("opcodes", Strings{}),
                        .diagram = json.value("diagram", ""),
                        .commands = json.value("commands", Strings{})};
  if (!json.value("repeatable", true)) finding.detail += kUnrepeatable;
  for (const Json& seen : member(json, "seen_in")) {
    finding.series.push_back(seen.at("oracle"));
    std::ranges::copy(seen.value("new_opcodes", Strings{}),
                      std::back_inserter(finding.new_opcodes));
  }
  for (const auto& [source, view] : member(json, "views").items())
    finding.views.push_back(view_of(source, view));
  if (finding.commands.empty())
    finding.commands.push_back(
        fmt::format("encfuzz repro {} {}", shell_quoted(target), shell_quoted(finding.id)));
  return finding;
}

void add_rows(const Json& json, StoredReport& report) {
  // A specification's rows have a verdict in place of a list of checks.
  for (const Json& row : member(member(json, "specification"), "rows"))
    report.rows.push_back(
        {.name = row.at("name"),
         .checked = row.at("status") == "not checked" ? "" : "crash length validity decode",
         .remark = row.at("status").get<std::string>() +
                   (row.contains("reason") ? ": " + row.value("reason", "") : "")});
  if (!report.rows.empty()) return;
  for (const Json& row : member(json, "rows"))
    report.rows.push_back({row.at("name"), row.at("checked"), row.value("accepted_by", ""),
                           row.value("cells", ""), row.value("partial", false) ? "partial" : ""});
  report.map_bits = json.value("map_bits", std::vector<unsigned>{});
}

StoredReport report_of(const Json& json) {
  const Json& instructions = json.at("instructions");
  StoredReport report{.target = json.at("target"),
                      .seed = json.at("seed"),
                      .cases = json.at("cases"),
                      .origin = json.value("table_origin", ""),
                      .witnesses = json.value("witnesses", Strings{}),
                      .described = instructions.at("described"),
                      .exercised = instructions.at("exercised"),
                      .partial = instructions.at("partial"),
                      .notices = json.value("notices", Strings{})};
  for (const Json& oracle : json.at("oracles"))
    report.oracles.emplace_back(oracle.at("name"), oracle.at("version"));
  for (const auto& [kind, counts] : member(json, "checks").items())
    report.checks.push_back({kind, counts.at("checked"), counts.at("not_checked")});
  for (const Json& entry : member(json, "fixed"))
    report.fixed.push_back(fmt::format("{} {}: {}", entry.value("oracle", ""),
                                       entry.value("id", ""), entry.value("summary", "")));
  for (const auto& [oracle, counts] : member(json, "unreported_deaths").items())
    if (std::string line = format_deaths(oracle, {counts.at("killed"), counts.at("unencodable")});
        !line.empty())
      report.notices.push_back(std::move(line));
  if (json.contains("baselines")) report.notices.push_back(format_baselines(json["baselines"]));
  add_rows(json, report);
  for (const Json& each : json.at("findings"))
    report.findings.push_back(finding_of(each, report.target));
  return report;
}

}  // namespace

size_t StoredReport::count(bool fault, bool known) const {
  return std::ranges::count_if(findings, [&](const StoredFinding& finding) {
    return finding.fault == fault && (!fault || finding.known == known);
  });
}

std::string StoredReport::verdict() const {
  if (oracles.empty()) return "Not checked";
  return count(true, false) == 0 ? "No new fault" : counted(count(true, false), "new fault");
}

std::string StoredReport::scope() const {
  Strings sources;
  sources.reserve(oracles.size() + witnesses.size());
  for (const auto& [name, version] : oracles)
    sources.push_back(fmt::format("{} {}", name, version));
  sources.insert(sources.end(), witnesses.begin(), witnesses.end());
  return fmt::format("{} of {} instructions ({} partial), {} cases with seed {}, against {}",
                     exercised, described, partial, cases, seed, fmt::join(sources, ", "));
}

Result<StoredReport> read_stored_report(const std::filesystem::path& path) {
  ENCFUZZ_TRY(json, read_report_json(path));
  try {
    return report_of(json);
  } catch (const Json::exception& error) {
    return bad_input("{}: not a report: {}", path.string(), error.what());
  }
}

}  // namespace encfuzz
