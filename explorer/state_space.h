#pragma once

// The seam between algorithms and back ends: all that is checked is checked on a StateSpace.

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "explorer/communicator.h"
#include "explorer/graph.h"
#include "explorer/observer.h"

namespace weft::explorer {

struct SearchOptions {
  Graph* graph = nullptr;  ///< a graph to take the edges; not with a spill, other ranks or a reduction
  Compression compression = Compression::Auto;
  std::filesystem::path spill;  ///< a folder for the states, once memory is full
  Communicator* comm = &single_process;
  bool resumable = false;                      ///< a stop leaves a Snapshot that has all the work so far
  const Interference* interference = nullptr;  ///< if set, only stubborn sets are followed until the search spills
};

/// A moment of a search at which no state was half expanded. Its states are in layers: the levels before the last, the
/// expanded states of the last level, its other states, and what has been found of the next.
struct Snapshot {
  std::size_t levels = 0;
  Counts counts;  ///< the counts of all ranks

  std::size_t layers() const { return levels + 2; }
  /// Returns the number of layers that later snapshots have too.
  std::size_t final_layers() const { return levels == 0 ? 0 : levels - 1; }
};

/// The reachable states of a System, found breadth first, a level at a time. Each rank holds the states that are its
/// own; all must call work(), restore() and whatever speaks of all ranks together, and they get the same answers.
class StateSpace {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Progress : std::uint8_t {
    Deeper,     ///< there is one more level
    Exhausted,  ///< every state has been expanded
    Paused,
    Stopped,  ///< the Control has stopped it
    Broken,   ///< work is lost since the last Snapshot: memory or the disk gave out, as the Control now says
  };
  struct Storage {
    bool compressed = false;
    bool spilled = false;
    std::string trouble;  ///< what the disk said, if it has stopped this rank
  };

  StateSpace(System& system, Communicator& comm)
      : width_(system.width()), batch_size_(system.batch_size()), capabilities_(system.capabilities()), comm_(comm) {}
  virtual ~StateSpace() = default;

  /// Works on the next level, the initial states first.
  virtual Progress work(Clock::time_point pause_at) = 0;
  bool advance() { return work(Clock::time_point::max()) == Progress::Deeper; }
  /// Frees what only work() needs.
  virtual void seal() = 0;
  virtual Storage storage() const = 0;

  virtual std::size_t levels() const = 0;
  /// Returns the states at `depth`, in segments of a few batches each.
  virtual std::vector<Segment> level(std::size_t depth) const = 0;
  /// Returns the number of states at each depth, on all ranks.
  std::vector<std::uint64_t> level_sizes() const;
  /// Returns states that are valid until the buffer changes or the search goes on.
  virtual States read(Segment segment, std::vector<Word>& buffer) const = 0;
  State copy(StateId id) const;
  /// Returns one more than any id, unless the search has spilled.
  virtual StateId id_bound() const = 0;

  virtual std::size_t threads() const = 0;
  virtual Stepper& stepper(std::size_t thread) const = 0;
  /// Calls `action` for each batch of a level, in parallel, with the number of the thread.
  void for_each(std::size_t depth, const std::function<void(std::size_t, States)>& action) const;
  /// Returns the stored states of a shortest path to `target`, which lies at `depth`. No parents are stored: each
  /// earlier level is expanded again and the least predecessor taken, so the path does not depend on which thread found
  /// what. Under a View, that tells the predecessors. `poll` is called before each batch, on any thread; if it throws
  /// LimitReached, all ranks do.
  std::vector<State> path_to(StateView target, std::size_t depth, const std::function<void()>& poll = [] {}) const;

  /// Returns the last snapshot.
  virtual const Snapshot& snapshot() const = 0;
  virtual std::vector<Segment> layer(std::size_t index) const = 0;
  /// Takes the place of the work up to a snapshot; the observers see none of it. `next` gives states of a layer until
  /// it has no more, on whichever rank. Returns false if the search was stopped first.
  virtual bool restore(const Snapshot& snapshot, const std::function<MutableStates(std::size_t layer)>& next) = 0;

  std::size_t width() const { return width_; }
  std::size_t batch_size() const { return batch_size_; }
  const Numbering& numbering() const { return capabilities_.numbering; }
  Communicator& comm() const { return comm_; }

 private:
  State least_predecessor(StateView target, std::size_t depth, const std::function<void()>& poll) const;

  std::size_t width_;
  std::size_t batch_size_;
  Capabilities capabilities_;
  Communicator& comm_;
};

}  // namespace weft::explorer
