// The oracle `qemu`. It answers no question of the plugin interface, and runs instructions instead.
#pragma once

#include "oracle/installation.h"
#include "oracle/qemu/effect_search.h"

namespace encfuzz {

// The newest emulator for the target: in `prefix`, or if that is empty on the PATH.
Result<PluginConfig> configure_emulator(const Installation& installation, const Profile& profile,
                                        const std::filesystem::path& prefix);

class Emulator final : public Oracle {
 public:
  static Result<std::unique_ptr<Oracle>> open(const PluginConfig& config,
                                              std::chrono::milliseconds hang_after);

  Emulator* as_emulator() override { return this; }
  const std::shared_ptr<const Machine>& machine() const { return machine_; }

  // `bytes` are one instruction. If the emulator dies, a fresh one tries again.
  Execution execute(const Encoding& bytes, Depth depth);

  Result<std::string> digest() override;
  // Every run sets the whole state.
  void restart() override {}

 private:
  void answer(encfuzz_stage /*operation*/, std::span<Item> /*items*/) override {}
  Result<std::string> description_text() override { return ""; }
  Result<> start();

  std::filesystem::path program_;
  Command command_;
  std::chrono::milliseconds hang_after_{};
  std::shared_ptr<const Machine> machine_;
  std::unique_ptr<std::array<Item, kLanes * kLaneSize>> lanes_;
  std::optional<GuestProcess> guest_;
};

}  // namespace encfuzz
