#include "conformance/findings/triage.h"

#include <algorithm>

#include "tables/scheme.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxRemembered = 1 << 14;

// `parts` keeps the scheme's words for the bytes from one rule to the next.
bool matches_case(const Rule& rule, const Mismatch& mismatch, const Scheme* scheme,
                  std::string& parts) {
  const Input& input = mismatch.input;
  const Encoding bytes = Encoding::of(input.bytes.bytes().subspan(input.lead));
  const auto has_bits = [&](const BitPattern& pattern) {
    return bytes.size >= pattern.size && (bytes.word & pattern.mask) == pattern.value;
  };
  if (!rule.encodings.empty() && scheme != nullptr && bytes.size > 0 && parts.empty())
    parts = " " + scheme->describe(bytes) + " ";
  return allows(rule.encodings, parts) && (!rule.in_block || input.lead > 0) &&
         (rule.patterns.empty() || std::ranges::any_of(rule.patterns, has_bits)) &&
         (rule.texts.empty() || matches_any_glob(rule.texts, printable(mismatch.text, 400))) &&
         allows(rule.details, mismatch.detail);
}

}  // namespace

std::vector<Triage::Candidate> Triage::candidates_for(const Mismatch& mismatch) const {
  std::vector<Candidate> candidates;
  const std::vector<Rule>& rules = target_.rules.rules;
  for (uint32_t id = 0; id < rules.size(); ++id) {
    const Rule& rule = rules[id];
    if (std::ranges::find(rule.kinds, name_of(mismatch.kind)) == rule.kinds.end() ||
        !allows(rule.oracles, panel_.parties[mismatch.party].series) ||
        !allows(rule.opcodes, mismatch.opcode) || !allows(rule.operands, mismatch.operand) ||
        !allows(rule.shapes, mismatch.shape))
      continue;
    // Rules are about oracles. One that is about the table has to say so.
    if (rule.stages.empty() ? mismatch.stage == "table"
                            : !allows(rule.stages, std::string(mismatch.stage)))
      continue;
    if (rule.features.empty()) candidates.push_back({id, ""});
    if (rule.features.empty() || mismatch.row == kNoRow) continue;
    const std::vector<std::string>& features = target_.table.rows[mismatch.row].features;
    const auto feature = std::ranges::find_if(
        features, [&](const std::string& name) { return matches_any_glob(rule.features, name); });
    if (feature != features.end()) candidates.push_back({id, *feature});
  }
  return candidates;
}

void Triage::apply(Mismatch& mismatch) {
  if (!is_fault(mismatch.grade)) return;
  key_.clear();
  key_ += static_cast<char>(mismatch.kind);
  key_ += static_cast<char>(mismatch.party);
  key_.append(mismatch.stage).append("\n").append(mismatch.operand).append("\n");
  key_.append(mismatch.shape).append("\n").append(mismatch.opcode);
  if (candidates_.size() > kMaxRemembered) candidates_.clear();
  const auto [entry, fresh] = candidates_.try_emplace(key_);
  if (fresh) entry->second = candidates_for(mismatch);

  std::string parts;
  for (const Candidate& candidate : entry->second) {
    const Rule& rule = target_.rules.rules[candidate.rule];
    if (!matches_case(rule, mismatch, target_.table.scheme, parts)) continue;
    mismatch.rule = candidate.rule;
    mismatch.operand = candidate.feature;
    mismatch.shape = rule.name;
    // A rule may name a death, but not make a note of it.
    if (rule.grade && (is_fault(*rule.grade) || mismatch.kind != Kind::crash))
      mismatch.grade = *rule.grade;
    if (rule.blame) mismatch.evidence = rule.reason;
    mismatch.blame = rule.blame.value_or(mismatch.blame);
    return;
  }
}

}  // namespace encfuzz
