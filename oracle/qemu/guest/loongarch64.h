/* LoongArch. Of a vector register, the state has only the part that is a floating-point register.
 */
#include "oracle/qemu/guest/generic_calls.h"

__asm__(
    ".globl _start\n"
    "_start: b start\n"
    "system_call: move $a7, $a6; syscall 0; ret\n"
    "on_signal_entry: move $a3, $sp; b on_signal\n"
    "resume: move $sp, $a0; li.w $a7, 139; syscall 0\n");

#define PAGE 16384

enum { PC = 176, RECORD = PC + 272 };

static void prepare(void) {}

static void exchange(Byte* frame) {
  static uint32_t elsewhere;
  const uint32_t magic = AT(uint32_t, frame, RECORD);
  const Word width = magic == 0x41535801 ? 32 : magic == 0x53580001 ? 16 : 8;
  Byte* floats = frame + RECORD + 16;
  move(frame + PC + 16, 31 * 8);
  for (Word i = 0; i < 32; ++i) move(floats + i * width, 8);
  move(floats + 32 * width, 8 + 4);
  /* A link to another address makes the next `sc` fail, whatever ran before. */
  if (loading) __asm__ volatile("ll.w $zero, %0, 0" : : "r"(&elsewhere));
}

static Word place_of(Byte* frame, const Signal*) { return AT(Word, frame, PC); }
static void aim(Byte* frame, Word address) { AT(Word, frame, PC) = address; }
