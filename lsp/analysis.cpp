#include "lsp/analysis.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "lang/murphi/parser.h"
#include "lang/murphi/reader.h"
#include "lang/weft/reader.h"
#include "lsp/directives.h"
#include "lsp/files.h"
#include "lsp/glossary.h"
#include "lsp/outline.h"

namespace weft::lsp {
namespace {

using weftlang::Program;
using weftlang::syntax::Decl;
using weftlang::syntax::DeclPtr;
using Severity = Problem::Severity;

/// Calls `note` with the errors that `read` throws, or the warnings of the model that it returns.
void diagnose(const std::function<std::unique_ptr<const ir::Model>()>& read,
              const std::function<void(Severity, const Diagnostic&)>& note) {
  try {
    const std::unique_ptr<const ir::Model> model = read();
    for (const Diagnostic& warning : model->warnings) note(Severity::Warning, warning);
  } catch (const InputError& error) {
    for (const Diagnostic& each : error.errors()) note(Severity::Error, each);
  }
}

void analyse_murphi(const Buffer& document, const Workspace& workspace, const Report& report) {
  const std::shared_ptr<const Source> source = tokenizable(document.source, murphi::tokenize);
  Findings parsed{.outline = outline_of(murphi::Parser(*source).salvage())};
  report(parsed);
  Glossary glossary(document, workspace);
  glossary.learn(source->path(), parsed.outline);
  report({.meanings = glossary.explain(murphi::resolve_names(source))});
  Findings checked;
  diagnose([&] { return murphi::read(document.source); },
           [&](Severity severity, const Diagnostic& each) {
             checked.problems.push_back({severity, range_of(each), each.message});
           });
  report(checked);
}

/// Makes each declaration, field and case stand for itself.
void declare_all(std::span<const DeclPtr> declarations, text::References& references) {
  const auto declare = [&](const auto& list) {
    for (const auto& each : list) references.declarations.push_back({each.name});
  };
  for (const DeclPtr& decl : declarations) {
    if (decl->kind == Decl::Kind::Import || decl->kind > Decl::Kind::Variant) continue;
    references.declarations.push_back({decl->name});
    declare(decl->parameters);
    declare(decl->cases);
    for (const weftlang::syntax::Case& each : decl->cases) declare(each.fields);
    declare_all(decl->members, references);
  }
}

class WeftAnalysis {
 public:
  WeftAnalysis(const Buffer& document, const Workspace& workspace, const Report& report)
      : path_(document.source->path()),
        report_(report),
        files_(workspace),
        glossary_(document, workspace),
        written_(files_.salvaged(path_).declarations) {}

  void run() {
    found_.outline = outline_of(written_);
    flush();
    const std::string root = files_.model_around(path_).value_or(path_);
    for (const std::string& path : files_.closure(root)) {
      found_.files.push_back(uri_of(path));
      glossary_.learn(path, outline_of(files_.salvaged(path).declarations));
    }
    link_imports();
    flush();

    if (!check(root)) resolve_names(root);
    // A model may override what its part declares, and then never lowers that.
    if (root != path_) resolve_names(path_);
    text::References rest;
    declare_all(written_, rest);
    flush(rest);
  }

 private:
  void flush(const text::References& references = {}) {
    std::ranges::move(glossary_.explain(references), std::back_inserter(found_.meanings));
    report_(std::exchange(found_, {}));
  }

  void link_imports() {
    for (const DeclPtr& decl : written_) {
      if (decl->kind != Decl::Kind::Import) continue;
      const Source& target = *files_.salvaged(Files::target_of(*decl)).source;
      if (target.text().empty()) continue;
      found_.meanings.push_back({{glossary_.uri(target.path())}, std::string(target.line(1)), {range_of(decl->name)}});
    }
  }

  /// False if the files do not even parse.
  bool check(const std::string& root) {
    try {
      lower(files_.program(root), true);
      return true;
    } catch (const InputError& error) {
      for (const Diagnostic& each : error.errors()) note(Severity::Error, each, lang::default_variant);
      flush();
      return false;
    }
  }

  void resolve_names(const std::string& root) {
    try {
      lower(files_.salvaged_program(root), false);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): check() has said what is wrong
    }
  }

  void lower(const Program& program, bool is_whole) {
    for (const std::string& variant : program.variants()) {
      text::References references;
      diagnose(
          [&] {
            if (variant == lang::default_variant) resolve_directives(written_, program.design(variant), references);
            std::unique_ptr<const ir::Model> model = weftlang::read(program, variant, {}, &references);
            program.expectation(variant);
            return model;
          },
          [&](Severity severity, const Diagnostic& each) {
            if (is_whole) note(severity, each, variant);
          });
      flush(references);
    }
  }

  /// What is wrong in an imported file is shown at the import that leads there.
  void note(Severity severity, const Diagnostic& diagnostic, std::string_view variant) {
    Problem problem{severity, range_of(diagnostic), diagnostic.message};
    if (!noted_.emplace(diagnostic.file, problem.range.start, severity).second) return;
    if (variant != lang::default_variant) problem.message.append(" (in variant ").append(variant) += ')';
    if (!glossary_.is_document(diagnostic.file)) {
      const auto way = std::ranges::find_if(written_, [&](const DeclPtr& each) {
        return each->kind == Decl::Kind::Import && files_.leads_to(Files::target_of(*each), diagnostic.file);
      });
      // Otherwise it lies in the model around this part, and is shown there.
      if (way == written_.end()) return;
      problem.origin = {glossary_.uri(diagnostic.file), problem.range};
      problem.range = range_of((*way)->name);
      const std::string name = std::filesystem::path(diagnostic.file).filename();
      problem.message.insert(0, name + ":" + std::to_string(diagnostic.line) + ": ");
    }
    found_.problems.push_back(std::move(problem));
  }

  const std::string& path_;
  const Report& report_;
  Files files_;
  Glossary glossary_;
  const std::vector<DeclPtr>& written_;
  Findings found_;
  std::set<std::tuple<std::string, Position, Severity>> noted_;
};

}  // namespace

void analyse(const Buffer& document, const Workspace& workspace, const Report& report) {
  if (document.language == Language::Weft) {
    WeftAnalysis(document, workspace, report).run();
  } else {
    analyse_murphi(document, workspace, report);
  }
}

}  // namespace weft::lsp
