#include "tables/import/import.h"

#include "tables/file.h"
#include "tables/import/tablegen/tablegen.h"
#include "tables/table_reader.h"

namespace encfuzz {

Result<Table> import_table(const std::filesystem::path& path, const std::optional<Units>& units) {
  ENCFUZZ_TRY(text, read_text_file(path));
  if (is_tablegen_output(text)) return import_tablegen({path.native(), text}, units);
  return parse_table({path.native(), text});
}

}  // namespace encfuzz
