// LLVM's getInstruction with nothing around it, for benchmarks to compare with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "oracle/encfuzz_oracle.h"

namespace encfuzz {

// Decodes the first `size` bytes of every `stride`, and returns how many were valid.
using BareDecoder = std::function<size_t(std::span<const uint8_t>, size_t stride, size_t size)>;

// Empty if LLVM lacks the target. With `prints`, each instruction also goes through printInst.
BareDecoder open_bare_decoder(const encfuzz_config& config, bool prints = false);

// The text of the first instruction, or nothing, from a context made for these bytes alone, as
// LLVM's own fuzzer has it.
std::string disassemble_afresh(const char* triple, const char* features,
                               std::span<const uint8_t> bytes);

}  // namespace encfuzz
