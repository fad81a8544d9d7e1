// Keeps a large table in a binary file, which loads several times faster than its text. The file is
// only a cache: if it is stale, damaged or cannot be written, the text is read.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "tables/format/table_reader.h"

namespace encfuzz {

// Makes a table. It names each file that it depends on before it reads that, or finds it missing.
using TableMaker = std::function<Result<Table>(const FileNotice& depends_on)>;

// The table in `file`, if that was made with this `key` from files that have not changed. Otherwise
// what `make` gives, which then replaces it. With no `file`, nothing is kept.
Result<Table> compiled_table(const std::filesystem::path& file, const std::string& key,
                             const TableMaker& make);

}  // namespace encfuzz
