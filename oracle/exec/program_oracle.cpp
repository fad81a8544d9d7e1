#include "oracle/exec/program_oracle.h"

#include <algorithm>

#include "oracle/exec/conversation.h"
#include "oracle/exec/protocol.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

constexpr int kSlowStartFactor = 6;
constexpr std::chrono::milliseconds kTimeForExtraLine{200};
// Failures come in runs, and one that is asked alone needs no second try.
constexpr size_t kAloneAfterFailure = 64;
// Each death costs a start of the program. One that mostly dies would take hours.
constexpr uint64_t kMaxDeaths = 2000;
constexpr uint64_t kMaxHangs = 20;
constexpr uint64_t kDeathsBeforeProbes = 2;

class ProgramOracle final : public Oracle {
 public:
  ProgramOracle(PluginConfig config, std::chrono::milliseconds hang_after)
      : config_(std::move(config)), hang_after_(hang_after), lanes_(kLanes * kLaneSize) {}
  ~ProgramOracle() override { stop(); }

  Result<> open() {
    ENCFUZZ_TRY(info, start());
    attach(info, lanes_, {});
    return {};
  }

  void expect(const Table& description) override {
    Oracle::expect(description);
    names_ = description;
  }

  void restart() override {
    if (is_used_) stop();
  }

  uint64_t take_kills() override { return std::exchange(kills_, 0); }

  // Of the command, and of the files that it names.
  Result<std::string> digest() override {
    uint64_t hash = stable_hash(config_.command);
    for (const std::string_view word : split(config_.command, " \t'\";&|"))
      if (is_file(word)) hash = Random(hash, stable_hash(read_file(word).value_or(""))).next();
    return fmt::format("{:016x}", hash);
  }

 private:
  struct Question {
    Item* item;
    std::string line;
  };
  struct Failure {
    size_t at;  // The first question without a sound answer.
    Ending ending;
    bool killed = false;
  };
  // Asked again after each batch, to see that no line too many has moved the answers.
  struct Control {
    std::string question;
    std::string answer;
  };

  Result<std::string> description_text() override { return ""; }

  std::unexpected<Error> trouble(Error::Cause cause, std::string_view what) const {
    return std::unexpected(
        Error{cause, fmt::format("exec:{}: {}", printable(config_.command), what)});
  }

  static std::string with_last_words(const Ending& ending, const Conversation& conversation) {
    const std::string words = conversation.last_words();
    return words.empty() || ending.manner >= Manner::hang ? ending.words
                                                          : ending.words + ": " + words;
  }

  Result<PluginInfo> start() {
    Result<Conversation> started = Conversation::start(config_.command, config_.target);
    if (!started) return trouble(Error::Cause::setup, started.error().message);
    const auto patience = hang_after_ * kSlowStartFactor;
    const auto line = started->next_line(patience);
    if (!line)
      return trouble(
          Error::Cause::setup,
          line.error().manner == Manner::hang
              ? fmt::format("it prints no first line in {} seconds; does it flush its output?",
                            patience / std::chrono::seconds(1))
              : "before its first line, it " + with_last_words(line.error(), *started));
    const Result<PluginInfo> info = read_greeting(*line);
    if (!info) return trouble(info.error().cause, info.error().message);
    conversation_.emplace(std::move(*started));
    is_used_ = false;
    return info;
  }

  void stop() {
    if (conversation_) conversation_->finish();
    conversation_.reset();
  }

  void answer(encfuzz_stage operation, std::span<Item> items) override {
    std::vector<Question> questions;
    for (Item& item : items) {
      item.status = ENCFUZZ_NOT_CHECKED;
      if (std::string line = question_line(operation, item, names_); !line.empty())
        questions.push_back({&item, std::move(line)});
    }
    for (std::span<const Question> rest = questions; !rest.empty() && !failure();) {
      const auto some = rest.first(alone_ > 0 || controls_.empty() ? 1 : rest.size());
      alone_ -= alone_ > 0 ? 1 : 0;
      const std::optional<Failure> failed = ask(operation, some);
      rest = rest.subspan(failed ? find_culprit(operation, some, *failed) + 1 : some.size());
    }
  }

  // A program may hold answers back, and print its stray line late. So the questions from just
  // before the failure are asked again, one at a time. Gives the last that is settled.
  size_t find_culprit(encfuzz_stage operation, std::span<const Question> questions,
                      const Failure& first) {
    if (questions.size() == 1 && !first.killed) {
      lay_death(questions[0], first.ending);
      return 0;
    }
    for (size_t at = std::max<size_t>(first.at, 1) - 1; at < questions.size() && !failure(); ++at) {
      if (const std::optional<Failure> again = ask(operation, questions.subspan(at, 1))) {
        lay_death(questions[at], again->ending);
        return at;
      }
    }
    if (first.killed) ++kills_;
    if (!first.killed) lay_death(questions[std::min(first.at, questions.size() - 1)], first.ending);
    return questions.size() - 1;
  }

  std::optional<Failure> ask(encfuzz_stage operation, std::span<const Question> questions) {
    if (!conversation_)
      if (const Result<PluginInfo> started = start(); !started)
        fail({Error::Cause::setup, started.error().message});
    if (!conversation_) return std::nullopt;
    is_used_ = true;
    std::optional<Failure> failed = exchange(*conversation_, operation, questions);
    if (!failed) return failed;
    failed->ending.words = with_last_words(failed->ending, *conversation_);
    failed->killed = conversation_->was_killed();
    conversation_.reset();
    return failed;
  }

  std::optional<Failure> exchange(Conversation& conversation, encfuzz_stage operation,
                                  std::span<const Question> questions) {
    std::string lines;
    for (const Question& question : questions) lines += question.line;
    for (const Control& control : controls_) lines += control.question;
    if (controls_.empty()) lines += questions[0].line;
    conversation.send(std::move(lines));

    std::vector<Control> candidates;
    for (size_t at = 0; at < questions.size(); ++at) {
      const auto line = conversation.next_line(hang_after_);
      if (!line) return Failure{at, line.error()};
      Item& item = *questions[at].item;
      if (const Result<> read = read_answer(*line, operation, names_, abilities(), item); !read)
        return Failure{at, {Manner::broken_answer, read.error().message}};
      valid_answers_ += is_decoded(item) ? 1 : 0;
      if (controls_.size() < 2 && candidates.empty() &&
          (controls_.empty() || controls_[0].answer != *line))
        candidates.push_back({questions[at].line, std::string(*line)});
    }
    if (auto failed = check_controls(conversation, controls_.empty() ? candidates : controls_)) {
      failed->at = failed->ending.manner == Manner::broken_answer ? 0 : questions.size() - 1;
      return failed;
    }
    std::ranges::move(candidates, std::back_inserter(controls_));
    return std::nullopt;
  }

  std::optional<Failure> check_controls(Conversation& conversation,
                                        std::span<const Control> controls) {
    bool same = true;
    for (const Control& control : controls) {
      const auto line = conversation.next_line(hang_after_);
      if (!line) return Failure{0, line.error()};
      same &= *line == control.answer;
    }
    if (same) return std::nullopt;
    if (conversation.next_line(is_unsteady_ ? std::chrono::milliseconds(1) : kTimeForExtraLine))
      return Failure{0, {Manner::broken_answer, "prints more than one line for a question"}};
    is_unsteady_ = true;
    return std::nullopt;
  }

  void lay_death(const Question& question, const Ending& ending) {
    Item& item = *question.item;
    item.status = ENCFUZZ_CRASHED;
    item.effects = static_cast<uint8_t>(ending.manner);
    copy_text(ending.words, item.message, sizeof item.message);
    alone_ = kAloneAfterFailure;
    const uint64_t deaths = ++deaths_;
    hangs_ += ending.manner == Manner::hang ? 1 : 0;
    const bool never = controls_.empty() && deaths >= kDeathsBeforeProbes && !answers_a_probe();
    if (!never && ((deaths < kMaxDeaths && hangs_ < kMaxHangs) || deaths < valid_answers_)) return;
    fail(trouble(Error::Cause::setup,
                 fmt::format("it fails on {}; on {} it {}{}",
                             never ? "every question" : "most questions", trim(question.line),
                             ending.words,
                             ending.manner == Manner::hang ? "; does it flush each answer?" : ""))
             .error());
  }

  // The first cases may all be of the one instruction that it dies on.
  bool answers_a_probe() {
    for (const int byte : {0x00, 0x55}) {
      Item item{};
      const encfuzz_stage operation = can(ENCFUZZ_DECODE)     ? ENCFUZZ_DECODE
                                      : can(ENCFUZZ_ASSEMBLE) ? ENCFUZZ_ASSEMBLE
                                                              : ENCFUZZ_ENCODE;
      ask_assemble(item, byte == 0 ? "nop" : "nothing");
      set_bytes(item, Encoding::of(std::vector<uint8_t>(4, byte)));
      if (operation == ENCFUZZ_ENCODE) item.opcode = byte == 0 ? 0 : names_.rows.size() - 1;
      const Question probe{&item, question_line(operation, item, names_)};
      if (!ask(operation, {&probe, 1})) return true;
    }
    return false;
  }

  PluginConfig config_;
  std::chrono::milliseconds hang_after_;
  std::vector<Item> lanes_;
  Table names_;
  std::optional<Conversation> conversation_;
  bool is_used_ = false;
  std::vector<Control> controls_;  // Up to two, with different answers.
  bool is_unsteady_ = false;       // It has answered one of them in two ways.
  size_t alone_ = 0;               // How many of the next questions are asked one at a time.
  uint64_t valid_answers_ = 0;
  uint64_t deaths_ = 0;
  uint64_t hangs_ = 0;
  uint64_t kills_ = 0;
};

}  // namespace

Result<std::unique_ptr<Oracle>> open_program(const PluginConfig& config,
                                             std::chrono::milliseconds hang_after) {
  auto oracle = std::make_unique<ProgramOracle>(config, hang_after);
  ENCFUZZ_CHECK(oracle->open());
  return oracle;
}

}  // namespace encfuzz
