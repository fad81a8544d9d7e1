// encfuzz-worker PLUGIN TARGET [OPTION...]: the answering side of a Channel.
//
// This process opens the plugin and then only supervises. Forked workers do the answering, so each
// starts from the same fresh state, and a new one costs the fork of a small process.
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "oracle/channel.h"
#include "oracle/process.h"

namespace encfuzz {
namespace {

void finish_request(Channel& channel) {
  channel.answered = channel.asked.load();
  ring(kBellFd);
}

void report(Channel& channel, std::string_view error) {
  copy_text(error, channel.error.data(), channel.error.size());
  finish_request(channel);
}

[[noreturn]] void serve(Channel& channel, const Plugin& plugin) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  channel.worker = getpid();
  for (;;) {
    while (channel.asked == channel.answered) {
      std::array<char, 64> rings{};
      if (read(kBellFd, rings.data(), rings.size()) > 0 || errno == EINTR) continue;
      channel.closed = true;
      _exit(0);
    }
    if (channel.request == Channel::Request::restart) _exit(0);
    if (channel.request == Channel::Request::describe) {
      const std::string text = plugin.describe();
      channel.text_size = text.size();
      if (pwrite(kChannelFd, text.data(), text.size(), sizeof channel) != std::ssize(text))
        _exit(1);
    } else if (const uint32_t first = channel.first_pending(); first < channel.end) {
      plugin.run(channel.operation, std::span(channel.items).subspan(first, channel.end - first));
    }
    finish_request(channel);
  }
}

std::string cause_of_death(int status, bool hung) {
  if (hung) return "hangs";
  if (!WIFSIGNALED(status)) return fmt::format("exits with code {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return WTERMSIG(status) == SIGABRT ? "aborts"
                                     : fmt::format("dies of SIG{}", name != nullptr ? name : "?");
}

// Lays a worker's death to the item that it was answering.
void blame_item(Channel& channel, const std::string& cause) {
  const uint32_t index = channel.first_pending();
  if (index == channel.end) return;
  Item& item = channel.items[index];
  item.message[sizeof item.message - 1] = '\0';
  const std::string last_words = item.message;
  copy_text(last_words.empty() ? cause : cause + ": " + last_words, item.message,
            sizeof item.message);
  item.status = ENCFUZZ_CRASHED;
}

void supervise(Channel& channel, const Plugin& plugin) {
  std::pair<uint32_t, uint32_t> last_killed;
  while (!channel.closed) {
    const pid_t worker = fork();
    if (worker < 0) return;
    if (worker == 0) serve(channel, plugin);
    int status = 0;
    while (waitpid(worker, &status, 0) < 0 && errno == EINTR) {
    }
    channel.worker = 0;
    const bool hung = channel.hung.exchange(false);
    if (channel.asked == channel.answered) continue;
    if (channel.request == Channel::Request::restart) {
      finish_request(channel);
    } else if (channel.request == Channel::Request::describe) {
      report(channel, "it " + cause_of_death(status, hung));
    } else {
      // A kill from outside says nothing about the item, unless it comes again on the same one.
      const bool killed = !hung && WIFSIGNALED(status) &&
                          (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
      const std::pair place{channel.asked.load(), channel.first_pending()};
      if (!killed || std::exchange(last_killed, place) == place)
        blame_item(channel, cause_of_death(status, hung));
    }
  }
}

// What an oracle does on undefined behaviour often depends on addresses, and results should repeat.
// Where the system forbids fixed addresses, carry on without.
void fix_addresses(char** arguments) {
  const int current = personality(0xffffffff);
  if (current != -1 && (current & ADDR_NO_RANDOMIZE) == 0 &&
      personality(current | ADDR_NO_RANDOMIZE) != -1 &&
      (personality(0xffffffff) & ADDR_NO_RANDOMIZE) != 0)
    execv(arguments[0], arguments);
}

int run_worker(std::span<char*> arguments) {
  void* mapped = mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, kChannelFd, 0);
  if (arguments.size() < 3 || mapped == MAP_FAILED) {
    std::fputs("encfuzz-worker is started by encfuzz, and has no use of its own\n", stderr);
    return 2;
  }
  fix_addresses(arguments.data());
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_IGN);  // Ctrl-C is for encfuzz, and would pass for a crash here.
  silence_process();
  auto& channel = *static_cast<Channel*>(mapped);
  const auto plugin =
      Plugin::open({arguments[1], arguments[2], {arguments.begin() + 3, arguments.end()}});
  if (!plugin) {
    report(channel, plugin.error().message);
    return 2;
  }
  channel.info = plugin->info();
  finish_request(channel);
  supervise(channel, *plugin);
  _exit(0);
}

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) {
  return encfuzz::run_worker({arguments, static_cast<size_t>(count)});
}
