// The memory that an isolated oracle shares with its workers.
#pragma once

#include <sys/socket.h>
#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstdint>

#include "oracle/oracle.h"

namespace encfuzz {

// The worker program inherits these.
inline constexpr int kChannelFd = 3;  // Holds a Channel, and after it a description's text.
inline constexpr int kBellFd = 4;     // A socket: each side rings after changing a counter.

struct Channel {
  enum class Request : uint8_t { open, run, describe, libraries, restart };

  // A request is open while these differ, so none is lost with a worker that dies.
  std::atomic<uint32_t> asked;
  std::atomic<uint32_t> answered;
  std::atomic<pid_t> worker;
  std::atomic<bool> hung;  // The worker was killed for taking too long.
  std::atomic<bool> closed;
  std::atomic<uint64_t> killed;  // How many workers were killed from outside.

  Request request;
  encfuzz_stage operation;
  uint32_t first;  // The items of a run.
  uint32_t end;
  uint64_t text_size;
  PluginInfo info;
  Error::Cause error_cause;
  std::array<char, 1024> error;  // Why the plugin could not be opened or described.
  std::array<Item, Oracle::kLanes * Oracle::kLaneSize> items;
  std::array<Detail, Oracle::kLanes * Oracle::kLaneSize> details;  // By item.
  size_t edges;  // Of an instrumented library, as far as they have a counter each.
  std::array<uint8_t, size_t{1} << 21> coverage;

  uint32_t first_pending() const {
    uint32_t index = first;
    while (index < end && items[index].status != ENCFUZZ_PENDING) ++index;
    return index;
  }
};

struct Ending {
  Manner manner;
  std::string words;
};

// `status` is as from waitpid.
Ending ending_of(int status, bool hung);
bool is_killed_from_outside(int status, bool hung);

// Lays a death to the item that was being answered, or else to the last one, and gives that item.
Item& blame_item(Channel& channel, const Ending& ending);

inline void ring(int bell) { send(bell, "", 1, MSG_NOSIGNAL); }

}  // namespace encfuzz
