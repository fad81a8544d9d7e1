/* The program that runs under the emulator: it runs one instruction in each state that it is sent.
 *
 * A signal's frame holds the registers. The first frame is kept, and each run returns from it with
 * another state written in. Whatever the instruction then does ends in a signal on another stack,
 * whose frame has the outcome. No handler ever returns.
 *
 * STUB is the header of one architecture. It gives:
 *   _start, system_call, on_signal_entry and resume, in assembly;
 *   the numbers of the system calls, and of whatever else differs from the defaults below;
 *   prepare, which runs once before the first signal;
 *   exchange, which passes each part of a frame to `move` in the order of machine.toml;
 *   place_of, the address at which a frame stopped; and aim, which sets that address.
 */
#include "oracle/qemu/guest/protocol.h"

typedef unsigned long Word;
typedef unsigned char Byte;
typedef uint64_t __attribute__((may_alias)) Chunk;

typedef struct Signal {
  int number;
  int second; /* The code is one of these two. */
  int third;
  Word address;
} Signal;

#define HIDDEN __attribute__((visibility("hidden")))
#define AT(type, base, offset) (*(type*)((Byte*)(base) + (offset)))

HIDDEN long system_call(long a, long b, long c, long d, long e, long f, long number);
HIDDEN void on_signal_entry(void);
HIDDEN __attribute__((noreturn)) void resume(Word stack);

static Byte* cursor; /* In a state. */
static int loading;  /* From that state into the frame, or else the other way. */

static void copy(void* to, const void* from, Word size) {
  Word i = 0;
  if ((((Word)to | (Word)from) & 7) == 0) {
    /* Under an emulator, a branch costs as much as several moves. */
#pragma clang loop unroll_count(16)
    for (; i + 8 <= size; i += 8) AT(Chunk, to, i) = AT(const Chunk, from, i);
  }
  for (; i < size; ++i) AT(Byte, to, i) = AT(const Byte, from, i);
}

/* Gives the place of the state's next bytes, and passes over them. */
static Byte* take(Word size) { return (cursor += size) - size; }

/* A part that the frame lacks is null. */
static void move(void* part, Word size) {
  Byte* state = take(size);
  if (part) copy(loading ? part : state, loading ? state : part, size);
  for (Word i = 0; !part && !loading && i < size; ++i) state[i] = 0;
}

#include STUB

#ifndef PAGE
#define PAGE GUEST_PAGE
#endif
#ifndef ACTION
#define ACTION(handler, own_stack) \
  {handler, 0x4000004 | ((own_stack) ? 0x8000000 : 0), ~0UL, ~0UL, ~0UL}
#endif
#ifndef SET_ACTION
#define SET_ACTION(signal, action) system_call(signal, action, 0, 8, 0, 0, CALL_SIGACTION)
#endif
#ifndef STACK
#define STACK(base, size) {base, 0, size}
#endif
#ifndef MAP
#define MAP(address, size) system_call(address, size, 0, 0x32, -1, 0, CALL_MAP)
#endif
#ifndef MICROSECONDS
#define MICROSECONDS(count) (count)
#endif
#ifndef SIGNAL_BUS
#define SIGNAL_BUS 7
#endif
#ifndef SIGNAL_TICK
#define SIGNAL_TICK 26
#endif
#ifndef IS_PRIVILEGED /* ILL_PRVOPC and ILL_PRVREG. */
#define IS_PRIVILEGED(signal) \
  ((signal)->number == SIGNAL_ILLEGAL && ((signal)->third == 5 || (signal)->third == 6))
#endif

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define WIRE(number) __builtin_bswap32(number)
#else
#define WIRE(number) (number)
#endif

enum { SIGNAL_ILLEGAL = 4, SIGNAL_TRAP = 5, SIGNAL_ARITHMETIC = 8, SIGNAL_FAULT = 11 };
enum { SIGNAL_BOUNDS = 31 }; /* SIGSYS, as LoongArch reports a failed bounds check. */
enum { NO_ACCESS = 0, READ_AND_WRITE = 3, READ_AND_RUN = 5 };
enum { MAX_PAGES = 12, MAX_TICKS = 3, TICK = 5000 };

static Chunk signal_stack[16384];
static Chunk fills[GUEST_FILLS + 1][GUEST_PAGE / 8]; /* The first is of traps. */
static Chunk runs[GUEST_MAX_RUNS * (sizeof(guest_run) + GUEST_MAX_STATE) / 8];

static void* first_frame;
static Word first_stack;
static Word stride;
static Word run_count;
static Word run_index;
static int ticks;
static int has_made_room;

static Word pages[MAX_PAGES]; /* Those that are open, in order. */
static Word page_count;
static const Chunk* fill; /* That they have. */

static void transfer(long call, void* data, Word size) {
  for (long done = 0; size > 0; size -= done, data = (Byte*)data + done)
    if ((done = system_call(call == CALL_READ ? 0 : 1, (long)data, size, 0, 0, 0, call)) <= 0)
      system_call(0, 0, 0, 0, 0, 0, CALL_EXIT);
}

static void protect(Word page, int access) {
  system_call(page, PAGE, access, 0, 0, 0, CALL_PROTECT);
}

static void fill_page(Word page, const Chunk* with) {
  for (Word at = 0; at < PAGE; at += GUEST_PAGE) copy((void*)(page + at), with, GUEST_PAGE);
}

static void close_pages(void) {
  while (page_count > 0) protect(pages[--page_count], NO_ACCESS);
}

/* False if the address is none for a case, or this one run touches too many pages. */
static int open_page(Word address) {
  const Word page = address & -(Word)PAGE;
  if (page < GUEST_MEMORY || page >= GUEST_MEMORY_END || page == (GUEST_CODE & -PAGE)) return 0;
  for (Word i = 0; i < page_count; ++i)
    if (pages[i] == page) return 0;
  if (page_count == MAX_PAGES) {
    if (has_made_room++) return 0;
    close_pages();
  }
  Word place = page_count++;
  for (; place > 0 && pages[place - 1] > page; --place) pages[place] = pages[place - 1];
  pages[place] = page;
  protect(page, READ_AND_WRITE);
  fill_page(page, fill);
  return 1;
}

/* Of 16 chunks. */
static int are_alike(const Chunk* a, const Chunk* b) {
  Chunk odd = 0;
#pragma clang loop unroll(full)
  for (int i = 0; i < 16; ++i) odd |= a[i] ^ b[i];
  return odd == 0;
}

/* Notes what a run has stored, and takes it back. */
static void undo_stores(guest_run* run) {
  const Chunk* const sound = fill;
  uint32_t changes = 0;
  for (Word i = 0; i < page_count * (PAGE / GUEST_PAGE); ++i) {
    Chunk* words = (Chunk*)(pages[i / (PAGE / GUEST_PAGE)] + i % (PAGE / GUEST_PAGE) * GUEST_PAGE);
    for (Word at = 0; at < GUEST_PAGE / 8; ++at) {
      if (at % 16 == 0 && are_alike(words + at, sound + at)) {
        at += 15;
        continue;
      }
      if (words[at] == sound[at]) continue;
      if (changes < GUEST_MAX_CHANGES) {
        run->addresses[changes] = WIRE((uint32_t)(Word)&words[at]);
        copy(run->words[changes], &words[at], 8);
      }
      ++changes;
      words[at] = sound[at];
    }
  }
  run->changes = WIRE(changes);
  run->pages = WIRE(page_count);
}

static void write_code(const void* code, Word size, Word address) {
  protect(GUEST_CODE & -PAGE, READ_AND_WRITE);
  if (address == 0) fill_page(GUEST_CODE & -PAGE, code);
  if (address != 0) copy((void*)address, code, size);
  protect(GUEST_CODE & -PAGE, READ_AND_RUN);
}

static guest_run* current_run(void) { return (guest_run*)((Byte*)runs + run_index * stride); }

static void exchange_state(void* frame, void* state, int into_frame) {
  cursor = state;
  loading = into_frame;
  exchange(frame);
}

static __attribute__((noreturn)) void start_run(void) {
  if (run_index == run_count) {
    guest_request request;
    transfer(CALL_WRITE, runs, run_count * stride);
    transfer(CALL_READ, &request, sizeof request);
    run_index = 0;
    run_count = WIRE(request.runs);
    transfer(CALL_READ, runs, run_count * stride);
    if (request.is_new) {
      close_pages();
      write_code(request.code, sizeof request.code, GUEST_CODE);
    }
  }
  const Chunk* wanted = fills[1 + WIRE(current_run()->fill)];
  for (Word i = 0; i < page_count && wanted != fill; ++i) fill_page(pages[i], wanted);
  fill = wanted;
  exchange_state(first_frame, current_run() + 1, 1);
  aim(first_frame, GUEST_CODE);
  resume(first_stack);
}

static void catch_signals(int own_stack) {
  static const int numbers[] = {SIGNAL_ILLEGAL, SIGNAL_TRAP, SIGNAL_ARITHMETIC, SIGNAL_FAULT,
                                SIGNAL_BUS,     SIGNAL_TICK, SIGNAL_BOUNDS};
  const Word action[] = ACTION((Word)on_signal_entry, own_stack);
  for (Word i = 0; i < sizeof numbers / sizeof *numbers; ++i) SET_ACTION(numbers[i], (long)action);
}

static __attribute__((noreturn)) void greet(void* frame, Word stack) {
  static const Word timer[] = {0, MICROSECONDS(TICK), 0, MICROSECONDS(TICK)};
  first_frame = frame;
  first_stack = stack;
  catch_signals(1);
  exchange_state(frame, runs, 0);
  const Word size = cursor - (Byte*)runs;
  uint32_t wire_size = WIRE(size);
  stride = sizeof(guest_run) + ((size + 7) & -8UL);
  transfer(CALL_WRITE, &wire_size, sizeof wire_size);
  transfer(CALL_WRITE, runs, size);
  transfer(CALL_READ, fills, sizeof fills);
  write_code(fills[0], 0, 0);
  /* It counts the emulator's own time, so a busy machine makes no run endless. */
  system_call(1, (long)timer, 0, 0, 0, 0, CALL_TIMER);
  start_run();
}

static uint32_t end_of(const Signal* signal) {
  if (IS_PRIVILEGED(signal)) return GUEST_PRIVILEGED;
  switch (signal->number) {
    case SIGNAL_ILLEGAL:
      return GUEST_ILLEGAL;
    case SIGNAL_TRAP:
      return GUEST_TRAP;
    case SIGNAL_ARITHMETIC:
      return GUEST_ARITHMETIC;
    case SIGNAL_TICK:
      return GUEST_ENDLESS;
    default:
      return GUEST_FAULT;
  }
}

/* `stack` is where a return from this signal would find its frame. */
HIDDEN void on_signal(int number, const Signal* signal, void* frame, Word stack) {
  if (!first_frame) greet(frame, stack);
  guest_run* run = current_run();
  const uint64_t stop = place_of(frame, signal);
  undo_stores(run);
  if (number == SIGNAL_TICK
          ? ++ticks < MAX_TICKS
          : number == SIGNAL_FAULT && stop == GUEST_CODE && open_page(signal->address))
    start_run();
  run->end = WIRE(end_of(signal));
  run->stop[0] = WIRE((uint32_t)stop);
  run->stop[1] = WIRE((uint32_t)(stop >> 32));
  exchange_state(frame, run + 1, 0);
  ticks = has_made_room = 0;
  ++run_index;
  start_run();
}

HIDDEN void start(void) {
  const Word stack[] = STACK((Word)signal_stack, sizeof signal_stack);
  MAP(GUEST_MEMORY, GUEST_MEMORY_END - GUEST_MEMORY);
  system_call((long)stack, 0, 0, 0, 0, 0, CALL_STACK);
  catch_signals(0);
  prepare();
  *(volatile int*)GUEST_MEMORY = 0;
}
