#pragma once

// What the front ends have to say about one document.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lang/text/outline.h"
#include "lsp/location.h"

namespace weft::lsp {

struct Problem {
  /// The protocol's numbers.
  enum class Severity : std::uint8_t { Error = 1, Warning = 2 };

  Severity severity = Severity::Error;
  Range range;
  std::string message;
  Location origin;  ///< its URI is empty unless the problem lies in an imported file
};

/// A text::DocumentSymbol, with the protocol's positions.
struct Symbol {
  std::string name;
  text::SymbolKind kind{};
  std::string detail;
  Range range;
  Range selection;
  std::vector<Symbol> children;
};

/// Something that is declared, and where the document names it.
struct Meaning {
  Location declaration;
  std::string summary;  ///< in the document's language
  std::vector<Range> uses;
};

struct Mention {
  const Meaning* meaning = nullptr;
  Range range;
};

/// Of those that have a use there, the first. A cursor at the end of a name is at that name.
std::optional<Mention> mention_at(const std::vector<Meaning>& meanings, Position position);

/// Moves what is known about the document `uri` along with an edit, and drops the names that it changes.
void follow_edit(std::vector<Meaning>& meanings, const std::string& uri, const Source& before, const Source& after);

/// An analysis gives these in instalments, the outline first.
struct Findings {
  std::vector<Symbol> outline;
  std::vector<Meaning> meanings;
  std::vector<Problem> problems;
  std::vector<std::string> files;  ///< the URIs of those that were read, or tried

  void add(Findings more);
  bool has_errors() const;
};

}  // namespace weft::lsp
