#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "cli/common/library.h"
#include "lang/frontend.h"
#include "lang/ir/model.h"

namespace weft::cli {

/// A model that the command line names, parsed in the language that its suffix stands for.
struct ModelFile {
  /// Takes a path, or a name in the library. Throws InputError.
  explicit ModelFile(const std::string& name)
      : source(Source::read(find_model(name))),
        language(&lang::frontend_for(source->path())),
        parsed(language->parse(source, Source::read)) {}

  std::vector<std::string> paths() const { return parsed.paths; }
  bool has_variants() const { return language->has_variants; }
  bool declares_rest() const { return language->declares_rest; }
  std::vector<std::string> variants() const { return parsed.variants; }
  lang::Expectation expectation(const std::string& variant) const { return parsed.expectation(variant); }
  /// Lowers a variant to the IR. An empty `variant` is the default. Throws InputError.
  std::unique_ptr<const ir::Model> lower(const std::string& variant, const text::ReadOptions& options) const {
    if (!has_variants() && !variant.empty())
      throw InputError(
          {.file = source->path(), .message = "a " + std::string(language->name) + " model has no variants"});
    return lang::lower(*language, parsed, variant.empty() ? lang::default_variant : variant, options);
  }

  std::shared_ptr<const Source> source;
  const lang::Frontend* language;
  lang::ParsedModel parsed;
};

}  // namespace weft::cli
