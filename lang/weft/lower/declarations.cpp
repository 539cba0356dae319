#include <algorithm>

#include "lang/interpreter/evaluator.h"
#include "lang/ir/effects.h"
#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"
#include "lang/weft/syntax/parser.h"

namespace weft::weftlang {
namespace {

bool calls_any_of(ir::Block setup, const Operand& result, const std::vector<ir::Function*>& functions) {
  setup.push_back({ir::Print{result}});
  const ir::Effects effects = effects_of(setup);
  return std::ranges::any_of(functions, [&](const ir::Function* each) { return effects.calls.contains(each); });
}

ir::Role role_of(const syntax::Decl& variable) { return variable.ghost ? ir::Role::Ghost : ir::Role::Plain; }

}  // namespace

const Lowering::Constant& Lowering::constant(const Decl& decl) {
  return resolve(constants_, decl, [&] {
    const std::string name(decl.name.text());
    Constant result = folded(*decl.value, decl.type ? &type(*decl.type) : nullptr, name);
    if (decl.kind == Kind::Const) return result;
    if (result.type == nullptr || !result.type->is_scalar()) {
      throw InputError(
          decl.value->span,
          "a parameter is an integer, a boolean or a case of an enum without fields; use 'const' for the rest");
    }
    const Type& type = !decl.type && is_integer(*result.type) ? types_.int64() : *result.type;
    if (module_.settings.contains(name)) result = folded(*module_.settings.at(name), &type, name);
    for (const text::Definition& definition : definitions_) {
      if (definition.name != name) continue;
      try {
        result = folded(*Parser(*model_.sources.emplace_back(std::make_shared<const Source>("", definition.value)))
                             .lone_expression(),
                        &type, name);
      } catch (const InputError& error) {
        reject(decl.name, "{} {}={}: {}", definition.option, name, definition.value, error.what());
      }
    }
    return result;
  });
}

/// Runs the expression on the interpreter.
Lowering::Constant Lowering::folded(const Expr& expr, const Type* type, const std::string& subject) {
  const Context* const around = cx_;
  const auto context = enter_context(expr.span);
  cx_->around = around;
  Operand result;
  const ir::Block setup =
      code().capture([&] { result = type == nullptr ? value(expr) : assignable(expr, *type, subject); });
  if (!errors_.empty() && !setup.empty()) throw ErrorReported{};
  if ((cx_->effects & (Reads | Writes | Acts)) != 0)
    throw InputError(expr.span, "expected a constant, but this depends on the state");
  if (calls_any_of(setup, result, open_functions_)) {
    throw InputError(expr.span, "this constant needs a function that needs this constant");
  }

  const analysis::LoopOrderChecks none;
  interpreter::Evaluator evaluator(model_, none);
  evaluator.limit_effort(std::max(model_.loop_limit, std::uint64_t{1} << 24U));
  const std::vector<std::uint8_t> waived(model_.properties.size());
  ir::Firings effects{.waived = waived.data()};
  interpreter::Evaluator::Log log;
  evaluator.set_log(&log);
  try {
    evaluator.enter({.frame = code().frame()}, 0, nullptr, effects);
    evaluator.run(setup);
    if (!evaluator.failures().empty()) throw interpreter::Failure(evaluator.failures().front());
    Constant made{&type_of(result)};
    if (made.type->is_scalar()) {
      made.number = evaluator.value(*value_of(result));
    } else {
      made.words.resize(made.type->words());
      copy(*made.type, {made.words.data()}, evaluator.address(place_of(result)));
    }
    // Its value would single out members, where lowering it at each use lets the symmetry analysis see how.
    return mentions_symmetric(*made.type) ? Constant{} : made;
  } catch (const interpreter::Failure& failure) {
    throw InputError(expr.span, failure.description.message.substr(0, failure.description.message.find('\n')));
  }
}

ir::Integer Lowering::constant_number(const Expr& expr) { return folded(expr, &types_.int64(), "this number").number; }
bool Lowering::constant_truth(const Expr& expr) { return folded(expr, &types_.boolean(), "this option").number != 0; }

/// What an `if` over constants comes to.
const syntax::Expr& Lowering::chosen_branch(const Expr& expr) {
  if (expr.kind == Form::Block && expr.operands.size() == 1) return chosen_branch(expr[0]);
  if (expr.kind == Form::If && expr.operands.size() == 3) return chosen_branch(expr[constant_truth(expr[0]) ? 1 : 2]);
  return expr;
}

Operand Lowering::constant_value(const Decl& decl) {
  const Constant& known = constant(decl);
  if (known.type == nullptr) {
    const ScopedValue no_locals(cx_->scopes, {{}});
    const ScopedValue no_node(cx_->node, nullptr);
    const ScopedValue at_top_level(cx_->around, nullptr);
    return decl.type ? assignable(*decl.value, type(*decl.type), std::string(decl.name.text())) : value(*decl.value);
  }
  if (is_integer(*known.type)) return code().number(known.number);
  if (known.type->is_scalar()) return Builder::constant(*known.type, known.number, code().here);
  Place result = code().temporary(*known.type);
  code().emit(ir::Fill{result, known.words});
  return result;
}

const ir::Variable& Lowering::variable(const Decl& decl) {
  return *resolve(variables_, decl, [&] {
    if (decl.durable) throw InputError(decl.name, "only a variable of a node can be 'durable'");
    const Type& type = variable_type(decl, nullptr);
    if (decl.ghost && lock_types_.occur_in(type))
      throw InputError(decl.name, "a lock makes threads wait, so it is no ghost");
    return &model_.add_global(std::string(decl.name.text()), type, false, role_of(decl));
  });
}

const Type& Lowering::variable_type(const Decl& decl, Actor* node) {
  if (decl.type) return type(*decl.type);
  const ScopedValue as_node(cx_->node, nullptr);
  const ScopedPush scope(cx_->scopes);
  if (node != nullptr && node->index != nullptr)
    declare(node->decl->parameters.front().name, {code().loop_over(*node->index).second});
  const Type* inferred = nullptr;
  code().capture([&] { inferred = &type_of(value(*decl.value)); });
  const bool from_number = inferred == &types_.integer() || &types_.widened(*inferred) != inferred;
  if (from_number || is_nothing(*inferred) ||
      ((is_optional(*inferred) || is_set(*inferred)) && is_nothing(element_of(*inferred)))) {
    reject(decl.name, "a variable of the state needs a finite type, as in 'var {}: 0..3'", decl.name.text());
  }
  require_declared_capacity(*decl.value, *inferred, decl.name);
  return *inferred;
}

Actor& Lowering::actor(const Decl& decl) {
  return resolve(actors_, decl, [&] {
    Actor made{&decl};
    for (const syntax::DeclPtr& other : module_.declarations) {
      if (other.get() == &decl) break;
      made.number += other->kind == decl.kind ? 1 : 0;
    }
    if (decl.parameters.empty()) return made;
    made.index = &type(*decl.parameters.front().type);
    if (!made.index->is_scalar())
      throw InputError(decl.parameters.front().type->span,
                       "the index must be a range, a symmetric type or an enum without fields");
    return made;
  });
}

Actor& Lowering::node(const Decl& decl) {
  Actor& made = actor(decl);
  resolve(laid_out_, decl, [&] {
    std::vector<ir::Field> fields;
    for (const syntax::DeclPtr& each : decl.members) {
      if (each->kind != Kind::Var) continue;
      if (each->atomic)
        throw InputError(each->name, "a node's steps are atomic already; 'atomic' is for variables that threads share");
      if (made.index != nullptr && each->name.text() == decl.parameters.front().name.text())
        reject(each->name, "'{}' is already the node's index", each->name.text());
      if (decl.value && each->name.text() == "crashed")
        throw InputError(each->name, "a node that crashes already has a variable 'crashed'");
      fields.push_back(
          {.name = std::string(each->name.text()), .type = &variable_type(*each, &made), .role = role_of(*each)});
      if (lock_types_.occur_in(*fields.back().type))
        throw InputError(each->name, "a lock is declared at the top level, where threads can share it");
      made.variables.push_back(each.get());
    }
    if (decl.value) {
      const auto given = options(decl.value->arguments, {"at_most", "restart"});
      if (!given.contains("at_most")) throw InputError(decl.value->span, "say how often, as in 'crashes(at_most: 1)'");
      made.crashes = std::max<ir::Integer>(constant_number(*given.at("at_most")), 0);
      made.restarts = given.contains("restart") && constant_truth(*given.at("restart"));
      fields.push_back({"crashed", &types_.boolean()});
    }
    const Type& record = model_.types.record(std::move(fields));
    made.state = &model_.add_global(std::string(made.name()),
                                    made.index == nullptr ? record : model_.types.array(*made.index, record));
    model_.actors.push_back({made.state, made.index, made.crashes.has_value()});
    return true;
  });
  return made;
}

}  // namespace weft::weftlang
