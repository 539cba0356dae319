#pragma once

// A thread as the tree of all its paths. Along one path each access has a known location and known dependencies, and
// only the values that it reads are open. Guards say for which of those the path is the right one.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "hw/memory/terms.h"
#include "hw/memory/test.h"

namespace weft::hw::memory {

/// A position in Unfolding::nodes. The root, 0, also stands for none.
using NodeId = std::uint16_t;

/// The reads that a value comes from, by the syntax alone.
struct Dependency {
  Events flows = 0;
  Events picks = 0;  ///< those reads, and the ones that only chose between values, as a compare-and-swap does

  Dependency operator|(Dependency other) const { return {flows | other.flows, picks | other.picks}; }
};

struct Node {
  enum class Kind : std::uint8_t {
    Root,
    Guard,
    Read,
    Write,
    Fence,
    End,
    Fault,  ///< the path ends at an access to what is no location
  };

  Kind kind = Kind::Root;
  const Instruction* instruction = nullptr;
  TermId term{};  ///< the guard, or the value written
  std::vector<NodeId> children;
  std::vector<NodeId> events;   ///< the events on the path to here, this one included
  std::vector<NodeId> guards;   ///< the guards on that path
  std::vector<TermId> results;  ///< at the End: for each of the test's observables that is a register of this thread

  // An event.
  std::uint8_t position = 0;  ///< the index in `events`
  Order order = Plain;
  Dependency control;

  // An access.
  Location location = 0;
  std::uint8_t input = 0;     ///< the number of reads before this read
  NodeId previous_write = 0;  ///< the last write to the same location
  NodeId paired_read = 0;     ///< the read that this write is atomic with
  bool is_guessed = false;    ///< its address was read from memory, so every location is tried
  bool claims = false;        ///< a read that a write will be paired with
  bool is_locked = false;     ///< part of an atomic instruction, even one that fails
  bool is_discarded = false;  ///< an atomic's read that goes to the zero register
  Dependency address, data;

  Events bit() const { return memory::bit(position); }
  bool is_access() const { return kind == Kind::Read || kind == Kind::Write; }
  bool is_last() const { return kind >= Kind::End; }
};

struct Unfolding {
  static constexpr std::size_t max_events = 48;

  std::vector<Node> nodes;  ///< parents first
  Terms terms;
  std::size_t most_events = 0;  ///< the most events on a path
  std::size_t most_reads = 0;
  bool guesses = false;  ///< at some address
};

/// Returns each thread's unfolding, which points into the test. Throws InputError if a thread is too large.
std::vector<Unfolding> unfold(const Test& test);

/// Returns the part of program order that the model preserves: for each node, the events on its path that must be done
/// before it. Only under RC11 is a fence a step; elsewhere it just orders the accesses around it.
std::vector<Events> preserved_order(const Unfolding& thread, Model model, Architecture architecture);

/// The one width at which each location is accessed. The test must outlive it.
class Widths {
 public:
  explicit Widths(const Test& test) : test_(test), widths_(test.locations.size()) {}

  /// Throws InputError if another access to the location has another width, or its declaration does not fit.
  void add(const Node& access);
  /// Returns what each location holds at the start.
  std::vector<Value> initial_values() const;

 private:
  const Test& test_;
  std::vector<std::optional<Width>> widths_;
};

}  // namespace weft::hw::memory
