// The title of a change, as a reviewer would put it: what the new build does, and what the base
// did.
#include <fmt/ranges.h>

#include "conformance/compare/builds.h"
#include "conformance/report/diff_report.h"
#include "conformance/report/notices.h"
#include "conformance/report/phrases.h"
#include "conformance/triage/change_causes.h"
#include "oracle/command.h"
#include "oracle/oracle_name.h"
#include "tables/hex.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

constexpr size_t kSpellingsInTitle = 3;

std::string one_line(std::string_view text) { return plain(trim(text)); }
std::string as_code(std::string_view text) { return code(trim(text)); }

Input shown_input(const Change& change) {
  Input input = change.source.input;
  if (change.length > 0) input.bytes = Encoding::of(input.bytes.word, change.length);
  return input;
}

std::string replacement(std::string_view from, std::string_view to) {
  if (from.empty()) return "an added " + as_code(to);
  if (to.empty()) return "no " + as_code(from);
  // A change of spacing would not show.
  const auto visible = [&](std::string_view text) {
    std::string shown;
    for (const char c : text)
      shown += c == '\t' && one_line(from) == one_line(to) ? "\\t" : std::string(1, c);
    return code(one_line(from) == one_line(to) ? shown : trim(shown));
  };
  return visible(to) + " for " + visible(from);
}

std::string of_silence(const Change& change, const std::string& it) {
  if (change.place == "target")
    return change.turn == Turn::answers ? "now has this target" : "no longer has this target";
  const std::string asked =
      fmt::format("asked {} {}",
                  change.place == "effects" ? "for the effects of"
                                            : "to " + std::string(cut(change.place, " ").first),
                  it);
  if (change.turn == Turn::dies) return "now dies when " + asked;
  if (change.turn == Turn::survives) return "no longer dies when " + asked;
  return (change.turn == Turn::answers ? "now answers when " : "no longer answers when ") + asked;
}

std::string of_accesses(const Change& change, const std::string& it) {
  const char* access = change.turn == Turn::read ? "read" : "written";
  if (change.to.empty())
    return fmt::format("no longer lists {} as {} by {}", one_line(change.from), access, it);
  return fmt::format("now lists {} as {} by {}{}", one_line(change.to), access, it,
                     change.from.empty() ? "" : ", in place of " + one_line(change.from));
}

std::string predicate_of(const Change& change) {
  using enum Turn;
  const std::string hex = to_hex(shown_input(change).bytes);
  const std::string it = !change.instruction.empty()              ? as_code(change.instruction)
                         : hex.empty() || change.turn >= encoding ? change.opcode
                                                                  : hex;
  const std::string before = one_line(change.before);
  const std::string after = one_line(change.after);
  if (change.turn <= answers) return of_silence(change, it);
  if (is_of_text(change.turn))
    return fmt::format("now prints {}{}", replacement(change.from, change.to),
                       change.turn == format ? "" : " in " + it);
  switch (change.turn) {
    case refuses:
      return fmt::format("now refuses {}, which it decoded as {}", hex, it);
    case accepts:
      return fmt::format("now decodes {} as {}, where it refused it", hex, it);
    case status:
      return fmt::format("now answers \"{}\" for {}, where it answered \"{}\"", after, it, before);
    case length:
      return fmt::format("now reads {} bytes of {} as {}, where it read {} as {}", change.to, hex,
                         as_code(after), change.from, as_code(before));
    case opcode:
      return fmt::format("now decodes {} as {}, where it had {}", it, change.to, change.from);
    case operand:
      return fmt::format("now decodes {} for {} in {}", change.to, change.from, it);
    case flow:
      return fmt::format("now has {} as {}, where it had {}", it, after, before);
    case memory:
      return fmt::format("now has the memory of {} as {}, where it had it as {}", it, after,
                         before);
    case detail:
      return fmt::format("now has {} in the detail of {}", replacement(change.from, change.to), it);
    case encoding:
      return fmt::format("now encodes {} as \"{}\", where it gave \"{}\"", it, after, before);
    case assembly:
    case message:
      return fmt::format("now answers \"{}\" when asked to assemble {}, where it answered \"{}\"",
                         after, it, before);
    case feature:
      return fmt::format("now answers \"{}\" for {} with {}, where it answered \"{}\"", after, it,
                         change.from.empty() ? "no optional feature" : change.from, before);
    case execution:
      return fmt::format("now runs {} with the outcome \"{}\", where it had \"{}\"", it, after,
                         before);
    case descriptor:
    case hint:
      return fmt::format("now describes {} with {}: {}, where it had {}", change.opcode,
                         change.place, printable(after, 80), printable(before, 80));
    case opcode_added:
      return "now has the opcode " + change.opcode;
    case opcode_removed:
      return "no longer has the opcode " + change.opcode;
    default:
      return of_accesses(change, it);
  }
}

std::string evidence_for(const ChangeCause& cause) {
  const std::string& source = cause.first->weighing.source;
  const bool breaks = cause.effect == Effect::breaks;
  if (cause.is_spelling) return "both texts mean the same";
  if (cause.effect == Effect::changes) return "nothing shows which is right";
  if (source.empty()) return "";
  if (source == "itself")
    return fmt::format("the {} contradicts itself", breaks ? "new build" : "base");
  if (source == "assembler")
    return fmt::format("the {} assembles its text to these bytes", breaks ? "base" : "new build");
  return fmt::format("the comparison with {} favours the {}",
                     source == "table" ? "the table" : source, breaks ? "base" : "new build");
}

std::string command_for(const Diff& diff, const Input& input) {
  if (input.bytes.size == 0 && input.text.empty()) return "";
  std::string command =
      fmt::format("encfuzz repro {} {}", shell_quoted(diff.target),
                  input.text.empty() ? to_hex(input.bytes) : "--text " + shell_quoted(input.text));
  for (const std::string& option : setting_options(input.setting))
    command += " " + shell_quoted(option);
  for (const size_t side : {kBase, kNew})
    command += " --oracle " + shell_quoted((OracleName::parse(diff.names[side]).label.empty()
                                                ? side == kBase ? "base=" : "new="
                                                : "") +
                                           diff.names[side]);
  return command;
}

DiffReport::Line line_of(const Diff& diff, const ChangeCause& cause) {
  const Change& change = cause.first->example;
  const Identity& known = diff.builds[diff.builds[kNew].version.empty() ? kBase : kNew];
  DiffReport::Line line{
      .cause = fmt::format("{:08x}", Random(stable_hash(cause.key)).next() >> 32),
      .aspect = std::string(cause.is_spelling ? "text" : facts_of(change.turn).aspect),
      .effect = cause.effect,
      .summary = name_for_reader({.label = known.product, .product = known.product}) + " ",
      .count = cause.count,
      .opcodes = {cause.opcodes.begin(), cause.opcodes.end()},
      .input = shown_input(change),
      .before = one_line(change.before),
      .after = one_line(change.after),
      .evidence = evidence_for(cause),
      .repeatable = cause.repeatable,
      .command = command_for(diff, shown_input(change))};
  for (const Change* each : cause.spellings)
    line.spellings.push_back(replacement(each->from, each->to));
  if (!cause.is_spelling)
    line.summary += predicate_of(change) + setting_phrase(change.source.input.setting);
  for (size_t i = 0; i < std::min(line.spellings.size(), kSpellingsInTitle); ++i)
    line.summary += (i == 0 ? "now has another spelling: " : ", ") + line.spellings[i];
  if (line.spellings.size() > kSpellingsInTitle) line.summary += " and the like";
  if (line.opcodes.size() > 1)
    line.summary += fmt::format(" ({})", counted(line.opcodes.size(), "opcode"));
  return line;
}

}  // namespace

DiffReport word_diff(const Diff& diff) {
  DiffReport report{diff.target,
                    diff.builds,
                    diff.seed,
                    diff.shard,
                    diff.cases,
                    diff.rows,
                    diff.compared_rows.size(),
                    {},
                    {}};
  for (const ChangeCause& cause : causes_of(diff.changes))
    report.changes.push_back(line_of(diff, cause));
  if (!diff.unexercised.empty())
    report.notices.push_back(
        "not checked, since the one build that has them made no case of them: " +
        some_of(diff.unexercised));
  if (!diff.without.empty())
    report.notices.push_back(
        fmt::format("not checked: the rows that need {}", fmt::join(diff.without, " or ")));
  if (diff.shard.count > 1) report.notices.push_back(shard_notice(diff.shard));
  return report;
}

}  // namespace encfuzz
