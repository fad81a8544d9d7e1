// cs_bpf as facts.
// From version 6 on, an offset may be 16 bits with a sign.
static int64_t bpf_offset(const cs_bpf_op* op, uint32_t offset) {
#if CS_API_MAJOR >= 6
  if (op->type == BPF_OP_OFF || op->mem.base != BPF_REG_INVALID) return (int16_t)offset;
#endif
  (void)op;
  return offset;
}

static void bpf_facts(struct facts* out, const cs_detail* detail) {
  FOR_OPERANDS(cs_bpf_op, &detail->bpf) {
    if (op->type == BPF_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == BPF_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == BPF_OP_MEM) {
      MARK(MEMORY);
      REGISTER(BASE, op->mem.base);
      NUMBER(DISPLACEMENT, bpf_offset(op, op->mem.disp));
    } else if (op->type == BPF_OP_OFF) {
      NUMBER(IMMEDIATE, bpf_offset(op, op->off));
    } else if (op->type != 0) {
      BOTH(SPECIAL, "", op->reg);
    }
    NUMBER(ACCESS, op->access);
  }
}
