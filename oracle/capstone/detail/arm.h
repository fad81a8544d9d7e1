// cs_arm as facts.
static void arm_shift_facts(struct facts* out, const cs_arm_op* op) {
  static const char* const names[] = {"asr", "lsl", "lsr", "ror", "rrx", "uxtw"};
  const int type = op->shift.type;
  if (type >= ARM_SFT_ASR_REG) {
    BOTH(SHIFT, NAME_IN(names, type - ARM_SFT_ASR_REG), 0);
    REGISTER(SHIFT_REGISTER, op->shift.value);
  } else if (type != ARM_SFT_INVALID) {
    BOTH(SHIFT, NAME_IN(names, type - ARM_SFT_ASR), op->shift.value);
  }
}

static void arm_facts(struct facts* out, const cs_detail* detail) {
  static const char* const conditions[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                           "vc", "hi", "ls", "ge", "lt", "gt", "le"};
  const cs_arm* arm = &detail->arm;
#if CS_API_MAJOR >= 6
  NAME(CONDITION, NAME_IN(conditions, arm->cc));
  NUMBER(WRITEBACK, detail->writeback);
#else
  NAME(CONDITION, NAME_IN(conditions, arm->cc - ARM_CC_EQ));
  NUMBER(WRITEBACK, arm->writeback);
#endif
#if CS_API_MAJOR >= 5
  NUMBER(POST_INDEX, arm->post_index);
#endif
  PROPERTY("update_flags", arm->update_flags);
  PROPERTY("usermode", arm->usermode);
  PROPERTY("vector_size", arm->vector_size);
  PROPERTY("vector_data", arm->vector_data);
  PROPERTY("cps_mode", arm->cps_mode);
  PROPERTY("cps_flag", arm->cps_flag);
  PROPERTY("mem_barrier", arm->mem_barrier);
  FOR_OPERANDS(cs_arm_op, arm) {
    char coprocessor[16];
    if (op->type == ARM_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == ARM_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == ARM_OP_FP) {
      REAL(op->fp);
    } else if (op->type == ARM_OP_MEM) {
      MARK(MEMORY);
      REGISTER(BASE, op->mem.base);
      REGISTER(INDEX, op->mem.index);
      NUMBER(DISPLACEMENT, op->mem.disp);
#if CS_API_MAJOR >= 6
      NUMBER(ALIGNMENT, op->mem.align);
#else
      NUMBER(INDEX_SHIFT, op->mem.lshift);
#endif
    } else if (op->type == ARM_OP_CIMM || op->type == ARM_OP_PIMM) {
      snprintf(coprocessor, sizeof coprocessor, "%c%d", op->type == ARM_OP_CIMM ? 'c' : 'p',
               op->reg);
      BOTH(SPECIAL, coprocessor, op->reg);
    } else if (op->type != 0) {
      BOTH(SPECIAL, "", op->reg);
    }
    arm_shift_facts(out, op);
    NUMBER(SUBTRACTED, op->subtracted || (op->type == ARM_OP_MEM && op->mem.scale < 0));
    if (op->vector_index != -1) NUMBER(LANE, op->vector_index);
    if (op->vector_index == -1 && op->neon_lane != -1) NUMBER(LANE, op->neon_lane);
    NUMBER(ACCESS, op->access);
  }
}
