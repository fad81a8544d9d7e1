// The formats that a stored report is rendered in, a file each.
#pragma once

#include <span>
#include <string>

#include "conformance/report/stored_report.h"

namespace encfuzz {

// html.cpp: self-contained pages.
std::string html_report(const StoredReport& report);
std::string html_index(std::span<const StoredReport> reports);

// matrix.cpp: the data from which a page's script draws the matrix and the map.
std::string matrix_json(const StoredReport& report);

std::string markdown_summary(std::span<const StoredReport> reports);
std::string junit_xml(std::span<const StoredReport> reports);
std::string sarif_log(std::span<const StoredReport> reports);

// A finding's case, evidence and commands as plain lines.
std::string finding_text(const StoredFinding& finding);

}  // namespace encfuzz
