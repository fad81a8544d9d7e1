#include "conformance/report/phrases.h"

#include "oracle/encfuzz_oracle.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {

std::string plain(std::string_view text) { return printable(text, ENCFUZZ_MAX_TEXT); }
std::string code(std::string_view text) { return "`" + plain(text) + "`"; }

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string bits_named(std::string_view bits) {
  return fmt::format("bit{} {}", bits.find_first_of(":, ") == bits.npos ? "" : "s", bits);
}

std::string name_for_reader(const Identity& oracle) {
  std::string name = oracle.product;
  if (oracle.product == kLlvm) name = "LLVM";
  if (oracle.product == kCapstone) name = "Capstone";
  if (oracle.product == kZydis) name = "Zydis";
  if (oracle.product == kQemu) name = "QEMU";
  if (oracle.product == kGas) name = "GNU as";
  if (oracle.label == oracle.series())
    return name + " " + std::string(cut(oracle.version, ".").first);
  if (oracle.label == "table")
    return oracle.product.empty() || oracle.product == "tablegen" ? "The table" : name;
  return oracle.label == oracle.product ? name : oracle.label;
}

std::string setting_phrase(const Setting& setting) {
  std::string phrase;
  if (setting.before.size > 0) phrase += " after " + to_hex(setting.before);
  if (setting.address != 0) phrase += fmt::format(" at {:#x}", setting.address);
  if (!setting.syntax.empty()) phrase += fmt::format(" in {} syntax", printable(setting.syntax));
  return phrase;
}

std::vector<std::string> setting_options(const Setting& setting) {
  std::vector<std::string> options;
  if (setting.before.size > 0) options.push_back("--before=" + to_hex(setting.before));
  if (setting.address != 0) options.push_back(fmt::format("--address={:#x}", setting.address));
  if (!setting.syntax.empty()) options.push_back("--syntax=" + setting.syntax);
  return options;
}

std::string input_text(const Input& input) {
  return input.text.empty() ? to_hex(input.bytes) + setting_phrase(input.setting) : input.text;
}

}  // namespace encfuzz
