#include "fuzzers/seeds.h"

#include "conformance/run/saved_input.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Each line begins with hex.
Result<> add_regressions(const std::filesystem::path& path, std::vector<Record>& records) {
  if (std::error_code error; !std::filesystem::exists(path, error)) return {};
  ENCFUZZ_TRY(text, read_text_file(path));
  size_t number = 0;
  for (std::string_view rest = text; !rest.empty(); rest = cut(rest, "\n").second) {
    ++number;
    const auto words = split(cut(cut(rest, "\n").first, "#").first, " \t\r");
    if (words.empty()) continue;
    const auto bytes = parse_hex(words[0], {});
    if (!bytes) return bad_input("{}:{}: {}", path.string(), number, bytes.error().message);
    records.push_back(bytes_record(*bytes));
  }
  return {};
}

}  // namespace

Result<> write_seeds(const Installation& installation, const Setup& setup,
                     const std::filesystem::path& folder) {
  std::vector<Record> records;
  ENCFUZZ_CHECK(add_regressions(
      installation.corpus / setup.target->profile.name / "regressions.txt", records));
  for (const BaselineEntry& entry : setup.baseline.entries())
    std::ranges::move(parse_records(format_saved(entry.input)), std::back_inserter(records));
  for (size_t first = 0; first < records.size(); first += kRecordsPerInput) {
    const auto some =
        std::span(records).subspan(first, std::min(kRecordsPerInput, records.size() - first));
    ENCFUZZ_CHECK(write_file(folder / fmt::format("seed-{}", first / kRecordsPerInput),
                             format_records(some, SIZE_MAX)));
  }
  return {};
}

}  // namespace encfuzz
