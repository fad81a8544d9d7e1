#include "conformance/report/conformance.h"

#include <algorithm>

namespace encfuzz {
namespace {

// By the names of rows.
struct Suspected {
  std::set<std::string> at_all;
  std::set<std::string> alone;
  std::set<std::string> of_misreading;
  std::set<std::string> lacking;
};

std::map<std::string, Suspected> suspected_rows(const Report& report) {
  constexpr KindSet misreading =
      bit_of(Kind::length) | bit_of(Kind::validity) | bit_of(Kind::decode);
  std::map<std::string, Suspected> sources;
  for (const Finding& finding : report.findings) {
    const std::vector<std::string>& suspects = finding.words.suspects;
    const std::vector<std::string> opcodes = finding.opcodes();
    const auto add = [&](std::set<std::string>& rows) {
      rows.insert(opcodes.begin(), opcodes.end());
    };
    if (finding.grade == Grade::skew && !suspects.empty()) add(sources[suspects[0]].lacking);
    if (!is_fault(finding.grade)) continue;
    for (const std::string& suspect : suspects) {
      add(sources[suspect].at_all);
      if (suspects.size() == 1) add(sources[suspect].alone);
      if ((finding.kinds & misreading) != 0) add(sources[suspect].of_misreading);
    }
  }
  return sources;
}

}  // namespace

Conformance conformance_of(const Report& report) {
  std::map<std::string, Suspected> suspected = suspected_rows(report);
  const std::vector<Identity>& oracles = report.participants.oracles;
  Conformance conformance;
  for (size_t oracle = 0; oracle < std::min<size_t>(oracles.size(), 32); ++oracle) {
    Conformance::OfOracle& its = conformance.oracles.emplace_back();
    const Suspected& rows = suspected[oracles[oracle].label];
    for (size_t row = 0; row < report.labels.size(); ++row) {
      const Report::RowLabel& label = report.labels[row];
      const auto has_bit = [&](uint32_t bits) { return ((bits >> oracle) & 1) != 0; };
      Conformity conformity =
          has_bit(report.rows[row].compared) ? Conformity::conforms : Conformity::not_checked;
      if (rows.lacking.contains(label.name) && !has_bit(report.rows[row].accepted))
        conformity = Conformity::lacking;
      if (rows.at_all.contains(label.name)) conformity = Conformity::faulty;
      ++its.all.rows[static_cast<size_t>(conformity)];
      ++its.by_extension[label.extension].rows[static_cast<size_t>(conformity)];
      if (conformity == Conformity::faulty && !rows.alone.contains(label.name)) ++its.disputed;
      if (conformity != Conformity::conforms) continue;
      for (const std::string_view name : report.accepting(row))
        if (report.participants.lineage_of(name) != oracles[oracle].lineage() &&
            !suspected[std::string(name)].of_misreading.contains(label.name))
          ++its.confirmed_by[std::string(name)];
    }
  }
  return conformance;
}

}  // namespace encfuzz
