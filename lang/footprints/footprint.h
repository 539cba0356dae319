#pragma once

// What a rule instance needs, reads and writes, in whichever state it runs.

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "lang/footprints/cells.h"

namespace weft::footprints {

/// What a read learns of a cell: which class its code is in. `phase == Critical` has two classes, and so does not
/// notice a step from Idle to Waiting.
struct ReadPredicate {
  CellId cell{};
  std::vector<Codes> classes;  ///< a partition of the codes; empty if it learns everything

  auto operator<=>(const ReadPredicate&) const = default;
  /// Tells whether the class may change when one of the codes `from` is replaced by one of `to`.
  bool notices(Codes from, Codes to) const {
    return classes.empty() || std::ranges::none_of(classes, [&](Codes each) { return ((from | to) & ~each) == 0; });
  }
};

enum class ReadPredicateId : std::uint32_t {};

class ReadPredicates {
 public:
  ReadPredicateId intern(ReadPredicate predicate) {
    const auto [entry, is_new] = ids_.emplace(std::move(predicate), static_cast<ReadPredicateId>(all_.size()));
    if (is_new) all_.push_back(&entry->first);
    return entry->second;
  }
  const ReadPredicate& operator[](ReadPredicateId id) const { return *all_[static_cast<std::size_t>(id)]; }

 private:
  std::map<ReadPredicate, ReadPredicateId> ids_;
  std::vector<const ReadPredicate*> all_;
};

using Reads = boost::container::flat_set<ReadPredicateId>;

/// The states in which each listed cell has one of its codes.
using Cube = boost::container::flat_map<CellId, Codes>;

/// Returns the least cube that contains both.
Cube hull(const Cube& a, const Cube& b);

enum class ChannelUse : std::uint8_t { OnlySends, OnlyReceives, Other };

/// The footprint of a step, or of an alarm: a failure, a hit of a property or a Meet, which the search must not miss.
/// Unless something fails, the values of `reads` decide whether it happens and what it writes.
struct Footprint {
  Cube needs;
  Reads reads;
  boost::container::flat_map<CellId, Codes> writes;  ///< the codes that it may put in each cell
  boost::container::flat_map<CellId, ChannelUse> channels;

  bool operator<(const Footprint& other) const {
    return std::tie(needs, reads, writes, channels) < std::tie(other.needs, other.reads, other.writes, other.channels);
  }
};

}  // namespace weft::footprints
