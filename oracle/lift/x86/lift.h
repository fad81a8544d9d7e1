// Lifts a table for the x86-64 scheme. docs/lifting.md gives the method.
#pragma once

#include "oracle/lift/lift.h"
#include "oracle/lift/observation.h"

namespace encfuzz::x86 {

Lifted lift(std::span<Prober> probers, const Table& description, const Profile& profile,
            const std::function<void(std::string_view)>& progress);

}  // namespace encfuzz::x86
