#include "lang/analysis/access.h"

#include <algorithm>
#include <bit>

namespace weft::analysis {

Key Key::of(const ir::Variable& loop_variable) {
  return {Kind::Variable, std::bit_cast<std::uintptr_t>(&loop_variable)};
}

bool may_overlap(const Path& a, const Path& b, std::optional<Key> own) {
  if (a.root != b.root) return false;
  for (std::size_t i = 0; i < std::min(a.steps.size(), b.steps.size()); ++i) {
    const Key x = a.steps[i];
    const Key y = b.steps[i];
    if (x == y ? x == own : x.kind == Key::Kind::Fixed && y.kind == Key::Kind::Fixed) return false;
  }
  return true;
}

}  // namespace weft::analysis
