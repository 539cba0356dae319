#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "lang/weft/lowering.h"

namespace weft::language {

using Kind = syntax::Decl::Kind;

/// Also a case or a message that stands without parentheses.
Operand Lowering::call(const Expr& expr, const Type* hint) {
  const syntax::Name name = expr.name_span();
  const bool is_call = expr.kind == Expr::Kind::Call;
  if (const Decl* const own = is_call ? member(cx_->node, name.text(), Kind::Function) : nullptr)
    return invoke(expr, *own, cx_->node, cx_->me);
  const Decl* const decl = global(name.text());
  if (is_call && decl != nullptr && decl->kind == Kind::Function) return invoke(expr, *decl, nullptr, nullptr);
  const bool is_record = decl != nullptr && (decl->kind == Kind::Struct || decl->kind == Kind::Message);
  const Type* const inner_hint = hint != nullptr && is_optional(*hint) ? &element_of(*hint) : hint;
  const bool hints_case = inner_hint != nullptr && case_named(*inner_hint, name.text()) && !is_carried(*inner_hint);
  if (is_record && !hints_case) return build(expr, declared_type(*decl), {});
  if (const Type* const type = enum_with_case(name, hints_case ? inner_hint : nullptr))
    return build(expr, *type, case_named(*type, name.text()));
  if (const std::optional<Operand> result = is_call ? builtin(expr, hint) : std::nullopt) return *result;
  if (decl != nullptr || local(name.text()) != nullptr)
    throw InputError(name, fmt::format("'{}' is not a function", name.text()));
  refuse_name(name);
}

std::optional<Operand> Lowering::builtin(const Expr& expr, const Type* hint) {
  const std::string_view word = expr.word();
  if (word == "all" || word == "any" || word == "count" || word == "sum") return quantifier(expr);
  if (word == "min" || word == "max") return extreme(expr);
  if (is_all_in_flight(expr))
    throw InputError(expr.span, "'in_flight()' is no value; ask for its '.size', or look 'in' it");
  if (word == "in_flight") return in_flight(expr);
  if (word == "super") {
    if (cx_->function == nullptr || !cx_->function->replaced)
      throw InputError(expr.name_span(), "'super' stands in a function that replaces another, and calls that one");
    return invoke(expr, *cx_->function->replaced, cx_->node, cx_->me);
  }
  if (word == "fence") {
    fence(expr);
    return ExprPtr{};
  }
  if (word != "some" && word != "abs") return std::nullopt;
  check_arguments(expr, 1);
  const Expr& argument = *expr.arguments.front().value;
  if (word == "abs") {
    const ExprPtr x = value_of(code().keep(number(argument)));
    return ir::Builder::conditional(types_.integer(), less(code(), x, code().number(0)),
                                    arithmetic("-", code().number(0), x), x, expr.span);
  }
  const Operand inner = value(argument, hint != nullptr && is_optional(*hint) ? &element_of(*hint) : nullptr);
  return construct(code(), types_.optional(code().storable(inner)), 1, {inner});
}

const Type* Lowering::enum_with_case(syntax::Name name, const Type* hint) {
  const auto [first, last] = cases_.equal_range(name.text());
  if (first == last || hint != nullptr) return first == last ? nullptr : hint;
  if (std::next(first) == last) return &declared_type(*first->second);
  throw InputError(name, fmt::format("both {0} and {1} have a case '{2}'; say which, as in '{0}.{2}'",
                                     first->second->name.text(), std::next(first)->second->name.text(), name.text()));
}

Operand Lowering::build(const Expr& expr, const Type& type, std::optional<std::size_t> alternative) {
  const std::span<const syntax::Typed> written = refer_to_shape(expr.name, type, alternative);
  for (const syntax::Argument& argument : expr.arguments) refer_to_field(argument.label, written);
  const std::vector<ir::Case::Part> parts = parts_of(type, alternative);
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &ir::Case::Part::name);
  const std::vector<const Expr*> given = arranged(expr, names);
  return construct(code(), type, alternative, as_written(given, [&](std::size_t i) {
                     // What goes into a ghost field leaves the message as harmless as it was.
                     const std::optional<Taint> before = cx_->taint;
                     Operand part = assignable(*given[i], *type.fields[parts[i].field].type,
                                               fmt::format("the field {} of {}", names[i], expr.word()));
                     if (is_ghost_field(type, alternative, i)) cx_->taint = before;
                     return part;
                   }));
}

/// Named arguments are evaluated in the order in which they stand.
std::vector<Operand> Lowering::as_written(const std::vector<const Expr*>& given,
                                          const std::function<Operand(std::size_t)>& lower) {
  std::vector<std::size_t> order(given.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return given[i]->span.begin; });
  const std::vector<Operand> written = in_order(order.size(), [&](std::size_t i) { return lower(order[i]); });
  std::vector<Operand> arguments(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) arguments[order[i]] = written[i];
  return arguments;
}

/// The arguments in the order of `names`.
std::vector<const syntax::Expr*> Lowering::arranged(const Expr& call, const std::vector<std::string>& names) {
  if (call.arguments.size() != names.size()) {
    throw InputError(
        call.span,
        fmt::format("'{}' takes {} value{}{}, not {}", call.word(), names.size(), names.size() == 1 ? "" : "s",
                    names.empty() ? "" : fmt::format(" ({})", fmt::join(names, ", ")), call.arguments.size()));
  }
  std::vector<const Expr*> given(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto& [label, value] = call.arguments[i];
    const auto position = label ? static_cast<std::size_t>(std::ranges::find(names, label->text()) - names.begin()) : i;
    if (label && position == names.size())
      throw InputError(
          *label, fmt::format("'{}' has no '{}'{}", call.word(), label->text(), did_you_mean(label->text(), names)));
    if (std::exchange(given[position], value.get()) != nullptr)
      throw InputError(label.value_or(value->span), fmt::format("'{}' is given twice", names[position]));
  }
  return given;
}

Lowering::Function& Lowering::function(const Decl& decl, Actor* node) {
  if (failed_.contains(&decl)) throw Poisoned{};
  if (const auto known = functions_.find(&decl); known != functions_.end()) {
    // All that it has called since, and that now calls it, is recursive too.
    for (auto open = std::ranges::find(open_functions_, known->second.code); open != open_functions_.end(); ++open)
      (*open)->recursive = true;
    return known->second;
  }
  if (open_functions_.size() > 200) throw InputError(decl.name, "functions call each other more than 200 deep");
  Context context = fresh_context(decl.name);
  context.node = node;
  context.is_function = true;
  const Temporarily switched(cx_, &context);
  ir::Function& lowered = model_.functions.emplace_back(ir::Function{std::string(decl.name.text())});
  Function made{&lowered};
  if (!attempt(decl.name, [&] {
        std::ranges::transform(fields(decl.parameters), std::back_inserter(made.parameters), &TypeTable::Part::type);
        if (decl.type) made.result = &type(*decl.type);
        if (made.result != nullptr && has_lock(*made.result))
          throw InputError(decl.type->span, "a lock cannot be copied, so it cannot be returned");
      })) {
    failed_.insert(&decl);
    throw Poisoned{};
  }
  Function& result = functions_[&decl] = std::move(made);
  const Pushed open(open_functions_, &lowered);
  define(decl, result, lowered);
  return result;
}

/// Lowers the function once more, only to see that it does nothing with a ghost argument but record it.
void Lowering::check_ghost_argument(const Decl& decl, Actor* node, std::size_t position, const Taint& taint) {
  if (!ghost_arguments_.emplace(&decl, position).second) return;
  Function copy = function(decl, node);
  Context context = fresh_context(decl.name);
  context.node = node;
  context.is_function = true;
  const Temporarily switched(cx_, &context);
  ir::Function unused;
  define(decl, copy, unused, {{position, taint}});
}

void Lowering::define(const Decl& decl, Function& function, ir::Function& lowered,
                      const std::map<std::size_t, Taint>& ghosts) {
  const auto add_parameter = [&](std::string name, const Type& type) {
    return ir::place_of(*lowered.parameters.emplace_back(&code().variable(std::move(name), type, Storage::Reference)),
                        decl.name);
  };
  lowered.body = code().capture([&] {
    if (cx_->node != nullptr && cx_->node->index != nullptr) cx_->me = parameter(lowered, *cx_->node->index);
    for (std::size_t i = 0; i < decl.parameters.size(); ++i) {
      const Type& type = *function.parameters[i];
      const Place place = add_parameter(decl.parameters[i].name.quote(), type);
      declare(decl.parameters[i].name, {.operand = type.is_scalar() && !has_lock(type) ? code().keep(place) : place,
                                        .is_lock = has_lock(type),
                                        .taint = ghosts.contains(i) ? std::optional(ghosts.at(i)) : std::nullopt});
    }
    lowered.has_result = function.result != nullptr;
    cx_->routine = {{code().label()},
                    function.result == nullptr
                        ? std::nullopt
                        : std::optional(add_parameter("the result of " + lowered.name, *function.result))};
    function_body(decl, function.result);
  });
  lowered.frame = code().frame();
  function.effects = cx_->effects;
  if (lowered.recursive) found_.effects[&decl] = cx_->effects;
  if (lowered.frame.words * sizeof(ir::Word) > (lowered.recursive ? 8U << 10U : 4U << 20U)) {
    errors_.push_back(Diagnostic::at(
        decl.name, "the local values of this function take more than the limit of 4 MiB, or 8 KiB if it recurses"));
  }
}

void Lowering::function_body(const Decl& decl, const Type* result) {
  const Temporarily within(cx_->function, &decl);
  const Temporarily no_loops(cx_->loops, {});
  const Temporarily own_escapes(cx_->escapes, {});
  const ir::Label end = cx_->routine.value_or(Context::Routine{}).exit.label;
  code().emit(ir::Scope{end, code().capture([&] {
                          attempt(decl.name, [&] {
                            if (result == nullptr) {
                              block(*decl.body, nullptr, false);
                            } else {
                              yield_result(decl.body.get(), decl.name);
                            }
                          });
                        })});
}

Operand Lowering::invoke(const Expr& expr, const Decl& decl, Actor* node, const ExprPtr& who) {
  refer(expr.name_span(), decl.name);
  for (const syntax::Argument& argument : expr.arguments) refer_to_field(argument.label, decl.parameters);
  const Function& callee = function(decl, node);
  const auto assumed = assumed_.effects.find(&decl);
  const Effects effects = callee.effects.value_or(assumed == assumed_.effects.end() ? 0 : assumed->second);
  const bool foreign = node != nullptr && !expr.operands.empty();
  // Ghosts may be handed on; only a call that they decide on is wrong.
  if ((effects & Acts) != 0) act();

  std::vector<std::string> names(decl.parameters.size());
  std::ranges::transform(decl.parameters, names.begin(), [](const syntax::Typed& each) { return each.name.quote(); });
  const std::vector<const Expr*> given = arranged(expr, names);
  std::vector<Operand> arguments = as_written(given, [&](std::size_t i) -> Operand {
    const Type& type = *callee.parameters[i];
    if (has_lock(type)) return ExprPtr{};
    const Operand argument =
        value_as(*given[i], type, fmt::format("the parameter {} of {}", names[i], decl.name.text()));
    if (const std::optional<Taint> ghost = cx_->taint; ghost && (effects & Acts) != 0) {
      check_ghost_argument(decl, node, i, *ghost);
      if (callee.result == nullptr) cx_->taint.reset();
    }
    if (type.is_scalar()) return value_of(argument);
    return (effects & Writes) != 0 ? code().keep(argument) : argument;
  });
  bool takes_lock = false;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!has_lock(*callee.parameters[i])) continue;
    arguments[i] = lock_argument(*given[i], *callee.parameters[i]);
    takes_lock = true;
  }
  inherit(effects, expr, foreign);
  if (cx_->thread != nullptr && node == nullptr && (takes_lock || (effects & (Shares | NeedsThread)) != 0)) {
    if (callee.code->recursive)
      throw InputError(expr.span, "a thread cannot call a recursive function that touches shared variables");
    if (!errors_.empty()) throw Poisoned{};
    return inline_call(decl, callee, arguments);
  }
  if (who) arguments.insert(arguments.begin(), who);
  const Operand result = callee.result == nullptr ? Operand(ExprPtr{}) : code().temporary(*callee.result);
  if (callee.result != nullptr) arguments.push_back(result);
  code().emit(ir::Call{callee.code, std::move(arguments)});
  return result;
}

Operand Lowering::lock_argument(const Expr& expr, const Type& type) {
  const Target target = designate(expr);
  const std::function<bool(const Type&, const Type&)> alike = [&](const Type& a, const Type& b) {
    if (locks_.contains(&a) && locks_.contains(&b))
      return locks_.at(&a).kind == locks_.at(&b).kind && (a.bits == b.bits || cx_->thread != nullptr);
    return &a == &b || (a.kind == Type::Kind::Array && b.kind == Type::Kind::Array && a.index == b.index &&
                        alike(*a.element, *b.element));
  };
  if (!target.in_state || !alike(*target.type, type))
    throw InputError(expr.span, fmt::format("expected {}, but this is {}", spell(type), spell(*target.type)));
  return lock_place(target);
}

Operand Lowering::inline_call(const Decl& decl, const Function& function, const std::vector<Operand>& arguments) {
  constexpr std::size_t most_points = 20'000;
  if (cx_->thread->points.size() > most_points)
    throw InputError(code().here,
                     fmt::format("this thread has more than the limit of {} places to stop at", most_points));
  const Temporarily own_names(cx_->scopes, {{}});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool is_lock = has_lock(*function.parameters[i]);
    const syntax::Name name = decl.parameters[i].name;
    declare(name, {.operand = is_lock ? arguments[i] : code().keep(arguments[i], name.quote()), .is_lock = is_lock});
  }
  const std::optional<Place> result =
      function.result == nullptr ? std::nullopt : std::optional(code().temporary(*function.result));
  const Temporarily as_callee(cx_->routine, Context::Routine{{code().label(), cx_->cleanups.size()}, result});
  const Temporarily untainted(cx_->taint, std::nullopt);
  function_body(decl, function.result);
  return result ? Operand(*result) : ExprPtr{};
}

void Lowering::inherit(Effects effects, const Expr& call, bool foreign) {
  const bool is_actor = cx_->node != nullptr || cx_->thread != nullptr;
  if (foreign)
    effects |= ((effects & Reads) != 0 ? ReadsNodes : NoEffect) | ((effects & Acts) != 0 ? WritesNodes : NoEffect);
  if ((effects & WritesNodes) != 0 && is_actor)
    throw InputError(call.span,
                     fmt::format("'{}' changes the variables of another node; send it a message", call.word()));
  if ((effects & ReadsNodes) != 0 && is_actor)
    taint(call.span, fmt::format("'{}' reads the variables of another node; ask for them with a message", call.word()));
  if ((effects & YieldsGhost) != 0)
    taint(call.span, fmt::format("'{}' reads a ghost: only properties, assertions and other ghosts may depend on it",
                                 call.word()));
  if ((effects & NeedsThread) != 0)
    in_thread(call.span, fmt::format("call '{}', which locks, waits or has labels", call.word()));
  cx_->effects |= effects & ~(YieldsGhost | (is_actor ? ReadsNodes : NoEffect));
  if ((effects & (Writes | Acts)) != 0) ++cx_->changes;
}

}  // namespace weft::language
