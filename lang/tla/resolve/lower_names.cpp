// Follows a name through overrides, instances and substitutions to what is evaluated for it.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "lang/tla/modules/standard_modules.h"
#include "lang/tla/resolve/lowering.h"

namespace weft::tla::resolver {
namespace {

std::vector<std::string> names_of(std::span<const Declaration* const> first,
                                  std::span<const Declaration* const> second) {
  std::vector<std::string> names;
  for (const auto& list : {first, second})
    for (const Declaration* declaration : list) names.push_back(declaration->name);
  return names;
}

/// Drops the arguments of the instances on the way to a definition.
void keep_own_arguments(std::vector<Expr*>& arguments, const Declaration& declaration) {
  arguments.erase(arguments.begin(), arguments.end() - std::ssize(declaration.parameters));
}

}  // namespace

/// Lowers a name with the arguments that are written, and `more`.
Expr* Lowering::name(const Node& node, Exprs more, const Scope& scope, Span span) {
  const Meaning& meaning = names_.meaning(node);
  Exprs arguments;
  for (const Node* argument : meaning.arguments) arguments.push_back(lower(*argument, scope));
  arguments.insert(arguments.end(), more.begin(), more.end());
  return apply(meaning.target, std::move(arguments), scope, span);
}

Expr* Lowering::apply(const Target& target, Exprs arguments, const Scope& scope, Span span, bool in_modules) {
  const Declaration& declaration = *target.declaration;
  if (declaration.kind == Declaration::Kind::BuiltIn) return built_in(declaration, std::move(arguments), scope, span);
  if (is_parameter(declaration)) return parameter(declaration, std::move(arguments), scope, span);
  if (const Override* entry = overrides_.find(target, in_modules))
    return overridden(*entry, target, std::move(arguments), scope, span);
  if (Expr* result = primitive(declaration, arguments, span)) return result;
  if (names_.is_universal(declaration)) {
    keep_own_arguments(arguments, declaration);
    return call(declaration, universal_home(declaration, *scope.instance), std::move(arguments), scope, span);
  }

  const Declaration& first = target.instances.empty() ? names_.origin_of(declaration) : *target.instances.front();
  Home* home = &owner_of(first, *scope.instance).inside;
  if (first.module == nullptr) {
    const Binding* binding = scope.bindings;
    while (binding != nullptr && binding->declaration != &first) binding = binding->next;
    const bool is_whole = &first == &declaration;
    if (binding != nullptr && binding->home == nullptr && is_whole)
      return local(binding->slot, std::move(arguments), scope, span);
    if (binding == nullptr)
      return refused(span, fmt::format("'{}' has no value in a part that is named from outside", first.name));
    // A part of a plain LET definition has no home yet. It sees what that definition sees.
    home = binding->home != nullptr
               ? binding->home
               : &homes_.emplace_back(Home{.scope = {scope.instance, binding->next, binding->slot}});
  }
  for (const Declaration* instance : target.instances) home = &enter(*instance, *home).inside;
  return call(declaration, *home, std::move(arguments), scope, span);
}

/// An action that is passed to an ENABLED there has the variables of the instance that it comes from.
Lowering::Home& Lowering::universal_home(const Declaration& definition, const Instance& user) {
  if (user.number == 0 || definition.parameters.empty()) return instances_.front().inside;
  Instance*& instance = universal_[user.number];
  if (instance == nullptr) {
    instance = &instances_.emplace_back(Instance{.number = user.number});
    instance->inside.scope.instance = instance;
  }
  return instance->inside;
}

/// A nested module may use the definitions of the modules around it, which are no part of its own instance.
Lowering::Instance& Lowering::owner_of(const Declaration& definition, Instance& user) const {
  Instance* owner = &user;
  while (owner->names != nullptr && owner->names->module->is_nested &&
         !names_.of(*owner->names->module).extended.contains(definition.module))
    owner = owner->with.scope.instance;
  return *owner;
}

Expr* Lowering::overridden(const Override& entry, const Target& use, Exprs arguments, Scope scope, Span span) {
  std::size_t taken = use.declaration->parameters.size();
  for (const Declaration* instance : entry.target.instances) taken += instance->parameters.size();
  arguments.erase(arguments.begin(), arguments.end() - static_cast<std::ptrdiff_t>(taken));
  if (entry.replacement) {
    // TLC evaluates the replacement under the substitutions that are in force where the replaced name is used.
    if (use.declaration->kind == Declaration::Kind::Constant || !scope.instance->replaces_root_parameters)
      scope.instance = &instances_.front();
    return apply(*entry.replacement, std::move(arguments), scope, span, !entry.is_in_module);
  }
  const Definition*& definition = configured_[&entry];
  if (definition == nullptr) {
    definition = &spec_.definitions.emplace_back(Definition{entry.values.front()->name.text,
                                                            std::vector<std::string>(taken, "_"),
                                                            configured_value(entry), use.declaration->span});
  }
  Expr* result = add(Op::Call, span, std::move(arguments), -1);
  result->definition = definition;
  return result;
}

/// Returns the body for `Op = v`, or for all of `Op(a, b) = v`.
Expr* Lowering::configured_value(const Override& entry) {
  const Configuration::Constant& first = *entry.values.front();
  if (first.arguments.empty()) return value(first.value);
  const Span span = first.name.span;
  Exprs arms;
  for (const Configuration::Constant* row : entry.values) {
    Exprs tests = newest_locals(row->arguments.size(), span);
    for (std::size_t i = 0; i < tests.size(); ++i)
      tests[i] = add(Op::Equal, row->arguments[i].span, {tests[i], value(row->arguments[i])});
    arms.insert(arms.end(), {add(Op::And, row->name.span, std::move(tests)), value(row->value)});
  }
  arms.push_back(
      refused(span, fmt::format("the configuration gives '{}' no value for these arguments", first.name.text)));
  return add(Op::Case, span, std::move(arms));
}

/// Returns null, and leaves the arguments, unless the definition is one that is written in C++.
Expr* Lowering::primitive(const Declaration& declaration, Exprs& arguments, Span span) {
  if (declaration.module == nullptr) return nullptr;
  const std::string_view module = declaration.module->name.text();
  const std::optional<Primitive> found = find_primitive(declaration);
  if (!found) return nullptr;
  if (found->op == Op::Refused)
    return refused(span, fmt::format("'{}' of module {} is not supported", declaration.name, module));
  if (found->op == Op::Record) return environment(span);
  keep_own_arguments(arguments, declaration);
  return add(found->op, span, std::move(arguments), static_cast<std::int64_t>(found->native));
}

/// Returns `IOEnv`. It is written into the Spec, so that a checkpoint is not resumed with other values.
Expr* Lowering::environment(Span span) {
  std::map<std::string, std::string> variables;
  for (const char* const* each = environ; *each != nullptr; ++each) {
    const std::string_view entry = *each;
    if (const std::size_t sign = entry.find('='); sign != std::string_view::npos)
      variables.emplace(entry.substr(0, sign), entry.substr(sign + 1));
  }
  Exprs fields;
  for (const auto& [variable, contents] : variables)
    fields.insert(fields.end(), {text(Op::String, variable, span), text(Op::String, contents, span)});
  return add(Op::Record, span, std::move(fields));
}

/// Lowers a constant or a variable. A nested module may use those of the modules around it, which its INSTANCE leaves
/// alone.
Expr* Lowering::parameter(const Declaration& declaration, Exprs arguments, const Scope& scope, Span span) {
  Instance* instance = scope.instance;
  const Declaration* declared = &declaration;
  for (; instance->names != nullptr; instance = instance->with.scope.instance) {
    declared = names_.of(*instance->names->module).unified(*declared);
    if (instance->names->substitutes.contains(declared)) break;
  }
  if (instance->names == nullptr) {
    const Target target{names_.of(root_module_).unified(*declared), {}};
    if (const auto found = variables_.find(target.declaration); found != variables_.end())
      return add(Op::Variable, span, {}, found->second);
    if (const Override* entry = overrides_.find(target, false))
      return overridden(*entry, target, std::move(arguments), scope, span);
    throw InputError(span, fmt::format("'{}' is a parameter of a module that is neither extended nor instantiated here",
                                       declaration.name));
  }
  const Substitute& substitute = instance->names->substitutes.at(declared);
  const Scope outside{instance->with.scope.instance, instance->with.scope.bindings, scope.depth};
  Expr* result = substitute.name != nullptr
                     ? name(*substitute.name, std::move(arguments), outside, span)
                     : call(*substitute.definition, instance->with, std::move(arguments), outside, span);
  const auto hidden = instance->substituted.find(declared);
  return hidden == instance->substituted.end() ? result : add(Op::Substitute, span, {result}, hidden->second);
}

Expr* Lowering::local(std::size_t slot, Exprs arguments, const Scope& scope, Span span) {
  const Op op = arguments.empty() ? Op::Local : Op::CallLocal;
  return add(op, span, std::move(arguments), static_cast<std::int64_t>(scope.depth - 1 - slot));
}

Lowering::Exprs Lowering::newest_locals(std::size_t count, Span span) {
  Exprs locals;
  for (auto position = static_cast<std::int64_t>(count); position-- > 0;)
    locals.push_back(add(Op::Local, span, {}, position));
  return locals;
}

/// A call from within an instance hands on the arguments of that instance.
Expr* Lowering::call(const Declaration& declaration, Home& home, Exprs arguments, const Scope& scope, Span span) {
  Definition*& definition = home.definitions[&declaration];
  if (definition == nullptr) {
    definition = &spec_.definitions.emplace_back(Definition{
        home.prefix + declaration.name, names_of(home.inherited, declaration.parameters), nullptr, declaration.span});
    unfinished_.push_back({definition, &declaration, &home});
  }
  Exprs operands;
  for (std::size_t i = 0; i + arguments.size() < definition->parameters.size(); ++i) {
    const std::size_t arity = home.inherited[i]->parameters.size();
    Expr* handed = local(home.scope.depth + i, newest_locals(arity, span), {.depth = scope.depth + arity}, span);
    operands.push_back(arity == 0 ? handed : add(Op::Lambda, span, {handed}, static_cast<std::int64_t>(arity)));
  }
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  Expr* result = add(Op::Call, span, std::move(operands),
                     home.scope.depth == 0 ? -1 : static_cast<std::int64_t>(scope.depth - home.scope.depth));
  result->definition = definition;
  return result;
}

Lowering::Instance& Lowering::enter(const Declaration& declaration, Home& home) {
  Instance*& known = home.instances[&declaration];
  if (known != nullptr) return *known;
  const Instance& outer = *home.scope.instance;
  Instance& instance = instances_.emplace_back(Instance{.names = &names_.of(declaration),
                                                        .number = outer.number,
                                                        .replaces_root_parameters = outer.replaces_root_parameters});
  known = &instance;
  Scope scope = home.scope;
  scope.depth += home.inherited.size();
  std::vector<const Declaration*> inherited = home.inherited;
  for (const Declaration* parameter : declaration.parameters) {
    scope = bind(scope, *parameter);
    inherited.push_back(parameter);
  }
  const std::string prefix = declaration.name.empty() ? home.prefix : home.prefix + declaration.name + "!";
  instance.with = {
      .scope = {scope.instance, scope.bindings, home.scope.depth}, .inherited = inherited, .prefix = prefix};
  instance.inside = {.scope = {&instance, nullptr, home.scope.depth}, .inherited = inherited, .prefix = prefix};

  const Module& module = *instance.names->module;
  std::vector<const Declaration*> variables;
  std::set<const Declaration*> images;
  for (const Declaration* parameter : names_.of(module).parameters) {
    if (std::ranges::count(names_.of(root_module_).parameters, parameter) > 0) instance.replaces_root_parameters = true;
    if (parameter->kind != Declaration::Kind::Variable) continue;
    variables.push_back(parameter);
    images.insert(plain_variable(*parameter, &instance));
  }
  if (images.size() == variables.size() && !images.contains(nullptr)) return instance;
  instance.number = std::ssize(instances_) - 1;
  for (const Declaration* variable : variables) {
    instance.substituted.emplace(variable, std::ssize(spec_.substituted));
    spec_.substituted.push_back({variable->name, instance.number});
  }
  return instance;
}

/// Returns the variable of the root module that a variable is just another name for, or null.
const Declaration* Lowering::plain_variable(const Declaration& variable, const Instance* instance) const {
  const Declaration* current = &variable;
  for (; instance->names != nullptr; instance = instance->with.scope.instance) {
    current = names_.of(*instance->names->module).unified(*current);
    const auto found = instance->names->substitutes.find(current);
    if (found == instance->names->substitutes.end()) continue;
    if (found->second.name == nullptr || instance->substituted.contains(current)) return nullptr;
    current = names_.meaning(*found->second.name).target.declaration;
    if (current->kind != Declaration::Kind::Variable) return nullptr;
  }
  return names_.of(root_module_).unified(*current);
}

}  // namespace weft::tla::resolver
