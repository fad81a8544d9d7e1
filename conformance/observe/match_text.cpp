#include "conformance/observe/match_text.h"

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

// The operands of a statement: its pieces between the commas that no bracket encloses.
std::vector<std::string_view> operands_in(std::string_view statement) {
  std::vector<std::string_view> pieces;
  size_t start = statement.find_first_of(" \t");
  int depth = 0;
  for (size_t at = start; at <= statement.size(); ++at) {
    const char c = at < statement.size() ? statement[at] : ',';
    if (std::string_view("([{").contains(c)) ++depth;
    if (std::string_view(")]}").contains(c)) --depth;
    if (c != ',' || depth > 0) continue;
    pieces.push_back(trim(statement.substr(start, at - start)));
    start = at + 1;
  }
  return pieces;
}

// A matcher keeps no commas, so a token's place follows from what it is.
std::string token_text(std::string_view token) {
  const bool joins = token.starts_with('.') ||
                     (token.size() == 1 && std::string_view("])}!^/").contains(token[0]));
  return fmt::format("{}{}", joins ? "~" : "", token);
}

}  // namespace

MatchText::MatchText(const Profile& profile, const Table& description, const Match& match,
                     std::string_view example)
    : description_(description), match_(match) {
  if (const auto form = profile.operand_examples.find("register");
      form != profile.operand_examples.end())
    register_form_ = form->second;
  for (const std::string& name : match.operands) {
    const Part& part = parts_.emplace_back(part_of(profile, name));
    certain_ &= !part.guessed && (!part.members.empty() || !part.texts.empty());
  }
  if (!match.mnemonic.empty() && example.starts_with(match.mnemonic)) take_example(example);
}

MatchText::Part MatchText::part_of(const Profile& profile, const std::string& name) const {
  Part part;
  if (name.starts_with('\'')) return {.texts = {token_text(std::string_view(name).substr(1))}};
  if (const auto given = profile.operand_examples.find(name);
      given != profile.operand_examples.end()) {
    part.guessed = given->second.starts_with('?');
    for (const std::string_view text : split(given->second, "?|")) part.texts.emplace_back(text);
    return part;
  }
  if (const auto found = std::ranges::find(description_.classes, name, &RegisterClass::name);
      found != description_.classes.end()) {
    part.members = found->members;
  } else if (const RegisterId id = description_.registers.find(name); id != kNone) {
    part.members = {id};
  }
  std::erase_if(part.members, [&](RegisterId id) { return spelling(id).empty(); });
  return part;
}

// An ending such as that of F10_D tells the width. A tuple such as D0_D1 has no name in assembly.
std::string MatchText::spelling(RegisterId id) const {
  const auto [name, ending] = cut(description_.registers.name(id), "_");
  if (register_form_.empty() || ending.size() > 1) return "";
  const auto [before, after] = cut(register_form_, "#");
  return fmt::format("{}{}{}", before, lower_case(name), after);
}

void MatchText::take_example(std::string_view example) {
  std::vector<Part*> open;
  for (Part& part : parts_)
    if (part.texts.empty() || !part.texts[0].starts_with('~')) open.push_back(&part);
  const std::vector<std::string_view> pieces = operands_in(example);
  if (!certain_) example_ = example;
  if (pieces.size() != open.size()) return;
  for (size_t i = 0; i < pieces.size(); ++i)
    if (open[i]->members.empty() && open[i]->texts.empty()) open[i]->texts.emplace_back(pieces[i]);
}

RegisterId MatchText::chosen(size_t variation, size_t operand) const {
  // Apart and even, which suits pairs; all the same, which suits ties; in a row; and from the
  // middle of the class, since an assembler's own code may keep the first ones for another opcode.
  const auto place = static_cast<size_t>(std::count_if(
      parts_.data(), &parts_[operand], [](const Part& part) { return !part.members.empty(); }));
  const std::array<size_t, kVariations> steps = {2, 0, 1, 1};
  const size_t size = members(operand).size();
  const size_t first = variation + 1 == kVariations ? size / 2 : 2;
  return members(operand)[(first + (place * steps[variation])) % size];
}

bool MatchText::could_match(const MatchText& other, size_t variation) const {
  const auto tokens = [](const Match& match) {
    std::vector<std::string> found;
    std::ranges::copy_if(match.operands, std::back_inserter(found),
                         [](const std::string& name) { return name.starts_with('\''); });
    return found;
  };
  if (!certain_) return true;
  std::vector<RegisterId> ids;
  for (size_t i = 0; i < other.parts_.size(); ++i)
    if (!other.members(i).empty()) ids.push_back(other.chosen(variation, i));
  size_t next = 0;
  for (const Part& part : parts_) {
    if (part.members.empty()) continue;
    if (next == ids.size() || std::ranges::count(part.members, ids[next]) == 0) return false;
    ++next;
  }
  return next == ids.size() && tokens(match_) == tokens(other.match_);
}

std::string MatchText::text_with(size_t variation, size_t operand, RegisterId id) const {
  std::string text = match_.mnemonic;
  bool first = true;
  for (size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    if (part.members.empty() && part.texts.empty()) return "";
    const std::string piece = part.members.empty()
                                  ? part.texts[variation % part.texts.size()]
                                  : spelling(i == operand ? id : chosen(variation, i));
    if (piece.starts_with('~')) {
      text += piece.substr(1);
      continue;
    }
    // An offset comes right before its base: `8(x1)`.
    const bool after_offset = piece == "(" && !first && parts_[i - 1].members.empty();
    if (!after_offset && (text.empty() || !std::string_view("([{#/").contains(text.back())))
      text += first ? " " : ", ";
    text += piece;
    first = false;
  }
  return text;
}

}  // namespace encfuzz
