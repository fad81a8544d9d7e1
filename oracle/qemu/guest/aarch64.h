/* AArch64, in streaming mode with ZA, where QEMU's processor also runs every other instruction. */
#include "oracle/qemu/guest/generic_calls.h"

__asm__(
    ".globl _start\n"
    "_start: b start\n"
    "system_call: mov x8, x6; svc 0; ret\n"
    "on_signal_entry: mov x3, sp; b on_signal\n"
    "resume: mov sp, x0; mov x8, 139; svc 0\n");

enum { VECTOR = 32, PC = 440 };

static void prepare(void) { __asm__ volatile(".arch_extension sme\n smstart"); }

/* Its content, if the frame has a record of this sort and at least this size. */
static Byte* record_in(Byte* frame, uint32_t magic, uint32_t header, uint32_t size) {
  for (Byte* at = frame + 464; AT(uint32_t, at, 4) != 0; at += AT(uint32_t, at, 4))
    if (AT(uint32_t, at, 0) == magic && AT(uint32_t, at, 4) >= header + size) return at + header;
  return 0;
}

static void exchange(Byte* frame) {
  const uint32_t scalable = 32 * VECTOR + 17 * VECTOR / 8;
  move(frame + 184, 32 * 8);
  move(frame + 448, 8);
  move(record_in(frame, 0x46508001, 8, 8), 8);
  move(record_in(frame, 0x54366345, 16, VECTOR * VECTOR), VECTOR * VECTOR);
  move(record_in(frame, 0x53564501, 16, scalable), scalable);
  if (loading) __asm__ volatile("msr tpidr_el0, xzr");
}

static Word place_of(Byte* frame, const Signal*) { return AT(Word, frame, PC); }
static void aim(Byte* frame, Word address) { AT(Word, frame, PC) = address; }
