/* The interface of an oracle plugin: a shared library that exports encfuzz_oracle_v1(). */
#ifndef ENCFUZZ_ORACLE_H
#define ENCFUZZ_ORACLE_H

/* NOLINTBEGIN: this header is C. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  ENCFUZZ_MAX_BYTES = 24,
  ENCFUZZ_MAX_OPERANDS = 40,
  ENCFUZZ_MAX_EFFECTS = 48,
  ENCFUZZ_MAX_TEXT = 384,
  ENCFUZZ_MAX_MESSAGE = 128
};

enum encfuzz_status {
  ENCFUZZ_PENDING, /* As the item arrives. */
  ENCFUZZ_VALID,
  ENCFUZZ_SOFT_FAIL,      /* Decoded, but the architecture calls it unpredictable. */
  ENCFUZZ_MARKED_INVALID, /* Decoded, but the text says that something in it is invalid. */
  ENCFUZZ_REFUSED,
  ENCFUZZ_NOT_CHECKED, /* No answer for this item: a fixup in place of bits, say. */
  ENCFUZZ_CRASHED      /* Set by encfuzz alone. */
};

enum encfuzz_stage {
  ENCFUZZ_DECODE,
  ENCFUZZ_ENCODE,
  ENCFUZZ_PRINT,
  ENCFUZZ_ASSEMBLE,
  ENCFUZZ_FEATURES,
  ENCFUZZ_EFFECTS
};

enum encfuzz_operand_kind {
  ENCFUZZ_REGISTER, /* A register's number: its place in the description, from 1. */
  ENCFUZZ_IMMEDIATE,
  ENCFUZZ_LITERAL /* A number that must stay in a literal word, though a field could hold it. */
};

/* What a decode is asked for besides status, length, opcode and operands. */
enum encfuzz_want {
  ENCFUZZ_WANT_TEXT = 1,
  ENCFUZZ_WANT_EFFECTS = 2,
  /* Of a decode or an assembly, and only if the plugin has ENCFUZZ_CAN_VARY_FEATURES: answer with
   * no optional feature but those that `message` then switches, in order: "+neon,-fp64". */
  ENCFUZZ_WANT_FEATURES = 4
};

enum encfuzz_ability {
  ENCFUZZ_CAN_DECODE = 1 << ENCFUZZ_DECODE,
  ENCFUZZ_CAN_ENCODE = 1 << ENCFUZZ_ENCODE,
  ENCFUZZ_CAN_PRINT = 1 << ENCFUZZ_PRINT,
  ENCFUZZ_CAN_ASSEMBLE = 1 << ENCFUZZ_ASSEMBLE,
  ENCFUZZ_CAN_FEATURES = 1 << ENCFUZZ_FEATURES,
  /* ENCFUZZ_WANT_FEATURES; `assemble` also gives the opcode; and `features` also takes text. */
  ENCFUZZ_CAN_VARY_FEATURES = 1 << 8
};

enum encfuzz_effect {
  ENCFUZZ_KNOWS_REGISTERS = 1, /* `reads` and `writes` are filled in. */
  ENCFUZZ_KNOWS_FLOW = 2,      /* The next three bits are. */
  ENCFUZZ_BRANCH = 4,
  ENCFUZZ_CALL = 8,
  ENCFUZZ_RETURN = 16,
  ENCFUZZ_KNOWS_MEMORY = 32, /* The next two bits are. */
  ENCFUZZ_LOADS = 64,
  ENCFUZZ_STORES = 128
};

typedef struct encfuzz_operand {
  int64_t value;
  uint8_t kind;
} encfuzz_operand;

/* One question and its answer. Outputs arrive zeroed or empty. */
typedef struct encfuzz_item {
  /* Set it last, and answer items in order: a crash is laid to the first one still pending. */
  volatile uint8_t status;
  /* Arrives as the operation asked for. Change it on entering another, to place a crash better. */
  volatile uint8_t stage;
  uint8_t want;
  uint8_t size; /* Of `bytes`. */
  /* If not 0, the bytes begin with this many of an instruction that opens a block, such as Thumb's
   * `it`. Decode it first, and answer for the one after it. No state may pass between items. */
  uint8_t lead;
  uint8_t length; /* Of the decoded instruction, without the lead. */
  uint8_t operand_count;
  uint8_t effects;
  uint8_t read_count;
  uint8_t write_count;
  uint16_t column; /* Where in `text` an assembler's message points, from 1; 0 if unknown. */
  uint32_t opcode; /* The row's place in the description, from 0. */
  uint64_t address;
  uint8_t bytes[ENCFUZZ_MAX_BYTES];
  char text[ENCFUZZ_MAX_TEXT];
  char message[ENCFUZZ_MAX_MESSAGE]; /* Why the item was refused. */
  encfuzz_operand operands[ENCFUZZ_MAX_OPERANDS];
  uint16_t reads[ENCFUZZ_MAX_EFFECTS];
  uint16_t writes[ENCFUZZ_MAX_EFFECTS];
} encfuzz_item;

typedef struct encfuzz_config {
  const char* target;
  /* The [oracle.*] tables of the target's profile as "llvm.triple=aarch64", ending in NULL. */
  const char* const* options;
} encfuzz_config;

typedef void (*encfuzz_operation)(void* state, encfuzz_item* items, size_t count);
typedef void (*encfuzz_write)(void* sink, const char* text, size_t size);

/* Leave NULL what the oracle cannot do. */
typedef struct encfuzz_oracle {
  const char* name;    /* Letters, digits, '-' and '_'. Rules and baselines go by it. */
  const char* version; /* The major version first. */
  /* Gives the state for the other functions, or NULL with the cause in `message`. */
  void* (*open)(const encfuzz_config* config, char message[ENCFUZZ_MAX_MESSAGE]);
  void (*close)(void* state);

  /* bytes, size, lead, address, want -> length, opcode, operands, text, effects. */
  encfuzz_operation decode;
  /* opcode, operands -> bytes, size. If they came from a decode, `bytes` arrive as its input. */
  encfuzz_operation encode;
  /* opcode, operands, address -> text. */
  encfuzz_operation print;
  /* text, one instruction a line -> bytes, size; or message, column. An oracle that does not
   * decode may accept text without giving bytes. */
  encfuzz_operation assemble;
  /* bytes, size -> text: the features without which they do not decode, between commas. */
  encfuzz_operation features;
  /* Writes a table (docs/tables.md) that names the registers and, if decode gives opcodes and
   * operands, has a row for each opcode. */
  void (*describe)(void* state, encfuzz_write write, void* sink);
} encfuzz_oracle;

__attribute__((visibility("default"))) const encfuzz_oracle* encfuzz_oracle_v1(void);

/* Optional: the encfuzz_ability bits for an opened target. Without it, a plugin can do whatever it
 * has a function for. */
__attribute__((visibility("default"))) uint32_t encfuzz_abilities_v1(void* state);

/* The value of an option such as "llvm.triple", or NULL. */
static inline const char* encfuzz_option(const encfuzz_config* config, const char* key) {
  const size_t size = strlen(key);
  for (const char* const* option = config->options; *option; ++option)
    if (strncmp(*option, key, size) == 0 && (*option)[size] == '=') return *option + size + 1;
  return NULL;
}

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
