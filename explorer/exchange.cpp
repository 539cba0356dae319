#include "explorer/exchange.h"

#include <algorithm>
#include <array>
#include <bit>

#include "explorer/hash.h"

namespace weft::explorer {
namespace {

/// It ends every parcel.
struct Trailer {
  Counts counts;
  Situation situation;
  std::array<char, 3> padding{};
};
using TrailerWords = std::array<Word, sizeof(Trailer) / sizeof(Word)>;

}  // namespace

States Outbox::sort(States states) {
  Box& own = boxes_[rank_];
  own.used = 0;
  // Its own states go through a box as well, since a branch on the owner could not be predicted.
  with_width(width_, [&, boxes = std::span(boxes_)](auto width) {
    const Word* const end = states.data() + (states.size() * width);
    for (const Word* state = states.data(); state < end; state += width) {
      Box& box = boxes[scaled(hash_of(state, width, Salt::Rank), boxes.size())];
      const std::size_t at = box.used;
      if (at == box.words.size()) box.words.resize((2 * at) + width);
      box.used = at + width;
      copy_words(state, &box.words[at], width);
    }
  });
  held_ += states.size() - (own.used / width_);
  return {own.words.data(), own.used / width_, width_};
}

bool Outbox::is_full() const {
  // Some milliseconds of work, which is long beside a network's latency, and still fits in the cache.
  constexpr std::size_t words = std::size_t{1} << 16U;
  return held_ * width_ >= words;
}

void Outbox::empty_into(Team::Parcels& parcels) {
  for (std::size_t rank = 0; rank < boxes_.size(); ++rank) {
    Box& box = boxes_[rank];
    if (rank != rank_) parcels[rank].insert(parcels[rank].end(), box.words.data(), box.words.data() + box.used);
    box.used = 0;
  }
  held_ = 0;
}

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
    all = {all.through && its.through, all.waiting || its.waiting, all.found || its.found, all.broken || its.broken,
           std::max(all.limit, its.limit)};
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

std::vector<States> Exchange::arrivals() const {
  std::vector<States> arrivals;
  arrivals.reserve(incoming_.size());
  for (const std::vector<Word>& parcel : incoming_)
    arrivals.emplace_back(parcel.data(), (parcel.size() - TrailerWords().size()) / width_, width_);
  return arrivals;
}

}  // namespace weft::explorer
