#include "conformance/triage/consequences.h"

#include <algorithm>
#include <numeric>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

bool is_within(Sort sort, Sort first, Sort last) { return sort >= first && sort <= last; }

// An assembler has its own spelling of a register, but keeps its first letter and its number.
bool names_register(std::string_view word, std::string_view name) {
  const auto number_in = [](std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    return text.substr(0, text.find_first_not_of("0123456789"));
  };
  const std::string own = lower_case(name);
  return !word.empty() &&
         (own.contains(word) || word.contains(own) ||
          (word[0] == own[0] && !number_in(own).empty() && number_in(word) == number_in(own)));
}

// Of two differences in one descriptor.
bool are_of_one_property(const Difference& later, const Difference& root) {
  const bool of_pseudo = root.sort == Sort::pseudo_property || root.sort == Sort::pseudo_registers;
  const std::string& property = of_pseudo ? root.actual.operands : root.place.name;
  if (later.place.name == "tie" || later.place.name == "sources")
    return property == "operands" || property == "tie";
  return property == later.place.name &&
         (root.sort != Sort::odd_sibling || root.place.type.empty() ||
          root.place.type == later.place.type);
}

bool follows_from(const Difference& later, const Difference& root) {
  using enum Sort;
  const bool same_oracle = later.oracle == root.oracle;
  if (is_within(root.sort, marked_invalid, table_operand))
    return is_within(later.sort, refusal, memory)
               ? same_oracle || later.counterpart == root.oracle
               : same_oracle && (is_within(later.sort, declared_count, declared_tie) ||
                                 is_within(later.sort, unencodable, unprinted_operand));
  if (!same_oracle) return false;
  if (root.sort == foreign_opcode)
    return is_between_decodes(later.sort) || later.sort == witness_acceptance ||
           later.sort == witness_mnemonic;
  if (later.sort == odd_sibling || later.sort == stated_usage || later.sort == stated_mnemonic)
    return root.facts().aspect == Aspect::descriptor && root.sort != later.sort &&
           are_of_one_property(later, root);
  if (later.kind() == Kind::execution)
    return root.kind() == Kind::effects && root.refuted == later.oracle &&
           (root.sort == no_access || root.facts().aspect == later.facts().aspect);
  const bool same_operand = root.place.operand >= 0 && later.place.operand == root.place.operand &&
                            (later.sort == reencoded_operand || later.sort == reassembled_operand ||
                             later.sort == unprinted_operand);
  if (is_within(root.sort, declared_class, declared_tie))
    return same_operand || (later.sort == own_text_refusal &&
                            names_register(later.actual.datum.text, root.actual.datum.text));
  if (root.sort == reencoded_operand) return same_operand;
  return (root.sort == reencoded_opcode && later.sort == reassembled_opcode) ||
         (root.sort == reencoded_refusal && later.sort == reassembled_refusal);
}

}  // namespace

ByCase group_by_case(const Triaged& batch) {
  ByCase by_case;
  if (batch.size() == 0) return by_case;
  by_case.starts.assign(batch.seen.cases.size() + 2, 0);
  for (const Difference& difference : batch.comparison.differences)
    if (difference.index) ++by_case.starts[*difference.index + 2];
  std::partial_sum(by_case.starts.begin(), by_case.starts.end(), by_case.starts.begin());
  by_case.numbers.resize(by_case.starts.back());
  for (size_t at = 0; at < batch.size(); ++at)
    if (batch[at].index) by_case.numbers[by_case.starts[*batch[at].index + 1]++] = at;
  return by_case;
}

std::optional<size_t> root_of(const Triaged& batch, const ByCase& by_case, size_t at) {
  const Judgement& judgement = batch.judgements[at];
  if (!batch[at].index || !is_fault(judgement.grade) || judgement.rule != kNone)
    return std::nullopt;
  for (const size_t other : by_case.at(*batch[at].index))
    if (other < at && is_fault(batch.judgements[other].grade) &&
        follows_from(batch[at], batch[other]))
      return other;
  return std::nullopt;
}

bool is_on_valid_instruction(const Triaged& batch, const ByCase& by_case, size_t at) {
  const Observations& seen = batch.seen;
  if (!batch[at].index) return false;
  const size_t index = *batch[at].index;
  const Case& each = seen.cases[index];
  if (each.input.bytes.size == 0) return each.input.text.empty();
  if (!seen.is_instruction(index))
    return batch[at].sort == Sort::witness_refusal || batch[at].sort == Sort::assembled_acceptance;
  const size_t reference = seen.oracles.reference;
  // Where the budget left the text unassembled, only the plain case is known to be sound.
  if (reference != kNone && !each.assemble && seen.oracles[reference].can(ENCFUZZ_ASSEMBLE))
    return false;
  return std::ranges::none_of(by_case.at(index), [&](size_t other) {
    return batch[other].sort == Sort::own_text_refusal && (!each.whole_row || other != at);
  });
}

}  // namespace encfuzz
