// encfuzz baseline
#include <algorithm>

#include "cli/commands.h"
#include "conformance/report/report_json.h"
#include "tables/io/file.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

// A run's baselines. A fault may move to that of the other oracle, so they change together.
class BaselineFiles {
 public:
  BaselineFiles(const Installation& installation, const Report& report, const fs::path& named) {
    if (!named.empty()) {
      files_.push_back({.path = named, .earlier = named});
      return;
    }
    for (const Identity& oracle : report.participants.oracles)
      if (const std::string series = oracle.series();
          std::ranges::count(files_, series, &File::series) == 0)
        files_.push_back({series,
                          baseline_path(installation.accepted, report.target, series),
                          find_baseline(installation, report.target, series),
                          {}});
  }

  fs::path folder() const { return files_[0].path.parent_path(); }

  Result<BaselineContent> read() {
    BaselineContent all;
    for (File& file : files_) {
      if (!path_exists(file.earlier)) continue;
      ENCFUZZ_TRY(stored, read_baseline(file.earlier));
      const auto take = [&](auto& records, auto& into) {
        for (const auto& record : records) file.places.insert(record.place);
        std::ranges::move(records, std::back_inserter(into));
      };
      take(stored.entries, all.entries);
      take(stored.runs, all.runs);
    }
    return all;
  }

  Result<> write(const BaselineContent& all) const {
    for (const File& file : files_) {
      const auto is_foreign = [&](const auto& record) {
        return record.place.empty() ? !file.series.empty() && record.oracle != file.series
                                    : !file.places.contains(record.place);
      };
      BaselineContent own = all;
      std::erase_if(own.entries, is_foreign);
      std::erase_if(own.runs, is_foreign);
      ENCFUZZ_CHECK(write_baseline(file.path, own, file.earlier));
    }
    return {};
  }

  std::string names() const {
    std::string text;
    for (const File& file : files_) text += (text.empty() ? "" : " and ") + file.path.string();
    return text;
  }

 private:
  struct File {
    std::string series;  // Empty for one that the user named, which takes them all.
    fs::path path;
    fs::path earlier;  // The one in force until now.
    std::set<std::string> places;
  };

  std::vector<File> files_;
};

Result<> require_ids(const Installation& installation, std::span<const Report> reports,
                     const BaselineArguments& arguments) {
  std::vector<std::string> idle = arguments.ids;
  for (const Report& report : reports) {
    if (idle.empty()) break;
    ENCFUZZ_TRY(content, BaselineFiles(installation, report, arguments.file).read());
    std::erase_if(idle, [&](const std::string& id) {
      return arguments.prune ? has_fixed_id(report, id, content.entries)
                             : has_fault_id(report, id, content.entries);
    });
  }
  if (idle.empty()) return {};
  return bad_input("these runs have no {}fault with the id {}", arguments.prune ? "fixed " : "",
                   idle[0]);
}

// A project's file holds what the corpus does not know.
void drop_shipped(const Installation& installation, const BaselineContent& own, Report& report) {
  std::erase_if(report.findings, [&](const Finding& finding) {
    return finding.known && !finding.verdict.empty() &&
           std::ranges::none_of(own.entries, [&](const BaselineEntry& entry) {
             return std::ranges::any_of(finding.reaches, [&](const auto& each) {
               return std::ranges::count(each.second.baseline_ids, entry.id) > 0;
             });
           });
  });
  std::erase_if(report.answered, [&](const Verdict::Answered& answered) {
    return answered.finding.empty() && answered.without.empty() &&
           path_exists(find_baseline(installation, report.target, answered.oracle));
  });
}

Result<> update(const Installation& installation, Report report,
                std::span<const Verdict* const> all, const BaselineArguments& arguments) {
  BaselineFiles files(installation, report, arguments.file);
  if (!files.folder().empty()) ENCFUZZ_CHECK(make_folder(files.folder()));
  // Or what another process accepts in the meantime would be lost.
  const FolderLock lock(files.folder());
  lock.wait();
  ENCFUZZ_TRY(content, files.read());
  if (arguments.prune) {
    const size_t dropped = prune(all, arguments.ids, content.entries);
    if (dropped > 0) ENCFUZZ_CHECK(files.write(content));
    fmt::print("{}: {} dropped in {}\n", report.target, dropped, files.names());
    return {};
  }
  ENCFUZZ_TRY(table, load_table(installation, {report.target, {}}));
  if (arguments.with_corpus) drop_shipped(installation, content, report);
  for (const Identity& oracle : report.participants.oracles)
    if (!arguments.with_corpus ||
        !path_exists(find_baseline(installation, report.target, oracle.series())))
      record_checks(report, oracle, content);
  record_run(report, arguments, content.runs);
  const Accepted accepted = accept(report, table, arguments, content.entries, content.runs);
  ENCFUZZ_CHECK(files.write(content));
  fmt::print("{}: {} added, {} updated in {}\n", report.target, accepted.added, accepted.updated,
             files.names());
  return {};
}

}  // namespace

Result<Outcome> baseline_command(const Installation& installation,
                                 const BaselineArguments& arguments) {
  std::vector<Report> reports;
  for (const fs::path& run : arguments.runs) {
    ENCFUZZ_TRY(paths, find_reports(run));
    for (const fs::path& path : paths) {
      ENCFUZZ_TRY(report, read_report(path));
      reports.push_back(std::move(report));
    }
  }
  ENCFUZZ_CHECK(require_ids(installation, reports, arguments));
  std::vector<const Verdict*> all;
  all.reserve(reports.size());
  for (const Report& report : reports) all.push_back(&report);
  for (const Report& report : reports) ENCFUZZ_CHECK(update(installation, report, all, arguments));
  return Outcome::clean;
}

}  // namespace encfuzz
