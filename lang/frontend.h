#pragma once

// What a language gives to the command line and the language server. frontends.cpp lists the languages.

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "explorer/system.h"
#include "lang/ir/model.h"
#include "lang/system/options.h"
#include "lang/text/definition.h"
#include "lang/text/outline.h"

namespace weft::lang {

constexpr std::string_view default_variant = "default";

/// What a model says that a check of one of its variants will find.
struct Expectation {
  std::vector<std::string> violated;  ///< the properties that fail; none if it must verify, or only `holds` is given
  std::vector<std::string> holds;
  bool verified = true;
  std::vector<Span> written;  ///< the places of all those names
};

/// A System, with all that it needs to stay alive and all that a report says of its model.
class LoadedSystem {
 public:
  virtual ~LoadedSystem();

  virtual explorer::System& system() = 0;
  /// Returns the semantics that the model was given, in any form, for a checkpoint's digest.
  virtual std::string meaning() const = 0;
  /// Returns the name of what runs the model by now, which is the "engine" of the JSON.
  virtual std::string_view engine() const = 0;

  std::vector<std::shared_ptr<const Source>> sources;  ///< all that was read, a configuration too
  std::vector<std::string> settings;                   ///< as in `NODES = 3`
  std::vector<Diagnostic> warnings;
  std::string output;                   ///< what the model printed as it was loaded
  std::optional<Diagnostic> objection;  ///< why the System lacks some runs of the model
};

/// Where the rest of a model is, in a language that has configurations.
struct SearchPaths {
  std::string config;                ///< empty for the one beside the model
  std::vector<std::string> folders;  ///< where imports are looked for, after the model's own folder
};

/// A file that has been parsed, with all that it imports. It must give `paths`, and either `lower` or both `load` and
/// `diagnose`.
struct ParsedModel {
  std::vector<std::string> paths;       ///< the file's own path, then all others that it reads
  std::string summary;                  ///< the first line of the file's documentation
  std::vector<std::string> properties;  ///< the names of the default variant's properties
  std::vector<std::string> variants{std::string(default_variant)};  ///< the names of the variants, the default first
  std::map<std::string, std::string> variant_summaries;             ///< the documentation of variants, each on one line
  /// Returns what a variant expects. Throws InputError.
  std::function<Expectation(std::string_view variant)> expectation = [](std::string_view) { return Expectation{}; };
  /// Checks a variant and writes its IR. Throws InputError. Users of a language call it through lang::lower().
  std::function<std::unique_ptr<const ir::Model>(std::string_view variant, const text::ReadOptions&)> lower;
  /// Makes a System without the IR. Throws InputError. Users of a language call it through lang::load().
  std::function<std::unique_ptr<LoadedSystem>(const text::ReadOptions&, const SystemOptions&)> load;
  /// Checks the file for an editor, and returns the warnings. Throws InputError.
  std::function<std::vector<Diagnostic>(text::References*)> diagnose;
};

/// A modelling language.
struct Frontend {
  std::string_view name;                   ///< the name in messages; in lower case, an editor's language identifier
  std::string_view identifier;             ///< another identifier that editors have for it, if there is one
  std::vector<std::string_view> suffixes;  ///< the files' suffixes, with the dot and in lower case
  std::string_view comment;                ///< the marker that starts a comment to the end of the line
  std::string_view configuration;  ///< the one of those that a configuration has; without it, SearchPaths are unused
  bool has_variants = false;       ///< a file can declare variants, and what each expects
  bool declares_rest = false;      ///< a model says where it may rest, so no option needs to
  bool deadlock_is_stuck =
      false;  ///< a state in which any step is enabled is no deadlock, so no option needs to say so
  bool needs_initial_state = false;  ///< it is an error to have no initial state, or to leave a part of one unset
  /// Parses a file, and gets its imports from the reader. Throws InputError.
  std::function<ParsedModel(const std::shared_ptr<const Source>&, const text::FileReader&, const SearchPaths&)> parse;
  /// This is optional. Without it, an editor shows the errors and warnings of lower().
  text::EditorSupport editor;

  bool has_suffix(const std::filesystem::path& file) const {
    return std::ranges::count(suffixes, file.extension().string()) > 0;
  }
  /// Is the file one to take from a folder? It must say what to expect of it, or have a configuration beside it.
  bool is_model_in_folder(const std::filesystem::path& file) const;
};

/// Returns the language that has the path's suffix, in any case, or an editor's identifier; or else Murphi.
const Frontend& frontend_for(const std::string& path, std::string_view identifier = "");

/// Lowers a variant, and makes the checks that need the model to be run. Throws InputError.
std::unique_ptr<const ir::Model> lower(const Frontend& frontend, const ParsedModel& parsed, std::string_view variant,
                                       const text::ReadOptions& options, EngineChoice engine = EngineChoice::Interpret);

/// Makes the System of a variant, in any language. Throws InputError.
std::unique_ptr<LoadedSystem> load(const Frontend& frontend, const ParsedModel& parsed, std::string_view variant,
                                   const text::ReadOptions& reading, const SystemOptions& options);

/// Checks a variant for an editor, in any language, and returns its warnings. Throws InputError.
std::vector<Diagnostic> diagnose(const Frontend& frontend, const ParsedModel& parsed, std::string_view variant,
                                 text::References& references);

/// Returns the paths with the folders of the environment variable TLA_LIBRARY after their own.
SearchPaths with_library(SearchPaths paths);

/// Is the file in a folder `parts`, where files are kept for others to import?
inline bool is_among_parts(const std::filesystem::path& file) { return file.parent_path().filename() == "parts"; }

}  // namespace weft::lang
