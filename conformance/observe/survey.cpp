#include "conformance/observe/survey.h"

#include <algorithm>

#include "conformance/observe/field_places.h"
#include "tables/import/pattern.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

using Outcome = Standing::Outcome;

constexpr size_t kMaxWords = 256;  // For one row.
constexpr uint64_t kSamples = 24;
constexpr size_t kMaxCandidates = 128;
constexpr size_t kMaxExamples = 48;
constexpr uint64_t kSeed = 0;

uint64_t fingerprint_of(const Item& item) {
  if (item.text[0] == '\0' && item.operand_count == 0) return 0;
  uint64_t hash = Random(stable_hash(item.text),
                         (uint64_t{item.opcode} << 16) | (item.status << 8) | item.length)
                      .next();
  for (size_t i = 0; i < item.operand_count; ++i)
    hash = Random(hash, item.operands[i].value).next();
  return hash | 1;
}

}  // namespace

// The target's table knows which of the encodings that a source leaves open are valid.
std::vector<Word> Survey::usual_candidates(RowId row) const {
  const Target& own = inquiry_->seen.target;
  const std::vector<Form>& forms = specification_->table.rows[row].forms;
  std::vector<Word> words;
  words.reserve(kMaxCandidates);
  for (const Form& form : forms) words.push_back(specification_->generator.plain(row, form));
  for (uint64_t index = 0; index < kSamples && !forms.empty(); ++index)
    words.push_back(specification_->generator.sample(row, kSeed, index));
  for (const Form& form : forms) {
    RowId last = kNoRow;
    for (const auto& [id, index] : own.forms().allowing(form.value, form.mask)) {
      if (std::exchange(last, id) != id && words.size() >= kMaxCandidates) break;
      const Form& own_form = own.table.rows[id].forms[index];
      if (((own_form.value ^ form.value) & own_form.mask & form.mask).any()) continue;
      for (const Word& word :
           {own.generator.plain(id, own_form), own.generator.sample(id, kSeed, 0),
            own.generator.sample(id, kSeed, 1)})
        words.push_back(word.with(form.mask, form.value));
    }
  }
  return words;
}

// A source may give every field of a format, of which an instruction wants some zero.
std::vector<Word> Survey::sparse_candidates(RowId row) const {
  const Table& table = specification_->table;
  const std::vector<Form>& forms = table.rows[row].forms;
  std::vector<Word> words;
  Random random(kSeed, row);
  for (uint64_t index = 0; index < kMaxCandidates && !forms.empty(); ++index) {
    const Form& form = forms[index % forms.size()];
    Word word = specification_->generator.sample(row, kSeed + 1, index);
    for (const Field& field : table.layout_of(form).fields)
      if (random.one_in(2)) word = field.bits.put(word, 0).with(form.mask, form.value);
    words.push_back(word);
  }
  return words;
}

std::span<const Item> Survey::decode(const Inquiry& inquiry, std::span<const Word> words) const {
  const std::span<Item> items = inquiry.oracle.lane(kProbeLane).first(words.size());
  for (size_t i = 0; i < words.size(); ++i)
    ask_decode(items[i], Encoding::of(words[i], specification_->max_length), ENCFUZZ_WANT_TEXT);
  inquiry.oracle.run(ENCFUZZ_DECODE, items);
  return items;
}

Outcome Survey::outcome_of(RowId row, const Word& word, const Reading& reading,
                           RowId& other_row) const {
  using Naming = Specification::Naming;
  const Specification& specification = *specification_;
  const uint8_t status = reading.item.status;
  if (status == ENCFUZZ_REFUSED || status == ENCFUZZ_MARKED_INVALID) return Outcome::refused;
  if (!is_decoded(reading.item)) return Outcome::unanswered;
  // Another mode's bits may well have the same mnemonic here by chance, so go by the opcode.
  if (is_of_another_mode(row) && reading.opcode_name() != specification.table.rows[row].name)
    return Outcome::refused;
  const auto fits = [&](RowId id) {
    return has_length(specification, id, inquiry_->seen.target, word, reading.item.length);
  };
  // Without a mnemonic, only a special case can be told from the row.
  if (specification.mnemonic_of(row).empty()) {
    const RowId first = specification.decoder.decode({kMaxBytes, word}).row;
    const auto rank = [&](RowId id) { return specification.table.rows[id].forms[0].fallback; };
    other_row = first;
    if (first != kNoRow && rank(first) < rank(row) && fits(first)) return Outcome::other_row;
  }
  const Naming naming = reading.naming(specification, row);
  if (naming != Naming::other && !fits(row)) return Outcome::other_length;
  if (naming != Naming::other) return naming == Naming::own ? Outcome::own : Outcome::alias;
  for (const RowId other : specification.rows_with(word)) {
    other_row = other;
    if (other != row && reading.naming(specification, other) != Naming::other)
      return Outcome::other_row;
  }
  return Outcome::other_mnemonic;
}

void Survey::try_words(RowId row, std::vector<Word> words, Standing& standing) const {
  std::erase_if(words, [&](const Word& word) { return specification_->length_in(row, word) == 0; });
  words.resize(std::min(words.size(), kMaxWords));
  const Oracles& oracles = inquiry_->seen.oracles;
  const std::span<const Item> items = decode(*inquiry_, words);
  std::span<const Item> references;
  if (oracles.reference != kNone && !inquiry_->facts().has_opcodes())
    references = decode(all_[oracles.reference], words);
  for (size_t i = 0; i < words.size(); ++i) {
    const Reading reading = reading_of(oracles, inquiry_->index, items, references, i);
    RowId other_row = kNoRow;
    const Outcome outcome = outcome_of(row, words[i], reading, other_row);
    if (outcome >= Outcome::alias && standing.accepted.size() < kMaxExamples)
      standing.accepted.push_back({words[i], fingerprint_of(reading.item)});
    // A refusal is the more telling on an encoding that the target's table has.
    const auto is_known = [&](const Word& word) {
      return inquiry_->seen.target.decoder.decode({kMaxBytes, word}).valid();
    };
    if (outcome < standing.outcome ||
        (outcome == standing.outcome &&
         (outcome != Outcome::refused || is_known(standing.word) || !is_known(words[i]))))
      continue;
    standing.outcome = outcome;
    standing.word = words[i];
    standing.length = is_decoded(reading.item) ? reading.item.length : 0;
    standing.text = is_decoded(reading.item) ? reading.item.text : "";
    standing.other_row = other_row;
  }
}

Standing& Survey::standing(RowId row) {
  const auto [entry, fresh] = standings_->try_emplace(row);
  Standing& standing = entry->second;
  if (fresh) try_words(row, usual_candidates(row), standing);
  if (fresh && !standing.has_row() && standing.outcome != Outcome::unanswered)
    try_words(row, sparse_candidates(row), standing);
  return standing;
}

// Flips each bit in one accepted encoding after another, until it changes the decode.
std::vector<IdleField> Survey::find_idle_fields(RowId row, const Standing& standing) const {
  const Table& table = specification_->table;
  const Form& form = table.rows[row].forms[0];
  const std::vector<Field>& fields = table.layout_of(form).fields;
  Word open;
  for (const Field& field : fields)
    if (!field.name.empty() || !is_list_origin(table.origin)) open |= field.bits.mask();
  open &= ~form.mask;
  Word unreached = open;
  Word unchanged;
  Word varied;
  std::map<uint8_t, Word> examples;
  for (const auto& [base, fingerprint] : standing.accepted) {
    if (fingerprint == 0 || (base & form.mask) != form.value) continue;
    varied |= base ^ standing.accepted[0].word;
    std::vector<uint8_t> bits = unreached.positions();
    std::erase_if(
        bits, [&](uint8_t bit) { return specification_->length_in(row, base.flipped(bit)) == 0; });
    std::vector<Word> words;
    words.reserve(bits.size());
    for (const uint8_t bit : bits) words.push_back(base.flipped(bit));
    const std::span<const Item> items = decode(*inquiry_, words);
    for (size_t i = 0; i < bits.size(); ++i) {
      const Item& item = items[i];
      if (!is_decoded(item)) continue;
      if (fingerprint_of(item) != fingerprint) unreached = unreached.flipped(bits[i]);
      unchanged.set(bits[i]);
      examples.try_emplace(bits[i], base);
    }
  }
  std::vector<IdleField> idle;
  for (const Field& field : fields) {
    const Word bits = field.bits.mask() & open;
    const bool whole = bits.any() && (bits & unreached) == bits;
    const Word ignored = bits & unreached & unchanged;
    if (ignored.any() || (whole && !(bits & varied).any()))
      idle.push_back({field.name.empty() ? table.types[field.type].name : field.name, ignored,
                      whole, ignored.any() ? examples[ignored.positions()[0]] : standing.word});
  }
  return idle;
}

void Survey::complete(RowId row, bool with_fields) {
  Standing& whole = standing(row);
  if (!whole.missing_feature) {
    whole.missing_feature = missing_feature(row);
    whole.is_of_another_mode = is_of_another_mode(row);
  }
  if (!with_fields || whole.idle_fields) return;
  whole.idle_fields = whole.has_row() ? find_idle_fields(row, whole) : std::vector<IdleField>{};
  if (whole.has_row()) place_fields(*inquiry_, *specification_, row, whole);
}

// An alias proves nothing: RISC-V's `zext.h` is a case of `packw`, of another extension.
bool Survey::has_feature(std::string_view feature) {
  if (const auto known = features_.find(feature); known != features_.end()) return known->second;
  const std::vector<Row>& rows = specification_->table.rows;
  const std::vector<std::string_view> choices = split(feature, "|");
  const auto implies = [&](const std::string& required) {
    return std::ranges::all_of(split(required, "|"), [&](std::string_view each) {
      return std::ranges::count(choices, each) > 0;
    });
  };
  bool found = false;
  for (RowId row = 0; row < rows.size() && !found; ++row)
    found =
        std::ranges::any_of(rows[row].features, implies) && standing(row).outcome == Outcome::own;
  features_.emplace(feature, found);
  return found;
}

std::string_view Survey::missing_feature(RowId row) {
  if (standing(row).outcome == Outcome::own) return {};
  // An oracle may well print nothing but an alias, and then has no other decode of the row.
  if (standing(row).has_row() && standing(row).accepted.size() >= kSamples / 2) return {};
  for (const std::string& feature : specification_->table.rows[row].features)
    if (!has_feature(feature)) return cut(feature, "|").first;
  return {};
}

bool Survey::is_of_another_mode(RowId row) const {
  if (!specification_->unlisted[row]) return false;
  const Oracles& oracles = inquiry_->seen.oracles;
  return oracles.reference == kNone || oracles[oracles.reference].description.row_index.find(
                                           specification_->table.rows[row].name) != kNoRow;
}

}  // namespace encfuzz
