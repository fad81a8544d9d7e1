// How a text is taken apart, worked out and edited.
#include "conformance/run/line_edits.h"
#include "oracle/plugin_support.h"
#include "tables/random.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

bool say_the_same(std::string_view a, std::string_view b) {
  const RegisterNames names = {"rax", "rdx", "r1", "r3", "v0"};
  return same_atoms(atoms_of(a, names), atoms_of(b, names));
}

TEST(Atoms, AreEqualForSpellingsOfOneValue) {
  for (const auto& [a, b] : {std::pair{"add r1, #2+3*4", "ADD R1, 0xe"},
                             {"add r1, 10-4-2", "add r1, 4"},
                             {"add r1, 10-(4-2)", "add r1, 010"},
                             {"lea rax, [rdx*4 + rax - 2*4]", "lea rax, [rax + 4*rdx - 8]"},
                             {"lea rax, [rax + rax + 0]", "lea rax, [2*rax]"},
                             {"lw %r1, (1+3)(r3)", "lw r1, 4(r3)"},
                             {"b .+4+4", "b . + 8"},
                             {"fmov v0, #2", "fmov v0, #2.00000000"}})
    EXPECT_TRUE(say_the_same(a, b)) << a;
}

TEST(Atoms, DifferWhereTheValueDoes) {
  for (const auto& [a, b] : {std::pair{"lea rax, [rax - 8*rdx]", "lea rax, [rax + 8*rdx]"},
                             {"add r1, 2+3*4", "add r1, 20"},
                             {"add r1, 18446744073709551617", "add r1, 1"},
                             {"add r1, 1.5", "add r1, 1"},
                             {"mov v0.4s, r1", "mov v0.2d, r1"},
                             {"push {r1-r3}", "push {-r3+r1}"},
                             {"bdnz- 4", "bdnz -4"},
                             {"b .+8", "b 8"}})
    EXPECT_FALSE(say_the_same(a, b)) << a;
}

TEST(Atoms, WorkOutAnySumOfProductsAsCDoes) {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const auto draw = [&] { return static_cast<int64_t>(random.below(2000)) + 1; };
    const int64_t a = draw();
    const int64_t b = draw();
    const int64_t c = draw();
    const int64_t d = draw();
    EXPECT_TRUE(say_the_same(fmt::format("li r1, -{}*({}-{})-{}", a, b, c, d),
                             fmt::format("li r1, {}", (-a * (b - c)) - d)));
  }
}

TEST(Lines, PutEachLabelAndStatementOnALineOfItsOwn) {
  const Line line = Line::parse("bf 1f, 2f; 1: nop; 2: nop @ why", "@");
  EXPECT_EQ(line.source, "bf 1f, 2f\n1:\nnop\n2:\nnop");
  EXPECT_EQ(line.instructions, 3);
  EXPECT_EQ(line.labels.at("2f").instruction, 2);
  EXPECT_EQ(Line::parse(with_label(-12, "b there"), "@").labels.at("there").offset, -12);
}

TEST(Lines, EndAtASemicolonWhereThatBeginsAComment) {
  EXPECT_EQ(Line::parse("s_nop 0 ; encoding: [0x00]", ";").source, "s_nop 0");
  EXPECT_EQ(Line::parse(with_label(8, "s_branch there"), ";").first, "s_branch there");
}

TEST(PlainSource, HasNoDirectiveButEqu) {
  EXPECT_TRUE(is_plain_source(".equ there, . + 8\n1:\nadd. 1, 2, 3\nb .+8"));
  for (const char* text :
       {".incbin x", "nop\n  .fill 99", "a: .org 99", "a :.org 99", "nop; .org 9", "/**/.org 9",
        ".equ ., 99", ".equ  ., 99", ". = 99", "# 1 x", "mov r0, \"", "a .req r0"})
    EXPECT_FALSE(is_plain_source(text)) << text;
}

TEST(Edits, PutANumberAtAndJustPastEachEnd) {
  const std::string text = "lw r1, #8(r3)";
  EditedLines lines;
  edit_number(text, atoms_of(text, {}).at(3), {-128, 124, 4}, lines);
  EXPECT_THAT(lines.by_edit[static_cast<size_t>(Edit::essential)],
              testing::IsSupersetOf({"lw r1, #124(r3)", "lw r1, #128(r3)", "lw r1, #122(r3)",
                                     "lw r1, #-128(r3)", "lw r1, #-132(r3)", "lw r1, sym(r3)"}));
}

}  // namespace
}  // namespace encfuzz
