// The LLVM oracle.
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include <map>

#include "oracle/llvm/codec.h"

namespace encfuzz {
namespace {

constexpr unsigned kWearPerMachine = 1000000;
constexpr unsigned kWearPerLine = 10;  // A decode, which seldom grows a context, counts one.
constexpr size_t kMaxVariants = 32;

class LlvmOracle {
 public:
  explicit LlvmOracle(std::unique_ptr<BackEnd> back_end)
      : back_end_(std::move(back_end)), decodes_(back_end_->has_disassembler()) {
    renew();
  }

  template <encfuzz_status (Codec::*Answer)(encfuzz_item&)>
  encfuzz_status answer(encfuzz_item& item) {
    wear_ += item.stage == ENCFUZZ_DECODE ? 1 : kWearPerLine;
    if (wear_ > kWearPerMachine) renew();
    Codec* codec = (item.want & ENCFUZZ_WANT_FEATURES) != 0 ? variant(item) : codec_.get();
    return codec != nullptr ? (codec->*Answer)(item) : ENCFUZZ_NOT_CHECKED;
  }

  uint32_t abilities() const {
    return ENCFUZZ_CAN_PRINT | ENCFUZZ_CAN_FEATURES |
           (decodes_ ? ENCFUZZ_CAN_DECODE | ENCFUZZ_CAN_FOLLOW : 0) |
           (codec_->can_encode() ? ENCFUZZ_CAN_ENCODE : 0) |
           (back_end_->target->hasMCAsmParser()
                ? ENCFUZZ_CAN_ASSEMBLE | ENCFUZZ_CAN_VARY_FEATURES | ENCFUZZ_CAN_LAY_OUT
                : 0);
  }

  const BackEnd& back_end() const { return *back_end_; }

 private:
  void renew() {
    codec_ = std::make_unique<Codec>(*back_end_, back_end_->subtarget->getFeatureBits(), decodes_);
    variants_.clear();
    wear_ = 0;
  }

  Codec* variant(encfuzz_item& item) {
    if (variants_.size() > kMaxVariants) variants_.clear();
    const auto [entry, fresh] = variants_.try_emplace(item.message);
    item.message[0] = '\0';
    if (const auto features = fresh ? back_end_->bare_features_with(entry->first) : std::nullopt)
      entry->second = std::make_unique<Codec>(*back_end_, *features, decodes_);
    return entry->second.get();
  }

  std::unique_ptr<BackEnd> back_end_;
  bool decodes_;
  std::unique_ptr<Codec> codec_;
  std::map<std::string, std::unique_ptr<Codec>> variants_;  // By their features.
  unsigned wear_ = 0;
};

template <encfuzz_status (Codec::*Answer)(encfuzz_item&)>
constexpr encfuzz_operation kOperation = answer_each<LlvmOracle, &LlvmOracle::answer<Answer>>;

void* open_oracle(const encfuzz_config* config, char* message) {
  // LLVM would exit, and run destructors, where a crash should be seen.
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    llvm::errs() << "LLVM ERROR: " << reason << '\n';
    std::abort();
  });
  const PluginOptions options(*config, "llvm", LLVM_VERSION_MAJOR);
  std::string error = "the target's profile gives no llvm.triple";
  auto back_end = options.get("triple").empty() ? nullptr : BackEnd::open(options, error);
  if (back_end) return new LlvmOracle(std::move(back_end));
  copy_text(error, message, ENCFUZZ_MAX_MESSAGE);
  return nullptr;
}

}  // namespace
}  // namespace encfuzz

const encfuzz_oracle* encfuzz_oracle_v1() {
  using encfuzz::Codec;
  using encfuzz::kOperation;
  using encfuzz::LlvmOracle;
  static const encfuzz_oracle oracle = {
      .name = "llvm",
      .version = LLVM_VERSION_STRING,
      .open = encfuzz::open_oracle,
      .close = [](void* state) { delete static_cast<LlvmOracle*>(state); },
      .decode = kOperation<&Codec::decode>,
      .encode = kOperation<&Codec::encode>,
      .print = kOperation<&Codec::print>,
      .assemble = kOperation<&Codec::assemble>,
      .features = kOperation<&Codec::features>,
      .describe =
          [](void* state, encfuzz_write write, void* sink) {
            const std::string text = encfuzz::describe(static_cast<LlvmOracle*>(state)->back_end());
            write(sink, text.data(), text.size());
          },
  };
  return &oracle;
}

uint32_t encfuzz_abilities_v1(void* state) {
  return static_cast<encfuzz::LlvmOracle*>(state)->abilities();
}

// It has no detail, but takes any lead.
void encfuzz_detail_v1(void* state, encfuzz_item* items, encfuzz_detail* /*details*/,
                       size_t count) {
  encfuzz_oracle_v1()->decode(state, items, count);
}
