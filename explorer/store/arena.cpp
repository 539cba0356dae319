#include "explorer/store/arena.h"

#include <malloc.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cassert>
#include <new>
#include <stdexcept>
#include <utility>

namespace weft::explorer {
namespace {

std::size_t threads() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace

Arena::Arena(std::size_t width, Budget& budget)
    : width_(width), budget_(budget), region_(budget.total(), Region::Pages::Huge) {}

States Arena::read(Segment segment, std::vector<Word>& buffer) const {
  assert(segment.end <= taken_);
  const States held(entries() + (segment.begin * entry_width()), segment.size(), entry_width());
  if (!collapse_) return held;
  if (buffer.size() < segment.size() * width_) buffer.resize(segment.size() * width_);
  collapse_->decode(held, buffer.data());
  return {buffer.data(), segment.size(), width_};
}

Segment Arena::take(std::size_t count, StateId bound, std::size_t reserve) {
  const std::size_t bytes = count * entry_bytes();
  if (budget_.left() < bytes + reserve || !budget_.try_spend(bytes)) return {};
  for (StateId begin = taken_; begin + count <= bound;) {
    if (taken_.compare_exchange_weak(begin, begin + count)) return {begin, begin + count};
  }
  budget_.refund(bytes);
  return {};
}

std::vector<Segment> Arena::pieces(std::span<const Segment> stored) const {
  assert(std::ranges::is_sorted(stored, {}, &Segment::begin));
  constexpr std::size_t words = std::size_t{1} << 14U;
  return split_into(stored, std::max<std::size_t>(words / width_, 1));
}

CollapsePlan Arena::plan(std::span<const Segment> stored) const {
  const std::size_t sample_words = std::min(std::size_t{1} << 22U, width_ << 18U);
  const std::vector<Segment> all = pieces(stored);
  std::vector<Segment> drawn;
  for (std::size_t i = 0; i < all.size(); i += std::max<std::size_t>(taken_ * width_ / sample_words, 1))
    drawn.push_back(all[i]);
  const auto sample = [&](const std::function<void(States)>& action) {
    std::vector<Word> buffer;
    for (const Segment piece : drawn) action(read(piece, buffer));
  };
  return plan_collapse(sample, std::max<std::size_t>(states_in(drawn), 1), width_);
}

void Arena::compress(const CollapsePlan& plan, std::span<const Segment> stored) {
  // The dictionaries are filled first, so that memory cannot run out with half of the arena rewritten.
  Collapse next(plan.parts, budget_);
  std::vector<Segment> left = pieces(stored);
  while (!left.empty()) {
    std::atomic<std::size_t> taken = 0;
    std::atomic<bool> is_full = false;
    tbb::parallel_for(std::size_t{0}, threads(), [&](std::size_t /*thread*/) {
      std::vector<Word> buffer;
      for (std::size_t i = taken++; i < left.size() && !is_full; i = taken++) {
        if (next.learn(read(left[i], buffer))) {
          left[i] = {};
        } else {
          is_full = true;
        }
      }
    });
    std::erase_if(left, [](Segment piece) { return piece.size() == 0; });
    next.make_room();
  }
  recode(next.widened(), stored);
}

bool Arena::make_room_for_values(std::span<const Segment> stored) {
  if (!collapse_) return false;
  collapse_->make_room();
  if (!collapse_->needs_wider_codes()) return false;
  recode(collapse_->widened(), stored);
  return true;
}

void Arena::recode(Collapse next, std::span<const Segment> stored) {
  const std::size_t before = taken_ * entry_bytes();
  const std::size_t after = taken_ * next.code_width() * sizeof(Word);
  std::vector<Segment> order = pieces(stored);
  if (after > before) {
    if (!budget_.try_spend(after - before)) throw std::bad_alloc();
    // In place, so wider codes must start at the far end.
    std::ranges::reverse(order);
  }
  // The codes of a wave of pieces overwrite no state of a later wave.
  std::vector<std::vector<Word>> codes(8 * threads());
  for (std::span<const Segment> left = order; !left.empty();) {
    const std::span wave = left.first(std::min(codes.size(), left.size()));
    left = left.subspan(wave.size());
    tbb::parallel_for(std::size_t{0}, wave.size(), [&](std::size_t i) {
      std::vector<Word> buffer;
      codes[i].resize(wave[i].size() * next.code_width());
      if (next.encode(read(wave[i], buffer), codes[i].data()) < wave[i].size())
        throw std::logic_error("a stored state has no code");
    });
    tbb::parallel_for(std::size_t{0}, wave.size(), [&](std::size_t i) {
      std::ranges::copy(codes[i], entries() + (wave[i].begin * next.code_width()));
    });
  }
  if (after < before) {
    region_.release_beyond(after);
    // Memory matters now, and compiling the model has left some behind.
    malloc_trim(0);
    budget_.refund(before - after);
  }
  collapse_ = std::move(next);
}

}  // namespace weft::explorer
