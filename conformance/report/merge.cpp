#include "conformance/report/merge.h"

#include <fmt/ranges.h>

#include <set>

#include "tables/text.h"

namespace encfuzz {
namespace {

using Names = std::set<std::string>;

void add_count(Json& total, const Json& more, const char* key) {
  total[key] = total.at(key).get<uint64_t>() + more.at(key).get<uint64_t>();
}

void add_names(Json& total, const Json& more, const char* key) {
  if (!more.contains(key)) return;
  auto names = total.value(key, Names{});
  names.merge(more[key].get<Names>());
  total[key] = names;
}

void add_words(Json& total, const Json& more, const char* key, const char* separator) {
  const std::string all = total.value(key, "") + separator + more.value(key, "");
  const std::vector<std::string_view> words = split(all, separator);
  total[key] = fmt::to_string(fmt::join(std::set(words.begin(), words.end()), separator));
}

// Joins the elements of two lists by `key`, and appends those that only `more` has.
template <typename Join>
void join_lists(Json& total, const Json& more, const char* key, const Join& join) {
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < total.size(); ++i) places.emplace(total[i].at(key), i);
  for (const Json& each : more) {
    const auto place = places.find(each.at(key));
    if (place == places.end()) total.push_back(each);
    if (place != places.end()) join(total[place->second], each);
  }
}

void join_findings(Json& total, const Json& more) {
  // With one oracle, a finding's own list stands for that oracle's.
  const auto reaches_of = [](const Json& finding) {
    Json reaches = finding.at("seen_in");
    for (Json& reach : reaches)
      if (!reach.contains("opcodes")) reach["opcodes"] = finding.at("opcodes");
    return reaches;
  };
  total["seen_in"] = reaches_of(total);
  join_lists(total["seen_in"], reaches_of(more), "oracle", [](Json& reach, const Json& other) {
    add_names(reach, other, "opcodes");
    add_names(reach, other, "new_opcodes");
    if (other.at("sampled") == true) reach["sampled"] = true;
  });
  add_count(total, more, "count");
  add_names(total, more, "opcodes");
  if (more.at("status") == "new") total["status"] = "new";
}

void count_again(Json& json) {
  auto& findings = json["findings"].get_ref<Json::array_t&>();
  std::ranges::stable_sort(findings, {}, [](const Json& finding) {
    return std::pair{finding.at("level") != "fault", finding.at("status") != "new"};
  });
  const auto count = [&](const char* key, const char* value) {
    return std::ranges::count_if(findings, [&](const Json& finding) {
      return finding.at("level") == "fault" && finding.value(key, "") == value;
    });
  };
  json["faults"] = {{"new", count("status", "new")},
                    {"known", count("status", "known")},
                    {"unreviewed", count("verdict", "unreviewed")}};
  if (!json.contains("rows")) return;
  Json& instructions = json.at("instructions");
  instructions["not_exercised"] = Json::array();
  std::map<std::string, size_t> checked;
  for (const Json& row : json["rows"]) {
    const std::string kinds = row.at("checked");
    if (kinds.empty()) instructions["not_exercised"].push_back(row.at("name"));
    for (const std::string_view kind : split(kinds, " ")) ++checked[std::string(kind)];
  }
  instructions["exercised"] = json["rows"].size() - instructions["not_exercised"].size();
  for (const auto& [kind, counts] : json.at("checks").items())
    counts = {{"checked", checked[kind]}, {"not_checked", json["rows"].size() - checked[kind]}};
}

void join_reports(Json& total, const Json& more) {
  add_count(total, more, "cases");
  add_names(total, more, "notices");
  add_names(total, more, "baselines");
  const Json deaths = more.value("unreported_deaths", Json::object());
  for (const auto& [oracle, counts] : deaths.items())
    for (const auto& [cause, count] : counts.items())
      total["unreported_deaths"][oracle][cause] =
          total.value(Json::json_pointer() / "unreported_deaths" / oracle / cause, uint64_t{0}) +
          count.get<uint64_t>();
  join_lists(total.at("findings"), more.at("findings"), "id", join_findings);
  join_lists(total.at("rules"), more.at("rules"), "name",
             [](Json& rule, const Json& other) { add_count(rule, other, "hits"); });
  join_lists(total.at("fixed"), more.at("fixed"), "id", [](Json&, const Json&) {});
  std::erase_if(total["fixed"].get_ref<Json::array_t&>(), [&](const Json& entry) {
    return std::ranges::any_of(total["findings"], [&](const Json& finding) {
      return std::ranges::any_of(finding.at("seen_in"), [&](const Json& seen) {
        return seen.at("oracle") == entry.at("oracle") &&
               seen.value("baseline_id", finding.at("id")) == entry.at("id");
      });
    });
  });
  if (more.contains("rows"))
    join_lists(total["rows"], more["rows"], "name", [](Json& row, const Json& other) {
      add_words(row, other, "checked", " ");
      add_words(row, other, "accepted_by", "|");
    });
  if (!total.contains("seeds")) total["seeds"] = Json::array({total.at("seed")});
  total["seeds"].push_back(more.at("seed"));
  count_again(total);
}

}  // namespace

Result<Json> merge_reports(std::span<const std::filesystem::path> paths) {
  ENCFUZZ_TRY(total, read_report_json(paths[0]));
  for (const std::filesystem::path& path : paths.subspan(1)) {
    ENCFUZZ_TRY(more, read_report_json(path));
    try {
      for (const char* key : {"oracles", "table_origin", "grouping", "specification"})
        if (total.value(key, Json()) != more.value(key, Json()))
          return bad_input("{} and {} cannot be merged: their {} differ", paths[0].string(),
                           path.string(), key);
      if (total.at("instructions").at("described") != more.at("instructions").at("described"))
        return bad_input("{} and {} cannot be merged: their tables differ", paths[0].string(),
                         path.string());
      join_reports(total, more);
    } catch (const Json::exception& error) {
      return bad_input("{}: not a report: {}", path.string(), error.what());
    }
  }
  return std::move(total);
}

}  // namespace encfuzz
