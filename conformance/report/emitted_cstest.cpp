// A case for the cstest of Capstone 6, which compares whole texts and whole lists of registers.
#include <algorithm>

#include "conformance/compare/texts.h"
#include "conformance/report/emitted.h"
#include "conformance/report/json.h"
#include "conformance/report/phrases.h"
#include "conformance/report/wording.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

std::string yaml_list(std::span<const std::string> words) {
  return dump(Json(std::vector(words.begin(), words.end())));
}

class Speller {
 public:
  Speller(const Setup& setup, size_t oracle)
      : dialects_(setup.rules.dialects), oracle_(setup.oracles[oracle]), hits_(dialects_.size()) {}

  // The reference's words as Capstone has them.
  std::string respell(std::string_view text, const std::string& opcode) const {
    std::string result;
    const char* done = text.begin();
    for (const Token& token : tokenise(text)) {
      result.append(done, token.text.begin());
      done = token.text.end();
      // Some registers are a number after a mark.
      const bool is_name = !token.is_number() || result.ends_with('$');
      result += is_name ? word_for(token.text, opcode, &Dialect::words) : token.text;
    }
    return result;
  }

  // Capstone's own text with the wrong piece mended, if that is then the reference's instruction.
  std::string right_text(const Finding& fault, const View& view) {
    const Difference& difference = fault.example().difference;
    const std::string right = plain(difference.expected.text);
    if (const std::string_view piece = differing_piece(fault, view); !piece.empty()) {
      const size_t at = piece.data() - view.text.data();
      const Datum& datum = difference.expected.datum;
      std::string before = view.text.substr(0, at);
      if (before.ends_with('#') && !datum.is_number()) before.pop_back();
      const std::string mended =
          respell(before + datum.text, difference.opcode) + view.text.substr(at + piece.size());
      if (TextComparer(dialects_, oracle_, hits_)
              .equal(right, mended, difference.opcode, view.length))
        return mended;
    }
    return respell(right, difference.opcode);
  }

  Result<std::string> register_for(const std::string& name) const {
    std::string own = lower_case(word_for(name, "", &Dialect::registers));
    if (oracle_.description.registers.find(own) != kNone) return own;
    return bad_input(
        "no cstest case shows this, since Capstone has no name for {}; try --emit program", name);
  }

 private:
  std::string_view word_for(std::string_view word, const std::string& opcode,
                            decltype(&Dialect::words) list) const {
    for (const Dialect& dialect : dialects_)
      for (const auto& [own, reference] : dialect.*list)
        if (reference == word && allows(dialect.oracles, oracle_) &&
            allows(dialect.opcodes, opcode))
          return own;
    return word;
  }

  std::span<const Dialect> dialects_;
  const OracleFacts& oracle_;
  std::vector<uint64_t> hits_;
};

// Capstone's own lists, with the fault's register where the reference has it.
Result<std::string> right_details(const Finding& fault, const View& view, const Speller& speller) {
  const Difference& difference = fault.example().difference;
  const bool extra = difference.relation == Relation::extra;
  const std::string& name = (extra ? difference.actual : difference.expected).datum.text;
  std::string details;
  if (difference.sort != Sort::flow && difference.sort != Sort::memory) {
    ENCFUZZ_TRY(own, extra ? name : speller.register_for(name));
    for (const size_t side : {0, 1}) {
      std::vector<std::string> list = view.accessed[side];
      const bool belongs =
          std::ranges::count(fault.views[1 + difference.counterpart].accessed[side], name) > 0;
      if (extra && (side == 1) != (difference.sort == Sort::write)) continue;
      if (extra || !belongs) std::erase(list, own);
      if (!extra && belongs && std::ranges::count(list, own) == 0) list.push_back(own);
      // cstest does not look at an empty list.
      if (list != view.accessed[side] && !list.empty())
        details += fmt::format("            {}: {}\n", side == 0 ? "regs_read" : "regs_write",
                               yaml_list(list));
    }
  }
  if (details.empty()) return bad_input("no cstest case can expect just this; try --emit program");
  return "          details:\n            # A fix may list them in another order.\n" + details;
}

Result<std::string> expectation_of(const Setup& setup, const Finding* fault, size_t oracle,
                                   const View& view) {
  const auto instruction = [](const std::string& text) {
    return fmt::format("\n        - asm_text: {}\n", dump(Json(text)));
  };
  if (fault == nullptr) return view.length == 0 ? " []\n" : instruction(view.text);
  const Difference& difference = fault->example().difference;
  Speller speller(setup, oracle);
  if (difference.kind() == Kind::effects) {
    ENCFUZZ_TRY(details, right_details(*fault, view, speller));
    return instruction(view.text) + details;
  }
  if (difference.kind() == Kind::validity && view.length > 0) return " []\n";
  if (difference.against() != Against::oracle)
    return bad_input("no cstest case shows this, since no right text is known; try --emit program");
  const std::string right = speller.right_text(*fault, view);
  if (same_tokens(right, view.text) && difference.kind() != Kind::length)
    return bad_input("no cstest case shows this, since cstest would take the two texts for one");
  return instruction(right);
}

}  // namespace

Result<std::string> cstest_case(const Setup& setup, Reproduction reproduction, Prover& prover) {
  if (!reproduction.has_subject)
    std::ranges::stable_partition(reproduction.findings, [](const Finding& each) {
      return is_fault(each.grade) && each.example().difference.sort < Sort::unmarked;
    });
  ENCFUZZ_TRY(subject, fault_of(setup, reproduction, kCapstone));
  const auto [fault, oracle] = subject;
  const Input& input = fault != nullptr ? fault->input() : reproduction.input;
  const std::string listed = setup.target->profile.option("capstone.cstest");
  const std::vector<std::string_view> words = split(listed, " ");
  if (words.empty() || !input.is_plain_bytes())
    return bad_input("a cstest case needs the bytes of one instruction, outside any block");
  if (!input.setting.is_usual() ||
      (fault != nullptr && fault->example().difference.sort >= Sort::unmarked))
    return bad_input(
        "encfuzz writes no cstest case about a detail, an address, a syntax or a sequence; try "
        "--emit program");
  ENCFUZZ_TRY(expected, expectation_of(setup, fault, oracle, reproduction.views[1 + oracle]));
  std::vector<std::string> options(words.begin() + 1, words.end());
  if (fault != nullptr && fault->example().difference.kind() == Kind::effects)
    options.emplace_back("CS_OPT_DETAIL");
  std::string text = fmt::format(
      "{}test_cases:\n  - input:\n      bytes: [{}]\n      arch: {}\n      options: {}\n    "
      "expected:\n      insns:{}",
      fault != nullptr ? fmt::format("# {}\n", printable(fault->words.summary, 1000)) : "",
      byte_list(input.bytes, ", "), dump(Json(words[0])), yaml_list(options), expected);

  const std::string& version = setup.oracles[oracle].version;
  const Result<StockTool> cstest = prover.tools_of(oracle).stock("cstest");
  if (!cstest || parse_integer(cut(version, ".").first).value_or(0) < 6)
    return fmt::format(
        "# Not run, for want of a cstest that reads YAML. Capstone {} {} what it expects.\n{}",
        version, fault != nullptr ? "does not give" : "gives", text);
  ENCFUZZ_TRY(ran,
              run_script(fmt::format("folder=$(mktemp -d) && trap 'rm -r \"$folder\"' EXIT && "
                                     "printf %s {} >\"$folder/case.yaml\" && cstest \"$folder\"",
                                     shell_quoted(text)),
                         cstest->folder));
  if ((ran.status == 0) == (fault != nullptr))
    return bad_input("no cstest case shows this: the one that encfuzz can write {} on Capstone {}",
                     ran.status == 0 ? "passes" : "fails", version);
  return text;
}

}  // namespace encfuzz
