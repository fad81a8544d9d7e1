// SARIF 2.1.0: a result for each fault, of which the known ones are suppressed.
#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/json.h"
#include "conformance/report/notices.h"
#include "conformance/report/summary.h"

namespace encfuzz {
namespace {

// A viewer takes brackets for a link, and braces for a placeholder.
Json message_of(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == '\\') plain += '\\';
    if (c == '{' || c == '}') plain += c;
    plain += c;
  }
  return {{"text", plain}};
}

Json result_of(const Report& report, const Finding& finding) {
  // Code scanning wants a file, and the target's profile is the nearest thing to one.
  const Json location = {
      {"physicalLocation",
       {{"artifactLocation",
         {{"uri", fmt::format("tables/data/{}/profile.toml", url_escaped(report.target))}}},
        {"region", {{"startLine", 1}}}}},
      {"logicalLocations", Json::array({{{"name", finding.opcode()}}})}};
  Json result = {{"ruleId", name_of(finding.kind())},
                 {"level", finding.known                 ? "note"
                           : finding.grade == Grade::low ? "warning"
                                                         : "error"},
                 {"message", message_of(fmt::format("{}: {}\n{}", report.target,
                                                    finding.words.summary, finding_text(finding)))},
                 {"locations", Json::array({location})},
                 {"partialFingerprints", {{"encfuzz/v1", finding.id}}},
                 {"baselineState", finding.known ? "unchanged" : "new"},
                 {"suppressions", Json::array()},
                 {"properties",
                  {{"target", report.target},
                   {"severity", name_of(finding.grade)},
                   {"input", input_text(finding)}}}};
  if (finding.known)
    result["suppressions"].push_back({{"kind", "external"}, {"justification", finding.comment}});
  return result;
}

}  // namespace

std::string sarif_log(std::span<const Report> reports) {
  Json rules = Json::array();
  for (const std::string_view kind : kKindNames)
    rules.push_back(
        {{"id", kind}, {"shortDescription", {{"text", fmt::format("A {} fault", kind)}}}});
  Json results = Json::array();
  Json notifications = Json::array();
  for (const Report& report : reports) {
    for (const Finding& finding : report.findings)
      if (is_fault(finding.grade)) results.push_back(result_of(report, finding));
    for (const std::string& notice : remarks_of(report))
      notifications.push_back(
          {{"level", "note"},
           {"message", message_of(fmt::format("{}: {}", report.target, notice))}});
  }
  const Json run = {{"tool", {{"driver", {{"name", "encfuzz"}, {"rules", rules}}}}},
                    {"invocations", Json::array({{{"executionSuccessful", true},
                                                  {"toolExecutionNotifications", notifications}}})},
                    {"results", results}};
  return dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}},
              1) +
         "\n";
}

}  // namespace encfuzz
