#pragma once

#include <string>

#include "lang/tla/values/value.h"
#include "lts/description.h"

namespace weft::tla {

lts::Datum describe(Value value, std::string label = "");
/// Returns the value as TLA+ writes it.
std::string to_string(Value value);
/// Returns the same, shortened if long, for use in a message.
std::string quote(Value value);

}  // namespace weft::tla
