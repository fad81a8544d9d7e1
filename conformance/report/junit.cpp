// JUnit XML: a suite for each target. A new fault is a failure; a known fault, and a kind of check
// that did not run, is skipped; a kind that ran without a new fault passes.
#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/summary.h"

namespace encfuzz {
namespace {

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable_lines(value).c_str();
}

void add_suite(const Report& report, pugi::xml_node suite) {
  const auto add = [&](std::string_view kind, std::string_view name) {
    const pugi::xml_node test = suite.append_child("testcase");
    set_attribute(test, "classname", fmt::format("{}.{}", report.target, kind));
    set_attribute(test, "name", name);
    return test;
  };
  for (const Finding& finding : report.findings) {
    if (!is_fault(finding.grade)) continue;
    const pugi::xml_node verdict =
        add(name_of(finding.kind()), fmt::format("{}: {}", finding.id, finding.words.summary))
            .append_child(finding.known ? "skipped" : "failure");
    if (!finding.known) set_attribute(verdict, "type", name_of(finding.grade));
    set_attribute(verdict, "message", finding.known ? "a known fault" : finding.words.summary);
    if (!finding.known) verdict.text() = printable_lines(finding_text(finding)).c_str();
  }
  for (size_t kind = 0; kind < kKindNames.size(); ++kind) {
    if (std::ranges::any_of(report.findings, [&](const Finding& finding) {
          return finding.is_new_fault() && ((finding.kinds >> kind) & 1) != 0;
        }))
      continue;
    pugi::xml_node test = add(kKindNames[kind], "no new fault");
    if (report.counts.checked[kind] == 0)
      set_attribute(test.append_child("skipped"), "message", "not checked");
  }
  set_attribute(suite, "name", report.target);
  suite.append_attribute("tests") = suite.select_nodes("testcase").size();
  suite.append_attribute("failures") = suite.select_nodes("*/failure").size();
  suite.append_attribute("errors") = 0;
  suite.append_attribute("skipped") = suite.select_nodes("*/skipped").size();
  suite.append_child("system-out").text() = printable_lines(scope_of(report)).c_str();
}

}  // namespace

std::string junit_xml(std::span<const Report> reports) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  set_attribute(suites, "name", "encfuzz");
  for (const Report& report : reports) add_suite(report, suites.append_child("testsuite"));
  std::ostringstream text(R"(<?xml version="1.0" encoding="UTF-8"?>)"
                          "\n",
                          std::ios::ate);
  suites.print(text, "  ", pugi::format_indent | pugi::format_no_empty_element_tags);
  return std::move(text).str();
}

}  // namespace encfuzz
