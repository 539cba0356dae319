#pragma once

// The operators, on operands that are lowered already. What has the wrong type is an InputError.

#include <string>
#include <string_view>

#include "lang/builders/code.h"

namespace weft::weftlang {

using namespace builders;

/// Refuses a value of the `given` type, at `span`, unless it converts.
void require_converts(const Type& given, const Type& type, const std::string& subject, Span span);
/// Converts as convert() does, but reports a wrong type to the user.
Operand converted(Code& code, const Operand& value, const Type& type, const std::string& subject, Span span);
/// Refuses a `T?` beside a `T??`.
void require_same_depth(const Type& a, const Type& b, Span span);
const Type& common_type(const Code& code, const Operand& a, const Operand& b, Span span);

ExprPtr arithmetic(Code& code, std::string_view op, ExprPtr left, ExprPtr right);
Operand set_operation(Code& code, std::string_view op, const Operand& left, const Operand& right);
/// Compares two operands by the operator that is written at `sign`.
ExprPtr comparison(Code& code, Span sign, Operand left, Operand right);

}  // namespace weft::weftlang
