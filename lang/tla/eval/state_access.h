#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "lang/tla/eval/env.h"
#include "lang/tla/values/function_ref.h"

namespace weft::tla {

/// A part of an evaluation whose answer depends only on this and on the state.
struct Query {
  enum class Kind : std::uint8_t {
    Test,     ///< is the expression true?
    Member,   ///< is the subject in it?
    Element,  ///< is the body of this quantifier, filter or CHOOSE true of the subject?
    Enabled,  ///< is this ENABLED true?
    Value,    ///< what is its value?
    Action,   ///< what are its successors?
  };
  Kind kind{};
  bool is_primed = false;
  Scoped scoped;
  Value subject;
};

/// How an Evaluator looks at a state that is given as unread values. It sees all that an answer depends on, and so may
/// remember the answer for other states. A `set` is an UnreadSet to which nothing has been added or removed.
class StateAccess {
 public:
  virtual ~StateAccess() = default;

  virtual Value read(Value unread) = 0;
  virtual bool contains(Value set, Value element) = 0;
  /// These two look at less than all of an Unread function. They return no value if it must be read.
  virtual Value domain_of(Value function) = 0;
  virtual Value item_of(Value function, Value key) = 0;
  /// Returns an Unread value for what an action gives a variable, or no value if the Evaluator is to find it by itself.
  /// The successor then depends on the query, and the rest of the action does not.
  virtual Value assign(std::size_t variable, const Query& query) = 0;
  /// If `a` and `b` are one part of the state before and after a step, tells whether they are equal. Of sets, it leaves
  /// out the elements of `except`, if that is given.
  virtual std::optional<bool> is_unchanged(Value a, Value b, Value except) = 0;

  /// Returns the answer, or no value if the Evaluator is to find it by itself.
  virtual Value ask(const Query& query) = 0;
  /// Returns likewise whether the query has the `wanted` answer for any element of the set as its subject.
  virtual Value any_element(const Query& query, Value set, bool wanted) = 0;
  /// Returns likewise the set of the elements for which it is true.
  virtual Value select_elements(const Query& query, Value set) = 0;

  /// Returns the value of the body of a constant operator for these arguments, which `compute` gives if it is new.
  virtual Value recall(const Expr& body, std::span<const Value> arguments, FunctionRef<Value()> compute) = 0;
  virtual bool is_worth_recalling(const Expr& body) = 0;

  // The disjuncts of an action depend on the state apart from each other.
  virtual void open_disjunction() = 0;
  virtual void next_disjunct() = 0;
  /// Tells that the current disjunct of an ENABLED is true.
  virtual void accept_disjunct() = 0;
  virtual void close_disjunction() = 0;
  /// Tells whether for_each_disjunct() takes the elements of this set in their order.
  virtual bool keeps_order(Value set) const = 0;
  virtual void for_each_disjunct(Value set, FunctionRef<void(Value)> disjunct) = 0;
};

/// An UnreadSet with changes has three items: the unchanged set, what was added, and what was removed.
struct SetChanges {
  Value set;
  Value added;
  Value removed;

  static SetChanges of(Value unread) {
    static constexpr Object empty{Kind::Set};
    return unread.size() == 0 ? SetChanges{unread, Value(&empty), Value(&empty)}
                              : SetChanges{unread[0], unread[1], unread[2]};
  }
  Value value(Arena& arena) const {
    if (added.size() + removed.size() == 0) return set;
    Object* const changed = new_object(arena, Kind::UnreadSet, 3);
    std::ranges::copy(std::array{set, added, removed}, changed->items().begin());
    return finished(changed);
  }
};

inline bool is_unchanged_set(Value value) { return value.kind() == Kind::UnreadSet && value.size() == 0; }

}  // namespace weft::tla
