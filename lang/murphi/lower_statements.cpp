#include <fmt/format.h>

#include <utility>

#include "base/spelling.h"
#include "lang/ir/packed.h"
#include "lang/murphi/lowering.h"

namespace weft::murphi {

using ir::Block;
using ir::Builder;

Block Lowering::block(const syntax::Block& statements) {
  Block out;
  append(statements, out);
  return out;
}

void Lowering::append(const syntax::Block& statements, Block& out) {
  for (const syntax::Stmt& each : statements) {
    try {
      std::visit([&](const auto& node) { this->statement(node, each.span, out); }, each.node);
    } catch (const InputError& error) {
      errors_.push_back(error.errors().front());
    }
  }
}

void Lowering::statement(const syntax::Assignment& assignment, Span span, Block& out) {
  ir::Place to = target(term(*assignment.target));
  ir::Operand from = source(*assignment.value, *to.type, to.span.quote(), Undefined::Copies);
  out.push_back({ir::Assign{std::move(to), std::move(from)}, span});
}

void Lowering::statement(const syntax::CallStatement& statement, Span span, Block& out) {
  const syntax::Expr& expr = *statement.call;
  const std::string word = lower_case(expr.name.text());
  if ((word == "multisetadd" || word == "multisetremove") &&
      scopes_.find(expr.name, Scopes::Kind::Routine) == nullptr) {
    out.push_back(multiset_statement(expr, word == "multisetadd"));
    return;
  }
  const RoutineSymbol& routine = *std::get<RoutineSymbol*>(scopes_.get(expr.name, Scopes::Kind::Routine));
  ir::Call lowered = call(expr, routine);
  if (routine.result != nullptr) lowered.arguments.emplace_back(prepared(temporary(*routine.result, span), {}));
  out.push_back({std::move(lowered), span});
}

ir::Stmt Lowering::multiset_statement(const syntax::Expr& call, bool adds) {
  if (call.operands.size() != 2) {
    throw InputError(call.span,
                     fmt::format("'{}' takes {} and a multiset", call.name.text(), adds ? "a value" : "a position"));
  }
  ir::Place bag = multiset(target(term(*call.operands[1])), call.operands[1]->span);
  if (!adds) return {ir::Fill{slot(std::move(bag), *call.operands[0], call.span)}, call.span};
  ir::Operand element =
      source(*call.operands[0], *bag.type->slot_value().type, "an element of " + bag.span.quote(), Undefined::Copies);
  return {ir::Insert{std::move(bag), std::move(element)}, call.span};
}

void Lowering::statement(const syntax::RemoveWhere& removal, Span span, Block& out) {
  const Scopes::Inner scope(scopes_);
  const Term bag = term(*removal.quantifier.multiset);
  const ir::Place place = multiset(target(bag), bag.span());
  // The multiset is the one named at the start, even if removals change what its name selects.
  const ir::Variable& fixed = model_.add_variable(bag.span().quote(), bag.type(), Storage::Reference, frame_);
  out.push_back({ir::Bind{&fixed, place}, span});
  ir::Loop each = slot_loop(removal.quantifier.name, {ir::place_of(fixed, bag.span())});
  ir::Place doomed =
      ir::element_of(ir::place_of(fixed, span), Builder::name(*each.variable, each.variable->type->values, span), span);
  out.push_back(
      {ir::For{std::move(each), {when(condition(*removal.condition), {{ir::Fill{std::move(doomed)}, span}})}}, span});
}

void Lowering::statement(const syntax::If& choice, Span span, Block& out) {
  ir::If result;
  for (const syntax::If::Arm& arm : choice.arms) result.arms.push_back({condition(*arm.condition), block(arm.body)});
  result.otherwise = block(choice.otherwise);
  out.push_back({std::move(result), span});
}

void Lowering::statement(const syntax::Switch& choice, Span span, Block& out) {
  const ir::ExprPtr subject = value(term(*choice.subject, Undefined::Compares), Undefined::Compares);
  const ir::Variable& kept = model_.add_variable(subject->span.quote(), *subject->type, Storage::Value, frame_);
  out.push_back({ir::Bind{&kept, subject}, span});
  const Term name{Builder::name(kept, subject->range, subject->span)};
  ir::If result;
  for (const syntax::Switch::Case& each : choice.cases) {
    std::vector<ir::ExprPtr> matches;
    matches.reserve(each.labels.size());
    for (const syntax::ExprPtr& label : each.labels) {
      matches.push_back(equality(ir::Operator::Equal, name, term(*label, Undefined::Compares), label->span));
    }
    result.arms.push_back({build_.any_of(matches, span), block(each.body)});
  }
  result.otherwise = block(choice.otherwise);
  out.push_back({std::move(result), span});
}

void Lowering::statement(const syntax::For& each, Span span, Block& out) {
  const Scopes::Inner scope(scopes_);
  std::vector<ir::Loop> loops;
  loops.reserve(each.quantifiers.size());
  for (const syntax::Quantifier& quantifier : each.quantifiers) loops.push_back(loop(quantifier));
  Block body = block(each.body);
  for (; !loops.empty(); loops.pop_back()) {
    ir::Stmt outer{ir::For{std::move(loops.back()), std::exchange(body, {})}, span};
    body.push_back(std::move(outer));
  }
  out.push_back(std::move(body.front()));
}

void Lowering::statement(const syntax::While& repeat, Span span, Block& out) {
  out.push_back({ir::While{condition(*repeat.condition), block(repeat.body)}, span});
}

void Lowering::statement(const syntax::Alias& alias, Span span, Block& out) {
  const Scopes::Inner scope(scopes_);
  for (ir::Bind& bind : aliases(alias.aliases)) out.push_back({std::move(bind), span});
  append(alias.body, out);
}

std::vector<ir::Bind> Lowering::aliases(std::span<const syntax::Defined> aliases) {
  std::vector<ir::Bind> binds;
  for (const syntax::Defined& alias : aliases) {
    Term meaning = term(*alias.value);
    const std::string text(alias.names.front().text());
    if (meaning.place() != nullptr) {
      const ir::Variable& variable = model_.add_variable(text, meaning.type(), Storage::Reference, frame_);
      binds.push_back({&variable, std::exchange(meaning.operand, ir::place_of(variable, alias.names.front()))});
      meaning.is_result = false;
    } else if (const ir::ExprPtr computed = meaning.computed(); computed->as<ir::Constant>() == nullptr) {
      const ir::Variable& variable = model_.add_variable(text, meaning.type(), Storage::Value, frame_);
      binds.push_back({&variable, computed});
      meaning.operand = Builder::name(variable, computed->range, alias.names.front());
    }
    for (const syntax::Name name : alias.names) scopes_.declare(name, meaning);
  }
  return binds;
}

void Lowering::statement(const syntax::Reset& reset, Span span, Block& out) {
  ir::Place place = target(term(*reset.target));
  std::vector<ir::Word> pattern = reset.to_undefined ? std::vector<ir::Word>{} : ir::least_value(*place.type);
  out.push_back({ir::Fill{std::move(place), std::move(pattern)}, span});
}

void Lowering::statement(const syntax::Error& error, Span span, Block& out) {
  out.push_back({ir::Fail{ir::Flaw::Error, error.message, {error.message}}, span});
}

void Lowering::statement(const syntax::Put& put, Span span, Block& out) {
  out.push_back({put.value ? ir::Print{term(*put.value, Undefined::Passes).operand} : ir::Print{put.text}, span});
}

void Lowering::statement(const syntax::Return& exit, Span span, Block& out) {
  const bool in_function = routine_ != nullptr && routine_->result != nullptr;
  if (in_function != (exit.value != nullptr)) {
    throw InputError(span, in_function ? "a function must return a value" : "only a function can return a value");
  }
  if (in_function) {
    const ir::Variable& result = *routine_->function->parameters.back();
    out.push_back(
        {ir::Assign{ir::place_of(result, span), source(*exit.value, *result.type, result.name, Undefined::Copies)},
         span});
  }
  out.push_back({ir::Return{}, span});
}

void Lowering::statement(const syntax::Property& property, Span span, Block& out) {
  ir::ExprPtr test = condition(*property.condition);
  switch (property.kind) {
    case syntax::Property::Kind::Assert: {
      const std::string message = property.condition->span.quote() + " is false";
      out.push_back(unless(std::move(test), {ir::Fail{ir::Flaw::Assertion, property.name, {message}}, span}));
      break;
    }
    case syntax::Property::Kind::Assume: out.push_back(unless(std::move(test), {ir::Abandon{}, span})); break;
    case syntax::Property::Kind::Cover: {
      out.push_back(when(std::move(test), {{ir::Meet{model_.properties.size()}, span}}));
      const std::string name = property.name.empty() ? fmt::format("cover at line {}", span.line()) : property.name;
      model_.properties.push_back({ir::Property::Kind::Reachable,
                                   ir::Flaw::Cover,
                                   {.name = name, .span = span, .guard = build_.boolean(false, span)},
                                   true});
      break;
    }
    case syntax::Property::Kind::Liveness:
      throw InputError(span, "'liveness' cannot be a statement; it stands among the rules");
  }
}

ir::Stmt Lowering::unless(ir::ExprPtr condition, ir::Stmt action) const {
  const Span span = condition->span;
  return when(build_.negation(std::move(condition), span), {std::move(action)});
}

}  // namespace weft::murphi
