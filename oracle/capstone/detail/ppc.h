// cs_ppc as facts.
// Version 6 has a register for the 0 that the text has in place of r0.
static int is_zero(ppc_reg id) {
#if CS_API_MAJOR >= 6
  return id == PPC_REG_ZERO || id == PPC_REG_ZERO8;
#else
  (void)id;
  return 0;
#endif
}

static void ppc_facts(struct facts* out, const cs_detail* detail) {
#if CS_API_MAJOR >= 6
  PROPERTY("bo", detail->ppc.bc.bo);
  PROPERTY("bi", detail->ppc.bc.bi);
  PROPERTY("bh", detail->ppc.bc.bh);
#else
  PROPERTY("bc", detail->ppc.bc);
  PROPERTY("bh", detail->ppc.bh);
#endif
  PROPERTY("update_cr0", detail->ppc.update_cr0);
  FOR_OPERANDS(cs_ppc_op, &detail->ppc) {
    if (op->type == PPC_OP_REG && is_zero(op->reg)) {
      NUMBER(IMMEDIATE, 0);
    } else if (op->type == PPC_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == PPC_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == PPC_OP_MEM) {
      MARK(MEMORY);
      if (is_zero(op->mem.base)) NUMBER(IMMEDIATE, 0);
      if (!is_zero(op->mem.base)) REGISTER(BASE, op->mem.base);
      NUMBER(DISPLACEMENT, op->mem.disp);
#if CS_API_MAJOR >= 6
      REGISTER(INDEX, op->mem.offset);
#else
    } else if (op->type == PPC_OP_CRX) {
      REGISTER(REGISTER, op->crx.reg);
      NUMBER(SCALE, op->crx.scale);
      PROPERTY("cond", op->crx.cond);
#endif
    } else if (op->type != 0) {
      BOTH(SPECIAL, "", op->reg);
    }
#if CS_API_MAJOR >= 6
    NUMBER(ACCESS, op->access);
#endif
  }
}
