#include "explorer/distributed/exchange.h"

#include <algorithm>
#include <array>
#include <bit>

namespace weft::explorer {
namespace {

/// It ends every parcel.
struct Trailer {
  Counts counts;
  Situation situation;
  std::array<char, 2> padding{};
};
using TrailerWords = std::array<Word, sizeof(Trailer) / sizeof(Word)>;

}  // namespace

void Exchange::post(std::span<Outbox* const> outboxes, Situation own) {
  outgoing_.resize(team_.size());
  for (std::vector<Word>& parcel : outgoing_) parcel.clear();
  for (Outbox* outbox : outboxes) outbox->empty_into(outgoing_);
  const Counts all = control_.counts();
  const auto trailer = std::bit_cast<TrailerWords>(
      Trailer{{all.states - foreign_.states, all.transitions - foreign_.transitions, all.depth}, own});
  for (std::vector<Word>& parcel : outgoing_) parcel.insert(parcel.end(), trailer.begin(), trailer.end());
  team_.post(outgoing_);
}

Situation Exchange::collect() {
  team_.collect(incoming_);
  Situation all{.through = true};
  Counts foreign{.depth = control_.counts().depth};
  for (std::size_t rank = 0; rank < incoming_.size(); ++rank) {
    TrailerWords words{};
    std::ranges::copy(std::span(incoming_[rank]).last(words.size()), words.begin());
    const auto [counts, its, padding] = std::bit_cast<Trailer>(words);
    all = {all.through && its.through, all.waiting || its.waiting, all.found || its.found,
           all.broken || its.broken,   all.crowded || its.crowded, std::max(all.limit, its.limit)};
    if (rank == team_.rank()) continue;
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
  constexpr std::size_t hand = 2048;
  std::vector<Arrival> arrivals;
  answers_.resize(team_.size());
  for (std::size_t rank = 0; rank < incoming_.size(); ++rank) {
    const States states(incoming_[rank].data(), (incoming_[rank].size() - TrailerWords().size()) / width_, width_);
    answers_[rank].assign(to_answer ? states.size() : 0, 0);
    for (std::size_t first = 0; first < states.size(); first += hand) {
      Arrival& arrival = arrivals.emplace_back(states.slice(first, hand));
      if (to_answer) arrival.answers = std::span(answers_[rank]).subspan(first, arrival.states.size());
    }
  }
  return arrivals;
}

std::vector<std::span<const Word>> Exchange::trade_answers() {
  team_.post(answers_);
  team_.collect(answers_);
  return {answers_.begin(), answers_.end()};
}

}  // namespace weft::explorer
