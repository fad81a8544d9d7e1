// A diff for a terminal, for a pull request's comment, and as a page.
#include <fmt/ranges.h>

#include "conformance/compare/builds.h"
#include "conformance/report/diff_report.h"
#include "conformance/report/escape.h"
#include "conformance/report/page.h"
#include "conformance/report/phrases.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

using ChangeLine = DiffReport::Line;

// GitHub refuses a comment of over 65,536 characters.
constexpr size_t kMaxComment = 60000;

std::string_view name_of(Effect effect) { return kEffectNames[static_cast<size_t>(effect)]; }

std::string verdict_of(const DiffReport& report) {
  if (report.changes.empty()) return "no change";
  return fmt::format("{}: {} breaking, {} fixing, {} only changing",
                     counted(report.changes.size(), "change"), report.count(Effect::breaks),
                     report.count(Effect::fixes), report.count(Effect::changes));
}

std::string builds_of(const DiffReport& report) {
  const auto named = [&](size_t side) {
    return std::string(trim(report.builds[side].label + " " + report.builds[side].full_version()));
  };
  return fmt::format("from {} to {}", named(kBase), named(kNew));
}

std::string diff_extent(const DiffReport& report) {
  return fmt::format("{} of {} instructions, {} cases with seed {}, {}", report.compared_rows,
                     report.rows, report.cases, report.seed, builds_of(report));
}

std::vector<std::string> particulars_of(const ChangeLine& line) {
  std::vector<std::string> lines;
  if (line.input.bytes.size > 0 || !line.input.text.empty())
    lines.push_back("input: " + input_text(line.input));
  lines.insert(lines.end(), {"before: " + line.before, "after: " + line.after});
  if (!line.evidence.empty()) lines.push_back("why: " + line.evidence);
  if (!line.repeatable) lines.emplace_back(kNotRepeatable);
  if (!line.opcodes.empty()) lines.push_back("opcodes: " + some_of(line.opcodes));
  for (std::string& each : lines) each = printable(each, 600);
  return lines;
}

struct SharedChange {
  const ChangeLine* line;
  std::vector<std::string_view> targets;
};

// Generations of one GPU have the same opcodes, and a change shows on them all.
std::vector<SharedChange> changes_by_cause(std::span<const DiffReport> reports) {
  std::vector<SharedChange> changes;
  std::map<std::pair<std::string_view, std::string_view>, size_t> places;
  for (const DiffReport& report : reports) {
    for (const ChangeLine& line : report.changes) {
      const auto [place, fresh] = places.try_emplace({line.cause, line.summary}, changes.size());
      if (fresh) changes.push_back({&line, {}});
      changes[place->second].targets.emplace_back(report.target);
    }
  }
  std::ranges::stable_sort(changes, {},
                           [](const SharedChange& change) { return change.line->effect; });
  return changes;
}

std::string markdown_of(const SharedChange& change) {
  std::vector<std::string> lines = particulars_of(*change.line);
  if (!change.line->command.empty()) lines.push_back(printable(change.line->command, 2000));
  return fmt::format("\n**{}** on {}: {}\n\n{}", name_of(change.line->effect),
                     markdown_escaped(fmt::to_string(fmt::join(change.targets, ", "))),
                     markdown_title(change.line->summary),
                     fenced(fmt::format("{}\n", fmt::join(lines, "\n"))));
}

std::string html_of(const ChangeLine& line) {
  constexpr std::array levels = {"new", "clean", "note"};
  return fmt::format(
      R"(<details class="finding {}"{}><summary><span class="tag">{}</span> {}</summary><pre>{}</pre>{}<p><code>{}</code></p><p class="dim">Seen {}, on {}</p></details>)"
      "\n",
      levels[static_cast<size_t>(line.effect)], line.effect == Effect::breaks ? " open" : "",
      name_of(line.effect), title_html(line.summary), escaped_lines(particulars_of(line)),
      line.spellings.size() > 1 ? "<pre>" + escaped_lines(line.spellings) + "</pre>" : "",
      markup_escaped(line.command), counted(line.count, "time"),
      markup_escaped(fmt::to_string(fmt::join(line.opcodes, " "))));
}

}  // namespace

std::string format_diff(const DiffReport& report, size_t limit) {
  std::string text = fmt::format("{}: {}\n  {}\n", report.target, verdict_of(report),
                                 printable(diff_extent(report), 2000));
  for (const std::string& notice : report.notices)
    text += fmt::format("  {}\n", printable(notice, 2000));
  for (const ChangeLine& line :
       std::span(report.changes).first(std::min(limit, report.changes.size()))) {
    text += fmt::format("  {}  {}\n", name_of(line.effect), printable(line.summary, 2000));
    for (const std::string& each : particulars_of(line)) text += fmt::format("      {}\n", each);
  }
  if (report.changes.size() > limit)
    text += fmt::format("  and {} more\n", report.changes.size() - limit);
  return text;
}

std::string diff_markdown(std::span<const DiffReport> reports) {
  std::string text =
      "## encfuzz diff\n\n| Target | Breaks | Fixes | Changes | Instructions | Cases | Builds "
      "|\n|---|--:|--:|--:|--:|--:|---|\n";
  for (const DiffReport& report : reports)
    text += fmt::format(
        "| {} | {} | {} | {} | {} of {} | {} | {} |\n", markdown_escaped(report.target),
        report.count(Effect::breaks), report.count(Effect::fixes), report.count(Effect::changes),
        report.compared_rows, report.rows, report.cases, markdown_escaped(builds_of(report)));
  for (const DiffReport& report : reports)
    for (const std::string& notice : report.notices)
      text += fmt::format("\n{}: {}\n", markdown_escaped(report.target), markdown_title(notice));
  const std::vector<SharedChange> changes = changes_by_cause(reports);
  if (changes.empty()) text += "\nThe two builds answer alike.\n";
  for (size_t i = 0; i < changes.size(); ++i) {
    const std::string more = markdown_of(changes[i]);
    if (text.size() + more.size() > kMaxComment)
      return text + fmt::format("\ndiff.html has {} more.\n", changes.size() - i);
    text += more;
  }
  return text;
}

std::string diff_html(std::span<const DiffReport> reports) {
  std::string body;
  for (const DiffReport& report : reports) {
    body += fmt::format("<header class=\"{}\"><h1>{}: {}</h1><p>{}.</p></header>\n",
                        report.changes.empty() ? "passed" : "failed", markup_escaped(report.target),
                        verdict_of(report), markup_escaped(diff_extent(report)));
    for (const ChangeLine& line : report.changes) body += html_of(line);
    body += list_html("Left out", report.notices);
  }
  return page("encfuzz diff", body);
}

}  // namespace encfuzz
