#include "oracle/lift/unlisted.h"

#include <fmt/ostream.h>

#include <numeric>
#include <sstream>

#include "oracle/lift/lift.h"
#include "oracle/lift/observation.h"
#include "tables/format/table_reader.h"
#include "tables/format/table_writer.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/io/toml_file.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLengthProbes = 1 << 16;
constexpr const char* kStampStart = "# Lifted by ";

// They go into a file's name and a profile as they are.
bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-._").contains(static_cast<char>(c));
  });
}

// The architecture may go by one of the target's aliases, as i386 does. A 16-bit mode is named
// last.
bool has_architecture(const Installation& installation, const Profile& profile,
                      const std::string& triple) {
  const std::string& own = profile.option("llvm.triple");
  const std::string_view architecture = cut(triple, "-").first;
  return own.ends_with("-code16") == triple.ends_with("-code16") &&
         (cut(own, "-").first == architecture ||
          (profile.scheme != nullptr &&
           (own.ends_with("-code16") ||
            find_target(installation.data, architecture) == profile.name)));
}

// The listed target of the same architecture whose processor's name is most alike. Its conventions
// and rules hold for this one too.
std::optional<Profile> closest_relative(const Installation& installation,
                                        const LlvmTarget& wanted) {
  std::optional<Profile> closest;
  size_t best = 0;
  for (const std::string& name : list_targets(installation.data)) {
    const auto profile = read_profile(installation.data, name);
    if (!profile || !profile->parent().empty() ||
        !has_architecture(installation, *profile, wanted.triple))
      continue;
    const std::string cpu = profile->option("llvm.cpu");
    // Features such as microMIPS change the units too.
    const std::vector<std::string_view> features = split(wanted.features, ",");
    const bool is_named = std::ranges::count(features, "+" + name) > 0;
    if (profile->option("llvm.features").contains("+" + name) && !is_named) continue;
    const size_t likeness =
        is_named ? SIZE_MAX : std::ranges::mismatch(cpu, wanted.cpu).in1 - cpu.begin();
    if (closest && likeness < best) continue;
    closest = *profile;
    best = likeness;
  }
  if (closest) return closest;
  // Some architectures have settings, but no table.
  const auto own = read_profile(installation.data / "triples", cut(wanted.triple, "-").first);
  return own ? std::optional(*own) : std::nullopt;
}

// The unit and the longest instruction, as far as random bytes show them.
std::string measure_lengths(Oracle& oracle) {
  Random random(1);
  std::vector<Word> words(kLengthProbes);
  for (Word& word : words) word = random.word();
  unsigned unit = 8;
  unsigned longest = 0;
  Prober(oracle, kMaxBytes - kLiteralSize).each(words, [&](const Word&, const Item& item) {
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

// All of a relative that goes into a lift, and where its files are.
std::string settings_of(const Profile& relative) {
  std::ostringstream text;
  text << fs::absolute(relative.folder);
  if (const auto parts = read_toml_with_includes(relative.folder / "profile.toml"))
    for (const toml::table& part : *parts) text << part;
  return text.str();
}

Result<> write_settings(const fs::path& folder, const LlvmTarget& wanted,
                        const std::optional<Profile>& relative, Oracle& oracle) {
  const auto include = [&](const char* file) {
    // A stream quotes a path as TOML does a string.
    return fmt::format("include = [{}]\n", fmt::streamed(fs::absolute(relative->folder / file)));
  };
  if (relative && path_exists(relative->folder / "rules.toml"))
    ENCFUZZ_CHECK(write_file(folder / "rules.toml", "format = 1\n" + include("rules.toml")));
  return write_file(folder / "profile.toml",
                    fmt::format("format = 1\ndescription = \"{0} {1} {2}\"\n{3}\n[oracle.llvm]\n"
                                "triple = \"{0}\"\ncpu = \"{1}\"\nfeatures = \"{2}\"\n",
                                wanted.triple, wanted.cpu, wanted.features,
                                relative ? include("profile.toml") : measure_lengths(oracle)));
}

// File by file, to leave a user's errata there. The profile makes it a target, and so comes last.
Result<> install(const fs::path& draft, const fs::path& folder) {
  if (path_exists(folder / "table.tbl"))
    return bad_input("{} was not lifted by encfuzz; move it away", (folder / "table.tbl").string());
  ENCFUZZ_CHECK(make_folder(folder));
  for (const char* file : {"omitted.tsv", "rules.toml", "table.tbl", "profile.toml"})
    if (path_exists(draft / file)) fs::rename(draft / file, folder / file);
  return {};
}

}  // namespace

Result<std::string> prepare_unlisted(const Installation& installation, const LlvmTarget& wanted,
                                     const std::string& oracle, size_t jobs,
                                     const Progress& progress) {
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
  ENCFUZZ_TRY(opened, open_isolated(config, installation.isolation));
  ENCFUZZ_TRY(digest, opened->digest());
  const auto relative = closest_relative(installation, wanted);
  const std::string stamp =
      fmt::format("{}{} {}, build {}, with the settings {:016x}.\n", kStampStart, opened->name(),
                  opened->version(), digest, relative ? stable_hash(settings_of(*relative)) : 0);
  // A run that finds another at work waits for its table.
  ENCFUZZ_CHECK(make_folder(installation.cache));
  const FolderLock lock(installation.cache);
  lock.wait();
  if (read_file(folder / "table.tbl").value_or("").starts_with(stamp) &&
      read_profile(installation.cache, name))
    return name;

  // The target appears in the cache whole or not at all, and never with another build's table.
  const fs::path drafts = installation.cache / ".draft";
  std::error_code error;
  fs::remove_all(drafts, error);
  if (read_file(folder / "table.tbl").value_or(kStampStart).starts_with(kStampStart))
    for (const char* file : {"profile.toml", "table.tbl", "rules.toml", "omitted.tsv", ""})
      fs::remove(folder / file, error);
  const auto write_target = [&]() -> Result<> {
    ENCFUZZ_CHECK(write_settings(drafts / name, wanted, relative, *opened));
    ENCFUZZ_TRY(profile, read_profile(drafts, name));
    ENCFUZZ_TRY(lifted, lift(installation, profile, oracle, jobs, progress));
    const std::string table = stamp + format_table(lifted.table);
    if (const auto again = parse_table({"its table", table}); !again)
      return bad_setup("{} cannot be lifted: {}", name, again.error().message);
    ENCFUZZ_CHECK(write_file(drafts / name / "omitted.tsv", format_omissions(lifted)));
    ENCFUZZ_CHECK(write_file(drafts / name / "table.tbl", table));
    return install(drafts / name, folder);
  };
  const Result<> written = write_target();
  fs::remove_all(drafts, error);
  ENCFUZZ_CHECK(written);
  return name;
}

}  // namespace encfuzz
