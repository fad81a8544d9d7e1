#include "oracle/lift/coverage.h"

#include <set>

#include "oracle/lift/lift.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/operand_sets.h"

namespace encfuzz {
namespace {

constexpr unsigned kCoverageGuesses = 3;
constexpr std::string_view kCoverageHeading = "encfuzz-coverage 1";

using Pending = std::vector<std::pair<uint32_t, Coverage::Missing*>>;

// A duplicate's bytes decode as another opcode that has its mnemonic, or that its text assembles
// to.
void try_opcodes(Specimen& specimen, std::span<const Pending::value_type> pending, unsigned guess) {
  const Table& description = *specimen.description;
  Oracle& oracle = *specimen.copies[0];
  const std::span<Item> encoded = oracle.lane(1).first(pending.size());
  const std::span<Item> printed = oracle.lane(2).first(pending.size());
  for (size_t i = 0; i < pending.size(); ++i)
    for (Item* item : {&encoded[i], &printed[i]})
      ask_about(*item, pending[i].first,
                declared_operands(description, description.rows[pending[i].first], guess));
  oracle.run(ENCFUZZ_ENCODE, encoded);
  oracle.run(ENCFUZZ_PRINT, printed);
  const std::span<Item> assembled = oracle.lane(3).first(pending.size());
  std::vector<Word> words;
  for (size_t i = 0; i < pending.size(); ++i) {
    words.push_back(bytes_of(encoded[i]).word);
    ask_assemble(assembled[i], is_valid(encoded[i]) && is_valid(printed[i]) ? printed[i].text : "");
  }
  oracle.run(ENCFUZZ_ASSEMBLE, assembled);
  size_t next = 0;
  specimen.probers[0].each(words, [&](const Word& word, const Item& decoded) {
    const size_t i = next++;
    const auto& [opcode, missing] = pending[i];
    // An encoder gives zeros for an opcode whose record has no bits.
    if (!is_valid(encoded[i]) || !word.any()) return;
    missing->reason = Coverage::Reason::no_decoder;
    if (!is_decoded(decoded) || decoded.opcode == opcode) return;
    const Row& other = description.rows[decoded.opcode];
    if ((other.mnemonic.empty() || other.mnemonic != description.rows[opcode].mnemonic) &&
        !(is_valid(printed[i]) && std::string_view(printed[i].text) == decoded.text) &&
        !(is_valid(assembled[i]) && bytes_of(assembled[i]).word == word))
      return;
    missing->reason = Coverage::Reason::duplicate;
    missing->decodes_as = other.name;
  });
}

void find_reasons(Specimen& specimen, Coverage& coverage) {
  for (unsigned guess = 0; guess < kCoverageGuesses; ++guess) {
    Pending pending;
    for (Coverage::Missing& missing : coverage.missing)
      if (const uint32_t opcode = specimen.description->row_index.find(missing.opcode);
          missing.reason != Coverage::Reason::duplicate &&
          specimen.description->rows[opcode].signature != kNone)
        pending.emplace_back(opcode, &missing);
    for (size_t first = 0; first < pending.size(); first += Oracle::kLaneSize)
      try_opcodes(
          specimen,
          std::span(pending).subspan(first, std::min(Oracle::kLaneSize, pending.size() - first)),
          guess);
  }
}

}  // namespace

Result<Coverage> measure_coverage(const Installation& installation, const std::string& back_end,
                                  const std::string& oracle) {
  std::vector<Profile> profiles;
  std::set<std::string> covered;
  for (const std::string& name : list_targets(installation.data)) {
    ENCFUZZ_TRY(profile, read_profile(installation.data, name));
    if (profile.back_end() != back_end) continue;
    ENCFUZZ_TRY(table, read_target_table(profile));
    for (const Row& row : table.rows) covered.insert(row.name);
    profiles.push_back(std::move(profile));
  }
  if (profiles.empty()) return bad_input("no listed target is of the back end {}", back_end);
  Coverage coverage;
  for (const Profile& profile : profiles) {
    ENCFUZZ_TRY(specimen, Specimen::open(installation, profile, oracle, 1));
    if (&profile == profiles.data())
      for (const Row& row : specimen.description->rows) {
        if (row.has(Flag::pseudo)) continue;
        ++coverage.opcodes;
        if (!covered.contains(row.name)) coverage.missing.push_back({row.name});
      }
    find_reasons(specimen, coverage);
    ENCFUZZ_CHECK(specimen.health());
  }
  return coverage;
}

std::string format_coverage(const Coverage& coverage) {
  std::string text = fmt::format("{}\nopcodes\t{}\n", kCoverageHeading, coverage.opcodes);
  for (const Coverage::Missing& missing : coverage.missing)
    text += fmt::format("{}\t{}{}{}\n", missing.opcode,
                        Coverage::kReasonNames[static_cast<size_t>(missing.reason)],
                        missing.decodes_as.empty() ? "" : "\t", missing.decodes_as);
  return text;
}

Result<std::optional<Coverage>> read_coverage(const Installation& installation,
                                              const std::string& back_end) {
  const std::filesystem::path path = installation.data / "back-ends" / (back_end + ".tsv");
  if (!path_exists(path)) return std::nullopt;
  ENCFUZZ_TRY(text, read_text_file(path));
  const std::vector<std::string_view> lines = split(text, "\n");
  const auto opcodes = lines.size() < 2 ? std::nullopt : parse_integer(cut(lines[1], "\t").second);
  if (!opcodes || lines[0] != kCoverageHeading || *opcodes + 2 < std::ssize(lines))
    return bad_input("{}:1: it must begin with '{}' and the number of opcodes", path.string(),
                     kCoverageHeading);
  Coverage coverage{static_cast<size_t>(*opcodes), {}};
  for (size_t line = 2; line < lines.size(); ++line) {
    const auto [opcode, rest] = cut(lines[line], "\t");
    const auto [reason, other] = cut(rest, "\t");
    const auto* known = std::ranges::find(Coverage::kReasonNames, reason);
    if (known == Coverage::kReasonNames.end())
      return bad_input("{}:{}: unknown reason '{}'", path.string(), line + 1,
                       printable(reason, 40));
    coverage.missing.push_back(
        {std::string(opcode), static_cast<Coverage::Reason>(known - Coverage::kReasonNames.begin()),
         std::string(other)});
  }
  return coverage;
}

}  // namespace encfuzz
