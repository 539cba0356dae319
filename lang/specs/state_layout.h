#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <vector>

#include "lang/ir/model.h"

namespace weft::specs {

/// A stored state: the model's own words, and then for each spec that is checked for linearizability the set of the
/// linearizations that are still possible. How many there can be is a guess, which a search may refute.
class StateLayout {
 public:
  struct Set {
    const ir::Specifications::Linearizable* of = nullptr;
    const ir::Type* type = nullptr;  ///< a multiset
    std::size_t first_word = 0;
    std::size_t words = 0;
  };

  /// Each set has `room` slots. Throws explorer::Refusal if they are too large.
  StateLayout(const ir::Model& model, const std::vector<bool>& checked, std::size_t room);

  const ir::Type& type() const { return *type_; }
  std::size_t width() const { return std::max<std::size_t>(type_->words(), 1); }
  const std::vector<Set>& sets() const { return sets_; }
  std::size_t room() const { return room_; }
  /// Any thread may set this, once a set does not fit. The search so far is then void.
  std::atomic<bool>& is_too_narrow() const { return is_too_narrow_; }

 private:
  ir::Types types_{false};
  const ir::Type* type_;
  std::vector<Set> sets_;
  std::size_t room_;
  mutable std::atomic<bool> is_too_narrow_ = false;
};

}  // namespace weft::specs
