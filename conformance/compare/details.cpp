#include "conformance/compare/details.h"

#include <fmt/ranges.h>

#include <bit>

#include "conformance/compare/effects.h"
#include "conformance/observe/facts.h"

namespace encfuzz {
namespace {

// A number cannot tell -0 from 0, nor either from none.
bool differ_in_zeros(std::string_view a, std::string_view b) {
  std::array texts = {tokenise(a), tokenise(b)};
  for (std::vector<Token>& tokens : texts)
    std::erase_if(tokens, [](const Token& token) {
      return token.text == "," || (token.type == Token::Type::integer && token.integer == 0);
    });
  return std::ranges::equal(texts[0], texts[1], same_token);
}

// Instructions with the same sorts of number mostly share the code that lists them.
std::string number_types(const Observations& seen, size_t index) {
  const Table& table = seen.target.table;
  const Instruction ours = seen.target.decoder.decode(seen.cases[index].input.without_lead());
  if (!ours.valid() || table.scheme != nullptr) return "";
  const Field* widest = widest_number_field(table, ours);
  return fmt::format("up to {} bits", widest == nullptr ? 0 : widest->bits.width());
}

}  // namespace

struct DetailComparer::Answer {
  Difference& add(Sort sort, std::string_view part, std::string_view context,
                  Relation relation) const {
    Difference& difference = out.add(index, oracle, sort);
    difference.actual = side_of(item);
    difference.place = {
        .type = std::string(part),
        .name = fmt::format("{} {}", context, kRelationNames[static_cast<size_t>(relation)])};
    difference.relation = relation;
    difference.input.setting = setting;
    return difference;
  }

  bool lists(int64_t id, bool written) const {
    return std::ranges::count(written ? std::span(item.writes, item.write_count)
                                      : std::span(item.reads, item.read_count),
                              id) > 0;
  }

  void compare_accesses() const {
    if ((item.effects & ENCFUZZ_KNOWS_REGISTERS) == 0) return;
    const Fact* named = nullptr;
    for (const Fact& fact : facts) {
      if (fact.key == ENCFUZZ_FACT_REGISTER) named = &fact;
      if (fact.key != ENCFUZZ_FACT_ACCESS || named == nullptr || named->operand != fact.operand)
        continue;
      // Where the lists lack the register too, that is for `effects` to say.
      const bool unmarked = fact.value == 0 &&
                            (lists(named->value, false) || lists(named->value, true)) &&
                            std::ranges::count_if(facts, [&](const Fact& each) {
                              return names_register(each) && each.value == named->value;
                            }) == 1;
      const bool unread = (fact.value & 1) != 0 && !lists(named->value, false);
      if (!unmarked && !unread && ((fact.value & 2) == 0 || lists(named->value, true))) continue;
      Difference& difference = add(Sort::detail_access, "access",
                                   unmarked ? "none"
                                   : unread ? "read"
                                            : "written",
                                   unmarked ? Relation::missing : Relation::extra);
      difference.expected.datum = {Datum::Type::reg, 0, printable(named->word)};
      difference.actual.datum = Datum::of(unmarked ? "none" : unread ? "read" : "written");
      difference.actual.operands = accesses_of(seen.oracles[oracle], item);
      return;
    }
  }

  void require_access(const Piece& piece) const {
    const Registers& registers = seen.oracles[oracle].description.registers;
    const auto is_it = [&](uint16_t id) { return is_named(piece, registers.name(id)); };
    if ((item.effects & ENCFUZZ_KNOWS_REGISTERS) == 0 ||
        std::any_of(item.reads, item.reads + item.read_count, is_it) ||
        std::any_of(item.writes, item.writes + item.write_count, is_it))
      return;
    Difference& difference = add(Sort::unaccessed, "special register", "", Relation::missing);
    difference.expected.datum = {Datum::Type::reg, 0, std::string(piece.token.text)};
    difference.actual.operands = accesses_of(seen.oracles[oracle], item);
  }

  void compare_shifts() const {
    for (const Fact& fact : facts) {
      const Fact* shift = fact.key == ENCFUZZ_FACT_INDEX_SHIFT
                              ? find_fact(facts, ENCFUZZ_FACT_SHIFT, fact.operand)
                              : nullptr;
      if (shift == nullptr || std::string_view(shift->word) != "lsl" || shift->value == fact.value)
        continue;
      Difference& difference = add(Sort::detail_shift, "shift", "", Relation::other);
      difference.expected.datum = Datum::of(shift->value);
      difference.actual.datum = Datum::of(fact.value);
    }
  }

  // Whether the fact's number is what `size` bytes with this value give.
  bool is_held(const Fact& fact, int64_t raw, int64_t size) const {
    const uint64_t mask = low_bits(8 * size);
    const int64_t value =
        size < 8 && (raw >> ((8 * size) - 1)) != 0 ? raw | static_cast<int64_t>(~mask) : raw;
    const auto is = [&](int64_t number) {
      return fact.value == number || differ_in_sign_only(fact.value, number);
    };
    if (fact.key == ENCFUZZ_FACT_DISPLACEMENT)
      // One byte may count in units of the operand's size.
      return is(value) || (size == 1 && value != 0 && fact.value % value == 0 &&
                           std::has_single_bit(static_cast<uint64_t>(fact.value / value)));
    // A register may have the other half of its byte, and a target counts from the end.
    return is(value) || fact.value == raw || (size == 1 && fact.value == (raw & 0xf)) ||
           ((static_cast<uint64_t>(fact.value) - item.length - raw) & mask) == 0;
  }

  void compare_place(std::string_view part, encfuzz_key key, encfuzz_key offset_key,
                     encfuzz_key size_key) const {
    const Fact* offset = find_fact(facts, offset_key);
    const Fact* size = find_fact(facts, size_key);
    if (offset == nullptr || size == nullptr) return;
    const bool inside = offset->value > 0 && size->value > 0 && size->value <= 8 &&
                        offset->value <= item.length - size->value;
    int64_t raw = 0;
    if (inside)
      std::memcpy(
          &raw,
          seen.cases[index].input.bytes.word.bytes() + seen.cases[index].input.lead + offset->value,
          size->value);
    const Fact* number = nullptr;
    for (const Fact& fact : facts) {
      if (fact.key != key) continue;
      if (inside && is_held(fact, raw, size->value)) return;
      if (number == nullptr || number->value == 0) number = &fact;
    }
    // An instruction may imply a 0 or a 1, and have a byte that is part of its mnemonic.
    if (number == nullptr ||
        (size->value == 0 &&
         (number->value == 0 || (key == ENCFUZZ_FACT_IMMEDIATE && number->value == 1))))
      return;
    Difference& difference =
        add(Sort::detail_bytes, part, fmt::format("of size {}", size->value), Relation::other);
    difference.expected.datum = Datum::of(fmt::format("{:#x}", number->value));
    difference.actual.datum = Datum::of(fmt::format("{} byte{} at offset {}", size->value,
                                                    size->value == 1 ? "" : "s", offset->value));
  }

  void compare_bytes() const {
    compare_place("displacement", ENCFUZZ_FACT_DISPLACEMENT, ENCFUZZ_FACT_DISPLACEMENT_OFFSET,
                  ENCFUZZ_FACT_DISPLACEMENT_SIZE);
    compare_place("immediate", ENCFUZZ_FACT_IMMEDIATE, ENCFUZZ_FACT_IMMEDIATE_OFFSET,
                  ENCFUZZ_FACT_IMMEDIATE_SIZE);
    const auto bytes = seen.cases[index].input.bytes.bytes().first(item.length);
    for (const Fact& fact : facts) {
      if (fact.key != ENCFUZZ_FACT_PREFIX || std::ranges::count(bytes, fact.value) > 0) continue;
      Difference& difference = add(Sort::detail_bytes, "prefix", "", Relation::extra);
      difference.actual.datum = Datum::of(fmt::format("{:#04x}", fact.value));
    }
  }

  const Observations& seen;
  size_t oracle;
  size_t index;
  const Item& item;
  Facts facts;
  const Setting& setting;
  Comparison& out;
};

size_t DetailComparer::compare_answer(const Answer& answer) {
  const OperandText& text = reader_.read(answer.item.text);
  discords_.clear();
  compare_detail_with_text(reader_, text, answer.facts, discords_);
  for (auto discord = discords_.begin(); discord != discords_.end(); ++discord) {
    if (discord->special != nullptr) {
      answer.require_access(*discord->special);
    } else if (std::ranges::count(discords_.begin(), discord, discord->part, &Discord::part) == 0) {
      // Which relation two numbers have is mostly the case's doing, so it is no part of the cause.
      const bool paired =
          discord->relation != Relation::missing && discord->relation != Relation::extra;
      Difference& difference = answer.add(Sort::detail_text, discord->part, discord->context,
                                          paired ? Relation::other : discord->relation);
      difference.relation = discord->relation;
      if (discord->part == "number" && discord->relation == Relation::missing)
        difference.place.field = number_types(answer.seen, answer.index);
      difference.expected.datum = discord->in_text;
      difference.actual.datum = discord->in_detail;
    }
  }
  answer.compare_accesses();
  answer.compare_shifts();

  return std::ranges::count(text.pieces, Piece::Role::reg, &Piece::role);
}

void DetailComparer::compare(const Observations& seen, size_t oracle,
                             const std::vector<bool>& differs, Comparison& out) {
  const Setting usual;
  // By case: how many registers the text has, if the detail is sound.
  std::vector<std::optional<size_t>> sound(seen.cases.size());
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Item& item = seen.decoded(oracle, i);
    if (!seen.is_instruction(i) || !is_valid(item) || !has_text(item) ||
        seen.facts(oracle, i).empty())
      continue;
    out.ran(i, oracle, Kind::detail);
    const size_t before = out.differences.size();
    const Answer answer{seen, oracle, i, item, seen.facts(oracle, i), usual, out};
    const size_t registers = compare_answer(answer);
    if (!differs[i]) answer.compare_bytes();
    if (out.differences.size() == before) sound[i] = registers;
  }

  for (size_t at = 0; at < seen.trials.size(); ++at) {
    const auto& [index, setting, only_shown] = seen.trials[at];
    const SettingAnswer& tried = seen.answers[oracle].tried[at];
    if (!sound[index] || only_shown || setting.before.size > 0 || tried.item == nullptr ||
        !is_valid(*tried.item) || tried.item == &seen.decoded(oracle, index))
      continue;
    // A detail that is the same in each syntax has its operands in the usual one's order.
    if (!setting.syntax.empty() && tried.facts.data() == seen.facts(oracle, index).data()) continue;
    // A syntax that has numbers for registers does not show which is which.
    const size_t before = out.differences.size();
    if (compare_answer({seen, oracle, index, *tried.item, tried.facts, setting, out}) <
        *sound[index])
      out.differences.resize(before);
  }

  const Twin* last = nullptr;
  for (const Twin& twin : seen.answers[oracle].twins) {
    const Item& item = seen.decoded(oracle, twin.index);
    if (!sound[twin.index] || differ_in_zeros(item.text, twin.text) ||
        (last != nullptr && last->index == twin.index && last->field == twin.field))
      continue;
    last = &twin;
    const Table& table = seen.target.table;
    Difference& difference = Answer{seen, oracle, twin.index, item, {}, usual, out}.add(
        Sort::detail_twin, field_type(table, *twin.field), "", Relation::missing);

    difference.expected = {.length = twin.bytes.size, .text = twin.text, .bytes = twin.bytes};
  }
}

namespace {

void compare_flag_sets(const Observations& seen, size_t oracle, size_t other, size_t index,
                       Comparison& out) {
  const std::vector<std::string>& names = seen.target.profile.flag_names;
  for (const encfuzz_key key : {ENCFUZZ_FACT_FLAGS_READ, ENCFUZZ_FACT_FLAGS_WRITTEN}) {
    const Fact* own = find_fact(seen.facts(oracle, index), key);
    const Fact* theirs = find_fact(seen.facts(other, index), key);
    if (own == nullptr || theirs == nullptr || own->value == theirs->value) continue;
    for (const bool missing : {true, false}) {
      const uint64_t bits = missing ? theirs->value & ~own->value : own->value & ~theirs->value;
      std::vector<std::string_view> odd;
      for (size_t bit = 0; bit < std::min<size_t>(names.size(), 64); ++bit)
        if (((bits >> bit) & 1) != 0 && !names[bit].empty()) odd.push_back(names[bit]);
      if (odd.empty()) continue;
      Difference& difference = out.add(index, oracle, Sort::flag);
      difference.counterpart = other;
      difference.actual = side_of(seen.decoded(oracle, index));
      difference.relation = missing ? Relation::missing : Relation::extra;
      difference.registers = odd.size();
      const std::string flags = fmt::to_string(fmt::join(odd, " "));
      difference.place = {
          .type = key == ENCFUZZ_FACT_FLAGS_READ ? "read" : "written",
          .name = fmt::format("{} {}", (missing ? own : theirs)->value == 0 ? "all" : flags,
                              missing ? "missing" : "extra")};
      (missing ? difference.expected : difference.actual).datum = Datum::of(flags);
    }
  }
}

}  // namespace

void compare_flags(const Observations& seen, std::span<const std::vector<bool>> differs,
                   Comparison& out) {
  if (seen.target.profile.flag_names.empty()) return;
  for (size_t other = 0; other < seen.oracles.size(); ++other)
    for (size_t oracle = 0; oracle < other; ++oracle)
      for (size_t i = 0; i < seen.cases.size() && !seen.answers[oracle].details.empty(); ++i)
        if (seen.ours[i].valid() && !differs[oracle][i] && !differs[other][i] &&
            !seen.facts(oracle, i).empty() && !seen.facts(other, i).empty())
          compare_flag_sets(seen, oracle, other, i, out);
}

}  // namespace encfuzz
