#pragma once

// What a language gives to the command line and the language server. frontends.cpp lists the languages.

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "lang/ir/model.h"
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

/// A file that has been parsed, with all that it imports. Only `paths` and `lower` must be given.
struct ParsedModel {
  std::vector<std::string> paths;                                   ///< the file's own path, then those of its imports
  std::string summary;                                              ///< the first line of the file's documentation
  std::vector<std::string> properties;                              ///< the names of the default variant's properties
  std::vector<std::string> variants{std::string(default_variant)};  ///< the names of the variants, the default first
  std::map<std::string, std::string> variant_summaries;             ///< the documentation of variants, each on one line
  /// Returns what a variant expects. Throws InputError.
  std::function<Expectation(std::string_view variant)> expectation = [](std::string_view) { return Expectation{}; };
  /// Checks a variant and writes its IR. Throws InputError. Users of a language call it through lang::lower().
  std::function<std::unique_ptr<const ir::Model>(std::string_view variant, const text::ReadOptions&)> lower;
};

/// A modelling language.
struct Frontend {
  std::string_view name;                   ///< the name in messages; in lower case, an editor's language identifier
  std::vector<std::string_view> suffixes;  ///< the files' suffixes, with the dot and in lower case
  std::string_view comment;                ///< the marker that starts a comment to the end of the line
  bool has_variants = false;               ///< a file can declare variants, and what each expects
  bool declares_rest = false;              ///< a model says where it may rest, so no option needs to
  bool needs_initial_state = false;        ///< it is an error to have no initial state, or to leave a part of one unset
  /// Parses a file, and gets its imports from the reader. Throws InputError.
  std::function<ParsedModel(const std::shared_ptr<const Source>&, const text::FileReader&)> parse;
  /// This is optional. Without it, an editor shows the errors and warnings of lower().
  text::EditorSupport editor;

  bool has_suffix(const std::filesystem::path& file) const {
    return std::ranges::count(suffixes, file.extension().string()) > 0;
  }
};

/// Returns the language that has the path's suffix, in any case, or an editor's identifier; or else Murphi.
const Frontend& frontend_for(const std::string& path, std::string_view identifier = "");

/// Lowers a variant, and makes the checks that need the model to be run. Throws InputError.
std::unique_ptr<const ir::Model> lower(const Frontend& frontend, const ParsedModel& parsed, std::string_view variant,
                                       const text::ReadOptions& options);

/// Is the file in a folder `parts`, where files are kept for others to import?
inline bool is_among_parts(const std::filesystem::path& file) { return file.parent_path().filename() == "parts"; }

}  // namespace weft::lang
