#include "oracle/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>

#include "oracle/channel.h"

namespace encfuzz {

Descriptor::Descriptor(int fd) : fd_(fd < 0 ? fd : fcntl(fd, F_DUPFD_CLOEXEC, kBellFd + 1)) {
  if (fd >= 0) close(fd);
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

void silence_process() {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  prctl(PR_SET_DUMPABLE, 0);  // The limit does not stop a core pattern that pipes to a program.
  const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(null, STDIN_FILENO);
  dup2(null, STDOUT_FILENO);
  if (std::getenv("ENCFUZZ_ORACLE_STDERR") == nullptr) dup2(null, STDERR_FILENO);
}

}  // namespace encfuzz
