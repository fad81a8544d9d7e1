#include "conformance/report/diff_json.h"

#include "conformance/compare/builds.h"
#include "conformance/report/difference_json.h"
#include "conformance/report/finding_json.h"

namespace encfuzz {
namespace {

constexpr int kDiffSchema = 1;
constexpr int kDiffShardFormat = 1;

Json to_json(const DiffReport::Line& line) {
  Json json = {{"aspect", line.aspect},
               {"effect", kEffectNames[static_cast<size_t>(line.effect)]},
               {"summary", line.summary},
               {"count", line.count},
               {"opcodes", line.opcodes}};
  json.update(to_json(line.input));
  if (!line.input.text.empty()) json.erase("bytes");
  json.update({{"before", line.before},
               {"after", line.after},
               {"evidence", line.evidence},
               {"cause", line.cause}});
  if (!line.spellings.empty()) json["spellings"] = line.spellings;
  if (!line.repeatable) json["repeatable"] = false;
  if (!line.command.empty()) json["command"] = line.command;
  return json;
}

DiffReport::Line line_in(const Json& json) {
  return {json.at("cause"),
          json.at("aspect"),
          choice_of<Effect>(json.at("effect"), kEffectNames),
          json.at("summary"),
          json.at("count"),
          json.at("opcodes"),
          input_of(json),
          json.at("before"),
          json.at("after"),
          json.at("evidence"),
          json.value("spellings", Strings{}),
          json.value("repeatable", true),
          json.value("command", "")};
}

Json to_json(const RowChange& row) {
  const Change& c = row.example;
  const Case& source = c.source;
  return Json::array({facts_of(c.turn).name,
                      c.place,
                      c.position,
                      c.from,
                      c.to,
                      c.before,
                      c.after,
                      c.instruction,
                      c.offset,
                      c.alone,
                      c.trails,
                      to_json(source.input),
                      source.row,
                      source.whole_row,
                      source.seeded,
                      c.length,
                      c.opcode,
                      row.count,
                      kEffectNames[static_cast<size_t>(row.weighing.effect)],
                      row.weighing.harmless,
                      row.weighing.source,
                      row.field,
                      row.repeatable});
}

RowChange row_change_in(const Json& json) {
  size_t at = 0;
  // A list in braces is evaluated in its order.
  const auto next = [&]() -> const Json& { return json.at(at++); };
  const auto* turn = std::ranges::find(kTurns, next().get<std::string>(), &TurnFacts::name);
  if (turn == kTurns.end()) throw WrongShape("unknown value " + dump(json[0]));
  RowChange row{{static_cast<Turn>(turn - kTurns.begin()),
                 next(),
                 next(),
                 next(),
                 next(),
                 next(),
                 next(),
                 next(),
                 next(),
                 next(),
                 next(),
                 {input_of(next()), next(), true, next(), next()},
                 next(),
                 next()},
                next(),
                {choice_of<Effect>(next(), kEffectNames), next(), next()},
                next(),
                next()};
  if (row.example.length > kMaxBytes) throw WrongShape("an instruction is too long");
  return row;
}

void require_version(const Json& version, int known) {
  if (version != known)
    throw WrongShape(fmt::format("its version {} is unknown to this encfuzz, which reads {}",
                                 dump(version), known));
}

// It becomes the name of a folder.
std::string target_in(const Json& json) {
  const std::string target = json.at("target");
  if (target.empty() || target.starts_with('.') || target.contains('/'))
    throw WrongShape(dump(target) + " is not a target's name");
  return target;
}

}  // namespace

Json to_json(const DiffReport& report) {
  Json json = {{"schema", kDiffSchema},
               {"target", report.target},
               {"base", to_json(report.builds[kBase])},
               {"new", to_json(report.builds[kNew])},
               {"seed", report.seed},
               {"cases", report.cases},
               {"instructions", {{"described", report.rows}, {"compared", report.compared_rows}}},
               {"notices", report.notices},
               {"changes", Json::array()}};
  if (report.shard.count > 1)
    json["shard"] = {{"index", report.shard.index}, {"count", report.shard.count}};
  for (const DiffReport::Line& line : report.changes) json["changes"].push_back(to_json(line));
  return json;
}

DiffReport diff_report_of(const Json& json) {
  require_version(json.at("schema"), kDiffSchema);
  DiffReport report{target_in(json),
                    {identity_in(json.at("base")), identity_in(json.at("new"))},
                    json.at("seed"),
                    {},
                    json.at("cases"),
                    json.at("instructions").at("described"),
                    json["instructions"].at("compared"),
                    json.at("notices"),
                    {}};
  if (json.contains("shard")) report.shard = {json["shard"].at("index"), json["shard"].at("count")};
  if (report.shard.index >= report.shard.count)
    throw WrongShape(
        fmt::format("there is no shard {}/{}", report.shard.index, report.shard.count));
  for (const Json& line : json.at("changes")) report.changes.push_back(line_in(line));
  return report;
}

Json to_json(const Diff& diff) {
  Json json = {{"encfuzz_diff_shard", kDiffShardFormat},
               {"shard", diff.shard.index},
               {"run",
                {{"target", diff.target},
                 {"base", to_json(diff.builds[kBase])},
                 {"new", to_json(diff.builds[kNew])},
                 {"builds", Json::array({diff.builds[kBase].digest, diff.builds[kNew].digest})},
                 {"seed", diff.seed},
                 {"samples", diff.samples ? Json(*diff.samples) : Json()},
                 {"only", diff.only},
                 {"without", diff.without},
                 {"rows", diff.rows},
                 {"shards", diff.shard.count}}},
               {"names", diff.names},
               {"cases", diff.cases},
               {"compared", diff.compared},
               {"compared_rows", diff.compared_rows},
               {"unexercised", diff.unexercised},
               {"changes", Json::array()}};
  for (const auto& [key, row] : diff.changes.rows) json["changes"].push_back(to_json(row));
  return json;
}

Diff diff_of(const Json& json) {
  require_version(json.at("encfuzz_diff_shard"), kDiffShardFormat);
  const Json& run = json.at("run");
  Diff diff{.target = target_in(run),
            .builds = {identity_in(run.at("base")), identity_in(run.at("new"))},
            .names = json.at("names"),
            .seed = run.at("seed"),
            .without = run.value("without", Strings{}),
            .shard = {json.at("shard"), run.at("shards")},
            .cases = json.at("cases"),
            .rows = run.at("rows"),
            .compared_rows = json.at("compared_rows"),
            .compared = json.at("compared"),
            .unexercised = json.at("unexercised")};
  for (const Json& row : json.at("changes")) diff.changes.add(row_change_in(row));
  return diff;
}

}  // namespace encfuzz
