// Finds an LLVM, a Capstone or a Zydis in an installation or a build folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

struct FoundLibrary {
  // One way to link it.
  struct Linkage {
    bool is_shared() const { return !files.at(0).ends_with(".a"); }
    std::vector<std::string> arguments() const;  // For a compiler that links.

    std::vector<std::string> files;
    std::vector<std::string> flags;  // After them.
  };

  std::string product;
  std::filesystem::path prefix;
  std::string version;  // As its plugin gives it.
  std::vector<std::string> compile_flags;
  std::vector<Linkage> linkages;  // The best first.
  std::string commit;             // Empty unless it is known to be the one that was built.
};

// `product` is llvm, capstone or zydis.
Result<FoundLibrary> find_library(std::string_view product, const std::filesystem::path& prefix);

}  // namespace encfuzz
