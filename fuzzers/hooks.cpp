// libFuzzer's hooks, the same for every target that drives the checker.
#include <cstdlib>
#include <vector>

#include "fuzzers/harness.h"

namespace encfuzz {
namespace {

Harness* harness = nullptr;  // Never freed: libFuzzer ends the process from within.

[[noreturn]] void give_up(const Error& error) {
  fmt::print(stderr, "encfuzz: {}\n", error.message);
  std::_Exit(error.cause == Error::Cause::setup ? 3 : 2);
}

// Defaults go first, so that the user's flags override them. Inputs are small and all alike, and
// the entropic scheduler would take most of the time.
void add_default_flags(int* count, char*** arguments) {
  static std::vector<std::string> defaults = {"-entropic=0", "-len_control=0", "-max_len=16384"};
  static std::vector<char*> all(*arguments, *arguments + *count + 1);
  for (std::string& flag : defaults) all.insert(all.begin() + 1, flag.data());
  *count += static_cast<int>(defaults.size());
  *arguments = all.data();
}

std::string_view view(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::span<char* const> words(*arguments, *count);
  if (std::ranges::count(words, std::string_view("-help=1")) > 0) return 0;
  const auto options = HarnessOptions::parse(words);
  if (!options) give_up(options.error());
  auto opened = Harness::open(*options);
  if (!opened) give_up(opened.error());
  harness = opened->release();
  std::atexit([] {
    std::ignore = harness->write_results();
    fmt::print(stderr, "encfuzz: {}", harness->format_stats());
  });
  add_default_flags(count, arguments);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto carry_on = harness->test(view(data, size));
  if (!carry_on) give_up(carry_on.error());
  if (!*carry_on) std::abort();  // libFuzzer then saves the input.
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t limit, unsigned seed) {
  Random random(seed);
  std::vector<Record> records = parse_records(view(data, size));
  // When libFuzzer minimises a crash, it asks for less than it gave.
  if (limit <= size + kSavedInputMagic.size() && records.size() > 1) {
    records.erase(records.begin() + static_cast<ptrdiff_t>(random.below(records.size())));
  } else {
    harness->begin_mutating();
    records.resize(kRecordsPerInput);
    for (Record& record : records)
      kMutator(*harness, record, record.payload.empty() || random.one_in(2), random);
  }
  return format_records(records, limit).copy(reinterpret_cast<char*>(data), limit);
}

}  // namespace encfuzz
