#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lang/weft/syntax.h"

namespace weft::language {

struct Expectation {
  std::vector<std::string> violated;  ///< none if the variant must verify, or only `holds` is given
  std::vector<std::string> holds;
  bool verified = true;
};

/// The declarations of one variant, with its patches applied.
struct Design {
  std::vector<syntax::DeclPtr> declarations;
  std::map<std::string_view, syntax::ExprPtr> settings;  ///< of parameters
  std::vector<std::shared_ptr<const Source>> sources;
};

/// A file, with all that it imports, and its variants.
class Program {
 public:
  static constexpr std::string_view default_variant = "default";

  /// Throws InputError.
  explicit Program(const std::shared_ptr<const Source>& source);

  /// The first line of the file's documentation.
  std::string summary() const;
  /// The documentation of a variant, on one line.
  std::string summary_of(std::string_view variant) const;
  /// Itself, and all that it imports.
  const std::set<std::filesystem::path>& files() const { return loaded_; }
  /// The default first.
  std::vector<std::string> variants() const;
  /// These throw InputError.
  Design design(std::string_view variant) const;
  Expectation expectation(std::string_view variant) const;

 private:
  void load(const std::shared_ptr<const Source>& source, bool is_root);
  const syntax::Decl& variant_named(std::string_view name, const Span* where) const;
  void apply(const syntax::Decl& variant, Design& design, std::size_t depth) const;

  Design written_;
  std::vector<syntax::DeclPtr> variants_;
  std::vector<syntax::DeclPtr> expectations_;
  std::set<std::filesystem::path> loaded_;
};

}  // namespace weft::language
