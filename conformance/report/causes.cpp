#include "conformance/report/causes.h"

#include <algorithm>

namespace encfuzz {

std::vector<SharedFault> faults_by_cause(std::span<const Report> reports, bool known) {
  std::vector<std::pair<const Finding*, const Report*>> all;
  for (const Report& report : reports)
    for (const Finding& finding : report.findings)
      if (is_fault(finding.grade) && finding.known == known) all.emplace_back(&finding, &report);
  std::ranges::stable_sort(all, {}, [](const auto& each) { return rank_of(*each.first); });
  std::vector<SharedFault> faults;
  std::map<std::string_view, size_t> places;
  for (const auto& [finding, report] : all) {
    const auto [place, fresh] =
        places.try_emplace(finding->cause.empty() ? finding->id : finding->cause, faults.size());
    if (fresh) faults.push_back({finding, {}});
    faults[place->second].targets.push_back(report->target);
  }
  return faults;
}

}  // namespace encfuzz
