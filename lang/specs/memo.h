#pragma once

#include <boost/container_hash/hash.hpp>

#include <cstddef>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lts/state.h"

namespace weft::specs {

/// Remembers what some words have led to, in bounded memory. For one thread.
class Memo {
 public:
  struct Result {
    std::vector<lts::Word> words;
    bool has_fault = false;
  };

  /// The result is valid until the next call.
  template <class WorkOut>
  const Result& operator()(lts::StateView key, const WorkOut& work_out) {
    key_.assign(key.begin(), key.end());
    if (const auto known = results_.find(key_); known != results_.end()) return known->second;
    if (words_ > most_words) {
      results_.clear();
      words_ = 0;
    }
    Result result = work_out();
    words_ += key.size() + result.words.size() + words_of_an_entry;
    return results_.emplace(key_, std::move(result)).first->second;
  }

 private:
  static constexpr std::size_t most_words = std::size_t{1} << 21U;
  static constexpr std::size_t words_of_an_entry = 16;

  std::unordered_map<lts::State, Result, boost::hash<lts::State>> results_;
  std::size_t words_ = 0;
  lts::State key_;
};

}  // namespace weft::specs
