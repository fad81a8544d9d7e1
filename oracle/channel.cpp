#include "oracle/channel.h"

#include <sys/wait.h>

#include <csignal>

namespace encfuzz {

Ending ending_of(int status, bool hung) {
  if (hung) return {Manner::hang, "hangs"};
  if (!WIFSIGNALED(status))
    return {Manner::exit, fmt::format("exits with code {}", WEXITSTATUS(status))};
  if (WTERMSIG(status) == SIGABRT) return {Manner::abort, "aborts"};
  const char* name = sigabbrev_np(WTERMSIG(status));
  return {Manner::signal, fmt::format("dies of SIG{}", name != nullptr ? name : "?")};
}

bool is_killed_from_outside(int status, bool hung) {
  return !hung && WIFSIGNALED(status) &&
         (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
}

Item& blame_item(Channel& channel, const Ending& ending) {
  Item& item = channel.items[std::min(channel.first_pending(), channel.end - 1)];
  item.message[sizeof item.message - 1] = '\0';
  const std::string last_words = item.message;
  copy_text(last_words.empty() ? ending.words : ending.words + ": " + last_words, item.message,
            sizeof item.message);
  item.status = ENCFUZZ_CRASHED;
  item.effects = static_cast<uint8_t>(ending.manner);
  return item;
}

}  // namespace encfuzz
