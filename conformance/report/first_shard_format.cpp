#include "conformance/report/first_shard_format.h"

#include "conformance/observe/specification.h"
#include "conformance/report/difference_json.h"

namespace encfuzz {
namespace {

Input listed_input(const Json& json) {
  return input_of({{"lead", json.at(0)}, {"bytes", json.at(1)}, {"text", json.at(2)}});
}

Finding listed_finding(const Json& json) {
  const auto kind = choice_of<Kind>(json.at("kind"), kKindNames);
  const std::string stage = json.at("stage");
  Finding finding{
      .id = json.at("id"),
      .kinds = bit_of(kind),
      .grade = choice_of<Grade>(json.at("grade"), kGradeNames),
      .valid = true,
      .count = json.at("count"),
      .reason = json.at("reason"),
      .words = {.summary = json.at("summary"), .stage = stage, .operand = json.at("operand")}};
  for (const Json& input : json.at("examples")) finding.examples.insert(listed_input(input));
  for (const Json& each : json.at("reaches")) {
    Reach& reach = finding.reaches[each.at("series")];
    reach.example = {
        .difference = {.input = listed_input(each.at("input")), .opcode = each.at("opcode")},
        .rank = each.at("rank")};
    reach.kind = kind;
    if (is_specification_origin(stage)) reach.source = stage;
    for (const Json& opcode : each.at("opcodes"))
      reach.opcodes.emplace(opcode.at(0).get<std::string>(), opcode.at(1).get<bool>());
    if (&finding.first_reach() != &reach) continue;
    each.at("detail").get_to(finding.words.detail);
    each.at("suspects").get_to(finding.words.suspects);
    each.at("evidence").get_to(finding.words.evidence);
  }
  if (finding.reaches.empty() || finding.words.summary.empty())
    throw WrongShape("a finding has no example or no summary");
  return finding;
}

}  // namespace

Tally tally_of_first_format(const Json& progress) {
  Tally tally;
  progress.at("cases").get_to(tally.cases);
  tally.compared = ~uint64_t{0};
  const Json& accepted = progress.at("accepted");
  for (const Json& checked : progress.at("checked"))
    tally.rows.push_back(
        {checked, accepted.at(tally.rows.size()), 0, accepted.at(tally.rows.size())});
  for (const Json& each : progress.at("findings"))
    tally.findings.push_back(listed_finding(each.at(1)));
  return tally;
}

}  // namespace encfuzz
