#include <fmt/format.h>

#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {

void Lowering::with_parameters(std::span<const syntax::Typed> parameters, RuleHeader header,
                               const std::function<void(RuleHeader)>& rest) {
  if (parameters.empty()) {
    rest(std::move(header));
    return;
  }
  const syntax::Typed& first = parameters.front();
  for (const syntax::Typed& other : parameters.subspan(1)) {
    if (other.name.text() == first.name.text()) reject(other.name, "there is already a '{}' here", other.name.text());
  }
  for (const Branch& branch : parameter_values(first, header.may_be_empty)) {
    const ScopedPush scope(cx_->scopes);
    declare(first.name, {branch.element});
    RuleHeader longer = header;
    add_clauses(code(), longer, branch.clauses);
    longer.arguments.insert(
        longer.arguments.end(),
        {fmt::format("{}{}: ", header.arguments.empty() ? "" : ", ", first.name.text()), branch.element});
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

void Lowering::add_guard(RuleHeader& header, const Expr* guard) {
  if (guard == nullptr) return;
  const ScopedValue untainted(cx_->taint, std::nullopt);
  const ScopedValue no_return(cx_->routine, std::nullopt);
  const Effects effects = cx_->effects_during([&] { extend(header.condition, condition(*guard)); });
  require_pure(effects, guard->span, "a guard");
  if (cx_->taint) cx_->note_action();
}

ir::Block Lowering::rule_body(const Expr& body) {
  const ir::Label end = code().label();
  const ScopedValue own_escapes(cx_->escapes, {});
  const ScopedValue returns(cx_->routine, Context::Routine{{end}});
  return code().only(ir::Scope{end, code().capture([&] { block(body, {}, false); })});
}

void Lowering::lower_rule(const Decl& decl, Actor* node) {
  const std::string name(decl.name.text());
  const std::size_t exercised =
      step_property(code(), ir::Property::Kind::Exercised, {},
                    node == nullptr ? name : fmt::format("{}.{}", node->name(), name), decl.name);
  RuleHeader start{.may_be_empty = true};
  if (node != nullptr) {
    cx_->node = node;
    cx_->me = add_index(code(), start, *node);
    require_alive(*cx_, start);
  }
  with_parameters(decl.parameters, std::move(start), [&](RuleHeader header) {
    const ScopedPush scope(cx_->scopes);
    const std::size_t implied = header.condition.size();
    add_guard(header, decl.guard.get());
    ir::Rule& rule = add_rule(*cx_, name, decl.name, header, {name}, rule_body(*decl.body));
    rule.exercises = exercised;
    rule.fairness.strength = strength_of(decl);
    if (decl.optional) return;
    // The first conjunct mostly says which phase the rule is for; a rule of another phase is not waiting.
    const std::size_t given = implied + (node != nullptr || header.condition.size() > implied + 1 ? 1 : 0);
    rule.waiting = rule.caption;
    ir::Text subject = std::get<Note>(rule.caption.back().node).text;
    if (node != nullptr) subject.insert(subject.begin(), "waits to ");
    if (node == nullptr) subject.emplace_back(" waits");
    extend(rule.waiting, waiting_notes(code(), header, given, subject));
  });
}

void Lowering::lower_crashes(Actor& node) {
  if (!node.crashes) return;
  const Span span = node.decl->value->span;
  const auto context = enter_context(span);
  RuleHeader header;
  cx_->node = &node;
  cx_->me = add_index(code(), header, node);
  const auto crashed = [&](const ExprPtr& who) { return crash_flag(code(), node, who); };
  if (node.restarts) {
    RuleHeader down = header;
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
  require_alive(*cx_, header);
  header.condition.push_back({{}, code().binary(Operator::Less, so_far, code().number(*node.crashes))});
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
    operations_.crash(node, cx_->me);
    code().store(crashed(cx_->me), code().truth(true));
    if (counter) assign(code(), *counter, code().binary(Operator::Add, so_far, code().number(1)));
  });
  add_rule(*cx_, "crash", span, header, {"crashes"}, std::move(body)).fairness.strength = Strength::Allowed;
}

}  // namespace weft::weftlang
