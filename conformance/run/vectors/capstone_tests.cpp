// Capstone's MC tests: the lists of version 5 and before, and the YAML of version 6.
#include <fmt/ranges.h>
#include <yaml.h>

#include <algorithm>
#include <memory>
#include <set>

#include "conformance/run/vectors/byte_list.h"
#include "conformance/run/vectors/vectors.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr int kMaxNesting = 64;

// The architecture and the modes that choose an instruction set, by their latest names. Modes that
// only add instructions are left out.
struct Modes {
  explicit Modes(std::string_view text) {
    for (const std::string_view word : split(text, " \t\r#,+|")) {
      if (word == "CS_ARCH_ARM64" || word == "CS_ARCH_SYSZ") {
        names.emplace(word == "CS_ARCH_SYSZ" ? "CS_ARCH_SYSTEMZ" : "CS_ARCH_AARCH64");
      } else if (word.starts_with("CS_MODE_") &&
                 (word.ends_with("16") || word.ends_with("32") || word.ends_with("64"))) {
        width = word.substr(word.size() - 2);
      } else if (word.starts_with("CS_ARCH_") || word == "CS_MODE_THUMB" ||
                 word == "CS_MODE_MCLASS" || word == "CS_MODE_MICRO" ||
                 word == "CS_MODE_BIG_ENDIAN" || word.ends_with("R6")) {
        names.emplace(word);
      }
    }
  }

  std::set<std::string> names;
  std::string width;
};

// Says why not in `file.skipped`.
bool is_for_target(std::string_view text, const Profile& profile, VectorFile& file) {
  const Modes theirs(text);
  const Modes ours(profile.option("capstone.cstest"));
  if (!ours.names.empty() && theirs.names == ours.names &&
      (theirs.width.empty() || ours.width.empty() || theirs.width == ours.width))
    return true;
  file.skipped = printable(fmt::format("it is for {}{}{}", fmt::join(theirs.names, " "),
                                       theirs.width.empty() ? "" : " at ",
                                       theirs.width.empty() ? "" : theirs.width + " bits"));
  return false;
}

class YamlParser {
 public:
  explicit YamlParser(std::string_view text) {
    if (yaml_parser_initialize(&state) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&state, reinterpret_cast<const uint8_t*>(text.data()),
                                 text.size());
  }
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser() { yaml_parser_delete(&state); }

  yaml_parser_t state{};
};

// libyaml has no limit on nesting, and its time grows with the square of the depth. Of files that
// were joined, it would give the first one's cases only.
Result<> check_structure(TableSource source) {
  YamlParser parser(source.text);
  yaml_event_t event;
  int lists = 0;
  for (int depth = 0; yaml_parser_parse(&parser.state, &event) != 0;) {
    const yaml_event_type_t type = event.type;
    const size_t line = event.start_mark.line + 1;
    if (type == YAML_SCALAR_EVENT && depth == 1 &&
        std::string_view(reinterpret_cast<const char*>(event.data.scalar.value)) == "test_cases")
      ++lists;
    yaml_event_delete(&event);
    if (lists > 1)
      return bad_input("{}:{}: a second 'test_cases'; give each a file of its own", source.name,
                       line);
    if (type == YAML_STREAM_END_EVENT) break;
    if (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) ++depth;
    if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) --depth;
    if (depth > kMaxNesting)
      return bad_input("{}:{}: it nests over {} deep", source.name, line, kMaxNesting);
  }
  return {};
}

// libyaml's document. A missing node reads as an empty one.
class Yaml {
 public:
  explicit Yaml(yaml_document_t& document) : document_(&document) {}

  const yaml_node_t* member(const yaml_node_t* map, std::string_view key) const {
    if (map == nullptr || map->type != YAML_MAPPING_NODE) return nullptr;
    for (const yaml_node_pair_t& pair :
         std::span(map->data.mapping.pairs.start, map->data.mapping.pairs.top))
      if (scalar(yaml_document_get_node(document_, pair.key)) == key)
        return yaml_document_get_node(document_, pair.value);
    return nullptr;
  }

  std::vector<const yaml_node_t*> items(const yaml_node_t* list) const {
    std::vector<const yaml_node_t*> nodes;
    if (list == nullptr || list->type != YAML_SEQUENCE_NODE) return nodes;
    for (const yaml_node_item_t item :
         std::span(list->data.sequence.items.start, list->data.sequence.items.top))
      nodes.push_back(yaml_document_get_node(document_, item));
    return nodes;
  }

  static std::string_view scalar(const yaml_node_t* node) {
    if (node == nullptr || node->type != YAML_SCALAR_NODE) return {};
    return {reinterpret_cast<const char*>(node->data.scalar.value), node->data.scalar.length};
  }

  // A scalar, or a list of them between spaces, with `?` for an item that is none.
  std::string words(const yaml_node_t* node) const {
    std::string text(scalar(node));
    for (const yaml_node_t* item : items(node))
      text.append(" ").append(scalar(item).empty() ? "?" : scalar(item));
    return text;
  }

 private:
  yaml_document_t* document_;
};

}  // namespace

Result<> read_capstone_list(TableSource source, const Profile& profile, VectorFile& file) {
  bool applies = false;
  uint32_t number = 0;
  for (std::string_view rest = source.text; !rest.empty();) {
    const auto [whole, after] = cut(rest, "\n");
    const std::string_view line = trim(whole);
    rest = after;
    ++number;
    if (line.starts_with('#') && line.contains("CS_ARCH_"))
      applies = is_for_target(line, profile, file);
    if (!applies || line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
    const auto [list, text] = cut(line, "=");
    const Result<Bytes> bytes = parse_byte_list(list, BareDigits::hex);
    if (!bytes || bytes->empty())
      return bad_input("{}:{}: {}; expected bytes and their text, as in '0x00,0xbf = nop'",
                       source.name, number, bytes ? "no bytes" : bytes.error().message);
    Vector vector{.bytes = *bytes, .line = number, .claimed = true};
    if (!trim(text).empty()) vector.texts.emplace_back(trim(text));
    file.vectors.push_back(std::move(vector));
  }
  return {};
}

Result<> read_capstone_yaml(TableSource source, const Profile& profile, VectorFile& file) {
  ENCFUZZ_CHECK(check_structure(source));
  YamlParser owner(source.text);
  yaml_parser_t& parser = owner.state;
  yaml_document_t document;
  if (yaml_parser_load(&parser, &document) == 0)
    return bad_input("{}:{}: not valid YAML: {}", source.name, parser.problem_mark.line + 1,
                     parser.problem != nullptr ? parser.problem : "it is too large");
  const std::unique_ptr<yaml_document_t, decltype(&yaml_document_delete)> document_closer(
      &document, yaml_document_delete);

  const Yaml yaml(document);
  for (const yaml_node_t* test :
       yaml.items(yaml.member(yaml_document_get_root_node(&document), "test_cases"))) {
    const yaml_node_t* input = yaml.member(test, "input");
    Vector vector{.line = static_cast<uint32_t>(test->start_mark.line + 1)};
    const Result<Bytes> bytes =
        parse_byte_list(yaml.words(yaml.member(input, "bytes")), BareDigits::decimal);
    if (!bytes) return bad_input("{}:{}: {}", source.name, vector.line, bytes.error().message);
    vector.bytes = *bytes;
    if (vector.bytes.empty())
      return bad_input("{}:{}: the test case's input needs a list of bytes", source.name,
                       vector.line);
    // Some tests name the architecture alone: `arch: "arm"`.
    std::string arch = upper_case(yaml.words(yaml.member(input, "arch")));
    if (!arch.starts_with("CS_ARCH_")) arch.insert(0, "CS_ARCH_");
    if (!is_for_target(fmt::format("{} {}", arch, yaml.words(yaml.member(input, "options"))),
                       profile, file))
      continue;
    for (const yaml_node_t* each : yaml.items(yaml.member(yaml.member(test, "expected"), "insns")))
      vector.texts.emplace_back(Yaml::scalar(yaml.member(each, "asm_text")));
    vector.claimed = !vector.texts.empty();
    file.vectors.push_back(std::move(vector));
  }
  return {};
}

}  // namespace encfuzz
