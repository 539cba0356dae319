#include <array>

#include "lang/ir/visitor.h"
#include "lang/jit/emitter.h"

namespace weft::jit {
namespace {

using ir::Interval;
using ir::Operator;

llvm::CmpInst::Predicate predicate_of(Operator op) {
  switch (op) {
    case Operator::Equal: return llvm::CmpInst::ICMP_EQ;
    case Operator::NotEqual: return llvm::CmpInst::ICMP_NE;
    case Operator::Less: return llvm::CmpInst::ICMP_SLT;
    case Operator::LessOrEqual: return llvm::CmpInst::ICMP_SLE;
    case Operator::Greater: return llvm::CmpInst::ICMP_SGT;
    default: return llvm::CmpInst::ICMP_SGE;
  }
}

}  // namespace

/// Nearly everything is proved to fit a machine word, and then needs no check for overflow.
llvm::IntegerType* Emitter::width_for(Interval range) {
  return range.fits_int64() ? code_.getInt64Ty() : code_.getInt128Ty();
}

llvm::Value* Emitter::integer(llvm::Type* width, ir::Integer number) {
  const std::array halves{static_cast<std::uint64_t>(number), static_cast<std::uint64_t>(number >> 64U)};
  return llvm::ConstantInt::get(width, llvm::APInt(128, halves).sextOrTrunc(width->getIntegerBitWidth()));
}

llvm::Value* Emitter::value(const ir::Expr& expr) {
  llvm::Type* const width = width_for(expr.range);
  // The names that it uses may never have been bound.
  if (unreachable()) return integer(width, 0);
  const auto truth = [&] { return code_.CreateZExt(predicate(expr), width); };
  const auto decided = [&] { return choose(expr, width, [&](bool side) { return word(side ? 1 : 0); }); };
  Value* const result = std::visit(
      ir::Overloaded{
          [&](const ir::Constant& constant) { return integer(width, constant.value); },
          [&](const ir::Name& name) { return variables_[name.variable].value; },
          [&](const ir::Load& load) { return loaded(load); },
          [&](const ir::Not& negation) { return code_.CreateXor(value(*negation.operand), 1); },
          [&](const ir::Binary& binary) { return is_comparison(binary.op) ? truth() : arithmetic(binary, expr.range); },
          [&](const ir::Within&) { return truth(); },
          [&](const ir::Logical&) { return decided(); },
          [&](const ir::Conditional& choice) {
            return choose(*choice.condition, width,
                          [&](bool side) { return value(side ? *choice.then : *choice.otherwise); });
          },
          [&](const ir::Convert& convert) { return converted(convert, expr.range); },
          [&](const ir::Quantifier& all) { return all.kind == ir::Quantifier::Kind::Sum ? counted(all) : decided(); },
          [&](const ir::Same&) { return truth(); },
          [&](const ir::After& after) {
            emit(*after.setup);
            return value(*after.value);
          },
      },
      expr.node);
  return resize(result, width);
}

void Emitter::test(const ir::Expr& condition, Label* yes, Label* no) {
  if (unreachable()) return;
  if (const auto* negation = condition.as<ir::Not>()) {
    test(*negation->operand, no, yes);  // NOLINT(readability-suspicious-call-argument)
  } else if (const auto* after = condition.as<ir::After>()) {
    emit(*after->setup);
    test(*after->value, yes, no);
  } else if (const auto* logical = condition.as<ir::Logical>()) {
    Label* const undecided = label();
    const bool conjunction = logical->kind == ir::Logical::Kind::And;
    test(*logical->left, conjunction ? undecided : yes, conjunction ? no : undecided);
    resume(undecided);
    test(*logical->right, yes, no);
  } else if (const auto* quantifier = condition.as<ir::Quantifier>()) {
    const bool all = quantifier->kind == ir::Quantifier::Kind::All;
    search(quantifier->loop, all ? no : yes, [&](Label* found) {
      Label* const next = label();
      test(*quantifier->body, all ? next : found, all ? found : next);
      resume(next);
    });
    jump(all ? yes : no);
  } else {
    branch(predicate(condition), yes, no);
  }
}

void Emitter::require(const ir::Expr& condition, Label* otherwise) {
  Label* const next = label();
  test(condition, next, otherwise);
  resume(next);
}

/// A condition as one bit.
llvm::Value* Emitter::predicate(const ir::Expr& condition) {
  if (const auto* binary = condition.as<ir::Binary>()) {
    llvm::Type* const width = width_for(hull(binary->left->range, binary->right->range));
    Value* const left = resize(value(*binary->left), width);
    return code_.CreateICmp(predicate_of(binary->op), left, resize(value(*binary->right), width));
  }
  if (const auto* inside = condition.as<ir::Within>())
    return within(value(*inside->operand), inside->operand->range, inside->values);
  if (const auto* both = condition.as<ir::Same>()) {
    const Address left = address(both->left);
    return same(*both->left.type, left, address(both->right));
  }
  return code_.CreateIsNotNull(value(condition));
}

llvm::Value* Emitter::choose(const ir::Expr& condition, llvm::Type* width, llvm::function_ref<Value*(bool)> side) {
  Label* const yes = label();
  Label* const no = label();
  Label* const join = label();
  test(condition, yes, no);
  llvm::SmallVector<std::pair<Value*, Label*>, 2> results;
  for (Label* const start : {yes, no}) {
    resume(start);
    if (unreachable()) continue;
    Value* const result = resize(side(start == yes), width);
    if (!unreachable()) results.emplace_back(result, code_.GetInsertBlock());
    jump(join);
  }
  resume(join);
  if (results.size() < 2) return results.empty() ? integer(width, 0) : results.front().first;
  llvm::PHINode* const merged = code_.CreatePHI(width, 2);
  for (const auto& [result, from] : results) merged->addIncoming(result, from);
  return merged;
}

llvm::Value* Emitter::within(Value* number, Interval known, Interval wanted) {
  wanted = intersection(wanted, known);
  if (wanted.empty() || wanted == known) return code_.getInt1(!wanted.empty());
  llvm::Type* const width = number->getType();
  return code_.CreateICmpULE(code_.CreateSub(number, integer(width, wanted.lo)),
                             code_.CreateSub(integer(width, wanted.hi), integer(width, wanted.lo)));
}

llvm::Value* Emitter::loaded(const ir::Load& load) {
  const ir::Type& type = *load.place.type;
  Value* const result = this->load(type, address(load.place));
  if (load.checked) fail_if(code_.CreateICmpEQ(result, integer(result->getType(), type.base())));
  return result;
}

llvm::Value* Emitter::arithmetic(const ir::Binary& binary, Interval range) {
  Interval all = hull(range, hull(binary.left->range, binary.right->range));
  // The least word divided by -1 does not fit, even where only the remainder is wanted.
  if (is_division(binary.op) && all.fits_int64()) --all.lo;
  llvm::Type* const width = width_for(all);
  Value* const a = resize(value(*binary.left), width);
  Value* const b = resize(value(*binary.right), width);
  const bool may_overflow = range == Interval::everything();
  switch (binary.op) {
    case Operator::Add:
      return may_overflow ? checked(llvm::Intrinsic::sadd_with_overflow, a, b) : code_.CreateAdd(a, b);
    case Operator::Subtract:
      return may_overflow ? checked(llvm::Intrinsic::ssub_with_overflow, a, b) : code_.CreateSub(a, b);
    case Operator::Multiply:
      return may_overflow ? checked(llvm::Intrinsic::smul_with_overflow, a, b) : code_.CreateMul(a, b);
    case Operator::BitAnd: return code_.CreateAnd(a, b);
    case Operator::BitOr: return code_.CreateOr(a, b);
    case Operator::BitXor: return code_.CreateXor(a, b);
    case Operator::ShiftLeft:
    case Operator::ShiftRight: return shift(binary, a, b, may_overflow);
    default: return divide(binary, a, b);
  }
}

llvm::Value* Emitter::checked(llvm::Intrinsic::ID operation, Value* a, Value* b) {
  Value* const result = code_.CreateBinaryIntrinsic(operation, a, b);
  fail_if(code_.CreateExtractValue(result, 1));
  return code_.CreateExtractValue(result, 0);
}

llvm::Value* Emitter::divide(const ir::Binary& binary, Value* a, Value* b) {
  const ir::Integer least = Interval::everything().lo;
  fail_if(within(b, binary.right->range, {0, 0}));
  if (binary.left->range.lo == least) {
    fail_if(code_.CreateAnd(within(a, binary.left->range, {least, least}), within(b, binary.right->range, {-1, -1})));
  }
  if (unreachable()) return a;
  if (binary.left->range.lo >= 0 && binary.right->range.lo >= 0) {
    return binary.op == Operator::Divide ? code_.CreateUDiv(a, b) : code_.CreateURem(a, b);
  }
  return binary.op == Operator::Divide ? code_.CreateSDiv(a, b) : code_.CreateSRem(a, b);
}

llvm::Value* Emitter::shift(const ir::Binary& binary, Value* a, Value* count, bool may_overflow) {
  Value* const zero = integer(a->getType(), 0);
  Value* const in_range = within(count, binary.right->range, {1 - ir::shift_limit, ir::shift_limit - 1});
  count = code_.CreateSelect(in_range, binary.op == Operator::ShiftLeft ? count : code_.CreateNeg(count), zero);
  Value* const rightward = code_.CreateIsNeg(count);
  Value* const left_count = code_.CreateSelect(rightward, zero, count);
  Value* const raised = code_.CreateShl(a, left_count);
  if (may_overflow) fail_if(code_.CreateICmpNE(code_.CreateAShr(raised, left_count), a));
  return code_.CreateSelect(
      in_range, code_.CreateAShr(raised, code_.CreateSelect(rightward, code_.CreateNeg(count), zero)), zero);
}

llvm::Value* Emitter::converted(const ir::Convert& convert, Interval range) {
  const Interval known = convert.operand->range;
  llvm::Type* const width = width_for(hull(known, range));
  Value* const given = resize(value(*convert.operand), width);
  Value* valid = nullptr;
  Value* offset = integer(width, 0);
  for (const ir::Convert::Piece& piece : convert.pieces) {
    Value* const here = within(given, known, piece.from);
    offset =
        valid == nullptr ? integer(width, piece.shift) : code_.CreateSelect(here, integer(width, piece.shift), offset);
    valid = valid == nullptr ? here : code_.CreateOr(valid, here);
  }
  if (!convert.total) fail_if(valid == nullptr ? code_.getTrue() : code_.CreateNot(valid));
  return sum(given, offset);
}

llvm::Value* Emitter::counted(const ir::Quantifier& quantifier) {
  Value* const count = counter(word(0));
  iterate(quantifier.loop, [&] { add_to(count, value(*quantifier.body)); });
  return get(count);
}

}  // namespace weft::jit
