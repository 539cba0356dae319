#pragma once

#include <fmt/format.h>
#include <pugixml.hpp>

#include <initializer_list>
#include <string>
#include <string_view>

namespace weft::reports {

struct Attribute {
  template <class Value>
  Attribute(const char* key, const Value& value) : name(key), text(fmt::to_string(value)) {}

  const char* name;
  std::string text;
};

/// Adds an element. The values and the text may be anything.
pugi::xml_node add(pugi::xml_node parent, const char* tag, std::initializer_list<Attribute> attributes = {},
                   std::string_view text = {});

std::string to_xml(const pugi::xml_document& document);

/// Replaces what is not UTF-8 that XML allows, and spells out control characters but for line breaks.
std::string well_formed(std::string_view text);

}  // namespace weft::reports
