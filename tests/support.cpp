#include "tests/support.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "conformance/report/stand_alone.h"
#include "conformance/report/wording.h"
#include "tables/format/table_reader.h"
#include "tables/hex.h"
#include "tables/io/file.h"

namespace encfuzz {

const Installation& installation() {
  static const Installation here = Installation::beside_program();
  return here;
}

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(ENCFUZZ_SOURCE_DIR) / relative;
}

std::filesystem::path planted_plugin(const std::string& inner) {
  return installation().programs / "planted" / ("planted-" + inner + ".so");
}

Encoding hex(std::string_view digits) { return must(parse_hex(digits, {})); }

const Row& row_of(const Table& table, std::string_view name) {
  return table.rows.at(table.row_index.find(name));
}

Table toy_table() { return must(read_table(source_path("tests/fixtures/toy.tbl"))); }

std::vector<std::string> all_targets() { return list_targets(installation().data); }

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

bool has_capstone_5() {
  return Bench("arm", {.oracles = {"capstone"}}).oracles[0].series() == "capstone-5";
}

bool has_origin_llvm() {
  const Bench bench("bpf", {.oracles = {"llvm"}});
  return bench.oracles[0].version == bench.target->table.origin_version;
}

Bench::Bench(const std::string& name, const Choices& choices, size_t jobs,
             const Installation& where)
    : Setup(must(Setup::open(
          where, {.target = name, .choices = choices, .baseline = {.none = true}, .jobs = jobs}))) {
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

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "encfuzz-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path = name;
}

Scratch::~Scratch() {
  std::error_code error;
  std::filesystem::remove_all(path, error);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
  must(write_file(path / name, content));
  return path / name;
}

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

}  // namespace encfuzz
