#pragma once

// Nodes and threads. Wherever `who` says which instance is meant, it is null if there is just one.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "lang/builders/rules.h"
#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

using namespace builders;

/// A program point at which a thread can be between steps.
struct Point {
  struct Access {
    Place place;
    bool writes = false;
  };

  Span span;
  Span statement;  ///< the innermost statement around it
  std::vector<std::string_view> labels;
  std::size_t ghost_locals = 0;      ///< how many of the thread's locals have become ghosts before it
  bool is_ghost_controlled = false;  ///< whether a ghost decides that the thread stops here
  std::optional<Access> access;      ///< the next step's access to a plain variable
  std::optional<Place> mutex;        ///< the mutex that the next step takes
  std::optional<Place> condvar;      ///< the condvar that must be notified first
  ir::Block waiting;                 ///< Notes on why it stays here
  bool may_wait = false;             ///< whether the next step is an `await`, a block, or a `choose` with a filter
  bool changes_lock = false;         ///< whether the next step always takes or releases a lock
  bool is_fair = false;              ///< whether the next step is strongly fair

  // Once the thread is laid out.
  bool is_used = false;                    ///< false in code that was lowered again
  std::vector<const ir::Variable*> saved;  ///< what the state holds here, in the order of its case's fields

  bool is_in_while = false;                      ///< whether it is in a `while` or a `loop`; other loops end
  std::vector<const ir::Variable*> may_wait_on;  ///< the variables that such a step reads

  bool has_label(std::string_view label) const { return std::ranges::count(labels, label) > 0; }
};

/// A node or a thread.
struct Actor {
  const syntax::Decl* decl = nullptr;
  const Type* index = nullptr;          ///< the type of instances; null if there is just one
  const ir::Variable* state = nullptr;  ///< its variable; a thread has one only once it is lowered
  std::size_t number = 0;               ///< its position among the actors of its kind

  // A node.
  std::vector<const syntax::Decl*> variables;  ///< the declaration of each field; `crashed` comes after them
  std::optional<ir::Integer> crashes;
  bool restarts = false;

  // A thread.
  std::vector<Point> points;                        ///< its points, the last being its end
  std::map<std::string_view, syntax::Name> labels;  ///< each label's first occurrence
  const ir::Variable* me = nullptr;
  std::size_t inlined_calls = 0;
  const ir::Function* before_each_step = nullptr;  ///< it takes the thread's index, if there is one
  std::set<const ir::Variable*> backups;           ///< the locals from which a failed try is undone
  /// The locals that depend on a ghost and so are ghosts themselves, each with the least Point::ghost_locals at which
  /// it does.
  std::map<const ir::Variable*, std::size_t> ghost_locals;

  std::string_view name() const { return decl->name.text(); }
  void note_ghost(const ir::Variable& local) { ghost_locals.emplace(&local, 0); }
  void note_ghost_from_here(const ir::Variable& local) { ghost_locals.emplace(&local, ghost_locals.size() + 1); }
  bool is_thread() const { return decl->kind == syntax::Decl::Kind::Thread; }
};

/// Returns a member of the node, or null if there is no such member or no node.
const syntax::Decl* member(const Actor* node, std::string_view name, syntax::Decl::Kind kind);

ir::Text name_of(const Actor& actor, const ExprPtr& who);
/// Returns `who` as the arguments of a call, or the fields of a case.
std::vector<Operand> as_operands(const ExprPtr& who);
void for_each_instance(Code& code, const Actor& actor, const std::function<void(const ExprPtr& who)>& body);
ExprPtr any_instance(Code& code, const Actor& actor, const std::function<ExprPtr(const ExprPtr& who)>& test);
/// Gives the rule an instance for each of the actor's, and returns which that is.
ExprPtr add_index(Code& code, RuleHeader& header, const Actor& actor);

Place state_of(const Code& code, const Actor& actor, const ExprPtr& who);
/// Returns the `crashed` field of a node that can crash.
Place crash_flag(const Code& code, const Actor& node, const ExprPtr& who);
ExprPtr is_at(const Code& code, const Actor& thread, const ExprPtr& who, std::size_t point);
/// Returns the thread as a mutex or a condvar holds it. `thread_id` has a case for each kind of thread.
Operand identity_of(Code& code, const Type& thread_id, const Actor& thread, const ExprPtr& who);

}  // namespace weft::weftlang
