#include "conformance/compare/detail_text.h"

#include <bit>
#include <bitset>
#include <cmath>

#include "conformance/observe/facts.h"

namespace encfuzz {
namespace {

using Role = Piece::Role;
using Zone = Piece::Zone;

std::string_view part_of(const Fact& fact) {
  switch (fact.key) {
    case ENCFUZZ_FACT_SCALE:
      return "scale";
    case ENCFUZZ_FACT_DISPLACEMENT:
      return "displacement";
    case ENCFUZZ_FACT_ALIGNMENT:
      return "alignment";
    case ENCFUZZ_FACT_SHIFT:
      return "shift";
    case ENCFUZZ_FACT_LANE:
      return "lane";
    default:
      return names_register(fact) ? "register" : "number";
  }
}

Datum datum_in(const Fact& fact) {
  if (names_register(fact)) return {Datum::Type::reg, 0, printable(fact.word)};
  return fact.key == ENCFUZZ_FACT_REAL
             ? Datum::of(fmt::format("{:g}", std::bit_cast<double>(fact.value)))
             : Datum::of(fact.value);
}

Datum datum_in(const Piece& piece) {
  if (piece.role == Role::reg) return {Datum::Type::reg, 0, std::string(piece.token.text)};
  const bool parted = piece.negated && !piece.token.text.starts_with('-');
  return {Datum::Type::number, piece.token.integer,
          (parted ? "-" : "") + std::string(piece.token.text)};
}

class DetailMatch {
 public:
  DetailMatch(const OperandText& text, Facts facts, std::vector<Discord>& found)
      : text_(text), pieces_(text.pieces), facts_(facts), found_(found) {}

  void match_values() {
    for (size_t at = 0; at < facts_.size(); ++at)
      if (names_register(facts_[at])) match_register(at);
    // What is surest to be in the text goes first, so that a zero or an implied 1 does not take
    // another's place.
    const auto turn_of = [&](const Fact& fact) {
      return !is_needed(fact) ? 2 : fact.key == ENCFUZZ_FACT_IMMEDIATE ? 1 : 0;
    };
    for (const int turn : {0, 1, 2})
      for (size_t at = 0; at < facts_.size(); ++at)
        if (is_number(facts_[at]) && turn_of(facts_[at]) == turn) match_number(at);
    add_unmatched();
  }

  void compare_words(const OperandReader& reader) {
    for (const Fact& fact : facts_) {
      const std::string_view word = fact.word;
      if (fact.key == ENCFUZZ_FACT_WRITEBACK)
        compare_claim(fact, "write-back", text_.has_writeback);
      if (fact.key == ENCFUZZ_FACT_POST_INDEX)
        compare_claim(fact, "post-index", text_.has_post_index);
      if (fact.key == ENCFUZZ_FACT_SIZE &&
          find_fact(facts_, ENCFUZZ_FACT_MEMORY, fact.operand) != nullptr)
        compare_size(reader, fact);
      if (word.empty()) continue;
      if (fact.key == ENCFUZZ_FACT_CONDITION) require_word(fact, "condition");
      if (fact.key == ENCFUZZ_FACT_EXTENSION) require_word(fact, "extension");
      if (fact.key == ENCFUZZ_FACT_SPECIAL) require_word(fact, "operand");
      // An extension has its amount as a left shift.
      if (fact.key == ENCFUZZ_FACT_SHIFT &&
          find_fact(facts_, ENCFUZZ_FACT_EXTENSION, fact.operand) == nullptr &&
          (fact.value != 0 || word != "lsl"))
        require_word(fact, "shift");
    }
  }

 private:
  static bool is_number(const Fact& fact) {
    return fact.key == ENCFUZZ_FACT_IMMEDIATE || fact.key == ENCFUZZ_FACT_REAL ||
           fact.key == ENCFUZZ_FACT_LANE ||
           (fact.key >= ENCFUZZ_FACT_SCALE && fact.key <= ENCFUZZ_FACT_SHIFT);
  }

  // A text leaves out what changes nothing.
  bool is_needed(const Fact& fact) const {
    if (fact.key == ENCFUZZ_FACT_SCALE)
      return fact.value > 1 && find_fact(facts_, ENCFUZZ_FACT_INDEX, fact.operand) != nullptr;
    if (fact.key == ENCFUZZ_FACT_INDEX_SHIFT || fact.key == ENCFUZZ_FACT_LENGTH) return false;
    return fact.value != 0 || fact.key <= ENCFUZZ_FACT_REAL || fact.key == ENCFUZZ_FACT_LANE;
  }

  bool is_needed(size_t at) const {
    const Piece& piece = pieces_[at];
    if (piece.role == Role::word) return false;
    if (piece.role == Role::alignment)
      return std::ranges::count(facts_, ENCFUZZ_FACT_ALIGNMENT, &Fact::key) > 0;
    const bool qualifies =
        piece.zone == Zone::address || (at > 0 && pieces_[at - 1].role == Role::word);
    return piece.role != Role::number || piece.token.integer != 0 ||
           piece.token.type == Token::Type::real || !qualifies;
  }

  bool is_subtracted(const Fact& fact) const {
    const Fact* sign = find_fact(facts_, ENCFUZZ_FACT_SUBTRACTED, fact.operand);
    return sign != nullptr && sign->value != 0;
  }

  void add(std::string_view part, std::string_view context, Relation relation, Datum in_text,
           Datum in_detail) {
    found_.push_back({part, context, relation, std::move(in_text), std::move(in_detail)});
  }

  std::string_view context_of(size_t at) const {
    const Piece& piece = pieces_[at];
    if (piece.role != Role::reg && piece.role != Role::number) return "";
    if (piece.role == Role::number && at > 0 && pieces_[at - 1].role == Role::word &&
        pieces_[at - 1].zone == piece.zone)
      return "after a word";
    // What follows an address is only special where it may be an increment.
    const bool is_plain =
        piece.zone == Zone::outside ||
        (piece.zone == Zone::after_address && find_fact(facts_, ENCFUZZ_FACT_WRITEBACK) == nullptr);
    if (is_plain) return at + 1 == pieces_.size() ? "last" : "";
    constexpr std::array zones = {"", "in braces", "in an address", "after an address"};
    return zones[static_cast<size_t>(piece.zone)];
  }

  void match_register(size_t at) {
    const Fact& fact = facts_[at];
    // An address may have the same register as an operand by chance.
    const bool is_beside_address =
        fact.key == ENCFUZZ_FACT_REGISTER && std::ranges::any_of(facts_, [&](const Fact& each) {
          return (each.key == ENCFUZZ_FACT_BASE || each.key == ENCFUZZ_FACT_INDEX ||
                  each.key == ENCFUZZ_FACT_LENGTH) &&
                 std::string_view(each.word) == fact.word;
        });
    const auto fits = [&](const Piece& piece) {
      return piece.role == Role::reg && is_named(piece, fact.word) &&
             (!is_beside_address || piece.zone != Zone::address);
    };
    const auto first_from = [&](size_t place) {
      while (place < pieces_.size() && (taken_[place] || !fits(pieces_[place]))) ++place;
      return place;
    };
    size_t place = first_from(next_);
    if (place == pieces_.size()) place = first_from(0);
    if (place == pieces_.size()) {
      // A range names only its ends.
      const auto next = std::ranges::find(pieces_.subspan(next_), Role::reg, &Piece::role);
      placed_[at] = next != pieces_.end() && next->ends_range;
      return;
    }
    if (place < next_ && !std::exchange(is_reordered_, true))
      add("order of registers", context_of(place), Relation::swapped, datum_in(pieces_[place]),
          datum_in(pieces_[next_ - 1]));
    next_ = place + 1;
    placed_[at] = taken_[place] = true;
    compare_role(fact, pieces_[place]);
  }

  void compare_role(const Fact& fact, const Piece& piece) {
    if (piece.zone == Zone::address && fact.key == ENCFUZZ_FACT_REGISTER)
      add("memory operand", "", Relation::missing, datum_in(piece), {});
    const bool may_be_subtracted =
        fact.key == ENCFUZZ_FACT_INDEX ||
        (fact.key == ENCFUZZ_FACT_REGISTER && piece.zone == Zone::after_address);
    if (may_be_subtracted && piece.negated != is_subtracted(fact))
      add("subtraction", context_of(&piece - pieces_.data()),
          piece.negated ? Relation::missing : Relation::extra, datum_in(piece), datum_in(fact));
    const Fact* arrangement = find_fact(facts_, ENCFUZZ_FACT_ARRANGEMENT, fact.operand);
    if (arrangement == nullptr || fact.key != ENCFUZZ_FACT_REGISTER) return;
    // One element may be `s` or `1s`.
    const std::string_view word = arrangement->word;
    if (word == piece.suffix || (word.starts_with('1') && word.substr(1) == piece.suffix)) return;
    // Some syntaxes have it in the mnemonic.
    if (piece.suffix.empty() && text_.mnemonic.contains('.')) return;
    add("arrangement", context_of(&piece - pieces_.data()),
        word.empty()           ? Relation::missing
        : piece.suffix.empty() ? Relation::extra
                               : Relation::other,
        Datum::of(piece.suffix), Datum::of(printable(word)));
  }

  // A detail has a number in a member of some width, which a text may read with another sign.
  bool has_value(const Fact& fact, const Piece& piece) const {
    const Token& token = piece.token;
    if (fact.key == ENCFUZZ_FACT_REAL || token.type == Token::Type::real) {
      const double own = fact.key == ENCFUZZ_FACT_REAL ? std::bit_cast<double>(fact.value)
                                                       : static_cast<double>(fact.value);
      return std::abs(own - token.as_real()) <= 1e-6 * std::abs(own);
    }
    if (fact.value == token.integer) return true;
    if (piece.negated && is_subtracted(fact) && wrapping_add(fact.value, token.integer) == 0)
      return true;
    if (!differ_in_sign_only(fact.value, token.integer)) return false;
    const int bits = std::countr_zero(static_cast<uint64_t>(fact.value ^ token.integer));
    // No text has an address as a byte without a sign, but an immediate may look like one.
    if (fact.key == ENCFUZZ_FACT_DISPLACEMENT && bits == 8) return false;
    return bits == 32 || std::ranges::any_of(facts_, [&](const Fact& size) {
             return size.key == ENCFUZZ_FACT_SIZE && size.value == bits / 8 && bits % 8 == 0;
           });
  }

  static bool has_role(const Fact& fact, const Piece& piece) {
    if (fact.key == ENCFUZZ_FACT_LANE) return piece.role == Role::lane;
    if (fact.key == ENCFUZZ_FACT_ALIGNMENT) return piece.role == Role::alignment;
    if (fact.key == ENCFUZZ_FACT_SCALE) return piece.role == Role::scale;
    return piece.role == Role::number;
  }

  void match_number(size_t at) {
    const Fact& fact = facts_[at];
    size_t best = kNone;
    for (size_t place = 0; place < pieces_.size(); ++place) {
      const Piece& piece = pieces_[place];
      const bool fits = has_role(fact, piece)
                            ? has_value(fact, piece)
                            : fact.key == ENCFUZZ_FACT_LENGTH && piece.role == Role::reg &&
                                  is_named(piece, fact.word);
      if (!taken_[place] && fits && (best == kNone || (!is_needed(best) && is_needed(place))))
        best = place;
    }
    placed_[at] = best != kNone || !is_needed(fact);
    if (best != kNone) taken_[best] = true;
  }

  // A piece that nothing matched, and that the fact was most likely meant to be.
  size_t counterpart_of(const Fact& fact) const {
    size_t best = kNone;
    int best_score = 0;
    for (size_t at = 0; at < pieces_.size(); ++at) {
      const Piece& piece = pieces_[at];
      if (taken_[at] || piece.role == Role::word) continue;
      int score = (names_register(fact) ? piece.role == Role::reg : has_role(fact, piece)) ? 3 : 0;
      if (score == 0 && piece.role != Role::reg)
        score = names_register(fact) ? 1 : has_value(fact, piece) ? 2 : 0;
      if (score > best_score && (score == 2 || is_needed(at)))
        std::tie(best, best_score) = std::pair{at, score};
    }
    return best;
  }

  void add_unmatched() {
    for (size_t at = 0; at < facts_.size(); ++at) {
      const Fact& fact = facts_[at];
      if (placed_[at] || (!names_register(fact) && !is_number(fact))) continue;
      const size_t place = counterpart_of(fact);
      if (place == kNone) {
        add(part_of(fact), "", Relation::extra, {}, datum_in(fact));
        continue;
      }
      taken_[place] = true;
      const Piece& piece = pieces_[place];
      if (names_register(fact)) {
        add("register", piece.role == Role::reg ? context_of(place) : "for a number",
            Relation::other, datum_in(piece), datum_in(fact));
      } else if (has_role(fact, piece)) {
        add(part_of(fact), context_of(place), relation_of(piece.token.integer, fact.value),
            datum_in(piece), datum_in(fact));
      } else {
        add(part_of(fact), "of another role", Relation::other,
            Datum::of(fmt::format("{} as its {}", piece.token.text, role_name(piece))),
            datum_in(fact));
      }
    }
    // A special operand stands for a name, or for the number in its place.
    ptrdiff_t specials = std::ranges::count_if(facts_, [](const Fact& fact) {
      return fact.key == ENCFUZZ_FACT_SPECIAL && fact.word[0] == '\0';
    });
    for (size_t at = 0; at < pieces_.size(); ++at) {
      if (taken_[at] || !is_needed(at)) continue;
      if (specials-- <= 0) {
        add(role_name(pieces_[at]), context_of(at), Relation::missing, datum_in(pieces_[at]), {});
      } else if (pieces_[at].role == Role::reg) {
        found_.push_back({.special = &pieces_[at]});
      }
    }
  }

  static std::string_view role_name(const Piece& piece) {
    constexpr std::array names = {"word", "register", "number", "scale", "lane", "alignment"};
    return names[static_cast<size_t>(piece.role)];
  }

  void compare_claim(const Fact& fact, std::string_view part, bool in_text) {
    // An alias such as `pop {r0}` does not show its base register.
    const bool hides_base =
        std::ranges::all_of(pieces_, [](const Piece& piece) { return piece.zone == Zone::list; });
    if ((fact.value != 0) != in_text && !hides_base)
      add(part, text_.has_post_index && part == "write-back" ? "after an address" : "",
          in_text ? Relation::missing : Relation::extra, {}, {});
  }

  void compare_size(const OperandReader& reader, const Fact& fact) {
    int64_t printed = 0;
    for (const Piece& piece : pieces_) {
      const int64_t size = piece.role == Role::word ? reader.size_named(piece.token.text) : 0;
      if (size == fact.value) return;
      printed = std::max(printed, size);
    }
    if (printed != 0)
      add("size of memory", "", Relation::other, Datum::of(printed), Datum::of(fact.value));
  }

  void require_word(const Fact& fact, std::string_view part) {
    const std::string word = lower_case(fact.word);
    if (!text_.mnemonic.contains(word) &&
        std::ranges::none_of(pieces_, [&](const Piece& piece) { return piece.token.text == word; }))
      add(part, "by name", Relation::extra, {}, Datum::of(printable(word)));
  }

  const OperandText& text_;
  std::span<const Piece> pieces_;
  Facts facts_;
  std::vector<Discord>& found_;
  std::bitset<ENCFUZZ_MAX_TEXT> taken_;    // By piece.
  std::bitset<ENCFUZZ_MAX_FACTS> placed_;  // By fact.
  size_t next_ = 0;                        // The piece after that of the last register.
  bool is_reordered_ = false;
};

}  // namespace

void compare_detail_with_text(const OperandReader& reader, const OperandText& text, Facts facts,
                              std::vector<Discord>& found) {
  DetailMatch match(text, facts, found);
  match.match_values();
  match.compare_words(reader);
}

}  // namespace encfuzz
