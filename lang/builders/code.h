#pragma once

#include <cstddef>
#include <functional>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "lang/builders/types.h"
#include "lang/ir/build.h"
#include "lang/ir/model.h"

namespace weft::builders {

using ir::Builder;
using ir::ExprPtr;
using ir::Flaw;
using ir::Note;
using ir::Operand;
using ir::Operator;
using ir::Place;

const Type& type_of(const Operand& operand);
Span span_of(const Operand& operand);
/// Is it what a statement, or a function without a result, yields?
inline bool is_unit(const Operand& operand) {
  return std::holds_alternative<ExprPtr>(operand) && !std::get<ExprPtr>(operand);
}
/// Returns the value of a scalar operand.
ExprPtr value_of(const Operand& operand);
/// Returns the place of an operand that is not a scalar.
inline const Place& place_of(const Operand& operand) { return std::get<Place>(operand); }
/// Returns the expression's value, if it is a constant.
std::optional<ir::Integer> known(const ExprPtr& expr);

inline ir::Text operator+(ir::Text a, const ir::Text& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// Moves `more` to the end of `list`.
template <class T>
void extend(std::vector<T>& list, std::vector<T> more) {
  list.insert(list.end(), std::move_iterator(more.begin()), std::move_iterator(more.end()));
}

/// Writes the IR of one rule or function. An expression is lowered to statements, which go here at once, and an operand
/// without effects, which must be used before anything else is written, or else be kept.
class Code {
 public:
  Code(ir::Model& model, TypeTable& types, ir::Label& labels, Span start)
      : here(start), model_(model), types_(types), build_(model.types), labels_(labels) {}

  /// Returns an empty Code for another rule or function of the same model.
  Code fresh(Span start) const { return {model_, types_, labels_, start}; }

  ir::Model& model() const { return model_; }
  TypeTable& types() const { return types_; }
  const Builder& build() const { return build_; }
  const ir::Frame& frame() const { return frame_; }

  /// The place in the source that the next code comes from.
  Span here;
  /// A callback, if it is set, for each new variable.
  std::function<void(const ir::Variable&)> on_variable;

  template <class Node>
  void emit(Node node) {
    block_.push_back({std::move(node), here});
  }
  void append(ir::Block more) { extend(block_, std::move(more)); }
  /// Returns the statements that `write` emits, in place of appending them.
  template <class Write>
  ir::Block capture(const Write& write);

  void when(const ExprPtr& condition, ir::Block then, ir::Block otherwise = {});
  void unless(const ExprPtr& condition, ir::Block then) { when(negation(condition), std::move(then)); }
  ir::Block only(ir::Stmt::Node node) const { return {{std::move(node), here}}; }
  ir::Block failure(Flaw flaw, ir::Text message) const { return only(ir::Fail{flaw, "", std::move(message)}); }
  ir::Block remark(ir::Text text) const { return only(Note{Note::Kind::Remark, std::move(text)}); }
  ir::Label label() { return ++labels_; }
  /// Emits what `write` emits, as a block that a Break to `end` leaves.
  template <class Write>
  void scope(ir::Label end, const Write& write) {
    emit(ir::Scope{end, capture(write)});
  }

  ir::Variable& variable(std::string name, const Type& type, ir::Variable::Storage storage);
  /// Adds a parameter to `function`, whose body this is.
  Place parameter(ir::Function& function, const Type& type, std::string name = {});
  ExprPtr scalar_parameter(ir::Function& function, const Type& type) {
    return value_of(keep(parameter(function, type)));
  }
  /// Declares a local whose bits are all zero.
  Place temporary(const Type& type, std::string name = {});
  /// Declares such a local for `min` or `max`; see ir::Variable::is_extreme.
  Place extreme(const Type& type);
  /// Returns a loop over every value of a scalar type, and its variable.
  std::pair<ir::Loop, ExprPtr> loop_over(const Type& type, std::string name = {});
  std::pair<ir::Loop, ExprPtr> loop_over(const ExprPtr& first, const ExprPtr& last, std::string name = {});
  /// Stores a value of the target's own type; assign() converts first.
  void store(const Place& target, Operand source) { emit(ir::Assign{target, std::move(source)}); }
  Place copy(const Operand& source, std::string name = {});
  /// Returns an operand that has this value whatever is written afterwards.
  Operand keep(const Operand& operand, std::string name = {});
  /// Returns the same place, whatever is written afterwards: its indices are constants and names.
  Place pin(Place place);
  /// Returns the narrowest type that can store the operand.
  const Type& storable(const Operand& operand) const;

  /// Returns "line 3", or "line 3 of FILE" if that is not the model's first source.
  std::string line(Span span) const { return model_.line_of(span); }
  bool is_imported(Span span) const { return span.source != model_.sources.front().get(); }

  ExprPtr number(ir::Integer value) const { return build_.integer(value, here); }
  ExprPtr truth(bool value) const { return build_.boolean(value, here); }
  ExprPtr binary(Operator op, ExprPtr left, ExprPtr right) const {
    return build_.binary(op, std::move(left), std::move(right), here);
  }
  ExprPtr negation(const ExprPtr& operand) const { return build_.negation(operand, operand->span); }
  ExprPtr both(ExprPtr left, ExprPtr right) const;
  ExprPtr either(ExprPtr left, ExprPtr right) const;
  Place field(const Place& record, std::size_t index) const { return ir::field_of(record, index, here); }
  /// Returns an element. The step fails if the index is outside the array's range.
  Place element(const Place& array, const ExprPtr& index) const;

 private:
  ir::Model& model_;
  TypeTable& types_;
  Builder build_;
  ir::Label& labels_;
  ir::Frame frame_;
  ir::Block block_;
};

template <class Write>
ir::Block Code::capture(const Write& write) {
  ir::Block outside = std::exchange(block_, {});
  try {
    write();
  } catch (...) {
    block_ = std::move(outside);
    throw;
  }
  return std::exchange(block_, std::move(outside));
}

}  // namespace weft::builders
