#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lowering.h"

namespace weft::language {

using ir::Note;
using Duty = ir::Fairness::Duty;

void Lowering::with_parameters(std::span<const syntax::Typed> parameters, Head head,
                               const std::function<void(Head)>& rest) {
  if (parameters.empty()) {
    rest(std::move(head));
    return;
  }
  const syntax::Typed& first = parameters.front();
  for (const syntax::Typed& other : parameters.subspan(1)) {
    if (other.name.text() == first.name.text())
      throw InputError(other.name, fmt::format("there is already a '{}' here", other.name.text()));
  }
  for (const Branch& branch : parameter_values(first, head.may_be_empty)) {
    const Pushed scope(cx_->scopes);
    declare(first.name, {branch.element});
    Head longer = head;
    add_clauses(longer, branch.clauses);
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
  if (!is_enumerable(type) || has_lock(type)) {
    throw InputError(written.span,
                     fmt::format("{} has too many values to go through, or a queue or a bag in it", spell(type)));
  }
  return every(code(), type, parameter.name.quote());
}

void Lowering::add_clauses(Head& head, const std::vector<Clause>& clauses) const {
  for (const Clause& clause : clauses) {
    if (clause.loop) head.binders.emplace_back(*clause.loop);
    head.prelude.insert(head.prelude.end(), clause.setup.begin(), clause.setup.end());
    if (!clause.setup.empty() || clause.filter)
      head.condition.push_back({clause.setup, clause.filter ? clause.filter : code().truth(true)});
  }
}

ExprPtr Lowering::add_index(Head& head, const Actor& actor) {
  if (actor.index == nullptr) return nullptr;
  auto [loop, who] = code().loop_over(*actor.index);
  head.binders.emplace_back(std::move(loop));
  return who;
}

void Lowering::add_guard(Head& head, const Expr* guard) {
  if (guard == nullptr) return;
  const Temporarily untainted(cx_->taint, std::nullopt);
  const Temporarily no_return(cx_->routine, std::nullopt);
  const Effects before = std::exchange(cx_->effects, 0);
  std::ranges::move(condition(*guard), std::back_inserter(head.condition));
  require_pure(cx_->effects, guard->span, "a guard");
  if (cx_->taint) act();
  cx_->effects |= before;
}

void Lowering::add_liveliness(Head& head, const Actor& node) {
  if (node.crashes)
    head.condition.push_back(
        {{}, code().negation(value_of(code().field(state_of(node, cx_->me), node.variables.size())))});
}

ir::Rule& Lowering::add_rule(std::string name, Span span, const Head& head, ir::Text title, ir::Block body) {
  if (!head.arguments.empty()) {
    title.emplace_back("(");
    title.insert(title.end(), head.arguments.begin(), head.arguments.end());
    title.emplace_back(")");
  }
  ir::Block caption = head.prelude;
  if (const Actor* const actor = cx_->node != nullptr ? cx_->node : cx_->thread)
    caption.push_back({Note{Note::Kind::Actor, name_of(*actor, cx_->me)}, span});
  caption.push_back({Note{Note::Kind::Title, std::move(title)}, span});
  if (code().frame().words * sizeof(ir::Word) > 4U << 20U)
    throw InputError(span, "the local values here take more than the limit of 4 MiB");
  return model_.rules.emplace_back(ir::Rule{.name = std::move(name),
                                            .span = span,
                                            .binders = head.binders,
                                            .guard = conjunction(head.condition),
                                            .body = std::move(body),
                                            .frame = code().frame(),
                                            .chooses = (cx_->effects & Chooses) != 0,
                                            .caption = std::move(caption),
                                            .owner = std::string(cx_->node == nullptr ? "" : cx_->node->name())});
}

ir::Block Lowering::rule_body(const Expr& body) {
  const ir::Label end = code().label();
  const Temporarily own_escapes(cx_->escapes, {});
  const Temporarily returns(cx_->routine, Context::Routine{{end}});
  return code().only(ir::Scope{end, code().capture([&] { block(body, nullptr, false); })});
}

/// If the first `given` conjuncts hold, `subject` and the first of the others that does not.
ir::Block Lowering::waiting_notes(const Head& head, std::size_t given, const ir::Text& subject) {
  ir::Block notes;
  for (std::size_t i = head.condition.size(); i-- > 0;) {
    const Conjunct& each = head.condition[i];
    ir::Text text = subject;
    text.emplace_back(" until " + each.test->span.quote());
    notes = code().capture([&] {
      code().append(each.setup);
      code().when(each.test, std::move(notes),
                  i < given ? ir::Block{} : code().only(Note{Note::Kind::Remark, std::move(text)}));
    });
  }
  return notes;
}

Duty Lowering::duty_of(const Decl& decl) {
  if (decl.optional) return Duty::Optional;
  return decl.strong ? Duty::Strong : Duty::Weak;
}

void Lowering::lower_rule(const Decl& decl, Actor* node) {
  const std::string name(decl.name.text());
  const std::size_t exercised = mark(ir::Property::Kind::Exercised, {},
                                     node == nullptr ? name : fmt::format("{}.{}", node->name(), name), decl.name);
  Head start{.may_be_empty = true};
  if (node != nullptr) {
    cx_->node = node;
    cx_->me = add_index(start, *node);
    add_liveliness(start, *node);
  }
  with_parameters(decl.parameters, std::move(start), [&](Head head) {
    const Pushed scope(cx_->scopes);
    const std::size_t implied = head.condition.size();
    add_guard(head, decl.guard.get());
    ir::Rule& rule = add_rule(name, decl.name, head, {name}, rule_body(*decl.body));
    rule.exercises = exercised;
    rule.fairness.duty = duty_of(decl);
    if (decl.optional) return;
    // The first conjunct mostly says which phase the rule is for; a rule of another phase is not waiting.
    const std::size_t given = implied + (node != nullptr || head.condition.size() > implied + 1 ? 1 : 0);
    rule.waiting = rule.caption;
    ir::Text subject = std::get<Note>(rule.caption.back().node).text;
    if (node != nullptr) subject.insert(subject.begin(), "waits to ");
    if (node == nullptr) subject.emplace_back(" waits");
    std::ranges::move(waiting_notes(head, given, subject), std::back_inserter(rule.waiting));
  });
}

void Lowering::lower_crashes(Actor& node) {
  if (!node.crashes) return;
  const Span span = node.decl->value->span;
  Context context = fresh_context(span);
  const Temporarily switched(cx_, &context);
  Head head;
  cx_->node = &node;
  cx_->me = add_index(head, node);
  const auto crashed = [&](const ExprPtr& who) { return code().field(state_of(node, who), node.variables.size()); };
  if (node.restarts) {
    Head down = head;
    down.condition = {{{}, value_of(crashed(cx_->me))}};
    add_rule("restart", span, down, {"restarts"}, code().only(ir::Assign{crashed(cx_->me), code().truth(false)}))
        .fairness.duty = Duty::Allowed;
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
  add_liveliness(head, node);
  head.condition.push_back({{}, code().binary(ir::Operator::Less, so_far, code().number(*node.crashes))});
  ir::Block body = code().capture([&] {
    for (std::size_t i = 0; i < node.variables.size(); ++i) {
      const Decl& variable = *node.variables[i];
      const Place place = code().field(state_of(node, cx_->me), i);
      if (variable.durable || variable.ghost) continue;
      if (!variable.value && needs_identity(*place.type))
        throw InputError(variable.name, "a crash resets this, so it needs an initial value, or must be 'durable'");
      if (!variable.value) code().emit(ir::Fill{place});
      initialise(place, variable);
    }
    code().store(crashed(cx_->me), code().truth(true));
    if (counter)
      code().store(*counter,
                   convert(code(), code().binary(ir::Operator::Add, so_far, code().number(1)), *counter->type, ""));
  });
  add_rule("crash", span, head, {"crashes"}, std::move(body)).fairness.duty = Duty::Allowed;
}

}  // namespace weft::language
