#include "conformance/report/demonstration.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report/tool_output.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

using Tool = Step::Tool;
using Sign = Step::Sign;
using Test = std::function<bool(const Transcript&)>;

Test with_line(std::string line) {
  return [line = std::move(line)](const Transcript& ran) { return has_line(ran, line); };
}

Test with_phrase(std::string phrase) {
  return [phrase = std::move(phrase)](const Transcript& ran) { return has_phrase(ran, phrase); };
}

Step aside(Step step) {
  step.is_key = false;
  return step;
}

// With the options of the oracle's version in place of its product's.
Profile for_version(Profile profile, const Identity& oracle) {
  const std::string prefix = oracle.series() + ".";
  for (const auto& [key, value] : auto(profile.oracle_options))
    if (key.starts_with(prefix))
      profile.oracle_options[oracle.product + "." + key.substr(prefix.size())] = value;
  return profile;
}

// The steps that one oracle can take on one input.
class Steps {
 public:
  Steps(const Setup& setup, size_t oracle, const Input& input, const View& view,
        std::optional<std::string> switches = std::nullopt)
      : profile_(for_version(setup.target->profile.in_syntax(input.setting.syntax),
                             setup.oracles[oracle])),
        input_(input),
        view_(view),
        switches_(std::move(switches)) {}

  // llvm-mc shows these bytes as this text, or refuses them if there is none.
  Step decoding(const Encoding& bytes, const std::string& text) const {
    Step step{Tool::llvm_mc, bytes, "", {options(false) + " --disassemble"}};
    step.sign = text.empty() ? Sign::phrase : Sign::line;
    step.phrase = text.empty() ? "invalid instruction encoding" : text;
    step.shows = [text, place = fmt::format("<stdin>:1:{}: ", (input_.lead * 5) + 1)](
                     const Transcript& ran) {
      return text.empty() ? has_phrase(ran, place + "warning: invalid instruction encoding")
                          : has_instruction(ran, text);
    };
    return step;
  }

  Step encoding(const Encoding& made) const {
    Step step = decoding(input_.bytes, "");
    step.stages[0] += " --show-encoding";
    return giving(std::move(step), made);
  }

  // Of the text, or else of what llvm-mc prints for the input's bytes.
  Step assembling(const std::string& text) const {
    Step step = text.empty() ? decoding(input_.bytes, "") : Step{Tool::llvm_mc, {}, text};
    step.stages.push_back(options(true) + " --show-encoding");
    return step;
  }

  static Step giving(Step step, const Encoding& made) {
    step.sign = Sign::encoding;
    step.shows = [made](const Transcript& ran) { return has_encoding(ran, made); };
    return step;
  }

  static Step refusing(Step step, const std::string& message) {
    step.sign = Sign::phrase;
    step.phrase = "error:";
    step.shows = [message](const Transcript& ran) {
      return ran.status != 0 && has_phrase(ran, "error") && has_phrase(ran, message);
    };
    return step;
  }

  static Step dying(Step step) {
    step.sign = Sign::death;
    step.shows = [](const Transcript& ran) { return ran.died() || has_phrase(ran, "LLVM ERROR"); };
    return step;
  }

  Step program(Test shows, bool detail = false) const {
    return {.bytes = input_.bytes,
            .detail = detail,
            .setting = input_.setting,
            .shows = std::move(shows)};
  }

  std::vector<Demonstration> of_llvm_view() const {
    if (has_died()) return {{dying(decoding(input_.bytes, ""))}, {dying(program(nullptr))}};
    if (input_.setting.address != 0) return {{program(with_line(view_.text))}};
    return {{decoding(input_.setting.before.followed_by(input_.bytes),
                      view_.length == 0 ? "" : view_.text)}};
  }

  // Its opcode, length and operands.
  Step of_llvm_operands() const {
    return program([view = view_](const Transcript& ran) {
      for (size_t i = 0; i < view.operands.size(); ++i)
        if (!has_operand(ran, i, view.operands[i])) return false;
      return has_phrase(ran, fmt::format("{}: {} bytes and {} operands", view.opcode, view.length,
                                         view.operands.size()));
    });
  }

  // Nothing, if another operand has that register too.
  Demonstration of_llvm_register(const std::string& name) const {
    if (std::ranges::count(view_.operands, name) != 1) return {};
    Step step = aside(decoding(input_.bytes, ""));
    step.stages[0] += " --show-inst";
    step.phrase = fmt::format("Reg:{}>", name);
    step.shows = with_phrase(step.phrase);
    return {step};
  }

  // cstool knows no other setting.
  std::vector<Demonstration> of_view(bool with_cstool) const {
    const Encoding bytes = Encoding::of(input_.without_lead().word, view_.length);
    const std::string line = fmt::format("{:02x} {}", fmt::join(bytes.bytes(), " "), view_.text);
    Step stock{Tool::cstool, input_.bytes};
    Step own = program(with_line(line));
    stock.shows = with_line(fmt::format("{:x} {}", input_.lead, line));
    with_cstool &= input_.setting.is_usual();
    if (has_died())
      return {{dying(with_cstool ? stock : own)}, {dying(own)}, {dying(program(nullptr, true))}};
    if (view_.length == 0) {
      stock.shows = with_phrase("invalid assembly code");
      own.shows =
          with_line(fmt::format("refused: the last {} bytes", input_.bytes.size - input_.lead));
    }
    if (!with_cstool) return {{own}};
    return {{stock}, {own}};
  }

  Step of_detail() const {
    return program(
        [lines = view_.detail, accessed = view_.accessed](const Transcript& ran) {
          return std::ranges::all_of(
                     lines, [&](const std::string& line) { return has_line(ran, line); }) &&
                 has_registers(ran, "reads", accessed[0]) &&
                 has_registers(ran, "writes", accessed[1]);
        },
        true);
  }

  // `word` is what this side has for a flow or an access of memory.
  Step of_effects(Aspect aspect, const std::string& word) const {
    if (aspect == Aspect::flow) return program(with_line("flow: " + word), true);
    if (aspect == Aspect::memory) return program(with_line("memory: " + word), true);
    return program(
        [accessed = view_.accessed](const Transcript& ran) {
          return has_registers(ran, "reads", accessed[0]) &&
                 has_registers(ran, "writes", accessed[1]);
        },
        true);
  }

 private:
  bool has_died() const { return view_.status == kStatusNames[ENCFUZZ_CRASHED]; }

  std::string options(bool assembling) const {
    return llvm_mc_options(profile_, assembling, switches_);
  }

  Profile profile_;
  const Input& input_;
  const View& view_;
  std::optional<std::string> switches_;
};

std::vector<Demonstration> of_llvm_death(const Steps& steps, const Difference& difference) {
  const Input& input = difference.input;
  if (difference.stage == ENCFUZZ_ASSEMBLE)
    return {{Steps::dying(steps.assembling(difference.expected.text))}};
  return {{Steps::dying(steps.decoding(input.setting.before.followed_by(input.bytes), ""))},
          {Steps::dying(steps.encoding({}))},
          {Steps::dying(steps.program(nullptr))}};
}

Step of_descriptors(const Steps& steps, const Difference& difference) {
  const bool paired = difference.sort == Sort::odd_sibling ||
                      difference.sort == Sort::pseudo_property ||
                      difference.sort == Sort::pseudo_registers;
  Step step =
      steps.program([paired, property = paired ? difference.actual.operands : difference.place.name,
                     value = difference.actual.datum.text](const Transcript& ran) {
        const std::vector<std::string> values = values_of(ran, property);
        return paired ? values.size() == 2 && values[0] != values[1]
                      : values.size() == 1 && is_same_property(values[0], value);
      });
  step.bytes = {};
  step.opcodes = paired ? Command{difference.actual.opcode, difference.expected.opcode}
                        : Command{difference.opcode};
  if (difference.sort == Sort::shared_mnemonic) {
    step.opcodes.push_back(difference.expected.opcode);
    step.shows = [mnemonic = difference.actual.datum.text](const Transcript& ran) {
      return values_of(ran, "mnemonic") == std::vector{mnemonic, mnemonic};
    };
  }
  // The program names each operand's class, and not its size.
  if (difference.place.name == "results" || difference.place.name == "sources")
    step.shows = with_line("descriptor of " + difference.opcode);
  return step;
}

// Some answers are wrong only beside another: a twin's, or that in the usual setting.
Demonstration with_other_answer(const Step& step, const Difference& difference) {
  if (difference.sort != Sort::detail_twin && difference.sort != Sort::unsteady) return {step};
  Step other = step;
  other.setting = {};
  if (difference.sort == Sort::detail_twin) other.bytes = difference.expected.bytes;
  if (difference.sort == Sort::unsteady)
    other.shows =
        with_phrase(difference.place.type == "detail" && difference.expected.datum.text != "nothing"
                        ? difference.expected.datum.text
                        : difference.expected.text);
  return {step, other};
}

// The original, the way there, and what came of it.
Demonstration of_round_trip(const Steps& steps, const Difference& difference, Step trip) {
  Demonstration all = {aside(steps.decoding(difference.input.bytes, difference.expected.text))};
  all.push_back(Steps::giving(std::move(trip), difference.actual.bytes));
  if (difference.actual.text != difference.expected.text)
    all.push_back(aside(steps.decoding(difference.actual.bytes, difference.actual.text)));
  return all;
}

std::vector<Demonstration> of_llvm(const Steps& steps, const Difference& difference) {
  using enum Sort;
  const Input& input = difference.input;
  const std::string& text = difference.own_text();
  switch (difference.sort) {
    case death:
      return of_llvm_death(steps, difference);
    case row_property:
    case pseudo_property:
    case pseudo_registers:
    case odd_sibling:
    case shared_mnemonic:
    case stated_usage:
    case stated_mnemonic:
      return {{of_descriptors(steps, difference)}};
    case own_syntax_meaning:
      return {{aside(steps.decoding(input.bytes, text)),
               Steps::giving(steps.assembling(""), difference.actual.bytes)}};
    case own_syntax_refusal:
    case own_text_refusal:
    case assembler_needs_more:
      return {{aside(steps.decoding(input.bytes, text)),
               Steps::refusing(steps.assembling(""), difference.message)}};
    case assembler_needs_less:
      return {{aside(steps.decoding(input.bytes, "")),
               Steps::giving(steps.assembling(text), input.bytes)}};
    case decoder_needs_more:
      return {{steps.decoding(input.bytes, "")}};
    case decoder_needs_less:
      return {{steps.decoding(input.bytes, text)}};
    case match_needs_more:
    case match_refusal:
    case match_member_refusal:
      return {{Steps::refusing(steps.assembling(text), difference.message)}};
    case unstable_alias:
      return {{Steps::giving(steps.assembling(difference.expected.text), difference.actual.bytes)}};
    case match_needs_less:
    case match_opcode:
      return {{Steps::giving(steps.assembling(text), difference.actual.bytes)}};
    case declared_class: {
      Demonstration both = steps.of_llvm_register(difference.actual.datum.text);
      both.push_back(steps.of_llvm_operands());
      return {both};
    }
    case table_length:
    case table_opcode:
    case table_operand_count:
    case table_operand:
    case length:
    case witness_length:
      return {{steps.of_llvm_operands()}};
    default:
      break;
  }
  if (difference.kind() == Kind::descriptor) return {{steps.of_llvm_operands()}};
  if (difference.kind() == Kind::reencode)
    return {of_round_trip(steps, difference, steps.encoding({}))};
  if (difference.kind() == Kind::reassemble)
    return {of_round_trip(steps, difference, steps.assembling(""))};
  return steps.of_llvm_view();
}

}  // namespace

std::string llvm_mc_options(const Profile& profile, bool assembling,
                            const std::optional<std::string>& switches) {
  const auto option = [&](const char* key) { return profile.option(std::string("llvm.") + key); };
  const bool bare = switches && !option("bare_triple").empty();
  Command words = {"-triple=" + option(bare ? "bare_triple" : "triple")};
  if (!option("cpu").empty()) words.push_back("-mcpu=" + option("cpu"));
  const std::string features =
      fmt::format("{},{},{}", option(switches ? "bare_features" : "features"),
                  switches.value_or(""), assembling ? option("assembler_features") : "");
  if (const auto names = split(features, ","); !names.empty())
    words.push_back(fmt::format("-mattr={}", fmt::join(names, ",")));
  const std::string more = option("flags") + " " + option("mc_flags");
  for (const std::string_view flag : split(more, " ")) words.emplace_back(flag);
  return shell_words(words);
}

std::string byte_list(const Encoding& bytes, std::string_view separator) {
  return fmt::format("{:#04x}", fmt::join(bytes.bytes(), separator));
}

std::vector<size_t> sides_of(const Finding& finding) {
  const Difference& difference = finding.example().difference;
  // Only an assembler can show that a printer's text is wrong.
  if (difference.against() != Against::oracle || difference.sort == Sort::printed_text_refusal)
    return {difference.oracle};
  if (finding.example().suspicion.blame == Blame::reference)
    return {difference.counterpart, difference.oracle};
  return {difference.oracle, difference.counterpart};
}

std::vector<Demonstration> demonstrations_of(const Setup& setup, size_t oracle, const Input& input,
                                             const View& view) {
  const std::string& product = setup.oracles[oracle].product;
  const Steps steps(setup, oracle, input, view);
  if (view.status == kStatusNames[ENCFUZZ_NOT_CHECKED]) return {};
  if (setup.oracles[oracle].is_program())
    return program_demonstrations(setup, oracle, input, view, nullptr);
  if (!input.text.empty()) return line_demonstrations(setup, oracle, input.text, view);
  if (product == kLlvm) return steps.of_llvm_view();
  return product == kCapstone || product == kZydis ? steps.of_view(product == kCapstone)
                                                   : std::vector<Demonstration>{};
}

std::vector<Demonstration> demonstrations_of(const Setup& setup, size_t oracle,
                                             const Finding& finding) {
  const Difference& difference = finding.example().difference;
  const std::string& product = setup.oracles[oracle].product;
  const View& view = finding.views.at(1 + oracle);
  const Steps steps(setup, oracle, difference.input, view, difference.features);
  if (setup.oracles[oracle].is_program())
    return program_demonstrations(setup, oracle, difference.input, view,
                                  oracle == difference.oracle ? &difference : nullptr);
  if (product == kPtxas) {
    const Step step{Tool::ptxas, {}, difference.own_text()};
    return {{difference.sort == Sort::death ? Steps::dying(step)
                                            : Steps::refusing(step, difference.message)}};
  }
  if (!difference.input.text.empty()) return line_demonstrations(setup, oracle, difference, view);
  if (product != kLlvm && product != kCapstone && product != kZydis) return {};
  const bool is_unsteady_detail =
      difference.sort == Sort::unsteady &&
      (difference.place.type == "detail" || difference.place.type == "effects");
  if (product != kLlvm && (is_of_detail(difference.sort) || is_unsteady_detail))
    return {with_other_answer(steps.of_detail(), difference)};
  if (const Aspect aspect = difference.facts().aspect; difference.kind() == Kind::execution)
    return {{steps.of_effects(
        aspect, aspect == Aspect::flow ? "no branch" : difference.actual.datum.text)}};
  if (difference.kind() == Kind::effects) {
    const Side& side = oracle == difference.oracle ? difference.actual : difference.expected;
    return {{steps.of_effects(difference.facts().aspect, side.datum.text)}};
  }
  if (difference.kind() == Kind::reassemble && !setup.oracles[oracle].can(ENCFUZZ_DECODE) &&
      difference.actual.bytes.size > 0)
    return {{Steps::giving(steps.assembling(difference.own_text()), difference.actual.bytes)}};
  if (product == kLlvm) return of_llvm(steps, difference);
  if (difference.kind() == Kind::reencode) {
    Step step = steps.program(
        with_line("encoded: " + (difference.actual.bytes.size > 0 ? to_hex(difference.actual.bytes)
                                                                  : "refused")));
    step.encode = true;
    return {{step}};
  }
  if (difference.sort == Sort::unsteady)
    return {with_other_answer(steps.of_view(false)[0][0], difference)};
  if (difference.sort != Sort::death) return steps.of_view(product == kCapstone);
  return {{Steps::dying(steps.program(nullptr))}, {Steps::dying(steps.program(nullptr, true))}};
}

}  // namespace encfuzz
