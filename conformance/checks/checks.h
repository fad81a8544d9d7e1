// The checks. Each looks at one party's decodes in a batch, and has a file of its own.
#pragma once

#include <string>
#include <string_view>

#include "conformance/batch.h"

namespace encfuzz {

// crash_check.cpp
void check_crashes(Batch& batch, size_t party);
// For a crash in a later stage. `circumstance` goes before the detail.
void report_crash(Batch& batch, size_t party, size_t index, const Item& item,
                  std::string_view circumstance = "");
// For one on operands that nothing can encode.
void excuse_crash(Batch& batch, size_t party, const Item& item);
// Reports every death that neither of those has dealt with.
void check_stray_deaths(Batch& batch, size_t party);

// printing_check.cpp: an oracle that prints has a text for each instruction, and survives `print`.
void check_empty_texts(Batch& batch, size_t party);
void check_print_operation(Batch& batch, size_t party);
bool has_text(const Item& item);

// table_check.cpp: validity, length and decode, between the table and a party.
void check_against_table(Batch& batch, size_t party);

// register_list_check.cpp: for all parties.
void check_register_lists(Batch& batch);

// descriptor_check.cpp
void check_descriptors(Batch& batch, size_t party);

// row_check.cpp
void check_rows(Batch& batch, size_t party);

// feature_check.cpp
void check_features(Batch& batch, size_t party);

// matcher_check.cpp
void check_matches(Batch& batch, size_t party);

// encoder_check.cpp and printer_check.cpp: for an oracle that does not decode.
void check_encoder(Batch& batch, size_t party);
void check_printer(Batch& batch, size_t party);

// version_skew.cpp: makes a note of a mismatch that only shows a change between versions.
void allow_for_versions(const Batch& batch, Mismatch& mismatch);

// reencode_check.cpp
void check_reencoding(Batch& batch, size_t party);

// reassemble_check.cpp
void check_reassembly(Batch& batch, size_t party);
// The party's text for a case, after its text for the lead if there is one.
std::string statement_of(Batch& batch, size_t party, size_t index, std::string_view text);

// text_check.cpp: for cases that are text.
void check_texts(Batch& batch, size_t party);

// How a further decode differs from the party's decode of a case; an empty shape if they do not.
struct Difference {
  std::string operand;
  std::string_view shape;
};
Difference difference_between(const Batch& batch, size_t party, size_t index, const Item& after);
// Whether `after` shows what its bytes are. Where the decoder died, the table's refusal stands in.
bool can_be_judged(const Batch& batch, size_t index, const Item& after);
// The type of an operand that the party decoded, for a mismatch's identity.
std::string operand_type(const Batch& batch, size_t party, size_t index, size_t operand);
std::string field_type(const Table& table, const Field& field);
// An oracle's text on one line, in quotes.
std::string in_quotes(std::string_view text);

}  // namespace encfuzz
