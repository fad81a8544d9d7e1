#include "cli/definitions.h"

#include "cli/options.h"
#include "cli/project.h"
#include "conformance/report/render.h"

namespace encfuzz {
namespace {

using Examples = std::initializer_list<const char*>;

std::string footer_of(Examples examples) {
  std::string footer = "Examples:";
  for (const char* example : examples) footer += fmt::format("\n{}{}", kExampleIndent, example);
  return footer;
}

class Definitions {
 public:
  Definitions(CLI::App& app, const Installation& installation, Action& action)
      : app_(app), installation_(installation), action_(action) {}

  void define() {
    app_.require_subcommand(1);
    app_.footer(footer_of({"encfuzz check aarch64", "encfuzz repro gfx1010 f996957df0e367b2",
                           "encfuzz fuzz --help"}) +
                "\n\nExit codes: 0 no new fault, 1 a new fault or a change, 2 bad usage or input, "
                "3 encfuzz failed.");
    auto [targets, listing] = add(app_, "targets", "List the targets", list_targets_command,
                                  {"encfuzz targets", "encfuzz targets --aliases"});
    targets.add_flag("--aliases", listing.aliases, "List their other names");
    targets.add_flag("--with-encodings", listing.with_encodings, "Only those that can be fuzzed");
    targets.add_flag("--coverage", listing.coverage,
                     "How many of each back end's opcodes they have");
    add_value(targets, "--missing", "TARGET", listing.missing,
              "The opcodes of its back end that no target has, with reasons");
    add_check();
    add_diff();
    add_sweep();
    add_fuzz();
    add_replay();
    add_repro();
    add_vectors();
    add_init();
    add_program();
    add_codec();
    add_table_commands();
    add_reports();
    add_baseline();
  }

 private:
  // Adds a command, and returns it with the arguments that it will be run on.
  template <typename Arguments>
  std::pair<CLI::App&, Arguments&> add(CLI::App& parent, const char* name, const char* help,
                                       Result<Outcome> (*command)(const Installation&,
                                                                  const Arguments&),
                                       Examples examples) {
    auto arguments = std::make_shared<Arguments>();
    CLI::App* app = parent.add_subcommand(name, help)->footer(footer_of(examples));
    auto choice = std::make_shared<ProjectChoice>();
    if constexpr (TakesProject<Arguments>) {
      CLI::Option* file = add_value(*app, "--project", "FILE", choice->file,
                                    "A project file whose oracles may be run (default: "
                                    "encfuzz.toml, if it has only built-in ones)");
      app->add_flag("--no-project", choice->none, "Pass over encfuzz.toml")->excludes(file);
    }
    app->callback([&installation = installation_, &action = action_, command, arguments, choice] {
      action = [&installation, command, arguments, choice]() -> Result<Outcome> {
        if constexpr (TakesProject<Arguments>) {
          ENCFUZZ_TRY(project, Project::find(installation, *choice));
          ENCFUZZ_CHECK(apply_project(project, *arguments));
        }
        return command(installation, *arguments);
      };
    });
    return {*app, *arguments};
  }

  // An alias becomes the target's name, which reports and baselines go by.
  template <typename Names>
  CLI::Option* add_targets(CLI::App& command, Names& names, const char* help) {
    return command.add_option("TARGET", names, help)
        ->transform([&data = installation_.data](const std::string& name) {
          return find_target(data, name).value_or(name);
        });
  }

  void add_target(CLI::App& command, std::string& name) {
    add_targets(command, name, "One that `encfuzz targets` lists, or an alias")->required();
  }

  void add_check() {
    auto [check, arguments] = add(
        app_, "check", "Check every instruction of a target against the oracles", check_command,
        {"encfuzz check aarch64", "encfuzz check riscv64 --only 'C_*' --oracle llvm --no-baseline",
         "encfuzz check --triple avr --cpu atmega328",
         "encfuzz check mips32 --oracle llvm --oracle capstone --since capstone-4"});
    add_targets(check, arguments.targets, "The targets to check");
    check.add_flag("--all", arguments.all, "Check every target");
    CLI::Option* triple = add_value(check, "--triple", "TRIPLE", arguments.unlisted.triple,
                                    "Lift and check an LLVM target that has no table");
    add_value(check, "--cpu", "CPU", arguments.unlisted.cpu, "That target's processor")
        ->needs(triple);
    add_cases(check, arguments);
    add_address_and_syntax(check, arguments.settings,
                           "Decode at this address, and at no other but 0",
                           "Print in this syntax, such as att, and in no other but the usual one");
    add_run_options(check, arguments);
    add_since(check, arguments);
  }

  void add_diff() {
    auto [diff, arguments] =
        add(app_, "diff", "List what two builds of an oracle answer differently", diff_command,
            {"encfuzz diff mips32 --base capstone-4 --new capstone",
             "encfuzz diff --all --base llvm:main/build --new llvm:build"});
    add_targets(diff, arguments.targets, "The targets to compare on");
    diff.add_flag("--all", arguments.all, "Every target that either build has");
    add_value(diff, "--base", "ORACLE", arguments.base, "The build before the change")->required();
    add_value(diff, "--new", "ORACLE", arguments.changed, "The build after it")->required();
    add_cases(diff, arguments);
    add_shared_options(diff, arguments);
    add_value(
        diff, "--oracle", "ORACLE", arguments.oracles,
        "One to say which build is likelier right; repeat for more (default: llvm or capstone)");
  }

  void add_sweep() {
    auto [sweep, arguments] =
        add(app_, "sweep", "Try every word of a target of up to 32 bits", sweep_command,
            {"encfuzz sweep riscv64 --range 0:0xffff", "encfuzz sweep aarch64 --shard 0/64",
             "encfuzz sweep x86-64 --random 1000000 --lengths-only"});
    add_target(sweep, arguments.target);
    CLI::Option* range = add_value(sweep, "--range", "FIRST:LAST", arguments.range,
                                   "The words, with both ends (default: all)");
    CLI::Option* pattern = add_value(sweep, "--pattern", "BITS", arguments.pattern,
                                     "In place of a range: 16 or 32 bits, with . for any")
                               ->excludes(range);
    add_value(sweep, "--random", "N", arguments.random,
              "In place of words: so many random inputs, on any target")
        ->check(CLI::Range(uint64_t{1}, uint64_t{1} << 48))
        ->excludes(range, pattern);
    CLI::Option* all = sweep.add_flag("--all-checks", arguments.all_checks,
                                      "Also encode, assemble and compare descriptors and effects");
    sweep.add_flag("--lengths-only", arguments.lengths_only, "Compare only validity and length")
        ->excludes(all);
    arguments.settings.any = false;
    add_shard(sweep, arguments.shard);
    add_run_options(sweep, arguments);
    add_since(sweep, arguments);
  }

  void add_reports() {
    auto [report, arguments] =
        add(app_, "report", "Merge and render stored runs or shards", report_command,
            {"encfuzz report shards/* --out merged", "encfuzz report encfuzz-out --format junit"});
    report.add_option("DIR", arguments.runs, "Output folders or reports")->required();
    add_value(report, "-o,--out", "DIR", arguments.out, "Where to write (default: encfuzz-out)");
    add_choice(report, "--format", kFormatNames, arguments.formats,
               "Only this one; repeat for more");
    add_value(report, "--oracle", "ORACLE", arguments.given.choices.oracles,
              "For shards that were run with a plugin: each of their oracles");
    add_value(report, "--since", "ORACLE", arguments.given.choices.since,
              "For shards: their older build");
    add_value(report, "--table", "FILE", arguments.given.choices.table,
              "For shards: where their table is");
    add_value(report, "--witness", "FILE", arguments.given.choices.witnesses,
              "For shards: where their witnesses are");
    add_value(report, "--rules", "FILE", arguments.given.choices.rules,
              "For shards: where their own rules are");
    add_value(report, "--baseline", "FILE", arguments.given.baseline.file,
              "For shards: where their baseline is");
    add_jobs(report, arguments.given.jobs);

    auto [faults, listing] = add(app_, "faults", "List the baselines' real faults as Markdown",
                                 faults_command, {"encfuzz faults thumb --oracle llvm"});
    add_targets(faults, listing.targets, "The targets (default: all)");
    add_oracles(faults, listing.oracles);
    add_value(faults, "--top", "N", listing.top, "Only the gravest N of each oracle")
        ->check(CLI::PositiveNumber);
  }

  void add_fuzz() {
    auto [fuzz, arguments] = add(app_, "fuzz", "Fuzz a target for a set time", fuzz_command,
                                 {"encfuzz fuzz thumb --time 60",
                                  "encfuzz fuzz aarch64 --corpus cache --seed-from libc.so.6"});
    add_targets(fuzz, arguments.target, "The target (default: the project's one)");
    add_value(fuzz, "--time", "SECONDS", arguments.time, "How long to fuzz for (default: 60)")
        ->check(CLI::Range(1, INT32_MAX));
    add_value(fuzz, "--corpus", "DIR", arguments.corpus,
              "Where to keep and resume the corpus (default: beside the report)");
    add_value(fuzz, "--seed-from", "FILE", arguments.seed_files,
              "Tests or ELF files whose instructions seed the corpus; repeat for more");
    add_run_options(fuzz, arguments);
    add_since(fuzz, arguments);
  }

  void add_replay() {
    auto [replay, arguments] =
        add(app_, "replay", "Check the vectors of LLVM's or Capstone's tests", replay_command,
            {"encfuzz replay thumb llvm/test/MC/ARM"});
    add_target(replay, arguments.target);
    replay.add_option("FILE", arguments.files, "Tests, ELF files, or folders of them")->required();
    add_witnesses(replay, arguments.witnesses);
    add_run_options(replay, arguments);
  }

  void add_vectors() {
    auto [vectors, arguments] =
        add(app_, "vectors", "Print test vectors on which the oracles agree, as JSON lines",
            vectors_command, {"encfuzz vectors riscv64 --only 'C_*' --samples 4"});
    add_target(vectors, arguments.target);
    add_rows(vectors, arguments, "Random cases for each row (default: 16)");
    add_seed(vectors, arguments.seed);
    add_oracles(vectors, arguments.oracles);
    add_rules(vectors, arguments.rules);
    add_without(vectors, arguments.without);
    add_features(vectors, arguments.features);
  }

  void add_init() {
    auto [init, arguments] =
        add(app_, "init", "Write encfuzz.toml, a project's targets, oracles, rules and baseline",
            init_command, {"encfuzz init riscv64 --oracle 'exec:python3 decoder.py'"});
    add_targets(init, arguments.targets, "The project's targets");
    add_value(init, "--oracle", "ORACLE", arguments.oracles,
              "Your tool, which llvm is to judge; repeat for more");
  }

  void add_program() {
    auto [program, arguments] =
        add(app_, "program", "Run or print a stand-alone program on an oracle's library",
            program_command,
            {"encfuzz program arm capstone 040091e5 --detail",
             "encfuzz program arm llvm --opcode LDRi12", "encfuzz program arm capstone"});
    add_target(program, arguments.target);
    program
        .add_option("ORACLE", arguments.oracle, "The LLVM, Capstone or Zydis to build it against")
        ->required();
    program.add_option("HEX", arguments.hex, "The bytes to decode (default: print the source)");
    add_value(program, "--opcode", "NAME", arguments.opcodes,
              "Print LLVM's descriptor of it; repeat for more");
    program.add_flag("--detail", arguments.detail, "Print effects and detail too");
    program.add_flag("--encode", arguments.encode, "Have Zydis encode it again");
    add_setting(program, arguments);
  }

  void add_repro() {
    auto [repro, arguments] =
        add(app_, "repro", "Explain one input or finding", repro_command,
            {"encfuzz repro gfx1010 f996957df0e367b2", "encfuzz repro aarch64 bc04010f --emit lit",
             "encfuzz repro thumb --text 'ldrd r0, r1, [r2], #3'"});
    add_target(repro, arguments.target);
    repro
        .add_option("INPUT", arguments.input,
                    "Hex, a finding's id, a saved input or a folder of them")
        ->required();
    repro.add_flag("--text", arguments.text, "INPUT is a line of assembly");
    CLI::Option* json = repro.add_flag("--json", arguments.json, "Write JSON");
    CLI::Option* emit =
        add_choice(repro, "--emit",
                   std::array<std::string_view, 5>{"issue", "lit", "cstest", "program", "markdown"},
                   arguments.emit, "Write a bug report, a test or a program; markdown is issue")
            ->excludes(json);
    repro
        .add_flag("--bisect", arguments.bisect,
                  "For git bisect run: exit with 1 if this finding shows, 0 if not, or else 125")
        ->excludes(json, emit);
    add_value(repro, "-o,--out", "DIR", arguments.out,
              "The run to look an id up in (default: encfuzz-out)");
    add_setting(repro, arguments);
    add_table(repro, arguments.table);
    add_oracles(repro, arguments.oracles);
    add_witnesses(repro, arguments.witnesses);
    add_rules(repro, arguments.rules);
    add_features(repro, arguments.features);
    add_baseline_choice(repro, arguments.baseline);
  }

  void add_codec() {
    auto [decode, decoding] =
        add(app_, "decode", "Decode bytes by the table alone", decode_command,
            {"encfuzz decode riscv64 e30eb5fe", "encfuzz decode aarch64 --json <words.txt"});
    add_target(decode, decoding.target);
    decode.add_option("HEX", decoding.hex, "One encoding (default: one a line on standard input)");
    decode.add_flag("--json", decoding.json, "Write a line of JSON for each");
    add_table(decode, decoding.table);

    auto [encode, encoding] = add(app_, "encode", "Encode an instruction by the table alone",
                                  encode_command, {"encfuzz encode riscv64 BEQ X10 X11 -4"});
    add_target(encode, encoding.target);
    encode.add_option("OPCODE", encoding.opcode, "A row's name")->required();
    encode.add_option("OPERAND", encoding.operands, "Operands, as `decode` prints them");
    add_table(encode, encoding.table);
  }

  void add_table_commands() {
    CLI::App& table = *app_.add_subcommand("table", "Show, lint, compare, import or lift a table");
    table.require_subcommand(1)->footer(
        footer_of({"encfuzz table show riscv64 BEQ", "encfuzz table lint opcodes.csv"}));

    auto [show, showing] = add(table, "show", "Print rows, with all that they use, as a table",
                               table_show_command, {"encfuzz table show riscv64 'B*'"});
    show.add_option("TABLE", showing.table, "A target or a file")->required();
    show.add_option("GLOB", showing.rows, "The rows to print (default: all)");

    auto [lint, linting] =
        add(table, "lint", "Check a table against itself", table_lint_command,
            {"encfuzz table lint riscv64", "encfuzz table lint opcodes.csv --json"});
    lint.add_option("TABLE", linting.table, "A target or a file")->required();
    add_value(lint, "--target", "TARGET", linting.target,
              "Whose rules apply (default: the target with most of its rows)");
    add_rules(lint, linting.rules);
    lint.add_flag("--json", linting.json, "Write JSON");

    auto [diff, diffing] =
        add(table, "diff", "List what changed between two tables, and the faults that it brings",
            table_diff_command,
            {"encfuzz table diff arm@llvm-19 arm@llvm",
             "encfuzz table diff main/llvm/lib/Target/ARM/ARM.td llvm/lib/Target/ARM/ARM.td"});
    diff.add_option(
            "BEFORE", diffing.before,
            "A top .td file, a folder of TableGen's output, a table, a target, or TARGET@ORACLE")
        ->required();
    diff.add_option("AFTER", diffing.after, "Another")->required();
    add_value(diff, "--target", "TARGET", diffing.target,
              "The target for an oracle that is named alone, and for rules");
    add_value(diff, "-I,--include", "DIR", diffing.tblgen.includes,
              "A further folder of .td files; repeat for more");
    add_value(diff, "--tblgen", "PROGRAM", diffing.tblgen.program,
              "The llvm-tblgen to run (default: that of the sources' version)");
    diff.add_flag("--all", diffing.all, "List every row");
    diff.add_flag("--renumbering", diffing.renumbering,
                  "Count new numbers for the same scheduling classes and the like as changes");
    CLI::Option* json = diff.add_flag("--json", diffing.json, "Write JSON");
    CLI::Option* markdown =
        diff.add_flag("--markdown", diffing.markdown, "Write Markdown")->excludes(json);
    diff.add_flag("--sarif", diffing.sarif, "Write SARIF")->excludes(json, markdown);
    add_value(diff, "-o,--out", "DIR", diffing.out, "Also write all three into this folder");

    auto [import, importing] =
        add(table, "import", "Write a file of another format as a table", table_import_command,
            {"encfuzz table import ARMGenInstrInfo.inc --target arm --out arm.tbl"});
    import.add_option("FILE", importing.file, "TableGen's output, a specification, or a table")
        ->required();
    add_value(import, "--target", "TARGET", importing.target,
              "The target, which tells how bits are numbered");
    add_value(import, "-o,--out", "FILE", importing.out,
              "Where to write (default: standard output)");

    auto [lift, lifting] = add(table, "lift", "Derive a table from an oracle", table_lift_command,
                               {"encfuzz table lift riscv64 --out riscv64.tbl"});
    add_target(lift, lifting.target);
    add_value(lift, "--oracle", "ORACLE", lifting.oracle, "The oracle to probe (default: llvm)");
    add_value(lift, "-o,--out", "FILE", lifting.out, "Where to write (default: standard output)");
    add_value(lift, "--omitted", "FILE", lifting.omitted, "For the opcodes left out, with reasons");
    lift.add_flag("--as-stored", lifting.as_stored,
                  "For the target's folder: only the changes to its base, if it has one");
    add_jobs(lift, lifting.jobs);

    auto [coverage, covering] =
        add(table, "coverage", "Find why no target has some of a back end's opcodes",
            table_coverage_command, {"encfuzz table coverage avr --out avr.tsv"});
    add_target(coverage, covering.target);
    add_value(coverage, "--oracle", "ORACLE", covering.oracle, "The oracle to ask (default: llvm)");
    add_value(coverage, "-o,--out", "FILE", covering.out,
              "Where to write (default: standard output)");
  }

  void add_baseline() {
    auto [baseline, arguments] =
        add(app_, "baseline", "Accept a run's faults as known", baseline_command,
            {"encfuzz baseline encfuzz-out", "encfuzz baseline --baseline known.toml --prune"});
    arguments.runs = {kDefaultOut};
    baseline.add_option("RUN", arguments.runs, "Output folders or reports (default: encfuzz-out)");
    add_value(baseline, "--baseline", "FILE", arguments.file,
              "Where to write (default: the corpus; once installed, encfuzz-corpus)");
    add_value(baseline, "--id", "ID", arguments.ids,
              "Only the fault with this id; repeat for more");
    CLI::Option* verdict = add_choice(baseline, "--verdict", kVerdicts, arguments.verdict,
                                      "For those with --id, or else for the unreviewed");
    CLI::Option* comment =
        add_value(baseline, "--comment", "TEXT", arguments.comment, "A sentence on why");
    baseline.add_flag("--prune", arguments.prune, "Only drop the faults that are fixed")
        ->excludes(verdict, comment);
  }

  CLI::App& app_;
  const Installation& installation_;
  Action& action_;
};

}  // namespace

void define_commands(CLI::App& app, const Installation& installation, Action& action) {
  Definitions(app, installation, action).define();
}

}  // namespace encfuzz
