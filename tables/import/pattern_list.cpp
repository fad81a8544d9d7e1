#include "tables/import/pattern_list.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "tables/import/pattern.h"
#include "tables/import/sheet.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr uint32_t kMaxTitleLines = 100;
constexpr size_t kMaxHeaderSize = 4096;

enum Column : uint8_t {
  kName,
  kWidth,
  kMask,
  kValue,
  kMnemonic,
  kShouldBe,
  kFields,
  kFeatures,
  kResults,
  kSources,
  kClass
};
constexpr size_t kRequiredColumns = 4;
// Each column's headings, in lower case and without spaces or punctuation.
constexpr std::array<std::string_view, 11> kHeadings = {"name",
                                                        "width bits widthbits",
                                                        "mask",
                                                        "value match",
                                                        "mnemonic mnemonics",
                                                        "shouldbe shouldbemask",
                                                        "fields",
                                                        "features feature extension",
                                                        "results",
                                                        "sources",
                                                        "class"};

struct Header {
  size_t known() const {
    return std::ranges::count_if(places, [](const auto& place) { return place.has_value(); });
  }
  bool complete() const {
    return std::all_of(places.begin(), places.begin() + kRequiredColumns,
                       [](const auto& place) { return place.has_value(); });
  }

  std::array<std::optional<size_t>, kHeadings.size()> places;
  SheetRecord record;
  std::string repeated;  // A heading that two columns have.
  char separator = ',';
  std::string_view rest;  // The text below it.
};

Header read_header(std::string_view text, char separator, uint32_t lines_above) {
  Header header{.record = take_record(text, separator, lines_above), .separator = separator};
  const std::vector<std::string>& cells = header.record.cells;
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string heading = letters_and_digits(cells[i]);
    for (size_t column = 0; column < kHeadings.size(); ++column) {
      std::optional<size_t>& place = header.places[column];
      if (place && heading == letters_and_digits(cells[*place])) header.repeated = heading;
      if (!place && std::ranges::count(split(kHeadings[column], " "), heading) > 0) place = i;
    }
  }
  return header;
}

// The line that names the most columns. Whatever is above it is a title.
Header find_header(std::string_view text, std::string_view separators) {
  Header best;
  for (uint32_t line = 0, titles = 0; titles < kMaxTitleLines && !text.empty(); ++line) {
    const auto [first, rest] = cut(text, "\n");
    text = rest;
    if (trim(first).empty()) continue;
    ++titles;
    for (const char separator : separators) {
      const Header header = read_header(first.substr(0, kMaxHeaderSize), separator, line);
      // Between blanks, the words of a title pass for headings, but seldom for all its cells.
      const auto rank = [](const Header& each) {
        return std::pair(each.known(), each.known() == each.record.cells.size());
      };
      if (header.known() == 0 || rank(header) <= rank(best)) continue;
      best = header;
      best.rest = rest;
    }
  }
  return best;
}

Header find_header(std::string_view text) {
  Header header = find_header(text, "\t,;");
  if (header.complete()) return header;
  const Header spaced = find_header(text, " ");
  return spaced.complete() && !trim(spaced.record.text).starts_with('#') ? spaced : header;
}

std::string digits_of(std::string_view cell) {
  std::string digits = lower_case(cell);
  std::erase_if(digits, [](char c) { return c == '_' || c == ' ' || c == '\''; });
  return digits;
}

// A column of whole numbers is saved with `.0` once it has had an empty cell.
std::optional<int64_t> whole_number(std::string_view cell) {
  const auto [whole, decimals] = cut(cell, ".0");
  if (decimals.find_first_not_of('0') != std::string_view::npos) return std::nullopt;
  return parse_integer(whole);
}

class ListReader {
 public:
  explicit ListReader(const Header& header) : header_(header) {
    uint32_t line = header.record.line;
    for (std::string_view rest = header.rest; !rest.empty();) {
      SheetRecord record = take_record(rest, header.separator, line);
      if (record.cells[0].starts_with('#') || record.cells == header.record.cells ||
          (!record.unclosed && std::ranges::all_of(record.cells, &std::string::empty)))
        continue;
      if (header.separator == ' ' && !line_up(record, header.record)) fill_required(record);
      records_.push_back(std::move(record));
    }
    // `80000000` alone could be either, so the whole list decides.
    for (const SheetRecord& record : records_)
      for (const Column column : {kMask, kValue, kShouldBe})
        take_sign_of_base(digits_of(cell(record, column)), width_of(record));
  }

  const std::vector<SheetRecord>& records() const { return records_; }

  // The largest unit of which every width is a multiple.
  Units fitting_units() const {
    unsigned bits = 32;
    for (const SheetRecord& record : records_) bits = std::gcd(bits, width_of(record));
    return {.size = static_cast<uint8_t>(std::max(bits / 8, 1U))};
  }

  Result<Pattern> read(const SheetRecord& record) const {
    if (record.unclosed) return bad_input("a quote is never closed");
    if (header_.separator == ' ' && record.cells.size() != header_.record.cells.size())
      return bad_input(
          "the row has {} cells and the header {}, and spaces do not show which is which; put "
          "tabs, commas or semicolons between the columns",
          record.cells.size(), header_.record.cells.size());
    const size_t columns = header_.record.cells.size();
    if (header_.places[kFields] != columns - 1)
      for (size_t i = columns; i < record.cells.size(); ++i)
        if (!record.cells[i].empty())
          return bad_input("'{}' is under no heading; put quotes around a cell that holds a '{}'",
                           printable(record.cells[i], 40), header_.separator);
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
    ENCFUZZ_CHECK(read_accesses(record, kResults, pattern.usage.results));
    ENCFUZZ_CHECK(read_accesses(record, kSources, pattern.usage.sources));
    if (const std::string category = cell(record, kClass); category != "-")
      pattern.usage.category = category;
    return pattern;
  }

 private:
  static bool is_binary(std::string_view digits, unsigned width) {
    return digits.size() == width && digits.find_first_not_of("01") == std::string_view::npos;
  }

  // The required columns cannot be empty, so a row with no more cells has just those.
  void fill_required(SheetRecord& record) const {
    if (record.cells.size() != kRequiredColumns) return;
    std::vector places(header_.places.begin(), header_.places.begin() + kRequiredColumns);
    std::ranges::sort(places);
    std::vector<std::string> cells(header_.record.cells.size());
    for (size_t i = 0; i < places.size(); ++i) cells[*places[i]] = record.cells[i];
    record.cells = std::move(cells);
  }

  std::string cell(const SheetRecord& record, Column column) const {
    const size_t place = header_.places[column].value_or(record.cells.size());
    if (place >= record.cells.size()) return "";
    std::string text = record.cells[place];
    // A list of fields in the last column often lacks its quotes.
    if (column == kFields && place + 1 == header_.record.cells.size())
      for (size_t i = place + 1; i < record.cells.size(); ++i)
        text.append(",").append(record.cells[i]);
    return text;
  }

  unsigned width_of(const SheetRecord& record) const {
    const int64_t width = whole_number(cell(record, kWidth)).value_or(0);
    return width < 0 || width > UINT16_MAX ? 0 : width;
  }

  Result<> read_bits(const SheetRecord& record, Column column, Word& bits) const {
    const std::string digits = digits_of(cell(record, column));
    if (digits.empty()) return {};
    std::optional<Word> word;
    if (digits.starts_with("0x")) {
      word = parse_digits(digits.substr(2), 16);
    } else if (digits.starts_with("0b") &&
               (bare_base_ != 16 || digits.size() * 4 != width_of(record))) {
      word = parse_digits(digits.substr(2), 2);
    } else if (bare_base_ == 0 && digits.size() > 1 && !is_binary(digits, width_of(record)) &&
               parse_digits(digits, 10)) {
      return bad_input(
          "'{}' may be decimal or hex, and nothing in the list tells which; write it as 0x...",
          printable(cell(record, column), 60));
    } else {
      word =
          parse_digits(digits, is_binary(digits, width_of(record)) ? 2 : std::max(bare_base_, 10U));
    }
    if (!word)
      return bad_input("'{}' is not a whole number; write it as 0x...",
                       printable(cell(record, column), 60));
    bits = *word;
    return {};
  }

  Result<> read_accesses(const SheetRecord& record, Column column,
                         std::optional<std::vector<Access>>& accesses) const {
    const std::string text = cell(record, column);
    if (text.empty() || text == "-") return {};
    // Without results beside them, sources are only counted.
    if (!header_.places[kResults]) {
      const int64_t count = whole_number(text).value_or(-1);
      if (count < 0 || std::cmp_greater(count, kMaxOperands))
        return bad_input(
            "'{}' is not a number of sources; a list of their sizes needs a column 'results' too",
            printable(text, 40));
      accesses.emplace(count);
      return {};
    }
    auto list = parse_accesses(text);
    if (!list) return bad_input("under '{}', {}", kHeadings[column], list.error().message);
    accesses = std::move(*list);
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

  // Hex fills the width with its digits, or has a letter or a leading zero.
  void take_sign_of_base(const std::string& digits, unsigned width) {
    if (digits.size() < 2 || is_binary(digits, width) || !parse_digits(digits, 16) ||
        (digits.starts_with("0b") && parse_digits(digits.substr(2), 2)))
      return;
    if (!parse_digits(digits, 10) || digits[0] == '0') bare_base_ = 16;
    if (digits.size() * 4 != width || width < 16) bare_base_ = std::max(bare_base_, 10U);
  }

  Header header_;
  std::vector<SheetRecord> records_;
  unsigned bare_base_ = 0;  // Until a cell tells.
};

}  // namespace

bool is_pattern_list(std::string_view text) {
  return find_header(text.substr(0, 1 << 16)).known() >= 2;
}

Result<Table> parse_pattern_list(TableSource source, const std::optional<Units>& units) {
  const Header header = find_header(source.text);
  for (size_t column = 0; column < kRequiredColumns; ++column)
    if (!header.places[column])
      return bad_input("{}:{}: the header has no column '{}'; it needs name, width, mask and value",
                       source.name, std::max(header.record.line, 1U),
                       cut(kHeadings[column], " ").first);
  if (!header.repeated.empty())
    return bad_input("{}:{}: two columns are headed '{}'; rename the one that is not meant",
                     source.name, header.record.line, header.repeated);
  const ListReader reader(header);
  if (reader.records().empty())
    return bad_input("{}:{}: there are no rows below the header", source.name, header.record.line);
  PatternTable table(kPatternListOrigin, std::filesystem::path(source.name).stem().string(),
                     units.value_or(reader.fitting_units()));
  for (const SheetRecord& record : reader.records()) {
    const Result<Pattern> pattern = reader.read(record);
    const Result<> added = pattern ? table.add(*pattern) : std::unexpected(pattern.error());
    if (!added) return bad_input("{}:{}: {}", source.name, record.line, added.error().message);
  }
  return std::move(table).finish(PatternTable::Overlaps::special_cases);
}

}  // namespace encfuzz
