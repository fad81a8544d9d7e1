#include <map>

#include "conformance/report/formats.h"
#include "conformance/report/report_json.h"
#include "tables/text.h"

namespace encfuzz {

std::string matrix_json(const StoredReport& report) {
  std::map<std::string_view, std::vector<size_t>> findings_of;
  Json findings = Json::array();
  for (const StoredFinding& finding : report.findings) {
    for (const std::string& opcode : finding.opcodes)
      findings_of[opcode].push_back(findings.size());
    findings.push_back({{"kind", finding.kind},
                        {"level", !finding.fault  ? "note"
                                  : finding.known ? "known"
                                                  : "new"},
                        {"summary", finding.summary}});
  }
  Json kinds = Json::array();
  for (const StoredReport::Check& check : report.checks) kinds.push_back(check.kind);
  Json rows = Json::array();
  for (const StoredReport::Row& row : report.rows) {
    unsigned checked = 0;
    for (size_t i = 0; i < report.checks.size() && i < 32; ++i)
      if (std::ranges::count(split(row.checked, " "), report.checks[i].kind) > 0)
        checked |= 1U << i;
    rows.push_back(Json::array(
        {row.name, checked, findings_of[row.name], row.accepted, row.cells, row.remark}));
  }
  // No text may end the script element that this goes into.
  std::string text;
  for (const char c : dump({{"kinds", kinds},
                            {"findings", findings},
                            {"rows", rows},
                            {"mapBits", report.map_bits}}))
    text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return text;
}

}  // namespace encfuzz
