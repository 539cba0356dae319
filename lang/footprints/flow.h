#pragma once

// The abstract domain: what is known at one point of a rule, about all the runs that get there.

#include <compare>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "lang/footprints/footprint.h"

namespace weft::footprints {

/// An abstract number is either an exact function of what one small cell held before the step, or is known only by its
/// bounds and by what it depends on.
struct Value {
  ir::Interval range;
  Codes codes = any_code;  ///< which of 0..63 it may be, besides being in the range
  Reads reads;
  std::optional<CellId> cell;
  std::vector<ir::Integer> table;  ///< the value for each code of the cell

  static Value of(ir::Integer number) { return {{number, number}}; }
  bool may_be(ir::Integer number) const;
  bool operator==(const Value&) const = default;
};

/// A cell of the state, or something in the frame of a routine.
struct Location {
  std::uint32_t frame = 0;  ///< zero for the state
  std::uint64_t key = 0;

  static Location of(CellId cell) { return {0, static_cast<std::uint64_t>(cell)}; }
  auto operator<=>(const Location&) const = default;
};

class Flow {
 public:
  using Exact = std::function<ir::Integer(std::span<const ir::Integer>)>;

  Flow(const Cells& cells, ReadPredicates& predicates) : cells_(&cells), predicates_(&predicates) {}

  /// Tells whether any run gets here.
  bool alive() const { return alive_; }
  /// Returns all the runs, and leaves none here.
  Flow leave();
  /// Returns a flow of no runs.
  Flow none() const;

  /// Returns the precondition: what holds of the state before the step in all these runs.
  const Cube& needs() const { return needs_; }
  /// Returns the control dependences: the reads that decide whether a run gets here.
  const Reads& control() const { return control_; }
  void set_control(Reads control) { control_ = std::move(control); }

  /// Returns the value as a constant if it is one here, and otherwise as it is.
  Value simplified(const Value& value) const;
  /// Returns the value's bounds and reads, without a table.
  Value bounded(const Value& value) const;
  /// Returns `exact` of the operands if they are tables of one cell or constants, else `bounds` of their ranges.
  Value combine(std::initializer_list<Value> operands, const Exact& exact,
                const std::function<ir::Interval(std::span<const ir::Interval>)>& bounds) const;
  /// Returns a value that is `a` or `b`, depending on the reads in `decider`.
  Value either(const Value& a, const Value& b, const Reads& decider) const;

  /// Keeps the runs in which `condition` is true, and returns the others.
  Flow split(const Value& condition);
  /// Adds the runs of `other`. With `widen`, repeated joins reach a fixed point.
  void join(Flow other, bool widen = false);
  bool same_as(const Flow& other) const;

  Value initial(CellId cell) const;
  /// Returns the value at a location, where `range` bounds whatever can be there.
  Value load(Location location, ir::Interval range) const;
  void store(Location location, Value value);
  /// Makes a weak update: it stores in only some of the runs, depending on the reads in `decider`.
  void store_perhaps(Location location, const Value& value, const Reads& decider);
  void forget(std::uint32_t frame);

  /// Returns the footprint of a step that ends here.
  Footprint footprint() const;

 private:
  struct Content {
    std::shared_ptr<const Value> value;  ///< flows share it only if no run has stored since they parted
    bool or_unchanged = false;           ///< a cell may also be as it was
  };

  Codes possible(CellId cell) const;
  void assume(CellId cell, Codes codes);
  Content merged(const Content& own, const Flow& other, const Content& theirs, bool widen) const;

  const Cells* cells_;
  ReadPredicates* predicates_;
  bool alive_ = true;
  Cube needs_;
  Reads control_;
  boost::container::flat_map<Location, Content> memory_;
};

}  // namespace weft::footprints
