#include "conformance/report/finding_json.h"

#include <algorithm>

#include "conformance/observe/specification.h"
#include "conformance/report/difference_json.h"
#include "tables/hex.h"

namespace encfuzz {
namespace {

// The texts that are left out when empty, by their keys.
template <typename SomeFinding>
auto texts_of(SomeFinding& finding) {
  auto& words = finding.words;
  return std::array{std::pair{"cause", &finding.cause},
                    std::pair{"mnemonic", &words.mnemonic},
                    std::pair{"expected", &words.expected},
                    std::pair{"actual", &words.actual},
                    std::pair{"condition", &words.condition},
                    std::pair{"proof", &words.proof},
                    std::pair{"shape", &words.shape},
                    std::pair{"aspect", &words.aspect},
                    std::pair{"relation", &words.relation},
                    std::pair{"rule", &finding.rule},
                    std::pair{"feature", &finding.feature},
                    std::pair{"reason", &finding.reason},
                    std::pair{"verdict", &finding.verdict},
                    std::pair{"comment", &finding.comment},
                    std::pair{"diagram", &words.diagram},
                    std::pair{"expected_piece", &words.expected_piece},
                    std::pair{"actual_piece", &words.actual_piece}};
}

KindSet kinds_of(const Json& names) {
  KindSet kinds = 0;
  for (const Json& name : names) kinds |= bit_of(choice_of<Kind>(name, kKindNames));
  return kinds;
}

// The opcodes by edition, or the one number where all have it.
Json editions_json(const Reach& reach) {
  const uint8_t first = reach.editions.begin()->second;
  const bool alike =
      reach.editions.size() == reach.opcodes.size() && !reach.editions.contains("") &&
      std::ranges::all_of(reach.editions, [&](const auto& each) { return each.second == first; });
  return alike ? Json(first) : Json(reach.editions);
}

Json to_json(const Finding& finding, const std::string& series, const Reach& reach) {
  Json json = {{"oracle", series}, {"opcode", reach.example.difference.opcode}};
  json.update(to_json(reach.example.difference.input));
  const bool worded = !finding.words.summary.empty();
  Strings all;
  Strings seeded;
  for (const auto& [name, only_seeded] : reach.opcodes) {
    all.push_back(name);
    if (only_seeded) seeded.push_back(name);
  }
  if (finding.reaches.size() > 1) json["opcodes"] = all;
  json["sampled"] = !seeded.empty();
  if (!seeded.empty()) json["random_opcodes"] = seeded;
  if (reach.kind != finding.kind()) json["kind"] = name_of(reach.kind);
  if (!reach.against.empty()) json["against"] = reach.against;
  if (!reach.source.empty()) json["source"] = reach.source;
  if (!reach.baseline_ids.empty()) json["baseline_id"] = reach.baseline_ids[0];
  if (reach.baseline_ids.size() > 1) json["baseline_ids"] = reach.baseline_ids;
  if (!reach.new_opcodes.empty()) json["new_opcodes"] = reach.new_opcodes;
  if (!reach.unlisted_opcodes.empty()) json["unlisted_opcodes"] = reach.unlisted_opcodes;
  if (!reach.wrong_registers.empty()) json["wrong_registers"] = reach.wrong_registers;
  if (!reach.editions.empty()) json["editions"] = editions_json(reach);
  json["oracle_bits"] = reach.oracles;
  if (!worded)
    json.update(
        {{"unseeded_kinds", names_of(reach.unseeded_kinds)}, {"example", to_json(reach.example)}});
  return json;
}

Json to_json(const Finding& finding) {
  const Wording& words = finding.words;
  const bool fault = is_fault(finding.grade);
  Json json = {{"id", finding.id},
               {"kind", name_of(finding.kind())},
               {"level", fault ? "fault" : "note"},
               {fault ? "severity" : "category", name_of(finding.grade)},
               // A note is never news that fails a run.
               {"status", finding.is_new_fault() ? "new" : "known"},
               {"suspects", words.suspects},
               {"evidence", words.evidence},
               {"summary", words.summary},
               {"stage", words.stage},
               {"operand", words.operand},
               {"count", finding.count},
               {"opcode", finding.opcode()}};
  json.update(to_json(finding.input()));
  json.update(
      {{"detail", words.detail}, {"kinds", names_of(finding.kinds)}, {"valid", finding.valid}});
  if (!finding.repeatable) json["repeatable"] = false;
  if (words.column > 0) json["column"] = words.column;
  if (finding.later_check) json["later_check"] = true;
  for (const auto& [key, text] : texts_of(finding))
    if (!text->empty()) json[key] = *text;
  json["examples"] = Json::array();
  for (const Input& input : finding.examples) {
    if (words.summary.empty()) json["examples"].push_back(to_json(input));
    // A bare string does not say whether it is hex or text, so all are of the example's sort.
    if (!words.summary.empty() && input.text.empty() == finding.input().text.empty())
      json["examples"].push_back(input.text.empty() ? to_hex(input.bytes) : input.text);
  }
  for (const auto& [series, reach] : finding.reaches)
    json["seen_in"].push_back(to_json(finding, series, reach));
  json["opcodes"] = finding.opcodes();
  if (!finding.views.empty()) json["views"] = to_json(finding.views);
  if (!words.commands.empty()) json["commands"] = words.commands;
  if (!words.outputs.empty()) json["reproducer"] = {{"proven", true}, {"outputs", words.outputs}};
  if (!words.unproven.empty()) json["reproducer"] = {{"proven", false}, {"why", words.unproven}};
  if (words.summary.empty())
    for (const auto& [layout, input] : finding.triggers)
      json["triggers"].push_back(Json::array({layout, to_json(input)}));
  return json;
}

Reach reach_of(const Json& json, const Json& whole, const Finding& finding) {
  const std::string& stage = finding.words.stage;
  Reach reach{.kind = choice_of<Kind>(json.value("kind", whole.at("kind")), kKindNames),
              .against = json.value("against", ""),
              .source = json.value("source", is_specification_origin(stage) ? stage : ""),
              .unseeded_kinds = kinds_of(json.value("unseeded_kinds", Json::array())),
              .wrong_registers = json.value("wrong_registers", decltype(reach.wrong_registers){}),
              .oracles = json.value("oracle_bits", 0U),
              .baseline_ids = json.value("baseline_ids", Strings{}),
              .new_opcodes = json.value("new_opcodes", std::set<std::string>{}),
              .unlisted_opcodes = json.value("unlisted_opcodes", std::set<std::string>{})};
  if (reach.baseline_ids.empty() && json.contains("baseline_id"))
    reach.baseline_ids.push_back(json["baseline_id"]);
  const bool typed = json.contains("example");
  if (typed) reach.example = example_of(json["example"]);
  Difference& difference = reach.example.difference;
  difference.input = input_of(json);
  difference.opcode = json.at("opcode");
  // The words are of one oracle's example.
  if (!typed && (difference.opcode != whole.at("opcode").get<std::string>() ||
                 difference.input != input_of(whole)))
    reach.example.rank = 1;
  // Without the list, any of the rows may be the one that `sampled` speaks of.
  const bool all_random = json.at("sampled").get<bool>() && !json.contains("random_opcodes");
  for (const Json& name : (json.contains("opcodes") ? json : whole).at("opcodes"))
    reach.opcodes.emplace_hint(reach.opcodes.end(), name, all_random);
  for (const Json& name : json.value("random_opcodes", Json::array())) reach.opcodes[name] = true;
  const Json editions = json.value("editions", Json::object());
  if (editions.is_object()) editions.get_to(reach.editions);
  if (!editions.is_object())
    for (const auto& [name, seeded] : reach.opcodes) reach.editions[name] = editions;
  return reach;
}

View view_of(const std::string& source, const Json& json) {
  return {source,
          json.at("status"),
          json.value("length", 0U),
          json.value("opcode", ""),
          json.value("operands", Strings{}),
          json.value("text", ""),
          json.value("effects", ""),
          json.value("message", ""),
          json.value("detail", Strings{}),
          json.value("bytes", "")};
}

// A number that names nobody would be read outside the run's lists.
bool names_participants(const Example& example, const Participants& participants) {
  const Difference& difference = example.difference;
  const size_t oracles = participants.oracles.size();
  const size_t witnesses = participants.witnesses.size();
  return difference.oracle < oracles &&
         (difference.against() != Against::oracle || difference.counterpart < oracles) &&
         (difference.against() != Against::witness || difference.counterpart < witnesses) &&
         (example.suspicion.evidence != Evidence::witness ||
          example.suspicion.source < witnesses) &&
         (example.suspicion.evidence != Evidence::other_decoder ||
          example.suspicion.source < oracles);
}

}  // namespace

Json to_json(std::span<const Finding> findings) {
  Json json = Json::array();
  for (const Finding& finding : findings) json.push_back(to_json(finding));
  return json;
}

Json to_json(std::span<const View> views) {
  Json json = Json::object();
  for (const View& view : views) {
    Json& each = json[view.source];
    each = {{"status", view.status}, {"valid", view.status == "valid"}, {"length", view.length}};
    if (!view.opcode.empty()) each.update({{"opcode", view.opcode}, {"operands", view.operands}});
    if (!view.text.empty()) each["text"] = view.text;
    if (!view.bytes.empty()) each["bytes"] = view.bytes;
    if (!view.effects.empty()) each["effects"] = view.effects;
    if (!view.detail.empty()) each["detail"] = view.detail;
    if (!view.message.empty()) each["message"] = view.message;
  }
  return json;
}

Json to_json(const std::map<std::string, UnreportedDeaths>& deaths) {
  Json json = Json::object();
  for (const auto& [label, counts] : deaths)
    json[label] = {{"killed", counts.killed}, {"unencodable", counts.unencodable}};
  return json;
}

Json to_json(const Identity& oracle) {
  Json json = {{"name", oracle.label}, {"version", oracle.version}, {"series", oracle.series()}};
  if (!oracle.commit.empty()) json["commit"] = oracle.commit;
  return json;
}

Identity identity_in(const Json& json) {
  const std::string series = json.at("series");
  return {json.at("name"), series.substr(0, series.rfind('-')), json.at("version"), "",
          json.value("commit", "")};
}

Json to_json(const Tally& tally) {
  Json rows = Json::array();
  for (const Tally::RowUse& use : tally.rows)
    for (const uint64_t bits :
         {uint64_t{use.checked}, uint64_t{use.accepted}, use.answered, uint64_t{use.compared},
          uint64_t{use.execution}, uint64_t{use.witnessed}})
      rows.push_back(bits);
  return {{"cases", tally.cases},
          {"rows", rows},
          {"hits", tally.hits},
          {"compared", tally.compared},
          {"unreported_deaths", to_json(tally.unreported_deaths)},
          {"findings", to_json(tally.findings)}};
}

Finding finding_of(const Json& json) {
  Finding finding{.id = json.at("id"),
                  .kinds = kinds_of(json.value("kinds", Json::array({json.at("kind")}))),
                  .grade = choice_of<Grade>(
                      json.at(json.at("level") == "fault" ? "severity" : "category"), kGradeNames),
                  .valid = json.value("valid", true),
                  .count = json.at("count"),
                  .repeatable = json.value("repeatable", true),
                  .known = json.at("status") == "known",
                  .later_check = json.value("later_check", false),
                  .words = {.summary = json.at("summary"),
                            .detail = json.at("detail"),
                            .evidence = json.at("evidence"),
                            .suspects = json.at("suspects"),
                            .stage = json.at("stage"),
                            .operand = json.at("operand"),
                            .column = json.value("column", 0U),
                            .commands = json.value("commands", Strings{})}};
  const Json reproducer = json.value("reproducer", Json::object());
  finding.words.outputs = reproducer.value("outputs", Strings{});
  finding.words.unproven = reproducer.value("why", "");
  for (const auto& [key, text] : texts_of(finding)) *text = json.value(key, "");
  for (const Json& each : json.at("seen_in"))
    finding.reaches[each.at("oracle")] = reach_of(each, json, finding);
  if (finding.reaches.empty()) throw WrongShape("a finding was seen in no oracle");
  for (const Json& each : json.at("examples")) {
    const bool is_text = !finding.input().text.empty() ||
                         (each.is_string() && each.get<std::string>().find_first_not_of(
                                                  "0123456789abcdef") != std::string::npos);
    finding.examples.insert(input_of(each.is_object() ? each
                                     : is_text        ? Json{{"text", each}}
                                                      : Json{{"bytes", each}}));
  }
  for (const Json& each : json.value("triggers", Json::array()))
    finding.triggers.emplace(each.at(0).get<uint32_t>(), input_of(each.at(1)));
  const Json views = json.value("views", Json::object());
  for (const auto& [source, view] : views.items()) finding.views.push_back(view_of(source, view));
  return finding;
}

std::map<std::string, UnreportedDeaths> deaths_of(const Json& json) {
  std::map<std::string, UnreportedDeaths> deaths;
  for (const auto& [label, counts] : json.items())
    deaths[label] = {counts.at("killed"), counts.at("unencodable")};
  return deaths;
}

Tally tally_of(const Json& json, const Participants* participants) {
  Tally tally;
  json.at("cases").get_to(tally.cases);
  json.at("hits").get_to(tally.hits);
  json.at("compared").get_to(tally.compared);
  const Json& rows = json.at("rows");
  for (size_t at = 0; at < rows.size(); at += 6)
    tally.rows.push_back({rows[at], rows.at(at + 1), rows.at(at + 2), rows.at(at + 3),
                          rows.at(at + 4), rows.at(at + 5)});
  tally.unreported_deaths = deaths_of(json.at("unreported_deaths"));
  for (const Json& each : json.at("findings")) {
    Finding& finding = tally.findings.emplace_back(finding_of(each));
    finding.known = false;
    for (const auto& [series, reach] : finding.reaches)
      if (participants != nullptr && !names_participants(reach.example, *participants))
        throw WrongShape("a finding names an oracle or a witness that the run lacks");
  }
  return tally;
}

TallyCodec tally_codec() {
  return {[](const Tally& tally) { return Json::to_cbor(to_json(tally)); },
          [](std::span<const uint8_t> bytes) {
            return tally_of(Json::from_cbor(bytes.begin(), bytes.end()));
          }};
}

}  // namespace encfuzz
