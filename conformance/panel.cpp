#include "conformance/panel.h"

#include <algorithm>
#include <cctype>

namespace encfuzz {
namespace {

// Both end up in file names and reports.
bool is_plain_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '+' || c == '~';
  });
}

Result<> seat(const std::string& name, const Installation& installation, const Target& target,
              bool in_process, Panel& panel) {
  ENCFUZZ_TRY(config, installation.configure(name, target.profile));
  const bool built_in = config.path.parent_path() == installation.plugins;
  std::vector<std::unique_ptr<Oracle>> copies;
  while (copies.size() < panel.oracles.size()) {
    auto oracle =
        in_process ? open_in_process(config) : open_isolated(config, installation.isolation);
    // One version may lack a processor that the others have.
    if (!oracle && built_in && oracle.error().cause == Error::Cause::input) {
      panel.absences.push_back(
          fmt::format("not checked against {}: {}", name, oracle.error().message));
      return {};
    }
    if (!oracle) return std::unexpected(oracle.error());
    copies.push_back(std::move(*oracle));
  }
  if (!is_plain_name(copies[0]->name()) || !is_plain_name(copies[0]->version()))
    return bad_input("{}: a plugin's name and version may only have letters, digits and -_.+~",
                     config.path.string());
  ENCFUZZ_TRY(description, copies[0]->describe());
  for (const auto& copy : copies) copy->expect(description);

  std::string label = built_in ? config.path.stem().string() : copies[0]->name();
  if (label == "table" || std::ranges::count(panel.parties, label, &Party::label) > 0)
    label += fmt::format("#{}", panel.parties.size() + 1);
  panel.parties.emplace_back(label, *copies[0], std::move(description), target);
  panel.configs.push_back(config);
  Party& party = panel.parties.back();
  party.is_lifted_from = built_in && label == party.name && target.has_own_table &&
                         party.is_origin && party.version == target.table.origin_version;
  if (panel.reference == kNone && party.has_opcodes() && copies[0]->can(ENCFUZZ_DECODE))
    panel.reference = panel.parties.size() - 1;
  for (size_t job = 0; job < copies.size(); ++job)
    panel.oracles[job].push_back(std::move(copies[job]));
  return {};
}

}  // namespace

Result<Panel> Panel::open(const Installation& installation, const Target& target,
                          const PanelOptions& options) {
  Panel panel;
  panel.oracles.resize(options.jobs);
  for (auto name = options.oracles.begin(); name != options.oracles.end(); ++name)
    if (std::find(options.oracles.begin(), name, *name) == name)
      ENCFUZZ_CHECK(seat(*name, installation, target, options.in_process, panel));
  if (!options.oracles.empty() && panel.parties.empty()) return bad_input("{}", panel.absences[0]);
  if (!options.oracles.empty()) return panel;

  if (const auto seated = seat("llvm", installation, target, options.in_process, panel); !seated)
    return bad_setup("{}", seated.error().message);
  if (panel.parties.empty()) return bad_setup("{}", panel.absences[0]);
  for (const char* name : {"capstone", "ptxas"}) {
    if (!target.profile.configures(name)) continue;
    const auto seated = seat(name, installation, target, options.in_process, panel);
    if (!seated && seated.error().cause == Error::Cause::setup)
      return std::unexpected(seated.error());
    if (!seated)
      panel.absences.push_back(
          fmt::format("not checked against {}: {}", name, seated.error().message));
  }
  return panel;
}

uint64_t Panel::crashes() const {
  uint64_t count = 0;
  for (const auto& job : oracles)
    for (const auto& oracle : job) count += oracle->crashes();
  return count;
}

Result<> Panel::health() const {
  for (const auto& job : oracles)
    for (const auto& oracle : job)
      if (const auto& failure = oracle->failure()) return std::unexpected(*failure);
  return {};
}

}  // namespace encfuzz
