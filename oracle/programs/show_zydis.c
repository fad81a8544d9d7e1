// Prints what Zydis makes of some bytes.
// Usage: show HEX [32-bit|16-bit] [detail] [encode] [@ADDRESS] [ATT]
#include <stdlib.h>
#include <string.h>

static void print_detail(const ZydisDecodedInstruction* insn, const ZydisDecodedOperand* ops,
                         uint64_t address) {
  for (int written = 0; written < 2; ++written) {
    uint16_t ids[3 * ZYDIS_MAX_OPERAND_COUNT];
    const int count = accessed_registers(insn, ops, written, ids);
    printf(written ? "writes:" : "reads:");
    for (int i = 0; i < count; ++i) printf(" %s", ZydisRegisterGetString(ids[i]));
    printf("\n");
  }
  const char* words[] = {"untouched", "read", "written", "read and written"};
  const ZydisInstructionCategory category = insn->meta.category;
  printf("memory: %s\nflow: %s\n", words[memory_access(insn, ops)],
         category == ZYDIS_CATEGORY_CALL  ? "a call"
         : category == ZYDIS_CATEGORY_RET ? "a return"
         : category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR
             ? "a branch"
             : "no branch");
  FIRST_FACT();
  zydis_facts(NULL, insn, ops, address);
  printf("\n");
}

static void print_encoding(const ZydisDecodedInstruction* insn, const ZydisDecodedOperand* ops) {
  ZydisEncoderRequest request;
  uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
  ZyanUSize size = sizeof bytes;
  const int done = ZYAN_SUCCESS(ZydisEncoderDecodedInstructionToEncoderRequest(
                       insn, ops, insn->operand_count_visible, &request)) &&
                   ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, bytes, &size));
  printf(done ? "encoded: " : "encoded: refused");
  for (size_t i = 0; done && i < size; ++i) printf("%02x", bytes[i]);
  printf("\n");
}

static int has_word(char** words, const char* word) {
  while (*words != NULL && strcmp(*words, word) != 0) ++words;
  return *words != NULL;
}

int main(int argc, char** argv) {
  uint8_t bytes[64];
  size_t size = 0;
  uint64_t address = 0;
  if (argc < 2) return 2;
  while (size < sizeof bytes && size < strlen(argv[1]) / 2 &&
         sscanf(argv[1] + 2 * size, "%2hhx", &bytes[size]) == 1)
    ++size;
  for (int i = 2; i < argc; ++i)
    if (argv[i][0] == '@') address = strtoull(argv[i] + 1, NULL, 0);

  ZydisDecoder decoder;
  ZydisFormatter formatter;
  start_decoder(&decoder, has_word(argv, "32-bit") ? 32 : has_word(argv, "16-bit") ? 16 : 64);
  ZydisFormatterInit(
      &formatter, has_word(argv, "ATT") ? ZYDIS_FORMATTER_STYLE_ATT : ZYDIS_FORMATTER_STYLE_INTEL);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, ZYAN_TRUE);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
  ZydisDecodedInstruction insn;
  ZydisDecodedOperand ops[ZYDIS_MAX_OPERAND_COUNT];
  // Each instruction is at the same address.
  for (const uint8_t* code = bytes;
       ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, size, &insn, ops));
       size -= insn.length) {
    char text[256] = "";
    ZydisFormatterFormatInstruction(&formatter, &insn, ops, insn.operand_count_visible, text,
                                    sizeof text, start_of(&insn, address), NULL);
    for (int i = 0; i < insn.length; ++i) printf("%02x ", *code++);
    printf(" %s\n", text);
    if (has_word(argv, "detail")) print_detail(&insn, ops, address);
    if (has_word(argv, "encode")) print_encoding(&insn, ops);
  }
  if (size > 0) printf("refused: the last %zu bytes\n", size);
  return 0;
}
