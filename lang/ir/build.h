#pragma once

// Makes expressions for a front end: folds constants, and works out the bounds of the rest.

#include <span>
#include <string>

#include "lang/ir/code.h"

namespace weft::ir {

Stmt when(ExprPtr condition, Block body);

Place place_of(const Variable& variable, Span span);
Place field_of(Place record, std::size_t field, Span span);
/// Returns the place of an array's element, or of a multiset's slot.
Place element_of(Place array, ExprPtr index, Span span);

class Builder {
 public:
  explicit Builder(const Types& types) : types_(types) {}

  static ExprPtr constant(const Type& type, Integer value, Span span);
  ExprPtr integer(Integer value, Span span) const { return constant(types_.integer(), value, span); }
  ExprPtr boolean(bool value, Span span) const { return constant(types_.boolean(), value ? 1 : 0, span); }
  static ExprPtr name(const Variable& variable, Interval range, Span span);
  static ExprPtr load(Place place, bool checked);

  ExprPtr negation(ExprPtr operand, Span span) const;
  /// Makes a negation that is never folded, so that an explanation finds the claim in it.
  ExprPtr refutation(ExprPtr claim, Span span) const;
  ExprPtr binary(Operator op, ExprPtr left, ExprPtr right, Span span) const;
  ExprPtr within(ExprPtr operand, Interval values, Span span) const;
  ExprPtr logical(Logical::Kind kind, ExprPtr left, ExprPtr right, Span span) const;
  ExprPtr any_of(std::span<const ExprPtr> conditions, Span span) const;
  /// The arms `then` and `otherwise` must number their values alike.
  static ExprPtr conditional(const Type& type, ExprPtr condition, ExprPtr then, ExprPtr otherwise, Span span);
  /// A Sum must be known to fit a machine word.
  ExprPtr quantifier(Quantifier::Kind kind, Loop loop, ExprPtr body, Span span) const;
  static ExprPtr after(Block setup, ExprPtr value);
  /// Returns the expression with another position in the source.
  static ExprPtr spanning(const ExprPtr& expr, Span span);
  ExprPtr same(Place left, Place right, Span span) const;

  /// Converts to a type. A range keeps its numbers, and a member of a union its identity; undefined stays undefined.
  static ExprPtr convert(ExprPtr operand, const Type& to, Flaw flaw, std::string subject);
  /// Returns the same number as a value of another type, which must have it.
  static ExprPtr reinterpret(const ExprPtr& operand, const Type& type);

  /// Returns the domain of a loop over every value of a scalar type.
  static Counting every(const Type& type, Span span);

 private:
  const Types& types_;
};

}  // namespace weft::ir
