#include "conformance/run/agreed_cases.h"

#include "conformance/observe/specification.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr uint64_t kUsualSamples = 16;

// What the differences on a case say of it.
struct Doubts {
  bool is_disputed = false;
  uint64_t abstaining = 0;  // A bit for each oracle.
};

std::vector<Doubts> doubts_of(const Triaged& batch) {
  constexpr KindSet relevant = bit_of(Kind::crash) | bit_of(Kind::validity) | bit_of(Kind::length) |
                               bit_of(Kind::decode) | bit_of(Kind::reencode) |
                               bit_of(Kind::reassemble);
  std::vector<Doubts> all(batch.seen.cases.size());
  for (size_t at = 0; at < batch.size(); ++at) {
    const Difference& difference = batch[at];
    const Grade grade = batch.judgements[at].grade;
    if (!difference.index || (bit_of(difference.kind()) & relevant) == 0) continue;
    Doubts& doubts = all[*difference.index];
    // An oracle that is too old for an instruction has no opinion on it.
    if (grade == Grade::skew && difference.relation == Relation::missing &&
        difference.kind() == Kind::validity) {
      doubts.abstaining |= uint64_t{1} << difference.oracle;
    } else if (grade != Grade::convention || difference.kind() != Kind::decode) {
      doubts.is_disputed = true;
    }
  }
  return all;
}

// Nothing if it says neither; false if it contradicts the table.
std::optional<bool> bears_out(const Observations& seen, size_t oracle, size_t index) {
  const Instruction& ours = seen.ours[index];
  if (seen.oracles[oracle].can(ENCFUZZ_DECODE)) {
    const Item& item = seen.decoded(oracle, index);
    if (item.status == ENCFUZZ_NOT_CHECKED) return std::nullopt;
    return ours.valid() ? is_valid(item) && item.length == ours.length
                        : item.status == ENCFUZZ_REFUSED;
  }
  const std::vector<RoundTrip>& trips = seen.answers[oracle].encoded;
  if (trips.empty() || trips[index].status == ENCFUZZ_NOT_CHECKED) return std::nullopt;
  return trips[index].bytes == Encoding::of(seen.cases[index].input.bytes.word, ours.length);
}

std::string text_of_case(const Observations& seen, size_t index) {
  const size_t printer = seen.oracles.printer();
  if (printer == kNone) return "";
  const std::vector<RoundTrip>& printed = seen.answers[printer].assembled;
  const bool decodes = seen.oracles[printer].can(ENCFUZZ_DECODE);
  if (!decodes && printed.empty()) return "";
  return printable(decodes ? seen.decoded(printer, index).text : printed[index].text,
                   ENCFUZZ_MAX_TEXT);
}

std::optional<AgreedCase> agreed_case(const Triaged& batch, size_t index, const Doubts& doubts) {
  const Observations& seen = batch.seen;
  const Encoding& bytes = seen.cases[index].input.bytes;
  const Instruction& ours = seen.ours[index];
  if (doubts.is_disputed || seen.target.is_left_out(ours.row)) return std::nullopt;
  AgreedCase agreed{ours.valid() ? Encoding::of(bytes.word, ours.length) : bytes,
                    ours,
                    ours.valid() ? text_of_case(seen, index) : "",
                    {}};
  for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle) {
    const std::optional<bool> same = bears_out(seen, oracle, index);
    if (!same || ((doubts.abstaining >> oracle) & 1) != 0) continue;
    if (!*same) return std::nullopt;
    agreed.confirmed_by.emplace_back(seen.oracles[oracle].label);
  }
  if (agreed.confirmed_by.empty()) return std::nullopt;
  for (size_t witness = 0; witness < seen.witnesses.size(); ++witness) {
    const Instruction& specified = seen.witnessed[witness].decoded[index];
    if (!specified.valid()) continue;
    if (!ours.valid() || specified.length != ours.length) return std::nullopt;
    agreed.confirmed_by.emplace_back(seen.witnesses[witness]->name);
  }
  return agreed;
}

}  // namespace

Result<> for_each_agreed_case(Setup& setup, const CheckOptions& options,
                              const std::function<bool(const AgreedCase&)>& take) {
  const Target& target = *setup.target;
  if (!target.has_encodings)
    return bad_input("{} has no encodings, and so no vectors", target.profile.name);
  ENCFUZZ_CHECK(require_matches(options.only, target.table, target.profile.name));
  Checker checker(setup);
  std::set<Encoding> given;
  std::vector<Case> cases;
  bool wanted = true;
  const auto flush = [&] {
    const Triaged& batch = checker.check(cases);
    const std::vector<Doubts> doubts = doubts_of(batch);
    for (size_t i = 0; i < cases.size() && wanted; ++i)
      if (const auto agreed = agreed_case(batch, i, doubts[i]);
          agreed && given.insert(agreed->bytes).second)
        wanted = take(*agreed);
    cases.clear();
  };
  const uint64_t samples = options.samples.value_or(kUsualSamples);
  const std::vector<RowId> rows = CaseTasks(target, options).rows;
  for (const bool seeded : {false, true}) {
    for (size_t at = 0; at < rows.size() && wanted && (!seeded || samples > 0); ++at)
      for_each_row_case(target, rows[at], options.seed, seeded ? samples : 0, [&](Case each) {
        if (each.seeded != seeded || !each.input.is_plain_bytes()) return;
        each.whole_row = each.execute = false;
        each.assemble = true;
        cases.push_back(std::move(each));
        if (cases.size() == Checker::kBatchSize) flush();
      });
    flush();
  }
  ENCFUZZ_CHECK(setup.health());
  if (given.empty()) return bad_input("the oracles agree on no case of these rows");
  return {};
}

}  // namespace encfuzz
