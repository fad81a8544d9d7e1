#include "oracle/qemu/guest_process.h"

#include <sys/socket.h>

#include <algorithm>
#include <cstring>

namespace encfuzz {

Code code_of(const Machine& machine, const Encoding& bytes) {
  Code code{};
  const Encoding head = bytes.followed_by(machine.delay_slot);
  for (size_t at = 0; at < code.size(); ++at)
    code[at] = at < head.size ? head.bytes()[at]
                              : machine.trap.bytes()[(at - head.size) % machine.trap.size];
  return code;
}

Result<GuestProcess> GuestProcess::start(const Command& command, const Machine& machine,
                                         std::chrono::milliseconds hang_after) {
  std::array<int, 2> ends{};
  std::array<int, 2> errors{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ||
      pipe2(errors.data(), O_CLOEXEC | O_NONBLOCK) != 0)
    return bad_setup("it cannot be connected to: {}", std::strerror(errno));
  GuestProcess guest;
  guest.socket_ = OwnedFd(ends[0]);
  guest.errors_ = OwnedFd(errors[0]);
  const timeval patience{hang_after.count() / 1000, hang_after.count() % 1000 * 1000};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(guest.socket_.get(), SOL_SOCKET, option, &patience, sizeof patience);
  {
    const OwnedFd far_end(ends[1]);
    const OwnedFd far_errors(errors[1]);
    guest.process_ = Process::spawn(command,
                                    {{far_end.get(), STDIN_FILENO},
                                     {far_end.get(), STDOUT_FILENO},
                                     {far_errors.get(), STDERR_FILENO}},
                                    true);
    if (!guest.process_) return bad_setup("{}: {}", command[0], std::strerror(errno));
  }
  Result<> ready = guest.greet(machine);
  if (ready) ready = guest.test(machine);
  if (guest.death_) return bad_setup("{}", guest.death_->message);
  ENCFUZZ_CHECK(ready);
  return guest;
}

Result<> GuestProcess::greet(const Machine& machine) {
  uint32_t size = 0;
  State initial(machine.state_size);
  if (!receive(&size, sizeof size) || size != initial.size() || !receive(initial.data(), size))
    return bad_setup("its guest has a state of {} bytes, and machine.toml one of {}", size,
                     initial.size());
  situations_ = situations_of(machine, initial);
  std::vector<uint8_t> pages(GUEST_PAGE);
  for (size_t at = 0; at < pages.size(); ++at)
    pages[at] = machine.trap.bytes()[at % machine.trap.size];
  for (const Situation& situation : situations_)
    for (const std::vector<uint8_t>& fill : situation.fills)
      pages.insert(pages.end(), fill.begin(), fill.end());
  pages.resize(size_t{GUEST_PAGE} * (GUEST_FILLS + 1));
  send(pages.data(), pages.size());
  return {};
}

// Another version of the emulator may lay its frames out otherwise, and every finding would be
// false.
Result<> GuestProcess::test(const Machine& machine) {
  std::vector<Run> runs;
  runs.reserve(situations_.size());
  for (const Situation& each : situations_)
    runs.push_back({.situation = static_cast<uint32_t>(runs.size()), .before = each.state});
  begin_case(code_of(machine, {}));
  if (!run(runs)) return {};
  for (const Run& each : runs) {
    if (each.head.end != GUEST_ILLEGAL || each.stop() - GUEST_CODE != machine.delay_slot.size)
      return bad_setup("it does not stop at the trap of machine.toml");
    for (const Machine::Unit& unit : machine.units)
      if (!std::equal(&each.before[unit.offset], &each.before[unit.offset] + unit.size,
                      &each.after[unit.offset]) &&
          machine.value_in(each.before, unit) != machine.value_in(each.after, unit))
        return bad_setup("it does not keep the value of {}", unit.name);
  }
  return {};
}

bool GuestProcess::run(std::span<Run> runs) {
  for (size_t first = 0; first < runs.size() && !death_; first += GUEST_MAX_RUNS) {
    const std::span<Run> some =
        runs.subspan(first, std::min<size_t>(GUEST_MAX_RUNS, runs.size() - first));
    const size_t size = some[0].before.size();
    const size_t stride = sizeof(guest_run) + ((size + 7) / 8 * 8);
    request_.runs = some.size();
    buffer_.resize(sizeof request_ + (some.size() * stride));
    std::memcpy(buffer_.data(), &request_, sizeof request_);
    request_.is_new = 0;
    uint8_t* const records = buffer_.data() + sizeof request_;
    for (size_t i = 0; i < some.size(); ++i) {
      some[i].head.fill = (some[i].situation * 2) + (some[i].other_memory ? 1 : 0);
      std::memcpy(records + (i * stride), &some[i].head, sizeof(guest_run));
      std::memcpy(records + (i * stride) + sizeof(guest_run), some[i].before.data(), size);
    }
    if (!send(buffer_.data(), buffer_.size()) || !receive(records, some.size() * stride)) break;
    for (size_t i = 0; i < some.size(); ++i) {
      const uint8_t* const state = records + (i * stride) + sizeof(guest_run);
      std::memcpy(&some[i].head, records + (i * stride), sizeof(guest_run));
      some[i].after.assign(state, state + size);
    }
  }
  return !death_;
}

bool GuestProcess::send(const void* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count =
        ::send(socket_.get(), static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return bury(errno == EAGAIN);
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

// A run that is suspended and then continued sees EINTR, and no hang.
bool GuestProcess::receive(void* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = recv(socket_.get(), static_cast<char*>(data) + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return bury(count < 0 && errno == EAGAIN);
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

bool GuestProcess::bury(bool hung) {
  const int status = process_.stop();
  std::string said(1024, '\0');
  said.resize(std::max<ssize_t>(read(errors_.get(), said.data(), said.size()), 0));
  // GLib puts a line of stars before a failed assertion.
  const std::vector<std::string_view> lines = split(said, "*\n");
  // QEMU ends with the guest's own signal where it cannot deliver that.
  const bool may_be_guests = !hung && WIFSIGNALED(status) && WTERMSIG(status) != SIGABRT;
  const char* signal = sigabbrev_np(WTERMSIG(status));  // Null for a real-time one.
  const std::string ending = WIFSIGNALED(status)
                                 ? fmt::format("it dies of SIG{}", signal != nullptr ? signal : "?")
                                 : fmt::format("it exits with {}", WEXITSTATUS(status));
  death_ = {hung, may_be_guests, hung ? "it hangs" : lines.empty() ? ending : printable(lines[0])};
  return false;
}

}  // namespace encfuzz
