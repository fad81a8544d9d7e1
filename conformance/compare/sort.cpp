#include "conformance/compare/sort.h"

namespace encfuzz {
namespace {

// clang-format off
#define ENCFUZZ_SORT(name, kind, aspect, operation, against, grade) \
  SortFacts{Sort::name, #name, Kind::kind, Aspect::aspect, ENCFUZZ_##operation, Against::against, Grade::grade}

constexpr std::array kSorts = {
  ENCFUZZ_SORT(death,                   crash,      death,      DECODE,   itself,  critical),
  ENCFUZZ_SORT(no_text,                 decode,     text,       PRINT,    itself,  high),
  ENCFUZZ_SORT(fewer_answers,           validity,   validity,   DECODE,   itself,  medium),
  ENCFUZZ_SORT(list_past_class,         validity,   operand,    PRINT,    itself,  medium),
  ENCFUZZ_SORT(misgivings,              validity,   validity,   DECODE,   table,   unpredictable),
  ENCFUZZ_SORT(marked_invalid,          validity,   validity,   DECODE,   table,   medium),
  ENCFUZZ_SORT(table_refusal,           validity,   validity,   DECODE,   table,   medium),
  ENCFUZZ_SORT(excluded_accepted,       validity,   validity,   DECODE,   table,   medium),
  ENCFUZZ_SORT(undescribed_accepted,    validity,   validity,   DECODE,   table,   medium),
  ENCFUZZ_SORT(table_length,            length,     length,     DECODE,   table,   high),
  ENCFUZZ_SORT(table_opcode,            decode,     mnemonic,   DECODE,   table,   high),
  ENCFUZZ_SORT(table_operand_count,     decode,     operand,    DECODE,   table,   high),
  ENCFUZZ_SORT(table_operand,           decode,     operand,    DECODE,   table,   high),
  ENCFUZZ_SORT(refusal,                 validity,   validity,   DECODE,   oracle,  medium),
  ENCFUZZ_SORT(acceptance,              validity,   validity,   DECODE,   oracle,  medium),
  ENCFUZZ_SORT(assembled_acceptance,    validity,   validity,   DECODE,   oracle,  medium),
  ENCFUZZ_SORT(misread_acceptance,      validity,   validity,   DECODE,   oracle,  medium),
  ENCFUZZ_SORT(length,                  length,     length,     DECODE,   oracle,  high),
  ENCFUZZ_SORT(mnemonic,                decode,     mnemonic,   DECODE,   oracle,  high),
  ENCFUZZ_SORT(operand_count,           decode,     operand,    DECODE,   oracle,  high),
  ENCFUZZ_SORT(operand_gap,             decode,     operand,    DECODE,   oracle,  high),
  ENCFUZZ_SORT(operand,                 decode,     operand,    DECODE,   oracle,  high),
  ENCFUZZ_SORT(punctuation,             decode,     text,       DECODE,   oracle,  high),
  ENCFUZZ_SORT(read,                    effects,    read,       EFFECTS,  oracle,  medium),
  ENCFUZZ_SORT(write,                   effects,    write,      EFFECTS,  oracle,  medium),
  ENCFUZZ_SORT(no_access,               effects,    read,       EFFECTS,  oracle,  medium),
  ENCFUZZ_SORT(flow,                    effects,    flow,       EFFECTS,  oracle,  medium),
  ENCFUZZ_SORT(memory,                  effects,    memory,     EFFECTS,  oracle,  medium),
  ENCFUZZ_SORT(declared_count,          descriptor, operand,    DECODE,   itself,  medium),
  ENCFUZZ_SORT(declared_size,           descriptor, length,     DECODE,   itself,  medium),
  ENCFUZZ_SORT(declared_class,          descriptor, operand,    DECODE,   itself,  medium),
  ENCFUZZ_SORT(declared_type,           descriptor, operand,    DECODE,   itself,  medium),
  ENCFUZZ_SORT(declared_tie,            descriptor, operand,    DECODE,   itself,  medium),
  ENCFUZZ_SORT(no_such_opcode,          descriptor, descriptor, DECODE,   table,   skew),
  ENCFUZZ_SORT(row_property,            descriptor, descriptor, DECODE,   table,   medium),
  ENCFUZZ_SORT(pseudo_property,         descriptor, descriptor, DECODE,   itself,  medium),
  ENCFUZZ_SORT(pseudo_registers,        descriptor, descriptor, DECODE,   itself,  medium),
  ENCFUZZ_SORT(unencodable,             reencode,   validity,   ENCODE,   itself,  medium),
  ENCFUZZ_SORT(reencoded_refusal,       reencode,   validity,   ENCODE,   itself,  high),
  ENCFUZZ_SORT(reencoded_opcode,        reencode,   mnemonic,   ENCODE,   itself,  high),
  ENCFUZZ_SORT(reencoded_operand,       reencode,   operand,    ENCODE,   itself,  high),
  ENCFUZZ_SORT(reencoded_length,        reencode,   length,     ENCODE,   itself,  high),
  ENCFUZZ_SORT(reencoded_unpredictable, reencode,   validity,   ENCODE,   itself,  medium),
  ENCFUZZ_SORT(lost_bits,               reencode,   operand,    ENCODE,   itself,  high),
  ENCFUZZ_SORT(table_encoding,          reencode,   encoding,   ENCODE,   table,   high),
  ENCFUZZ_SORT(second_encoding,         reencode,   encoding,   ENCODE,   itself,  second_encoding),
  ENCFUZZ_SORT(table_unencodable,       reencode,   validity,   ENCODE,   table,   medium),
  ENCFUZZ_SORT(table_reencoded,         reencode,   encoding,   ENCODE,   table,   high),
  ENCFUZZ_SORT(collision,               reencode,   encoding,   ENCODE,   table,   second_encoding),
  ENCFUZZ_SORT(own_text_refusal,        reassemble, validity,   ASSEMBLE, itself,  low),
  ENCFUZZ_SORT(reassembled_refusal,     reassemble, validity,   ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(reassembled_opcode,      reassemble, mnemonic,   ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(reassembled_operand,     reassemble, operand,    ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(second_opcode,           reassemble, mnemonic,   ASSEMBLE, itself,  second_encoding),
  ENCFUZZ_SORT(unprinted_operand,       reassemble, operand,    ASSEMBLE, itself,  medium),
  ENCFUZZ_SORT(changed_number,          reassemble, operand,    ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(printed_text_refusal,    reassemble, validity,   ASSEMBLE, oracle,  low),
  ENCFUZZ_SORT(decoder_needs_more,      feature,    feature,    DECODE,   table,   medium),
  ENCFUZZ_SORT(decoder_needs_less,      feature,    feature,    DECODE,   table,   medium),
  ENCFUZZ_SORT(assembler_needs_more,    feature,    feature,    ASSEMBLE, itself,  medium),
  ENCFUZZ_SORT(assembler_needs_less,    feature,    feature,    ASSEMBLE, itself,  medium),
  ENCFUZZ_SORT(match_needs_more,        feature,    feature,    ASSEMBLE, table,   medium),
  ENCFUZZ_SORT(match_needs_less,        feature,    feature,    ASSEMBLE, table,   medium),
  ENCFUZZ_SORT(match_refusal,           reassemble, validity,   ASSEMBLE, table,   medium),
  ENCFUZZ_SORT(match_member_refusal,    reassemble, operand,    ASSEMBLE, table,   medium),
  ENCFUZZ_SORT(match_opcode,            reassemble, mnemonic,   ASSEMBLE, table,   high),
  ENCFUZZ_SORT(match_unchecked,         reassemble, validity,   ASSEMBLE, table,   table_gap),
  ENCFUZZ_SORT(witness_refusal,         validity,   validity,   DECODE,   witness, medium),
  ENCFUZZ_SORT(witness_acceptance,      validity,   validity,   DECODE,   witness, medium),
  ENCFUZZ_SORT(witness_length,          length,     length,     DECODE,   witness, high),
  ENCFUZZ_SORT(witness_mnemonic,        decode,     mnemonic,   DECODE,   witness, high),
  ENCFUZZ_SORT(witness_operand,         decode,     operand,    DECODE,   witness, high),
  ENCFUZZ_SORT(misplaced_field,         decode,     operand,    DECODE,   witness, high),
  ENCFUZZ_SORT(ignored_field,           decode,     operand,    DECODE,   witness, high),
  ENCFUZZ_SORT(vector_refusal,          validity,   validity,   DECODE,   vector,  skew),
  ENCFUZZ_SORT(vector_text,             decode,     text,       DECODE,   vector,  skew),
  ENCFUZZ_SORT(overlap,                 decode,     encoding,   DECODE,   table,   medium),
  ENCFUZZ_SORT(empty_form,              validity,   encoding,   DECODE,   table,   medium),
  ENCFUZZ_SORT(unsound_row,             descriptor, descriptor, DECODE,   table,   medium),
  ENCFUZZ_SORT(repeated_match,          reassemble, text,       ASSEMBLE, table,   second_encoding),
  ENCFUZZ_SORT(unmarked,                validity,   validity,   DECODE,   oracle,  unpredictable),
  ENCFUZZ_SORT(flag,                    effects,    write,      EFFECTS,  oracle,  medium),
  ENCFUZZ_SORT(detail_text,             detail,     detail,     EFFECTS,  itself,  medium),
  ENCFUZZ_SORT(detail_twin,             detail,     detail,     EFFECTS,  itself,  medium),
  ENCFUZZ_SORT(detail_bytes,            detail,     detail,     EFFECTS,  itself,  medium),
  ENCFUZZ_SORT(detail_shift,            detail,     detail,     EFFECTS,  itself,  medium),
  ENCFUZZ_SORT(detail_access,           detail,     detail,     EFFECTS,  itself,  medium),
  ENCFUZZ_SORT(unaccessed,              detail,     detail,     EFFECTS,  itself,  medium),
  ENCFUZZ_SORT(target,                  decode,     operand,    DECODE,   itself,  high),
  ENCFUZZ_SORT(unsteady,                decode,     text,       DECODE,   itself,  high),
  ENCFUZZ_SORT(own_syntax_refusal,      reassemble, validity,   ASSEMBLE, itself,  low),
  ENCFUZZ_SORT(own_syntax_meaning,      reassemble, text,       ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(syntax_refusal,          decode,     text,       DECODE,   oracle,  low),
  ENCFUZZ_SORT(syntax_meaning,          decode,     text,       DECODE,   oracle,  high),
  ENCFUZZ_SORT(lost_symbol,             assemble,   operand,    ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(undecodable,             assemble,   validity,   ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(missed_label,            assemble,   operand,    ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(other_number,            assemble,   operand,    ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(other_register,          assemble,   operand,    ASSEMBLE, itself,  high),
  ENCFUZZ_SORT(forbidden,               assemble,   validity,   ASSEMBLE, itself,  medium),
  ENCFUZZ_SORT(unstable_alias,          assemble,   mnemonic,   ASSEMBLE, itself,  medium),
  ENCFUZZ_SORT(mute_refusal,            assemble,   validity,   ASSEMBLE, itself,  medium),
  ENCFUZZ_SORT(needless_refusal,        assemble,   validity,   ASSEMBLE, itself,  medium),
  ENCFUZZ_SORT(other_assembly,          assemble,   encoding,   ASSEMBLE, oracle,  high),
  ENCFUZZ_SORT(line_refusal,            assemble,   validity,   ASSEMBLE, oracle,  medium),
  ENCFUZZ_SORT(line_acceptance,         assemble,   validity,   ASSEMBLE, oracle,  medium),
};
// clang-format on

#undef ENCFUZZ_SORT

static_assert(std::ranges::is_sorted(kSorts, {}, &SortFacts::sort) &&
              kSorts.size() == static_cast<size_t>(kSorts.back().sort) + 1);

}  // namespace

const SortFacts& facts_of(Sort sort) { return kSorts[static_cast<size_t>(sort)]; }

std::optional<Sort> sort_named(std::string_view name) {
  const auto* found = std::ranges::find(kSorts, name, &SortFacts::name);
  return found == kSorts.end() ? std::nullopt : std::optional(found->sort);
}

}  // namespace encfuzz
