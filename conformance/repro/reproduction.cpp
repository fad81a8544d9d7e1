#include "conformance/repro/reproduction.h"

#include <algorithm>

#include "conformance/specification/specification.h"
#include "tables/text.h"
#include "tables/value_text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxNeighbours = 4096;
constexpr size_t kNeighboursPerBatch = 32;  // Few, since most neighbours of a crash also crash.

View table_view(const Batch& batch) {
  const Table& table = batch.target.table;
  const Instruction& ours = batch.ours[0];
  View view{.source = "table", .status = "refused"};
  if (batch.in_block(0) || !batch.cases[0].input.text.empty()) view.status = "not checked";
  if (!ours.valid()) return view;
  return {.source = "table",
          .status = "valid",
          .length = ours.length,
          .opcode = table.rows[ours.row].name,
          .operands = format_operands(ours.operands, table.registers),
          .decoded = true};
}

View specification_view(const Specification& specification, const Input& input) {
  View view{.source = specification.name,
            .status = specification.complete ? "refused" : "not checked"};
  if (input.lead > 0 || !input.text.empty())
    return {.source = view.source, .status = "not checked"};
  const Instruction instruction = specification.decoder.decode(input.bytes);
  if (!instruction.valid()) {
    if (!specification.rows_with(input.bytes.word).empty()) view.status = "soft failure";
    return view;
  }
  return {.source = view.source,
          .status = "valid",
          .length = instruction.length,
          .opcode = specification.table.rows[instruction.row].name,
          .operands = format_operands(instruction.operands, specification.table.registers),
          .decoded = true};
}

const Mismatch* find_mismatch(const Batch& batch, const std::string& id) {
  const auto found = std::ranges::find_if(batch.mismatches, [&](const Mismatch& mismatch) {
    return finding_id(batch, mismatch) == id;
  });
  return found == batch.mismatches.end() ? nullptr : &*found;
}

// One bit away, then two; at each distance, those that stay in the row first.
std::vector<Case> neighbours_of(const Target& target, const Input& input) {
  std::vector<Case> cases;
  const auto add = [&](const Word& word) {
    cases.push_back({.input = {input.lead, {input.bytes.size, word}, {}}});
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

bool all_agree(const Batch& batch, size_t index) {
  for (size_t party = 0; party < batch.panel.parties.size(); ++party)
    if (batch.oracle(party).can(ENCFUZZ_DECODE) && !is_valid(batch.decoded(party, index)))
      return false;
  return std::ranges::none_of(batch.mismatches, [&](const Mismatch& mismatch) {
    return !mismatch.stray && mismatch.index == index && is_fault(mismatch.grade);
  });
}

void find_nearest(Checker& checker, const Input& input, Reproduction& result) {
  const std::vector<Case> cases = neighbours_of(checker.target(), input);
  for (size_t first = 0; first < cases.size(); first += kNeighboursPerBatch) {
    const Batch& batch = checker.check(
        std::span(cases).subspan(first, std::min(kNeighboursPerBatch, cases.size() - first)));
    for (size_t i = 0; i < batch.cases.size(); ++i) {
      if (!all_agree(batch, i) || !is_valid(batch.decoded(0, i))) continue;
      result.nearest = Input{input.lead, batch.consumed(0, i), {}};
      result.nearest_text = printable(batch.decoded(0, i).text, ENCFUZZ_MAX_TEXT);
      return;
    }
  }
}

}  // namespace

const View* Reproduction::view_of(std::string_view oracle) const {
  const auto found = std::ranges::find_if(
      views, [&](const View& view) { return view.source.starts_with(oracle); });
  return found == views.end() ? nullptr : &*found;
}

Encoding Reproduction::shown_bytes() const {
  return findings.empty() ? input.bytes : findings[0].witness().input.bytes;
}

bool Reproduction::has_kind(Kind kind) const {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

bool Reproduction::is_about_assembly() const {
  return std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.kind == Kind::reassemble || finding.stage == "assemble";
  });
}

View oracle_view(const Batch& batch, size_t index) {
  const Party& party = batch.party(index);
  const Item& item = batch.decoded(index, 0);
  View view{.source = party.label, .status = std::string(kStatusNames[item.status])};
  if (item.status == ENCFUZZ_CRASHED)
    view.message = fmt::format("{} in {}", printable(item.message), kStageNames[item.stage]);
  if (!is_decoded(item)) return view;
  view.decoded = true;
  view.length = item.length;
  view.text = printable(item.text, ENCFUZZ_MAX_TEXT);
  if (party.has_opcodes()) {
    view.opcode = party.description.rows[item.opcode].name;
    view.operands = format_operands(operands_of(item), party.description.registers);
  }
  if ((item.effects & ENCFUZZ_KNOWS_REGISTERS) != 0) append_accesses(party, item, view.effects);
  if ((item.effects & ENCFUZZ_KNOWS_MEMORY) != 0)
    view.effects +=
        fmt::format("{}memory {}", view.effects.empty() ? "" : "; ", memory_access_of(item));
  if ((item.effects & ENCFUZZ_KNOWS_FLOW) != 0)
    view.effects += fmt::format("{}{}", view.effects.empty() ? "" : "; ", flow_of(item));
  return view;
}

std::vector<View> views_of(const Batch& batch) {
  std::vector<View> views;
  views.reserve(batch.panel.parties.size() + 1);
  views.push_back(table_view(batch));
  for (size_t party = 0; party < batch.panel.parties.size(); ++party)
    views.push_back(oracle_view(batch, party));
  for (const auto& specification : batch.panel.specifications)
    views.push_back(specification_view(*specification, batch.cases[0].input));
  return views;
}

Input minimise(Checker& checker, Input input, const std::string& id) {
  const Mismatch* original = find_mismatch(checker.check_afresh(input), id);
  if (original == nullptr || !input.text.empty()) return input;
  const std::string opcode = original->opcode;
  const auto try_bytes = [&](const Encoding& bytes) {
    const Case smaller{.input = {input.lead, bytes, {}}};
    const Mismatch* mismatch = find_mismatch(checker.check({&smaller, 1}), id);
    const bool kept = mismatch != nullptr && mismatch->opcode == opcode;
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

Reproduction reproduce(Checker& checker, const Baseline& baseline, const Input& input, RowId row,
                       const std::string& wanted_id) {
  Reproduction result{.input = input};
  // Bytes from a user are as arbitrary as a sample. A finding's witness may not be.
  const Batch& batch = checker.check_afresh(input, row, wanted_id.empty());
  result.views = views_of(batch);
  result.compared = (batch.checked[0] & ~bit_of(Kind::crash)) != 0;
  Tally tally;
  tally.add_all(batch);
  result.findings = tally.findings();
  for (Finding& finding : result.findings) baseline.judge(finding);
  std::ranges::stable_partition(result.findings,
                                [&](const Finding& finding) { return finding.id == wanted_id; });

  if (!result.has_fault() || !input.text.empty() || input.bytes.size == 0) return result;
  result.minimised = minimise(checker, result.findings[0].witness().input, result.findings[0].id);
  Input near = input;
  near.bytes = Encoding::of(input.bytes.word, result.minimised->bytes.size);
  find_nearest(checker, near, result);
  return result;
}

}  // namespace encfuzz
