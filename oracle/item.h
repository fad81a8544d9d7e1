// Filling in and reading the items that oracles answer.
#pragma once

#include <array>
#include <cstring>
#include <span>
#include <string_view>

#include "oracle/encfuzz_oracle.h"
#include "oracle/plugin_support.h"
#include "tables/value.h"
#include "tables/word.h"

namespace encfuzz {

using Item = encfuzz_item;
using Detail = encfuzz_detail;
using Fact = encfuzz_fact;
using Facts = std::span<const Fact>;

static_assert(ENCFUZZ_MAX_BYTES == kMaxBytes && ENCFUZZ_MAX_OPERANDS == kMaxOperands);
static_assert(ENCFUZZ_REGISTER == static_cast<int>(Value::Kind::reg) &&
              ENCFUZZ_IMMEDIATE == static_cast<int>(Value::Kind::imm) &&
              ENCFUZZ_LITERAL == static_cast<int>(Value::Kind::literal));

inline constexpr std::array<std::string_view, 6> kStageNames = {"decode",   "encode",   "print",
                                                                "assemble", "features", "effects"};
inline constexpr std::array<std::string_view, 7> kStatusNames = {
    "pending", "valid", "soft failure", "marked invalid", "refused", "not checked", "crashed"};

// How an oracle died on an item. A dead item has no effects, so this is kept in their place.
enum class Manner : uint8_t { signal, abort, exit, hang, broken_answer };

inline constexpr std::array<std::string_view, 5> kMannerNames = {"signal", "abort", "exit", "hang",
                                                                 "broken-answer"};

inline Manner manner_of(const Item& item) {
  return item.effects < kMannerNames.size() ? static_cast<Manner>(item.effects) : Manner::signal;
}

// Empties the item, touching little of it.
inline void clear(Item& item) {
  std::memset(static_cast<void*>(&item), 0, offsetof(Item, text) + 1);
  if (item.message[0] != '\0') item.message[0] = '\0';
}

// An item spans many cache lines, and was last written by another process. So a loop over a lane
// asks for the lines in use a few items ahead.
inline void prefetch_ahead(std::span<const Item> items, size_t index) {
  constexpr size_t ahead = 4;
  constexpr size_t cached = 64;  // So few stay in the cache from one batch to the next.
  if (items.size() <= cached || index + ahead >= items.size()) return;
  const Item& item = items[index + ahead];
  for (const void* part :
       std::initializer_list<const void*>{&item, item.text + 32, item.message, item.operands,
                                          item.operands + 4, item.reads, item.writes})
    __builtin_prefetch(part);
}

inline void set_bytes(Item& item, const Encoding& encoding) {
  item.size = encoding.size;
  std::memcpy(item.bytes, encoding.word.bytes(), kMaxBytes);
}
inline Encoding bytes_of(const Item& item) { return Encoding::of({item.bytes, item.size}); }

inline void ask_decode(Item& item, const Encoding& encoding, unsigned want, unsigned lead = 0) {
  clear(item);
  set_bytes(item, encoding);
  item.want = want;
  item.lead = lead;
}

inline void ask_assemble(Item& item, std::string_view text) {
  clear(item);
  copy_text(text, item.text, sizeof item.text);
}

// Makes a decode or an assembly one with only these features. False if they do not fit.
inline bool ask_with_features(Item& item, std::string_view features) {
  item.want |= ENCFUZZ_WANT_FEATURES;
  copy_text(features, item.message, sizeof item.message);
  return features.size() < sizeof item.message;
}

// For encode and print. Registers are the oracle's own.
inline void ask_about(Item& item, uint32_t opcode, std::span<const Value> operands) {
  clear(item);
  item.opcode = opcode;
  for (const Value& value : operands)
    item.operands[item.operand_count++] = {value.number, static_cast<uint8_t>(value.kind)};
}

inline Value operand_of(const Item& item, size_t index) {
  return {item.operands[index].value, static_cast<Value::Kind>(item.operands[index].kind)};
}
inline Operands operands_of(const Item& item) {
  Operands operands;
  for (size_t i = 0; i < item.operand_count; ++i) operands.push_back(operand_of(item, i));
  return operands;
}

inline Facts facts_in(const Detail& detail) { return {detail.facts, detail.count}; }

inline bool is_valid(const Item& item) { return item.status == ENCFUZZ_VALID; }
// Whether a decode gave an instruction, with or without misgivings.
inline bool is_decoded(const Item& item) {
  const uint8_t status = item.status;
  return status >= ENCFUZZ_VALID && status <= ENCFUZZ_MARKED_INVALID;
}

// Whether the oracle said yes or no, and neither died nor passed.
inline bool is_answered(const Item& item) {
  return is_decoded(item) || item.status == ENCFUZZ_REFUSED;
}

}  // namespace encfuzz
