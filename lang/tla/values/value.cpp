#include "lang/tla/values/value.h"

#include <algorithm>
#include <cassert>
#include <compare>
#include <optional>
#include <span>
#include <utility>

namespace weft::tla {
namespace {

/// They have the same size.
std::strong_ordering compare_items(Value a, Value b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (const auto order = compare(a[i], b[i]); order != 0) return order;
  }
  return std::strong_ordering::equal;
}

std::strong_ordering compare_domains(Value f, Value g) {
  for (std::size_t i = 0; i < f.size(); ++i) {
    if (const auto order = compare(f.key(i), g.key(i)); order != 0) return order;
  }
  return std::strong_ordering::equal;
}

/// Merges two sets by an algorithm of the library. A result that is one of them is not kept twice.
template <class Algorithm>
Value merged(Arena& arena, Value a, Value b, std::size_t most, const Algorithm& algorithm) {
  const Arena::Mark before = arena.mark();
  Object* const set = new_object(arena, Kind::Set, most);
  const std::span<Value> room = set->items();
  const auto is_less = [](Value x, Value y) { return less(x, y); };
  set->size = static_cast<std::uint32_t>(algorithm(a.items(), b.items(), room.begin(), is_less).out - room.begin());
  if (set->size != a.size()) return Value(set);
  arena.release(before);
  return a;
}

}  // namespace

std::strong_ordering compare_slowly(Value a, Value b) {
  const Kind kind = a.kind();
  assert(kind < Kind::Closure && b.kind() < Kind::Closure);
  if (kind != b.kind()) return kind <=> b.kind();
  if (!a.is_object()) return a.number() <=> b.number();
  if (a.size() != b.size()) return a.size() <=> b.size();
  if (kind < Kind::Set) return a.text() <=> b.text();
  const auto domains = !a->domain.is(b->domain) ? compare_domains(a, b) : std::strong_ordering::equal;
  return domains != 0 ? domains : compare_items(a, b);
}

bool same_domain(Value f, Value g) {
  return f.size() == g.size() && (f->domain.is(g->domain) || compare_domains(f, g) == 0);
}

std::optional<std::size_t> find_element(Value set, Value element) {
  constexpr std::size_t most_to_scan = 24;
  const std::span<const Value> all = set.items();
  if (all.size() <= most_to_scan && element.is_interned() && (set.is_interned() || element.kind() < Kind::Set)) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].is(element)) return i;
    }
    return std::nullopt;
  }
  for (std::size_t first = 0, end = all.size(); first < end;) {
    const std::size_t middle = (first + end) / 2;
    const auto order = compare(all[middle], element);
    if (order == 0) return middle;
    if (order < 0) first = middle + 1;
    if (order > 0) end = middle;
  }
  return std::nullopt;
}

Value sorted_set(Arena& arena, std::span<const Value> elements) {
  Object* const set = new_object(arena, Kind::Set, elements.size());
  std::ranges::copy(elements, set->items().begin());
  return Value(set);
}

Value make_set(Arena& arena, std::span<Value> elements) {
  const auto is_out_of_order = [](Value a, Value b) { return !less(a, b); };
  if (std::ranges::adjacent_find(elements, is_out_of_order) == elements.end()) return sorted_set(arena, elements);
  std::ranges::sort(elements, [](Value a, Value b) { return less(a, b); });
  return sorted_set(arena, {elements.begin(), std::ranges::unique(elements, same).begin()});
}

Value make_sequence(Arena& arena, std::span<const Value> items) {
  Object* const tuple = new_object(arena, Kind::Function, items.size());
  std::ranges::copy(items, tuple->items().begin());
  return finished(tuple);
}

Object* new_function(Arena& arena, Value domain) {
  const std::size_t size = domain.size();
  const bool is_sequence = size == 0 || (domain[0].is(Value::integer(1)) &&
                                         domain[size - 1].is(Value::integer(static_cast<std::int64_t>(size))));
  return new_object(arena, Kind::Function, size, is_sequence ? Value() : domain);
}

Value make_function(Arena& arena, std::span<std::pair<Value, Value>> pairs) {
  constexpr auto key = &std::pair<Value, Value>::first;
  if (!std::ranges::is_sorted(pairs, less, key)) std::ranges::stable_sort(pairs, less, key);
  pairs = {pairs.begin(), std::ranges::unique(pairs, same, key).begin()};
  Object* const domain = new_object(arena, Kind::Set, pairs.size());
  std::ranges::transform(pairs, domain->items().begin(), key);
  Object* const function = new_function(arena, Value(domain));
  std::ranges::transform(pairs, function->items().begin(), &std::pair<Value, Value>::second);
  return finished(function);
}

Value make_range(Arena& arena, std::int64_t first, std::int64_t last) {
  Object* const set = new_object(arena, Kind::Set, std::max<std::int64_t>(last - first + 1, 0));
  for (Value& element : set->items()) element = Value::integer(first++);
  return Value(set);
}

Value domain_of(Arena& arena, Value function) {
  return function->domain ? function->domain : make_range(arena, 1, static_cast<std::int64_t>(function.size()));
}

Value union_of(Arena& arena, Value a, Value b) {
  return a.size() == 0 ? b : merged(arena, a, b, a.size() + b.size(), std::ranges::set_union);
}
Value intersection_of(Arena& arena, Value a, Value b) {
  return merged(arena, a, b, a.size(), std::ranges::set_intersection);
}
Value difference_of(Arena& arena, Value a, Value b) {
  return merged(arena, a, b, a.size(), std::ranges::set_difference);
}

bool is_record(Value value) {
  return value.kind() == Kind::Function && value.size() > 0 && value.key(0).kind() == Kind::String &&
         value.key(value.size() - 1).kind() == Kind::String;
}

}  // namespace weft::tla
