#include "tables/format/compiled_table.h"

#include "tables/format/reader_digest.h"
#include "tables/format/table_bytes.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMinCompiledRows = 1000;  // A smaller table is read in a moment.

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

std::string first_line(std::string_view key, std::string_view body) {
  return fmt::format("encfuzz-compiled {} {} {}", kReaderDigest, checksum_of(key),
                     checksum_of(body));
}

std::string dependency_on(const std::string& path) {
  return checksum_of(MappedFile(path).bytes()) + path + '\0';
}

// After the first line come the dependencies, each ended by a NUL, then one more, and the table.
std::optional<Table> load_compiled(const std::filesystem::path& file, std::string_view key) {
  const MappedFile mapped(file);
  auto [line, body] = cut(mapped.bytes(), "\n");
  if (line != first_line(key, body)) return std::nullopt;
  for (const size_t start = checksum_of("").size(); body[0] != '\0';) {
    const std::string now = dependency_on(std::string(body.substr(start, body.find('\0') - start)));
    if (!body.starts_with(now)) return std::nullopt;
    body.remove_prefix(now.size());
  }
  return table_of_bytes(body.substr(1));
}

}  // namespace

Result<Table> compiled_table(const std::filesystem::path& file, const std::string& key,
                             const TableMaker& make) {
  if (file.empty()) return make([](const std::string&) {});
  if (std::optional<Table> table = load_compiled(file, key)) return std::move(*table);
  std::string body;
  Result<Table> table = make([&](const std::string& path) { body += dependency_on(path); });
  if (!table || table->rows.size() < kMinCompiledRows) return table;
  body += '\0' + bytes_of_table(*table);
  std::ignore = write_file(file, first_line(key, body) + "\n" + body);
  return table;
}

}  // namespace encfuzz
