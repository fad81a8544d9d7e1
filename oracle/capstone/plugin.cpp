// The Capstone oracle, for versions 4 and later.
#include <capstone/capstone.h>

#include <array>
#include <cctype>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "oracle/plugin_support.h"

namespace encfuzz {
namespace {

constexpr unsigned kMaxRegisters = 2048;

struct Named {
  std::string_view name;
  int value;
};

constexpr std::array kArchitectures = {
    Named{"arm", CS_ARCH_ARM},       Named{"mips", CS_ARCH_MIPS},       Named{"x86", CS_ARCH_X86},
    Named{"ppc", CS_ARCH_PPC},       Named{"sparc", CS_ARCH_SPARC},
#if CS_API_MAJOR >= 6
    Named{"arm64", CS_ARCH_AARCH64}, Named{"systemz", CS_ARCH_SYSTEMZ},
#else
    Named{"arm64", CS_ARCH_ARM64}, Named{"systemz", CS_ARCH_SYSZ},
#endif
#if CS_API_MAJOR >= 5
    Named{"bpf", CS_ARCH_BPF},       Named{"riscv", CS_ARCH_RISCV},
#endif
};
constexpr std::array<Named, 11> kModes = {{{"thumb", CS_MODE_THUMB},
                                           {"mclass", CS_MODE_MCLASS},
                                           {"v8", CS_MODE_V8},
                                           {"v9", CS_MODE_V9},
                                           {"32", CS_MODE_32},
                                           {"64", CS_MODE_64},
                                           {"big-endian", static_cast<int>(CS_MODE_BIG_ENDIAN)},
                                           {"ebpf", 1 << 0},
                                           {"riscv32", 1 << 0},
                                           {"riscv64", 1 << 1},
                                           {"riscvc", 1 << 2}}};

template <size_t N>
int value_of(const std::array<Named, N>& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Named::name);
  return found == table.end() ? -1 : found->value;
}

// The accesses of the memory operands in an architecture's details.
template <typename Details, typename Type>
unsigned memory_access(const Details& details, Type memory) {
  unsigned access = 0;
  for (const auto& operand : std::span(details.operands, details.op_count))
    if (operand.type == memory) access |= operand.access;
  return access;
}

// Only these architectures give an operand's access.
unsigned memory_access(cs_arch architecture, const cs_detail& detail) {
  if (architecture == CS_ARCH_X86) return memory_access(detail.x86, X86_OP_MEM);
  if (architecture == CS_ARCH_ARM) return memory_access(detail.arm, ARM_OP_MEM);
#if CS_API_MAJOR >= 6
  if (architecture == CS_ARCH_AARCH64) return memory_access(detail.aarch64, AARCH64_OP_MEM);
#else
  if (architecture == CS_ARCH_ARM64) return memory_access(detail.arm64, ARM64_OP_MEM);
#endif
  return 0;
}

// A handle with room for one instruction.
class Engine {
 public:
  Engine(cs_arch architecture, cs_mode mode, bool detail)
      : error_(cs_open(architecture, mode, &handle_)) {
    if (error_ != CS_ERR_OK) return;
    if (detail) cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    instruction_ = cs_malloc(handle_);
  }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() {
    if (error_ != CS_ERR_OK) return;
    cs_free(instruction_, 1);
    cs_close(&handle_);
  }

  cs_err error() const { return error_; }
  csh handle() const { return handle_; }

  const cs_insn* decode(const encfuzz_item& item, unsigned offset) {
    const uint8_t* code = item.bytes + offset;
    size_t size = item.size - offset;
    uint64_t address = item.address;
    return cs_disasm_iter(handle_, &code, &size, &address, instruction_) ? instruction_ : nullptr;
  }

 private:
  csh handle_ = 0;
  cs_err error_;
  cs_insn* instruction_ = nullptr;
};

class CapstoneOracle {
 public:
  CapstoneOracle(cs_arch architecture, cs_mode mode, std::vector<std::string> stateful)
      : architecture_(architecture), mode_(mode), stateful_(std::move(stateful)) {}

  Engine& engine(bool detail) {
    std::unique_ptr<Engine>& engine = engines_[detail ? 1 : 0];
    if (!engine) engine = std::make_unique<Engine>(architecture_, mode_, detail);
    return *engine;
  }

  encfuzz_status decode(encfuzz_item& item) {
    const bool detail = (item.want & ENCFUZZ_WANT_EFFECTS) != 0;
    Engine& chosen = engine(detail);
    if (item.lead > 0 && chosen.decode(item, 0) == nullptr) return ENCFUZZ_NOT_CHECKED;
    const cs_insn* instruction = chosen.decode(item, item.lead);
    if (instruction != nullptr) {
      item.length = instruction->size;
      static_assert(sizeof instruction->mnemonic + sizeof instruction->op_str <= sizeof item.text);
      char* end = stpcpy(item.text, instruction->mnemonic);
      if (instruction->op_str[0] != '\0') stpcpy(stpcpy(end, " "), instruction->op_str);
      if (detail) export_effects(chosen.handle(), *instruction, item);
    }
    // A handle remembers an open IT block, and has no call to forget it.
    if (item.lead > 0 ||
        (instruction != nullptr && any_pattern_matches(stateful_, instruction->mnemonic)))
      engines_[detail ? 1 : 0].reset();
    return instruction != nullptr ? ENCFUZZ_VALID : ENCFUZZ_REFUSED;
  }

  // Every number up to the limit needs a name of its own, whether or not Capstone has one.
  std::string describe() {
    std::string text = "encfuzz-table 1\nregisters";
    std::set<std::string> taken;
    for (unsigned id = 1; id < kMaxRegisters; ++id) {
      const char* known = cs_reg_name(engine(false).handle(), id);
      std::string name = known != nullptr ? known : "";
      std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
      if (name.empty() || !taken.insert(name).second) name = "_" + std::to_string(id);
      text += " " + name;
    }
    return text + "\n";
  }

 private:
  void export_effects(csh handle, const cs_insn& instruction, encfuzz_item& item) const {
    item.stage = ENCFUZZ_EFFECTS;
    item.effects = ENCFUZZ_KNOWS_FLOW;
    if (cs_insn_group(handle, &instruction, CS_GRP_JUMP)) item.effects |= ENCFUZZ_BRANCH;
    if (cs_insn_group(handle, &instruction, CS_GRP_CALL)) item.effects |= ENCFUZZ_CALL;
    if (cs_insn_group(handle, &instruction, CS_GRP_RET)) item.effects |= ENCFUZZ_RETURN;
    if (const unsigned access = memory_access(architecture_, *instruction.detail); access != 0)
      item.effects |= ENCFUZZ_KNOWS_MEMORY | ((access & CS_AC_READ) != 0 ? ENCFUZZ_LOADS : 0) |
                      ((access & CS_AC_WRITE) != 0 ? ENCFUZZ_STORES : 0);
    cs_regs reads;
    cs_regs writes;
    uint8_t read_count = 0;
    uint8_t write_count = 0;
    if (cs_regs_access(handle, &instruction, reads, &read_count, writes, &write_count) != CS_ERR_OK)
      return;
    item.effects |= ENCFUZZ_KNOWS_REGISTERS;
    item.read_count = std::min<uint8_t>(read_count, ENCFUZZ_MAX_EFFECTS);
    item.write_count = std::min<uint8_t>(write_count, ENCFUZZ_MAX_EFFECTS);
    std::copy_n(reads, item.read_count, item.reads);
    std::copy_n(writes, item.write_count, item.writes);
  }

  cs_arch architecture_;
  cs_mode mode_;
  std::vector<std::string> stateful_;
  std::array<std::unique_ptr<Engine>, 2> engines_;
};

void* open_oracle(const encfuzz_config* config, char* message) {
  const auto refuse = [&](const std::string& cause) {
    copy_text(cause, message, ENCFUZZ_MAX_MESSAGE);
    return nullptr;
  };
  const PluginOptions options(*config, "capstone", CS_API_MAJOR);
  const int architecture = value_of(kArchitectures, options.get("arch"));
  if (architecture < 0 || !cs_support(architecture))
    return refuse("it has no decoder for this architecture");
  int mode = 0;
  for (const std::string& name : options.list("modes")) {
    if (value_of(kModes, name) == -1) return refuse("unknown mode " + name);
    mode |= value_of(kModes, name);
  }
  auto oracle = std::make_unique<CapstoneOracle>(
      static_cast<cs_arch>(architecture), static_cast<cs_mode>(mode), options.list("stateful"));
  if (const cs_err error = oracle->engine(true).error(); error != CS_ERR_OK)
    return refuse(cs_strerror(error));
  return oracle.release();
}

}  // namespace
}  // namespace encfuzz

const encfuzz_oracle* encfuzz_oracle_v1() {
  using encfuzz::CapstoneOracle;
  static const std::string version = std::to_string(CS_VERSION_MAJOR) + "." +
                                     std::to_string(CS_VERSION_MINOR) + "." +
                                     std::to_string(CS_VERSION_EXTRA);
  static const encfuzz_oracle oracle = {
      .name = "capstone",
      .version = version.c_str(),
      .open = encfuzz::open_oracle,
      .close = [](void* state) { delete static_cast<CapstoneOracle*>(state); },
      .decode = encfuzz::answer_each<CapstoneOracle, &CapstoneOracle::decode>,
      .encode = nullptr,
      .print = nullptr,
      .assemble = nullptr,
      .features = nullptr,
      .describe =
          [](void* state, encfuzz_write write, void* sink) {
            const std::string text = static_cast<CapstoneOracle*>(state)->describe();
            write(sink, text.data(), text.size());
          },
  };
  return &oracle;
}
