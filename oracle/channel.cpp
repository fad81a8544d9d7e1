#include "oracle/channel.h"

#include <sys/wait.h>

#include <csignal>
#include <cstring>

namespace encfuzz {

std::string cause_of_death(int status, bool hung) {
  if (hung) return "hangs";
  if (!WIFSIGNALED(status)) return fmt::format("exits with code {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return WTERMSIG(status) == SIGABRT ? "aborts"
                                     : fmt::format("dies of SIG{}", name != nullptr ? name : "?");
}

bool is_killed_from_outside(int status, bool hung) {
  return !hung && WIFSIGNALED(status) &&
         (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
}

Item& blame_item(Channel& channel, const std::string& cause) {
  Item& item = channel.items[std::min(channel.first_pending(), channel.end - 1)];
  item.message[sizeof item.message - 1] = '\0';
  const std::string last_words = item.message;
  copy_text(last_words.empty() ? cause : cause + ": " + last_words, item.message,
            sizeof item.message);
  item.status = ENCFUZZ_CRASHED;
  return item;
}

}  // namespace encfuzz
