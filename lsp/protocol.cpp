#include "lsp/protocol.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace weft::lsp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, line, character)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, uri, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, severity, range, message, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symbol, name, kind, detail, range, selectionRange, children)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration, location, summary, uses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnalysisResult, outline, declarations, problems, files)

namespace {

/// Its fence is longer than any in the code, so nothing in there is taken for Markdown.
std::string code_block(const std::string& code, const std::string& language) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char c : code) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const std::string fence(longest + 1, '`');
  return fence + language + "\n" + code + "\n" + fence;
}

void flatten(const std::vector<Symbol>& outline, const std::string& uri, const std::string& container, Json& list) {
  for (const Symbol& each : outline) {
    list.push_back({{"name", each.name},
                    {"kind", each.kind},
                    {"location", Location{uri, each.range}},
                    {"containerName", container}});
    flatten(each.children, uri, each.name, list);
  }
}

}  // namespace

ClientCapabilities capabilities_in(const Json& capabilities) {
  const auto find = [&](const std::string& path) {
    const Json::json_pointer pointer("/textDocument/" + path);
    return capabilities.contains(pointer) ? &capabilities.at(pointer) : nullptr;
  };
  const auto has = [&](const std::string& path) { return find(path) != nullptr && *find(path) == true; };
  const Json* const formats = find("hover/contentFormat");
  return {formats != nullptr && std::count(formats->begin(), formats->end(), "markdown") > 0,
          has("documentSymbol/hierarchicalDocumentSymbolSupport"), has("publishDiagnostics/relatedInformation")};
}

Json diagnostics(const std::vector<Problem>& problems, ClientCapabilities client) {
  Json list = Json::array();
  for (const Problem& each : problems) {
    list.push_back({{"range", each.range}, {"severity", each.severity}, {"source", "weft"}, {"message", each.message}});
    if (client.related_information && !each.origin.uri.empty())
      list.back()["relatedInformation"].push_back({{"location", each.origin}, {"message", "in the imported file"}});
  }
  return list;
}

Json definition(const Occurrence& occurrence) {
  const Location& location = occurrence.declaration->location;
  return location.uri.empty() ? Json(nullptr) : Json(location);
}

Json hover(const Occurrence& occurrence, const std::string& language, ClientCapabilities client) {
  const std::string& code = occurrence.declaration->summary;
  return {{"range", occurrence.range},
          {"contents",
           {{"kind", client.markdown ? "markdown" : "plaintext"},
            {"value", client.markdown ? code_block(code, language) : code}}}};
}

Json symbols(const std::vector<Symbol>& outline, const std::string& uri, ClientCapabilities client) {
  if (client.nested_symbols) return outline;
  Json list = Json::array();
  flatten(outline, uri, "", list);
  return list;
}

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string encode(const AnalysisResult& result) { return to_text(result); }
AnalysisResult decode(const std::string& line) { return Json::parse(line).get<AnalysisResult>(); }

}  // namespace weft::lsp
