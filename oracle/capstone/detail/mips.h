// cs_mips as facts.
static void mips_facts(struct facts* out, const cs_detail* detail) {
  FOR_OPERANDS(cs_mips_op, &detail->mips) {
    if (op->type == MIPS_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == MIPS_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == MIPS_OP_MEM) {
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
