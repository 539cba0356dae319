#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "lang/text/outline.h"
#include "lsp/analysis.h"

namespace weft::lsp {

/// Turns the references of a front end into the declarations and uses of one document's names.
class Glossary {
 public:
  Glossary(const Buffer& document, const Workspace& workspace) : document_(document), workspace_(workspace) {}

  /// Takes the summaries of a file's declarations from its outline.
  void learn(const std::vector<text::DocumentSymbol>& outline);
  /// Returns the declarations of the names that no earlier call has covered.
  std::vector<Meaning> explain(const text::References& references);

  bool is_document(const std::string& path) { return uri(path) == document_.uri; }
  /// Returns a file's URI; for an open file, the one that the editor uses.
  const std::string& uri(const std::string& path);

 private:
  std::string summary(const text::References::Declaration& declaration);

  const Buffer& document_;
  const Workspace& workspace_;
  std::map<std::string, std::string> uris_;
  std::map<std::pair<std::string, std::uint32_t>, std::string> summaries_;  ///< summaries by URI and offset
  std::set<std::uint32_t> explained_;  ///< the offsets of the names that have been returned
};

}  // namespace weft::lsp
