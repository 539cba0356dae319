#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "lang/text/references.h"
#include "lsp/findings.h"
#include "lsp/workspace.h"

namespace weft::lsp {

/// Turns the references of a front end into the meanings of one document's names.
class Glossary {
 public:
  Glossary(const Buffer& document, const Workspace& workspace) : document_(document), workspace_(workspace) {}

  /// Takes the summaries of a file's declarations from its outline.
  void learn(const std::string& path, const std::vector<Symbol>& outline);
  /// Of the names that no earlier call has explained.
  std::vector<Meaning> explain(const text::References& references);

  bool is_document(const std::string& path) { return uri(path) == document_.uri; }
  /// For an open file, the one that the editor uses.
  const std::string& uri(const std::string& path);

 private:
  std::string summary(const text::References::Declaration& declaration);

  const Buffer& document_;
  const Workspace& workspace_;
  std::map<std::string, std::string> uris_;
  std::map<std::pair<std::string, Position>, std::string> summaries_;  ///< by URI
  std::set<std::uint32_t> explained_;                                  ///< offsets
};

}  // namespace weft::lsp
