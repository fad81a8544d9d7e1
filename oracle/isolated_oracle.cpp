// The asking side of a Channel. worker_main.cpp is the other.
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include "oracle/channel.h"
#include "oracle/compiler.h"
#include "oracle/exec/program_oracle.h"
#include "oracle/oracle.h"
#include "oracle/process.h"
#include "oracle/qemu/emulator.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

constexpr std::chrono::milliseconds kTick{100};
constexpr int kSlowRequestFactor = 12;  // Opening and describing may take this much longer.

std::unexpected<Error> system_failure(std::string_view action, int code = errno) {
  return bad_setup("cannot {}: {}", action, std::generic_category().message(code));
}

class IsolatedOracle final : public Oracle {
 public:
  explicit IsolatedOracle(Isolation isolation) : isolation_(std::move(isolation)) {}
  ~IsolatedOracle() override {
    bell_ = OwnedFd();
    if (supervisor_ && channel_->asked != channel_->answered) supervisor_.signal(SIGKILL);
    supervisor_.wait();
    if (channel_ != nullptr) munmap(channel_, sizeof(Channel));
  }

  Result<> start(const PluginConfig& config) {
    plugin_ = config.path.string();
    options_ = joined({{config.target}, config.options});
    memory_ = OwnedFd(memfd_create("encfuzz-channel", MFD_CLOEXEC));
    if (ftruncate(memory_.get(), sizeof(Channel)) != 0) return system_failure("share memory");
    void* mapped =
        mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0);
    if (mapped == MAP_FAILED) return system_failure("share memory");
    channel_ = static_cast<Channel*>(mapped);
    channel_->asked = 1;
    ENCFUZZ_CHECK(spawn(config));
    ENCFUZZ_CHECK(await());
    if (channel_->error[0] != '\0')
      return std::unexpected(Error{channel_->error_cause, channel_->error.data()});
    attach(channel_->info, channel_->items, channel_->details);
    return {};
  }

  void restart() override { ask(Channel::Request::restart); }

  uint64_t take_kills() override { return channel_->killed.exchange(0); }

  std::span<uint8_t> coverage() override {
    return std::span(channel_->coverage)
        .first(std::min(channel_->edges, channel_->coverage.size()));
  }

  Result<std::string> digest() override {
    ENCFUZZ_TRY(libraries, text_of(Channel::Request::libraries));
    uint64_t hash = 0;
    for (const std::string_view path : split(libraries, "\n")) {
      ENCFUZZ_TRY(content, read_file(path, SIZE_MAX));
      hash = Random(hash, stable_hash(content)).next();
    }
    return fmt::format("{:016x}", hash);
  }

 private:
  Result<> spawn(const PluginConfig& config) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      return system_failure("connect to a worker");
    bell_ = OwnedFd(ends[0]);
    const OwnedFd far_end(ends[1]);

    const Command& variables = config.instrumentation.environment;
    Command words = joined({variables.empty() ? Command{} : Command{"env"},
                            variables,
                            {isolation_.worker, config.path, config.target},
                            config.options});
    supervisor_ = Process::spawn(std::move(words),
                                 {{memory_.get(), kChannelFd}, {far_end.get(), kBellFd}}, true);
    if (const int error = errno; !supervisor_)
      return system_failure("start " + isolation_.worker.string(), error);
    return {};
  }

  // Counts ticks and not the clock, so that a suspended run does not see a hang on waking.
  Result<> await() {
    const bool running = channel_->request == Channel::Request::run;
    const auto limit = isolation_.hang_after * (running ? 1 : kSlowRequestFactor);
    uint32_t position = kNone;
    std::chrono::milliseconds stalled{0};
    while (channel_->answered != channel_->asked) {
      pollfd bell{bell_.get(), POLLIN, 0};
      const int ready = poll(&bell, 1, kTick.count());
      std::array<char, 64> rings{};
      if (ready > 0 && read(bell_.get(), rings.data(), rings.size()) <= 0 &&
          channel_->answered != channel_->asked)
        return bad_setup("the worker for {} ended unexpectedly", plugin_);
      if (ready != 0) continue;
      const uint32_t now = running ? channel_->first_pending() : 0;
      stalled = std::exchange(position, now) == now ? stalled + kTick : kTick;
      if (stalled < limit) continue;
      if (!running || channel_->worker <= 0 || channel_->hung.exchange(true))
        return bad_setup("the worker for {} does not answer", plugin_);
      kill(channel_->worker, SIGKILL);
      stalled = {};
    }
    return {};
  }

  void ask(Channel::Request request) {
    if (failure()) return;
    channel_->request = request;
    ++channel_->asked;
    ring(bell_.get());
    if (auto answered = await(); !answered) fail(answered.error());
  }

  void answer(encfuzz_stage operation, std::span<Item> items) override {
    channel_->operation = operation;
    channel_->first = items.data() - channel_->items.data();
    channel_->end = channel_->first + items.size();
    ask(Channel::Request::run);
  }

  Result<std::string> description_text() override { return text_of(Channel::Request::describe); }

  std::string stamp() override {
    const std::string libraries = text_of(Channel::Request::libraries).value_or("");
    const std::vector<std::string_view> files = split(libraries, "\n");
    return files.empty() ? "" : stamp_of(options_, {files.begin(), files.end()});
  }

  Result<std::string> text_of(Channel::Request request) {
    ask(request);
    if (const auto& error = failure()) return std::unexpected(*error);
    if (channel_->error[0] != '\0')
      return bad_setup("{} cannot describe itself: {}", name(), channel_->error.data());
    std::string text(channel_->text_size, '\0');
    if (pread(memory_.get(), text.data(), text.size(), sizeof(Channel)) != std::ssize(text) ||
        ftruncate(memory_.get(), sizeof(Channel)) != 0)
      return system_failure("read an oracle's description");
    return text;
  }

  Isolation isolation_;
  std::string plugin_;
  Command options_;
  OwnedFd memory_;
  OwnedFd bell_;
  Channel* channel_ = nullptr;
  Process supervisor_;
};

}  // namespace

Result<std::unique_ptr<Oracle>> open_isolated(const PluginConfig& config,
                                              const Isolation& isolation) {
  if (config.emulator) return Emulator::open(config, isolation.hang_after);
  if (!config.command.empty()) return open_program(config, isolation.hang_after);
  auto oracle = std::make_unique<IsolatedOracle>(isolation);
  ENCFUZZ_CHECK(oracle->start(config));
  return oracle;
}

}  // namespace encfuzz
