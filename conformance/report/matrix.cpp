// The data from which a page's script draws the matrix and the map.
#include <fmt/ranges.h>

#include <map>

#include "conformance/report/formats.h"
#include "conformance/report/json.h"
#include "conformance/report/summary.h"
#include "tables/hex.h"

namespace encfuzz {

std::string matrix_json(const Report& report) {
  std::map<std::string, std::vector<size_t>> findings_of;
  Json findings = Json::array();
  for (const Finding& finding : report.findings) {
    for (const std::string& opcode : finding.opcodes())
      findings_of[opcode].push_back(findings.size());
    std::string inputs;
    for (const Input& input : finding.examples) inputs += to_hex(input.bytes) + " ";
    findings.push_back({{"id", finding.id},
                        {"kinds", finding.kinds},
                        {"level", level_of(finding)},
                        {"summary", finding.words.summary},
                        {"suspects", finding.words.suspects},
                        {"inputs", inputs}});
  }
  Json rows = Json::array();
  // A specification's rows have a verdict in place of a list of checks.
  constexpr KindSet witnessed =
      bit_of(Kind::crash) | bit_of(Kind::length) | bit_of(Kind::validity) | bit_of(Kind::decode);
  for (const RowVerdict& verdict : report.verdicts) {
    const RowVerdict::Opinion& opinion = verdict.overall();
    rows.push_back(Json::array(
        {verdict.row, opinion.status == RowVerdict::Status::not_checked ? 0 : witnessed,
         findings_of[verdict.row], "", "",
         fmt::format("{}{}{}", RowVerdict::kStatusNames[static_cast<size_t>(opinion.status)],
                     opinion.reason.empty() ? "" : ": ", opinion.reason),
         ""}));
  }
  for (size_t row = 0; row < report.labels.size() && report.verdicts.empty(); ++row) {
    const Report::RowLabel& label = report.labels[row];
    std::vector<std::string> remarks;
    if (label.partial)
      remarks.emplace_back("partial: the table is exact for only some of its encodings");
    if (const std::string_view outcome = report.execution_of(row); !outcome.empty())
      remarks.push_back(fmt::format("execution: {}", outcome));
    rows.push_back(Json::array({label.name, report.rows[row].checked, findings_of[label.name],
                                fmt::to_string(fmt::join(report.accepting(row), "|")), label.cells,
                                fmt::to_string(fmt::join(remarks, "; ")), label.mnemonic}));
  }
  // No text may end the script element that this goes into.
  std::string text;
  for (const char c :
       dump({{"kinds", kKindNames},
             {"findings", findings},
             {"rows", rows},
             {"mapBits", report.verdicts.empty() ? report.map_bits : std::vector<unsigned>{}}}))
    text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return text;
}

}  // namespace encfuzz
