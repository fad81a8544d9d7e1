#include "tests/measures/flawed_assemblers.h"

#include <algorithm>
#include <cstdlib>

#include "conformance/observe/tokens.h"
#include "conformance/run/check_run.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr unsigned kWidestProbe = 28;

// Powers of two and their successors for each number, as numbers or as labels; or each word for
// each other.
std::vector<std::string> probes_of(const std::string& text, std::string_view flaw) {
  std::vector<std::string> probes = {text};
  const std::vector<Token> tokens = tokenise(text);
  for (const Token& token : std::span(tokens).subspan(1)) {
    const auto with = [&](std::string_view other) {
      return std::string(text).replace(token.text.data() - text.data(), token.text.size(), other);
    };
    const size_t start = token.text.data() - text.data();
    // The ends of `v[4:5]` name registers.
    const bool is_number = token.type == Token::Type::integer &&
                           text[start + token.text.size()] != ':' &&
                           (text[start - 1] != ':' || std::isdigit(text[start - 2]) == 0);
    if (is_number && flaw == "truncate") probes.push_back(with(kSymbol));
    for (unsigned bit = 1; bit <= kWidestProbe && is_number; ++bit) {
      const int64_t power = int64_t{1} << bit;
      if (flaw == "widen")
        probes.insert(probes.end(), {with(std::to_string(power)), with(std::to_string(power + 1))});
      std::string labelled = with(kLabel);
      for (const std::string_view mark : {"#", ".+", "+"})
        if (const size_t at = labelled.find(fmt::format("{}{}", mark, kLabel));
            at != std::string::npos)
          labelled.erase(at, mark.size());
      if (flaw == "truncate") probes.push_back(with_label(power + 16, labelled));
    }
    for (const Token& other : std::span(tokens).subspan(1))
      if (flaw == "unconstrain" && token.type == Token::Type::word &&
          other.type == Token::Type::word)
        probes.push_back(with(fmt::format("{}{}", cut(other.text, ".").first,
                                          token.text.substr(cut(token.text, ".").first.size()))));
  }
  return probes;
}

std::vector<Reply> replies_to(const Checker& checker, std::span<const std::string> probes) {
  const Inquiry& inquiry = checker.observer.inquiry(0);
  Questions lines(inquiry.oracle, kFirstLane);
  for (size_t i = 0; i < probes.size(); ++i) inquiry.ask_line(probes[i], i, lines);
  std::vector<Reply> replies(probes.size());
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& item) { take_reply(item, replies[i]); });
  inquiry.oracle.take_deaths();
  return replies;
}

// The first probe of the row that the two answer differently, if any.
std::string probe_showing(const Checker& sound, const Checker& flawed, RowId row,
                          std::string_view flaw) {
  const Target& target = sound.target();
  if (target.table.rows[row].forms.empty()) return "";
  const ReadBack plain = read_back(sound.observer.inquiry(0), {{target.plain_encoding(row)}})[0];
  // A row whose own text does not lead back to it is never what an assembler picks.
  if (plain.status != ENCFUZZ_VALID || plain.text.empty() ||
      target.decoder.decode(replies_to(sound, {&plain.text, 1})[0].bytes).row != row)
    return "";
  const std::vector<std::string> probes = probes_of(plain.text, flaw);
  const std::vector<Reply> right = replies_to(sound, probes);
  const std::vector<Reply> wrong = replies_to(flawed, probes);
  for (size_t i = 0; i < probes.size(); ++i) {
    // One that takes a symbol for a number has no fixup there.
    if (probes[i].contains(kSymbol) && right[i].is_valid() && !right[i].relocated &&
        target.labelled[row] == nullptr)
      return "";
    const RowId made = target.decoder.decode(wrong[i].bytes).row;
    if (wrong[i].is_valid() && wrong[i].bytes != right[i].bytes &&
        (made == row || (made == kNoRow && flaw != "truncate")))
      return probes[i];
  }
  return "";
}

}  // namespace

Result<FlawedRows> measure_flawed_assembler(const Installation& installation,
                                            const std::string& target, std::string_view flaw,
                                            size_t stride) {
  ENCFUZZ_TRY(sound,
              Setup::open(installation, {.target = target, .choices = {.oracles = {"llvm"}}}));
  setenv("ENCFUZZ_PLANTED", fmt::format("0 0 assembling {}", flaw).c_str(), 1);
  auto flawed = Setup::open(
      installation,
      {.target = target,
       .choices = {.oracles = {installation.plugins.parent_path() / "planted/planted-llvm.so"}}},
      sound.target);
  unsetenv("ENCFUZZ_PLANTED");
  if (!flawed) return std::unexpected(flawed.error());
  const Checker control(sound);
  Checker checker(*flawed);
  identify_baseline(checker, false);
  bool caught = false;
  checker.on_batch = [&](const Triaged& batch) {
    caught |= std::ranges::any_of(batch.judgements, [](const Judgement& each) {
      return is_fault(each.grade) && !each.known;
    });
  };
  FlawedRows rows;
  for (RowId row = 0; row < sound.target->table.rows.size(); row += stride) {
    const std::string probe = probe_showing(control, checker, row, flaw);
    if (probe.empty()) continue;
    ++rows.applying;
    caught = false;
    Job job(checker);
    for_each_case(checker.observer, {&row, 1}, 1, 0, job.sink());
    job.flush();
    if (!caught) rows.missed.push_back(sound.target->table.rows[row].name + ": " + probe);
  }
  ENCFUZZ_CHECK(flawed->health());
  return rows;
}

}  // namespace encfuzz
