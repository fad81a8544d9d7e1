#include "conformance/run/dialect_proposal.h"

#include <fmt/ranges.h>

#include "conformance/run/row_cases.h"
#include "tables/io/toml_file.h"

namespace encfuzz {
namespace {

// So many rows give all their boundary cases, which have each register. The others give one.
constexpr size_t kWholeRows = 400;
// These mean nothing by themselves, unlike a bracket or `!`.
constexpr std::array<std::string_view, 4> kIdleMarks = {",", "%", "$", "@"};
// From `.+8` to `8`, for a branch.
constexpr const char* kWithoutDot = R"((\s)\.\+?(-?\d) => $1$2)";
constexpr int64_t kWordBits = 32;

// The two texts of one instruction.
struct TextPair {
  std::string expected;
  std::string actual;
  std::string opcode;
  unsigned length = 0;
  bool is_understood = false;  // The reference's assembler takes the oracle's text.
};

std::vector<Encoding> sample_of(const Target& target, std::span<const RowId> rows) {
  std::vector<Encoding> sample;
  const size_t stride = (rows.size() / kWholeRows) + 1;
  for (size_t at = 0; at < rows.size(); ++at) {
    if (target.table.rows[rows[at]].forms.empty()) continue;
    sample.push_back(target.plain_encoding(rows[at]));
    if (at % stride == 0)
      for_each_row_case(target, rows[at], 1, 0, [&](const Case& each) {
        if (each.input.is_plain_bytes()) sample.push_back(each.input.bytes);
      });
  }
  return sample;
}

std::vector<TextPair> texts_of(Checker& checker, size_t oracle, std::span<const Encoding> sample) {
  const Inquiry& reference = checker.observer.inquiry(checker.setup.oracles.reference);
  Oracle& own = checker.observer.inquiry(oracle).oracle;
  std::vector<TextPair> pairs;
  for (; !sample.empty(); sample = sample.subspan(std::min(sample.size(), Oracle::kLaneSize))) {
    Questions first(reference.oracle, kProbeLane);
    for (size_t i = 0; i < std::min(sample.size(), Oracle::kLaneSize); ++i)
      ask_decode(first.add(i), sample[i], ENCFUZZ_WANT_TEXT);
    Questions second(own, kProbeLane);
    first.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& item) {
      if (is_valid(item)) ask_decode(second.add(i), sample[i], ENCFUZZ_WANT_TEXT);
    });
    Questions lines(reference.oracle, kFirstLane);
    second.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& item) {
      const Item& expected = reference.oracle.lane(kProbeLane)[i];
      if (!is_decoded(item) || !has_text(item) || item.length != expected.length) return;
      ask_assemble(lines.add(pairs.size()), lower_case(item.text));
      pairs.push_back(
          {expected.text, item.text, reference.facts().row_of(expected).name, item.length});
    });
    lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t at, const Item& line) {
      reference.oracle.claim_death(line);
      pairs[at].is_understood = is_valid(line);
    });
  }
  return pairs;
}

// A word counts as a spelling only if each side keeps to its own. One that the reference prints or
// reads too may be the wrong register or the wrong instruction.
Dialect dialect_of(std::span<const TextPair> pairs, bool is_narrow) {
  std::array<std::set<std::string>, 2> vocabulary;
  for (const TextPair& pair : pairs)
    for (const size_t side : {0, 1})
      for (const Token& token : tokenise(side == 0 ? pair.expected : pair.actual))
        if (!token.is_number()) vocabulary[side].insert(lower_case(token.text));
  Dialect dialect;
  for (const std::string_view mark : kIdleMarks)
    if (vocabulary[0].contains(std::string(mark)) != vocabulary[1].contains(std::string(mark)))
      dialect.ignored_words.emplace_back(mark);
  if (const Result<Rewrite> rewrite = Rewrite::parse(kWithoutDot);
      rewrite && vocabulary[1].contains(".") && !vocabulary[0].contains("."))
    dialect.rewrites.push_back(*rewrite);
  for (const TextPair& pair : pairs)
    for (const Token& token : tokenise(pair.is_understood ? pair.actual : std::string_view()))
      if (token.type == Token::Type::word) vocabulary[0].insert(lower_case(token.text));
  const auto tokens_of = [&](const std::string& text) {
    std::vector<Token> tokens = tokenise(text);
    std::erase_if(tokens, [&](const Token& token) {
      return std::ranges::count(dialect.ignored_words, token.text) > 0;
    });
    return tokens;
  };
  std::map<std::string, std::map<std::string, size_t>> meanings;
  for (const TextPair& pair : pairs) {
    const std::vector<Token> expected = tokens_of(pair.expected);
    const std::vector<Token> actual = tokens_of(pair.actual);
    for (size_t i = 0; i < actual.size() && actual.size() == expected.size(); ++i) {
      if (actual[i].type != expected[i].type) continue;
      if (actual[i].type == Token::Type::word)
        ++meanings[std::string(actual[i].text)][std::string(expected[i].text)];
      if (is_narrow && actual[i].integer != expected[i].integer &&
          (wrapping_sub(actual[i].integer, expected[i].integer) & low_bits(kWordBits)) == 0)
        dialect.wrap_bits = kWordBits;
    }
  }
  // An alias or a fault may put another operand in a word's place now and then.
  for (const auto& [word, counts] : meanings) {
    const auto usual = std::ranges::max_element(counts, {}, [](auto& each) { return each.second; });
    size_t all = 0;
    for (const auto& [meaning, count] : counts) all += count;
    if (usual->second * 3 >= all * 2 && !vocabulary[0].contains(lower_case(word)) &&
        !vocabulary[1].contains(lower_case(usual->first)))
      dialect.words[word] = usual->first;
  }
  return dialect;
}

std::string toml_of(const Dialect& dialect, const Identity& oracle) {
  std::string text = fmt::format(
      "# {0} spells some things in its own way. If these are all meant, paste this into a file for "
      "--rules.\n[[dialect]]\nname = \"spelling-of-{1}\"\nreason = \"{1} spells these in its own "
      "way.\"\noracle = \"{1}\"",
      oracle.label, oracle.product);
  std::vector<std::string> parts;
  std::ranges::transform(dialect.ignored_words, std::back_inserter(parts), toml_string);
  if (!parts.empty()) text += fmt::format("\nignored_words = [{}]", fmt::join(parts, ", "));
  if (!dialect.rewrites.empty()) text += fmt::format("\nrewrite = '{}'", kWithoutDot);
  if (dialect.wrap_bits != 0) text += fmt::format("\nwrap_bits = {}", dialect.wrap_bits);
  parts.clear();
  for (const auto& [own, usual] : dialect.words)
    if (printable(own) == own && printable(usual) == usual)
      parts.push_back(toml_string(own) + " = " + toml_string(usual));
  if (!parts.empty()) text += fmt::format("\nwords = {{ {} }}", fmt::join(parts, ", "));
  return text;
}

}  // namespace

std::vector<std::string> propose_dialects(Checker& checker, std::span<const RowId> rows,
                                          std::span<const Finding> findings) {
  const Setup& setup = checker.setup;
  std::vector<std::string> proposals;
  for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle) {
    const OracleFacts& facts = setup.oracles[oracle];
    std::vector<TextPair> faults;
    std::vector<Encoding> sample;
    for (const Finding& finding : findings) {
      const Difference& d = finding.example().difference;
      if (!finding.is_new_fault() || d.oracle != oracle || d.sort < Sort::mnemonic ||
          d.sort > Sort::punctuation)
        continue;
      faults.push_back({d.expected.text, d.actual.text, d.opcode, d.expected.length});
      if (d.input.is_plain_bytes()) sample.push_back(d.input.bytes);
    }
    if (faults.empty() || !facts.is_users()) continue;
    std::ranges::copy(sample_of(checker.target(), rows), std::back_inserter(sample));
    const Dialect found = dialect_of(texts_of(checker, oracle, sample),
                                     checker.target().profile.address_bits <= kWordBits);
    std::vector<Dialect> dialects = setup.rules.dialects;
    dialects.push_back(found);
    std::vector<uint64_t> hits(dialects.size());
    TextComparer texts(dialects, facts, hits);
    if (std::ranges::any_of(faults,
                            [&](const TextPair& pair) {
                              return texts.equal(pair.expected, pair.actual, pair.opcode,
                                                 pair.length);
                            }) &&
        hits.back() > 0)
      proposals.push_back(toml_of(found, facts));
  }
  return proposals;
}

}  // namespace encfuzz
