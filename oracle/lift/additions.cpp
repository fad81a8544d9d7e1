#include "oracle/lift/additions.h"

#include <fmt/ranges.h>

#include "oracle/lift/extension.h"
#include "tables/format/derived_table.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

// LLVM itself would only warn, and go on without it.
Result<> require_known(Oracle& oracle, const Profile& profile, const std::string& features) {
  for (const std::string_view feature : split(features, ",")) {
    if (feature.size() < 2 || (feature[0] != '+' && feature[0] != '-'))
      return bad_input("--features {0}: write +{0} to add it, or -{0} to take it away",
                       printable(feature, 60));
    Item& item = oracle.lane(0)[0];
    ask_assemble(item, "nop");
    ask_with_features(item, feature);
    oracle.run(ENCFUZZ_ASSEMBLE, {&item, 1});
    if (oracle.can_vary_features() && item.status == ENCFUZZ_NOT_CHECKED)
      return bad_input("--features {}: {} {} has no such feature for {}", printable(feature, 60),
                       oracle.name(), oracle.version(), profile.name);
  }
  return {};
}

}  // namespace

Result<std::string> prepare_additions(const Installation& installation, const Profile& profile,
                                      const Additions& additions, const std::string& oracle,
                                      size_t jobs, const Progress& progress) {
  ENCFUZZ_TRY(config, installation.configure(oracle, profile));
  ENCFUZZ_TRY(opened, open_isolated(config, installation.isolation));
  ENCFUZZ_TRY(digest, opened->digest());
  ENCFUZZ_TRY(table, read_file(profile.folder / "table.tbl"));
  const std::filesystem::path base = std::filesystem::absolute(profile.folder);
  const std::string key =
      fmt::format("{} {} {} {} {} {}", digest, base.string(), stable_hash(table), config.options,
                  additions.features, additions.opcodes);
  const std::filesystem::path folder = installation.cache / "additions";
  const std::filesystem::path path =
      folder / fmt::format("{}-{:016x}.tbl", profile.name, stable_hash(key));
  // A run that finds another at work waits for its table. One without a cache lifts for itself.
  const bool has_cache = make_folder(folder).has_value();
  const FolderLock lock(folder);
  lock.wait();
  if (Result<std::string> text = read_file(path)) return text;

  ENCFUZZ_CHECK(opened->describe());
  ENCFUZZ_CHECK(require_known(*opened, profile, additions.features));
  Profile wider = profile;
  wider.add_features(additions.features);
  ENCFUZZ_TRY(lifted, additions.features.empty()
                          ? lift_new_opcodes(installation, profile, additions.opcodes, oracle, jobs,
                                             progress)
                          : lift_features(installation, wider, profile, oracle, jobs, progress));
  ENCFUZZ_TRY(text, format_derived(lifted.table, {base, base}));
  if (has_cache) ENCFUZZ_CHECK(write_file(path, text));
  return std::move(text);
}

}  // namespace encfuzz
