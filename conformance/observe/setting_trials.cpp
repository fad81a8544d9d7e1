#include "conformance/observe/setting_trials.h"

#include "conformance/observe/branch_targets.h"
#include "conformance/observe/facts.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

// A row's plain case gets every trial, and its others get these shares.
constexpr uint64_t kCasesPerSyntaxTrial = 8;
constexpr uint64_t kCasesPerSequence = 128;
constexpr uint64_t kAddressesPerCase = 2;

// The bytes of a row's plain instruction, unless it is meant to change the next.
Encoding predecessor(const Target& target, RowId row) {
  if (target.table.rows[row].forms.empty()) return {};
  const Encoding padded = target.plain_encoding(row);
  const Encoding bytes = Encoding::of(padded.word, target.decoder.decode(padded).length);
  return target.may_precede(bytes) ? bytes : Encoding{};
}

void plan_given(size_t index, const Setting& given, std::vector<SettingTrial>& trials) {
  const size_t first = trials.size();
  for (const Setting& part : {Setting{.address = given.address}, Setting{.syntax = given.syntax},
                              Setting{.before = given.before}})
    if (!part.is_usual()) trials.push_back({index, part});
  if (trials.size() > first + 1) trials.push_back({index, given, true});
}

void plan_chosen(const Observations& seen, size_t index, std::span<const uint64_t> addresses,
                 std::vector<SettingTrial>& trials) {
  const Target& target = seen.target;
  const Case& each = seen.cases[index];
  const Instruction& ours = seen.ours[index];
  Random random(
      stable_hash({reinterpret_cast<const char*>(each.input.bytes.word.bytes()), ours.length}));

  size_t count = each.whole_row ? 1 : 0;
  if (target.relatives[ours.row] != nullptr)
    count = each.whole_row ? addresses.size() : kAddressesPerCase;
  const uint64_t start = random.next() >> 1;
  for (size_t i = 0; i < std::min(count, addresses.size()); ++i)
    trials.push_back({index, {.address = addresses[(start + i) % addresses.size()]}});

  if (random.one_in(kCasesPerSyntaxTrial) ? each.assemble : each.whole_row)
    for (const Profile::Syntax& syntax : target.profile.syntaxes)
      if (seen.settings.syntax.empty() || seen.settings.syntax == syntax.name)
        trials.push_back({index, {.syntax = syntax.name}});

  // Among the plain cases, each row also comes first once.
  const size_t rows = target.table.rows.size();
  const auto follow = [&](RowId row) {
    if (const Encoding before = predecessor(target, row);
        before.size > 0 && before.size + ours.length <= kMaxBytes)
      trials.push_back({index, {.before = before}});
  };
  if (random.one_in(kCasesPerSequence) || each.whole_row) follow(random.below(rows));
  if (each.whole_row) follow((ours.row + (rows / 2)) % rows);
}

bool is_same_answer(const Item& a, const Item& b) {
  const auto reads = [](const Item& item) { return std::span(item.reads, item.read_count); };
  const auto writes = [](const Item& item) { return std::span(item.writes, item.write_count); };
  return a.status == b.status && a.length == b.length && a.opcode == b.opcode &&
         a.effects == b.effects && std::strcmp(a.text, b.text) == 0 &&
         std::ranges::equal(operands_of(a), operands_of(b), same_operand) &&
         std::ranges::equal(reads(a), reads(b)) && std::ranges::equal(writes(a), writes(b));
}

void lay_trial_death(const Inquiry& inquiry, const SettingTrial& trial, const Item& item) {
  if (Death* death = inquiry.lay_death(trial.index, item)) {
    death->input.setting = trial.setting;
    if (item.stage == ENCFUZZ_ASSEMBLE) death->line = item.text;
  }
}

// Those of one syntax.
void decode_trials(const Inquiry& inquiry, std::string_view syntax) {
  Observations& seen = inquiry.seen;
  std::vector<size_t> chosen;
  for (size_t at = 0; at < seen.trials.size(); ++at)
    if (const SettingTrial& trial = seen.trials[at];
        trial.setting.syntax == syntax && is_decoded(seen.decoded(inquiry.index, trial.index)) &&
        (trial.setting.before.size == 0 || inquiry.facts().can_follow()))
      chosen.push_back(at);
  by_lanes(chosen, [&](std::span<const size_t> some) {
    Questions decodes(inquiry.oracle, kFirstLane);
    for (const size_t at : some) {
      const auto& [index, setting, only_shown] = seen.trials[at];
      const Encoding bytes = setting.before.followed_by(seen.cases[index].input.bytes);
      if (setting.before.size + seen.decoded(inquiry.index, index).length > bytes.size) continue;
      Item& item = decodes.add(at);
      ask_decode(item, bytes, inquiry.want(), setting.before.size);
      item.address = setting.address;
    }
    decodes.ask(ENCFUZZ_DECODE, [&](size_t at, const Item& item) {
      const SettingTrial& trial = seen.trials[at];
      lay_trial_death(inquiry, trial, item);
      const Item& usual = seen.decoded(inquiry.index, trial.index);
      const Facts usual_facts = seen.facts(inquiry.index, trial.index);
      const Facts facts = inquiry.facts_of(item);
      SettingAnswer& answer = inquiry.answers().tried[at];
      answer.item = is_same_answer(usual, item) ? &usual : inquiry.keep(item);
      answer.facts = same_facts(usual_facts, facts)
                         ? usual_facts
                         : seen.kept_facts.emplace_back(facts.begin(), facts.end());
    });
  });
}

}  // namespace

std::vector<SettingTrial> plan_trials(const Observations& seen) {
  std::vector<uint64_t> addresses = telling_addresses(seen.target.profile);
  if (seen.settings.address)
    addresses.assign(*seen.settings.address != 0 ? 1 : 0, *seen.settings.address);
  std::vector<SettingTrial> trials;
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Input& input = seen.cases[i].input;
    if (!input.is_plain_bytes()) continue;
    if (!input.setting.is_usual()) {
      plan_given(i, input.setting, trials);
    } else if (seen.settings.any && seen.ours[i].valid()) {
      plan_chosen(seen, i, addresses, trials);
    }
  }
  return trials;
}

void ask_trials(const Inquiry& inquiry) {
  const Observations& seen = inquiry.seen;
  std::vector<SettingAnswer>& answers = inquiry.answers().tried;
  answers.resize(seen.trials.size());
  decode_trials(inquiry, "");
  for (const Profile::Syntax& syntax : seen.target.profile.syntaxes)
    if (const std::optional<Inquiry> other = inquiry.in_syntax(syntax.name))
      decode_trials(*other, syntax.name);
  if (!inquiry.facts().can(ENCFUZZ_ASSEMBLE)) return;
  std::vector<CrossQuestion> questions;
  for (size_t at = 0; at < answers.size(); ++at) {
    const SettingTrial& trial = seen.trials[at];
    if (inquiry.answers().assembled[trial.index].status == ENCFUZZ_CRASHED) continue;
    if (const Item* item = answers[at].item;
        item != nullptr && is_valid(*item) && !trial.setting.syntax.empty() && !trial.only_shown &&
        (item != &seen.decoded(inquiry.index, trial.index) || seen.cases[trial.index].whole_row))
      questions.push_back({at, item->text});
  }
  assemble_trials(inquiry, questions, answers);
}

void assemble_trials(const Inquiry& assembler, std::span<const CrossQuestion> questions,
                     std::span<SettingAnswer> answers) {
  const Observations& seen = assembler.seen;
  for (const Profile::Syntax& syntax : seen.target.profile.syntaxes) {
    std::vector<const CrossQuestion*> chosen;
    for (const CrossQuestion& question : questions)
      if (seen.trials[question.index].setting.syntax == syntax.name) chosen.push_back(&question);
    const Inquiry in_syntax = assembler.in_syntax(syntax.name).value_or(assembler);
    by_lanes(chosen, [&](std::span<const CrossQuestion* const> some) {
      Questions lines(in_syntax.oracle, kFirstLane);
      for (const CrossQuestion* question : some)
        ask_assemble(lines.add(question->index), question->text);
      Questions decodes(assembler.oracle, kSecondLane);
      lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t at, const Item& line) {
        lay_trial_death(in_syntax, seen.trials[at], line);
        RoundTrip& trip = answers[at].trip;
        take_reply(line, trip);
        if (trip.is_valid() && !seen.only_builds &&
            trip.bytes != seen.consumed(assembler.index, seen.trials[at].index))
          ask_decode(decodes.add(at), trip.bytes, ENCFUZZ_WANT_TEXT);
      });
      decodes.ask(ENCFUZZ_DECODE, [&](size_t at, const Item& item) {
        answers[at].trip.again = assembler.keep(item);
      });
    });
  }
}

}  // namespace encfuzz
