// encfuzz-worker PLUGIN TARGET [OPTION...]: the answering side of a Channel.
//
// This process opens the plugin and then only supervises. Forked workers do the answering, so each
// starts from the same fresh state, and a new one costs the fork of a small process.
#include <fmt/ranges.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "oracle/channel.h"
#include "oracle/process.h"
#include "oracle/worker_coverage.h"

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

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

// The files of the plugin and of all that it has loaded, a line each.
std::string plugin_libraries(size_t own_count) {
  const std::vector<std::string> all = loaded_libraries();
  return fmt::to_string(fmt::join(std::span(all).subspan(own_count), "\n"));
}

// `idle_death` is how the last worker died with no question to lay it to. It goes to the next.
int serve(Channel& channel, const Plugin& plugin, const std::string& libraries,
          std::optional<Ending> idle_death) {
  std::signal(SIGTERM, SIG_DFL);
  channel.worker = getpid();
  for (;;) {
    while (channel.asked == channel.answered) {
      std::array<char, 64> rings{};
      if (read(kBellFd, rings.data(), rings.size()) > 0 || errno == EINTR) continue;
      channel.closed = true;
      return 0;
    }
    if (channel.request == Channel::Request::restart) {
      if (!idle_death) return 0;
    } else if (channel.request != Channel::Request::run) {
      const std::string text =
          channel.request == Channel::Request::describe ? plugin.describe() : libraries;
      channel.text_size = text.size();
      if (pwrite(kChannelFd, text.data(), text.size(), sizeof channel) != std::ssize(text))
        return 1;
    } else {
      if (idle_death) blame_item(channel, *idle_death);
      idle_death.reset();
      if (const uint32_t first = channel.first_pending(); first < channel.end)
        plugin.run(channel.operation, std::span(channel.items).subspan(first, channel.end - first),
                   std::span(channel.details).subspan(first));
      pass_coverage(channel);
    }
    finish_request(channel);
  }
}

void supervise(Channel& channel, const Plugin& plugin, const std::string& libraries) {
  std::pair<uint32_t, uint32_t> last_killed;
  std::optional<Ending> idle_death;
  while (!channel.closed) {
    Process worker = Process::fork([&] { return serve(channel, plugin, libraries, idle_death); });
    if (!worker) return;
    const int status = worker.wait();
    channel.worker = 0;
    idle_death.reset();
    const bool hung = channel.hung.exchange(false);
    const Ending ending = ending_of(status, hung);
    const bool killed = is_killed_from_outside(status, hung);
    const bool idle = channel.asked == channel.answered;
    // A kill from outside says nothing about the item, unless it comes again on the same one.
    const std::pair place{channel.asked.load(), channel.first_pending()};
    if (killed && (idle || std::exchange(last_killed, place) != place)) {
      ++channel.killed;
    } else if (idle) {
      if (!hung) idle_death = {ending.manner, ending.words + " between two questions"};
    } else if (channel.request == Channel::Request::restart) {
      finish_request(channel);
    } else if (channel.request != Channel::Request::run) {
      report(channel, "it " + ending.words);
    } else {
      blame_item(channel, ending);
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
  Process::end_with_parent();
  // These are for encfuzz, which may need its oracles once more for a report.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  silence_process();
  auto& channel = *static_cast<Channel*>(mapped);
  const size_t own_libraries = loaded_libraries().size();
  start_coverage();
  const auto plugin =
      Plugin::open({arguments[1], arguments[2], {arguments.begin() + 3, arguments.end()}});
  if (!plugin) {
    channel.error_cause = plugin.error().cause;
    report(channel, plugin.error().message);
    return 2;
  }
  channel.info = plugin->info();
  pass_coverage(channel);
  finish_request(channel);
  supervise(channel, *plugin, plugin_libraries(own_libraries));
  _exit(0);
}

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) {
  return encfuzz::run_worker({arguments, static_cast<size_t>(count)});
}
