// How many times as fast as LLVM's getInstruction the table decodes, operands included.
#include <benchmark/benchmark.h>

#include <map>

#include "conformance/observe/oracles.h"
#include "oracle/lift/observation.h"
#include "oracle/llvm/bare_decoder.h"

namespace encfuzz {
namespace {

// More than a branch predictor can learn.
constexpr size_t kWords = 1 << 18;

// Random words, all or only those that LLVM decodes cleanly; never one that crashes it.
std::vector<Word> draw_words(Prober& prober, bool valid_only) {
  Random random(1);
  std::vector<Word> words;
  while (words.size() < kWords) {
    std::vector<Word> drawn(kWords);
    for (Word& word : drawn) word = random.word();
    prober.each(drawn, [&](const Word& word, const Item& item) {
      if (valid_only ? is_valid(item) : item.status != ENCFUZZ_CRASHED) words.push_back(word);
    });
  }
  words.resize(kWords);
  return words;
}

Result<> register_target(const Installation& installation, const std::string& name) {
  ENCFUZZ_TRY(loaded, Target::load(installation, name));
  const std::shared_ptr<const Target> target = std::move(loaded);
  ENCFUZZ_TRY(oracles, Oracles::open(installation, *target, {.names = {"llvm"}}));
  ENCFUZZ_TRY(config, installation.configure("llvm", target->profile));
  const std::vector<const char*> options = option_pointers(config);
  const BareDecoder llvm = open_bare_decoder({name.c_str(), options.data()});
  Prober prober(*oracles.copies[0][0], target->max_length);

  for (const bool valid_only : {false, true}) {
    const std::string label = name + (valid_only ? "/valid" : "/random");
    const auto words = std::make_shared<std::vector<Word>>(draw_words(prober, valid_only));
    benchmark::RegisterBenchmark((label + "/table").c_str(), [=](benchmark::State& state) {
      Instruction instruction;
      while (state.KeepRunningBatch(kWords)) {
        for (const Word& word : *words) {
          target->decoder.decode(word, target->max_length, instruction);
          benchmark::DoNotOptimize(instruction);
        }
      }
    });
    benchmark::RegisterBenchmark((label + "/llvm").c_str(), [=](benchmark::State& state) {
      while (state.KeepRunningBatch(kWords))
        benchmark::DoNotOptimize(
            llvm({(*words)[0].bytes(), kWords * sizeof(Word)}, sizeof(Word), target->max_length));
    });
  }
  return {};
}

class RatioReporter : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) times_[run.benchmark_name()] = run.GetAdjustedCPUTime();
  }
  void Finalize() override {
    for (const auto& [name, time] : times_) {
      const std::string label = name.substr(0, name.rfind('/'));
      if (name.ends_with("/table") && times_.contains(label + "/llvm"))
        fmt::print("{}: the table is {:.1f} times as fast\n", label,
                   times_[label + "/llvm"] / time);
    }
  }

 private:
  std::map<std::string, double> times_;
};

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  for (const char* name : {"aarch64", "gfx1010"}) {
    if (auto done = encfuzz::register_target(encfuzz::Installation::beside_program(), name);
        !done) {
      fmt::print(stderr, "{}\n", done.error().message);
      return 3;
    }
  }
  encfuzz::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return 0;
}
