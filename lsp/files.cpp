#include "lsp/files.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "lang/weft/syntax/parser.h"
#include "lsp/location.h"

namespace weft::lsp {

namespace fs = std::filesystem;
using weftlang::syntax::Decl;

std::shared_ptr<const Source> tokenizable(std::shared_ptr<const Source> source,
                                          std::vector<text::Token> (&tokenize)(const Source&)) {
  constexpr int most_lines = 20;
  for (int blanked = 0; blanked < most_lines; ++blanked) {
    try {
      tokenize(*source);
      return source;
    } catch (const InputError& error) {
      const Diagnostic& flaw = error.errors().front();
      if (flaw.line == 0) break;
      const std::string_view line = source->line(flaw.line);
      const std::size_t start = line.data() - source->text().data();
      std::size_t kept = 0;
      for (std::size_t characters = 0; kept < line.size(); ++kept) {
        characters += count_characters(line.substr(kept, 1));
        if (characters == flaw.column) break;
      }
      std::string text(source->text());
      text.replace(start + kept, line.size() - kept, line.size() - kept, ' ');
      source = verbatim(source->path(), text);
    }
  }
  return verbatim(source->path(), "");
}

std::shared_ptr<const Source> Files::read(const std::string& path) const {
  const auto open = workspace_.find(identity_of(path));
  return open == workspace_.end() ? Source::read(path) : verbatim(path, open->second.source->text());
}

const Files::Salvaged& Files::salvaged(const std::string& path) {
  const auto [known, is_new] = salvaged_.try_emplace(path);
  Salvaged& file = known->second;
  if (!is_new) return file;
  try {
    file.source = tokenizable(read(path), weftlang::tokenize);
    file.declarations = weftlang::Parser(*file.source).salvage();
  } catch (const InputError&) {
    file.source = verbatim(path, "");
  }
  return file;
}

weftlang::Program Files::program(const std::string& path) const {
  return weftlang::Program(read(path), {.read = [this](const std::string& other) { return read(other); }});
}

weftlang::Program Files::salvaged_program(const std::string& path) {
  return weftlang::Program(salvaged(path).source,
                           {[this](const std::string& other) { return salvaged(other).source; },
                            [this](const Source& source) { return salvaged(source.path()).declarations; }});
}

std::string Files::target_of(const Decl& decl) { return fs::path(decl.name.source->path()).parent_path() / decl.text; }

std::vector<std::string> Files::closure(const std::string& path) {
  std::vector<std::string> paths{path};
  std::set<std::string> seen{identity_of(path)};
  for (std::size_t i = 0; i < paths.size(); ++i) {
    for (const weftlang::syntax::DeclPtr& decl : salvaged(paths[i]).declarations) {
      if (decl->kind == Decl::Kind::Import && seen.insert(identity_of(target_of(*decl))).second)
        paths.push_back(target_of(*decl));
    }
  }
  return paths;
}

bool Files::leads_to(const std::string& start, const std::string& goal) {
  return std::ranges::count(closure(start), identity_of(goal), identity_of) > 0;
}

std::optional<std::string> Files::model_around(const std::string& path) {
  const auto is_part = [](const fs::path& file) { return file.parent_path().filename() == "parts"; };
  if (!is_part(path)) return std::nullopt;
  std::vector<std::string> models;
  std::error_code error;
  for (fs::directory_iterator entry(fs::path(path).parent_path().parent_path(), error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".weft") models.push_back(entry->path());
  }
  std::ranges::sort(models);
  for (const auto& [identity, buffer] : workspace_) {
    if (buffer.language == Language::Weft && !is_part(buffer.source->path()))
      models.insert(models.begin(), buffer.source->path());
  }
  const auto found = std::ranges::find_if(models, [&](const std::string& model) { return leads_to(model, path); });
  return found == models.end() ? std::nullopt : std::optional(*found);
}

}  // namespace weft::lsp
