#include "conformance/findings/acceptance.h"

#include <algorithm>
#include <set>

#include "conformance/findings/name_patterns.h"
#include "conformance/specification/specification.h"

namespace encfuzz {
namespace {

void add_opcodes(const Reach& reach, const std::vector<std::string>& all, BaselineEntry& entry) {
  // An entry may list thousands of names, and few patterns.
  const std::set<std::string> plain(entry.opcodes.begin(), entry.opcodes.end());
  std::vector<std::string> patterns = entry.opcodes;
  std::erase_if(patterns, [](const std::string& pattern) { return !pattern.contains('*'); });
  const auto listed = [&](const std::string& name) {
    return plain.contains(name) || std::ranges::any_of(patterns, [&](const std::string& pattern) {
             return matches_pattern(pattern, name);
           });
  };
  std::set<std::string> names;
  for (const auto& [name, seeded] : reach.opcodes) {
    entry.sampled |= seeded;
    if (!listed(name)) names.insert(name);
  }
  std::ranges::copy(all.empty() ? std::vector(names.begin(), names.end()) : abbreviate(names, all),
                    std::back_inserter(entry.opcodes));
}

}  // namespace

Accepted accept(const RunReport& report, const Table& table, const std::string& series,
                const AcceptOptions& options, std::vector<BaselineEntry>& entries) {
  const auto has_id = [&](const std::string& id) {
    return [&](const BaselineEntry& entry) {
      return entry.id == id && entry.oracle == series && entry.target == report.target;
    };
  };
  std::vector<std::string> all;
  all.reserve(table.rows.size());
  for (const Row& row : table.rows) all.push_back(row.name);

  Accepted accepted;
  for (const Finding& finding : report.findings) {
    const auto reach = finding.reaches.find(series);
    if (!is_fault(finding.grade) || reach == finding.reaches.end()) continue;
    if (!allows(options.ids, finding.id)) continue;
    auto entry = std::ranges::find_if(entries, has_id(finding.id));
    if (entry == entries.end())
      entry = std::ranges::find_if(entries, has_id(reach->second.baseline_id));
    const bool fresh = entry == entries.end();
    if (fresh) entry = entries.insert(entry, {.target = report.target, .oracle = series});
    ++(fresh ? accepted.added : accepted.updated);

    // A stored witness stays while it works, so that the file changes little.
    if (entry->id != finding.id) {
      entry->input = reach->second.witness.input;
      entry->opcode = reach->second.witness.opcode;
      entry->summary = finding.summary;
    }
    entry->id = finding.id;
    entry->kind = finding.kind;
    entry->grouping = report.grouping;
    if (entry->against.empty()) entry->against = reach->second.witness.against;
    const bool named = !options.ids.empty();
    if (named || entry->verdict == kVerdicts[0]) {
      if (!options.comment.empty() && (named || entry->comment.empty()))
        entry->comment = options.comment;
      if (!options.verdict.empty()) entry->verdict = options.verdict;
    }
    // A pattern would also cover rows of the specification, which are not at hand here.
    const bool specified = is_specification_origin(finding.stage);
    if (specified) entry->source = finding.stage;
    add_opcodes(reach->second, specified ? std::vector<std::string>{} : all, *entry);
  }
  return accepted;
}

size_t prune(std::span<const RunReport> reports, const std::string& target,
             const std::string& series, const std::vector<std::string>& ids,
             std::vector<BaselineEntry>& entries) {
  return std::erase_if(entries, [&](const BaselineEntry& entry) {
    if (entry.target != target || entry.oracle != series) return false;
    bool fixed = false;
    for (const RunReport& report : reports) {
      if (report.target != entry.target) continue;
      for (const BaselineEntry& each : report.fixed)
        fixed |= each.id == entry.id && each.oracle == entry.oracle;
      for (const Finding& finding : report.findings)
        if (const auto reach = finding.reaches.find(entry.oracle);
            reach != finding.reaches.end() &&
            (finding.id == entry.id || reach->second.baseline_id == entry.id))
          return false;
    }
    return fixed && allows(ids, entry.id);
  });
}

}  // namespace encfuzz
