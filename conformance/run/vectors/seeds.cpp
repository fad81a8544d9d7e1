#include "conformance/run/vectors/seeds.h"

#include <map>

#include "conformance/run/saved_input.h"
#include "conformance/run/vectors/instructions.h"
#include "tables/io/file.h"

namespace encfuzz {
namespace {

// A large program repeats a few instructions, and the mutator varies operands by itself.
constexpr size_t kSeedsPerRow = 8;
constexpr size_t kSeedsWithoutRow = 1024;

}  // namespace

Result<> write_seeds(std::span<const std::filesystem::path> paths, const Observer& observer,
                     const std::filesystem::path& folder) {
  if (paths.empty()) return {};
  const Target& target = observer.observations().target;
  ENCFUZZ_TRY(files, read_vector_files(paths, target.profile));
  std::vector<Record> records;
  std::map<RowId, size_t> counts;
  for (const VectorFile& file : files)
    for (const Excerpt& excerpt : instructions_of(file, observer))
      if (const RowId row = target.decoder.decode(excerpt.bytes).row;
          counts[row]++ < (row == kNoRow ? kSeedsWithoutRow : kSeedsPerRow))
        records.push_back(bytes_record(excerpt.bytes));
  if (records.empty())
    return bad_input("no seed for {} in these files; {}: {}", target.profile.name,
                     files[0].path.string(),
                     files[0].skipped.empty() ? "nothing in it decodes" : files[0].skipped);
  for (size_t first = 0; first < records.size(); first += kRecordsPerInput) {
    const std::string data = format_records(
        std::span(records).subspan(first, std::min(kRecordsPerInput, records.size() - first)),
        SIZE_MAX);
    ENCFUZZ_CHECK(write_file(folder / fmt::format("seed-{:016x}", stable_hash(data)), data));
  }
  return {};
}

}  // namespace encfuzz
