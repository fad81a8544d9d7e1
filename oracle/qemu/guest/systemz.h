/* z/Architecture. QEMU leaves the floating-point control register out of a frame. */

enum {
  CALL_READ = 3,
  CALL_WRITE = 4,
  CALL_MAP = 90,
  CALL_TIMER = 104,
  CALL_PROTECT = 125,
  CALL_SIGACTION = 174,
  CALL_STACK = 186,
  CALL_EXIT = 248,
};

/* No call here needs a sixth argument, so the register for it is left alone. */
__asm__(
    ".globl _start\n"
    "_start: aghi %r15, -160; jg start\n"
    "system_call: lg %r1, 168(%r15); svc 0; br %r14\n"
    "on_signal_entry: lgr %r5, %r15; jg on_signal\n"
    "resume: lgr %r15, %r2; svc 173\n");

#define MAP(address, size) \
  system_call((long)(const long[]){address, size, 0, 0x32, -1, 0}, 0, 0, 0, 0, 0, CALL_MAP)

enum { STATUS = 40, PC = 48, GENERAL = 56, FLOATS = GENERAL + 16 * 8 + 16 * 4, VECTORS = 512 };

static void prepare(void) {}

static void exchange(Byte* frame) {
  move(frame + STATUS, 8);
  move(frame + GENERAL, 16 * 8 + 16 * 4);
  for (int i = 0; i < 16; ++i) {
    move(frame + FLOATS + 8 + i * 8, 8);
    move(frame + VECTORS + i * 8, 8);
  }
  move(frame + VECTORS + 16 * 8, 16 * 16);
  Byte* control = take(4);
  if (!loading) __asm__ volatile("stfpc 0(%0)" : : "a"(control) : "memory");
  if (loading) __asm__ volatile("lfpc 0(%0)" : : "a"(control) : "memory");
  if (loading) copy(frame + FLOATS, control, 4);
}

/* After an illegal instruction or an arithmetic exception, the frame has the next address. */
static Word place_of(Byte* frame, const Signal* signal) {
  return signal->number == 4 || signal->number == 8 ? signal->address : AT(Word, frame, PC);
}
static void aim(Byte* frame, Word address) { AT(Word, frame, PC) = address; }
