// Which names a module declares, imports and exports.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "lang/tla/resolve/built_ins.h"
#include "lang/tla/resolve/names.h"
#include "lang/tla/syntax/words.h"

namespace weft::tla::resolver {
namespace {

std::string place_of(const Declaration& declaration, Span from) {
  if (declaration.span.source == from.source || declaration.module == nullptr)
    return fmt::format("on line {}", declaration.span.line());
  return fmt::format("in module {}", declaration.module->name.text());
}

void append_new(std::vector<const Declaration*>& list, std::span<const Declaration* const> more) {
  const std::set<const Declaration*> known(list.begin(), list.end());
  for (const Declaration* declaration : more)
    if (!known.contains(declaration)) list.push_back(declaration);
}

/// Returns the text of what the instances on the way to a definition substitute, less the likes of `x <- x`.
std::vector<std::string> substitutions_of(const Target& target) {
  std::vector<std::string> all;
  for (const Declaration* instance : target.instances)
    for (const auto& [name, value] : instance->substitutions)
      if (value->span.text() != name.name) all.push_back(fmt::format("{} <- {}", name.name, value->span.text()));
  return all;
}

}  // namespace

Names::Names(const ParsedSpec& parsed, text::References* references) : parsed_(parsed), references_(references) {
  for (const BuiltIn& row : built_ins()) built_in_.names[row.declaration.name] = {{&row.declaration, {}}};
  for (const Module* module : parsed.modules) check(*module);
}

const Declaration& Names::origin_of(const Declaration& definition) const {
  const auto found = origins_.find(&definition);
  return found == origins_.end() ? definition : *found->second;
}

bool Names::is_universal(const Declaration& definition) const {
  const Module* module = origin_of(definition).module;
  return module != nullptr && !module->is_nested && of(*module).parameters.empty();
}

const Module* Names::find_module(std::string_view name) const {
  const auto found = std::ranges::find(parsed_.modules, name, [](const Module* module) { return module->name.text(); });
  return found == parsed_.modules.end() ? nullptr : *found;
}

std::optional<Target> Names::find(const Module& module, std::string_view name) const {
  const std::vector<std::string_view> parts = name.ends_with("!!") ? std::vector{name} : syntax::split(name, '!');
  const Module* within = &module;
  Target target;
  for (const std::string_view part : parts) {
    if (within == nullptr) return std::nullopt;
    const auto found = of(*within).names.find(part);
    if (found == of(*within).names.end()) return std::nullopt;
    const auto& [next, is_local] = found->second;
    if (target.declaration != nullptr && (is_local || is_parameter(*next.declaration))) return std::nullopt;
    if (target.declaration != nullptr) target.instances.push_back(target.declaration);
    target.instances.insert(target.instances.end(), next.instances.begin(), next.instances.end());
    target.declaration = next.declaration;
    within = target.declaration->kind == Declaration::Kind::Instance ? of(*target.declaration).module : nullptr;
  }
  return within == nullptr ? std::optional(target) : std::nullopt;
}

std::string Names::did_you_mean_in(const Module& module, std::string_view name) const {
  std::vector<std::string> candidates;
  for (const auto& [known, entry] : of(module).names)
    if (known != name && in_word(known.front())) candidates.push_back(known);
  return did_you_mean(name, candidates);
}

void Names::check(const Module& module) {
  ModuleNames* const outer = std::exchange(current_, &modules_[&module]);
  current_->outer = outer;
  current_->extended.insert(&module);
  for (const Span name : module.extended) extend(name);
  check_units(module.units);
  current_ = outer;
}

const Module& Names::module_named(Span name) {
  const Module* module = nullptr;
  for (const ModuleNames* scope = current_; scope != nullptr && module == nullptr; scope = scope->outer)
    if (const auto found = scope->nested.find(name.text()); found != scope->nested.end()) module = found->second;
  if (module == nullptr) module = find_module(name.text());
  if (module == nullptr || !modules_.contains(module) ||
      (!module->is_nested && module->whole.source == name.source && module->whole.begin < name.begin &&
       name.end < module->whole.end))
    throw InputError(
        name,
        fmt::format("the module '{}' is not visible here; a nested module must end before it is used", name.text()));
  note_use(name, module->name);
  return *module;
}

void Names::extend(Span name) {
  const ModuleNames& extended = of(module_named(name));
  for (const auto& [text, entry] : extended.names)
    if (!entry.is_local) import(text, entry, name);
  current_->extended.insert(extended.extended.begin(), extended.extended.end());
  current_->nested.insert(extended.nested.begin(), extended.nested.end());
  std::vector<const Declaration*> parameters;
  for (const Declaration* parameter : extended.parameters) {
    const Declaration* first = visible(parameter->name)->declaration;
    if (first == parameter)
      parameters.push_back(parameter);
    else
      current_->twins.emplace(parameter, first);
  }
  for (const auto& [twin, first] : extended.twins) current_->twins.emplace(twin, current_->unified(*first));
  append_new(current_->parameters, parameters);
  append_new(current_->assumptions, extended.assumptions);
}

/// Checks the units of a module, or the definitions of a LET, and leaves their names declared.
void Names::check_units(Declarations units) {
  using enum Declaration::Kind;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const Declaration& unit = *units[i];
    if (unit.kind == Recursive) {
      announce(unit, units.subspan(i));
    } else if (unit.kind == Module) {
      check(*unit.inner);
      if (!current_->nested.emplace(unit.name, unit.inner).second)
        throw InputError(unit.span, fmt::format("there is already a module named '{}'", unit.name));
    } else if (is_parameter(unit)) {
      declare(unit);
      if (visible(unit.name)->declaration == &unit) current_->parameters.push_back(&unit);
    } else {
      check_definition(unit);
    }
  }
}

void Names::announce(const Declaration& announcement, Declarations later) {
  const auto found = std::ranges::find_if(
      later, [&](const Declaration* unit) { return unit->name == announcement.name && unit->body != nullptr; });
  if (found == later.end())
    throw InputError(announcement.span,
                     fmt::format("'{}' is declared RECURSIVE, but is not defined after that", announcement.name));
  const Declaration& definition = **found;
  if (definition.parameters.size() != announcement.parameters.size())
    throw InputError(definition.span,
                     fmt::format("RECURSIVE on line {} says that '{}' takes {}", announcement.span.line(),
                                 definition.name, count_arguments(announcement.parameters.size())));
  if (!announced_.insert(&definition).second)
    throw InputError(announcement.span, fmt::format("'{}' is declared RECURSIVE twice", announcement.name));
  declare(definition);
  note_use(announcement.span, definition.span);
}

void Names::check_definition(const Declaration& definition) {
  using enum Declaration::Kind;
  const bool is_undeclared = !definition.name.empty() && !is_announced(definition);
  if (is_undeclared && definition.kind == Function) declare(definition);
  for (const Declaration* parameter : definition.parameters) declare(*parameter);
  if (definition.kind == Instance)
    check_instance(definition);
  else
    check(*definition.body);
  forget(definition.parameters);
  if (is_undeclared && definition.kind != Function) declare(definition);
  if (definition.kind == Instance && definition.name.empty()) import_definitions(definition);
  if (definition.kind == Assumption) current_->assumptions.push_back(&definition);
  strings_.insert(strings_.end(), definition.strings.begin(), definition.strings.end());
}

void Names::check_instance(const Declaration& instance) {
  InstanceNames& result = instances_[&instance];
  const Module& module = module_named(instance.instantiated);
  result.module = &module;
  const std::vector<const Declaration*>& parameters = of(module).parameters;
  for (const auto& [name, value] : instance.substitutions) {
    const auto found = of(module).names.find(name.name);
    if (found == of(module).names.end() || !is_parameter(*found->second.target.declaration))
      throw InputError(name.span, fmt::format("module {} has no constant or variable '{}'{}", module.name.text(),
                                              name.name, did_you_mean_in(module, name.name)));
    const Declaration& parameter = *found->second.target.declaration;
    note_use(name.span, parameter.span);
    if (!result.substitutes.emplace(&parameter, substitute(parameter, *value)).second)
      throw InputError(name.span, fmt::format("WITH replaces '{}' twice", name.name));
  }
  for (const Declaration* parameter : parameters) {
    if (result.substitutes.contains(parameter)) continue;
    const Span place = instance.instantiated;
    if (visible(parameter->name) == nullptr)
      throw InputError(place, fmt::format("module {0} declares '{1}', which has no meaning here; add 'WITH {1} <- ...'",
                                          module.name.text(), parameter->name));
    const Node& same = made_nodes_.emplace_back(
        Node{.kind = Node::Kind::Name, .span = place, .parts = {{parameter->name, place, {}}}});
    text::References* const references = std::exchange(references_, nullptr);
    result.substitutes.emplace(parameter, substitute(*parameter, same));
    references_ = references;
  }
}

Substitute Names::substitute(const Declaration& parameter, const Node& value) {
  check(value, parameter.parameters.size());
  if (value.kind == Node::Kind::Name && meaning(value).arguments.empty()) return {.name = &value};
  Declaration& definition = made_declarations_.emplace_back(
      Declaration{.kind = Declaration::Kind::Operator, .name = parameter.name, .span = value.span, .body = &value});

  if (!parameter.parameters.empty()) {
    for (const syntax::Binder& binder : value.binders) definition.parameters.push_back(binder.names.front());
    definition.body = value.operands.front();
  }
  return {.definition = &definition};
}

void Names::import_definitions(const Declaration& instance) {
  for (const auto& [name, entry] : of(*of(instance).module).names) {
    if (entry.is_local || is_parameter(*entry.target.declaration)) continue;
    Target target = entry.target;
    // TLC's overrides tell a LOCAL import from the original, but not any other import of a universal definition.
    if (instance.is_local || !is_universal(*target.declaration))
      target.instances.insert(target.instances.begin(), &instance);
    import(name, {std::move(target), instance.is_local}, instance.instantiated);
  }
}

/// Of two declarations of a kind, SANY keeps the first.
void Names::import(const std::string& name, const ModuleNames::Entry& entry, Span place) {
  const Declaration& added = *entry.target.declaration;
  const Target* known = visible(name);
  if (known == nullptr || (known->declaration == &added && !current_->names.contains(name))) {
    current_->names.emplace(name, entry);
    return;
  }
  const Declaration& first = *known->declaration;
  if (&first == &added) {
    if (substitutions_of(*known) != substitutions_of(entry.target) && !is_universal(added))
      warnings_.push_back(Diagnostic::at(
          place, fmt::format("'{}' of module {} is already here with other substitutions, and that one counts", name,
                             added.module->name.text())));
    return;
  }
  const std::string clash =
      fmt::format("'{}' of module {} is also declared {}", name, added.module->name.text(), place_of(first, place));
  const bool are_alike = first.kind == added.kind && first.parameters.size() == added.parameters.size();
  if (!are_alike && (is_parameter(first) || is_parameter(added))) throw InputError(place, clash);
  if (first.whole.text() != added.whole.text())
    warnings_.push_back(Diagnostic::at(place, clash + ", and that one counts"));
}

void Names::declare(const Declaration& declaration) {
  if (references_ != nullptr) references_->declarations.push_back({declaration.span, "", ""});
  const Target* known = visible(declaration.name);
  if (known == nullptr) {
    current_->names[declaration.name] = {{&declaration, {}}, declaration.is_local};
    return;
  }
  const Declaration& first = *known->declaration;
  const std::string_view name = declaration.span.text();
  if (first.kind == Declaration::Kind::BuiltIn)
    throw InputError(declaration.span, fmt::format("'{}' is part of TLA+, and cannot be declared again", name));
  const std::string clash = fmt::format("'{}' is already declared {}", name, place_of(first, declaration.span));
  const bool is_tolerated = declaration.kind != Declaration::Kind::Bound &&
                            declaration.kind != Declaration::Kind::Operator &&
                            declaration.kind != Declaration::Kind::Function;
  if (!is_tolerated || first.kind != declaration.kind || first.parameters.size() != declaration.parameters.size())
    throw InputError(declaration.span, clash);
  warnings_.push_back(Diagnostic::at(declaration.span, clash));
}

void Names::forget(Declarations declarations) {
  for (const Declaration* declaration : declarations) {
    const auto found = current_->names.find(declaration->name);
    if (found != current_->names.end() && found->second.target.declaration == declaration) current_->names.erase(found);
  }
}

}  // namespace weft::tla::resolver
