#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "lang/text/outline.h"
#include "lsp/analysis.h"

namespace weft::lsp {

/// Turns the references of a front end into the declarations and uses of one document's names.
class SymbolIndex {
 public:
  SymbolIndex(const Buffer& document, const Workspace& workspace) : document_(document), workspace_(workspace) {}

  /// Takes the summaries of a file's declarations from its outline.
  void add_summaries(const std::vector<text::DocumentSymbol>& outline) {
    for (const text::DocumentSymbol& symbol : outline) {
      if (!symbol.summary.empty())
        summaries_[{uri(symbol.selection.source->path()), symbol.selection.begin}] = symbol.summary;
      add_summaries(symbol.children);
    }
  }

  /// Returns the declarations of the names that no earlier call has covered.
  std::vector<Declaration> declarations_in(const text::References& references) {
    using Key = std::pair<const Source*, std::uint32_t>;
    const auto key = [](Span span) { return Key(span.source, span.begin); };
    std::map<Key, text::References::Declaration> declared;
    std::map<Key, text::References::Use> resolved;
    const auto link = [&](Span name, Span declaration) {
      declared.try_emplace(key(declaration), text::References::Declaration{declaration});
      if (is_document(name.source->path())) resolved[key(name)] = {name, declaration};
    };
    for (const text::References::Declaration& each : references.declarations) {
      declared[key(each.name)] = each;
      link(each.name, each.name);
    }
    for (const auto& [name, declaration] : references.uses) link(name, declaration);

    std::map<Key, std::vector<Range>> uses;
    for (const auto& [place, use] : resolved) {
      if (returned_.insert(use.name.begin).second) uses[key(use.declaration)].push_back(range_of(use.name));
    }
    std::vector<Declaration> declarations;
    for (auto& [declaration, ranges] : uses) {
      const text::References::Declaration& each = declared.at(declaration);
      const Location location =
          is_built_in(each.name) ? Location{} : Location{uri(each.name.source->path()), range_of(each.name)};
      declarations.push_back({location, summary(each), std::move(ranges)});
    }
    return declarations;
  }

  bool is_document(const std::string& path) { return uri(path) == document_.uri; }
  /// Returns a file's URI; for an open file, the one that the editor uses.
  const std::string& uri(const std::string& path) {
    const auto [known, is_new] = uris_.try_emplace(path);
    if (is_new) {
      const auto open = workspace_.find(identity_of(path));
      known->second = open == workspace_.end() ? uri_of(path) : open->second.uri;
    }
    return known->second;
  }

 private:
  /// A source that is built into the program has a path such as `<standard>/Bags.tla`, which no editor can open.
  static bool is_built_in(Span name) { return name.source->path().starts_with('<'); }

  std::string summary(const text::References::Declaration& declaration) {
    const auto& [name, type, value] = declaration;
    const Source& source = *name.source;
    if (is_built_in(name)) {
      const std::string_view line = source.line(name.line());
      return std::string(trimmed(line.substr(0, line.find(trimmed(document_.language->editor.initializer)))));
    }
    const auto written = summaries_.find({uri(source.path()), name.begin});
    if (written == summaries_.end())
      return type.empty() ? text::line_span(source, name.line()).quote() : name.quote() + ": " + type;
    // The value is left out where the declaration is just that.
    const std::string& text = written->second;
    const std::string_view comment = document_.language->comment;
    const std::string literal = std::string(document_.language->editor.initializer) + value;
    const bool is_literal = text.ends_with(literal) || text.find((literal + "  ").append(comment)) != std::string::npos;
    return value.empty() || is_literal ? text : (text + "\n").append(comment) + " its value is " + value;
  }

  const Buffer& document_;
  const Workspace& workspace_;
  std::map<std::string, std::string> uris_;
  std::map<std::pair<std::string, std::uint32_t>, std::string> summaries_;  ///< summaries by URI and offset
  std::set<std::uint32_t> returned_;  ///< the offsets of the names that have been returned
};

}  // namespace weft::lsp
