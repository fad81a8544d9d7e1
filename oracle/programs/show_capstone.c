// Prints what Capstone makes of some bytes. Usage: show HEX [detail] [@ADDRESS] [ATT | NOREGNAME]
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#if CS_API_MAJOR < 6
#define CS_ARCH_AARCH64 CS_ARCH_ARM64
#define CS_ARCH_SYSTEMZ CS_ARCH_SYSZ
#endif

static void print_registers(csh handle, const char* title, const uint16_t* ids, int count) {
  printf("%s:", title);
  for (int i = 0; i < count; ++i) printf(" %s", cs_reg_name(handle, ids[i]));
  printf("\n");
}

static void print_detail(csh handle, const cs_insn* insn) {
  const cs_detail* detail = insn->detail;
  cs_regs regs[2];
  uint8_t counts[2] = {0, 0};
  const bool all =
      cs_regs_access(handle, insn, regs[0], &counts[0], regs[1], &counts[1]) == CS_ERR_OK;
  print_registers(handle, "reads", all ? regs[0] : detail->regs_read,
                  all ? counts[0] : detail->regs_read_count);
  print_registers(handle, "writes", all ? regs[1] : detail->regs_write,
                  all ? counts[1] : detail->regs_write_count);
  printf("flow: %s\n", cs_insn_group(handle, insn, CS_GRP_CALL)   ? "a call"
                       : cs_insn_group(handle, insn, CS_GRP_RET)  ? "a return"
                       : cs_insn_group(handle, insn, CS_GRP_JUMP) ? "a branch"
                                                                  : "no branch");
  struct facts out = {handle};
  FIRST_FACT();
  common_facts(&out, insn);
  FACTS(&out, detail);
  const char* words[] = {"untouched", "read", "written", "read and written"};
  printf("\nmemory: %s\n", words[memory_operand_access]);
}

// Some details come from locals that Capstone never sets.
__attribute__((noinline)) static void clear_stack(void) {
  volatile char below[8192];
  for (size_t i = 0; i < sizeof below; ++i) below[i] = 0;
}

int main(int argc, char** argv) {
  csh handle;
  if (argc < 2 || strlen(argv[1]) > 128 || cs_open(ARCH, MODE, &handle) != CS_ERR_OK) return 2;
  bool detail = false;
  uint64_t place = 0;
  for (int i = 2; i < argc; ++i) {
    detail |= strcmp(argv[i], "detail") == 0;
    if (argv[i][0] == '@') place = strtoull(argv[i] + 1, NULL, 0);
    if (strcmp(argv[i], "ATT") == 0) cs_option(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    if (strcmp(argv[i], "NOREGNAME") == 0)
      cs_option(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_NOREGNAME);
  }
  if (detail) cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);

  // The bytes end before a page that cannot be read.
  const size_t page = sysconf(_SC_PAGESIZE);
  uint8_t* pages = aligned_alloc(page, 2 * page);
  size_t size = strlen(argv[1]) / 2;
  for (size_t i = 0; i < size; ++i) sscanf(argv[1] + 2 * i, "%2hhx", pages + page - size + i);
  mprotect(pages + page, page, PROT_NONE);

  cs_insn* insn = cs_malloc(handle);
  const uint8_t* code = pages + page - size;
  if (detail) memset(insn->detail, 0, sizeof *insn->detail);
  clear_stack();
  // Each instruction is at the same address.
  for (uint64_t address = place; cs_disasm_iter(handle, &code, &size, &address, insn);
       address = place) {
    for (int i = 0; i < insn->size; ++i) printf("%02x ", insn->bytes[i]);
    printf(" %s %s\n", insn->mnemonic, insn->op_str);
    if (detail) print_detail(handle, insn);
  }
  if (size > 0) printf("refused: the last %zu bytes\n", size);
  mprotect(pages + page, page, PROT_READ | PROT_WRITE);
  free(pages);
  cs_free(insn, 1);
  return cs_close(&handle);
}
