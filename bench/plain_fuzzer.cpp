// A plain libFuzzer harness around LLVM's AArch64 disassembler, for bench/fuzzing to compare with.
#include <cstdio>
#include <set>
#include <string>

#include "oracle/llvm/bare_decoder.h"

namespace {

struct Counts {
  ~Counts() { std::fprintf(stderr, "plain: %zu cases, %zu mnemonics\n", cases, mnemonics.size()); }

  size_t cases = 0;
  std::set<std::string> mnemonics;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static Counts counts;
  const std::string text = encfuzz::disassemble_afresh("aarch64", "+all", {data, size});
  ++counts.cases;
  if (!text.empty()) counts.mnemonics.insert(text.substr(0, text.find_first_of(" \t")));
  return 0;
}
