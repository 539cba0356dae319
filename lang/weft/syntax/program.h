#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/frontend.h"
#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

using lang::default_variant;
using lang::Expectation;

/// The declarations of one variant, with its patches applied.
struct Module {
  std::vector<syntax::DeclPtr> declarations;
  std::map<std::string_view, syntax::ExprPtr> settings;  ///< the values of parameters
  std::vector<std::shared_ptr<const Source>> sources;

  bool has(syntax::Decl::Kind kind) const { return std::ranges::count(declarations, kind, &syntax::Decl::kind) > 0; }
};

/// A file, with all that it imports, and its variants.
class Program {
 public:
  /// What becomes of code that does not parse.
  enum class Mistakes : std::uint8_t { Refuse, Skip };

  /// Throws InputError.
  explicit Program(const std::shared_ptr<const Source>& source, text::FileReader reader = Source::read,
                   Mistakes mistakes = Mistakes::Refuse);

  /// Returns the first line of the file's documentation.
  std::string summary() const;
  /// Returns the documentation of a variant, on one line.
  std::string summary_of(std::string_view variant) const;
  /// Returns the names of the variants, the default first.
  std::vector<std::string> variants() const;
  /// These throw InputError.
  Module design(std::string_view variant) const;
  Expectation expectation(std::string_view variant) const;

 private:
  void load(const std::shared_ptr<const Source>& source, bool is_root);
  const Source* load_import(const syntax::Decl& decl);
  /// Returns the files that `file` imports, directly or not.
  std::set<const Source*> imported_by(const Source* file) const;
  const syntax::Decl& variant_named(std::string_view name, const Span* where) const;
  void apply(const syntax::Decl& variant, Module& design, std::size_t depth) const;

  text::FileReader read_;
  Mistakes mistakes_;
  Module written_;
  std::vector<syntax::DeclPtr> variants_;
  std::vector<syntax::DeclPtr> expectations_;
  std::map<std::filesystem::path, const Source*> loaded_;
  std::multimap<const Source*, const Source*> imports_;
  /// Each file's overrides and new members of nodes, after those of the files that it imports.
  std::vector<std::pair<const Source*, std::vector<syntax::DeclPtr>>> extensions_;
};

}  // namespace weft::weftlang
