#include "conformance/triage/acceptance.h"

#include <algorithm>

#include "conformance/triage/name_patterns.h"
#include "conformance/triage/triage.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

bool has_name(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

// Whether the entry is of this fault in this series.
bool is_of(const BaselineEntry& entry, const Finding& finding, const std::string& series,
           const Reach& reach) {
  return (entry.oracle == series || entry.oracle == reach.against) &&
         (entry.id == finding.id || has_name(entry.former_ids, finding.id) ||
          has_name(reach.baseline_ids, entry.id));
}

// `checked` says that a whole check has been accepted. Its cases without a seed were sound on the
// rows that it did not list, and a rare fault there must not excuse them.
void add_opcodes(const Reach& reach, bool checked, const std::vector<std::string>& all,
                 BaselineEntry& entry) {
  std::set<std::string> names;
  std::set<std::string> random;
  for (const auto& [name, seeded] : reach.opcodes) {
    if (seeded && checked && reach.source.empty() && name != entry.opcode) {
      if (!entry.lists(name)) random.insert(name);
    } else if (!entry.expects_on(name)) {
      names.insert(name);
    }
  }
  // A pattern would also cover rows of the specification, which are not at hand here.
  entry.opcodes.add(reach.source.empty() ? abbreviate(names, all)
                                         : std::vector(names.begin(), names.end()));
  entry.random_opcodes.add(abbreviate(random, all));
  std::map<int64_t, std::set<std::string>> raised;
  for (const auto& [name, count] : reach.wrong_registers)
    if (count > entry.wrong_registers_on(name)) raised[count].insert(name);
  for (const auto& [count, rows] : raised) entry.wrong_registers[count].add(abbreviate(rows, all));
}

// What a person said of the older entries goes on in the one that takes their place.
void inherit(const BaselineEntry& older, BaselineEntry& entry) {
  if (entry.verdict == kVerdicts[0]) entry.verdict = older.verdict;
  if (!entry.comment.contains(older.comment))
    entry.comment += (entry.comment.empty() ? "" : " ") + older.comment;
}

void review(const AcceptOptions& options, BaselineEntry& entry) {
  const bool named = !options.ids.empty();
  if (!named && entry.verdict != kVerdicts[0]) return;
  if (!options.comment.empty() && (named || entry.comment.empty())) entry.comment = options.comment;
  if (!options.verdict.empty()) entry.verdict = options.verdict;
}

class Acceptor {
 public:
  Acceptor(const Verdict& run, const Table& table, std::vector<BaselineEntry>& entries,
           std::span<const BaselineRun> runs)
      : run_(run), runs_(runs), entries_(entries), stored_(entries.size()) {
    names_.reserve(table.rows.size());
    for (const Row& row : table.rows) names_.push_back(row.name);
  }

  void take(const Finding& finding, const std::string& series, const Reach& reach,
            const AcceptOptions& options) {
    std::optional<size_t> own;
    std::vector<size_t> older;
    for (size_t i = 0; i < entries_.size(); ++i) {
      const BaselineEntry& entry = entries_[i];
      if (entry.target != run_.target || !is_of(entry, finding, series, reach)) continue;
      // Where rules have changed, an entry goes to the first of the causes that it held.
      const bool fits =
          entry.id == finding.id || is_of_older_checks(run_.grouping) ||
          (entry.grouping != run_.grouping && !is_of_older_checks(entry.grouping) && !own);
      if (fits && (entry.oracle == series || entry.id == finding.id)) {
        own = i;
      } else if (i < stored_) {
        older.push_back(i);
      }
    }
    ++(own ? accepted.updated : accepted.added);
    if (!own) entries_.push_back({.target = run_.target, .oracle = series});
    BaselineEntry& entry = entries_[own.value_or(entries_.size() - 1)];
    if (!own || !is_of_older_checks(run_.grouping)) rename(finding, reach, entry);
    for (const size_t i : older) {
      // An entry that merely lists the rows may be of quite another cause.
      if (!own && reach.opcodes.contains(entries_[i].opcode)) inherit(entries_[i], entry);
      heirs_[i].push_back(&entry - entries_.data());
      if (!own && !options.ids.empty()) review(options, entries_[i]);
    }
    review(options, entry);
    entry.kinds |= finding.kinds;
    entry.repeatable = finding.repeatable;
    const bool checked = std::ranges::any_of(runs_, [&](const BaselineRun& each) {
      return each.target == run_.target && each.oracle == entry.oracle && !each.rows.empty();
    });
    add_opcodes(reach, checked, names_, entry);
  }

  // The ids of the older entries stay, for `repro` and `baseline` to look up. The first heir in the
  // same file takes an entry's place there, beside what a person wrote around it.
  void retire_older_entries() {
    for (const auto& [index, heirs] : heirs_) {
      const BaselineEntry& older = entries_[index];
      if (older.grouping == run_.grouping) continue;
      const auto with_example = std::ranges::find_if(
          heirs, [&](size_t heir) { return entries_[heir].lists(older.opcode); });
      BaselineEntry& heir = entries_[with_example == heirs.end() ? heirs[0] : *with_example];
      inherit(older, heir);
      heir.former_ids.push_back(older.id);
      std::ranges::copy(older.former_ids, std::back_inserter(heir.former_ids));
      if (heir.place.empty() && heir.oracle == older.oracle) heir.place = older.place;
      entries_[index].id.clear();
    }
    std::erase_if(entries_, [](const BaselineEntry& entry) { return entry.id.empty(); });
  }

  Accepted accepted;

 private:
  void rename(const Finding& finding, const Reach& reach, BaselineEntry& entry) const {
    // A stored example stays while it works, so that the file changes little.
    if (entry.id != finding.id) {
      if (!entry.id.empty()) entry.former_ids.push_back(entry.id);
      entry.id = finding.id;
      entry.summary = finding.words.summary;
      entry.kind = reach.kind;
      entry.input = reach.example.difference.input;
      entry.opcode = reach.example.difference.opcode;
      entry.source = reach.source;
      entry.against.clear();
    }
    entry.grouping = run_.grouping;
    if (entry.against.empty() && entry.oracle != reach.against) entry.against = reach.against;
  }

  const Verdict& run_;
  std::span<const BaselineRun> runs_;
  std::vector<BaselineEntry>& entries_;
  size_t stored_;
  std::vector<std::string> names_;
  std::map<size_t, std::vector<size_t>> heirs_;
};

bool is_meant(const BaselineEntry& entry, const std::string& glob) {
  return matches_glob(glob, entry.id) ||
         std::ranges::any_of(entry.former_ids,
                             [&](const std::string& id) { return matches_glob(glob, id); });
}

bool has_id(const Finding& finding, const std::string& glob,
            std::span<const BaselineEntry> entries) {
  return matches_glob(glob, finding.id) ||
         std::ranges::any_of(entries, [&](const BaselineEntry& entry) {
           return is_meant(entry, glob) &&
                  std::ranges::any_of(finding.reaches, [&](const auto& each) {
                    return is_of(entry, finding, each.first, each.second);
                  });
         });
}

bool is_fixed_in(const Verdict& run, const BaselineEntry& entry) {
  return run.target == entry.target &&
         std::ranges::any_of(run.fixed, [&](const Verdict::Fixed& each) {
           return each.oracle == entry.oracle &&
                  (each.id == entry.id || has_name(entry.former_ids, each.id));
         });
}

}  // namespace

bool has_fault_id(const Verdict& run, const std::string& glob,
                  std::span<const BaselineEntry> entries) {
  return std::ranges::any_of(run.findings, [&](const Finding& finding) {
    return is_fault(finding.grade) && has_id(finding, glob, entries);
  });
}

bool has_fixed_id(const Verdict& run, const std::string& glob,
                  std::span<const BaselineEntry> entries) {
  return std::ranges::any_of(entries, [&](const BaselineEntry& entry) {
    return is_meant(entry, glob) && is_fixed_in(run, entry);
  });
}

Accepted accept(const Verdict& run, const Table& table, const AcceptOptions& options,
                std::vector<BaselineEntry>& entries, std::span<const BaselineRun> runs) {
  const std::vector<BaselineEntry> before =
      options.ids.empty() ? std::vector<BaselineEntry>{} : entries;
  Acceptor acceptor(run, table, entries, runs);
  for (const Finding& finding : run.findings)
    if (is_fault(finding.grade) &&
        std::ranges::count(run.answered, finding.id, &Verdict::Answered::finding) == 0 &&
        (options.ids.empty() || std::ranges::any_of(options.ids, [&](const std::string& id) {
           return has_id(finding, id, before);
         })))
      for (const auto& [series, reach] : finding.reaches)
        acceptor.take(finding, series, reach, options);
  if (run.complete && options.ids.empty()) acceptor.retire_older_entries();
  return acceptor.accepted;
}

void record_checks(const Verdict& run, const Identity& oracle, BaselineContent& content) {
  const std::string series = oracle.series();
  const auto is_of_it = [&](const auto& each) {
    return each.target == run.target && each.oracle == series;
  };
  if (!is_of_older_checks(run.grouping) && !is_emulator_series(series) &&
      std::ranges::none_of(content.entries, is_of_it) &&
      std::ranges::none_of(content.runs, is_of_it))
    content.runs.push_back(
        {.target = run.target, .oracle = series, .checks = kAllKinds, .edition = kEdition});
}

void record_run(const Verdict& run, const AcceptOptions& options, std::vector<BaselineRun>& runs) {
  for (const Verdict::Answered& answered : run.answered) {
    if (!options.ids.empty() &&
        (answered.finding.empty() || !allows(options.ids, answered.finding)))
      continue;
    auto record = std::ranges::find_if(runs, [&](const BaselineRun& each) {
      return each.target == run.target && each.oracle == answered.oracle;
    });
    if (record == runs.end())
      record = runs.insert(record, {.target = run.target, .oracle = answered.oracle});
    if (options.ids.empty()) {
      record->checks = kAllKinds;
      record->edition = kEdition;
    }
    record->lacks = answered.lacks;
    record->without = answered.without;
    for (const auto& [name, count] : answered.rows) record->rows[name] = count;
  }
}

size_t prune(std::span<const Verdict* const> runs, const std::vector<std::string>& ids,
             std::vector<BaselineEntry>& entries) {
  return std::erase_if(entries, [&](const BaselineEntry& entry) {
    bool fixed = false;
    for (const Verdict* run : runs) {
      if (run->target != entry.target) continue;
      fixed |= is_fixed_in(*run, entry);
      for (const Finding& finding : run->findings)
        for (const auto& [series, reach] : finding.reaches)
          if (is_fault(finding.grade) && is_of(entry, finding, series, reach)) return false;
    }
    return fixed && (ids.empty() || std::ranges::any_of(ids, [&](const std::string& id) {
                       return is_meant(entry, id);
                     }));
  });
}

}  // namespace encfuzz
