#include "conformance/report/render.h"

#include "conformance/report/formats.h"
#include "conformance/report/output_folder.h"
#include "conformance/report/report_json.h"
#include "tables/io/file.h"

namespace encfuzz {

Result<size_t> render(const Installation& installation, const std::filesystem::path& out,
                      std::span<const std::string> targets, std::span<const std::string> formats) {
  // A format that is already there would otherwise go on showing the run before.
  const auto wants = [&](std::string_view format, const std::filesystem::path& file) {
    return formats.empty() || std::ranges::count(formats, format) > 0 || is_own_file(out / file);
  };
  // Of runs that share the folder, the last to get here sees the reports of them all.
  const FolderLock lock(out);
  lock.wait();
  std::vector<Report> reports;
  size_t failed = 0;
  ENCFUZZ_TRY(paths, find_reports(out));
  for (const std::filesystem::path& path : paths) {
    const std::string name = path.parent_path().filename();
    const bool asked = std::ranges::count(targets, name) > 0;
    // The folder may hold other programs' files too.
    if (path == out / "report.json" || (!is_own_file(path) && !installation.profile(name)))
      continue;
    auto report = read_report(path);
    if (!report && asked) return std::unexpected(report.error());
    // What an earlier run left must not cost this one its pages, nor pass for sound.
    if (!report) {
      Report unread;
      unread.notices = {"not checked: " + report.error().message};
      report = std::move(unread);
    }
    report->target = name;
    if (asked && report->count_faults(false) > 0) ++failed;
    if (asked && wants("html", std::filesystem::path(name) / "report.html"))
      ENCFUZZ_CHECK(write_file(out / name / "report.html", html_report(*report)));
    report->labels = {};
    reports.push_back(std::move(*report));
  }
  if (wants("html", "index.html"))
    ENCFUZZ_CHECK(write_file(out / "index.html", html_index(reports)));
  if (wants("markdown", "summary.md"))
    ENCFUZZ_CHECK(write_file(out / "summary.md", markdown_summary(reports)));
  if (wants("junit", "junit.xml")) ENCFUZZ_CHECK(write_file(out / "junit.xml", junit_xml(reports)));
  if (wants("sarif", "report.sarif"))
    ENCFUZZ_CHECK(write_file(out / "report.sarif", sarif_log(reports)));
  // Not *.sarif: given a folder, upload-sarif takes all of those, and refuses two of one tool.
  if (wants("sarif", "github.sarif.json"))
    ENCFUZZ_CHECK(write_file(out / "github.sarif.json", github_sarif_log(reports)));
  return failed;
}

std::filesystem::path first_page(const std::filesystem::path& out,
                                 std::span<const std::string> targets) {
  return targets.size() == 1 ? out / targets[0] / "report.html" : out / "index.html";
}

}  // namespace encfuzz
