/* RISC-V of either width. A frame lacks the vector state, which passes through the handler. */
#include "oracle/qemu/guest/generic_calls.h"

__asm__(
    ".globl _start\n"
    "_start: j start\n"
    "system_call: mv a7, a6; ecall; ret\n"
    "on_signal_entry: mv a3, sp; j on_signal\n"
    "resume: mv sp, a0; li a7, 139; ecall\n");

#define WITH_VECTORS(code) ".option push\n.option arch, +v\n" code "\n.option pop"
#define EACH_GROUP(move)                                                    \
  "vsetvli t0, x0, e64, m8, ta, ma;" move " v0, (%0); add %0, %0, %1;" move \
  " v8, (%0); add %0, %0, %1;" move " v16, (%0); add %0, %0, %1;" move " v24, (%0)"

enum { VECTOR = 32, PC = sizeof(Word) == 8 ? 176 : 160 };

static void prepare(void) {}

static void exchange(Byte* frame) {
  static uint32_t elsewhere;
  Byte* floats = frame + PC + 32 * sizeof(Word);
  move(floats, 32 * 8);
  Byte* vectors = take(32 * VECTOR);
  move(frame + PC + sizeof(Word), 31 * sizeof(Word));
  move(floats + 32 * 8, 4);
  uint32_t* control = (uint32_t*)take(3 * 4);
  if (loading) {
    __asm__ volatile(WITH_VECTORS(EACH_GROUP("vle64.v"))
                     : "+r"(vectors)
                     : "r"(8 * VECTOR)
                     : "t0", "memory");
    __asm__ volatile(WITH_VECTORS("vsetvl x0, %0, %1; csrw vcsr, %2")
                     :
                     : "r"(control[0]), "r"(control[1]), "r"(control[2]));
    /* It ends any reservation of an earlier run. */
    __asm__ volatile("sc.w x0, x0, (%0)" : : "r"(&elsewhere) : "memory");
    return;
  }
  __asm__ volatile(WITH_VECTORS("csrr %0, vl; csrr %1, vtype; csrr %2, vcsr")
                   : "=r"(control[0]), "=r"(control[1]), "=r"(control[2]));
  __asm__ volatile(WITH_VECTORS(EACH_GROUP("vse64.v"))
                   : "+r"(vectors)
                   : "r"(8 * VECTOR)
                   : "t0", "memory");
}

static Word place_of(Byte* frame, const Signal*) { return AT(Word, frame, PC); }
static void aim(Byte* frame, Word address) { AT(Word, frame, PC) = address; }
