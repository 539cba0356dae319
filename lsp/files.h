#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lang/text/token.h"
#include "lang/weft/syntax/program.h"
#include "lsp/workspace.h"

namespace weft::lsp {

/// The text with blanks in place of each line's end from where `tokenize` fails, so that the rest keeps its positions.
std::shared_ptr<const Source> tokenizable(std::shared_ptr<const Source> source,
                                          std::vector<text::Token> (&tokenize)(const Source&));

/// The `.weft` files that one analysis reads: from the editor if they are open there, and else from the disk.
class Files {
 public:
  /// What can be parsed of a file.
  struct Salvaged {
    std::shared_ptr<const Source> source;
    std::vector<weftlang::syntax::DeclPtr> declarations;
  };

  explicit Files(const Workspace& workspace) : workspace_(workspace) {}

  /// Throws InputError.
  std::shared_ptr<const Source> read(const std::string& path) const;
  /// Empty if it cannot be read.
  const Salvaged& salvaged(const std::string& path);

  /// These throw InputError, the second only if no declaration is left or they do not fit together.
  weftlang::Program program(const std::string& path) const;
  weftlang::Program salvaged_program(const std::string& path);

  /// The path that an `import` names.
  static std::string target_of(const weftlang::syntax::Decl& decl);
  /// The path, and those that it imports, directly or not.
  std::vector<std::string> closure(const std::string& path);
  bool leads_to(const std::string& start, const std::string& goal);
  /// A file in a folder `parts` may use names that only a model declares. This finds one, if there is any: an open one,
  /// or else the first beside that folder.
  std::optional<std::string> model_around(const std::string& path);

 private:
  const Workspace& workspace_;
  std::map<std::string, Salvaged> salvaged_;
};

}  // namespace weft::lsp
