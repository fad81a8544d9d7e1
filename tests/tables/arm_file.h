// A small file in the format of Arm's machine-readable specification.
#pragma once

#include <string>
#include <vector>

#include "conformance/report/json.h"

namespace encfuzz {
namespace aarchmrs {

inline Json value(const std::string& digits) {
  return {{"_type", "Values.Value"}, {"value", "'" + digits + "'"}};
}
inline Json bits(int start, const std::string& digits, const char* name = nullptr,
                 char should_be = '0') {
  Json part = {{"range", {{"start", start}, {"width", digits.size()}}},
               {"value", value(digits)},
               {"should_be_mask", value(std::string(digits.size(), should_be))}};
  if (name != nullptr) part["name"] = name;
  return part;
}
inline Json identifier(const char* name) { return {{"_type", "AST.Identifier"}, {"value", name}}; }
inline Json binary(const Json& left, const char* op, const Json& right) {
  return {{"_type", "AST.BinaryOp"}, {"left", left}, {"op", op}, {"right", right}};
}
inline Json feature(const char* name) {
  return {{"name", "IsFeatureImplemented"}, {"arguments", Json::array({identifier(name)})}};
}
inline Json node(const char* type, const char* name, const std::vector<Json>& parts,
                 const Json& condition, const std::vector<Json>& children) {
  const Json literal = {{"_type", "Instruction.Symbols.Literal"}, {"value", name}};
  return {{"_type", std::string("Instruction.") + type},       {"name", name},
          {"encoding", {{"width", 32}, {"values", parts}}},    {"condition", condition},
          {"assembly", {{"symbols", Json::array({literal})}}}, {"children", children}};
}

}  // namespace aarchmrs

inline std::string arm_file() {
  using namespace aarchmrs;
  const Json always = {{"_type", "AST.Bool"}, {"value", true}};
  const Json up = node("Instruction", "UP", {bits(8, "11", nullptr, '1')},
                       binary(feature("FEAT_C"), "&&", binary(identifier("op"), "==", value("01"))),
                       {node("InstructionAlias", "RISE", {}, always, {})});
  const Json down =
      node("Instruction", "DOWN", {bits(8, "00")},
           binary(binary(identifier("op"), "IN", {{"values", Json::array({value("1x")})}}), "&&",
                  binary(identifier("Rd"), "!=", value("1111"))),
           {});
  const Json group = node(
      "InstructionGroup", "moves",
      {bits(10, std::string(14, '0')), bits(6, "00"), bits(4, "xx", "op"), bits(0, "xxxx", "Rd")},
      binary(feature("FEAT_A"), "||", feature("FEAT_B")), {up, down});
  return dump({{"instructions", Json::array({node("InstructionSet", "A64", {bits(24, "10100101")},
                                                  always, {group})})}});
}

}  // namespace encfuzz
