#include "tables/import/import.h"

#include "tables/file.h"
#include "tables/table_reader.h"

namespace encfuzz {

Result<Table> import_table(const std::filesystem::path& path,
                           const std::optional<Units>& /*units*/) {
  ENCFUZZ_TRY(text, read_text_file(path));
  return parse_table({path.native(), text});
}

}  // namespace encfuzz
