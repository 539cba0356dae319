#pragma once

#include <utility>

namespace weft::tla {

/// Sets a variable until the end of the block.
template <class T>
class Temporarily {
 public:
  Temporarily(T& variable, const T& value) : variable_(variable), before_(std::exchange(variable, value)) {}
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

}  // namespace weft::tla
