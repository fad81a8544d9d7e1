#include "conformance/triage/fixes.h"

#include <algorithm>

namespace encfuzz {
namespace {

bool is_between_decoders(Kind kind) {
  return kind == Kind::validity || kind == Kind::length || kind == Kind::decode ||
         kind == Kind::effects;
}

uint32_t oracle_of(const Oracles& oracles, const std::string& series) {
  const auto found = std::ranges::find(oracles.facts, series, &Identity::series);
  return found == oracles.facts.end() ? kNone : found - oracles.facts.begin();
}

// Whether the run sets the oracle against what the entry's fault was found against.
bool has_counterpart(const BaselineEntry& entry, const Triaged& example, uint32_t oracle) {
  const Observations& seen = example.seen;
  const size_t reference = seen.oracles.reference;
  // Another table knows other registers and labels.
  if (!entry.input.text.empty() && !seen.target.is_own) return false;
  // A specification's run skips the later stages, and an ordinary run leaves out of a witness's
  // findings what the oracles show already.
  if (seen.only_witnesses || !entry.source.empty())
    return seen.only_witnesses && !entry.source.empty();
  if (entry.against == "itself" || entry.kind == Kind::crash) return true;
  if (entry.against == seen.target.table_name)
    return reference == kNone || seen.oracles[oracle].has_opcodes();
  if (!entry.against.empty()) {
    const uint32_t other = oracle_of(seen.oracles, entry.against);
    if (other == kNone) return false;
    const bool by_details = entry.kind == Kind::effects && seen.oracles[other].has_detail() &&
                            seen.oracles[oracle].has_detail();
    return by_details || seen.oracles[other].executes() || reference == kNone ||
           reference == other || reference == oracle;
  }
  // The entry does not say. A default run has the table's origin as its reference.
  if (!is_between_decoders(entry.kind)) return true;
  if (reference != kNone) return seen.oracles[reference].is_origin;
  return !seen.target.profile.configures(seen.oracles[oracle].product) &&
         std::ranges::count(example.comparison.differences, oracle, &Difference::oracle) == 0;
}

// To refuse the bytes mends all that went wrong with them, if the other side refuses them too.
bool is_refused(const BaselineEntry& entry, const Observations& seen, uint32_t oracle,
                uint32_t other) {
  if (seen.decoded(oracle, 0).status != ENCFUZZ_REFUSED) return false;
  if (!is_between_decoders(entry.kind)) return true;
  return other != oracle ? seen.decoded(other, 0).status == ENCFUZZ_REFUSED : !seen.ours[0].valid();
}

}  // namespace

bool lacks_counterpart(const BaselineEntry& entry, const Oracles& oracles, const Target& target) {
  return !entry.against.empty() && entry.against != "itself" && entry.source.empty() &&
         entry.against != target.table_name && oracle_of(oracles, entry.against) == kNone;
}

bool is_gone(const BaselineEntry& entry, const Triaged& example,
             const std::function<bool(size_t)>& is_known) {
  const Observations& seen = example.seen;
  const uint32_t oracle = oracle_of(seen.oracles, entry.oracle);
  // An example that never showed the fault by itself cannot show that it is gone.
  if (!entry.repeatable || !has_counterpart(entry, example, oracle)) return false;
  const std::vector<SettingAnswer>& tried = seen.answers[oracle].tried;
  if (!entry.input.setting.is_usual() &&
      (tried.empty() || tried[0].item == nullptr || tried[0].item->status == ENCFUZZ_NOT_CHECKED))
    return false;
  uint32_t other = oracle_of(seen.oracles, entry.against);
  if (other == kNone)
    other =
        entry.against.empty() && seen.oracles.reference != kNone ? seen.oracles.reference : oracle;

  // A check stops at a death or at its first difference, which may hide the entry's. Only those of
  // effects, detail and execution list them all.
  for (size_t at = 0; at < example.size(); ++at) {
    const Difference& difference = example[at];
    const bool is_own = difference.oracle == oracle || difference.oracle == other;
    bool hides = is_own && difference.kind() == entry.kind && entry.kind != Kind::effects &&
                 entry.kind != Kind::detail && entry.kind != Kind::execution;
    // The reference names the opcode, by which a rule may give the entry's fault its id.
    if (difference.kind() <= Kind::decode)
      hides = is_own || difference.oracle == seen.oracles.reference;
    if (difference.sort == Sort::death) hides = difference.index.has_value();
    if (hides && is_fault(example.judgements[at].grade) && !is_known(at)) return false;
  }

  // Bytes that are now only called unpredictable are decoded still, and little is asked of them.
  const Item& decoded = seen.decoded(oracle, 0);
  if (decoded.status == ENCFUZZ_SOFT_FAIL && entry.kind == Kind::validity &&
      !(other != oracle ? is_decoded(seen.decoded(other, 0)) : seen.ours[0].valid()))
    return false;
  if (entry.kind == Kind::descriptor && is_decoded(decoded) && !is_valid(decoded)) return false;
  const auto& checked = example.comparison.checked;
  // Nor does a line whose bytes could not be read back.
  if (entry.kind == Kind::reassemble && !seen.answers[oracle].lines.empty() &&
      seen.answers[oracle].assembled[0].bytes.size > 0 &&
      (checked[oracle][0] & bit_of(Kind::assemble)) == 0)
    return false;
  // Any answer shows that there was no death, and a specification's checks come as one.
  if (entry.kind == Kind::crash || !entry.source.empty()) return checked[oracle][0] != 0;
  const bool both = is_between_decoders(entry.kind);
  return ((both ? checked[oracle][0] & checked[other][0] : checked[oracle][0]) &
          bit_of(entry.kind)) != 0 ||
         is_refused(entry, seen, oracle, other);
}

}  // namespace encfuzz
