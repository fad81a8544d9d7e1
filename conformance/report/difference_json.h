// Inputs and differences as JSON. The readers throw on a wrong shape.
#pragma once

#include "conformance/report/json.h"
#include "conformance/triage/finding.h"

namespace encfuzz {

template <typename Choice, size_t N>
Choice choice_of(const Json& json, const std::array<std::string_view, N>& names) {
  const std::optional<Choice> choice = named<Choice>(names, json.get<std::string>());
  if (!choice) throw WrongShape("unknown value " + dump(json));
  return *choice;
}

// As the member `bytes` and, where it has them, those of its lead, text and setting.
Json to_json(const Input& input);
Input input_of(const Json& json);

// Without its input and its opcode, which stand beside it.
Json to_json(const Example& example);
Example example_of(const Json& json);

}  // namespace encfuzz
