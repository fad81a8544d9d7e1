#include "conformance/report/report_json.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report/difference_json.h"
#include "conformance/report/finding_json.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr int kReportSchema = 1;

// In the order of a row's `accepted` bits.
std::vector<std::string> source_names(const Participants& participants) {
  std::vector<std::string> names;
  std::ranges::transform(participants.oracles, std::back_inserter(names), &Identity::label);
  std::ranges::transform(participants.witnesses, std::back_inserter(names),
                         &Participants::Witness::name);
  names.resize(std::min<size_t>(names.size(), 32));
  return names;
}

constexpr std::array kWitnessedKeys = {std::pair{"encoding", kEncodingWitnessed},
                                       std::pair{"descriptor", kDescriptorWitnessed}};

Json to_json(const RowVerdict::Opinion& opinion) {
  Json json = {{"status", RowVerdict::kStatusNames[static_cast<size_t>(opinion.status)]}};
  if (!opinion.reason.empty()) json["reason"] = opinion.reason;
  if (!opinion.finding.empty()) json["finding"] = opinion.finding;
  if (!opinion.unchecked.empty()) json["not_checked"] = opinion.unchecked;
  return json;
}

Json verdicts_to_json(const Report& report) {
  Json json = {{"name", report.participants.witnesses[0].name},
               {"confirmed", report.count_verdicts(RowVerdict::Status::confirmed)},
               {"contradicted", report.count_verdicts(RowVerdict::Status::contradicted)},
               {"not_checked", report.count_verdicts(RowVerdict::Status::not_checked)}};
  for (const RowVerdict& verdict : report.verdicts) {
    Json row = {{"name", verdict.row}};
    row.update(to_json(verdict.overall()));
    for (size_t i = 0; i < verdict.opinions.size(); ++i)
      row["oracles"][report.participants.oracles[i].label] = to_json(verdict.opinions[i]);
    json["rows"].push_back(std::move(row));
  }
  return json;
}

Json rows_to_json(const Report& report) {
  Json rows = Json::array();
  for (size_t i = 0; i < report.labels.size(); ++i) {
    const Report::RowLabel& label = report.labels[i];
    rows.push_back({{"name", label.name},
                    {"checked", fmt::to_string(fmt::join(names_of(report.rows[i].checked), " "))},
                    {"accepted_by", fmt::to_string(fmt::join(report.accepting(i), "|"))},
                    {"cells", label.cells}});
    rows.back()["compared_bits"] = report.rows[i].compared;
    if (!label.mnemonic.empty()) rows.back()["mnemonic"] = label.mnemonic;
    if (!label.extension.empty()) rows.back()["extension"] = label.extension;
    if (label.partial) rows.back()["partial"] = true;
    if (const std::string_view outcome = report.execution_of(i); !outcome.empty())
      rows.back()["execution"] = outcome;
    for (const auto& [key, what] : kWitnessedKeys)
      if ((report.rows[i].witnessed & (what | (what << Tally::kDenied))) != 0)
        rows.back()["witnessed"][key] = report.rows[i].is_witnessed(what);
  }
  return rows;
}

Json to_json(const ReplayCounts& counts, const Report& report) {
  Json json = {{"vectors", counts.vectors}, {"decoded", {{"table", counts.by_table}}}};
  for (size_t i = 0; i < counts.by_oracle.size(); ++i) {
    json["decoded"][report.participants.oracles[i].label] = counts.by_oracle[i];
    json["also_by_table"][report.participants.oracles[i].label] = counts.by_both[i];
  }
  return json;
}

void read_verdicts(const Json& json, Report& report) {
  if (report.participants.witnesses.empty())
    throw WrongShape("it has verdicts, but no specification");
  for (const Json& row : json.at("rows")) {
    RowVerdict& verdict = report.verdicts.emplace_back(RowVerdict{.row = row.at("name")});
    for (const Identity& oracle : report.participants.oracles) {
      const Json& opinion = row.at("oracles").at(oracle.label);
      verdict.opinions.push_back(
          {.status = choice_of<RowVerdict::Status>(opinion.at("status"), RowVerdict::kStatusNames),
           .finding = opinion.value("finding", ""),
           .reason = opinion.value("reason", ""),
           .unchecked = opinion.value("not_checked", Strings{})});
    }
  }
}

void read_rows(const Json& json, Report& report) {
  const Json& instructions = json.at("instructions");
  Report::Counts& counts = report.counts;
  counts = {instructions.at("described"),
            instructions.at("exercised"),
            instructions.at("partial"),
            {},
            instructions.at("not_exercised")};
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    // A report has only the kinds of its own release.
    if (json.at("checks").contains(kKindNames[kind]))
      counts.checked[kind] = json["checks"][kKindNames[kind]].at("checked");
  report.back_end_opcodes = instructions.value("back_end", size_t{0});
  const std::set<std::string> missed(counts.not_exercised.begin(), counts.not_exercised.end());
  const std::vector<std::string> sources = source_names(report.participants);
  for (const Json& row : json.at("rows")) {
    Tally::RowUse& use = report.rows.emplace_back();
    for (const std::string_view name : split(row.at("checked").get_ref<const std::string&>(), " "))
      use.checked |= bit_of(named<Kind>(kKindNames, name).value_or(Kind::crash));
    for (const std::string_view name :
         split(row.at("accepted_by").get_ref<const std::string&>(), "|"))
      if (const auto source = std::ranges::find(sources, name); source != sources.end())
        use.accepted |= 1U << (source - sources.begin());
    report.labels.push_back({row.at("name"), row.at("cells"), row.value("partial", false),
                             missed.contains(row.at("name")), row.value("mnemonic", ""),
                             row.value("extension", "")});
    use.compared = row.value("compared_bits", use.accepted);
    const std::string execution = row.value("execution", "");
    if (execution == Tally::kContradictedName) use.execution = Tally::kContradicted;
    if (const auto status = named<int>(kExecutionStatusNames, execution))
      use.execution = 1U << *status;
    for (const auto& [key, what] : kWitnessedKeys)
      if (row.contains("witnessed") && row["witnessed"].contains(key))
        use.witnessed |= row["witnessed"][key].get<bool>() ? what : what << Tally::kDenied;
  }
  json.at("map_bits").get_to(report.map_bits);
}

Report report_of(const Json& json) {
  Report report;
  json.at("target").get_to(report.target);
  json.at("grouping").get_to(report.grouping);
  json.at("cases").get_to(report.cases);
  json.at("table_origin").get_to(report.origin);
  json.at("notices").get_to(report.notices);
  report.complete = json.value("complete", false);
  report.seeds = json.value("seeds", Json::array({json.at("seed")})).get<std::vector<uint64_t>>();
  for (const Json& oracle : json.at("oracles")) {
    report.participants.oracles.push_back(identity_in(oracle));
    if (oracle.contains("answered"))
      report.answered.push_back({oracle.at("series"), oracle["answered"],
                                 oracle.value("fewer_answers", ""),
                                 oracle.value("lacks", Strings{}),
                                 json.value(Json::json_pointer("/options/without"), Strings{})});
  }
  if (json.contains("since")) report.participants.older = identity_in(json["since"]);
  if (report.participants.oracles.empty() || report.seeds.empty())
    throw WrongShape("it has no oracle or no seed");
  for (const Json& name : json.at("witnesses")) report.participants.witnesses.push_back({name, ""});
  if (json.contains("shard")) report.shard = {json["shard"].at("index"), json["shard"].at("count")};
  if (json.contains("baselines"))
    report.baselines = json["baselines"].get<std::vector<std::string>>();
  if (const Json options = json.value("options", Json()); !options.is_null())
    report.choices = {options.at("oracles"),
                      options.at("witnesses"),
                      options.at("table").get<std::string>(),
                      "",
                      {},
                      options.value("rules", Strings{}),
                      options.value("without", Strings{}),
                      options.value("features", "")};
  report.dialects = json.value("proposed_dialects", Strings{});
  report.unreported_deaths = deaths_of(json.value("unreported_deaths", Json::object()));
  for (const Json& rule : json.at("rules")) {
    report.rule_names.push_back(rule.at("name"));
    report.hits.push_back(rule.at("hits"));
  }
  for (const Json& each : json.at("fixed"))
    report.fixed.push_back({each.at("id"), each.at("oracle"), each.at("summary")});
  for (const Json& each : json.at("findings")) report.findings.push_back(finding_of(each));
  if (json.contains("specification")) read_verdicts(json["specification"], report);
  read_rows(json, report);
  return report;
}

Result<Report> read_report(const std::filesystem::path& path, const Json& json) {
  if (!json.contains("schema") || !json.contains("target") || !json["target"].is_string())
    return bad_input("{}: not a report: it lacks a schema or a target", path.string());
  if (json["schema"] != kReportSchema)
    return bad_input("{}: schema {} is unknown to this encfuzz, which reads {}", path.string(),
                     dump(json["schema"]), kReportSchema);
  // It becomes the name of a folder.
  if (const std::string target = json["target"];
      target.empty() || target.starts_with('.') || target.contains('/'))
    return bad_input("{}: {} is not a target's name", path.string(), dump(json["target"]));
  return reading(path, "a report", [&]() -> Result<Report> { return report_of(json); });
}

}  // namespace

std::filesystem::path report_path(const std::filesystem::path& out, std::string_view target) {
  return out / target / "report.json";
}

Json to_json(const Report& report) {
  const Report::Counts& counts = report.counts;
  Json json = {{"schema", kReportSchema},
               {"target", report.target},
               {"seed", report.seeds[0]},
               {"oracles", Json::array()},
               {"table_origin", report.origin},
               {"grouping", report.grouping},
               {"complete", report.complete},
               {"instructions",
                {{"described", counts.described},
                 {"exercised", counts.exercised},
                 {"partial", counts.partial},
                 {"not_exercised", counts.not_exercised}}},
               {"cases", report.cases},
               {"faults",
                {{"new", report.count_faults(false)},
                 {"known", report.count_faults(true)},
                 {"unreviewed", report.count_unreviewed()}}},
               {"notices", report.notices},
               {"checks", Json::object()},
               {"rules", Json::array()},
               {"fixed", Json::array()},
               {"findings", to_json(report.findings)},
               {"witnesses", Json::array()}};
  for (const Identity& oracle : report.participants.oracles)
    json["oracles"].push_back(to_json(oracle));
  for (size_t i = 0; i < report.answered.size(); ++i) {
    json["oracles"][i]["answered"] = report.answered[i].rows;
    if (!report.answered[i].lacks.empty()) json["oracles"][i]["lacks"] = report.answered[i].lacks;
    if (!report.answered[i].finding.empty())
      json["oracles"][i]["fewer_answers"] = report.answered[i].finding;
  }
  if (report.participants.older) json["since"] = to_json(*report.participants.older);
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    json["checks"][kKindNames[kind]] = {{"checked", counts.checked[kind]},
                                        {"not_checked", counts.described - counts.checked[kind]}};
  for (size_t i = 0; i < report.rule_names.size(); ++i)
    json["rules"].push_back({{"name", report.rule_names[i]}, {"hits", report.hits[i]}});
  for (const Verdict::Fixed& entry : report.fixed)
    json["fixed"].push_back(
        {{"id", entry.id}, {"oracle", entry.oracle}, {"summary", entry.summary}});
  for (const Participants::Witness& witness : report.participants.witnesses)
    json["witnesses"].push_back(witness.name);
  if (report.seeds.size() > 1) json["seeds"] = report.seeds;
  if (report.shard)
    json["shard"] = {{"index", report.shard->index}, {"count", report.shard->count}};
  if (report.baselines) json["baselines"] = *report.baselines;
  if (const auto& choices = report.choices)
    json["options"] = {{"oracles", choices->oracles},
                       {"witnesses", choices->witnesses},
                       {"table", choices->table.string()},
                       {"rules", choices->rules},
                       {"without", choices->without}};
  if (report.choices && !report.choices->features.empty())
    json["options"]["features"] = report.choices->features;
  if (report.back_end_opcodes > 0) json["instructions"]["back_end"] = report.back_end_opcodes;
  if (!report.dialects.empty()) json["proposed_dialects"] = report.dialects;
  json["unreported_deaths"] = to_json(report.unreported_deaths);
  if (!report.verdicts.empty()) json["specification"] = verdicts_to_json(report);
  if (const auto outcomes = report.count_executions(); !outcomes.empty())
    json["execution"] = outcomes;
  for (const auto& [key, what] : kWitnessedKeys)
    if (!report.participants.witnesses.empty())
      json["witnessed"][key] = report.count_witnessed(what);
  json["map_bits"] = report.map_bits;
  json["rows"] = rows_to_json(report);
  return json;
}

Json to_json(const Replay& replay, std::span<const VectorFile> files) {
  Json json = to_json(replay.total, replay.report);
  json["untouched"] = replay.report.counts.not_exercised;
  for (size_t i = 0; i < files.size(); ++i) {
    const VectorFile& file = files[i];
    Json entry = {{"path", file.path.string()},
                  {"format", file.format},
                  {"status", file.skipped.empty() ? "replayed" : "skipped"}};
    entry.update(file.skipped.empty() ? to_json(replay.files[i], replay.report)
                                      : Json{{"reason", file.skipped}});
    if (file.incomplete > 0) entry["with_fixups"] = file.incomplete;
    json["files"].push_back(std::move(entry));
  }
  return json;
}

Result<> write_report(const std::filesystem::path& out, const Report& report, const Json& more) {
  Json json = to_json(report);
  json.update(more);
  return write_file(report_path(out, report.target), dump(json, 1) + "\n");
}

Result<std::vector<std::filesystem::path>> find_reports(const std::filesystem::path& run) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (is_file(run)) return std::vector{run};
  std::vector<fs::path> paths;
  if (is_file(run / "report.json")) paths.push_back(run / "report.json");
  for (const auto& entry : fs::directory_iterator(run, error))
    if (is_file(entry.path() / "report.json")) paths.push_back(entry.path() / "report.json");
  if (paths.empty())
    return bad_input("{}: holds no report.json; give the --out folder of a run", run.string());
  std::ranges::sort(paths);
  return paths;
}

Result<Report> read_report(const std::filesystem::path& path) {
  ENCFUZZ_TRY(json, read_json(path));
  return read_report(path, json);
}

Result<Json> merge_reports(std::span<const std::filesystem::path> paths) {
  ENCFUZZ_TRY(json, read_json(paths[0]));
  ENCFUZZ_TRY(total, read_report(paths[0], json));
  for (const std::filesystem::path& path : paths.subspan(1)) {
    ENCFUZZ_TRY(more, read_report(path));
    if (const Result<> merged = merge(total, more); !merged)
      return bad_input("{} and {} cannot be merged: {}", paths[0].string(), path.string(),
                       merged.error().message);
  }
  if (paths.size() > 1) json.update(to_json(total));
  return std::move(json);
}

}  // namespace encfuzz
