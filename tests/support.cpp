#include "tests/support.h"

#include <algorithm>
#include <cstdlib>

#include "tables/format/table_reader.h"
#include "tables/hex.h"
#include "tables/io/file.h"

namespace encfuzz {

const Installation& installation() {
  static const Installation here = Installation::beside_program();
  return here;
}

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(ENCFUZZ_SOURCE_DIR) / relative;
}

Encoding hex(std::string_view digits) { return must(parse_hex(digits, {})); }

const Row& row_of(const Table& table, std::string_view name) {
  return table.rows.at(table.row_index.find(name));
}

Table toy_table() { return must(read_table(source_path("tests/fixtures/toy.tbl"))); }

std::vector<std::string> all_targets() { return list_targets(installation().data); }

std::vector<std::string> main_targets() {
  std::vector<std::string> names = all_targets();
  std::erase_if(names, [](const std::string& name) { return name.contains('+'); });
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  std::ranges::replace(name, '+', '_');
  return name;
}

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "encfuzz-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path = name;
}

Scratch::~Scratch() {
  std::error_code error;
  std::filesystem::remove_all(path, error);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
  must(write_file(path / name, content));
  return path / name;
}

}  // namespace encfuzz
