#include "lang/tla/resolve/overrides.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "lang/tla/resolve/built_ins.h"

namespace weft::tla::resolver {
namespace {

/// Returns the arity of each parameter, those of the instances first.
std::vector<std::size_t> signature_of(const Target& target) {
  std::vector<std::size_t> arities;
  const auto add = [&](const Declaration* declaration) {
    for (const Declaration* parameter : declaration->parameters) arities.push_back(parameter->parameters.size());
  };
  std::ranges::for_each(target.instances, add);
  add(target.declaration);
  return arities;
}

std::string undefined_in(const Names& names, const Module& module, const std::string& name) {
  return fmt::format("module {} has no constant or definition '{}'{}", module.name.text(), name,
                     names.did_you_mean_in(module, name));
}

}  // namespace

Target configured_target(const Names& names, const Module& root, const Configuration::Name& name) {
  const auto built_in =
      std::ranges::find(built_ins(), name.text, [](const BuiltIn& row) { return row.declaration.name; });
  if (built_in != built_ins().end()) return {&built_in->declaration, {}};
  const std::optional<Target> target = names.find(root, name.text);
  if (!target) throw InputError(name.span, undefined_in(names, root, name.text));
  return *target;
}

Overrides::Overrides(const Names& names, const Module& root, std::span<const Configuration::Constant> constants,
                     std::vector<Diagnostic>& warnings)
    : names_(names), root_(root) {
  for (const Configuration::Constant& constant : constants) add(constant, warnings);
  for (const Configuration::Constant& constant : constants) {
    if (!constant.replacement) continue;
    const Override* further = find(configured_target(names, root, *constant.replacement), true);
    if (!constant.module && further != nullptr && further->replacement)
      throw InputError(constant.replacement->span, fmt::format("'{}' is itself replaced, so it cannot replace anything",
                                                               constant.replacement->text));
  }
  std::vector<Diagnostic> errors;
  for (const Declaration* parameter : names.of(root).parameters) {
    if (parameter->kind == Declaration::Kind::Variable || overrides_.contains(parameter)) continue;
    errors.push_back(Diagnostic::at(
        parameter->span, fmt::format("the constant '{0}' has no value; write 'CONSTANT {0} {1}' in the configuration",
                                     parameter->name, parameter->parameters.empty() ? "= ..." : "<- ...")));
  }
  if (!errors.empty()) throw InputError(std::move(errors));
}

void Overrides::add(const Configuration::Constant& constant, std::vector<Diagnostic>& warnings) {
  const Module* module = constant.module ? names_.find_module(constant.module->text) : &root_;
  if (constant.module && module == nullptr)
    throw InputError(constant.module->span, fmt::format("the spec uses no module '{}'", constant.module->text));
  const auto& [name, span] = constant.name;
  std::optional<Target> target = names_.find(*module, name);
  if (!target) {
    if (constant.replacement || !constant.is_from_file) throw InputError(span, undefined_in(names_, *module, name));
    // TLC passes over these, and many configurations have `a = a` only to introduce a model value.
    if (constant.value.text != name)
      warnings.push_back(Diagnostic::at(span, "this has no effect, since " + undefined_in(names_, *module, name)));
    return;
  }
  const Declaration& replaced = *target->declaration;
  if (replaced.kind == Declaration::Kind::Variable)
    throw InputError(span,
                     fmt::format("'{}' is a variable; a configuration sets only constants and definitions", name));
  if (constant.module && replaced.kind == Declaration::Kind::Constant)
    throw InputError(span,
                     fmt::format("'{}' is a constant, and only a definition can be replaced in one module", name));
  if (constant.module && names_.is_universal(replaced)) target->instances.clear();
  const std::vector<std::size_t> signature = signature_of(*target);
  if (!constant.arguments.empty() && signature != std::vector<std::size_t>(constant.arguments.size(), 0))
    throw InputError(span, fmt::format("'{}' takes {}, but is given {}", name, count_arguments(signature.size()),
                                       constant.arguments.size()));

  std::vector<Override>& list = overrides_[&replaced];
  const auto same = std::ranges::find_if(
      list, [&](const Override& o) { return o.target == *target && o.is_in_module == constant.module.has_value(); });
  Override& entry =
      same != list.end() ? *same : list.emplace_back(Override{*target, constant.module.has_value(), {}, {}});
  if (constant.replacement) {
    entry.replacement = configured_target(names_, root_, *constant.replacement);
    const std::vector<std::size_t> other = signature_of(*entry.replacement);
    if (other != signature)
      throw InputError(
          constant.replacement->span,
          other.size() == signature.size()
              ? fmt::format("'{}' and '{}' do not take operators in the same places", name, constant.replacement->text)
              : fmt::format("'{}' takes {}, but '{}' takes {}", name, count_arguments(signature.size()),
                            constant.replacement->text, count_arguments(other.size())));
  } else {
    if (constant.arguments.empty() || (!entry.values.empty() && entry.values.front()->arguments.empty()))
      entry.values.clear();
    entry.values.push_back(&constant);
  }
}

// To TLC, each INSTANCE makes a new definition around the old body. An entry without a module replaces the very
// definition that the root module sees. One with a module replaces a body, and so all definitions around it.
const Override* Overrides::find(const Target& use, bool in_modules) const {
  const auto found = overrides_.find(use.declaration);
  if (found == overrides_.end()) return nullptr;
  const Override* outermost = nullptr;
  for (const Override& candidate : found->second) {
    if (!candidate.is_in_module && candidate.target == use) return &candidate;
    const std::vector<const Declaration*>& way = candidate.target.instances;
    const bool applies = in_modules && candidate.is_in_module && way.size() <= use.instances.size() &&
                         std::equal(way.rbegin(), way.rend(), use.instances.rbegin());
    if (applies && (outermost == nullptr || outermost->target.instances.size() < way.size())) outermost = &candidate;
  }
  return outermost;
}

}  // namespace weft::tla::resolver
