#include "tables/file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace encfuzz {
namespace {

constexpr size_t kMaxFileSize = size_t{1} << 30;

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

Result<std::string> read_file(const std::filesystem::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"), &std::fclose);
  if (!file) return bad_input("{}: cannot read it: {}", path.string(), last_error());
  std::string content;
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    content.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0)
      return bad_input("{}: cannot read it: {}", path.string(), last_error());
    if (content.size() > kMaxFileSize) return bad_input("{}: larger than 1 GiB", path.string());
  }
  return content;
}

Result<std::string> read_text_file(const std::filesystem::path& path) {
  auto content = read_file(path);
  if (content && content->starts_with("\xef\xbb\xbf")) content->erase(0, 3);
  return content;
}

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error))
    if (entry.is_regular_file(error) && entry.path().extension() != ".tmp")
      files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

Result<> make_folder(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::create_directories(path, error); error)
    return bad_setup("{}: cannot make the folder: {}", path.string(), error.message());
  return {};
}

Result<> write_file(const std::filesystem::path& path, std::string_view content) {
  if (path.has_parent_path()) ENCFUZZ_CHECK(make_folder(path.parent_path()));
  const std::string draft = fmt::format("{}.{}.tmp", path.string(), gettid());
  const File file(std::fopen(draft.c_str(), "wbe"), &std::fclose);
  if (file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
      std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), path.c_str()) == 0)
    return {};
  const std::string cause = last_error();
  std::error_code error;
  std::filesystem::remove(draft, error);
  return bad_setup("{}: cannot write it: {}", path.string(), cause);
}

}  // namespace encfuzz
