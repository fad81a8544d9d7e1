// What a run of any command comes to. Every format is made from this one value.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "conformance/run/jobs.h"
#include "conformance/run/row_verdict.h"

namespace encfuzz {

struct Report : Verdict {
  struct RowLabel {
    std::string name;
    std::string cells;  // For each form, a pattern of the map's bits.
    bool partial = false;
    bool asked = false;          // The run was to exercise it.
    std::string mnemonic = {};   // As the reference prints the plain encoding, or else the table's.
    std::string extension = {};  // The row's features that a processor may lack, between commas.
  };

  // Of the rows, or of a specification's if the run was of those.
  struct Counts {
    size_t described = 0;
    size_t exercised = 0;
    size_t partial = 0;
    std::array<size_t, kKindNames.size()> checked{};  // By kind.
    std::vector<std::string> not_exercised;           // Of those asked for.
  };

  // What a run left out.
  struct Gaps {
    std::vector<Absence> absences;
    std::vector<std::string> without_baseline;  // Series.
    std::vector<std::string> unanswering;       // Oracles that nothing was compared with.
    Scope scope = Scope::everything;
    bool only_witnesses = false;
    bool outside_witness = false;  // The encodings that the specification does not cover.
    bool agreed_inputs = false;    // The table was not asked where the oracles agree.
    bool second_decoder = false;
    bool unknown_builds = false;                        // Of the oracles that its shards ran with.
    std::map<std::string, std::string> stand_ins = {};  // By oracle: the processor that it took.
    size_t foreign_rows = 0;
    size_t left_out_rows = 0;
    size_t added_rows = 0;
    std::vector<std::string> unreached = {};  // New opcodes that could not be added.
    std::map<std::pair<std::string, std::string>, size_t> lacked_rows =
        {};                      // By oracle and feature.
    bool spare_lineage = false;  // binutils would be the only decoder of another lineage.
    bool has_binutils = false;
    bool only_llvm = false;  // The user's table is TableGen's, and no source is of another lineage.
  };

  void count_rows(std::span<const RowLabel> row_labels, std::span<const RowUse> uses);
  // The names of the oracles and witnesses that take a row's encodings for instructions.
  std::vector<std::string_view> accepting(size_t row) const;
  // `confirmed`, `contradicted` or why it did not run; empty if no emulator had the row.
  std::string_view execution_of(size_t row) const;
  // How many rows have each of those.
  std::map<std::string_view, size_t> count_executions() const;
  // How many rows a witness bears out in that.
  size_t count_witnessed(uint8_t what) const;
  size_t count_unreviewed() const;
  size_t count_verdicts(RowVerdict::Status status) const;

  std::vector<uint64_t> seeds;  // Of the runs that it adds up.
  std::optional<Shard> shard;
  std::string origin;  // Of the table.
  Participants participants;
  std::optional<Choices> choices;
  std::optional<std::vector<std::string>> baselines;  // The files that were used.

  std::vector<RowLabel> labels;  // By row. A report has no pseudos among them.
  std::vector<unsigned> map_bits;
  Counts counts;
  size_t back_end_opcodes = 0;          // Without pseudos; 0 if no oracle says.
  std::vector<std::string> rule_names;  // By hit: the dialects and rules for the run's oracles.
  std::vector<RowVerdict> verdicts;     // If the run was of a specification's rows.
  // TOML for a user's rules, each for a tool that spells things in its own way.
  std::vector<std::string> dialects;

  bool is_void = false;  // Something that the user asked for was compared with nothing.
  Gaps gaps;
  std::vector<std::string> notices;  // The gaps in words.
};

// Adds up two runs on one target. It says in what they differ, if they cannot be.
Result<> merge(Report& report, const Report& more);

}  // namespace encfuzz
