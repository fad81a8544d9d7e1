// The command line: how commands and options are spelt, and the exit codes.
#include <sched.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <functional>

#include "cli/commands.h"
#include "conformance/report/render.h"

namespace encfuzz {
namespace {

constexpr int kBadInput = 2;
constexpr int kBadSetup = 3;
constexpr size_t kMaxJobs = 1024;
constexpr uint64_t kMaxSamples = uint64_t{1} << 32;

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// An option that may be repeated, but takes one value each time.
void add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                    const char* help) {
  command.add_option(name, values, help)->allow_extra_args(false);
}

void add_jobs(CLI::App& command, size_t& jobs) {
  jobs = usable_cores();
  command.add_option("-j,--jobs", jobs, "Cores to use (default: all)")
      ->check(CLI::Range(size_t{1}, kMaxJobs));
}

void add_table(CLI::App& command, std::filesystem::path& table) {
  command.add_option("--table", table,
                     "A table to use in place of the target's own, or a specification");
}

void add_oracles(CLI::App& command, std::vector<std::string>& oracles) {
  add_repeatable(
      command, "--oracle", oracles,
      "An oracle's name or a plugin's path; repeat for more (default: llvm and capstone)");
}

void add_witnesses(CLI::App& command, std::vector<std::string>& witnesses) {
  add_repeatable(command, "--witness", witnesses,
                 "A specification to take as a further witness; repeat for more");
}

void add_baseline_choice(CLI::App& command, BaselineOptions& options) {
  CLI::Option* file =
      command.add_option("--baseline", options.file, "Known faults, in place of the corpus's");
  command.add_flag("--no-baseline", options.none, "Count every fault as new")->excludes(file);
}

void add_shard(CLI::App& command, std::string& shard) {
  command.add_option("--shard", shard, "Run part I/N, with I from 0, for `report` to merge");
}

void add_run_options(CLI::App& command, RunArguments& arguments) {
  command.add_option("-o,--out", arguments.out,
                     "Where <target>/report.json goes (default: encfuzz-out)");
  command.add_option("--seed", arguments.seed, "Chooses the random cases (default: 1)")
      ->check(CLI::NonNegativeNumber);
  add_table(command, arguments.table);
  add_oracles(command, arguments.oracles);
  add_jobs(command, arguments.jobs);
  add_baseline_choice(command, arguments.baseline);
}

// CLI11 takes `[a,b]` for a list and drops its commas, but here it is hex or a glob. A space in
// front keeps hex whole. CLI11 wants the words last first.
std::vector<std::string> protect_brackets(std::span<char*> arguments) {
  std::vector<std::string> words(arguments.rbegin(), arguments.rend());
  for (std::string& word : words)
    if (word.starts_with("[0") && word.ends_with(']')) word.insert(0, " ");
  return words;
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "encfuzz " ENCFUZZ_VERSION);
    app_.require_subcommand(1);
    app_.footer(
        "Exit codes: 0 no new fault, 1 a new fault, 2 bad usage or input, 3 encfuzz failed.");
    app_.add_subcommand("targets", "List the targets")->callback([this] {
      action_ = list_targets_command;
    });
    add_check();
    add_sweep();
    add_fuzz();
    add_replay();
    add_repro();
    add_codec();
    add_table_commands();
    add_reports();
    add_baseline();
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(protect_brackets({arguments + 1, arguments + count}));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kBadInput;
    }
    Result<Outcome> outcome = action_(Installation::beside_program());
    if (outcome && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0))
      outcome = bad_setup("cannot write to standard output");
    if (outcome) return static_cast<int>(*outcome);
    fmt::print(stderr, "encfuzz: {}\n", outcome.error().message);
    return outcome.error().cause == Error::Cause::input ? kBadInput : kBadSetup;
  }

 private:
  // Adds a command, and returns it with the arguments that it will be run on.
  template <typename Arguments>
  std::pair<CLI::App&, Arguments&> add(CLI::App& parent, const char* name, const char* help,
                                       Result<Outcome> (*command)(const Installation&,
                                                                  const Arguments&)) {
    auto arguments = std::make_shared<Arguments>();
    CLI::App* app = parent.add_subcommand(name, help);
    app->callback([this, command, arguments] {
      action_ = [=](const Installation& installation) { return command(installation, *arguments); };
    });
    return {*app, *arguments};
  }

  void add_check() {
    auto [check, arguments] = add(
        app_, "check", "Check every instruction of a target against the oracles", check_command);
    check.add_option("TARGET", arguments.targets, "The targets to check");
    check.add_flag("--all", arguments.all, "Check every target");
    CLI::Option* triple = check.add_option("--triple", arguments.unlisted.triple,
                                           "Lift and check an LLVM target that has no table");
    check.add_option("--cpu", arguments.unlisted.cpu, "Its processor")->needs(triple);
    check.add_option("--features", arguments.unlisted.features, "Its features, as for -mattr")
        ->needs(triple);
    add_repeatable(check, "--only", arguments.only, "Only the rows that match this glob");
    check
        .add_option_function<uint64_t>(
            "--samples", [&arguments](uint64_t count) { arguments.samples = count; },
            "Random cases for each row (default: the target's, mostly 256)")
        ->check(CLI::Range(uint64_t{0}, kMaxSamples));
    add_witnesses(check, arguments.witnesses);
    add_shard(check, arguments.shard);
    add_run_options(check, arguments);
  }

  void add_sweep() {
    auto [sweep, arguments] =
        add(app_, "sweep", "Try every word of a target of up to 32 bits", sweep_command);
    sweep.add_option("TARGET", arguments.target, "The target")->required();
    CLI::Option* range =
        sweep.add_option("--range", arguments.range, "FIRST:LAST, both included (default: all)");
    CLI::Option* pattern =
        sweep.add_option("--pattern", arguments.pattern, "16 or 32 bits, with . for any")
            ->excludes(range);
    sweep
        .add_option("--random", arguments.random, "This many random inputs instead, on any target")
        ->check(CLI::Range(uint64_t{1}, uint64_t{1} << 48))
        ->excludes(range, pattern);
    CLI::Option* all = sweep.add_flag("--all-checks", arguments.all_checks,
                                      "Also encode, assemble and compare descriptors and effects");
    sweep.add_flag("--lengths-only", arguments.lengths_only, "Compare only validity and length")
        ->excludes(all);
    add_shard(sweep, arguments.shard);
    add_run_options(sweep, arguments);
  }

  void add_reports() {
    auto [report, arguments] =
        add(app_, "report", "Merge and render stored runs or shards", report_command);
    report.add_option("DIR", arguments.runs, "Output folders or reports")->required();
    report.add_option("-o,--out", arguments.out, "Where to write (default: encfuzz-out)");
    report.add_option("--format", arguments.formats, "Only this one; repeat for more")
        ->allow_extra_args(false)
        ->check(CLI::IsMember(std::vector<std::string>(kFormatNames.begin(), kFormatNames.end())));
    add_jobs(report, arguments.jobs);

    auto [faults, listing] =
        add(app_, "faults", "List the baselines' real faults as Markdown", faults_command);
    faults.add_option("TARGET", listing.targets, "The targets (default: all)");
    add_oracles(faults, listing.oracles);
  }

  void add_fuzz() {
    auto [fuzz, arguments] = add(app_, "fuzz", "Fuzz a target for a set time", fuzz_command);
    fuzz.add_option("TARGET", arguments.target, "The target")->required();
    fuzz.add_option("--time", arguments.time, "Seconds to fuzz for (default: 60)")
        ->check(CLI::Range(1, INT32_MAX));
    fuzz.add_option("--corpus", arguments.corpus, "Where to keep and resume the corpus");
    add_repeatable(fuzz, "--seed-from", arguments.seed_files,
                   "Tests or ELF files whose instructions seed the corpus; repeat for more");
    add_run_options(fuzz, arguments);
  }

  void add_replay() {
    auto [replay, arguments] =
        add(app_, "replay", "Check the vectors of LLVM's or Capstone's tests", replay_command);
    replay.add_option("TARGET", arguments.target, "The target")->required();
    replay.add_option("FILE", arguments.files, "Tests, ELF files, or folders of them")->required();
    add_witnesses(replay, arguments.witnesses);
    add_run_options(replay, arguments);
  }

  void add_repro() {
    auto [repro, arguments] = add(app_, "repro", "Explain one input or finding", repro_command);
    repro.add_option("TARGET", arguments.target, "The target")->required();
    repro
        .add_option("INPUT", arguments.input,
                    "Hex, a finding's id, a saved input or a folder of them")
        ->required();
    repro.add_flag("--text", arguments.text, "INPUT is a line of assembly");
    CLI::Option* json = repro.add_flag("--json", arguments.json, "Write JSON");
    repro.add_option("--emit", arguments.emit, "Write a test or a bug report")
        ->check(CLI::IsMember({"lit", "cstest", "markdown"}))
        ->excludes(json);
    repro.add_option("-o,--out", arguments.out,
                     "The run to look an id up in (default: encfuzz-out)");
    add_table(repro, arguments.table);
    add_oracles(repro, arguments.oracles);
    add_witnesses(repro, arguments.witnesses);
    add_baseline_choice(repro, arguments.baseline);
  }

  void add_codec() {
    auto [decode, decoding] =
        add(app_, "decode", "Decode bytes by the table alone", decode_command);
    decode.add_option("TARGET", decoding.target, "The target")->required();
    decode.add_option("HEX", decoding.hex, "One encoding (default: one a line on standard input)");
    decode.add_flag("--json", decoding.json, "Write a line of JSON for each");
    add_table(decode, decoding.table);

    auto [encode, encoding] =
        add(app_, "encode", "Encode an instruction by the table alone", encode_command);
    encode.add_option("TARGET", encoding.target, "The target")->required();
    encode.add_option("OPCODE", encoding.opcode, "A row's name")->required();
    encode.add_option("OPERAND", encoding.operands, "Operands, as `decode` prints them");
    add_table(encode, encoding.table);
  }

  void add_table_commands() {
    CLI::App& table = *app_.add_subcommand("table", "Show, lint, compare, import or lift a table");
    table.require_subcommand(1);

    auto [show, showing] =
        add(table, "show", "Print rows, with all that they use, as a table", table_show_command);
    show.add_option("TABLE", showing.table, "A target or a file")->required();
    show.add_option("GLOB", showing.rows, "The rows to print (default: all)");

    auto [lint, linting] = add(table, "lint", "Check a table against itself", table_lint_command);
    lint.add_option("TABLE", linting.table, "A target or a file")->required();
    lint.add_flag("--json", linting.json, "Write JSON");

    auto [diff, diffing] =
        add(table, "diff", "List what changed between two tables", table_diff_command);
    diff.add_option("BEFORE", diffing.before, "A target, a file, or TARGET@ORACLE")->required();
    diff.add_option("AFTER", diffing.after, "Another")->required();
    diff.add_option("--target", diffing.target, "The target for an oracle that is named alone");
    diff.add_flag("--all", diffing.all, "List every row");
    diff.add_flag("--json", diffing.json, "Write JSON");

    auto [import, importing] =
        add(table, "import", "Write a file of another format as a table", table_import_command);
    import.add_option("FILE", importing.file, "TableGen's output, a specification, or a table")
        ->required();
    import.add_option("--target", importing.target,
                      "The target, which tells how bits are numbered");
    import.add_option("-o,--out", importing.out, "The file to write (default: standard output)");

    auto [lift, lifting] = add(table, "lift", "Derive a table from an oracle", table_lift_command);
    lift.add_option("TARGET", lifting.target, "The target")->required();
    lift.add_option("--oracle", lifting.oracle, "The oracle to probe (default: llvm)");
    lift.add_option("-o,--out", lifting.out, "The file to write (default: standard output)");
    lift.add_option("--omitted", lifting.omitted, "A file for the opcodes left out, with reasons");
    add_jobs(lift, lifting.jobs);
  }

  void add_baseline() {
    auto [baseline, arguments] =
        add(app_, "baseline", "Accept a run's faults as known", baseline_command);
    arguments.runs = {kDefaultOut};
    baseline.add_option("RUN", arguments.runs, "Output folders or reports (default: encfuzz-out)");
    baseline.add_option("--baseline", arguments.file,
                        "The file to write, in place of the corpus's");
    add_repeatable(baseline, "--id", arguments.ids, "Only the fault with this id; repeat for more");
    baseline.add_option("--verdict", arguments.verdict, "What a reader made of these faults")
        ->check(CLI::IsMember(std::vector<std::string>(kVerdicts.begin(), kVerdicts.end())));
    baseline.add_option("--comment", arguments.comment, "A sentence on why");
    baseline.add_flag("--prune", arguments.prune, "Drop the faults that no longer reproduce");
  }

  CLI::App app_{"Checks instruction encodings across tables, LLVM and Capstone.", "encfuzz"};
  std::function<Result<Outcome>(const Installation&)> action_;
};

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) {
  try {
    return encfuzz::CommandLine().run(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "encfuzz: %s\n", error.what());
    return encfuzz::kBadSetup;
  }
}
