#include "bench/commands.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "bench/cost.h"
#include "conformance/report/demonstration.h"
#include "conformance/report/json.h"
#include "oracle/installation.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

struct WorkFolder {
  WorkFolder() { create_directories(path); }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    std::error_code error;
    remove_all(path, error);
  }
  std::string operator/(std::string_view name) const { return path / name; }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("encfuzz-bench-{}", getpid());
};

Result<double> median_time(const std::vector<std::string>& command) {
  std::array<double, 15> walls{};
  for (double& wall : walls) {
    ENCFUZZ_TRY(cost, cost_of_command(command));
    wall = cost.wall;
  }
  std::ranges::sort(walls);
  return walls[walls.size() / 2];
}

// The cost and the cases of a campaign on aarch64.
Result<std::pair<Cost, double>> campaign(const WorkFolder& work, const char* seconds) {
  ENCFUZZ_TRY(cost, cost_of_command({"encfuzz", "fuzz", "aarch64", "--time", seconds,
                                     "--oracle=llvm", "--oracle=capstone", "--corpus",
                                     work / "corpus", "--out", work / "out"}));
  ENCFUZZ_TRY(report, read_json(work / "out/aarch64/report.json"));
  return std::pair{cost, report["cases"].get<double>()};
}

// Each row has other flags, and another size and number of operands, than LLVM's.
std::string contradicting_listing(const Table& table, size_t rows) {
  std::string text;
  for (size_t row = 0; row < rows; ++row)
    text += fmt::format(
        "{{ {0}, 30, 9, 2, 1, 0|(1ULL<<MCID::Call), 0x0ULL, nullptr, nullptr, OperandInfo{0}, -1 "
        ",nullptr }}, // Inst #{0} = {1}\n",
        row + 1000, table.rows[row].name);
  return text;
}

std::string list_of_one_name(size_t rows) {
  std::string text = "name,width,mask,value\n";
  for (size_t row = 0; row < rows; ++row)
    text += fmt::format("ADD,32,0xffffffff,{:#x}\n", 0x8b000000 + row);
  return text;
}

Result<> measure_large_corpus() {
  constexpr uint64_t files = 30000;
  const WorkFolder work;
  ENCFUZZ_TRY(empty, campaign(work, "10"));
  std::filesystem::remove_all(work / "corpus");
  const std::filesystem::path folder = work / "corpus/aarch64-encodings";
  ENCFUZZ_CHECK(make_folder(folder));
  for (uint64_t file = 0; file < files; ++file)
    std::ofstream(folder / fmt::format("{:040x}", file))
        .write(reinterpret_cast<const char*>(Random(file).word().bytes()), 4);
  ENCFUZZ_TRY(full, campaign(work, "10"));
  fmt::print(
      "a corpus of {} files: {:.2f} times the cases of an empty one, in {:.2f} times the time\n",
      files, full.second / empty.second, full.first.wall / empty.first.wall);
  return {};
}

}  // namespace

Result<> measure_start() {
  const WorkFolder work;
  for (const auto& [target, digits] : {std::pair{"aarch64", "2000028b"},
                                       {"x86-64", "c5f81128"},
                                       {"gfx1010", "000080bf"},
                                       {"gfx1200", "000080bf"}}) {
    ENCFUZZ_TRY(profile, Installation::beside_program().profile(target));
    ENCFUZZ_TRY(bytes, parse_hex(digits, {}));
    ENCFUZZ_CHECK(write_file(work / "bytes", byte_list(bytes, ",")));
    ENCFUZZ_TRY(stock, median_time({"llvm-mc-22", "--disassemble",
                                    "-triple=" + profile.option("llvm.triple"),
                                    "-mcpu=" + profile.option("llvm.cpu"), work / "bytes"}));
    ENCFUZZ_TRY(decode, median_time({"encfuzz", "decode", target, digits}));
    ENCFUZZ_TRY(repro, median_time({"encfuzz", "repro", target, digits}));
    fmt::print("{}: decode takes {:.1f} and repro {:.1f} times as long as llvm-mc ({:.0f} ms)\n",
               target, decode / stock, repro / stock, stock * 1000);
  }
  return {};
}

Result<> measure_samples() {
  const WorkFolder work;
  const auto check = [&](const char* samples) {
    return cost_of_command({"encfuzz", "check", "aarch64", "--only", "LDR*", "--samples", samples,
                            "--jobs", "1", "--out", work / "out"});
  };
  ENCFUZZ_TRY(few, check("4000"));
  ENCFUZZ_TRY(many, check("40000"));
  fmt::print(
      "ten times the samples: {:.1f} times the CPU time, {:.2f} times the memory ({:.0f} MB)\n",
      many.cpu() / few.cpu(), many.megabytes / few.megabytes, many.megabytes);
  return {};
}

Result<> measure_growth() {
  ENCFUZZ_TRY(profile, Installation::beside_program().profile("gfx1010"));
  ENCFUZZ_TRY(table, read_target_table(profile));
  const auto check = [](const char* target, const std::string& text) -> Result<Cost> {
    const WorkFolder work;
    ENCFUZZ_CHECK(write_file(work / "table", text));
    return cost_of_command({"encfuzz", "check", target, "--oracle=llvm", "--table", work / "table",
                            "--out", work / "out"});
  };
  // The first run also fills the caches.
  ENCFUZZ_CHECK(check("gfx1010", contradicting_listing(table, 300)));
  ENCFUZZ_TRY(short_listing, check("gfx1010", contradicting_listing(table, 300)));
  ENCFUZZ_TRY(long_listing, check("gfx1010", contradicting_listing(table, 3000)));
  ENCFUZZ_TRY(short_list, check("aarch64", list_of_one_name(1000)));
  ENCFUZZ_TRY(long_list, check("aarch64", list_of_one_name(10000)));
  fmt::print(
      "ten times the rows: {:.1f} times the CPU time for a listing, {:.1f} for a pattern list\n",
      long_listing.cpu() / short_listing.cpu(), long_list.cpu() / short_list.cpu());
  return measure_large_corpus();
}

Result<> measure_campaign() {
  const WorkFolder work;
  ENCFUZZ_TRY(plain, cost_of_command({"encfuzz-bench-plain-fuzzer", "-max_len=4", "-seed=1",
                                      "-max_total_time=10"},
                                     work / "log"));
  ENCFUZZ_TRY(log, read_file(work / "log"));
  const double theirs =
      static_cast<double>(parse_integer(cut(cut(log, "plain: ").second, " ").first).value_or(0)) /
      plain.cpu();
  ENCFUZZ_TRY(ran, campaign(work, "20"));
  const double ours = ran.second / ran.first.cpu();
  fmt::print(
      "fuzz aarch64: {:.2f} times plain libFuzzer ({:.0f} against {:.0f} cases a CPU second)\n",
      ours / theirs, ours, theirs);
  return {};
}

}  // namespace encfuzz
