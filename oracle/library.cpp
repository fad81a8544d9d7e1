#include "oracle/library.h"

#include <algorithm>

#include "oracle/command.h"
#include "oracle/identity.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace fs = std::filesystem;

namespace {

constexpr int64_t kOldestLlvm = 14;
constexpr size_t kCommitDigits = 12;

// llvm-config quotes nothing, and a folder's name may have spaces. Each word begins with `start`.
Command paths_of(std::string_view text, std::string_view start) {
  Command paths;
  for (const std::string& word : words_of(text)) {
    if (paths.empty() || word.starts_with(start)) {
      paths.push_back(word);
    } else {
      paths.back() += " " + word;
    }
  }
  return paths;
}

std::string llvm_commit(const Command& flags) {
  for (const std::string& flag : flags) {
    if (!flag.starts_with("-I")) continue;
    const std::string header =
        read_file(fs::path(flag.substr(2)) / "llvm/Support/VCSRevision.h").value_or("");
    for (const std::string_view word : split(cut(header, "define LLVM_REVISION").second, "\"() \n"))
      if (word.size() >= kCommitDigits && word.find_first_not_of("0123456789abcdef") == word.npos)
        return std::string(word.substr(0, kCommitDigits));
  }
  return "";
}

Result<> find_llvm(FoundLibrary& library) {
  const std::string config = library.prefix / "bin/llvm-config";
  if (!path_exists(config))
    return bad_input("it has no bin/llvm-config; in a build folder, build the target llvm-config");
  ENCFUZZ_TRY(version, run_tool({config, "--version"}));
  if (parse_integer(cut(version, ".").first).value_or(0) < kOldestLlvm)
    return bad_input("it is LLVM {}, and encfuzz needs {} or later", printable(trim(version)),
                     kOldestLlvm);
  library.version = version.substr(0, version.find_first_not_of("0123456789."));
  ENCFUZZ_TRY(flags, run_tool({config, "--cppflags"}));
  library.compile_flags = paths_of(flags, "-");
  if (std::ranges::none_of(library.compile_flags, [](const std::string& flag) {
        return path_exists(fs::path(flag.substr(2)) / "llvm/MC/MCInst.h");
      }))
    return bad_input("it lacks the header llvm/MC/MCInst.h; install LLVM's development files");
  library.commit = llvm_commit(library.compile_flags);
  ENCFUZZ_TRY(has_rtti, run_tool({config, "--has-rtti"}));
  if (trim(has_rtti) != "YES") library.compile_flags.emplace_back("-fno-rtti");

  // The MC layer alone, linked statically, is a small part of libLLVM, and forks sooner.
  ENCFUZZ_TRY(all, run_tool({config, "--components"}));
  Command components = words_of(all);
  std::erase_if(components, [](const std::string& name) {
    return !matches_any_glob(Globs{"*desc", "*info", "?*asmparser", "*disassembler"}, name);
  });
  std::optional<Error> lack;
  for (const char* mode : {"--link-static", "--link-shared"}) {
    Command command = {config, mode, "--libfiles"};
    command.insert(command.end(), components.begin(), components.end());
    command.emplace_back("object");
    const Result<std::string> files = run_tool(command);
    if (!files && !lack) lack = files.error();
    if (!files) continue;
    Command system = words_of(run_tool({config, mode, "--system-libs"}).value_or(""));
    std::erase_if(system, [](auto& flag) { return flag.contains("z3") || flag.contains("xml2"); });
    library.linkages.push_back({paths_of(*files, "/"), std::move(system)});
  }
  if (library.linkages.empty() && lack)
    return bad_input("its libraries are missing; build the target llvm-mc. {}", lack->message);
  return {};
}

// One checkout often serves two build folders, so its commit counts only if it has stood still
// since the library was built.
std::string commit_of(const fs::path& sources, const fs::path& built) {
  const auto git = [&](Command words) {
    words.insert(words.begin(), {"git", "-C", sources});
    return std::string(trim(run_tool(words).value_or("")));
  };
  std::error_code error;
  if (!path_exists(sources / ".git")) return "";
  const fs::file_time_type moved =
      fs::last_write_time(sources / git({"rev-parse", "--git-path", "logs/HEAD"}), error);
  if (error || moved > fs::last_write_time(built, error)) return "";
  const std::string commit = git({"rev-parse", "HEAD"}).substr(0, kCommitDigits);
  const bool edited = !git({"--no-optional-locks", "status", "--porcelain", "-uno"}).empty();
  return commit.empty() || !edited ? commit : commit + "-dirty";
}

std::vector<fs::path> library_files(const fs::path& prefix, const std::string& stem) {
  std::error_code error;
  std::vector<fs::path> folders = {prefix, prefix / "build", prefix / "lib", prefix / "lib64"};
  for (const auto& entry : fs::directory_iterator(prefix / "lib", error))
    if (entry.path().filename().native().contains("-linux-")) folders.push_back(entry.path());
  std::vector<fs::path> files;
  for (const fs::path& folder : folders)
    for (const std::string& name : {stem + ".so", stem + ".a"})
      if (path_exists(folder / name)) files.push_back(folder / name);
  return files;
}

Result<> find_zydis(FoundLibrary& library) {
  const std::vector<fs::path> files = library_files(library.prefix, "libZydis");
  if (files.empty()) return bad_input("it has no libZydis.so or libZydis.a");
  library.compile_flags = {"-I" + (library.prefix / "include").string()};
  library.linkages = {{{files[0]}, {}}};
  return {};
}

Result<> find_capstone(FoundLibrary& library) {
  const fs::path& prefix = library.prefix;
  const std::string cache = read_file(prefix / "CMakeCache.txt").value_or("");
  const std::string_view home =
      cut(cut(cache, "\nCMAKE_HOME_DIRECTORY:INTERNAL=").second, "\n").first;
  std::error_code error;
  const auto has_header = [](const fs::path& root) {
    return path_exists(root / "include/capstone/capstone.h");
  };
  const fs::path sources = has_header(prefix) || home.empty() ? prefix : fs::path(home);
  if (!has_header(sources))
    return bad_input("the header {} is missing",
                     (sources / "include/capstone/capstone.h").string());
  library.compile_flags = {"-I" + (sources / "include").string()};
  ENCFUZZ_TRY(header, read_file(sources / "include/capstone/capstone.h"));
  const auto number = [&](const std::string& name) {
    return trim(cut(cut(header, "#define CS_" + name + " ").second, "\n").first);
  };
  library.version =
      fmt::format("{}.{}.{}", number("API_MAJOR"), number("API_MINOR"), number("VERSION_EXTRA"));

  const std::vector<fs::path> files = library_files(prefix, "libcapstone");
  if (files.empty()) return bad_input("it has no libcapstone.so or libcapstone.a; build it first");
  // Of two, the other may be left from an earlier build.
  const fs::path newest = std::ranges::max(
      files, {}, [&](const fs::path& file) { return fs::last_write_time(file, error); });
  library.linkages = {{{newest}, {}}};
  library.commit = commit_of(sources, newest);
  return {};
}

}  // namespace

Command FoundLibrary::Linkage::arguments() const {
  const std::string home = fs::path(files.at(0)).parent_path();
  // With the old kind of run path, LD_LIBRARY_PATH cannot put another build in its place.
  Command all = {"-L" + home};
  if (is_shared()) all.insert(all.end(), {"-Wl,--disable-new-dtags", "-Xlinker", "-rpath=" + home});
  all.insert(all.end(), files.begin(), files.end());
  all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

Result<FoundLibrary> find_library(std::string_view product, const fs::path& prefix) {
  std::error_code error;
  FoundLibrary library{.product = std::string(product),
                       .prefix = fs::weakly_canonical(prefix, error)};
  if (!is_folder(library.prefix)) return bad_input("there is no such folder");
  library.prefix = fs::absolute(library.prefix);
  ENCFUZZ_CHECK(product == kLlvm    ? find_llvm(library)
                : product == kZydis ? find_zydis(library)
                                    : find_capstone(library));
  return library;
}

}  // namespace encfuzz
