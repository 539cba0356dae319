#include <fmt/format.h>

#include <algorithm>

#include "lang/ir/describe.h"
#include "lang/weft/lowering.h"

namespace weft::language {

using Kind = syntax::Decl::Kind;

Lowering::Lowering(ir::Model& model, const Design& design, std::span<const text::Definition> definitions,
                   const Discoveries& assumed, text::References* references)
    : model_(model),
      design_(design),
      definitions_(definitions),
      assumed_(assumed),
      references_(references),
      types_(model.types) {}

bool Lowering::attempt(Span span, const std::function<void()>& action) {
  const auto report = [&](const Diagnostic& error) {
    // Some code is lowered more than once.
    const auto same = [&](const Diagnostic& old) {
      return old.file == error.file && old.line == error.line && old.column == error.column;
    };
    if (std::ranges::none_of(errors_, same)) errors_.push_back(error);
  };
  try {
    action();
    return true;
  } catch (const InputError& error) {
    std::ranges::for_each(error.errors(), report);
  } catch (const ir::TypeTooLarge& error) {
    report(Diagnostic::at(span, error.what()));
  } catch (const Poisoned&) {  // NOLINT(bugprone-empty-catch): reported already
  }
  return false;
}

void Lowering::lower() {
  index_declarations();
  check_definitions();
  // Variables first, so that the state lists them as they were declared.
  for (const syntax::DeclPtr& decl : design_.declarations) {
    if (decl->kind <= Kind::Thread && decl->kind != Kind::Function) lower_declaration(*decl, nullptr);
  }
  for (const syntax::DeclPtr& decl : design_.declarations) {
    if (decl->kind > Kind::Thread || decl->kind == Kind::Function) lower_declaration(*decl, nullptr);
    if (decl->kind != Kind::Node || !laid_out_.contains(decl.get())) continue;
    Actor& owner = node(*decl);
    for (const syntax::DeclPtr& each : decl->members) lower_declaration(*each, &owner);
    attempt(decl->name, [&] { lower_crashes(owner); });
  }
  for (const auto& [ends, messages] : assumed_.routes) {
    Context context = fresh_context(global(ends.second)->name);
    const Temporarily switched(cx_, &context);
    attempt(code().here,
            [&, pair = ends] { lower_channel_faults(route(node(*global(pair.first)), node(*global(pair.second)))); });
  }
  prepare_weak_memory();
  lower_threads();
  const bool is_weak = memory_.kind != MemoryModel::Kind::Sc || sharing_.has_weak_order();
  if (is_weak && errors_.empty()) found_.sharing = sharing_;

  bool has_init = false;
  for (const syntax::DeclPtr& decl : design_.declarations) {
    if (decl->kind == Kind::Init) attempt(decl->name, [&] { lower_start(decl.get()); });
    has_init = has_init || decl->kind == Kind::Init;
    if (decl->kind == Kind::Thread || decl->kind == Kind::Final) model_.must_move = false;
  }
  if (!has_init) attempt(design_.declarations.front()->name, [&] { lower_start(nullptr); });
  for (const Query& each : queries_) attempt(each.thread->decl->name, [&] { answer(each); });
}

void Lowering::index_declarations() {
  const auto add = [&](std::map<std::string_view, const Decl*>& names, const Decl& decl) {
    const auto [known, added] = names.emplace(decl.name.text(), &decl);
    if (added) return;
    const Span first = known->second->name;
    errors_.push_back(Diagnostic::at(
        decl.name, fmt::format("'{}' is already declared, on line {}{}", decl.name.text(), first.line(),
                               first.source == decl.name.source
                                   ? ""
                                   : " of " + first.source->path() + "; 'override' replaces what is imported")));
  };
  std::map<std::string_view, const Decl*> rules;
  std::map<std::string_view, const Decl*> properties;
  for (const syntax::DeclPtr& decl : design_.declarations) {
    if (decl->kind <= Kind::Thread || decl->kind == Kind::Network || decl->kind == Kind::Memory) {
      add(decl->kind <= Kind::Thread ? globals_ : rules, *decl);
    }
    if (decl->kind == Kind::Rule) add(rules, *decl);
    if (decl->is_property()) add(properties, *decl);
    for (const syntax::Case& each : decl->cases) cases_.emplace(each.name.text(), decl.get());
    std::map<std::string_view, const Decl*> values;
    std::map<std::string_view, const Decl*> own_rules;
    for (const syntax::DeclPtr& each : decl->members) {
      if (each->kind != Kind::Handler) add(each->kind == Kind::Rule ? own_rules : values, *each);
    }
  }
}

void Lowering::check_definitions() {
  std::vector<std::string> names;
  for (const auto& [name, decl] : globals_) {
    if (decl->kind == Kind::Param) names.emplace_back(name);
  }
  for (const text::Definition& definition : definitions_) {
    if (std::ranges::count(names, definition.name) > 0) continue;
    const Decl* const other = global(definition.name);
    const bool is_const = other != nullptr && other->kind == Kind::Const;
    errors_.push_back({.file = design_.sources.front()->path(),
                       .message = fmt::format("-D {0}: the model has no parameter '{0}'{1}", definition.name,
                                              is_const ? "; declare it with 'param', not 'const'"
                                                       : did_you_mean(definition.name, names))});
  }
}

void Lowering::lower_declaration(const Decl& decl, Actor* node) {
  Context context = fresh_context(decl.name);
  const Temporarily switched(cx_, &context);
  attempt(decl.name, [&] {
    switch (decl.kind) {
      case Kind::Param:
        model_.settings.push_back(
            fmt::format("{} = {}", decl.name.text(), to_string(describe(*constant(decl).type, constant(decl).number))));
        break;
      case Kind::Const: constant(decl); break;
      case Kind::Type:
      case Kind::Enum:
      case Kind::Struct:
      case Kind::Message: declared_type(decl); break;
      case Kind::Var:
        if (node == nullptr) variable(decl);
        break;
      case Kind::Function: function(decl, node); break;
      case Kind::Node: this->node(decl); break;
      case Kind::Thread: threads_.push_back(&actor(decl)); break;
      case Kind::Rule: lower_rule(decl, node); break;
      case Kind::Handler: lower_handler(decl, *node); break;
      case Kind::Network: network(decl.name); break;
      case Kind::Memory: memory_ = memory_from(*decl.value); break;
      case Kind::Constraint: lower_constraint(decl); break;
      default:
        if (decl.is_property()) lower_property(decl);
    }
    if (decl.kind == Kind::Param || decl.kind == Kind::Const)
      note_declared(decl.name, constant(decl).type, constant(decl).number);
  });
}

void Lowering::lower_start(const Decl* init) {
  const Span span = init == nullptr ? design_.declarations.front()->name : init->name;
  Context context = fresh_context(span);
  const Temporarily switched(cx_, &context);
  const Expr* const guard = init == nullptr ? nullptr : init->guard.get();
  const auto run_prologues = [&] {
    for (std::size_t i = 0; i < prologues_.size(); ++i) {
      for_each_instance(*threads_[i], [&](const ExprPtr& who) {
        code().emit(ir::Call{prologues_[i], who ? std::vector<Operand>{who} : std::vector<Operand>{}});
      });
    }
  };
  const auto for_each_variable = [&](void (Lowering::*action)(const Place&, const Decl&)) {
    for (const syntax::DeclPtr& decl : design_.declarations) {
      code().here = decl->name;
      if (variables_.contains(decl.get()))
        attempt(decl->name, [&] { (this->*action)(ir::place_of(variable(*decl), decl->name), *decl); });
      if (!laid_out_.contains(decl.get())) continue;
      Actor& owner = node(*decl);
      for_each_instance(owner, [&](const ExprPtr& who) {
        const Temporarily as_node(cx_->node, &owner);
        const Temporarily as_instance(cx_->me, who);
        for (std::size_t i = 0; i < owner.variables.size(); ++i) {
          attempt(decl->name, [&] { (this->*action)(code().field(state_of(owner, who), i), *owner.variables[i]); });
        }
      });
    }
  };
  with_parameters(init == nullptr ? std::span<const syntax::Typed>{} : init->parameters, {}, [&](Head head) {
    cx_->effects = 0;
    add_guard(head, guard);
    if (guard != nullptr && (cx_->effects & Reads) != 0)
      throw InputError(guard->span, "the guard of 'init' cannot read the state: there is none yet");
    ir::Block body = code().capture([&] {
      {
        const Temporarily no_parameters(cx_->scopes, {{}});
        for_each_variable(&Lowering::initialise);
      }
      if (init != nullptr) code().append(rule_body(*init->body));
      for_each_variable(&Lowering::require_identities);
      run_prologues();
    });
    if (prologues_choose_) cx_->effects |= Chooses;
    add_rule("init", span, head, {"init"}, std::move(body));
    model_.starts.push_back(std::move(model_.rules.back()));
    model_.rules.pop_back();
  });
}

void Lowering::initialise(const Place& place, const Decl& variable) {
  const Temporarily untainted(cx_->taint, std::nullopt);
  const Temporarily at(code().here, variable.name);
  if (variable.value) {
    const Effects before = std::exchange(cx_->effects, NoEffect);
    code().store(place, assignable(*variable.value, *place.type, std::string(variable.name.text())));
    // Declarations come in any order, so none is set before another.
    if ((std::exchange(cx_->effects, cx_->effects | before) & Reads) != 0)
      throw InputError(variable.value->span, "an initial value cannot depend on a variable; set it in 'init'");
    if (!variable.ghost) act();
  } else {
    fill_permits(place);
  }
}

void Lowering::fill_permits(const Place& place) {
  const Type& type = *place.type;
  if (const auto lock = locks_.find(&type); lock != locks_.end()) {
    if (lock->second.permits > 0) code().store(place, code().number(lock->second.permits));
  } else if (has_lock(type) && type.kind == Type::Kind::Array) {
    for_each(code(), every(code(), *type.index),
             [&](const Operand& index) { fill_permits(code().element(place, value_of(index))); });
  } else if (has_lock(type)) {
    for (const Operand& field : unpack(code(), place)) fill_permits(place_of(field));
  }
}

void Lowering::require_identities(const Place& place, const Decl& variable) {
  const Type& type = *place.type;
  const Temporarily at(code().here, variable.name);
  if (variable.value || !needs_identity(type)) return;
  if (type.is_scalar()) {
    const ExprPtr unset =
        code().binary(ir::Operator::Equal, ir::Builder::load(place, false), code().number(type.base()));
    code().when(unset, code().failure(ir::Flaw::UndefinedRead, {fmt::format("'{}' is not set", variable.name.text())}));
  } else if (is_array(type)) {
    for_each(code(), elements(code(), place, Order::Any),
             [&](const Operand& each) { require_identities(place_of(each), variable); });
  } else {
    code().when(type.is_tagged() ? is_case(code(), place, 0) : code().truth(true), code().capture([&] {
      for (const Operand& field : unpack(code(), place, 0)) require_identities(place_of(field), variable);
    }));
  }
}

}  // namespace weft::language
