#include "conformance/triage/rule_matcher.h"

#include <algorithm>

#include "conformance/triage/shape.h"
#include "oracle/encfuzz_oracle.h"
#include "tables/hex.h"
#include "tables/io/text.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxRemembered = 1 << 14;

template <typename Choice>
bool is_among(const std::vector<Choice>& choices, Choice choice) {
  return choices.empty() || std::ranges::count(choices, choice) > 0;
}

bool allows_text(const Globs& globs, std::string_view text) {
  return globs.empty() || matches_any_glob(globs, printable(text, ENCFUZZ_MAX_TEXT));
}

// `parts` keeps the scheme's words for the bytes from one rule to the next.
bool matches_bytes(const Rule& rule, const Input& input, const Scheme* scheme, std::string& parts) {
  const Encoding bytes = input.without_lead();
  const auto has_bits = [&](const BitPattern& pattern) { return pattern.begins(bytes); };
  if (!rule.encodings.empty() && scheme != nullptr && bytes.size > 0 && parts.empty())
    parts = " " + scheme->describe(bytes) + " ";
  return allows(rule.encodings, parts) && (!rule.in_block || input.lead > 0) &&
         (rule.patterns.empty() || std::ranges::any_of(rule.patterns, has_bits));
}

bool matches_values(const Rule& rule, const Difference& d) {
  return (!rule.every_encoding || d.every_encoding) && (!rule.side_effects || d.side_effects) &&
         is_among(rule.relations, d.relation) && allows_text(rule.texts, d.own_text()) &&
         allows(rule.expected, d.expected.datum.text) && allows(rule.actual, d.actual.datum.text) &&
         allows_text(rule.expected_texts, d.expected.text) &&
         allows_text(rule.actual_texts, d.actual.text) &&
         allows(rule.actual_opcodes, d.actual.opcode) &&
         (rule.actual_bytes.empty() ||
          matches_any_glob(rule.actual_bytes, to_hex(d.actual.bytes))) &&
         allows_text(rule.messages, d.message);
}

}  // namespace

std::vector<uint32_t> RuleMatcher::rules_for(const Difference& difference,
                                             const std::string& shape) const {
  const std::string stage = stage_of(difference, participants_);
  const bool is_set_apart =
      stage == "table" || difference.sort == Sort::flag || difference.sort == Sort::unmarked ||
      (difference.sort != Sort::death && !difference.input.setting.is_usual());
  const std::string operand = operand_of(difference);
  const uint32_t reference = participants_.reference_for(difference);
  const Identity& other = participants_.oracles[reference == kNone ? difference.oracle : reference];
  std::vector<uint32_t> ids;
  for (uint32_t id = 0; id < rules_.rules.size(); ++id) {
    const Rule& rule = rules_.rules[id];
    if (!is_among(rule.kinds, difference.kind()) ||
        !is_among(rule.aspects, difference.facts().aspect) ||
        !allows(rule.oracles, participants_.oracles[difference.oracle]) ||
        !allows(rule.operands, operand) || !allows(rule.shapes, shape))
      continue;
    if (!allows(rule.references, other)) continue;
    // Rules are about an oracle's usual answers. One about the table or the like has to say so.
    if (rule.stages.empty() ? !is_set_apart : allows(rule.stages, stage)) ids.push_back(id);
  }
  return ids;
}

std::vector<RuleMatcher::Match> RuleMatcher::candidates_for(std::span<const uint32_t> ids,
                                                            const std::string& opcode,
                                                            RowId row) const {
  std::vector<Match> candidates;
  for (const uint32_t id : ids) {
    const Rule& rule = rules_.rules[id];
    if (!allows(rule.opcodes, opcode) || matches_any_glob(rule.except_opcodes, opcode)) continue;
    if (rule.features.empty()) candidates.push_back({id, ""});
    if (rule.features.empty() || row == kNoRow) continue;
    const std::vector<std::string>& features = table_.rows[row].features;
    const auto feature = std::ranges::find_if(
        features, [&](const std::string& name) { return matches_any_glob(rule.features, name); });
    if (feature != features.end()) candidates.push_back({id, *feature});
  }
  return candidates;
}

RuleMatcher::Match RuleMatcher::match_as(const Difference& difference, const std::string& opcode,
                                         RowId row, std::optional<Grade> note) {
  const std::string shape = shape_of(difference, participants_);
  key_ = {static_cast<char>(difference.sort), static_cast<char>(difference.oracle),
          static_cast<char>(difference.counterpart), static_cast<char>(difference.every_encoding),
          static_cast<char>(row == kNoRow)};
  key_.append(difference.place.type)
      .append("\n")
      .append(shape)
      .append("\n")
      .append(stage_name(difference.input.setting));
  const size_t general = key_.size();
  key_.append("\n").append(opcode);
  if (candidates_.size() > kMaxRemembered) candidates_.clear();
  if (for_any_opcode_.size() > kMaxRemembered) for_any_opcode_.clear();
  const auto [entry, fresh] = candidates_.try_emplace(key_);
  if (fresh) {
    const auto [ids, is_first] = for_any_opcode_.try_emplace(key_.substr(0, general));
    if (is_first) ids->second = rules_for(difference, shape);
    entry->second = candidates_for(ids->second, opcode, row);
  }
  std::string parts;
  for (const Match& candidate : entry->second)
    if (const Rule& rule = rules_.rules[candidate.rule];
        (rule.note == note || (!rule.note && difference.facts().grade == Grade::second_encoding)) &&
        matches_bytes(rule, difference.input, table_.scheme, parts) &&
        matches_values(rule, difference) &&
        (rule.details.empty() ||
         matches_any_glob(rule.details, detail_of(difference, participants_))))
      return candidate;
  return {};
}

RuleMatcher::Match RuleMatcher::match(const Difference& difference, std::optional<Grade> note) {
  if (difference.against() != Against::witness)
    return match_as(difference, difference.opcode, difference.row, note);
  // Rules may know the instruction by the specification's name or by the target's.
  const Match match = match_as(difference, difference.expected.opcode, kNoRow, note);
  if (match.rule != kNone || difference.row == kNoRow) return match;
  return match_as(difference, table_.rows[difference.row].name, difference.row, note);
}

}  // namespace encfuzz
