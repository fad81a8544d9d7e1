// Has an oracle decode and assemble a row with only the row's features, and with fewer.
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/observe/questions.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxVaried = 16;

// Where the processor settles every feature, a row that names none has nothing to vary.
bool has_optional_features(const Profile& profile) {
  return std::ranges::any_of(profile.oracle_options, [](const auto& option) {
    return option.first.ends_with("features") && !option.second.empty();
  });
}

void ask_steps(const Inquiry& inquiry, FeatureTrial& trial) {
  const Item& decoded = inquiry.seen.decoded(inquiry.index, trial.index);
  std::vector<FeatureTrial::Step>& steps = trial.steps;
  const auto lay_death = [&](size_t step, const Item& item) {
    if (Death* death = inquiry.lay_death(trial.index, item)) death->features = steps[step].switches;
  };
  const auto decodes = inquiry.oracle.lane(kFirstLane).first(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    ask_decode(decodes[i], inquiry.seen.consumed(inquiry.index, trial.index), ENCFUZZ_WANT_TEXT);
    if (!ask_with_features(decodes[i], steps[i].switches)) return;
  }
  inquiry.oracle.run(ENCFUZZ_DECODE, decodes);
  for (size_t i = 0; i < steps.size(); ++i) {
    lay_death(i, decodes[i]);
    steps[i].decoded = decodes[i].status;
    steps[i].same_opcode = is_decoded(decodes[i]) && decodes[i].opcode == decoded.opcode;
  }
  if (!steps[0].same_opcode) return;

  // The last is the control, with all of the target's features.
  const auto lines = inquiry.oracle.lane(kSecondLane).first(steps.size() + 1);
  for (size_t i = 0; i < lines.size(); ++i) {
    ask_assemble(lines[i], decodes[0].text);
    if (i < steps.size()) ask_with_features(lines[i], steps[i].switches);
  }
  inquiry.oracle.run(ENCFUZZ_ASSEMBLE, lines);
  for (size_t i = 0; i < steps.size(); ++i) {
    lay_death(i, lines[i]);
    take_reply(lines[i], steps[i].assembled);
  }
  inquiry.lay_death(trial.index, lines.back());
  trial.assembles = is_valid(lines.back());
}

void try_row(const Inquiry& inquiry, size_t index, const Row& row) {
  const Profile& profile = inquiry.seen.target.profile;
  FeatureTrial trial{.index = index};
  std::ranges::copy_if(
      row.features, std::back_inserter(trial.varied),
      [&](const std::string& name) { return !matches_any_glob(profile.fixed_features, name); });
  if (trial.varied.size() > kMaxVaried || (trial.varied.empty() && !has_optional_features(profile)))
    return;
  const std::string all =
      trial.varied.empty() ? "" : fmt::format("+{}", fmt::join(trial.varied, ",+"));
  trial.steps.push_back({.switches = all});
  for (const std::string& name : trial.varied)
    trial.steps.push_back({.switches = fmt::format("{},-{}", all, name)});
  ask_steps(inquiry, trial);
  inquiry.answers().features.push_back(std::move(trial));
}

// A row's features are those of its plain encodings. Other operands may need more, as d16 does.
bool has_row_features(const Observations& seen, size_t index) {
  const Case& each = seen.cases[index];
  if (!each.whole_row || !each.seeded) return each.whole_row;
  const Target& target = seen.target;
  const Form& form = target.table.form_of(seen.ours[index]);
  const Word plain = target.generator.plain(seen.ours[index].row, form);
  const unsigned length = seen.ours[index].length;
  return target.alike(form, Encoding::of(each.input.bytes.word, length),
                      Encoding::of(target.table.pack(plain, target.max_length).word, length));
}

}  // namespace

void try_features(const Inquiry& inquiry) {
  const Observations& seen = inquiry.seen;
  const OracleFacts& facts = inquiry.facts();
  if (!facts.can_vary_features()) return;
  const Table& table = seen.target.table;
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Item& item = seen.decoded(inquiry.index, i);
    const RowId row = seen.ours[i].row;
    // A table that someone wrote may simply not say.
    if (row != kNoRow && has_row_features(seen, i) && is_valid(item) &&
        facts.opcode_of_row[row] == item.opcode &&
        (table.origin == facts.product || !table.rows[row].features.empty()))
      try_row(inquiry, i, table.rows[row]);
  }
}

}  // namespace encfuzz
