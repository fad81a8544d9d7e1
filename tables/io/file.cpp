#include "tables/io/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <tuple>

#include "tables/io/plain_text.h"

namespace encfuzz {
namespace {

constexpr int kMaxLinks = 40;

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

std::string last_error() { return std::generic_category().message(errno); }

bool write_all(const File& file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

// Renaming a draft to /dev/stdout or /dev/null would replace the device.
bool is_device(const std::filesystem::path& path) {
  return path.parent_path() == "/dev" || path.parent_path() == "/dev/fd";
}

// Unlike `canonical`, this also follows a link to a file that is yet to be made.
std::filesystem::path behind_links(std::filesystem::path path) {
  std::error_code error;
  for (int depth = 0; depth < kMaxLinks && std::filesystem::is_symlink(path, error); ++depth)
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  return path;
}

bool copy_mode(const std::filesystem::path& earlier, int draft) {
  struct stat status{};
  if (stat(earlier.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return true;
  // Only root may give a file away, and some file systems have no modes to set.
  std::ignore = fchown(draft, status.st_uid, status.st_gid);
  return fchmod(draft, status.st_mode & ALLPERMS) == 0 || errno == EPERM || errno == ENOTSUP;
}

}  // namespace

bool path_exists(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::exists(path, error);
}

bool is_file(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

bool is_folder(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

Result<std::string> read_file(const std::filesystem::path& path, size_t limit) {
  const File file(std::fopen(path.c_str(), "rbe"), &std::fclose);
  if (!file) return bad_input("{}: cannot read it: {}", path.string(), last_error());
  const auto too_large = [&] {
    return bad_input("{}: larger than the limit of {} MiB", path.string(), limit >> 20);
  };
  std::string content;
  // A pipe has no size.
  std::error_code error;
  if (const uintmax_t size = std::filesystem::file_size(path, error); !error) {
    if (size > limit) return too_large();
    content.reserve(size);
  }
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    const size_t size = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0)
      return bad_input("{}: cannot read it: {}", path.string(), last_error());
    if (content.size() + size > limit) return too_large();
    content.append(block.data(), size);
  }
  return content;
}

Result<std::string> read_text_file(const std::filesystem::path& path, size_t limit) {
  ENCFUZZ_TRY(bytes, read_file(path, limit));
  return plain_text(path, std::move(bytes));
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"), &std::fclose);
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) return;
  void* start =
      mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fileno(file.get()), 0);
  if (start == MAP_FAILED) return;
  start_ = start;
  size_ = status.st_size;
}

MappedFile::~MappedFile() {
  if (start_ != nullptr) munmap(start_, size_);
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
  if (eaccess(path.c_str(), W_OK | X_OK) != 0)
    return bad_setup("{}: cannot write in the folder: {}", path.string(), last_error());
  return {};
}

Result<> write_file(const std::filesystem::path& path, std::string_view content) {
  if (is_device(path)) {
    const File device(std::fopen(path.c_str(), "abe"), &std::fclose);
    if (write_all(device, content)) return {};
    return bad_setup("{}: cannot write it: {}", path.string(), last_error());
  }
  if (path.has_parent_path()) ENCFUZZ_CHECK(make_folder(path.parent_path()));
  const std::filesystem::path place = behind_links(path);
  // Processes in different containers may share the folder, and have the same id.
  const std::string draft = fmt::format("{}.{:08x}.tmp", place.string(), std::random_device()());
  const File file(std::fopen(draft.c_str(), "wbxe"), &std::fclose);
  if (file && copy_mode(place, fileno(file.get())) && write_all(file, content) &&
      fsync(fileno(file.get())) == 0 && std::rename(draft.c_str(), place.c_str()) == 0)
    return {};
  const std::string cause = last_error();
  std::error_code error;
  std::filesystem::remove(draft, error);
  return bad_setup("{}: cannot write it: {}", path.string(), cause);
}

FolderLock::FolderLock(const std::filesystem::path& folder)
    : folder_(open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

FolderLock::~FolderLock() {
  if (folder_ >= 0) close(folder_);
}

void FolderLock::wait() const { flock(folder_, LOCK_EX); }

bool FolderLock::take() const {
  return flock(folder_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace encfuzz
