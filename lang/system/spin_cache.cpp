#include "lang/system/spin_cache.h"

#include <algorithm>

#include "explorer/store/hash.h"
#include "lang/ir/packed.h"

namespace weft::lang {
namespace {

/// Few enough to stay in the processor's cache.
constexpr std::size_t most_words = std::size_t{1} << 16U;

}  // namespace

void SpinCache::add_thread(ir::Bits offset, const ir::Type& own_state) {
  const lts::State all(model_.width(), ~ir::Word{0});
  lts::State& mask = masks_.emplace_back(all);
  for (const ir::Actor& actor : model_.actors) {
    if (actor.state->role == ir::Role::Private)
      zero(*actor.state->type, ir::Address{mask.data()} + actor.state->offset);
  }
  copy(own_state, ir::Address{mask.data()} + offset, {all.data()});
  key_.resize(model_.width() + 1);
}

std::span<ir::Word> SpinCache::entry_for(std::size_t thread, lts::StateView state) {
  const std::size_t width = key_.size();
  for (std::size_t i = 0; i + 1 < width; ++i) key_[i] = state[i] & masks_[thread][i];
  key_.back() = thread + 1;
  const std::size_t entry = explorer::scaled(explorer::hash_of(key_.data(), width), entries_.size() / width);
  return std::span(entries_).subspan(entry * width, width);
}

void SpinCache::note_mover(std::size_t thread, lts::StateView state) {
  if (model_.spinning.threads_read_positions) return;
  entries_.resize(std::max(most_words, key_.size()));
  const std::span<ir::Word> entry = entry_for(thread, state);
  std::ranges::copy(key_, entry.begin());
}

bool SpinCache::has_mover(lts::StateView state) {
  for (std::size_t thread = 0; thread < masks_.size() && !entries_.empty(); ++thread) {
    if (std::ranges::equal(entry_for(thread, state), key_)) return true;
  }
  return false;
}

}  // namespace weft::lang
