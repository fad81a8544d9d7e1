// The ptxas oracle: NVIDIA's assembler, from the PATH, as a judge of PTX text.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "oracle/memory_file.h"
#include "oracle/plugin_support.h"
#include "oracle/process.h"
#include "oracle/ptxas/addresses.h"

namespace encfuzz {
namespace {

// All that ptxas writes; nothing if it cannot be started. `signal` is set if it dies of one.
std::optional<std::string> run_ptxas(std::vector<std::string> words, const std::string& source,
                                     int* signal = nullptr) {
  words.insert(words.begin(), "ptxas");
  const MemoryFile input(source);
  const MemoryFile output;
  Process ptxas = Process::spawn(
      std::move(words),
      {{input.fd(), STDIN_FILENO}, {output.fd(), STDOUT_FILENO}, {output.fd(), STDERR_FILENO}});
  if (!ptxas) return std::nullopt;
  const int status = ptxas.wait();
  if (signal != nullptr && WIFSIGNALED(status)) *signal = WTERMSIG(status);
  return output.text();
}

// From `Cuda compilation tools, release 13.0, V13.0.88`.
const std::string& version() {
  static const std::string number = [] {
    const std::string text = run_ptxas({"--version"}, "").value_or("");
    const size_t at = text.find(", V");
    return at == std::string::npos ? "0" : text.substr(at + 3, text.find('\n', at) - at - 3);
  }();
  return number;
}

struct Complaint {
  std::string message;
  bool fatal = false;
};

// The first error of each line, from `ptxas FILE, line 5; error   : Arguments mismatch`.
std::map<size_t, Complaint> complaints_in(const std::string& output) {
  std::map<size_t, Complaint> complaints;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const size_t place = line.find(", line ");
    const size_t level = line.find("; ", place);
    const size_t message = line.find(" : ", level);
    if (message == std::string::npos || line.compare(level + 2, 7, "warning") == 0) continue;
    Complaint& complaint = complaints[std::strtoul(line.c_str() + place + 7, nullptr, 10)];
    if (complaint.message.empty()) complaint.message = line.substr(message + 3);
    complaint.fatal |= line.compare(level + 2, 5, "fatal") == 0;
  }
  return complaints;
}

class PtxasOracle {
 public:
  explicit PtxasOracle(const PluginOptions& options)
      : architecture_(options.get("arch")),
        address_(options.get("address")),
        declarations_(options.get("declarations")) {
    std::ranges::replace(declarations_, '\n', ' ');
    // The newest language that this ptxas has; an older one has no option to list them.
    std::istringstream versions(run_ptxas({"--list-version"}, "").value_or(""));
    language_ = options.get("language");
    for (std::string word; versions >> word;)
      if (word.find_first_not_of("0123456789.") == std::string::npos) language_ = word;
  }

  void assemble(std::span<encfuzz_item> items) const {
    int signal = 0;
    while (!items.empty()) items = items.subspan(answer_some(items, signal));
    // No single line brought that death again. It is this oracle's all the same.
    if (signal != 0) std::raise(signal);
  }

 private:
  static constexpr size_t kFirstLine = 2;

  // A syntax error ends a run, so this gives how many it answered.
  size_t answer_some(std::span<encfuzz_item> items, int& any_signal) const {
    std::string source = ".version " + language_ + " .target " + architecture_ +
                         " .address_size 64 .visible .entry k() { " + declarations_ + "\n";
    for (const encfuzz_item& item : items) {
      std::string line = with_real_addresses(item.text, address_);
      std::ranges::replace(line, '\n', ' ');
      // Braces of its own keep a line's declarations from the next. A comment must not hide one.
      source.append("{ ").append(line.substr(0, line.find("//"))).append(" }\n");
    }
    // An error on the last line shows that all were read, and spares the generation of code.
    source += "no_such_instruction;\n}\n";
    int signal = 0;
    const auto complaints = complaints_in(
        run_ptxas({"-arch=" + architecture_, "-o", "/dev/null", "/dev/stdin"}, source, &signal)
            .value_or(""));
    if (signal != 0 && items.size() == 1) std::raise(signal);
    if (signal != 0) any_signal = signal;
    const size_t last_read = complaints.empty() ? 0 : complaints.rbegin()->first;
    const bool stopped =
        std::ranges::any_of(complaints, [](const auto& each) { return each.second.fatal; });
    const size_t end = kFirstLine + items.size();
    // An open bracket or a death may belong to any line, so try fewer.
    if (items.size() > 1 &&
        (stopped ? last_read < kFirstLine || last_read >= end : last_read != end))
      return answer_some(items.first(items.size() / 2), any_signal);
    if (last_read < kFirstLine) {
      items[0].status = ENCFUZZ_NOT_CHECKED;
      return 1;
    }
    const size_t count = std::min(last_read + 1, end) - kFirstLine;
    for (size_t i = 0; i < count; ++i) {
      auto complaint = complaints.find(kFirstLine + i);
      if (complaint == complaints.end() && stopped && i + 1 == count)
        complaint = std::prev(complaints.end());
      if (complaint != complaints.end())
        copy_text(complaint->second.message, items[i].message, sizeof items[i].message);
      items[i].size = 0;
      items[i].status = complaint == complaints.end() ? ENCFUZZ_VALID : ENCFUZZ_REFUSED;
    }
    return count;
  }

  std::string architecture_;
  std::string address_;
  std::string declarations_;
  std::string language_;
};

void* open_oracle(const encfuzz_config* config, char* message) {
  const PluginOptions options(
      *config, "ptxas",
      std::atoi(version().c_str()));  // NOLINT(bugprone-unchecked-string-to-number-conversion)
  if (options.get("arch").empty())
    return refuse("the target's profile gives no ptxas.arch", message);
  if (version() == "0") return refuse("there is no ptxas on the PATH", message);
  auto oracle = std::make_unique<PtxasOracle>(options);
  encfuzz_item probe{};
  copy_text("ret;", probe.text, sizeof probe.text);
  oracle->assemble({&probe, 1});
  if (probe.status != ENCFUZZ_VALID)
    return refuse("it does not take " + options.get("arch"), message);
  return oracle.release();
}

}  // namespace
}  // namespace encfuzz

const encfuzz_oracle* encfuzz_oracle_v1() {
  using encfuzz::PtxasOracle;
  static const encfuzz_oracle oracle = {
      .name = "ptxas",
      .version = encfuzz::version().c_str(),
      .open = encfuzz::open_oracle,
      .close = [](void* state) { delete static_cast<PtxasOracle*>(state); },
      .assemble = [](void* state, encfuzz_item* items,
                     size_t count) { static_cast<PtxasOracle*>(state)->assemble({items, count}); },
  };
  return &oracle;
}
