// The gas oracle: the GNU assembler for the target, from the PATH.
#include <gelf.h>

#include <charconv>
#include <csignal>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "oracle/memory_file.h"
#include "oracle/plugin_support.h"
#include "oracle/process.h"

namespace encfuzz {
namespace {

struct Run {
  std::string messages;
  std::string object;
  int signal = 0;
};

// Nothing if the program cannot be started.
std::optional<Run> run_gas(std::vector<std::string> words, const std::string& source) {
  const MemoryFile input(source);
  const MemoryFile messages;
  const MemoryFile object;
  Process gas = Process::spawn(
      std::move(words),
      {{input.fd(), STDIN_FILENO}, {messages.fd(), STDERR_FILENO}, {object.fd(), STDOUT_FILENO}});
  if (!gas) return std::nullopt;
  const int status = gas.wait();
  return Run{messages.text(), object.text(), WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

// From `GNU assembler (GNU Binutils for Debian) 2.40`; empty if there is no such program.
std::string version_of(const std::string& program) {
  const std::string text = run_gas({program, "--version"}, "").value_or(Run{}).object;
  const std::string line = text.substr(0, text.find('\n'));
  const size_t at = line.find_first_of("0123456789", line.rfind(' '));
  return line.starts_with("GNU assembler") && at != std::string::npos ? line.substr(at) : "";
}

// A plugin states its version once, and `open` then gives that of the target's assembler.
char version[32] = "2";

struct Outcome {
  std::string bytes;
  std::string error;
  std::string warning;
  bool relocated = false;
  bool ended = false;  // The object has its end.
};

size_t number_in(std::string_view text) {
  size_t number = SIZE_MAX;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

// Item N has the section `.text.N`, which may be padded after the symbol `end.N`.
void read_object(std::string& object, std::span<Outcome> outcomes) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(object.data(), object.size()),
                                                     elf_end);
  std::map<size_t, size_t> item_of_section;
  std::vector<size_t> relocated;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    gelf_getshdr(section, &header);
    if (header.sh_type == SHT_REL || header.sh_type == SHT_RELA)
      relocated.push_back(header.sh_info);
    GElf_Sym symbol;
    for (int i = 0; header.sh_type == SHT_SYMTAB &&
                    gelf_getsym(elf_getdata(section, nullptr), i, &symbol) != nullptr;
         ++i) {
      const std::string_view name = elf_strptr(elf.get(), header.sh_link, symbol.st_name);
      const size_t item = name.starts_with("end.") ? number_in(name.substr(4)) : SIZE_MAX;
      const Elf_Data* data = elf_rawdata(elf_getscn(elf.get(), symbol.st_shndx), nullptr);
      if (item >= outcomes.size()) continue;
      item_of_section[symbol.st_shndx] = item;
      outcomes[item].ended = true;
      if (data != nullptr && data->d_buf != nullptr)
        outcomes[item].bytes.assign(static_cast<const char*>(data->d_buf),
                                    std::min<size_t>(symbol.st_value, data->d_size));
    }
  }
  for (const size_t section : relocated)
    if (item_of_section.contains(section)) outcomes[item_of_section[section]].relocated = true;
}

// From `{standard input}:12: Error: bad register`. `items` has the item of each line.
void read_messages(const std::string& messages, std::span<const size_t> items,
                   std::span<Outcome> outcomes) {
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    const size_t level = line.find(": ");
    const size_t number = number_in(std::string_view(line).substr(line.find(':') + 1));
    if (level == std::string::npos || number >= items.size() || items[number] == SIZE_MAX) continue;
    const bool warns = line.compare(level, 11, ": Warning: ") == 0;
    if (!warns && line.compare(level, 9, ": Error: ") != 0 &&
        line.compare(level, 15, ": Fatal error: ") != 0)
      continue;
    std::string& message = warns ? outcomes[items[number]].warning : outcomes[items[number]].error;
    // It often ends with the line itself, which would make each message one of its own.
    const std::string words = line.substr(line.find(": ", level + 1) + 2);
    if (message.empty()) message = words.substr(0, words.find(" -- `"));
  }
}

encfuzz_status answer(const Outcome& outcome, encfuzz_item& item) {
  const bool refused = !outcome.error.empty() || outcome.bytes.empty();
  copy_text(outcome.error.empty() ? outcome.warning : outcome.error, item.message,
            sizeof item.message);
  if (outcome.error.empty() && (!outcome.ended || outcome.bytes.size() > ENCFUZZ_MAX_BYTES))
    return ENCFUZZ_NOT_CHECKED;
  if (refused) return ENCFUZZ_REFUSED;
  if (outcome.relocated && (item.want & ENCFUZZ_WANT_LAYOUT) == 0) return ENCFUZZ_NOT_CHECKED;
  std::ranges::copy(outcome.bytes, item.bytes);
  item.size = outcome.bytes.size();
  item.effects =
      (outcome.relocated ? ENCFUZZ_RELOCATED : 0) | (outcome.warning.empty() ? 0 : ENCFUZZ_WARNED);
  return ENCFUZZ_VALID;
}

// What another item would notice, or be noticed by.
bool defines_name(const encfuzz_item& item) {
  const std::string_view text = item.text;
  return text.contains(":\n") || text.ends_with(':') || text.contains('=');
}

class GasOracle {
 public:
  explicit GasOracle(const PluginOptions& options)
      : command_(options.list("flags")), directives_(options.get("directives")) {
    // With -Z it writes the object in spite of errors.
    command_.insert(command_.begin(), {options.get("program"), "-Z", "-o", "/proc/self/fd/1"});
  }

  void assemble(std::span<encfuzz_item> items) const {
    while (!items.empty()) {
      const size_t count = std::ranges::find_if(items, defines_name) - items.begin();
      items = items.subspan(answer_some(items.first(std::max<size_t>(count, 1))));
    }
  }

  bool starts() const {
    const auto ran = run_gas(command_, directives_ + "\n");
    return ran && !ran->object.empty() && ran->messages.empty();
  }

 private:
  // A death or a fatal error ends a run, so this gives how many it answered.
  size_t answer_some(std::span<encfuzz_item> items) const {
    std::string source = directives_ + "\n";
    std::vector<size_t> item_of_line(std::ranges::count(source, '\n') + 1, SIZE_MAX);
    for (size_t i = 0; i < items.size(); ++i) {
      if (!is_plain_source(items[i].text)) continue;
      // A section of its own and a nop keep a block, a prefix or a delay slot from the next item.
      const std::string name = std::to_string(i);
      source.append(".section .text.").append(name).append(",\"ax\"\n").append(items[i].text);
      source.append("\nend.").append(name).append(": nop\n");
      item_of_line.push_back(SIZE_MAX);
      item_of_line.insert(item_of_line.end(),
                          std::ranges::count(std::string_view(items[i].text), '\n') + 1, i);
      item_of_line.push_back(SIZE_MAX);
    }
    Run ran = run_gas(command_, source).value_or(Run{});
    const size_t internal = ran.messages.find(": Internal error");
    const size_t stop = std::min(internal, ran.messages.find(": Fatal error"));
    const bool died = ran.signal != 0 || internal != std::string::npos;
    if ((died || stop != std::string::npos) && items.size() > 1) {
      // Up to the line that it names, or else half of them.
      const size_t colon = stop == std::string::npos ? stop : ran.messages.rfind(':', stop - 1);
      const size_t line = colon == std::string::npos
                              ? SIZE_MAX
                              : number_in(std::string_view(ran.messages).substr(colon + 1));
      const size_t culprit = line < item_of_line.size() ? item_of_line[line] : SIZE_MAX;
      return answer_some(
          items.first(culprit < items.size() ? std::max<size_t>(culprit, 1) : items.size() / 2));
    }
    if (died) std::raise(ran.signal != 0 ? ran.signal : SIGABRT);
    std::vector<Outcome> outcomes(items.size());
    read_messages(ran.messages, item_of_line, outcomes);
    read_object(ran.object, outcomes);
    for (size_t i = 0; i < items.size(); ++i) items[i].status = answer(outcomes[i], items[i]);
    return items.size();
  }

  std::vector<std::string> command_;
  std::string directives_;
};

void* open_oracle(const encfuzz_config* config, char* message) {
  const PluginOptions options(*config, "gas", 2);
  setenv("LC_ALL", "C", 1);  // Its messages are read, so they must not be translated.
  const std::string program = options.get("program");
  if (program.empty()) return refuse("the target's profile gives no gas.program", message);
  const std::string found = version_of(program);
  if (found.empty()) return refuse("there is no " + program + " on the PATH", message);
  copy_text(found, version, sizeof version);
  auto oracle = std::make_unique<GasOracle>(options);
  if (!oracle->starts()) return refuse(program + " does not take " + options.get("flags"), message);
  return oracle.release();
}

}  // namespace
}  // namespace encfuzz

const encfuzz_oracle* encfuzz_oracle_v1() {
  using encfuzz::GasOracle;
  static const encfuzz_oracle oracle = {
      .name = "gas",
      .version = encfuzz::version,
      .open = encfuzz::open_oracle,
      .close = [](void* state) { delete static_cast<GasOracle*>(state); },
      .assemble = [](void* state, encfuzz_item* items,
                     size_t count) { static_cast<GasOracle*>(state)->assemble({items, count}); },
  };
  return &oracle;
}

uint32_t encfuzz_abilities_v1(void* /*state*/) {
  return ENCFUZZ_CAN_ASSEMBLE | ENCFUZZ_CAN_LAY_OUT;
}
