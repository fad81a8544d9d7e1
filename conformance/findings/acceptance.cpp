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
  if (names.empty()) return;
  std::ranges::copy_if(all, std::inserter(names, names.end()), listed);
  std::ranges::copy_if(entry.opcodes, std::inserter(names, names.end()),
                       [](const std::string& pattern) { return !pattern.contains('*'); });
  entry.opcodes = all.empty() ? std::vector(names.begin(), names.end()) : abbreviate(names, all);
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
  std::set<std::string> alive;
  for (const Finding& finding : report.findings) {
    const auto reach = finding.reaches.find(series);
    if (!is_fault(finding.grade) || reach == finding.reaches.end()) continue;
    alive.insert(finding.id);
    if (!allows(options.ids, finding.id)) continue;
    auto entry = std::ranges::find_if(entries, has_id(finding.id));
    if (entry == entries.end())
      entry = std::ranges::find_if(entries, has_id(reach->second.baseline_id));
    const bool fresh = entry == entries.end();
    if (fresh) entry = entries.insert(entry, {.target = report.target, .oracle = series});
    ++(fresh ? accepted.added : accepted.updated);

    // A stored witness stays while it works, so that the file changes little.
    if (fresh || entry->id != finding.id ||
        std::ranges::any_of(report.fixed, [&](const auto& fixed) {
          return fixed.id == entry->id && fixed.oracle == series;
        })) {
      entry->input = reach->second.witness.input;
      entry->opcode = reach->second.witness.opcode;
    }
    entry->id = finding.id;
    entry->kind = finding.kind;
    entry->summary = finding.summary;
    entry->grouping = report.grouping;
    if (!options.verdict.empty()) entry->verdict = options.verdict;
    if (!options.comment.empty()) entry->comment = options.comment;
    // A pattern would also cover rows of the specification, which are not at hand here.
    const bool specified = is_specification_origin(finding.stage);
    if (specified) entry->source = finding.stage;
    add_opcodes(reach->second, specified ? std::vector<std::string>{} : all, *entry);
  }
  for (const BaselineEntry& fixed : report.fixed)
    if (options.prune && fixed.oracle == series && !alive.contains(fixed.id))
      accepted.dropped += std::erase_if(entries, has_id(fixed.id));
  return accepted;
}

}  // namespace encfuzz
