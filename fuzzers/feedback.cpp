#include "fuzzers/feedback.h"

#include <array>
#include <bit>
#include <deque>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __sanitizer_cov_8bit_counters_init(uint8_t* first, uint8_t* end);
extern "C" void __sanitizer_cov_pcs_init(const uintptr_t* first, const uintptr_t* end);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace encfuzz {
namespace {

// libFuzzer scans every counter after every input, so four times as many run several times slower.
constexpr size_t kCounters = 1 << 16;
constexpr size_t kRowCounters = kCounters / 2;

__attribute__((used, section("__libfuzzer_extra_counters"))) std::array<uint8_t, kCounters>
    counters;

// Counters are set and not counted: how often an input repeats something is not news.
void mark(uint64_t kind, uint64_t value) {
  counters[kRowCounters + Random(kind, value).below(kCounters - kRowCounters)] = 1;
}

uint64_t value_class(const Type& type, uint64_t raw) {
  if (raw == 0) return 0;
  if (raw == low_bits(type.width())) return 1;
  return 2 + static_cast<uint64_t>(type.entry(raw).kind);
}

}  // namespace

void watch_coverage(std::span<uint8_t> edges) {
  if (edges.empty()) return;
  __sanitizer_cov_8bit_counters_init(edges.data(), edges.data() + edges.size());
  // libFuzzer wants an address and flags for each, and keeps them to its end.
  static std::deque<std::vector<uintptr_t>> tables;
  const std::vector<uintptr_t>& table = tables.emplace_back(2 * edges.size());
  __sanitizer_cov_pcs_init(table.data(), table.data() + table.size());
}

void give_feedback(const Triaged& batch) {
  const Observations& seen = batch.seen;
  const Table& table = seen.target.table;
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Input& input = seen.cases[i].input;
    uint64_t verdicts = batch.comparison.checked_at(i);
    for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle)
      verdicts = (verdicts * 8) + (input.text.empty() || seen.answers[oracle].assembled.empty()
                                       ? seen.decoded(oracle, i).status
                                       : seen.answers[oracle].assembled[i].status);
    mark(0, verdicts);
    if (!input.text.empty())
      mark(verdicts, stable_hash(input.text.substr(0, input.text.find_first_of(" ."))));

    const Instruction& ours = seen.ours[i];
    if (!ours.valid()) continue;
    counters[ours.row % kRowCounters] = 1;
    const Word word = table.unpack(input.bytes).value_or(Word{});
    for (const Field& field : table.layout_of(table.form_of(ours)).fields)
      if (field.bits.width() > 0)
        mark((uint64_t{field.type} << 16) + field.bits.positions()[0] + 1,
             value_class(table.types[field.type], field.bits.get(word)));
  }
  for (const Judgement& judgement : batch.judgements) mark(1, stable_hash(judgement.cause->id));
}

}  // namespace encfuzz
