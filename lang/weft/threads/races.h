#pragma once

// What threads do wrong together: data races, one condvar under two mutexes, and cycles of mutexes.

#include <span>
#include <vector>

#include "lang/weft/semantics/context.h"

namespace weft::weftlang {

/// Compares what a thread does with what the others are about to do. The thread calls a check, whose body can be
/// written only when all threads are laid out.
class RaceChecks {
 public:
  struct Observation {
    ir::Function* check = nullptr;
    const Actor* thread = nullptr;
    std::vector<Place> places;  ///< the variable; or the condvar and its mutex
    bool writes = false;
    Span span;
  };

  /// These emit a call to a new check. The places must be pinned.
  void observe_access(Context& cx, const Place& place, bool writes, Span span) { observe(cx, {place}, writes, span); }
  void observe_wait(Context& cx, const Place& condvar, const Place& mutex, Span span) {
    observe(cx, {condvar, mutex}, false, span);
  }

  void define_checks(const Code& outside, std::span<Actor* const> threads, const Type& thread_id) const;

 private:
  void observe(Context& cx, std::vector<Place> places, bool writes, Span span);

  std::vector<Observation> observations_;
};

/// Adds the property that threads which wait for each other's mutexes are a deadlock, even while others run.
void add_mutex_cycles(const Code& outside, std::span<Actor* const> threads, const Type& thread_id);

}  // namespace weft::weftlang
