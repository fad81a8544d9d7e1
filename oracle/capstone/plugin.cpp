// The Capstone oracle, for versions 4 and later.
#include <capstone/capstone.h>

#include <array>
#include <cctype>
#include <cstddef>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "oracle/capstone/architectures.h"
#include "oracle/hex_marks.h"
#include "oracle/plugin_support.h"

namespace encfuzz {
namespace {

constexpr unsigned kMaxRegisters = 2048;

struct Choice {
  const Architecture* architecture;
  cs_mode mode;
  cs_opt_value syntax;
};

// Later builds of version 6 say so of what the architecture calls unpredictable.
template <typename Instruction>
bool is_illegal(const Instruction& instruction) {
  if constexpr (requires { instruction.illegal; }) return instruction.illegal;
  return false;
}

// From version 6 on, an alias has an id of its own.
template <typename Instruction>
uint64_t alias_of(const Instruction& instruction) {
  if constexpr (requires { instruction.alias_id; })
    return instruction.is_alias ? instruction.alias_id : 0;
  return 0;
}

// Some details come from locals that Capstone never sets, and should not change from run to run.
[[gnu::noinline]] void clear_stack() {
  std::array<char, 8192> below;
  explicit_bzero(below.data(), below.size());
}

// A handle with room for one instruction.
class Engine {
 public:
  Engine(const Choice& choice, bool detail)
      : error_(cs_open(choice.architecture->id, choice.mode, &handle_)) {
    if (error_ != CS_ERR_OK) return;
    if (detail) cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    if (choice.syntax != CS_OPT_OFF) cs_option(handle_, CS_OPT_SYNTAX, choice.syntax);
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

  // cs_disasm_iter leaves some of the last instruction there, which only a lead may do.
  void clear_instruction() {
    *instruction_ = {.detail = instruction_->detail};
    if (instruction_->detail != nullptr) *instruction_->detail = {};
  }

  const cs_insn* decode(const uint8_t* code, size_t size, uint64_t address) {
    return cs_disasm_iter(handle_, &code, &size, &address, instruction_) ? instruction_ : nullptr;
  }

 private:
  csh handle_ = 0;
  cs_err error_;
  cs_insn* instruction_ = nullptr;
};

class CapstoneOracle {
 public:
  CapstoneOracle(const Choice& choice, std::vector<std::string> stateful)
      : choice_(choice), stateful_(std::move(stateful)) {}

  Engine& engine(bool detail) {
    std::unique_ptr<Engine>& engine = engines_[detail ? 1 : 0];
    if (!engine) engine = std::make_unique<Engine>(choice_, detail);
    return *engine;
  }

  encfuzz_status decode(encfuzz_item& item) { return decode_with(item, scratch_); }

  encfuzz_status decode_with(encfuzz_item& item, encfuzz_detail& facts) {
    const bool detail = (item.want & (ENCFUZZ_WANT_EFFECTS | ENCFUZZ_WANT_DETAIL)) != 0;
    Engine& chosen = engine(detail);
    const uint8_t* code = input_.place(item);
    chosen.clear_instruction();
    if (detail) clear_stack();
    if (item.lead > 0 && chosen.decode(code, item.lead, item.address) == nullptr)
      return ENCFUZZ_NOT_CHECKED;
    const cs_insn* instruction =
        chosen.decode(code + item.lead, item.size - item.lead, item.address);
    encfuzz_status status = ENCFUZZ_REFUSED;
    if (instruction != nullptr) {
      item.length = instruction->size;
      static_assert(sizeof instruction->mnemonic + sizeof instruction->op_str <= sizeof item.text);
      char* end = stpcpy(item.text, instruction->mnemonic);
      if (instruction->op_str[0] != '\0') stpcpy(stpcpy(end, " "), instruction->op_str);
      if (choice_.architecture->id == CS_ARCH_M68K)
        copy_text(with_c_hex(item.text), item.text, sizeof item.text);
      if (detail) export_detail(chosen.handle(), *instruction, item, facts);
      status = is_illegal(*instruction) ? ENCFUZZ_SOFT_FAIL : ENCFUZZ_VALID;
    }
    // A handle remembers an open IT block, and has no call to forget it.
    if (item.lead > 0 ||
        (instruction != nullptr && any_pattern_matches(stateful_, instruction->mnemonic)))
      engines_[detail ? 1 : 0].reset();
    return status;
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
  // False if it has only those that no operand names.
  static bool export_registers(csh handle, const cs_insn& instruction, encfuzz_item& item) {
    const auto take = [](const uint16_t* ids, uint8_t count, uint16_t* to, uint8_t& taken) {
      taken = std::min<uint8_t>(count, ENCFUZZ_MAX_EFFECTS);
      std::copy_n(ids, taken, to);
    };
    const cs_detail& detail = *instruction.detail;
    cs_regs reads;
    cs_regs writes;
    uint8_t read_count = 0;
    uint8_t write_count = 0;
    const bool all =
        cs_regs_access(handle, &instruction, reads, &read_count, writes, &write_count) == CS_ERR_OK;
    take(all ? reads : detail.regs_read, all ? read_count : detail.regs_read_count, item.reads,
         item.read_count);
    take(all ? writes : detail.regs_write, all ? write_count : detail.regs_write_count, item.writes,
         item.write_count);
    return all;
  }

  static uint8_t memory_effects(const encfuzz_detail& detail) {
    int64_t access = 0;
    uint8_t memory = 0;
    for (const encfuzz_fact& fact : std::span(detail.facts, detail.count)) {
      if (fact.key == ENCFUZZ_FACT_MEMORY) memory = fact.operand;
      if (fact.key == ENCFUZZ_FACT_ACCESS && fact.operand == memory) access |= fact.value;
    }
    return ENCFUZZ_KNOWS_MEMORY | ((access & CS_AC_READ) != 0 ? ENCFUZZ_LOADS : 0) |
           ((access & CS_AC_WRITE) != 0 ? ENCFUZZ_STORES : 0);
  }

  void export_detail(csh handle, const cs_insn& instruction, encfuzz_item& item,
                     encfuzz_detail& detail) const {
    const Architecture& architecture = *choice_.architecture;
    item.stage = ENCFUZZ_EFFECTS;
    item.effects = ENCFUZZ_KNOWS_FLOW;
    if (cs_insn_group(handle, &instruction, CS_GRP_JUMP)) item.effects |= ENCFUZZ_BRANCH;
    if (cs_insn_group(handle, &instruction, CS_GRP_CALL)) item.effects |= ENCFUZZ_CALL;
    if (cs_insn_group(handle, &instruction, CS_GRP_RET)) item.effects |= ENCFUZZ_RETURN;

    detail.count = 0;
    facts out{handle, FactWriter(detail)};
    if (export_registers(handle, instruction, item)) {
      item.effects |= ENCFUZZ_KNOWS_REGISTERS;
    } else {
      out.writer.add(ENCFUZZ_FACT_IMPLICIT_REGISTERS, nullptr, 1);
    }
    if ((item.want & ENCFUZZ_WANT_DIGEST) != 0) {
      const std::string_view raw(reinterpret_cast<const char*>(instruction.detail),
                                 offsetof(cs_detail, x86) + architecture.detail_size);
      out.writer.add(
          ENCFUZZ_FACT_DIGEST, nullptr,
          static_cast<int64_t>(std::hash<std::string_view>()(raw) + alias_of(instruction)));
    }
    common_facts(&out, &instruction);
    architecture.read_facts(&out, instruction.detail);
    if (architecture.has_accesses) item.effects |= memory_effects(detail);
  }

  Choice choice_;
  GuardedInput input_;
  encfuzz_detail scratch_{};  // For an item that wants only effects.
  std::vector<std::string> stateful_;
  std::array<std::unique_ptr<Engine>, 2> engines_;
};

void* open_oracle(const encfuzz_config* config, char* message) {
  const PluginOptions options(*config, "capstone", CS_API_MAJOR);
  const auto* architecture =
      std::ranges::find(kArchitectures, options.get("arch"), &Architecture::name);
  if (architecture == kArchitectures.end() || !cs_support(architecture->id))
    return refuse("it has no decoder for this architecture", message);
  unsigned mode = 0;
  for (const std::string& name : options.list("modes")) {
    const std::optional<unsigned> bits = mode_named(name);
    if (!bits) return refuse("unknown mode " + name, message);
    mode |= *bits;
  }
  const std::string syntax = options.get("syntax");
  if (!syntax.empty() && syntax != "ATT" && syntax != "NOREGNAME")
    return refuse("unknown syntax " + syntax, message);
  const cs_opt_value chosen = syntax == "ATT" ? CS_OPT_SYNTAX_ATT : CS_OPT_SYNTAX_NOREGNAME;
  auto oracle = std::make_unique<CapstoneOracle>(
      Choice{architecture, static_cast<cs_mode>(mode), syntax.empty() ? CS_OPT_OFF : chosen},
      options.list("stateful"));
  if (const cs_err error = oracle->engine(true).error(); error != CS_ERR_OK)
    return refuse(cs_strerror(error), message);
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
      .describe =
          [](void* state, encfuzz_write write, void* sink) {
            const std::string text = static_cast<CapstoneOracle*>(state)->describe();
            write(sink, text.data(), text.size());
          },
  };
  return &oracle;
}

void encfuzz_detail_v1(void* state, encfuzz_item* items, encfuzz_detail* details, size_t count) {
  for (size_t i = 0; i < count; ++i)
    items[i].status =
        static_cast<encfuzz::CapstoneOracle*>(state)->decode_with(items[i], details[i]);
}

uint32_t encfuzz_abilities_v1(void* /*state*/) {
  return ENCFUZZ_CAN_DECODE | ENCFUZZ_CAN_DETAIL | ENCFUZZ_CAN_FOLLOW;
}
