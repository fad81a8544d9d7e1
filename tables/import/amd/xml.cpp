#include "tables/import/amd/xml.h"

#include <algorithm>

#include "tables/import/pattern.h"
#include "tables/io/text.h"

namespace encfuzz::amd {

Result<Element> XmlFile::parse(TableSource source) {
  name_ = source.name;
  for (size_t at = source.text.find('\n'); at != std::string_view::npos;
       at = source.text.find('\n', at + 1))
    line_ends_.push_back(static_cast<ptrdiff_t>(at));
  const pugi::xml_parse_result parsed =
      document_.load_buffer(source.text.data(), source.text.size(),
                            pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (parsed) return document_.document_element();
  const bool at_end = std::cmp_greater_equal(parsed.offset + 1, source.text.size());
  return bad_input("{}:{}: not valid XML: {}{}", name_, line_at(parsed.offset),
                   lower_case(parsed.description()), at_end ? "; the file may be cut short" : "");
}

uint32_t XmlFile::line_at(ptrdiff_t offset) const {
  return std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1;
}

uint32_t XmlFile::line_of(Element element) const { return line_at(element.offset_debug()); }

std::unexpected<Error> XmlFile::fail(Element element, std::string_view cause) const {
  return bad_input("{}:{}: {}", name_, line_of(element), printable(cause, 300));
}

Result<Element> XmlFile::child(Element parent, const char* name) const {
  const Element found = parent.child(name);
  if (found.empty()) return fail(parent, fmt::format("<{}> has no <{}>", parent.name(), name));
  return found;
}

Result<std::string> XmlFile::identifier(Element parent, const char* name) const {
  ENCFUZZ_TRY(element, child(parent, name));
  std::string text = element.child_value();
  if (!is_identifier(text))
    return fail(element, fmt::format("<{}> is '{}', which is not a name", name, text));
  return text;
}

Result<unsigned> XmlFile::number(Element parent, const char* name, unsigned most) const {
  ENCFUZZ_TRY(element, child(parent, name));
  ENCFUZZ_TRY(word, bits(element));
  if ((word & ~bit_range(0, 64)).any() || word.limbs[0] > most)
    return fail(element, fmt::format("<{}> is over {}", name, most));
  return word.limbs[0];
}

Result<Word> XmlFile::bits(Element element) const {
  const unsigned radix = element.attribute("Radix").as_uint(10);
  const std::optional<Word> word =
      radix <= 16 ? parse_digits(lower_case(element.child_value()), radix) : std::nullopt;
  if (!word)
    return fail(element, fmt::format("<{}> is '{}', which is not a number in base {}",
                                     element.name(), printable(element.child_value(), 40), radix));
  return *word;
}

std::vector<Element> in_order(Element parent, const char* name) {
  const auto range = parent.children(name);
  std::vector<Element> children(range.begin(), range.end());
  std::ranges::stable_sort(children, {},
                           [](Element child) { return child.attribute("Order").as_int(); });
  return children;
}

}  // namespace encfuzz::amd
