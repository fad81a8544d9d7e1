// cs_m68k as facts.
static void m68k_memory_facts(struct facts* out, const cs_m68k_op* op) {
  const m68k_address_mode mode = op->address_mode;
  MARK(MEMORY);
  // The text joins such an address to its size, as in `$10.w`, and so has no number for it.
  if (mode == M68K_AM_ABSOLUTE_DATA_SHORT || mode == M68K_AM_ABSOLUTE_DATA_LONG) {
    PROPERTY("address", op->imm);
  } else if (mode >= M68K_AM_REGI_ADDR && mode <= M68K_AM_REGI_ADDR_PRE_DEC &&
             op->mem.base_reg == M68K_REG_INVALID) {
    REGISTER(BASE, op->reg);
  } else {
    const int from_pc = mode >= M68K_AM_PCI_DISP && mode <= M68K_AM_PC_MEMI_PRE_INDEX;
    REGISTER(BASE, from_pc ? M68K_REG_PC : op->mem.base_reg);
    REGISTER(INDEX, op->mem.index_reg);
    NUMBER(SCALE, op->mem.scale);
    // The text has the target, and the detail the distance. So it is with a branch.
    if (from_pc) BOTH(SPECIAL, "", op->mem.disp + op->mem.in_disp);
    if (!from_pc) NUMBER(DISPLACEMENT, op->mem.disp);
    if (!from_pc && op->mem.in_disp != 0) NUMBER(DISPLACEMENT, op->mem.in_disp);
    if (op->mem.out_disp != 0) NUMBER(DISPLACEMENT, op->mem.out_disp);
    PROPERTY("index_size", op->mem.index_size);
  }
}

static void m68k_facts(struct facts* out, const cs_detail* detail) {
  PROPERTY("op_size", detail->m68k.op_size.cpu_size);
  FOR_OPERANDS(cs_m68k_op, &detail->m68k) {
    if (op->type == M68K_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == M68K_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == M68K_OP_MEM) {
      m68k_memory_facts(out, op);
    } else if (op->type == M68K_OP_FP_SINGLE || op->type == M68K_OP_FP_DOUBLE) {
      REAL(op->type == M68K_OP_FP_SINGLE ? op->simm : op->dimm);
    } else if (op->type == M68K_OP_REG_BITS) {
      // Of a run within d0-d7, a0-a7 or fp0-fp7, the text has only the ends.
      const uint32_t bits = op->register_bits;
      const uint32_t ends = bits & ~(bits << 1 & bits >> 1 & 0x7e7e7e);
      for (int i = 0; i < 24; ++i) REGISTER(REGISTER, (ends >> i & 1) != 0 ? M68K_REG_D0 + i : 0);
      if (bits == 0) NUMBER(IMMEDIATE, 0);
      PROPERTY("register_bits", bits);
    } else if (op->type == M68K_OP_REG_PAIR) {
      REGISTER(REGISTER, op->reg_pair.reg_0);
      REGISTER(REGISTER, op->reg_pair.reg_1);
    } else if (op->type == M68K_OP_BR_DISP) {
      BOTH(SPECIAL, "", op->br_disp.disp);
    }
    PROPERTY("address_mode", op->address_mode);
  }
}
