// For a table with matcher rows: the assembler picks each row's opcode for its text with the row's
// features, and with no fewer.
#include "conformance/checks/checks.h"
#include "conformance/checks/gate.h"
#include "conformance/checks/match_text.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// The oracle's text for the opcode's plain encoding in the target's own table.
std::string example_of(Batch& batch, size_t party, const std::string& opcode) {
  const Target* own = batch.target.own.get();
  const RowId row = own == nullptr ? kNoRow : own->table.row_index.find(opcode);
  if (row == kNoRow || own->table.rows[row].forms.empty()) return "";
  const auto items = batch.oracle(party).lane(kProbeLane).first(1);
  ask_decode(items[0], own->plain_encoding(row), ENCFUZZ_WANT_TEXT);
  batch.oracle(party).run(ENCFUZZ_DECODE, items);
  return is_valid(items[0]) ? printable(items[0].text, ENCFUZZ_MAX_TEXT) : "";
}

class MatchCheck {
 public:
  MatchCheck(Batch& batch, size_t party, size_t index, const Match& match,
             const std::string& example)
      : batch_(batch),
        party_(party),
        index_(index),
        description_(batch.party(party).description),
        match_(match),
        opcode_(description_.row_index.find(match.opcode)),
        texts_(batch.target.profile, description_, match, example),
        gate_(gate_of(batch.target.profile, batch.target.own_features, match)) {}

  void run() {
    if (!gate_.applies) return skip("is for another mode or processor");
    const bool gated = gate_.unknown.empty();
    if (gated && find_text(gate_.switches)) {
      unanswered_ = false;
      try_without_each_feature();
      if (!unanswered_) batch_.ran(index_, party_, Kind::feature);
      try_whole_classes();
    } else if (const bool known = gated && !unanswered_; find_text(std::nullopt)) {
      if (!known) return skip("has a feature that the profile or the oracle does not know");
      batch_.ran(index_, party_, Kind::feature);
      report_gate("", "assembles a matcher row only with a feature that it does not name");
    } else if (known && texts_.is_certain()) {
      report_failure();
    } else {
      skip(known ? "has operands that could not be built"
                 : "has a feature that the profile or the oracle does not know");
    }
  }

 private:
  using Features = std::optional<std::string>;  // None stands for all of the target's.

  const Item& assemble(const std::string& text, const Features& features) {
    const auto items = batch_.oracle(party_).lane(kProbeLane).first(1);
    ask_assemble(items[0], text);
    const bool fits = !features || ask_with_features(items[0], *features);
    batch_.oracle(party_).run(ENCFUZZ_ASSEMBLE, items.first(fits ? 1 : 0));
    unanswered_ |= !is_answered(items[0]);
    if (items[0].status == ENCFUZZ_CRASHED)
      report_crash(batch_, party_, index_, items[0],
                   fmt::format("{} with {}: ", in_quotes(text), features.value_or("all features")));
    return items[0];
  }

  // A pseudo is expanded before anyone sees it.
  bool picks_row(const Item& line) const {
    return is_valid(line) && opcode_ != kNone &&
           (line.opcode == opcode_ || description_.rows[opcode_].has(Flag::pseudo));
  }

  bool find_text(const Features& features) {
    for (variation_ = 0; variation_ <= MatchText::kVariations; ++variation_) {
      text_ = variation_ < MatchText::kVariations ? texts_.text(variation_) : texts_.example();
      if (text_.empty() || !picks_row(assemble(text_, features))) continue;
      batch_.ran(index_, party_, Kind::reassemble);
      return true;
    }
    return false;
  }

  void try_without_each_feature() {
    for (const Gate::Condition& condition : gate_.conditions) {
      const Item& line = assemble(text_, gate_.switches + "," + condition.failing);
      if (is_valid(line) && line.opcode == opcode_ && !has_twin(match_.opcode))
        report_gate(condition.name, "assembles a matcher row without a feature that it names");
    }
  }

  // A register that the assembler refuses and the opcode cannot hold has no place in the class.
  void try_whole_classes() {
    const Row& row = description_.rows[opcode_];
    if (variation_ == MatchText::kVariations || row.signature == kNone || row.has(Flag::pseudo))
      return;
    const auto is_held = [&](RegisterId id, RegisterId beside) {
      bool classed = false;
      for (const OperandInfo& info : description_.signatures[row.signature].operands) {
        if (info.register_class == kNone) continue;
        const std::vector<RegisterId>& members = description_.classes[info.register_class].members;
        if (!contains(members, beside)) continue;
        if (!contains(members, id)) return false;
        classed = true;
      }
      return classed;
    };
    for (size_t i = 0; i < match_.operands.size(); ++i) {
      if (texts_.members(i).empty()) continue;
      const RegisterId usual = texts_.chosen(variation_, i);
      const auto is_declared = [&](const OperandInfo& info) {
        return info.register_class != kNone &&
               description_.classes[info.register_class].members == texts_.members(i);
      };
      const auto odd = std::ranges::find_if_not(texts_.members(i),
                                                [&](RegisterId id) { return is_held(id, usual); });
      if (odd == texts_.members(i).end() || !is_held(usual, usual) ||
          std::ranges::any_of(description_.signatures[row.signature].operands, is_declared))
        continue;
      const std::string text = texts_.text_with(variation_, i, *odd);
      if (const Item& line = assemble(text, gate_.switches); line.status == ENCFUZZ_REFUSED)
        report(Kind::reassemble, Grade::medium, "", "refuses a register of a matcher row's class",
               fmt::format("{}: {}", in_quotes(text), printable(line.message)));
    }
  }

  // Whether another row gives this opcode for the same text.
  bool has_twin(const std::string& opcode) const {
    const RowId row = batch_.target.table.row_index.find(opcode);
    return row != kNoRow &&
           std::ranges::any_of(batch_.target.matches_of_row[row], [&](const Match* other) {
             return other != &match_ && other->mnemonic == match_.mnemonic &&
                    (variation_ == MatchText::kVariations || !texts_.is_certain() ||
                     MatchText(batch_.target.profile, description_, *other, "")
                         .could_match(texts_, variation_));
           });
  }

  void report_failure() {
    batch_.ran(index_, party_, Kind::reassemble);
    std::string refusal;
    for (variation_ = 0; variation_ < MatchText::kVariations; ++variation_) {
      text_ = texts_.text(variation_);
      const Item& line = assemble(text_, gate_.switches);
      if (!is_valid(line)) {
        if (refusal.empty()) refusal = in_quotes(text_) + ": " + printable(line.message);
        continue;
      }
      const std::string picked = description_.rows[line.opcode].name;
      const bool shadowed = has_twin(picked);
      return report(Kind::reassemble, shadowed ? Grade::second_encoding : Grade::high, "",
                    shadowed ? "prefers another matcher row for the same text"
                             : "picks another opcode than a matcher row",
                    fmt::format("{} gives {}", in_quotes(text_), picked));
    }
    if (opcode_ == kNone)
      return report(Kind::descriptor, Grade::skew, "",
                    "has no such opcode: removed, renamed, or not yet added", refusal);
    report(Kind::reassemble, Grade::medium, "", "refuses the text of a matcher row", refusal);
  }

  void report_gate(std::string feature, std::string shape) {
    const auto items = batch_.oracle(party_).lane(kProbeLane).first(1);
    ask_assemble(items[0], text_);
    batch_.oracle(party_).run(ENCFUZZ_FEATURES, items);
    const std::string_view needs = items[0].text;
    report(Kind::feature, Grade::medium, std::move(feature), std::move(shape),
           fmt::format("{} needs {}; the row has {}", in_quotes(text_),
                       !is_valid(items[0]) ? "others"
                       : needs.empty()     ? "none"
                                           : "only " + printable(needs),
                       gate_.switches.empty() ? "none" : gate_.switches));
  }

  void skip(std::string_view cause) {
    report(Kind::reassemble, Grade::table_gap, "",
           fmt::format("is not checked on a matcher row that {}", cause),
           printable(match_.mnemonic + " " + gate_.unknown));
  }

  void report(Kind kind, Grade grade, std::string operand, std::string shape,
              std::string_view detail) {
    batch_.report(index_, {.kind = kind,
                           .grade = grade,
                           .party = party_,
                           .stage = "matcher",
                           .operand = std::move(operand),
                           .shape = std::move(shape),
                           .detail = fmt::format("line {}: {}", match_.line, detail),
                           .blame = Blame::party_and_table,
                           .evidence = "nothing singles out either",
                           .opcode = match_.opcode});
  }

  Batch& batch_;
  size_t party_;
  size_t index_;
  const Table& description_;
  const Match& match_;
  uint32_t opcode_;
  MatchText texts_;
  Gate gate_;
  size_t variation_ = 0;
  std::string text_;
  bool unanswered_ = false;
};

}  // namespace

void check_matches(Batch& batch, size_t party) {
  if (batch.target.table.matches.empty() || !batch.oracle(party).can_vary_features()) return;
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const RowId row = batch.cases[i].row;
    if (!batch.cases[i].whole_row || row == kNoRow) continue;
    const std::string example = example_of(batch, party, batch.target.table.rows[row].name);
    for (const Match* match : batch.target.matches_of_row[row])
      MatchCheck(batch, party, i, *match, example).run();
  }
}

}  // namespace encfuzz
