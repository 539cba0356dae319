// Looks up the names in expressions, and counts their arguments.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "lang/tla/modules/standard_modules.h"
#include "lang/tla/resolve/names.h"

namespace weft::tla::resolver {
namespace {

/// Returns the name of the standard module that defines `name`, or nothing.
std::string_view standard_module_with(std::string_view name) {
  for (const StandardModule& standard : standard_modules()) {
    const std::shared_ptr<const Source> source = standard.source();
    const std::unique_ptr<const syntax::File> file = syntax::parse_file(*source);
    if (std::ranges::any_of(file->module().units,
                            [&](const Declaration* unit) { return unit->name == name && !unit->is_local; }))
      return standard.name;
  }
  return {};
}

/// Returns the first definition of `name` in the module that holds `use`.
const Declaration* definition_around(const ParsedSpec& parsed, Span use, std::string_view name) {
  for (const Module* module : parsed.modules) {
    if (module->whole.source != use.source) continue;
    const auto found = std::ranges::find(module->units, name, &Declaration::name);
    if (found != module->units.end()) return *found;
  }
  return nullptr;
}

std::string_view spelling_of(const syntax::Part& part) {
  return part.name.empty() || in_word(part.name.front()) ? std::string_view(part.name) : part.span.text();
}

}  // namespace

std::string count_arguments(std::size_t count) {
  return count == 0 ? "no arguments" : fmt::format("{} argument{}", count, count == 1 ? "" : "s");
}

/// Checks an expression, or an operator with `arity` parameters.
void Names::check(const Node& node, std::size_t arity) {
  if (node.kind == Node::Kind::Name) {
    check_name(node, arity);
    return;
  }
  const bool is_lambda = node.kind == Node::Kind::Form && node.op == Op::Lambda;
  if (arity != (is_lambda ? node.binders.size() : 0)) {
    throw InputError(node.span, arity == 0
                                    ? "a value is needed here, not an operator"
                                    : fmt::format("an operator that takes {} is needed here", count_arguments(arity)));
  }
  if (node.kind == Node::Kind::String) strings_.push_back(node.text);
  check_units(node.definitions);
  if (!node.operands.empty()) check_operands(node);
  forget(node.definitions);
}

void Names::check_operands(const Node& node) {
  const Node* checked = nullptr;
  for (const syntax::Binder& binder : node.binders)
    if (binder.set != nullptr && std::exchange(checked, binder.set) != binder.set) check(*binder.set);
  for (const Node* operand : std::span(node.operands).first(node.operands.size() - 1)) check(*operand);
  if (node.op == Op::Except) {
    old_values_.push_back(node.binders.front().names.front());
    check(*node.operands.back());
    old_values_.pop_back();
    return;
  }
  for (const syntax::Binder& binder : node.binders)
    for (const Declaration* name : binder.names) declare(*name);
  check(*node.operands.back());
  for (const syntax::Binder& binder : node.binders) forget(binder.names);
}

void Names::check_name(const Node& node, std::size_t arity) {
  std::span<const syntax::Part> parts = node.parts;
  Meaning& result = meanings_[&node];
  if (parts.front().name == "@" && !old_values_.empty())
    result.target.declaration = old_values_.back();
  else if (const Target* found = visible(parts.front().name))
    result.target = *found;
  else
    refuse_unknown(parts.front());
  note_use(parts.front().span, result.target.declaration->span);
  while (result.target.declaration->kind == Declaration::Kind::Instance) {
    if (parts.size() == 1)
      throw InputError(parts.front().span,
                       fmt::format("'{0}' is an instance of a module; name one of its definitions, as in '{0}!Spec'",
                                   parts.front().name));
    check_arguments(parts.front(), result.target.declaration->parameters, arity > 0, result);
    parts = parts.subspan(1);
    result.target = member(result.target, parts.front());
    note_use(parts.front().span, result.target.declaration->span);
  }
  check_arguments(parts.front(), result.target.declaration->parameters, arity > 0, result);
  if (parts.size() > 1) select(parts.subspan(1), node.span, arity > 0, result);
  if (result.missing != arity)
    throw InputError(node.span,
                     fmt::format("an operator that takes {} is needed here, which '{}' is not", count_arguments(arity),
                                 parts.size() > 1 ? node.span.quote() : std::string(spelling_of(parts.front()))));
}

/// A name that is passed as an operator has no arguments in any of its parts.
void Names::check_arguments(const syntax::Part& part, Declarations parameters, bool is_operator, Meaning& meaning) {
  if (is_operator) {
    if (!part.arguments.empty())
      throw InputError(part.span,
                       fmt::format("an operator is needed here, so '{}' must have no arguments", spelling_of(part)));
    if (std::ranges::any_of(parameters, [](const Declaration* parameter) { return !parameter->parameters.empty(); }))
      throw InputError(part.span,
                       fmt::format("'{}' takes an operator, so it cannot be passed as one", spelling_of(part)));
    meaning.missing += parameters.size();
    return;
  }
  if (part.arguments.size() != parameters.size())
    throw InputError(
        part.span, fmt::format("'{}' takes {}, but is given {}", spelling_of(part), count_arguments(parameters.size()),
                               part.arguments.empty() ? "none" : std::to_string(part.arguments.size())));
  for (std::size_t i = 0; i < parameters.size(); ++i) check(*part.arguments[i], parameters[i]->parameters.size());
  meaning.arguments.insert(meaning.arguments.end(), part.arguments.begin(), part.arguments.end());
}

const Target* Names::visible(std::string_view name) const {
  for (const ModuleNames* scope = current_; scope != nullptr; scope = scope->outer)
    if (const auto found = scope->names.find(name); found != scope->names.end()) return &found->second.target;
  return nullptr;
}

Target Names::member(const Target& instance, const syntax::Part& part) const {
  const Module& module = *of(*instance.declaration).module;
  const auto found = of(module).names.find(part.name);
  if (found == of(module).names.end())
    throw InputError(part.span, fmt::format("module {} does not define '{}'{}", module.name.text(), spelling_of(part),
                                            did_you_mean_in(module, part.name)));
  const auto& [inner, is_local] = found->second;
  if (is_local || is_parameter(*inner.declaration))
    throw InputError(part.span, fmt::format("'{}' is {} module {}, so an instance does not have it", spelling_of(part),
                                            is_local ? "LOCAL to" : "a constant or a variable of", module.name.text()));
  Target target{inner.declaration, instance.instances};
  target.instances.push_back(instance.declaration);
  target.instances.insert(target.instances.end(), inner.instances.begin(), inner.instances.end());
  return target;
}

void Names::refuse_unknown(const syntax::Part& part) const {
  if (part.name == "@") throw InputError(part.span, "'@' has a meaning only in a new value of an EXCEPT");
  std::string advice;
  const Declaration* elsewhere = definition_around(parsed_, part.span, part.name);
  if (elsewhere != nullptr && elsewhere->whole.begin <= part.span.begin) {
    advice = " yet; an operator that uses itself must first be declared RECURSIVE";
  } else if (elsewhere != nullptr) {
    advice = fmt::format(" yet; its declaration on line {} must come before this", elsewhere->span.line());
  } else if (const std::string_view module = standard_module_with(part.name); !module.empty()) {
    advice = fmt::format("; add {} to EXTENDS", module);
  } else if (in_word(part.name.front())) {
    std::vector<std::string> candidates;
    for (const ModuleNames* scope = current_; scope != nullptr; scope = scope->outer)
      for (const auto& [name, entry] : scope->names)
        if (in_word(name.front())) candidates.push_back(name);
    advice = did_you_mean(part.name, candidates);
  }
  throw InputError(part.span, fmt::format("'{}' is not defined{}", spelling_of(part), advice));
}

void Names::note_use(Span name, Span declaration) {
  if (references_ != nullptr && declaration.source != nullptr) references_->uses.push_back({name, declaration});
}

}  // namespace weft::tla::resolver
