// What `encfuzz repro` is asked about: hex, files or a finding's id.
#pragma once

#include "cli/commands.h"
#include "conformance/run/report.h"
#include "conformance/run/reproduction.h"

namespace encfuzz {

// What a finding was found with, unless the command line says otherwise.
struct Provenance {
  SetupOptions options;
  std::optional<Subject> subject;  // If the input is an id.
  std::string grouping;            // That the id is of.
  std::optional<Report> run;       // If that is from a report.
};

// An id is looked up in the last run and then in the baselines. A file in a run's faults/ is of
// that run.
Result<Provenance> find_provenance(const Installation& installation,
                                   const ReproArguments& arguments);

// Of arguments that are no id.
Result<std::vector<Subject>> find_subjects(const ReproArguments& arguments, Checker& checker);

}  // namespace encfuzz
