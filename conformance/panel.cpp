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

Result<> seat(const std::string& name, const Installation& installation, const Profile& profile,
              const PanelOptions& options, Seats& seats) {
  ENCFUZZ_TRY(config, installation.configure(name, profile));
  const bool built_in = config.path.parent_path() == installation.plugins;
  std::vector<std::unique_ptr<Oracle>> copies;
  while (copies.size() < options.jobs) {
    auto oracle = options.in_process ? open_in_process(config)
                                     : open_isolated(config, installation.isolation);
    // One version may lack a processor that the others have.
    if (!oracle && built_in && oracle.error().cause == Error::Cause::input) {
      seats.absences.push_back(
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
  seats.taken.push_back({config, built_in, std::move(description), std::move(copies)});
  return {};
}

void join(Seats::Seat& seat, const Target& target, Panel& panel) {
  const Oracle& oracle = *seat.copies[0];
  std::string label = seat.built_in ? seat.config.path.stem().string() : oracle.name();
  if (label == "table" || std::ranges::count(panel.parties, label, &Party::label) > 0)
    label += fmt::format("#{}", panel.parties.size() + 1);
  Party& party = panel.parties.emplace_back(label, oracle, std::move(seat.description), target);
  panel.configs.push_back(seat.config);
  party.is_lifted_from = seat.built_in && label == party.name && target.has_own_table &&
                         party.is_origin && party.version == target.table.origin_version;
  if (panel.reference == kNone && party.has_opcodes() && oracle.can(ENCFUZZ_DECODE))
    panel.reference = panel.parties.size() - 1;
  panel.oracles.resize(seat.copies.size());
  for (size_t job = 0; job < seat.copies.size(); ++job)
    panel.oracles[job].push_back(std::move(seat.copies[job]));
}

}  // namespace

Result<Seats> Seats::open(const Installation& installation, const Profile& profile,
                          const PanelOptions& options) {
  Seats seats;
  for (auto name = options.oracles.begin(); name != options.oracles.end(); ++name)
    if (std::find(options.oracles.begin(), name, *name) == name)
      ENCFUZZ_CHECK(seat(*name, installation, profile, options, seats));
  if (!options.oracles.empty() && seats.taken.empty()) return bad_input("{}", seats.absences[0]);
  if (!options.oracles.empty()) return seats;

  if (const auto seated = seat("llvm", installation, profile, options, seats); !seated)
    return bad_setup("{}", seated.error().message);
  if (seats.taken.empty()) return bad_setup("{}", seats.absences[0]);
  for (const char* name : {"capstone", "ptxas"}) {
    if (!profile.configures(name)) continue;
    const auto seated = seat(name, installation, profile, options, seats);
    if (!seated && seated.error().cause == Error::Cause::setup)
      return std::unexpected(seated.error());
    if (!seated)
      seats.absences.push_back(
          fmt::format("not checked against {}: {}", name, seated.error().message));
  }
  return seats;
}

Panel Panel::of(Seats seats, const Target& target) {
  Panel panel;
  panel.absences = std::move(seats.absences);
  for (Seats::Seat& seat : seats.taken) join(seat, target, panel);
  return panel;
}

Result<Panel> Panel::open(const Installation& installation, const Target& target,
                          const PanelOptions& options) {
  ENCFUZZ_TRY(seats, Seats::open(installation, target.profile, options));
  return of(std::move(seats), target);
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
