// What comparing a batch's observations gives, and the comparisons, which have a file each.
#pragma once

#include <vector>

#include "conformance/compare/difference.h"
#include "conformance/observe/observations.h"
#include "conformance/observe/tokens.h"

namespace encfuzz {

// What a witness bore out of a case's row.
inline constexpr uint8_t kEncodingWitnessed = 1;
inline constexpr uint8_t kDescriptorWitnessed = 2;

struct Comparison {
  void ran(size_t index, size_t oracle, Kind kind) { checked[oracle][index] |= bit_of(kind); }

  // With any oracle.
  KindSet checked_at(size_t index) const {
    KindSet kinds = 0;
    for (const std::vector<KindSet>& each : checked) kinds |= each[index];
    return kinds;
  }

  // The result lasts until the next is added.
  Difference& add(size_t index, size_t oracle, Sort sort) {
    Difference& difference = differences.emplace_back();
    difference.sort = sort;
    difference.oracle = oracle;
    difference.index = index;
    return difference;
  }

  std::vector<std::vector<KindSet>> checked;  // By oracle and case: the checks that it has had.
  std::vector<uint8_t> witnessed;             // By case, unless a difference says otherwise.
  std::vector<Difference> differences;
};

// deaths.cpp
void compare_deaths(const Observations& seen, size_t oracle, Comparison& out);
// printing.cpp
void compare_empty_texts(const Observations& seen, size_t oracle, Comparison& out);
void compare_register_lists(const Observations& seen, Comparison& out);
void compare_printed_rows(const Observations& seen, size_t oracle, Comparison& out);
// table.cpp
void compare_with_table(const Observations& seen, size_t oracle, Comparison& out);
// foreign_opcodes.cpp
void compare_generations(const Observations& seen, size_t oracle, Comparison& out);
// declarations.cpp
void compare_with_descriptors(const Observations& seen, size_t oracle, Comparison& out);
// rows.cpp
void compare_rows(const Observations& seen, size_t oracle, Comparison& out);
// encoding.cpp
void compare_encodings(const Observations& seen, size_t oracle, Comparison& out);
// assembly.cpp
void compare_assemblies(const Observations& seen, size_t oracle, Comparison& out);
// lines.cpp. It passes over the lines that have a difference already.
void compare_lines(const Observations& seen, size_t oracle, Comparison& out);
// Adds a difference that goes from a line to its bytes, and to their decode.
Difference& add_line(const Observations& seen, size_t oracle, const LineTrial& trial, Sort sort,
                     Comparison& out);
// Whether the assembler warns of the line, and not just as well of what the bytes decode to.
bool warns_of_change(const Observations& seen, size_t oracle, size_t index);
// By case: whether the oracle's assembler has a difference on it.
std::vector<bool> faulted_lines(const Observations& seen, size_t oracle, const Comparison& out);
// line_values.cpp and forbidden_lines.cpp: of one instruction that decodes. True if they add one.
bool compare_line_values(const Observations& seen, size_t oracle, const LineTrial& trial,
                         Comparison& out);
bool compare_with_constraints(const Observations& seen, size_t oracle, const LineTrial& trial,
                              Comparison& out);
// assemblers.cpp: after every oracle's lines.
void compare_assemblers(const Observations& seen, size_t oracle, Comparison& out);
// features.cpp
void compare_features(const Observations& seen, size_t oracle, Comparison& out);
// matches.cpp
void compare_matches(const Observations& seen, size_t oracle, Comparison& out);
// witness.cpp. It adds only what the differences so far do not show.
void compare_with_witness(const Observations& seen, size_t witness, Comparison& out);
// stated_rows.cpp
void compare_stated_rows(const Observations& seen, size_t witness, Comparison& out);
// Whether the witness contradicts the oracle's decode of the case, or with kNone the table's.
bool witness_contradicts(const Observations& seen, size_t witness, size_t oracle, size_t index);

// sides.cpp: what the comparisons share.
Side side_of(const Item& item);
Side side_with_operands(const OracleFacts& oracle, const Item& item);
Side side_of(const Table& table, const Instruction& instruction);
// `register`, or such as `12-bit number`.
std::string field_type(const Table& table, const Field& field);
std::string field_bits(const Table& table, const Layout& layout, const Field& field);
// The bits of the row's fields. Rows of one format mostly share the code that checks their
// operands.
std::string format_of(const Table& table, const std::string& opcode);
// A lifted field may have its bits in another order, which its type makes up for. If a register's
// lie side by side, this is the run of them that a manual shows.
BitField bits_in_manual(const Table& table, const Layout& layout, const Field& field);
// Null if the instruction is invalid, or has only registers.
const Field* widest_number_field(const Table& table, const Instruction& instruction);
// Rows with the same widest number mostly share the code that checks its range.
std::string widest_number(const Table& table, const Instruction& instruction);
// Of a number that an assembler changed. `before` is the text up to it.
Place place_of_changed_number(const Table& table, std::span<const Token> before, int64_t given,
                              const Instruction& made);
// Of an operand that the oracle decoded.
Place operand_place(const Observations& seen, size_t oracle, const Item& item, size_t operand);
// Sets both data, and their relation.
void set_data(Difference& difference, Datum expected, Datum actual);

}  // namespace encfuzz
