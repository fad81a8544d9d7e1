// The emulator with its guest program, in the sandbox.
#pragma once

#include <chrono>
#include <optional>

#include "oracle/command.h"
#include "oracle/process.h"
#include "oracle/qemu/guest/protocol.h"
#include "oracle/qemu/situations.h"

namespace encfuzz {

// One run of an instruction.
struct Run {
  uint64_t stop() const { return head.stop[0] | (uint64_t{head.stop[1]} << 32); }

  uint32_t situation = 0;
  bool other_memory = false;
  State before = {};
  State after = {};
  guest_run head = {};
};

using Code = std::array<uint8_t, GUEST_CODE_SIZE>;

// The bytes, and what follows them.
Code code_of(const Machine& machine, const Encoding& bytes);

class GuestProcess {
 public:
  struct Death {
    bool hung = false;
    bool may_be_guests = false;
    std::string message;
  };

  // `command` begins with the sandbox. It fails unless every register comes back as it was set.
  static Result<GuestProcess> start(const Command& command, const Machine& machine,
                                    std::chrono::milliseconds hang_after);

  const std::vector<Situation>& situations() const { return situations_; }

  void begin_case(const Code& code) {
    request_.is_new = 1;
    std::ranges::copy(code, request_.code);
  }
  // Fills in the outcomes. False once the emulator has died.
  bool run(std::span<Run> runs);
  const std::optional<Death>& death() const { return death_; }

 private:
  GuestProcess() = default;

  Result<> greet(const Machine& machine);
  Result<> test(const Machine& machine);
  bool send(const void* data, size_t size);
  bool receive(void* data, size_t size);
  bool bury(bool hung);

  OwnedFd socket_;
  OwnedFd errors_;
  Process process_;
  std::vector<Situation> situations_;
  guest_request request_{};
  std::vector<uint8_t> buffer_;
  std::optional<Death> death_;
};

}  // namespace encfuzz
