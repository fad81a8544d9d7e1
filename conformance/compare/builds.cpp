#include "conformance/compare/builds.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/compare/effects.h"
#include "conformance/compare/messages.h"
#include "conformance/compare/text_changes.h"
#include "conformance/observe/facts.h"
#include "conformance/observe/tokens.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

const Reply& reply_at(const std::vector<RoundTrip>& trips, size_t index) {
  static const Reply none;
  return trips.empty() ? none : trips[index];
}

std::string outcome_of(const Reply& reply) {
  if (reply.is_valid() && reply.bytes.size > 0)
    return to_hex(reply.bytes) + (reply.relocated ? " with a relocation" : "") +
           (reply.warned ? ", warning: " + reply.message : "");
  if (reply.is_valid() && !reply.text.empty()) return reply.text;
  const std::string status(kStatusNames[reply.status]);
  return reply.message.empty() ? status : status + ": " + reply.message;
}

bool has_word(std::string_view text, std::string_view word) {
  return std::ranges::any_of(tokenise(text), [&](const Token& token) {
    return same_token(token, {.type = Token::Type::word, .text = word});
  });
}

}  // namespace

class BuildComparer::CaseComparer {
 public:
  CaseComparer(const BuildComparer& builds, const Observations& seen, size_t index,
               std::vector<Change>& out)
      : builds_(builds),
        seen_(seen),
        index_(index),
        old_(seen.decoded(kBase, index)),
        new_(seen.decoded(kNew, index)),
        out_(out),
        first_(out.size()) {}

  bool run() {
    if (compare_decodes()) compare_later_answers();
    if (out_.size() == first_) compare_settings();
    compare_executions();
    if (out_.size() > first_) name_changes();
    return answered_;
  }

 private:
  const OracleFacts& facts(size_t side) const { return seen_.oracles[side]; }
  bool has_opcodes() const { return facts(kBase).has_opcodes() && facts(kNew).has_opcodes(); }

  std::string decode_of(size_t side) const {
    const Item& item = seen_.decoded(side, index_);
    if (item.status == ENCFUZZ_CRASHED) return item.message;
    if (!is_decoded(item)) return std::string(kStatusNames[item.status]);
    return has_text(item) ? item.text : fmt::format("{} bytes, without text", item.length);
  }

  Change& add(Turn turn, std::string place, std::string before, std::string after) {
    return out_.emplace_back(Change{.turn = turn,
                                    .place = std::move(place),
                                    .before = std::move(before),
                                    .after = std::move(after)});
  }

  Change& add_decode(Turn turn, std::string place = "") {
    return add(turn, std::move(place), decode_of(kBase), decode_of(kNew));
  }

  // Where either build gave no answer, and the other did or gave none in another way.
  std::optional<Turn> turn_of_silence(uint8_t before, uint8_t after) {
    answered_ |= before != ENCFUZZ_NOT_CHECKED && after != ENCFUZZ_NOT_CHECKED;
    if (before == after) return std::nullopt;
    if (after == ENCFUZZ_CRASHED) return Turn::dies;
    if (before == ENCFUZZ_CRASHED) return Turn::survives;
    if (after == ENCFUZZ_NOT_CHECKED) return Turn::falls_silent;
    if (before == ENCFUZZ_NOT_CHECKED) return Turn::answers;
    return std::nullopt;
  }

  // False if the later questions were about different things.
  bool compare_decodes() {
    if (const std::optional<Turn> turn = turn_of_silence(old_.status, new_.status)) {
      const Item& dead = *turn == Turn::dies ? new_ : old_;
      add_decode(*turn, std::string(kStageNames[dead.status == ENCFUZZ_CRASHED ? dead.stage : 0]));
      return false;
    }
    if (is_decoded(old_) != is_decoded(new_)) {
      add_decode(is_decoded(old_) ? Turn::refuses : Turn::accepts);
      return false;
    }
    if (!is_decoded(old_)) return true;
    if (old_.length != new_.length) {
      set_pieces(add_decode(Turn::length, new_.length < old_.length ? "fewer" : "more"),
                 std::to_string(old_.length), std::to_string(new_.length));
      return false;
    }
    const bool same_opcode = !has_opcodes() || builds_.new_opcode_[old_.opcode] == new_.opcode;
    const bool same_operands = same_opcode ? compare_operands() : add_opcode();
    // A new opcode or operand says more than the text that follows from it.
    if (same_operands) compare_texts(old_.text, new_.text);
    is_retold_ = std::string_view(old_.text) != new_.text;
    end_of_decode_ = out_.size();
    if (old_.status != new_.status) {
      const std::string from(kStatusNames[old_.status]);
      const std::string to(kStatusNames[new_.status]);
      set_pieces(add(Turn::status, from + ">" + to, from, to), from, to);
      return false;
    }
    if (same_operands && (!has_opcodes() || !builds_.redescribed_[old_.opcode])) compare_effects();
    if (out_.size() == first_)
      compare_details(seen_.facts(kBase, index_), seen_.facts(kNew, index_));
    return true;
  }

  static void set_pieces(Change& change, std::string_view from, std::string_view to) {
    change.from = from;
    change.to = to;
  }

  Change& add_with_operands(Turn turn, std::string place) {
    const auto told = [&](size_t side) {
      const Side whole = side_with_operands(facts(side), seen_.decoded(side, index_));
      return fmt::format("{} ({} {})", trim(whole.text), whole.opcode, whole.operands);
    };
    return add(turn, std::move(place), told(kBase), told(kNew));
  }

  bool add_opcode() {
    const bool renamed = same_tokens(old_.text, new_.text);
    const auto mnemonic = [](std::string_view text) {
      return trim(text).substr(0, trim(text).find_first_of(" \t."));
    };
    set_pieces(add_with_operands(Turn::opcode, renamed ? "" : without_numbers(mnemonic(new_.text))),
               facts(kBase).row_of(old_).name, facts(kNew).row_of(new_).name);
    return false;
  }

  bool compare_operands() {
    if (!has_opcodes()) return true;
    if (old_.operand_count != new_.operand_count) {
      set_pieces(add_with_operands(Turn::operand,
                                   new_.operand_count < old_.operand_count ? "fewer" : "more"),
                 fmt::format("{} operands", old_.operand_count),
                 fmt::format("{} operands", new_.operand_count));
      return false;
    }
    bool same = true;
    for (size_t i = 0; i < old_.operand_count; ++i) {
      Value value = operand_of(old_, i);
      if (value.is_reg()) value.number = builds_.new_register_[value.number];
      if (same_operand(value, operand_of(new_, i))) continue;
      Change& change = add_with_operands(Turn::operand, operand_place(seen_, kBase, old_, i).type);
      change.position = i;
      set_pieces(change, Datum::of(operand_of(old_, i), facts(kBase).description.registers).text,
                 Datum::of(operand_of(new_, i), facts(kNew).description.registers).text);
      same = false;
    }
    return same;
  }

  void compare_texts(std::string_view before, std::string_view after) {
    for (Change& change : changes_between(before, after)) {
      change.before = before;
      change.instruction = change.after = after;
      out_.push_back(std::move(change));
    }
  }

  void compare_effects() {
    const auto compare_word = [&](unsigned knows, Turn turn,
                                  std::string_view (*word_of)(const Item&)) {
      const auto word = [&](const Item& item) {
        return std::string((item.effects & knows) != 0 ? word_of(item) : "not given");
      };
      if (word(old_) != word(new_))
        add(turn, word(old_) + ">" + word(new_), word(old_), word(new_));
    };
    if (old_.effects != new_.effects) {
      // A call may or may not count as a branch too, and a caller may test either.
      compare_word(ENCFUZZ_KNOWS_FLOW, Turn::flow, [](const Item& item) -> std::string_view {
        constexpr std::array names = {"no branch",
                                      "a branch",
                                      "a call",
                                      "a branch and a call",
                                      "a return",
                                      "a branch and a return",
                                      "a call and a return",
                                      "a branch, a call and a return"};
        return names[(item.effects / ENCFUZZ_BRANCH) % names.size()];
      });
      compare_word(ENCFUZZ_KNOWS_MEMORY, Turn::memory, memory_access_of);
    }
    if (((old_.effects ^ new_.effects) & ENCFUZZ_KNOWS_REGISTERS) != 0) {
      const bool lost = (old_.effects & ENCFUZZ_KNOWS_REGISTERS) != 0;
      add(lost ? Turn::falls_silent : Turn::answers, "effects",
          lost ? accesses_of(facts(kBase), old_) : "not given",
          lost ? "not given" : accesses_of(facts(kNew), new_));
      return;
    }
    compare_accesses(Turn::read, {old_.reads, old_.read_count}, {new_.reads, new_.read_count});
    compare_accesses(Turn::write, {old_.writes, old_.write_count}, {new_.writes, new_.write_count});
  }

  void compare_accesses(Turn turn, std::span<const uint16_t> before,
                        std::span<const uint16_t> after) {
    const auto in_new = [&](uint16_t id) { return builds_.new_register_[id]; };
    if (std::ranges::equal(before, after, {}, in_new)) return;
    // Of a register that the text has gained or lost, the text's change tells.
    const auto odd_names = [&](size_t side, std::span<const uint16_t> own, const auto& is_shared) {
      std::vector<std::string_view> names;
      for (const uint16_t id : own)
        if (const std::string& name = facts(side).description.registers.name(id);
            !is_shared(id) && (!has_word(seen_.decoded(side, index_).text, name) ||
                               has_word(seen_.decoded(1 - side, index_).text, name)))
          names.emplace_back(name);
      return names;
    };
    const auto lost = odd_names(
        kBase, before, [&](uint16_t id) { return std::ranges::count(after, in_new(id)) > 0; });
    const auto gained = odd_names(
        kNew, after, [&](uint16_t id) { return std::ranges::count(before, id, in_new) > 0; });
    if (lost.empty() && gained.empty()) return;
    const auto role = [&](std::span<const std::string_view> names) -> std::string {
      if (names.empty()) return "";
      return has_word(old_.text, names[0]) || has_word(new_.text, names[0])
                 ? "operand"
                 : without_numbers(names[0]);
    };
    set_pieces(add(turn, lost.empty() || gained.empty() ? role(lost) + ">" + role(gained) : "other",
                   accesses_of(facts(kBase), old_), accesses_of(facts(kNew), new_)),
               fmt::to_string(fmt::join(lost, " ")), fmt::to_string(fmt::join(gained, " ")));
  }

  // Where the text or the effects have changed too, those tell of it.
  void compare_details(Facts before, Facts after) {
    if (!facts(kBase).has_detail() || !facts(kNew).has_detail() || same_facts(before, after))
      return;
    const auto [lost, gained] = first_differing(before, after);
    if (lost == nullptr && gained == nullptr) return;
    const Fact& fact = lost != nullptr ? *lost : *gained;
    const auto told = [](Facts all) { return fmt::to_string(fmt::join(detail_lines(all), "; ")); };
    const std::string place = fmt::format("{} {} {}", key_name(fact.key),
                                          fact.key == ENCFUZZ_FACT_PROPERTY ? fact.word : "",
                                          lost == nullptr     ? "gained"
                                          : gained == nullptr ? "lost"
                                                              : "other");
    set_pieces(add(Turn::detail, place, told(before), told(after)),
               lost != nullptr ? fact_text(*lost) : "",
               gained != nullptr ? fact_text(*gained) : "");
  }

  void compare_setting(const SettingAnswer& before, const SettingAnswer& after) {
    const auto told = [](const Item& item) {
      return is_decoded(item)                 ? std::string(item.text)
             : item.status == ENCFUZZ_CRASHED ? item.message
                                              : std::string(kStatusNames[item.status]);
    };
    const Item& was = *before.item;
    const Item& is = *after.item;
    if (const std::optional<Turn> turn = turn_of_silence(was.status, is.status)) {
      add(*turn, "decode", told(was), told(is));
    } else if (is_decoded(was) != is_decoded(is)) {
      add(is_decoded(was) ? Turn::refuses : Turn::accepts, "", told(was), told(is));
    } else if (std::string_view(was.text) != is.text) {
      compare_texts(was.text, is.text);
    } else {
      const size_t first = out_.size();
      compare_details(before.facts, after.facts);
      compare_replies(ENCFUZZ_ASSEMBLE, before.trip, after.trip);
      for (Change& change : std::span(out_).subspan(first)) change.instruction = is.text;
    }
  }

  void compare_settings() {
    for (const SettingTrial& trial :
         std::ranges::equal_range(seen_.trials, index_, {}, &SettingTrial::index)) {
      const size_t at = &trial - seen_.trials.data();
      const SettingAnswer& before = seen_.answers[kBase].tried[at];
      const SettingAnswer& after = seen_.answers[kNew].tried[at];
      if (before.item == nullptr || after.item == nullptr) continue;
      const size_t first = out_.size();
      compare_setting(before, after);
      for (Change& change : std::span(out_).subspan(first)) {
        change.source.input.setting = trial.setting;
        change.place += " " + stage_name(trial.setting);
      }
    }
  }

  // An assembler that takes a symbol for a number may encode its address in memory, which is
  // chance.
  bool has_lost_symbol(const Reply& reply) const {
    const std::string& text = seen_.cases[index_].input.text;
    if (reply.relocated || text.empty()) return false;
    const RowId row = seen_.target.decoder.decode(reply.bytes).row;
    const bool takes_label = row != kNoRow && seen_.target.labelled[row] != nullptr;
    return has_word(text, kSymbol) ||
           (has_word(text, ".") && !takes_label && !text.contains(kLabel));
  }

  void compare_replies(encfuzz_stage operation, const Reply& before, const Reply& after) {
    const Turn usual = operation == ENCFUZZ_ENCODE ? Turn::encoding : Turn::assembly;
    const auto add_replies = [&](Turn turn, std::string place) {
      add(turn, std::move(place), outcome_of(before), outcome_of(after));
    };
    if (const std::optional<Turn> turn = turn_of_silence(before.status, after.status)) {
      add_replies(*turn, std::string(kStageNames[operation]));
    } else if (operation == ENCFUZZ_PRINT && before.is_valid() && after.is_valid()) {
      compare_texts(before.text, after.text);
    } else if (before.status != after.status) {
      add_replies(usual, complaint_of(before.message) + ">" + complaint_of(after.message) +
                             (after.is_valid() ? " accepts" : " refuses"));
    } else if (before.relocated != after.relocated || before.warned != after.warned) {
      add_replies(usual, before.relocated != after.relocated ? "relocation" : "warning");
    } else if (before.bytes != after.bytes) {
      if (!has_lost_symbol(before)) add_replies(usual, "bytes");
    } else if (before.message != after.message) {
      add_replies(Turn::message, "");
    }
  }

  template <typename Trial>
  std::span<const Trial> of_case(const std::vector<Trial>& trials) const {
    return std::ranges::equal_range(trials, index_, {}, &Trial::index);
  }

  void compare_feature_trials() {
    const auto steps_of = [&](size_t side) {
      const auto trials = of_case(seen_.answers[side].features);
      return trials.empty() ? std::span<const FeatureTrial::Step>() : std::span(trials[0].steps);
    };
    const auto told = [](const FeatureTrial::Step& step) {
      return fmt::format("decoder: {}; assembler: {}",
                         step.same_opcode || step.decoded >= ENCFUZZ_REFUSED
                             ? kStatusNames[step.decoded]
                             : "another opcode",
                         kStatusNames[step.assembled.status]);
    };
    const auto before = steps_of(kBase);
    const auto after = steps_of(kNew);
    for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
      if (told(before[i]) == told(after[i])) continue;
      add(Turn::feature, told(before[i]) + ">" + told(after[i]), told(before[i]), told(after[i]))
          .from = after[i].switches;
      break;
    }
  }

  void compare_match_trials() {
    const auto old_matches = of_case(seen_.answers[kBase].matches);
    const auto new_matches = of_case(seen_.answers[kNew].matches);
    const auto picked = [](const MatchTrial& trial) {
      if (trial.outcome != MatchTrial::Outcome::picked)
        return std::string(trial.outcome == MatchTrial::Outcome::picked_with_more
                               ? "picked only with more features"
                               : "not picked");
      return trial.spared.empty()
                 ? "picked"
                 : fmt::format("picked without {} too", fmt::join(trial.spared, ", "));
    };
    for (size_t i = 0; i < std::min(old_matches.size(), new_matches.size()); ++i) {
      answered_ = true;
      if (picked(old_matches[i]) != picked(new_matches[i]))
        add(Turn::assembly, "matcher", picked(old_matches[i]), picked(new_matches[i])).instruction =
            new_matches[i].text;
    }
  }

  void compare_print_trials() {
    const auto old_prints = of_case(seen_.answers[kBase].prints);
    const auto new_prints = of_case(seen_.answers[kNew].prints);
    if (!old_prints.empty() && !new_prints.empty())
      for (size_t i = 0; i < std::min(old_prints[0].lines.size(), new_prints[0].lines.size()); ++i)
        compare_replies(ENCFUZZ_ASSEMBLE, old_prints[0].lines[i], new_prints[0].lines[i]);
  }

  void compare_executions() {
    const Executed* before = seen_.executed(kBase, index_);
    const Executed* after = seen_.executed(kNew, index_);
    if (before == nullptr || after == nullptr) return;
    answered_ = true;
    const auto told = [&](size_t side, const Executed& executed) {
      const std::string status(kExecutionStatusNames[static_cast<size_t>(executed.status)]);
      const std::string effects = effects_text(*facts(side).machine, executed);
      return effects.empty() ? status : effects;
    };
    if (told(kBase, *before) == told(kNew, *after)) return;
    constexpr Execution::Status died = Execution::Status::died;
    const Turn turn = after->status == died    ? Turn::dies
                      : before->status == died ? Turn::survives
                                               : Turn::execution;
    const std::string place = before->ran() && after->ran()
                                  ? without_numbers(told(kBase, *before) + ">" + told(kNew, *after))
                                  : fmt::format("{}>{}", static_cast<int>(before->status),
                                                static_cast<int>(after->status));
    Change& change = add(turn, turn == Turn::execution ? place : "execution", told(kBase, *before),
                         told(kNew, *after));
    if (after->decoded != nullptr) change.instruction = trim(after->decoded->text);
  }

  void compare_later_answers() {
    const Answers& before = seen_.answers[kBase];
    const Answers& after = seen_.answers[kNew];
    const size_t first = out_.size();
    for (auto each = before.printed.lower_bound({index_, 0});
         !is_retold_ && each != before.printed.end() && each->first.first == index_; ++each)
      if (const auto other = after.printed.find(each->first); other != after.printed.end())
        compare_replies(ENCFUZZ_PRINT, each->second, other->second);
    if (out_.size() > first) end_of_decode_ = out_.size();
    is_retold_ |= out_.size() > first;
    const size_t later = out_.size();
    compare_replies(ENCFUZZ_ENCODE, reply_at(before.encoded, index_),
                    reply_at(after.encoded, index_));
    compare_replies(ENCFUZZ_ASSEMBLE, reply_at(before.assembled, index_),
                    reply_at(after.assembled, index_));
    if (seen_.cases[index_].whole_row && out_.size() == later) {
      compare_feature_trials();
      compare_match_trials();
      compare_print_trials();
    }
    if (!is_retold_ || out_.size() == later) return;
    // Each build was asked about its own reading, so this is mostly the same change again.
    const auto follows =
        std::remove_if(out_.begin() + static_cast<ptrdiff_t>(later), out_.end(),
                       [](const Change& change) { return change.turn != Turn::dies; });
    out_.erase(follows, out_.end());
    for (size_t at = first_; at < end_of_decode_; ++at) out_[at].trails = true;
  }

  std::string opcode_name(std::string_view instruction) const {
    const Target& target = seen_.target;
    const Case& source = seen_.cases[index_];
    RowId row = source.input.lead > 0 ? target.decoder.decode(source.input.without_lead()).row
                                      : seen_.ours[index_].row;
    if (source.input.bytes.size == 0) row = source.row;
    if (row != kNoRow) return target.table.rows[row].name;
    for (const size_t side : {kNew, kBase})
      if (const Item& item = seen_.decoded(side, index_);
          is_decoded(item) && facts(side).has_opcodes())
        return facts(side).row_of(item).name;
    if (!instruction.empty())
      return "(" + printable(instruction.substr(0, instruction.find_first_of(" \t.")), 40) + ")";
    row = target.nearest_form(source.input.bytes.word, source.row).first;
    return row == kNoRow ? "" : target.table.rows[row].name;
  }

  void name_changes() {
    const Case& source = seen_.cases[index_];
    std::string_view instruction = source.input.text;
    uint8_t length = 0;
    for (const size_t side : {kBase, kNew}) {
      const Item& item = seen_.decoded(side, index_);
      const std::string& printed = reply_at(seen_.answers[side].assembled, index_).text;
      if (!printed.empty()) instruction = printed;
      if (is_decoded(item) && has_text(item)) instruction = trim(item.text);
      if (is_decoded(item)) length = std::max<uint8_t>(length, source.input.lead + item.length);
    }
    if (old_.status == ENCFUZZ_CRASHED || new_.status == ENCFUZZ_CRASHED) length = 0;
    const std::string opcode = opcode_name(instruction);
    for (Change& change : std::span(out_).subspan(first_)) {
      if (change.instruction.empty()) change.instruction = instruction;
      Setting setting = std::move(change.source.input.setting);
      change.source = source;
      change.source.input.setting = std::move(setting);
      change.length = length;
      change.opcode = opcode;
    }
  }

  const BuildComparer& builds_;
  const Observations& seen_;
  size_t index_;
  const Item& old_;
  const Item& new_;
  std::vector<Change>& out_;
  size_t first_;
  size_t end_of_decode_ = 0;
  bool is_retold_ = false;  // The two have different texts for it.
  bool answered_ = false;
};

std::vector<bool> BuildComparer::compare(const Observations& seen, std::vector<Change>& out) const {
  std::vector<bool> answered(seen.cases.size());
  for (size_t i = 0; i < answered.size(); ++i)
    answered[i] = CaseComparer(*this, seen, i, out).run();
  return answered;
}

}  // namespace encfuzz
