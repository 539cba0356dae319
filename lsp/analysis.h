#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lang/frontend.h"
#include "lsp/location.h"

namespace weft::lsp {

/// A Source drops one byte-order mark, but an editor that sends one counts it in its positions.
inline std::shared_ptr<const Source> verbatim(const std::string& path, std::string_view text) {
  return std::make_shared<const Source>(path, std::string("\ufeff").append(text));
}

/// A document as the editor has it, saved or not.
struct Buffer {
  std::string uri;
  const lang::Frontend* language = nullptr;
  std::shared_ptr<const Source> source;
};

/// The open documents, by the identity of their files.
using Workspace = std::map<std::string, Buffer>;

struct Problem {
  /// These are the protocol's numbers.
  enum class Severity : std::uint8_t { Error = 1, Warning = 2 };

  Severity severity = Severity::Error;
  Range range;
  std::string message;
  Location origin;  ///< its URI is empty unless the problem lies in an imported file
};

/// A text::DocumentSymbol, with the protocol's positions.
struct Symbol {
  std::string name;
  text::SymbolKind kind = text::SymbolKind::Variable;
  std::string detail;
  Range range;
  Range selectionRange;  ///< spelt as in the protocol, since the JSON takes its name
  std::vector<Symbol> children;
};

/// Something that is declared, and where the document names it.
struct Declaration {
  Location location;    ///< it has no URI if the declaration is in no file
  std::string summary;  ///< the text for a hover, in the document's language
  std::vector<Range> uses;
};

struct Occurrence {
  const Declaration* declaration = nullptr;
  Range range;
};

/// An analysis gives these in instalments, the outline first.
struct AnalysisResult {
  std::vector<Symbol> outline;
  std::vector<Declaration> declarations;
  std::vector<Problem> problems;
  std::vector<std::string> files;  ///< the URIs of the files that were read, or tried
};

using Report = std::function<void(const AnalysisResult&)>;

/// Reads a document as `weft check` would, in each of its variants, and reports as it goes. It need not end, since the
/// constants of a model can run any code.
void analyse(const Buffer& document, const Workspace& workspace, const Report& report);

}  // namespace weft::lsp
