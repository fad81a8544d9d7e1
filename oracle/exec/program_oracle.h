// `exec:COMMAND`: an oracle that is a program, and is asked in JSON lines.
#pragma once

#include "oracle/oracle.h"

namespace encfuzz {

// It needs its description through `expect`, from `names_for_program`.
Result<std::unique_ptr<Oracle>> open_program(const PluginConfig& config,
                                             std::chrono::milliseconds hang_after);

}  // namespace encfuzz
