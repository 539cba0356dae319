#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "explorer/backends/cpu/levels.h"
#include "explorer/communicator.h"
#include "explorer/control.h"
#include "explorer/graph.h"
#include "explorer/observer.h"

namespace weft::explorer {

class Exchange;
class Outbox;
class VisitedSet;
class Worker;
struct RankStatus;
struct Workload;

struct SearchOptions {
  Graph* graph = nullptr;  ///< takes the edges; not with a spill or other ranks
  Compression compression = Compression::Auto;
  std::filesystem::path spill;  ///< a folder for the states, once memory is full
  Communicator* comm = nullptr;
  bool resumable = false;  ///< a stop leaves a Snapshot that has all the work so far
};

/// A moment of a search at which no state was half expanded. Its states are in layers: the levels before the last, the
/// expanded states of the last level, its other states, and what has been found of the next.
struct Snapshot {
  std::size_t levels = 0;
  Counts counts;  ///< of all ranks

  std::size_t layers() const { return levels + 2; }
  /// The layers that later cuts have too.
  std::size_t lasting_layers() const { return levels == 0 ? 0 : levels - 1; }
};

/// Breadth-first search, a level at a time, on the threads of the calling TBB arena. With a Communicator, each rank
/// holds the states that are its own, and all must call advance(), work() and restore() together; they get the same
/// answers.
class Search {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Progress : std::uint8_t {
    Deeper,     ///< there is one more level
    Exhausted,  ///< every state has been expanded
    Paused,
    Stopped,  ///< by the Control
    Broken,   ///< stopped, with work lost since the last Snapshot: memory or the disk gave out, as the Control now says
  };

  /// One thread works for each observer. Throws std::bad_alloc.
  Search(System& system, std::span<Observer* const> observers, Budget& budget, Control& control,
         const SearchOptions& options = {});
  ~Search();

  /// Works on the next level, the initial states first.
  Progress work(Clock::time_point pause_at);
  bool advance() { return work(Clock::time_point::max()) == Progress::Deeper; }

  /// Follows only stubborn sets, until it spills. Not with a graph.
  void reduce(const Interference& interference);

  /// Frees what only work() needs.
  void seal();

  std::size_t levels() const { return levels_.size(); }
  /// The states at `depth`, in hands: a few batches each.
  std::vector<Segment> level(std::size_t depth) const;
  /// Of all ranks, which must call it together.
  std::vector<std::uint64_t> level_sizes() const;
  /// Valid until the buffer changes or the search goes on.
  States read(Segment segment, std::vector<Word>& buffer) const;
  StateView read(StateId id, std::vector<Word>& buffer) const { return read({id, id + 1}, buffer)[0]; }
  State copy(StateId id) const;
  /// One more than any id, unless it has spilled.
  StateId id_bound() const;

  /// Calls `action` for each batch of a level, in parallel, with the number of the thread and its Stepper.
  void for_each(std::size_t depth, const std::function<void(std::size_t, Stepper&, States)>& action) const;
  std::size_t threads() const { return workers_.size(); }
  Stepper& stepper(std::size_t thread) const;
  Communicator& comm() const { return comm_; }
  std::size_t width() const { return width_; }

  /// The last one.
  const Snapshot& snapshot() const { return snapshot_; }
  std::vector<Segment> layer(std::size_t index) const;
  /// In place of the work up to a cut; the observers see none of it. `next` gives states of a layer until it has no
  /// more, on whichever rank. False if the search was stopped first.
  bool restore(const Snapshot& snapshot, const std::function<MutableStates(std::size_t layer)>& next);

  bool was_compressed() const;
  bool has_spilled() const;
  /// What the disk said, if it has stopped this rank.
  const std::string& trouble() const { return trouble_; }

 private:
  /// Works until every rank is through, and has stored all that was sent to it. `refill` says if there is more input.
  RankStatus round(const std::function<bool()>& refill);
  // Between two shifts. True once all ranks are through.
  bool exchange_states(const RankStatus& own, bool is_first);
  bool exchange_and_answer(const RankStatus& own);
  RankStatus collect();
  std::vector<Outbox*> outboxes() const;
  /// Does nothing once the search is broken, and breaks it if memory or the disk gives out.
  void unless_broken(const std::function<void()>& action);
  void run_superstep();
  void make_room();
  void settle();
  void close_level();
  RankStatus status(bool has_input) const;

  std::size_t width_;
  Control& control_;
  SingleProcess alone_;
  Communicator& comm_;
  std::unique_ptr<VisitedSet> visited_;
  std::unique_ptr<Workload> work_;
  std::unique_ptr<Exchange> exchange_;  ///< if there are other ranks
  std::vector<std::unique_ptr<Worker>> workers_;
  Levels levels_;

  Snapshot snapshot_;
  std::size_t snapshot_segments_ = 0;  ///< of the open level
  std::size_t snapshot_tasks_ = 0;     ///< that were expanded
  bool is_reducing_ = false;
  bool is_broken_ = false;
  std::string trouble_;
};

}  // namespace weft::explorer
