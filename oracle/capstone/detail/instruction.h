// What all architectures' details share.
#define REGISTER(key, id) \
  if ((id) != 0) NAMED(key, cs_reg_name(out->handle, id), id)
#define NAME_IN(names, index) \
  ((size_t)(index) < sizeof(names) / sizeof *(names) ? (names)[index] : "")
#define FOR_OPERANDS(type, owner)          \
  for (const type* op = (owner)->operands; \
       op != (owner)->operands + (owner)->op_count && (NEXT_OPERAND(), 1); ++op)

static void common_facts(struct facts* out, const cs_insn* insn) {
  NAME(INSTRUCTION, cs_insn_name(out->handle, insn->id));
  for (int i = 0; i < insn->detail->groups_count; ++i)
    NAME(GROUP, cs_group_name(out->handle, insn->detail->groups[i]));
}
