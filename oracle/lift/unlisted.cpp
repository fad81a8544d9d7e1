#include "oracle/lift/unlisted.h"

#include <numeric>

#include "oracle/lift/lift.h"
#include "oracle/lift/observation.h"
#include "tables/file.h"
#include "tables/random.h"
#include "tables/table_writer.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLengthProbes = 1 << 16;

// They go into a file's name and a profile as they are.
bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-._").contains(static_cast<char>(c));
  });
}

std::string toml_string(const fs::path& path) {
  std::string text = "\"";
  for (const char c : fs::absolute(path).string()) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text + '"';
}

// The listed target of the same architecture whose processor's name is most alike. Its conventions
// and rules hold for this one too.
std::optional<Profile> closest_relative(const Installation& installation,
                                        const LlvmTarget& wanted) {
  std::optional<Profile> closest;
  size_t best = 0;
  for (const std::string& name : list_targets(installation.data)) {
    const auto profile = read_profile(installation.data, name);
    if (!profile || cut(profile->option("llvm.triple"), "-").first != cut(wanted.triple, "-").first)
      continue;
    const std::string cpu = profile->option("llvm.cpu");
    const size_t likeness = std::ranges::mismatch(cpu, wanted.cpu).in1 - cpu.begin();
    if (closest && likeness < best) continue;
    closest = *profile;
    best = likeness;
  }
  return closest;
}

// The unit and the longest instruction, as far as random bytes show them.
Result<std::string> measure_lengths(const Installation& installation, const PluginConfig& config) {
  ENCFUZZ_TRY(oracle, open_isolated(config, installation.isolation));
  Random random(1);
  std::vector<Word> words(kLengthProbes);
  for (Word& word : words) word = random.word();
  unsigned unit = 8;
  unsigned longest = 0;
  Prober(*oracle, kMaxBytes - kLiteralSize).each(words, [&](const Word&, const Item& item) {
    if (!is_decoded(item)) return;
    unit = std::gcd<unsigned>(unit, item.length);
    longest = std::max<unsigned>(longest, item.length);
  });
  if (longest == 0) return "units = { size = 1 }\nmax_length = 16\n";
  // The longest may be too rare to meet.
  return fmt::format(
      "units = {{ size = {} }}\nmax_length = {}\n", unit,
      std::min(unit == longest ? longest : longest + unit, kMaxBytes - kLiteralSize));
}

}  // namespace

Result<std::string> prepare_unlisted(const Installation& installation, const LlvmTarget& wanted,
                                     const std::string& oracle, size_t jobs,
                                     const std::function<void(std::string_view)>& progress) {
  if (!is_plain(wanted.triple + wanted.cpu + wanted.features) || wanted.triple.starts_with('.'))
    return bad_input("a triple, a CPU and features may only have letters, digits and +,-._");
  std::string name = wanted.triple + (wanted.cpu.empty() ? "" : "-") + wanted.cpu;
  if (!wanted.features.empty() || find_target(installation.data, name))
    name += fmt::format("-{:06x}", Random(stable_hash(wanted.features)).next() >> 40);
  const fs::path folder = installation.cache / name;

  const Profile bare{.name = name,
                     .oracle_options = {{"llvm.triple", wanted.triple},
                                        {"llvm.cpu", wanted.cpu},
                                        {"llvm.features", wanted.features}}};
  ENCFUZZ_TRY(config, installation.configure(oracle, bare));
  std::error_code error;
  const std::string stamp =
      fmt::format("# Lifted by {} of {} bytes, changed at {}.\n",
                  printable(config.path.string(), 4096), fs::file_size(config.path, error),
                  fs::last_write_time(config.path, error).time_since_epoch().count());
  if (read_file(folder / "table.tbl").value_or("").starts_with(stamp)) return name;

  std::string text = fmt::format("format = 1\ndescription = \"{} {} {}\"\n", wanted.triple,
                                 wanted.cpu, wanted.features);
  ENCFUZZ_TRY(lengths, measure_lengths(installation, config));
  const auto relative = closest_relative(installation, wanted);
  text += relative ? fmt::format("include = [{}]\n", toml_string(relative->folder / "profile.toml"))
                   : lengths;
  text += fmt::format("\n[oracle.llvm]\ntriple = \"{}\"\ncpu = \"{}\"\nfeatures = \"{}\"\n",
                      wanted.triple, wanted.cpu, wanted.features);
  ENCFUZZ_CHECK(write_file(folder / "profile.toml", text));
  if (relative && fs::exists(relative->folder / "rules.toml", error))
    ENCFUZZ_CHECK(write_file(
        folder / "rules.toml",
        fmt::format("format = 1\ninclude = [{}]\n", toml_string(relative->folder / "rules.toml"))));

  ENCFUZZ_TRY(profile, read_profile(installation.cache, name));
  ENCFUZZ_TRY(lifted, lift(installation, profile, oracle, jobs, progress));
  ENCFUZZ_CHECK(write_file(folder / "table.tbl", stamp + format_table(lifted.table)));
  return name;
}

}  // namespace encfuzz
