/* x86-64. The state has the x87 registers by their fixed numbers, so that a push changes only one.
 */

enum {
  CALL_READ = 0,
  CALL_WRITE = 1,
  CALL_MAP = 9,
  CALL_PROTECT = 10,
  CALL_SIGACTION = 13,
  CALL_TIMER = 38,
  CALL_STACK = 131,
  CALL_EXIT = 231,
};

__asm__(
    ".globl _start\n"
    "_start: call start\n"
    "system_call: mov %rcx, %r10; mov 8(%rsp), %rax; syscall; ret\n"
    "on_signal_entry: cld; lea 8(%rsp), %rcx; jmp on_signal\n"
    "resume: mov %rdi, %rsp; mov $15, %eax; syscall\n");

/* A general protection fault, which has no address. */
#define IS_PRIVILEGED(signal) ((signal)->number == SIGNAL_FAULT && (signal)->third == 0x80)

enum { PC = 168 };

static void prepare(void) {}

static void exchange(Byte* frame) {
  Byte* saved = AT(Byte*, frame, 224);
  move(frame + 40, 16 * 8);
  move(frame + 176, 8);
  move(saved, 4);
  move(saved + 24, 4);
  const unsigned top = saved[3] >> 3;
  for (unsigned i = 0; i < 8; ++i) move(saved + 32 + ((i - top) & 7) * 16, 16);
  for (int i = 0; i < 16; ++i) {
    move(saved + 160 + i * 16, 16);
    move(saved + 576 + i * 16, 16);
  }
  if (!loading) return;
  saved[4] = 0xff; /* No x87 register is empty. */
  __asm__ volatile("mov %k0, %%fs; mov %k0, %%gs; wrfsbase %0; wrgsbase %0" : : "r"(0UL));
}

static Word place_of(Byte* frame, const Signal*) { return AT(Word, frame, PC); }
static void aim(Byte* frame, Word address) { AT(Word, frame, PC) = address; }
