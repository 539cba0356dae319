#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lts/property.h"

namespace weft::ir {

struct Firings;

/// A body that chooses is run once for each sequence of choices. This counts through them, like an odometer that
/// learns its wheels as the body comes to them.
class Choices {
 public:
  /// A number from 0 to `last`.
  std::uint64_t take(std::uint64_t last) {
    if (used_ == digits_.size()) digits_.push_back({0, last});
    return digits_[used_++].value;
  }

  /// False, and ready for another body, once all sequences have been run.
  bool advance() {
    used_ = 0;
    while (!digits_.empty() && digits_.back().value == digits_.back().last) digits_.pop_back();
    if (!digits_.empty()) ++digits_.back().value;
    return !digits_.empty();
  }

  void reset() {
    used_ = 0;
    digits_.clear();
  }

  // For native code.
  static std::uint64_t take_for(Firings* firings, std::uint64_t last);
  static std::uint64_t advance_for(Firings* firings);

 private:
  struct Digit {
    std::uint64_t value;
    std::uint64_t last;
  };
  std::vector<Digit> digits_;
  std::size_t used_ = 0;
};

/// Where an engine puts what a rule does to a batch of states. Native code writes to it too, so it stays plain.
struct Firings {
  lts::Word* states = nullptr;  ///< successors that differ from their parent, multisets not yet sorted
  lts::Edge* edges = nullptr;   ///< one for each successor, or each enabled instance of a test
  std::uint64_t size = 0;
  /// How far rules that choose may fill the arrays. Beyond it there is room for every instance on every state.
  std::uint64_t room = 0;
  std::uint64_t fired = 0;
  std::uint64_t watches = 0;             ///< a bit for each watched loop that ran
  std::uint8_t* met = nullptr;           ///< for each property: has a Meet named it?
  const std::uint8_t* waived = nullptr;  ///< for each property: may a Fail of it pass in silence?
  std::vector<lts::Fault>* faults = nullptr;
  Choices* choices = nullptr;
};

inline std::uint64_t Choices::take_for(Firings* firings, std::uint64_t last) { return firings->choices->take(last); }
inline std::uint64_t Choices::advance_for(Firings* firings) { return firings->choices->advance() ? 1 : 0; }

}  // namespace weft::ir
