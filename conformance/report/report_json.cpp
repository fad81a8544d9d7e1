#include "conformance/report/report_json.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "conformance/runs/progress_json.h"
#include "tables/file.h"
#include "tables/hex.h"

namespace encfuzz {
namespace {

void add_input(const Input& input, Json& json) {
  json["bytes"] = to_hex(input.bytes);
  if (input.lead > 0) json["lead"] = input.lead;
  if (!input.text.empty()) json["text"] = input.text;
}

Json to_json(const std::string& series, const Reach& reach, bool list_opcodes) {
  Json json = {{"oracle", series}, {"opcode", reach.witness.opcode}};
  add_input(reach.witness.input, json);
  Json opcodes = Json::array();
  bool sampled = false;
  for (const auto& [name, seeded] : reach.opcodes) {
    if (list_opcodes) opcodes.push_back(name);
    sampled |= seeded;
  }
  if (list_opcodes) json["opcodes"] = std::move(opcodes);
  json["sampled"] = sampled;
  if (!reach.witness.against.empty()) json["against"] = reach.witness.against;
  if (!reach.baseline_id.empty()) json["baseline_id"] = reach.baseline_id;
  if (!reach.new_opcodes.empty()) json["new_opcodes"] = reach.new_opcodes;
  return json;
}

Json to_json(const Finding& finding) {
  const Witness& witness = finding.witness();
  const bool fault = is_fault(finding.grade);
  Json json = {{"id", finding.id},
               {"kind", name_of(finding.kind)},
               {"level", fault ? "fault" : "note"},
               {fault ? "severity" : "category", name_of(finding.grade)},
               // A note is never news that fails a run.
               {"status", fault && !finding.known ? "new" : "known"},
               {"suspects", finding.suspects()},
               {"evidence", witness.evidence},
               {"summary", finding.summary},
               {"stage", finding.stage},
               {"operand", finding.operand},
               {"count", finding.count},
               {"opcode", witness.opcode}};
  add_input(witness.input, json);
  json["detail"] = witness.detail;
  if (!finding.repeatable) json["repeatable"] = false;
  if (!finding.reason.empty()) json["reason"] = finding.reason;
  if (!finding.verdict.empty()) json["verdict"] = finding.verdict;
  if (!finding.comment.empty()) json["comment"] = finding.comment;
  json["examples"] = Json::array();
  for (const Input& input : finding.examples)
    json["examples"].push_back(input.text.empty() ? to_hex(input.bytes) : input.text);
  for (const auto& [series, reach] : finding.reaches)
    json["seen_in"].push_back(to_json(series, reach, finding.reaches.size() > 1));
  json["opcodes"] = finding.opcodes();
  return json;
}

Json to_json(const RowVerdict::Opinion& opinion) {
  Json json = {{"status", RowVerdict::kStatusNames[static_cast<size_t>(opinion.status)]}};
  if (!opinion.reason.empty()) json["reason"] = opinion.reason;
  if (!opinion.finding.empty()) json["finding"] = opinion.finding;
  if (!opinion.unchecked.empty()) json["not_checked"] = opinion.unchecked;
  return json;
}

Json verdicts_to_json(const RunReport& report) {
  Json json = {{"name", report.specifications[0]},
               {"confirmed", report.count_rows(RowVerdict::Status::confirmed)},
               {"contradicted", report.count_rows(RowVerdict::Status::contradicted)},
               {"not_checked", report.count_rows(RowVerdict::Status::not_checked)}};
  for (const RowVerdict& verdict : report.verdicts) {
    Json row = {{"name", verdict.row}};
    row.update(to_json(verdict.overall()));
    for (size_t i = 0; i < verdict.opinions.size(); ++i)
      row["oracles"][report.oracles[i].name] = to_json(verdict.opinions[i]);
    json["rows"].push_back(std::move(row));
  }
  return json;
}

Json to_json(const RunReport::RowUse& row) {
  std::vector<std::string_view> kinds;
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    if (((row.checked >> kind) & 1) != 0) kinds.push_back(kKindNames[kind]);
  Json json = {{"name", row.name},
               {"checked", fmt::to_string(fmt::join(kinds, " "))},
               {"accepted_by", fmt::to_string(fmt::join(row.accepted_by, "|"))},
               {"cells", row.cells}};
  if (row.partial) json["partial"] = true;
  return json;
}

template <typename Choice, size_t N>
Result<Choice> choice_of(const Json& json, const std::array<std::string_view, N>& names) {
  const auto* found = std::ranges::find(names, json.get<std::string>());
  if (found == names.end()) return bad_input("unknown value {}", dump(json));
  return static_cast<Choice>(found - names.begin());
}

Result<Finding> read_finding(const Json& json) {
  Finding finding;
  finding.id = json.at("id");
  finding.summary = json.at("summary");
  finding.stage = json.value("stage", "");
  finding.known = json.at("status") == "known";
  finding.repeatable = json.value("repeatable", true);
  ENCFUZZ_TRY(kind, choice_of<Kind>(json.at("kind"), kKindNames));
  ENCFUZZ_TRY(grade,
              choice_of<Grade>(json.at(json.at("level") == "fault" ? "severity" : "category"),
                               kGradeNames));
  finding.kind = kind;
  finding.grade = grade;
  for (const Json& seen : json.at("seen_in")) {
    Reach& reach = finding.reaches[seen.at("oracle")];
    reach.baseline_id = seen.value("baseline_id", "");
    reach.witness.opcode = seen.at("opcode");
    reach.witness.against = seen.value("against", "");
    reach.witness.input.text = seen.value("text", "");
    if (const std::string hex = seen.at("bytes"); !hex.empty()) {
      ENCFUZZ_TRY(bytes, parse_hex(hex, {}));
      reach.witness.input.bytes = bytes;
    }
    reach.witness.input.lead =
        std::min<unsigned>(seen.value("lead", 0U), reach.witness.input.bytes.size);
    for (const Json& name : (seen.contains("opcodes") ? seen : json).at("opcodes"))
      reach.opcodes.emplace(name.get<std::string>(), seen.at("sampled").get<bool>());
  }
  if (finding.reaches.empty()) return bad_input("finding {} was seen in no oracle", finding.id);
  return finding;
}

Result<RunReport> read_fields(const Json& json) {
  RunReport report;
  report.target = json.at("target");
  report.grouping = json.at("grouping");
  for (const Json& oracle : json.at("oracles"))
    report.oracles.push_back({oracle.at("name"), oracle.at("version"), oracle.at("series")});
  if (json.contains("options")) {
    const Json& options = json["options"];
    report.choices = {options.at("oracles"), options.at("witnesses"), options.at("table")};
  } else {
    report.has_choices = false;
    for (const RunReport::OracleInfo& oracle : report.oracles)
      report.choices.oracles.push_back(oracle.name);
  }
  for (const Json& each : json.at("findings")) {
    ENCFUZZ_TRY(finding, read_finding(each));
    report.findings.push_back(std::move(finding));
  }
  for (const Json& each : json.at("fixed"))
    report.fixed.push_back({.id = each.at("id"), .oracle = each.at("oracle")});
  return report;
}

}  // namespace

Json to_json(std::span<const Finding> findings) {
  Json json = Json::array();
  for (const Finding& finding : findings) json.push_back(to_json(finding));
  return json;
}

Json to_json(std::span<const View> views) {
  Json json = Json::object();
  for (const View& view : views) {
    Json& each = json[view.source];
    each = {{"status", view.status}, {"valid", view.status == "valid"}, {"length", view.length}};
    if (!view.opcode.empty()) each.update({{"opcode", view.opcode}, {"operands", view.operands}});
    if (!view.text.empty()) each["text"] = view.text;
    if (!view.effects.empty()) each["effects"] = view.effects;
    if (!view.message.empty()) each["message"] = view.message;
  }
  return json;
}

std::filesystem::path report_path(const std::filesystem::path& out, std::string_view target) {
  return out / target / "report.json";
}

Json to_json(const RunReport& report) {
  Json json = {{"schema", kReportSchema},
               {"target", report.target},
               {"seed", report.seed},
               {"oracles", Json::array()},
               {"table_origin", report.origin},
               {"grouping", report.grouping},
               {"instructions",
                {{"described", report.described},
                 {"exercised", report.exercised},
                 {"partial", report.partial},
                 {"not_exercised", report.not_exercised}}},
               {"cases", report.cases},
               {"faults",
                {{"new", report.count_faults(false)},
                 {"known", report.count_faults(true)},
                 {"unreviewed", report.count_unreviewed()}}},
               {"notices", report.notices},
               {"checks", Json::object()},
               {"rules", Json::array()},
               {"fixed", Json::array()},
               {"findings", to_json(report.findings)}};
  for (const RunReport::OracleInfo& oracle : report.oracles)
    json["oracles"].push_back(
        {{"name", oracle.name}, {"version", oracle.version}, {"series", oracle.series}});
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    json["checks"][kKindNames[kind]] = {
        {"checked", report.rows_checked[kind]},
        {"not_checked", report.described - report.rows_checked[kind]}};
  for (const RunReport::RuleUse& rule : report.rules)
    json["rules"].push_back({{"name", rule.name}, {"hits", rule.hits}});
  for (const BaselineEntry& entry : report.fixed)
    json["fixed"].push_back(
        {{"id", entry.id}, {"oracle", entry.oracle}, {"summary", entry.summary}});
  json["witnesses"] = report.specifications;
  json["baselines"] = report.baselines;
  json["options"] = {{"oracles", report.choices.oracles},
                     {"witnesses", report.choices.witnesses},
                     {"table", report.choices.table}};
  json["unreported_deaths"] = to_json(report.unreported_deaths);
  if (!report.verdicts.empty()) json["specification"] = verdicts_to_json(report);
  for (Json& finding : json["findings"]) {
    const auto explanation = report.explanations.find(finding["id"]);
    if (explanation == report.explanations.end()) continue;
    finding["diagram"] = explanation->second.diagram;
    finding["views"] = to_json(explanation->second.views);
    finding["commands"] = explanation->second.commands;
  }
  json["map_bits"] = report.map_bits;
  json["rows"] = Json::array();
  for (const RunReport::RowUse& row : report.rows) json["rows"].push_back(to_json(row));
  return json;
}

Result<> write_report(const std::filesystem::path& out, const RunReport& report, const Json& more) {
  Json json = to_json(report);
  json.update(more);
  return write_file(report_path(out, report.target), dump(json, 1) + "\n");
}

Result<std::vector<std::filesystem::path>> find_reports(const std::filesystem::path& run) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::is_regular_file(run, error)) return std::vector{run};
  std::vector<fs::path> paths;
  if (fs::is_regular_file(run / "report.json", error)) paths.push_back(run / "report.json");
  for (const auto& entry : fs::directory_iterator(run, error))
    if (fs::is_regular_file(entry.path() / "report.json", error))
      paths.push_back(entry.path() / "report.json");
  if (paths.empty())
    return bad_input("{}: holds no report.json; give the --out folder of a run", run.string());
  std::ranges::sort(paths);
  return paths;
}

Result<Json> read_report_json(const std::filesystem::path& path) {
  ENCFUZZ_TRY(json, read_json(path));
  if (!json.contains("schema") || !json.contains("target") || !json["target"].is_string())
    return bad_input("{}: not a report: it lacks a schema or a target", path.string());
  if (json["schema"] != kReportSchema)
    return bad_input("{}: schema {} is unknown to this encfuzz, which reads {}", path.string(),
                     dump(json["schema"]), kReportSchema);
  if (const std::string target = json["target"];
      target.empty() || target.starts_with('.') || target.contains('/'))
    return bad_input("{}: {} is not a target's name", path.string(), dump(json["target"]));
  return std::move(json);
}

Result<RunReport> read_report(const std::filesystem::path& path) {
  ENCFUZZ_TRY(json, read_report_json(path));
  try {
    auto report = read_fields(json);
    if (!report) return bad_input("{}: {}", path.string(), report.error().message);
    return report;
  } catch (const Json::exception& error) {
    return bad_input("{}: not a report: {}", path.string(), error.what());
  }
}

}  // namespace encfuzz
