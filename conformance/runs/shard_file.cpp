#include "conformance/runs/shard_file.h"

#include <fmt/ranges.h>

#include <sstream>
#include "conformance/runs/progress_json.h"
#include "conformance/specification/specification.h"
#include "tables/file.h"
#include "tables/table_writer.h"
#include "tables/text.h"
#include "tables/toml_file.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

constexpr int kShardFormat = 1;

std::string hash_of(std::string_view text) { return fmt::format("{:016x}", stable_hash(text)); }

// Paths differ between machines, so they are not part of the identity. They are as the user typed
// them, since a shard may be published, and `start` is the way to where they were typed.
Json paths_of(const SetupOptions& options, const fs::path& shard) {
  const fs::path folder = shard.parent_path().lexically_normal();
  const bool below = folder.is_relative() && !folder.native().starts_with("..");
  return {{"table", options.table.string()},
          {"baseline", options.baseline.file.string()},
          {"oracles", options.oracles},
          {"witnesses", options.witnesses},
          {"start", below ? fs::path(".").lexically_relative(folder).string() : ""}};
}

// What may change under one name and version.
Result<Json> builds_of(const Setup& setup) {
  Json json = Json::object();
  for (size_t party = 0; party < setup.panel.parties.size(); ++party) {
    ENCFUZZ_TRY(digest, setup.panel.oracles[0][party]->digest());
    json[setup.panel.parties[party].label] = digest;
  }
  for (const auto& specification : setup.panel.specifications)
    json[specification->name] = hash_of(format_table(specification->table));
  ENCFUZZ_TRY(parts, read_toml_with_includes(setup.target->profile.folder / "profile.toml"));
  std::ostringstream profile;
  for (const toml::table& part : parts) profile << part;
  json["profile"] = hash_of(profile.str());
  return json;
}

Json identity_of(const RunPlan& plan, const Setup& setup) {
  Json json = {{"target", plan.setup.target},
               {"seed", plan.check.seed},
               {"samples", plan.check.samples ? Json(*plan.check.samples) : Json()},
               {"only", plan.check.only},
               {"words", Json()},
               {"all_checks", plan.sweep && plan.sweep->scope == Scope::everything},
               {"no_baseline", plan.setup.baseline.none},
               {"shards", plan.shard().count},
               {"table", hash_of(format_table(setup.target->table))},
               {"rules", grouping_of(setup.target->rules)},
               {"oracles", Json::array()}};
  if (const auto& sweep = plan.sweep)
    json["words"] = {sweep->words.open, sweep->words.value, sweep->words.first, sweep->words.last};
  if (plan.sweep && plan.sweep->words.random) json["random"] = true;
  if (plan.sweep && plan.sweep->scope == Scope::lengths) json["lengths_only"] = true;
  for (const Party& party : setup.panel.parties)
    json["oracles"].push_back(party.label + " " + party.version);
  for (const auto& specification : setup.panel.specifications)
    json["oracles"].push_back(specification->name);
  return json;
}

RunPlan plan_of(const Json& json, const fs::path& shard) {
  const Json& identity = json.at("run");
  const Json& paths = json.at("paths");
  const auto located = [&](const fs::path& typed) -> std::string {
    const std::string start = paths.value("start", "");
    const fs::path there = (shard.parent_path() / start / typed).lexically_normal();
    std::error_code error;
    return typed.empty() || start.empty() || !fs::exists(there, error) ||
                   fs::equivalent(there, typed, error)
               ? typed
               : there;
  };
  RunPlan plan{
      {.target = identity.at("target"),
       .table = located(paths.at("table").get<std::string>()),
       .oracles = paths.at("oracles"),
       .baseline = {identity.at("no_baseline"), located(paths.at("baseline").get<std::string>())},
       .witnesses = paths.at("witnesses"),
       .may_lack_target = true},
      {.seed = identity.at("seed"),
       .only = identity.at("only"),
       .shard = {json.at("shard"), identity.at("shards")}},
      std::nullopt};
  for (std::string& witness : plan.setup.witnesses) witness = located(witness);
  if (!identity.at("samples").is_null()) plan.check.samples = identity["samples"].get<uint64_t>();
  if (const Json& words = identity.at("words"); !words.is_null())
    plan.sweep = {{words.at(0), words.at(1), words.at(2), words.at(3), identity.contains("random")},
                  scope_of(identity.at("all_checks"), identity.contains("lengths_only")),
                  plan.check.shard,
                  plan.check.seed};
  return plan;
}

template <typename Read>
auto with_shard(const fs::path& path, const Read& read) -> decltype(read(Json())) {
  ENCFUZZ_TRY(json, read_json(path));
  try {
    if (json.at("encfuzz_shard") != kShardFormat)
      return bad_input("{}: its format is unknown to this encfuzz, which reads {}", path.string(),
                       kShardFormat);
    auto result = read(json);
    if (!result) return bad_input("{}: {}", path.string(), result.error().message);
    return result;
  } catch (const Json::exception& error) {
    return bad_input("{}: not a shard or a checkpoint: {}", path.string(), error.what());
  }
}

Result<> take_given(const Installation& installation, const SetupOptions& given,
                    SetupOptions& options) {
  if (!given.oracles.empty()) options.oracles = given.oracles;
  if (!given.table.empty()) options.table = given.table;
  if (!given.witnesses.empty()) options.witnesses = given.witnesses;
  if (!given.baseline.file.empty()) options.baseline.file = given.baseline.file;
  const auto is_built_in = [&](const std::string& name) { return installation.has_oracle(name); };
  if (given.oracles.empty() && !std::ranges::all_of(options.oracles, is_built_in))
    return bad_input(
        "the shards of {} were run with a plugin, and encfuzz loads none that a file names; if you "
        "trust it, give `report` the run's own options: {}",
        printable(options.target),
        printable(fmt::format("--oracle {}", fmt::join(options.oracles, " --oracle ")), 1000));
  return {};
}

}  // namespace

Result<ShardFile> ShardFile::of(const RunPlan& plan, const Setup& setup) {
  ENCFUZZ_TRY(builds, builds_of(setup));
  return ShardFile(plan, identity_of(plan, setup), std::move(builds));
}

std::string ShardFile::name() const {
  return fmt::format("shard-{}-of-{}.json", plan_->shard().index, plan_->shard().count);
}

std::string ShardFile::checkpoint_name() const {
  return fmt::format("sweep-{:08x}-{}.checkpoint",
                     Random(stable_hash(dump(identity_))).next() >> 32, plan_->shard().index);
}

Result<> ShardFile::write(const fs::path& path, const Progress& progress,
                          uint64_t blocks_done) const {
  return write_file(path, dump({{"encfuzz_shard", kShardFormat},
                                {"shard", plan_->shard().index},
                                {"run", identity_},
                                {"builds", builds_},
                                {"paths", paths_of(plan_->setup, path)},
                                {"blocks_done", blocks_done},
                                {"progress", to_json(progress)}}) +
                              "\n");
}

Result<bool> ShardFile::has_same_builds(const fs::path& path) const {
  return with_shard(path, [&](const Json& json) -> Result<bool> {
    return json.value("builds", Json()) == builds_;
  });
}

Result<std::pair<Progress, uint64_t>> ShardFile::read(const fs::path& path,
                                                      const Target& target) const {
  return with_shard(path, [&](const Json& json) -> Result<std::pair<Progress, uint64_t>> {
    const Json& identity = identity_;
    Json both = json.at("run");
    both.update(identity);
    for (const auto& [key, unused] : both.items())
      if (const Json theirs = json.at("run").value(key, Json()),
          value = identity.value(key, Json());
          theirs != value)
        return bad_input(
            "a mismatched shard: it has {} {}, where the first shard or this machine has {}", key,
            dump(theirs), dump(value));
    for (const auto& [name, digest] : builds_.items())
      if (json.contains("builds") && json["builds"].value(name, Json()) != digest)
        return bad_input("a mismatched shard: it was run with another build of {}; run it again",
                         name);
    ENCFUZZ_TRY(progress, read_progress(json.at("progress"), target));
    return std::pair{std::move(progress), json.at("blocks_done").get<uint64_t>()};
  });
}

std::vector<fs::path> find_shards(const fs::path& folder, uint64_t count) {
  std::vector<fs::path> files = files_in(folder);
  std::erase_if(files, [&](const fs::path& file) {
    return !matches_glob(fmt::format("shard-*-of-{}.json", count), file.filename());
  });
  return files;
}

Result<RunReport> finish_run(const RunPlan& plan, Setup& setup, Progress progress) {
  auto report =
      plan.sweep ? finish_sweep(*setup.target, setup.panel, setup.baseline, *plan.sweep, progress)
                 : finish_check(*setup.target, setup.panel, setup.baseline, plan.check,
                                std::move(progress));
  if (report) report->seed = plan.check.seed;
  return report;
}

Result<RunReport> merge_shards(const Installation& installation, std::span<const fs::path> paths,
                               const SetupOptions& given, size_t jobs) {
  // With whether it names its builds, as all of one run do or none.
  const auto read_plan = [](const fs::path& path) {
    return with_shard(path, [&](const Json& json) -> Result<std::pair<RunPlan, bool>> {
      return std::pair{plan_of(json, path), json.contains("builds")};
    });
  };
  ENCFUZZ_TRY(first_plan, read_plan(paths[0]));
  auto& [plan, names_builds] = first_plan;
  ENCFUZZ_CHECK(take_given(installation, given, plan.setup));
  ENCFUZZ_TRY(setup, Setup::open(installation, plan.setup, jobs));
  ENCFUZZ_TRY(files, ShardFile::of(plan, setup));
  const size_t count = plan.shard().count;
  Progress total(*setup.target);
  std::map<size_t, fs::path> seen;
  for (const fs::path& path : paths) {
    ENCFUZZ_TRY(part, files.read(path, *setup.target));
    ENCFUZZ_TRY(own, read_plan(path));
    if (own.second != names_builds)
      return bad_input("{} and {} are shards of different releases of encfuzz; run the older again",
                       paths[0].string(), path.string());
    if (const auto [first, fresh] = seen.emplace(own.first.shard().index, path);
        !fresh || first->first >= count)
      return bad_input("shard {}/{} of {} is repeated: {} and {}", first->first, count,
                       plan.setup.target, first->second.string(), path.string());
    total.merge(std::move(part.first));
  }
  std::vector<std::string> missing;
  for (size_t index = 0; index < count && missing.size() < 20; ++index)
    if (!seen.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  if (!missing.empty())
    return bad_input("{} is missing shard {}", plan.setup.target, fmt::join(missing, ", "));
  plan.check.shard = {};
  return finish_run(plan, setup, std::move(total));
}

}  // namespace encfuzz
