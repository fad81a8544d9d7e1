// Finds an instruction's effects. A register is written if it changes, and read if changing it
// alone changes the outcome. Memory and the next address likewise.
#pragma once

#include "oracle/qemu/execution.h"
#include "oracle/qemu/guest_process.h"

namespace encfuzz {

enum class Depth : uint8_t {
  validity,  // Only whether it runs, and its length.
  effects,
};

// The result means nothing if the guest has died.
Execution search_effects(const Machine& machine, GuestProcess& guest, const Encoding& bytes,
                         Depth depth);

}  // namespace encfuzz
