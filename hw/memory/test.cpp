#include "hw/memory/test.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::hw::memory {

bool Proposition::holds(std::span<const Value> observed) const {
  const auto part_holds = [&](const Proposition& part) { return part.holds(observed); };
  switch (kind) {
    case Kind::Equals: return observed[observable] == value;
    case Kind::Not: return !parts.front().holds(observed);
    case Kind::Implies: return !parts.front().holds(observed) || parts.back().holds(observed);
    case Kind::All: return std::ranges::all_of(parts, part_holds);
    case Kind::Any: return std::ranges::any_of(parts, part_holds);
  }
  return false;
}

const Cell& Test::cell(const Observable& observable) const {
  return (observable.thread ? threads[*observable.thread].registers : locations)[observable.index];
}

std::string Test::name_of(const Observable& observable) const {
  return observable.thread ? fmt::format("{}:{}", *observable.thread, cell(observable).name) : cell(observable).name;
}

Reading Test::reading(Value value, std::optional<Type> type) const {
  if (const auto location = location_at(value); location && *location < locations.size())
    return locations[*location].name;
  if (type == Type{Width::Bits64, false}) return static_cast<std::uint64_t>(value);
  return normalised(value, type);
}

Value normalised(Value value, std::optional<Type> type) {
  if (type) return converted(value, *type);
  // A cell of no declared type is an int, but may well be given a wider value.
  return std::in_range<std::uint32_t>(value) ? converted(value, {}) : value;
}

}  // namespace weft::hw::memory
