#include "conformance/runs/shard_file.h"

#include <fmt/ranges.h>

#include "conformance/runs/progress_json.h"
#include "conformance/specification/specification.h"
#include "tables/file.h"
#include "tables/table_writer.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

constexpr int kShardFormat = 1;

// Paths differ between machines, so they are not part of the identity.
Json paths_of(const SetupOptions& options) {
  const auto whole = [](const fs::path& path) {
    return path.empty() ? "" : fs::absolute(path).string();
  };
  Json json = {{"table", whole(options.table)},
               {"baseline", whole(options.baseline.file)},
               {"oracles", options.oracles},
               {"witnesses", options.witnesses}};
  return json;
}

Json identity_of(const RunPlan& plan, const Setup& setup, const std::string& table_hash) {
  Json json = {{"target", plan.setup.target},
               {"seed", plan.check.seed},
               {"samples", plan.check.samples ? Json(*plan.check.samples) : Json()},
               {"only", plan.check.only},
               {"words", Json()},
               {"all_checks", plan.sweep && plan.sweep->scope == Scope::everything},
               {"no_baseline", plan.setup.baseline.none},
               {"shards", plan.shard().count},
               {"table", table_hash},
               {"rules", grouping_of(setup.target->rules)},
               {"oracles", Json::array()}};
  if (const auto& sweep = plan.sweep)
    json["words"] = {sweep->words.open, sweep->words.value, sweep->words.first, sweep->words.last};
  // Absent unless set, as in the files from before there were such sweeps.
  if (plan.sweep && plan.sweep->words.random) json["random"] = true;
  if (plan.sweep && plan.sweep->scope == Scope::lengths) json["lengths_only"] = true;
  for (const Party& party : setup.panel.parties)
    json["oracles"].push_back(party.label + " " + party.version);
  for (const auto& specification : setup.panel.specifications)
    json["oracles"].push_back(specification->name);
  return json;
}

RunPlan plan_of(const Json& json) {
  const Json& identity = json.at("run");
  const Json& paths = json.at("paths");
  RunPlan plan{{.target = identity.at("target"),
                .table = paths.at("table").get<std::string>(),
                .oracles = paths.at("oracles"),
                .baseline = {identity.at("no_baseline"), paths.at("baseline").get<std::string>()},
                .witnesses = paths.at("witnesses")},
               {.seed = identity.at("seed"),
                .only = identity.at("only"),
                .shard = {json.at("shard"), identity.at("shards")}},
               std::nullopt};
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

}  // namespace

ShardFile::ShardFile(const RunPlan& plan, const Setup& setup)
    : plan_(plan),
      setup_(setup),
      table_hash_(fmt::format("{:016x}", stable_hash(format_table(setup.target->table)))) {}

std::string ShardFile::name() const {
  return fmt::format("shard-{}-of-{}.json", plan_.shard().index, plan_.shard().count);
}

std::string ShardFile::checkpoint_name() const {
  return fmt::format(
      "sweep-{:08x}-{}.checkpoint",
      Random(stable_hash(dump(identity_of(plan_, setup_, table_hash_)))).next() >> 32,
      plan_.shard().index);
}

Result<> ShardFile::write(const fs::path& path, const Progress& progress,
                          uint64_t blocks_done) const {
  return write_file(path, dump({{"encfuzz_shard", kShardFormat},
                                {"shard", plan_.shard().index},
                                {"run", identity_of(plan_, setup_, table_hash_)},
                                {"paths", paths_of(plan_.setup)},
                                {"blocks_done", blocks_done},
                                {"progress", to_json(progress)}}) +
                              "\n");
}

Result<std::pair<Progress, uint64_t>> ShardFile::read(const fs::path& path) const {
  return with_shard(path, [&](const Json& json) -> Result<std::pair<Progress, uint64_t>> {
    const Json identity = identity_of(plan_, setup_, table_hash_);
    Json both = json.at("run");
    both.update(identity);
    for (const auto& [key, unused] : both.items())
      if (const Json theirs = json.at("run").value(key, Json()),
          value = identity.value(key, Json());
          theirs != value)
        return bad_input(
            "a mismatched shard: it has {} {}, where the first shard or this machine has {}", key,
            dump(theirs), dump(value));
    ENCFUZZ_TRY(progress, read_progress(json.at("progress"), *setup_.target));
    return std::pair{std::move(progress), json.at("blocks_done").get<uint64_t>()};
  });
}

std::vector<fs::path> find_shards(const fs::path& folder) {
  std::vector<fs::path> files = files_in(folder);
  std::erase_if(files, [](const fs::path& file) {
    return !matches_glob("shard-*-of-*.json", file.filename());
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
                               size_t jobs) {
  const auto read_plan = [](const Json& json) -> Result<RunPlan> { return plan_of(json); };
  ENCFUZZ_TRY(plan, with_shard(paths[0], read_plan));
  ENCFUZZ_TRY(setup, Setup::open(installation, plan.setup, jobs));
  const ShardFile files(plan, setup);
  const size_t count = plan.shard().count;
  Progress total(*setup.target);
  std::map<size_t, fs::path> seen;
  for (const fs::path& path : paths) {
    ENCFUZZ_TRY(part, files.read(path));
    ENCFUZZ_TRY(own, with_shard(path, read_plan));
    if (const auto [first, fresh] = seen.emplace(own.shard().index, path);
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
  return finish_run(plan, setup, std::move(total));
}

}  // namespace encfuzz
