#include "conformance/run/table_review.h"

#include <future>

#include "conformance/compare/renumbering.h"
#include "conformance/run/encoding_probes.h"
#include "conformance/run/lint_run.h"
#include "oracle/oracle_name.h"
#include "tables/definition.h"
#include "tables/import/import.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

// One side, before its table is read.
struct Source {
  std::string name;
  std::string target;  // If the name gives one.
  std::string oracle;
  bool is_td = false;
  TblgenRun run;
  std::map<std::string, tablegen::Outputs> back_ends;  // Of a folder or a .td file.
};

struct Loaded {
  Table table;
  std::unique_ptr<Oracle> oracle;
};

// A build's folder may have a target's name, and so may the folder of a report.
bool holds_table(const fs::path& path) {
  const auto outputs = tablegen::find_outputs(path);
  return is_file(path) || !outputs || !outputs->empty();
}

// For each side, at the same time.
template <typename Work>
auto on_both(const Work& work) {
  auto first = std::async(std::launch::async, work, 0);
  auto second = work(1);
  return std::pair{first.get(), std::move(second)};
}

class Reviewer {
 public:
  Reviewer(const Installation& installation, const TableReviewOptions& options)
      : installation_(installation), options_(options), target_(options.target) {
    sources_[0].name = options.before;
    sources_[1].name = options.after;
  }

  Result<TableReview> run() {
    for (Source& source : sources_) classify(source);
    if (!target_.empty()) {
      ENCFUZZ_TRY(profile, installation_.profile(target_));
      units_ = profile.units;
    }
    const auto [first, second] = on_both([&](size_t side) { return prepare(sources_[side]); });
    ENCFUZZ_CHECK(first);
    ENCFUZZ_CHECK(second);
    drop_refused_outputs();
    for (const std::string& back_end : shared_back_ends()) ENCFUZZ_CHECK(compare(back_end));
    find_sources();
    review_.faults.sort();
    return std::move(review_);
  }

 private:
  void classify(Source& source) {
    source.is_td = lower_case(fs::path(source.name).extension().string()) == ".td";
    const auto [target, oracle] = cut(source.name, "@");
    if (installation_.has_oracle(source.name) ||
        OracleName::parse(source.name).form == OracleName::Form::prefix) {
      source.oracle = source.name;
    } else if (oracle.empty()
                   ? installation_.profile(target).has_value() && !holds_table(source.name)
                   : !path_exists(source.name)) {
      source.target = target;
      source.oracle = oracle;
    }
    if (target_.empty()) target_ = source.target;
  }

  Result<> prepare(Source& source) const {
    if (source.is_td) {
      const std::string series =
          installation_.identity_of(std::string(kLlvm)).value_or(Identity{}).series();
      ENCFUZZ_CHECK(source.run.run(source.name, options_.tblgen, cut(series, "-").second));
      source.back_ends[""] = source.run.outputs;
    } else if (source.target.empty() && source.oracle.empty() && is_folder(source.name)) {
      ENCFUZZ_TRY(found, tablegen::find_outputs(source.name));
      source.back_ends = std::move(found);
    }
    return {};
  }

  // What TableGen would not write for one side is no use from the other.
  void drop_refused_outputs() {
    if (!sources_[0].is_td || !sources_[1].is_td) return;
    for (const size_t side : {0, 1}) {
      for (const auto& [output, message] : sources_[side].run.refusals) {
        if (side == 1 && !sources_[0].run.refusals.contains(output))
          review_.refusals.push_back(message);
        sources_[1 - side].back_ends[""][output].clear();
      }
    }
  }

  // The empty name stands for each side's only one, or the one that an import would choose.
  std::vector<std::string> shared_back_ends() {
    const auto& olds = sources_[0].back_ends;
    const auto& news = sources_[1].back_ends;
    std::vector<std::string> shared;
    for (const auto& [name, outputs] : news)
      if (olds.contains(name)) shared.push_back(name);
    if (shared.empty()) return {""};
    for (const auto* side : {&olds, &news})
      for (const auto& [name, outputs] : *side)
        if (std::ranges::count(shared, name) == 0) review_.unpaired.push_back(name);
    return shared;
  }

  Result<Loaded> open_oracle(const Source& source) const {
    const std::string& target = source.target.empty() ? target_ : source.target;
    if (target.empty())
      return bad_input("name a target for the oracle {0}, as in arm@{0}", source.oracle);
    ENCFUZZ_TRY(profile, installation_.profile(target));
    ENCFUZZ_TRY(config, installation_.configure(source.oracle, profile));
    config.options.emplace_back(kNearestCpuOption);
    ENCFUZZ_TRY(oracle, open_isolated(config, installation_.isolation));
    ENCFUZZ_TRY(description, oracle->describe());
    if (description.rows.empty())
      return bad_input("{} does not describe its opcodes", source.oracle);
    oracle->expect(description);
    return Loaded{std::move(description), std::move(oracle)};
  }

  Result<Table> read_table(const Source& source, const std::string& back_end) const {
    if (source.back_ends.size() == 1)
      return tablegen::import_outputs(source.back_ends.begin()->second, units_);
    if (source.back_ends.contains(back_end))
      return tablegen::import_outputs(source.back_ends.at(back_end), units_);
    if (source.back_ends.empty() || target_.empty())
      return load_named_table(installation_, source.name, units_);
    ENCFUZZ_TRY(profile, installation_.profile(target_));
    return import_table_for(source.name, profile);
  }

  Result<> compare(const std::string& back_end) {
    auto tables = on_both([&](size_t side) -> Result<Table> {
      return sources_[side].oracle.empty() ? read_table(sources_[side], back_end) : Table{};
    });
    std::array<Loaded, 2> sides;
    for (const size_t side : {0, 1}) {
      ENCFUZZ_TRY(table, std::move(side == 0 ? tables.first : tables.second));
      sides[side].table = std::move(table);
      if (sources_[side].oracle.empty()) continue;
      ENCFUZZ_TRY(opened, open_oracle(sources_[side]));
      sides[side] = std::move(opened);
      if (const std::string& processor = sides[side].table.processor; !processor.empty())
        review_.stand_ins[sources_[side].name] = processor;
    }
    Table& before = sides[0].table;
    const Table& after = sides[1].table;
    if ((before.rows.empty() || after.rows.empty()) &&
        (before.matches.empty() || after.matches.empty()))
      return bad_input("{} and {} have no rows of one sort, so there is nothing to compare",
                       options_.before, options_.after);
    const bool probed =
        std::ranges::all_of(sides,
                            [](const Loaded& side) {
                              return side.oracle != nullptr
                                         ? ((side.oracle->abilities() >> ENCFUZZ_DECODE) & 1) != 0
                                         : !side.table.layouts.empty();
                            }) &&
        (sides[0].oracle != nullptr || sides[1].oracle != nullptr ||
         (before.origin == kTableGenOrigin) != (after.origin == kTableGenOrigin));
    if (!options_.renumbering)
      for (const auto& [omission, count] : renumber(before, after))
        review_.diff.omissions[omission] += count;
    TableDiff diff = diff_tables(before, after, !probed);
    if (probed) ENCFUZZ_CHECK(probe(sides, diff));
    ENCFUZZ_TRY(faults, lint_patch(installation_, before, after, diff, target_));
    add(std::move(diff), std::move(faults));
    return {};
  }

  Result<> probe(const std::array<Loaded, 2>& sides, TableDiff& diff) const {
    std::optional<Table> own;
    if (sides[0].oracle != nullptr || sides[1].oracle != nullptr) {
      ENCFUZZ_TRY(table, load_named_table(installation_, target_));
      own = std::move(table);
    }
    probe_encodings({sides[0].table, sides[0].oracle.get()},
                    {sides[1].table, sides[1].oracle.get()}, own ? &*own : nullptr, diff);
    for (const Loaded& side : sides)
      if (side.oracle != nullptr)
        if (const auto& failure = side.oracle->failure()) return std::unexpected(*failure);
    return {};
  }

  void add(TableDiff diff, Report faults) {
    TableDiff& all = review_.diff;
    all.shared += diff.shared;
    std::ranges::move(diff.removed, std::back_inserter(all.removed));
    std::ranges::move(diff.added, std::back_inserter(all.added));
    std::ranges::move(diff.changes, std::back_inserter(all.changes));
    for (const auto& [omission, count] : diff.omissions) all.omissions[omission] += count;
    if (faults.findings.empty()) return;
    review_.faults.participants = faults.participants;
    std::ranges::move(faults.findings, std::back_inserter(review_.faults.findings));
  }

  // A dump has only the names of the files.
  void find_sources() {
    const Source& source = sources_[1];
    const std::vector<fs::path> folders =
        source.is_td ? include_folders(source.name, options_.tblgen) : options_.tblgen.includes;
    for (const fs::path& folder : folders) {
      for (const char* within : {".", "llvm/Target"}) {
        for (const fs::path& file : files_in(folder / within)) {
          std::error_code error;
          if (file.extension() == ".td")
            review_.sources.try_emplace(file.filename(), fs::proximate(file, error));
        }
      }
    }
  }

  const Installation& installation_;
  const TableReviewOptions& options_;
  std::string target_;
  std::optional<Units> units_;
  std::array<Source, 2> sources_;
  TableReview review_;
};

}  // namespace

Result<TableReview> review_tables(const Installation& installation,
                                  const TableReviewOptions& options) {
  return Reviewer(installation, options).run();
}

Result<Table> load_named_table(const Installation& installation, const std::string& name,
                               const std::optional<Units>& units) {
  const Result<Profile> profile = installation.profile(name);
  if (holds_table(name) || name.contains('/') ||
      (!profile && (name.contains('.') || is_folder(name))))
    return import_table(name, units);
  if (!profile) return std::unexpected(profile.error());
  return read_target_table(*profile);
}

}  // namespace encfuzz
