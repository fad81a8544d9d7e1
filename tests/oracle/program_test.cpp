// `exec:COMMAND` as an oracle: whatever the program does is laid to the right question.
#include "oracle/command.h"
#include "oracle/exec/protocol.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

constexpr std::string_view kHello =
    R"(echo '{"name": "mine", "version": "1", "can": ["decode"]}'; )";

Result<std::unique_ptr<Oracle>> open_command(const std::string& command) {
  Isolation isolation = installation().isolation;
  isolation.hang_after = std::chrono::milliseconds(command.ends_with("hang") ? 1000 : 5000);
  return open_isolated(
      must(installation().configure("exec:" + command, must(installation().profile("riscv64")))),
      isolation);
}

// `add x1, x1, x0` and so on up to x31, three times. The second is the one that the tool fails on.
std::span<Item> ask_adds(Oracle& oracle) {
  const std::span<Item> items = oracle.lane(0).first(96);
  for (size_t i = 0; i < items.size(); ++i) {
    const uint32_t word = 0x80b3 | (((i + 24) % 32) << 20);
    ask_decode(items[i], Encoding::of({reinterpret_cast<const uint8_t*>(&word), 4}), 0);
  }
  oracle.run(ENCFUZZ_DECODE, items);
  return items;
}

struct ProgramFlaw {
  std::string argument;
  Manner manner;
  std::string words;
};

void PrintTo(const ProgramFlaw& flaw, std::ostream* out) { *out << flaw.argument; }  // NOLINT

class FlawedProgram : public testing::TestWithParam<ProgramFlaw> {};

TEST_P(FlawedProgram, FailsOnItsOneQuestionAndAnswersTheOthers) {
  const auto oracle = must(open_command(
      fmt::format("python3 {} {}", shell_quoted(source_path("tests/fixtures/tool.py").string()),
                  GetParam().argument)));
  for (const Item& item : ask_adds(*oracle)) {
    const unsigned last = (item.bytes[2] >> 4) | ((item.bytes[3] & 1) << 4);
    if (last != 1) {
      EXPECT_EQ(std::string(item.text), fmt::format("add x1, x1, x{}", last));
      EXPECT_TRUE(is_valid(item));
      continue;
    }
    EXPECT_EQ(int{item.status}, ENCFUZZ_CRASHED);
    EXPECT_EQ(manner_of(item), GetParam().manner);
    EXPECT_THAT(item.message, HasSubstr(GetParam().words));
  }
  EXPECT_EQ(oracle->take_deaths().size(), 3);
  EXPECT_FALSE(oracle->failure().has_value());
}

INSTANTIATE_TEST_SUITE_P(
    Exec, FlawedProgram,
    testing::Values(ProgramFlaw{"crash", Manner::signal, "dies of SIGSEGV"},
                    ProgramFlaw{"raise", Manner::exit, "code 1: KeyError: 'no such form'"},
                    ProgramFlaw{"exit", Manner::exit, "exits with code 0"},
                    ProgramFlaw{"hang", Manner::hang, "hangs"},
                    ProgramFlaw{"endless", Manner::broken_answer, "a line without an end"},
                    ProgramFlaw{"before", Manner::broken_answer, "no JSON object"},
                    ProgramFlaw{"after", Manner::broken_answer, "more than one line"},
                    ProgramFlaw{"twice", Manner::broken_answer, "more than one line"},
                    ProgramFlaw{"length", Manner::broken_answer, "`length` is no number"}),
    [](const auto& each) { return each.param.argument; });

TEST(Exec, KeysThatDifferEachTimeArePassedOver) {
  const auto oracle = must(open_command(fmt::format(
      "python3 {} clock", shell_quoted(source_path("tests/fixtures/tool.py").string()))));
  EXPECT_TRUE(std::ranges::all_of(ask_adds(*oracle), is_valid));
}

TEST(Exec, AProgramThatCannotGreetIsASetUpErrorWithItsCause) {
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"no-such-program", "exits with code 127: /bin/sh: 1: no-such-program: not found"},
           {"echo Loading; cat", "and is `Loading`"},
           {"echo 'ImportError: mine' >&2; exit 1", "code 1: ImportError: mine"},
           {R"(echo '{"name": "a b", "version": "1", "can": []}')", "needs `name`"},
           {R"(echo '{"name": "a", "version": "1", "can": ["decod"]}')", "did you mean 'decode'"},
           {"cat /dev/zero", "a line without an end"}}) {
    const auto opened = open_command(command);
    ASSERT_FALSE(opened.has_value()) << command;
    EXPECT_EQ(opened.error().cause, Error::Cause::setup);
    EXPECT_THAT(opened.error().message, HasSubstr(cause));
  }
}

TEST(Exec, AProgramThatAnswersNothingIsASetUpError) {
  const auto oracle = must(open_command(std::string(kHello) + "read -r _; exit 7"));
  ask_adds(*oracle);
  EXPECT_THAT(oracle->failure().value_or(Error{}).message,
              HasSubstr(R"(every question; on {"op": "decode", "bytes": "b380)"));
}

TEST(Exec, AProgramLearnsItsTargetAndMayLackIt) {
  const auto opened = open_command(
      R"(test $ENCFUZZ_TARGET = riscv64 && echo '{"name": "a", "version": "1", "can": []}')");
  EXPECT_EQ(opened.error().cause, Error::Cause::unknown_target);
}

TEST(Exec, NothingThatAProgramStartsOutlivesEncfuzz) {
  const Scratch folder;
  folder.write("tool", std::string(kHello) + "sleep 600 & echo $! >child; wait");
  const Ran ran = run_in(folder,
                         "encfuzz check riscv64 --only ADD -j1 --oracle 'exec:sh tool' & "
                         "until test -s child; do sleep 0.05; done; kill -9 $!; "
                         "for i in $(seq 100); do ps -o stat= -p $(cat child) | grep -qv Z || "
                         "exit 0; sleep 0.1; done; exit 1");
  EXPECT_EQ(ran.status, 0);
}

TEST(Exec, QuestionsAreJsonWhateverTheirText) {
  Item item{};
  ask_assemble(item, "a \"b\\ \xff");
  EXPECT_EQ(Json::parse(question_line(ENCFUZZ_ASSEMBLE, item, {})),
            (Json{{"op", "assemble"}, {"text", "a \"b\\ \uFFFD"}, {"address", 0}}));
}

}  // namespace
}  // namespace encfuzz
