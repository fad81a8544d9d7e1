#include "conformance/compare/detail_text.h"
#include "conformance/observe/facts.h"
#include "oracle/plugin_support.h"
#include "tables/random.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// `register r0; memory, base r1, displacement 4`, after any facts of the instruction and a `|`.
Detail detail_of(std::string_view text) {
  Detail detail{};
  FactWriter writer(detail);
  const auto add_all = [&](std::string_view list) {
    for (const std::string_view fact : split(list, ",")) {
      const std::vector<std::string_view> words = split(fact, " ");
      uint8_t key = 0;
      while (key_name(key) != words.at(0) && key < ENCFUZZ_FACT_PROPERTY) ++key;
      const std::string word(words.size() > 1 && !parse_integer(words[1]) ? words[1] : "");
      writer.add(static_cast<encfuzz_key>(key), word.c_str(),
                 parse_integer(words.back()).value_or(0));
    }
  };
  if (text.contains('|')) add_all(trim(cut(text, "|").first));
  for (const std::string_view operand : split(text.substr(text.find('|') + 1), ";")) {
    writer.next_operand();
    add_all(operand);
  }
  return detail;
}

std::vector<std::string> discords(std::string_view text, const Detail& detail) {
  Registers registers;
  for (const char* name : {"r0", "r1", "r2", "r3", "v0", "rax", "rbx", "rsi", "fs", "st1", "fp"})
    registers.intern(name);
  const std::vector<Dialect> dialects = {
      {.detail_names = {{"x29", "fp"}}, .sizes = {{"byte", "1"}, {"dword", "4"}}}};
  OperandReader reader(dialects, {}, registers);
  std::vector<Discord> found;
  compare_detail_with_text(reader, reader.read(text), facts_in(detail), found);
  std::vector<std::string> lines;
  lines.reserve(found.size());
  for (const Discord& each : found)
    lines.push_back(fmt::format("{}: {}>{}", each.part, each.in_text.text, each.in_detail.text));
  return lines;
}

std::vector<std::string> discords(std::string_view text, std::string_view facts) {
  return discords(text, detail_of(facts));
}

TEST(Detail, DoesNotTakeAnImmediateForAnAddressThatEndsInIt) {
  EXPECT_THAT(discords("movb $0xf9, 0xfffffff9", "immediate 249, size 1; memory, displacement -7"),
              IsEmpty());
}

TEST(Detail, ThatSaysWhatTheTextDoesHasNoDiscord) {
  for (const auto& [text, facts] : std::initializer_list<std::pair<const char*, const char*>>{
           {"ldr r0, [r1, -r2, lsl #2]!",
            "writeback 1, post-index 0 | register r0; memory, base r1, index r2, displacement 0, "
            "shift lsl 2, subtracted 1"},
           {"ldr r0, [r1], #-4",
            "writeback 1, post-index 1 | register r0; memory, base r1; immediate 4, subtracted 1"},
           {"ld1 {v0.s}[3], [x29]",
            "writeback 0 | register v0, arrangement 1s, lane 3; memory, base fp, displacement 0"},
           {"add dword ptr fs:[rbx + rsi*2 - 0x10], 0xffffffff",
            "memory, segment fs, base rbx, index rsi, scale 2, displacement -16, size 4; immediate "
            "-1"},
           {"callq *0x10(%rbx, %rsi, 2)", "memory, base rbx, index rsi, scale 2, displacement 16"},
           {"fxch st(1)", "register st(1)"},
           {"bdnz- 0x100", "immediate 256"},
           {"vld1.8 {v0}, [r0:0x40]", "register v0; memory, base r0, displacement 0"},
           {"dmb #0", "special 0"},
           {"addeq r0, r0, #1", "condition eq | register r0; register r0; immediate 1"}})
    EXPECT_THAT(discords(text, facts), IsEmpty()) << text;
}

TEST(Detail, IsHeldToEachPartOfTheText) {
  EXPECT_THAT(discords("add r0, r1", "register r0; register r2"), ElementsAre("register: r1>r2"));
  EXPECT_THAT(discords("add r0, r1", "register r1; register r0"),
              ElementsAre("order of registers: r0>r1"));
  EXPECT_THAT(discords("add r0, #-4", "register r0; immediate 252"), ElementsAre("number: -4>252"));
  EXPECT_THAT(discords("add r0, #0", "register r0"), ElementsAre("number: 0>"));
  EXPECT_THAT(discords("ldr r0, [r1]", "register r0; register r1"),
              ElementsAre("memory operand: r1>"));
  EXPECT_THAT(discords("ldr r0, [r1, -r2]", "register r0; memory, base r1, index r2, subtracted 0"),
              ElementsAre("subtraction: r2>r2"));
  EXPECT_THAT(discords("ldr r0, [r1], r2",
                       "writeback 1, post-index 0 | register r0; memory, base r1; register r2"),
              ElementsAre("post-index: >"));
  EXPECT_THAT(discords("mov r0, r1, asr #2", "register r0; register r1, shift lsr 2"),
              ElementsAre("shift: >lsr"));
  EXPECT_THAT(discords("abs v0.4s", "register v0, arrangement 2d"),
              ElementsAre("arrangement: 4s>2d"));
  EXPECT_THAT(discords("inc byte ptr [rax]", "memory, base rax, size 4"),
              ElementsAre("size of memory: 1>4"));
  EXPECT_THAT(discords("addeq r0", "condition ne | register r0"), ElementsAre("condition: >ne"));
}

TEST(Detail, WithAnyOneNumberChangedHasADiscord) {
  Random random(20);
  for (int round = 0; round < 500; ++round) {
    const uint64_t scale = uint64_t{2} << random.below(3);
    const uint64_t displacement = random.below(1000) + 1;
    const uint64_t number = random.below(1000);
    const std::string text =
        fmt::format("op [rbx + rsi*{} + {:#x}], {}", scale, displacement, number);
    Detail detail = detail_of(
        fmt::format("memory, base rbx, index rsi, scale {}, displacement {}; immediate {}", scale,
                    displacement, number));
    ASSERT_THAT(discords(text, detail), IsEmpty()) << text;
    detail.facts[3 + random.below(3)].value += static_cast<int64_t>(random.below(9) + 1);
    EXPECT_THAT(discords(text, detail), testing::Not(IsEmpty())) << text;
  }
}

}  // namespace
}  // namespace encfuzz
