// A file without a name, for the streams of another program.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace encfuzz {

class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text = "") : fd_(memfd_create("encfuzz", MFD_CLOEXEC)) {
    if (pwrite(fd_, text.data(), text.size(), 0) != std::ssize(text)) std::abort();
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(fd_); }

  int fd() const { return fd_; }

  std::string text() const {
    std::string all(lseek(fd_, 0, SEEK_END), '\0');
    return pread(fd_, all.data(), all.size(), 0) == std::ssize(all) ? all : "";
  }

 private:
  int fd_;
};

}  // namespace encfuzz
