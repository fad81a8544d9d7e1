// JUnit XML: a suite for each target. A new fault is a failure; a known fault, and a kind of check
// that did not run, is skipped; a kind that ran without a new fault passes.
#include <algorithm>

#include "conformance/report/escape.h"
#include "conformance/report/formats.h"

namespace encfuzz {
namespace {

class Suite {
 public:
  explicit Suite(const StoredReport& report) : report_(report) {}

  std::string run() {
    for (const StoredFinding& finding : report_.findings) {
      if (!finding.fault) continue;
      const std::string name = fmt::format("{}: {}", finding.id, finding.summary);
      if (finding.known) {
        skip(finding.kind, name, "a known fault");
        continue;
      }
      ++failures_;
      add(finding.kind, name,
          fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                      markup_escaped(finding.grade), markup_escaped(finding.summary),
                      markup_escaped(finding_text(finding))));
    }
    for (const StoredReport::Check& check : report_.checks) {
      if (std::ranges::any_of(report_.findings, [&](const StoredFinding& finding) {
            return finding.is_new_fault() && finding.kind == check.kind;
          }))
        continue;
      if (check.checked == 0) skip(check.kind, "no new fault", "not checked");
      if (check.checked > 0) add(check.kind, "no new fault", "");
    }
    return fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}"
        "    <system-out>{}</system-out>\n  </testsuite>\n",
        markup_escaped(report_.target), tests_, failures_, skipped_, cases_,
        markup_escaped(report_.scope()));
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

  const StoredReport& report_;
  std::string cases_;
  size_t tests_ = 0;
  size_t failures_ = 0;
  size_t skipped_ = 0;
};

}  // namespace

std::string junit_xml(std::span<const StoredReport> reports) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"encfuzz\">\n";
  for (const StoredReport& report : reports) text += Suite(report).run();
  return text + "</testsuites>\n";
}

}  // namespace encfuzz
