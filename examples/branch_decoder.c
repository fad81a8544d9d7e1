/* An oracle plugin: a decoder of RISC-V's conditional branches. docs/plugins.md explains it.
 *
 *   cc -shared -fPIC branch_decoder.c -o branches.so
 *   encfuzz check riscv64 --only 'B*' --oracle llvm --oracle ./branches.so
 *
 * With -DPLANT_FAULT it takes one bit of the offset from the wrong place, for `check` to find. */
#include <encfuzz_oracle.h>
#include <stdio.h>

#ifdef PLANT_FAULT
enum { OFFSET_BIT_11 = 31 };
#else
enum { OFFSET_BIT_11 = 7 };
#endif

static int bits(uint32_t word, int lowest, int width) {
  return (int)((word >> lowest) & ((1U << width) - 1));
}

static const char* const registers[32] = {"zero", "ra", "sp",  "gp",  "tp", "t0", "t1", "t2",
                                          "s0",   "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
                                          "a6",   "a7", "s2",  "s3",  "s4", "s5", "s6", "s7",
                                          "s8",   "s9", "s10", "s11", "t3", "t4", "t5", "t6"};

static enum encfuzz_status decode_one(encfuzz_item* item) {
  static const char* const names[8] = {"beq", "bne", NULL, NULL, "blt", "bge", "bltu", "bgeu"};
  uint32_t word = 0;
  for (int i = 0; i < 4; ++i) word |= (uint32_t)item->bytes[i] << (8 * i);
  /* Of other instructions it has no opinion, which is not the same as refusing them. */
  if (bits(word, 0, 7) != 0x63) return ENCFUZZ_NOT_CHECKED;
  const char* name = names[bits(word, 12, 3)];
  if (name == NULL || item->size < 4) return ENCFUZZ_REFUSED;
  const int offset = (bits(word, 8, 4) * 2) + (bits(word, 25, 6) * 32) +
                     (bits(word, OFFSET_BIT_11, 1) * 2048) - (bits(word, 31, 1) * 4096);
  snprintf(item->text, sizeof item->text, "%s %s, %s, %d", name, registers[bits(word, 15, 5)],
           registers[bits(word, 20, 5)], offset);
  item->length = 4;
  return ENCFUZZ_VALID;
}

static void decode(void* state, encfuzz_item* items, size_t count) {
  (void)state;
  for (size_t i = 0; i < count; ++i) items[i].status = decode_one(&items[i]);
}

static void* open_oracle(const encfuzz_config* config, char message[ENCFUZZ_MAX_MESSAGE]) {
  static int state;
  if (strncmp(config->target, "riscv", 5) == 0) return &state;
  snprintf(message, ENCFUZZ_MAX_MESSAGE, "it only knows RISC-V");
  return NULL;
}

const encfuzz_oracle* encfuzz_oracle_v1(void) {
  static const encfuzz_oracle oracle = {
      .name = "branches", .version = "1.0", .open = open_oracle, .decode = decode};
  return &oracle;
}
