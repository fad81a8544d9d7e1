#include "conformance/run/setup.h"

#include <algorithm>
#include <future>
#include <ranges>

#include "conformance/observe/lacked_features.h"
#include "conformance/observe/specification.h"
#include "conformance/triage/triage.h"
#include "oracle/lift/additions.h"
#include "tables/import/import.h"
#include "tables/io/spelling.h"

namespace encfuzz {
namespace {

// `subject` is the table of the run, if that is a specification.
Result<> open_witnesses(const Target* subject, Setup& setup) {
  const Target& target = *setup.target;
  ENCFUZZ_TRY(settings, read_specification_settings(target.profile));
  const auto add = [&](const std::filesystem::path& path, Table table) -> Result<> {
    if (table.rows.empty())
      return bad_input("{}: the table has no rows, so there is nothing to compare", path.string());
    ENCFUZZ_TRY(witness, Specification::open(path, std::move(table), target, settings));
    setup.participants.witnesses.push_back({witness->name, witness->table.origin});
    setup.witnesses.push_back(std::move(witness));
    return {};
  };
  if (subject != nullptr) ENCFUZZ_CHECK(add(setup.choices.table, subject->table));
  std::vector<std::filesystem::path> paths;
  if (setup.choices.table.empty()) paths = settings.witnesses;
  paths.insert(paths.end(), setup.choices.witnesses.begin(), setup.choices.witnesses.end());
  for (const std::filesystem::path& path : paths) {
    ENCFUZZ_TRY(table, import_table_for(path, target.profile));
    ENCFUZZ_CHECK(add(path, std::move(table)));
  }
  return {};
}

Result<> require_setting(const Profile& profile, const SettingChoice& choice) {
  if (choice.address.value_or(0) > low_bits(profile.address_bits))
    return bad_input("the address {:#x} is beyond the {} bits of {}", *choice.address,
                     profile.address_bits, profile.name);
  if (choice.syntax.empty() || choice.syntax == profile.syntax ||
      profile.find_syntax(choice.syntax) != kNone)
    return {};
  std::string names = profile.syntax;
  for (const Profile::Syntax& syntax : profile.syntaxes) names += ", " + syntax.name;
  return bad_input("{} has no syntax {}; it has {}", profile.name, printable(choice.syntax, 60),
                   names);
}

Result<> open_older(const Installation& installation, SetupOptions options, Setup& setup) {
  if (options.choices.oracles.empty())
    return bad_input("--since names the older build of the last --oracle, and there is none");
  const std::string since = std::exchange(options.choices.since, "");
  const std::string last = std::exchange(options.choices.oracles.back(), since);
  options.baseline = {.none = true};
  ENCFUZZ_TRY(older,
              Setup::open(installation, options, setup.only_witnesses ? nullptr : setup.target));
  const size_t own = older.oracles.named(since);
  setup.changed = setup.oracles.named(last);
  setup.participants.older = own == kNone ? Identity{.label = since} : Identity(older.oracles[own]);
  if (const std::string& product = setup.participants.older->product;
      setup.changed != kNone && setup.oracles[setup.changed].product != product &&
      std::ranges::count(setup.oracles.facts, product, &Identity::product) > 0)
    return bad_input(
        "--since is the older build of the last --oracle, but {} is a {} and {} is not; "
        "name the changed oracle last",
        since, product, last);
  setup.older = std::make_unique<Setup>(std::move(older));
  return {};
}

// Oracles that only assemble or encode need someone's texts, and someone to read their bytes. An
// emulator needs someone's operands and registers.
bool needs_reference(const OpenOracles& opened) {
  const auto only_assembles = [](const OpenOracles::One& one) {
    const Oracle& oracle = *one.copies[0];
    return (oracle.can(ENCFUZZ_ASSEMBLE) || !one.config.command.empty()) &&
           !oracle.can(ENCFUZZ_DECODE) && !oracle.can(ENCFUZZ_PRINT);
  };
  const auto executes = [](const OpenOracles::One& one) { return one.config.emulator.has_value(); };
  const auto has_rows = [](const OpenOracles::One& one) { return !one.description.rows.empty(); };
  return std::ranges::all_of(opened.all, only_assembles) ||
         (std::ranges::any_of(opened.all, executes) && std::ranges::none_of(opened.all, has_rows));
}

// To lose an extension is a fault. So one counts as lacking only if the older build, or the run
// behind the baseline, did not have it either.
void excuse_lacked_features(Setup& setup) {
  for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle) {
    OracleFacts& facts = setup.oracles.facts[oracle];
    auto excused = find_lacked_features(*setup.target, setup.oracles, oracle);
    std::ranges::copy(std::views::keys(excused), std::back_inserter(facts.lacked_features));
    const BaselineRun* run = setup.baseline.run_of(facts.series());
    const size_t older =
        oracle == setup.changed ? setup.older->oracles.named(setup.choices.since) : kNone;
    std::erase_if(excused, [&](const auto& lacked) {
      if (older != kNone)
        return std::ranges::count(setup.older->oracles[older].lacked_features, lacked.first) == 0;
      return run != nullptr && !run->rows.empty() &&
             std::ranges::count(run->lacks, lacked.first) == 0 &&
             !names_feature(run->without, lacked.first);
    });
    facts.lacked_by_row = widest_by_row(*setup.target, excused);
  }
}

Result<std::shared_ptr<const Target>> load_with(const Installation& installation,
                                                const SetupOptions& options,
                                                const Additions& additions,
                                                const std::string& oracle) {
  ENCFUZZ_TRY(profile, installation.profile(options.target));
  ENCFUZZ_TRY(text, prepare_additions(
                        installation, profile, additions, oracle, options.jobs,
                        options.on_lift ? options.on_lift : [](std::string_view) {}));
  return Target::load(installation, options.target,
                      {.without = options.choices.without,
                       .features = additions.features,
                       .additions = std::move(text)});
}

// A fork or a later release has opcodes of which the table has never heard. The last such oracle
// is the one under test.
Result<std::shared_ptr<const Target>> add_new_opcodes(const Installation& installation,
                                                      const SetupOptions& options,
                                                      const OpenOracles& opened,
                                                      std::shared_ptr<const Target> target) {
  if (!target->lists_omissions || target->has_additions) return target;
  for (const OpenOracles::One& one : std::views::reverse(opened.all)) {
    const Oracle& oracle = *one.copies[0];
    if (oracle.name() != target->table.origin || !oracle.can(ENCFUZZ_DECODE) ||
        is_earlier_release(oracle.version(), target->table.origin_version))
      continue;
    if (Additions additions{"", target->unknown_opcodes(one.description)};
        !additions.opcodes.empty())
      return load_with(installation, options, additions,
                       one.name.empty() ? std::string(kLlvm) : one.name);
  }
  return target;
}

}  // namespace

Result<std::shared_ptr<const Target>> load_target(const Installation& installation,
                                                  const SetupOptions& options,
                                                  std::span<const std::string> oracles) {
  const Choices& choices = options.choices;
  if (choices.features.empty() || !choices.table.empty())
    return Target::load(installation, options.target,
                        {choices.table, choices.without, choices.features});
  ENCFUZZ_TRY(profile, installation.profile(options.target));
  for (const std::string& name : std::views::reverse(oracles))
    if (installation.identity_on(name, profile).product == kLlvm)
      return load_with(installation, options, {choices.features, {}}, name);
  return load_with(installation, options, {choices.features, {}}, std::string(kLlvm));
}

Result<> require_features(const Target& target, std::span<const std::string> globs) {
  std::set<std::string> all;
  for (size_t row = 0; row < target.left_out.size(); ++row)
    std::ranges::copy(target.extensions_of(row), std::inserter(all, all.end()));
  for (const std::string& glob : globs)
    if (std::ranges::none_of(all,
                             [&](const auto& name) { return names_feature({&glob, 1}, name); }))
      return bad_input("--without {}: no row of {} needs such a feature{}", printable(glob),
                       target.profile.name,
                       did_you_mean(glob, std::vector(all.begin(), all.end())));
  return {};
}

void Setup::judge(Finding& finding, std::string_view grouping) const {
  if (older == nullptr) return baseline.judge(finding, grouping);
  if (!is_fault(finding.grade)) return;
  finding.known = finding.example().known;
  for (auto& [series, reach] : finding.reaches)
    if (finding.reaches.size() == 1 && reach.new_opcodes.size() == reach.opcodes.size())
      reach.new_opcodes.clear();
}

Result<> Setup::health() const {
  ENCFUZZ_CHECK(oracles.health());
  return older == nullptr ? Result<>{} : older->health();
}

Result<Setup> Setup::open(const Installation& installation, const SetupOptions& options,
                          std::shared_ptr<const Target> loaded) {
  ENCFUZZ_TRY(profile, installation.profile(options.target));
  ENCFUZZ_CHECK(require_setting(profile, options.choices.settings));
  profile.add_features(options.choices.features);
  // Reading a table and reading an oracle's description are each half of the time to start.
  auto loading = std::async(std::launch::async, [&]() -> Result<std::shared_ptr<const Target>> {
    return loaded ? loaded : load_target(installation, options, options.choices.oracles);
  });
  auto opening = OpenOracles::open(
      installation, profile,
      {options.choices.oracles, options.jobs, options.in_process, options.may_lack_target,
       !options.choices.table.empty(), options.choices.settings.any && !options.in_process,
       options.choices.settings.any});
  ENCFUZZ_TRY(listed, loading.get());
  ENCFUZZ_TRY(opened, std::move(opening));
  ENCFUZZ_TRY(target, loaded ? loaded : add_new_opcodes(installation, options, opened, listed));
  ENCFUZZ_TRY(rules, read_rules(profile, options.choices.rules));
  if (needs_reference(opened)) {
    SetupOptions more = options;
    more.choices.oracles.emplace(more.choices.oracles.begin(), kLlvm);
    return open(installation, more, target);
  }

  // A specification has no descriptors or opcodes for rules to go by, so the own table stays.
  std::shared_ptr<const Target> subject;
  if (!options.choices.table.empty() && is_specification(target->table)) {
    ENCFUZZ_TRY(own,
                Target::load(installation, options.target, {.without = options.choices.without}));
    subject = std::exchange(target, std::move(own));
  }
  if (!options.may_lack_target && !options.may_lack_feature)
    ENCFUZZ_CHECK(require_features(*target, options.choices.without));
  Setup setup{.installation = installation,
              .target = std::move(target),
              .only_witnesses = subject != nullptr,
              .rules = std::move(rules),
              .choices = options.choices};
  setup.oracles = Oracles::of(std::move(opened), *setup.target);
  // The last must stay the last, though it lack the target.
  if (options.choices.since.empty()) setup.choices.oracles = setup.oracles.names;
  setup.participants = {.oracles = {setup.oracles.facts.begin(), setup.oracles.facts.end()},
                        .reference = static_cast<uint32_t>(setup.oracles.reference),
                        .table = setup.target->table_name};
  ENCFUZZ_CHECK(open_witnesses(subject.get(), setup));
  if (!options.choices.since.empty()) {
    ENCFUZZ_CHECK(open_older(installation, options, setup));
  } else {
    ENCFUZZ_TRY(baseline, Baseline::load(installation, setup.sources(), grouping_of(setup.rules),
                                         options.baseline));
    setup.baseline = std::move(baseline);
  }
  excuse_lacked_features(setup);
  return setup;
}

}  // namespace encfuzz
