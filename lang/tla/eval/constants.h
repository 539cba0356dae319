#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "lang/tla/spec/spec.h"
#include "lang/tla/values/symmetry.h"
#include "lang/tla/values/value_table.h"

namespace weft::tla {

/// What all Evaluators of a Spec share: the values that are the same in every state.
class Constants {
 public:
  /// The Spec must have been analysed. Throws InputError.
  explicit Constants(const Spec& spec);

  const Spec& spec() const { return spec_; }
  ValueTable& values() { return values_; }
  /// Returns the number of variables. If the spec asks for `TLCGet("level")`, that is one more, and the last.
  std::size_t variables() const { return spec_.variables.size() + (has_level_ ? 1 : 0); }
  bool has_level() const { return has_level_; }

  /// Returns the value of a closed constant, if it is known and using it breaks no symmetry.
  Value symmetric(const Expr& expr) const { return load(symmetric_[expr.id]); }
  Value known(const Expr& expr) const { return load(known_[expr.id]); }
  /// Keeps the value of a closed constant, and returns it as interned.
  Value keep(const Expr& expr, Value value);
  /// Notes that a closed constant is lazy, so that it cannot be kept, or that a function has an item with no value.
  void set_lazy(const Expr& expr) { is_lazy_[expr.id] = true; }
  bool is_lazy(const Expr& expr) const { return is_lazy_[expr.id].load(std::memory_order_relaxed); }
  /// Returns a record that has, for each field of a Record or a RecordSet, the position of its operand.
  Value fields(const Expr& expr) const { return fields_[expr.id]; }

  const Symmetry* symmetry() const { return symmetry_; }
  /// No Evaluator may be at work.
  void use(const Symmetry* symmetry);

  /// What TLCSet has stored. Only assumptions may change it.
  std::map<std::int64_t, Value> registers;
  std::set<std::int64_t> registers_in_constants;
  std::atomic<bool> has_drawn_at_random = false;

 private:
  static Value load(const std::atomic<Word>& cell) { return Value::from_bits(cell.load(std::memory_order_acquire)); }
  Value fields_of(const Expr& expr);

  const Spec& spec_;
  ValueTable values_;
  bool has_level_ = false;
  std::vector<std::atomic<Word>> known_;
  std::vector<std::atomic<Word>> symmetric_;
  std::vector<std::atomic<bool>> is_lazy_;
  std::vector<Value> fields_;
  const Symmetry* symmetry_ = nullptr;
};

}  // namespace weft::tla
