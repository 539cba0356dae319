#include "explorer/distributed/outbox.h"

#include <cassert>
#include <limits>
#include <utility>

#include "explorer/store/hash.h"

namespace weft::explorer {
namespace {

constexpr StubbornReducer::Parent nobody = std::numeric_limits<StubbornReducer::Parent>::max();

template <class Width>
std::size_t owner(const Word* state, Width width, std::size_t ranks) {
  return scaled(hash_of(state, width, Salt::Rank), ranks);
}

}  // namespace

void Outbox::add(States states) {
  with_width(width_, [&, boxes = std::span(boxes_)](auto width) {
    const Word* const end = states.data() + (states.size() * width);
    for (const Word* state = states.data(); state < end; state += width) {
      Box& box = boxes[owner(state, width, boxes.size())];
      const std::size_t at = box.used;
      if (at == box.words.size()) box.words.resize((2 * at) + width);
      box.used = at + width;
      copy_words(state, &box.words[at], width);
    }
  });
  held_ += states.size() * width_;
}

void Outbox::empty_into(Communicator::Buffers& buffers) {
  assert(buffers.size() == boxes_.size());
  for (std::size_t rank = 0; rank < boxes_.size(); ++rank) {
    Box& box = boxes_[rank];
    buffers[rank].insert(buffers[rank].end(), box.words.data(), box.words.data() + std::exchange(box.used, 0));
  }
  held_ = 0;
}

void Outbox::list_askers(States states, std::span<const StubbornReducer::Parent> proviso_parents) {
  assert(proviso_parents.empty() || proviso_parents.size() == states.size());
  for (std::size_t i = 0; i < states.size(); ++i)
    boxes_[owner(states[i].data(), width_, boxes_.size())].proviso_parents.push_back(
        proviso_parents.empty() ? nobody : proviso_parents[i]);
}

void Outbox::take_answers(std::span<std::span<const Word>> answers, StubbornReducer& reducer) {
  for (std::size_t rank = 0; rank < boxes_.size(); ++rank) {
    std::vector<StubbornReducer::Parent>& proviso_parents = boxes_[rank].proviso_parents;
    for (std::size_t i = 0; i < proviso_parents.size(); ++i) {
      if (proviso_parents[i] != nobody && answers[rank][i] != 0) reducer.note_progress(proviso_parents[i]);
    }
    answers[rank] = answers[rank].subspan(proviso_parents.size());
    proviso_parents.clear();
  }
}

}  // namespace weft::explorer
