#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "lang/ir/type.h"
#include "support/checking.h"
#include "support/random.h"

namespace weft::ir {
namespace {

const Type& random_type(Types& types, int depth) {
  switch (depth == 0 ? 0 : test::between(0, 3)) {
    case 0: return types.range({1, (Integer{1} << test::one_of({1, 2, 3, 7, 21, 33, 64})) - 1});
    case 1: return types.array(types.range({1, test::between(1, 9)}), random_type(types, depth - 1));
    case 2: return types.multiset(test::between(1, 4), random_type(types, depth - 1));
    default: {
      std::vector<Field> fields(test::between(0, 4));
      for (Field& field : fields) field.type = &random_type(types, depth - 1);
      return types.record(fields);
    }
  }
}

void check_placement(const Type& type, Bits offset) {
  RC_ASSERT((offset % word_bits == 0 || (offset % word_bits) + type.bits <= word_bits));
  std::set<Bits> used;
  Bits total = 0;
  const auto add = [&](const Type& part, Bits at) {
    check_placement(part, offset + at);
    RC_ASSERT(at + part.bits <= type.bits);
    // A part is copied with its gaps, so nothing else may lie in them.
    for (Bits bit = 0; bit < part.bits; ++bit) used.insert(offset + at + bit);
    total += part.bits;
  };
  for (const Field& field : type.fields) add(*field.type, field.offset);
  for (std::size_t i = 0; type.element != nullptr && i < type.length(); ++i) add(*type.element, type.element_offset(i));
  RC_ASSERT(used.size() == total);
}

RC_GTEST_PROP(Layout, PartsNeitherOverlapNorStraddleWords, ()) {
  Types types(true);
  check_placement(random_type(types, 3), 0);
}

TEST(Layout, AFieldTakesTheBitsThatItsTypeNeeds) {
  const auto model = test::read_murphi("var a: boolean; b: 1..7; c: -1..6; d: array [0..4] of enum { X, Y, Z };");
  EXPECT_EQ(model->state->bits, 2 + 3 + 4 + (5 * 2));
}

TEST(Layout, NarrowFieldsFillTheTailOfAWideOne) {
  EXPECT_EQ(
      test::read_murphi("var a: array [1..32] of boolean; b: array [1..33] of boolean; c: array [1..31] of boolean")
          ->width(),
      3);
}

}  // namespace
}  // namespace weft::ir
