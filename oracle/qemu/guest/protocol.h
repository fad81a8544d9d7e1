/* What encfuzz and the guest program say to each other. Numbers have their lowest byte first. A
 * state, and memory, are in the guest's own order.
 *
 *   guest:    the size of a state, in four bytes; then the state that it began with
 *   encfuzz:  a page of traps; then GUEST_FILLS pages, each a way to fill memory
 *   encfuzz:  a request; then its runs, each followed by a state       } again and again
 *   guest:    the same runs, with their outcomes and final states      }
 */
#pragma once

/* NOLINTBEGIN: this header is C. */
#include <stdint.h>

enum {
  GUEST_PAGE = 4096,
  GUEST_FILLS = 48,
  GUEST_MAX_RUNS = 48,
  GUEST_MAX_STATE = 2560,
  GUEST_MAX_CHANGES = 40,
  GUEST_CODE_SIZE = 32,
  /* A case may touch any address between these two. The guest's own memory is far from them. */
  GUEST_MEMORY = 0x10000,
  GUEST_MEMORY_END = 0x4000000,
  GUEST_CODE = 0x3000800,
};

/* The signal that ended a run, which architectures number differently. */
enum guest_end {
  GUEST_ILLEGAL,
  GUEST_PRIVILEGED,
  GUEST_FAULT,
  GUEST_TRAP,
  GUEST_ARITHMETIC,
  GUEST_ENDLESS,
};

typedef struct guest_request {
  uint32_t runs;
  uint32_t is_new; /* This is the first request of a case. */
  uint8_t code[GUEST_CODE_SIZE];
} guest_request;

typedef struct guest_run {
  uint32_t fill;
  uint32_t end;
  uint32_t stop[2]; /* The address at which it ended. */
  uint32_t pages;   /* That the case has touched so far. */
  uint32_t changes; /* Words of eight bytes. The first ones follow, by address. */
  uint32_t addresses[GUEST_MAX_CHANGES];
  uint8_t words[GUEST_MAX_CHANGES][8];
} guest_run;
/* NOLINTEND */
