#include "lsp/glossary.h"

#include <algorithm>

namespace weft::lsp {

void Glossary::learn(const std::vector<text::DocumentSymbol>& outline) {
  for (const text::DocumentSymbol& symbol : outline) {
    if (!symbol.summary.empty())
      summaries_[{uri(symbol.selection.source->path()), symbol.selection.begin}] = symbol.summary;
    learn(symbol.children);
  }
}

std::vector<Meaning> Glossary::explain(const text::References& references) {
  using Key = std::pair<const Source*, std::uint32_t>;
  const auto key = [](Span span) { return Key(span.source, span.begin); };
  std::map<Key, text::References::Declaration> declarations;
  std::map<Key, Key> meant;
  std::map<Key, Span> names;
  const auto link = [&](Span name, Span declaration) {
    declarations.try_emplace(key(declaration), text::References::Declaration{declaration});
    if (!is_document(name.source->path())) return;
    meant[key(name)] = key(declaration);
    names[key(name)] = name;
  };
  for (const text::References::Declaration& each : references.declarations) {
    declarations[key(each.name)] = each;
    link(each.name, each.name);
  }
  for (const auto& [name, declaration] : references.uses) link(name, declaration);

  std::map<Key, std::vector<Range>> uses;
  for (const auto& [name, declaration] : meant) {
    if (explained_.insert(name.second).second) uses[declaration].push_back(range_of(names.at(name)));
  }
  std::vector<Meaning> meanings;
  for (auto& [declaration, ranges] : uses) {
    const text::References::Declaration& declared = declarations.at(declaration);
    meanings.push_back(
        {{uri(declared.name.source->path()), range_of(declared.name)}, summary(declared), std::move(ranges)});
  }
  return meanings;
}

std::string Glossary::summary(const text::References::Declaration& declaration) {
  const auto& [name, type, value] = declaration;
  const Source& source = *name.source;
  const auto written = summaries_.find({uri(source.path()), name.begin});
  if (written == summaries_.end()) {
    if (!type.empty()) return name.quote() + ": " + type;
    const std::string_view line = source.line(name.line());
    const auto start = static_cast<std::uint32_t>(line.data() - source.text().data());
    const auto indent = static_cast<std::uint32_t>(std::min(line.find_first_not_of(" \t"), line.size()));
    return Span{&source, start + indent, start + static_cast<std::uint32_t>(line.size())}.quote();
  }
  // The value is left out where the declaration is just that.
  const std::string& text = written->second;
  const std::string_view comment = document_.language->comment;
  const std::string literal = std::string(document_.language->editor.initializer) + value;
  const bool is_literal = text.ends_with(literal) || text.find((literal + "  ").append(comment)) != std::string::npos;
  return value.empty() || is_literal ? text : (text + "\n").append(comment) + " its value is " + value;
}

const std::string& Glossary::uri(const std::string& path) {
  const auto [known, is_new] = uris_.try_emplace(path);
  if (is_new) {
    const auto open = workspace_.find(identity_of(path));
    known->second = open == workspace_.end() ? uri_of(path) : open->second.uri;
  }
  return known->second;
}

}  // namespace weft::lsp
