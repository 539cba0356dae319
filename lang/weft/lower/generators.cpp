#include <fmt/format.h>

#include <algorithm>

#include "lang/analysis/loop_order.h"
#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"
#include "lang/weft/semantics/operators.h"

namespace weft::weftlang {
namespace {

using Quantifier = ir::Quantifier::Kind;

/// The common type of the values at position `which`, and of `start`.
const Type& leaf_type(const Code& code, const std::vector<LoopNest>& nests, std::size_t which, const Type* start) {
  const Type* type = start == nullptr ? &code.types().nothing() : start;
  for (const LoopNest& each : nests) {
    const Operand* const own = each.is_leaf ? &each.values[std::min(which, each.values.size() - 1)] : nullptr;
    type = own != nullptr ? &common_type(code, Place{.type = type}, *own, span_of(*own))
                          : &leaf_type(code, each.inner, which, type);
  }
  return *type;
}

std::size_t changes_to_locals(const Context& cx) {
  std::size_t count = 0;
  for (const auto& scope : cx.scopes) {
    for (const auto& [name, local] : scope) count += local.changes;
  }
  return count;
}

std::size_t stops_so_far(const Context& cx) { return cx.stepping ? cx.thread->points.size() : 0; }

bool goes_over_a_sparse_set(const LoopNest& nest) {
  const auto does = [](const Clause& clause) {
    const auto* const slots = clause.loop ? std::get_if<ir::Slots>(&clause.loop->domain) : nullptr;
    return slots != nullptr && is_sparse_set(*slots->multiset.type);
  };
  return std::ranges::any_of(nest.clauses, does) || std::ranges::any_of(nest.inner, goes_over_a_sparse_set);
}

/// They start at 0, and stay within the whole unless the terms differ in sign.
const Type& type_of_partial_sums(TypeTable& types, const Type& term, ir::Interval whole) {
  return term.values.lo < 0 && term.values.hi > 0 ? types.int64() : types.range(hull(whole, {0, 0}));
}

}  // namespace

Domain Lowering::domain(const syntax::Source& source, Order order, bool over_copy) {
  const Expr& expr = *source.domain;
  const ScopedValue at(code().here, source.pattern.span);
  const std::string name = source.pattern.kind == syntax::Pattern::Kind::Wildcard ? "" : source.pattern.span.quote();
  if (expr.kind == Form::Range) {
    const std::vector<Operand> bounds = in_order(2, [&](std::size_t i) { return number(expr[i]); });
    const ExprPtr first = value_of(code().keep(bounds[0]));
    const ExprPtr last =
        value_of(code().keep(arithmetic(code(), "-", value_of(bounds[1]), code().number(expr.op == "..<" ? 1 : 0))));
    auto [loop, each] = code().loop_over(first, last, name);
    return {{{{loop}}, each}};
  }
  if (const Type* const type = type_named_by(expr)) {
    if (!is_enumerable(*type)) refuse_enumeration(*type, expr.span);
    return every(code(), *type, name);
  }
  if (network_.is_all_in_flight(expr)) {
    const bool counts = order == Order::Counted;
    if (counts && network_.network(expr.span).kind == Network::Kind::Persistent)
      cx_->note_comparison(network_.any_message(), expr.span);
    if (counts || order == Order::Any) return network_.messages_in_flight(expr);
    throw InputError(expr.span,
                     "'in_flight()' has no order; go through it with all, any, count, sum, min, max or '{ }'");
  }
  return members_of(expr, order, over_copy, name);
}

Domain Lowering::members_of(const Expr& expr, Order order, bool over_copy, const std::string& name) {
  const bool counts = order == Order::Counted;
  if (counts) order = Order::Any;
  const bool is_place =
      expr.kind == Form::Word || expr.kind == Form::Field || expr.kind == Form::Index || expr.kind == Form::Unwrap;
  const std::optional<Lvalue> shared = cx_->stepping && is_place ? std::optional(lvalue(expr)) : std::nullopt;
  if (shared && order != Order::Distinct && is_array(*shared->type) && takes_a_step_for_each_element(*shared))
    return shared_elements(*shared);
  const Operand given = shared ? read(*shared) : value(expr);
  const Type& type = type_of(given);
  if (!is_collection(type) && !is_array(type)) {
    reject(expr.span, "expected a type, a range, a collection or an array, but this is {}{}", spell(type),
           is_integer(type) ? fmt::format("; did you mean '0..<{}'?", expr.span.quote()) : "");
  }
  // Ghost fields tell the members of a set apart, and put those of a bag in order.
  if ((counts && is_either_set(type)) || (order == Order::Ascending && (is_set(type) || is_bag(type))))
    cx_->note_comparison(type, expr.span);
  // Between a thread's steps, others may change a ghost, and the slots of a bag are sorted anew.
  over_copy = over_copy || (shared && shared->ghost);
  if (cx_->stepping && order == Order::Any) order = Order::Ascending;
  over_copy = over_copy && !is_listed(type, order);
  return elements(code(), place_of(over_copy ? code().keep(given, expr.span.quote()) : given), order, name);
}

std::vector<LoopNest> Lowering::loop_nest(std::span<const syntax::Source> sources, Order order, bool over_copy,
                                          const std::function<void(LoopNest&)>& leaf) {
  const syntax::Source& source = sources.front();
  LoopNest outer;
  Domain branches;
  outer.clauses.push_back({.setup = code().capture([&] { branches = domain(source, order, over_copy); })});
  for (Branch& branch : branches) {
    const ScopedPush scope(cx_->scopes);
    const std::size_t stops = stops_so_far(*cx_);
    LoopNest& inner =
        outer.inner.emplace_back(LoopNest{.clauses = std::move(branch.clauses), .element = branch.element});
    inner.clauses.push_back({.setup = code().capture([&] { bind_always(source.pattern, branch.element); })});
    for (Conjunct& each : source.filter ? condition(*source.filter) : Condition{})
      inner.clauses.push_back({{}, std::move(each.setup), each.test});
    inner.is_leaf = sources.size() == 1;
    const ScopedValue controlled(cx_->control_taint, cx_->inner_control_taint());
    if (inner.is_leaf) {
      ir::Block setup = code().capture([&] { leaf(inner); });
      inner.clauses.push_back({.setup = std::move(setup)});
    } else {
      inner.inner = loop_nest(sources.subspan(1), order, over_copy, leaf);
    }
    if (stops_so_far(*cx_) == stops) continue;
    note_steps_in_order(inner.clauses);
    if (has_ghosts(type_of(inner.element))) ++cx_->loops_showing_ghosts;
  }
  outer.inner = with_shared_loops(std::move(outer.inner));
  return {std::move(outer)};
}

/// A thread that stops in a loop over a list keeps the list, whose order would not survive a renaming.
void Lowering::note_steps_in_order(const std::vector<Clause>& clauses) {
  for (const Clause& clause : clauses) {
    const ir::Loop loop = clause.loop.value_or(ir::Loop{});
    if (loop.variable == nullptr || loop.variable->type->ranked() == nullptr) continue;
    for (const Type* scalarset : analysis::scalarsets_of(*loop.variable->type))
      model_.asymmetries.push_back({scalarset, loop.span, "a thread takes its members in order, over several steps"});
  }
}

/// Of a generator, or else the elements of a collection.
std::vector<LoopNest> Lowering::generated(const Expr& expr, Order order, Hint hint) {
  if (expr.kind != Form::Generator) {
    const std::vector<syntax::Source> source{{{.span = expr.span}, std::make_shared<const Expr>(expr)}};
    return loop_nest(source, order, false, [](LoopNest& leaf) { leaf.values = {leaf.element}; });
  }
  const auto yield = [&](LoopNest& leaf) {
    leaf.values = in_order(expr.operands.size(), [&](std::size_t i) { return value(expr[i], i == 0 ? hint : Hint{}); });
  };
  const std::size_t changes = changes_to_locals(*cx_);
  const std::size_t all_changes = cx_->changes;
  const std::size_t ghost_loops = cx_->loops_showing_ghosts;
  const auto taints = [&] { return tainted_locals(*cx_) + (cx_->taint && cx_->changes != all_changes ? 1 : 0); };
  std::size_t tainted = tainted_locals(*cx_) + (cx_->taint ? 1 : 0);
  std::vector<LoopNest> nests;
  const Effects effects = cx_->effects_during([&] { nests = loop_nest(expr.sources, order, false, yield); });
  // One that may change what it goes through goes as `for` does: ascending, over a copy.
  if ((effects & Writes) != 0 || changes_to_locals(*cx_) != changes) {
    nests = loop_nest(expr.sources, Order::Ascending, true, yield);
  } else if (cx_->stepping ? cx_->loops_showing_ghosts != ghost_loops : cx_->changes != all_changes) {
    // It chooses, jumps, takes steps or changes a local, so the number and the order of its iterations may show.
    const bool in_flight =
        std::ranges::any_of(expr.sources, [&](const auto& each) { return network_.is_all_in_flight(*each.domain); });
    nests = loop_nest(expr.sources, in_flight ? Order::Counted : Order::Ascending, false, yield);
  }
  // What a ghost decides in one iteration bears on the next.
  while (std::exchange(tainted, taints()) < taints()) nests = loop_nest(expr.sources, Order::Ascending, true, yield);
  return nests;
}

ExprPtr Lowering::quantifier(const Expr& call) {
  check_arguments(call, 1);
  const Expr& argument = *call.arguments.front().value;
  const std::string_view word = call.word();
  if (argument.kind == Form::Generator && argument.operands.size() > 1)
    throw InputError(argument[1].span, "'by' is for min and max");
  const std::size_t changes = cx_->changes;
  const std::vector<LoopNest> nests =
      generated(argument, word == "sum" || word == "count" ? Order::Counted : Order::Any, {});
  const Type& yielded = leaf_type(code(), nests, 0, nullptr);
  if (!is_nothing(yielded) && (word == "sum" ? !is_integer(yielded) : yielded.kind != Type::Kind::Boolean)) {
    reject(argument.kind == Form::Generator ? argument[0].span : argument.span, "{} takes {}, but this is {}{}", word,
           word == "sum" ? "numbers" : "conditions", spell(yielded),
           word == "count" ? "; write the condition first, as in 'count(p(x) for x in D)'" : "");
  }
  Quantifier kind = word == "all" ? Quantifier::All : Quantifier::Any;
  if (word == "sum" || word == "count") kind = Quantifier::Sum;
  const ExprPtr folded = fold(code(), nests, kind);
  if (cx_->changes == changes && folded->range.fits_int64()) {
    return Builder::spanning(kind == Quantifier::Sum ? Builder::reinterpret(folded, types_.integer()) : folded,
                             call.span);
  }

  const Place result = code().temporary(kind == Quantifier::Sum ? type_of_partial_sums(types_, yielded, folded->range)
                                                                : types_.boolean());
  code().store(result, neutral(code(), kind));
  const ir::Label done = code().label();
  code().scope(done, [&] {
    for_each_leaf(code(), nests, [&](const LoopNest& leaf) {
      const ExprPtr each = value_of(leaf.values[0]);
      if (kind == Quantifier::Sum) {
        assign(code(), result, code().binary(Operator::Add, value_of(result), each), "the sum", Flaw::Overflow);
        return;
      }
      const bool all = kind == Quantifier::All;
      code().when(all ? code().negation(each) : each,
                  {{ir::Assign{result, code().truth(!all)}, call.span}, {ir::Break{done}, call.span}});
    });
  });
  return value_of(result);
}

/// Of equals, the first is taken.
Operand Lowering::min_or_max(const Expr& call) {
  check_arguments(call, 1, call.arguments.size());
  std::vector<LoopNest> nests;
  if (call.arguments.size() == 1) {
    const Expr& argument = *call.arguments.front().value;
    nests = generated(
        argument, argument.kind == Form::Generator && argument.operands.size() > 1 ? Order::Ascending : Order::Any, {});
  } else {
    for (const Operand& each :
         in_order(call.arguments.size(), [&](std::size_t i) { return value(*call.arguments[i].value); })) {
      nests.push_back({.is_leaf = true, .values = {each}});
    }
  }
  const Type& type = leaf_type(code(), nests, 0, nullptr);
  const Type& key_type = leaf_type(code(), nests, 1, nullptr);
  cx_->note_comparison(key_type, call.span);
  if (!is_ordered(key_type))
    reject(call.span, "{} has no order; choose by a key, as in 'max(x for x in D by key)'", spell(key_type));
  const auto better = [&](const Operand& a, const Operand& b) {
    return call.word() == "max" ? less(code(), b, a) : less(code(), a, b);
  };
  if (call.arguments.size() == 2 && is_integer(type)) {
    const ExprPtr a = value_of(code().keep(nests[0].values[0]));
    const ExprPtr b = value_of(code().keep(nests[1].values[0]));
    return Builder::conditional(types_.integer(), better(b, a), b, a, call.span);
  }
  // Values that are their own keys are the same if they are equal, so it does not matter which comes first.
  const Expr& first = *call.arguments.front().value;
  const bool has_ties = (first.kind == Form::Generator && first.operands.size() > 1) || has_ghosts(type);
  const auto so_far = [&](const Type& of) { return has_ties ? code().temporary(of) : code().extreme(of); };
  const Place found = so_far(types_.boolean());
  Place best = so_far(type);
  const Place best_key = so_far(key_type);
  for_each_leaf(code(), nests, [&](const LoopNest& leaf) {
    // The value may fail, whether or not its key is the best.
    const Operand each = leaf.values.size() > 1 ? code().keep(leaf.values.front()) : leaf.values.front();
    const Operand key = code().keep(convert(code(), leaf.values.back(), key_type, ""));
    code().when(code().either(code().negation(value_of(found)), better(key, best_key)), code().capture([&] {
      code().store(found, code().truth(true));
      code().store(best_key, key);
      code().store(best, convert(code(), each, type, ""));
    }));
  });
  code().unless(value_of(found),
                code().failure(Flaw::Error, {fmt::format("{} has nothing to choose from", call.span.quote())}));
  return best;
}

const Type& Lowering::index_type_of(const Expr& generator) {
  const syntax::Source& source = generator.sources.front();
  const Type* const index = source.domain->kind == Form::Range ? &types_.range(constant_range(*source.domain))
                                                               : type_named_by(*source.domain);
  if (index == nullptr || !is_key(*index) || index->values.empty() || generator.sources.size() > 1 || source.filter)
    throw InputError(generator.span, "an array is built from one 'for' over its index type, without a filter");
  return *index;
}

/// The hint is a set without a capacity, if there is one.
const Type& Lowering::type_of_set_comprehension(const std::vector<LoopNest>& nests, const Type& element, Hint hint) {
  const bool may_be_long = most_leaves(nests) >= most_counted_leaves && element.bits <= 20;
  const bool may_be_listed =
      hint.is_compared || (hint.type == nullptr && std::ranges::any_of(nests, goes_over_a_sparse_set));
  const bool is_sparse =
      !fits_a_bitmap(element) || (may_be_listed && is_too_wide_for_a_set(element, hint) && !may_be_long);
  const ir::Integer room = most_leaves(nests) + (hint.type == nullptr ? 0 : hint.type->bits);
  return is_sparse ? types_.sparse_set(element, room) : types_.set(element);
}

Operand Lowering::comprehension(const Expr& expr, Hint hint) {
  const Expr& generator = expr[0];
  if (generator.operands.size() > 1) throw InputError(generator[1].span, "'by' is for min and max");
  const Type* type = hint.type;
  const bool as_array = expr.kind == Form::Array && (type == nullptr || is_array(*type));
  const bool as_set = expr.kind == Form::Set && (type == nullptr || is_set(*type));
  const Type* const index = as_array ? &index_type_of(generator) : nullptr;
  const Order in_braces = type == nullptr || is_either_set(*type) ? Order::Any : Order::Counted;
  const std::vector<LoopNest> nests =
      generated(generator, expr.kind == Form::Set ? in_braces : Order::Ascending, hint.inner());
  const Type& yielded = leaf_type(code(), nests, 0, nullptr);
  const Type& element = type == nullptr ? yielded : element_type(hint, element_of(*type), yielded);
  if (!hint.is_positional()) require_same_indices(&generator[0], yielded, element, generator[0].span);
  if (as_set) type = &type_of_set_comprehension(nests, element, hint);
  if (as_array) type = &types_.array(*index, element);
  if (!as_array && !as_set && !hint.confines()) type = &types_.roomier(*type, element, most_leaves(nests));
  Place result = code().temporary(*type);
  for_each_leaf(code(), nests, [&](const LoopNest& leaf) {
    const Operand each = converted(code(), leaf.values[0], element, "an element", generator[0].span);
    if (as_array) {
      with_entry(code(), result, leaf.element, [&](const Place& entry) { code().store(entry, each); });
    } else {
      add(code(), result, each, {expr.span.quote()});
    }
  });
  return result;
}

void Lowering::choose_statement(const Expr& statement) {
  // A thread waits for a candidate that passes the filter, as in `await`; it must not settle on one before.
  if (statement.sources.front().filter) {
    threads_.one_step(statement.span, {}, [&] { make_choice(statement); });
  } else {
    make_choice(statement);
  }
}

void Lowering::make_choice(const Expr& statement) {
  const syntax::Source& source = statement.sources.front();
  Operand chosen;
  const bool failed = !attempt(statement.span, [&] {
    const Domain branches = domain(source, Order::Distinct, true);
    threads_.require_a_choice(branches, statement.span);
    chosen = choose(code(), branches, branches.empty() ? types_.nothing() : type_of(branches.front().element));
  });
  if (failed && source.pattern.kind == syntax::Pattern::Kind::Word) declare(source.pattern.name, {.has_error = true});
  if (failed) throw ErrorReported{};
  bind_always(source.pattern, chosen);
  if (source.filter) require(code(), condition(*source.filter), threads_.abandon());
  cx_->note_action();
  cx_->effects |= Chooses;
  ++cx_->changes;
  code().emit(Note{Note::Kind::Remark, {fmt::format("chooses {} = ", source.pattern.span.quote()), chosen}});
}

void Lowering::refuse_enumeration(const Type& type, Span span) {
  reject(span, "{} has too many values to go through, or a collection with a capacity in it", spell(type));
}

}  // namespace weft::weftlang
