#include "conformance/triage/blame.h"

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

std::optional<Suspicion> by_witness(const Observations& seen, const Difference& difference) {
  if (!is_between_decodes(difference.sort)) return std::nullopt;
  const bool table = difference.against() == Against::table;
  for (uint32_t witness = 0; witness < seen.witnesses.size(); ++witness) {
    const bool own = witness_contradicts(seen, witness, difference.oracle, *difference.index);
    if (own != witness_contradicts(seen, witness, table ? kNone : difference.counterpart,
                                   *difference.index))
      return Suspicion{own     ? Blame::oracle
                       : table ? Blame::table
                               : Blame::reference,
                       Evidence::witness, witness};
  }
  return std::nullopt;
}

// Whether two oracles differ from the reference at the same place.
bool are_at_one_place(const Difference& a, const Difference& b) {
  if (a.kind() != b.kind() || b.against() != Against::oracle || b.sort >= Sort::unmarked)
    return false;
  return a.kind() != Kind::effects ||
         (a.facts().aspect == b.facts().aspect && a.place.type == b.place.type &&
          a.place.name == b.place.name);
}

// A decoder's agreement counts only with a side that is not of its own lineage.
std::optional<Suspicion> by_other_decoder(const Triaged& batch, const ByCase& by_case,
                                          const Difference& difference) {
  const Oracles& oracles = batch.seen.oracles;
  const size_t index = *difference.index;
  for (uint32_t other = 0; other < oracles.size(); ++other) {
    if (other == difference.oracle || other == difference.counterpart ||
        (batch.comparison.checked[other][index] & bit_of(difference.kind())) == 0)
      continue;
    const unsigned knows = difference.sort == Sort::flow     ? ENCFUZZ_KNOWS_FLOW
                           : difference.sort == Sort::memory ? ENCFUZZ_KNOWS_MEMORY
                                                             : ENCFUZZ_KNOWS_REGISTERS;
    if (difference.kind() == Kind::effects &&
        (batch.seen.decoded(other, index).effects & knows) == 0)
      continue;
    const auto all = by_case.at(index);
    const auto its = std::ranges::find_if(all, [&](size_t at) {
      return batch[at].oracle == other && are_at_one_place(difference, batch[at]);
    });
    const bool with_reference = its == all.end();
    // One that is only too old for the instruction says nothing about it.
    if (!with_reference && batch.judgements[*its].grade == Grade::skew) continue;
    if (!with_reference &&
        (batch[*its].relation != difference.relation ||
         (difference.kind() != Kind::effects &&
          lower_case(batch[*its].actual.datum.text) != lower_case(difference.actual.datum.text))))
      continue;
    if (oracles[other].lineage() !=
        oracles[with_reference ? difference.counterpart : difference.oracle].lineage())
      return Suspicion{with_reference ? Blame::oracle : Blame::reference, Evidence::other_decoder,
                       other};
  }
  return std::nullopt;
}

// The reference's text leads back to the input, and the oracle's to other bytes, for which it has
// that same text.
bool has_one_text_for_two(const Observations& seen, const Difference& difference) {
  const size_t index = *difference.index;
  const std::vector<RoundTrip>& controls = seen.answers[difference.counterpart].assembled;
  const Item* own = seen.answers[difference.oracle].crossed[index].own;
  return own != nullptr && is_decoded(*own) && own->text == difference.actual.text &&
         !controls.empty() && controls[index].is_valid() &&
         controls[index].bytes == seen.consumed(difference.counterpart, index);
}

Suspicion against_table(const Observations& seen, const Difference& difference) {
  if (difference.sort == Sort::table_reencoded && difference.counterpart != kNone)
    return {Blame::oracle, Evidence::other_decoder, difference.counterpart};
  if (difference.sort == Sort::table_unencodable && seen.oracles[difference.oracle].is_program())
    return {Blame::oracle, Evidence::none};
  if (difference.allowance == Allowance::partial_row) return {Blame::table, Evidence::partial_row};
  if (difference.row != kNoRow && !seen.target.table.rows[difference.row].erratum.empty())
    return {Blame::oracle, Evidence::erratum};
  if (const auto suspicion = by_witness(seen, difference)) return *suspicion;
  return {Blame::both,
          seen.oracles[difference.oracle].is_origin ? Evidence::table_changed : Evidence::none};
}

Suspicion against_oracle(const Triaged& batch, const ByCase& by_case,
                         const Difference& difference) {
  // The usual texts agree, and the reference's text in this syntax leads back to the same.
  if (difference.sort == Sort::syntax_meaning) return {Blame::oracle, Evidence::contradiction};
  if (difference.sort == Sort::other_assembly && difference.allowance == Allowance::none)
    return {Blame::oracle, Evidence::read_back};
  if (const auto suspicion = by_witness(batch.seen, difference)) return *suspicion;
  if (difference.refuted != kNone)
    return {difference.refuted == difference.oracle ? Blame::oracle : Blame::reference,
            Evidence::execution};
  if (difference.sort == Sort::printed_text_refusal || difference.sort >= Sort::unmarked) return {};
  if (difference.sort == Sort::assembled_acceptance)
    return {Blame::reference, Evidence::own_assembler};
  if (const auto suspicion = by_other_decoder(batch, by_case, difference)) return *suspicion;
  if (difference.sort == Sort::no_access) return {Blame::oracle, Evidence::own_text};
  if (difference.kind() == Kind::decode && has_one_text_for_two(batch.seen, difference))
    return {Blame::oracle, Evidence::one_text};
  return {};
}

}  // namespace

Suspicion suspicion_of(const Triaged& batch, const ByCase& by_case, size_t at) {
  const Difference& difference = batch[at];
  if (lacked_effect(difference.sort))
    return {difference.against() == Against::table ? Blame::table : Blame::oracle,
            Evidence::execution};
  if (difference.sort == Sort::executed_length)
    return {Blame::oracle, Evidence::other_decoder, difference.counterpart};
  switch (difference.against()) {
    case Against::itself:
      if (difference.sort == Sort::fewer_answers) return {Blame::oracle, Evidence::earlier_answers};
      return {Blame::oracle,
              difference.kind() == Kind::crash ? Evidence::death : Evidence::contradiction};
    case Against::table:
      return against_table(batch.seen, difference);
    case Against::oracle:
      return against_oracle(batch, by_case, difference);
    case Against::witness:
      if (difference.allowance == Allowance::none)
        return {difference.of_table ? Blame::table : Blame::oracle, Evidence::witness,
                difference.counterpart};
      break;
    case Against::vector:
      break;
  }
  return {};
}

}  // namespace encfuzz
