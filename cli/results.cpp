#include "cli/results.h"

#include "cli/terminal.h"
#include "conformance/report/diff_files.h"
#include "conformance/report/notices.h"
#include "conformance/report/render.h"
#include "conformance/report/summary.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

void show_summary(std::string_view summary, bool failed) {
  const auto [verdict, details] = cut(summary, "\n");
  const auto colour = failed ? fmt::terminal_color::red : fmt::terminal_color::green;
  // Unlike fmt::print, this does not throw: the other reports are due even if nobody reads this.
  std::fputs(fmt::format("{}\n{}", coloured(stdout, colour, verdict), details).c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

Result<std::optional<ShardFile>> start_shard(const std::filesystem::path& out, const RunPlan& plan,
                                             Setup& setup) {
  if (plan.shard().count == 1) return std::nullopt;
  ENCFUZZ_TRY(file, ShardFile::of(plan, setup));
  const std::filesystem::path path = out / plan.setup.target / file.name();
  ENCFUZZ_CHECK(require_own_or_absent(path));
  std::error_code error;
  std::filesystem::remove(path, error);
  return std::move(file);
}

Result<> require_verdict(const Report& report) {
  if (!report.is_void || report.count_faults(false) > 0) return {};
  return bad_input("{}: {}", report.target, why_void(report));
}

Result<Outcome> record(const std::filesystem::path& out, const Report& report, size_t limit,
                       const Json& more, bool is_campaign) {
  // One shard may well have no case that an oracle answers for.
  if (!report.shard) ENCFUZZ_CHECK(require_verdict(report));
  const std::filesystem::path folder = out / report.target;
  if (!is_campaign)
    ENCFUZZ_CHECK(
        clear_earlier_campaigns(folder, folder / "corpus" / (report.target + "-encodings")));
  ENCFUZZ_CHECK(write_report(out, report, more));
  const bool failed = report.count_faults(false) > 0;
  show_summary(format_summary(report, limit), failed);
  return failed ? Outcome::faults : Outcome::clean;
}

Result<Report> finish_shard(const std::filesystem::path& out, const RunPlan& plan,
                            const std::optional<ShardFile>& file, Setup& setup, Tally tally) {
  if (file) ENCFUZZ_CHECK(file->write(out / plan.setup.target / file->name(), tally));
  return finish_run(plan, setup, std::move(tally));
}

Result<Outcome> publish(const Installation& installation, const std::filesystem::path& out,
                        const std::vector<std::string>& targets,
                        const std::vector<std::string>& formats) {
  ENCFUZZ_TRY(failed, render(installation, out, targets, formats));
  const bool is_one = !targets.empty() &&
                      std::all_of(targets.begin() + 1, targets.end(), [&](const std::string& name) {
                        return name.starts_with(targets[0] + "+");
                      });
  fmt::print("Report: {}\n", report_path(out, is_one ? targets[0] : "<target>").string());
  if (formats.empty() || std::ranges::count(formats, "html") > 0) {
    fmt::print("Page: {}\n", first_page(out, is_one ? std::vector{targets[0]} : targets).string());
    if (is_one && targets.size() > 1)
      fmt::print("With its feature sets: {}\n", first_page(out, targets).string());
  }
  return failed > 0 ? Outcome::faults : Outcome::clean;
}

Result<> record(const std::filesystem::path& out, const DiffReport& report) {
  ENCFUZZ_CHECK(write_diff(out, report));
  show_summary(format_diff(report, kFindingsOnScreen), !report.changes.empty());
  return {};
}

Result<Outcome> publish(const std::filesystem::path& out, std::span<const DiffReport> reports) {
  ENCFUZZ_CHECK(write_diff_pages(out, reports));
  fmt::print("Report: {}\nPage: {}\nComment: {}\n",
             (out / (reports.size() == 1 ? reports[0].target : "<target>") / "diff.json").string(),
             (out / "diff.html").string(), (out / "diff.md").string());
  return std::ranges::all_of(reports,
                             [](const DiffReport& report) { return report.changes.empty(); })
             ? Outcome::clean
             : Outcome::faults;
}

}  // namespace encfuzz
