// What the processes that run oracles share.
#pragma once

#include <utility>

namespace encfuzz {

// Owns a file descriptor.
class Descriptor {
 public:
  // Moves `fd` out of the way of the numbers that a worker inherits.
  explicit Descriptor(int fd = -1);
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();
  int get() const { return fd_; }

 private:
  int fd_;
};

// Keeps an oracle in this process from the terminal, and its crash from leaving a core file.
void silence_process();

}  // namespace encfuzz
