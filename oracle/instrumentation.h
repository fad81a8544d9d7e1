// What a plugin needs of its worker, if its library was built with a sanitizer or for libFuzzer.
#pragma once

#include <filesystem>

#include "oracle/command.h"

namespace encfuzz {

struct Instrumentation {
  static Result<Instrumentation> of(const std::filesystem::path& plugin);

  // It leaves symbols for the program to define, which only a worker does.
  bool needs_worker = false;
  Command environment;  // `NAME=VALUE`.
};

}  // namespace encfuzz
