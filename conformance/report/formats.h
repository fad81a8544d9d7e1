// The formats that a report is rendered in, a file each.
#pragma once

#include <span>
#include <string>

#include "conformance/run/report.h"

namespace encfuzz {

// html.cpp and index_html.cpp: self-contained pages.
std::string html_report(const Report& report);
std::string html_index(std::span<const Report> reports);

// matrix.cpp: the data from which a page's script draws the matrix and the map.
std::string matrix_json(const Report& report);

std::string markdown_summary(std::span<const Report> reports);
std::string junit_xml(std::span<const Report> reports);

// sarif.cpp: every fault, and only the new ones for GitHub's code scanning.
std::string sarif_log(std::span<const Report> reports);
std::string github_sarif_log(std::span<const Report> reports);

}  // namespace encfuzz
