/* SPARC V9. A frame lacks the window's local and input registers, which the entries carry. */

enum {
  CALL_READ = 3,
  CALL_WRITE = 4,
  CALL_MAP = 71,
  CALL_PROTECT = 74,
  CALL_TIMER = 83,
  CALL_SIGACTION = 102,
  CALL_EXIT = 188,
  CALL_STACK = 28,
};

HIDDEN Word window[16];

#define EACH_OF_WINDOW(move)                           \
  "sethi %hi(window), %g1; or %g1, %lo(window), %g1\n" \
  ".irp r, l0,l1,l2,l3,l4,l5,l6,l7,i0,i1,i2,i3,i4,i5,i6,i7\n" move "; add %g1, 8, %g1\n.endr\n"

__asm__(
    ".globl _start\n"
    "_start: call start; sub %sp, 192, %sp\n"
    "system_call: ldx [%sp + 2223], %g1; ta 0x6d; bcs,a %xcc, 1f; neg %o0\n1: retl; nop\n"
    "on_signal_entry: wr %g0, 7, %fprs\n" EACH_OF_WINDOW("stx %\\r, [%g1]")
    "call on_signal; mov %sp, %o3\n"
    "resume: flushw; mov %o0, %sp\n" EACH_OF_WINDOW("ldx [%g1], %\\r") "mov 101, %g1; ta 0x6d\n");

#define PAGE 8192
#define ACTION(handler, own_stack) {handler, 0x200 | (own_stack), 0, ~0UL}
#define SET_ACTION(signal, action) system_call(signal, action, 0, 0, 8, 0, CALL_SIGACTION)
#define MICROSECONDS(count) ((Word)(count) << 32)
#define SIGNAL_BUS 10

enum { GENERAL = 128, STATUS = GENERAL + 16 * 8, PC = STATUS + 8 };

static void prepare(void) {}

static void exchange(Byte* frame) {
  Byte* floats = AT(Byte*, frame, PC + 24);
  move(frame + GENERAL + 8, 15 * 8);
  move(window, sizeof window);
  move(frame + STATUS, 8);
  move(floats, 33 * 8);
  move(frame + PC + 16, 4);
  if (!loading) return;
  AT(Word, floats, 34 * 8) = 7; /* Both halves of the registers are to be restored. */
  /* A return from a signal sets %fsr, but not the rounding that QEMU goes by. */
  __asm__ volatile("ldx [%0], %%fsr" : : "r"(floats + 32 * 8) : "memory");
}

static Word place_of(Byte* frame, const Signal*) { return AT(Word, frame, PC); }
static void aim(Byte* frame, Word address) {
  AT(Word, frame, PC) = address;
  AT(Word, frame, PC + 8) = address + 4;
}
