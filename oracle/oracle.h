// An oracle as the rest of encfuzz sees it: batches of items in, trustworthy answers out.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "oracle/item.h"
#include "oracle/plugin.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

struct Channel;
class Emulator;

// One thread at a time may use an oracle.
class Oracle {
 public:
  // The answers in one lane stay readable while other lanes are run.
  static constexpr size_t kLanes = 4;
  // Waking a worker on another core costs as much as fifty decodes, so a lane holds many more.
  static constexpr size_t kLaneSize = 2048;

  Oracle() = default;
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  virtual ~Oracle() = default;

  std::string name() const { return info_.name.data(); }
  std::string version() const { return info_.version.data(); }
  uint32_t abilities() const { return info_.operations; }
  bool can(encfuzz_stage operation) const { return ((info_.operations >> operation) & 1) != 0; }

  bool can_vary_features() const { return (info_.operations & ENCFUZZ_CAN_VARY_FEATURES) != 0; }

  std::span<Item> lane(size_t index) { return items_.subspan(index * kLaneSize, kLaneSize); }

  // Of items of a lane that were decoded with ENCFUZZ_WANT_DETAIL.
  std::span<Detail> details_of(std::span<const Item> items) const {
    return details_.subspan(items.data() - items_.data(), items.size());
  }

  // Answers items of one lane. A crash, a hang or an answer that breaks the plugin interface leaves
  // that item ENCFUZZ_CRASHED, with the cause in its message, and is kept as a death.
  void run(encfuzz_stage operation, std::span<Item> items);

  // No death may pass unseen, whoever asked. So each stays here until the asker claims it, to
  // report or excuse it, or else the checker takes it.
  struct Death {
    encfuzz_stage operation;
    Item item;
    const Item* place = nullptr;
  };
  void add_death(const Death& death) { deaths_.push_back(death); }
  void claim_death(const Item& item);
  std::vector<Death> take_deaths() { return std::exchange(deaths_, {}); }

  // How many of its workers were killed from outside since the last call.
  virtual uint64_t take_kills() { return 0; }

  // How often each edge of an instrumented library ran, until someone clears the counters. It is
  // empty for any other, and in this process, where libFuzzer sees them itself.
  virtual std::span<uint8_t> coverage() { return {}; }

  // Tells builds of one version apart: a hash of the plugin and of the libraries that it loads.
  virtual Result<std::string> digest() = 0;

  // The oracle's registers and opcodes, numbered as in its answers. Answers that go beyond them
  // count as broken, here and in each oracle that is given the description through `expect`.
  // With `compiled`, it is kept in that file for as long as the build and its options stay.
  Result<Table> describe(const std::filesystem::path& compiled = {});
  virtual void expect(const Table& description);

  // Null for all but `qemu`.
  virtual Emulator* as_emulator() { return nullptr; }

  // Discards whatever state earlier items may have left.
  virtual void restart() = 0;

  // How many items have crashed it, each at the cost of a new worker.
  uint64_t crashes() const { return crashes_; }

  // Set once the oracle can no longer be asked. Items then come back ENCFUZZ_NOT_CHECKED.
  const std::optional<Error>& failure() const { return failure_; }

 protected:
  void attach(const PluginInfo& info, std::span<Item> items, std::span<Detail> details) {
    details_ = details;
    info_ = info;
    items_ = items;
  }
  void fail(Error error) { failure_ = std::move(error); }

 private:
  virtual void answer(encfuzz_stage operation, std::span<Item> items) = 0;
  virtual Result<std::string> description_text() = 0;
  // Changes with its options and its files. Empty if it cannot tell.
  virtual std::string stamp() { return ""; }
  const char* defect(encfuzz_stage operation, const Item& item, unsigned available) const;

  PluginInfo info_;
  std::span<Item> items_;
  std::span<Detail> details_;
  size_t opcodes_ = 0;
  size_t registers_ = 0;
  uint64_t crashes_ = 0;
  std::vector<Death> deaths_;
  std::optional<Error> failure_;
};

// Runs the plugin in this process, where a crash ends the process: for libFuzzer. With `watched`,
// the items are in that channel, where another process can see which one it died on.
Result<std::unique_ptr<Oracle>> open_in_process(const PluginConfig& config,
                                                Channel* watched = nullptr);

struct Isolation {
  std::filesystem::path worker;  // The encfuzz-worker program.
  std::chrono::milliseconds hang_after{5000};
};

// Runs the plugin in workers of its own. They end with the calling thread, so call it from one that
// outlives the oracle.
Result<std::unique_ptr<Oracle>> open_isolated(const PluginConfig& config,
                                              const Isolation& isolation);

}  // namespace encfuzz
