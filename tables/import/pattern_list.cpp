#include "tables/import/pattern_list.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <numeric>

#include "tables/import/pattern.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

constexpr uint32_t kMaxTitleLines = 100;
constexpr size_t kMaxHeaderSize = 4096;

enum Column : uint8_t { kName, kWidth, kMask, kValue, kMnemonic, kShouldBe, kFields, kFeatures };
constexpr size_t kRequiredColumns = 4;
// Each column's headings, in lower case and without spaces or punctuation.
constexpr std::array<std::string_view, 8> kHeadings = {
    "name",        "width bits widthbits",      "mask",
    "value match", "mnemonic mnemonics",        "shouldbe shouldbemask",
    "fields",      "features feature extension"};

struct Record {
  uint32_t line = 0;
  std::vector<std::string> cells;
  bool unclosed = false;  // A quote runs to the end of the text.
};

// Takes one record from the front of `text`, and counts its lines.
Record take_record(std::string_view& text, char separator, uint32_t& line) {
  Record record{.line = ++line, .cells = {""}};
  size_t at = 0;
  for (; at < text.size() && (record.unclosed || text[at] != '\n'); ++at) {
    std::string& cell = record.cells.back();
    const char c = text[at];
    if (c == '\n') ++line;
    if (c == '"' && record.unclosed && text.substr(at + 1).starts_with('"')) {
      cell += text[++at];
    } else if (c == '"' && (record.unclosed || trim(cell).empty())) {
      record.unclosed = !record.unclosed;
    } else if (c == separator && !record.unclosed) {
      record.cells.emplace_back();
    } else {
      cell += c;
    }
  }
  text.remove_prefix(std::min(at + 1, text.size()));
  for (std::string& cell : record.cells) cell = std::string(trim(cell));
  return record;
}

struct Header {
  size_t known() const {
    return std::ranges::count_if(places, [](const auto& place) { return place.has_value(); });
  }

  std::array<std::optional<size_t>, kHeadings.size()> places;
  size_t cells = 0;
  char separator = ',';
  uint32_t line = 0;
  std::string_view rest;  // The text below it.
};

Header read_header(std::string_view text, char separator) {
  Header header{.separator = separator};
  const Record record = take_record(text, separator, header.line);
  header.cells = record.cells.size();
  for (size_t i = 0; i < record.cells.size(); ++i) {
    std::string heading = lower_case(record.cells[i]);
    std::erase_if(heading, [](unsigned char c) { return std::isalnum(c) == 0; });
    for (size_t column = 0; column < kHeadings.size(); ++column)
      if (!header.places[column] && std::ranges::count(split(kHeadings[column], " "), heading) > 0)
        header.places[column] = i;
  }
  return header;
}

// The line that names the most columns. Whatever is above it is a title.
Header find_header(std::string_view text) {
  Header best;
  for (uint32_t line = 1; line <= kMaxTitleLines && !text.empty(); ++line) {
    const auto [first, rest] = cut(text, "\n");
    text = rest;
    for (const char separator : {'\t', ',', ';'}) {
      const Header header = read_header(first.substr(0, kMaxHeaderSize), separator);
      if (header.known() <= best.known()) continue;
      best = header;
      best.line = line;
      best.rest = rest;
    }
  }
  return best;
}

std::optional<Word> parse_digits(std::string_view digits, unsigned base) {
  Word word;
  for (const char c : digits) {
    __uint128_t carry = std::string_view("0123456789abcdef").find(c);
    if (carry >= base) return std::nullopt;
    for (uint64_t& limb : word.limbs) {
      carry += static_cast<__uint128_t>(limb) * base;
      limb = static_cast<uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) return std::nullopt;
  }
  return digits.empty() ? std::nullopt : std::optional(word);
}

std::string digits_of(std::string_view cell) {
  std::string digits = lower_case(cell);
  std::erase_if(digits, [](char c) { return c == '_' || c == ' ' || c == '\''; });
  return digits;
}

class ListReader {
 public:
  explicit ListReader(const Header& header) : header_(header) {
    uint32_t line = header.line;
    for (std::string_view rest = header.rest; !rest.empty();) {
      Record record = take_record(rest, header.separator, line);
      if (!record.cells[0].starts_with('#') &&
          (record.unclosed || !std::ranges::all_of(record.cells, &std::string::empty)))
        records_.push_back(std::move(record));
    }
    // `80000000` alone could be either, so the whole list decides.
    for (const Record& record : records_)
      for (const Column column : {kMask, kValue})
        if (const std::string digits = digits_of(cell(record, column));
            !is_binary(digits, width_of(record)) && parse_digits(digits, 16) &&
            !(digits.starts_with("0b") && parse_digits(digits.substr(2), 2)) &&
            (!parse_digits(digits, 10) || (digits.size() > 1 && digits[0] == '0')))
          bare_base_ = 16;
  }

  const std::vector<Record>& records() const { return records_; }

  // The largest unit of which every width is a multiple.
  Units fitting_units() const {
    unsigned bits = 32;
    for (const Record& record : records_) bits = std::gcd(bits, width_of(record));
    return {.size = static_cast<uint8_t>(std::max(bits / 8, 1U))};
  }

  Result<Pattern> read(const Record& record) const {
    if (record.unclosed) return bad_input("a quote is never closed");
    Pattern pattern{.name = cell(record, kName), .width = width_of(record), .line = record.line};
    for (size_t column = 0; column < kRequiredColumns; ++column)
      if (cell(record, static_cast<Column>(column)).empty())
        return bad_input("the row has no {}", cut(kHeadings[column], " ").first);
    if (pattern.width == 0)
      return bad_input("the width '{}' is not a number of bits",
                       printable(cell(record, kWidth), 40));
    ENCFUZZ_CHECK(read_bits(record, kMask, pattern.mask));
    ENCFUZZ_CHECK(read_bits(record, kValue, pattern.value));
    ENCFUZZ_CHECK(read_bits(record, kShouldBe, pattern.should_be));
    const std::string mnemonics = cell(record, kMnemonic);
    for (const std::string_view mnemonic : split(mnemonics, "|"))
      if (const std::string_view word = cut(trim(mnemonic), " ").first;
          !word.empty() && word != "-")
        pattern.mnemonics.emplace_back(word);
    const std::string features = cell(record, kFeatures);
    for (const std::string_view feature : split(features, ",; "))
      pattern.features.emplace_back(feature);
    ENCFUZZ_CHECK(read_fields(cell(record, kFields), pattern));
    return pattern;
  }

 private:
  static bool is_binary(std::string_view digits, unsigned width) {
    return digits.size() == width && digits.find_first_not_of("01") == std::string_view::npos;
  }

  std::string cell(const Record& record, Column column) const {
    const size_t place = header_.places[column].value_or(record.cells.size());
    if (place >= record.cells.size()) return "";
    std::string text = record.cells[place];
    // A list of fields in the last column often lacks its quotes.
    if (column == kFields && place + 1 == header_.cells)
      for (size_t i = place + 1; i < record.cells.size(); ++i)
        text.append(",").append(record.cells[i]);
    return text;
  }

  unsigned width_of(const Record& record) const {
    const int64_t width = parse_integer(cell(record, kWidth)).value_or(0);
    return width < 0 || width > UINT16_MAX ? 0 : width;
  }

  Result<> read_bits(const Record& record, Column column, Word& bits) const {
    const std::string digits = digits_of(cell(record, column));
    if (digits.empty()) return {};
    std::optional<Word> word;
    if (digits.starts_with("0x")) {
      word = parse_digits(digits.substr(2), 16);
    } else if (digits.starts_with("0b") &&
               (bare_base_ != 16 || digits.size() * 4 != width_of(record))) {
      word = parse_digits(digits.substr(2), 2);
    } else {
      word = parse_digits(digits, is_binary(digits, width_of(record)) ? 2 : bare_base_);
    }
    if (!word)
      return bad_input("'{}' is not a whole number; write it as 0x...",
                       printable(cell(record, column), 60));
    bits = *word;
    return {};
  }

  static Result<> read_fields(std::string_view text, Pattern& pattern) {
    for (const std::string_view field : split(text, ",; \t\r\n")) {
      const std::vector<std::string_view> parts = split(field, ":");
      const int64_t lowest = parts.size() == 3 ? parse_integer(parts[1]).value_or(-1) : -1;
      const int64_t width = parts.size() == 3 ? parse_integer(parts[2]).value_or(0) : 0;
      if (lowest < 0 || width < 1)
        return bad_input("'{}' is not a field; write name:lsb:width", printable(field, 40));
      if (lowest > pattern.width || width > pattern.width - lowest)
        return bad_input("field {} runs past bit {}", printable(field, 40), pattern.width - 1);
      pattern.fields.push_back({std::string(parts[0]), bit_range(lowest, width)});
    }
    if (!pattern.fields.empty()) return {};
    // Then the open bits are operands of which the list says nothing, and not ignored ones.
    for (unsigned bit = 0; bit < std::min(pattern.width, kMaxBytes * 8); bit += 32)
      pattern.fields.push_back({"", bit_range(bit, std::min(32U, pattern.width - bit))});
    return {};
  }

  Header header_;
  std::vector<Record> records_;
  unsigned bare_base_ = 10;
};

// With `\n` for every line end. Spreadsheets write "Unicode text" as UTF-16.
std::string plain_text(std::string_view text) {
  const bool wide = text.starts_with("\xff\xfe");
  std::string plain;
  char last = 0;
  for (size_t at = wide ? 2 : 0; at + (wide ? 1 : 0) < text.size(); at += wide ? 2 : 1) {
    const char c = wide && text[at + 1] != 0 ? '?' : text[at];
    if (c != '\n' || last != '\r') plain += c == '\r' ? '\n' : c;
    last = c;
  }
  return plain;
}

}  // namespace

bool is_pattern_list(std::string_view text) {
  return find_header(plain_text(text.substr(0, 1 << 16))).known() >= 2;
}

Result<Table> parse_pattern_list(TableSource source, const std::optional<Units>& units) {
  const std::string text = plain_text(source.text);
  const Header header = find_header(text);
  for (size_t column = 0; column < kRequiredColumns; ++column)
    if (!header.places[column])
      return bad_input("{}:{}: the header has no column '{}'; it needs name, width, mask and value",
                       source.name, std::max(header.line, 1U), cut(kHeadings[column], " ").first);
  const ListReader reader(header);
  if (reader.records().empty())
    return bad_input("{}:{}: there are no rows below the header", source.name, header.line);
  PatternTable table(kPatternListOrigin, std::filesystem::path(source.name).stem().string(),
                     units.value_or(reader.fitting_units()));
  for (const Record& record : reader.records()) {
    const Result<Pattern> pattern = reader.read(record);
    const Result<> added = pattern ? table.add(*pattern) : std::unexpected(pattern.error());
    if (!added) return bad_input("{}:{}: {}", source.name, record.line, added.error().message);
  }
  return std::move(table).finish(PatternTable::Overlaps::special_cases);
}

}  // namespace encfuzz
