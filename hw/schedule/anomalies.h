#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "hw/schedule/greedy.h"

namespace weft::hw::schedule {

/// Something that should help.
struct Change {
  enum class Kind : std::uint8_t {
    AddProcessor,
    ShortenAll,   ///< by 1, each task that is longer than that
    ShortenTask,  ///< by 1
    DropEdge,
    DropEdges,  ///< all from one task that has several
  };
  Kind kind = Kind::AddProcessor;
  Task task = 0;
  Task successor = 0;
};

std::vector<Change> changes_to(const TaskGraph& graph);

/// A change that makes a list schedule longer, though the list stays the same.
struct Anomaly {
  Change change;
  Rule rule = Rule::Declared;
  Time before = 0;
  Time after = 0;
};

struct Anomalies {
  std::vector<Anomaly> found;  ///< for each change, under each rule
  std::size_t tried = 0;
  std::size_t changes = 0;  ///< that there are to try
};

/// A rule and its list.
struct Listing {
  Rule rule = Rule::Declared;
  std::vector<Task> list;
};

Anomalies find_anomalies(const TaskGraph& graph, std::size_t processors, std::span<const Listing> listings,
                         const std::function<bool()>& stopped);

}  // namespace weft::hw::schedule
