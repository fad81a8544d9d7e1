#include "conformance/run/reproduction.h"

#include <algorithm>

#include "conformance/observe/tokens.h"
#include "conformance/run/conditions.h"
#include "conformance/run/views.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxNeighbours = 4096;
constexpr size_t kMaxDropped = 8;           // Tokens at a time.
constexpr size_t kNeighboursPerBatch = 32;  // Few, since most neighbours of a crash also crash.

// One bit away, then two; at each distance, those that stay in the row first.
std::vector<Case> neighbours_of(const Target& target, const Input& input) {
  std::vector<Case> cases;
  const auto add = [&](const Word& word) {
    cases.push_back({.input = input.with_bytes({input.bytes.size, word})});
  };
  const unsigned first = input.lead * 8;
  const unsigned end = input.bytes.size * 8;
  for (unsigned bit = first; bit < end; ++bit) add(input.bytes.word.flipped(bit));
  for (unsigned bit = first; bit < end && cases.size() < kMaxNeighbours; ++bit)
    for (unsigned other = first; other < bit; ++other)
      add(input.bytes.word.flipped(bit).flipped(other));
  const RowId row =
      target.nearest_form(input.bytes.word, target.decoder.decode(input.bytes).row).first;
  const auto stays = [&](const Case& each) {
    return target.decoder.decode(each.input.bytes).row == row;
  };
  std::stable_partition(cases.begin(), cases.begin() + (end - first), stays);
  std::stable_partition(cases.begin() + (end - first), cases.end(), stays);
  return cases;
}

bool all_agree(const Triaged& batch, size_t index) {
  const Oracles& oracles = batch.seen.oracles;
  for (size_t oracle = 0; oracle < oracles.size(); ++oracle)
    if (oracles[oracle].can(ENCFUZZ_DECODE) && !is_valid(batch.seen.decoded(oracle, index)))
      return false;
  for (size_t at = 0; at < batch.size(); ++at)
    if (batch[at].index == index && is_fault(batch.judgements[at].grade)) return false;
  return true;
}

// Leaves out runs of tokens, the longest first, and then takes numbers down.
std::string minimise_line(std::string text, const Profile& profile,
                          const std::function<bool(const std::string&)>& shows) {
  const auto shrinks = [&] {
    const Line line = Line::parse(text, profile.assembly.comment);
    const std::vector<Token> tokens = tokenise(line.first);
    const auto end_of = [&](size_t at) {
      return tokens[at].text.data() + tokens[at].text.size() - line.first.data();
    };
    std::vector<std::string> smaller = {line.with_first(line.first), line.first};
    for (size_t count = std::min(tokens.size(), kMaxDropped); count > 0; --count)
      for (size_t at = 1; at + count <= tokens.size(); ++at)
        smaller.push_back(
            line.with_first(std::string(line.first)
                                .erase(end_of(at - 1), end_of(at + count - 1) - end_of(at - 1))));
    for (const Atom& atom : atoms_of(line.first, {}, line))
      for (int64_t number = 0; number <= 1 && atom.type == Atom::Type::number && atom.size > 0 &&
                               atom.value != 0 && atom.value != number;
           ++number)
        smaller.push_back(line.with_first(with_number(line.first, atom, number)));
    const auto found = std::ranges::find_if(smaller, [&](const std::string& other) {
      return !other.empty() && other.size() <= text.size() && other != text && shows(other);
    });
    if (found != smaller.end()) text = *found;
    return found != smaller.end();
  };
  while (shrinks()) {
  }
  return std::string(trim(text));
}

void find_nearest(Checker& checker, const Input& input, Reproduction& result) {
  const std::vector<Case> cases = neighbours_of(checker.target(), input);
  for (size_t first = 0; first < cases.size(); first += kNeighboursPerBatch) {
    const Triaged& batch = checker.check(
        std::span(cases).subspan(first, std::min(kNeighboursPerBatch, cases.size() - first)));
    for (size_t i = 0; i < batch.seen.cases.size(); ++i) {
      if (!all_agree(batch, i) || !is_valid(batch.seen.decoded(0, i))) continue;
      result.nearest = Input{input.lead, batch.seen.consumed(0, i), {}};
      result.nearest_text = printable(batch.seen.decoded(0, i).text, ENCFUZZ_MAX_TEXT);
      return;
    }
  }
}

}  // namespace

Input minimise(Checker& checker, Input input, const std::string& id) {
  const auto opcode_in = [&](const Triaged& batch) -> std::optional<std::string> {
    const std::optional<size_t> at = find_cause(batch, id);
    return at ? std::optional(batch[*at].opcode) : std::nullopt;
  };
  const std::optional<std::string> opcode = opcode_in(checker.check_afresh(input));
  if (!opcode) return input;
  if (!input.text.empty())
    return {.text =
                minimise_line(input.text, checker.target().profile, [&](const std::string& text) {
                  const Case smaller{.input = {.text = text}};
                  return opcode_in(checker.check({&smaller, 1})) == opcode;
                })};
  const auto try_bytes = [&](const Encoding& bytes) {
    const Case smaller{.input = input.with_bytes(bytes)};
    const bool kept = opcode_in(checker.check({&smaller, 1})) == opcode;
    if (kept) input.bytes = bytes;
    return kept;
  };
  const unsigned unit = checker.target().table.units.size;
  for (unsigned size = input.lead + unit; size < input.bytes.size; size += unit)
    if (try_bytes(Encoding::of(input.bytes.word, size))) break;
  // A whole byte at a time first, since each try may cost a crash.
  for (unsigned byte = input.bytes.size; byte-- > input.lead;) {
    Encoding cleared = input.bytes;
    cleared.word.bytes()[byte] = 0;
    if (cleared == input.bytes || try_bytes(cleared)) continue;
    for (unsigned bit = (byte + 1) * 8; bit-- > byte * 8;)
      if (input.bytes.word.bit(bit)) try_bytes({input.bytes.size, input.bytes.word.flipped(bit)});
  }
  return input;
}

Reproduction examine(Checker& checker, const Subject& subject) {
  const Setup& setup = checker.setup;
  // Bytes from a user are as arbitrary as a sample. A finding's example may not be.
  const Triaged& batch = checker.check_afresh(subject.input, subject.opcode, subject.id.empty());
  Tally tally;
  tally.add(batch, setup.grouping());
  for (Finding& finding : tally.findings) setup.judge(finding, grouping_of(setup.rules));
  tally.sort();
  Reproduction result{.input = subject.input,
                      .compared = tally.compared != 0,
                      .views = views_of(batch.seen),
                      .findings = std::move(tally.findings)};
  for (Finding& finding : result.findings) finding.views = result.views;
  const auto put_first = [&](const auto& is_meant) {
    result.has_subject =
        result.has_subject ||
        std::ranges::stable_partition(result.findings, is_meant).begin() != result.findings.begin();
  };
  put_first([&](const Finding& finding) { return finding.id == subject.id; });
  if (subject.kind)
    put_first([&](const Finding& finding) { return (finding.kinds & bit_of(*subject.kind)) != 0; });
  return result;
}

Reproduction reproduce(Checker& checker, const Subject& subject) {
  Reproduction result = examine(checker, subject);
  const Input& input = subject.input;
  if (result.has_fault() && !input.text.empty())
    result.minimised = minimise(checker, input, result.findings[0].id);
  if (!result.has_fault() || !input.text.empty() || input.bytes.size == 0) return result;
  for (Finding& finding : result.findings)
    if (is_fault(finding.grade)) finding.condition = find_condition(checker, finding);
  result.minimised = minimise(checker, result.findings[0].input(), result.findings[0].id);
  Input near = input;
  near.bytes = Encoding::of(input.bytes.word, result.minimised->bytes.size);
  find_nearest(checker, near, result);
  return result;
}

}  // namespace encfuzz
