#include "conformance/compare/oracle_range.h"

#include <algorithm>
#include <array>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Up to the first part that is no number, as in `6.0.0-Alpha4`.
std::vector<int64_t> numbers_of(std::string_view version) {
  std::vector<int64_t> numbers;
  for (const std::string_view part :
       split(version.substr(0, version.find_first_not_of("0123456789.")), "."))
    numbers.push_back(parse_integer(part).value_or(0));
  return numbers;
}

}  // namespace

Result<OracleRange> OracleRange::parse(std::string_view text) {
  const size_t end = std::min(text.find_first_of(" <>="), text.size());
  OracleRange range{.name = std::string(text.substr(0, end))};
  std::string sign;
  for (const std::string_view word : split(text.substr(end), " ,")) {
    const size_t digits = std::min(word.find_first_not_of("<>="), word.size());
    sign += word.substr(0, digits);
    if (digits == word.size()) continue;
    constexpr std::array<std::string_view, 7> signs = {"", "=", "==", "<", "<=", ">", ">="};
    if (range.name.empty() || std::ranges::count(signs, sign) == 0 || word[digits] == '.' ||
        word.find_first_not_of("0123456789.", digits) != std::string_view::npos)
      break;
    range.bounds.push_back({sign.contains('<'), sign.empty() || sign.contains('='),
                            sign.contains('>'), numbers_of(word.substr(digits))});
    sign.clear();
    if (word.end() == trim(text).end()) return range;
  }
  if (trim(text.substr(end)).empty() && !range.name.empty()) return range;
  return bad_input("has '{}'; write an oracle and its versions, such as 'capstone >=4 <6'",
                   printable(text, 60));
}

bool OracleRange::has(const Identity& oracle) const {
  if (bounds.empty()) return name == oracle.product || matches_glob(name, oracle.series());
  return matches_glob(name, oracle.product) && std::ranges::all_of(bounds, [&](const Bound& bound) {
           std::vector<int64_t> version = numbers_of(oracle.version);
           version.resize(bound.version.size());
           return version == bound.version  ? bound.equal
                  : version < bound.version ? bound.below
                                            : bound.above;
         });
}

bool allows(const OracleRanges& ranges, const Identity& oracle) {
  return ranges.empty() ||
         std::ranges::any_of(ranges, [&](const OracleRange& range) { return range.has(oracle); });
}

}  // namespace encfuzz
