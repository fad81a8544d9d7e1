#include "conformance/report/shard_file.h"

#include <fmt/ranges.h>

#include <sstream>

#include "conformance/observe/specification.h"
#include "conformance/report/finding_json.h"
#include "conformance/report/first_shard_format.h"
#include "conformance/report/wording.h"
#include "conformance/triage/triage.h"
#include "tables/format/table_writer.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/io/toml_file.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

constexpr int kShardFormat = 2;

bool is_of_first_format(const Json& json) { return json.at("encfuzz_shard") == 1; }

std::string hash_of(std::string_view text) { return fmt::format("{:016x}", stable_hash(text)); }

// Paths differ between machines, so they are not part of `run`. They are as the user typed
// them, since a shard may be published, and `start` is the way to where they were typed.
Json paths_of(const SetupOptions& options, const fs::path& shard) {
  const fs::path folder = shard.parent_path().lexically_normal();
  const bool below = folder.is_relative() && !folder.native().starts_with("..");
  return {{"table", options.choices.table.string()},
          {"baseline", options.baseline.file.string()},
          {"oracles", options.choices.oracles},
          {"since", options.choices.since},
          {"witnesses", options.choices.witnesses},
          {"rules", options.choices.rules},
          {"start", below ? fs::path(".").lexically_relative(folder).string() : ""}};
}

// What may change under one name and version.
Result<Json> builds_of(Setup& setup) {
  ENCFUZZ_CHECK(setup.oracles.take_digests());
  Json json = Json::object();
  for (const Identity& oracle : setup.oracles.facts) json[oracle.label] = oracle.digest;
  if (setup.older != nullptr) {
    ENCFUZZ_CHECK(setup.older->oracles.take_digests());
    for (const Identity& oracle : setup.older->oracles.facts)
      json["older " + oracle.label] = oracle.digest;
  }
  for (const auto& specification : setup.witnesses)
    json[specification->name] = hash_of(format_table(specification->table));
  ENCFUZZ_TRY(parts, read_toml_with_includes(setup.target->profile.folder / "profile.toml"));
  std::ostringstream profile;
  for (const toml::table& part : parts) profile << part;
  json["profile"] = hash_of(profile.str());
  return json;
}

// What all shards of one run have in common.
Json run_json(const RunPlan& plan, const Setup& setup) {
  Json json = {{"target", plan.setup.target},
               {"seed", plan.check.seed},
               {"samples", plan.check.samples ? Json(*plan.check.samples) : Json()},
               {"only", plan.check.only},
               {"words", Json()},
               {"all_checks", plan.sweep && plan.sweep->scope == Scope::everything},
               {"no_baseline", plan.setup.baseline.none},
               {"shards", plan.shard().count},
               {"table", hash_of(format_table(setup.target->table))},
               {"rules", grouping_of(setup.rules)},
               {"oracles", Json::array()}};
  if (const auto& sweep = plan.sweep)
    json["words"] = {sweep->words.open, sweep->words.value, sweep->words.first, sweep->words.last};
  if (plan.sweep && plan.sweep->words.random) json["random"] = true;
  if (plan.sweep && plan.sweep->scope == Scope::lengths) json["lengths_only"] = true;
  const SettingChoice& settings = plan.setup.choices.settings;
  if (!plan.setup.choices.without.empty()) json["without"] = plan.setup.choices.without;
  if (!plan.setup.choices.features.empty()) json["features"] = plan.setup.choices.features;
  if (plan.setup.baseline.with_corpus) json["with_corpus"] = true;
  if (settings.address) json["address"] = *settings.address;
  if (!settings.syntax.empty()) json["syntax"] = settings.syntax;
  if (const auto& older = setup.participants.older)
    json["since"] = older->label + " " + older->version;
  for (const Identity& oracle : setup.oracles.facts)
    json["oracles"].push_back(oracle.label + " " + oracle.version);
  for (const auto& specification : setup.witnesses) json["oracles"].push_back(specification->name);
  return json;
}

RunPlan plan_of(const Json& json, const fs::path& shard) {
  const Json& run = json.at("run");
  const Json& paths = json.at("paths");
  const auto located = [&](const fs::path& typed) -> std::string {
    const std::string start = paths.value("start", "");
    const fs::path there = (shard.parent_path() / start / typed).lexically_normal();
    std::error_code error;
    return typed.empty() || start.empty() || !path_exists(there) ||
                   fs::equivalent(there, typed, error)
               ? typed
               : there;
  };
  RunPlan plan{
      {.target = run.at("target"),
       .choices = {paths.at("oracles"), paths.at("witnesses"),
                   located(paths.at("table").get<std::string>()), paths.value("since", "")},
       .baseline = {run.at("no_baseline"), located(paths.at("baseline").get<std::string>())},
       .may_lack_target = true},
      {.seed = run.at("seed"),
       .only = run.at("only"),
       .shard = {json.at("shard"), run.at("shards")}},
      std::nullopt};
  for (std::string& witness : plan.setup.choices.witnesses) witness = located(witness);
  for (const std::string& file : paths.value("rules", Strings{}))
    plan.setup.choices.rules.push_back(located(file));
  plan.setup.choices.without = run.value("without", Strings{});
  plan.setup.choices.features = run.value("features", "");
  plan.setup.baseline.with_corpus = run.contains("with_corpus");
  SettingChoice& settings = plan.setup.choices.settings;
  if (run.contains("address")) settings.address = run["address"].get<uint64_t>();
  settings.syntax = run.value("syntax", "");
  settings.any = run.at("words").is_null();
  // That release had other defaults.
  if (std::vector<std::string>& names = plan.setup.choices.oracles;
      names.empty() && is_of_first_format(json))
    for (const std::string each : run.at("oracles"))
      if (const std::string_view name = cut(each, " ").first;
          name == kLlvm || std::ranges::count(kDefaultOracles, name) > 0)
        names.emplace_back(name);
  if (!run.at("samples").is_null()) plan.check.samples = run["samples"].get<uint64_t>();
  if (const Json& words = run.at("words"); !words.is_null())
    plan.sweep = {{words.at(0), words.at(1), words.at(2), words.at(3), run.contains("random")},
                  scope_of(run.at("all_checks"), run.contains("lengths_only")),
                  plan.check.shard,
                  plan.check.seed};
  return plan;
}

template <typename Read>
auto with_shard(const fs::path& path, const Read& read) -> decltype(read(Json())) {
  ENCFUZZ_TRY(json, read_json(path));
  return reading(path, "a shard or a checkpoint", [&]() -> decltype(read(Json())) {
    if (json.at("encfuzz_shard") != kShardFormat && !is_of_first_format(json))
      return bad_input("{}: its format is unknown to this encfuzz, which reads up to {}",
                       path.string(), kShardFormat);
    auto result = read(json);
    if (!result) return bad_input("{}: {}", path.string(), result.error().message);
    return result;
  });
}

Result<> take_given(const Installation& installation, const SetupOptions& given,
                    SetupOptions& options) {
  if (!given.choices.oracles.empty()) options.choices.oracles = given.choices.oracles;
  if (!given.choices.table.empty()) options.choices.table = given.choices.table;
  if (!given.choices.witnesses.empty()) options.choices.witnesses = given.choices.witnesses;
  if (!given.choices.rules.empty()) options.choices.rules = given.choices.rules;
  if (!given.baseline.file.empty()) options.baseline.file = given.baseline.file;
  if (!given.choices.since.empty()) options.choices.since = given.choices.since;
  const Choices& choices = options.choices;
  const auto is_built_in = [&](const std::string& name) { return installation.has_oracle(name); };
  if ((given.choices.oracles.empty() && !std::ranges::all_of(choices.oracles, is_built_in)) ||
      (given.choices.since != choices.since && !is_built_in(choices.since)))
    return bad_input(
        "the shards of {} were run with a plugin or a program, and encfuzz starts none that a file "
        "names; if you trust it, give `report` the run's own options: {}",
        printable(options.target),
        printable(fmt::format("--oracle {}{}{}", fmt::join(choices.oracles, " --oracle "),
                              choices.since.empty() ? "" : " --since ", choices.since),
                  1000));
  return {};
}

}  // namespace

Result<ShardFile> ShardFile::of(const RunPlan& plan, Setup& setup) {
  ENCFUZZ_TRY(builds, builds_of(setup));
  return ShardFile(plan, run_json(plan, setup), std::move(builds));
}

std::string ShardFile::name() const {
  return fmt::format("shard-{}-of-{}.json", plan_->shard().index, plan_->shard().count);
}

std::string ShardFile::checkpoint_name() const {
  return fmt::format("sweep-{:08x}-{}.checkpoint", Random(stable_hash(dump(run_))).next() >> 32,
                     plan_->shard().index);
}

Result<> ShardFile::write(const fs::path& path, const Tally& tally, uint64_t blocks_done) const {
  return write_file(path, dump({{"encfuzz_shard", kShardFormat},
                                {"shard", plan_->shard().index},
                                {"run", run_},
                                {"builds", builds_},
                                {"paths", paths_of(plan_->setup, path)},
                                {"blocks_done", blocks_done},
                                {"progress", to_json(tally)}}) +
                              "\n");
}

Result<bool> ShardFile::has_same_builds(const fs::path& path) const {
  return with_shard(path, [&](const Json& json) -> Result<bool> {
    return json.value("builds", Json()) == builds_;
  });
}

Result<std::pair<Tally, uint64_t>> ShardFile::read(const fs::path& path, const Setup& setup) const {
  return with_shard(path, [&](const Json& json) -> Result<std::pair<Tally, uint64_t>> {
    Json run = run_;
    Json both = json.at("run");
    // Its findings keep the ids that its own release gave them.
    if (is_of_first_format(json)) run["rules"] = both.at("rules");
    both.update(run);
    for (const auto& [key, unused] : both.items())
      if (const Json theirs = json.at("run").value(key, Json()), value = run.value(key, Json());
          theirs != value)
        return bad_input(
            "a mismatched shard: it has {} {}, where the first shard or this machine has {}", key,
            dump(theirs), dump(value));
    for (const auto& [name, digest] : builds_.items())
      if (!is_of_first_format(json) && json.at("builds").value(name, Json()) != digest)
        return bad_input("a mismatched shard: it was run with another build of {}; run it again",
                         name);
    const Json& progress = json.at("progress");
    return std::pair{is_of_first_format(json) ? tally_of_first_format(progress)
                                              : tally_of(progress, &setup.participants),
                     json.at("blocks_done").get<uint64_t>()};
  });
}

std::vector<fs::path> find_shards(const fs::path& folder, uint64_t count) {
  std::vector<fs::path> files = files_in(folder);
  std::erase_if(files, [&](const fs::path& file) {
    return !matches_glob(fmt::format("shard-*-of-{}.json", count), file.filename());
  });
  return files;
}

Result<Report> finish_run(const RunPlan& plan, Setup& setup, Tally tally,
                          const std::string& older_grouping) {
  ENCFUZZ_TRY(report, plan.sweep
                          ? finish_sweep(setup, *plan.sweep, std::move(tally), older_grouping)
                          : finish_check(setup, plan.check, std::move(tally), older_grouping));
  if (plan.shard().count > 1) report.shard = plan.shard();
  if (!older_grouping.empty()) {
    report.gaps.unknown_builds = true;
    // Their hits are by the numbers of that release's rules.
    report.rule_names.clear();
    report.hits.clear();
  }
  word_report(setup, report);
  return std::move(report);
}

Result<Report> merge_shards(const Installation& installation, std::span<const fs::path> paths,
                            const SetupOptions& given) {
  // With its grouping, if that is an earlier release's.
  const auto read_plan = [](const fs::path& path) {
    return with_shard(path, [&](const Json& json) -> Result<std::pair<RunPlan, std::string>> {
      return std::pair{plan_of(json, path),
                       is_of_first_format(json) ? json["run"].at("rules").get<std::string>() : ""};
    });
  };
  ENCFUZZ_TRY(first_plan, read_plan(paths[0]));
  auto& [plan, older_grouping] = first_plan;
  ENCFUZZ_CHECK(take_given(installation, given, plan.setup));
  plan.setup.jobs = given.jobs;
  ENCFUZZ_TRY(setup, Setup::open(installation, plan.setup));
  ENCFUZZ_TRY(files, ShardFile::of(plan, setup));
  const size_t count = plan.shard().count;
  Tally total;
  std::map<size_t, fs::path> seen;
  for (const fs::path& path : paths) {
    ENCFUZZ_TRY(part, files.read(path, setup));
    ENCFUZZ_TRY(own, read_plan(path));
    if (own.second != older_grouping)
      return bad_input("{} and {} are shards of different releases of encfuzz; run the older again",
                       paths[0].string(), path.string());
    if (const auto [first, fresh] = seen.emplace(own.first.shard().index, path);
        !fresh || first->first >= count)
      return bad_input("shard {}/{} of {} is repeated: {} and {}", first->first, count,
                       plan.setup.target, first->second.string(), path.string());
    total.merge(part.first);
  }
  std::vector<std::string> missing;
  for (size_t index = 0; index < count && missing.size() < 20; ++index)
    if (!seen.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  if (!missing.empty())
    return bad_input("{} is missing shard {}", plan.setup.target, fmt::join(missing, ", "));
  plan.check.shard = {};
  if (plan.sweep) plan.sweep->shard = {};
  return finish_run(plan, setup, std::move(total), older_grouping);
}

}  // namespace encfuzz
