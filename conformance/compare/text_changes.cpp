#include "conformance/compare/text_changes.h"

#include <algorithm>
#include <span>

#include "conformance/observe/tokens.h"

namespace encfuzz {
namespace {

using Tokens = std::span<const Token>;

std::string_view stretch_of(Tokens tokens) {
  if (tokens.empty()) return "";
  return {tokens.front().text.begin(), tokens.back().text.end()};
}

std::string classes_of(Tokens tokens) {
  std::string classes;
  for (const Token& token : tokens) classes += token_class(token) + " ";
  return classes;
}

class TextChanges {
 public:
  TextChanges(std::string_view before, std::string_view after)
      : before_(before), old_(tokenise(before)), new_(tokenise(after)) {}

  std::vector<Change> find() {
    if (std::ranges::equal(old_, new_, same_token)) return {};
    if (!old_.empty() && !new_.empty() && old_[0].type == Token::Type::word &&
        new_[0].type == Token::Type::word && !same_token(old_[0], new_[0])) {
      const auto [from, to] = differing_parts(old_[0].text, new_[0].text);
      add(Turn::mnemonic, without_numbers(from) + ">" + without_numbers(to), Tokens(old_).first(1),
          Tokens(new_).first(1));
      // An alias has operands of its own.
      if (old_.size() != new_.size()) return std::move(changes_);
      for (size_t i = 1; i < old_.size(); ++i) compare_pair(old_[i], new_[i]);
    } else if (old_.size() != new_.size()) {
      align();
    } else if (std::ranges::is_permutation(old_, new_, same_token)) {
      add(Turn::order, "", Tokens(old_).subspan(1), Tokens(new_).subspan(1));
    } else {
      for (size_t i = 0; i < old_.size(); ++i) compare_pair(old_[i], new_[i]);
    }
    return std::move(changes_);
  }

 private:
  void add(Turn turn, std::string place, Tokens from, Tokens to) {
    const bool is_value = turn == Turn::number || turn == Turn::reg;
    if (!is_value && std::ranges::any_of(changes_, [&](const Change& other) {
          return other.turn == turn && other.place == place;
        }))
      return;
    changes_.push_back(
        {.turn = turn,
         .place = std::move(place),
         .position = static_cast<uint8_t>(is_value ? from.data() - old_.data() : 0),
         .from = std::string(stretch_of(from)),
         .to = std::string(stretch_of(to)),
         .offset = static_cast<uint16_t>(from.empty() ? 0 : from[0].text.data() - before_.data())});
  }

  void compare_pair(const Token& from, const Token& to) {
    if (same_token(from, to)) return;
    if (token_class(from) != token_class(to))
      return add(Turn::name, token_class(from) + ">" + token_class(to), {&from, 1}, {&to, 1});
    add(from.is_number() ? Turn::number : Turn::reg, "", {&from, 1}, {&to, 1});
  }

  // By the best common subsequence, in which tokens of one class count half as much as equal ones.
  void align() {
    const size_t width = new_.size() + 1;
    const auto likeness = [&](size_t i, size_t j) {
      if (same_token(old_[i], new_[j])) return 2;
      return old_[i].type == new_[j].type && old_[i].type != Token::Type::mark ? 1 : 0;
    };
    std::vector<int> best((old_.size() + 1) * width);
    const auto at = [&](size_t i, size_t j) -> int& { return best[(i * width) + j]; };
    for (size_t i = old_.size(); i-- > 0;)
      for (size_t j = new_.size(); j-- > 0;)
        at(i, j) = std::max({at(i + 1, j), at(i, j + 1), at(i + 1, j + 1) + likeness(i, j)});

    size_t old_start = 0;
    size_t new_start = 0;
    const auto end_gap = [&](size_t i, size_t j) {
      const Tokens from = Tokens(old_).subspan(old_start, i - old_start);
      const Tokens to = Tokens(new_).subspan(new_start, j - new_start);
      if (!from.empty() || !to.empty())
        add(Turn::tokens, classes_of(from) + ">" + classes_of(to), from, to);
      std::tie(old_start, new_start) = std::pair{i + 1, j + 1};
    };
    for (size_t i = 0, j = 0; i < old_.size() && j < new_.size();) {
      if (const int like = likeness(i, j); like > 0 && at(i, j) == at(i + 1, j + 1) + like) {
        end_gap(i, j);
        compare_pair(old_[i++], new_[j++]);
      } else {
        ++(at(i, j) == at(i + 1, j) ? i : j);
      }
    }
    end_gap(old_.size(), new_.size());
  }

  std::string_view before_;
  std::vector<Token> old_;
  std::vector<Token> new_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> changes_between(std::string_view before, std::string_view after) {
  if (before == after) return {};
  std::vector<Change> changes = TextChanges(before, after).find();
  if (changes.empty()) changes.push_back({.from = std::string(before), .to = std::string(after)});
  for (Change& change : changes) change.alone = changes.size() == 1;
  return changes;
}

}  // namespace encfuzz
