// Lifts a table for an x86 scheme. docs/lifting.md gives the method.
#pragma once

#include "oracle/lift/lift.h"

namespace encfuzz::x86 {

Lifted lift(std::span<Prober> probers, const Table& description, const Profile& profile,
            const std::vector<bool>& wanted, const Progress& progress);

}  // namespace encfuzz::x86
