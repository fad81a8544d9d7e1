#include "oracle/oracle.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "oracle/channel.h"
#include "oracle/exec/program_oracle.h"
#include "oracle/qemu/emulator.h"
#include "tables/format/compiled_table.h"

namespace encfuzz {
namespace {

class InProcessOracle final : public Oracle {
 public:
  InProcessOracle(PluginConfig config, Plugin plugin, Channel* watched)
      : config_(std::move(config)),
        plugin_(std::move(plugin)),
        watched_(watched),
        storage_(watched != nullptr ? 0 : kLanes * kLaneSize),
        detail_storage_(std::make_unique_for_overwrite<Details>()) {
    attach(plugin_.info(), watched != nullptr ? std::span<Item>(watched->items) : storage_,
           *detail_storage_);
  }

  Result<std::string> digest() override { return bad_setup("only a worker can tell its build"); }

  void restart() override {
    auto fresh = Plugin::open(config_);
    if (fresh) plugin_ = std::move(*fresh);
    if (!fresh) fail(fresh.error());
  }

 private:
  using Details = decltype(Channel::details);

  void answer(encfuzz_stage operation, std::span<Item> items) override {
    if (watched_ != nullptr) {
      watched_->operation = operation;
      watched_->first = items.data() - watched_->items.data();
      watched_->end = watched_->first + items.size();
      ++watched_->asked;
    }
    plugin_.run(operation, items, details_of(items));
    if (watched_ != nullptr) ++watched_->answered;
  }
  Result<std::string> description_text() override { return plugin_.describe(); }

  PluginConfig config_;
  Plugin plugin_;
  Channel* watched_;
  std::vector<Item> storage_;
  std::unique_ptr<Details> detail_storage_;
};

bool wants_detail(const Item& item) { return (item.want & ENCFUZZ_WANT_DETAIL) != 0; }

const char* defect_of(const Detail& detail) {
  if (detail.count > ENCFUZZ_MAX_FACTS) return "more facts than a detail holds";
  const auto is_endless = [](const Fact& fact) {
    return std::memchr(fact.word, 0, sizeof fact.word) == nullptr;
  };
  return std::ranges::any_of(facts_in(detail), is_endless) ? "a word without an end" : nullptr;
}

}  // namespace

[[gnu::always_inline]] inline const char* Oracle::defect(encfuzz_stage operation, const Item& item,
                                                         unsigned available) const {
  if (item.status == ENCFUZZ_PENDING || item.status > ENCFUZZ_CRASHED)
    return "an answer without a status";
  if (!is_decoded(item)) return nullptr;
  if (item.text[sizeof item.text - 1] != '\0' &&
      std::memchr(item.text, 0, sizeof item.text) == nullptr)
    return "text without an end";
  if (operation == ENCFUZZ_ASSEMBLE && can_vary_features() && item.opcode >= opcodes_ &&
      opcodes_ > 0)
    return "an opcode that it does not describe";
  if (operation == ENCFUZZ_ASSEMBLE && item.size == 0 && !can(ENCFUZZ_DECODE)) return nullptr;
  if (operation == ENCFUZZ_ENCODE || operation == ENCFUZZ_ASSEMBLE)
    return item.size == 0 || item.size > kMaxBytes ? "an impossible length" : nullptr;
  if (operation != ENCFUZZ_DECODE) return nullptr;
  if (item.length == 0 || item.length > available) return "an impossible length";
  if (item.operand_count > kMaxOperands || item.read_count > ENCFUZZ_MAX_EFFECTS ||
      item.write_count > ENCFUZZ_MAX_EFFECTS)
    return "more operands than an item holds";
  if (opcodes_ > 0 && item.opcode >= opcodes_) return "an opcode that it does not describe";
  // Without branches, since operands differ from one answer to the next and defects are rare.
  unsigned kinds = 0;
  uint64_t highest = 0;
  for (const encfuzz_operand& operand : std::span(item.operands, item.operand_count)) {
    kinds = std::max<unsigned>(kinds, operand.kind);
    highest = std::max<uint64_t>(
        highest, operand.value * static_cast<int>(operand.kind == ENCFUZZ_REGISTER));
  }
  if (kinds > ENCFUZZ_LITERAL) return "an operand of no known kind";
  const auto is_unknown = [&](uint64_t id) { return id >= registers_; };
  if ((opcodes_ > 0 && is_unknown(highest)) ||
      (item.read_count > 0 && std::any_of(item.reads, item.reads + item.read_count, is_unknown)) ||
      (item.write_count > 0 &&
       std::any_of(item.writes, item.writes + item.write_count, is_unknown)))
    return "a register that it does not describe";
  return wants_detail(item) ? defect_of(details_of({&item, 1})[0]) : nullptr;
}

void Oracle::run(encfuzz_stage operation, std::span<Item> items) {
  std::array<uint8_t, kLaneSize> available;
  for (size_t i = 0; i < items.size(); ++i) {
    items[i].status = ENCFUZZ_PENDING;
    items[i].stage = operation;
    available[i] = items[i].size - items[i].lead;
    if (wants_detail(items[i])) details_of(items)[i].count = 0;
  }
  if (!items.empty() && can(operation) && !failure_) answer(operation, items);
  const bool answered = !failure_ && can(operation);
  for (size_t i = 0; i < items.size(); ++i) {
    prefetch_ahead(items, i);
    Item& item = items[i];
    if (!answered) item.status = ENCFUZZ_NOT_CHECKED;
    if (item.status == ENCFUZZ_CRASHED) ++crashes_;
    if (const char* cause = defect(operation, item, available[i])) {
      item.status = ENCFUZZ_CRASHED;
      item.stage = operation;
      item.effects = static_cast<uint8_t>(Manner::broken_answer);
      copy_text(std::string("returns ") + cause, item.message, sizeof item.message);
    }
    if (is_decoded(item)) continue;
    if (item.stage > ENCFUZZ_EFFECTS) item.stage = operation;
    // A write would take the memory from the worker's cache, and most refusals are silent.
    if (item.text[0] != '\0') item.text[sizeof item.text - 1] = '\0';
    if (item.message[0] != '\0') item.message[sizeof item.message - 1] = '\0';
    if (item.status == ENCFUZZ_CRASHED) deaths_.push_back({operation, item, &item});
  }
}

void Oracle::claim_death(const Item& item) {
  const auto death = std::find_if(deaths_.rbegin(), deaths_.rend(),
                                  [&](const Death& each) { return each.place == &item; });
  if (death != deaths_.rend()) deaths_.erase(std::prev(death.base()));
}

Result<Table> Oracle::describe(const std::filesystem::path& compiled) {
  const std::string key = compiled.empty() ? "" : stamp();
  auto description =
      compiled_table(key.empty() ? "" : compiled, key, [&](const FileNotice&) -> Result<Table> {
        ENCFUZZ_TRY(text, description_text());
        return text.empty() ? Table{} : parse_table({"the description from " + name(), text});
      });
  if (description) expect(*description);
  return description;
}

void Oracle::expect(const Table& description) {
  opcodes_ = description.rows.size();
  registers_ = description.registers.size();
}

Result<std::unique_ptr<Oracle>> open_in_process(const PluginConfig& config, Channel* watched) {
  if (config.emulator) return Emulator::open(config, Isolation{}.hang_after);
  if (!config.command.empty()) return open_program(config, Isolation{}.hang_after);
  ENCFUZZ_TRY(plugin, Plugin::open(config));
  return std::make_unique<InProcessOracle>(config, std::move(plugin), watched);
}

}  // namespace encfuzz
