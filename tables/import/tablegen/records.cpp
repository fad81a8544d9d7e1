#include "tables/import/tablegen/records.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

namespace json = simdjson::ondemand;
using Names = std::unordered_set<std::string_view>;

constexpr unsigned kMaxDepth = 64;
constexpr std::string_view kEncodingClass = "InstructionEncoding";
constexpr auto kReferredClasses = std::to_array<std::string_view>(
    {"DAGOperand", "RegisterClassLike", "PointerLikeRegClass", "unknown_class", "Register",
     "Predicate", "SubtargetFeature", "Target", "SDPatternOperator", "ComplexPattern",
     "EncodingByHwMode", "AsmOperandClass", kEncodingClass, kOverrideClass});
constexpr std::string_view kReferredFields =
    "AllowRegisterRenaming AsmName AssemblerCondDag AssemblerCondString AssemblerMatcherPredicate "
    "CondString DecoderMethod DecoderNamespace DefaultOps EncoderMethod Fragments HWEncoding "
    "ImmediateCode Inst Instruction IntrProperties MIOperandInfo MemberList Modes Name Objects "
    "OperandNamespace OperandType ParserMatchClass ParserMethod PredicateMethod PrintMethod "
    "Properties RegClass RenderMethod Size SoftFail";

template <typename T, typename Parsed>
Result<T> as(Parsed&& parsed) {
  T value;
  if (const simdjson::error_code error = std::forward<Parsed>(parsed).get(value))
    return bad_input("{}", simdjson::error_message(error));
  return value;
}

Result<> read_init(json::value value, unsigned depth, Init& init);

// A dag's argument is a pair of a value and its label.
Result<> take_arguments(Init& pairs, Init& dag) {
  dag.items.reserve(pairs.items.size());
  for (Init& pair : pairs.items) {
    if (pair.items.size() != 2) return bad_input("a dag's argument is not a pair");
    pair.items[0].label = std::move(pair.items[1].text);
    dag.items.push_back(std::move(pair.items[0]));
  }
  return {};
}

Result<> read_object(json::object object, unsigned depth, Init& init) {
  init.kind = Init::Kind::expression;
  for (auto entry : object) {
    ENCFUZZ_TRY(field, as<json::field>(std::move(entry)));
    ENCFUZZ_TRY(key, as<std::string_view>(field.unescaped_key()));
    if (key == "printable" && (init.kind != Init::Kind::expression || !init.text.empty())) continue;
    Init part;
    ENCFUZZ_CHECK(read_init(field.value(), depth + 1, part));
    if (key == "def" || key == "var" || key == "operator" || key == "printable") {
      init.text = std::move(part.text);
    } else if (key == "index") {
      init.number = part.number;
    } else if (key == "args") {
      ENCFUZZ_CHECK(take_arguments(part, init));
    } else if (key == "kind") {
      if (part.text == "def") init.kind = Init::Kind::def;
      if (part.text == "dag") init.kind = Init::Kind::dag;
      if (part.text == "var" || part.text == "varbit") init.kind = Init::Kind::variable;
    }
  }
  return {};
}

Result<> read_init(json::value value, unsigned depth, Init& init) {
  if (depth > kMaxDepth) return bad_input("values nest more than {} deep", kMaxDepth);
  ENCFUZZ_TRY(type, as<json::json_type>(value.type()));
  if (type == json::json_type::number) {
    ENCFUZZ_TRY(number, as<int64_t>(value.get_int64()));
    init.kind = Init::Kind::number;
    init.number = number;
  } else if (type == json::json_type::string) {
    ENCFUZZ_TRY(text, as<std::string_view>(value.get_string()));
    init.kind = Init::Kind::string;
    init.text = text;
  } else if (type == json::json_type::array) {
    ENCFUZZ_TRY(array, as<json::array>(value.get_array()));
    init.kind = Init::Kind::list;
    for (auto entry : array) {
      ENCFUZZ_TRY(item, as<json::value>(entry));
      ENCFUZZ_CHECK(read_init(item, depth + 1, init.items.emplace_back()));
    }
  } else if (type == json::json_type::object) {
    ENCFUZZ_TRY(object, as<json::object>(value.get_object()));
    return read_object(object, depth, init);
  } else if (type != json::json_type::null) {
    return bad_input("TableGen writes no true or false here");
  }
  return {};
}

// Gives false, and no fields, for a record of none of `classes`.
Result<bool> read_record(json::value value, const Names& classes, const Names& wanted,
                         Record& record) {
  ENCFUZZ_TRY(object, as<json::object>(value.get_object()));
  const auto is_wanted = [&] {
    // Every instruction is an encoding too.
    return std::ranges::any_of(record.superclasses, [&](const std::string& name) {
      return classes.contains(name) && (name != kEncodingClass || !record.is_a("Instruction"));
    });
  };
  bool classified = false;
  for (auto entry : object) {
    ENCFUZZ_TRY(field, as<json::field>(std::move(entry)));
    ENCFUZZ_TRY(key, as<std::string_view>(field.unescaped_key()));
    if (key == "!superclasses") {
      Init names;
      ENCFUZZ_CHECK(read_init(field.value(), 0, names));
      for (Init& name : names.items) record.superclasses.push_back(std::move(name.text));
      if (!is_wanted()) return false;
      classified = true;
    } else if (key == "!locs") {
      Init places;
      ENCFUZZ_CHECK(read_init(field.value(), 0, places));
      for (Init& place : places.items) record.places.push_back(std::move(place.text));
    } else if (wanted.contains(key)) {
      ENCFUZZ_CHECK(read_init(field.value(), 0, record.fields[std::string(key)] = {}));
    }
  }
  if (!classified) return bad_input("it has no !superclasses");
  return true;
}

class DumpReader {
 public:
  explicit DumpReader(std::string_view text) : text_(text) {}

  Result<> open() {
    if (const simdjson::error_code error = parser_.iterate(text_).get(document_))
      return bad_input("1: the JSON is damaged or breaks off: {}", simdjson::error_message(error));
    return {};
  }

  Result<> each(const Names& classes, const Names& wanted,
                const std::function<Result<>(Record&)>& visit) {
    document_.rewind();
    counted_ = text_.data();
    line_ = 1;
    if (const Result<> read = visit_all(classes, wanted, visit); !read)
      return bad_input("{}: {}", line_, read.error().message);
    return {};
  }

 private:
  template <typename T, typename Parsed>
  static Result<T> intact(Parsed&& parsed) {
    Result<T> value = as<T>(std::forward<Parsed>(parsed));
    if (!value) return bad_input("the JSON is damaged or breaks off: {}", value.error().message);
    return value;
  }

  Result<> visit_all(const Names& classes, const Names& wanted,
                     const std::function<Result<>(Record&)>& visit) {
    ENCFUZZ_TRY(top, intact<json::object>(document_.get_object()));
    for (auto entry : top) {
      ENCFUZZ_TRY(field, intact<json::field>(std::move(entry)));
      const char* at = field.key().raw();
      line_ += std::count(std::exchange(counted_, at), at, '\n');
      ENCFUZZ_TRY(name, intact<std::string_view>(field.unescaped_key()));
      if (name.starts_with('!')) continue;
      Record record{.name = std::string(name), .line = line_};
      const Result<bool> kept = read_record(field.value(), classes, wanted, record);
      Result<> done = kept ? Result<>() : std::unexpected(kept.error());
      if (kept && *kept) done = visit(record);
      if (!done) return bad_input("cannot read {}: {}", printable(name, 80), done.error().message);
    }
    return {};
  }

  simdjson::padded_string text_;
  json::parser parser_;
  json::document document_;
  const char* counted_ = nullptr;  // How far `line_` has counted.
  uint32_t line_ = 1;
};

}  // namespace

uint64_t Init::bits() const {
  uint64_t value = 0;
  for (size_t i = 0; i < std::min<size_t>(items.size(), 64); ++i)
    if (items[i].is_set()) value |= uint64_t{1} << i;
  return value;
}

bool Record::is_a(std::string_view superclass) const {
  return std::ranges::find(superclasses, superclass) != superclasses.end();
}

const Init& Record::operator[](std::string_view field) const {
  static const Init unset;
  const auto found = fields.find(field);
  return found == fields.end() ? unset : found->second;
}

const Record* Records::find(const Init& def) const {
  const auto found = by_name.find(def.text);
  return found == by_name.end() ? nullptr : &found->second;
}

Result<> read_records(std::string_view json,
                      const std::vector<std::string_view>& instruction_fields, Records& records,
                      const std::function<Result<>(const Record&)>& visit) {
  DumpReader reader(json);
  ENCFUZZ_CHECK(reader.open());
  const std::vector<std::string_view> referred = split(kReferredFields, " ");
  ENCFUZZ_CHECK(reader.each(Names(kReferredClasses.begin(), kReferredClasses.end()),
                            Names(referred.begin(), referred.end()),
                            [&](Record& record) -> Result<> {
                              if (record.is_a("Target"))
                                records.allows_renaming = record["AllowRegisterRenaming"].is_set();
                              if (record.is_a(kOverrideClass))
                                records.overridden.insert(record["Instruction"].text);
                              Record& kept = records.by_name[record.name];
                              kept = std::move(record);
                              return {};
                            }));
  return reader.each({"Instruction", "Pattern"},
                     Names(instruction_fields.begin(), instruction_fields.end()), visit);
}

}  // namespace encfuzz::tablegen
