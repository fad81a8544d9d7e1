// Prints a detail, with a line for the instruction and one for each operand.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static int operand_count;
static int fact_count;
static int memory_operand;
static int memory_operand_access;

static void print_fact(const char* key, const char* word) {
  if (strcmp(key, "MEMORY") == 0) memory_operand = operand_count;
  printf(fact_count++ == 0 ? " " : ", ");
  for (; *key != '\0'; ++key) putchar(*key == '_' ? '-' : tolower(*key));
  if (word != NULL && *word != '\0') printf(" %s", word);
}

static void print_number(const char* key, const char* word, long long value) {
  print_fact(key, word);
  printf(" %lld", value);
  if (memory_operand == operand_count && strcmp(key, "ACCESS") == 0)
    memory_operand_access |= value & 3;
}

#define FIRST_FACT() \
  (operand_count = fact_count = memory_operand = memory_operand_access = 0, printf("detail:"))
#define NEXT_OPERAND() (fact_count = 0, printf("\noperand %d:", ++operand_count))
#define BOTH(key, word, value) print_number(#key, word, value)
#define NAMED(key, word, id) print_fact(#key, word)
#define MARK(key) print_fact(#key, "")
#define NAME(key, word) print_fact(#key, word)
#define NUMBER(key, value) BOTH(key, "", value)
#define REAL(value) (MARK(REAL), printf(" %g", value))
#define PROPERTY(word, value) \
  if ((value) != 0) BOTH(PROPERTY, word, value)
