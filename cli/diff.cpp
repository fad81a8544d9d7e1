// encfuzz diff
#include "cli/results.h"
#include "cli/status_line.h"
#include "cli/target_plan.h"
#include "conformance/report/diff_files.h"

namespace encfuzz {

Result<Outcome> diff_command(const Installation& installation, const DiffArguments& arguments) {
  if (arguments.all != arguments.targets.empty())
    return bad_input("name the targets to compare, or give --all; `encfuzz targets` lists them");
  ENCFUZZ_TRY(chosen, chosen_targets(installation, arguments));
  ENCFUZZ_TRY(shard, Shard::parse(arguments.shard));
  ENCFUZZ_TRY(plan, plan_targets(installation, chosen, arguments,
                                 std::array{arguments.base, arguments.changed}));
  const std::vector<std::string> names = names_in(plan);
  ENCFUZZ_CHECK(prepare_diff_output(arguments.out, names));

  std::vector<DiffReport> reports;
  std::optional<Error> lack;
  for (const PlannedTarget& target : plan) {
    const std::string& name = target.name;
    const auto run_with_status = [&] {
      StatusLine status;
      const auto show = [&](size_t done, size_t total) {
        status.show(fmt::format("comparing {}: {}%", name, done * 100 / total));
      };
      SetupOptions setup = arguments.setup_for(name);
      setup.may_lack_feature |= chosen.size() > 1 || target.is_implied;
      setup.choices.oracles = target.oracles;
      return run_diff(installation,
                      {setup,
                       arguments.base,
                       arguments.changed,
                       {arguments.seed, arguments.samples, target.only, show, shard}});
    };
    const Result<Diff> diff = run_with_status();
    if (!diff && diff.error().cause != Error::Cause::unknown_target)
      return std::unexpected(diff.error());
    if (!diff) {
      lack = diff.error();
      if (names.size() > 1)
        std::fputs(fmt::format("{}: not checked, since neither build has it\n", name).c_str(),
                   stdout);
      continue;
    }
    if (shard.count > 1) {
      ENCFUZZ_CHECK(write_diff_shard(arguments.out, *diff));
    } else if (!diff->compared && diff->changes.rows.empty()) {
      return bad_input("{}: nothing was compared: the two builds answered no case", name);
    }
    ENCFUZZ_CHECK(record(arguments.out, reports.emplace_back(word_diff(*diff))));
  }
  if (reports.empty() && lack) return std::unexpected(*lack);
  return publish(arguments.out, reports);
}

}  // namespace encfuzz
