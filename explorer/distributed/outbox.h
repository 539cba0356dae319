#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "explorer/communicator.h"
#include "explorer/por/stubborn_reducer.h"

namespace weft::explorer {

/// The states that one thread has found, on their way to the ranks that their hashes name. Those for its own rank go
/// the same way, since the store is faster on long runs of states.
class Outbox {
 public:
  /// The words that fill an outbox: some milliseconds of work, which is long beside a network's latency.
  static constexpr std::size_t full_words = std::size_t{1} << 17U;

  Outbox(const Communicator& comm, std::size_t width) : width_(width), boxes_(comm.size()) {}

  void add(States states);
  /// Is it time for an exchange?
  bool is_full() const { return held_ >= full_words; }
  void empty_into(Communicator::Buffers& buffers);

  // In a reduced search, a rank answers for each state that it is sent whether that lies in the next level.

  /// Records the parent that chose each state; `proviso_parents` is empty if none needs an answer. Call it after every
  /// add().
  void list_askers(States states, std::span<const StubbornReducer::Parent> proviso_parents);
  /// Takes this outbox's answers from the front of each rank's, and passes them to the reducer.
  void take_answers(std::span<std::span<const Word>> answers, StubbornReducer& reducer);

 private:
  struct Box {
    std::vector<Word> words;
    std::size_t used = 0;
    std::vector<StubbornReducer::Parent> proviso_parents;
  };

  std::size_t width_;
  std::vector<Box> boxes_;
  std::size_t held_ = 0;  ///< the number of words in all boxes
};

}  // namespace weft::explorer
