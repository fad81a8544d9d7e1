// A decoded instruction of Zydis as facts, and the registers that it accesses.
#include <Zydis/Zydis.h>

static void start_decoder(ZydisDecoder* decoder, int bits) {
  if (bits == 64) ZydisDecoderInit(decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  if (bits == 32) ZydisDecoderInit(decoder, ZYDIS_MACHINE_MODE_LEGACY_32, ZYDIS_STACK_WIDTH_32);
  if (bits == 16) ZydisDecoderInit(decoder, ZYDIS_MACHINE_MODE_LEGACY_16, ZYDIS_STACK_WIDTH_16);
}

// An instruction without a mask has k0 in its place.
static int is_absent(const ZydisDecodedOperand* op) {
  return op->encoding == ZYDIS_OPERAND_ENCODING_MASK && op->reg.value == ZYDIS_REGISTER_K0;
}

// Gives their number. `ids` has room for three of each operand.
static int accessed_registers(const ZydisDecodedInstruction* insn, const ZydisDecodedOperand* ops,
                              int written, uint16_t* ids) {
  // What a conditional write leaves alone has to be there before, as if it were read.
  const int actions = written ? ZYDIS_OPERAND_ACTION_MASK_WRITE
                              : ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE;
  int count = 0;
  for (const ZydisDecodedOperand* op = ops; op != ops + insn->operand_count; ++op) {
    if (op->type == ZYDIS_OPERAND_TYPE_REGISTER && !is_absent(op) && (op->actions & actions) != 0)
      ids[count++] = op->reg.value;
    if (op->type != ZYDIS_OPERAND_TYPE_MEMORY || written) continue;
    if (op->mem.base != ZYDIS_REGISTER_NONE) ids[count++] = op->mem.base;
    if (op->mem.index != ZYDIS_REGISTER_NONE) ids[count++] = op->mem.index;
    if (op->mem.segment != ZYDIS_REGISTER_NONE) ids[count++] = op->mem.segment;
  }
  return count;
}

// 1 if it is read, plus 2 if it is written.
static int access_of(const ZydisDecodedOperand* op) {
  return ((op->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0 ? 1 : 0) |
         ((op->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0 ? 2 : 0);
}

static int memory_access(const ZydisDecodedInstruction* insn, const ZydisDecodedOperand* ops) {
  int access = 0;
  for (const ZydisDecodedOperand* op = ops; op != ops + insn->operand_count; ++op)
    if (op->type == ZYDIS_OPERAND_TYPE_MEMORY) access |= access_of(op);
  return access;
}

// At address 0 a branch is to show its distance, as LLVM's does, and so it ends there.
static uint64_t start_of(const ZydisDecodedInstruction* insn, uint64_t address) {
  return address != 0 ? address : 0 - (uint64_t)insn->length;
}

#define REGISTER(key, id) \
  if ((id) != ZYDIS_REGISTER_NONE) NAMED(key, ZydisRegisterGetString(id), id)

static void zydis_facts(struct facts* out, const ZydisDecodedInstruction* insn,
                        const ZydisDecodedOperand* ops, uint64_t address) {
  const ZydisAccessedFlags* flags = insn->cpu_flags;
  NAME(INSTRUCTION, ZydisMnemonicGetString(insn->mnemonic));
  NAME(GROUP, ZydisCategoryGetString(insn->meta.category));
  for (int i = 0; i < insn->raw.prefix_count; ++i) NUMBER(PREFIX, insn->raw.prefixes[i].value);
  NUMBER(FLAGS_READ, flags ? flags->tested : 0);
  NUMBER(FLAGS_WRITTEN,
         flags ? flags->modified | flags->set_0 | flags->set_1 | flags->undefined : 0);
  NUMBER(DISPLACEMENT_OFFSET, insn->raw.disp.offset);
  NUMBER(DISPLACEMENT_SIZE, insn->raw.disp.size / 8);
  NUMBER(IMMEDIATE_OFFSET, insn->raw.imm[0].offset);
  NUMBER(IMMEDIATE_SIZE, insn->raw.imm[0].size / 8);
  NUMBER(SIZE, insn->operand_width / 8);
  PROPERTY("attributes", insn->attributes);
  PROPERTY("mask", insn->avx.mask.mode);
  PROPERTY("broadcast", insn->avx.broadcast.mode);
  PROPERTY("rounding", insn->avx.rounding.mode);
  PROPERTY("sae", insn->avx.has_sae);
  for (const ZydisDecodedOperand* op = ops; op != ops + insn->operand_count_visible; ++op) {
    if (is_absent(op)) continue;
    NEXT_OPERAND();
    if (op->type == ZYDIS_OPERAND_TYPE_REGISTER) {
      REGISTER(REGISTER, op->reg.value);
    } else if (op->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      ZyanU64 value = op->imm.value.u;
      if (op->imm.is_relative) ZydisCalcAbsoluteAddress(insn, op, start_of(insn, address), &value);
      NUMBER(IMMEDIATE, value);
    } else if (op->type == ZYDIS_OPERAND_TYPE_MEMORY) {
      MARK(MEMORY);
      // Every address has a segment, but a text leaves out the usual ones.
      if ((op->mem.segment != ZYDIS_REGISTER_DS ||
           (insn->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_DS) != 0) &&
          (op->mem.segment != ZYDIS_REGISTER_SS ||
           (insn->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_SS) != 0))
        REGISTER(SEGMENT, op->mem.segment);
      REGISTER(BASE, op->mem.base);
      REGISTER(INDEX, op->mem.index);
      NUMBER(SCALE, op->mem.scale);
      NUMBER(DISPLACEMENT, op->mem.disp.value);
    } else {
      BOTH(SPECIAL, "", op->ptr.offset);
    }
    NUMBER(ACCESS, access_of(op));
    NUMBER(SIZE, op->size / 8);
  }
}
