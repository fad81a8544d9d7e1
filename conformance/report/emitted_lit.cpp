// A test for LLVM's lit.
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report/emitted.h"
#include "conformance/report/tool_output.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

struct LitTest {
  std::vector<std::string> runs;
  std::vector<std::string> comments;
  std::vector<std::string> checks;
  std::string input;
};

std::string line_for(const Step& step) {
  return step.text.empty() ? byte_list(step.bytes, ",") : step.text;
}

// A fault may be mended in several ways, as by refusing the bytes or by assembling their text. So
// the test asks only that the wrong answer be gone, and that nothing crash.
LitTest test_against(const Shown& shown) {
  const Step& step = shown.step;
  LitTest test{.input = line_for(step)};
  for (size_t i = 0; i < step.stages.size(); ++i)
    test.runs.push_back(fmt::format("not not --crash llvm-mc {} < {} > {}", step.stages[i],
                                    i == 0 ? "%s" : "%t.s",
                                    i + 1 == step.stages.size() ? "%t 2>&1" : "%t.s"));
  if (step.dumps)
    test.runs = {fmt::format("not not --crash llvm-mc {} < %s > %t.o 2> %t", step.stages[0]),
                 "not not --crash llvm-objdump -s -j .text %t.o >> %t 2>&1"};
  std::string check = "FileCheck --allow-empty --input-file=%t %s";
  std::string wrong = step.phrase;
  if (step.sign == Step::Sign::death) wrong = "LLVM ERROR";
  if (step.sign == Step::Sign::encoding) {
    const std::vector<std::string> lists = encodings_in(shown.transcript);
    wrong = fmt::format("encoding: [{}]", fmt::join(lists, "] encoding: ["));
    // A prefix may have a line of its own, and the last line alone may be right.
    if (lists.size() > 1)
      check = "sed -n 's/.*encoding:/encoding:/p' %t | xargs | FileCheck --allow-empty %s";
  }
  test.runs.push_back(std::move(check));
  // The right text may begin with the wrong one. FileCheck reads {{ and [[ as its own syntax.
  const bool whole = step.sign == Step::Sign::line && has_line(shown.transcript, wrong) &&
                     !wrong.contains("{{") && !wrong.contains("[[");
  test.checks = {whole ? fmt::format("CHECK-NOT: {}{{{{$}}}}", wrong)
                       : "CHECK-NOT{LITERAL}: " + wrong};
  return test;
}

LitTest test_of_sound_input(const Shown& shown) {
  const Step& step = shown.step;
  LitTest test = test_against(shown);
  const std::vector<std::string> lines = lines_of(shown.transcript);
  const auto answer = std::ranges::find_if(lines, [](const std::string& line) {
    return line.contains("encoding: [") || line.contains("error:");
  });
  const std::string phrase = step.text.empty() || answer == lines.end() ? step.phrase
                             : answer->contains("error:")
                                 ? "error:"
                                 : answer->substr(answer->find("encoding: ["));
  test.checks = {"CHECK{LITERAL}: " + phrase};
  return test;
}

Result<std::string> text_of(const LitTest& test) {
  for (const char* keyword :
       {"RUN:", "CHECK", "DEFINE:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:", "END."})
    if (fmt::format("{} {}", fmt::join(test.comments, " "), test.input).contains(keyword))
      return bad_input("no lit test can hold this text, since lit would take `{}` for its own",
                       keyword);
  std::string text;
  for (const std::string& run : test.runs) text += fmt::format("# RUN: {}\n", run);
  for (const auto* lines : {&test.comments, &test.checks})
    for (const std::string& line : *lines) text += fmt::format("# {}\n", printable(line, 1000));
  return text + test.input + "\n";
}

// As lit does, with the tools of the oracle's own build.
Result<bool> passes(const LitTest& test, const std::string& text, Tools& tools) {
  ENCFUZZ_TRY(checker, tools.stock("FileCheck"));
  ENCFUZZ_CHECK(tools.stock("not"));
  const std::string script = fmt::format(
      "folder=$(mktemp -d) && trap 'rm -r \"$folder\"' EXIT && cd \"$folder\" && printf %s {} >%s "
      "&& {}",
      shell_quoted(text), fmt::join(test.runs, " && "));
  ENCFUZZ_TRY(ran, run_script(script, checker.folder));
  return ran.status == 0;
}

}  // namespace

Result<std::pair<const Finding*, size_t>> fault_of(const Setup& setup,
                                                   const Reproduction& reproduction,
                                                   std::string_view product) {
  const std::vector<OracleFacts>& oracles = setup.oracles.facts;
  for (const Finding& finding : reproduction.findings) {
    for (const size_t side : sides_of(finding))
      if (is_fault(finding.grade) && oracles[side].product == product &&
          std::ranges::count(finding.words.suspects, oracles[side].label) > 0)
        return std::pair{&finding, side};
    if (reproduction.has_subject) break;
  }
  const auto first = std::ranges::find(oracles, product, &Identity::product);
  if (first == oracles.end()) return bad_input("such a test needs {} among the oracles", product);
  if (reproduction.has_fault())
    return bad_input("no test of {} shows this fault, whose suspect is {}; try --emit issue",
                     product, fmt::join(reproduction.findings[0].words.suspects, " or "));
  return std::pair<const Finding*, size_t>{nullptr, first - oracles.begin()};
}

Result<std::string> lit_test(const Setup& setup, const Reproduction& reproduction, Prover& prover) {
  ENCFUZZ_TRY(subject, fault_of(setup, reproduction, kLlvm));
  const auto [fault, oracle] = subject;
  Result<std::vector<Shown>> steps = fault != nullptr
                                         ? prover.prove(*fault, oracle)
                                         : prover.show(reproduction.input, reproduction.views);
  if (!steps) return bad_input("no lit test shows this fault: {}", steps.error().message);
  std::erase_if(*steps, [&](const Shown& shown) {
    return shown.oracle != oracle || shown.step.tool != Step::Tool::llvm_mc;
  });
  if (steps->empty())
    return bad_input("no lit test shows this, since llvm-mc does not print it; try --emit program");
  const auto key =
      std::ranges::find_if(*steps, [](const Shown& shown) { return shown.step.is_key; });
  const Shown& shown = key != steps->end() ? *key : steps->front();
  LitTest test = fault != nullptr ? test_against(shown) : test_of_sound_input(shown);
  if (fault != nullptr)
    test.comments = {fault->words.summary, "Expected: " + fault->words.expected};

  ENCFUZZ_TRY(text, text_of(test));
  const Result<bool> passed = passes(test, text, prover.tools_of(oracle));
  if (!passed) return fmt::format("# Not run: {}.\n{}", passed.error().message, text);
  if (*passed == (fault != nullptr))
    return bad_input("no lit test shows this: the one that encfuzz can write {} on LLVM {}",
                     *passed ? "passes" : "fails", setup.oracles[oracle].version);
  return text;
}

}  // namespace encfuzz
