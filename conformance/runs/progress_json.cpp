#include "conformance/runs/progress_json.h"

#include "tables/hex.h"

namespace encfuzz {
namespace {

Json to_json(const Input& input) {
  return Json::array({input.lead, to_hex(input.bytes), input.text});
}

Input input_of(const Json& json) {
  const Encoding bytes = parse_hex(json.at(1).get<std::string>(), {}).value_or(Encoding{});
  return {std::min(json.at(0).get<uint8_t>(), bytes.size), bytes, json.at(2)};
}

Json to_json(const Finding& finding) {
  Json json = {{"id", finding.id},
               {"kind", name_of(finding.kind)},
               {"grade", name_of(finding.grade)},
               {"stage", finding.stage},
               {"operand", finding.operand},
               {"summary", finding.summary},
               {"reason", finding.reason},
               {"count", finding.count},
               {"examples", Json::array()},
               {"triggers", Json::array()},
               {"reaches", Json::array()}};
  for (const Input& input : finding.examples) json["examples"].push_back(to_json(input));
  for (const auto& [layout, input] : finding.triggers)
    json["triggers"].push_back(Json::array({layout, to_json(input)}));
  for (const auto& [series, reach] : finding.reaches) {
    const Witness& witness = reach.witness;
    Json opcodes = Json::array();
    for (const auto& [name, seeded] : reach.opcodes) opcodes.push_back(Json::array({name, seeded}));
    json["reaches"].push_back({{"series", series},
                               {"input", to_json(witness.input)},
                               {"opcode", witness.opcode},
                               {"detail", witness.detail},
                               {"suspects", witness.suspects},
                               {"evidence", witness.evidence},
                               {"rank", witness.rank},
                               {"against", witness.against},
                               {"opcodes", std::move(opcodes)}});
  }
  return json;
}

Result<Finding> finding_of(const Json& json, const Table& table) {
  const auto* kind = std::ranges::find(kKindNames, json.at("kind").get<std::string>());
  const auto* grade = std::ranges::find(kGradeNames, json.at("grade").get<std::string>());
  if (kind == kKindNames.end() || grade == kGradeNames.end() || json.at("reaches").empty())
    return bad_input("a finding has no known kind, grade or witness");
  Finding finding{.id = json.at("id"),
                  .kind = static_cast<Kind>(kind - kKindNames.begin()),
                  .grade = static_cast<Grade>(grade - kGradeNames.begin()),
                  .stage = json.at("stage"),
                  .operand = json.at("operand"),
                  .summary = json.at("summary"),
                  .reason = json.at("reason"),
                  .count = json.at("count")};
  for (const Json& input : json.at("examples")) finding.examples.insert(input_of(input));
  for (const Json& trigger : json.at("triggers")) {
    if (trigger.at(0).get<size_t>() >= table.layouts.size())
      return bad_input("a finding names a layout that the table lacks");
    finding.triggers.emplace(trigger.at(0).get<uint32_t>(), input_of(trigger.at(1)));
  }
  for (const Json& each : json.at("reaches")) {
    Reach& reach = finding.reaches[each.at("series")];
    reach.witness = {input_of(each.at("input")), each.at("opcode"),   each.at("detail"),
                     each.at("suspects"),        each.at("evidence"), each.at("rank"),
                     each.value("against", "")};
    for (const Json& opcode : each.at("opcodes"))
      reach.opcodes.emplace(opcode.at(0).get<std::string>(), opcode.at(1).get<bool>());
  }
  return finding;
}

}  // namespace

Json to_json(const std::map<std::string, UnreportedDeaths>& deaths) {
  Json json = Json::object();
  for (const auto& [label, counts] : deaths)
    json[label] = {{"killed", counts.killed}, {"unencodable", counts.unencodable}};
  return json;
}

Json to_json(const Progress& progress) {
  Json findings = Json::array();
  for (const auto& [cause, finding] : progress.tally.causes())
    findings.push_back(Json::array({cause, to_json(finding)}));
  return {{"cases", progress.cases},
          {"checked", progress.checked},
          {"accepted", progress.accepted},
          {"dialect_hits", progress.dialect_hits},
          {"rule_hits", progress.tally.rule_hits()},
          {"compared", progress.compared},
          {"unreported_deaths", to_json(progress.unreported_deaths)},
          {"findings", std::move(findings)}};
}

Result<Progress> read_progress(const Json& json, const Target& target) {
  Progress progress(target);
  if (json.at("checked").size() != progress.checked.size() ||
      json.at("accepted").size() != progress.accepted.size() ||
      json.at("dialect_hits").size() != progress.dialect_hits.size())
    return bad_input("it has other rows or rules than the target");
  json.at("cases").get_to(progress.cases);
  json.at("checked").get_to(progress.checked);
  json.at("accepted").get_to(progress.accepted);
  json.at("dialect_hits").get_to(progress.dialect_hits);
  progress.compared = json.value("compared", ~uint64_t{0});
  const Json deaths = json.value("unreported_deaths", Json::object());
  for (const auto& [label, counts] : deaths.items())
    progress.unreported_deaths[label] = {counts.at("killed"), counts.at("unencodable")};
  Tally::Causes causes;
  for (const Json& each : json.at("findings")) {
    ENCFUZZ_TRY(finding, finding_of(each.at(1), target.table));
    causes.emplace(each.at(0).get<std::string>(), std::move(finding));
  }
  progress.tally =
      Tally(std::move(causes), json.at("rule_hits").get<std::map<uint32_t, uint64_t>>());
  return progress;
}

}  // namespace encfuzz
