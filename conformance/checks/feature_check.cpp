// feature: decoder, assembler and table require the same features.
#include <fmt/ranges.h>

#include "conformance/checks/checks.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// Where the processor settles every feature, a row that names none has nothing to vary.
bool has_optional_features(const Profile& profile) {
  return std::ranges::any_of(profile.oracle_options, [](const auto& option) {
    return option.first.ends_with("features") && !option.second.empty();
  });
}

class FeatureCheck {
 public:
  FeatureCheck(Batch& batch, size_t party, size_t index)
      : batch_(batch), party_(party), index_(index), oracle_(batch.oracle(party)) {}

  // Tries the row's features, and then the same without each one in turn.
  void run(const Row& row) {
    const Profile& profile = batch_.target.profile;
    std::ranges::copy_if(row.features, std::back_inserter(varied_), [&](const std::string& name) {
      return !matches_any_glob(profile.fixed_features, name);
    });
    if (varied_.size() > kMaxVaried || (varied_.empty() && !has_optional_features(profile))) return;
    const auto decodes = oracle_.lane(kRedecodedLane).first(varied_.size() + 1);
    for (size_t i = 0; i < decodes.size(); ++i) {
      ask_decode(decodes[i], batch_.consumed(party_, index_), ENCFUZZ_WANT_TEXT);
      if (!ask_with_features(decodes[i], features_of(i))) return;
    }
    oracle_.run(ENCFUZZ_DECODE, decodes);
    if (!are_answered(decodes)) return;
    if (!is_same(decodes[0])) {
      report(0, true, "decodes only with a feature that the table's row does not name");
      batch_.ran(index_, party_, Kind::feature);
      return;
    }
    // A row names the features that it needs to decode cleanly.
    for (size_t i = 1; i < decodes.size(); ++i)
      if (is_valid(decodes[i]) && is_same(decodes[i]))
        report(i, true, "decodes without a feature that the table's row names");
    if (try_assembler(decodes)) batch_.ran(index_, party_, Kind::feature);
  }

 private:
  static constexpr size_t kMaxVaried = 16;

  bool are_answered(std::span<const Item> items) {
    for (size_t i = 0; i < items.size(); ++i)
      if (items[i].status == ENCFUZZ_CRASHED)
        report_crash(batch_, party_, index_, items[i],
                     i <= varied_.size() ? circumstance_of(i) : "");
    return std::ranges::all_of(items, is_answered);
  }

  std::string circumstance_of(size_t trial) const {
    return fmt::format("with {}: ", varied_.empty() ? "none" : features_of(trial));
  }

  bool is_same(const Item& item) const {
    return is_decoded(item) && item.opcode == batch_.decoded(party_, index_).opcode;
  }

  std::string features_of(size_t trial) const {
    if (varied_.empty()) return "";
    const std::string all = fmt::format("+{}", fmt::join(varied_, ",+"));
    return trial == 0 ? all : fmt::format("{},-{}", all, varied_[trial - 1]);
  }

  // Whether every question was answered.
  bool try_assembler(std::span<const Item> decodes) {
    // The last is the control, with all of the target's features.
    const auto lines = oracle_.lane(kEncodedLane).first(decodes.size() + 1);
    for (size_t i = 0; i < lines.size(); ++i) {
      ask_assemble(lines[i], decodes[0].text);
      if (i < decodes.size()) ask_with_features(lines[i], features_of(i));
    }
    oracle_.run(ENCFUZZ_ASSEMBLE, lines);
    if (!are_answered(lines) || !is_valid(lines.back())) return false;
    if (lines[0].status == ENCFUZZ_REFUSED)
      report(0, false, "assembles only with a feature that its decoder does not need",
             lines[0].message);
    for (size_t i = 1; i < decodes.size(); ++i)
      if (decodes[i].status == ENCFUZZ_REFUSED && is_valid(lines[i]) &&
          bytes_of(lines[i]) == batch_.consumed(party_, index_))
        report(i, false, "assembles without a feature that its decoder needs");
    return true;
  }

  void report(size_t trial, bool against_table, std::string shape, std::string_view message = "") {
    batch_.report(index_,
                  {.kind = Kind::feature,
                   .party = party_,
                   .stage = against_table ? "table" : "features",
                   .operand = trial == 0 ? "" : varied_[trial - 1],
                   .shape = std::move(shape),
                   .detail = fmt::format("{}{}{}{}", circumstance_of(trial),
                                         in_quotes(batch_.decoded(party_, index_).text),
                                         message.empty() ? "" : ": ", printable(message)),
                   .blame = against_table ? Blame::party_and_table : Blame::party,
                   .evidence = against_table ? "nothing singles out either"
                                             : "its assembler and its disassembler disagree"});
  }

  Batch& batch_;
  size_t party_;
  size_t index_;
  Oracle& oracle_;
  std::vector<std::string> varied_;
};

}  // namespace

void check_features(Batch& batch, size_t party) {
  if (!batch.oracle(party).can_vary_features()) return;
  const Table& table = batch.target.table;
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const Item& item = batch.decoded(party, i);
    const RowId row = batch.ours[i].row;
    // A table that someone wrote may simply not say.
    if (batch.cases[i].whole_row && row != kNoRow && is_valid(item) &&
        batch.party(party).opcode_of_row[row] == item.opcode &&
        (table.origin == batch.party(party).name || !table.rows[row].features.empty()))
      FeatureCheck(batch, party, i).run(table.rows[row]);
  }
}

}  // namespace encfuzz
