// All expressions but names.

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "lang/tla/resolve/built_ins.h"
#include "lang/tla/resolve/lowering.h"

namespace weft::tla::resolver {
namespace {

/// Instances within instances can multiply a short text without end.
constexpr std::size_t max_expressions = 1'000'000;

bool quantifies_over_next_states(Op op) {
  return op == Op::Enabled || op == Op::WeakFairness || op == Op::StrongFairness;
}

}  // namespace

Lowering::Lowering(const Names& names, const Overrides& overrides, const Module& root, bool has_view, Spec& spec)
    : names_(names), overrides_(overrides), root_module_(root), has_view_(has_view), spec_(spec), instances_(1) {
  instances_.front().inside.scope.instance = &instances_.front();
  for (const Declaration* parameter : names.of(root).parameters)
    if (parameter->kind == Declaration::Kind::Variable) variables_.emplace(parameter, std::ssize(variables_));
}

Expr* Lowering::use(const Target& target, Span span) {
  if (const Override* entry = overrides_.find(target, true); entry != nullptr && entry->is_in_module) {
    spec_.warnings.push_back(Diagnostic::at(
        span, fmt::format("as in TLC, '{}' is not replaced where the configuration itself names it; leave out the "
                          "[module] to replace it there too",
                          target.declaration->name)));
  }
  return apply(target, {}, instances_.front().inside.scope, span, false);
}

Expr* Lowering::assumption(const Declaration& assumption) {
  return lower(*assumption.body, instances_.front().inside.scope);
}

void Lowering::finish() {
  for (; !unfinished_.empty(); unfinished_.pop_front()) {
    const auto [definition, declaration, home] = unfinished_.front();
    Scope scope = home->scope;
    scope.depth += home->inherited.size();
    for (const Declaration* parameter : declaration->parameters) scope = bind(scope, *parameter);
    defining_ = declaration;
    definition->body = lower(*declaration->body, scope);
  }
}

Expr* Lowering::lower(const Node& node, const Scope& scope) {
  switch (node.kind) {
    case Node::Kind::Name: break;
    case Node::Kind::Form:
      return node.op == Op::Forall || node.op == Op::Exists ? quantifier(node, scope) : form(node, scope);
    case Node::Kind::String: return text(Op::String, node.text, node.span);
    case Node::Kind::Let: return let(node, scope);
    case Node::Kind::Label: return lower(*node.operands.front(), scope);
    case Node::Kind::Refused: return unevaluable(node, scope);
  }
  const std::size_t missing = names_.meaning(node).missing;
  Expr* body =
      name(node, newest_locals(missing, node.span), {scope.instance, scope.bindings, scope.depth + missing}, node.span);
  return missing == 0 ? body : add(Op::Lambda, node.span, {body}, static_cast<std::int64_t>(missing));
}

Expr* Lowering::form(const Node& node, const Scope& scope) {
  Expr& result =
      *add(node.op, node.span, {}, quantifies_over_next_states(node.op) ? scope.instance->number : node.number);
  Scope inner = scope;
  for (const syntax::Binder& binder : node.binders) {
    if (binder.set != nullptr) result.operands.push_back(lower(*binder.set, scope));
    inner = binder.set != nullptr ? bind(inner, binder, result) : bind(inner, *binder.names.front());
  }
  if (node.op == Op::Lambda) result.number = std::ssize(node.binders);
  for (std::size_t i = 0; i < node.operands.size(); ++i)
    result.operands.push_back(lower(*node.operands[i], i + 1 == node.operands.size() ? inner : scope));
  return &result;
}

Expr* Lowering::quantifier(const Node& node, Scope scope) {
  Exprs nested;
  std::vector<syntax::Binder> binders = node.binders;
  // TLC moves the first name fastest, and under a VIEW it matters which successor comes first.
  if (has_view_ && node.op == Op::Exists) std::ranges::reverse(binders);
  for (const syntax::Binder& binder : binders) {
    nested.push_back(add(node.op, node.span, {lower(*binder.set, scope)}));
    scope = bind(scope, binder, *nested.back());
  }
  Expr* body = lower(*node.operands.front(), scope);
  for (Expr* outer : std::views::reverse(nested)) outer->operands.push_back(std::exchange(body, outer));
  return body;
}

Expr* Lowering::let(const Node& node, Scope scope) {
  Exprs nested;
  Home* home = nullptr;
  // From RECURSIVE to the definition, any of them may be used by an earlier one, so none can be pushed.
  std::size_t awaited = 0;
  for (const Declaration* definition : node.definitions) {
    if (definition->kind == Declaration::Kind::Recursive) {
      ++awaited;
    } else if (awaited == 0 && definition->kind == Declaration::Kind::Operator && definition->parameters.empty()) {
      nested.push_back(add(Op::Let, node.span, {lower(*definition->body, scope)}));
      scope = bind(scope, *definition);
      home = nullptr;
    } else {
      if (home == nullptr) home = &homes_.emplace_back();
      scope.bindings = &bindings_.emplace_back(Binding{definition, 0, home, scope.bindings});
      home->scope = scope;
      if (names_.is_announced(*definition)) --awaited;
    }
  }
  Expr* body = lower(*node.operands.front(), scope);
  for (Expr* outer : std::views::reverse(nested)) outer->operands.push_back(std::exchange(body, outer));
  return body;
}

Expr* Lowering::unevaluable(const Node& node, const Scope& scope) {
  if (node.op != Op::Choose || defining_ == nullptr || defining_->body != &node || defining_->module == nullptr ||
      !defining_->parameters.empty())
    return refused(node.span, node.text);
  const bool is_in_root =
      scope.instance == &instances_.front() && names_.find(root_module_, defining_->name) == Target{defining_, {}};
  return refused(node.span,
                 fmt::format("CHOOSE cannot be evaluated without a set to choose from; make '{0}' a model value, with "
                             "'CONSTANT {0} = {1}{0}' in the configuration",
                             defining_->name, is_in_root ? "" : fmt::format("[{}] ", defining_->module->name.text())));
}

Expr* Lowering::built_in(const Declaration& declaration, Exprs arguments, const Scope& scope, Span span) {
  const BuiltIn& row = built_in_of(declaration);
  if (row.op == Op::Boolean) return add(Op::Boolean, span, {}, row.is_negated ? 0 : 1);
  if (row.op == Op::Set) return add(Op::Set, span, {add(Op::Boolean, span, {}, 0), add(Op::Boolean, span, {}, 1)});
  if (row.op == Op::Refused) return refused(span, fmt::format("'{}' cannot be checked", declaration.name));
  Expr* result =
      add(row.op, span, std::move(arguments), quantifies_over_next_states(row.op) ? scope.instance->number : 0);
  return row.is_negated ? add(Op::Not, span, {result}) : result;
}

Expr* Lowering::value(const Configuration::Value& value) {
  if (value.op == Op::String || value.op == Op::ModelValue) return text(value.op, value.text, value.span);
  Exprs elements;
  for (const Configuration::Value& element : value.elements) elements.push_back(this->value(element));
  return add(value.op, value.span, std::move(elements), value.number);
}

Expr* Lowering::add(Op op, Span span, Exprs operands, std::int64_t number) {
  if (spec_.expressions.size() >= max_expressions)
    throw InputError(
        span, fmt::format("with its instances written out, the spec has more than {} expressions", max_expressions));
  return &spec_.add(op, span, std::move(operands), number);
}

Expr* Lowering::text(Op op, const std::string& text, Span span) {
  const auto [entry, is_new] = texts_.emplace(text, std::ssize(spec_.names));
  if (is_new) spec_.names.push_back(text);
  return add(op, span, {}, entry->second);
}

Expr* Lowering::refused(Span span, std::string reason) {
  spec_.refusals.push_back(std::move(reason));
  return add(Op::Refused, span, {}, std::ssize(spec_.refusals) - 1);
}

Lowering::Scope Lowering::bind(Scope scope, const Declaration& declaration) {
  scope.bindings = &bindings_.emplace_back(Binding{&declaration, scope.depth++, nullptr, scope.bindings});
  return scope;
}

Lowering::Scope Lowering::bind(Scope scope, const syntax::Binder& binder, Expr& binding) {
  Bound& bound = binding.bounds.emplace_back(Bound{.is_tuple = binder.is_tuple});
  for (const Declaration* name : binder.names) {
    bound.names.push_back(name->name);
    scope = bind(scope, *name);
  }
  return scope;
}

}  // namespace weft::tla::resolver
