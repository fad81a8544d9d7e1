// Shows what llvm-mc or GNU as makes of a text.
#include <utility>

#include "conformance/observe/line.h"
#include "conformance/report/demonstration.h"
#include "conformance/report/tool_output.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// The ways to have the oracle's tool assemble it. Only an object file shows what a fixup becomes.
std::vector<Step> assemblies_of(const Setup& setup, size_t oracle, const std::string& text) {
  const Profile& profile = setup.target->profile;
  const std::string& product = setup.oracles[oracle].product;
  const std::string& directives =
      profile.option(product == kGas ? "gas.directives" : "llvm.assembler_directives");
  const std::string source = directives + (directives.empty() ? "" : "\n") +
                             Line::parse(text, profile.assembly.comment).source;
  if (product == kGas) return {{Step::Tool::gas, {}, source}};
  if (product != kLlvm) return {};
  const std::string options = llvm_mc_options(profile, true);
  return {{Step::Tool::llvm_mc, {}, source, {options + " --show-encoding"}},
          {.tool = Step::Tool::llvm_mc,
           .text = source,
           .stages = {options + " -filetype=obj"},
           .dumps = true}};
}

// As llvm-objdump and the listing of GNU as begin a section.
std::string dump_of(const Encoding& bytes, bool listing) {
  const std::string hex = to_hex(bytes);
  if (listing) return "0000 " + upper_case(hex.substr(0, 8));
  std::string dump = "0000";
  for (size_t at = 0; at < std::min<size_t>(hex.size(), 32); at += 8)
    dump += " " + hex.substr(at, 8);
  return dump;
}

void expect_bytes(const Encoding& bytes, Step& step) {
  if (step.tool == Step::Tool::llvm_mc && !step.dumps) {
    step.sign = Step::Sign::encoding;
    step.shows = [bytes](const Transcript& ran) { return has_encoding(ran, bytes); };
    return;
  }
  step.sign = Step::Sign::phrase;
  step.phrase = dump_of(bytes, step.tool == Step::Tool::gas);
  step.shows = [dump = step.phrase](const Transcript& ran) {
    return ran.status == 0 && has_phrase(ran, dump);
  };
}

void expect_view(const View& view, Step& step) {
  if (view.status == kStatusNames[ENCFUZZ_CRASHED]) {
    step.sign = Step::Sign::death;
    if (std::exchange(step.dumps, false)) step.stages[0] += " -o /dev/null";
    step.shows = [](const Transcript& ran) {
      return ran.died() || has_phrase(ran, "LLVM ERROR") || has_phrase(ran, "Stack dump") ||
             has_phrase(ran, "Internal error");
    };
  } else if (view.status == kStatusNames[ENCFUZZ_REFUSED]) {
    step.sign = Step::Sign::phrase;
    step.phrase = "error:";
    step.shows = [message = view.message](const Transcript& ran) {
      return (has_phrase(ran, "error:") || has_phrase(ran, "Error:")) != message.empty() &&
             (message.empty() ? !has_phrase(ran, "encoding: [") : has_phrase(ran, message));
    };
  } else {
    expect_bytes(parse_hex(view.bytes, {}).value_or(Encoding{}), step);
  }
}

// What stands in for the symbol may be chance, and so other bytes.
void expect_no_relocation(Step& step) {
  step.is_chance = true;
  step.shows = [](const Transcript& ran) {
    return ran.status == 0 && !has_phrase(ran, "fixup") && !has_phrase(ran, " R_") &&
           !has_phrase(ran, "error:");
  };
}

}  // namespace

std::vector<Demonstration> line_demonstrations(const Setup& setup, size_t oracle,
                                               const std::string& text, const View& view) {
  std::vector<Demonstration> ways;
  for (Step& step : assemblies_of(setup, oracle, text)) {
    expect_view(view, step);
    ways.push_back({std::move(step)});
  }
  return ways;
}

std::vector<Demonstration> line_demonstrations(const Setup& setup, size_t oracle,
                                               const Difference& difference, const View& view) {
  const bool is_own = oracle == difference.oracle;
  const bool died = is_own && difference.sort == Sort::death;
  const std::string& text =
      difference.expected.text.empty() ? difference.input.text : difference.expected.text;
  std::vector<Demonstration> ways =
      line_demonstrations(setup, oracle, text,
                          died ? View{.status = std::string(kStatusNames[ENCFUZZ_CRASHED])} : view);
  for (Demonstration& way : ways) {
    if (difference.sort == Sort::lost_symbol) expect_no_relocation(way[0]);
    if (difference.sort == Sort::needless_refusal || difference.sort == Sort::unstable_alias) {
      const std::string& twin = difference.actual.datum.text;
      Step other = assemblies_of(setup, oracle, twin)
                       .at(twin.contains(kLabel) && setup.oracles[oracle].product == kLlvm ? 1 : 0);
      const bool taken = difference.expected.bytes.size > 0;
      expect_view({.status = std::string(kStatusNames[taken ? ENCFUZZ_VALID : ENCFUZZ_REFUSED]),
                   .message = difference.message,
                   .bytes = to_hex(difference.expected.bytes)},
                  other);
      way.push_back(std::move(other));
    } else if (is_own && difference.sort != Sort::lost_symbol && difference.actual.bytes.size > 0 &&
               setup.oracles[oracle].product == kLlvm &&
               setup.oracles[oracle].can(ENCFUZZ_DECODE)) {
      const Side& made = difference.actual;
      way.push_back(demonstrations_of(
          setup, oracle, Input{.bytes = made.bytes},
          View{.length = made.length, .text = std::string(cut(made.text, ";").first)})[0][0]);
    }
    way.back().is_key = way.size() == 1;
  }
  return ways;
}

}  // namespace encfuzz
