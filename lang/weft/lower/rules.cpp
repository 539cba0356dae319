#include <fmt/format.h>

#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {

void Lowering::with_parameters(std::span<const syntax::Typed> parameters, Head head,
                               const std::function<void(Head)>& rest) {
  if (parameters.empty()) {
    rest(std::move(head));
    return;
  }
  const syntax::Typed& first = parameters.front();
  for (const syntax::Typed& other : parameters.subspan(1)) {
    if (other.name.text() == first.name.text()) reject(other.name, "there is already a '{}' here", other.name.text());
  }
  for (const Branch& branch : parameter_values(first, head.may_be_empty)) {
    const Pushed scope(cx_->scopes);
    declare(first.name, {branch.element});
    Head longer = head;
    add_clauses(code(), longer, branch.clauses);
    longer.arguments.insert(
        longer.arguments.end(),
        {fmt::format("{}{}: ", head.arguments.empty() ? "" : ", ", first.name.text()), branch.element});
    with_parameters(parameters.subspan(1), std::move(longer), rest);
  }
}

Domain Lowering::parameter_values(const syntax::Typed& parameter, bool may_be_empty) {
  const syntax::Type& written = *parameter.type;
  if (may_be_empty && written.kind == syntax::Type::Kind::Range) {
    // The rule is never enabled, but is checked all the same.
    if (const ir::Interval values = constant_range(*written.arguments.front().value); values.empty())
      return {{{{.filter = code().truth(false)}}, code().number(values.lo)}};
  }
  const Type& type = this->type(written);
  if (!is_enumerable(type) || lock_types_.occur_in(type)) refuse_enumeration(type, written.span);
  return every(code(), type, parameter.name.quote());
}

void Lowering::add_guard(Head& head, const Expr* guard) {
  if (guard == nullptr) return;
  const Temporarily untainted(cx_->taint, std::nullopt);
  const Temporarily no_return(cx_->routine, std::nullopt);
  const Effects effects = cx_->effects_during([&] { extend(head.condition, condition(*guard)); });
  require_pure(effects, guard->span, "a guard");
  if (cx_->taint) cx_->act();
}

ir::Block Lowering::rule_body(const Expr& body) {
  const ir::Label end = code().label();
  const Temporarily own_escapes(cx_->escapes, {});
  const Temporarily returns(cx_->routine, Context::Routine{{end}});
  return code().only(ir::Scope{end, code().capture([&] { block(body, {}, false); })});
}

void Lowering::lower_rule(const Decl& decl, Actor* node) {
  const std::string name(decl.name.text());
  const std::size_t exercised = mark(code(), ir::Property::Kind::Exercised, {},
                                     node == nullptr ? name : fmt::format("{}.{}", node->name(), name), decl.name);
  Head start{.may_be_empty = true};
  if (node != nullptr) {
    cx_->node = node;
    cx_->me = add_index(code(), start, *node);
    add_liveliness(*cx_, start);
  }
  with_parameters(decl.parameters, std::move(start), [&](Head head) {
    const Pushed scope(cx_->scopes);
    const std::size_t implied = head.condition.size();
    add_guard(head, decl.guard.get());
    ir::Rule& rule = add_rule(*cx_, name, decl.name, head, {name}, rule_body(*decl.body));
    rule.exercises = exercised;
    rule.fairness.strength = strength_of(decl);
    if (decl.optional) return;
    // The first conjunct mostly says which phase the rule is for; a rule of another phase is not waiting.
    const std::size_t given = implied + (node != nullptr || head.condition.size() > implied + 1 ? 1 : 0);
    rule.waiting = rule.caption;
    ir::Text subject = std::get<Note>(rule.caption.back().node).text;
    if (node != nullptr) subject.insert(subject.begin(), "waits to ");
    if (node == nullptr) subject.emplace_back(" waits");
    extend(rule.waiting, waiting_notes(code(), head, given, subject));
  });
}

void Lowering::lower_crashes(Actor& node) {
  if (!node.crashes) return;
  const Span span = node.decl->value->span;
  const auto context = enter_context(span);
  Head head;
  cx_->node = &node;
  cx_->me = add_index(code(), head, node);
  const auto crashed = [&](const ExprPtr& who) { return crash_flag(code(), node, who); };
  if (node.restarts) {
    Head down = head;
    down.condition = {{{}, value_of(crashed(cx_->me))}};
    add_rule(*cx_, "restart", span, down, {"restarts"}, code().only(ir::Assign{crashed(cx_->me), code().truth(false)}))
        .fairness.strength = Strength::Allowed;
  }

  // Without restarts, those that are down are all that have crashed.
  std::optional<Place> counter;
  if (node.restarts)
    counter = ir::place_of(
        model_.add_global(fmt::format("crashes of {}", node.name()), types_.range({0, *node.crashes}), true), span);
  ExprPtr so_far = counter ? value_of(*counter) : code().number(0);
  if (!counter && node.index != nullptr) {
    so_far = quantify(code(), ir::Quantifier::Kind::Sum, every(code(), *node.index),
                      [&](const Operand& who) { return value_of(crashed(value_of(who))); });
  }
  add_liveliness(*cx_, head);
  head.condition.push_back({{}, code().binary(Operator::Less, so_far, code().number(*node.crashes))});
  ir::Block body = code().capture([&] {
    for (std::size_t i = 0; i < node.variables.size(); ++i) {
      const Decl& variable = *node.variables[i];
      const Place place = code().field(state_of(code(), node, cx_->me), i);
      if (variable.durable || variable.ghost) continue;
      if (!variable.value && needs_identity(*place.type))
        throw InputError(variable.name, "a crash resets this, so it needs an initial value, or must be 'durable'");
      if (!variable.value) code().emit(ir::Fill{place});
      initialise(place, variable);
    }
    code().store(crashed(cx_->me), code().truth(true));
    if (counter) assign(code(), *counter, code().binary(Operator::Add, so_far, code().number(1)));
  });
  add_rule(*cx_, "crash", span, head, {"crashes"}, std::move(body)).fairness.strength = Strength::Allowed;
}

}  // namespace weft::weftlang
