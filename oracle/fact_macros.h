// How the readers of a library's detail state a fact in a plugin. The readers are C, since the
// stand-alone programs use them too, with the macros of programs/print_facts.h.
#pragma once

#include <bit>

#include "oracle/plugin_support.h"

// `out` has a FactWriter `writer`.
#define NEXT_OPERAND() out->writer.next_operand()
#define BOTH(key, word, value) out->writer.add(ENCFUZZ_FACT_##key, word, value)
#define NAMED(key, word, id) BOTH(key, word, id)
#define MARK(key) BOTH(key, nullptr, 0)
#define NAME(key, word) BOTH(key, word, 0)
#define NUMBER(key, value) BOTH(key, nullptr, value)
#define REAL(value) NUMBER(REAL, std::bit_cast<int64_t>(value))
#define PROPERTY(word, value) \
  if ((value) != 0) BOTH(PROPERTY, word, value)
