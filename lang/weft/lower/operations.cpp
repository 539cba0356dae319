#include "lang/weft/lower/operations.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/spelling.h"
#include "lang/builders/collections.h"
#include "lang/builders/values.h"
#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"
#include "lang/weft/semantics/linearizations.h"
#include "lang/weft/semantics/operators.h"
#include "lang/weft/syntax/walk.h"

namespace weft::weftlang {
namespace {

constexpr ir::Integer most_events = 8;

/// Calls `action` with each `Spec.f` that is invoked or implemented.
void for_each_invoked(const syntax::Decl& decl, const std::function<void(const syntax::Expr&)>& action) {
  if (decl.implements) action(*decl.implements);
  any_part(decl, [&](const syntax::Expr& code) {
    return occurs_in(code, [&](const syntax::Expr& part) {
      if (part.kind == syntax::Expr::Kind::Invoke) action(part[0]);
      return false;
    });
  });
  for (const syntax::DeclPtr& each : decl.members) for_each_invoked(*each, action);
}

}  // namespace

void OperationLowering::declare(const Decl& linearizable) {
  const Decl& spec = *lowering_.spec_named(linearizable.name).members.decl;
  for (const syntax::DeclPtr& each : spec.members) {
    if (each->kind == Kind::Rule)
      reject(each->name, "{} is linearizable, so its steps are its functions, and it has no rules", spec.name.text());
  }
  if (linearizable.is_removed) return;
  prepare();
  if (lowering_.errors().empty() && std::ranges::count(operations_, &spec, &Operation::spec) == 0)
    reject(linearizable.name, "nothing invokes or implements an operation of {}, so this would check nothing",
           spec.name.text());
  declared_.emplace_back(&spec, step_property(code(), ir::Property::Kind::OfSteps, Flaw::Linearizability,
                                              spec.name.quote(), linearizable.name));
}

/// The types have room only for the operations that are used, so a spec's other functions cost nothing.
void OperationLowering::prepare() {
  if (shared_.status != nullptr) return;
  std::vector<TypeTable::Alternative> actors;
  for (const syntax::DeclPtr& decl : module_.declarations) {
    for_each_invoked(*decl, [&](const Expr& call) { lowering_.attempt(call.span, [&] { add_operation(call); }); });
    if (decl->kind != Kind::Node && decl->kind != Kind::Thread) continue;
    shared_.actor_cases[decl.get()] = actors.size();
    actors.push_back({decl->name.quote()});
    if (const Type* index = lowering_.actor(*decl).index) actors.back().parts.push_back({"index", index});
  }
  std::vector<TypeTable::Alternative> statuses{{"idle"}};
  for (const Operation& each : operations_) {
    const Decl& function = *each.function;
    statuses.push_back({function.name.quote() + (each.parameters.empty() ? "()" : "")});
    for (std::size_t i = 0; i < each.parameters.size(); ++i)
      statuses.back().parts.push_back({function.parameters[i].name.quote(), each.parameters[i]});
    statuses.push_back({"done " + function.name.quote()});
    if (each.result != nullptr) statuses.back().parts.push_back({"result", each.result});
  }
  if (actors.empty()) actors.push_back({"nobody"});
  shared_.actor = &types_.tagged("actor", actors, Type::Form::Instance);
  shared_.status = &types_.tagged("status", statuses);
  shared_.event =
      &types_.tagged("event", {{"none"}, {"event", {{"actor", shared_.actor}, {"status", shared_.status}}}});
}

void OperationLowering::add_operation(const Expr& call) {
  const Actor& spec = lowering_.spec_named(call[0].span).members;
  const Decl* const function = member(&spec, call.word(), Kind::Function);
  if (function == nullptr) {
    std::vector<std::string> names;
    for (const syntax::DeclPtr& each : spec.decl->members) {
      if (each->kind == Kind::Function) names.push_back(each->name.quote());
    }
    reject(call.name_span(), "{} has no function '{}'{}", spec.name(), call.word(), did_you_mean(call.word(), names));
  }
  log_.refer(call.name_span(), function->name);
  const auto declares_it = [&](const syntax::DeclPtr& each) {
    return each->kind == Kind::Linearizable && each->name.text() == spec.name();
  };
  if (std::ranges::none_of(module_.declarations, declares_it))
    reject(call[0].span, "nothing would check this operation; add 'linearizable {}'", spec.name());
  if (std::ranges::count(operations_, function, &Operation::function) > 0) return;
  const auto context = lowering_.enter_context(function->name);
  Operation made{
      spec.decl, function, {}, function->type ? &lowering_.type(*function->type) : nullptr, operations_.size()};
  for (const syntax::Typed& parameter : function->parameters) {
    made.parameters.push_back(&lowering_.type(*parameter.type));
    if (lock_types_.occur_in(*made.parameters.back()))
      throw InputError(parameter.name, "an operation cannot take a lock");
  }
  operations_.push_back(std::move(made));
}

const Operation& OperationLowering::operation_of(const Expr& call) {
  prepare();
  const auto found = std::ranges::find_if(operations_, [&](const Operation& each) {
    return each.spec->name.text() == call[0].word() && each.function->name.text() == call.word();
  });
  if (found == operations_.end()) throw ErrorReported{};
  return *found;
}

void OperationLowering::require_actor(Span span, std::string_view what) const {
  const bool is_possible =
      cx_->thread != nullptr || cx_->is_function || cx_->caller || (cx_->node != nullptr && !cx_->is_start);
  if (cx_->is_in_spec() || !is_possible) reject(span, "only a thread or a node can {}", what);
}

OperationLowering::Runner OperationLowering::runner_of(Code& code, Actor& actor, const ExprPtr& who) const {
  const Place all = ir::place_of(*invokers_.at(&actor).state, code.here);
  const Place own = who ? code.element(all, who) : all;
  return {&actor, who, code.field(own, 0), code.field(own, 1)};
}

std::optional<OperationLowering::Runner> OperationLowering::runner(Span span, std::string_view what) {
  require_actor(span, what);
  cx_->effects |= Reads | Writes | Invokes;
  ++cx_->changes;
  const auto [actor, who] = cx_->caller.value_or(std::pair(cx_->thread != nullptr ? cx_->thread : cx_->node, cx_->me));
  if (actor == nullptr) return std::nullopt;
  invoker(*actor);
  return runner_of(code(), *actor, who);
}

const OperationLowering::Invoker& OperationLowering::invoker(Actor& actor) {
  if (const auto known = invokers_.find(&actor); known != invokers_.end()) return known->second;
  ir::Specifications& specifications = model_.specifications;
  const auto add_hidden = [&](std::string name, const Type& type) {
    return specifications.hidden.emplace_back(&model_.add_global(std::move(name), type, true, ir::Role::Ghost));
  };
  if (specifications.events == nullptr)
    specifications.events = add_hidden("events of the step", types_.queue(*shared_.event, most_events));
  const Type& one = types_.tuple({shared_.status, &types_.range({0, std::ssize(operations_)})});
  ir::Function& start = model_.functions.emplace_back(ir::Function{fmt::format("an invocation by {}", actor.name())});
  invokers_[&actor] = {add_hidden(fmt::format("operation of {}", actor.name()),
                                  actor.index == nullptr ? one : types_.array(*actor.index, one)),
                       &start};
  in_order_.push_back(&actor);
  if (actor.is_thread()) actor.before_each_step = &start;

  Code body = lowering_.new_code(actor.decl->name);
  start.body = body.capture([&] {
    const Runner own =
        runner_of(body, actor, actor.index == nullptr ? nullptr : body.scalar_parameter(start, *actor.index));
    body.unless(is_case(body, own.announced, 0), body.capture([&] {
      note_event(body, own, own.announced);
      body.emit(Note{Note::Kind::Remark, {"invokes ", own.announced}});
      body.emit(Note{.kind = Note::Kind::Invoke, .text = {own.announced}, .actor = name_of(actor, own.who)});
      body.emit(ir::Fill{own.announced});
    }));
  });
  start.frame = body.frame();
  return invokers_.at(&actor);
}

void OperationLowering::note_event(Code& code, const Runner& own, const Operand& status) const {
  const Place events = ir::place_of(*model_.specifications.events, code.here);
  code.when(is_full(code, events),
            code.failure(Flaw::Other, {fmt::format("one step has more than the limit of {} invocations and responses",
                                                   most_events)}));
  const Operand actor = construct(code, *shared_.actor, shared_.actor_cases.at(own.actor->decl), as_operands(own.who));
  add(code, events, construct(code, *shared_.event, 1, {actor, status}), {});
}

void OperationLowering::invoke(Span span, const Operation& operation, const std::vector<Operand>& arguments) {
  const ScopedValue at(code().here, span);
  const std::optional<Runner> own = runner(span, "invoke an operation");
  if (!own) return;
  invoked_.insert(operation.spec);
  code().when(
      code().binary(Operator::NotEqual, value_of(own->open), code().number(0)),
      code().failure(Flaw::Misuse, name_of(*own->actor, own->who) +
                                       ir::Text{fmt::format(" invokes {} before it has responded to its last operation",
                                                            operation.function->name.text())}));
  assign(code(), own->open, code().number(operation.number + 1));
  code().store(own->announced, construct(code(), *shared_.status, operation.pending(), arguments));
  if (!cx_->stepping) code().emit(ir::Call{invokers_.at(own->actor).start, as_operands(own->who)});
}

void OperationLowering::respond(Span span, const std::optional<Operand>& result,
                                const std::vector<const Operation*>& candidates) {
  const ScopedValue at(code().here, span);
  const std::optional<Runner> own = runner(span, "respond");
  if (!own) return;
  const ir::Text name = name_of(*own->actor, own->who);
  const auto is_open = [&](std::size_t number) {
    return code().binary(Operator::Equal, value_of(own->open), code().number(number));
  };
  code().when(is_open(0), code().failure(Flaw::Misuse, name + ir::Text{" responds, but has invoked nothing"}));
  code().emit(ir::Call{invokers_.at(own->actor).start, as_operands(own->who)});
  for (const Operation& each : operations_) {
    code().when(is_open(each.number + 1), code().capture([&] {
      const std::string function = each.function->name.quote();
      if (std::ranges::count(candidates, &each) == 0) {
        code().append(code().failure(
            Flaw::Misuse, name + ir::Text{fmt::format(" responds to {}, which yields {}", function,
                                                      each.result == nullptr ? "nothing" : spell(*each.result))}));
        return;
      }
      std::vector<Operand> fields;
      if (result) fields = {code().keep(convert(code(), *result, *each.result, "the result of " + function))};
      note_event(code(), *own, construct(code(), *shared_.status, each.done(), fields));
      const ir::Text text(fields.begin(), fields.end());
      code().emit(Note{Note::Kind::Remark, ir::Text{result ? "responds " : "responds"} + text});
      code().emit(Note{.kind = Note::Kind::Respond, .text = text, .actor = name});
    }));
  }
  code().emit(ir::Fill{own->open});
}

void OperationLowering::invoke_statement(const Expr& statement) {
  const Expr& call = statement[0];
  const Operation& operation = operation_of(call);
  const std::vector<syntax::Typed>& parameters = operation.function->parameters;
  std::vector<std::string> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), [](const syntax::Typed& each) { return each.name.quote(); });
  for (const syntax::Argument& argument : call.arguments) log_.refer_to_field(argument.label, parameters);
  const std::vector<const Expr*> given = arranged(call, names);
  invoke(statement.span, operation, lowering_.as_written(given, [&](std::size_t i) {
    return lowering_.value_as(*given[i], *operation.parameters[i],
                              fmt::format("the parameter {} of {}", names[i], call.word()));
  }));
}

/// Returns null unless just one of the operations' result types can be written in this way.
const Type* OperationLowering::type_of_result(const Expr& value) const {
  std::set<const Type*> results;
  bool may_be_misread = false;
  for (const Operation& each : operations_) {
    if (each.result == nullptr) continue;
    const Type& type = *Hint{each.result}.without_optional().type;
    const bool is_empty_queue = value.kind == Form::Set && value.operands.empty() && is_queue(type);
    if (value.kind == Form::Set && !is_either_set(type) && !is_bag(type) && !is_empty_queue) continue;
    if (value.kind == Form::Array && !is_array(type) && !is_queue(type)) continue;
    results.insert(each.result);
    may_be_misread = may_be_misread || is_empty_queue || (value.kind == Form::Set && is_bag(type)) ||
                     (value.kind == Form::Array && is_queue(type));
  }
  if (results.size() > 1 && may_be_misread)
    reject(value.span, "several operations yield such collections; give this a type, as in 'let result: T = ...'");
  return results.size() == 1 ? *results.begin() : nullptr;
}

/// Which operation it ends is known only as the model runs, so it may be any whose result has a fitting type.
void OperationLowering::respond_statement(const Expr& statement) {
  prepare();
  std::optional<Operand> result;
  const Type* const expected = statement.operands.empty() ? nullptr : type_of_result(statement[0]);
  if (!statement.operands.empty()) result = code().keep(lowering_.value(statement[0], {expected}));
  std::vector<const Operation*> candidates;
  for (const Operation& each : operations_) {
    if (result ? each.result != nullptr && converts(type_of(*result), *each.result) : each.result == nullptr)
      candidates.push_back(&each);
  }
  for (const Operation* each : candidates) {
    if (result && each->result != expected) require_same_depth(type_of(*result), *each->result, statement[0].span);
  }
  if (candidates.empty() && !lowering_.errors().empty()) throw ErrorReported{};
  if (candidates.empty())
    reject(statement.span, "no operation that is invoked yields {}",
           result ? spell(code().storable(*result)) : "nothing");
  respond(statement.span, result, candidates);
}

void OperationLowering::enter_implementation(const Decl& function) {
  const Operation& operation = operation_of(*function.implements);
  const Span span = function.implements->span;
  if (function.parameters.size() != operation.parameters.size() ||
      (function.type == nullptr) != (operation.result == nullptr))
    reject(function.name, "to implement {}, this needs the same parameters and the same kind of result", span.quote());
  std::vector<Operand> arguments;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const syntax::Name name = function.parameters[i].name;
    arguments.push_back(converted(code(), cx_->local(name.text())->operand, *operation.parameters[i],
                                  fmt::format("the parameter {} of {}", name.text(), span.quote()), name));
  }
  invoke(span, operation, arguments);
}

void OperationLowering::leave_implementation(const Decl& function, const std::optional<Place>& result) {
  const Operation& operation = operation_of(*function.implements);
  const Span span = function.implements->span;
  if (result) require_converts(*result->type, *operation.result, "the result of " + span.quote(), function.type->span);
  respond(span, result ? std::optional<Operand>(*result) : std::nullopt, {&operation});
}

void OperationLowering::crash(Actor& node, const ExprPtr& who) {
  if (!invokers_.contains(&node)) return;
  const Runner own = runner_of(code(), node, who);
  code().when(code().binary(Operator::NotEqual, value_of(own.open), code().number(0)), code().capture([&] {
    // One that stays down can keep its operation.
    if (node.restarts) note_event(code(), own, zero_of(code(), *shared_.status));
    code().emit(Note{.kind = Note::Kind::Crash, .actor = name_of(node, who)});
    code().emit(ir::Fill{own.open});
  }));
}

void OperationLowering::finish() {
  for (const auto& [decl, property] : declared_) {
    Lowering::Spec& spec = lowering_.spec(*decl);
    std::vector<std::pair<const Operation*, const ir::Function*>> own;
    for (const Operation& each : operations_) {
      if (each.spec == decl) own.emplace_back(&each, &lowering_.function_code(*each.function, &spec.members));
    }
    const Span span = model_.properties[property].test.span;
    lowering_.attempt(span, [&, index = property, is_invoked = invoked_.contains(decl)] {
      if (!is_invoked)
        throw InputError(span, "no thread or node comes to invoke an operation, so this would check nothing");
      add_linearization_rules(lowering_.new_code(span), *spec.model, shared_, own, in_order_);
      model_.specifications.linearizables.push_back({index, spec.model});
    });
  }
}

}  // namespace weft::weftlang
