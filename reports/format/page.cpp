#include "reports/format/page.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <initializer_list>

#include "reports/format/json_parts.h"

namespace weft::reports {
namespace {

using Json = nlohmann::ordered_json;

struct File {
  std::string_view path;
  std::string_view text;
};

const std::initializer_list<File> files{
#include "pages.inc"
};

std::string joined(std::string_view folder, std::string_view suffix) {
  std::string text;
  for (const File& file : files) {
    if (file.path.starts_with(fmt::format("{}/", folder)) && file.path.ends_with(suffix)) text += file.text;
  }
  return text;
}

/// Without a `<`, nothing can end the script element early. In JSON one can only stand within a string.
std::string inert(const Json& data) {
  std::string text;
  for (const char c : json_text(data)) text += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return text;
}

}  // namespace

std::string page(std::string_view folder, std::string_view title, const Json& data) {
  return fmt::format(fmt::runtime(joined("shell", ".html")),
                     fmt::arg("style", joined("shell", ".css") + joined(folder, ".css")),
                     fmt::arg("script", joined("shell", ".js") + joined(folder, ".js")),
                     fmt::arg("data", inert({{"title", title}, {"data", data}})));
}

}  // namespace weft::reports
