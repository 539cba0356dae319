#pragma once

// Choices inside a RapidCheck property. They shrink toward the first alternative.

#include <rapidcheck.h>

#include <cstddef>
#include <initializer_list>
#include <vector>

namespace weft::test {

/// From `least` to `most` inclusive.
inline int between(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}
inline bool one_in(int n) { return between(1, n) == n; }

template <class T>
T one_of(const std::vector<T>& choices) {
  return choices[between(0, static_cast<int>(choices.size()) - 1)];
}

template <class T>
T one_of(std::initializer_list<T> choices) {
  return one_of(std::vector(choices));
}

}  // namespace weft::test
