// Asks one job's oracles, and keeps track of their deaths.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "conformance/observe/observations.h"

namespace encfuzz {

// The decodes of the cases stay in their lane for the whole batch. The others are used in turn.
enum Lane : uint8_t { kDecodedLane, kFirstLane, kSecondLane, kProbeLane };

// Questions to an oracle, each about one of a batch's cases.
class Questions {
 public:
  Questions(Oracle& oracle, Lane lane) : oracle_(oracle), items_(oracle.lane(lane)) {}

  Item& add(size_t index) {
    prefetch_ahead(items_, count_);
    indices_[count_] = index;
    return items_[count_++];
  }

  size_t size() const { return count_; }

  // Calls `see(index, item)` for each answer.
  template <typename See>
  void ask(encfuzz_stage operation, const See& see) {
    oracle_.run(operation, items_.first(count_));
    for (size_t i = 0; i < count_; ++i) see(indices_[i], std::as_const(items_[i]));
  }

 private:
  Oracle& oracle_;
  std::span<Item> items_;
  std::array<uint32_t, Oracle::kLaneSize> indices_;  // Only the first `count_` are set.
  size_t count_ = 0;
};

// Calls `ask` with as many of the elements at a time as a lane holds.
template <typename Element, typename Ask>
void by_lanes(const std::vector<Element>& all, const Ask& ask) {
  for (size_t first = 0; first < all.size(); first += Oracle::kLaneSize)
    ask(std::span(all).subspan(first, std::min(Oracle::kLaneSize, all.size() - first)));
}

// One oracle, being asked about one batch.
struct Inquiry {
  const OracleFacts& facts() const { return seen.oracles[index]; }
  Answers& answers() const { return seen.answers[index]; }

  const Item& decode_one(const Encoding& bytes, unsigned want, unsigned lead = 0) const {
    const auto items = oracle.lane(kProbeLane).first(1);
    ask_decode(items[0], bytes, want, lead);
    oracle.run(ENCFUZZ_DECODE, items);
    return items[0];
  }

  // The text after the oracle's own for the case's lead, if there is one.
  std::string statement(size_t at, std::string_view text) const {
    const Input& input = seen.cases[at].input;
    if (input.lead == 0) return std::string(text);
    return fmt::format(
        "{}\n{}", decode_one(Encoding::of(input.bytes.word, input.lead), ENCFUZZ_WANT_TEXT).text,
        text);
  }

  // Adds a case's text or its like to the questions, unless it has labels and the oracle takes
  // none.
  void ask_line(std::string_view text, size_t at, Questions& lines) const;

  // If the oracle died on the item, lays that to the case. A death that nobody lays to one stands
  // for itself.
  Death* lay_death(size_t at, const Item& item) const {
    if (item.status != ENCFUZZ_CRASHED) return nullptr;
    oracle.claim_death(item);
    return &answers().deaths.emplace_back(Death{.item = item, .index = at});
  }

  void keep_printed(size_t at, unsigned set, const Item& item) const {
    if (seen.only_builds)
      answers().printed[{at, set}] = {.status = item.status,
                                      .text = is_valid(item) ? item.text : ""};
  }

  // The same oracle in that syntax, if it has it.
  std::optional<Inquiry> in_syntax(std::string_view name) const {
    const size_t at = seen.target.profile.find_syntax(name);
    if (at >= syntaxes.size() || !syntaxes[at]) return std::nullopt;
    return Inquiry{seen, index, *syntaxes[at], {}};
  }

  // What a case's decode is asked for.
  unsigned want() const {
    const bool detail = seen.scope == Scope::everything && facts().has_detail();
    return ENCFUZZ_WANT_TEXT | (seen.has_effects() || detail ? ENCFUZZ_WANT_EFFECTS : 0) |
           (detail ? ENCFUZZ_WANT_DETAIL : 0);
  }
  // Of an item in one of its lanes.
  Facts facts_of(const Item& item) const {
    const bool given = (item.want & ENCFUZZ_WANT_DETAIL) != 0 && is_decoded(item);
    return given ? facts_in(oracle.details_of({&item, 1})[0]) : Facts();
  }

  const Item* keep(const Item& item) const { return &seen.kept.emplace_back(item); }

  Observations& seen;
  size_t index;
  Oracle& oracle;
  std::span<const std::unique_ptr<Oracle>> syntaxes;
};

inline void take_reply(const Item& item, Reply& reply) {
  reply.status = item.status;
  if (is_valid(item)) {
    reply.opcode = item.opcode;
    reply.bytes = bytes_of(item);
    if (item.stage != ENCFUZZ_ASSEMBLE) return;
    reply.relocated = (item.effects & ENCFUZZ_RELOCATED) != 0;
    reply.warned = (item.effects & ENCFUZZ_WARNED) != 0;
    if (reply.warned)
      reply.message.assign(item.message, strnlen(item.message, sizeof item.message));
  } else if (item.status == ENCFUZZ_REFUSED) {
    reply.column = item.column;
    reply.text = item.text;
    reply.message = item.message;
  }
}

// round_trips.cpp
void ask_round_trips(const Inquiry& inquiry, std::span<const Inquiry> all);
// feature_trials.cpp
void try_features(const Inquiry& inquiry);
// match_trials.cpp
void try_matches(const Inquiry& inquiry);
// read_back.cpp. Each takes an oracle that gives text.
// Where it does not decode, rows may share an encoding, and `rows` says which are meant.
std::vector<ReadBack> read_back(const Inquiry& reader, std::span<const Encoding> all,
                                std::span<const RowId> rows = {});
const RegisterNames& register_names(const Inquiry& printer);
// line_trials.cpp: after every oracle's round trips.
void try_lines(const Inquiry& inquiry, std::span<const Inquiry> all);
// executions.cpp: after every oracle's decodes.
void ask_executions(const Inquiry& inquiry, std::span<const Inquiry> all);
// twins.cpp
void find_twins(const Inquiry& inquiry);

// print_trials.cpp: gives how often the printer died on numbers that may mean nothing.
uint64_t try_printing(const Inquiry& printer, std::span<const Inquiry> all);

}  // namespace encfuzz
