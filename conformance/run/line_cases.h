// The cases of text that `check` has for a row. None depends on a seed.
#pragma once

#include <string>
#include <vector>

#include "conformance/observe/observer.h"
#include "conformance/run/line_edits.h"

namespace encfuzz {

// All that there are for the row. It is empty if no oracle assembles, or none prints the row.
EditedLines lines_of_row(const Observer& observer, RowId row);

}  // namespace encfuzz
