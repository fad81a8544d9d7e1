// Reads the elements of an XML file, with errors that name the file and the line.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "tables/format/table_reader.h"
#include "tables/word.h"

namespace encfuzz::amd {

using Element = pugi::xml_node;

class XmlFile {
 public:
  // The elements last as long as this object.
  Result<Element> parse(TableSource source);

  uint32_t line_of(Element element) const;
  std::unexpected<Error> fail(Element element, std::string_view cause) const;

  // Each of these requires the child.
  Result<Element> child(Element parent, const char* name) const;
  // Letters, digits and underscores.
  Result<std::string> identifier(Element parent, const char* name) const;
  Result<unsigned> number(Element parent, const char* name, unsigned most) const;

  // In the base that its attribute `Radix` gives, or in decimal.
  Result<Word> bits(Element element) const;

 private:
  uint32_t line_at(ptrdiff_t offset) const;

  std::string name_;
  std::vector<ptrdiff_t> line_ends_;
  pugi::xml_document document_;
};

// The children of this name, by their attribute `Order`.
std::vector<Element> in_order(Element parent, const char* name);

}  // namespace encfuzz::amd
