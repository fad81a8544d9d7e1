// cs_loongarch as facts.
static void loongarch_facts(struct facts* out, const cs_detail* detail) {
  FOR_OPERANDS(cs_loongarch_op, &detail->loongarch) {
    if (op->type == LOONGARCH_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == LOONGARCH_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == LOONGARCH_OP_MEM) {
      MARK(MEMORY);
      REGISTER(BASE, op->mem.base);
      REGISTER(INDEX, op->mem.index);
      NUMBER(DISPLACEMENT, op->mem.disp);
    } else if (op->type != 0) {
      BOTH(SPECIAL, "", op->reg);
    }
    NUMBER(ACCESS, op->access);
  }
}
