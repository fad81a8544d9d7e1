// The Zydis oracle, for version 4: its decoder, formatter and encoder.
#include <Zydis/Zydis.h>

#include <array>
#include <span>
#include <string>

#include "oracle/plugin_support.h"

namespace encfuzz {
namespace {

class ZydisOracle {
 public:
  ZydisOracle() {
    ZydisDecoderInit(&decoder_, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatterInit(&formatter_, ZYDIS_FORMATTER_STYLE_INTEL);
    // An operand's size is part of what is compared.
    ZydisFormatterSetProperty(&formatter_, ZYDIS_FORMATTER_PROP_FORCE_SIZE, ZYAN_TRUE);
    ZydisFormatterSetProperty(&formatter_, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
  }

  encfuzz_status decode(encfuzz_item& item) {
    if (item.lead > 0) return ENCFUZZ_NOT_CHECKED;
    if (!read(item)) return ENCFUZZ_REFUSED;
    item.length = instruction_.length;
    if ((item.want & ENCFUZZ_WANT_EFFECTS) != 0) export_effects(item);
    if ((item.want & ENCFUZZ_WANT_TEXT) == 0) return ENCFUZZ_VALID;
    item.stage = ENCFUZZ_PRINT;
    // The instruction ends at the address, so that a branch reads the same at any length.
    return ZYAN_SUCCESS(ZydisFormatterFormatInstruction(
               &formatter_, &instruction_, operands_.data(), instruction_.operand_count_visible,
               item.text, sizeof item.text, item.address - item.length, nullptr))
               ? ENCFUZZ_VALID
               : ENCFUZZ_MARKED_INVALID;
  }

  // Its operands do not fit an item, so it encodes what it makes of the item's bytes.
  encfuzz_status encode(encfuzz_item& item) {
    if (!read(item)) return ENCFUZZ_NOT_CHECKED;
    ZydisEncoderRequest request;
    ZyanUSize size = sizeof item.bytes;
    if (!ZYAN_SUCCESS(ZydisEncoderDecodedInstructionToEncoderRequest(
            &instruction_, operands_.data(), instruction_.operand_count_visible, &request)) ||
        !ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, item.bytes, &size)))
      return ENCFUZZ_REFUSED;
    item.size = size;
    return ENCFUZZ_VALID;
  }

 private:
  bool read(const encfuzz_item& item) {
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeFull(&decoder_, item.bytes, item.size, &instruction_, operands_.data()));
  }

  void export_effects(encfuzz_item& item) const {
    item.effects = ENCFUZZ_KNOWS_REGISTERS | ENCFUZZ_KNOWS_FLOW;
    const ZydisInstructionCategory category = instruction_.meta.category;
    if (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR)
      item.effects |= ENCFUZZ_BRANCH;
    if (category == ZYDIS_CATEGORY_CALL) item.effects |= ENCFUZZ_CALL;
    if (category == ZYDIS_CATEGORY_RET) item.effects |= ENCFUZZ_RETURN;
    const auto add = [&](ZydisRegister id, bool written) {
      uint8_t& count = written ? item.write_count : item.read_count;
      if (id != ZYDIS_REGISTER_NONE && count < ENCFUZZ_MAX_EFFECTS)
        (written ? item.writes : item.reads)[count++] = id;
    };
    for (const ZydisDecodedOperand& operand :
         std::span(operands_).first(instruction_.operand_count)) {
      if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
        add(operand.mem.base, false);
        add(operand.mem.index, false);
        add(operand.mem.segment, false);
        if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0)
          item.effects |= ENCFUZZ_KNOWS_MEMORY | ENCFUZZ_LOADS;
        if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0)
          item.effects |= ENCFUZZ_KNOWS_MEMORY | ENCFUZZ_STORES;
      }
      // An instruction without a mask has k0 in its place.
      if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER ||
          (operand.encoding == ZYDIS_OPERAND_ENCODING_MASK &&
           operand.reg.value == ZYDIS_REGISTER_K0))
        continue;
      // What a conditional write leaves alone has to be there before, as if it were read.
      if ((operand.actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE)) !=
          0)
        add(operand.reg.value, false);
      if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) add(operand.reg.value, true);
    }
  }

  ZydisDecoder decoder_{};
  ZydisFormatter formatter_{};
  ZydisDecodedInstruction instruction_{};
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands_{};
};

void* open_oracle(const encfuzz_config* config, char* message) {
  const PluginOptions options(*config, "zydis", ZYDIS_VERSION_MAJOR(ZYDIS_VERSION));
  if (options.get("mode") == "64") return new ZydisOracle;
  copy_text("it has no decoder for this architecture", message, ENCFUZZ_MAX_MESSAGE);
  return nullptr;
}

void describe(void* /*state*/, encfuzz_write write, void* sink) {
  std::string text = "encfuzz-table 1\nregisters";
  for (int id = 1; id <= ZYDIS_REGISTER_MAX_VALUE; ++id)
    text.append(" ").append(ZydisRegisterGetString(static_cast<ZydisRegister>(id)));
  text += '\n';
  write(sink, text.data(), text.size());
}

}  // namespace
}  // namespace encfuzz

const encfuzz_oracle* encfuzz_oracle_v1() {
  using encfuzz::ZydisOracle;
  static const ZyanU64 number = ZydisGetVersion();
  static const std::string version = std::to_string(ZYDIS_VERSION_MAJOR(number)) + "." +
                                     std::to_string(ZYDIS_VERSION_MINOR(number)) + "." +
                                     std::to_string(ZYDIS_VERSION_PATCH(number));
  static const encfuzz_oracle oracle = {
      .name = "zydis",
      .version = version.c_str(),
      .open = encfuzz::open_oracle,
      .close = [](void* state) { delete static_cast<ZydisOracle*>(state); },
      .decode = encfuzz::answer_each<ZydisOracle, &ZydisOracle::decode>,
      .encode = encfuzz::answer_each<ZydisOracle, &ZydisOracle::encode>,
      .print = nullptr,
      .assemble = nullptr,
      .features = nullptr,
      .describe = encfuzz::describe,
  };
  return &oracle;
}
