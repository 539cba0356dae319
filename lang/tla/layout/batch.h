#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <utility>
#include <vector>

#include "lang/tla/layout/layout.h"
#include "lang/tla/values/function_ref.h"
#include "lts/property.h"

namespace weft::tla {

/// Some of the states of a Batch, a bit for each.
using Mask = Word;

inline Mask bit_for(std::size_t position) { return Mask{1} << position; }

/// Packed states, or steps from one to another, that are worked on together. They must not change meanwhile.
struct Batch {
  static constexpr std::size_t capacity = lts::word_bits;

  static Batch of(lts::States states) {
    Batch batch{states.size()};
    for (std::size_t i = 0; i < states.size(); ++i) batch.before[i] = states[i].data();
    return batch;
  }
  /// Takes the first steps along `edges`, to as many `targets`.
  static Batch of(lts::States parents, std::span<const lts::Edge> edges, lts::States targets) {
    Batch batch{targets.size(), true};
    for (std::size_t i = 0; i < batch.size; ++i) {
      batch.before[i] = parents[edges[i].parent].data();
      batch.after[i] = targets[i].data();
    }
    return batch;
  }

  Mask all() const { return size == 0 ? 0 : ~Mask{0} >> (capacity - size); }

  std::size_t size = 0;
  bool has_steps = false;
  std::array<const Word*, capacity> before{};
  std::array<const Word*, capacity> after{};
};

struct TooManySuccessors : std::exception {};

/// The successors of a Batch. Those that equal their parent are only counted.
class Successors {
 public:
  /// A successor equals its parent if it does in the bits of `significant`.
  explicit Successors(std::vector<Word> significant) : significant_(std::move(significant)) {}

  void clear() { size_ = fired = stepped = 0; }
  /// Adds the successors that a patch of a Packer makes of some states.
  void add(const Batch& batch, Mask parents, const Word* patch, lts::StepId step);
  /// Makes these the successors of one imaginary parent.
  void assign(std::span<const Word> states);
  /// Puts them in the order of their parents, and keeps the order of those of one parent.
  void sort_by_parent();
  /// Leaves out those for which `is_kept` is false.
  void keep_if(FunctionRef<bool(std::size_t)> is_kept);

  std::size_t size() const { return size_; }
  lts::MutableStates states() { return {words_.data(), size_, significant_.size()}; }
  std::span<const lts::Edge> edges() const { return {edges_.data(), size_}; }

  std::size_t most = ~std::size_t{0};  ///< some time after it has more, add() throws TooManySuccessors
  std::uint64_t fired = 0;
  Mask stepped = 0;  ///< the parents that have any successor

 private:
  std::vector<Word> significant_;
  std::vector<Word> words_;
  std::vector<lts::Edge> edges_;
  std::size_t size_ = 0;
};

}  // namespace weft::tla
