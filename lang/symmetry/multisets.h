#pragma once

#include <cstddef>
#include <vector>

#include "lang/ir/type.h"

namespace weft::symmetry {

/// Gives equal multisets equal bits: the occupied slots first, in descending order, and the free ones zero.
class MultisetSorter {
 public:
  explicit MultisetSorter(const ir::Type& state);

  bool needed() const { return !multisets_.empty(); }
  void sort(ir::Word* state);

 private:
  struct Multiset {
    std::size_t word = 0;
    ir::Bits shift = 0;
    std::size_t slots = 0;
    std::size_t slot_words = 0;
    ir::Bits slot_bits = 0;  ///< in a slot's last word; the top one says that it is occupied
    std::size_t slots_per_word = 0;
    std::size_t words = 0;
    ir::Word head_mask = 0;  ///< its bits in its first word, once shifted down
    ir::Word tail_mask = 0;  ///< and in its last
  };

  void collect(const ir::Type& type, ir::Bits offset);
  static bool is_trivial(const Multiset& multiset, const ir::Word* start);
  void sort_narrow(const Multiset& multiset, ir::Word* start);
  void sort_wide(const Multiset& multiset, ir::Word* start);

  std::vector<Multiset> multisets_;  ///< inner ones first
  std::vector<ir::Word> elements_;
  std::vector<const ir::Word*> order_;
};

}  // namespace weft::symmetry
