// The binutils oracle: the disassemblers of objdump, for version 2.40 and later.
#define PACKAGE "encfuzz"  // bfd.h refuses a program that has not named itself.
#include <dis-asm.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>

#include "oracle/plugin_support.h"

namespace encfuzz {
namespace {

constexpr unsigned kLongestBlock = 4;

// Each disassembler has its own way to say, in its text, that it has no instruction.
const std::vector<std::string> kRefusals = {
    "",        ".*",       "0x*",           "*(bad)*",    "*{bad}*",
    "*-bad}*", "unknown*", "*<UNDEFINED>*", "undefined*", "*; undefined*"};
const std::vector<std::string> kObjections = {
    "*<illegal*", "*<overflow*", "*<undefined*", "*<bad *", "*<und>*", "*[?][?]*", "*,unknown"};

class BinutilsOracle {
 public:
  BinutilsOracle(const bfd_arch_info_type& machine, const PluginOptions& options)
      : options_(options.get("options")),
        stateful_(options.list("stateful")),
        address_bits_(machine.bits_per_address) {
    const bool big = options.get("endian") == "big";
    disassemble_ = disassembler(machine.arch, big, machine.mach, nullptr);
    init_disassemble_info(&info_, this, print, print_styled);
    info_.arch = machine.arch;
    info_.mach = machine.mach;
    info_.flags |= USER_SPECIFIED_MACHINE_TYPE;
    info_.endian = info_.endian_code = big ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
    info_.disassembler_options = options_.empty() ? nullptr : options_.c_str();
    info_.read_memory_func = read_memory;
    info_.memory_error_func = [](int, bfd_vma, disassemble_info*) {};
    // As a signed number, which at address 0 is the offset that LLVM prints.
    info_.print_address_func = [](bfd_vma address, disassemble_info* info) {
      const int unused = 64 - static_cast<BinutilsOracle*>(info->stream)->address_bits_;
      print(info->stream, "%lld", static_cast<long long>(address << unused) >> unused);
    };
    disassemble_init_for_target(&info_);
    for (const std::string& byte : options.list("filler"))
      filler_.push_back(std::strtoul(byte.c_str(), nullptr, 16));
  }
  BinutilsOracle(const BinutilsOracle&) = delete;
  BinutilsOracle& operator=(const BinutilsOracle&) = delete;
  ~BinutilsOracle() { disassemble_free_target(&info_); }

  bool works() const { return disassemble_ != nullptr; }

  // RISC-V's disassembler learns its extensions only from an object file, and then keeps them.
  void show_symbol(const std::string& name) {
    bfd_target format{};
    format.flavour = bfd_target_elf_flavour;
    bfd file{};
    file.xvec = &format;
    asymbol symbol{};
    symbol.the_bfd = &file;
    symbol.name = name.c_str();
    symbol.section = bfd_abs_section_ptr;
    asymbol* table = &symbol;
    info_.symtab = &table;
    info_.symtab_size = 1;
    const std::array<uint8_t, ENCFUZZ_MAX_BYTES> zeros{};
    run({zeros.data(), zeros.size()}, 0);
    info_.symtab = nullptr;
    info_.symtab_size = 0;
  }

  encfuzz_status decode(encfuzz_item& item) {
    if (item.lead > 0) run({item.bytes, item.lead}, item.address - item.lead);
    const unsigned available = item.size - item.lead;
    const int length = run({item.bytes + item.lead, available}, item.address);
    const encfuzz_status status = length > 0 ? judge() : ENCFUZZ_REFUSED;
    if (status != ENCFUZZ_REFUSED) {
      item.length = length;
      copy_text(instruction_, item.text, sizeof item.text);
    }
    if (item.lead > 0 || any_pattern_matches(stateful_, instruction_.c_str())) end_block();
    return status;
  }

 private:
  // An open block is kept in static variables, so it has to be run to its end. An IT block goes on
  // only at the very next address, and so the first of these does not count.
  void end_block() {
    for (size_t i = 0; i <= kLongestBlock && !filler_.empty(); ++i)
      run({filler_.data(), filler_.size()}, i * filler_.size());
  }

  int run(std::span<const uint8_t> bytes, bfd_vma address) {
    bytes_ = bytes;
    address_ = address;
    text_.clear();
    comment_ = std::string::npos;
    const int length = disassemble_(address, &info_);
    instruction_.assign(text_, 0, std::min(comment_, text_.find("\t@")));
    instruction_.erase(instruction_.find_last_not_of(" \t") + 1);
    return length;
  }

  encfuzz_status judge() const {
    if (instruction_.empty() || any_pattern_matches(kRefusals, text_.c_str()))
      return ENCFUZZ_REFUSED;
    if (any_pattern_matches(kObjections, text_.c_str())) return ENCFUZZ_MARKED_INVALID;
    return text_.contains("UNPREDICTABLE") || text_.contains("unpredictable") ? ENCFUZZ_SOFT_FAIL
                                                                              : ENCFUZZ_VALID;
  }

  static int read_memory(bfd_vma address, bfd_byte* to, unsigned size, disassemble_info* info) {
    const auto& self = *static_cast<BinutilsOracle*>(info->stream);
    const bfd_vma offset = address - self.address_;
    if (offset > self.bytes_.size() || size > self.bytes_.size() - offset) return 1;
    std::ranges::copy(self.bytes_.subspan(offset, size), to);
    return 0;
  }

  [[gnu::format(printf, 2, 0)]] int append(const char* format, va_list arguments) {
    std::array<char, ENCFUZZ_MAX_TEXT> piece{};
    const int size = std::vsnprintf(piece.data(), piece.size(), format, arguments);
    text_ += piece.data();
    return size;
  }

  // libopcodes wants printf's signature.
  [[gnu::format(printf, 2, 3)]] static int print(void* stream, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int size = static_cast<BinutilsOracle*>(stream)->append(format, arguments);
    va_end(arguments);
    return size;
  }

  [[gnu::format(printf, 3, 4)]] static int print_styled(void* stream, disassembler_style style,
                                                        const char* format, ...) {
    auto& self = *static_cast<BinutilsOracle*>(stream);
    if (style == dis_style_comment_start)
      self.comment_ = std::min(self.comment_, self.text_.size());
    va_list arguments;
    va_start(arguments, format);
    const int size = self.append(format, arguments);
    va_end(arguments);
    return size;
  }

  std::string options_;
  std::vector<std::string> stateful_;
  int address_bits_;
  std::vector<uint8_t> filler_;
  disassembler_ftype disassemble_ = nullptr;
  disassemble_info info_{};
  std::span<const uint8_t> bytes_;
  bfd_vma address_ = 0;
  std::string text_;
  size_t comment_ = 0;       // Where it begins in the text.
  std::string instruction_;  // The text without it.
};

void* open_oracle(const encfuzz_config* config, char* message) {
  const PluginOptions options(*config, "binutils", 2);
  const std::string name = options.get("machine");
  if (name.empty()) return refuse("the target's profile gives no binutils.machine", message);
  bfd_init();
  const bfd_arch_info_type* machine = bfd_scan_arch(name.c_str());
  if (machine == nullptr) return refuse("it does not know the machine " + name, message);
  auto oracle = std::make_unique<BinutilsOracle>(*machine, options);
  if (!oracle->works()) return refuse("it has no disassembler for " + name, message);
  if (const std::string symbol = options.get("mapping_symbol"); !symbol.empty())
    oracle->show_symbol(symbol);
  return oracle.release();
}

}  // namespace
}  // namespace encfuzz

const encfuzz_oracle* encfuzz_oracle_v1() {
  using encfuzz::BinutilsOracle;
  static const encfuzz_oracle oracle = {
      .name = "binutils",
      .version = BINUTILS_VERSION,
      .open = encfuzz::open_oracle,
      .close = [](void* state) { delete static_cast<BinutilsOracle*>(state); },
      .decode = encfuzz::answer_each<BinutilsOracle, &BinutilsOracle::decode>,
  };
  return &oracle;
}

uint32_t encfuzz_abilities_v1(void* /*state*/) { return ENCFUZZ_CAN_DECODE | ENCFUZZ_CAN_FOLLOW; }

// It has no detail, but takes any lead.
void encfuzz_detail_v1(void* state, encfuzz_item* items, encfuzz_detail* /*details*/,
                       size_t count) {
  encfuzz_oracle_v1()->decode(state, items, count);
}
