#pragma once

// Parts of queues, and queues joined.

#include <string>

#include "lang/builders/code.h"

namespace weft::builders {

/// Returns the elements from `first` up to, but without, `end`. If the queue has no such part, the step fails with a
/// message that starts with `name`. The bounds are used more than once.
Place slice(Code& code, const Place& queue, const ExprPtr& first, const ExprPtr& end, const std::string& name);
/// Returns a queue of `element`s that has room for both.
Place concatenation(Code& code, const Place& front, const Place& back, const Type& element);

}  // namespace weft::builders
