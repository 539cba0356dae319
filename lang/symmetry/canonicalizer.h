#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "lang/symmetry/cells.h"
#include "lang/symmetry/first_sort.h"
#include "lang/symmetry/multisets.h"
#include "lts/renaming.h"
#include "lts/state.h"

namespace weft::symmetry {

/// Picks one state from each orbit, exactly, without trying every permutation. Each thread needs its own.
///
/// Identities are sorted by a signature that depends on neither names nor slots. A tie between twins, whose swap leaves
/// the state as it is, can fall either way. Any other tie is split by putting each member first in turn and sorting
/// again; the least of the resulting states is the representative.
class Canonicalizer {
 public:
  /// With a FirstSort it is faster on many states, and picks other representatives than without.
  Canonicalizer(const Cells& cells, const ir::Type& state, FirstSort* first_sort = nullptr);

  /// Replaces the state, whose multisets must be sorted, by the representative of its orbit.
  void canonicalize(std::span<Word> state) { canonicalize(lts::MutableStates(state)); }
  /// Does the same, and returns a renaming that leads there.
  lts::Renaming rename_to_canonical(std::span<Word> state) {
    return rename_to_canonical(lts::MutableStates(state)).front();
  }
  /// Replaces each state by its representative, faster than one at a time.
  void canonicalize(lts::MutableStates states);
  std::vector<lts::Renaming> rename_to_canonical(lts::MutableStates states);

  /// `out` becomes `state` with each identity `i` renamed to `renaming[i]`.
  void permute(lts::StateView state, std::span<const Identity> renaming, std::span<Word> out);

 private:
  /// A cell that is not empty.
  struct Fact {
    const Cell* cell;
    Word bits;
  };
  /// The identities in a row, and for each the position at which its class starts.
  struct Partition {
    std::vector<Identity> order;
    std::vector<Identity> colour;
  };
  struct Class {
    Identity begin = 0;
    Identity end = 0;
  };

  /// Takes up to FirstSort::capacity states, and returns a bit for each that has ties to break.
  Word sort(lts::MutableStates states);
  void break_ties(std::span<Word> state, std::size_t position);
  Word key(Identity who, std::size_t position) const {
    return sorted_.result(SortingNetwork::FirstKey + who, position);
  }

  void gather(lts::StateView state);
  std::span<const Fact> facts() const { return {facts_.data(), fact_count_}; }
  Fact renamed(Fact fact) const;
  void write_renamed(std::span<Word> out);

  void sign(const Partition& partition);
  bool split(Partition& partition);
  static Class class_at(const Partition& partition, Identity begin);
  Class first_open_class(const Partition& partition);
  bool twins(Identity a, Identity b);
  bool swap_is_invisible();

  /// Returns the depth at which the search goes on.
  std::size_t search(std::size_t depth);
  std::size_t leaf(std::size_t depth);

  const Cells& cells_;
  MultisetSorter multisets_;  ///< only those whose order a renaming can upset
  FirstSort* first_sort_;
  FirstSort::Workspace sorted_;
  lts::StateView state_;
  std::vector<Fact> facts_;
  std::size_t fact_count_ = 0;
  std::vector<Word> signature_;
  std::vector<Identity> renaming_;  ///< renames nothing between uses
  std::vector<Identity> twin_;      ///< identities with equal entries are known to be twins
  Partition unsplit_;
  std::deque<Partition> partitions_;  ///< the partition at each depth
  std::vector<Identity> choices_;     ///< the identity put first at each depth
  std::vector<Identity> best_choices_;
  std::vector<Identity> best_order_;
  bool has_best_ = false;
  lts::State best_;
  lts::State candidate_;
};

}  // namespace weft::symmetry
