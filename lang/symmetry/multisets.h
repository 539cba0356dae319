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
  void sort_changed(ir::Word* state, const ir::Word* parent);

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
    std::size_t end = 0;  ///< the end of the multiset's stretches
  };

  void collect(const ir::Type& type, ir::Bits offset, const Filter& wanted);
  /// Sorts the multisets that have a stretch which is `suspect`.
  template <class Suspect>
  void sort_if(ir::Word* state, const Suspect& suspect);
  void sort_narrow(const Multiset& multiset, ir::Word* start);
  void sort_wide(const Multiset& multiset, ir::Word* start);

  std::vector<Multiset> multisets_;  ///< the multisets, inner ones first
  std::vector<Stretch> stretches_;
  std::vector<ir::Word> elements_;
  std::vector<const ir::Word*> order_;
};

}  // namespace weft::symmetry
