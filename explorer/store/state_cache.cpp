#include "explorer/store/state_cache.h"

#include "explorer/store/hash.h"

namespace weft::explorer {
namespace {

/// More would catch more, but no longer stay in the cache beside the rest.
constexpr std::size_t most_words = std::size_t{1} << 14U;
/// Too few of any wider state would fit.
constexpr std::size_t widest = 32;
/// After this many states it rests for longer, unless it has dropped one in so many. A wide state costs it more.
constexpr std::size_t between_reviews = std::size_t{1} << 16U;
std::size_t least_gain(std::size_t width) { return width <= few_words ? 8 : 3; }

}  // namespace

MutableStates StateCache::drop_known(MutableStates states) {
  if (width_ > widest || states.empty()) return states;
  if (rest_ > 0) {
    rest_ -= std::min(rest_, states.size());
    return states;
  }
  const MutableStates unknown = filter(states);
  tried_ += states.size();
  dropped_ += states.size() - unknown.size();
  if (tried_ >= between_reviews) {
    if (dropped_ * least_gain(width_) < tried_) rest_ = 16 * between_reviews;
    tried_ = dropped_ = 0;
  }
  return unknown;
}

MutableStates StateCache::filter(MutableStates states) {
  // It grows with the search, so that a small one does not pay for filling it.
  offered_ += states.size();
  const std::size_t count = entries_.size() / width_;
  if (const std::size_t due = std::min(offered_, most_words / width_); due > count) {
    // Every entry must be a state that was passed on.
    entries_.clear();
    for (std::size_t i = 0; i < std::min(2 * due, most_words / width_); ++i)
      entries_.insert(entries_.end(), states[0].begin(), states[0].end());
    return states;
  }
  return with_width(width_, [states, count, entries = entries_.data()](auto width) {
    Word* out = states.data();
    const Word* const end = out + (states.size() * width);
    for (const Word* state = out; state < end; state += width) {
      Word* const entry = entries + (scaled(hash_of(state, width), count) * width);
      const auto is_new = static_cast<std::size_t>(!same_words(entry, state, width));
      copy_words(state, entry, width);
      copy_words(state, out, width);
      out += is_new * width;
    }
    return states.slice(0, (out - states.data()) / width);
  });
}

}  // namespace weft::explorer
