#include "lang/builders/code.h"

#include <algorithm>

namespace weft::builders {

using Storage = ir::Variable::Storage;

const Type& type_of(const Operand& operand) {
  const auto* place = std::get_if<Place>(&operand);
  return place != nullptr ? *place->type : *std::get<ExprPtr>(operand)->type;
}

Span span_of(const Operand& operand) {
  const auto* place = std::get_if<Place>(&operand);
  return place != nullptr ? place->span : std::get<ExprPtr>(operand)->span;
}

ExprPtr value_of(const Operand& operand) {
  const auto* place = std::get_if<Place>(&operand);
  return place != nullptr ? Builder::load(*place, true) : std::get<ExprPtr>(operand);
}

std::optional<ir::Integer> known(const ExprPtr& expr) {
  return expr->as<ir::Constant>() == nullptr ? std::nullopt : std::optional(expr->range.lo);
}

void Code::when(const ExprPtr& condition, ir::Block then, ir::Block otherwise) {
  if (const auto decided = known(condition)) {
    append(std::move(*decided != 0 ? then : otherwise));
  } else {
    emit(ir::If{{{condition, std::move(then)}}, std::move(otherwise)});
  }
}

ir::Variable& Code::variable(std::string name, const Type& type, Storage storage) {
  ir::Variable& made = model_.add_variable(std::move(name), type, storage, frame_);
  if (on_variable) on_variable(made);
  return made;
}

Place Code::parameter(ir::Function& function, const Type& type, std::string name) {
  return ir::place_of(*function.parameters.emplace_back(&variable(std::move(name), type, Storage::Reference)), here);
}

Place Code::temporary(const Type& type, std::string name) {
  const ir::Variable& made = variable(name.empty() ? here.quote() : std::move(name), type, Storage::Local);
  emit(ir::Declare{&made});
  return ir::place_of(made, here);
}

Place Code::extreme(const Type& type) {
  ir::Variable& made = variable(here.quote(), type, Storage::Local);
  made.is_extreme = true;
  emit(ir::Declare{&made});
  return ir::place_of(made, here);
}

std::pair<ir::Loop, ExprPtr> Code::loop_over(const Type& type, std::string name) {
  const ir::Variable& made = variable(std::move(name), type, Storage::Value);
  return {{&made, Builder::every(type, here), here},
          Builder::name(made, type.values.empty() ? ir::Interval{} : type.values, here)};
}

std::pair<ir::Loop, ExprPtr> Code::loop_over(const ExprPtr& first, const ExprPtr& last, std::string name) {
  const Type& type = types_.range({first->range.lo, std::max(first->range.lo, last->range.hi)});
  const ir::Variable& made = variable(std::move(name), type, Storage::Value);
  return {{&made, ir::Counting{first, last, number(1)}, here}, Builder::name(made, type.values, here)};
}

Place Code::copy(const Operand& source, std::string name) {
  const Place result =
      temporary(std::holds_alternative<Place>(source) ? type_of(source) : storable(source), std::move(name));
  store(result, source);
  return result;
}

Operand Code::keep(const Operand& operand, std::string name) {
  if (is_unit(operand)) return operand;
  if (!type_of(operand).is_scalar()) return copy(operand, std::move(name));
  ExprPtr value = value_of(operand);
  if (value->as<ir::Constant>() != nullptr || value->as<ir::Name>() != nullptr) return value;
  const ir::Variable& made =
      variable(name.empty() ? value->span.quote() : std::move(name), storable(value), Storage::Value);
  emit(ir::Bind{&made, value});
  return Builder::name(made, value->range, value->span);
}

Place Code::pin(Place place) {
  for (ir::Selector& selector : place.path) {
    if (selector.index) selector.index = value_of(keep(selector.index));
  }
  return place;
}

const Type& Code::storable(const Operand& operand) const {
  const auto* computed = std::get_if<ExprPtr>(&operand);
  return computed != nullptr && (*computed)->type == &types_.integer() ? types_.range((*computed)->range)
                                                                       : type_of(operand);
}

ExprPtr Code::both(ExprPtr left, ExprPtr right) const {
  if (known(right) == 1) return left;
  return build_.logical(ir::Logical::Kind::And, std::move(left), std::move(right), here);
}

ExprPtr Code::either(ExprPtr left, ExprPtr right) const {
  if (known(right) == 0) return left;
  return build_.logical(ir::Logical::Kind::Or, std::move(left), std::move(right), here);
}

Place Code::element(const Place& array, const ExprPtr& index) const {
  return ir::element_of(array, Builder::convert(index, *array.type->index, Flaw::Index, array.span.quote()), here);
}

}  // namespace weft::builders
