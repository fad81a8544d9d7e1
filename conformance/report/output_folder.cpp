#include "conformance/report/output_folder.h"

#include <fstream>

#include "conformance/report/report_json.h"
#include "conformance/run/saved_input.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

// A file that is cut short still counts, if this much of it is left.
constexpr size_t kTellingSize = 64;

constexpr std::string_view kPageStart =
    "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>encfuzz";

constexpr std::string_view kSarifStart =
    "{\n \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\",\n \"version\": "
    "\"2.1.0\",\n \"runs\": [\n  {\n   \"tool\": {\n    \"driver\": {\n     \"name\": "
    "\"encfuzz\"";

constexpr std::array<std::pair<const char*, std::string_view>, 12> kBeginnings = {{
    {"*.html", kPageStart},
    {"summary.md", "# encfuzz\n\n| Target | Verdict |"},
    {"junit.xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"encfuzz\">"},
    {"report.sarif", kSarifStart},
    {"github.sarif.json", kSarifStart},
    {"report.json", "{\n \"schema\": 1,\n \"target\": \""},
    {"diff.json", "{\n \"schema\": 1,\n \"target\": \""},
    {"diff.md", "## encfuzz diff\n\n| Target |"},
    {"diff-*.json", "{\"encfuzz_diff_shard\":"},
    {"shard-*.json", "{\"encfuzz_shard\":"},
    {"*.checkpoint", "{\"encfuzz_shard\":"},
    {"*-????????", kSavedInputMagic},
}};

}  // namespace

bool is_own_file(const fs::path& path) {
  const auto* known = std::ranges::find_if(
      kBeginnings, [&](const auto& each) { return matches_glob(each.first, path.filename()); });
  if (known == kBeginnings.end() || !is_file(path)) return false;
  std::string start(known->second.size(), '\0');
  start.resize(
      std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  if (known->second.starts_with(start) &&
      start.size() >= std::min(known->second.size(), kTellingSize))
    return true;
  // A script may have written a report anew.
  return path.filename() == "report.json" && read_report(path).has_value();
}

Result<> require_own_or_absent(const fs::path& path) {
  if (std::error_code error; !fs::exists(fs::symlink_status(path, error)) || is_own_file(path))
    return {};
  return bad_input(
      "{}: encfuzz did not write this, and leaves it alone; move it, or give --out "
      "another folder",
      path.string());
}

Result<> prepare_output(const fs::path& out, std::span<const std::string> targets) {
  if (out.empty()) return bad_input("--out is empty; name a folder");
  // `report` and `baseline` would take a report.json there for the run's.
  for (const char* name : {"index.html", "summary.md", "junit.xml", "report.sarif",
                           "github.sarif.json", "report.json"})
    ENCFUZZ_CHECK(require_own_or_absent(out / name));
  for (const std::string& target : targets)
    for (const char* name : {"report.json", "report.html"})
      ENCFUZZ_CHECK(require_own_or_absent(out / target / name));
  ENCFUZZ_CHECK(make_folder(out));
  for (const std::string& target : targets) ENCFUZZ_CHECK(make_folder(out / target));
  return {};
}

Result<> clear_earlier_campaigns(const fs::path& folder, const fs::path& corpus) {
  std::error_code error;
  bool running = false;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (!matches_glob("work-[0-9]*", entry.path().filename()) || !is_folder(entry.path() / "stats"))
      continue;
    const FolderLock lock(entry.path());
    if (lock.take()) {
      fs::remove_all(entry.path(), error);
    } else {
      running = true;
    }
  }
  for (const fs::path& file : running ? std::vector<fs::path>{} : files_in(folder / "faults")) {
    if (!is_own_file(file)) continue;
    ENCFUZZ_TRY(data, read_file(file));
    ENCFUZZ_CHECK(write_file(corpus / file.filename(), data));
    fs::remove(file, error);
  }
  return {};
}

}  // namespace encfuzz
