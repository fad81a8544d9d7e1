// Writes a table by probing an oracle. docs/lifting.md gives the method.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/installation.h"
#include "oracle/lift/observation.h"
#include "oracle/lift/progress.h"

namespace encfuzz {

// A real opcode, or a glob for many, that the table has no row for.
struct Omission {
  std::string opcode;
  std::string reason;
};

struct Lifted {
  Table table;
  std::vector<Omission> omissions;
};

// As omitted.tsv has them.
std::string format_omissions(const Lifted& lifted);

// The oracle under study. Each copy gets a thread, and no result depends on how many there are.
struct Specimen {
  static Result<Specimen> open(const Installation& installation, const Profile& profile,
                               const std::string& oracle, size_t jobs);
  Result<> health() const;

  std::vector<std::unique_ptr<Oracle>> copies;
  std::vector<Prober> probers;
  std::unique_ptr<const Table> description;
};

// A lift from an encoder takes every opcode all the same.
Result<Lifted> lift_some(Specimen& specimen, const Profile& profile, const Wanted& wanted,
                         const Progress& progress);

// Every opcode, with `jobs` workers of the oracle of this name or path.
Result<Lifted> lift(const Installation& installation, const Profile& profile,
                    const std::string& oracle, size_t jobs, const Progress& progress);

}  // namespace encfuzz
