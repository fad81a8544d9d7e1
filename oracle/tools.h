// What shows an oracle's answers without its plugin: the tools that come with its library, and a
// short program that is built against it.
#pragma once

#include <map>
#include <mutex>

#include "oracle/command.h"
#include "oracle/identity.h"
#include "oracle/installation.h"

namespace encfuzz {

struct StockTool {
  std::string name;    // For a command. It has no path that the user did not type.
  std::string folder;  // In which that name finds it.
};

// Of an LLVM, a Capstone or a Zydis. Threads may share it. An error's message is fit to be
// published.
class Tools {
 public:
  // `name` is how the user named the oracle.
  Tools(const Installation& installation, Identity oracle, const std::string& name);

  // Such as llvm-mc or cstool, if there is one of this very build.
  Result<StockTool> stock(const std::string& tool);

  // Builds `source`, which is C++ for LLVM and C for the others, unless the cache has it already.
  // Every call must give the same source.
  Result<std::filesystem::path> program(const std::string& source);
  // What the compiler said, which may name paths of this machine.
  const std::string& complaint() const { return complaint_; }

 private:
  Result<StockTool> find_stock(const std::string& tool) const;
  Result<std::filesystem::path> build(const std::string& source) const;

  Identity oracle_;
  std::filesystem::path cache_;
  std::filesystem::path home_;  // Empty if it is not known.
  bool typed_ = false;
  std::mutex mutex_;
  std::map<std::string, Result<StockTool>> stock_;
  std::optional<Result<std::filesystem::path>> program_;
  std::string complaint_;
};

}  // namespace encfuzz
