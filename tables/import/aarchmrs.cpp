#include "tables/import/aarchmrs.h"

#include <simdjson.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "tables/import/pattern.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

using Node = simdjson::dom::element;
using simdjson::dom::array;

constexpr size_t kMaxSpellings = 4;  // With more, a mnemonic ends in `*`.
constexpr unsigned kMaxRuleDepth = 16;

std::string_view text_of(Node node, const char* key) {
  std::string_view text;
  return node[key].get(text) == simdjson::SUCCESS ? text : "";
}

std::vector<Node> list_of(Node node, const char* key) {
  std::vector<Node> nodes;
  if (array list; node[key].get(list) == simdjson::SUCCESS) {
    nodes.reserve(list.size());
    for (const Node each : list) nodes.push_back(each);
  }
  return nodes;
}

// `'01x'` without its quotes.
std::string unquoted_bits(Node value) {
  std::string digits(text_of(value, "value"));
  std::erase_if(digits, [](char c) { return c == '\'' || c == ' '; });
  return digits;
}

// What an instruction has from the groups above it, and then from itself.
struct Inheritance {
  Pattern pattern;
  std::vector<Pattern::Field> names;  // The innermost last.
};

// A condition on fields. What it cannot evaluate, such as a feature, may be true or false.
class FieldCondition {
 public:
  FieldCondition(Node condition, const std::vector<Pattern::Field>& names)
      : condition_(condition), names_(names) {}

  // Fixes the bits that the condition leaves no choice in, and guards the others.
  void apply(Pattern& pattern) {
    holds(condition_, {});
    const BitField open((read_ & ~pattern.mask).positions());
    if (open.width() > kMaxLookupBits) return;
    std::vector<Word> allowed;
    Word varying;
    for (uint64_t raw = 0; raw <= low_bits(open.width()); ++raw) {
      const Word word = open.put(pattern.value, raw);
      if (!holds(condition_, word).value_or(true)) continue;
      allowed.push_back(word);
      varying |= word ^ allowed[0];
    }
    if (allowed.empty()) throw std::invalid_argument("no encoding meets its condition");
    pattern.mask |= open.mask() & ~varying;
    pattern.value = allowed[0] & pattern.mask;
    if (allowed.size() > low_bits(varying.count())) return;
    const BitField guarded(varying.positions());
    ValueSet values;
    for (const Word& word : allowed) values.append(guarded.get(word), guarded.get(word));
    pattern.conditions.push_back({varying, std::move(values)});
  }

 private:
  // The digits of a field or a constant; none if the node is neither.
  std::string digits(Node node, const Word& word) {
    if (text_of(node, "_type") == "Values.Value") return unquoted_bits(node);
    const auto field = std::find_if(names_.rbegin(), names_.rend(), [&](const auto& each) {
      return each.name == text_of(node, "value");
    });
    std::string digits;
    if (field == names_.rend()) return digits;
    read_ |= field->bits;
    for (const uint8_t bit : field->bits.positions()) digits.insert(0, word.bit(bit) ? "1" : "0");
    return digits;
  }

  std::optional<bool> is_among(Node node, const std::vector<Node>& choices, const Word& word) {
    const std::string left = digits(node, word);
    bool found = false;
    for (const Node choice : choices) {
      const std::string right = digits(choice, word);
      if (left.empty() || left.size() != right.size()) return std::nullopt;
      found |= std::ranges::equal(left, right, [](char a, char b) { return a == b || b == 'x'; });
    }
    return found;
  }

  std::optional<bool> holds(Node node, const Word& word) {
    const auto negated = [](std::optional<bool> value) {
      return value ? std::optional(!*value) : std::nullopt;
    };
    const std::string_view op = text_of(node, "op");
    if (op == "!") return negated(holds(node["expr"], word));
    if (op == "==") return is_among(node["left"], {node["right"]}, word);
    if (op == "!=") return negated(is_among(node["left"], {node["right"]}, word));
    if (op == "IN") {
      const std::vector<Node> set = list_of(node["right"], "values");
      return is_among(node["left"], set.empty() ? std::vector<Node>{node["right"]} : set, word);
    }
    if (op != "&&" && op != "||") return std::nullopt;
    const std::optional<bool> left = holds(node["left"], word);
    const std::optional<bool> right = holds(node["right"], word);
    const bool decisive = op == "||";
    if (left == decisive || right == decisive) return decisive;
    return left && right ? std::optional(!decisive) : std::nullopt;
  }

  Node condition_;
  const std::vector<Pattern::Field>& names_;
  Word read_;
};

// The features that a condition requires, each a choice such as `FEAT_SVE|FEAT_SME`.
std::vector<std::string> features_of(Node node) {
  if (text_of(node, "name") == "IsFeatureImplemented")
    return {std::string(text_of(node["arguments"].at(0), "value"))};
  const std::string_view op = text_of(node, "op");
  if (op != "&&" && op != "||") return {};
  std::vector<std::string> left = features_of(node["left"]);
  const std::vector<std::string> right = features_of(node["right"]);
  if (op == "&&") {
    left.insert(left.end(), right.begin(), right.end());
    return left;
  }
  std::vector<std::string> choices;
  for (const std::string& a : left)
    for (const std::string& b : right) choices.push_back(fmt::format("{}|{}", a, b));
  return choices;
}

void apply_condition(Node condition, Inheritance& inheritance) {
  if (text_of(condition, "op") == "&&") {
    apply_condition(condition["left"], inheritance);
    apply_condition(condition["right"], inheritance);
    return;
  }
  std::ranges::move(features_of(condition), std::back_inserter(inheritance.pattern.features));
  FieldCondition(condition, inheritance.names).apply(inheritance.pattern);
}

void apply_encoding(Node encoding, Inheritance& inheritance) {
  Pattern& pattern = inheritance.pattern;
  pattern.width = std::min<uint64_t>(encoding["width"].get_uint64().value(), 64);
  for (const Node part : list_of(encoding, "values")) {
    const uint64_t start = part["range"]["start"];
    const uint64_t width = part["range"]["width"];
    const std::string digits = unquoted_bits(part["value"]);
    if (start > pattern.width || width > pattern.width - start || digits.size() != width)
      throw std::invalid_argument("a value does not fit its range of bits");
    Node mask;
    const std::string should_be =
        part["should_be_mask"].get(mask) == simdjson::SUCCESS ? unquoted_bits(mask) : "";
    for (unsigned i = 0; i < width; ++i) {
      if (digits[i] == 'x') continue;
      const unsigned bit = start + width - 1 - i;
      pattern.mask.set(bit);
      if (digits[i] == '1') pattern.value.set(bit);
      if (i < should_be.size() && should_be[i] == '1') pattern.should_be.set(bit);
    }
    if (const std::string_view name = text_of(part, "name"); !name.empty())
      inheritance.names.push_back({std::string(name), bit_range(start, width)});
  }
}

class Reader {
 public:
  explicit Reader(Node root) : table_(kArmOrigin, version_of(root), {}) {
    if (simdjson::dom::object rules; root["assembly_rules"].get(rules) == simdjson::SUCCESS)
      for (const auto [name, rule] : rules) rules_.emplace(name, rule);
  }

  void read(Node node, Inheritance inheritance) {
    place_ = text_of(node, "name");
    apply_encoding(node["encoding"], inheritance);
    if (Node condition; node["condition"].get(condition) == simdjson::SUCCESS)
      apply_condition(condition, inheritance);
    if (text_of(node, "_type") == "Instruction.Instruction") {
      add_instruction(node, inheritance);
    } else {
      for (const Node child : list_of(node, "children")) read(child, inheritance);
    }
  }

  std::string_view place() const { return place_; }
  Table finish() && { return std::move(table_).finish(PatternTable::Overlaps::all); }

 private:
  static std::string_view version_of(Node root) {
    std::string_view version;
    return root.at_pointer("/_meta/version/architecture").get(version) == simdjson::SUCCESS
               ? version
               : "";
  }

  // Every way to continue each of `heads`, up to the first space.
  void spell(Node node, std::vector<std::string>& heads, unsigned depth) const {
    const auto ended = [](const std::string& head) { return head.ends_with(' '); };
    const auto append = [&](std::string_view text) {
      for (std::string& head : heads)
        if (!ended(head)) head += text.starts_with(' ') ? " " : text;
    };
    if (std::ranges::all_of(heads, ended) || depth > kMaxRuleDepth || heads.size() > 1024) return;
    const std::string_view type = text_of(node, "_type");
    if (type == "Instruction.Symbols.Literal") {
      append(text_of(node, "value"));
    } else if (type == "Instruction.Rules.Token") {
      append(text_of(node, "default").empty() ? "*" : text_of(node, "default"));
    } else if (type == "Instruction.Symbols.RuleReference") {
      const auto rule = rules_.find(text_of(node, "rule_id"));
      if (rule == rules_.end()) append(text_of(node, "rule_id") == "SPACE" ? " " : "*");
      if (rule != rules_.end()) spell(rule->second, heads, depth + 1);
    } else if (type == "Instruction.Rules.Choice") {
      const std::vector<std::string> before = std::exchange(heads, {});
      for (const Node choice : list_of(node, "choices")) {
        std::vector<std::string> branch = before;
        spell(choice, branch, depth + 1);
        for (std::string& head : branch)
          if (std::ranges::count(heads, head) == 0) heads.push_back(std::move(head));
      }
    } else if (Node symbols; node["symbols"].get(symbols) == simdjson::SUCCESS) {
      if (symbols.is_object()) spell(symbols, heads, depth + 1);
      for (const Node symbol : list_of(node, "symbols")) spell(symbol, heads, depth + 1);
    }
  }

  void add_mnemonics(Node node, Pattern& pattern) const {
    std::vector<std::string> heads{""};
    if (Node assembly; node["assembly"].get(assembly) == simdjson::SUCCESS)
      spell(assembly, heads, 0);
    if (heads.size() > kMaxSpellings) {
      const auto [first, last] = std::ranges::minmax(heads);
      heads = {std::string(first.begin(), std::ranges::mismatch(first, last).in1) + "*"};
    }
    for (const std::string& head : heads)
      if (!trim(head).empty()) pattern.mnemonics.emplace_back(trim(head));
  }

  void add_instruction(Node node, Inheritance& inheritance) {
    Pattern& pattern = inheritance.pattern;
    pattern.name = place_;
    add_mnemonics(node, pattern);
    for (const Node alias : list_of(node, "children")) add_mnemonics(alias, pattern);
    // Outer groups name the bits that they select by, which inner ones split up again.
    Word taken = pattern.mask;
    for (size_t i = inheritance.names.size(); i-- > 0;) {
      const auto& [name, bits] = inheritance.names[i];
      if ((bits & ~taken).any()) pattern.fields.push_back({name, bits & ~taken});
      taken |= bits;
    }
    if (const auto added = table_.add(pattern); !added)
      throw std::invalid_argument(added.error().message);
  }

  PatternTable table_;
  std::unordered_map<std::string_view, Node> rules_;
  std::string_view place_;
};

}  // namespace

bool is_aarchmrs(std::string_view text) {
  return trim(text).starts_with('{') && text.contains("\"Instruction.InstructionSet\"");
}

Result<Table> parse_aarchmrs(TableSource source) {
  simdjson::dom::parser parser;
  Node root;
  const auto parsed = parser.parse(source.text.data(), source.text.size()).get(root);
  if (parsed == simdjson::DEPTH_ERROR)
    return bad_input("{}: it nests over {} deep", source.name, parser.max_depth());
  if (parsed != simdjson::SUCCESS)
    return bad_input("{}: not valid JSON: {}", source.name, simdjson::error_message(parsed));
  const std::vector<Node> sets = list_of(root, "instructions");
  if (sets.empty()) return bad_input("{}: it has no instruction set", source.name);
  const auto a64 = std::ranges::find(sets, "A64", [](Node set) { return text_of(set, "name"); });
  if (a64 == sets.end())
    return bad_input(
        "{}: it has the set {} but not A64, the only one that encfuzz reads; give the others as a "
        "pattern list",
        source.name, printable(text_of(sets[0], "name"), 40));
  Reader reader(root);
  try {
    reader.read(*a64, {});
  } catch (const std::exception& error) {
    return bad_input("{}: in {}: {}", source.name, printable(reader.place(), 60), error.what());
  }
  Table table = std::move(reader).finish();
  table.complete = true;
  return table;
}

}  // namespace encfuzz
