#pragma once

// From the text of TLA+ modules and a configuration to a Spec.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "lang/text/definition.h"
#include "lang/text/outline.h"
#include "lang/tla/spec/spec.h"
#include "lang/tla/syntax/configuration.h"
#include "lang/tla/syntax/tree.h"

namespace weft::tla {

struct SpecFiles {
  std::shared_ptr<const Source> file;  ///< a .tla or a .cfg
  std::string config;                  ///< a path, or empty for the one beside the spec
  std::vector<std::string> search_path;
  text::FileReader read;  ///< if it is empty, files are read from the disk
};

/// The root module, all modules that it needs, and the configuration.
struct ParsedSpec {
  const syntax::Module& root() const { return files.front()->module(); }
  bool has_configuration() const { return configuration.has_value(); }

  std::vector<std::string> paths;  ///< the root module, the configuration, then all other files; no standard module
  std::vector<std::shared_ptr<const Source>> sources;      ///< the root module comes first
  std::vector<std::unique_ptr<const syntax::File>> files;  ///< in the order in which SANY reads them
  std::vector<const syntax::Module*> modules;              ///< those of `files`, each after all that it needs
  std::optional<syntax::Configuration> configuration;
  std::vector<Diagnostic> warnings;
};

/// Throws InputError.
std::shared_ptr<const ParsedSpec> parse_spec(const SpecFiles& files);

/// The `definitions` have values as a configuration writes them, and override it. Throws InputError.
std::unique_ptr<Spec> resolve(const ParsedSpec& parsed, std::span<const text::Definition> definitions,
                              text::References* references = nullptr);

/// Throws InputError for the mistakes that can be found without a configuration.
void check_names(const ParsedSpec& parsed, text::References* references = nullptr);

}  // namespace weft::tla
