#include "oracle/tblgen.h"

#include <cstdlib>

#include "oracle/command.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

// Of a source tree or an installation, from its include folder.
std::string version_beside(const fs::path& include) {
  for (const char* name : {"llvm/Config/llvm-config.h", "../../cmake/Modules/LLVMVersion.cmake",
                           "../CMakeLists.txt"}) {
    const std::string text = read_file(include / name).value_or("");
    for (std::string_view rest = text; !rest.empty();) {
      rest = cut(rest, "LLVM_VERSION_MAJOR ").second;
      const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789"));
      if (!number.empty()) return std::string(number);
    }
  }
  return "";
}

// Another version's may not read the sources, or read them otherwise.
Result<std::string> find_tblgen(const std::vector<fs::path>& includes, std::string_view usual) {
  std::string version;
  for (const fs::path& include : includes)
    if (version.empty()) version = version_beside(include);
  if (version.empty()) version = usual;
  for (const std::string& name : {"llvm-tblgen-" + version, std::string("llvm-tblgen")})
    if (run_tool({name, "--version"}).value_or("").contains("version " + version + "."))
      return name;
  return bad_setup("there is no llvm-tblgen of LLVM {} on the PATH; name one with --tblgen",
                   version);
}

}  // namespace

std::vector<fs::path> include_folders(const fs::path& source, const TblgenOptions& options) {
  std::vector<fs::path> folders = {source.has_parent_path() ? source.parent_path() : "."};
  if (const fs::path root = folders[0] / "../../..";
      path_exists(root / "include/llvm/Target/Target.td")) {
    folders.push_back(root / "include");
    folders.push_back(folders[0] / "..");
  }
  folders.insert(folders.end(), options.includes.begin(), options.includes.end());
  return folders;
}

TblgenRun::~TblgenRun() {
  std::error_code error;
  if (!folder_.empty()) fs::remove_all(folder_, error);
}

Result<> TblgenRun::run(const fs::path& source, const TblgenOptions& options,
                        std::string_view usual_version) {
  using enum tablegen::Output;
  const std::vector<fs::path> includes = include_folders(source, options);
  ENCFUZZ_TRY(program,
              options.program.empty() ? find_tblgen(includes, usual_version) : options.program);
  if (const auto version = run_tool({program, "--version"}); !version)
    return bad_input("--tblgen: {}", version.error().message);
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "encfuzz-tblgen-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) return bad_setup("cannot make a folder such as {}", name);
  folder_ = name;

  Command command = {program, fs::path(".") / source};
  for (const fs::path& include : includes) command.push_back("-I=" + include.string());
  for (const auto& [output, action] : {std::pair{dump, "--dump-json"},
                                       {descriptors, "--gen-instr-info"},
                                       {matcher, "--gen-asm-matcher"}}) {
    const fs::path file = folder_ / fmt::format("{} {}", source.filename().string(), action);
    const auto ran = run_tool(joined({command, {action, "-o", file}}));
    if (ran) {
      outputs[output] = file;
    } else if (output == dump) {
      return bad_input("{}: {}", source.string(), ran.error().message);
    } else {
      refusals[output] = fmt::format("{}: {}", action, ran.error().message);
    }
  }
  return {};
}

}  // namespace encfuzz
