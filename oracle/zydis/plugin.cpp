// The Zydis oracle, for version 4: its decoder, formatter and encoder.
#include <Zydis/Zydis.h>

#include <array>
#include <string>

#include "oracle/fact_macros.h"
#include "oracle/plugin_support.h"

// NOLINTBEGIN: the reader is C.
struct facts {
  encfuzz::FactWriter writer;
};
// NOLINTEND

#include "oracle/zydis/detail.h"

namespace encfuzz {
namespace {

class ZydisOracle {
 public:
  ZydisOracle(int bits, ZydisFormatterStyle style) {
    start_decoder(&decoder_, bits);
    ZydisFormatterInit(&formatter_, style);
    // An operand's size is part of what is compared.
    ZydisFormatterSetProperty(&formatter_, ZYDIS_FORMATTER_PROP_FORCE_SIZE, ZYAN_TRUE);
    ZydisFormatterSetProperty(&formatter_, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
  }

  encfuzz_status decode(encfuzz_item& item) {
    const uint8_t* code = input_.place(item);
    if (item.lead > 0 && !read(code, item.lead)) return ENCFUZZ_NOT_CHECKED;
    if (!read(code + item.lead, item.size - item.lead)) return ENCFUZZ_REFUSED;
    item.length = instruction_.length;
    if ((item.want & ENCFUZZ_WANT_EFFECTS) != 0) export_effects(item);
    if ((item.want & ENCFUZZ_WANT_TEXT) == 0) return ENCFUZZ_VALID;
    item.stage = ENCFUZZ_PRINT;

    return ZYAN_SUCCESS(ZydisFormatterFormatInstruction(
               &formatter_, &instruction_, operands_.data(), instruction_.operand_count_visible,
               item.text, sizeof item.text, start_of(&instruction_, item.address), nullptr))
               ? ENCFUZZ_VALID
               : ENCFUZZ_MARKED_INVALID;
  }

  encfuzz_status decode_with(encfuzz_item& item, encfuzz_detail& detail) {
    const encfuzz_status status = decode(item);
    facts out{FactWriter(detail)};
    if (item.length > 0) zydis_facts(&out, &instruction_, operands_.data(), item.address);
    return status;
  }

  // Its operands do not fit an item, so it encodes what it makes of the item's bytes.
  encfuzz_status encode(encfuzz_item& item) {
    if (!read(item.bytes, item.size)) return ENCFUZZ_NOT_CHECKED;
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
  bool read(const uint8_t* code, size_t size) {
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeFull(&decoder_, code, size, &instruction_, operands_.data()));
  }

  void export_effects(encfuzz_item& item) const {
    item.effects = ENCFUZZ_KNOWS_REGISTERS | ENCFUZZ_KNOWS_FLOW | ENCFUZZ_KNOWS_MEMORY |
                   (memory_access(&instruction_, operands_.data()) * ENCFUZZ_LOADS);
    const ZydisInstructionCategory category = instruction_.meta.category;
    if (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR)
      item.effects |= ENCFUZZ_BRANCH;
    if (category == ZYDIS_CATEGORY_CALL) item.effects |= ENCFUZZ_CALL;
    if (category == ZYDIS_CATEGORY_RET) item.effects |= ENCFUZZ_RETURN;
    static_assert(3 * ZYDIS_MAX_OPERAND_COUNT <= ENCFUZZ_MAX_EFFECTS);
    item.read_count = accessed_registers(&instruction_, operands_.data(), 0, item.reads);
    item.write_count = accessed_registers(&instruction_, operands_.data(), 1, item.writes);
  }

  GuardedInput input_;
  ZydisDecoder decoder_{};
  ZydisFormatter formatter_{};
  ZydisDecodedInstruction instruction_{};
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands_{};
};

void* open_oracle(const encfuzz_config* config, char* message) {
  const PluginOptions options(*config, "zydis", ZYDIS_VERSION_MAJOR(ZYDIS_VERSION));
  if (const std::string mode = options.get("mode"); mode == "64" || mode == "32" || mode == "16")
    return new ZydisOracle(std::stoi(mode), options.get("syntax") == "ATT"
                                                ? ZYDIS_FORMATTER_STYLE_ATT
                                                : ZYDIS_FORMATTER_STYLE_INTEL);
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
      .describe = encfuzz::describe,
  };
  return &oracle;
}

void encfuzz_detail_v1(void* state, encfuzz_item* items, encfuzz_detail* details, size_t count) {
  for (size_t i = 0; i < count; ++i)
    items[i].status = static_cast<encfuzz::ZydisOracle*>(state)->decode_with(items[i], details[i]);
}

uint32_t encfuzz_abilities_v1(void* /*state*/) {
  return ENCFUZZ_CAN_DECODE | ENCFUZZ_CAN_ENCODE | ENCFUZZ_CAN_DETAIL | ENCFUZZ_CAN_FOLLOW;
}
