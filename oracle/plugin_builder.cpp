#include "oracle/plugin_builder.h"

#include "oracle/compiler.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace fs = std::filesystem;

namespace {

class PluginBuild {
 public:
  PluginBuild(const FoundLibrary& library, const fs::path& sources, const fs::path& folder)
      : library_(library), sources_(sources), folder_(folder) {}

  Result<> compile() const {
    const Command flags = joined(
        {{"-std=c++20", "-O2", "-w", "-fPIC", "-fvisibility=hidden", "-I" + sources_.string()},
         library_.compile_flags,
         user_compile_flags()});
    const fs::path rule = folder_ / "plugin.d";
    const auto stamp = [&] {
      return stamp_of(flags, joined({prerequisites_in(rule), {object()}}));
    };
    if (read_file(folder_ / "compiled").value_or("") == stamp()) return {};
    std::string unit;
    for (const fs::path& file : files_in(sources_ / "oracle" / library_.product))
      if (file.extension() == ".cpp" && file.stem() != "bare_decoder")
        unit +=
            fmt::format("#include \"oracle/{}/{}\"\n", library_.product, file.filename().string());
    if (unit.empty())
      return bad_setup("{} lacks the plugin's sources; install encfuzz again", sources_.string());
    ENCFUZZ_TRY(compiler, find_compiler());
    fmt::print(stderr, "building the plugin for {}\n", library_.prefix.string());
    ENCFUZZ_CHECK(write_file(folder_ / "plugin.cpp", "#include \"oracle/own_streams.h\"\n" + unit));
    ENCFUZZ_CHECK(run_tool(joined(
        {compiler, flags, {"-MD", "-MF", rule, "-c", folder_ / "plugin.cpp", "-o", object()}})));
    return write_file(folder_ / "compiled", stamp());
  }

  Result<> link() const {
    Command inputs = {object()};
    for (const FoundLibrary::Linkage& linkage : library_.linkages)
      inputs = joined({inputs, linkage.files});
    const std::string stamp = stamp_of({}, inputs);
    if (read_file(folder_ / "linked").value_or("") == stamp + stamp_of({}, {plugin()})) return {};
    ENCFUZZ_TRY(compiler, find_compiler());
    Result<> linked;
    for (const FoundLibrary::Linkage& linkage : library_.linkages)
      if (linked = link_with(compiler, linkage); linked) break;
    ENCFUZZ_CHECK(linked);
    return write_file(folder_ / "linked", stamp + stamp_of({}, {plugin()}));
  }

  fs::path plugin() const { return folder_ / (library_.product + ".so"); }

 private:
  fs::path object() const { return folder_ / "plugin.o"; }

  Result<> link_with(const Command& compiler, const FoundLibrary::Linkage& linkage) const {
    const fs::path draft = folder_ / "draft.so";
    const Result<std::string> linked =
        run_tool(joined({compiler,
                         user_compile_flags(),
                         {"-shared", "-o", draft, object(),
                          "-Wl,--exclude-libs,ALL,--gc-sections,--wrap=stdout,--wrap=stderr"},
                         linkage.arguments()}));
    if (!linked && linked.error().message.contains("-fPIC"))
      return bad_input(
          "{} cannot go into a plugin; configure it with -DCMAKE_POSITION_INDEPENDENT_CODE=ON or "
          "-DBUILD_SHARED_LIBS=ON",
          linkage.files[0]);
    ENCFUZZ_CHECK(linked);
    if (linkage.is_shared()) ENCFUZZ_CHECK(require_own_library(draft, linkage.files[0]));
    std::error_code error;
    fs::rename(draft, plugin(), error);
    if (error) return bad_setup("cannot write {}: {}", plugin().string(), error.message());
    return {};
  }

  // The loader goes by the name inside a library, and would take the system's for want of a file
  // of that name.
  static Result<> require_own_library(const fs::path& plugin, const fs::path& file) {
    ENCFUZZ_TRY(loaded, run_tool({"ldd", plugin}));
    for (const std::string_view line : split(loaded, "\n"))
      if (std::error_code error;
          fs::equivalent(cut(cut(line, " => ").second, " (0x").first, file, error))
        return {};
    return bad_input(
        "{} would not be the library that is loaded; keep the links beside it that "
        "have its version in their names",
        file.string());
  }

  const FoundLibrary& library_;
  const fs::path& sources_;
  const fs::path& folder_;
};

}  // namespace

Result<fs::path> build_plugin(const FoundLibrary& library, const fs::path& sources,
                              const fs::path& cache) {
  const fs::path folder =
      fs::absolute(cache) / "plugins" /
      fmt::format("{}-{:016x}", library.product,
                  stable_hash(library.prefix.string() + "\n" + sources.string()));
  ENCFUZZ_CHECK(make_folder(folder));
  // A run that finds another at work waits for its plugin.
  const FolderLock lock(folder);
  lock.wait();
  const PluginBuild build(library, sources, folder);
  ENCFUZZ_CHECK(build.compile());
  ENCFUZZ_CHECK(build.link());
  return build.plugin();
}

}  // namespace encfuzz
