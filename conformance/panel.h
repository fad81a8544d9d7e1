// The oracles of a run, with a copy of each for every job.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "conformance/party.h"
#include "oracle/installation.h"

namespace encfuzz {

class Specification;

struct PanelOptions {
  std::vector<std::string>
      oracles;  // If empty: llvm and, where they know the target, capstone and ptxas.
  size_t jobs = 1;
  bool in_process = false;
  bool may_lack_target = false;  // A named oracle that does is left out, if another has it.
};

// Oracles that are open, but not yet joined to a table, which may meanwhile be read.
struct Seats {
  struct Seat {
    std::string argument;  // As the user named it; empty for a default.
    PluginConfig config;
    bool built_in;
    Table description;
    std::vector<std::unique_ptr<Oracle>> copies;  // By job.
  };

  static Result<Seats> open(const Installation& installation, const Profile& profile,
                            const PanelOptions& options);

  std::vector<Seat> taken;
  std::vector<std::string> absences;
};

// The options that choose a run's oracles and tables again, as the user typed them.
struct Choices {
  std::vector<std::string> as_arguments() const;

  std::vector<std::string> oracles;  // None for the defaults.
  std::vector<std::string> witnesses;
  std::string table;
};

struct Panel {
  static Panel of(Seats seats, const Target& target);
  static Result<Panel> open(const Installation& installation, const Target& target,
                            const PanelOptions& options);

  // The first failure of any oracle, after which a run's results are void.
  Result<> health() const;
  uint64_t crashes() const;  // Of all oracles, so far.

  std::vector<Party> parties;
  std::vector<PluginConfig> configs;  // By party.
  // The first party that decodes to opcodes, or kNone. The others' text is compared with its own.
  size_t reference = kNone;
  std::vector<std::vector<std::unique_ptr<Oracle>>> oracles;  // By job, then by party.
  std::vector<std::string> absences;  // A notice for each oracle that lacks the target.
  Choices choices;
  // Further witnesses. With `only_specifications`, the oracles are compared with nothing else.
  std::vector<std::shared_ptr<const Specification>> specifications;
  bool only_specifications = false;
};

}  // namespace encfuzz
