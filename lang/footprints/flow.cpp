#include "lang/footprints/flow.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace weft::footprints {
namespace {

using ir::Integer;
using ir::Interval;

constexpr Interval small_codes{0, 63};

bool has(Codes codes, std::size_t code) { return ((codes >> code) & 1U) != 0; }

/// Which of 0..63 a value without a table may be.
Codes codes_of(const Value& value) {
  const Interval within = intersection(value.range, small_codes);
  if (within.empty()) return 0;
  return value.codes & (ir::low_mask(static_cast<ir::Bits>(within.size())) << static_cast<ir::Bits>(within.lo));
}

Value merge(const Value& a, const Value& b) {
  Value both{hull(a.range, b.range), codes_of(a) | codes_of(b), a.reads};
  both.reads.insert(b.reads.begin(), b.reads.end());
  return both;
}

Value depending(Value value, const Reads& reads) {
  value.reads.insert(reads.begin(), reads.end());
  return value;
}

ReadPredicate predicate_of(CellId cell, std::span<const Integer> table) {
  ReadPredicate predicate{cell};
  for (Codes rest = ir::low_mask(table.size()); rest != 0; rest &= ~predicate.classes.back()) {
    const Integer answer = table[std::countr_zero(rest)];
    Codes& alike = predicate.classes.emplace_back();
    for (std::size_t code = 0; code < table.size(); ++code) alike |= Codes{table[code] == answer} << code;
  }
  return predicate;
}

}  // namespace

Cube hull(const Cube& a, const Cube& b) {
  Cube both;
  for (const auto& [cell, codes] : a) {
    if (const auto other = b.find(cell); other != b.end()) both.emplace_hint(both.end(), cell, codes | other->second);
  }
  return both;
}

bool Value::may_be(Integer number) const {
  return range.contains(number) && (!small_codes.contains(number) || has(codes, static_cast<std::size_t>(number)));
}

Flow Flow::none() const {
  Flow nothing(*cells_, *predicates_);
  nothing.alive_ = false;
  return nothing;
}

Flow Flow::leave() { return std::exchange(*this, none()); }

Codes Flow::possible(CellId cell) const {
  const auto known = needs_.find(cell);
  return known == needs_.end() ? cells_->all(cell) : known->second;
}

void Flow::assume(CellId cell, Codes codes) { needs_[cell] = possible(cell) & codes; }

Value Flow::simplified(const Value& value) const {
  if (!value.cell) return value.range.single() ? Value::of(value.range.lo) : value;
  const Codes codes = possible(*value.cell);
  const Integer first = value.table[std::countr_zero(codes)];
  for (std::size_t code = 0; code < value.table.size(); ++code) {
    if (has(codes, code) && value.table[code] != first) return value;
  }
  return Value::of(first);
}

Value Flow::bounded(const Value& value) const {
  if (!value.cell) return value;
  const Codes codes = possible(*value.cell);
  const Integer first = value.table[std::countr_zero(codes)];
  Value result{{first, first}, 0};
  for (std::size_t code = 0; code < value.table.size(); ++code) {
    if (!has(codes, code)) continue;
    const Value entry = Value::of(value.table[code]);
    result.range = hull(result.range, entry.range);
    result.codes |= codes_of(entry);
  }
  if (!result.range.single()) result.reads.insert(predicates_->intern(predicate_of(*value.cell, value.table)));
  return result;
}

Value Flow::combine(std::initializer_list<Value> operands, const Exact& exact,
                    const std::function<Interval(std::span<const Interval>)>& bounds) const {
  std::vector<Value> simple;
  Value result;
  bool is_exact = true;
  for (const Value& operand : operands) {
    const Value& each = simple.emplace_back(simplified(operand));
    is_exact = is_exact && (each.cell ? result.cell.value_or(*each.cell) == each.cell : each.range.single());
    if (each.cell) result.cell = each.cell;
  }
  if (is_exact) {
    std::vector<Integer> arguments(simple.size());
    result.table.resize(result.cell ? static_cast<std::size_t>(cells_->range(*result.cell).size()) : 1);
    for (std::size_t code = 0; code < result.table.size(); ++code) {
      std::ranges::transform(simple, arguments.begin(),
                             [&](const Value& v) { return v.cell ? v.table[code] : v.range.lo; });
      result.table[code] = exact(arguments);
    }
    return result.cell ? result : Value::of(result.table.front());
  }
  result = {};
  std::vector<Interval> ranges;
  for (const Value& each : simple) {
    const Value known = bounded(each);
    ranges.push_back(known.range);
    result.reads.insert(known.reads.begin(), known.reads.end());
  }
  result.range = bounds(ranges);
  return result;
}

Value Flow::either(const Value& a, const Value& b, const Reads& decider) const {
  return depending(merge(bounded(a), bounded(b)), decider);
}

Flow Flow::split(const Value& condition) {
  if (!alive_) return none();
  const Value truth = combine({condition}, [](auto x) { return x[0] != 0; }, [](auto x) { return x[0]; });
  const Value known = bounded(truth);
  if (!known.may_be(0)) return none();
  if (known.range.single()) return leave();
  control_.insert(known.reads.begin(), known.reads.end());
  Flow others = *this;
  if (truth.cell) {
    Codes yes = 0;
    for (std::size_t code = 0; code < truth.table.size(); ++code) yes |= static_cast<Codes>(truth.table[code]) << code;
    assume(*truth.cell, yes);
    others.assume(*truth.cell, ~yes);
  }
  return others;
}

/// Either may have no value, for a location that its flow has not stored to.
Flow::Content Flow::merged(const Content& own, const Flow& other, const Content& theirs, bool widen) const {
  const bool or_unchanged = own.or_unchanged || theirs.or_unchanged || !own.value || !theirs.value;
  if (own.value && theirs.value && own.or_unchanged == theirs.or_unchanged) {
    // Values that merely have the same bounds need not be the same.
    const bool exact = own.value->cell || (own.value->range.single() && own.value->reads.empty());
    if (own.value == theirs.value || (exact && *own.value == *theirs.value)) return own;
  }
  const Value a = own.value ? bounded(*own.value) : other.bounded(*theirs.value);
  const Value b = theirs.value ? other.bounded(*theirs.value) : a;
  Value both = depending(depending(merge(a, b), control_), other.control_);
  if (widen && both.range != b.range && !small_codes.contains(both.range))
    both = {Interval::everything(), any_code, both.reads};
  return {std::make_shared<const Value>(std::move(both)), or_unchanged};
}

void Flow::join(Flow other, bool widen) {
  if (!other.alive_) return;
  if (!alive_) {
    *this = std::move(other);
    return;
  }
  for (auto& [location, own] : memory_) {
    const auto theirs = other.memory_.find(location);
    // A local that only one flow has set is read only in its runs.
    if (theirs != other.memory_.end()) {
      own = merged(own, other, theirs->second, widen);
    } else if (location.frame == 0) {
      own = merged(own, other, {}, widen);
    }
  }
  for (const auto& [location, theirs] : other.memory_) {
    if (!memory_.contains(location))
      memory_.emplace(location, location.frame == 0 ? merged({}, other, theirs, widen) : theirs);
  }
  needs_ = hull(needs_, other.needs_);
  control_.insert(other.control_.begin(), other.control_.end());
}

bool Flow::same_as(const Flow& other) const {
  const auto same = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.or_unchanged == b.second.or_unchanged && *a.second.value == *b.second.value;
  };
  return alive_ == other.alive_ && needs_ == other.needs_ && control_ == other.control_ &&
         std::ranges::equal(memory_, other.memory_, same);
}

Value Flow::initial(CellId cell) const {
  Value value{cells_->range(cell)};
  if (!cells_->is_small(cell)) return depending(value, {predicates_->intern({cell})});
  value.cell = cell;
  value.table.resize(static_cast<std::size_t>(value.range.size()));
  std::iota(value.table.begin(), value.table.end(), 0);
  return value;
}

Value Flow::load(Location location, Interval range) const {
  const auto found = memory_.find(location);
  const auto cell = static_cast<CellId>(location.key);
  if (found == memory_.end()) return location.frame == 0 ? initial(cell) : Value{range};
  Value value = found->second.or_unchanged ? either(*found->second.value, initial(cell), {}) : *found->second.value;
  if (const Interval tighter = intersection(value.range, range); !value.cell && !tighter.empty()) value.range = tighter;
  return value;
}

void Flow::store(Location location, Value value) {
  if (alive_) memory_[location] = {std::make_shared<const Value>(std::move(value))};
}

void Flow::store_perhaps(Location location, const Value& value, const Reads& decider) {
  if (!alive_) return;
  const auto [entry, is_new] = memory_.try_emplace(location, Content{nullptr, location.frame == 0});
  entry->second.value = std::make_shared<const Value>(either(value, is_new ? value : *entry->second.value, decider));
}

void Flow::forget(std::uint32_t frame) {
  memory_.erase(memory_.lower_bound({frame, 0}), memory_.lower_bound({frame + 1, 0}));
}

Footprint Flow::footprint() const {
  Footprint step;
  for (const auto& [cell, codes] : needs_) {
    if (codes == cells_->all(cell)) continue;
    step.needs.emplace(cell, codes);
    step.reads.insert(predicates_->intern({cell, {codes, ~codes}}));
  }
  for (const auto& [location, content] : memory_) {
    if (location.frame != 0) break;
    const auto cell = static_cast<CellId>(location.key);
    const Value value = bounded(content.or_unchanged ? *content.value : simplified(*content.value));
    const Codes to = cells_->is_small(cell) ? codes_of(value) & cells_->all(cell) : any_code;
    if (std::has_single_bit(to) && to == possible(cell)) continue;
    step.writes.emplace(cell, to);
    step.reads.insert(value.reads.begin(), value.reads.end());
  }
  return step;
}

}  // namespace weft::footprints
