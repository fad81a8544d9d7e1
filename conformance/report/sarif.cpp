// SARIF 2.1.0, twice: in full, with the known faults suppressed, and in the part of it that GitHub
// reads.
#include "conformance/report/sarif.h"

#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/notices.h"
#include "conformance/report/phrases.h"
#include "conformance/report/summary.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

Json result_of(const Report& report, const Finding& finding) {
  // Code scanning wants a file, and the target's profile is the nearest thing to one.
  const Json location = {
      {"physicalLocation",
       {{"artifactLocation",
         {{"uri", fmt::format("tables/data/{}/profile.toml", url_escaped(report.target))}}},
        {"region", {{"startLine", 1}}}}},
      {"logicalLocations", Json::array({{{"name", finding.opcode()}}})}};
  Json result = {
      {"ruleId", name_of(finding.kind())},
      {"level", finding.known                 ? "note"
                : finding.grade == Grade::low ? "warning"
                                              : "error"},
      {"message", sarif_message(fmt::format("{}: {}\n{}", report.target, finding.words.summary,
                                            finding_text(finding)))},
      {"locations", Json::array({location})},
      {"partialFingerprints", {{"encfuzz/v1", finding.id}}},
      {"baselineState", finding.known ? "unchanged" : "new"},
      {"suppressions", Json::array()},
      {"properties",
       {{"target", report.target},
        {"severity", name_of(finding.grade)},
        {"input", input_text(finding.input())}}}};
  if (finding.known)
    result["suppressions"].push_back({{"kind", "external"}, {"justification", finding.comment}});
  return result;
}

// GitHub shows a rule's description as the alert's title, so each fault is a rule of its own.
Json alert_rule_of(const std::string& id, const Report& report, const Finding& finding) {
  // It takes 1,024 characters, and escaping may double them.
  const Json title =
      sarif_message(printable(fmt::format("{}: {}", report.target, finding.words.summary), 500));
  return {{"id", id},
          {"shortDescription", title},
          {"fullDescription", title},
          {"help", sarif_message(finding_text(finding))},
          {"properties", {{"tags", Json::array({report.target, name_of(finding.kind())})}}}};
}

// GitHub knows an alert by its rule, its file and this one fingerprint. Without it, every fault of
// a target would get the hash of the same line. A finding's kind is no part of them, since it is
// that of an example, which another seed may change.
Json alert_of(const std::string& id, const Report& report, const Finding& finding) {
  Json result = result_of(report, finding);
  result["ruleId"] = id;
  result["partialFingerprints"] = {{"primaryLocationLineHash", id}};
  result["locations"][0]["physicalLocation"]["region"] = {
      {"startLine", 1}, {"startColumn", 1}, {"endLine", 1}, {"endColumn", 2}};
  result.erase("suppressions");
  return result;
}

std::string sarif_of(std::span<const Report> reports, const Json& rules, const Json& results) {
  std::vector<std::string> notices;
  for (const Report& report : reports)
    for (const std::string& notice : remarks_of(report))
      notices.push_back(fmt::format("{}: {}", report.target, notice));
  return sarif_text(rules, results, notices);
}

}  // namespace

// A viewer takes brackets for a link, and braces for a placeholder.
Json sarif_message(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == '\\') plain += '\\';
    if (c == '{' || c == '}') plain += c;
    plain += c;
  }
  return {{"text", plain}};
}

std::string sarif_text(const Json& rules, const Json& results,
                       std::span<const std::string> notices) {
  Json notifications = Json::array();
  for (const std::string& notice : notices)
    notifications.push_back({{"level", "note"}, {"message", sarif_message(notice)}});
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

std::string sarif_log(std::span<const Report> reports) {
  Json rules = Json::array();
  for (const std::string_view kind : kKindNames)
    rules.push_back(
        {{"id", kind}, {"shortDescription", {{"text", fmt::format("A {} fault", kind)}}}});
  Json results = Json::array();
  for (const Report& report : reports)
    for (const Finding& finding : report.findings)
      if (is_fault(finding.grade)) results.push_back(result_of(report, finding));
  return sarif_of(reports, rules, results);
}

std::string github_sarif_log(std::span<const Report> reports) {
  Json rules = Json::array();
  Json results = Json::array();
  for (const Report& report : reports) {
    for (const Finding& finding : report.findings) {
      // GitHub would open an alert for a suppressed result too.
      if (!finding.is_new_fault()) continue;
      const std::string id = fmt::format("{}/{}", report.target, finding.id);
      rules.push_back(alert_rule_of(id, report, finding));
      results.push_back(alert_of(id, report, finding));
    }
  }
  return sarif_of(reports, rules, results);
}

}  // namespace encfuzz
