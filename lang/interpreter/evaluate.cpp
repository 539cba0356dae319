#include <fmt/format.h>

#include <utility>

#include "lang/interpreter/evaluator.h"

namespace weft::interpreter {

using ir::Expr;
using ir::Integer;

lts::Origin origin_of(Span span) { return {span.source->path(), span.line()}; }

Integer Evaluator::dispatch(const Expr& expr) {
  return std::visit([&](const auto& node) { return this->evaluate(node, expr); }, expr.node);
}

Integer Evaluator::evaluate(const ir::Constant& constant, const Expr& /*expr*/) { return constant.value; }
Integer Evaluator::evaluate(const ir::Name& name, const Expr& /*expr*/) const { return value_of(*name.variable); }
Integer Evaluator::evaluate(const ir::Not& negation, const Expr& /*expr*/) { return 1 - value(*negation.operand); }

Integer Evaluator::evaluate(const ir::Load& load, const Expr& expr) {
  const ir::Type& type = *load.place.type;
  const ir::Address from = address(load.place);
  const Integer result = ir::load(type, from);
  if (load.checked && result == type.base()) {
    fail(ir::Flaw::UndefinedRead, expr.span, name_of(load.place, from) + " is read while it is undefined");
  }
  if (log_ != nullptr) log_read(load.place, from);
  return result;
}

Integer Evaluator::evaluate(const ir::Binary& binary, const Expr& expr) {
  const Integer left = value(*binary.left);
  const Integer right = value(*binary.right);
  if (binary.op == ir::Operator::Equal) return left == right ? 1 : 0;
  if (binary.op == ir::Operator::NotEqual) return left != right ? 1 : 0;
  if (const std::optional<Integer> result = apply(binary.op, left, right)) return *result;
  if (right == 0) fail(ir::Flaw::Other, expr.span, fmt::format("{} divides {} by zero", expr.span.quote(), left));
  fail(ir::Flaw::Overflow, expr.span,
       fmt::format("{} overflows 128 bits, with {} and {}", expr.span.quote(), left, right));
}

Integer Evaluator::evaluate(const ir::Within& within, const Expr& /*expr*/) {
  return within.values.contains(value(*within.operand)) ? 1 : 0;
}

Integer Evaluator::evaluate(const ir::Logical& logical, const Expr& /*expr*/) {
  const Integer left = value(*logical.left);
  return (left != 0) == (logical.kind == ir::Logical::Kind::And) ? value(*logical.right) : left;
}

Integer Evaluator::evaluate(const ir::Conditional& choice, const Expr& /*expr*/) {
  return value(holds(*choice.condition) ? *choice.then : *choice.otherwise);
}

Integer Evaluator::evaluate(const ir::Convert& convert, const Expr& expr) {
  const Integer given = value(*convert.operand);
  if (const std::optional<Integer> result = converted(convert, given)) return *result;
  fail_conversion(expr, given, convert.subject);
}

std::optional<Integer> Evaluator::converted(const ir::Convert& convert, Integer value) {
  for (const ir::Convert::Piece& piece : convert.pieces) {
    if (piece.from.contains(value)) return value + piece.shift;
  }
  return std::nullopt;
}

Integer Evaluator::evaluate(const ir::Quantifier& quantifier, const Expr& /*expr*/) {
  const Expr& body = *quantifier.body;
  if (quantifier.kind == ir::Quantifier::Kind::All)
    return search(quantifier.loop, [&] { return !holds(body); }) ? 0 : 1;
  if (quantifier.kind == ir::Quantifier::Kind::Any) return search(quantifier.loop, [&] { return holds(body); }) ? 1 : 0;
  Integer count = 0;
  search(quantifier.loop, [&] {
    count += value(body);
    return false;
  });
  return count;
}

void Evaluator::find_witness(const ir::Quantifier& quantifier, bool truth) {
  iterate(quantifier.loop, [&] { return holds(*quantifier.body) == truth; });
}

void Evaluator::for_each_trip(const ir::Loop& loop, const std::function<void()>& action) {
  iterate(loop, [&] {
    action();
    return false;
  });
}

Integer Evaluator::evaluate(const ir::Same& same, const Expr& /*expr*/) {
  const ir::Address left = address(same.left);
  const ir::Address right = address(same.right);
  if (log_ != nullptr) {
    log_read(same.left, left);
    log_read(same.right, right);
  }
  return equal(*same.left.type, left, right) ? 1 : 0;
}

Integer Evaluator::evaluate(const ir::After& after, const Expr& /*expr*/) {
  prepare(*after.setup);
  return value(*after.value);
}

void Evaluator::prepare(const ir::Block& setup) {
  if (!run(setup)) throw Abandoned{};
}

ir::Address Evaluator::root(const ir::Variable& variable) const {
  switch (variable.storage) {
    case ir::Variable::Storage::Global: return ir::Address{state_ + globals_at_} + variable.offset;
    case ir::Variable::Storage::Local: return ir::Address{frame_->words.data()} + variable.offset;
    default: return frame_->bindings[variable.binding].address;
  }
}

ir::Address Evaluator::address(const ir::Place& place) {
  if (place.setup) prepare(*place.setup);
  ir::Address at = root(*place.root);
  for (const ir::Selector& selector : place.path) {
    const ir::Type& from = *selector.from;
    if (!selector.index) {
      at = at + from.fields[selector.field].offset;
      continue;
    }
    at = at + from.element_offset(static_cast<std::size_t>(value(*selector.index) - from.index->values.lo));
    if (from.kind == ir::Type::Kind::Multiset && !occupied(from, at)) {
      fail(ir::Flaw::Index, place.span, place.span.quote() + " uses an element that is no longer in the multiset");
    }
  }
  return at;
}

std::optional<ir::Located> Evaluator::in_state(const ir::Place& place, ir::ConstAddress at) const {
  if (state_ == nullptr || std::less()(at.word, state_ + globals_at_) || !std::less()(at.word, state_ + model_.width()))
    return std::nullopt;
  ir::Located found =
      locate(*model_.state, *place.type, ((at.word - state_ - globals_at_) * ir::word_bits) + at.shift, true);
  if (place.type->bits == 0 || found.path.empty()) return std::nullopt;
  found.path.erase(0, 1);
  return found;
}

void Evaluator::log_read(const ir::Place& place, ir::ConstAddress at) {
  if (const auto found = in_state(place, at)) {
    log_->reads.push_back({found->path,
                           to_string(describe(*found->type, ir::ConstAddress{state_ + globals_at_} + found->offset)),
                           depth()});
  }
}

void Evaluator::log_result(const ir::Call& call, const Frame& callee) {
  constexpr std::size_t longest = 24;
  std::vector<std::string> values;
  for (const ir::Variable* parameter : call.function->parameters) {
    const Binding& binding = callee.bindings[parameter->binding];
    values.push_back(to_string(parameter->storage == ir::Variable::Storage::Value
                                   ? describe(*parameter->type, binding.value)
                                   : describe(*parameter->type, binding.address)));
  }
  std::string arguments;
  for (std::size_t i = 0; i + 1 < values.size(); ++i)
    arguments += (i == 0 ? "" : ", ") + (values[i].size() <= longest ? values[i] : "...");
  log_->results.push_back({fmt::format("{}({})", call.function->name, arguments), values.back(), depth(), &call});
}

/// Returns the variable with its indices for a place in the state, and otherwise what the model calls it.
std::string Evaluator::name_of(const ir::Place& place, ir::ConstAddress at) const {
  if (const auto found = in_state(place, at)) return found->path;
  if (place.root->storage != ir::Variable::Storage::Local) return place.span.quote();
  return place.root->name +
         locate(*place.root->type, *place.type, ((at.word - root(*place.root).word) * ir::word_bits) + at.shift).path;
}

void Evaluator::fail(ir::Flaw flaw, Span span, std::string message) {
  throw Failure{{.kind = flaw, .message = std::move(message), .origin = origin_of(span)}};
}

void Evaluator::fail_conversion(const Expr& conversion, Integer value, const std::string& subject) {
  const auto& convert = std::get<ir::Convert>(conversion.node);
  const ir::Type& to = *conversion.type;
  const std::string given = to_string(describe(*convert.operand->type, value));
  const std::string allowed =
      to.kind == ir::Type::Kind::Range ? fmt::format("{}..{}", to.values.lo, to.values.hi) : to_string(to);
  fail(convert.flaw, conversion.span,
       convert.flaw == ir::Flaw::Index
           ? fmt::format("the index {} is outside {}, the indices of {}", given, allowed, subject)
           : fmt::format("{} is outside {}, the range of {}", given, allowed, subject));
}

}  // namespace weft::interpreter
