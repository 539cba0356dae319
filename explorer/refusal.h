#pragma once

#include <stdexcept>

namespace weft::explorer {

/// A search cannot be run as it was asked for. The message tells the user why.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace weft::explorer
