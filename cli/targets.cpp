// encfuzz targets
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "oracle/lift/coverage.h"

namespace encfuzz {
namespace {

using Coverages = std::map<std::string, Coverage>;  // By back end.

void print_coverage(const Coverages& coverages) {
  using enum Coverage::Reason;
  const auto print = [](std::string_view name, const Coverage& each) {
    fmt::print("{:<12}{:>8}{:>9}{:>9}{:>11}{:>12}{:>8.1f}%\n", name, each.opcodes, each.covered(),
               each.count(code_generation), each.count(duplicate), each.count(no_decoder),
               100.0 * static_cast<double>(each.covered()) /
                   static_cast<double>(each.covered() + each.count(no_decoder)));
  };
  fmt::print("back end     opcodes  covered  codegen  duplicate  no decoder  reached\n");
  Coverage all;
  for (const auto& [name, each] : coverages) {
    print(name, each);
    all.opcodes += each.opcodes;
    all.missing.insert(all.missing.end(), each.missing.begin(), each.missing.end());
  }
  if (!coverages.empty()) print("all", all);
}

Result<> print_missing(const Installation& installation, const Coverages& coverages,
                       const std::string& name) {
  auto found = coverages.find(name);
  if (found == coverages.end()) {
    ENCFUZZ_TRY(profile, installation.profile(name));
    found = coverages.find(profile.back_end());
  }
  if (found == coverages.end())
    return bad_input("the coverage of {0} is not on record; `encfuzz table coverage {0}` finds it",
                     name);
  for (const Coverage::Missing& each : found->second.missing)
    fmt::print("{}\t{}{}{}\n", each.opcode,
               Coverage::kReasonNames[static_cast<size_t>(each.reason)],
               each.decodes_as.empty() ? "" : " of ", each.decodes_as);
  return {};
}

Result<> print_target(const Installation& installation, const TargetsArguments& arguments,
                      const Profile& profile, const Coverages& coverages, size_t name_width) {
  if (arguments.with_encodings) {
    ENCFUZZ_TRY(table, read_target_table(profile));
    if (table.layouts.empty()) return {};
  }
  std::string text = profile.description;
  // ci/lift reads the back end's name from this.
  if (const auto found = coverages.find(profile.back_end());
      found != coverages.end() && profile.parent().empty())
    text += fmt::format(" ({}: the back end's targets cover {} of {} opcodes)", found->first,
                        found->second.covered(), found->second.opcodes);
  if (arguments.aliases)
    text = fmt::to_string(fmt::join(list_aliases(installation.data, profile.name), " "));
  fmt::print("{:<{}} {}\n", profile.name, name_width, text);
  return {};
}

}  // namespace

Result<Outcome> list_targets_command(const Installation& installation,
                                     const TargetsArguments& arguments) {
  std::vector<Profile> profiles;
  Coverages coverages;
  size_t name_width = 0;
  for (const std::string& name : list_targets(installation.data)) {
    ENCFUZZ_TRY(profile, read_profile(installation.data, name));
    if (!coverages.contains(profile.back_end())) {
      ENCFUZZ_TRY(coverage, read_coverage(installation, profile.back_end()));
      if (coverage) coverages[profile.back_end()] = std::move(*coverage);
    }
    name_width = std::max(name_width, profile.name.size());
    profiles.push_back(std::move(profile));
  }
  if (profiles.empty()) return bad_setup("{}: holds no targets", installation.data.string());
  if (!arguments.missing.empty()) {
    ENCFUZZ_CHECK(print_missing(installation, coverages, arguments.missing));
  } else if (arguments.coverage) {
    print_coverage(coverages);
  } else {
    for (const Profile& profile : profiles)
      ENCFUZZ_CHECK(print_target(installation, arguments, profile, coverages, name_width));
  }
  return Outcome::clean;
}

}  // namespace encfuzz
