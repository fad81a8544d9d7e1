/* MIPS32 and MIPS64, big-endian. A frame has eight bytes for each register. */

#ifdef __mips64
enum {
  CALL_READ = 5000,
  CALL_WRITE = 5001,
  CALL_MAP = 5009,
  CALL_PROTECT = 5010,
  CALL_SIGACTION = 5013,
  CALL_TIMER = 5036,
  CALL_STACK = 5129,
  CALL_EXIT = 5205,
};

__asm__(
    ".set push\n.set reorder\n.globl _start\n"
    "_start: j start\n"
    "system_call: move $2, $10; syscall; beqz $7, 1f; dnegu $2, $2\n1: jr $31\n"
    "on_signal_entry: move $7, $sp; j on_signal\n"
    "resume: move $sp, $4; li $2, 5211; syscall\n.set pop\n");

enum { GENERAL = 40, FLOATS = GENERAL + 256, HIGH = FLOATS + 256, PC = HIGH + 64, DSP = PC + 16 };
#else
enum {
  CALL_READ = 4003,
  CALL_WRITE = 4004,
  CALL_MAP = 4090,
  CALL_TIMER = 4104,
  CALL_PROTECT = 4125,
  CALL_SIGACTION = 4194,
  CALL_STACK = 4206,
  CALL_EXIT = 4246,
};

__asm__(
    ".set push\n.set reorder\n.globl _start\n"
    "_start: addiu $sp, -32; j start\n"
    "system_call: lw $2, 24($sp); syscall; beqz $7, 1f; negu $2\n1: jr $31\n"
    "on_signal_entry: move $7, $sp; j on_signal\n"
    "resume: move $sp, $4; li $2, 4193; syscall\n.set pop\n");

enum { PC = 32, GENERAL = 40, FLOATS = 296, HIGH = 576 };
#endif

/* The flags are an int, which has the high half of a word of eight bytes. */
#define ACTION(handler, own_stack)                                   \
  {(8UL | ((own_stack) ? 0x8000000 : 0)) << (sizeof(Word) * 8 - 32), \
   handler,                                                          \
   ~0UL,                                                             \
   ~0UL,                                                             \
   ~0UL,                                                             \
   ~0UL}
#define SET_ACTION(signal, action) system_call(signal, action, 0, 16, 0, 0, CALL_SIGACTION)
#define STACK(base, size) {base, size, 0}
#define MAP(address, size) system_call(address, size, 0, 0x812, -1, 0, CALL_MAP)
#define SIGNAL_BUS 10
#define SIGNAL_TICK 28

enum { LOW_WORD = 8 - sizeof(Word) };

static void prepare(void) {}

static void exchange(Byte* frame) {
  static uint32_t elsewhere;
  for (int i = 1; i < 32; ++i) move(frame + GENERAL + i * 8 + LOW_WORD, sizeof(Word));
#ifdef __mips64
  move(frame + HIGH, 8 * 8);
  move(frame + DSP, 4);
#elif __mips_isa_rev < 6
  move(frame + HIGH + 4, 4);
  move(frame + HIGH + 12, 4);
#endif
  uint32_t* control = (uint32_t*)take(4);
#if __mips_fpr == 64
  move(frame + FLOATS, 32 * 8);
#else
  /* The odd register of a pair has the high half. */
  for (int i = 0; i < 32; ++i) move(frame + FLOATS + (i ^ 1) * 8 + 4, 4);
#endif
  /* A link to another address makes the next `sc` fail, whatever ran before. */
  if (loading) __asm__ volatile("ctc1 %0, $31; ll $0, 0(%1)" : : "r"(*control), "r"(&elsewhere));
  if (!loading) __asm__ volatile("cfc1 %0, $31; ctc1 $0, $31" : "=r"(*control));
}

static Word place_of(Byte* frame, const Signal*) { return AT(Word, frame, PC + LOW_WORD); }
static void aim(Byte* frame, Word address) { AT(uint64_t, frame, PC) = address; }
