// Prints what Capstone makes of some bytes. Usage: show HEX [detail]
#include <capstone/capstone.h>
#include <stdio.h>
#include <string.h>

#if CS_API_MAJOR < 6
#define CS_ARCH_AARCH64 CS_ARCH_ARM64
#define CS_ARCH_SYSTEMZ CS_ARCH_SYSZ
#define AARCH64_OP_MEM ARM64_OP_MEM
#define aarch64 arm64
#endif

#define ADD_MEMORY_ACCESS(architecture, member, memory)                       \
  for (int i = 0; ARCH == (architecture) && i < detail->member.op_count; ++i) \
  access |= detail->member.operands[i].type == (memory) ? detail->member.operands[i].access : 0

static void print_detail(csh handle, const cs_insn* insn) {
  cs_regs regs[2];
  uint8_t counts[2] = {0, 0};
  if (cs_regs_access(handle, insn, regs[0], &counts[0], regs[1], &counts[1]) == CS_ERR_OK)
    for (int written = 0; written < 2; ++written) {
      printf(written ? "writes:" : "reads:");
      for (int i = 0; i < counts[written]; ++i)
        printf(" %s", cs_reg_name(handle, regs[written][i]));
      printf("\n");
    }
  const cs_detail* detail = insn->detail;
  int access = 0;
  ADD_MEMORY_ACCESS(CS_ARCH_X86, x86, X86_OP_MEM);
  ADD_MEMORY_ACCESS(CS_ARCH_ARM, arm, ARM_OP_MEM);
  ADD_MEMORY_ACCESS(CS_ARCH_AARCH64, aarch64, AARCH64_OP_MEM);
  const char* words[] = {"", "read", "written", "read and written"};
  if (access != 0) printf("memory: %s\n", words[access & (CS_AC_READ | CS_AC_WRITE)]);
  printf("flow: %s\n", cs_insn_group(handle, insn, CS_GRP_CALL)   ? "a call"
                       : cs_insn_group(handle, insn, CS_GRP_RET)  ? "a return"
                       : cs_insn_group(handle, insn, CS_GRP_JUMP) ? "a branch"
                                                                  : "no branch");
}

int main(int argc, char** argv) {
  uint8_t bytes[64];
  size_t size = 0;
  csh handle;
  if (argc < 2 || cs_open(ARCH, MODE, &handle) != CS_ERR_OK) return 2;
  while (size < sizeof bytes && size < strlen(argv[1]) / 2 &&
         sscanf(argv[1] + 2 * size, "%2hhx", &bytes[size]) == 1)
    ++size;
  if (argc > 2) cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
  cs_insn* insn = cs_malloc(handle);
  const uint8_t* code = bytes;
  // Each instruction is at address 0.
  for (uint64_t address = 0; cs_disasm_iter(handle, &code, &size, &address, insn); address = 0) {
    for (int i = 0; i < insn->size; ++i) printf("%02x ", insn->bytes[i]);
    printf(" %s %s\n", insn->mnemonic, insn->op_str);
    if (argc > 2) print_detail(handle, insn);
  }
  if (size > 0) printf("refused: the last %zu bytes\n", size);
  cs_free(insn, 1);
  return cs_close(&handle);
}
