// Reading whole files, and writing them so that a reader never sees half of one.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

inline constexpr size_t kMaxFileSize = size_t{1} << 30;

// These follow links, and are false for what cannot be looked at.
bool path_exists(const std::filesystem::path& path);
bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);

Result<std::string> read_file(const std::filesystem::path& path, size_t limit = kMaxFileSize);
// As read_file, in the one form that plain_text gives.
Result<std::string> read_text_file(const std::filesystem::path& path, size_t limit = kMaxFileSize);

// A whole file, mapped into memory. One that cannot be read has no bytes.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  size_t size_ = 0;
};

// The regular files in a folder, sorted; none if it cannot be read. Drafts of write_file are left
// out.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

// Also fails if the folder is there already, but cannot be written in.
Result<> make_folder(const std::filesystem::path& path);

// Makes missing folders. An earlier file keeps its mode and the links to it, and on failure stays
// as it was.
Result<> write_file(const std::filesystem::path& path, std::string_view content);

// Once taken, keeps other processes from taking the same folder, for as long as it lives. It does
// nothing on a file system without such locks.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  void wait() const;
  // Does not wait: false if another process has it.
  bool take() const;

 private:
  int folder_;
};

}  // namespace encfuzz
