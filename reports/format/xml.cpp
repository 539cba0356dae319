#include "reports/format/xml.h"

#include <nlohmann/json.hpp>

#include <ranges>
#include <sstream>

#include "reports/format/terminal.h"

namespace weft::reports {

pugi::xml_node add(pugi::xml_node parent, const char* tag, std::initializer_list<Attribute> attributes,
                   std::string_view text) {
  pugi::xml_node element = parent.append_child(tag);
  for (const Attribute& each : attributes) element.append_attribute(each.name) = well_formed(each.text).c_str();
  if (!text.empty()) element.text() = well_formed(text).c_str();
  return element;
}

std::string to_xml(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

std::string well_formed(std::string_view text) {
  using nlohmann::json;
  std::string lines;
  for (const auto line : std::views::split(text, '\n')) lines += printable({line.begin(), line.end()}) + "\n";
  if (!lines.empty()) lines.pop_back();
  auto result = json::parse(json(lines).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
  for (const std::string_view forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (std::size_t at = 0; (at = result.find(forbidden, at)) != std::string::npos;)
      result.replace(at, forbidden.size(), "\xef\xbf\xbd");
  }
  return result;
}

}  // namespace weft::reports
