#include "conformance/compare/settings.h"

#include "conformance/compare/effects.h"
#include "conformance/compare/messages.h"
#include "conformance/compare/round_trips.h"
#include "conformance/observe/branch_targets.h"
#include "conformance/observe/facts.h"

namespace encfuzz {
namespace {

// One oracle's answer to one trial.
struct Retried {
  const SettingTrial& trial() const { return seen.trials[at]; }
  const SettingAnswer& answer() const { return seen.answers[oracle].tried[at]; }
  const Item& usual() const { return seen.decoded(oracle, trial().index); }
  const Item& item() const { return *answer().item; }

  Difference& add(Sort sort, Comparison& out) const {
    Difference& difference = out.add(trial().index, oracle, sort);
    difference.input.setting = trial().setting;
    difference.expected = side_of(usual());
    difference.actual = side_of(item());
    return difference;
  }

  void add_unsteady(std::string_view part, std::string_view expected, std::string_view actual,
                    Comparison& out) const {
    Difference& difference = add(Sort::unsteady, out);
    difference.place.type = part;
    set_data(difference, Datum::of(printable(expected, ENCFUZZ_MAX_TEXT)),
             Datum::of(printable(actual, ENCFUZZ_MAX_TEXT)));
  }

  // False if it is not even the same bytes.
  bool compare_extent(Comparison& out) const {
    if (item().status != usual().status) {
      add_unsteady("validity", kStatusNames[usual().status], kStatusNames[item().status], out);
    } else if (item().length != usual().length) {
      add_unsteady("length", std::to_string(usual().length), std::to_string(item().length), out);
    }
    return item().status == usual().status && item().length == usual().length;
  }

  void compare_all(Comparison& out) const {
    const OracleFacts& facts = seen.oracles[oracle];
    const auto [lost, gained] = first_differing(seen.facts(oracle, trial().index), answer().facts);
    if (&item() == &usual() && lost == nullptr && gained == nullptr) return;
    const auto told = [](const Fact* fact) {
      return fact == nullptr ? "nothing" : fact_text(*fact);
    };
    const auto operands = [&](const Item& each) {
      const Side side = side_with_operands(facts, each);
      return side.opcode + " " + side.operands;
    };
    const auto effects = [&](const Item& each) {
      return fmt::format("{}; memory {}; {}", accesses_of(facts, each), memory_access_of(each),
                         flow_of(each));
    };
    if (std::string_view(usual().text) != item().text) {
      add_unsteady("text", usual().text, item().text, out);
    } else if (lost != nullptr || gained != nullptr) {
      add_unsteady("detail", told(lost), told(gained), out);
      out.differences.back().place.name = key_name((lost != nullptr ? lost : gained)->key);
    } else if (operands(usual()) != operands(item())) {
      add_unsteady("operands", operands(usual()), operands(item()), out);
    } else if (effects(usual()) != effects(item())) {
      add_unsteady("effects", effects(usual()), effects(item()), out);
    }
  }

  bool prints_targets(std::span<const Dialect> dialects) const {
    const std::string& opcode = seen.target.table.rows[seen.ours[trial().index].row].name;
    return std::ranges::any_of(dialects, [&](const Dialect& dialect) {
      return dialect.absolute_targets && allows(dialect.oracles, seen.oracles[oracle]) &&
             allows(dialect.opcodes, opcode) && !matches_any_glob(dialect.exceptions, opcode);
    });
  }

  // An oracle may print the distance at every address. Any number that does change is a target.
  void compare_target(std::span<const Dialect> dialects, Comparison& out) const {
    const Instruction& ours = seen.ours[trial().index];
    const Profile& profile = seen.target.profile;
    const Table& table = seen.target.table;
    const Profile::Relative& relative = *relative_of(profile.relatives, table, table.rows[ours.row],
                                                     seen.cases[trial().index].input.bytes);
    const std::vector<uint64_t> targets =
        targets_at(seen.target, relative, ours, trial().setting.address);
    const int64_t bits = target_bits_of(profile, relative);
    const auto is_right_in = [&](int64_t low, int64_t number) {
      return std::ranges::any_of(
          targets, [&](uint64_t target) { return ((target ^ number) & low_bits(low)) == 0; });
    };
    const auto is_target = [&](const Token& token) {
      // With a sign, a target of fewer than 64 bits has no more of them.
      const bool is_signed = token.text.starts_with('-') && token.integer >> (bits - 1) == -1;
      return token.type == Token::Type::integer &&
             is_right_in(std::min(relative.known_bits, is_signed ? bits : 64), token.integer);
    };
    std::vector<Token> before = tokenise(usual().text);
    const std::vector<Token> after = tokenise(item().text);
    const Token* wrong = nullptr;
    const Token* last = nullptr;
    for (const Token& token : after) {
      if (token.type == Token::Type::integer) last = &token;
      const auto kept =
          std::ranges::find_if(before, [&](const Token& each) { return same_token(each, token); });
      if (kept != before.end()) {
        before.erase(kept);
      } else if (token.type == Token::Type::word) {
        return add_unsteady("text", usual().text, item().text, out);
      } else if (token.is_number() && !is_target(token)) {
        wrong = &token;
      }
    }
    if (wrong == nullptr && std::ranges::none_of(after, is_target) && prints_targets(dialects))
      wrong = last;
    if (wrong == nullptr || targets.empty()) return;
    const uint64_t target =
        std::ranges::min(targets, {}, [&](uint64_t each) { return each ^ wrong->integer; });
    Difference& difference = add(Sort::target, out);
    set_data(difference,
             {Datum::Type::number, static_cast<int64_t>(target), fmt::format("{:#x}", target)},
             {Datum::Type::number, wrong->integer, std::string(wrong->text)});
    const auto low = std::min<int64_t>({bits, profile.address_bits, 32});
    difference.place = {.type = "target",
                        .name = is_right_in(low, wrong->integer) ? "high bits" : "low bits"};
  }

  // Whether the assembler's bytes are the case's instruction, or what its usual text gives.
  bool leads_back(size_t assembler) const {
    const RoundTrip& trip = answer().trip;
    const std::vector<RoundTrip>& controls = seen.answers[assembler].assembled;
    return trip.is_valid() &&
           (trip.again == nullptr ||
            (!controls.empty() && controls[trial().index].bytes == trip.bytes) ||
            (is_decoded(*trip.again) &&
             same_tokens(trip.again->text, seen.decoded(assembler, trial().index).text)));
  }

  // Whether the assembler takes its own usual text, so that a failure here is the syntax's.
  bool has_control(size_t assembler) const {
    const std::vector<RoundTrip>& controls = seen.answers[assembler].assembled;
    if (controls.empty() || !controls[trial().index].is_valid()) return false;
    const Item* again = controls[trial().index].again;
    return again == nullptr ||
           (is_decoded(*again) &&
            same_tokens(again->text, seen.decoded(assembler, trial().index).text));
  }

  bool fails_in_assembler(size_t assembler) const {
    const RoundTrip& trip = answer().trip;
    return (trip.is_refusal() ||
            (trip.is_valid() && (trip.again == nullptr || is_answered(*trip.again)))) &&
           !leads_back(assembler) && has_control(assembler);
  }

  void compare_own_syntax(Comparison& out) const {
    if (!fails_in_assembler(oracle)) return;
    const RoundTrip& trip = answer().trip;
    Difference& difference =
        add(trip.is_refusal() ? Sort::own_syntax_refusal : Sort::own_syntax_meaning, out);
    difference.expected = side_of(item());
    difference.expected.datum = Datum::of(usual().text);
    difference.actual = trip.again != nullptr ? side_of(*trip.again) : Side{};
    difference.actual.bytes = trip.bytes;
    difference.message = trip.message;
    if (trip.is_refusal()) {
      difference.place = {.type = std::string(refused_sort(trip)),
                          .name = complaint_of(trip.message)};
    } else {
      const Alteration change = alteration_between(seen, oracle, trial().index, *trip.again);
      difference.place.type = change.what == Alteration::What::operand ? "operand" : "opcode";
    }
  }

  const Observations& seen;
  size_t oracle;
  size_t at;
};

// The reference's text in that syntax, or else its usual one.
const Item& reference_item(const Observations& seen, size_t at) {
  const Retried reference{seen, seen.oracles.reference, at};
  return reference.answer().item != nullptr ? reference.item() : reference.usual();
}

bool has_reference_text(const Retried& own, TextComparer& texts) {
  const Item& expected = reference_item(own.seen, own.at);
  return texts.equal(expected.text, own.item().text,
                     own.seen.oracles[own.seen.oracles.reference].row_of(expected).name,
                     expected.length);
}

}  // namespace

void compare_settings(const Observations& seen, size_t oracle, std::span<const Dialect> dialects,
                      const std::vector<bool>& differs, Comparison& out) {
  for (size_t at = 0; at < seen.trials.size(); ++at) {
    const Retried retried{seen, oracle, at};
    const auto& [index, setting, only_shown] = retried.trial();
    if (only_shown || retried.answer().item == nullptr || !is_answered(retried.item()) ||
        !retried.compare_extent(out))
      continue;
    const Instruction& ours = seen.ours[index];
    const bool agreed = ours.valid() && !differs[index] && ours.length == retried.usual().length;
    if (!setting.syntax.empty()) {
      retried.compare_own_syntax(out);
    } else if (setting.before.size > 0) {
      retried.compare_all(out);
    } else if (agreed && seen.target.relatives[ours.row] != nullptr) {
      retried.compare_target(dialects, out);
    } else if (agreed && !seen.target.profile.relatives.empty() &&
               !same_tokens(retried.usual().text, retried.item().text)) {
      retried.add_unsteady("text", retried.usual().text, retried.item().text, out);
    }
  }
}

std::vector<CrossQuestion> open_syntax_questions(const Observations& seen, size_t oracle,
                                                 TextComparer& texts) {
  std::vector<CrossQuestion> questions;
  for (size_t at = 0; at < seen.trials.size() && !seen.oracles[oracle].can(ENCFUZZ_ASSEMBLE);
       ++at) {
    const Retried own{seen, oracle, at};
    const Retried reference{seen, seen.oracles.reference, at};
    if (!own.trial().setting.syntax.empty() && !own.trial().only_shown &&
        own.answer().item != nullptr && is_valid(own.item()) &&
        is_valid(reference_item(seen, at)) && own.item().length == reference.usual().length &&
        own.has_control(reference.oracle) && !reference.fails_in_assembler(reference.oracle) &&
        !has_reference_text(own, texts))
      questions.push_back({at, texts.respelled()});
  }
  return questions;
}

void compare_syntaxes_with_reference(const Observations& seen, size_t oracle,
                                     std::span<const CrossQuestion> questions, TextComparer& texts,
                                     const std::vector<bool>& differs, Comparison& out) {
  const size_t reference = seen.oracles.reference;
  for (const CrossQuestion& question : questions) {
    const Retried own{seen, oracle, question.index};
    const RoundTrip& trip = own.answer().trip;
    const Item& usual = seen.decoded(reference, own.trial().index);
    if (differs[own.trial().index] || !own.fails_in_assembler(reference) ||
        (trip.again != nullptr && is_decoded(*trip.again) &&
         texts.same_in_reference(usual.text, trip.again->text,
                                 seen.oracles[reference].row_of(usual).name)))
      continue;
    Difference& difference = own.add(Sort::operand, out);
    difference.counterpart = reference;
    difference.expected = side_of(reference_item(seen, own.at));
    has_reference_text(own, texts);
    texts.describe(difference.expected.text, difference);
    // Other spellings often come before the one that matters, so only this much tells causes apart.
    difference.place = {.type = difference.sort == Sort::mnemonic ? "mnemonic" : "operands",
                        .name = complaint_of(trip.message)};
    difference.sort = trip.is_refusal() ? Sort::syntax_refusal : Sort::syntax_meaning;
    difference.offset = 0;
    difference.message = trip.message;
    difference.actual.bytes = trip.bytes;
  }
}

}  // namespace encfuzz
