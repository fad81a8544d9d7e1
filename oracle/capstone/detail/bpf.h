// cs_bpf as facts.
static void bpf_facts(struct facts* out, const cs_detail* detail) {
  FOR_OPERANDS(cs_bpf_op, &detail->bpf) {
    if (op->type == BPF_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == BPF_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == BPF_OP_MEM) {
      MARK(MEMORY);
      REGISTER(BASE, op->mem.base);
      NUMBER(DISPLACEMENT, op->mem.disp);
    } else if (op->type == BPF_OP_OFF) {
      NUMBER(IMMEDIATE, op->off);
    } else if (op->type != 0) {
      BOTH(SPECIAL, "", op->reg);
    }
    NUMBER(ACCESS, op->access);
  }
}
