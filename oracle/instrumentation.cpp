#include "oracle/instrumentation.h"

#include <dlfcn.h>
#include <sys/utsname.h>

#include <cstdlib>

#include "oracle/compiler.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// clang leaves a sanitizer's runtime out of a shared library. That of `address` has both.
Result<std::string> find_runtime(std::string_view sanitizer) {
  utsname system{};
  uname(&system);
  const Command chosen = find_compiler().value_or(Command{"clang"});
  for (const Command& compiler : {chosen, Command{"clang"}, Command{"clang-22"}})
    for (const std::string& name : {fmt::format("libclang_rt.{}-{}.so", sanitizer, system.machine),
                                    fmt::format("libclang_rt.{}.so", sanitizer)})
      if (const auto path = run_tool(joined({compiler, {"-print-file-name=" + name}}));
          path && path->starts_with('/'))
        return std::string(trim(*path));
  return bad_setup(
      "it was built with a sanitizer, and no clang here has libclang_rt.{}; name the one that "
      "built it in CXX",
      sanitizer);
}

// The user's own options come last, and so win.
std::string options_in(const char* variable, std::string_view ours) {
  const char* own = std::getenv(variable);
  return fmt::format(
      "{}=abort_on_error=1:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:symbolize={}:{}:{}",
      variable, std::getenv("ENCFUZZ_ORACLE_STDERR") != nullptr ? 1 : 0, ours,
      own != nullptr ? own : "");
}

}  // namespace

Result<Instrumentation> Instrumentation::of(const std::filesystem::path& plugin) {
  ENCFUZZ_TRY(links, run_script(shell_words({"ldd", "-r", std::filesystem::absolute(plugin)})));
  const auto lacks = [&](const char* prefix) {
    return links.output.contains(fmt::format("undefined symbol: {}", prefix));
  };
  std::string runtime;
  // GCC names its runtime in the library, but it must still be the first to be loaded.
  for (const std::string_view line : split(links.output, "\n"))
    if (line.contains(" => /") &&
        matches_glob("lib*asan*.so*", std::string(trim(cut(line, " => ").first))))
      runtime = cut(cut(line, " => ").second, " (0x").first;
  // Where encfuzz itself is built with a sanitizer, its worker has the runtime.
  if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) return Instrumentation{};
  if (runtime.empty() && (lacks("__asan_") || lacks("__ubsan_"))) {
    ENCFUZZ_TRY(found, find_runtime(lacks("__asan_") ? "asan" : "ubsan_standalone"));
    runtime = std::move(found);
  }
  // A fuzz target takes the coverage itself. Its entry point must not be named here: OSS-Fuzz takes
  // any program that holds that name for a target.
  if (runtime.empty())
    return Instrumentation{
        lacks("__sanitizer_cov_") && dlsym(RTLD_DEFAULT, "LLVMFuzzerMutate") == nullptr, {}};
  // The plugin's own code is not instrumented, and would not keep a library's poisoned areas true.
  return Instrumentation{
      true,
      {"LD_PRELOAD=" + runtime,
       options_in("ASAN_OPTIONS",
                  "detect_leaks=0:detect_container_overflow=0:allow_user_poisoning=0"),
       options_in("UBSAN_OPTIONS", "halt_on_error=1")}};
}

}  // namespace encfuzz
