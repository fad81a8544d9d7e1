// cs_riscv as facts.
static void riscv_facts(struct facts* out, const cs_detail* detail) {
  FOR_OPERANDS(cs_riscv_op, &detail->riscv) {
    if (op->type == RISCV_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == RISCV_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == RISCV_OP_MEM) {
      MARK(MEMORY);
      REGISTER(BASE, op->mem.base);
      NUMBER(DISPLACEMENT, op->mem.disp);
    } else if (op->type != 0) {
      BOTH(SPECIAL, "", op->reg);
    }
#if CS_API_MAJOR >= 6
    NUMBER(ACCESS, op->access);
#endif
  }
}
