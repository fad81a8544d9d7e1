// JUnit XML: a suite for each target. A new fault is a failure; a known fault, and a kind of check
// that did not run, is skipped; a kind that ran without a new fault passes.
#include <algorithm>

#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/summary.h"

namespace encfuzz {
namespace {

class Suite {
 public:
  explicit Suite(const Report& report) : report_(report) {}

  std::string run() {
    for (const Finding& finding : report_.findings) {
      if (!is_fault(finding.grade)) continue;
      const std::string name = fmt::format("{}: {}", finding.id, finding.words.summary);
      if (finding.known) {
        skip(name_of(finding.kind()), name, "a known fault");
        continue;
      }
      ++failures_;
      add(name_of(finding.kind()), name,
          fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", name_of(finding.grade),
                      markup_escaped(finding.words.summary),
                      markup_escaped(finding_text(finding))));
    }
    for (size_t kind = 0; kind < kKindNames.size(); ++kind) {
      if (std::ranges::any_of(report_.findings, [&](const Finding& finding) {
            return finding.is_new_fault() && ((finding.kinds >> kind) & 1) != 0;
          }))
        continue;
      if (report_.counts.checked[kind] == 0) skip(kKindNames[kind], "no new fault", "not checked");
      if (report_.counts.checked[kind] > 0) add(kKindNames[kind], "no new fault", "");
    }
    return fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}"
        "    <system-out>{}</system-out>\n  </testsuite>\n",
        markup_escaped(report_.target), tests_, failures_, skipped_, cases_,
        markup_escaped(scope_of(report_)));
  }

 private:
  void add(std::string_view kind, std::string_view name, std::string_view body) {
    ++tests_;
    cases_ += fmt::format("    <testcase classname=\"{}.{}\" name=\"{}\">{}</testcase>\n",
                          markup_escaped(report_.target), markup_escaped(kind),
                          markup_escaped(name), body);
  }

  void skip(std::string_view kind, std::string_view name, std::string_view why) {
    ++skipped_;
    add(kind, name, fmt::format(R"(<skipped message="{}"/>)", why));
  }

  const Report& report_;
  std::string cases_;
  size_t tests_ = 0;
  size_t failures_ = 0;
  size_t skipped_ = 0;
};

}  // namespace

std::string junit_xml(std::span<const Report> reports) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"encfuzz\">\n";
  for (const Report& report : reports) text += Suite(report).run();
  return text + "</testsuites>\n";
}

}  // namespace encfuzz
