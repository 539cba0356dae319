#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/operators.h"
#include "lang/weft/syntax/slips.h"

namespace weft::weftlang {

namespace {

using Form = syntax::Expr::Kind;

/// Does it plainly never come to its end?
bool ends_in_jump(const syntax::Expr& code) {
  switch (code.kind) {
    case Form::Return:
    case Form::Loop: return true;
    case Form::Block:
    case Form::Lock:
    case Form::Atomic:
    case Form::Labelled: return !code.operands.empty() && ends_in_jump(*code.operands.back());
    case Form::If: return code.operands.size() == 3 && ends_in_jump(code[1]) && ends_in_jump(code[2]);
    case Form::Match:
      return std::ranges::all_of(code.arms, [](const syntax::Arm& arm) { return ends_in_jump(*arm.body); });
    case Form::While:
    case Form::Assert: return code[0].kind == Form::Boolean && (code[0].number != 0) == (code.kind == Form::While);
    default: return false;
  }
}

/// A step is run again from its start for each way to choose, so a loop that may choose for ever must end early.
ir::Block with_iteration_limit(Code& code, ir::Block trip) {
  constexpr ir::Integer most = 1000;
  const Place trips = code.temporary(code.types().range({0, most}));
  return code.capture([&] {
    code.when(code.binary(Operator::Equal, value_of(trips), code.number(most)),
              code.failure(Flaw::Other, {fmt::format("this loop chooses, and has not ended after {} trips", most)}));
    assign(code, trips, code.binary(Operator::Add, value_of(trips), code.number(1)));
    code.append(std::move(trip));
  });
}

}  // namespace

/// A declared name wins over the word `respond`.
const syntax::Expr& Lowering::as_meant(const Expr& statement) const {
  constexpr std::string_view word = "respond";
  if (!statement.as_response || is_variable_in(*cx_, word) || member(cx_->node, word, Kind::Function) != nullptr)
    return statement;
  return globals_.find(word) != nullptr || globals_.cases().contains(word) ? statement : *statement.as_response;
}

void Lowering::statement(const Expr& statement) {
  const ScopedValue at(code().here, statement.span);
  const ScopedValue within(cx_->statement, statement.span);
  const ScopedValue own_taint(cx_->taint, cx_->escapes.empty() ? cx_->taint : cx_->escapes.begin()->second);
  const ScopedValue controlled(cx_->control_taint, cx_->inner_control_taint());
  if (attempt(statement.span, [&] { statement_with_effect(as_meant(statement)); }) || !statement.pattern ||
      statement.kind == Form::Is)
    return;
  const std::function<void(const syntax::Pattern&)> declare_as_error = [&](const syntax::Pattern& pattern) {
    if (pattern.kind == syntax::Pattern::Kind::Word) declare(pattern.name, {.has_error = true});
    std::ranges::for_each(pattern.parts, declare_as_error);
  };
  declare_as_error(*statement.pattern);
}

void Lowering::statement_with_effect(const Expr& statement) {
  const std::size_t changes = cx_->changes;
  bool is_idle = is_empty_statement(statement);
  const Effects effects = cx_->effects_during([&] {
    if (statement.kind == Form::Call) {
      const Operand unused = expression(statement);
      is_idle = !is_unit(unused);
      // To work it out may fail.
      if (is_idle) code().keep(unused);
    } else {
      statement_itself(statement);
    }
  });
  // A thread's read is a step, which may race or order other accesses.
  const bool may_be_in_thread =
      cx_->thread != nullptr || (cx_->is_function && cx_->node == nullptr && module_.has(Kind::Thread));
  if (may_be_in_thread && (effects & Shares) != 0) return;
  const auto suspect = [&](const char* complaint) {
    lints_.emplace(statement.span.text().data(), Diagnostic::at(statement.span, complaint));
  };
  if (is_self_assignment(statement) && !is_stuttering_rule(statement, module_))
    suspect("this assigns a variable to itself");
  if (is_idle && cx_->changes == changes && (effects & (Writes | Acts | Asserts | NeedsThread | Replaced)) == 0) {
    suspect(statement.kind == Form::Call ? "this has no effect, and its value is not used"
                                         : "this has no effect, since there is nothing in its braces");
  }
}

void Lowering::statement_itself(const Expr& statement) {
  switch (statement.kind) {
    case Form::Let:
    case Form::Var: binding(statement); break;
    case Form::Assign: assignment(statement); break;
    case Form::For:
    case Form::While:
    case Form::Loop: loop(statement); break;
    case Form::Break:
    case Form::Continue:
      if (cx_->loops.empty()) reject(statement.span, "'{}' stands outside a loop", statement.span.text());
      leave(statement.kind == Form::Break ? cx_->loops.back().first : cx_->loops.back().second);
      break;
    case Form::Return: yield_result(statement.operands.empty() ? nullptr : &statement[0], statement.span); break;
    case Form::Assert: assertion(statement); break;
    case Form::Choose: choose_statement(statement); break;
    case Form::Send:
    case Form::Broadcast:
      if (cx_->is_in_spec())
        throw InputError(statement.span, "a spec has no network; keep what it needs in its variables");
      network_.send_statement(statement);
      break;
    case Form::Invoke: operations_.invoke_statement(statement); break;
    case Form::Respond: operations_.respond_statement(statement); break;
    case Form::Await: threads_.await_statement(statement); break;
    case Form::Atomic: threads_.atomic_statement(statement); break;
    case Form::Lock: locks_.lock_statement(statement); break;
    case Form::Labelled: threads_.labelled_statement(statement); break;
    case Form::If: if_expression(statement, {}, false); break;
    case Form::Match: match_expression(statement, {}, false); break;
    case Form::Block: block(statement, {}, false); break;
    default:
      expression(statement);
      if (statement.kind == Form::Set && statement.operands.empty()) break;
      if (statement.is_binary("=="))
        throw InputError(statement.name_span(), "'==' compares; did you mean '=' to assign?");
      throw InputError(statement.span, "this value is not used; a function that yields one declares it with '-> T'");
  }
}

void Lowering::binding(const Expr& statement) {
  const syntax::Pattern pattern = statement.pattern.value_or(syntax::Pattern{});
  const std::string name = pattern.span.quote();
  const Type* declared = statement.type ? &type(*statement.type) : nullptr;
  if (declared != nullptr && lock_types_.occur_in(*declared))
    throw InputError(statement.type->span, "a lock is declared at the top level, where threads can share it");
  if (statement.operands.empty() && needs_identity(*declared))
    throw InputError(pattern.span, "a variable of a symmetric type needs an initial value");
  Operand initial;
  if (statement.operands.empty()) {
    initial = declared == &types_.int64() ? code().number(0) : zero_of(code(), *declared);
    if (!declared->is_scalar()) set_default(place_of(initial));
  } else {
    initial = declared == nullptr ? value(statement[0]) : assignable(statement[0], *declared, name);
  }
  if (statement.kind == Form::Let) {
    bind_always(pattern, code().keep(initial, name));
    return;
  }
  if (pattern.kind != syntax::Pattern::Kind::Word)
    throw InputError(pattern.span, "'var' declares one name; take values apart with 'let'");
  if (declared == nullptr) {
    declared = &types_.widened(type_of(initial));
    require_declared_capacity(statement[0], *declared, pattern.name);
  }
  if ((is_optional(*declared) || is_collection(*declared)) && is_nothing(element_of(*declared)))
    reject(pattern.span, "say what it will hold, as in 'var {}: {}'", name, is_optional(*declared) ? "T?" : "set<T>");
  const Operand converted = convert(code(), initial, *declared, name);
  const Place variable = code().temporary(*declared, name);
  code().store(variable, converted);
  declare_binding(pattern.name, {.operand = variable, .is_variable = true, .taint = cx_->taint});
}

void Lowering::assignment(const Expr& statement) {
  const std::string subject = statement[0].span.quote();
  // Its type is needed first, but as in Rust and Python the place is evaluated after the value.
  Lvalue target;
  const std::size_t changes = cx_->changes;
  ir::Block locating = code().capture([&] { target = lvalue(statement[0]); });
  const bool locating_has_effects = cx_->changes != changes;
  if (lock_types_.occur_in(*target.type))
    throw InputError(statement[0].span, "a lock cannot be assigned; use its methods");
  if (!target.fixed.empty()) modify(target, {});
  Operand result;
  if (statement.op == "=") {
    lower_late(statement[1].span, [&] { result = assignable(statement[1], *target.type, subject); });
    if (locating_has_effects || (cx_->thread != nullptr && target.in_state)) result = code().keep(result);
    code().append(std::move(locating));
  } else {
    code().append(std::move(locating));
    const bool of_sets = is_either_set(*target.type);
    if (!of_sets) require_converts(*target.type, types_.int64(), "", statement[0].span);
    const std::vector<Operand> sides = in_order(2, [&](std::size_t i) -> Operand {
      if (i == 0) return read(target);
      return of_sets ? value(statement[1], {target.type, statement.op == "-="}) : number(statement[1]);
    });
    const std::string_view op = statement.op == "+=" ? "+" : "-";
    if (op == "-") cx_->note_comparison(*target.type, statement.span);
    result = of_sets ? set_operation(code(), op == "+" ? "|" : op, sides[0], sides[1])
                     : arithmetic(code(), op, value_of(sides[0]), value_of(sides[1]));
    result = converted(code(), result, *target.type, subject, statement.span);
    if (cx_->thread != nullptr && target.in_state) result = code().keep(result);
  }
  overwrite(target, result);
}

/// What a ghost decides in one iteration bears on the next, so the loop is lowered again until no more depends on
/// ghosts.
void Lowering::loop(const Expr& statement) {
  while (true) {
    const std::size_t tainted = tainted_locals(*cx_);
    const std::optional<Taint> around = cx_->taint;
    std::optional<Taint> exit;
    ir::Block lowered = code().capture([&] { exit = loop_once(statement); });
    if (tainted_locals(*cx_) == tainted && (around || !exit)) {
      code().append(std::move(lowered));
      return;
    }
    cx_->taint = around ? around : exit;
  }
}

/// Returns what decides whether there is another iteration, if that is a ghost.
std::optional<Taint> Lowering::loop_once(const Expr& statement) {
  const Context::Exit end{code().label(), cx_->cleanups.size()};
  std::optional<Taint> exit;
  const auto body = [&] {
    const Context::Exit next{code().label(), cx_->cleanups.size()};
    const ScopedPush inside(cx_->loops, {end, next});
    code().scope(next.label, [&] { block(*statement.operands.back(), {}, false); });
    cx_->escapes.erase(next.label);
    if (!cx_->escapes.empty()) exit = cx_->escapes.begin()->second;
    cx_->escapes.erase(end.label);
  };
  code().scope(end.label, [&] {
    if (statement.kind == Form::For) {
      for_each_leaf(code(), loop_nest(statement.sources, Order::Ascending, true, [&](LoopNest& /*leaf*/) { body(); }),
                    [](const LoopNest& /*leaf*/) {});
      return;
    }
    const ScopedPush scope(cx_->scopes);
    ir::Block trip;
    const auto stops = [&] { return cx_->stepping ? cx_->thread->points.size() : 0; };
    const std::size_t stops_before = stops();
    const Effects effects = cx_->effects_during([&] {
      trip = code().capture([&] {
        if (statement.kind == Form::While) require(code(), condition(statement[0]), ir::Break{end.label});
        exit = cx_->taint;
        body();
      });
    });
    if ((effects & Shares) != 0) cx_->effects |= MaySpin;
    if ((effects & Shares) != 0 && cx_->stepping) cx_->require_untainted();
    if ((effects & Chooses) != 0 && stops() == stops_before) trip = with_iteration_limit(code(), std::move(trip));
    code().emit(ir::While{code().truth(true), std::move(trip)});
  });
  return exit;
}

void Lowering::leave(Context::Exit exit) {
  for (std::size_t i = cx_->cleanups.size(); i-- > exit.cleanups;) cx_->cleanups[i]();
  if (const auto& taint = cx_->taint) cx_->escapes.emplace(exit.label, *taint);
  code().emit(ir::Break{exit.label});
  ++cx_->changes;
}

/// `result` may be the whole body of the function.
void Lowering::yield_result(const Expr* result, Span span) {
  if (!cx_->routine) throw InputError(span, "'return' stands outside a body");
  const Context::Routine routine = *cx_->routine;
  if (routine.result.has_value() != (result != nullptr)) {
    throw InputError(span, routine.result ? "this function must return a value"
                                          : "only a function declared with '-> T' returns a value");
  }
  if (routine.result) {
    const Type& type = *routine.result->type;
    const Operand given = result->kind == Form::Block ? block(*result, {&type}, true) : value(*result, {&type});
    if (is_unit(given)) {
      code().append(code().failure(Flaw::Error, {fmt::format("{} ends without a value", span.quote())}));
      if (errors_.empty() && !ends_in_jump(*result))
        reject(span, "this function yields {}, but its body ends without a value", spell(type));
      return;
    }
    code().store(*routine.result, converted(code(), given, type, "the result", span_of(given)));
    if (cx_->taint) cx_->effects |= YieldsGhost;
  }
  leave(routine.exit);
}

void Lowering::assertion(const Expr& statement) {
  if (statement.name) log_.note_declared(*statement.name, nullptr);
  const ScopedValue observing(cx_->is_observer, true);
  const std::size_t changes = cx_->changes;
  ExprPtr claim;
  cx_->effects_during([&] {
    claim = truth(statement[0]);
    require_pure(cx_->effects, statement[0].span, "an assertion");
    // What it reads of nodes goes no further, unless by way of a local.
    if (cx_->changes == changes) cx_->effects &= ~ReadsNodes;
  });
  cx_->effects |= Asserts;
  const std::string name =
      statement.name ? statement.name->quote() : fmt::format("assertion at line {}", statement.span.line());
  const std::size_t property =
      step_property(code(), ir::Property::Kind::OfSteps, Flaw::Assertion, name, statement.span);
  code().unless(claim, code().only(ir::Fail{.flaw = Flaw::Assertion,
                                            .name = name,
                                            .property = property,
                                            .reason = Builder::spanning(claim, statement[0].span)}));
}

}  // namespace weft::weftlang
