#include "lsp/analysis.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "lsp/symbol_index.h"

namespace weft::lsp {
namespace {

namespace fs = std::filesystem;
using Severity = Problem::Severity;

/// Returns the text with blanks from the error to the end of its line, so that the rest keeps its positions.
std::shared_ptr<const Source> blanked(const Source& source, const Diagnostic& error) {
  const std::string_view line = source.line(error.line);
  const std::size_t start = line.data() - source.text().data();
  std::size_t kept = 0;
  for (std::size_t characters = 0; kept < line.size(); ++kept) {
    characters += count_characters(line.substr(kept, 1));
    if (characters == error.column) break;
  }
  return verbatim(source.path(),
                  std::string(source.text()).replace(start + kept, line.size() - kept, line.size() - kept, ' '));
}

std::vector<Symbol> with_positions(const std::vector<text::DocumentSymbol>& outline) {
  std::vector<Symbol> symbols;
  symbols.reserve(outline.size());
  for (const auto& [name, kind, detail, range, selection, summary, children] : outline)
    symbols.push_back({name, kind, detail, range_of(range), range_of(selection), with_positions(children)});
  return symbols;
}

/// The files that one analysis reads: from the editor if they are open there, and else from the disk.
class Files {
 public:
  /// What can be parsed of a file. It is empty if the file cannot be read.
  struct Recovered {
    std::shared_ptr<const Source> source;
    text::Outline outline;
  };

  Files(const Workspace& workspace, const lang::Frontend& language) : workspace_(workspace), language_(language) {}

  /// Throws InputError.
  std::shared_ptr<const Source> read(const std::string& path) const {
    const auto open = workspace_.find(identity_of(path));
    return open == workspace_.end() ? Source::read(path) : verbatim(path, open->second.source->text());
  }

  const Recovered& recovered(const std::string& path) {
    constexpr int most_blanked_lines = 20;
    const auto [known, is_new] = recovered_.try_emplace(path, Recovered{verbatim(path, "")});
    std::shared_ptr<const Source> source;
    for (int lines = 0; is_new && lines < most_blanked_lines; ++lines) {
      try {
        if (!source) source = read(path);
        return known->second = {source, language_.editor.outline(*source)};
      } catch (const InputError& error) {
        if (error.errors().front().line == 0) break;
        source = blanked(*source, error.errors().front());
      }
    }
    return known->second;
  }

  /// Returns the path, and those that it imports, directly or not.
  std::vector<std::string> closure(const std::string& path) {
    std::vector<std::string> paths{path};
    std::set<std::string> seen{identity_of(path)};
    for (std::size_t i = 0; i < paths.size(); ++i) {
      for (const text::Outline::Import& each : recovered(paths[i]).outline.imports) {
        if (seen.insert(identity_of(each.path)).second) paths.push_back(each.path);
      }
    }
    return paths;
  }

  bool leads_to(const std::string& start, const std::string& goal) {
    return std::ranges::count(closure(start), identity_of(goal), identity_of) > 0;
  }

  /// A file in a folder `parts` may use names that only a model declares. Returns such a model: an open one, or else
  /// the first beside that folder. Any other file is its own root.
  std::string root_for(const std::string& path) {
    if (!lang::is_among_parts(path)) return path;
    std::vector<std::string> models;
    std::error_code error;
    for (fs::directory_iterator entry(fs::path(path).parent_path().parent_path(), error), end; !error && entry != end;
         entry.increment(error)) {
      if (language_.has_suffix(entry->path())) models.push_back(entry->path());
    }
    std::ranges::sort(models);
    for (const auto& [identity, buffer] : workspace_) {
      if (buffer.language == &language_ && !lang::is_among_parts(buffer.source->path()))
        models.insert(models.begin(), buffer.source->path());
    }
    const auto found = std::ranges::find_if(models, [&](const std::string& model) { return leads_to(model, path); });
    return found == models.end() ? path : *found;
  }

 private:
  const Workspace& workspace_;
  const lang::Frontend& language_;
  std::map<std::string, Recovered> recovered_;
};

class Analysis {
 public:
  Analysis(const Buffer& document, const Workspace& workspace, const Report& report)
      : path_(document.source->path()),
        language_(*document.language),
        report_(report),
        files_(workspace, language_),
        index_(document, workspace),
        outline_(files_.recovered(path_).outline) {}

  void run() {
    pending_.outline = with_positions(outline_.symbols);
    flush();
    root_ = files_.root_for(path_);
    for (const std::string& path : files_.closure(root_)) {
      pending_.files.push_back(uri_of(path));
      index_.add_summaries(files_.recovered(path).outline.symbols);
    }
    for (const auto& [name, path] : outline_.imports) {
      const Source& target = *files_.recovered(path).source;
      if (!target.text().empty())
        pending_.declarations.push_back({{index_.uri(path)}, std::string(target.line(1)), {range_of(name)}});
    }
    flush();

    check();
    if (!has_references_) resolve_names(root_);
    // A model may override what its part declares, and then never lowers that.
    if (root_ != path_) resolve_names(path_);
    flush(outline_.declared);
  }

 private:
  void flush(const text::References& references = {}) {
    has_references_ = has_references_ || !references.uses.empty() || !references.declarations.empty();
    std::ranges::move(index_.declarations_in(references), std::back_inserter(pending_.declarations));
    report_(std::exchange(pending_, {}));
  }

  void check() {
    try {
      const lang::ParsedModel parsed =
          language_.parse(files_.read(root_), std::bind_front(&Files::read, &files_), lang::with_library({}));
      std::ranges::transform(parsed.paths, std::back_inserter(pending_.files), uri_of);
      for (const std::string& variant : parsed.variants) check(parsed, variant);
    } catch (const InputError& error) {
      for (const Diagnostic& each : error.errors()) note(Severity::Error, each, lang::default_variant);
      flush();
    }
  }

  void check(const lang::ParsedModel& parsed, const std::string& variant) {
    text::References references;
    try {
      const std::vector<Diagnostic> warnings = lang::diagnose(language_, parsed, variant, references);
      parsed.expectation(variant);
      for (const Diagnostic& each : warnings) note(Severity::Warning, each, variant);
    } catch (const InputError& error) {
      for (const Diagnostic& each : error.errors()) note(Severity::Error, each, variant);
    }
    flush(references);
  }

  void resolve_names(const std::string& root) {
    if (!language_.editor.resolve_names) return;
    const auto read = [this](const std::string& path) { return files_.recovered(path).source; };
    try {
      language_.editor.resolve_names(read(root), read, std::bind_front(&Analysis::flush, this));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): check() has said what is wrong
    }
  }

  /// What is wrong in an imported file is shown at the import that leads there, and what variants share is shown once.
  void note(Severity severity, const Diagnostic& diagnostic, std::string_view variant) {
    Problem problem{severity, range_of(diagnostic), diagnostic.message};
    if (language_.has_variants && !noted_.emplace(diagnostic.file, problem.range.start, severity).second) return;
    if (variant != lang::default_variant) problem.message.append(" (in variant ").append(variant) += ')';
    if (!index_.is_document(diagnostic.file)) {
      const auto way = std::ranges::find_if(
          outline_.imports, [&](const auto& each) { return files_.leads_to(each.path, diagnostic.file); });
      const bool has_way = way != outline_.imports.end();
      // It lies in the model around this part, and is shown there.
      if (!has_way && root_ != path_) return;
      problem.origin = {index_.uri(diagnostic.file), problem.range};
      problem.range = has_way ? range_of(way->name) : Range{};
      const std::string name = fs::path(diagnostic.file).filename();
      problem.message.insert(0, name + ":" + std::to_string(diagnostic.line) + ": ");
    }
    pending_.problems.push_back(std::move(problem));
  }

  const std::string& path_;
  const lang::Frontend& language_;
  const Report& report_;
  Files files_;
  SymbolIndex index_;
  const text::Outline& outline_;
  std::string root_;
  AnalysisResult pending_;
  bool has_references_ = false;
  std::set<std::tuple<std::string, Position, Severity>> noted_;
};

}  // namespace

void analyse(const Buffer& document, const Workspace& workspace, const Report& report) {
  Analysis(document, workspace, report).run();
}

}  // namespace weft::lsp
