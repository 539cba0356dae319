#pragma once

// What can be done with values of any type, whatever the syntax.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lang/builders/code.h"

namespace weft::builders {

/// Is it the enum of the messages that travel on one kind of channel?
inline bool is_carried(const Type& type) { return type.form == Type::Form::Message; }

/// Returns the number of the case of an enum or an optional.
ExprPtr tag_of(const Code& code, const Operand& value);
ExprPtr is_case(const Code& code, const Operand& value, std::size_t alternative);
/// Returns the fields of a struct, a tuple, or one case.
std::vector<Operand> unpack(const Code& code, const Operand& value, std::optional<std::size_t> alternative = {});
/// Builds a struct, a tuple or one case, from parts that have the fields' types.
Operand construct(Code& code, const Type& type, std::optional<std::size_t> alternative,
                  const std::vector<Operand>& parts);
/// Returns the value whose bits are zero: false, a lower bound, a first case, none or empty.
Operand zero_of(Code& code, const Type& type);

/// Can a value of one type stand where the other is wanted?
bool converts(const Type& from, const Type& to);
/// Converts a value. The step fails, naming `subject`, if a number is out of range.
Operand convert(Code& code, const Operand& value, const Type& to, const std::string& subject, Flaw flaw = Flaw::Range);
/// Converts the value to the type of `target`, and stores it there.
inline void assign(Code& code, const Place& target, const Operand& value, const std::string& subject = "",
                   Flaw flaw = Flaw::Range) {
  code.store(target, convert(code, value, *target.type, subject, flaw));
}
/// Would convert() succeed?
ExprPtr fits(Code& code, const Operand& value, const Type& to);

/// Returns `test` of the value as a `to`, or false if it does not fit. The value is used more than once.
ExprPtr if_it_fits(Code& code, const Operand& value, const Type& to,
                   const std::function<ExprPtr(const Operand&)>& test);

/// These take values of one type, or two integers.
ExprPtr equal(Code& code, const Operand& a, const Operand& b);
bool is_ordered(const Type& type);
ExprPtr less(Code& code, const Operand& a, const Operand& b);

}  // namespace weft::builders
