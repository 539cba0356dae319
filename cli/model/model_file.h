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
  /// An empty `variant` is the default. Throws InputError.
  std::unique_ptr<const ir::Model> lower(const std::string& variant, const text::ReadOptions& options) const;

  std::shared_ptr<const Source> source;
  std::optional<weftlang::Program> program;  ///< unless it is Murphi
};

}  // namespace weft::cli
