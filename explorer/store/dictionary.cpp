#include "explorer/store/dictionary.h"

#include <atomic>
#include <cassert>
#include <new>
#include <utility>

namespace weft::explorer {

Dictionary::Dictionary(std::size_t width, std::size_t capacity, Budget& budget)
    : width_(width),
      capacity_(capacity),
      budget_(budget),
      values_(capacity * width * sizeof(Word), budget),
      slots_(2 * capacity * sizeof(Number), budget) {
  assert(capacity <= max_capacity);
}

template <class Width>
Dictionary::Number Dictionary::probe(const Word* words, Width width, std::size_t& at) const {
  for (;; at = at + 1 == 2 * capacity_ ? 0 : at + 1) {
    const Number number = std::atomic_ref(slots_.as<Number>()[at]).load(std::memory_order_acquire) - 1;
    if (number == none || same_words(values_.as<Word>() + (number * width), words, width)) return number;
  }
}

void Dictionary::find(States values, std::span<Number> numbers) const {
  assert(values.empty() || (values.width() == width_ && capacity_ > 0));
  assert(numbers.size() >= values.size());
  with_width(width_, [&](auto width) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      numbers[i] = static_cast<Number>(home(hash_of(values[i].data(), width)));
      __builtin_prefetch(slots_.as<Number>() + numbers[i]);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::size_t at = numbers[i];
      numbers[i] = probe(values[i].data(), width, at);
    }
  });
}

std::size_t Dictionary::number(States values, std::span<Number> numbers) {
  find(values, numbers);
  std::unique_lock lock(mutex_, std::defer_lock);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (numbers[i] != none) continue;
    if (!lock) lock.lock();
    numbers[i] = add(values[i].data());
    if (numbers[i] == none) return i;
  }
  return values.size();
}

Dictionary::Number Dictionary::add(const Word* words) {
  std::size_t at = home(hash_of(words, width_));
  if (const Number known = probe(words, width_, at); known != none || size_ == capacity_) return known;
  // The value goes in before its slot does, for those who read without the lock.
  copy_words(words, values_.as<Word>() + (size_ * width_), width_);
  std::atomic_ref(slots_.as<Number>()[at]).store(static_cast<Number>(++size_), std::memory_order_release);
  return static_cast<Number>(size_ - 1);
}

void Dictionary::grow() {
  if (2 * capacity_ > max_capacity) throw std::bad_alloc();
  Dictionary larger(width_, 2 * capacity_, budget_);
  for (Number number = 0; number < size_; ++number) larger.add(value(number));
  capacity_ = larger.capacity_;
  values_ = std::move(larger.values_);
  slots_ = std::move(larger.slots_);
}

}  // namespace weft::explorer
