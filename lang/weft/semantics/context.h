#pragma once

// What is known while one rule, function or property is lowered.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/builders/rules.h"
#include "lang/weft/semantics/actors.h"
#include "lang/weft/semantics/errors.h"
#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

/// A bit for each thing that running some code may do.
enum Effect : std::uint16_t {
  NoEffect = 0,
  Reads = 1U << 0U,   ///< reads the state
  Writes = 1U << 1U,  ///< writes the state, ghosts included
  Acts = 1U << 2U,    ///< acts on more than ghosts: changes, sends or waits
  Shares = 1U << 3U,  ///< accesses what takes a thread a step
  Chooses = 1U << 4U,
  NeedsThread = 1U << 5U,  ///< locks, waits for a notification, or has labels
  ReadsNodes = 1U << 6U,   ///< reads a node's variables from outside
  WritesNodes = 1U << 7U,
  YieldsGhost = 1U << 8U,  ///< its result depends on one
  Asserts = 1U << 9U,
  Replaced = 1U << 10U,  ///< calls a function in place of another, which may have done more
  MaySpin = 1U << 11U,   ///< has a loop in which a thread takes steps for as long as something holds
  Fences = 1U << 12U,
  Invokes = 1U << 13U,  ///< starts or ends an operation
};
using Effects = unsigned;

inline void require_pure(Effects effects, Span span, const std::string& what) {
  if ((effects & (Writes | Acts)) != 0) throw InputError(span, what + " cannot change the state, wait or choose");
}

/// A read that only properties, assertions and ghosts may depend on.
struct Taint {
  Span span;
  std::string complaint;
};

struct Local {
  Operand operand;
  bool is_variable = false;
  bool is_lock = false;  ///< a place in the state, passed by reference
  bool has_error = false;
  std::optional<Taint> taint;
  syntax::Name name;
  std::size_t changes = 0;  ///< the number of statements so far that change it, unless it is a scalar
};

class FailedTry;

struct Context {
  /// Where `break`, `continue` or `return` goes.
  struct Exit {
    ir::Label label = 0;
    std::size_t cleanups = 0;  ///< the number of cleanups that are outside it
  };
  struct Routine {
    Exit exit;
    std::optional<Place> result;
  };

  Code code;
  Span statement;
  const syntax::Decl* function = nullptr;  ///< the function whose body this is
  std::vector<std::map<std::string_view, Local>> scopes{1};
  const Context* around = nullptr;  ///< the code that a constant expression stands in
  Actor* node = nullptr;
  Actor* thread = nullptr;
  ExprPtr me;                ///< the index of the node or the thread, if there are several
  bool is_function = false;  ///< whether it is a function, which a thread may turn out to call
  bool is_called_by_actor = false;
  bool is_start = false;
  bool may_use_old = false;  ///< whether it is in a `step` property, and not yet within `old`
  /// The node, and its index, whose call of a top-level function is being written out.
  std::optional<std::pair<Actor*, ExprPtr>> caller;
  bool stepping = false;            ///< whether each shared access is a step of its own
  bool is_observer = false;         ///< whether it is in a property or an assertion
  bool dead = false;                ///< whether it is under a condition that is false for these parameters
  FailedTry* failed_try = nullptr;  ///< the current step, if it may have to wait under weak memory

  Effects effects = 0;
  std::optional<Taint> taint;
  std::optional<Taint> last_ghost_read;
  std::optional<Taint> control_taint;  ///< the ghost that decides whether this code runs at all
  /// The count of statements that write, jump or end a step. They cannot stand inside an ir::Expr, and after one an
  /// operand may have another value.
  std::size_t changes = 0;

  std::size_t loops_showing_ghosts = 0;  ///< the count of loops that take steps for values with ghost fields
  std::optional<Routine> routine;
  std::vector<std::pair<Exit, Exit>> loops;     ///< the exits for `break` and `continue`
  std::vector<std::function<void()>> cleanups;  ///< the unlocking of the enclosing `lock` blocks
  std::vector<std::string_view> labels;         ///< the labels of the enclosing statements
  /// The scopes that a ghost may have caused to be left, so that the rest of them depends on it.
  std::map<ir::Label, Taint> escapes;

  bool is_in_spec() const { return node != nullptr && node->decl->kind == syntax::Decl::Kind::Spec; }
  /// Is this the code of a node or a thread, which may not touch other nodes?
  bool is_actor() const { return node != nullptr || thread != nullptr || is_called_by_actor; }
  /// Returns the ghost that decides whether the current code runs, if any.
  std::optional<Taint> controlling_ghost() const {
    return control_taint || escapes.empty() ? control_taint : escapes.begin()->second;
  }
  /// Returns the control taint of code that runs or not according to what has been evaluated so far.
  std::optional<Taint> inner_control_taint() const { return control_taint ? control_taint : taint; }

  Local* local(std::string_view name);
  void add_taint(Span span, std::string complaint);
  /// Notes that values of this type are told apart by all that is in them, ghost fields included.
  void note_comparison(const Type& type, Span span);
  void require_untainted() const;
  /// Notes that the code does something that a ghost must not influence.
  void note_action();
  Conjunct conjunct(const std::function<ExprPtr()>& lower);
  /// Returns the effects of what `lower` writes. They are those of the code around it too.
  Effects effects_during(const std::function<void()>& lower);
  /// Is this a thread's code? If it is a function's, that now needs a thread.
  bool in_thread(Span span, std::string_view what);
  /// Ends the thread's step here, and returns the new point; or null if all of this is one step.
  Point* stop(Span span);
};

/// Adds to the guard that the current node has not crashed.
void require_alive(const Context& cx, RuleHeader& header);
/// Adds a rule, as a step of the current node or thread, if there is one.
ir::Rule& add_rule(const Context& cx, std::string name, Span span, const RuleHeader& header, ir::Text title,
                   ir::Block body);
Strength strength_of(const syntax::Decl& decl);

/// Is it a local, or a variable or the index of the current node?
inline bool is_variable_in(const Context& cx, std::string_view name) {
  return std::ranges::any_of(cx.scopes, [&](const auto& scope) { return scope.contains(name); }) ||
         member(cx.node, name, syntax::Decl::Kind::Var) != nullptr ||
         (cx.node != nullptr && cx.me && cx.node->decl->parameters.front().name.text() == name);
}

inline std::size_t tainted_locals(const Context& cx) {
  std::size_t count = 0;
  for (const auto& scope : cx.scopes)
    count += std::ranges::count_if(scope, [](const auto& each) { return each.second.taint.has_value(); });
  return count;
}

/// Gives a variable another value for as long as it lives.
template <class T>
class ScopedValue {
 public:
  ScopedValue(T& variable, std::type_identity_t<T> value)
      : variable_(variable), outside_(std::exchange(variable, std::move(value))) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = std::move(outside_); }

 private:
  T& variable_;
  T outside_;
};

/// Keeps one more element on a stack for as long as it lives.
template <class T>
class ScopedPush {
 public:
  explicit ScopedPush(std::vector<T>& stack, std::type_identity_t<T> element = {}) : stack_(stack) {
    stack.push_back(std::move(element));
  }
  ScopedPush(const ScopedPush&) = delete;
  ScopedPush& operator=(const ScopedPush&) = delete;
  ~ScopedPush() { stack_.pop_back(); }

 private:
  std::vector<T>& stack_;
};

/// A new context, which is the `current` one for as long as it lives.
class ScopedContext {
 public:
  ScopedContext(Context*& current, Code code) : context_{std::move(code)}, current_(current, &context_) {}

 private:
  mutable Context context_;
  ScopedValue<Context*> current_;
};

}  // namespace weft::weftlang
