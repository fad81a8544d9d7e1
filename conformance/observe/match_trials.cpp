// For a table with matcher rows: has the assembler read each row's text with the row's features,
// and with fewer.
#include <algorithm>

#include "conformance/observe/gate.h"
#include "conformance/observe/match_text.h"
#include "conformance/observe/questions.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

class MatchQuestions {
 public:
  MatchQuestions(const Inquiry& inquiry, MatchTrial& trial, const std::string& example)
      : inquiry_(inquiry),
        target_(inquiry.seen.target),
        description_(inquiry.facts().description),
        trial_(trial),
        match_(*trial.match),
        opcode_(description_.row_index.find(match_.opcode)),
        texts_(target_.profile, description_, match_, example),
        gate_(gate_of(target_.profile, target_.own_features, match_)) {}

  MatchTrial::Outcome run() {
    using enum MatchTrial::Outcome;
    trial_.switches = gate_.switches;
    trial_.unknown = gate_.unknown;
    if (!gate_.applies) return other_mode;
    if (gate_.unknown.empty() && find_text(gate_.switches)) {
      trial_.answered = true;
      follow_alias();
      try_without_each_feature();
      try_whole_classes();
      return picked;
    }
    const bool known = gate_.unknown.empty() && trial_.answered;
    const bool found = find_text(std::nullopt);
    if (!known) return unknown_feature;
    if (found) {
      ask_needs();
      return picked_with_more;
    }
    if (!texts_.is_certain()) return no_text;
    find_what_is_picked();
    return never_picked;
  }

 private:
  using Features = std::optional<std::string>;  // None stands for all of the target's.

  const Item& assemble(const std::string& text, const Features& features) {
    const auto items = inquiry_.oracle.lane(kProbeLane).first(1);
    ask_assemble(items[0], text);
    const bool fits = !features || ask_with_features(items[0], *features);
    inquiry_.oracle.run(ENCFUZZ_ASSEMBLE, items.first(fits ? 1 : 0));
    trial_.answered &= is_answered(items[0]);
    if (Death* death = inquiry_.lay_death(trial_.index, items[0])) {
      death->line = text;
      death->features = features;
    }
    return items[0];
  }

  // A pseudo is expanded before anyone sees it.
  bool picks_row(const Item& line) const {
    return is_valid(line) && opcode_ != kNone &&
           (line.opcode == opcode_ || description_.rows[opcode_].has(Flag::pseudo));
  }

  bool find_text(const Features& features) {
    for (variation_ = 0; variation_ <= MatchText::kVariations; ++variation_) {
      trial_.text =
          variation_ < MatchText::kVariations ? texts_.text(variation_) : texts_.example();
      if (!trial_.text.empty() && picks_row(assemble(trial_.text, features))) return true;
    }
    return false;
  }

  void follow_alias() {
    const Item& line = assemble(trial_.text, gate_.switches);
    if (!is_valid(line) || line.effects != 0 || !inquiry_.facts().can(ENCFUZZ_DECODE)) return;
    const Encoding bytes = bytes_of(line);
    const ReadBack printed = read_back(inquiry_, {&bytes, 1})[0];
    if (printed.status != ENCFUZZ_VALID || printed.length != bytes.size ||
        printed.text.starts_with(match_.mnemonic))
      return;
    trial_.bytes = bytes;
    trial_.printed = printed;
    take_reply(assemble(printed.text, std::nullopt), trial_.again);
    if (trial_.again.is_final())
      trial_.printed_again = read_back(inquiry_, {&trial_.again.bytes, 1})[0].text;
  }

  void try_without_each_feature() {
    for (const Gate::Condition& condition : gate_.conditions) {
      const Item& line = assemble(trial_.text, gate_.switches + "," + condition.failing);
      if (is_valid(line) && line.opcode == opcode_ && !shares_text(match_.opcode))
        trial_.spared.push_back(condition.name);
    }
    if (!trial_.spared.empty()) ask_needs();
  }

  void ask_needs() {
    const auto items = inquiry_.oracle.lane(kProbeLane).first(1);
    ask_assemble(items[0], trial_.text);
    inquiry_.oracle.run(ENCFUZZ_FEATURES, items);
    if (is_valid(items[0])) trial_.needs = items[0].text;
  }

  // Tries a register of each class that the opcode's descriptor does not have.
  void try_whole_classes() {
    const Row& row = description_.rows[opcode_];
    if (variation_ == MatchText::kVariations || row.signature == kNone || row.has(Flag::pseudo))
      return;
    const std::vector<OperandInfo>& declared = description_.signatures[row.signature].operands;
    const auto is_held = [&](RegisterId id, RegisterId beside) {
      bool classed = false;
      for (const OperandInfo& info : declared) {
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
          std::ranges::any_of(declared, is_declared))
        continue;
      if (const Item& line = assemble(texts_.text_with(variation_, i, *odd), gate_.switches);
          line.status == ENCFUZZ_REFUSED)
        take_reply(line, trial_.refused_members.emplace_back());
    }
  }

  // Whether another row gives this opcode for the same text.
  bool shares_text(const std::string& opcode) const {
    const RowId row = target_.table.row_index.find(opcode);
    return row != kNoRow &&
           std::ranges::any_of(target_.matches_of_row[row], [&](const Match* other) {
             return other != &match_ && other->mnemonic == match_.mnemonic &&
                    (variation_ == MatchText::kVariations || !texts_.is_certain() ||
                     MatchText(target_.profile, description_, *other, "")
                         .could_match(texts_, variation_));
           });
  }

  // The first text that assembles, or else the first refusal.
  void find_what_is_picked() {
    for (variation_ = 0; variation_ < MatchText::kVariations; ++variation_) {
      const std::string text = texts_.text(variation_);
      const Item& line = assemble(text, gate_.switches);
      if (variation_ > 0 && !is_valid(line)) continue;
      take_reply(line, trial_.instead);
      trial_.text = text;
      if (!is_valid(line)) continue;
      trial_.shadowed = shares_text(description_.rows[line.opcode].name);
      return;
    }
  }

  const Inquiry& inquiry_;
  const Target& target_;
  const Table& description_;
  MatchTrial& trial_;
  const Match& match_;
  uint32_t opcode_;
  MatchText texts_;
  Gate gate_;
  size_t variation_ = 0;
};

}  // namespace

void try_matches(const Inquiry& inquiry) {
  const Target& target = inquiry.seen.target;
  if (target.table.matches.empty() || !inquiry.facts().can_vary_features()) return;
  for (size_t i = 0; i < inquiry.seen.cases.size(); ++i) {
    const Case& each = inquiry.seen.cases[i];
    if (!each.whole_row || each.row == kNoRow) continue;
    std::string example;
    if (const auto plain = target.own_encodings.find(target.table.rows[each.row].name);
        plain != target.own_encodings.end())
      if (const Item& item = inquiry.decode_one(plain->second, ENCFUZZ_WANT_TEXT); is_valid(item))
        example = printable(item.text, ENCFUZZ_MAX_TEXT);
    for (const Match* match : target.matches_of_row[each.row]) {
      MatchTrial trial{.index = i, .match = match};
      trial.outcome = MatchQuestions(inquiry, trial, example).run();
      inquiry.answers().matches.push_back(std::move(trial));
    }
  }
}

}  // namespace encfuzz
