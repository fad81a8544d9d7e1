#include "oracle/tools.h"

#include "oracle/compiler.h"
#include "oracle/library.h"
#include "oracle/oracle_name.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace fs = std::filesystem;

namespace {

// Where the build found each built-in oracle's library, by its name and by its series.
fs::path built_in_home(std::string_view name) {
  for (const std::string_view entry : split(ENCFUZZ_HOMES, "|"))
    if (cut(entry, "=").first == name) return cut(entry, "=").second;
  return {};
}

}  // namespace

Tools::Tools(const Installation& installation, Identity oracle, const std::string& name)
    : oracle_(std::move(oracle)), cache_(installation.cache) {
  const OracleName parsed = OracleName::parse(name);
  typed_ = parsed.form == OracleName::Form::prefix;
  // Of any other plugin, the library of its series is worth a try.
  home_ = typed_ ? fs::path(parsed.value)
                 : built_in_home(parsed.form == OracleName::Form::built_in ? parsed.value
                                                                           : oracle_.series());
}

Result<StockTool> Tools::find_stock(const std::string& tool) const {
  std::error_code error;
  for (const fs::path& path : {home_ / "bin" / tool, home_ / tool, home_ / tool / tool,
                               home_ / "build" / tool, home_ / "suite" / tool / tool}) {
    if (home_.empty() || !is_file(path)) continue;
    const std::string folder = fs::absolute(path, error).parent_path();
    if (typed_) return StockTool{path, folder};
    const std::string numbered = tool + "-" + std::string(cut(oracle_.version, ".").first);
    ENCFUZZ_TRY(found, run_script("command -v " + numbered));
    return StockTool{fs::equivalent(trim(found.output), path, error) ? numbered : tool, folder};
  }
  return bad_setup("{} {} has no {} here", oracle_.product, oracle_.version, tool);
}

Result<StockTool> Tools::stock(const std::string& tool) {
  const std::scoped_lock lock(mutex_);
  if (!stock_.contains(tool)) stock_.emplace(tool, find_stock(tool));
  return stock_.at(tool);
}

Result<fs::path> Tools::build(const std::string& source) const {
  if (home_.empty()) return bad_setup("its library is not known");
  ENCFUZZ_TRY(library, find_library(oracle_.product, home_));
  if (!oracle_.version.starts_with(library.version))
    return bad_setup("{} has version {}", home_.string(), library.version);
  const fs::path folder =
      fs::absolute(cache_) / "programs" /
      fmt::format("{}-{:016x}", library.product, stable_hash(library.prefix.string() + source));
  ENCFUZZ_CHECK(make_folder(folder));
  const FolderLock lock(folder);
  lock.wait();
  const bool is_c = oracle_.product != kLlvm;
  const fs::path file = folder / (is_c ? "show.c" : "show.cpp");
  fs::path made = folder / "show";
  // A shared library is much the quicker to link.
  const FoundLibrary::Linkage& linkage = library.linkages.back();
  const Command flags = joined({{"-w", "-x", is_c ? "c" : "c++", is_c ? "-std=c11" : "-std=c++17"},
                                library.compile_flags,
                                user_compile_flags()});
  const auto stamp = [&] {
    return stamp_of(flags, joined({prerequisites_in(folder / "show.d"), linkage.files, {made}}));
  };
  if (read_file(folder / "built").value_or("") == stamp()) return made;
  ENCFUZZ_TRY(compiler, find_compiler());
  ENCFUZZ_CHECK(write_file(file, source));
  const Command rest = joined(
      {flags,
       {"-MD", "-MF", folder / "show.d", file, "-x", "none", "-o", made, "-Wl,--as-needed,-z,now"},
       linkage.arguments()});
  Result<std::string> built = run_tool(joined({compiler, rest}));
  // Only clang has the runtime of a library that it instrumented.
  for (const char* clang : {"clang++", "clang++-22"})
    if (!built && matches_any_glob(Globs{"*__*san_*", "*__sanitizer_*"}, built.error().message))
      if (const auto again = run_tool(joined({{clang, "-fsanitize=address,undefined"}, rest})))
        built = again;
  ENCFUZZ_CHECK(built);
  ENCFUZZ_CHECK(write_file(folder / "built", stamp()));
  return made;
}

Result<fs::path> Tools::program(const std::string& source) {
  const std::scoped_lock lock(mutex_);
  if (!program_) program_ = build(source);
  if (*program_) return *program_;
  complaint_ = program_->error().message;
  return bad_setup("no program can be built against {} {} here; `encfuzz program` says why",
                   oracle_.product, oracle_.version);
}

}  // namespace encfuzz
