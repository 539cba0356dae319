#include "explorer/distributed/exchange.h"

#include <algorithm>
#include <array>
#include <bit>

namespace weft::explorer {
namespace {

/// It ends every buffer that a rank sends.
struct Trailer {
  Counts counts;
  RankStatus status;
  std::array<char, 2> padding{};
};
using TrailerWords = std::array<Word, sizeof(Trailer) / sizeof(Word)>;

}  // namespace

void Exchange::post(std::span<Outbox* const> outboxes, RankStatus own) {
  outgoing_.resize(comm_.size());
  for (std::vector<Word>& buffer : outgoing_) buffer.clear();
  for (Outbox* outbox : outboxes) outbox->empty_into(outgoing_);
  const Counts all = control_.counts();
  const auto trailer = std::bit_cast<TrailerWords>(
      Trailer{{all.states - foreign_.states, all.transitions - foreign_.transitions, all.depth}, own});
  for (std::vector<Word>& buffer : outgoing_) buffer.insert(buffer.end(), trailer.begin(), trailer.end());
  comm_.post(outgoing_);
}

RankStatus Exchange::collect() {
  comm_.collect(incoming_);
  RankStatus all{.through = true};
  Counts foreign{.depth = control_.counts().depth};
  for (std::size_t rank = 0; rank < incoming_.size(); ++rank) {
    TrailerWords words{};
    std::ranges::copy(std::span(incoming_[rank]).last(words.size()), words.begin());
    const auto [counts, its, padding] = std::bit_cast<Trailer>(words);
    all = {all.through && its.through, all.waiting || its.waiting, all.found || its.found,
           all.broken || its.broken,   all.crowded || its.crowded, std::max(all.limit, its.limit)};
    if (rank == comm_.rank()) continue;
    foreign = {foreign.states + counts.states, foreign.transitions + counts.transitions,
               std::max(foreign.depth, counts.depth)};
  }
  control_.count(foreign.states - foreign_.states, foreign.transitions - foreign_.transitions);
  control_.reach_depth(foreign.depth);
  control_.stop(all.limit);
  foreign_ = foreign;
  return all;
}

std::vector<Arrival> Exchange::arrivals(bool to_answer) {
  constexpr std::size_t task = 2048;
  std::vector<Arrival> arrivals;
  answers_.resize(comm_.size());
  for (std::size_t rank = 0; rank < incoming_.size(); ++rank) {
    const States states(incoming_[rank].data(), (incoming_[rank].size() - TrailerWords().size()) / width_, width_);
    answers_[rank].assign(to_answer ? states.size() : 0, 0);
    for (std::size_t first = 0; first < states.size(); first += task) {
      Arrival& arrival = arrivals.emplace_back(states.slice(first, task));
      if (to_answer) arrival.answers = std::span(answers_[rank]).subspan(first, arrival.states.size());
    }
  }
  return arrivals;
}

std::vector<std::span<const Word>> Exchange::exchange_answers() {
  comm_.post(answers_);
  comm_.collect(answers_);
  return {answers_.begin(), answers_.end()};
}

}  // namespace weft::explorer
