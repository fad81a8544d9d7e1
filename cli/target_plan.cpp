#include "cli/target_plan.h"

#include "conformance/run/check_run.h"

namespace encfuzz {
namespace {

Result<Globs> own_globs(const Installation& installation, const std::string& name,
                        const CasesArguments& arguments) {
  if (arguments.only.empty()) return Globs{};
  ENCFUZZ_TRY(profile, installation.profile(name));
  ENCFUZZ_TRY(table, load_table(installation, {name, arguments.table}));
  Globs globs = arguments.only;
  std::erase_if(globs, [&](const std::string& glob) {
    return std::ranges::none_of(table.rows,
                                [&](const Row& row) {
                                  return (!row.shared || profile.parent().empty()) &&
                                         matches_glob(glob, row.name);
                                }) &&
           std::ranges::none_of(
               table.matches, [&](const Match& match) { return matches_glob(glob, match.opcode); });
  });
  return globs;
}

Result<> add_feature_sets(const Installation& installation, const std::string& parent,
                          const CasesArguments& arguments, std::span<const std::string> tested,
                          std::vector<PlannedTarget>& plan) {
  if (!arguments.table.empty() || !arguments.features.empty()) return {};
  for (const std::string& name : list_feature_sets(installation.data, parent)) {
    if (std::ranges::count(arguments.targets, name) > 0) continue;
    ENCFUZZ_TRY(only, own_globs(installation, name, arguments));
    if (only.empty() != arguments.only.empty()) continue;
    ENCFUZZ_TRY(profile, installation.profile(name));
    ENCFUZZ_TRY(table, read_target_table(profile));
    // An older release would pass over the features that it does not know.
    const auto lacks_it = [&](const std::string& oracle) {
      const Identity identity = installation.identity_on(oracle, profile);
      return !profile.configures(identity.product) ||
             (identity.product == table.origin &&
              is_earlier_release(identity.version, table.origin_version));
    };
    if (arguments.oracles.empty() && tested.empty() && lacks_it(std::string(kLlvm))) continue;
    std::vector<std::string> oracles = arguments.oracles;
    std::erase_if(oracles, lacks_it);
    // Beside a user's tool that cannot take it, LLVM is only the reference.
    const auto is_users = [&](const std::string& oracle) {
      return !installation.has_oracle(oracle);
    };
    if (std::ranges::any_of(arguments.oracles, is_users) && std::ranges::none_of(oracles, is_users))
      continue;
    if (oracles.empty() == arguments.oracles.empty() && std::ranges::none_of(tested, lacks_it))
      plan.push_back({name, std::move(only), std::move(oracles), true});
  }
  return {};
}

}  // namespace

Result<std::vector<std::string>> chosen_targets(const Installation& installation,
                                                const CasesArguments& arguments) {
  if (!arguments.all) return arguments.targets;
  std::vector<std::string> names = list_targets(installation.data);
  std::erase_if(names, [](const std::string& name) { return name.contains('+'); });
  if (names.empty()) return bad_setup("{}: holds no targets", installation.data.string());
  return names;
}

Result<std::vector<PlannedTarget>> plan_targets(const Installation& installation,
                                                const std::vector<std::string>& names,
                                                const CasesArguments& arguments,
                                                std::span<const std::string> tested) {
  std::vector<PlannedTarget> plan;
  std::set<std::string> idle(arguments.only.begin(), arguments.only.end());
  for (const std::string& name : names) {
    ENCFUZZ_CHECK(installation.profile(name));
    const size_t first = plan.size();
    plan.push_back({name, arguments.only, arguments.oracles});
    ENCFUZZ_CHECK(add_feature_sets(installation, name, arguments, tested, plan));
    // The run itself then says which glob is idle, and knows the rows that it adds to the table.
    if (names.size() == 1 && plan.size() == 1) return plan;
    ENCFUZZ_TRY(only, own_globs(installation, name, arguments));
    if (!only.empty()) plan[first].only = only;
    if (only.size() != plan[first].only.size() && plan.size() > first + 1)
      plan.erase(plan.begin() + static_cast<ptrdiff_t>(first));
    if (only.empty() && !arguments.only.empty() && !plan[first].is_implied) {
      ENCFUZZ_TRY(table, load_table(installation, {name, arguments.table}));
      ENCFUZZ_CHECK(require_matches(arguments.only, table, name));
    }
    for (const PlannedTarget& each : std::span(plan).subspan(first))
      for (const std::string& glob : each.only) idle.erase(glob);
  }
  if (!idle.empty()) return bad_input("no row of these targets matches {}", *idle.begin());
  return plan;
}

std::vector<std::string> names_in(std::span<const PlannedTarget> plan) {
  std::vector<std::string> names(plan.size());
  std::ranges::transform(plan, names.begin(), &PlannedTarget::name);
  return names;
}

}  // namespace encfuzz
