#include "lang/system/test_cache.h"

#include <algorithm>
#include <limits>

#include "explorer/store/hash.h"
#include "lang/analysis/read_bits.h"
#include "lang/jit/cost.h"

namespace weft::lang {
namespace {

constexpr std::size_t cache_words = std::size_t{1} << 12U;
constexpr std::size_t widest_key = 16;
/// A known state adds one to the credit, and an unknown one takes one.
constexpr std::int64_t most_credit = 4096;
constexpr std::int64_t rest_after_failure = 64 * most_credit;
/// A test that runs fewer nodes of the IR than this is as fast as the cache.
constexpr std::size_t least_work = 150;

}  // namespace

void TestCache::plan() {
  const lts::State bits = analysis::bits_used_by(model_, test_);
  for (std::size_t word = 0; word < bits.size(); ++word) {
    if (bits[word] != 0) read_.push_back({word, bits[word]});
  }
  if (read_.empty() || read_.size() > widest_key || jit::work_of(test_) < least_work)
    rest_ = std::numeric_limits<std::int64_t>::max();
}

bool TestCache::pays_for(std::size_t states) {
  if (credit_ > 0) return true;
  rest_ -= static_cast<std::int64_t>(states);
  if (rest_ < 0 && read_.empty()) plan();
  if (rest_ >= 0) return false;
  rest_ = rest_after_failure;
  credit_ = most_credit;
  return true;
}

lts::States TestCache::unknown_among(lts::States batch) {
  is_in_use_ = pays_for(batch.size());
  if (!is_in_use_) return batch;
  keys_.resize(jit::Batch::capacity * read_.size());
  const bool is_empty = entries_.empty();
  count_ = explorer::with_width(read_.size(), [&, slots = cache_words / read_.size()](auto width) {
    std::array<ReadWord, widest_key> read;
    std::ranges::copy(read_, read.begin());
    const ir::Word* const entries = entries_.data();
    ir::Word* key = keys_.data();
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < batch.size(); ++i) {
      const ir::Word* const state = batch[i].data();
      for (std::size_t k = 0; k < width; ++k) key[k] = state[read[k].word] & read[k].mask;
      const std::size_t slot = explorer::scaled(explorer::hash_of(key, width), slots) * width;
      if (!is_empty && explorer::same_words(entries + slot, key, width)) continue;
      slots_[count] = slot;
      positions_[count++] = i;
      key += width;
    }
    return count;
  });
  credit_ = std::min(most_credit, credit_ + std::ssize(batch) - (2 * static_cast<std::int64_t>(count_)));
  unknown_.clear();
  for (const std::uint32_t position : std::span(positions_).first(count_))
    unknown_.insert(unknown_.end(), batch[position].begin(), batch[position].end());
  return {unknown_.data(), count_, batch.width()};
}

void TestCache::remember_all_but(ir::Word special) {
  for (std::size_t i = 0; is_in_use_ && i < count_; ++i) {
    if (((special >> i) & 1U) != 0) continue;
    const auto key = std::span(keys_).subspan(i * read_.size(), read_.size());
    // Every entry must be a key that has passed.
    while (entries_.size() < cache_words) entries_.insert(entries_.end(), key.begin(), key.end());
    std::ranges::copy(key, &entries_[slots_[i]]);
  }
}

}  // namespace weft::lang
