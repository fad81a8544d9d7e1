// cs_systemz as facts.
#if CS_API_MAJOR < 6
#define cs_systemz_op cs_sysz_op
#define systemz sysz
#define SYSTEMZ_OP_REG SYSZ_OP_REG
#define SYSTEMZ_OP_IMM SYSZ_OP_IMM
#define SYSTEMZ_OP_MEM SYSZ_OP_MEM
#endif

static void systemz_facts(struct facts* out, const cs_detail* detail) {
  PROPERTY("cc", detail->systemz.cc);
  FOR_OPERANDS(cs_systemz_op, &detail->systemz) {
    if (op->type == SYSTEMZ_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == SYSTEMZ_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == SYSTEMZ_OP_MEM) {
      MARK(MEMORY);
      if (op->mem.length != 0)
        BOTH(LENGTH, cs_reg_name(out->handle, op->mem.length), op->mem.length);
      REGISTER(INDEX, op->mem.index);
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
