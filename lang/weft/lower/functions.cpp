// The bodies of functions: once as a function of the IR, and again wherever a thread takes steps in one.

#include <algorithm>
#include <set>

#include "lang/ir/visitor.h"
#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {
namespace {

/// A function, and those that it calls. Only a recursive one can lead back to one that is still being lowered.
struct TransitiveCallees final : ir::Visitor {
  void add(const ir::Function& function) {
    if (all.insert(&function).second && function.recursive) block(function.body);
  }
  void stmt(const ir::Stmt& stmt) override {
    if (const auto* call = stmt.as<ir::Call>()) add(*call->function);
    Visitor::stmt(stmt);
  }

  std::set<const ir::Function*> all;
};

}  // namespace

Lowering::Function& Lowering::function(const Decl& decl, Actor* node) {
  if (failed_.contains(&decl)) throw ErrorReported{};
  if (const auto known = functions_.find(&decl); known != functions_.end()) {
    // If it leads to an open function, that one is recursive, and so is each that has been opened since.
    TransitiveCallees called;
    if (!open_functions_.empty()) called.add(*known->second.code);
    bool on_cycle = false;
    for (ir::Function* open : open_functions_) {
      on_cycle = on_cycle || called.all.contains(open);
      open->recursive = open->recursive || on_cycle;
    }
    return known->second;
  }
  if (open_functions_.size() > 200) throw InputError(decl.name, "functions call each other more than 200 deep");
  const auto context = enter_context(decl.name);
  cx_->node = node;
  cx_->is_function = true;
  ir::Function& lowered = model_.functions.emplace_back(ir::Function{std::string(decl.name.text())});
  Function made{&lowered};
  if (!attempt(decl.name, [&] {
        std::ranges::transform(fields(decl.parameters), std::back_inserter(made.parameters), &TypeTable::Part::type);
        if (decl.type) made.result = &type(*decl.type);
        if (made.result != nullptr && lock_types_.occur_in(*made.result))
          throw InputError(decl.type->span, "a lock cannot be copied, so it cannot be returned");
      })) {
    failed_.insert(&decl);
    throw ErrorReported{};
  }
  Function& result = functions_[&decl] = std::move(made);
  const ScopedPush open(open_functions_, &lowered);
  define(decl, result, lowered);
  return result;
}

/// Lowers the function once more, only to see that it does nothing but record a ghost argument. Without one, that goes
/// for what it reads of nodes on behalf of another node or a thread.
void Lowering::check_again(const Decl& decl, Actor* node, const std::map<std::size_t, Taint>& ghosts) {
  if (!checked_again_.emplace(&decl, ghosts.empty() ? decl.parameters.size() : ghosts.begin()->first).second) return;
  Function copy = function(decl, node);
  const auto context = enter_context(decl.name);
  cx_->node = node;
  cx_->is_function = true;
  cx_->is_called_by_actor = ghosts.empty();
  ir::Function unused;
  define(decl, copy, unused, ghosts);
}

void Lowering::define(const Decl& decl, Function& function, ir::Function& lowered,
                      const std::map<std::size_t, Taint>& ghosts) {
  lowered.body = code().capture([&] {
    if (cx_->node != nullptr && cx_->node->index != nullptr)
      cx_->me = code().scalar_parameter(lowered, *cx_->node->index);
    for (std::size_t i = 0; i < decl.parameters.size(); ++i) {
      const Type& type = *function.parameters[i];
      const Place place = code().parameter(lowered, type, decl.parameters[i].name.quote());
      declare(decl.parameters[i].name,
              {.operand = type.is_scalar() && !lock_types_.occur_in(type) ? code().keep(place) : place,
               .is_lock = lock_types_.occur_in(type),
               .taint = ghosts.contains(i) ? std::optional(ghosts.at(i)) : std::nullopt});
    }
    lowered.has_result = function.result != nullptr;
    cx_->routine = {{code().label()},
                    function.result == nullptr
                        ? std::nullopt
                        : std::optional(code().parameter(lowered, *function.result, "the result of " + lowered.name))};
    function_body(decl, function.result);
  });
  lowered.frame = code().frame();
  function.effects = cx_->effects;
  if (lowered.recursive) found_.effects[&decl] = cx_->effects;
  if (lowered.frame.bytes() > (lowered.recursive ? ir::Frame::max_recursive_bytes : ir::Frame::max_bytes)) {
    errors_.push_back(Diagnostic::at(
        decl.name, "the local values of this function take more than the limit of 4 MiB, or 8 KiB if it recurses"));
  }
}

void Lowering::function_body(const Decl& decl, const Type* result) {
  const ScopedValue within(cx_->function, &decl);
  const ScopedValue no_loops(cx_->loops, {});
  const ScopedValue own_escapes(cx_->escapes, {});
  const Context::Routine routine = cx_->routine.value_or(Context::Routine{});
  const bool implements = decl.implements && attempt(decl.name, [&] { operations_.enter_implementation(decl); });
  code().scope(routine.exit.label, [&] {
    attempt(decl.name, [&] {
      if (result == nullptr) {
        block(*decl.body, {}, false);
      } else {
        yield_result(decl.body.get(), decl.name);
      }
    });
  });
  if (implements) attempt(decl.name, [&] { operations_.leave_implementation(decl, routine.result); });
}

Operand Lowering::inline_call(const Decl& decl, const Function& function, const std::vector<Operand>& arguments,
                              const std::map<std::size_t, Taint>& ghosts) {
  constexpr std::size_t most_points = 20'000;
  if (cx_->thread != nullptr && cx_->thread->points.size() > most_points)
    reject(code().here, "this thread has more than the limit of {} places to stop at", most_points);
  constexpr std::size_t most_calls = 100'000;
  if (cx_->thread != nullptr && ++cx_->thread->inlined_calls > most_calls)
    reject(code().here, "this thread has more than the limit of {} calls that touch shared variables", most_calls);
  if (cx_->caller && ++cx_->caller->first->inlined_calls > most_calls)
    reject(code().here, "this node has more than the limit of {} calls that invoke or respond", most_calls);
  const ScopedValue own_names(cx_->scopes, {{}});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool is_lock = lock_types_.occur_in(*function.parameters[i]);
    const syntax::Name name = decl.parameters[i].name;
    const ScopedValue own_taint(cx_->taint, ghosts.contains(i) ? std::optional(ghosts.at(i)) : std::nullopt);
    declare(name, {.operand = is_lock ? arguments[i] : code().keep(arguments[i], name.quote()),
                   .is_lock = is_lock,
                   .taint = cx_->taint});
  }
  const std::optional<Place> result =
      function.result == nullptr ? std::nullopt : std::optional(code().temporary(*function.result));
  const ScopedValue as_callee(cx_->routine, Context::Routine{{code().label(), cx_->cleanups.size()}, result});
  const ScopedValue untainted(cx_->taint, std::nullopt);
  function_body(decl, function.result);
  return result ? Operand(*result) : ExprPtr{};
}

}  // namespace weft::weftlang
