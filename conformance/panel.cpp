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
    if (!oracle) return std::unexpected(oracle.error());
    copies.push_back(std::move(*oracle));
  }
  if (!is_plain_name(copies[0]->name()) || !is_plain_name(copies[0]->version()))
    return bad_input("{}: a plugin's name and version may only have letters, digits and -_.+~",
                     config.path.string());
  ENCFUZZ_TRY(description, copies[0]->describe());
  for (const auto& copy : copies) copy->expect(description);
  seats.taken.push_back({options.oracles.empty() ? "" : name, config, built_in,
                         std::move(description), std::move(copies)});
  return {};
}

void join(Seats::Seat& seat, const Target& target, Panel& panel) {
  const Oracle& oracle = *seat.copies[0];
  std::string label = seat.built_in ? seat.config.path.stem().string() : oracle.name();
  if (label == "table" || std::ranges::count(panel.parties, label, &Party::label) > 0)
    label += fmt::format("#{}", panel.parties.size() + 1);
  Party& party = panel.parties.emplace_back(label, oracle, std::move(seat.description), target);
  panel.configs.push_back(seat.config);
  if (!seat.argument.empty()) panel.choices.oracles.push_back(seat.argument);
  if (panel.reference == kNone && party.has_opcodes() && oracle.can(ENCFUZZ_DECODE))
    panel.reference = panel.parties.size() - 1;
  panel.oracles.resize(seat.copies.size());
  for (size_t job = 0; job < seat.copies.size(); ++job)
    panel.oracles[job].push_back(std::move(seat.copies[job]));
}

}  // namespace

Result<Seats> Seats::open(const Installation& installation, const Profile& profile,
                          const PanelOptions& options) {
  const bool named = !options.oracles.empty();
  Seats seats;
  const auto leave_out = [&](std::string_view name, std::string_view why) {
    seats.absences.push_back(fmt::format("not checked against {}: {}", name, why));
  };
  std::vector<std::string> names = named ? options.oracles : std::vector<std::string>{"llvm"};
  for (const char* name : {"capstone", "ptxas"}) {
    if (named || !profile.configures(name)) continue;
    if (installation.has_oracle(name)) names.emplace_back(name);
    if (!installation.has_oracle(name)) leave_out(name, "this encfuzz was built without it");
  }
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) != name) continue;
    const Result<> seated = seat(*name, installation, profile, options, seats);
    if (seated) continue;
    const Error& error = seated.error();
    const bool optional = named ? options.may_lack_target : name != names.begin();
    if (optional && error.cause == Error::Cause::unknown_target) {
      leave_out(*name, error.message);
    } else {
      return named ? std::unexpected(error) : bad_setup("{}", error.message);
    }
  }
  if (seats.taken.empty()) return bad_input("{}", seats.absences[0]);
  return seats;
}

std::vector<std::string> Choices::as_arguments() const {
  std::vector<std::string> words;
  words.reserve(oracles.size() + witnesses.size() + 1);
  for (const std::string& oracle : oracles) words.push_back("--oracle=" + oracle);
  for (const std::string& witness : witnesses) words.push_back("--witness=" + witness);
  if (!table.empty()) words.push_back("--table=" + table);
  return words;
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
