#include "oracle/plugin_builder.h"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <cstdlib>

#include "oracle/program.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace fs = std::filesystem;

namespace {

using Command = std::vector<std::string>;

Command words_in(const char* variable) {
  const char* value = std::getenv(variable);
  const std::vector<std::string_view> words = split(value != nullptr ? value : "", " ");
  return {words.begin(), words.end()};
}

Command joined(std::initializer_list<Command> parts) {
  Command all;
  for (const Command& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Result<Command> find_compiler() {
  const Command chosen = words_in("CXX");
  for (const Command& each : chosen.empty()
                                 ? std::vector<Command>{{"c++"}, {"clang++"}, {"clang++-22"}}
                                 : std::vector<Command>(1, chosen))
    if (run_program(joined({each, {"--version"}}))) return each;
  if (!chosen.empty())
    return bad_setup("its plugin needs a C++ compiler, and CXX names {}, which does not run",
                     fmt::join(chosen, " "));
  return bad_setup("its plugin needs a C++ compiler; install g++ or clang, or name one in CXX");
}

// A copy may keep a file's size and time of writing, but not its time of change.
std::string stamp_of(const Command& flags, const std::vector<std::string>& files) {
  std::string stamp = fmt::format("{}\n", fmt::join(flags, " "));
  for (const std::string& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    stamp += fmt::format("{} {} {} {}.{}\n", file, status.st_ino, status.st_size,
                         status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return stamp;
}

// Of a compiler's rule for make, in which a backslash guards a space or ends a line.
std::vector<std::string> prerequisites_in(const fs::path& path) {
  const std::string rule = read_file(path).value_or("");
  std::vector<std::string> files;
  bool goes_on = false;
  for (const std::string_view word : split(cut(rule, ": ").second, " \n")) {
    if (word == "\\") continue;
    if (!goes_on) files.emplace_back();
    files.back() += word;
    goes_on = word.ends_with('\\');
    if (goes_on) files.back().back() = ' ';
  }
  return files;
}

class PluginBuild {
 public:
  PluginBuild(const FoundLibrary& library, const fs::path& sources, const fs::path& folder)
      : library_(library), sources_(sources), folder_(folder) {}

  Result<> compile() const {
    const Command flags = joined(
        {{"-std=c++20", "-O2", "-w", "-fPIC", "-fvisibility=hidden", "-I" + sources_.string()},
         library_.compile_flags,
         words_in("CXXFLAGS")});
    const fs::path rule = folder_ / "plugin.d";
    const auto stamp = [&] {
      return stamp_of(flags, joined({prerequisites_in(rule), {object()}}));
    };
    if (read_file(folder_ / "compiled").value_or("") == stamp()) return {};
    std::string unit;
    for (const fs::path& file : files_in(sources_ / "oracle" / library_.family))
      if (file.extension() == ".cpp" && file.stem() != "bare_decoder")
        unit +=
            fmt::format("#include \"oracle/{}/{}\"\n", library_.family, file.filename().string());
    if (unit.empty())
      return bad_setup("{} lacks the plugin's sources; install encfuzz again", sources_.string());
    ENCFUZZ_TRY(compiler, find_compiler());
    fmt::print(stderr, "building the plugin for {}\n", library_.prefix.string());
    ENCFUZZ_CHECK(write_file(folder_ / "plugin.cpp", "#include \"oracle/own_streams.h\"\n" + unit));
    ENCFUZZ_CHECK(run_program(joined(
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

  fs::path plugin() const { return folder_ / (library_.family + ".so"); }

 private:
  fs::path object() const { return folder_ / "plugin.o"; }

  Result<> link_with(const Command& compiler, const FoundLibrary::Linkage& linkage) const {
    const fs::path draft = folder_ / "draft.so";
    const std::string home = fs::path(linkage.files.at(0)).parent_path();
    const bool shared = !linkage.files[0].ends_with(".a");
    // With the old kind of run path, LD_LIBRARY_PATH cannot put another build in its place.
    const Result<std::string> linked = run_program(joined(
        {compiler,
         words_in("CXXFLAGS"),
         {"-shared", "-o", draft, object(),
          "-Wl,--exclude-libs,ALL,--gc-sections,--wrap=stdout,--wrap=stderr"},
         shared ? Command{"-Wl,--disable-new-dtags", "-Xlinker", "-rpath=" + home} : Command{},
         linkage.files,
         {"-L" + home},
         linkage.flags}));
    if (!linked && linked.error().message.contains("-fPIC"))
      return bad_input(
          "{} cannot go into a plugin; configure it with -DCMAKE_POSITION_INDEPENDENT_CODE=ON or "
          "-DBUILD_SHARED_LIBS=ON",
          linkage.files[0]);
    ENCFUZZ_CHECK(linked);
    if (shared) ENCFUZZ_CHECK(require_own_library(draft, linkage.files[0]));
    std::error_code error;
    fs::rename(draft, plugin(), error);
    if (error) return bad_setup("cannot write {}: {}", plugin().string(), error.message());
    return {};
  }

  // The loader goes by the name inside a library, and would take the system's for want of a file
  // of that name.
  static Result<> require_own_library(const fs::path& plugin, const fs::path& file) {
    ENCFUZZ_TRY(loaded, run_program({"ldd", plugin}));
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
      fmt::format("{}-{:016x}", library.family,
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
