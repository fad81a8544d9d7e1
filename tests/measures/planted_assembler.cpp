#include "tests/measures/planted_assembler.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <vector>

namespace encfuzz {
namespace {

using Answer = std::optional<encfuzz_item>;

struct Piece {
  std::string in(std::string text, const std::string& other) const {
    return text.replace(at, word.size(), other);
  }

  size_t at;
  std::string word;
};

// The runs of letters and digits after the first.
std::vector<Piece> pieces_of(const std::string& text) {
  std::vector<Piece> pieces;
  for (size_t at = text.find_first_of(" \t"), end = at; at < text.size(); at = end + 1) {
    for (end = at; end < text.size() && std::isalnum(static_cast<unsigned char>(text[end])) != 0;)
      ++end;
    if (end > at) pieces.push_back({at, text.substr(at, end - at)});
  }
  return pieces;
}

bool is_whole(const encfuzz_item& item) {
  return item.status == ENCFUZZ_VALID && item.effects == 0;
}

Answer widen(const std::string& text, const SoundAssembler& sound) {
  for (const Piece& piece : pieces_of(text)) {
    char* end = nullptr;
    const int64_t number = std::strtoll(piece.word.c_str(), &end, 0);
    if (*end != '\0' || number < 2 || number > UINT32_MAX || text[piece.at - 1] == '-' ||
        text[piece.at - 1] == '$')
      continue;
    // Nor are the ends of `v[4:5]` numbers with a range.
    if (text.compare(piece.at + piece.word.size(), 1, ":") == 0 ||
        (text[piece.at - 1] == ':' && std::isdigit(text[piece.at - 2]) != 0))
      continue;
    const auto takes = [&](int64_t other) {
      return is_whole(sound(piece.in(text, std::to_string(other))));
    };
    int64_t step = 1;
    while (step <= 16 && (number <= step || !takes(number - step))) step *= 2;
    // A range of one number is none, and a number between two steps is not past the top.
    if (step > 16 || number < 2 * step || !takes(number - (2 * step)) || takes(number + step))
      continue;
    for (const int64_t size : {2, 1})
      if (const int64_t wrapped = number - (size * std::bit_floor<uint64_t>(number));
          takes(wrapped))
        return sound(piece.in(text, std::to_string(wrapped)));
  }
  return std::nullopt;
}

Answer truncate(const std::string& text, const SoundAssembler& sound) {
  const size_t sign = text.find(", . ") + 4;
  if (!text.starts_with(".equ ") || sign < 4) return std::nullopt;
  const size_t end = text.find('\n');
  const int64_t distance =
      std::strtoll(text.c_str() + sign + 2, nullptr, 10) * (text[sign] == '-' ? -1 : 1);
  const auto at = [&](int64_t other) {
    return sound(std::string(text).replace(sign, end - sign, "+ " + std::to_string(other)));
  };
  const int width = std::bit_width(static_cast<uint64_t>(std::abs(distance)));
  for (int bit = width; bit >= std::max(width - 1, 4) && bit < 62; --bit)
    if (const encfuzz_item item = at(distance + ((distance < 0 ? 1 : -1) * (int64_t{1} << bit)));
        is_whole(item))
      return item;
  return std::nullopt;
}

Answer exchange(const std::string& text, const SoundAssembler& sound) {
  const size_t second = text.rfind(", ");
  if (second == std::string::npos || text.starts_with('.')) return std::nullopt;
  const size_t comma = text.rfind(", ", second - 1);
  const size_t first = comma == std::string::npos ? text.find_first_of(" \t") + 1 : comma + 2;
  if (first > second) return std::nullopt;
  const encfuzz_item item = sound(text.substr(0, first) + text.substr(second + 2) + ", " +
                                  text.substr(first, second - first));
  return is_whole(item) ? Answer(item) : std::nullopt;
}

// A register's number goes into its field bit for bit, so three other registers give its bytes.
Answer unconstrain(const std::string& text, const SoundAssembler& sound) {
  const std::vector<Piece> pieces = pieces_of(text);
  for (const Piece& piece : pieces) {
    const size_t digits = piece.word.find_last_not_of("0123456789") + 1;
    if (digits == 0 || digits == piece.word.size() || std::isdigit(piece.word[0]) != 0 ||
        piece.word.size() > digits + 3 || std::ranges::count(pieces, piece.word, &Piece::word) < 2)
      continue;
    for (const auto& [a, b] : {std::pair{2, 4}, {1, 2}, {1, 4}, {2, 8}, {4, 8}, {1, 8}}) {
      const auto with = [&](int bits) {
        return sound(
            piece.in(text, piece.word.substr(0, digits) +
                               std::to_string(std::stoi(piece.word.substr(digits)) ^ bits)));
      };
      encfuzz_item item = with(a);
      const encfuzz_item second = with(b);
      const encfuzz_item third = with(a ^ b);
      if (!is_whole(item) || !is_whole(second) || !is_whole(third) || second.size != item.size ||
          third.size != item.size)
        continue;
      for (size_t i = 0; i < item.size; ++i) item.bytes[i] ^= second.bytes[i] ^ third.bytes[i];
      return item;
    }
  }
  return std::nullopt;
}

}  // namespace

encfuzz_item assemble_with(const std::string& flaw, const std::string& text,
                           const SoundAssembler& sound) {
  const encfuzz_item item = sound(text);
  if (flaw == "exchange" && is_whole(item)) return exchange(text, sound).value_or(item);
  if (item.status != ENCFUZZ_REFUSED) return item;
  if (flaw == "widen" && !text.starts_with('.')) return widen(text, sound).value_or(item);
  if (flaw == "truncate") return truncate(text, sound).value_or(item);
  return flaw == "unconstrain" ? unconstrain(text, sound).value_or(item) : item;
}

}  // namespace encfuzz
