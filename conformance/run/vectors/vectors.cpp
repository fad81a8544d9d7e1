#include "conformance/run/vectors/vectors.h"

#include <algorithm>

#include "tables/io/file.h"
#include "tables/io/plain_text.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

// Comments, such as a licence, may stand above the one that names the architecture.
bool is_capstone_list(std::string_view text) {
  for (std::string_view rest = text; !rest.empty(); rest = cut(rest, "\n").second) {
    const std::string_view line = trim(cut(rest, "\n").first);
    if (line.starts_with('#') && line.contains("CS_ARCH_")) return true;
    if (!line.empty() && !line.starts_with('#') && !line.starts_with("//")) break;
  }
  return false;
}

Result<> read_test(TableSource source, const Profile& profile, VectorFile& file) {
  const std::string_view text = source.text;
  if (text.starts_with("test_cases:") || text.contains("\ntest_cases:")) {
    file.format = "capstone-yaml";
    ENCFUZZ_CHECK(read_capstone_yaml(source, profile, file));
  } else if (is_capstone_list(text)) {
    file.format = "capstone-list";
    ENCFUZZ_CHECK(read_capstone_list(source, profile, file));
  } else {
    ENCFUZZ_CHECK(read_lit_test(source, profile, file));
    file.format = text.contains("RUN:") || !file.vectors.empty() ? "llvm-mc" : "unknown";
  }
  return {};
}

Result<VectorFile> read_vector_file(const fs::path& path, const Profile& profile) {
  ENCFUZZ_TRY(bytes, read_file(path));
  VectorFile file{.path = path};
  if (bytes.starts_with("\177ELF")) {
    file.format = "elf";
    ENCFUZZ_CHECK(read_elf({path.native(), bytes}, profile, file));
  } else {
    // A folder of tests also has their binary inputs.
    const bool is_marked = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    const bool may_be_binary = bytes.contains('\0') && !is_marked;
    const Result<std::string> text = plain_text(path, std::move(bytes));
    if (!text && !may_be_binary) return std::unexpected(text.error());
    if (!text)
      return VectorFile{.path = path,
                        .format = "unknown",
                        .skipped = "it is binary, or UTF-16 without a byte-order mark"};
    ENCFUZZ_CHECK(read_test({path.native(), *text}, profile, file));
  }
  if (!file.vectors.empty()) {
    file.skipped.clear();
  } else if (file.format == "unknown") {
    file.skipped = "it is neither a test of LLVM or Capstone nor an ELF file";
  } else if (file.skipped.empty()) {
    file.skipped = "it gives no whole encoding for this target";
  }
  return file;
}

}  // namespace

Result<std::vector<VectorFile>> read_vector_files(std::span<const fs::path> paths,
                                                  const Profile& profile) {
  std::vector<VectorFile> files;
  for (const fs::path& path : paths) {
    std::vector<fs::path> found{path};
    if (std::error_code error; fs::is_directory(path, error)) {
      found.clear();
      for (fs::recursive_directory_iterator at(path, error), end; !error && at != end;
           at.increment(error))
        if (std::error_code ignored; at->is_regular_file(ignored)) found.push_back(at->path());
      if (error) return bad_input("{}: cannot read it: {}", path.string(), error.message());
      if (found.empty()) return bad_input("{}: the folder holds no files", path.string());
      std::ranges::sort(found);
    }
    for (const fs::path& each : found) {
      ENCFUZZ_TRY(file, read_vector_file(each, profile));
      files.push_back(std::move(file));
    }
  }
  return files;
}

}  // namespace encfuzz
