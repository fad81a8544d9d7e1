#include "conformance/compare/comparer.h"

#include <algorithm>

#include "conformance/compare/settings.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Someone who crashed on the bytes or refused them may have read them all.
void trim_input(const Observations& seen, Difference& difference) {
  const size_t index = *difference.index;
  const Input& source = seen.cases[index].input;
  const unsigned length = seen.longest_reading(index);
  const bool whole =
      length == 0 || seen.decoded(difference.oracle, index).status == ENCFUZZ_CRASHED;
  if (source.text.empty())
    difference.input.bytes =
        whole ? source.bytes : Encoding::of(source.bytes.word, source.lead + length);
  difference.input.lead = source.lead;
  if (difference.input.text.empty()) difference.input.text = source.text;
}

// Whether `oracle` has no opcode of the name that `decoder` gave the case.
bool lacks_opcode(const Observations& seen, size_t oracle, size_t decoder, size_t index) {
  const Item& item = seen.decoded(decoder, index);
  return is_decoded(item) && seen.oracles[oracle].description.row_index.find(
                                 seen.oracles[decoder].row_of(item).name) == kNoRow;
}

// Tells what merely changed between versions of one oracle from what is wrong in one of them.
void allow_for_versions(const Observations& seen, Difference& difference) {
  if (difference.allowance != Allowance::none || !is_fault(difference.facts().grade) ||
      is_of_execution(difference.sort))
    return;
  const OracleFacts& oracle = seen.oracles[difference.oracle];
  // Operands and opcodes are an oracle's own affair, and it is their text that has to agree. A
  // newer version gets no such excuse, since it is the one in which a regression would be.
  if (difference.against() == Against::table && difference.kind() != Kind::descriptor &&
      oracle.is_older &&
      (difference.row == kNoRow || seen.target.table.rows[difference.row].erratum.empty() ||
       seen.target.table.rows[difference.row].partial))
    difference.allowance = Allowance::older_version;
  if (difference.against() != Against::oracle || !oracle.has_opcodes() ||
      is_of_line(difference.sort))
    return;
  const OracleFacts& other = seen.oracles[difference.counterpart];
  if (oracle.product != other.product || oracle.series() == other.series()) return;
  if (difference.kind() == Kind::effects) {
    // They come from descriptors, which are compared directly.
    difference.allowance = Allowance::older_version;
  } else if (lacks_opcode(seen, difference.oracle, difference.counterpart, *difference.index)) {
    difference.allowance = Allowance::missing_opcode;
    const bool has_row =
        difference.row != kNoRow && !seen.target.table.rows[difference.row].features.empty();
    difference.place.type = has_row ? seen.target.table.rows[difference.row].features[0] : "";
  } else if (lacks_opcode(seen, difference.counterpart, difference.oracle, *difference.index)) {
    difference.allowance = Allowance::unknown_opcode;
    difference.place.type.clear();
  }
}

// A user's tool need not have every extension, nor any other oracle those of a fork.
void allow_for_extensions(const Observations& seen, Difference& difference) {
  constexpr std::array refusals = {Sort::refusal,          Sort::table_refusal,
                                   Sort::witness_refusal,  Sort::line_refusal,
                                   Sort::needless_refusal, Sort::table_unencodable};
  const OracleFacts& oracle = seen.oracles[difference.oracle];
  if (difference.row == kNoRow || std::ranges::count(refusals, difference.sort) == 0) return;
  const std::string_view feature =
      seen.target.is_added(difference.row) && oracle.product != seen.target.table.origin
          ? "added-rows"
          : oracle.lacked_feature_of(difference.row);
  if (feature.empty()) return;
  difference.allowance = Allowance::missing_opcode;
  difference.place = {.type = std::string(feature)};
}

// Cases that are not made for a row may fall on one that is left out.
void leave_out_rows(const Observations& seen, Comparison& out) {
  std::erase_if(out.differences, [&](const Difference& difference) {
    return seen.target.is_left_out(difference.row);
  });
  for (size_t i = 0; i < seen.cases.size(); ++i)
    if (seen.target.is_left_out(seen.row_of(i)))
      for (std::vector<KindSet>& kinds : out.checked) kinds[i] = 0;
}

bool is_of_second_edition(const Observations& seen, const Difference& difference) {
  const bool by_new_default =
      seen.oracles.names.empty() && seen.oracles[difference.oracle].product == kZydis;
  if (by_new_default || difference.sort >= Sort::unmarked || !difference.input.setting.is_usual())
    return true;
  const Encoding& bytes =
      difference.index ? seen.cases[*difference.index].input.bytes : difference.input.bytes;
  return difference.index && !seen.cases[*difference.index].seeded && bytes.size > 0 &&
         bytes.size < seen.target.max_length && !seen.ours[*difference.index].valid();
}

}  // namespace

Comparer::Comparer(const Sources& sources, std::span<const Dialect> dialects,
                   std::span<const std::string> conditions)
    : dialects_(dialects),
      conditions_(conditions),
      dialect_hits_(dialects.size()),
      seconds_(sources.oracles.size()),
      details_(sources.oracles.size()),
      siblings_(sources.oracles.size()) {
  const Oracles& oracles = sources.oracles;
  for (size_t oracle = 0; oracle < oracles.size(); ++oracle)
    if (oracles[oracle].has_detail()) details_[oracle].emplace(dialects, oracles[oracle]);
  for (size_t oracle = 0; oracle < oracles.size(); ++oracle)
    if (oracles.reference != kNone && oracle != oracles.reference && !sources.only_witnesses &&
        !oracles[oracle].executes())
      seconds_[oracle] = Second{
          TextComparer(dialects, oracles[oracle], dialect_hits_),
          EffectsComparer(dialects, oracles[oracles.reference], oracles[oracle], dialect_hits_),
          {},
          {}};
  for (size_t oracle = 0; oracle < oracles.size(); ++oracle)
    if (oracles[oracle].executes() && oracles.reference != kNone)
      executions_.emplace_back(dialects, oracles, oracle);
}

std::vector<uint64_t> Comparer::take_dialect_hits() {
  std::vector<uint64_t> hits = dialect_hits_;
  std::ranges::fill(dialect_hits_, 0);
  return hits;
}

void Comparer::observe_and_compare(Observer& observer, std::span<const Case> cases,
                                   Comparison& out) {
  const Observations& seen = observer.observations();
  observer.observe(cases);
  for (size_t oracle = 0; oracle < seconds_.size(); ++oracle) {
    std::optional<Second>& second = seconds_[oracle];
    if (!second) continue;
    second->questions = open_questions(seen, oracle, second->texts);
    observer.cross(oracle, second->questions);
    second->syntax_questions = open_syntax_questions(seen, oracle, second->texts);
    observer.cross_trials(oracle, second->syntax_questions);
  }
  observer.gather_deaths();
  compare(seen, out);
}

std::string Comparer::mnemonic_stem(std::string_view text) const {
  std::string_view stem = text.substr(0, text.find_first_of(" \t."));
  for (const std::string& condition : conditions_) {
    if (stem.size() <= condition.size() || !stem.ends_with(condition)) continue;
    stem.remove_suffix(condition.size());
    break;
  }
  return printable(stem, 40);
}

// By the best source that has one.
void Comparer::name_opcode(const Observations& seen, Difference& difference) const {
  const Target& target = seen.target;
  const Input& input = difference.index ? seen.cases[*difference.index].input : difference.input;
  RowId row = difference.index ? seen.ours[*difference.index].row : kNoRow;
  RowId hint = kNoRow;
  bool died = !difference.index;
  if (const auto index = difference.index) {
    const Item& theirs = seen.decoded(difference.oracle, *index);
    const bool by_table = row != kNoRow && difference.against() == Against::table &&
                          difference.facts().operation == ENCFUZZ_DECODE;
    for (size_t oracle = 0; oracle < seen.oracles.size() && !by_table && difference.opcode.empty();
         ++oracle)
      if (const Item& item = seen.decoded(oracle, *index);
          is_decoded(item) && seen.oracles[oracle].has_opcodes())
        difference.opcode = seen.oracles[oracle].row_of(item).name;
    hint = seen.cases[*index].row;
    died = theirs.status == ENCFUZZ_CRASHED;
    if (row == kNoRow && !is_decoded(theirs) && !died) row = hint;
    if (is_decoded(theirs) && difference.sort == Sort::death) difference.actual = side_of(theirs);
  }
  if (row == kNoRow && died && input.is_plain_bytes()) {
    row = target.decoder.decode(input.bytes).row;
    if (row == kNoRow) row = target.row_cut_to(input.bytes);
    if (row == kNoRow) row = target.nearest_form(input.bytes.word, hint).first;
  }
  if (difference.opcode.empty() && row != kNoRow) difference.opcode = target.table.rows[row].name;
  if (difference.opcode.empty() && input.text.empty() && !difference.own_text().empty())
    difference.opcode = "(" + mnemonic_stem(difference.own_text()) + ")";
  difference.row = target.table.row_index.find(difference.opcode);
}

// Where a decoder gives another instruction, the one that it gives tells the causes apart.
void Comparer::name_place(Difference& difference) const {
  const Sort sort = difference.sort;
  if (sort == Sort::mnemonic && difference.relation == Relation::other)
    difference.place.name = without_numbers(mnemonic_stem(difference.actual.datum.text));
  if (sort == Sort::table_opcode) difference.place.name = mnemonic_stem(difference.actual.text);
}

void Comparer::compare_oracles(const Observations& seen, Comparison& out) {
  const Oracles& oracles = seen.oracles;
  for (size_t oracle = 0; oracle < oracles.size(); ++oracle) {
    if (seen.scope >= Scope::decoding) compare_empty_texts(seen, oracle, out);
    compare_generations(seen, oracle, out);
    // The table says nothing of text, so a mere decoder gets more from the reference.
    if (oracles[oracle].has_opcodes() || oracles.reference == kNone)
      compare_with_table(seen, oracle, out);
    if (seen.scope != Scope::everything) continue;
    for (const auto compare :
         {compare_with_descriptors, compare_rows, compare_encodings, compare_assemblies,
          compare_lines, compare_features, compare_matches, compare_printed_rows})
      compare(seen, oracle, out);
    compare_siblings(seen, oracle, siblings_[oracle], out);
  }
  if (seen.scope >= Scope::decoding) compare_register_lists(seen, out);
  for (size_t oracle = 0; oracle < oracles.size(); ++oracle) {
    compare_assemblers(seen, oracle, out);
    std::optional<Second>& second = seconds_[oracle];
    if (!second) continue;
    compare_with_reference(seen, oracle, second->questions, second->texts, out);
    if (seen.scope == Scope::everything) second->effects.compare(seen, oracle, out);
  }
  if (seen.scope == Scope::everything) compare_further_answers(seen, out);
}

// Detail, and other settings. Neither says much where the usual decode is in doubt.
void Comparer::compare_further_answers(const Observations& seen, Comparison& out) {
  std::vector differs(seen.oracles.size(), std::vector<bool>(seen.cases.size()));
  for (const Difference& difference : out.differences)
    if (is_between_decodes(difference.sort)) differs[difference.oracle][*difference.index] = true;
  for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle) {
    if (std::optional<DetailComparer>& details = details_[oracle])
      details->compare(seen, oracle, differs[oracle], out);
    compare_settings(seen, oracle, dialects_, differs[oracle], out);
    if (std::optional<Second>& second = seconds_[oracle])
      compare_syntaxes_with_reference(seen, oracle, second->syntax_questions, second->texts,
                                      differs[oracle], out);
  }
  compare_flags(seen, differs, out);
  for (const ExecutionComparer& each : executions_) each.compare(seen, out);
}

void Comparer::compare(const Observations& seen, Comparison& out) {
  out.checked.resize(seen.oracles.size());
  for (std::vector<KindSet>& kinds : out.checked) kinds.assign(seen.cases.size(), 0);
  out.witnessed.assign(seen.cases.size(), 0);
  out.differences.clear();
  for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle) compare_deaths(seen, oracle, out);
  if (!seen.only_witnesses) compare_oracles(seen, out);
  for (Difference& difference : out.differences) {
    if (difference.index) trim_input(seen, difference);
    name_opcode(seen, difference);
    name_place(difference);
    allow_for_versions(seen, difference);
    if (is_of_second_edition(seen, difference))
      difference.edition = std::max<uint8_t>(difference.edition, 2);
    if (is_of_line(difference.sort)) difference.edition = kEditionOfLines;
    if (difference.index)
      difference.edition = std::max(difference.edition, seen.cases[*difference.index].edition);
  }
  const size_t first = out.differences.size();
  for (size_t witness = 0; witness < seen.witnesses.size(); ++witness) {
    compare_with_witness(seen, witness, out);
    if (seen.scope == Scope::everything) compare_stated_rows(seen, witness, out);
  }
  for (Difference& difference : out.differences)
    if (is_of_row(difference.sort)) difference.edition = kEditionOfSiblings;
  for (Difference& difference : std::span(out.differences).subspan(first))
    if (difference.opcode.empty())
      difference.opcode = difference.row != kNoRow
                              ? seen.target.table.rows[difference.row].name
                              : "(" + mnemonic_stem(difference.actual.text) + ")";
  for (Difference& difference : out.differences) {
    allow_for_extensions(seen, difference);
    difference.edition = std::max(difference.edition, seen.target.edition_of(difference.row));
  }
  if (!seen.target.left_out.empty()) leave_out_rows(seen, out);
}

}  // namespace encfuzz
