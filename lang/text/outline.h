#pragma once

// What a language can tell an editor, beyond its errors and warnings.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "lang/text/references.h"

namespace weft::text {

/// The Language Server Protocol's numbers, of the kinds that every client knows.
enum class SymbolKind : std::uint8_t {
  Module = 2,
  Namespace = 3,
  Class = 5,
  Method = 6,
  Property = 7,
  Field = 8,
  Constructor = 9,
  Enum = 10,
  Interface = 11,
  Function = 12,
  Variable = 13,
  Constant = 14,
};

struct DocumentSymbol {
  std::string name;
  SymbolKind kind = SymbolKind::Variable;
  std::string detail;
  Span range;
  Span selection;
  std::string summary;  ///< its comments and its head, as they are written
  std::vector<DocumentSymbol> children;
};

/// What one file's syntax shows, with no name resolved.
struct Outline {
  struct Import {
    Span name;
    std::string path;
  };

  std::vector<DocumentSymbol> symbols;
  std::vector<Import> imports;
  References declared;  ///< the names that stand for themselves, even in code that is never lowered
};

/// Returns the text at a path, which an editor may not have saved. Throws InputError.
using FileReader = std::function<std::shared_ptr<const Source>(const std::string& path)>;
using ReferenceSink = std::function<void(const References&)>;

struct EditorSupport {
  std::string_view initializer;  ///< the text just before a constant's value, in its declaration
  /// Skips what does not parse. After an InputError, it is called again with the rest of that line blanked.
  std::function<Outline(const Source&)> outline = [](const Source&) { return Outline{}; };
  /// Resolves the names that it can, despite mistakes. It is called if lowering fills no ReadOptions::references.
  std::function<void(const std::shared_ptr<const Source>&, const FileReader&, const ReferenceSink&)> resolve_names;
};

/// Returns `head` after `prefix`, with the comments above and beside it, less the indentation that its lines share.
std::string excerpt(Span head, std::string_view comment, std::string_view prefix = "");
/// Returns the span of a line, without its indentation.
Span line_span(const Source& source, unsigned number);
/// Returns the span from the start of `whole` to the first `mark` after `last`, which is included.
Span through_next(Span whole, Span last, char mark);

}  // namespace weft::text
