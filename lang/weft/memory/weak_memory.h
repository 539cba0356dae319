#pragma once

// Memory orders, store buffers and histories, as hidden variables and the code that keeps them.
//
// A *view* is what has happened before some point. Each thread has one; an atomic store, or the unlocking of a mutex,
// hands one on. It has no clocks, which would never repeat. For each cell of a plain variable it has *marks*, which say
// whether the last write, and each thread's last read since, are outside the view. Under `release_acquire` it also has
// for each atomic cell a *rank*: the position, in that cell's history, of the oldest value that can still be read.
//
// The variable itself always holds what is in memory, or the newest value, so rules and properties need none of this.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "lang/weft/semantics/actors.h"
#include "lang/weft/semantics/locks.h"
#include "lang/weft/semantics/memory_orders.h"

namespace weft::weftlang {

class WeakMemory {
 public:
  using Action = std::function<void(const Place&)>;

  struct Variable {
    const ir::Variable* variable = nullptr;
    bool is_atomic = false;
  };
  struct Setting {
    MemoryModel model;
    Sharing sharing;
    std::vector<Actor*> threads;
    std::vector<Variable> variables;  ///< the variables that threads use
    LockTypes locks;
    std::size_t bound = 0;  ///< the property that is met when the model's bound cuts a run
  };
  /// A thread, in the code that is being written.
  struct Who {
    Code& code;
    const Actor& thread;
    ExprPtr me;
  };

  /// Adds the hidden variables to the model. Throws ir::TypeTooLarge.
  WeakMemory(const Code& outside, Setting setting);

  const MemoryModel& model() const { return setting_.model; }

  // weak_memory.cpp. Places must be pinned. An action reads or changes the place that it is given, in place of the
  // cell.
  void load(const Who& who, const Place& cell, MemoryOrder order, const Action& action) const;
  void store(const Who& who, const Place& cell, MemoryOrder order, const Action& action) const;
  void update(const Who& who, const Place& cell, const Ordering& ordering, const Action& action) const;
  void fence(const Who& who, MemoryOrder order) const;
  /// Takes a lock's view if the order acquires, or hands one on if it releases.
  void synchronise(const Who& who, const Place& lock, MemoryOrder order) const;
  /// Clears the view of a thread that has ended.
  void retire(const Who& who) const;

  // views.cpp
  /// Is it a plain variable that some thread writes?
  bool may_race(const ir::Variable& variable) const { return std::ranges::count(plains_, &variable) > 0; }
  /// Runs `race` with the cell and what it conflicts with, if an earlier access does not happen before this one.
  void access_plainly(const Who& who, const Place& part, bool writes,
                      const std::function<void(const Place&, const ir::Text&)>& race) const;

  // store_buffers.cpp
  bool has_buffers() const { return buffered_store_ != nullptr; }
  ExprPtr may_drain(const Who& who, const ExprPtr& position) const;
  void drain(const Who& who, const ExprPtr& position) const;

  // histories.cpp
  /// Returns the atomic variables that the thread reads, and perhaps those that it only writes.
  std::vector<const ir::Variable*> used_by(const Actor& thread, bool writes_too) const;
  ExprPtr lags(const Who& who, const Place& cell) const;
  /// Moves the thread's view past the oldest value that it could read.
  void catch_up(const Who& who, const Place& cell) const;

 private:
  // The fields of the hidden records.
  enum ViewField : std::uint8_t { Ranks, Marks };
  enum ThreadField : std::uint8_t {
    Current,
    Released,  ///< its view at its last release fence
    Acquired,  ///< what its next acquire fence will add
    Ended,
    Buffer,
  };
  enum EntryField : std::uint8_t {
    Store,
    EntryView,
    WaitsForAll,  ///< under PSO: it leaves after all before it
    HoldsBack,    ///< under PSO: it, and all before it, leave before any after it
  };
  enum HistoryField : std::uint8_t { Newest, Messages };
  enum MessageField : std::uint8_t {
    Value,
    MessageView,
    IsUpdate,  ///< it was written by an update of the one before
  };

  // weak_memory.cpp
  void lay_out_views();
  void lay_out_threads();
  const Type& history_type(const Type& cell);
  bool uses(const Actor& thread, const ir::Variable& variable, bool writes) const;
  static void for_each_instance(Code& code, const Actor& thread, const std::function<void(const Who&)>& body);
  Place own(const Who& who, ThreadField field) const;
  /// Returns a cell's view; but of an atomic cell under `release_acquire`, a history.
  Place hidden(const Code& code, const Place& cell) const;
  /// Defines a function, whose parameter is the thread's index, if there is a `thread` that has one.
  const ir::Function& define(std::string name, const Actor* thread,
                             const std::function<void(Code&, const ExprPtr& me)>& body);

  // views.cpp
  static void join(Code& code, const Place& into, const Place& from);
  static void copy(Code& code, const Place& into, const Place& from);
  void acquire(const Who& who, const Place& view, MemoryOrder order) const;
  /// Sets `view` to what a write with that order hands on.
  void release(const Who& who, const Place& view, MemoryOrder order) const;
  void for_each_view(Code& code, const Action& action) const;

  // store_buffers.cpp
  const Type& buffer_type();
  void define_flushes();
  void flush(const Who& who) const;
  void hold_back(const Who& who) const;
  void load_through_buffer(const Who& who, const Place& cell, MemoryOrder order, const Place& value) const;
  void store_in_buffer(const Who& who, const Place& cell, MemoryOrder order, const Place& value) const;
  /// Writes `action` for each variable that the entry may be a store to.
  void with_store(Code& code, const Place& entry,
                  const std::function<void(const Place& cell, const Place& value)>& action) const;

  // histories.cpp
  void define_garbage_collection();
  void collect(Code& code) const;
  void drop_oldest(Code& code, const Place& cell) const;
  Place rank(const Code& code, const Place& ranks, const Place& cell) const;
  Place own_rank(const Who& who, const Place& cell) const;
  Place message(const Code& code, const Place& cell, const ExprPtr& rank, MessageField field) const;
  void for_each_rank(Code& code, const Place& cell, const Action& action) const;
  ExprPtr choose_message(const Who& who, const Place& cell) const;
  /// Disables the step unless the order allows that message to be read or, if it `writes`, to be followed.
  void require_coherence(const Who& who, const Place& cell, const ExprPtr& rank, MemoryOrder order, bool writes) const;
  void read_message(const Who& who, const Place& cell, const ExprPtr& rank, const Place& value) const;
  void insert_message(const Who& who, const Place& cell, const ExprPtr& after, const Place& value, MemoryOrder order,
                      bool is_update) const;

  Code outside_;
  ir::Model& model_ = outside_.model();
  TypeTable& types_ = outside_.types();
  Setting setting_;

  std::vector<const ir::Variable*>
      atomics_;                              ///< in the order of the fields of Ranks, and the cases of a buffered store
  std::vector<const ir::Variable*> plains_;  ///< in the order of the fields of Marks
  std::vector<const ir::Variable*> with_locks_;
  const Type* nothing_ = nullptr;
  const Type* view_ = nullptr;
  const Type* buffered_store_ = nullptr;
  std::map<const ir::Variable*, const ir::Variable*> shadows_;  ///< the shadows of atomics and locks
  std::map<const Actor*, const ir::Variable*> threads_;
  const ir::Variable* sequential_ = nullptr;  ///< the ranks that seq_cst operations have come to
  std::map<const Actor*, const ir::Function*> flushes_;
  const ir::Function* collection_ = nullptr;
};

/// Adds the steps by which a thread's stores leave its buffer, and by which it comes to see newer values.
void add_memory_rules(const Code& outside, const WeakMemory& memory, Actor& thread, bool all_steps_matter);

/// Returns the remark "reads x = 1".
inline Note read_remark(const Place& cell, const Place& value) {
  return {Note::Kind::Remark, {"reads ", ir::Where{cell}, " = ", value}};
}

}  // namespace weft::weftlang
