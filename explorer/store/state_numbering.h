#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "explorer/vocabulary.h"

namespace weft::explorer {

/// The states of a small search on one thread, numbered in the order found.
class StateNumbering {
 public:
  explicit StateNumbering(std::size_t width) : width_(width) {}

  /// Adds a state, and returns its number and whether it is new.
  std::pair<std::size_t, bool> add(lts::StateView state) {
    const auto [entry, is_new] =
        numbers_.try_emplace({reinterpret_cast<const char*>(state.data()), state.size_bytes()}, size());
    if (is_new) words_.insert(words_.end(), state.begin(), state.end());
    return {entry->second, is_new};
  }

  std::size_t size() const { return numbers_.size(); }
  /// Returns an estimate of the memory that it takes.
  std::size_t bytes() const { return size() * ((2 * width_ * sizeof(lts::Word)) + 96); }
  /// Returns all states by number, which are valid until the next add().
  lts::States states() const { return {words_.data(), size(), width_}; }

 private:
  std::size_t width_;
  std::vector<lts::Word> words_;
  std::unordered_map<std::string, std::size_t> numbers_;
};

}  // namespace weft::explorer
