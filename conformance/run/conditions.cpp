#include "conformance/run/conditions.h"

#include <algorithm>
#include <numeric>

#include "oracle/item.h"

namespace encfuzz {
namespace {

constexpr unsigned kEnumeratedBits = 5;
constexpr size_t kMaxValues = 40;
constexpr size_t kMaxListed = 3;

// A field's values, each by its bits, on which the fault shows and on which it does not.
struct Split {
  std::map<uint64_t, Datum> failing;
  std::map<uint64_t, Datum> passing;
};

std::vector<std::string> texts_of(const std::map<uint64_t, Datum>& values) {
  std::vector<std::string> texts;
  for (const auto& [raw, datum] : values)
    if (std::ranges::count(texts, datum.text) == 0) texts.push_back(datum.text);
  return texts;
}

std::pair<int64_t, int64_t> range_of(const std::map<uint64_t, Datum>& values) {
  std::pair range{INT64_MAX, INT64_MIN};
  for (const auto& [raw, datum] : values)
    range = {std::min(range.first, datum.number), std::max(range.second, datum.number)};
  return range;
}

// `exact` says that every value was tried.
void describe_split(const Split& split, bool exact, Clause& clause) {
  using enum Clause::Test;
  const auto set = [&](Clause::Test test, std::vector<std::string> values) {
    clause.test = test;
    clause.values = std::move(values);
  };
  const std::vector<std::string> failing = texts_of(split.failing);
  const std::vector<std::string> passing = texts_of(split.passing);
  const auto is_number = [](const auto& each) { return each.second.is_number(); };
  const bool numbers = std::ranges::all_of(split.failing, is_number) &&
                       std::ranges::all_of(split.passing, is_number);
  const auto [low, high] = range_of(split.failing);
  const auto [sound_low, sound_high] = range_of(split.passing);
  const uint64_t first = split.failing.begin()->first;
  const uint64_t last = split.failing.rbegin()->first;
  if (failing.size() <= (exact ? kMaxListed : 1) && failing.size() <= passing.size())
    return set(one_of, failing);
  if (numbers && high < 0 && sound_low >= 0) return set(negative, {});
  if (passing.size() <= (exact ? kMaxListed : 1)) return set(none_of, passing);
  if (numbers && low > sound_high) return set(at_least, {std::to_string(low)});
  if (numbers && high < sound_low) return set(at_most, {std::to_string(high)});
  if (exact && !numbers && last - first + 1 == split.failing.size())
    set(between, {failing.front(), failing.back()});
}

class ConditionSearch {
 public:
  ConditionSearch(Checker& checker, const Finding& finding, const Form& form, const Word& word)
      : checker_(checker),
        finding_(finding),
        table_(checker.target().table),
        form_(form),
        layout_(table_.layout_of(form)),
        word_(word) {}

  std::optional<Clause> clause_for(size_t operand) {
    const Field& field = layout_.fields[operand];
    const Type& type = table_.types[field.type];
    // A tied operand has the bits of an earlier one.
    if (field.bits.width() == 0 || type.is_list() ||
        std::ranges::count(std::span(layout_.fields).first(operand), field.bits, &Field::bits) > 0)
      return std::nullopt;
    const Split split = try_values(field);
    if (split.passing.empty() || split.failing.empty()) return std::nullopt;
    Clause clause{field.name,
                  shown_bits(field),
                  operand,
                  split.failing.begin()->second.type == Datum::Type::reg,
                  Clause::Test::some,
                  {}};
    describe_split(split, field.bits.width() <= kEnumeratedBits, clause);
    if (clause.is_register && split.failing.size() == 1) name_twin(field, clause);
    return clause;
  }

 private:
  std::string shown_bits(Field field) const {
    field.bits = bits_in_manual(table_, layout_, field);
    return field_bits(table_, layout_, field);
  }

  Case case_of(const Word& word) const {
    const Input& input = finding_.input();
    const Encoding bytes = table_.pack(word, checker_.target().max_length);
    return {
        .input = input.with_bytes(Encoding::of(input.bytes.word, input.lead).followed_by(bytes)),
        .whole_row = false,
        .execute = is_of_execution(finding_.example().difference.sort)};
  }

  // Nothing for a case on which another fault of the kind, or a death, may hide this one.
  std::vector<std::optional<bool>> shows(std::span<const Case> cases) {
    const Triaged& batch = checker_.check(cases);
    std::vector<std::optional<bool>> shown(cases.size(), false);
    // Nor does a case say anything that did not run.
    for (size_t i = 0; i < cases.size() && finding_.kind() == Kind::execution; ++i)
      if ((batch.comparison.checked_at(i) & bit_of(Kind::execution)) == 0) shown[i].reset();
    for (size_t at = 0; at < batch.size(); ++at) {
      const Difference& difference = batch[at];
      if (!difference.index) continue;
      std::optional<bool>& own = shown[*difference.index];
      if (batch.judgements[at].cause->id == finding_.id) {
        own = true;
      } else if (own == false && difference.oracle == finding_.example().difference.oracle &&
                 (difference.sort == Sort::death ||
                  (difference.kind() == finding_.kind() && difference.kind() != Kind::effects &&
                   difference.kind() != Kind::execution))) {
        own.reset();
      }
    }
    return shown;
  }

  // Values that the row excludes have only their bits to be named by.
  Datum datum_of(const Field& field, uint64_t raw) const {
    Operands values;
    const bool allowed = table_.types[field.type].decode(raw, layout_.literal(word_), values);
    return allowed && values.size() == 1 ? Datum::of(values[0], table_.registers)
                                         : Datum::of(static_cast<int64_t>(raw));
  }

  Split try_values(const Field& field) {
    std::vector<uint64_t> raws = checker_.target().generator.boundaries_of(field.type);
    if (field.bits.width() <= kEnumeratedBits) {
      raws.resize(size_t{1} << field.bits.width());
      std::iota(raws.begin(), raws.end(), uint64_t{0});
    }
    raws.resize(std::min(raws.size(), kMaxValues));
    raws.push_back(field.bits.get(word_));
    // Bits that make another instruction, or none, say nothing about this one.
    const auto row_of = [&](const Word& word) {
      return checker_.target().decoder.decode(table_.pack(word, kMaxBytes)).row;
    };
    const RowId row = row_of(word_);
    std::erase_if(raws, [&](uint64_t raw) {
      const Word word = field.bits.put(word_, raw);
      Operands values;
      if (word != word_ && !table_.types[field.type].decode(raw, layout_.literal(word_), values) &&
          table_.types[field.type].has(Value::Kind::reg))
        return true;
      return ((word ^ word_) & form_.mask).any() || (row != kNoRow && row_of(word) != row);
    });
    std::vector<Case> cases;
    cases.reserve(raws.size());
    for (const uint64_t raw : raws) cases.push_back(case_of(field.bits.put(word_, raw)));
    const std::vector<std::optional<bool>> shown = shows(cases);
    Split split;
    for (size_t i = 0; i < raws.size(); ++i)
      if (const std::optional<bool> failing = shown[i])
        (*failing ? split.failing : split.passing).emplace(raws[i], datum_of(field, raws[i]));
    return split;
  }

  // If the fault stays when this field and one with the same register change together.
  void name_twin(const Field& field, Clause& clause) {
    const uint64_t raw = field.bits.get(word_);
    for (size_t i = 0; i < layout_.fields.size(); ++i) {
      const Field& other = layout_.fields[i];
      if (other.bits == field.bits || other.bits.width() != field.bits.width() ||
          datum_of(other, other.bits.get(word_)).text != datum_of(field, raw).text)
        continue;
      const Case moved =
          case_of(other.bits.put(field.bits.put(word_, raw ^ 2), other.bits.get(word_) ^ 2));
      if (shows({&moved, 1})[0] != true) continue;
      clause.test = Clause::Test::same_as;
      clause.values = {clause.bits.empty() ? std::to_string(i + 1) : shown_bits(other)};
      return;
    }
  }

  Checker& checker_;
  const Finding& finding_;
  const Table& table_;
  const Form& form_;
  const Layout& layout_;
  Word word_;
};

}  // namespace

std::vector<Clause> find_condition(Checker& checker, const Finding& finding) {
  const Target& target = checker.target();
  const Difference& example = finding.example().difference;
  const Encoding bytes = example.input.without_lead();
  std::vector<Clause> clauses;
  if (!example.input.text.empty() || bytes.size == 0 || example.every_encoding ||
      example.sort == Sort::emulator_death || example.features || example.place.type == kCutShort ||
      example.facts().aspect == Aspect::descriptor ||
      static_cast<Manner>(example.manner) == Manner::hang)
    return clauses;
  const Instruction ours = target.decoder.decode(bytes);
  const Form* form = ours.valid() ? &target.table.form_of(ours)
                                  : target.nearest_form(bytes.word, example.row).second;
  const std::optional<Word> word = target.table.unpack(Encoding::of(bytes.word, target.max_length));
  if (form == nullptr || !word) return clauses;
  ConditionSearch search(checker, finding, *form, *word);
  for (size_t operand = 0; operand < target.table.layout_of(*form).fields.size(); ++operand) {
    auto clause = search.clause_for(operand);
    if (!clause) continue;
    // Effects are not compared where two registers coincide, so that says nothing of the fault.
    if (finding.kind() == Kind::effects && clause->is_register &&
        clause->test == Clause::Test::none_of)
      continue;
    // Whether an effect is seen hangs on the value that a state happens to give a register.
    if (finding.kind() == Kind::execution && clause->is_register) continue;
    // Of two fields that must be the same, the first says it all.
    if (clause->test != Clause::Test::same_as ||
        std::ranges::count(clauses, clause->test, &Clause::test) == 0)
      clauses.push_back(std::move(*clause));
  }
  return clauses;
}

}  // namespace encfuzz
