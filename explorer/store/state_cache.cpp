#include "explorer/store/state_cache.h"

#include "explorer/store/hash.h"

namespace weft::explorer {
namespace {

/// More would catch more, but no longer stay in the cache beside the rest.
constexpr std::size_t most_words = std::size_t{1} << 14U;
/// Too few of any wider state would fit.
constexpr std::size_t widest = 32;

}  // namespace

MutableStates StateCache::drop_known(MutableStates states) {
  if (width_ > widest || states.empty()) return states;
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
