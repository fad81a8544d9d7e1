// cs_arm64, or cs_aarch64 from version 6 on, as facts.
#if CS_API_MAJOR >= 6
#define A64(name) AARCH64_##name
#define cs_arm64 cs_aarch64
#define cs_arm64_op cs_aarch64_op
#define arm64 aarch64
#else
#define A64(name) ARM64_##name
#endif

static void arm64_arrangement_facts(struct facts* out, const cs_arm64_op* op) {
#if CS_API_MAJOR >= 6
  // The number of elements stands above their width in bits.
  const int width = op->vas & 0xff;
  const char* element = width == 8     ? "b"
                        : width == 16  ? "h"
                        : width == 32  ? "s"
                        : width == 64  ? "d"
                        : width == 128 ? "q"
                                       : "";
  char name[16];
  snprintf(name, sizeof name, "%.0d%s", op->vas >> 8 & 0x7f, element);
  NAME(ARRANGEMENT, *element != '\0' ? name : "");
#elif CS_API_MAJOR == 5
  static const char* const names[] = {"",   "16b", "8b", "4b", "1b", "8h", "4h", "2h",
                                      "1h", "4s",  "2s", "1s", "2d", "1d", "1q"};
  NAME(ARRANGEMENT, NAME_IN(names, op->vas));
#else
  static const char* const names[] = {"", "8b", "16b", "4h", "8h", "2s", "4s", "1d", "2d", "1q"};
  static const char* const elements[] = {"", "b", "h", "s", "d"};
  NAME(ARRANGEMENT,
       op->vas != ARM64_VAS_INVALID ? NAME_IN(names, op->vas) : NAME_IN(elements, op->vess));
#endif
}

// Those that only some versions have.
static void arm64_other_facts(struct facts* out, const cs_arm64_op* op) {
#if CS_API_MAJOR >= 6
  if (op->type == AARCH64_OP_SME) {
    REGISTER(REGISTER, op->sme.tile);
    if (op->sme.type != AARCH64_SME_OP_TILE_VEC) return;
    REGISTER(INDEX, op->sme.slice_reg);
    NUMBER(DISPLACEMENT, op->sme.has_range_offset ? op->sme.slice_offset.imm_range.first
                                                  : op->sme.slice_offset.imm);
    if (op->sme.has_range_offset) NUMBER(DISPLACEMENT, op->sme.slice_offset.imm_range.offset);
  } else if (op->type == AARCH64_OP_PRED) {
    REGISTER(REGISTER, op->pred.reg);
    REGISTER(INDEX, op->pred.vec_select);
    if (op->pred.imm_index >= 0) NUMBER(DISPLACEMENT, op->pred.imm_index);
  } else {
    BOTH(SPECIAL, "", op->sysop.reg.raw_val ^ op->sysop.imm.raw_val ^ op->sysop.alias.raw_val);
  }
#else
#if CS_API_MAJOR == 5
  if (op->type == ARM64_OP_SME_INDEX) {
    REGISTER(REGISTER, op->sme_index.reg);
    REGISTER(INDEX, op->sme_index.base);
    NUMBER(DISPLACEMENT, op->sme_index.disp);
    return;
  }
  PROPERTY("svcr", op->svcr);
#endif
  BOTH(SPECIAL, "", op->sys);
#endif
}

static void arm64_facts(struct facts* out, const cs_detail* detail) {
  static const char* const conditions[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc",
                                           "hi", "ls", "ge", "lt", "gt", "le", "al", "nv"};
  static const char* const shifts[] = {"", "lsl", "msl", "lsr", "asr", "ror"};
  static const char* const extensions[] = {"",     "uxtb", "uxth", "uxtw", "uxtx",
                                           "sxtb", "sxth", "sxtw", "sxtx"};
  const cs_arm64* a64 = &detail->arm64;
#if CS_API_MAJOR >= 6
  NAME(CONDITION, NAME_IN(conditions, a64->cc));
  NUMBER(WRITEBACK, detail->writeback);
#else
  NAME(CONDITION, NAME_IN(conditions, a64->cc - ARM64_CC_EQ));
  NUMBER(WRITEBACK, a64->writeback);
#endif
#if CS_API_MAJOR >= 5
  NUMBER(POST_INDEX, a64->post_index);
#endif
  PROPERTY("update_flags", a64->update_flags);
  FOR_OPERANDS(cs_arm64_op, a64) {
    char control[16];
    if (op->type == A64(OP_REG)) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == A64(OP_IMM)) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == A64(OP_FP)) {
      REAL(op->fp);
    } else if (op->type == A64(OP_MEM)) {
      MARK(MEMORY);
      REGISTER(BASE, op->mem.base);
      REGISTER(INDEX, op->mem.index);
      NUMBER(DISPLACEMENT, op->mem.disp);
    } else if (op->type == A64(OP_CIMM)) {
      snprintf(control, sizeof control, "c%d", (int)op->imm);
      BOTH(SPECIAL, control, op->imm);
    } else if (op->type != 0) {
      arm64_other_facts(out, op);
    }
    arm64_arrangement_facts(out, op);
    if (op->shift.type != 0) BOTH(SHIFT, NAME_IN(shifts, op->shift.type), op->shift.value);
    if (op->ext != 0) NAME(EXTENSION, NAME_IN(extensions, op->ext));
    if (op->vector_index != -1) NUMBER(LANE, op->vector_index);
    NUMBER(ACCESS, op->access);
  }
}
