/* 64-bit PowerPC, in either byte order. */

enum {
  CALL_READ = 3,
  CALL_WRITE = 4,
  CALL_MAP = 90,
  CALL_TIMER = 104,
  CALL_PROTECT = 125,
  CALL_SIGACTION = 173,
  CALL_STACK = 185,
  CALL_EXIT = 234,
};

__asm__(
    ".globl _start\n"
    "_start: lis 2, .TOC.@ha; addi 2, 2, .TOC.@l; stdu 1, -128(1); b start\n"
    "system_call: mr 0, 9; sc; bnslr; neg 3, 3; blr\n"
    "on_signal_entry: lis 2, .TOC.@ha; addi 2, 2, .TOC.@l; mr 6, 1; b on_signal\n"
    "resume: mr 1, 3; li 0, 172; sc\n");

enum { GENERAL = 232, PC = GENERAL + 32 * 8, FLOATS = GENERAL + 48 * 8 };

static void prepare(void) {}

/* A state has a vector as one number, in the guest's byte order. */
static void move_halves(Byte* high, Byte* low) {
  const int is_big = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
  move(is_big ? high : low, 8);
  move(is_big ? low : high, 8);
}

static void exchange(Byte* frame) {
  static uint32_t elsewhere;
  Byte* vectors = AT(Byte*, frame, FLOATS + 33 * 8);
  move(frame + GENERAL, 32 * 8);
  move(frame + GENERAL + 35 * 8, 4 * 8);
  move(frame + FLOATS + 32 * 8, 8);
  for (int i = 0; i < 32; ++i) move_halves(frame + FLOATS + i * 8, vectors + 34 * 16 + i * 8);
  move(vectors, 32 * 16);
  if (!loading) return;
  /* A return from a signal sets FPSCR, but not the rounding that QEMU goes by. VSCR and a
   * reservation would pass from run to run. */
  __asm__ volatile("lfd 0, 0(%0); mtfsf 255, 0; vxor 0, 0, 0; mtvscr 0; stwcx. 0, 0, %1"
                   :
                   : "b"(frame + FLOATS + 32 * 8), "r"(&elsewhere)
                   : "cr0", "memory");
}

static Word place_of(Byte* frame, const Signal*) { return AT(Word, frame, PC); }
static void aim(Byte* frame, Word address) { AT(Word, frame, PC) = address; }
