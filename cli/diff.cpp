// encfuzz diff
#include "cli/globs.h"
#include "cli/results.h"
#include "cli/status_line.h"
#include "conformance/report/diff_files.h"

namespace encfuzz {

Result<Outcome> diff_command(const Installation& installation, const DiffArguments& arguments) {
  if (arguments.all != arguments.targets.empty())
    return bad_input("name the targets to compare, or give --all; `encfuzz targets` lists them");
  const auto names = arguments.all ? list_targets(installation.data) : arguments.targets;
  if (names.empty()) return bad_setup("{}: holds no targets", installation.data.string());
  for (const std::string& name : names) ENCFUZZ_CHECK(installation.profile(name));
  ENCFUZZ_TRY(shard, Shard::parse(arguments.shard));
  ENCFUZZ_TRY(shares, share_globs(installation, names, arguments));
  ENCFUZZ_CHECK(prepare_diff_output(arguments.out, names));

  std::vector<DiffReport> reports;
  std::optional<Error> lack;
  for (const std::string& name : names) {
    const auto run_with_status = [&] {
      StatusLine status;
      const auto show = [&](size_t done, size_t total) {
        status.show(fmt::format("comparing {}: {}%", name, done * 100 / total));
      };
      SetupOptions setup = arguments.setup_for(name);
      setup.may_lack_feature |= names.size() > 1;
      return run_diff(installation,
                      {setup,
                       arguments.base,
                       arguments.changed,
                       {arguments.seed, arguments.samples, shares[name], show, shard}});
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
