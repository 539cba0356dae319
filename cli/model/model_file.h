#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "cli/common/library.h"
#include "lang/frontend.h"

namespace weft::cli {

/// A model that the command line names, parsed in the language that its suffix stands for.
struct ModelFile {
  /// Takes a path, or a name in the library. Throws InputError.
  explicit ModelFile(const std::string& name, const lang::SearchPaths& given = {})
      : ModelFile(Source::read(find_model(name)), given) {}
  ModelFile(std::shared_ptr<const Source> text, lang::SearchPaths given);

  std::vector<std::string> paths() const { return parsed.paths; }
  bool has_variants() const { return language->has_variants; }
  bool declares_rest() const { return language->declares_rest; }
  std::vector<std::string> variants() const { return parsed.variants; }
  lang::Expectation expectation(const std::string& variant) const { return parsed.expectation(variant); }
  /// Makes the System of a variant. An empty `variant` is the default. Throws InputError.
  std::unique_ptr<lang::LoadedSystem> load(const std::string& variant, const text::ReadOptions& reading,
                                           const lang::SystemOptions& options) const;

  std::shared_ptr<const Source> source;
  const lang::Frontend* language;
  lang::SearchPaths search;  ///< as the command line gives them
  lang::ParsedModel parsed;
};

}  // namespace weft::cli
