#include "tables/import/tablegen/outputs.h"

#include <fstream>

#include "tables/definition.h"
#include "tables/import/tablegen/emitter_reader.h"
#include "tables/import/tablegen/tablegen.h"
#include "tables/import/tablegen/writer_reader.h"
#include "tables/import/xz.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

namespace fs = std::filesystem;

// What each output has near its beginning, and what a build calls it.
constexpr std::array<std::pair<std::string_view, std::string_view>, kOutputs> kMarks = {{
    {"\"!instanceof\"", ""},
    {"Target Instruction Enum Values and Descriptors", "GenInstrInfo.inc"},
    {"Assembly Matcher Source Fragment", "GenAsmMatcher.inc"},
    {"Machine Code Emitter", "GenMCCodeEmitter.inc"},
    {"Assembly Writer Source Fragment", "GenAsmWriter.inc"},
}};

std::optional<Output> output_in(const fs::path& path) {
  const std::string name = path.filename();
  const std::string extension = lower_case(path.extension().string());
  // The second is the writer of another syntax.
  if ((extension != ".inc" && extension != ".json") || name.ends_with("GenAsmWriter1.inc"))
    return std::nullopt;
  std::string head(1024, '\0');
  std::ifstream(path).read(head.data(), std::ssize(head));
  for (size_t i = 0; i < kOutputs; ++i)
    if (const auto& [mark, ending] = kMarks[i];
        head.contains(mark) || (!ending.empty() && name.ends_with(ending)))
      return static_cast<Output>(i);
  return std::nullopt;
}

Result<Table> import_one(const fs::path& path, const Units& units) {
  if (path.empty()) return Table{.units = units};
  ENCFUZZ_TRY(text, read_text_or_xz(path));
  return import_tablegen({path.native(), text}, units);
}

Result<> add_from(const fs::path& path, Result<> (*read)(TableSource, Table&), Table& table) {
  if (path.empty()) return {};
  ENCFUZZ_TRY(text, read_text_or_xz(path));
  return read({path.native(), text}, table);
}

// The descriptors add what TableGen infers and numbers.
Result<> add_descriptors(const Table& descriptors, const Outputs& outputs, Table& dump) {
  for (const auto& [first, second] :
       {std::pair<const Table*, const Table*>{&descriptors, &dump}, {&dump, &descriptors}})
    for (const Row& row : first->rows)
      if (second->row_index.find(row.name) == kNoRow)
        return bad_input("{} and {} are of different sources: only one has {}; write both again",
                         outputs[Output::dump].string(), outputs[Output::descriptors].string(),
                         row.name);
  for (const Row& described : descriptors.rows) {
    Row& row = dump.rows[dump.row_index.find(described.name)];
    row.flags = described.flags;
    row.hints = described.hints;
  }
  dump.origin_version = kDumpAndDescriptors;
  return {};
}

}  // namespace

Result<std::map<std::string, Outputs>> find_outputs(const fs::path& folder) {
  std::vector<std::pair<fs::path, Output>> files;
  std::map<std::string, Outputs> found;
  for (const fs::path& path : files_in(folder)) {
    const auto output = output_in(path);
    if (!output) continue;
    files.emplace_back(path, *output);
    const std::string name = path.filename();
    if (const size_t end = name.rfind("Gen"); end != std::string::npos && *output != Output::dump)
      found[name.substr(0, end)];
  }
  if (found.empty() && !files.empty()) found[""];
  for (const auto& [path, output] : files) {
    const std::string name = lower_case(path.filename().string());
    Outputs* owner = found.size() == 1 ? &found.begin()->second : nullptr;
    for (auto& [back_end, outputs] : found)
      if (name.starts_with(lower_case(back_end))) owner = &outputs;
    if (owner == nullptr)
      return bad_input("{}: the folder has several back ends; begin its name with one, such as {}",
                       path.string(), found.begin()->first);
    if (!(*owner)[output].empty())
      return bad_input("{} and {} are the same output of TableGen; keep one in the folder",
                       (*owner)[output].string(), path.string());
    (*owner)[output] = path;
  }
  return found;
}

Result<Table> import_outputs(const Outputs& outputs, const std::optional<Units>& given) {
  const Units units = given.value_or(Units{.size = 1});
  for (const Output output : {Output::emitter, Output::writer})
    if (!outputs[output].empty() && outputs[Output::descriptors].empty() &&
        outputs[Output::dump].empty() && outputs[Output::matcher].empty())
      return bad_input(
          "{}: it names no rows by itself; put the back end's GenInstrInfo.inc beside it",
          outputs[output].string());
  ENCFUZZ_TRY(table, import_one(outputs[Output::descriptors], units));
  if (!outputs[Output::dump].empty()) {
    ENCFUZZ_TRY(dump, import_one(outputs[Output::dump], units));
    if (!table.rows.empty()) ENCFUZZ_CHECK(add_descriptors(table, outputs, dump));
    table = std::move(dump);
  } else if (!table.rows.empty()) {
    ENCFUZZ_CHECK(add_from(outputs[Output::writer], read_writer, table));
    ENCFUZZ_CHECK(add_from(outputs[Output::emitter], read_emitter, table));
    if (!table.layouts.empty())
      std::tie(table.origin, table.origin_version) = std::pair{kTableGenOrigin, kEmitter};
  }
  ENCFUZZ_TRY(matcher, import_one(outputs[Output::matcher], units));
  table.matches = std::move(matcher.matches);
  if (table.target.empty()) table.target = matcher.target;
  return table;
}

}  // namespace encfuzz::tablegen
