#include "cli/results.h"

#include "cli/terminal.h"
#include "conformance/report/render.h"
#include "conformance/report/summary.h"
#include "tables/file.h"
#include "tables/text.h"

namespace encfuzz {

Result<> prepare_run(const std::filesystem::path& out, const std::string& target) {
  ENCFUZZ_CHECK(prepare_output(out, {&target, 1}));
  return clear_earlier_campaigns(out / target, out / target / "corpus" / (target + "-encodings"));
}

Result<std::optional<ShardFile>> start_shard(const std::filesystem::path& out, const RunPlan& plan,
                                             const Setup& setup) {
  if (plan.shard().count == 1) return std::nullopt;
  ENCFUZZ_TRY(file, ShardFile::of(plan, setup));
  const std::filesystem::path path = out / plan.setup.target / file.name();
  ENCFUZZ_CHECK(require_own_or_absent(path));
  std::error_code error;
  std::filesystem::remove(path, error);
  return std::move(file);
}

Result<> require_verdict(const RunReport& report) {
  if (report.void_because.empty() || report.count_faults(false) > 0) return {};
  return bad_input("{}: {}", report.target, report.void_because);
}

Result<Outcome> record(const std::filesystem::path& out, const RunReport& report, size_t limit,
                       const Json& more) {
  // One shard may well have no case that an oracle answers for.
  if (!more.contains("shard")) ENCFUZZ_CHECK(require_verdict(report));
  ENCFUZZ_CHECK(write_report(out, report, more));
  const bool failed = report.count_faults(false) > 0;
  const std::string summary = format_summary(report, limit);
  const auto [verdict, details] = cut(summary, "\n");
  const auto colour = failed ? fmt::terminal_color::red : fmt::terminal_color::green;
  // Unlike fmt::print, this does not throw: the other reports are due even if nobody reads this.
  std::fputs(fmt::format("{}\n{}", coloured(stdout, colour, verdict), details).c_str(), stdout);
  std::fflush(stdout);
  return failed ? Outcome::faults : Outcome::clean;
}

Result<Outcome> finish_and_record(const std::filesystem::path& out, const RunPlan& plan,
                                  const std::optional<ShardFile>& file, Setup& setup,
                                  Progress progress, size_t limit) {
  const Shard& shard = plan.shard();
  if (file) ENCFUZZ_CHECK(file->write(out / plan.setup.target / file->name(), progress));
  ENCFUZZ_TRY(report, finish_run(plan, setup, std::move(progress)));
  if (shard.count == 1) return record(out, report, limit);
  report.notices.push_back(
      fmt::format("only shard {}/{}; `encfuzz report` merges them all", shard.index, shard.count));
  return record(out, report, limit, {{"shard", {{"index", shard.index}, {"count", shard.count}}}});
}

Result<Outcome> publish(const Installation& installation, const std::filesystem::path& out,
                        const std::vector<std::string>& targets,
                        const std::vector<std::string>& formats) {
  ENCFUZZ_TRY(failed, render(installation, out, targets, formats));
  fmt::print("Report: {}\n",
             report_path(out, targets.size() == 1 ? targets[0] : "<target>").string());
  if (formats.empty() || std::ranges::count(formats, "html") > 0)
    fmt::print("Page: {}\n", first_page(out, targets).string());
  return failed > 0 ? Outcome::faults : Outcome::clean;
}

}  // namespace encfuzz
