#include "tables/import/sheet.h"

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

std::vector<std::string> cells_between(std::string_view text, std::string_view gap) {
  std::vector<std::string> cells;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(gap, start), text.size());
    cells.emplace_back(trim(text.substr(start, end - start)));
    start = end + gap.size();
  }
  return cells;
}

// Each tab has become the same number of spaces.
bool line_up_by_gaps(SheetRecord& record, const SheetRecord& header) {
  const std::string_view gap =
      header.text.substr(0, header.starts[1]).substr(header.cells[0].size());
  if (record.text.contains('"') || cells_between(header.text, gap) != header.cells) return false;
  std::vector<std::string> cells = cells_between(record.text, gap);
  if (cells.size() != header.cells.size()) return false;
  record.cells = std::move(cells);
  return true;
}

// None if a gap does not end at a tab stop.
std::vector<std::string> cells_at_stops(const SheetRecord& record, size_t stop) {
  std::vector<std::string> cells;
  for (size_t i = 0; i < record.cells.size(); ++i) {
    const size_t end = record.starts[i] + record.cells[i].size();
    const size_t next = i + 1 < record.cells.size() ? record.starts[i + 1] : record.text.size();
    if (next > end && next % stop != 0) return {};
    cells.push_back(record.cells[i]);
    // One tab stands between two cells, and each other makes an empty one.
    const size_t tabs = (next / stop) - (end / stop);
    cells.resize(cells.size() + tabs - (i + 1 < record.cells.size() ? 1 : 0));
  }
  return cells;
}

// Each tab has become spaces up to the next tab stop.
bool line_up_by_stops(SheetRecord& record, const SheetRecord& header) {
  for (const size_t stop : {8, 4}) {
    std::vector<std::string> cells = cells_at_stops(record, stop);
    if (cells_at_stops(header, stop) != header.cells || cells.size() != header.cells.size())
      continue;
    record.cells = std::move(cells);
    return true;
  }
  return false;
}

// Each cell begins below its heading. Words between two headings belong to the first.
bool line_up_by_columns(SheetRecord& record, const SheetRecord& header) {
  std::vector<std::string> cells(header.cells.size());
  for (size_t i = 0; i < record.cells.size(); ++i) {
    const auto after = std::ranges::upper_bound(header.starts, record.starts[i]);
    if (after == header.starts.begin()) return false;
    std::string& cell = cells[after - header.starts.begin() - 1];
    if (cell.empty() && after[-1] != record.starts[i]) return false;
    if (after != header.starts.end() && record.starts[i] + record.cells[i].size() >= *after)
      return false;
    cell.append(cell.empty() ? "" : " ").append(record.cells[i]);
  }
  record.cells = std::move(cells);
  return true;
}

}  // namespace

SheetRecord take_record(std::string_view& text, char separator, uint32_t& line) {
  SheetRecord record{.line = ++line, .cells = {""}, .starts = {0}};
  const auto separates = [&](char c) { return c == separator || (separator == ' ' && c == '\t'); };
  bool blank = true;  // The last cell is, so far.
  size_t at = 0;
  for (; at < text.size() && (record.unclosed || text[at] != '\n'); ++at) {
    std::string& cell = record.cells.back();
    const char c = text[at];
    if (c == '\n') ++line;
    if (c == '"' && record.unclosed && text.substr(at + 1).starts_with('"')) {
      cell += text[++at];
      blank = false;
    } else if (c == '"' && (record.unclosed || blank)) {
      record.unclosed = !record.unclosed;
    } else if (!separates(c) || record.unclosed) {
      cell += c;
      blank = blank && (c == ' ' || c == '\t');
    } else if (separator == ' ' && record.starts.back() == at) {
      ++record.starts.back();
    } else {
      record.cells.emplace_back();
      record.starts.push_back(at + 1);
      blank = true;
    }
  }
  if (separator == ' ' && record.starts.size() > 1 && record.starts.back() == at) {
    record.cells.pop_back();
    record.starts.pop_back();
  }
  record.text = text.substr(0, at);
  text.remove_prefix(std::min(at + 1, text.size()));
  for (std::string& cell : record.cells) cell = std::string(trim(cell));
  return record;
}

bool line_up(SheetRecord& record, const SheetRecord& header) {
  return line_up_by_gaps(record, header) || line_up_by_stops(record, header) ||
         line_up_by_columns(record, header) || record.cells.size() == header.cells.size();
}

}  // namespace encfuzz
