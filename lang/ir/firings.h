#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lts/property.h"

namespace weft::ir {

struct Firings;

/// A body that chooses is run once for each sequence of choices. This counts through them as a mixed-radix number,
/// whose digits it learns as the body comes to them.
class Choices {
 public:
  /// Returns the next choice, a number from 0 to `last`.
  std::uint64_t take(std::uint64_t last) {
    if (used_ == digits_.size()) digits_.push_back({0, last});
    return digits_[used_++].value;
  }

  /// Moves to the next sequence. After the last it returns false, and is ready for another body.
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

  // Native code calls these.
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
  lts::Edge* edges = nullptr;   ///< an edge for each successor, or each enabled instance of a test
  std::uint64_t size = 0;
  /// The size up to which rules that choose may fill the arrays. Beyond it, every instance fits on every state.
  std::uint64_t room = 0;
  std::uint64_t fired = 0;
  std::uint64_t watches = 0;             ///< a bit for each watched loop that ran
  std::uint8_t* met = nullptr;           ///< whether a Meet has named each property
  const std::uint8_t* waived = nullptr;  ///< whether a Fail of each property may pass in silence
  std::vector<lts::Fault>* faults = nullptr;
  Choices* choices = nullptr;
};

inline std::uint64_t Choices::take_for(Firings* firings, std::uint64_t last) { return firings->choices->take(last); }
inline std::uint64_t Choices::advance_for(Firings* firings) { return firings->choices->advance() ? 1 : 0; }

}  // namespace weft::ir
