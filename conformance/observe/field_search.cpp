#include "conformance/observe/field_search.h"

#include <algorithm>

#include "conformance/observe/tokens.h"

namespace encfuzz {
namespace {

constexpr uint64_t kSamplesOfRow = 12;

Encoding after_lead(const Input& input, const Encoding& bytes) {
  return input.lead == 0 ? bytes : Encoding::of(input.bytes.word, input.lead).followed_by(bytes);
}

}  // namespace

const Field* field_behind_status(const Inquiry& inquiry, const Input& input, RowId hint,
                                 uint8_t status, unsigned want) {
  const Target& target = inquiry.seen.target;
  const Encoding own = input.without_lead();
  const Instruction ours = target.decoder.decode(own);
  const auto [row, form] = ours.valid() ? std::pair{ours.row, &target.table.form_of(ours)}
                                        : target.nearest_form(own.word, hint);
  if (form == nullptr) return nullptr;
  const auto has_status = [&](const Word& word) {
    const Encoding bytes = target.table.pack(word, target.max_length);
    if (bytes == own) return true;
    const Item& item = inquiry.decode_one(after_lead(input, bytes), want, input.lead);
    if (status == ENCFUZZ_CRASHED) inquiry.oracle.claim_death(item);  // It is being reported.
    return item.status == status;
  };
  const Word plain = target.generator.plain(row, *form);
  if (has_status(plain)) return nullptr;
  const Word culprit = target.table.unpack(own).value_or(plain);
  for (const Field& field : target.table.layout_of(*form).fields)
    if (const Word word = plain.with(field.bits.mask(), culprit); word != plain && has_status(word))
      return &field;
  return nullptr;
}

const Field* field_behind_token(const Inquiry& inquiry, const Input& input, std::string_view text,
                                size_t offset) {
  const Target& target = inquiry.seen.target;
  const Encoding own = input.without_lead();
  const Instruction ours = target.decoder.decode(own);
  const std::optional<Word> word = target.table.unpack(own);
  const std::vector<Token> tokens = tokenise(text);
  const size_t place = std::ranges::count_if(
      tokens, [&](const Token& token) { return token.text.data() < text.data() + offset; });
  if (!ours.valid() || !word || place >= tokens.size()) return nullptr;

  // Some values make an alias, or a shorter text. So each field gets several.
  const Form& form = target.table.form_of(ours);
  const std::vector<Field>& fields = target.table.layout_of(form).fields;
  const Word plain = target.generator.plain(ours.row, form);
  Questions decodes(inquiry.oracle, kProbeLane);
  for (size_t i = 0; i < fields.size(); ++i) {
    const BitField& bits = fields[i].bits;
    const uint64_t raw = bits.get(*word);
    for (const uint64_t other : {bits.get(plain), raw ^ 1, raw ^ 2}) {
      const Word changed = bits.put(*word, other);
      const Encoding bytes = target.table.pack(changed, target.max_length);
      if (changed != *word && target.decoder.decode(bytes).row == ours.row)
        ask_decode(decodes.add(i), after_lead(input, bytes), ENCFUZZ_WANT_TEXT, input.lead);
    }
  }
  const Field* found = nullptr;
  decodes.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& item) {
    if (found != nullptr || !is_decoded(item)) return;
    const std::vector<Token> others = tokenise(item.text);
    if (others.size() == tokens.size() && same_token(others[0], tokens[0]) &&
        !same_token(others[place], tokens[place]))
      found = &fields[i];
  });
  return found;
}

bool refuses_whole_row(const Inquiry& inquiry, RowId row) {
  const Target& target = inquiry.seen.target;
  if (target.table.rows[row].forms.empty()) return false;
  Questions decodes(inquiry.oracle, kProbeLane);
  ask_decode(decodes.add(0), target.plain_encoding(row), 0);
  for (uint64_t index = 0; index < kSamplesOfRow; ++index)
    if (const Encoding bytes =
            target.table.pack(target.generator.sample(row, 0, index), target.max_length);
        target.decoder.decode(bytes).row == row)
      ask_decode(decodes.add(1 + index), bytes, ENCFUZZ_WANT_TEXT);

  // An older oracle may have another instruction in some of the row's encodings.
  const std::string& mnemonic = target.table.rows[row].mnemonic;
  bool refuses = true;
  decodes.ask(ENCFUZZ_DECODE, [&](size_t index, const Item& item) {
    const bool is_plain = index == 0;
    if (is_decoded(item) && (is_plain || std::string_view(item.text).contains(mnemonic)))
      refuses = false;
  });
  return refuses;
}

bool prints_any_row(const Inquiry& inquiry) {
  if (inquiry.facts().can(ENCFUZZ_PRINT) || inquiry.facts().can(ENCFUZZ_ASSEMBLE)) return true;
  const Target& target = inquiry.seen.target;
  const std::vector<Row>& rows = target.table.rows;
  bool prints = false;
  for (RowId first = 0; first < rows.size() && !prints; first += Oracle::kLaneSize) {
    Questions decodes(inquiry.oracle, kProbeLane);
    for (RowId row = first; row < std::min(rows.size(), first + Oracle::kLaneSize); ++row)
      if (!rows[row].forms.empty())
        ask_decode(decodes.add(0), target.plain_encoding(row), ENCFUZZ_WANT_TEXT);
    decodes.ask(ENCFUZZ_DECODE,
                [&](size_t, const Item& item) { prints |= is_decoded(item) && has_text(item); });
  }
  return prints;
}

}  // namespace encfuzz
