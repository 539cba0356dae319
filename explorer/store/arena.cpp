#include "explorer/store/arena.h"

#include <malloc.h>

#include <algorithm>
#include <cassert>
#include <new>
#include <stdexcept>
#include <utility>

namespace weft::explorer {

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
  constexpr std::size_t sample_words = std::size_t{1} << 22U;
  const std::vector<Segment> all = pieces(stored);
  std::vector<Segment> drawn;
  for (std::size_t i = 0; i < all.size(); i += std::max<std::size_t>(taken_ * width_ / sample_words, 1))
    drawn.push_back(all[i]);
  std::vector<Word> buffer;
  const auto sample = [&](const std::function<void(States)>& action) {
    for (const Segment piece : drawn) action(read(piece, buffer));
  };
  return plan_collapse(sample, std::max<std::size_t>(states_in(drawn), 1), width_);
}

void Arena::compress(const CollapsePlan& plan, std::span<const Segment> stored) {
  // The dictionaries are filled first, so that memory cannot run out with half of the arena rewritten.
  Collapse next(plan.parts, budget_);
  std::vector<Word> buffer;
  for (const Segment piece : pieces(stored)) next.learn(read(piece, buffer));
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
  std::vector<Word> buffer;
  std::vector<Word> codes;
  for (const Segment piece : order) {
    codes.resize(piece.size() * next.code_width());
    if (next.encode(read(piece, buffer), codes.data()) < piece.size())
      throw std::logic_error("a stored state has no code");
    std::ranges::copy(codes, entries() + (piece.begin * next.code_width()));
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
