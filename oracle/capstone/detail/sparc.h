// cs_sparc as facts.
static void sparc_facts(struct facts* out, const cs_detail* detail) {
  PROPERTY("cc", detail->sparc.cc);
  PROPERTY("hint", detail->sparc.hint);
  FOR_OPERANDS(cs_sparc_op, &detail->sparc) {
    if (op->type == SPARC_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == SPARC_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == SPARC_OP_MEM) {
      MARK(MEMORY);
      REGISTER(BASE, op->mem.base);
      REGISTER(INDEX, op->mem.index);
      NUMBER(DISPLACEMENT, op->mem.disp);
    } else if (op->type != 0) {
      BOTH(SPECIAL, "", op->reg);
    }
  }
}
