#include "lang/ir/integer.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "support/random.h"

namespace weft::ir {
namespace {

/// A few values around somewhere that arithmetic tends to go wrong.
Interval awkward_interval() {
  const auto middle = test::one_of<Integer>({0, 0, 0, 64, Integer{1} << 63U, Integer{1} << 64U, Integer{1} << 126U});
  const Integer lo = (middle * test::one_of({1, -1})) + test::between(-9, 3);
  return {lo, lo + test::between(0, 12)};
}

// Native code drops checks on the strength of these bounds.
RC_GTEST_PROP(Integer, BoundsHoldEveryResultAndForeseeEveryOverflow, ()) {
  const Interval a = awkward_interval();
  const Interval b = awkward_interval();
  for (int code = 0; code <= static_cast<int>(Operator::GreaterOrEqual); ++code) {
    const auto op = static_cast<Operator>(code);
    const Interval range = bounds(op, a, b);
    for (Integer x = a.lo; x <= a.hi; ++x) {
      for (Integer y = b.lo; y <= b.hi; ++y) {
        const std::optional<Integer> result = apply(op, x, y);
        const bool foreseen = result ? range.contains(*result) : (y == 0 || range == Interval::everything());
        RC_ASSERT(foreseen);
      }
    }
  }
}

}  // namespace
}  // namespace weft::ir
