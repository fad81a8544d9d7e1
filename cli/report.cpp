// encfuzz report
#include "cli/results.h"
#include "conformance/report/diff_files.h"
#include "tables/io/file.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

struct Parts {
  std::vector<fs::path> reports;
  std::vector<fs::path> shards;
};

// A shard's own report only stands for the progress that is stored beside it.
Result<> gather(const fs::path& run, std::map<std::string, Parts>& targets) {
  ENCFUZZ_TRY(paths, find_reports(run));
  for (const fs::path& path : paths) {
    ENCFUZZ_TRY(report, read_report(path));
    Parts& parts = targets[report.target];
    if (!report.shard) {
      parts.reports.push_back(path);
      continue;
    }
    // Those of another count are of an earlier run.
    const std::vector<fs::path> shards = find_shards(path.parent_path(), report.shard->count);
    if (shards.empty())
      return bad_input("{}: it is of a shard, whose shard-I-of-N.json is missing", path.string());
    parts.shards.insert(parts.shards.end(), shards.begin(), shards.end());
  }
  return {};
}

Result<Outcome> report_diffs(const fs::path& out, std::span<const fs::path> paths) {
  ENCFUZZ_TRY(reports, merge_diffs(paths));
  std::vector<std::string> names(reports.size());
  std::ranges::transform(reports, names.begin(), &DiffReport::target);
  ENCFUZZ_CHECK(prepare_diff_output(out, names));
  for (const DiffReport& report : reports) ENCFUZZ_CHECK(record(out, report));
  return publish(out, reports);
}

Result<Outcome> report_checks(const Installation& installation, const ReportArguments& arguments,
                              const std::map<std::string, Parts>& targets) {
  std::vector<std::string> names;
  names.reserve(targets.size());
  for (const auto& [target, parts] : targets) names.push_back(target);
  // Nothing is written until every target has merged.
  std::map<std::string, Json> merged;
  for (const auto& [target, parts] : targets) {
    if (!parts.shards.empty() && !parts.reports.empty())
      return bad_input("{} is of a whole run, and {} a shard; merge the shards first",
                       parts.reports[0].string(), parts.shards[0].string());
    if (parts.shards.empty()) {
      ENCFUZZ_TRY(json, merge_reports(parts.reports));
      merged[target] = std::move(json);
    } else {
      ENCFUZZ_TRY(report, merge_shards(installation, parts.shards, arguments.given));
      ENCFUZZ_CHECK(require_verdict(report));
      merged[target] = to_json(report);
    }
  }
  ENCFUZZ_CHECK(prepare_output(arguments.out, names));
  for (const auto& [target, json] : merged)
    ENCFUZZ_CHECK(write_file(report_path(arguments.out, target), dump(json, 1) + "\n"));
  return publish(installation, arguments.out, names, arguments.formats);
}

}  // namespace

Result<Outcome> report_command(const Installation& installation, const ReportArguments& arguments) {
  std::map<std::string, Parts> targets;
  std::vector<fs::path> diffs;
  for (const fs::path& run : arguments.runs) {
    const std::vector<fs::path> own = find_diffs(run);
    diffs.insert(diffs.end(), own.begin(), own.end());
    if (own.empty() || (run != own[0] && find_reports(run))) ENCFUZZ_CHECK(gather(run, targets));
  }
  ENCFUZZ_TRY(checked,
              targets.empty() ? Outcome::clean : report_checks(installation, arguments, targets));
  ENCFUZZ_TRY(compared, diffs.empty() ? Outcome::clean : report_diffs(arguments.out, diffs));
  return std::max(checked, compared);
}

}  // namespace encfuzz
