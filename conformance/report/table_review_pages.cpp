#include "conformance/report/table_review_pages.h"

#include <fmt/ranges.h>

#include "conformance/report/escape.h"
#include "conformance/report/finding_json.h"
#include "conformance/report/phrases.h"
#include "conformance/report/sarif.h"
#include "conformance/report/table_review_wording.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kNamesInLine = 4;
constexpr size_t kMaxAlerts = 5000;  // GitHub shows no more of one run.

// One thing to say, of all the rows that one line of the source gives.
struct Remark {
  std::string text() const {
    std::vector<std::string> shown;
    for (const std::string& label : std::span(labels).first(std::min(labels.size(), kNamesInLine)))
      shown.push_back(label.contains(' ') ? "`" + printable(label) + "`" : printable(label));
    std::string names = fmt::to_string(fmt::join(shown, ", "));
    if (labels.size() > shown.size())
      names += fmt::format(" and {} more", labels.size() - shown.size());
    return names.empty() || summary.empty() ? names + summary : names + ": " + summary;
  }

  std::vector<std::string> places;
  std::vector<std::string> labels;
  std::string summary;
};

struct Section {
  std::string_view title;
  std::string_view rule;
  std::string_view level;
  std::vector<Remark> remarks = {};
};

class Grouping {
 public:
  Grouping(Section& section, bool each) : section_(section), each_(each) {}

  void add(const RecordLabel& subject, const std::string& summary) {
    const bool placed = !subject.places.empty();
    const std::string key = each_ || (!placed && summary.empty())
                                ? std::to_string(section_.remarks.size())
                                : (placed ? subject.places[0] : "") + " " + summary;
    const auto [entry, fresh] = indices_.try_emplace(key, section_.remarks.size());
    if (fresh) section_.remarks.push_back({subject.places, {}, summary});
    Remark& remark = section_.remarks[entry->second];
    remark.labels.push_back(subject.label);
    if (remark.places != subject.places) remark.places.resize(1);
  }

 private:
  Section& section_;
  bool each_;
  std::map<std::string, size_t> indices_;
};

// The place in `ARM.td:12:3: error: ...`, in a message of llvm-tblgen's.
std::vector<std::string> places_in(std::string_view message) {
  const auto [before, after] = cut(message, ".td:");
  if (after.empty()) return {};
  return {
      fmt::format("{}.td:{}", before.substr(before.find_last_of("/ ") + 1), cut(after, ":").first)};
}

// With `each`, every row has its own line.
std::vector<Section> sections_of(const TableReview& review, bool each) {
  std::vector<Section> sections = {
      {"Faults", "fault", "error"},      {"Removed", "removed", "note"},
      {"Added", "added", "note"},        {"Changed", "changed", "note"},
      {"Changed hints", "hint", "note"}, {"Notes", "note", "warning"}};
  for (const std::string& refusal : review.refusals) {
    const std::vector<std::string_view> lines = split(refusal, "\n");
    const auto error =
        std::ranges::find_if(lines, [](std::string_view line) { return line.contains("error:"); });
    sections[0].remarks.push_back(
        {places_in(error == lines.end() ? "" : *error),
         {},
         fmt::format(
             "llvm-tblgen {} refuses the new side: {}", cut(refusal, ":").first,
             error == lines.end() ? trim(lines.back()) : trim(cut(*error, "error:").second))});
  }
  for (const Finding& finding : review.faults.findings) {
    const std::string& source = finding.example().difference.source;
    sections[is_fault(finding.grade) ? 0 : 5].remarks.push_back(
        {source.contains(':') ? std::vector{source} : std::vector<std::string>{},
         {},
         finding.words.summary});
  }
  Grouping removed(sections[1], each);
  Grouping added(sections[2], each);
  Grouping changed(sections[3], each);
  Grouping hints(sections[4], each);
  for (const RecordLabel& subject : review.diff.removed) removed.add(subject, "");
  for (const RecordLabel& subject : review.diff.added) added.add(subject, "");
  for (const TableChange& change : review.diff.changes)
    (change.hint ? hints : changed).add(change.subject, summary_of(change));
  std::erase_if(sections, [](const Section& section) { return section.remarks.empty(); });
  return sections;
}

std::string totals_of(const TableReview& review) {
  const TableDiff& diff = review.diff;
  const size_t faults = review.refusals.size() +
                        std::ranges::count_if(review.faults.findings, is_fault, &Finding::grade);
  return fmt::format("{} rows in both, {} removed, {} added, {} changes{}", diff.shared,
                     diff.removed.size(), diff.added.size(), diff.changes.size(),
                     faults == 0 ? "" : ", " + counted(faults, "fault"));
}

// A fault's sentence has its place already.
std::string place_suffix(const Remark& remark) {
  if (remark.places.empty() || remark.summary.contains(remark.places[0])) return "";
  return fmt::format(" ({}{})", printable(remark.places[0]),
                     remark.places.size() > 1 ? ", from " + printable(remark.places.back()) : "");
}

std::pair<std::string, int64_t> file_and_line(const TableReview& review, std::string_view place) {
  const size_t colon = std::min(place.rfind(':'), place.size());
  const std::string name(place.substr(0, colon));
  const auto found = review.sources.find(name);
  return {found == review.sources.end() ? name : found->second.string(),
          std::max<int64_t>(parse_integer(cut(place.substr(colon), ":").second).value_or(1), 1)};
}

void add_place(const TableReview& review, const std::vector<std::string>& places, Json& json) {
  if (places.empty()) return;
  const auto [file, line] = file_and_line(review, places[0]);
  json["file"] = file;
  json["line"] = line;
  json["places"] = places;
}

Json location_of(const TableReview& review, std::string_view place) {
  const auto [file, line] = file_and_line(review, place);
  std::vector<std::string> parts;
  for (const std::string_view part : split(file, "/")) parts.push_back(url_escaped(part));
  return {{"physicalLocation",
           {{"artifactLocation",
             {{"uri", fmt::format("{}{}", file.starts_with('/') ? "file:///" : "",
                                  fmt::join(parts, "/"))}}},
            {"region", {{"startLine", line}}}}}};
}

}  // namespace

std::string review_text(const TableReview& review, size_t limit) {
  std::string text = totals_of(review) + "\n";
  for (const Section& section : sections_of(review, limit == SIZE_MAX)) {
    const std::vector<Remark>& remarks = section.remarks;
    text += fmt::format("\n{}:\n", section.title);
    for (const Remark& remark : std::span(remarks).first(std::min(limit, remarks.size())))
      text += fmt::format("  {}{}\n", printable(remark.text(), 800), place_suffix(remark));
    if (remarks.size() > limit)
      text += fmt::format("  and {} more; --all lists them\n", remarks.size() - limit);
  }
  for (const auto& [title, lines] :
       {std::pair{"Remarks", remarks_of(review)}, {"Not compared", not_compared(review)}})
    if (!lines.empty()) text += fmt::format("\n{}:\n  {}\n", title, fmt::join(lines, "\n  "));
  return text;
}

std::string review_markdown(const TableReview& review, size_t limit) {
  std::string text = fmt::format("## encfuzz table diff\n\n{}.\n", totals_of(review));
  for (const Section& section : sections_of(review, limit == SIZE_MAX)) {
    const std::vector<Remark>& remarks = section.remarks;
    text += fmt::format("\n### {}\n\n", section.title);
    for (const Remark& remark : std::span(remarks).first(std::min(limit, remarks.size())))
      text += fmt::format("- {}{}\n", markdown_title(printable(remark.text(), 400)),
                          markdown_escaped(place_suffix(remark)));
    if (remarks.size() > limit) text += fmt::format("- and {} more\n", remarks.size() - limit);
  }
  for (const auto& [title, lines] :
       {std::pair{"Remarks", remarks_of(review)}, {"Not compared", not_compared(review)}}) {
    if (!lines.empty()) text += fmt::format("\n### {}\n\n", title);
    for (const std::string& line : lines) text += fmt::format("- {}\n", markdown_title(line));
  }
  return text;
}

std::string review_json(const TableReview& review) {
  Json json = {{"schema", 1}, {"shared", review.diff.shared}};
  Json rows = Json::array();
  for (const auto& [key, subjects] :
       {std::pair{"removed", &review.diff.removed}, {"added", &review.diff.added}}) {
    json[key] = Json::array();
    for (const RecordLabel& subject : *subjects) {
      json[key].push_back(subject.label);
      if (subject.places.empty()) continue;
      rows.push_back({{"opcode", subject.label}, {"is", key}});
      add_place(review, subject.places, rows.back());
    }
  }
  json["places"] = std::move(rows);
  json["changed"] = Json::array();
  for (const TableChange& change : review.diff.changes) {
    Json entry = {{"opcode", change.subject.label},
                  {"property", change.property},
                  {"before", change.before},
                  {"after", change.after},
                  {"hint", change.hint},
                  {"summary", summary_of(change)}};
    for (const auto& [key, value] : {std::pair{"part", &change.part},
                                     {"mode", &change.mode},
                                     {"record", &change.subject.record}})
      if (!value->empty()) entry[key] = *value;
    add_place(review, change.subject.places, entry);
    json["changed"].push_back(std::move(entry));
  }
  json["findings"] = to_json(review.faults.findings);
  for (size_t i = 0; i < review.faults.findings.size(); ++i)
    if (const std::string& source = review.faults.findings[i].example().difference.source;
        source.contains(':'))
      add_place(review, {source}, json["findings"][i]);
  json["refusals"] = review.refusals;
  json["not_compared"] = not_compared(review);
  json["notices"] = remarks_of(review);
  return dump(json) + "\n";
}

std::string review_sarif(const TableReview& review) {
  Json rules = Json::array();
  Json results = Json::array();
  for (const Section& section : sections_of(review, false)) {
    rules.push_back({{"id", section.rule}, {"shortDescription", sarif_message(section.title)}});
    for (const Remark& remark : section.remarks) {
      if (results.size() == kMaxAlerts) break;
      const bool bare = remark.summary.empty();
      Json result = {
          {"ruleId", section.rule},
          {"level", section.level},
          {"message", sarif_message(bare ? fmt::format("{}: {}", section.title, remark.text())
                                         : remark.text())}};
      for (size_t i = 0; i < remark.places.size(); ++i)
        result[i == 0 ? "locations" : "relatedLocations"].push_back(
            location_of(review, remark.places[i]));
      results.push_back(std::move(result));
    }
  }
  std::vector<std::string> notices = remarks_of(review);
  for (const std::string& line : not_compared(review)) notices.push_back("not compared: " + line);
  if (results.size() == kMaxAlerts)
    notices.push_back(fmt::format("only the first {} results", kMaxAlerts));
  return sarif_text(rules, results, notices);
}

}  // namespace encfuzz
