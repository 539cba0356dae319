#pragma once

// The results of an analysis as JSON: for the client in the shapes of LSP 3.17, and between a worker and the server.

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

#include "lsp/analysis.h"

namespace weft::lsp {

using Json = nlohmann::json;

/// What a client says that it can show.
struct ClientCapabilities {
  bool markdown = false;
  bool nested_symbols = false;
  bool related_information = false;
};

ClientCapabilities capabilities_in(const Json& capabilities);

Json diagnostics(const std::vector<Problem>& problems, ClientCapabilities client);
Json definition(const Occurrence& occurrence);
Json hover(const Occurrence& occurrence, const std::string& language, ClientCapabilities client);
Json symbols(const std::vector<Symbol>& outline, const std::string& uri, ClientCapabilities client);

/// Returns the JSON on one line. Bytes that are not UTF-8, as a file on the disk may have, are replaced.
std::string to_text(const Json& json);

std::string encode(const AnalysisResult& result);
AnalysisResult decode(const std::string& line);

}  // namespace weft::lsp
