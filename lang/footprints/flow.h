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

/// A number. Either it is an exact function of what one small cell held before the step, or it is known only by its
/// bounds and by what it depends on.
struct Value {
  ir::Interval range;
  Codes codes = any_code;  ///< which of 0..63 it may be, besides being in the range
  Reads reads;
  std::optional<CellId> cell;
  std::vector<ir::Integer> table;  ///< by the cell's code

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

  /// Does any run get here?
  bool alive() const { return alive_; }
  /// Takes all the runs away.
  Flow leave();
  /// A flow of no runs.
  Flow none() const;

  /// Holds of the state before the step.
  const Cube& needs() const { return needs_; }
  /// What decides whether a run gets here.
  const Reads& control() const { return control_; }
  void set_control(Reads control) { control_ = std::move(control); }

  /// A constant, if it is one here.
  Value simplified(const Value& value) const;
  /// Without a table.
  Value bounded(const Value& value) const;
  /// `exact` of the operands if they are tables of one cell or constants, else `bounds` of their ranges.
  Value combine(std::initializer_list<Value> operands, const Exact& exact,
                const std::function<ir::Interval(std::span<const ir::Interval>)>& bounds) const;
  /// The one or the other, as `decider` has it.
  Value either(const Value& a, const Value& b, const Reads& decider) const;

  /// Keeps the runs in which `condition` is true, and returns the others.
  Flow split(const Value& condition);
  /// Adds the runs of `other`. With `widen`, doing so again and again comes to an end.
  void join(Flow other, bool widen = false);
  bool same_as(const Flow& other) const;

  Value initial(CellId cell) const;
  /// `range` bounds whatever can be there.
  Value load(Location location, ir::Interval range) const;
  void store(Location location, Value value);
  /// Stores in only some of the runs, as `decider` has it.
  void store_perhaps(Location location, const Value& value, const Reads& decider);
  void forget(std::uint32_t frame);

  /// Of a step that ends here.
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
