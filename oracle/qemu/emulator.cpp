#include "oracle/qemu/emulator.h"

#include <algorithm>

#include "oracle/identity.h"
#include "tables/io/file.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

template <typename... Arguments>
std::unexpected<Error> cannot_emulate(fmt::format_string<Arguments...> format,
                                      Arguments&&... arguments) {
  return std::unexpected(Error{Error::Cause::unknown_target,
                               fmt::format(format, std::forward<Arguments>(arguments)...)});
}

// It prints `qemu-arm version 7.2.22 (Debian ...)`.
std::string emulator_version(const std::filesystem::path& program) {
  const std::string said = run_tool({program, "--version"}).value_or("");
  const std::string_view rest = cut(said, " version ").second;
  return std::string(rest.substr(0, rest.find_first_not_of("0123456789.")));
}

std::vector<int64_t> version_numbers(std::string_view version) {
  std::vector<int64_t> numbers;
  for (const std::string_view part : split(version, "."))
    numbers.push_back(parse_integer(part).value_or(0));
  return numbers;
}

std::vector<std::filesystem::path> emulators_named(const std::string& name,
                                                   const std::filesystem::path& prefix) {
  std::vector<std::filesystem::path> folders = {prefix, prefix / "bin"};
  if (prefix.empty()) {
    const char* path = std::getenv("PATH");
    const std::vector<std::string_view> all = split(path != nullptr ? path : "", ":");
    folders.assign(all.begin(), all.end());
  }
  std::vector<std::filesystem::path> found;
  for (const std::filesystem::path& folder : folders) {
    // The last is conda-forge's.
    for (const std::string& each :
         {name, name + "-static", "qemu-execve-" + std::string(cut(name, "-").second)}) {
      std::error_code error;
      const auto program = std::filesystem::canonical(folder / each, error);
      if (!error && std::ranges::count(found, program) == 0) found.push_back(program);
    }
  }
  return found;
}

}  // namespace

Result<PluginConfig> configure_emulator(const Installation& installation, const Profile& profile,
                                        const std::filesystem::path& prefix) {
  const std::string& name = profile.option("qemu.program");
  if (name.empty()) return cannot_emulate("qemu has no emulator for {}", profile.name);
  if (!installation.has_oracle(std::string(kQemu)))
    return cannot_emulate(
        "this encfuzz was built without it, which takes libseccomp, clang and lld");
  PluginConfig config{.target = profile.name, .label = std::string(kQemu)};
  EmulatorConfig emulator{.machine = profile.folder / "machine.toml",
                          .guests = installation.guests};
  for (const std::filesystem::path& program : emulators_named(name, prefix)) {
    std::string version = emulator_version(program);
    if (version_numbers(version) <= version_numbers(emulator.version)) continue;
    emulator.version = std::move(version);
    config.path = program;
  }
  if (config.path.empty())
    return prefix.empty()
               ? cannot_emulate("there is no {} on the PATH; Debian has it in qemu-user", name)
               : cannot_emulate("{} holds no {}", prefix.string(), name);
  const std::string& own =
      profile.option(fmt::format("qemu-{}.cpu", cut(emulator.version, ".").first));
  emulator.cpu = own.empty() ? profile.option("qemu.cpu") : own;
  config.emulator = std::move(emulator);
  return config;
}

Result<std::unique_ptr<Oracle>> Emulator::open(const PluginConfig& config,
                                               std::chrono::milliseconds hang_after) {
  const EmulatorConfig own = config.emulator.value_or(EmulatorConfig{});
  ENCFUZZ_TRY(machine, Machine::read(own.machine));
  auto emulator = std::make_unique<Emulator>();
  emulator->program_ = config.path;
  emulator->command_ = joined({{own.guests / kSandbox, std::to_string(getpid()), config.path},
                               own.cpu.empty() ? Command{} : Command{"-cpu", own.cpu},
                               {own.guests / machine.guest}});
  emulator->hang_after_ = hang_after;
  emulator->machine_ = std::make_shared<const Machine>(std::move(machine));
  if (const Result<> started = emulator->start(); !started)
    return cannot_emulate("{} {} does not run: {}", config.path.filename().string(), own.version,
                          started.error().message);
  PluginInfo info;
  copy_text(kQemu, info.name.data(), info.name.size());
  copy_text(own.version, info.version.data(), info.version.size());
  emulator->lanes_ = std::make_unique_for_overwrite<std::array<Item, kLanes * kLaneSize>>();
  emulator->attach(info, *emulator->lanes_, {});
  return emulator;
}

Result<> Emulator::start() {
  ENCFUZZ_TRY(guest, GuestProcess::start(command_, *machine_, hang_after_));
  guest_ = std::move(guest);
  return {};
}

Execution Emulator::execute(const Encoding& bytes, Depth depth) {
  Execution dead{.status = Execution::Status::died};
  for (int attempt = 0; attempt < 2 && !failure(); ++attempt) {
    const bool is_fresh = !guest_;
    if (const Result<> started = guest_ ? Result<>{} : start(); !started) {
      fail({Error::Cause::setup, "qemu does not start again: " + started.error().message});
      break;
    }
    Execution execution = search_effects(*machine_, *guest_, bytes, depth);
    const std::optional<GuestProcess::Death> death = guest_->death();
    if (!death) return execution;
    dead.hung = death->hung;
    dead.message = death->may_be_guests ? "" : death->message;
    guest_.reset();
    // Neither an earlier case nor another program can have caused it.
    if (is_fresh && !death->hung && !death->may_be_guests) break;
  }
  return dead;
}

Result<std::string> Emulator::digest() {
  ENCFUZZ_TRY(content, read_file(program_, SIZE_MAX));
  return fmt::format("{:016x}", stable_hash(content));
}

}  // namespace encfuzz
