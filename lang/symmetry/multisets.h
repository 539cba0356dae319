#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "lang/ir/type.h"

namespace weft::symmetry {

/// Gives equal multisets equal bits: the occupied slots first, in descending order, and the free ones zero.
class MultisetSorter {
 public:
  using Filter = std::function<bool(const ir::Type& multiset)>;

  /// With a filter, it leaves the other multisets, and all that is in them, as they are.
  explicit MultisetSorter(const ir::Type& state, const Filter& wanted = {});

  bool needed() const { return !multisets_.empty(); }
  void sort(ir::Word* state);
  /// Sorts only the multisets that differ from those of `parent`, which must be sorted. A step touches few of them.
  /// Returns false if it has changed nothing.
  bool sort_changed(ir::Word* state, const ir::Word* parent);

 private:
  struct Multiset {
    std::size_t word = 0;
    ir::Bits shift = 0;
    std::size_t slots = 0;
    std::size_t slot_words = 0;
    ir::Bits slot_bits = 0;  ///< the bits in a slot's last word; the top one says that it is occupied
    std::size_t slots_per_word = 0;
  };
  /// The bits that a multiset has in one word.
  struct Stretch {
    std::size_t word = 0;
    ir::Word mask = 0;
    ir::Word first_flag = 0;  ///< the bit that says that the first slot is occupied, if it is narrow and here
    std::size_t multiset = 0;
    std::size_t end = 0;    ///< the end of the multiset's stretches
    bool is_whole = false;  ///< the multiset has no other

    /// Most multisets are empty, or hold one element in their first slot, whose flag is then their highest bit.
    bool may_be_unsorted(const ir::Word* state) const {
      const ir::Word bits = state[word] & mask;
      return bits != 0 && (bits ^ first_flag) >= first_flag;
    }
  };

  void collect(const ir::Type& type, ir::Bits offset, const Filter& wanted);
  /// Sorts the multisets that have a stretch which is `suspect`, and returns whether there was any.
  template <class Suspect>
  bool sort_if(ir::Word* state, const Suspect& suspect);
  void sort_narrow(const Multiset& multiset, ir::Word* start);
  void sort_wide(const Multiset& multiset, ir::Word* start);

  std::vector<Multiset> multisets_;  ///< the multisets, inner ones first
  std::vector<Stretch> stretches_;
  std::vector<ir::Word> elements_;
  std::vector<const ir::Word*> order_;
};

}  // namespace weft::symmetry
