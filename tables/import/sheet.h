// Splits the text of a spreadsheet, saved as CSV or the like, into records of cells.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace encfuzz {

struct SheetRecord {
  uint32_t line = 0;
  std::string_view text;  // As it was written.
  std::vector<std::string> cells;
  std::vector<size_t> starts;  // Where in the text each cell begins.
  bool unclosed = false;       // A quote runs to the end of the text.
};

// Takes one record from the front of `text`, and counts its lines. With ' ' for `separator`, any
// run of blanks is one, and so no cell is empty.
SheetRecord take_record(std::string_view& text, char separator, uint32_t& line);

// For blanks as separators: gives the record a cell for each of the header's, if its spacing shows
// which are empty.
bool line_up(SheetRecord& record, const SheetRecord& header);

}  // namespace encfuzz
