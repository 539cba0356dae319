#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lang/text/definition.h"
#include "lang/weft/syntax/program.h"

namespace weft::ir {
struct Model;
}

namespace weft::cli {

/// A model in either language, told apart by the file's suffix.
struct ModelFile {
  /// A path, or a name in the library. Throws InputError.
  explicit ModelFile(const std::string& name);

  /// Its own, and those that it imports.
  std::vector<std::string> paths() const;
  bool has_variants() const { return program.has_value(); }
  /// Does its language say where a model may rest, so that no option needs to?
  bool declares_rest() const { return program.has_value(); }
  /// The default comes first, and is the only one in a language without variants.
  std::vector<std::string> variants() const {
    return program ? program->variants() : std::vector<std::string>{"default"};
  }
  lang::Expectation expectation(const std::string& variant) const {
    return program ? program->expectation(variant) : lang::Expectation{};
  }
  /// An empty `variant` is the default. Throws InputError.
  std::unique_ptr<const ir::Model> lower(const std::string& variant, const text::ReadOptions& options) const;

  std::shared_ptr<const Source> source;
  std::optional<weftlang::Program> program;  ///< unless it is Murphi
};

}  // namespace weft::cli
