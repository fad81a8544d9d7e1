#include "conformance/report/diff_files.h"

#include "conformance/report/diff_json.h"
#include "conformance/report/output_folder.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

// The diff.json files of one target. A shard's only stands for the values that are beside it.
struct DiffParts {
  std::vector<std::pair<fs::path, DiffReport>> whole;
  std::set<fs::path> shards;
};

Result<DiffReport> merge_diff_shards(const std::set<fs::path>& paths) {
  std::optional<Diff> total;
  Json run;
  std::map<uint64_t, fs::path> seen;
  for (const fs::path& path : paths) {
    ENCFUZZ_TRY(json, read_json(path));
    ENCFUZZ_TRY(
        part, reading(path, "a shard of a diff", [&]() -> Result<Diff> { return diff_of(json); }));
    if (!total) run = json["run"];
    for (const auto& [key, value] : run.items())
      if (json["run"].value(key, Json()) != value)
        return bad_input("{}: a mismatched shard: it has {} {}, where {} has {}", path.string(),
                         key, dump(json["run"].value(key, Json())), paths.begin()->string(),
                         dump(value));
    if (const auto [first, fresh] = seen.emplace(part.shard.index, path);
        !fresh || part.shard.index >= part.shard.count)
      return bad_input("shard {}/{} of {} is repeated: {} and {}", part.shard.index,
                       part.shard.count, part.target, first->second.string(), path.string());
    if (total)
      merge(*total, std::move(part));
    else
      total = std::move(part);
  }
  if (!total) return bad_input("there is no shard to merge");
  for (uint64_t index = 0; index < total->shard.count; ++index)
    if (!seen.contains(index))
      return bad_input("{} is missing shard {}/{}", total->target, index, total->shard.count);
  if (!total->compared && total->changes.rows.empty())
    return bad_input("{}: nothing was compared: the two builds answered no case", total->target);
  total->shard = {};
  return word_diff(*total);
}

}  // namespace

Result<> prepare_diff_output(const fs::path& out, std::span<const std::string> targets) {
  if (out.empty()) return bad_input("--out is empty; name a folder");
  std::vector<fs::path> folders = {out};
  for (const std::string& target : targets) folders.push_back(out / target);
  for (const fs::path& folder : folders)
    for (const char* name : {"diff.json", "diff.md", "diff.html"})
      ENCFUZZ_CHECK(require_own_or_absent(folder / name));
  return make_folder(out);
}

Result<> write_diff_shard(const fs::path& out, const Diff& diff) {
  const fs::path path =
      out / diff.target / fmt::format("diff-{}-of-{}.json", diff.shard.index, diff.shard.count);
  ENCFUZZ_CHECK(require_own_or_absent(path));
  return write_file(path, dump(to_json(diff)) + "\n");
}

Result<> write_diff(const fs::path& out, const DiffReport& report) {
  ENCFUZZ_CHECK(write_file(out / report.target / "diff.json", dump(to_json(report), 1) + "\n"));
  return write_diff_pages(out / report.target, {&report, 1});
}

Result<> write_diff_pages(const fs::path& out, std::span<const DiffReport> reports) {
  ENCFUZZ_CHECK(write_file(out / "diff.md", diff_markdown(reports)));
  return write_file(out / "diff.html", diff_html(reports));
}

std::vector<fs::path> find_diffs(const fs::path& run) {
  std::error_code error;
  std::vector<fs::path> paths = {run.filename() == "diff.json" ? run : run / "diff.json"};
  for (const auto& entry : fs::directory_iterator(run, error))
    paths.push_back(entry.path() / "diff.json");
  std::erase_if(paths, [](const fs::path& path) { return !is_file(path); });
  std::ranges::sort(paths);
  return paths;
}

Result<std::vector<DiffReport>> merge_diffs(std::span<const fs::path> paths) {
  std::map<std::string, DiffParts> targets;
  for (const fs::path& path : paths) {
    ENCFUZZ_TRY(json, read_json(path));
    ENCFUZZ_TRY(report, reading(path, "a diff",
                                [&]() -> Result<DiffReport> { return diff_report_of(json); }));
    DiffParts& parts = targets[report.target];
    const size_t before = parts.shards.size();
    if (report.shard.count == 1) parts.whole.emplace_back(path, report);
    for (const fs::path& file : files_in(path.parent_path()))
      if (matches_glob(fmt::format("diff-*-of-{}.json", report.shard.count), file.filename()))
        parts.shards.insert(file);
    if (report.shard.count > 1 && parts.shards.size() == before)
      return bad_input("{}: it is of a shard, whose diff-I-of-N.json is missing or given twice",
                       path.string());
  }
  std::vector<DiffReport> reports;
  for (auto& [target, parts] : targets) {
    if (parts.whole.size() + (parts.shards.empty() ? 0 : 1) > 1)
      return bad_input("{} is a whole diff of {}, and cannot be added to another",
                       parts.whole[0].first.string(), target);
    ENCFUZZ_TRY(report, parts.shards.empty() ? std::move(parts.whole[0].second)
                                             : merge_diff_shards(parts.shards));
    reports.push_back(std::move(report));
  }
  return reports;
}

}  // namespace encfuzz
