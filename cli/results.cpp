#include "cli/results.h"

#include "conformance/report/render.h"
#include "conformance/summary.h"

namespace encfuzz {

Result<> record(const std::filesystem::path& out, const RunReport& report, size_t limit,
                const Json& more) {
  ENCFUZZ_CHECK(write_report(out, report, more));
  fmt::print("{}", format_summary(report, limit));
  std::fflush(stdout);
  return {};
}

Result<> finish_and_record(const std::filesystem::path& out, const RunPlan& plan, Setup& setup,
                           Progress progress, size_t limit) {
  const Shard& shard = plan.shard();
  if (shard.count > 1) {
    const ShardFile file(plan, setup);
    ENCFUZZ_CHECK(file.write(out / plan.setup.target / file.name(), progress));
  }
  ENCFUZZ_TRY(report, finish_run(plan, setup, std::move(progress)));
  if (shard.count == 1) return record(out, report, limit);
  report.notices.push_back(
      fmt::format("only shard {}/{}; `encfuzz report` merges them all", shard.index, shard.count));
  return record(out, report, limit, {{"shard", {{"index", shard.index}, {"count", shard.count}}}});
}

Result<Outcome> publish(const std::filesystem::path& out, const std::vector<std::string>& targets,
                        const std::vector<std::string>& formats) {
  ENCFUZZ_TRY(failed, render(out, targets, formats));
  fmt::print("Report: {}\n",
             report_path(out, targets.size() == 1 ? targets[0] : "<target>").string());
  if (formats.empty() || std::ranges::count(formats, "html") > 0)
    fmt::print("Page: {}\n", first_page(out, targets).string());
  return failed > 0 ? Outcome::faults : Outcome::clean;
}

}  // namespace encfuzz
