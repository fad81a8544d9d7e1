// cs_x86 as facts.
static int64_t x86_flags(uint64_t eflags, int written) {
#define X86_WRITES(flag) \
  (X86_EFLAGS_MODIFY_##flag | X86_EFLAGS_RESET_##flag | X86_EFLAGS_SET_##flag)
#define X86_STATUS(flag)                                                   \
  {                                                                        \
    X86_EFLAGS_TEST_##flag, X86_WRITES(flag) | X86_EFLAGS_UNDEFINED_##flag \
  }
  // By their bits in EFLAGS.
  static const uint64_t bits[12][2] = {
      X86_STATUS(CF),
      {0, 0},
      X86_STATUS(PF),
      {0, 0},
      X86_STATUS(AF),
      {0, 0},
      X86_STATUS(ZF),
      X86_STATUS(SF),
      {0, 0},
      {0, 0},
      {X86_EFLAGS_TEST_DF, X86_WRITES(DF)},
      {X86_EFLAGS_TEST_OF, X86_WRITES(OF) | X86_EFLAGS_UNDEFINED_OF | X86_EFLAGS_RESET_0F}};
  int64_t flags = 0;
  for (int bit = 0; bit < 12; ++bit) flags |= (eflags & bits[bit][written]) != 0 ? 1 << bit : 0;
  return flags;
}

static void x86_facts(struct facts* out, const cs_detail* detail) {
  const cs_x86* x86 = &detail->x86;
  for (int i = 0; i < 4; ++i)
    if (x86->prefix[i] != 0) NUMBER(PREFIX, x86->prefix[i]);
  // For x87, the same member holds other flags.
  // NOLINTNEXTLINE(modernize-use-nullptr): it is C too.
  if (memchr(detail->groups, X86_GRP_FPU, detail->groups_count) == NULL) {
    NUMBER(FLAGS_READ, x86_flags(x86->eflags, 0));
    NUMBER(FLAGS_WRITTEN, x86_flags(x86->eflags, 1));
  } else {
    PROPERTY("fpu_flags", x86->fpu_flags);
  }
  NUMBER(DISPLACEMENT_OFFSET, x86->encoding.disp_offset);
  NUMBER(DISPLACEMENT_SIZE, x86->encoding.disp_size);
  NUMBER(IMMEDIATE_OFFSET, x86->encoding.imm_offset);
  NUMBER(IMMEDIATE_SIZE, x86->encoding.imm_size);
  PROPERTY("modrm_offset", x86->encoding.modrm_offset);
  PROPERTY("addr_size", x86->addr_size);
  PROPERTY("xop_cc", x86->xop_cc);
  PROPERTY("sse_cc", x86->sse_cc);
  PROPERTY("avx_cc", x86->avx_cc);
  PROPERTY("avx_sae", x86->avx_sae);
  PROPERTY("avx_rm", x86->avx_rm);
  FOR_OPERANDS(cs_x86_op, x86) {
    if (op->type == X86_OP_REG) {
      REGISTER(REGISTER, op->reg);
    } else if (op->type == X86_OP_IMM) {
      NUMBER(IMMEDIATE, op->imm);
    } else if (op->type == X86_OP_MEM) {
      MARK(MEMORY);
      REGISTER(SEGMENT, op->mem.segment);
      REGISTER(BASE, op->mem.base);
      REGISTER(INDEX, op->mem.index);
      NUMBER(SCALE, op->mem.scale);
      NUMBER(DISPLACEMENT, op->mem.disp);
    }
    NUMBER(ACCESS, op->access);
    NUMBER(SIZE, op->size);
    PROPERTY("avx_bcast", op->avx_bcast);
    PROPERTY("avx_zero_opmask", op->avx_zero_opmask);
  }
}
