#include "conformance/report/difference_json.h"

#include "oracle/item.h"
#include "tables/hex.h"

namespace encfuzz {
namespace {

constexpr std::array<std::string_view, 4> kDatumTypeNames = {"none", "number", "name", "register"};

template <typename Choice, size_t N>
std::string_view name_in(const std::array<std::string_view, N>& names, Choice choice) {
  return names[static_cast<size_t>(choice)];
}

Encoding encoding_in(const std::string& hex) {
  const Result<Encoding> bytes = hex.empty() ? Encoding{} : parse_hex(hex, {});
  if (!bytes) throw WrongShape(bytes.error().message);
  return *bytes;
}

Json to_json(const Side& side) {
  return {{"type", name_in(kDatumTypeNames, side.datum.type)},
          {"number", side.datum.number},
          {"value", side.datum.text},
          {"length", side.length},
          {"text", side.text},
          {"opcode", side.opcode},
          {"operands", side.operands},
          {"bytes", to_hex(side.bytes)}};
}

Side side_in(const Json& json) {
  return {{choice_of<Datum::Type>(json.at("type"), kDatumTypeNames), json.at("number"),
           json.at("value")},
          json.at("length"),
          json.at("text"),
          json.at("opcode"),
          json.at("operands"),
          encoding_in(json.at("bytes"))};
}

}  // namespace

Json to_json(const Input& input) {
  Json json = {{"bytes", to_hex(input.bytes)}};
  if (input.lead > 0) json["lead"] = input.lead;
  if (!input.text.empty()) json["text"] = input.text;
  const Setting& setting = input.setting;
  if (setting.address != 0) json["address"] = fmt::format("{:#x}", setting.address);
  if (!setting.syntax.empty()) json["syntax"] = setting.syntax;
  if (setting.before.size > 0) json["preceded_by"] = to_hex(setting.before);
  return json;
}

Input input_of(const Json& json) {
  const Encoding bytes = encoding_in(json.value("bytes", ""));
  return {std::min(json.value("lead", uint8_t{0}), bytes.size),
          bytes,
          json.value("text", ""),
          {static_cast<uint64_t>(parse_integer(json.value("address", "0")).value_or(0)),
           json.value("syntax", ""), encoding_in(json.value("preceded_by", ""))}};
}

Json to_json(const Example& example) {
  const Difference& d = example.difference;
  return {{"sort", d.facts().name},
          {"oracle", d.oracle},
          {"counterpart", d.counterpart},
          {"place", Json::array({d.place.type, d.place.name, d.place.field, d.place.operand})},
          {"expected", to_json(d.expected)},
          {"actual", to_json(d.actual)},
          {"relation", name_in(kRelationNames, d.relation)},
          {"allowance", name_in(kAllowanceNames, d.allowance)},
          {"message", d.message},
          {"features", d.features ? Json(*d.features) : Json()},
          {"source", d.source},
          {"proof", d.proof},
          {"offset", d.offset},
          {"stage", kStageNames[d.stage]},
          {"manner", kMannerNames[d.manner]},
          {"every_encoding", d.every_encoding},
          {"of_table", d.of_table},
          {"blame", name_in(kBlameNames, example.suspicion.blame)},
          {"evidence", name_in(kEvidenceNames, example.suspicion.evidence)},
          {"evidence_from", example.suspicion.source},
          {"rank", example.rank},
          {"known", example.known}};
}

Example example_of(const Json& json) {
  const std::optional<Sort> sort = sort_named(json.at("sort").get<std::string>());
  if (!sort) throw WrongShape("unknown value " + dump(json["sort"]));
  const Json& place = json.at("place");
  const Json& features = json.at("features");
  return {
      {.sort = *sort,
       .oracle = json.at("oracle"),
       .counterpart = json.at("counterpart"),
       .place = {place.at(0), place.at(1), place.at(2), place.at(3)},
       .expected = side_in(json.at("expected")),
       .actual = side_in(json.at("actual")),
       .relation = choice_of<Relation>(json.at("relation"), kRelationNames),
       .allowance = choice_of<Allowance>(json.at("allowance"), kAllowanceNames),
       .message = json.at("message"),
       .features = features.is_null() ? std::nullopt : std::optional(features.get<std::string>()),
       .source = json.at("source"),
       .proof = json.at("proof"),
       .offset = json.at("offset"),
       .stage = choice_of<uint8_t>(json.at("stage"), kStageNames),
       .manner = choice_of<uint8_t>(json.at("manner"), kMannerNames),
       .every_encoding = json.at("every_encoding"),
       .of_table = json.value("of_table", false)},
      {choice_of<Blame>(json.at("blame"), kBlameNames),
       choice_of<Evidence>(json.at("evidence"), kEvidenceNames), json.at("evidence_from")},
      json.at("rank"),
      json.at("known")};
}

}  // namespace encfuzz
