#include "conformance/compare/decoders.h"

namespace encfuzz {
namespace {

// One oracle beside the reference.
struct Pair {
  const Item& expected(size_t i) const { return seen.decoded(reference, i); }
  const Item& actual(size_t i) const { return seen.decoded(oracle, i); }
  const std::string& opcode(size_t i) const {
    return seen.oracles[reference].row_of(expected(i)).name;
  }

  bool has_texts(size_t i) const {
    return seen.scope != Scope::lengths && is_decoded(expected(i)) && is_decoded(actual(i)) &&
           expected(i).length == actual(i).length && has_text(expected(i)) && has_text(actual(i));
  }

  bool same_text(size_t i) const {
    return texts.equal(expected(i).text, actual(i).text, opcode(i), expected(i).length);
  }

  void ran(size_t i, Kind kind, Comparison& out) const {
    out.ran(i, oracle, kind);
    out.ran(i, reference, kind);
  }

  Difference& add(size_t i, Sort sort, Comparison& out) const {
    Difference& difference = out.add(i, oracle, sort);
    difference.counterpart = reference;
    difference.expected = side_of(expected(i));
    difference.actual = side_of(actual(i));
    // A decoder may refuse an unpredictable encoding, but one that takes it must read it rightly.
    // Text that calls itself invalid is no measure for another's.
    if (is_decoded(expected(i)) && !is_valid(expected(i)) && !seen.ours[i].valid() &&
        (sort == Sort::refusal || expected(i).status == ENCFUZZ_MARKED_INVALID))
      difference.allowance = Allowance::unpredictable;
    return difference;
  }

  void compare_status(size_t i, Comparison& out) const {
    if (!is_answered(expected(i)) || !is_answered(actual(i))) return;
    ran(i, Kind::validity, out);
    if (!is_decoded(expected(i))) return;
    if (!is_decoded(actual(i))) {
      Difference& difference = add(i, Sort::refusal, out);
      difference.relation = Relation::missing;
      const RowId row = seen.row_of(i);
      difference.every_encoding =
          row != kNoRow && seen.answers[oracle].refuses_row[row].value_or(false);
      return;
    }
    if (expected(i).status == ENCFUZZ_SOFT_FAIL && is_valid(actual(i)) && !seen.ours[i].valid() &&
        !seen.oracles[oracle].has_opcodes())
      add(i, Sort::unmarked, out);
    ran(i, Kind::length, out);
    if (expected(i).length != actual(i).length) {
      Difference& difference = add(i, Sort::length, out);
      set_data(difference, Datum::of(expected(i).length), Datum::of(actual(i).length));
      difference.place.name = actual(i).length < expected(i).length ? "fewer" : "more";
    } else if (has_texts(i)) {
      ran(i, Kind::decode, out);
    }
  }

  void add_acceptance(size_t i, const CrossTrip& trip, Comparison& out) const {
    Sort sort = Sort::acceptance;
    if (trip.is_valid())
      sort = trip.bytes == seen.consumed(oracle, i) ? Sort::assembled_acceptance
                                                    : Sort::misread_acceptance;
    Difference& difference = add(i, sort, out);
    difference.relation = Relation::extra;
    difference.actual.bytes = trip.bytes;
  }

  // Whether the oracle's text is only another spelling of the reference's instruction.
  bool means_the_same(size_t i, const CrossTrip& trip) const {
    if (!trip.is_valid() || trip.bytes.size <= seen.cases[i].input.lead) return false;
    return trip.again == nullptr || trip.control == trip.bytes ||
           (is_decoded(*trip.again) &&
            texts.same_in_reference(expected(i).text, trip.again->text, opcode(i)));
  }

  void compare_answer(size_t i, Comparison& out) const {
    const CrossTrip& trip = seen.answers[oracle].crossed[i];
    const bool accepted = !is_decoded(expected(i));
    if (trip.status == ENCFUZZ_CRASHED ||
        (trip.again != nullptr && trip.again->status == ENCFUZZ_CRASHED)) {
      // The reference died on the question that would have settled it.
      for (const size_t side : {oracle, reference})
        out.checked[side][i] &= ~bit_of(accepted ? Kind::validity : Kind::decode);
    } else if (accepted) {
      add_acceptance(i, trip, out);
    } else if (!means_the_same(i, trip) || (!same_text(i) && texts.has_other_register())) {
      // A user's tool may spell a register otherwise before the operand that is wrong. The
      // reference's own text for what it means has only the latter.
      if (!seen.oracles[oracle].is_users() || trip.again == nullptr || !is_decoded(*trip.again) ||
          texts.equal(expected(i).text, trip.again->text, opcode(i), expected(i).length))
        same_text(i);
      Difference& difference = add(i, Sort::operand, out);
      difference.actual.bytes = trip.bytes;
      texts.describe(expected(i).text, difference);
    }
  }

  const Observations& seen;
  size_t oracle;
  size_t reference;
  TextComparer& texts;
};

}  // namespace

std::vector<CrossQuestion> open_questions(const Observations& seen, size_t oracle,
                                          TextComparer& texts) {
  const Pair pair{seen, oracle, seen.oracles.reference, texts};
  std::vector<CrossQuestion> questions;
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    if (pair.expected(i).status == ENCFUZZ_REFUSED && is_valid(pair.actual(i))) {
      questions.push_back({i, pair.actual(i).text});
    } else if (pair.has_texts(i) && !pair.same_text(i)) {
      questions.push_back({i, texts.respelled()});
    }
  }
  return questions;
}

void compare_with_reference(const Observations& seen, size_t oracle,
                            std::span<const CrossQuestion> questions, TextComparer& texts,
                            Comparison& out) {
  const Pair pair{seen, oracle, seen.oracles.reference, texts};
  for (size_t i = 0; i < seen.cases.size(); ++i) pair.compare_status(i, out);
  for (const CrossQuestion& question : questions) pair.compare_answer(question.index, out);
}

}  // namespace encfuzz
