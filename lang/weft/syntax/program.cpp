#include "lang/weft/syntax/program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/file_identity.h"
#include "lang/weft/syntax/parser.h"
#include "lang/weft/syntax/patch.h"
#include "lang/weft/syntax/slips.h"

namespace weft::weftlang {
namespace {

using syntax::Decl;
using syntax::DeclPtr;
using Kind = Decl::Kind;

std::string_view documentation_in(std::string_view line) {
  return line.starts_with("///") ? line.substr(std::min(line.find_first_not_of("/ "), line.size())) : "";
}

std::filesystem::path folder_of(const std::filesystem::path& file) { return file_identity(file.parent_path() / "."); }

}  // namespace

Program::Program(const std::shared_ptr<const Source>& source, text::FileReader reader, Mistakes mistakes)
    : read_(std::move(reader)), mistakes_(mistakes) {
  load(source, true);
  for (const auto& [file, changes] : extensions_) {
    const std::set<const Source*> imported = imported_by(file);
    extend(written_.declarations, changes, [&](const Source* other) { return imported.contains(other); });
  }
  if (written_.declarations.empty()) throw InputError({.file = source->path(), .message = "the file holds no model"});
}

void Program::load(const std::shared_ptr<const Source>& source, bool is_root) {
  loaded_[file_identity(source->path())] = source.get();
  std::vector<DeclPtr> changes;
  written_.sources.push_back(source);
  for (const DeclPtr& decl :
       mistakes_ == Mistakes::Skip ? Parser(*source).parse_with_recovery() : Parser(*source).file()) {
    if (decl->kind == Kind::Variant || decl->kind == Kind::Expect) {
      if (!is_root) continue;
      if (decl->kind == Kind::Variant && std::ranges::count(variants(), decl->name.text()) > 0) {
        throw InputError(decl->name, fmt::format("there is already a variant '{}'", decl->name.text()));
      }
      (decl->kind == Kind::Variant ? variants_ : expectations_).push_back(decl);
    } else if (decl->kind == Kind::Import) {
      imports_.emplace(source.get(), load_import(*decl));
    } else {
      (decl->overrides || decl->owner ? changes : written_.declarations).push_back(decl);
    }
  }
  extensions_.emplace_back(source.get(), std::move(changes));
}

const Source* Program::load_import(const Decl& decl) {
  const auto path = std::filesystem::path(decl.name.source->path()).parent_path() / decl.text;
  if (const auto known = loaded_.find(file_identity(path)); known != loaded_.end()) {
    // A link in another folder would find other files for its imports, and a file is read only once.
    const Source* const first = known->second;
    const bool is_loading = std::ranges::none_of(extensions_, [&](const auto& each) { return each.first == first; });
    if ((is_loading || imports_.contains(first)) && folder_of(path) != folder_of(first->path()))
      throw InputError(
          decl.name,
          fmt::format("this is {} by another path, from which its imports would differ; use one path", first->path()));
    return first;
  }
  std::shared_ptr<const Source> imported;
  try {
    imported = read_(path);
  } catch (const InputError& error) {
    throw InputError(decl.name, fmt::format("{}: {}", path.string(), error.what()));
  }
  load(imported, false);
  return imported.get();
}

std::set<const Source*> Program::imported_by(const Source* file) const {
  std::set<const Source*> found;
  for (std::vector<const Source*> todo{file}; !todo.empty();) {
    const auto [first, last] = imports_.equal_range(todo.back());
    todo.pop_back();
    for (auto each = first; each != last; ++each) {
      if (each->second != file && found.insert(each->second).second) todo.push_back(each->second);
    }
  }
  return found;
}

std::string Program::summary() const { return std::string(documentation_in(written_.sources.front()->line(1))); }

std::string Program::summary_of(std::string_view variant) const {
  if (variant == default_variant) return "";
  const Span name = variant_named(variant, nullptr).name;
  std::vector<std::string_view> lines;
  for (unsigned line = name.line() - 1; line > 0 && name.source->line(line).starts_with("///"); --line)
    lines.insert(lines.begin(), documentation_in(name.source->line(line)));
  return fmt::format("{}", fmt::join(lines, " "));
}

std::vector<std::string> Program::variants() const {
  std::vector<std::string> names{std::string(default_variant)};
  for (const DeclPtr& variant : variants_) names.emplace_back(variant->name.text());
  return names;
}

const Decl& Program::variant_named(std::string_view name, const Span* where) const {
  const auto found = std::ranges::find(variants_, name, [](const DeclPtr& each) { return each->name.text(); });
  if (found != variants_.end()) return **found;
  if (where != nullptr) refuse_name(*where, "variant", variants_);
  throw InputError(
      {.file = written_.sources.front()->path(),
       .message = fmt::format("there is no variant '{}'; the model has {}", name, fmt::join(variants(), ", "))});
}

Module Program::design(std::string_view variant) const {
  Module result = written_;
  if (variant != default_variant) apply(variant_named(variant, nullptr), result, 0);
  return result;
}

void Program::apply(const Decl& variant, Module& design, std::size_t depth) const {
  if (depth > variants_.size()) throw InputError(variant.name, "this variant starts from itself");
  if (variant.owner && variant.owner->text() != default_variant)
    apply(variant_named(variant.owner->text(), &*variant.owner), design, depth + 1);
  std::vector<DeclPtr>& all = design.declarations;
  const auto find = [&](Span name, Kind kind) {
    return std::ranges::find_if(
        all, [&](const DeclPtr& each) { return each->kind == kind && each->name.text() == name.text(); });
  };
  for (const DeclPtr& change : in_order_of_patching(variant.members)) {
    if (change->kind == Kind::Setting) {
      if (find(change->name, Kind::Const) != all.end())
        throw InputError(change->name, "only a 'param' can be set, and this is a 'const'");
      if (find(change->name, Kind::Param) == all.end()) refuse_name(change->name, "parameter", all);
      design.settings[change->name.text()] = change->value;
    } else if (change->kind != Kind::Expect) {
      if (change->kind == Kind::Param) design.settings.erase(change->name.text());
      patch(all, change, variant.members);
    }
  }
  check_added_functions(variant, design);
}

Expectation Program::expectation(std::string_view variant) const {
  Expectation result;
  bool says_verified = false;
  for (const DeclPtr& decl : variant == default_variant ? expectations_ : variant_named(variant, nullptr).members) {
    if (decl->kind != Kind::Expect) continue;
    says_verified = says_verified || decl->text == "verified";
    result.verified = says_verified;
    for (const Span name : decl->names) {
      (decl->text == "holds" ? result.holds : result.violated).emplace_back(name.text());
      result.written.push_back(name);
    }
    if (says_verified && !result.violated.empty())
      throw InputError(decl->name, "a variant cannot be both verified and violated");
  }
  return result;
}

}  // namespace weft::weftlang
