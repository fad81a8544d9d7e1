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
  ENCFUZZ_MAX_MESSAGE = 128,
  ENCFUZZ_MAX_FACTS = 128,
  ENCFUZZ_MAX_WORD = 22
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
  ENCFUZZ_WANT_FEATURES = 4,
  ENCFUZZ_WANT_DETAIL = 8,  /* Only of encfuzz_detail_v1. */
  ENCFUZZ_WANT_DIGEST = 16, /* With it: ENCFUZZ_FACT_DIGEST, if the keys do not cover all. */
  /* Of an assembly, and only if the plugin has ENCFUZZ_CAN_LAY_OUT: give the bytes that an object
   * file would have. Lines of the text may then be `NAME:` and `.equ NAME, . + NUMBER`. */
  ENCFUZZ_WANT_LAYOUT = 32
};

enum encfuzz_ability {
  ENCFUZZ_CAN_DECODE = 1 << ENCFUZZ_DECODE,
  ENCFUZZ_CAN_ENCODE = 1 << ENCFUZZ_ENCODE,
  ENCFUZZ_CAN_PRINT = 1 << ENCFUZZ_PRINT,
  ENCFUZZ_CAN_ASSEMBLE = 1 << ENCFUZZ_ASSEMBLE,
  ENCFUZZ_CAN_FEATURES = 1 << ENCFUZZ_FEATURES,
  /* ENCFUZZ_WANT_FEATURES; `assemble` also gives the opcode; and `features` also takes text. */
  ENCFUZZ_CAN_VARY_FEATURES = 1 << 8,
  /* These two count only for a plugin that exports encfuzz_detail_v1. With the second, a lead may
   * be any instruction. It is decoded as a caller would: with the same handle, and into the same
   * structure, as the next. */
  ENCFUZZ_CAN_DETAIL = 1 << 9,
  ENCFUZZ_CAN_FOLLOW = 1 << 10,
  ENCFUZZ_CAN_LAY_OUT = 1 << 11
};

/* What an assembly that is valid may have in `effects`. */
enum encfuzz_remark {
  ENCFUZZ_WARNED = 1,   /* `message` has the warning. */
  ENCFUZZ_RELOCATED = 2 /* A linker has to complete the bytes. */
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

/* What a fact states. `word` is spelt as in the instruction's text, without marks such as %.
 * Leave out a key that the oracle never gives. Where it has "none", give that as 0 or no word. */
enum encfuzz_key {
  /* Each operand begins with one of these five. */
  ENCFUZZ_FACT_REGISTER,  /* word, and its number in the description. */
  ENCFUZZ_FACT_IMMEDIATE, /* A branch gives its target. */
  ENCFUZZ_FACT_REAL,      /* The bits of a double. */
  ENCFUZZ_FACT_MEMORY,
  ENCFUZZ_FACT_SPECIAL, /* A system register, a barrier or the like: its code, and a word if known.
                         */

  /* Of a memory operand, in the order of the text. The first three are like a register. */
  ENCFUZZ_FACT_SEGMENT,
  ENCFUZZ_FACT_BASE,
  ENCFUZZ_FACT_INDEX,
  ENCFUZZ_FACT_SCALE,
  ENCFUZZ_FACT_DISPLACEMENT,
  ENCFUZZ_FACT_ALIGNMENT,
  ENCFUZZ_FACT_LENGTH,      /* A number, or the register in word. */
  ENCFUZZ_FACT_INDEX_SHIFT, /* A left shift of the index, where that is stated a second time. */

  /* Of any operand. */
  ENCFUZZ_FACT_SHIFT,          /* word, and the amount. */
  ENCFUZZ_FACT_SHIFT_REGISTER, /* The register that holds the amount. */
  ENCFUZZ_FACT_EXTENSION,      /* word. */
  ENCFUZZ_FACT_SUBTRACTED,     /* 0 or 1. */
  ENCFUZZ_FACT_ACCESS,         /* 1 if it is read, plus 2 if it is written. */
  ENCFUZZ_FACT_SIZE,           /* In bytes. */
  ENCFUZZ_FACT_ARRANGEMENT,    /* word: 4s, d. */
  ENCFUZZ_FACT_LANE,

  /* Of the instruction. */
  ENCFUZZ_FACT_INSTRUCTION, /* word: the name of the oracle's id for it. */
  ENCFUZZ_FACT_GROUP,       /* word. */
  ENCFUZZ_FACT_CONDITION,   /* word. */
  ENCFUZZ_FACT_WRITEBACK,   /* 0 or 1. */
  ENCFUZZ_FACT_POST_INDEX,  /* 0 or 1. */
  ENCFUZZ_FACT_PREFIX,      /* A byte. */
  ENCFUZZ_FACT_FLAGS_READ,  /* Bits of the flags register. */
  ENCFUZZ_FACT_FLAGS_WRITTEN,
  ENCFUZZ_FACT_DISPLACEMENT_OFFSET, /* These four say where the bytes of those are. */
  ENCFUZZ_FACT_DISPLACEMENT_SIZE,
  ENCFUZZ_FACT_IMMEDIATE_OFFSET,
  ENCFUZZ_FACT_IMMEDIATE_SIZE,
  /* In place of ENCFUZZ_KNOWS_REGISTERS: `reads` and `writes` hold only what no operand names. */
  ENCFUZZ_FACT_IMPLICIT_REGISTERS,
  ENCFUZZ_FACT_DIGEST, /* A hash of the whole detail, also of what has no key. */

  ENCFUZZ_FACT_PROPERTY /* Of either: anything else, with its name in word. */
};

typedef struct encfuzz_fact {
  int64_t value;
  uint8_t key;
  uint8_t operand; /* From 1, or 0 for the instruction. */
  char word[ENCFUZZ_MAX_WORD];
} encfuzz_fact;

/* It arrives with a count of 0. The facts of one operand stand together. */
typedef struct encfuzz_detail {
  uint32_t count;
  encfuzz_fact facts[ENCFUZZ_MAX_FACTS];
} encfuzz_detail;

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

/* Optional: it takes the place of `decode` for items that want ENCFUZZ_WANT_DETAIL. It answers them
 * as `decode` does, and fills in the detail of each before its status. */
__attribute__((visibility("default"))) void encfuzz_detail_v1(void* state, encfuzz_item* items,
                                                              encfuzz_detail* details,
                                                              size_t count);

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
