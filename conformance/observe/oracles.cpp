#include "conformance/observe/oracles.h"

#include <algorithm>

#include "oracle/exec/protocol.h"
#include "oracle/oracle_name.h"

namespace encfuzz {
namespace {

Result<> open_syntaxes(const Installation& installation, const Profile& profile,
                       OpenOracles::One& one) {
  const std::string product = one.copies[0]->name();
  for (size_t at = 0; at < profile.syntaxes.size(); ++at) {
    PluginConfig config = one.config;
    // The first of two options counts.
    for (const auto& [key, value] : profile.syntaxes[at].options)
      if (cut(key, ".").first == product)
        config.options.insert(config.options.begin(), fmt::format("{}={}", key, value));
    if (config.options.size() == one.config.options.size()) continue;
    for (SyntaxCopies& copies : one.in_syntaxes) {
      auto oracle = open_isolated(config, installation.isolation);
      if (!oracle && oracle.error().cause != Error::Cause::unknown_target)
        return std::unexpected(oracle.error());
      if (!oracle) {
        one.lacked_syntaxes.push_back(
            {fmt::format("{}'s {} syntax", product, profile.syntaxes[at].name),
             oracle.error().message});
        break;
      }
      (*oracle)->expect(one.description);
      copies[at] = std::move(*oracle);
    }
  }
  return {};
}

template <typename Visit>
void for_each_copy(const Oracles& oracles, const Visit& visit) {
  for (size_t job = 0; job < oracles.copies.size(); ++job) {
    for (size_t oracle = 0; oracle < oracles.size(); ++oracle) {
      visit(*oracles.copies[job][oracle]);
      for (const auto& copy : oracles.in_syntaxes[job][oracle])
        if (copy) visit(*copy);
    }
  }
}

Result<OpenOracles::One> open_one(const std::string& name, const Installation& installation,
                                  const Profile& profile, const OracleChoice& choice) {
  ENCFUZZ_TRY(config, installation.configure(name, profile));
  if (choice.any_processor) config.options.emplace_back(kNearestCpuOption);
  std::vector<std::unique_ptr<Oracle>> copies;
  while (copies.size() < choice.jobs) {
    ENCFUZZ_TRY(oracle, choice.in_process && !config.instrumentation.needs_worker
                            ? open_in_process(config)
                            : open_isolated(config, installation.isolation));
    copies.push_back(std::move(oracle));
  }
  if (!is_plain_name(copies[0]->name()) || !is_plain_name(copies[0]->version()))
    return bad_input("{}: a plugin's name and version may only have letters, digits and -_.+~",
                     config.path.string());
  // What a user's plugin says may depend on anything.
  const bool is_kept = !installation.compiled.empty() && installation.has_oracle(name);
  ENCFUZZ_TRY(
      description,
      copies[0]->describe(is_kept ? installation.compiled / fmt::format("{}.{}", profile.name,
                                                                        config.path.stem().string())
                                  : ""));
  for (const auto& copy : copies) copy->expect(description);
  OpenOracles::One one{choice.names.empty() ? "" : name, config, std::move(description),
                       std::move(copies)};
  while (one.in_syntaxes.size() < choice.jobs)
    one.in_syntaxes.emplace_back(profile.syntaxes.size());
  if (choice.syntaxes && config.command.empty())
    ENCFUZZ_CHECK(open_syntaxes(installation, profile, one));
  return one;
}

}  // namespace

Result<OpenOracles> OpenOracles::open(const Installation& installation, const Profile& profile,
                                      const OracleChoice& choice) {
  const bool named = !choice.names.empty();
  OpenOracles opened;
  std::vector<std::string> names = named ? choice.names : std::vector{std::string(kLlvm)};
  for (const std::string_view each : kDefaultOracles) {
    const std::string name(each);
    if (named || !profile.configures(name) || (each == kQemu && !choice.emulator)) continue;
    if (installation.has_oracle(name)) {
      names.push_back(name);
    } else {
      opened.absences.push_back({name, ""});
    }
  }
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) != name) continue;
    if (const std::string label = OracleName::parse(*name).label;
        !label.empty() && std::any_of(names.begin(), name, [&](const std::string& other) {
          return OracleName::parse(other).label == label;
        }))
      return bad_input("two oracles have the name {}", label);
    auto one = open_one(*name, installation, profile, choice);
    const bool optional = named ? choice.may_lack_target : name != names.begin();
    if (one) {
      opened.all.push_back(std::move(*one));
    } else if (optional && one.error().cause == Error::Cause::unknown_target) {
      opened.absences.push_back({*name, one.error().message});
    } else {
      return named ? std::unexpected(one.error()) : bad_setup("{}", one.error().message);
    }
  }
  if (opened.all.empty()) return bad_input("{}", opened.absences[0].refusal);
  return opened;
}

Oracles Oracles::of(OpenOracles opened, const Target& target) {
  Oracles oracles;
  oracles.absences = std::move(opened.absences);
  for (OpenOracles::One& one : opened.all) {
    Oracle& first = *one.copies[0];
    std::string label = one.config.label.empty() ? first.name() : one.config.label;
    if (label == "table" || std::ranges::count(oracles.facts, label, &Identity::label) > 0)
      label += fmt::format("#{}", oracles.size() + 1);
    if (!one.config.command.empty()) {
      one.description = names_for_program(target.table, first.abilities());
      for (const auto& copy : one.copies) copy->expect(one.description);
    }
    const OracleFacts& facts = oracles.facts.emplace_back(
        Identity{label, first.name(), first.version(), "", one.config.commit}, first,
        std::move(one.description), target);
    oracles.configs.push_back(one.config);
    if (!one.name.empty()) oracles.names.push_back(one.name);
    if (oracles.reference == kNone && facts.has_opcodes() && facts.can(ENCFUZZ_DECODE) &&
        !facts.is_program())
      oracles.reference = oracles.size() - 1;
    oracles.copies.resize(one.copies.size());
    oracles.in_syntaxes.resize(one.copies.size());
    for (size_t job = 0; job < one.copies.size(); ++job) {
      oracles.copies[job].push_back(std::move(one.copies[job]));
      oracles.in_syntaxes[job].push_back(std::move(one.in_syntaxes[job]));
    }
    std::ranges::move(one.lacked_syntaxes, std::back_inserter(oracles.absences));
  }
  return oracles;
}

Result<Oracles> Oracles::open(const Installation& installation, const Target& target,
                              const OracleChoice& choice) {
  ENCFUZZ_TRY(opened, OpenOracles::open(installation, target.profile, choice));
  return of(std::move(opened), target);
}

bool Oracles::repeats_series() const {
  return std::ranges::any_of(facts, [&](const Identity& oracle) {
    return std::ranges::count(facts, oracle.series(), &Identity::series) > 1;
  });
}

uint64_t Oracles::crashes() const {
  uint64_t count = 0;
  for_each_copy(*this, [&](const Oracle& oracle) { count += oracle.crashes(); });
  return count;
}

Result<> Oracles::health() const {
  Result<> first;
  for_each_copy(*this, [&](const Oracle& oracle) {
    if (const auto& failure = oracle.failure(); failure && first) first = std::unexpected(*failure);
  });
  return first;
}

Result<> Oracles::take_digests() {
  for (size_t oracle = 0; oracle < size(); ++oracle) {
    if (!facts[oracle].digest.empty()) continue;
    ENCFUZZ_TRY(digest, copies[0][oracle]->digest());
    facts[oracle].digest = digest;
  }
  return {};
}

}  // namespace encfuzz
