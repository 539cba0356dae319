#include "hw/memory/execution.h"

#include <algorithm>
#include <bit>

namespace weft::hw::memory {
namespace {

/// For each event, those that come before it.
using Relation = std::vector<Events>;

/// What comes before any of `events`.
Events before(const Relation& relation, Events events) {
  Events all = 0;
  for (; events != 0; events &= events - 1) all |= relation[std::countr_zero(events)];
  return all;
}

template <class Predicate>
Events all_that(const Execution& execution, Predicate fits) {
  Events events = 0;
  for (std::size_t i = 0; i < execution.size(); ++i) {
    if (execution[i].node != nullptr && fits(execution[i])) events |= bit(i);
  }
  return events;
}

/// Extended coherence order: a write, then its reads, then the next write.
Events coherence_before(const Execution& execution, const Event& event) {
  const auto place = [](const Event& access) { return (2 * access.rank) + (access.is(Node::Kind::Read) ? 1 : 0); };
  return all_that(execution,
                  [&](const Event& other) { return other.shares_location(event) && place(other) < place(event); });
}

/// This runs for each finished state, on a word for each row; a search by Boost.Graph would take an edge at a time.
bool is_acyclic(const Relation& relation, Events left) {
  for (Events was = 0; left != was;) {
    was = left;
    for (std::size_t i = 0; i < relation.size(); ++i) {
      if ((relation[i] & left) == 0) left &= ~bit(i);
    }
  }
  return left == 0;
}

}  // namespace

bool has_sequential_order(const Execution& execution) {
  const Events sequential = all_that(execution, [](const Event& event) { return has(event.node->order, Sequential); });
  if (sequential == 0) return true;
  const Events fences =
      sequential & all_that(execution, [](const Event& event) { return event.is(Node::Kind::Fence); });

  // The names are those of Lahav et al., "Repairing sequential consistency in C/C++11".
  const std::size_t size = execution.size();
  Relation hb(size);
  Relation eco(size);
  Relation same_location(size);
  Relation sb_elsewhere(size);
  for (std::size_t i = 0; i < size; ++i) {
    const Event& event = execution[i];
    hb[i] = event.happens_before;
    eco[i] = coherence_before(execution, event);
    same_location[i] = all_that(execution, [&](const Event& other) { return other.shares_location(event); });
    sb_elsewhere[i] = event.program_order & ~same_location[i];
  }
  Relation scb(size);
  for (std::size_t i = 0; i < size; ++i) {
    scb[i] = execution[i].program_order | before(sb_elsewhere, before(hb, sb_elsewhere[i])) |
             (hb[i] & same_location[i]) | (execution[i].is(Node::Kind::Write) ? eco[i] : 0);
  }
  Relation psc(size);
  for (std::size_t i = 0; i < size; ++i) {
    const bool is_fence = includes(fences, bit(i));
    const Events starts = before(scb, bit(i) | (is_fence ? hb[i] : 0));
    psc[i] = starts | (before(hb, starts) & fences);
    if (is_fence) psc[i] |= (hb[i] | before(hb, before(eco, hb[i]))) & fences;
  }
  return is_acyclic(psc, sequential);
}

std::optional<std::pair<std::size_t, std::size_t>> find_race(const Execution& execution) {
  for (std::size_t second = 0; second < execution.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const Event& a = execution[first];
      const Event& b = execution[second];
      if (!a.shares_location(b) || has(a.node->order & b.node->order, Atomic)) continue;
      const bool ordered = includes(a.happens_before, bit(second)) || includes(b.happens_before, bit(first));
      if (!ordered && (a.is(Node::Kind::Write) || b.is(Node::Kind::Write))) return std::pair(first, second);
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> source_of(const Execution& execution, std::size_t read) {
  const Events source = all_that(execution, [&](const Event& other) {
    return other.is(Node::Kind::Write) && other.shares_location(execution[read]) && other.rank == execution[read].rank;
  });
  return source == 0 ? std::nullopt : std::optional<std::size_t>(std::countr_zero(source));
}

Linearisation linearise(const Execution& execution) {
  Relation must(execution.size());
  Relation should(execution.size());
  for (std::size_t i = 0; i < execution.size(); ++i) {
    must[i] = execution[i].program_order;
    should[i] = coherence_before(execution, execution[i]);
    if (const auto source = source_of(execution, i); source && *source != i) must[i] |= bit(*source);
  }
  Linearisation order;
  for (Events left = all_that(execution, [](const Event&) { return true; }); left != 0;) {
    std::optional<std::size_t> best;
    const auto cost = [&](std::size_t event) {
      const bool stays_in_thread = !order.events.empty() && order.events.back() + 1 == event;
      return std::pair(std::popcount(should[event] & left), !stays_in_thread);
    };
    for (std::size_t i = 0; i < execution.size(); ++i) {
      if (includes(left, bit(i)) && (must[i] & left) == 0 && (!best || cost(i) < cost(*best))) best = i;
    }
    const std::size_t next = best.value_or(std::countr_zero(left));
    order.inversions += cost(next).first;
    order.events.push_back(next);
    left &= ~bit(next);
  }
  return order;
}

}  // namespace weft::hw::memory
