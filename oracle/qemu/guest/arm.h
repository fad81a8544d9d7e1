/* Arm and Thumb, between which a bit of the state chooses. */

enum {
  CALL_EXIT = 248,
  CALL_READ = 3,
  CALL_WRITE = 4,
  CALL_TIMER = 104,
  CALL_PROTECT = 125,
  CALL_SIGACTION = 174,
  CALL_STACK = 186,
  CALL_MAP = 192,
};

__asm__(
    ".globl _start\n"
    "_start: b start\n"
    "system_call: mov ip, sp; push {r4, r5, r7, lr}; ldm ip, {r4, r5, r7}; svc 0\n"
    "  pop {r4, r5, r7, pc}\n"
    "on_signal_entry: mov r3, sp; b on_signal\n"
    "resume: mov sp, r0; mov r7, #173; svc 0\n");

enum { PC = 92 };

static void prepare(void) {}

static void exchange(Byte* frame) {
  move(frame + 32, 15 * 4);
  move(frame + 96, 4);
  move(frame + 240, 32 * 8 + 4);
  if (loading) __asm__ volatile("clrex; mcr p15, 0, %0, c13, c0, 2" : : "r"(0));
}

static Word place_of(Byte* frame, const Signal*) { return AT(Word, frame, PC); }
static void aim(Byte* frame, Word address) { AT(Word, frame, PC) = address; }
