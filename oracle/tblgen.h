// Runs llvm-tblgen on a back end's top .td file.
#pragma once

#include <filesystem>
#include <map>

#include "tables/import/tablegen/outputs.h"

namespace encfuzz {

struct TblgenOptions {
  std::string program;  // If empty, the one of the sources' version, or else of encfuzz's LLVM.
  std::vector<std::filesystem::path> includes;
};

// Where the file's `include`s are looked for: beside it, in its LLVM tree, and in the user's
// folders.
std::vector<std::filesystem::path> include_folders(const std::filesystem::path& source,
                                                   const TblgenOptions& options);

// Its files, which go when it does.
class TblgenRun {
 public:
  TblgenRun() = default;
  TblgenRun(const TblgenRun&) = delete;
  TblgenRun& operator=(const TblgenRun&) = delete;
  ~TblgenRun();

  // Fails if there is not even a dump. `usual_version` is the major one of encfuzz's LLVM.
  Result<> run(const std::filesystem::path& source, const TblgenOptions& options,
               std::string_view usual_version);

  tablegen::Outputs outputs;
  // For each of the other outputs that it would not write, the option and what it said.
  std::map<tablegen::Output, std::string> refusals;

 private:
  std::filesystem::path folder_;
};

}  // namespace encfuzz
