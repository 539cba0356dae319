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
/// What a statement, or a function without a result, yields.
inline bool is_unit(const Operand& operand) {
  return std::holds_alternative<ExprPtr>(operand) && !std::get<ExprPtr>(operand);
}
/// Of a scalar.
ExprPtr value_of(const Operand& operand);
/// Of an aggregate.
inline const Place& place_of(const Operand& operand) { return std::get<Place>(operand); }
/// Its value, if it is a constant.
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

  /// For another rule or function of the same model.
  Code fresh(Span start) const { return {model_, types_, labels_, start}; }

  ir::Model& model() const { return model_; }
  TypeTable& types() const { return types_; }
  const Builder& build() const { return build_; }
  const ir::Frame& frame() const { return frame_; }

  /// Where in the source the code that is written next comes from.
  Span here;
  /// Is told of each new variable, if it is set.
  std::function<void(const ir::Variable&)> on_variable;

  template <class Node>
  void emit(Node node) {
    block_.push_back({std::move(node), here});
  }
  void append(ir::Block more);
  /// What `write` writes, in place of writing it.
  template <class Write>
  ir::Block capture(const Write& write);

  void when(const ExprPtr& condition, ir::Block then, ir::Block otherwise = {});
  void unless(const ExprPtr& condition, ir::Block then) { when(negation(condition), std::move(then)); }
  ir::Block only(ir::Stmt::Node node) const { return {{std::move(node), here}}; }
  ir::Block failure(Flaw flaw, ir::Text message) const { return only(ir::Fail{flaw, "", std::move(message)}); }
  ir::Block remark(ir::Text text) const { return only(Note{Note::Kind::Remark, std::move(text)}); }
  ir::Label label() { return ++labels_; }
  /// What `write` writes, as a block that a Break to `end` leaves.
  template <class Write>
  void scope(ir::Label end, const Write& write) {
    emit(ir::Scope{end, capture(write)});
  }

  ir::Variable& variable(std::string name, const Type& type, ir::Variable::Storage storage);
  /// Adds one to the function that this is the code of.
  Place parameter(ir::Function& function, const Type& type, std::string name = {});
  ExprPtr scalar_parameter(ir::Function& function, const Type& type) {
    return value_of(keep(parameter(function, type)));
  }
  /// Zeros, to begin with.
  Place temporary(const Type& type, std::string name = {});
  /// A loop variable that takes every value of a scalar type.
  std::pair<ir::Loop, ExprPtr> loop_over(const Type& type, std::string name = {});
  std::pair<ir::Loop, ExprPtr> loop_over(const ExprPtr& first, const ExprPtr& last, std::string name = {});
  /// The types must be the same.
  void store(const Place& target, Operand source) { emit(ir::Assign{target, std::move(source)}); }
  Place copy(const Operand& source, std::string name = {});
  /// An operand that has this value whatever is written afterwards.
  Operand keep(const Operand& operand, std::string name = {});
  /// The same place, whatever is written afterwards; its indices are constants and names.
  Place pin(Place place);
  /// The narrowest type that can store it.
  const Type& storable(const Operand& operand) const;

  /// "line 3", or in an imported file "line 3 of locks.weft".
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
  /// Fails if the index is outside the array's range.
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
