#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "explorer/control.h"
#include "explorer/graph.h"
#include "explorer/memory.h"
#include "explorer/pruner.h"
#include "explorer/store.h"
#include "explorer/system.h"

namespace weft::explorer {

/// Sees what one thread of a search finds.
class Observer {
 public:
  virtual ~Observer() = default;

  /// States stored for the first time, `depth` steps from the start, with ids from `first` on.
  virtual void discovered(Stepper& stepper, States batch, StateId first, std::size_t depth) = 0;
  /// `parents` is empty for the expansion that gives the initial states.
  virtual void expanded(Stepper& stepper, States parents, const Expansion& expansion, std::size_t depth) = 0;
};

/// Breadth-first search, a level at a time, on the threads of the calling TBB arena.
class Search {
 public:
  /// One thread works for each observer. Edges go to `graph`, if there is one.
  Search(System& system, std::span<Observer* const> observers, Budget& budget, Control& control, Graph* graph);
  ~Search();

  /// Finds the next level, the initial states first. False if it is empty, or the Control stopped the search.
  /// Throws std::bad_alloc when memory runs out; the levels completed by then stay readable.
  bool advance();

  /// Follows only stubborn sets. Not with a graph.
  void reduce(const Interference& interference);

  /// Frees what only advance() needs.
  void seal() { store_.seal(); }

  const Store& store() const { return store_; }
  std::size_t levels() const { return level_ends_.size(); }
  /// The states at `depth`, in batches.
  std::vector<Segment> level(std::size_t depth) const;

  /// Calls `action` for each of `batches`, in parallel, with the number of the thread and its Stepper.
  void for_each(std::span<const Segment> batches,
                const std::function<void(std::size_t, Stepper&, Segment)>& action) const;
  std::size_t threads() const { return workers_.size(); }
  Stepper& stepper(std::size_t thread) const;

 private:
  class Worker;

  static void run_workers(std::size_t count, const std::function<void(std::size_t)>& work);
  void grow_store();

  std::size_t batch_size_;
  Control& control_;
  Store store_;
  Frontier frontier_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::deque<Segment, Budgeted<Segment>> segments_;            ///< of all levels, in order
  std::deque<std::size_t, Budgeted<std::size_t>> level_ends_;  ///< positions in segments_
};

}  // namespace weft::explorer
