// The sorts of difference, and what all of one sort have in common.
#pragma once

#include "conformance/compare/kind.h"
#include "oracle/encfuzz_oracle.h"
#include "oracle/qemu/execution.h"

namespace encfuzz {

// What a difference is about.
enum class Aspect : uint8_t {
  death,
  validity,
  length,
  mnemonic,
  operand,
  text,
  encoding,
  read,
  write,
  flow,
  memory,
  descriptor,
  feature,
  detail,
};

inline constexpr std::array<std::string_view, 14> kAspectNames = {
    "death", "validity", "length", "mnemonic", "operand",    "text",    "encoding",
    "read",  "write",    "flow",   "memory",   "descriptor", "feature", "detail"};

// What an oracle is set against.
enum class Against : uint8_t { itself, table, oracle, witness, vector };

enum class Sort : uint8_t {
  // Within one answer.
  death,
  no_text,
  fewer_answers,
  list_past_class,
  // A decode against the table.
  misgivings,
  marked_invalid,
  table_refusal,
  excluded_accepted,
  undescribed_accepted,
  table_length,
  table_opcode,
  table_operand_count,
  table_operand,
  // A decode against the reference's.
  refusal,
  acceptance,
  assembled_acceptance,
  misread_acceptance,
  length,
  mnemonic,
  operand_count,
  operand_gap,
  operand,
  punctuation,
  // Effects against the reference's.
  read,
  write,
  no_access,
  flow,
  memory,
  // Descriptors.
  declared_count,
  declared_size,
  declared_class,
  declared_type,
  declared_tie,
  no_such_opcode,
  row_property,
  pseudo_property,
  pseudo_registers,
  // Encoding.
  unencodable,
  reencoded_refusal,
  reencoded_opcode,
  reencoded_operand,
  reencoded_length,
  reencoded_unpredictable,
  lost_bits,
  table_encoding,
  second_encoding,
  table_unencodable,
  table_reencoded,
  collision,
  // Assembling.
  own_text_refusal,
  reassembled_refusal,
  reassembled_opcode,
  reassembled_operand,
  second_opcode,
  unprinted_operand,
  changed_number,
  printed_text_refusal,
  // Features and matcher rows.
  decoder_needs_more,
  decoder_needs_less,
  assembler_needs_more,
  assembler_needs_less,
  match_needs_more,
  match_needs_less,
  match_refusal,
  match_member_refusal,
  match_opcode,
  match_unchecked,
  // A decode against a witness.
  witness_refusal,
  witness_acceptance,
  witness_length,
  witness_mnemonic,
  witness_operand,
  misplaced_field,
  ignored_field,
  // A decode against what a test expects.
  vector_refusal,
  vector_text,
  // A table against itself.
  overlap,
  empty_form,
  unsound_row,
  repeated_match,
  // What the reference calls unpredictable.
  unmarked,
  // A detail against another oracle's, and against its own text, bits and accesses.
  flag,
  detail_text,
  detail_twin,
  detail_bytes,
  detail_shift,
  detail_access,
  unaccessed,
  // A decode in another setting.
  target,
  unsteady,
  own_syntax_refusal,
  own_syntax_meaning,
  syntax_refusal,
  syntax_meaning,
  // A written line against its bytes.
  lost_symbol,
  undecodable,
  missed_label,
  other_number,
  other_register,
  forbidden,
  unstable_alias,
  mute_refusal,
  needless_refusal,
  // One assembler against another.
  other_assembly,
  line_refusal,
  line_acceptance,
  // What an emulator shows, against an oracle and then against the table, in the order of its
  // sorts.
  lacks_read,
  lacks_keep,
  lacks_write,
  lacks_load,
  lacks_store,
  lacks_branch,
  row_lacks_read,
  row_lacks_keep,
  row_lacks_write,
  row_lacks_load,
  row_lacks_store,
  row_lacks_branch,
  // The emulator's own.
  executed_length,
  emulator_death,
  // A row against its siblings, and against the other generations.
  odd_sibling,
  shared_mnemonic,
  foreign_opcode,
  // A row against a witness's, with no decoder between them.
  stated_usage,
  stated_mnemonic,
  stated_encoding,
  stated_field,
  stated_absence,
};

constexpr bool is_of_row(Sort sort) { return sort >= Sort::odd_sibling; }
constexpr bool is_of_execution(Sort sort) { return sort >= Sort::lacks_read && !is_of_row(sort); }
constexpr bool is_of_line(Sort sort) {
  return sort >= Sort::lost_symbol && sort < Sort::lacks_read;
}

constexpr Sort sort_of_lack(SeenEffect::Sort effect, bool of_table) {
  const Sort first = of_table ? Sort::row_lacks_read : Sort::lacks_read;
  return static_cast<Sort>(static_cast<int>(first) + static_cast<int>(effect));
}
constexpr std::optional<SeenEffect::Sort> lacked_effect(Sort sort) {
  if (sort < Sort::lacks_read || sort > Sort::row_lacks_branch) return std::nullopt;
  const Sort first = sort < Sort::row_lacks_read ? Sort::lacks_read : Sort::row_lacks_read;
  return static_cast<SeenEffect::Sort>(static_cast<int>(sort) - static_cast<int>(first));
}

constexpr bool is_of_detail(Sort sort) { return sort >= Sort::flag && sort <= Sort::unaccessed; }

// Whether two sides read the same bytes differently, which a third could decide.
constexpr bool is_between_decodes(Sort sort) {
  return sort >= Sort::table_refusal && sort <= Sort::punctuation;
}

struct SortFacts {
  Sort sort;
  std::string_view name;  // Ids and shards have it, so it never changes.
  Kind kind;
  Aspect aspect;
  encfuzz_stage operation;
  Against against;
  Grade grade;  // Unless the case or a rule gives another.
};

const SortFacts& facts_of(Sort sort);
std::optional<Sort> sort_named(std::string_view name);

}  // namespace encfuzz
