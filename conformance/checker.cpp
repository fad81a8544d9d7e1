#include "conformance/checker.h"

#include <algorithm>

#include "conformance/checks/checks.h"
#include "conformance/checks/peer_check.h"
#include "conformance/specification/specification_check.h"
#include "tables/text.h"

namespace encfuzz {

Checker::Checker(const Target& target, Panel& panel, size_t job, Scope scope)
    : batch_{.target = target,
             .panel = panel,
             .job = job,
             .scope = scope,
             .ours = std::vector<Instruction>(kBatchSize)},
      triage_(target, panel),
      dialect_hits_(target.rules.dialects.size()) {
  batch_.checked_by.resize(panel.parties.size());
  batch_.excused_deaths.resize(panel.parties.size());
  batch_.prints.resize(panel.parties.size());
  for (const auto& oracle : panel.oracles[job])
    batch_.decodes.push_back(oracle->lane(kDecodedLane));
  for (size_t party = 0; party < panel.parties.size(); ++party)
    if (panel.reference != kNone && party != panel.reference)
      peers_.push_back({party, TextComparer(target, panel.parties[party], dialect_hits_),
                        EffectsCheck(target, panel.parties[panel.reference], panel.parties[party],
                                     dialect_hits_)});
  for (const auto& specification : panel.specifications)
    specification_checks_.push_back(
        std::make_unique<SpecificationCheck>(*specification, batch_, triage_));
}

Checker::~Checker() = default;

std::vector<uint64_t> Checker::take_dialect_hits() {
  std::vector<uint64_t> hits = dialect_hits_;
  std::ranges::fill(dialect_hits_, 0);
  return hits;
}

std::vector<UnreportedDeaths> Checker::take_unreported_deaths() {
  std::vector<UnreportedDeaths> deaths;
  deaths.reserve(batch_.excused_deaths.size());
  for (size_t party = 0; party < batch_.excused_deaths.size(); ++party)
    deaths.push_back(
        {batch_.oracle(party).take_kills(), std::exchange(batch_.excused_deaths[party], 0)});
  return deaths;
}

void Checker::decode_all() {
  const std::span<const Case> cases = batch_.cases;
  for (size_t i = 0; i < cases.size(); ++i)
    batch_.target.decoder.decode(cases[i].input.lead > 0 ? Encoding{} : cases[i].input.bytes,
                                 batch_.ours[i]);
  // With no decoder to agree with, a case is of the row that it was made for.
  if (std::ranges::none_of(batch_.panel.oracles[batch_.job],
                           [](const auto& oracle) { return oracle->can(ENCFUZZ_DECODE); }))
    for (size_t i = 0; i < cases.size(); ++i)
      batch_.ours[i] = batch_.target.decode_as(cases[i].row, cases[i].input.bytes);

  const auto has_bytes = [](const Case& each) {
    return each.input.text.empty() && each.input.bytes.size > each.input.lead;
  };
  unsigned want = ENCFUZZ_WANT_TEXT;
  if (batch_.scope == Scope::everything && !peers_.empty()) want |= ENCFUZZ_WANT_EFFECTS;
  for (size_t party = 0; party < batch_.panel.parties.size(); ++party) {
    const std::span<Item> items = batch_.decodes[party].first(cases.size());
    for (size_t first = 0; first < cases.size();) {
      size_t end = first;
      for (; end < cases.size() && has_bytes(cases[end]); ++end) {
        prefetch_ahead(items, end);
        ask_decode(items[end], cases[end].input.bytes, want, cases[end].input.lead);
      }
      batch_.oracle(party).run(ENCFUZZ_DECODE, items.subspan(first, end - first));
      for (first = end; first < cases.size() && !has_bytes(cases[first]); ++first) {
        clear(items[first]);
        items[first].status = ENCFUZZ_NOT_CHECKED;
        batch_.ours[first].row = kNoRow;
      }
    }
  }
}

std::string Checker::mnemonic_stem(std::string_view text) const {
  std::string_view stem = text.substr(0, text.find_first_of(" \t."));
  for (const std::string& condition : batch_.target.rules.conditions) {
    if (stem.size() <= condition.size() || !stem.ends_with(condition)) continue;
    stem.remove_suffix(condition.size());
    break;
  }
  return printable(stem, 40);
}

// Names the opcode by the best source that has one, and trims the input.
void Checker::complete(Mismatch& mismatch) const {
  const Target& target = batch_.target;
  const size_t index = mismatch.index;
  const Case& source = batch_.cases[index];
  const Item& theirs = batch_.decoded(mismatch.party, index);
  if (is_decoded(theirs)) mismatch.text = theirs.text;
  mismatch.seeded = source.seeded;
  if (mismatch.blame == Blame::party_and_table || mismatch.stage == "table")
    mismatch.against = Against::table;

  RowId row = batch_.ours[index].row;
  unsigned length = batch_.ours[index].length;
  for (size_t party = 0; party < batch_.panel.parties.size(); ++party) {
    const Item& item = batch_.decoded(party, index);
    if (!is_decoded(item)) continue;
    length = std::max<unsigned>(length, item.length);
    const Table& description = batch_.party(party).description;
    if (mismatch.opcode.empty() && !description.rows.empty() &&
        (row == kNoRow || mismatch.stage != "table"))
      mismatch.opcode = description.rows[item.opcode].name;
  }
  if (row == kNoRow && !is_decoded(theirs) && theirs.status != ENCFUZZ_CRASHED) row = source.row;
  if (theirs.status == ENCFUZZ_CRASHED && row == kNoRow && source.input.lead == 0) {
    const auto [nearest, form] = target.nearest_form(source.input.bytes.word, source.row);
    row = nearest;
  }
  if (mismatch.opcode.empty() && row != kNoRow) mismatch.opcode = target.table.rows[row].name;
  if (mismatch.opcode.empty() && !mismatch.text.empty())
    mismatch.opcode = "(" + mnemonic_stem(mismatch.text) + ")";
  mismatch.row = target.table.row_index.find(mismatch.opcode);

  // Someone who crashed on the bytes or refused them may have read them all.
  const bool whole = length == 0 || theirs.status == ENCFUZZ_CRASHED;
  if (source.input.text.empty())
    mismatch.input.bytes = whole
                               ? source.input.bytes
                               : Encoding::of(source.input.bytes.word, source.input.lead + length);
  mismatch.input.lead = source.input.lead;
  if (mismatch.input.text.empty()) mismatch.input.text = source.input.text;
  if (!mismatch.input.text.empty()) mismatch.text = mismatch.input.text;
}

void Checker::compare_all() {
  for (size_t party = 0; party < batch_.panel.parties.size(); ++party) {
    check_crashes(batch_, party);
    if (batch_.scope >= Scope::decoding) check_empty_texts(batch_, party);
    // The table says nothing of text, so a mere decoder gets more from the reference.
    if (batch_.party(party).has_opcodes() || batch_.panel.reference == kNone)
      check_against_table(batch_, party);
    if (batch_.scope != Scope::everything) continue;
    check_descriptors(batch_, party);
    check_rows(batch_, party);
    check_reencoding(batch_, party);
    check_reassembly(batch_, party);
    check_texts(batch_, party);
    check_features(batch_, party);
    check_matches(batch_, party);
    check_encoder(batch_, party);
    check_print_operation(batch_, party);
  }
  const size_t first = batch_.mismatches.size();
  for (size_t party = 0; party < batch_.panel.parties.size(); ++party)
    if (batch_.scope == Scope::everything) check_printer(batch_, party);
  if (batch_.scope >= Scope::decoding) check_register_lists(batch_);
  for (Peer& peer : peers_) {
    check_against_reference(batch_, peer.party, peer.text);
    if (batch_.scope == Scope::everything) peer.effects.run(batch_, peer.party);
  }
  for (Mismatch& mismatch : std::span(batch_.mismatches).subspan(first))
    if (mismatch.kind != Kind::crash) mismatch.against = Against::oracle;
}

const Batch& Checker::check(std::span<const Case> cases) {
  batch_.cases = cases;
  batch_.controls.assign(cases.size(), {});
  batch_.checked.assign(cases.size(), 0);
  for (std::vector<KindSet>& kinds : batch_.checked_by) kinds.assign(cases.size(), 0);
  batch_.mismatches.clear();
  decode_all();
  if (batch_.panel.only_specifications) {
    for (size_t party = 0; party < batch_.panel.parties.size(); ++party)
      check_crashes(batch_, party);
  } else {
    compare_all();
  }
  for (const auto& specification : specification_checks_) specification->arbitrate();
  for (Mismatch& mismatch : batch_.mismatches) {
    complete(mismatch);
    allow_for_versions(batch_, mismatch);
    triage_.apply(mismatch);
  }
  for (const auto& specification : specification_checks_) specification->run();
  const size_t first_stray = batch_.mismatches.size();
  for (size_t party = 0; party < batch_.panel.parties.size(); ++party)
    check_stray_deaths(batch_, party);
  for (Mismatch& stray : std::span(batch_.mismatches).subspan(first_stray)) triage_.apply(stray);
  if (on_batch) on_batch(batch_);
  return batch_;
}

const Batch& Checker::check_afresh(const Input& input, RowId row, bool seeded) {
  for (size_t party = 0; party < batch_.panel.parties.size(); ++party)
    batch_.oracle(party).restart();
  for (const auto& specification : specification_checks_) specification->forget();
  single_ = {.input = input, .row = row, .seeded = seeded};
  return check({&single_, 1});
}

std::vector<Case> Checker::print_cases(std::span<const Instruction> instructions) {
  std::vector<Case> cases;
  for (size_t index = 0; index < batch_.panel.parties.size(); ++index) {
    const Party& party = batch_.party(index);
    Oracle& oracle = batch_.oracle(index);
    if (!oracle.can(ENCFUZZ_PRINT) || !oracle.can(ENCFUZZ_ASSEMBLE)) continue;
    Questions prints(oracle, kProbeLane);
    for (size_t i = 0; i < std::min(instructions.size(), kBatchSize); ++i)
      if (const uint32_t opcode = party.opcode_of_row[instructions[i].row]; opcode != kNone)
        if (const auto operands = party.own_operands(instructions[i].operands))
          ask_about(prints.add(i), opcode, *operands);
    // A printer owes nothing to operands that no decoder or assembler would make, so a crash here
    // is no fault.
    prints.ask(ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
      if (item.status == ENCFUZZ_CRASHED) excuse_crash(batch_, index, item);
      if (is_valid(item) && item.text[0] != '\0' &&
          std::ranges::none_of(std::string_view(item.text), [](char c) {
            return c != '\t' && c != '\n' && (c < ' ' || c > '~' || c == '?');
          }))
        cases.push_back({.input = {.text = printable(item.text, 400)},
                         .row = instructions[i].row,
                         .whole_row = false,
                         .seeded = false});
    });
    break;
  }
  return cases;
}

}  // namespace encfuzz
