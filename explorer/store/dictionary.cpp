#include "explorer/store/dictionary.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <new>
#include <utility>

namespace weft::explorer {

Dictionary::Dictionary(std::size_t width, std::size_t capacity, Budget& budget)
    : width_(width),
      capacity_(capacity),
      slot_count_(slots_for(capacity, budget.left() - std::min(budget.left(), bytes_for(width, capacity)))),
      budget_(budget),
      values_(capacity * width * sizeof(Word), budget),
      slots_(slot_count_ * sizeof(Number), budget) {
  assert(capacity <= max_capacity);
}

/// A small dictionary can afford to have nearly every value in its first slot, unless memory is short.
std::size_t Dictionary::slots_for(std::size_t capacity, std::size_t spare_bytes) {
  const std::size_t affordable = std::min<std::size_t>(spare_bytes / 4096, 1U << 16U);
  return std::max(2 * capacity, std::min(8 * capacity, affordable));
}

template <class Width>
Dictionary::Number Dictionary::probe(const Slices& values, std::size_t i, Width width, std::size_t& at) const {
  for (;; at = at + 1 == slot_count_ ? 0 : at + 1) {
    const Number number = number_at(at);
    if (number == none || values.equals(i, values_.as<Word>() + (number * width), width)) return number;
  }
}

/// Cache misses and mispredicted branches are the limits, so the values go through each stage together, and only those
/// that are not in their first slot meet a branch.
template <class Width>
bool Dictionary::look_up(Slices values, Width width, Number* numbers) const {
  constexpr std::size_t block = 128;
  std::array<std::size_t, block> homes;      // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::array<std::size_t, block> elsewhere;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const Word* const stored = values_.as<Word>();
  const std::size_t slots = slot_count_;
  bool has_all = true;
  for (std::size_t first = 0; first < values.size(); first += block) {
    const std::size_t end = std::min(first + block, values.size());
    for (std::size_t i = first; i < end; ++i)
      __builtin_prefetch(slots_.as<Number>() + (homes[i - first] = scaled(values.hash(i, width), slots)));
    for (std::size_t i = first; i < end; ++i)
      __builtin_prefetch(stored + ((numbers[i] = number_at(homes[i - first])) * width));
    std::size_t count = 0;
    for (std::size_t i = first; i < end; ++i) {
      if (numbers[i] == none) [[unlikely]] {
        has_all = false;
        continue;
      }
      elsewhere[count] = i;
      count += values.equals(i, stored + (numbers[i] * width), width) ? 0 : 1;
    }
    for (const std::size_t i : std::span(elsewhere).first(count)) {
      numbers[i] = probe(values, i, width, homes[i - first]);
      has_all = has_all && numbers[i] != none;
    }
  }
  return has_all;
}

bool Dictionary::find(Slices values, std::span<Number> numbers) const {
  assert(values.size() == 0 || (values.width() == width_ && capacity_ > 0));
  assert(numbers.size() >= values.size());
  return with_width(width_, [&](auto width) { return look_up(values, width, numbers.data()); });
}

std::size_t Dictionary::number(Slices values, std::span<Number> numbers) {
  if (find(values, numbers)) return values.size();
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (numbers[i] == none) numbers[i] = add(values, i);
    if (numbers[i] == none) return i;
  }
  return values.size();
}

Dictionary::Number Dictionary::add(const Slices& values, std::size_t i) {
  std::size_t at = scaled(values.hash(i, width_), slot_count_);
  if (const Number known = probe(values, i, width_, at); known != none || size_ == capacity_) return known;
  // The value goes in before its slot does, for those who read without the lock.
  values.copy(i, values_.as<Word>() + (size_ * width_), width_);
  std::atomic_ref(slots_.as<Number>()[at]).store(static_cast<Number>(++size_), std::memory_order_release);
  return static_cast<Number>(size_ - 1);
}

void Dictionary::grow() {
  if (2 * capacity_ > max_capacity) throw std::bad_alloc();
  Dictionary larger(width_, 2 * capacity_, budget_);
  const Slices all(States(values_.as<Word>(), size_, width_));
  for (std::size_t i = 0; i < size_; ++i) larger.add(all, i);
  capacity_ = larger.capacity_;
  slot_count_ = larger.slot_count_;
  values_ = std::move(larger.values_);
  slots_ = std::move(larger.slots_);
}

}  // namespace weft::explorer
