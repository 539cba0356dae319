#include "lang/tla/layout/batch.h"

#include <array>
#include <bit>
#include <numeric>
#include <vector>

namespace weft::tla {

void Successors::add(const Batch& batch, Mask parents, const Word* patch, lts::StepId step) {
  if (size_ + Batch::capacity > edges_.size()) {
    if (size_ > most) throw TooManySuccessors();
    edges_.resize(2 * (size_ + Batch::capacity));
    words_.resize(edges_.size() * significant_.size());
  }
  stepped |= parents;
  explorer::with_width(significant_.size(), [&](auto width) {
    std::size_t size = size_;
    std::size_t count = 0;
    Word* const words = words_.data();
    const Word* const significant = significant_.data();
    for (Mask rest = parents; rest != 0; rest &= rest - 1, ++count) {
      const auto parent = static_cast<std::uint32_t>(std::countr_zero(rest));
      const Word* const from = batch.before[parent];
      Word changed = 0;
      for (std::size_t i = 0; i < width; ++i) {
        const Word word = (from[i] & patch[i]) | patch[width + i];
        changed |= (word ^ from[i]) & significant[i];
        words[(size * width) + i] = word;
      }
      edges_[size] = {parent, step};
      size += changed != 0 ? 1 : 0;
    }
    size_ = size;
    fired += count;
  });
}

void Successors::assign(std::span<const Word> states) {
  words_.assign(states.begin(), states.end());
  size_ = fired = states.size() / significant_.size();
  edges_.assign(size_, {});
}

void Successors::sort_by_parent() {
  std::array<std::size_t, Batch::capacity + 1> places{};
  for (const lts::Edge edge : edges()) ++places[edge.parent + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  const std::vector<Word> words(states().words().begin(), states().words().end());
  const Word* next = words.data();
  for (const lts::Edge edge : std::vector(edges().begin(), edges().end())) {
    explorer::copy_words(next, states()[places[edge.parent]].data(), significant_.size());
    edges_[places[edge.parent]++] = edge;
    next += significant_.size();
  }
}

void Successors::keep_if(FunctionRef<bool(std::size_t)> is_kept) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < size_; ++i) {
    if (!is_kept(i)) continue;
    explorer::copy_words(states()[i].data(), states()[kept].data(), significant_.size());
    edges_[kept++] = edges_[i];
  }
  size_ = kept;
}

}  // namespace weft::tla
