// The initial states.

#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {
namespace {

/// Is its default other than all-zero bits?
bool needs_setting(const Type& type, const LockTypes& locks, const Type& int64) {
  if (locks.contains(type)) return locks.at(type).permits > 0;
  if (type.is_scalar()) return &type == &int64;
  if (is_collection(type) || (type.is_tagged() && type.alternatives.empty())) return false;
  if (type.kind == Type::Kind::Array) return needs_setting(*type.element, locks, int64);
  return std::ranges::any_of(parts_of(type, 0), [&](const ir::Case::Part& part) {
    return needs_setting(*type.fields[part.field].type, locks, int64);
  });
}

}  // namespace

void Lowering::lower_start(const Decl* init) {
  const Span span = init == nullptr ? module_.declarations.front()->name : init->name;
  const auto context = enter_context(span);
  add_starts(init, span, model_.starts);
}

void Lowering::for_each_variable(VariableAction action) {
  const auto for_each_member = [&](Actor& owner, const ExprPtr& who) {
    const ScopedValue as_node(cx_->node, &owner);
    const ScopedValue as_instance(cx_->me, who);
    for (std::size_t i = 0; i < owner.variables.size(); ++i) {
      attempt(owner.decl->name,
              [&] { (this->*action)(code().field(state_of(code(), owner, who), i), *owner.variables[i]); });
    }
  };
  if (cx_->is_in_spec()) {
    for_each_member(*cx_->node, nullptr);
    return;
  }
  for (const syntax::DeclPtr& decl : module_.declarations) {
    code().here = decl->name;
    if (variables_.contains(decl.get()))
      attempt(decl->name, [&] { (this->*action)(ir::place_of(variable(*decl), decl->name), *decl); });
    if (!laid_out_.contains(decl.get())) continue;
    for_each_instance(code(), node(*decl), [&](const ExprPtr& who) { for_each_member(node(*decl), who); });
  }
}

void Lowering::add_starts(const Decl* init, Span span, std::vector<ir::Rule>& starts) {
  cx_->is_start = true;
  const Expr* const guard = init == nullptr ? nullptr : init->guard.get();
  with_parameters(init == nullptr ? std::span<const syntax::Typed>{} : init->parameters, {}, [&](RuleHeader header) {
    cx_->effects = 0;
    add_guard(header, guard);
    if (guard != nullptr && (cx_->effects & Reads) != 0)
      throw InputError(guard->span, "the guard of 'init' cannot read the state: there is none yet");
    ir::Block body = code().capture([&] {
      {
        const ScopedValue no_parameters(cx_->scopes, {{}});
        for_each_variable(&Lowering::initialise);
      }
      if (init != nullptr) code().append(rule_body(*init->body));
      for_each_variable(&Lowering::require_identities);
      if (!cx_->is_in_spec()) threads_.run_prologues();
    });
    add_rule(*cx_, "init", span, header, {"init"}, std::move(body));
    starts.push_back(take_last_rule(model_));
  });
}

void Lowering::initialise(const Place& place, const Decl& variable) {
  const ScopedValue untainted(cx_->taint, std::nullopt);
  const ScopedValue at(code().here, variable.name);
  if (variable.value) {
    const Effects effects = cx_->effects_during(
        [&] { code().store(place, assignable(*variable.value, *place.type, std::string(variable.name.text()))); });
    // Declarations come in any order, so none is set before another.
    if ((effects & Reads) != 0)
      throw InputError(variable.value->span, "an initial value cannot depend on a variable; set it in 'init'");
    if (!variable.ghost) cx_->note_action();
  } else {
    set_default(place);
  }
}

/// The place holds zeros, which for an `int` are its least value, and for a semaphore no permits.
void Lowering::set_default(const Place& place) {
  const Type& type = *place.type;
  if (!needs_setting(type, lock_types_, types_.int64())) return;
  if (type.is_scalar()) {
    code().store(place, code().number(lock_types_.contains(type) ? lock_types_.at(type).permits : 0));
  } else if (type.kind == Type::Kind::Array) {
    for_each(code(), every(code(), *type.index),
             [&](const Operand& index) { set_default(code().element(place, value_of(index))); });
  } else {
    for (const Operand& field : unpack(code(), place, 0)) set_default(place_of(field));
  }
}

void Lowering::require_identities(const Place& place, const Decl& variable) {
  const ScopedValue at(code().here, variable.name);
  if (!variable.value) require_set(place, fmt::format("'{}' is not set", variable.name.text()));
}

void Lowering::require_set(const Place& place, const std::string& complaint) {
  const Type& type = *place.type;
  if (!needs_identity(type)) return;
  if (type.is_scalar()) {
    const ExprPtr unset = code().binary(Operator::Equal, Builder::load(place, false), code().number(type.base()));
    code().when(unset, code().failure(Flaw::UndefinedRead, {complaint}));
  } else if (is_array(type)) {
    for_each(code(), elements(code(), place, Order::Any),
             [&](const Operand& each) { require_set(place_of(each), complaint); });
  } else {
    code().when(type.is_tagged() ? is_case(code(), place, 0) : code().truth(true), code().capture([&] {
      for (const Operand& field : unpack(code(), place, 0)) require_set(place_of(field), complaint);
    }));
  }
}

}  // namespace weft::weftlang
