#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "hw/schedule/greedy.h"
#include "hw/schedule/schedule.h"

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
  std::vector<Anomaly> found;  ///< the anomalies, for each change, under each rule
  std::size_t tried = 0;
  std::size_t changes = 0;  ///< the changes that there are to try
};

/// A rule and its list.
struct Listing {
  Rule rule = Rule::Declared;
  std::vector<Task> list;
};

Anomalies find_anomalies(const TaskGraph& graph, std::size_t processors, std::span<const Listing> listings,
                         const std::function<bool()>& stopped);

/// The extremes over every way to schedule greedily: any ready task, on any idle processor that has its inputs.
/// Without delays, those are the schedules of all lists.
struct GreedyRange {
  enum class Outcome : std::uint8_t { Explored, TooLarge, Stopped };

  Outcome outcome = Outcome::TooLarge;
  std::uint64_t states = 0;
  Schedule best;  ///< both only if Explored
  Schedule worst;
};

GreedyRange explore_greedy_choices(const TaskGraph& graph, std::size_t processors, std::size_t threads,
                                   const std::function<bool()>& stopped);

}  // namespace weft::hw::schedule
