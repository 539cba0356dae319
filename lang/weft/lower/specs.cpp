// Specs, each lowered to a submodel, and the mappings by which a model refines them.

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/spelling.h"
#include "lang/ir/effects.h"
#include "lang/ir/visitor.h"
#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {
namespace {

/// Refuses the first use of a variable of the state that is not the spec's own.
class OwnStateOnly final : public ir::Visitor {
 public:
  explicit OwnStateOnly(const ir::Variable& own) : own_(own) {}

  void place(const Place& place) override {
    require_own(*place.root, place.span);
    Visitor::place(place);
  }
  void stmt(const ir::Stmt& stmt) override {
    Visitor::stmt(stmt);
    if (stmt.as<ir::Call>() == nullptr) return;
    for (const ir::Variable* read : ir::effects_of({&stmt, 1}).reads) require_own(*read, stmt.span);
  }

 private:
  void require_own(const ir::Variable& variable, Span span) const {
    if (variable.storage == ir::Variable::Storage::Global && &variable != &own_)
      reject(span, "a spec cannot use the model's state, and this uses '{}'", variable.name);
  }

  const ir::Variable& own_;
};

void check_spec_member(const syntax::Decl& member) {
  if (member.kind == syntax::Decl::Kind::Handler)
    throw InputError(member.name, "a spec has no network, and so no handlers");
  if (member.ghost || member.atomic || member.durable)
    throw InputError(member.name, "a variable of a spec is declared with 'var' alone");
  if (member.implements)
    throw InputError(member.implements->span, "a function of a spec is an operation, and implements none");
}

}  // namespace

Lowering::Spec& Lowering::spec(const Decl& decl) {
  return resolve(specs_, decl, [&] {
    Spec made{{&decl}, &model_.add_submodel(), &model_.add_submodel()};
    std::vector<ir::Field> fields;
    for (const syntax::DeclPtr& each : decl.members) {
      check_spec_member(*each);
      if (each->kind != Kind::Var) continue;
      fields.push_back({each->name.quote(), &variable_type(*each, &made.members)});
      if (lock_types_.occur_in(*fields.back().type))
        throw InputError(each->name, "a spec's steps are atomic, so it needs no lock");
      made.members.variables.push_back(each.get());
    }
    made.members.state = &made.model->add_global(decl.name.quote(), model_.types.record(std::move(fields)));
    made.unguarded->add_global(decl.name.quote(), *made.members.state->type);
    return made;
  });
}

Lowering::Spec& Lowering::spec_named(syntax::Name name) {
  const Decl* const decl = globals_.find(name.text());
  if (decl == nullptr || decl->kind != Kind::Spec) refuse_name(name, "spec");
  log_.refer(name, decl->name);
  return spec(*decl);
}

void Lowering::lower_spec(const Decl& decl) {
  Spec& own = spec(decl);
  const auto within_spec = [&](Span span, const std::function<void()>& lower) {
    const auto context = enter_context(span);
    cx_->node = &own.members;
    attempt(span, lower);
  };
  const auto checks_it = [&](const syntax::DeclPtr& each) {
    return (each->kind == Kind::Refines || each->kind == Kind::Linearizable) && !each->is_removed &&
           each->name.text() == decl.name.text();
  };
  if (std::ranges::none_of(module_.declarations, checks_it) && decl.name.source == model_.sources.front().get())
    model_.remarks.push_back(
        fmt::format("the spec {} is not checked: there is no 'refines' or 'linearizable' for it", decl.name.text()));
  for (const syntax::DeclPtr& each : decl.members) {
    within_spec(each->name, [&] {
      if (each->kind == Kind::Function) function(*each, &own.members);
      if (each->kind == Kind::Rule) lower_spec_rule(*each, own);
      if (each->kind == Kind::Init) add_starts(each.get(), each->name, own.model->starts);
    });
  }
  if (member(&own.members, "init", Kind::Init) == nullptr)
    within_spec(decl.name, [&] { add_starts(nullptr, decl.name, own.model->starts); });
}

void Lowering::lower_spec_rule(const Decl& decl, Spec& owner) {
  const std::string name = decl.name.quote();
  with_parameters(decl.parameters, {.may_be_empty = true}, [&](RuleHeader header) {
    const ScopedPush scope(cx_->scopes);
    const std::size_t implied = header.condition.size();
    add_guard(header, decl.guard.get());
    const ir::Block body = rule_body(*decl.body);
    const ir::Block lacks = waiting_notes(code(), header, implied, {"waits"});
    add_rule(*cx_, name, decl.name, header, {name}, body);
    owner.model->rules.push_back(take_last_rule(model_));
    // The setups stay, since they bind names for the body.
    for (Conjunct& each : std::span(header.condition).subspan(implied)) each.test = code().truth(true);
    extend(add_rule(*cx_, name, decl.name, header, {name}, body).caption, lacks);
    owner.unguarded->rules.push_back(take_last_rule(model_));
  });
}

void Lowering::lower_refinement(const Decl& decl) {
  Spec& refined = spec_named(decl.name);
  ir::Model& mapping = model_.add_submodel();
  mapping.extends_parent = true;
  mapping.tail = &mapping.add_global(decl.name.quote(), *refined.members.state->type);
  ir::Block body = code().capture([&] { lower_mapping(decl, refined, ir::place_of(*mapping.tail, decl.name)); });
  add_rule(*cx_, decl.name.quote(), decl.name, {}, {"the mapping"}, std::move(body));
  mapping.rules.push_back(take_last_rule(model_));
  const std::size_t property =
      step_property(code(), ir::Property::Kind::OfSteps, Flaw::Refinement, decl.name.quote(), decl.name);
  model_.specifications.refinements.push_back({property, refined.model, refined.unguarded, &mapping});
}

void Lowering::lower_mapping(const Decl& decl, const Spec& refined, const Place& image) {
  const std::vector<const Decl*>& variables = refined.members.variables;
  std::vector<std::string> names(variables.size());
  std::ranges::transform(variables, names.begin(), [](const Decl* each) { return each->name.quote(); });
  std::vector<bool> is_given(variables.size());
  cx_->is_observer = true;
  for (const auto& [label, given] : decl.mapping) {
    const Span name = label.value_or(given->span);
    const auto field = static_cast<std::size_t>(std::ranges::find(names, name.text()) - names.begin());
    if (field == names.size())
      reject(name, "{} has no variable '{}'{}", decl.name.text(), name.text(), did_you_mean(name.text(), names));
    if (is_given[field]) reject(name, "'{}' already has a value", name.text());
    is_given[field] = true;
    log_.refer(name, variables[field]->name);
    const ScopedValue untainted(cx_->taint, std::nullopt);
    const Place place = code().field(image, field);
    const Expr& value = *given;
    attempt(name, [&] {
      require_pure(cx_->effects_during([&] { code().store(place, assignable(value, *place.type, names[field])); }),
                   value.span, "a mapping");
    });
  }
  if (const auto missing = std::ranges::find(is_given, false); missing != is_given.end())
    reject(decl.name, "say what '{0}' is in terms of the model, as in '{0} = ...'", names[missing - is_given.begin()]);
}

/// Only the finished code shows all that a function reads.
void Lowering::check_specs_read_no_state() {
  for (auto& entry : specs_) {
    Spec& own = entry.second;
    OwnStateOnly check(*own.members.state);
    for (const syntax::DeclPtr& each : own.members.decl->members) {
      if (each->kind == Kind::Function)
        attempt(each->name, [&] { check.block(function(*each, &own.members).code->body); });
    }
    for (const std::vector<ir::Rule>* rules : {&own.model->starts, &own.model->rules}) {
      for (const ir::Rule& rule : *rules) attempt(rule.span, [&] { check.rule(rule); });
    }
  }
}

}  // namespace weft::weftlang
