#include <fmt/format.h>

#include <algorithm>

#include "lang/ir/describe.h"
#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {

Lowering::Lowering(ir::Model& model, const Module& module, std::span<const text::Definition> definitions,
                   const Inferred& assumed, text::References* references)
    : model_(model),
      module_(module),
      definitions_(definitions),
      assumed_(assumed),
      globals_(module.declarations, errors_),
      log_(references, globals_),
      types_(model.types) {}

LoweringPart::LoweringPart(Lowering& lowering)
    : lowering_(lowering),
      model_(lowering.model_),
      module_(lowering.module_),
      assumed_(lowering.assumed_),
      globals_(lowering.globals_),
      types_(lowering.types_),
      lock_types_(lowering.lock_types_),
      cx_(lowering.cx_) {}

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
  } catch (const ErrorReported&) {  // NOLINT(bugprone-empty-catch): reported already
  }
  return false;
}

void Lowering::lower() {
  check_definitions();
  // Variables first, so that the state lists them as they were declared.
  for (const syntax::DeclPtr& decl : module_.declarations) {
    if (decl->kind <= Kind::Thread && decl->kind != Kind::Function) lower_declaration(*decl, nullptr);
  }
  for (const syntax::DeclPtr& decl : module_.declarations) {
    if (decl->kind > Kind::Thread || decl->kind == Kind::Function) lower_declaration(*decl, nullptr);
    if (decl->kind == Kind::Spec) attempt(decl->name, [&] { lower_spec(*decl); });
    if (decl->kind != Kind::Node || !laid_out_.contains(decl.get())) continue;
    Actor& owner = node(*decl);
    for (const syntax::DeclPtr& each : decl->members) lower_declaration(*each, &owner);
    attempt(decl->name, [&] { lower_crashes(owner); });
  }
  network_.lower_faults();
  memory_.prepare(threads_.all());
  threads_.lower();
  if (errors_.empty()) found_.sharing = memory_.sharing();

  for (const syntax::DeclPtr& decl : module_.declarations) {
    if (decl->kind == Kind::Init) attempt(decl->name, [&] { lower_start(decl.get()); });
  }
  if (!module_.has(Kind::Init)) attempt(module_.declarations.front()->name, [&] { lower_start(nullptr); });
  threads_.answer_queries();
  if (errors_.empty()) check_specs_read_no_state();
  if (errors_.empty()) operations_.finish();
  if (!errors_.empty()) return;
  threads_.analyse_spinning();
  choose_deadlock_check();
  memory_.require_memory();
  for (const auto& [start, complaint] : lints_) {
    if (!used_.contains(start)) errors_.push_back(complaint);
  }
}

/// Threads have a check of their own, which says nothing of nodes.
void Lowering::choose_deadlock_check() {
  const bool applies = threads_.all().empty() || module_.has(Kind::Node);
  model_.must_move = applies && !module_.has(Kind::Final);
  if (applies && module_.has(Kind::Final)) {
    model_.remarks.push_back(fmt::format("'final' takes the place of the check for deadlock{}",
                                         threads_.all().empty() ? "" : " among nodes"));
  }
}

void Lowering::check_definitions() {
  std::vector<std::string> names;
  for (const auto& [name, decl] : globals_.all()) {
    if (decl->kind == Kind::Param) names.emplace_back(name);
  }
  for (const text::Definition& definition : definitions_) {
    if (std::ranges::count(names, definition.name) > 0) continue;
    const Decl* const other = globals_.find(definition.name);
    const bool is_const = other != nullptr && other->kind == Kind::Const;
    errors_.push_back(
        {.file = module_.sources.front()->path(),
         .message =
             fmt::format("{0} {1}: the model has no parameter '{1}'{2}", definition.option, definition.name,
                         is_const ? "; declare it with 'param', not 'const'" : did_you_mean(definition.name, names))});
  }
}

void Lowering::lower_declaration(const Decl& decl, Actor* node) {
  const auto context = enter_context(decl.name);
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
      case Kind::Spec: spec(decl); break;
      case Kind::Refines: lower_refinement(decl); break;
      case Kind::Linearizable: operations_.declare(decl); break;
      case Kind::Step: lower_step_property(decl); break;
      case Kind::Thread: threads_.add(actor(decl)); break;
      case Kind::Rule: lower_rule(decl, node); break;
      case Kind::Handler: network_.lower_handler(decl, *node); break;
      case Kind::Network: network_.network(decl.name); break;
      case Kind::Memory: memory_.declare(*decl.value); break;
      case Kind::Constraint: lower_constraint(decl); break;
      default:
        if (decl.is_property()) lower_property(decl);
    }
    if (decl.kind == Kind::Param || decl.kind == Kind::Const)
      log_.note_declared(decl.name, constant(decl).type, constant(decl).number);
  });
}

}  // namespace weft::weftlang
