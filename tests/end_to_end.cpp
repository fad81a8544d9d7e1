// The part of support.h that starts oracles and programs. The unit tests are linked without it.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "conformance/report/wording.h"
#include "conformance/run/reproduction.h"
#include "oracle/command.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {

std::filesystem::path planted_plugin(const std::string& inner) {
  return installation().programs / "planted" / ("planted-" + inner + ".so");
}

bool has_capstone_5() {
  return Bench("arm", {.oracles = {"capstone"}}).oracles[0].series() == "capstone-5";
}

bool has_emulator() { return installation().has_oracle("qemu") && has_program("qemu-aarch64"); }

bool has_origin_llvm() {
  const Bench bench("bpf", {.oracles = {"llvm"}});
  return bench.oracles[0].version == bench.target->table.origin_version;
}

Bench::Bench(const std::string& name, const Choices& choices, size_t jobs,
             const Installation& where)
    : Setup(must(Setup::open(
          where, {.target = name, .choices = choices, .baseline = {.none = true}, .jobs = jobs}))) {
}

void Bench::load_baseline(const BaselineOptions& options) {
  baseline = must(Baseline::load(installation, sources(), grouping_of(rules), options));
}

Report Bench::check(const CheckOptions& options) {
  Report report = must(run_check(*this, options));
  word_report(*this, report);
  return report;
}

std::vector<Finding> Bench::findings_on(std::string_view digits) {
  Checker checker(*this);
  std::vector<Finding> findings =
      examine(checker, {.input = target->input_of(hex(digits))}).findings;
  for (Finding& finding : findings) word_finding(finding, participants);
  return findings;
}

Planted::Planted(const std::string& faults) { setenv("ENCFUZZ_PLANTED", faults.c_str(), 1); }
Planted::~Planted() { unsetenv("ENCFUZZ_PLANTED"); }

Ran run(const std::string& command) {
  const Scratch scratch;
  const std::string script = fmt::format(
      "export PATH={0}:$PATH PLANTED={0}/planted; cd {1}; exec bash -o pipefail -c {2} >.out "
      "2>.err </dev/null",
      shell_quoted(installation().programs.string()), shell_quoted(scratch.path.string()),
      shell_quoted(command));
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          must(read_file(scratch / ".out")), must(read_file(scratch / ".err"))};
}

Ran run_in(const Scratch& folder, const std::string& command) {
  return run(fmt::format("cd {}; {}", shell_quoted(folder.path.string()), command));
}

Json report_in(const Scratch& folder, const std::string& target, const std::string& out) {
  return must(read_json(folder.path / out / target / "report.json"));
}

std::vector<Json> new_faults(const Json& report, const std::string& kind) {
  std::vector<Json> faults;
  for (const Json& finding : report["findings"])
    if (finding["status"] == "new" && (kind.empty() || finding["kind"] == kind))
      faults.push_back(finding);
  return faults;
}

bool has_program(const std::string& name) { return run("command -v " + name).status == 0; }

void plant_build(const Scratch& folder, const std::string& name, const std::string& inner,
                 const std::string& faults) {
  setenv("ENCFUZZ_INNER", installation().plugins.c_str(), 1);
  std::filesystem::copy_file(planted_plugin(inner), folder / (name + ".so"),
                             std::filesystem::copy_options::overwrite_existing);
  folder.write(name + ".so.faults", faults);
}

std::string in_chromium(const std::string& page, const std::string& script,
                        const std::string& anchor) {
  const Scratch scratch;
  const std::string probed = scratch.write(
      "page.html",
      must(read_file(page)) +
          "<script type=\"module\">const $ = (s) => document.querySelector(s);"
          "const shown = (s) => [...document.querySelectorAll(s)].filter((e) => !e.hidden);"
          "const set = (name, v) => { const e = $(`[name=${name}]`); e.value = v; "
          "e.dispatchEvent(new Event('input')); };"
          "const after = (act) => new Promise((done) => { addEventListener('hashchange', done, "
          "{once: true}); act(); });"
          "document.body.textContent = 'RESULT ' + await (async () => {" +
          script + "})() + ' END';</script>");
  const Ran ran = run(fmt::format(
      "chromium --headless --disable-gpu --disable-quic --no-first-run "
      "--disable-background-networking "
      "--disable-component-update --disable-sync --user-data-dir=profile "
      "--virtual-time-budget=10000 {} "
      "--dump-dom {} | grep -o '<body>RESULT .* END'",
      geteuid() == 0 ? "--no-sandbox" : "", shell_quoted("file://" + probed + "#" + anchor)));
  return ran.out.size() < 18 ? "no result: " + ran.err : ran.out.substr(13, ran.out.size() - 18);
}

void copy_target(const Scratch& folder, const std::string& target) {
  std::filesystem::create_directory(folder / "data");
  for (const char* name : {target.c_str(), "families"})
    std::filesystem::copy(
        installation().data / name, folder.path / "data" / name,
        std::filesystem::copy_options::recursive | std::filesystem::copy_options::skip_existing);
}

}  // namespace encfuzz
